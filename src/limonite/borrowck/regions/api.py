"""What the check of loans asks of region inference.

Invariant: a loan is named by the point of its `Assign` of a `Borrow`, in `mir_promoted`.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from limonite.base.diagnostics import Label
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.points import Point
from limonite.hir import queries as hir_queries
from limonite.mir.nodes import Local
from limonite.mir.queries import mir_promoted
from limonite.query import Db
from limonite.ty import queries
from limonite.ty.term import HAS_ERROR, Term
from limonite.typeck.results import typeck


class Category(StrEnum):
    """What makes one region outlive another. The values read as the subject of a sentence."""

    RETURN = "returning this value"
    OPAQUE_TYPE = "the opaque type"
    YIELD = "yielding this value"
    USE_AS_CONST = "using this value as a constant"
    USE_AS_STATIC = "using this value as a static"
    ANNOTATION = "the type annotation"
    CAST = "the cast"
    CALL_ARGUMENT = "this argument"
    COPY_BOUND = "copying this value"
    ASSIGNMENT = "the assignment"
    USAGE = "this use in a struct or variant"
    CLOSURE_UPVAR = "the closure's capture"
    GENERIC_ARGUMENT = "the generic argument"
    PREDICATE = "a bound"
    BORING = "this use"
    INTERNAL = "the signature"


class LaterUse(Struct, frozen=True):
    """`local`, whose type holds the reference, is used or dropped at `point`."""

    local: Local
    point: Point
    is_drop: bool


class MustOutlive(Struct, frozen=True):
    """The reference must be valid for a region that outlasts the body."""

    region: str  # as the user would write it: `'a`, `'static`, or `'1` if it has no name
    category: Category
    span: Span  # of what `category` names
    from_closure: bool  # whether it is a closure's body that requires this
    upvar: int | None  # the capture whose type holds the region
    introduction: Label | None  # shows which lifetime `region` is


class Regions(Protocol):
    def loan_points(self, loan: Point) -> int:
        """The points, as bits, at which the reference may still be used. The loan is in scope
        along each path from its successor until the first point that is not among them."""

    def explain(self, loan: Point, at: Point) -> LaterUse | MustOutlive | None:
        """Why the loan is still in scope at `at`."""


def is_checkable(db: Db, owner: DefId) -> bool:
    """Whether the body, its closures and its signature are free of earlier errors."""
    definitions = [*hir_queries.body(db, owner).nested, owner]
    if any(mir_promoted(db, definition).has_errors for definition in definitions):
        return False
    if owner.kind is not DefKind.FN and owner.kind is not DefKind.ASSOC_FN:
        return True
    # A missing lifetime does not stop type checking, but leaves nothing to check against.
    written: list[Term] = [queries.fn_sig(db, owner), *queries.predicates_of(db, owner)]
    for opaque in typeck(db, owner).hidden_types:
        written += queries.item_bounds(db, opaque)
    return not any(term.flags & HAS_ERROR for term in written)
