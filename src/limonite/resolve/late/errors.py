"""The diagnostics of late resolution."""

from typing import NamedTuple

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.span import Ident, Span

# Paths


class PathCodes(NamedTuple):
    """What a path that fails is reported as, which depends on where it stands."""

    wrong_kind: str
    missing: str


OF_TYPE = PathCodes("E0573", "E0425")
OF_TRAIT = PathCodes("E0404", "E0405")
OF_VALUE = PathCodes("E0423", "E0425")
OF_STRUCT = PathCodes("E0574", "E0422")
OF_PATTERN = PathCodes("E0532", "E0531")
OF_CAPTURE = PathCodes("E0799", "E0800")
OF_PREFIX = PathCodes("E0433", "E0433")
OF_TRAIT_ITEM = PathCodes("E0575", "E0576")


def not_found(code: str, ident: Ident, wanted: str, place: str) -> Diagnostic:
    where = f"`{place}`" if place else "this scope"
    message = f"cannot find {wanted} `{ident.name}` in {where}"
    return error(code, ident.span, message, f"not found in {where}")


def wrong_kind(code: str, span: Span, wanted: str, found: str, text: str) -> Diagnostic:
    return error(code, span, f"expected {wanted}, found {found} `{text}`", f"not a {wanted}")


def tool_in_code(tool: Ident, is_type: bool) -> Diagnostic:
    message = f"`{tool.name}` is a tool, and can only be named in an attribute"
    return error("E0573" if is_type else "E0423", tool.span, message)


def no_self_value(span: Span) -> Diagnostic:
    return error("E0424", span, "there is no `self` value here", "needs a `self` parameter")


def no_self_type(span: Span, wanted: str) -> Diagnostic:
    label = "it is a type, and only in impls, traits and type definitions"
    return error("E0411", span, f"`Self` is not a {wanted} here", label)


def self_in_impl_self_type(span: Span) -> Diagnostic:
    return error(None, span, "`Self` cannot be part of the type that an impl is for")


def variable_in_nested_item(ident: Ident) -> Diagnostic:
    message = f"a nested item cannot use `{ident.name}`, a variable of the function around it"
    return error("E0434", ident.span, message).help("a closure can capture it")


def variable_in_constant(ident: Ident) -> Diagnostic:
    message = f"a constant cannot use the variable `{ident.name}`"
    if ident.name == "self":
        return error(None, ident.span, message, "not a constant").help("its type is `Self`")
    return error("E0435", ident.span, message, "not a constant")


# Generic parameters


def generic_from_outer_item(ident: Ident) -> Diagnostic:
    message = f"a nested item cannot use `{ident.name}`, which belongs to the item around it"
    return error("E0401", ident.span, message, "declared by an outer item")


def constructor_from_outer_item(ident: Ident, is_generic: bool) -> Diagnostic:
    message = "a nested item cannot use the `Self` constructor of the impl around it"
    if is_generic:
        return error("E0401", ident.span, message)
    return warning("self_constructor_from_outer_item", ident.span, message)


def generic_in_constant(ident: Ident) -> Diagnostic:
    message = f"this constant expression cannot depend on the generic parameter `{ident.name}`"
    return error(None, ident.span, message).note("a const parameter may only stand alone here")


def generic_in_const_param_type(ident: Ident) -> Diagnostic:
    message = f"the type of a const parameter cannot depend on `{ident.name}`"
    return error("E0770", ident.span, message)


def forward_declared(ident: Ident) -> Diagnostic:
    if ident.name == "Self":
        return error("E0735", ident.span, "the default of a generic parameter cannot use `Self`")
    message = f"this default uses `{ident.name}`, which is not declared before it"
    return error("E0128", ident.span, message)


def generic_declared_twice(span: Span, name: str) -> Diagnostic:
    return error("E0403", span, f"there is already a generic parameter `{name}`", "already used")


# Lifetimes


def lifetime_shadowed(span: Span, name: str) -> Diagnostic:
    return error("E0496", span, f"the lifetime `{name}` is already in scope", "declared again")


def undeclared_lifetime(span: Span, name: str) -> Diagnostic:
    return error("E0261", span, f"the lifetime `{name}` is not declared", "not declared")


def missing_lifetime(span: Span, advice: str, code: str | None = "E0106") -> Diagnostic:
    return error(code, span, "missing lifetime", "needs a named lifetime").note(f"{advice}")


def elided_lifetime_not_allowed(span: Span, is_reference: bool) -> Diagnostic:
    what = "`&` without a named lifetime" if is_reference else "`'_`"
    return error("E0637", span, f"{what} cannot be used here", "needs a named lifetime")


def hidden_lifetime_not_allowed(span: Span) -> Diagnostic:
    return error("E0726", span, "this path cannot hide its lifetime here").help("write `'_`")


# Labels


def undeclared_label(label: Ident) -> Diagnostic:
    return error("E0426", label.span, f"the label `{label.name}` is not declared")


def unreachable_label(label: Ident) -> Diagnostic:
    note = "a label cannot be used from inside a function, closure, async block or constant"
    return error("E0767", label.span, f"the label `{label.name}` is out of reach").note(note)


# Patterns


def bound_twice(ident: Ident, in_parameters: bool) -> Diagnostic:
    code, place = ("E0415", "parameter list") if in_parameters else ("E0416", "pattern")
    return error(code, ident.span, f"`{ident.name}` is bound more than once in this {place}")


def bound_differently(ident: Ident, first: Span) -> Diagnostic:
    message = f"`{ident.name}` is bound in different ways by the alternatives of this pattern"
    return error("E0409", ident.span, message).label(first, "first bound here")


def not_bound_everywhere(ident: Ident, lacking: list[Span]) -> Diagnostic:
    message = f"`{ident.name}` is not bound by every alternative of this pattern"
    diagnostic = error("E0408", min([ident.span, *lacking], key=lambda span: span.lo), message)
    for span in lacking:
        diagnostic.label(span, f"does not bind `{ident.name}`")
    return diagnostic


def binding_shadows(ident: Ident, context: str, found: str) -> Diagnostic:
    return error("E0530", ident.span, f"a {context} cannot shadow the {found} `{ident.name}`")


def import_of_local(ident: Ident) -> Diagnostic:
    message = f"an import cannot name `{ident.name}`, which is a variable or a generic parameter"
    return error(None, ident.span, message)
