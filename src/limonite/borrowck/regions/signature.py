"""How a body sees its own arguments and result.

Invariant: the external regions of a closure or inline constant are the first variables of its
body, in the order in which they stand in its type, which is how its creator finds them.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions import goals, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.hir.queries import body_owner
from limonite.mir import nodes as mir
from limonite.traits.builtin.callables import async_closure_coroutine, closure_kind
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import liberate
from limonite.ty.regions import LateRegion, Region
from limonite.ty.term import HAS_PROJECTION, Args, parts
from limonite.typeck.results import typeck


class Signature(Struct, frozen=True, eq=False):
    inputs: tuple[t.Ty, ...]
    output: t.Ty
    coroutine: t.Coroutine | None = None


def external_regions(own_args: Args) -> list[Region]:
    regions: list[Region] = []
    for arg in own_args:
        terms.split(arg, regions)
    return regions


def open_body(cx: Constraints, body: mir.Body, universal: UniversalRegions) -> Signature:
    """Declares the body's universal regions, with all that may be assumed of them."""
    definition = body.def_id
    owner = body_owner(definition)
    universal.add_parameters(cx.db, owner, is_local=owner is definition)
    if owner is not definition:
        signature = _nested_signature(cx, body, owner, universal)
    elif owner.kind is DefKind.FN or owner.kind is DefKind.ASSOC_FN:
        written = goals.normalize(cx, queries.liberated_signature(cx.db, owner))
        signature = Signature(written.inputs, written.output)
    else:
        signature = Signature((), goals.normalize(cx, queries.type_of(cx.db, owner)))
    universal.assume_where_clauses(cx)
    universal.assume_signature(cx, owner)
    if owner.kind is DefKind.FN or owner.kind is DefKind.ASSOC_FN:
        declared = queries.liberated_signature(cx.db, owner)
        if declared.flags & HAS_PROJECTION:
            universal.assume_as_written(cx, declared)
    if owner is not definition:
        for ty in (*signature.inputs, signature.output):
            universal.assume_well_formed(cx, ty)
    return signature


def _nested_signature(
    cx: Constraints, body: mir.Body, owner: DefId, universal: UniversalRegions
) -> Signature:
    definition = body.def_id
    ty = typeck(cx.db, owner).nested_types[definition]
    identity = queries.generics_of(cx.db, owner).identity
    is_const = definition.kind is DefKind.INLINE_CONST
    own_args = tuple([cx.fresh(arg) for arg in ((ty,) if is_const else ty.args[len(identity) :])])
    for region in external_regions(own_args):
        universal.add(region, False)
    if is_const:
        assert isinstance(own_args[0], t.Ty)
        return Signature((), own_args[0])
    ty = ty.with_args(identity + own_args)
    if type(ty) is t.Coroutine:
        return Signature((ty, ty.resume_ty), ty.return_ty, ty)
    assert isinstance(ty, t.Closure | t.CoroutineClosure) and type(ty.signature_ty) is t.FnPtr
    binder = ty.signature_ty.signature
    for var in range(binder.count + 1):
        universal.add(LateRegion(definition, var), True)
    borrow = LateRegion(definition, binder.count)  # of the closure itself, for one call
    signature = goals.normalize(cx, liberate(binder, definition))
    output = signature.output
    if type(ty) is t.CoroutineClosure:
        kind = closure_kind(ty)
        assert kind is not None
        output = async_closure_coroutine(cx.db, ty, kind, borrow, signature)
    receiver = body.locals[1].ty
    itself = t.Ref(borrow, ty, receiver.mutable) if type(receiver) is t.Ref else ty
    return Signature((itself, *parts(signature.inputs[-1])), output)
