"""Mistakes in written types, paths and bounds."""

from collections.abc import Sequence

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.resolve.names import describe
from limonite.ty.term import Term
from limonite.typeck.wording import counted, listed


def placeholder_in_signature(span: Span) -> Diagnostic:
    return error("E0121", span, "`_` is not allowed in an item's signature", "write the type out")


def higher_ranked_projection(span: Span) -> Diagnostic:
    message = "this associated type belongs to a trait whose lifetimes are not known here"
    return error("E0212", span, message).help("name them, as in `<T as Trait<'a>>::Name`")


def wrong_argument_count(
    span: Span, definition: DefId, noun: str, least: int, most: int, given: int
) -> Diagnostic:
    bound = "" if least == most else "at most " if given > most else "at least "
    wanted = counted(most if given > most else least, f"{noun} argument")
    subject = f"{describe(definition)} `{definition.name}`"
    return error("E0107", span, f"{subject} takes {bound}{wanted}, but is given {given}")


def wrong_argument_kind(span: Span, given: str, wanted: str) -> Diagnostic:
    return error("E0747", span, f"a {given} is given where a {wanted} is expected")


def late_bound_arguments(span: Span, is_tolerated: bool) -> Diagnostic:
    message = "lifetime arguments cannot be given to a function that has late-bound lifetimes"
    if is_tolerated:
        return warning("late_bound_lifetime_arguments", span, message)
    return error("E0794", span, message).help("leave them out: each call chooses its own")


def arguments_not_allowed(span: Span, name: str) -> Diagnostic:
    return error("E0109", span, f"`{name}` takes no generic arguments")


def constraint_not_allowed(span: Span) -> Diagnostic:
    return error("E0229", span, "an associated item cannot be constrained here")


def parentheses_not_allowed(span: Span) -> Diagnostic:
    return error("E0214", span, "only the `Fn` traits take their arguments in parentheses")


def unstable_call_syntax(span: Span) -> Diagnostic:
    message = "the `Fn` traits take their arguments in parentheses, and no other trait does"
    return error("E0658", span, message)


def ambiguous_associated_type(span: Span, base: object, name: str) -> Diagnostic:
    diagnostic = error("E0223", span, f"the associated type `{name}` is ambiguous")
    return diagnostic.help(f"name its trait, as in `<{base} as Trait>::{name}`")


def no_associated_type(span: Span, base: object, name: str) -> Diagnostic:
    return error("E0220", span, f"`{base}` has no associated type `{name}`")


def several_associated_types(
    span: Span, name: str, traits: Sequence[DefId], in_constraint: bool
) -> Diagnostic:
    names = listed([trait.name for trait in traits])
    message = f"the associated type `{name}` could come from any of {names}"
    return error("E0222" if in_constraint else "E0221", span, message)


def item_as_type(span: Span, item: DefId) -> Diagnostic:
    return error(None, span, f"expected a type, but `{item.name}` is an {describe(item)}")


def private_associated_type(span: Span, item: DefId) -> Diagnostic:
    message = f"the associated type `{item.name}` belongs to the private `{item.container.name}`"
    return error("E0624", span, message)


def no_variant(span: Span, enum: DefId, name: str) -> Diagnostic:
    return error("E0599", span, f"the enum `{enum.name}` has no variant `{name}`")


def type_named_as_variant(span: Span, item: DefId) -> Diagnostic:
    message = f"`{item.name}` is both a variant and an associated type"
    qualified = f"<Self as {item.container.name}>::{item.name}"
    return warning("ambiguous_associated_items", span, message).suggest(
        "name the type through its trait", span, qualified
    )


def variant_as_type(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"expected a type, but `{name}` is a variant")


def generic_self_in_constant(span: Span) -> Diagnostic:
    return error(None, span, "a generic `Self` type cannot be used in this constant")


def const_type_mismatch(span: Span, wanted: Term, found: object) -> Diagnostic:
    return error("E0308", span, "mismatched types", f"expected `{wanted}`, found `{found}`")


def const_of_wrong_type(span: Span, wanted: Term, found: Term) -> Diagnostic:
    label = f"expected `{wanted}`, found `{found}`"
    return error(None, span, f"this constant is not of type `{wanted}`", label)


def cannot_negate(span: Span, ty: Term) -> Diagnostic:
    return error("E0600", span, f"a value of type `{ty}` cannot be negated")


def unconstrained_late_region(span: Span, in_constraint: bool) -> Diagnostic:
    message = "this output mentions a lifetime that none of the inputs determines"
    return error("E0582" if in_constraint else "E0581", span, message)


def object_without_trait(span: Span) -> Diagnostic:
    return error("E0224", span, "a trait object needs at least one trait")


def several_principals(span: Span) -> Diagnostic:
    return error("E0225", span, "only auto traits can be added to a trait object's first trait")


def object_lacks_types(span: Span, missing: Sequence[DefId]) -> Diagnostic:
    return error(
        "E0191",
        span,
        f"a trait object must give a value for {listed([item.name for item in missing])}",
    )


def object_default_mentions_self(span: Span) -> Diagnostic:
    message = "a type parameter that defaults to `Self` must be given in a trait object"
    return error("E0393", span, message)


def ambiguous_object_region(span: Span) -> Diagnostic:
    return error("E0227", span, "this object's traits give it several lifetime bounds; write one")


def no_default_object_region(span: Span) -> Diagnostic:
    return error("E0228", span, "this object's lifetime bound cannot be deduced here; write one")


def constrained_twice(span: Span, name: str) -> Diagnostic:
    return error("E0719", span, f"the associated type `{name}` is given a value twice")


def relaxed_twice(span: Span) -> Diagnostic:
    return error("E0203", span, "this type has more than one relaxed bound")


def relaxed_bound_not_allowed(span: Span) -> Diagnostic:
    return error(None, span, "`?` applies only to `Sized`, where a type parameter is declared")


def nested_binders(span: Span) -> Diagnostic:
    diagnostic = error("E0316", span, "this bound and its predicate both have a `for<..>`")
    return diagnostic.help("declare all the lifetimes in one of them")


def variadic_abi(span: Span, abi: str) -> Diagnostic:
    message = f'a function with the "{abi}" calling convention cannot be variadic'
    return error("E0045", span, message).help('use `extern "C"`')


def object_supertrait_mentions_self(span: Span, trait: DefId) -> Diagnostic:
    diagnostic = error("E0038", span, f"the trait `{trait.name}` is not dyn compatible")
    return diagnostic.note("because a supertrait of it has `Self` as an argument")


def constraint_needs_itself(span: Span, name: str) -> Diagnostic:
    message = f"cycle detected when finding the associated type `{name}`"
    diagnostic = error("E0391", span, message, "this is part of the bound that supplies it")
    return diagnostic.help(f"name its trait, as in `<T as Trait>::{name}`")


def recursive_alias(alias: hir.TypeItem) -> Diagnostic:
    message = f"the type alias `{alias.def_id.name}` is defined in terms of itself"
    diagnostic = error("E0391", alias.span, message)
    return diagnostic.help("an alias cannot be recursive; use a struct or an enum")


def own_supertrait(span: Span, trait: DefId) -> Diagnostic:
    return error("E0391", span, f"the trait `{trait.name}` is among its own supertraits")
