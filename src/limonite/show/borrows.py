"""What the borrow checker worked out: loans, regions, and where each is live.

Invariant: a point is a block and an index in it, as `show mir` numbers them. Regions are numbered
within one body.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import asdict

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.borrowck.check import open_checker
from limonite.borrowck.context import Checker
from limonite.borrowck.loans import Loan, loans_in_force
from limonite.borrowck.naming import name_of, variable_name
from limonite.borrowck.points import Instruction
from limonite.borrowck.regions.api import Category
from limonite.hir import queries as hir_queries
from limonite.mir import nodes as mir
from limonite.mir.dataflow import members
from limonite.mir.printer import show_place
from limonite.query import Db
from limonite.show import records
from limonite.show.bodies import built_body
from limonite.show.entries import Entry, heading, note
from limonite.show.holders import Holders, conflicts, regions_in, regions_of_type
from limonite.show.locations import locate, position, written_span
from limonite.show.spelling import spell
from limonite.show.subject import Subject
from limonite.ty import fold, queries
from limonite.ty.regions import EarlyRegion, LateRegion, Region, RegionVar
from limonite.ty.term import HAS_FREE_REGION, Term
from limonite.ty.types import UNIT

_MOST_HOLDERS = 5
_FAKE = (mir.BorrowKind.FAKE_SHALLOW, mir.BorrowKind.FAKE_DEEP)
# Other points stand for a whole scope, and so for no one line.
_ON_A_LINE = (mir.Assign, mir.Call, mir.SwitchInt, mir.Assert, mir.Yield)


def checker_for(db: Db, definition: DefId) -> Checker | None:
    """None if the body has an error from an earlier stage."""
    owner = hir_queries.body_owner(definition)
    family = [owner, *hir_queries.body(db, owner).nested]
    if any([built_body(db, each) is None for each in family]):
        return None
    return open_checker(db, definition)


def checkers(subject: Subject) -> list[Checker]:
    wanted = [each for each in subject.bodies() if not subject.is_boilerplate(each)]
    return [cx for each in wanted if (cx := checker_for(subject.db, each)) is not None]


def with_regions(db: Db, term: Term) -> str:
    """Spelt with a name for each region."""

    def named(part: Term) -> Term | None:
        if type(part) is RegionVar:
            return EarlyRegion(0, f"'{part.index}")
        if type(part) is LateRegion:
            written = queries.generics_of(db, part.scope).late_bound[part.var : part.var + 1]
            name = written[0].name if written else "'_"
            return EarlyRegion(0, f"'_{part.var}" if name == "'_" else name)
        return None

    return spell(db, fold.replace(term, HAS_FREE_REGION, named))


class _Lines:
    """Turns sets of one body's points into lines of its file."""

    def __init__(self, cx: Checker) -> None:
        self._points: dict[int, int] = defaultdict(int)  # a mask for each line that has code
        self._home = hir_queries.body(cx.db, hir_queries.body_owner(cx.body.def_id)).value.span
        for point, node in enumerate(cx.points.nodes):
            if _is_on_a_line(node) and (line := self._line_of(node.span)) is not None:
                self._points[line] |= 1 << point

    def of(self, mask: int, also: Sequence[Span] = ()) -> tuple[int, ...]:
        """A line without code of its own counts if the nearest lines with code both do."""
        lines: list[int] = []
        goes_on = False
        for line in sorted(self._points):
            if self._points[line] & mask:
                lines += range(lines[-1] + 1 if goes_on else line, line + 1)
            goes_on = bool(self._points[line] & mask)
        more = [each for each in map(self._line_of, also) if each is not None]
        return tuple(sorted({*lines, *more}))

    def _line_of(self, span: Span) -> int | None:
        """Within the body's text, where a macro's code stands at its call."""
        home = self._home
        while not (span.file is home.file and home.lo <= span.lo <= home.hi):
            if span.ctxt.expansion is None:
                return None
            span = span.ctxt.expansion.call_site
        return span.file.position(span.lo)[0]


def _is_on_a_line(node: Instruction) -> bool:
    if isinstance(node, mir.Assign) and isinstance(node.value, mir.Constant):
        return node.value.ty is not UNIT  # the value of a whole block
    return isinstance(node, _ON_A_LINE)


# Loans


def loan_records(cx: Checker) -> list[records.Loan]:
    lines = _Lines(cx)
    return [_loan_record(cx, lines, *each) for each in _real_loans(cx)]


