"""Range patterns that are off by one: they share an end, or leave out a single value.

Invariant: ranges are compared only with those for the same part of the scrutinee.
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
    part: tuple[tuple[int | None, int], ...]  # the variant and the field of each step to it


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if not body.nodes.of(hir.RangePat):
            continue
        for owner in (body.owner, *body.body.nested):
            tree = thir_body(cx.db, owner)
            for node in descendants(tree) if tree is not None else ():
                if type(node) is thir.Match:
                    _check_match(cx, [_ranges(arm.pat, ()) for arm in node.arms])


def _ranges(pattern: thir.Pat | None, part: tuple[tuple[int | None, int], ...]) -> list[_Range]:
    match pattern:
        case thir.OrPat():
            return [each for choice in pattern.alternatives for each in _ranges(choice, part)]
        case thir.BindingPat() | thir.AscribedPat() | thir.DerefPat():
            return _ranges(pattern.subpattern, part)
        case thir.FieldsPat():
            return [
                each
                for index, field in pattern.fields
                for each in _ranges(field, (*part, (pattern.variant, index)))
            ]
        case thir.RangePat(ty=t.Int() | t.Char()):
            first, last = ordinal_range(pattern.low, pattern.high, pattern.inclusive, pattern.ty)
            return [_Range(first, last, pattern, part)]
        case thir.ConstPat(ty=t.Int() | t.Char() | t.Bool(), value=int(bits)):
            value = bits if pattern.ty is t.BOOL else ordinal(bits, pattern.ty)
            return [_Range(value, value, pattern, part)]
    return []


def _check_match(cx: LintContext, arms: list[list[_Range]]) -> None:
    for part in dict.fromkeys([each.part for arm in arms for each in arm]):
        column = [(each, arm) for arm in arms for each in arm if each.part == part]
        _check_overlaps(cx, column)
        for each, arm in column:
            if type(each.pattern) is thir.RangePat and not each.pattern.inclusive:
                before = [other for other in arm[: arm.index(each)] if other.part != part]
                rivals = [other for other, its_arm in column if _can_both_match(before, its_arm)]
                _check_gap(cx, each, rivals)


def _check_overlaps(cx: LintContext, column: list[tuple[_Range, list[_Range]]]) -> None:
    """Each range comes with all those of its arm."""
    starts: dict[int, list[tuple[_Range, list[_Range]]]] = {}
    ends: dict[int, list[tuple[_Range, list[_Range]]]] = {}
    for each, arm in column:
        if each.first == each.last:
            continue
        for earlier, its_arm in ends.get(each.first, []) + starts.get(each.last, []):
            if _can_both_match(arm, its_arm):
                message = "this range shares an end with an earlier one"
                found = warning("overlapping_range_endpoints", each.pattern.span, message)
                cx.emit(found.label(earlier.pattern.span, "which is matched here first"))
        starts.setdefault(each.first, []).append((each, arm))
        ends.setdefault(each.last, []).append((each, arm))


def _can_both_match(arm: list[_Range], other: list[_Range]) -> bool:
    pairs = [(a, b) for a in arm for b in other if a.part == b.part]
    meeting = {a.part for a, b in pairs if a.first <= b.last and b.first <= a.last}
    return meeting == {a.part for a, _ in pairs}


def _check_gap(cx: LintContext, exclusive: _Range, others: list[_Range]) -> None:
    """`others` are those that the earlier parts of the scrutinee leave in question."""
    pattern, gap = exclusive.pattern, exclusive.last + 1
    if type(pattern) is not thir.RangePat or pattern.high is None:
        return
    if any([other.first <= gap <= other.last for other in others]):
        return
    # A `usize` is matched as if it had no greatest value.
    ty = pattern.ty
    is_greatest = type(ty) is t.Int and gap == ty.max and ty not in (t.USIZE, t.ISIZE)
    if is_greatest or any([other.first == gap + 1 for other in others]):
        message = "this range leaves out its end, and no other pattern names that one value"
        found = warning("non_contiguous_range_endpoints", pattern.span, message)
        cx.emit(found.help("to include it, write `..=`"))
