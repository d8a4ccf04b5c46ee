"""The derives that make or show values: `Clone`, `Copy`, `Default` and `Debug`."""

from limonite.expand.context import ExpansionError
from limonite.expand.derive import errors
from limonite.expand.derive.impls import COPY, assert_field_types, marker_impl, trait_impl
from limonite.expand.derive.subject import Case, Field, Subject
from limonite.expand.quote import Trees, joined, quote
from limonite.syntax import ast, visit
from limonite.syntax.literals import string_token
from limonite.syntax.tokens import IDENT, Token, name_of

_CLONE = ("clone", "Clone")
_DEFAULT = ("default", "Default")
_MOST_FIELDS_BY_NUMBER = 5  # `Formatter` has `debug_struct_field1_finish` to `..field5..`


def copy(subject: Subject) -> list[ast.Impl]:
    return [trait_impl(subject, COPY, [], bounds=[COPY])]


def clone(subject: Subject) -> list[ast.Impl]:
    if isinstance(subject.item, ast.Union):
        body = subject.quote("let _: $crate::clone::AssertParamIsCopy<Self>; *self")
        return [trait_impl(subject, _CLONE, _clone_method(subject, body), bounds=[_CLONE, COPY])]
    call = "$crate::clone::Clone::clone($field)"
    arms = [
        (
            case,
            case.construct(
                [quote(f.span, call, field=subject.reference(f, "self")) for f in case.fields]
            ),
        )
        for case in subject.cases
    ]
    return [trait_impl(subject, _CLONE, _clone_method(subject, subject.match_self(arms)))]


def clone_with_copy(subject: Subject) -> list[ast.Impl]:
    """A type that is always `Copy` is cloned by copying, and `TrivialClone` says so."""
    item = subject.item
    is_generic = any(isinstance(param, ast.TypeParam) for param in item.generics.params)
    if is_generic or isinstance(item, ast.Union):
        return clone(subject)
    trivial = marker_impl(subject, ("clone", "TrivialClone"))
    trivial.unsafe = True
    impl = trait_impl(subject, _CLONE, _clone_method(subject, subject.quote("*self")))
    assert_field_types(subject, impl, ("clone", "AssertParamIsClone"))
    return [trivial, impl]


def _clone_method(subject: Subject, body: Trees) -> Trees:
    return subject.quote("#[inline] fn clone(&self) -> Self { $body }", body=body)


def default(subject: Subject) -> list[ast.Impl]:
    item = subject.item
    nodes: list[ast.Node] = [item]
    for node in nodes:
        nodes += visit.children(node)
        if not isinstance(node, ast.Variant):
            for attribute in _default_marks(getattr(node, "attrs", [])):
                subject.cx.emit(errors.misplaced_default(attribute.span))
    if isinstance(item, ast.Enum):
        body = subject.cases[_default_variant(subject, item)].build([])
    else:
        case = subject.cases[0]
        body = case.build(
            [quote(f.span, "$crate::default::Default::default()") for f in case.fields]
        )
    method = subject.quote("#[inline] fn default() -> Self { $body }", body=body)
    return [trait_impl(subject, _DEFAULT, method, bounds=[] if subject.is_enum else [_DEFAULT])]


def _default_marks(attrs: list[ast.Attribute]) -> list[ast.Attribute]:
    return [attribute for attribute in attrs if attribute.name == "default"]


def _default_variant(subject: Subject, item: ast.Enum) -> int:
    marked = [variant for variant in item.variants if _default_marks(variant.attrs)]
    if not marked:
        raise ExpansionError(errors.no_default_variant(subject.span))
    if len(marked) > 1:
        raise ExpansionError(errors.several_defaults(subject.span, [v.span for v in marked]))
    variant = marked[0]
    marks = _default_marks(variant.attrs)
    if variant.shape is not ast.Shape.UNIT:
        raise ExpansionError(errors.misplaced_default(variant.ident.span))
    if any(attribute.name == "non_exhaustive" for attribute in variant.attrs):
        raise ExpansionError(errors.open_default(variant.ident.span))
    if len(marks) > 1 or marks[0].args:
        raise ExpansionError(
            errors.malformed_default(marks[0].span if marks[0].args else variant.span)
        )
    return item.variants.index(variant)


def debug(subject: Subject) -> list[ast.Impl]:
    if subject.fields or not subject.cases:
        body = subject.match_self([(case, _debug_case(subject, case)) for case in subject.cases])
    else:
        names = [(case, _text(subject, case.ident.name)) for case in subject.cases]
        body = _write_str(subject, subject.match_self(names))
    method = subject.quote(
        """#[inline] fn fmt(&self, __f: &mut $crate::fmt::Formatter<'_>) -> $crate::fmt::Result {
            $body
        }""",
        body=body,
    )
    return [trait_impl(subject, ("fmt", "Debug"), method)]


def _debug_case(subject: Subject, case: Case) -> Trees:
    name = _text(subject, case.ident.name)
    if not case.fields:
        return _write_str(subject, name)
    is_named = case.shape is ast.Shape.NAMED
    labels = [_text(subject, name_of(field.name)) for field in case.fields]
    values = [_as_dyn_debug(subject, field, field is case.fields[-1]) for field in case.fields]
    if len(values) <= _MOST_FIELDS_BY_NUMBER:
        count = f"field{len(values)}"
        arguments = [part for pair in zip(labels, values) for part in pair] if is_named else values
    else:
        count = "fields"
        arguments = [
            subject.quote("&[$parts]", parts=joined(subject.span, ",", parts))
            for parts in ([labels, values] if is_named else [values])
        ]
    method = Token(IDENT, f"debug_{'struct' if is_named else 'tuple'}_{count}_finish", subject.span)
    return subject.quote(
        "$crate::fmt::Formatter::$method(__f, $arguments)",
        method=method,
        arguments=joined(subject.span, ",", [name, *arguments]),
    )


def _as_dyn_debug(subject: Subject, field: Field, is_last: bool) -> Trees:
    """The last field may be unsized, so it takes a second `&` to become a `&dyn Debug`."""
    reference = subject.reference(field, "self")
    if is_last and not subject.is_enum:
        return quote(field.span, "&$reference", reference=reference)
    return reference


def _write_str(subject: Subject, text: Trees) -> Trees:
    return subject.quote("$crate::fmt::Formatter::write_str(__f, $text)", text=text)


def _text(subject: Subject, text: str) -> Trees:
    return [string_token(text, subject.span)]


def const_param_ty(subject: Subject) -> list[ast.Impl]:
    trait = ("marker", "ConstParamTy_")
    return [trait_impl(subject, trait, [], bounds=[trait, ("cmp", "Eq")])]
