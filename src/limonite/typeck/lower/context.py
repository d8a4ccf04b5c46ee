"""The state of lowering, and the few choices that differ between a signature and a body.

Invariant: lowering never normalises and never solves a goal, so signatures cannot depend on the
solver. A body subclasses `Lowering`, and normalises and checks what comes back.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.query import Db, query
from limonite.ty.fold import instantiate
from limonite.ty.generics import GenericParam
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import generics_of
from limonite.ty.regions import ERROR_REGION, STATIC, LateRegion, Region
from limonite.ty.term import Binder, Term
from limonite.ty.types import ERROR_CONST, ERROR_TYPE, Const, Ty
from limonite.typeck.lower import errors


class Lowering:
    """Lowers within the signature of `owner`, where nothing can be inferred."""

    can_infer = False

    def __init__(self, db: Db, owner: DefId) -> None:
        self.db = db
        self.owner = owner  # whose generic parameters and where clauses are in scope
        # The binders that are open, innermost last. None is a region with no name in the source.
        self.binders: list[list[DefId | None]] = []

    def infer_type(self, span: Span, param: GenericParam | None = None) -> Ty:
        self.db.emit(errors.placeholder_in_signature(span))
        return ERROR_TYPE

    def infer_const(self, span: Span, param: GenericParam | None = None) -> Const:
        self.db.emit(errors.placeholder_in_signature(span))
        return ERROR_CONST

    def infer_region(self, span: Span) -> Region:
        """Also the bound of a trait object that nothing else bounds."""
        return STATIC

    def free_region(self, param: DefId) -> Region:
        """A lifetime parameter that no open binder declares."""
        early = parameter_terms(self.db, self.owner).get(param)
        if isinstance(early, Region):
            return early
        scope = param.container
        if scope.kind is DefKind.FN or scope.kind is DefKind.ASSOC_FN:
            late_bound = generics_of(self.db, scope).late_bound
            if param in late_bound:
                return LateRegion(scope, late_bound.index(param))
        self.db.assert_reported(f"{param} is out of scope in {self.owner}")
        return ERROR_REGION

    def open_bound(self, bound: Binder[TraitRef], span: Span) -> TraitRef:
        """For `T::Name` where `T: for<'a> Trait<'a>`."""
        self.db.emit(errors.higher_ranked_projection(span))
        return instantiate(bound, (ERROR_REGION,) * bound.count)

    def record(self, node: hir.Numbered, ty: Ty) -> None:
        """Called with each type that is lowered, the parts of a type included."""


@query
def parameter_terms(db: Db, owner: DefId) -> dict[DefId, Term]:
    generics = generics_of(db, owner)
    return {param.def_id: term for param, term in zip(generics.params, generics.identity)}
