"""Which constraint to point at.

Invariant: of a chain of constraints, the one shown is the last of the most telling kind.
"""

from __future__ import annotations

from limonite.base.span import NO_SPAN, ExpansionKind
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import NO_REASON, Reason
from limonite.borrowck.regions.graph import Step

_ORDINARY = 1
_RANKS = {
    Category.RETURN: 0,
    Category.OPAQUE_TYPE: 0,
    Category.GENERIC_ARGUMENT: 2,
    Category.PREDICATE: 3,
    Category.BORING: 4,
    Category.INTERNAL: 5,
}


def _rank(reason: Reason) -> int:
    if reason.span is NO_SPAN:
        return len(_RANKS)
    rank = _RANKS.get(reason.category, _ORDINARY)
    expansion = reason.span.ctxt.expansion
    if expansion is not None and expansion.kind is ExpansionKind.DESUGARING:
        if reason.category is not Category.RETURN:  # a `?` is a return that the user wrote
            return max(rank, _RANKS[Category.BORING])
    return rank


def best_reason(path: list[Step]) -> Reason:
    return min([reason for _, reason in reversed(path)], key=_rank, default=NO_REASON)
