"""Choosing a type for each generic parameter of a function that Python is to call.

Invariant: the choice meets every bound, and Rust can infer it from the arguments alone.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.surface.context import CannotCross, Context
from limonite.traits.api import holds
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.generics import GenericParam, ParamKind
from limonite.ty.predicates import (
    EMPTY_ENV,
    Clause,
    ProjectionPredicate,
    RegionOutlives,
    TraitRef,
    TypeOutlives,
    unbind,
)
from limonite.ty.regions import ERASED, STATIC
from limonite.ty.term import HAS_TY_PARAM, Args, Binder, Term

CALL_TRAITS = tuple(f"core::ops::function::{name}" for name in ("Fn", "FnMut", "FnOnce"))
# What the closure that wraps a Python callable has besides. A reference to it is `Copy` too.
CLOSURE_TRAITS = (
    *[f"core::marker::{name}" for name in ("Sized", "Send", "Sync", "Unpin")],
    *[f"core::panic::unwind_safe::{name}" for name in ("UnwindSafe", "RefUnwindSafe")],
    "core::clone::Clone",
)
NEEDS_STATIC = "it needs a `'static` borrow, which Python cannot give"
_COPY = "core::marker::Copy"


class Callable(Struct, frozen=True):
    """A parameter whose bound is `Fn(inputs) -> output`, or one of its kin."""

    signature: t.FnSig
    must_copy: bool


class Choices(Struct, frozen=True):
    args: Args  # a function pointer stands in for each callable
    callables: dict[t.Ty, Callable]  # by its `Param`


def choose(cx: Context, function: DefId, given: Args, inputs: tuple[t.Ty, ...]) -> Choices:
    """`given` has the arguments that are known already: a trait's `Self`."""
    clauses = queries.predicates_of(cx.db, function)
    args, callables = list(given), {}
    generics = queries.generics_of(cx.db, function)
    for parameter in generics.params[len(given) :]:
        if parameter.kind is ParamKind.LIFETIME:
            args.append(ERASED)
            continue
        term = parameter.as_term()
        own = [_opened(each) for each in clauses if unbind(each).args[0] is term]
        if not isinstance(term, t.Ty) or not any([term in fold.walk(each) for each in inputs]):
            raise _generic(parameter, own)
        if (callable := _as_callable(own)) is not None:
            callables[term] = callable
            args.append(t.FnPtr(Binder(t.FnSig((), t.UNIT))))
        elif (chosen := _converted_from(cx, own)) is not None:
            args.append(fold.subst(chosen, (*args, *generics.identity[len(args) :])))
        else:
            raise _generic(parameter, own)
    for clause in clauses:
        if unbind(clause).args[0] not in callables:
            _require(cx, fold.subst(clause, tuple(args)))
    return Choices(tuple(args), callables)


def _generic(parameter: GenericParam, bounds: list[Term]) -> CannotCross:
    traits = [each.def_id.name for each in bounds if type(each) is TraitRef]
    written = "impl " + " + ".join([each for each in traits if each != "Sized"])
    return CannotCross(f"it is generic over `{written if parameter.synthetic else parameter.name}`")


def _opened(clause: Clause) -> Term:
    return fold.instantiate_erased(clause) if isinstance(clause, Binder) else clause


def _require(cx: Context, clause: Clause) -> None:
    predicate = unbind(clause)
    implied: list[Term] = [predicate]
    if type(predicate) is TraitRef:  # as `T: Any` implies `T: 'static`
        bounds = queries.predicates_of(cx.db, predicate.def_id)
        implied += [fold.subst(_opened(each), predicate.args) for each in bounds]
    for each in implied:
        if isinstance(each, RegionOutlives | TypeOutlives):
            if each.args[1] is STATIC and ERASED in fold.walk(each.args[0]):
                raise CannotCross(NEEDS_STATIC)
    if isinstance(predicate, RegionOutlives | TypeOutlives):
        return
    if clause.flags & HAS_TY_PARAM or not holds(cx.db, EMPTY_ENV, _normal(cx, clause)):
        raise CannotCross(f"it needs `{fold.erase_regions(clause)}`")


def _normal(cx: Context, clause: Clause) -> Clause:
    return queries.normalize_erasing(cx.db, EMPTY_ENV, fold.erase_regions(clause))


def _as_callable(bounds: list[Term]) -> Callable | None:
    traits = [each for each in bounds if type(each) is TraitRef]
    calls = [each for each in traits if f"{each.def_id}" in CALL_TRAITS]
    outputs = [each.term for each in bounds if type(each) is ProjectionPredicate]
    others = {f"{each.def_id}" for each in traits} - {*CALL_TRAITS, *CLOSURE_TRAITS}
    is_kept = any([type(each) is TypeOutlives and each.region is STATIC for each in bounds])
    if len(calls) != 1 or len(outputs) != 1 or others - (set() if is_kept else {_COPY}):
        return None
    inputs = calls[0].args[1]
    if type(inputs) is not t.Tuple:
        return None
    return Callable(t.FnSig(inputs.elements, outputs[0]), _COPY in others)


def _converted_from(cx: Context, bounds: list[Term]) -> t.Ty | None:
    """The plainest type that is `Into<T>`, `AsRef<T>` or `IntoIterator<Item = T>`."""
    for bound in bounds:
        if type(bound) is ProjectionPredicate:
            if f"{bound.def_id}" == "core::iter::traits::collect::IntoIterator::Item":
                return t.Adt(*cx.with_defaults("alloc::vec::Vec", bound.term))
        elif type(bound) is TraitRef and isinstance(target := bound.args[-1], t.Ty):
            if f"{bound.def_id}" == "core::convert::Into":
                return target
            if f"{bound.def_id}" == "core::convert::AsRef":
                return t.Ref(ERASED, target, False)
    return None
