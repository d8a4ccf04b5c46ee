"""Lowering the types that are written inside a body.

Invariant: each `_` becomes an inference variable, and nothing is normalised or checked here.
"""

from __future__ import annotations

from itertools import count

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.fold import instantiate
from limonite.ty.generics import GenericParam
from limonite.ty.predicates import TraitRef
from limonite.ty.regions import ERASED, Region, RegionVar
from limonite.ty.term import (
    Binder,
)
from limonite.typeck.lower.context import Lowering


class BodyLowering(Lowering):
    can_infer = True

    def __init__(self, owner: DefId, infer: InferCtx) -> None:
        super().__init__(infer.db, owner)
        self.infer = infer

    def infer_type(self, span: Span, param: GenericParam | None = None) -> t.Ty:
        return self.infer.new_ty(span)

    def infer_const(self, span: Span, param: GenericParam | None = None) -> t.Const:
        return self.infer.new_const(span)

    def infer_region(self, span: Span) -> Region:
        return ERASED

    def open_bound(self, bound: Binder[TraitRef], span: Span) -> TraitRef:
        return instantiate(bound, [self.infer_region(span) for _ in range(bound.count)])


class AnnotationLowering(BodyLowering):
    """Numbers the elided lifetimes, since an alias or a default may put one in several places."""

    def __init__(self, owner: DefId, infer: InferCtx) -> None:
        super().__init__(owner, infer)
        self._elided = count()

    def infer_region(self, span: Span) -> Region:
        return RegionVar(next(self._elided))
