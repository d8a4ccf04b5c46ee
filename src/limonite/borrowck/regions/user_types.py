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
from limonite.ty.fold import instantiate, subst
from limonite.ty.generics import Variance
from limonite.ty.term import HAS_CANONICAL, HAS_FREE_REGION, Args, Binder, Term
from limonite.typeck.results import UserArgs, typeck


def complete(cx: Constraints, written: Term, inferred: Term) -> Any:
    """`written`, normalised, with its holes filled from the erased `inferred`."""
    term = _fill_holes(cx, written, inferred, {})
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


def check_written_types(cx: Constraints, owner: DefId) -> None:
    """They must exist even where no code that can run mentions them."""
    written = typeck(cx.db, owner).user_types
    named = {
        node: ty
        for node, ty in written.items()
        if ty.flags & HAS_FREE_REGION and not ty.flags & HAS_CANONICAL and ty.args
    }
    if named:
        for node in find_all(hir_body(cx.db, owner), hir.LetStmt):
            if node.ty is not None and node.ty.id in named:
                cx.reason = Reason(Category.BORING, node.ty.span)
                well_formed.require_well_formed(cx, named[node.ty.id])


def ascribe(cx: Constraints, ty: t.Ty, user: mir.UserType, variance: Variance) -> None:
    cx.reason = Reason(Category.ANNOTATION, user.span)
    written, inferred = user.annotation, user.inferred
    if isinstance(written, UserArgs):
        if written.def_id.kind is DefKind.CONST or written.def_id.kind is DefKind.ASSOC_CONST:
            written = subst(queries.type_of(cx.db, written.def_id), written.args)
        elif written.self_ty is not None or len(written.args) != len(inferred.args):
            written = written.self_ty
        else:
            written = inferred.with_args(written.args)
    if isinstance(written, t.Ty):
        annotated = complete(cx, written, inferred)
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
