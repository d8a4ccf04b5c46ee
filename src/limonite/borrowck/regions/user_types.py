"""The regions that the user wrote inside a body.

Invariant: whatever an annotation leaves to inference gets new variables, and so requires nothing.
"""

from __future__ import annotations

from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions import goals, relate, terms, well_formed
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.places import project
from limonite.hir import nodes as hir
from limonite.hir.queries import body as hir_body
from limonite.hir.visit import find_all
from limonite.mir import nodes as mir
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, repeated_leaves, subst
from limonite.ty.generics import Variance
from limonite.ty.term import (
    HAS_BOUND_VARS,
    HAS_CANONICAL,
    HAS_FREE_REGION,
    Args,
    Binder,
    Term,
    flags_of,
)
from limonite.typeck.results import UserArgs, typeck

_NAMES_REGIONS = HAS_FREE_REGION | HAS_BOUND_VARS


def complete(
    cx: Constraints, written: Term, inferred: Term, holes: dict[Term, Term] | None = None
) -> Any:
    """`written`, normalised, with its holes filled from the erased `inferred`."""
    term = _fill_holes(cx, written, inferred, {} if holes is None else holes)
    well_formed.prove_well_formed(cx, term)
    return goals.normalize(cx, term)


def _fill_holes(cx: Constraints, written: Term, inferred: Term, holes: dict[Term, Term]) -> Term:
    if not written.flags & HAS_CANONICAL:
        return cx.fresh(written)
    if not written.args:
        return holes.get(written) or holes.setdefault(written, cx.fresh(inferred))
    same_shape = type(written) is type(inferred) and written.head == inferred.head
    if not same_shape or len(written.args) != len(inferred.args) or type(written) is t.Projection:
        return cx.fresh(inferred)
    pairs = zip(written.args, inferred.args)
    return written.with_args(tuple([_fill_holes(cx, part, known, holes) for part, known in pairs]))


def check_unreached(cx: Constraints, owner: DefId) -> None:
    """Written types and paths must be valid even where MIR has kept no code that uses them."""
    results = typeck(cx.db, owner)
    unchecked: dict[int, Term | UserArgs] = {}
    for node, ty in results.user_types.items():
        if ty.flags & _NAMES_REGIONS and ty not in cx.annotations:
            unchecked[node] = ty
    for node, path in results.user_args.items():
        if flags_of(path.args) & _NAMES_REGIONS and path not in cx.annotations:
            unchecked[node] = path
    if not unchecked:
        return
    for each in find_all(hir_body(cx.db, owner), hir.Numbered):
        if isinstance(each, hir.LetStmt | hir.Cast) and each.ty is not None:
            if isinstance(written := unchecked.get(each.ty.id), Term):
                cx.reason = Reason(Category.ANNOTATION, each.ty.span)
                complete(cx, written, results.node_types[each.ty.id])
        elif isinstance(written := unchecked.get(each.id), UserArgs):
            cx.reason = Reason(Category.PREDICATE, each.span)
            pairs = zip(written.args, results.node_args.get(each.id, ()))
            args = tuple([complete(cx, given, inferred) for given, inferred in pairs])
            if len(args) == len(queries.generics_of(cx.db, written.def_id).params):
                well_formed.require_usable(cx, written.def_id, args)


def ascribe(cx: Constraints, ty: t.Ty, user: mir.UserType, variance: Variance) -> None:
    cx.reason = Reason(Category.ANNOTATION, user.span)
    written, inferred = user.annotation, user.inferred
    cx.annotations.add(written)
    if isinstance(written, UserArgs):
        if written.def_id.kind is DefKind.CONST or written.def_id.kind is DefKind.ASSOC_CONST:
            written = subst(queries.type_of(cx.db, written.def_id), written.args)
        elif written.self_ty is not None or len(written.args) != len(inferred.args):
            written = written.self_ty
        else:
            written = inferred.with_args(written.args)
    if isinstance(written, t.Ty):
        holes = dict(cx.repeated_holes.get(written, {}))
        annotated = complete(cx, written, inferred, holes)
        if holes and written is user.annotation:
            repeated = repeated_leaves(written, HAS_CANONICAL) & holes.keys()
            cx.repeated_holes[written] = {hole: holes[hole] for hole in repeated}
        variant = 0
        for step in user.projection:
            if type(step) is mir.Downcast:
                variant = step.variant
            else:
                annotated, variant = project(cx, annotated, variant, step), 0
        if annotated.head == ty.head:
            if variance is Variance.INVARIANT and terms.erased(annotated) is not terms.erased(ty):
                variance = Variance.COVARIANT  # a coercion left a more general function type
            relate.relate(cx, ty, annotated, variance)


def ascribe_args(cx: Constraints, item: DefId, args: Args, user: mir.UserType) -> None:
    """For a path to a function or constant."""
    written = user.annotation
    if not isinstance(written, UserArgs):
        return
    cx.reason = Reason(Category.GENERIC_ARGUMENT, user.span)
    cx.annotations.add(written)
    if len(written.args) == len(args):
        for given, arg in zip(written.args, args):
            relate.equate(cx, complete(cx, given, terms.erased(arg)), arg)
    if written.self_ty is not None and item.container.kind is DefKind.IMPL:
        self_ty = goals.normalize(cx, subst(queries.type_of(cx.db, item.container), args))
        relate.equate(cx, complete(cx, written.self_ty, terms.erased(self_ty)), self_ty)


def ascribe_signature(
    cx: Constraints, written: Binder[t.FnSig], body: mir.Body, locals_: list[t.Ty]
) -> None:
    """A closure's parameters and result, as far as they are written."""
    signature = instantiate(written, [cx.new_region() for _ in range(written.count)])
    pairs = list(zip(signature.inputs, range(2, body.arg_count + 1)))
    if type(body.locals[mir.RETURN_LOCAL].ty) is not t.Coroutine:
        pairs.append((signature.output, mir.RETURN_LOCAL))
    for given, local in pairs:
        cx.reason = Reason(Category.INTERNAL, body.locals[local].span)
        relate.equate(cx, complete(cx, given, body.locals[local].ty), locals_[local])
