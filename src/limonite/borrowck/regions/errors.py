"""The diagnostics about lifetimes.

Invariant: each function makes a record from facts; none looks at the constraints.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.borrowck.regions.api import Category
from limonite.ty.term import Term


def needs(category: Category, longer: str, shorter: str) -> str:
    return f"{category} requires that `{longer}` outlives `{shorter}`"


def too_short(span: Span, category: Category, longer: str, shorter: str) -> Diagnostic:
    return error(None, span, "lifetime may not live long enough", needs(category, longer, shorter))


def escapes(span: Span, what: str, label: str) -> Diagnostic:
    return error("E0521", span, f"borrowed data escapes from the {what}", label)


def capture_escapes(span: Span, closure: Span) -> Diagnostic:
    message = "a captured variable cannot escape from an `FnMut` closure"
    diagnostic = error(None, span, message, "this holds a reference to a captured variable")
    diagnostic.label(closure, "this closure is `FnMut`")
    return diagnostic.note("the closure has its captures only for the length of one call")


def explicit_lifetime_needed(span: Span, name: str, parameter: Span) -> Diagnostic:
    message = f"a parameter's type needs the explicit lifetime `{name}`"
    diagnostic = error("E0621", span, message, f"`{name}` is needed here")
    return diagnostic.label(parameter, "this type leaves its lifetime out")


def type_not_long_enough(span: Span, ty: Term, for_all: bool) -> Diagnostic:
    diagnostic = error(None, span, f"`{ty}` does not live long enough")
    if not for_all:
        return diagnostic.note("it may hold a borrow that ends while it is still in use")
    diagnostic.note("a `for<'a>` bound needs it to outlive every lifetime")
    return diagnostic.help(f"add the bound `{ty}: 'static`")


def type_too_short(span: Span, ty: Term, region: str | None) -> Diagnostic:
    code = "E0311" if region is None else "E0310" if region == "'static" else "E0309"
    needed = "a lifetime that is elided" if region is None else f"`{region}`"
    message = f"the type `{ty}` may not live long enough"
    diagnostic = error(code, span, message, f"any references in it must be valid for {needed}")
    if region is None:
        return diagnostic.help(f"give the lifetime a name `'a`, and add the bound `{ty}: 'a`")
    return diagnostic.help(f"add the bound `{ty}: {region}`")


def not_general_enough(span: Span, of_impl: bool) -> Diagnostic:
    if of_impl:
        message = "an implementation is not general enough"
        return error(
            None, span, message, "it must hold for every lifetime, but holds only for some"
        )
    return error("E0308", span, "mismatched types", "one type is more general than the other")


def hidden_type_captures(span: Span, region: str, opaque: Span, listed: list[str]) -> Diagnostic:
    """`listed` is all that it should capture."""
    message = f"the hidden type holds the lifetime `{region}`, which its bounds do not name"
    diagnostic = error("E0700", span, message).label(opaque, "the opaque type is here")
    text, bound = "say that the opaque type captures it", f"use<{', '.join(listed)}>"
    if "use<" in opaque.snippet() or opaque.ctxt.expansion is not None or "impl" in listed:
        return diagnostic.help(text)
    return diagnostic.suggest(text, opaque.end(), f" + {bound}")


def hidden_type_holds_bound_region(span: Span, opaque: Span) -> Diagnostic:
    message = "the hidden type holds the lifetime of a `for<'a>`, which it cannot capture"
    return error("E0700", span, message).label(opaque, "the opaque type is here")


def signature_mismatch(span: Span, name: str, declared: Span) -> Diagnostic:
    message = f"the lifetimes of `{name}` are not those that the trait gives it"
    return error("E0308", span, message).label(declared, "the trait declares it here")


def stricter_outlives(span: Span, bound: Term) -> Diagnostic:
    return error("E0276", span, f"the impl requires `{bound}`, which the trait does not")


def reference_outlives_data(span: Span, longer: str, shorter: str) -> Diagnostic:
    message = f"a reference for `{shorter}` points to data that lasts only for `{longer}`"
    return error("E0491", span, message)


def bound_not_satisfied(span: Span, longer: str, shorter: str, of_type: bool) -> Diagnostic:
    message = f"a lifetime bound is not met: `{longer}` must outlive `{shorter}`"
    return error("E0477" if of_type else "E0478", span, message)


def signature_too_specific(span: Span, name: str, declared: Span) -> Diagnostic:
    message = f"`{name}` ties together lifetimes that the trait keeps apart"
    return error(None, span, message).label(declared, "the trait declares it here")


def mismatched_lifetimes(span: Span, longer: str, shorter: str) -> Diagnostic:
    return error("E0308", span, "mismatched types", f"`{longer}` may not outlive `{shorter}`")


def missing_gat_bounds(span: Span, name: str, bounds: list[str]) -> Diagnostic:
    diagnostic = error(None, span, f"`{name}` lacks a bound that every use of it in the trait has")
    return diagnostic.help(f"add `where {', '.join(bounds)}`")


def no_region_fits(span: Span, longer: str, shorter: str) -> Diagnostic:
    label = f"it would have to outlive `{shorter}`, and be outlived by `{longer}`"
    return error("E0803", span, "no lifetime meets all that is required of it here", label)


def endless_drop(span: Span, ty: Term) -> Diagnostic:
    diagnostic = error("E0320", span, f"overflow while working out what dropping `{ty}` uses")
    return diagnostic.note("it owns ever larger types")


def captures_more_than_trait(span: Span, declared: Span) -> Diagnostic:
    message = "this return type captures more lifetimes than the trait's does"
    return error(None, span, message).note("the trait lists what may be captured here", declared)


def unproved(span: Span, goal: Term) -> Diagnostic:
    return error(None, span, f"could not prove `{goal}` for these lifetimes")


def not_a_defining_use(span: Span, opaque: Span) -> Diagnostic:
    message = "an opaque type can be revealed only at its function's own lifetime parameters"
    return error("E0792", span, message).label(opaque, "the opaque type is here")


def repeated_opaque_argument(span: Span, opaque: Span) -> Diagnostic:
    message = "an opaque type is revealed here with one lifetime for two of its parameters"
    return error(None, span, message).label(opaque, "the opaque type is here")


def hidden_regions_differ(span: Span, earlier: Span) -> Diagnostic:
    message = "this gives the opaque type a hidden type with other lifetimes than before"
    return error(None, span, message).label(earlier, "the earlier use is here")
