"""Range patterns that are off by one: they share an end, or leave out a single value.

Invariant: only the patterns for a whole scrutinee are compared, never those for its fields.
"""

from __future__ import annotations

from typing import NamedTuple

from limonite.base.diagnostics import warning
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext
from limonite.thir import nodes as thir
from limonite.thir.queries import thir_body
from limonite.thir.scalars import ordinal, ordinal_range
from limonite.thir.visit import descendants
from limonite.ty import types as t


class _Range(NamedTuple):
    first: int
    last: int
    pattern: thir.Pat


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if not body.nodes.of(hir.RangePat):
            continue
        for owner in (body.owner, *body.body.nested):
            tree = thir_body(cx.db, owner)
            for node in descendants(tree) if tree is not None else ():
                if type(node) is thir.Match:
                    ranges = [each for arm in node.arms for each in _ranges(arm.pat)]
                    _check_overlaps(cx, ranges)
                    _check_gaps(cx, ranges)


def _ranges(pattern: thir.Pat | None) -> list[_Range]:
    match pattern:
        case thir.OrPat():
            return [each for choice in pattern.alternatives for each in _ranges(choice)]
        case thir.BindingPat() | thir.AscribedPat() | thir.DerefPat():
            return _ranges(pattern.subpattern)
        case thir.RangePat(ty=t.Int() | t.Char()):
            first, last = ordinal_range(pattern.low, pattern.high, pattern.inclusive, pattern.ty)
            return [_Range(first, last, pattern)]
        case thir.ConstPat(ty=t.Int() | t.Char(), value=int(bits)):
            value = ordinal(bits, pattern.ty)
            return [_Range(value, value, pattern)]
    return []


def _check_overlaps(cx: LintContext, ranges: list[_Range]) -> None:
    starts: dict[int, _Range] = {}
    ends: dict[int, _Range] = {}
    for each in ranges:
        if each.first == each.last:
            continue
        for earlier in filter(None, [ends.get(each.first), starts.get(each.last)]):
            message = "this range shares an end with an earlier one"
            found = warning("overlapping_range_endpoints", each.pattern.span, message)
            cx.emit(found.label(earlier.pattern.span, "which is matched here first"))
        starts[each.first] = ends[each.last] = each


def _check_gaps(cx: LintContext, ranges: list[_Range]) -> None:
    for _, last, pattern in ranges:
        if type(pattern) is not thir.RangePat or pattern.inclusive or pattern.high is None:
            continue
        gap, ty = last + 1, pattern.ty
        if any([other.first <= gap <= other.last for other in ranges]):
            continue
        # A `usize` is matched as if it had no greatest value.
        is_greatest = type(ty) is t.Int and gap == ty.max and ty not in (t.USIZE, t.ISIZE)
        if is_greatest or any([other.first == gap + 1 for other in ranges]):
            message = "this range leaves out its end, and no other pattern names that one value"
            found = warning("non_contiguous_range_endpoints", pattern.span, message)
            cx.emit(found.help("to include it, write `..=`"))
