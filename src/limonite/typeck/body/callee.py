"""A function with its generic arguments chosen, and the trait methods behind operators.

Invariant: making a `Callee` has registered the bounds that calling it requires.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir.queries import find_lang_item
from limonite.query import Db, query
from limonite.traits import api
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, subst, subst_all
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import fn_sig, items_by_name
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, Args
from limonite.typeck.body.context import BodyContext


class Callee(Struct, frozen=True, eq=False, gc=False):
    def_id: DefId
    args: Args
    inputs: tuple[t.Ty, ...]
    output: t.Ty


@query
def erased_signature(db: Db, function: DefId) -> t.FnSig:
    return erase_regions(instantiate_erased(fn_sig(db, function)))


def instantiate(cx: BodyContext, function: DefId, args: Args, span: Span) -> Callee:
    """The signature alone; the caller sees to the bounds."""
    declared = erased_signature(cx.db, function)
    inputs, output = subst_all(declared.inputs, args), subst(declared.output, args)
    if declared.flags & (HAS_ALIAS | HAS_ERROR):
        inputs = tuple([cx.normalize(ty, span) for ty in inputs])
        output = cx.normalize(output, span)
    return Callee(function, args, inputs, output)


def record(cx: BodyContext, node: int, callee: Callee) -> None:
    cx.results.resolutions[node] = callee.def_id
    cx.results.node_args[node] = callee.args


def operator_method(
    cx: BodyContext, lang_trait: str, name: str, args: tuple[t.Ty, ...], span: Span
) -> Callee | None:
    """The method `name` of `args[0]: Trait<args[1:]>`, unless that cannot hold."""
    trait = find_lang_item(cx.db, lang_trait)
    if trait is None:
        return None
    args = cx.infer.resolve_all(args)
    goal = TraitRef(trait, args)
    if not api.may_hold(cx.infer, goal):
        return None
    cx.pending.add(goal, Cause(span))
    return instantiate(cx, items_by_name(cx.db, trait)[name][0].def_id, args, span)