def _real_loans(cx: Checker) -> list[tuple[Loan, int, list[Entry]]]:
    """With the points where each is in force, and its conflicts. A fake one only guards a `match`,
    so it is of interest only if it is violated."""
    blamed = conflicts(cx)
    return [
        (loan, mask, blamed[loan.point])
        for loan, mask in loans_in_force(cx).items()
        if loan.kind not in _FAKE or blamed[loan.point]
    ]


def _loan_record(
    cx: Checker, lines: _Lines, loan: Loan, mask: int, blamed: list[Entry]
) -> records.Loan:
    name = name_of(cx, loan.place)
    return records.Loan(
        name or show_place(mir.Place(loan.place.local)),
        loan.kind in mir.MUTABLE_BORROWS,
        name is None,
        locate(loan.span, cx.body.def_id.crate),
        lines.of(mask | 1 << loan.point, [each.span for each in blamed if each.span]),
    )


def borrows(subject: Subject) -> list[Entry]:
    entries = []
    for cx in checkers(subject):
        lines = _Lines(cx)
        parts = {
            "loans": _loans(cx, lines),
            "regions": _regions(cx, lines),
            "constraints": _constraints(cx),
        }
        if shown := [note(title, None, found) for title, found in parts.items() if found]:
            entries.append(heading(subject.db, cx.body.def_id, shown))
    return entries


def _loans(cx: Checker, lines: _Lines) -> list[Entry]:
    flow = Holders(cx)
    entries = []
    for loan, mask, blamed in _real_loans(cx):
        record = _loan_record(cx, lines, loan, mask, blamed)
        region = regions_in(cx).loan_region(loan.point)
        name = with_regions(cx.db, region)
        text = f"&{name} {'mut ' * record.is_mutable}{record.place}"
        text += f"  in force on {records.lines_text(record.lines)}"
        if holders := flow.of(region, mask):
            text += f", held by {', '.join(holders[:_MOST_HOLDERS])}"
            text += ", …" * (len(holders) > _MOST_HOLDERS)
        made, live = _points_text(cx, 1 << loan.point), _points_text(cx, mask) or "no point"
        facts = {**asdict(record), "region": name, "points": _points(cx, mask)}
        detail = note(f"made at {made}, in force at {live}", loan.span)
        entries.append(Entry("loan", text, loan.span, [detail, *blamed], facts))
    return entries


def _points(cx: Checker, mask: int) -> list[tuple[int, int]]:
    blocks, starts = cx.points.block_of, cx.points.starts
    return [(blocks[point], point - starts[blocks[point]]) for point in members(mask)]


def _points_text(cx: Checker, mask: int) -> str:
    return " ".join(
        [
            f"bb{block}[{records.runs(tuple([index for _, index in points]), '-')}]"
            for block, points in groupby(_points(cx, mask), lambda point: point[0])
        ]
    )


# Regions


def _regions(cx: Checker, lines: _Lines) -> list[Entry]:
    """Those in the type of each local, the variables first."""
    body, regions = cx.body, regions_in(cx)
    entries = []
    for local in sorted(range(len(body.locals)), key=lambda each: not variable_name(body, each)):
        ty, name = regions.local_types[local], variable_name(body, local)
        if inside := [_region(cx, lines, each) for each in regions_of_type(ty)]:
            text = f"{name or f'_{local}'}: {with_regions(cx.db, ty)}"
            facts = {"index": local, "name": name or None, "type": with_regions(cx.db, ty)}
            entries.append(Entry("local", text, body.locals[local].span, inside, facts))
    return entries


def _region(cx: Checker, lines: _Lines, region: Region) -> Entry:
    name, mask = with_regions(cx.db, region), regions_in(cx).region_points(region)
    if mask is None:
        facts = {"region": name, "lines": None, "points": None}
        return Entry("region", f"{name} outlasts the body", facts=facts)
    live = lines.of(mask)
    text = f"{name} is live on {records.lines_text(live)}"
    return Entry("region", text, facts={"region": name, "lines": live, "points": _points(cx, mask)})


def _constraints(cx: Checker) -> list[Entry]:
    found: dict[tuple[str, str], Entry] = {}
    for longer, shorter, reason in regions_in(cx).outlives:
        pair = with_regions(cx.db, longer), with_regions(cx.db, shorter)
        span = written_span(reason.span, cx.body.def_id.crate)
        text = ": ".join(pair) + ("" if span is None else f"  at {position(span)}")
        if reason.category is not Category.BORING:
            text += f", for {reason.category}"
        facts = {"longer": pair[0], "shorter": pair[1]}
        found.setdefault(pair, Entry("constraint", text, span, facts=facts))
    return list(found.values())
