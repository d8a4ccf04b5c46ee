"""Types and generic arguments that are written inside a body.

Invariant: what was written is kept for the borrow checker with its regions; what inference gets
is erased and normalised.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, repeated_leaves, replace, subst
from limonite.ty.generics import GenericParam
from limonite.ty.predicates import TraitRef
from limonite.ty.regions import ERASED, Region, RegionVar
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_ERASED_REGION,
    HAS_FREE_REGION,
    HAS_INFER,
    HAS_PARAM,
    HAS_PROJECTION,
    Args,
    Binder,
    CanonicalVar,
    T,
    Term,
    flags_of,
)
from limonite.typeck.lower.context import Lowering
from limonite.typeck.lower.types import lower_type
from limonite.typeck.results import UserArgs

if TYPE_CHECKING:
    from limonite.typeck.body.context import BodyContext

_MATTERS_TO_BORROWS = HAS_FREE_REGION | HAS_PARAM | HAS_ALIAS | HAS_BOUND_VARS


class BodyLowering(Lowering):
    can_infer = True

    def __init__(self, cx: BodyContext) -> None:
        super().__init__(cx.db, cx.owner)
        self.infer = cx.infer

    def infer_type(self, span: Span, param: GenericParam | None = None) -> t.Ty:
        return self.infer.new_ty(span)

    def infer_const(self, span: Span, param: GenericParam | None = None) -> t.Const:
        return self.infer.new_const(span)

    def infer_region(self, span: Span) -> Region:
        return ERASED

    def open_bound(self, bound: Binder[TraitRef], span: Span) -> TraitRef:
        return instantiate_erased(bound)


class _AnnotationLowering(BodyLowering):
    def expand_alias(self, aliased: t.Ty, args: Args) -> t.Ty:
        """An elided lifetime that the alias uses twice gets a variable, so that it stays one."""
        flags = flags_of(args)
        # The borrow checker cannot fill a hole in a projection, and would lose the rest of it.
        if not flags & HAS_ERASED_REGION or (flags | aliased.flags) & HAS_PROJECTION:
            return subst(aliased, args)
        linked = list(args)
        for param in repeated_leaves(aliased, HAS_PARAM):
            index = param.head[0]
            linked[index] = replace(args[index], HAS_ERASED_REGION, self._region_variable)
        return subst(aliased, tuple(linked))

    def _region_variable(self, part: Term) -> Term | None:
        return None if part.args else self.infer.new_variable(RegionVar)


def written_type(cx: BodyContext, node: hir.Ty) -> t.Ty:
    written = lower_type(cx.lowering if cx.trusted else _AnnotationLowering(cx), node)
    # In `Pair<_>` for `(T, T)`, both parts must have the same lifetimes.
    if not cx.trusted and (
        written.flags & _MATTERS_TO_BORROWS or repeated_leaves(written, HAS_INFER)
    ):
        cx.results.user_types[node.id] = without_variables(written)
    ty = cx.types[node.id] = adopt(cx, written, node.span)
    return ty


def adopt(cx: BodyContext, written: T, span: Span) -> T:
    """Makes a lowered term fit for inference, and requires it to be well formed."""
    if not written.args:
        return erase_regions(written)
    term = erase_regions(written)
    if not cx.trusted:
        cx.pending.add_well_formed(term, Cause(span))
    return cx.normalize(term, span)


def adopt_args(cx: BodyContext, written: Args, span: Span) -> Args:
    return tuple([adopt(cx, arg, span) for arg in written])


def record_user_args(
    cx: BodyContext, node: int, definition: DefId, written: Args, self_ty: t.Ty | None = None
) -> None:
    if not cx.trusted:
        parts = written if self_ty is None else (*written, self_ty)
        if flags_of(parts) & _MATTERS_TO_BORROWS:
            args = tuple([without_variables(arg) for arg in written])
            owner = None if self_ty is None else without_variables(self_ty)
            cx.results.user_args[node] = UserArgs(definition, args, owner)


def without_variables(term: T) -> T:
    def canonical(part: Term) -> Term | None:
        return None if part.args else CanonicalVar(part.head)

    return replace(term, HAS_INFER, canonical)
