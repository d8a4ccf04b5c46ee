"""Types and generic arguments that are written inside a body.

Invariant: what was written is kept for the borrow checker with its regions; what inference gets
is erased and normalised.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, replace
from limonite.ty.regions import Region, RegionVar
from limonite.ty.sorts import Sort
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_FREE_REGION,
    HAS_INFER,
    HAS_PARAM,
    Args,
    T,
    Term,
    flags_of,
)
from limonite.typeck.body.context import BodyContext
from limonite.typeck.lower.types import lower_type
from limonite.typeck.results import UserArgs


def written_type(cx: BodyContext, node: hir.Ty) -> t.Ty:
    written = lower_type(cx.annotating, node)
    # Any type may be the one that an opaque type is revealed as.
    if not cx.trusted and (cx.infer.defining or _matters_to_borrows((written,))):
        cx.results.user_types[node.id] = with_holes(written)
    ty = cx.types[node.id] = adopt(cx, written, node.span)
    return ty


def _matters_to_borrows(written: Args) -> bool:
    flags = flags_of(written)
    if flags & (HAS_PARAM | HAS_ALIAS | HAS_BOUND_VARS):
        return True
    if not flags & (HAS_FREE_REGION | HAS_INFER):
        return False
    # In `Pair<_>` for `(T, T)`, both parts must have the same lifetimes.
    seen: set[Term] = set()
    pending = list(written)
    for part in pending:
        if not part.flags & (HAS_FREE_REGION | HAS_INFER):
            continue
        if part in seen or (isinstance(part, Region) and type(part) is not RegionVar):
            return True
        seen.add(part)
        pending += part.args
    return False


def adopt(cx: BodyContext, written: Sort, span: Span) -> Sort:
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
    cx: BodyContext,
    node: int,
    definition: DefId,
    written: Args,
    self_ty: t.Ty | None = None,
    inferred: Args = (),
) -> None:
    """The arguments are those `inferred` for the parent, then those `written`."""
    if not cx.trusted:
        parts = written if self_ty is None else (*written, self_ty)
        if _matters_to_borrows(parts):
            args = (*inferred, *[with_holes(arg) for arg in written])
            owner = None if self_ty is None else with_holes(self_ty)
            cx.results.user_args[node] = UserArgs(definition, args, owner)


def with_holes(term: T) -> T:
    """Marks each type variable, so that what it is inferred to be stays apart from the rest."""

    def mark(part: Term) -> Term | None:
        return t.Hole(part.index, part) if type(part) is t.TyVar else None

    return replace(term, HAS_INFER, mark)
