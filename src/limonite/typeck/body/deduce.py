"""What a closure's context says about its signature and kind, before its body is checked.

Invariant: this only reads bounds. They are still proved of the closure's type afterwards.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.hir.queries import lang_item_name
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst, walk
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef, bind, bound_count, unbind
from limonite.ty.queries import item_bounds
from limonite.ty.term import HAS_INFER, Binder
from limonite.typeck.body.context import BodyContext

_KINDS = {
    "fn": t.ClosureKind.FN,
    "fn_mut": t.ClosureKind.FN_MUT,
    "fn_once": t.ClosureKind.FN_ONCE,
}


class Deduced(Struct):
    signature: Binder[t.FnSig] | None = None  # with the parameters apart, not in a tuple
    kind: t.ClosureKind | None = None


def from_expected_type(cx: BodyContext, expected: t.Ty, is_async: bool) -> Deduced:
    if type(expected) is t.FnPtr and not is_async:
        return Deduced(expected.signature, t.ClosureKind.FN)
    deduced = Deduced()
    for clause in _bounds_on(cx, expected):
        predicate = unbind(clause)
        trait = predicate.head
        if type(predicate) is ProjectionPredicate:
            trait = predicate.def_id.container
            if deduced.signature is None:
                deduced.signature = _signature(cx, clause, expected, is_async)
        name = lang_item_name(cx.db, trait) or ""
        kind = _KINDS.get(name.removeprefix("async_") if is_async else name)
        if kind is not None and (deduced.kind is None or kind < deduced.kind):
            deduced.kind = kind
    return deduced


def _bounds_on(cx: BodyContext, ty: t.Ty) -> list[Clause]:
    """The trait and projection clauses about `ty`, with those that they imply."""
    clauses: list[Clause] = []
    if type(ty) is t.TyVar:
        clauses = [cx.infer.resolve(each.predicate) for each in cx.pending.pending_on(ty)]
    elif type(ty) is t.Opaque:
        clauses = [subst(erase_regions(each), ty.args) for each in item_bounds(cx.db, ty.def_id)]
    elif type(ty) is t.Dynamic and ty.principal is not None:
        for binder in ty.projections:
            bound = binder.value
            assert isinstance(bound.term, t.Ty)
            predicate = ProjectionPredicate(bound.def_id, (ty, *bound.own_args), bound.term)
            clauses.append(bind(predicate, binder.count))
        principal = ty.principal.value
        clauses.append(bind(TraitRef(principal.def_id, (ty, *principal.args)), ty.principal.count))
    found = []
    for clause in clauses:
        if _needs_elaborating(cx, clause):
            found += [erase_regions(each) for each in api.elaborate(cx.db, [clause])]
        else:
            found.append(clause)
    return [
        clause
        for clause in found
        if type(unbind(clause)) in (TraitRef, ProjectionPredicate) and unbind(clause).args[0] is ty
    ]


def _needs_elaborating(cx: BodyContext, clause: Clause) -> bool:
    """A lang item's supertraits say nothing new about calling."""
    predicate = unbind(clause)
    return type(predicate) is TraitRef and lang_item_name(cx.db, predicate.def_id) is None


def _signature(
    cx: BodyContext, clause: Clause, expected: t.Ty, is_async: bool
) -> Binder[t.FnSig] | None:
    predicate = unbind(clause)
    assert isinstance(predicate, ProjectionPredicate)
    trait = lang_item_name(cx.db, predicate.def_id.container)
    output: t.Ty | None = predicate.term
    if predicate.def_id.name != "Output" or trait not in ("fn_once", "async_fn_once"):
        return None
    if trait == "fn_once" and is_async:
        output = future_output(cx, predicate.term) or cx.infer.new_ty()
    elif trait == "async_fn_once" and not is_async:
        return None
    inputs = predicate.alias_args[1]
    if type(inputs) is not t.Tuple or output is None:
        return None
    signature = Binder(t.FnSig(inputs.elements, output), bound_count(clause))
    if expected in walk(signature, HAS_INFER):  # perhaps only as the `Self` of an associated type
        signature = cx.normalize(signature, cx.body.value.span)
    # A closure's type cannot contain itself.
    return None if expected in walk(signature, HAS_INFER) else signature


def future_output(cx: BodyContext, future: t.Ty) -> t.Ty | None:
    """The `T` of a bound `future: Future<Output = T>`."""
    for clause in _bounds_on(cx, cx.infer.resolve(future)):
        if type(clause) is ProjectionPredicate:
            if lang_item_name(cx.db, clause.def_id.container) == "future_trait":
                return clause.term
    return None
