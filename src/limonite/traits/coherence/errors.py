"""The diagnostics of coherence.

Invariant: each function makes a record from facts; none asks the solver.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.ty.predicates import TraitRef
from limonite.ty.types import Ty


def overlap(span: Span, goal: TraitRef, other: Span) -> Diagnostic:
    message = f"two impls of `{goal.def_id.name}` apply to `{goal.self_ty}`"
    return error("E0119", span, message, "this is the second").note("this is the first", other)


def opposite_impls(span: Span, goal: TraitRef, other: Span) -> Diagnostic:
    message = f"`{goal.self_ty}` has both a positive and a negative impl of `{goal.def_id.name}`"
    return error("E0751", span, message).note("this is the other", other)


def duplicate_inherent_item(span: Span, name: str, other: Span) -> Diagnostic:
    message = f"`{name}` is defined twice for the same type"
    return error("E0592", span, message).label(other, "this is the other definition")


def foreign_trait_for_foreign_type(span: Span, trait: DefId) -> Diagnostic:
    message = f"`{trait.name}` is another crate's trait, so its impl needs a type of this crate"
    return error("E0117", span, message).help("define a trait or a wrapper type here instead")


def uncovered_parameter(span: Span, name: str) -> Diagnostic:
    message = f"in an impl of another crate's trait, `{name}` must be inside another type"
    return error("E0210", span, message).note("or it must come after a type of this crate")


def auto_trait_for_foreign_type(span: Span, trait: DefId, ty: Ty) -> Diagnostic:
    message = f"the auto trait `{trait.name}` cannot be implemented for `{ty}`"
    return error("E0321", span, message, "this needs a struct, enum or union of this crate")


def inherent_impl_elsewhere(span: Span, ty: Ty) -> Diagnostic:
    return error("E0116", span, f"`{ty}` is another crate's type, so it cannot have an impl here")


def inherent_impl_on_primitive(span: Span, ty: Ty) -> Diagnostic:
    diagnostic = error("E0390", span, f"the built-in type `{ty}` cannot have an inherent impl")
    return diagnostic.help("define a trait and implement that")


def inherent_impl_without_type(span: Span, ty: Ty) -> Diagnostic:
    message = f"an inherent impl needs a struct, enum, union or trait object, not `{ty}`"
    return error("E0118", span, message)


def inherent_impl_on_auto_object(span: Span) -> Diagnostic:
    return error("E0785", span, "a trait object of auto traits alone cannot have an inherent impl")


def compiler_implemented(span: Span, trait: DefId, lang: str | None) -> Diagnostic:
    code = "E0328" if lang == "unsize" else "E0322"
    return error(code, span, f"only the compiler may implement `{trait.name}`")


def manual_call_impl(span: Span, trait: DefId) -> Diagnostic:
    return error("E0183", span, f"implementing `{trait.name}` by hand is unstable")


def object_implements_itself(span: Span, ty: Ty, trait: DefId) -> Diagnostic:
    return error("E0371", span, f"`{ty}` already implements `{trait.name}`, being its object")


def needless_unsafe(span: Span, trait: DefId) -> Diagnostic:
    return error("E0199", span, f"`{trait.name}` is a safe trait, so its impl cannot be `unsafe`")


def missing_unsafe(span: Span, trait: DefId) -> Diagnostic:
    return error("E0200", span, f"`{trait.name}` is an unsafe trait, so this needs `unsafe impl`")


def may_dangle_needs_unsafe(span: Span) -> Diagnostic:
    return error("E0569", span, "an impl with a `#[may_dangle]` parameter must be `unsafe`")


def drop_for_non_adt(span: Span) -> Diagnostic:
    return error("E0120", span, "only a struct, enum or union of this crate can implement `Drop`")


def specialized_drop(span: Span, ty: Ty) -> Diagnostic:
    return error("E0366", span, f"`Drop` must be implemented for every instance, not only `{ty}`")


def drop_with_extra_bound(span: Span, bound: object) -> Diagnostic:
    return error("E0367", span, f"this `Drop` impl requires `{bound}`, but its type does not")


def copy_for_non_adt(span: Span) -> Diagnostic:
    return error("E0206", span, "only a struct, enum or union can be given an impl of `Copy`")


def copy_with_destructor(span: Span, ty: Ty) -> Diagnostic:
    return error("E0184", span, f"`{ty}` has a destructor, so it cannot be `Copy`")


def copy_with_other_fields(span: Span, ty: Ty, fields: list[Span]) -> Diagnostic:
    diagnostic = error("E0204", span, f"`{ty}` cannot be `Copy`, since not all of its fields are")
    for field in fields:
        diagnostic.label(field, "this field is not `Copy`")
    return diagnostic


def unconstrained_parameter(span: Span, name: str) -> Diagnostic:
    message = f"nothing in the impl's trait, type or bounds determines `{name}`"
    return error("E0207", span, message, "this parameter is unconstrained")


def apart_only_by_binders(span: Span, other: Span) -> Diagnostic:
    message = "these impls differ only in higher-ranked lifetimes, which may stop being enough"
    return warning("coherence_leak_check", span, message).label(other, "the other impl")


def covered_only_by_projection(span: Span, name: str) -> Diagnostic:
    message = f"an associated type does not cover `{name}`: another crate could write this impl"
    return warning("uncovered_param_in_projection", span, message)
