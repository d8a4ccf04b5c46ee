"""What the borrow checker worked out: regions and loans, and what each drop keeps alive."""

from __future__ import annotations

from itertools import groupby

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.check import open_checker
from limonite.borrowck.context import Checker
from limonite.borrowck.loans import Loan, loans_in_force
from limonite.borrowck.naming import name_of
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.borrowck.regions.drops import owned_by
from limonite.borrowck.regions.infer import BodyRegions
from limonite.hir import queries as hir_queries
from limonite.mir import nodes as mir
from limonite.mir.dataflow import members
from limonite.mir.printer import show_place
from limonite.mir.queries import check_library_bodies, mir_promoted
from limonite.query import Db
from limonite.show import records
from limonite.show.entries import Entry, locate
from limonite.show.meanings import heading
from limonite.show.subject import Subject
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.regions import EarlyRegion, LateRegion, RegionVar
from limonite.ty.term import HAS_FREE_REGION, HAS_TY_PARAM, Term

_FAKE = (mir.BorrowKind.FAKE_SHALLOW, mir.BorrowKind.FAKE_DEEP)
# Other points stand for a whole scope, and so for no one line.
_ON_A_LINE = (mir.Assign, mir.Call, mir.SwitchInt, mir.Assert, mir.Yield)
_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)


def checker_for(db: Db, definition: DefId) -> Checker | None:
    """None if the body has an error from an earlier stage."""
    check_library_bodies(db)
    owner = hir_queries.body_owner(definition)
    family = [owner, *hir_queries.body(db, owner).nested]
    if any(mir_promoted(db, each).has_errors for each in family):
        return None
    return open_checker(db, definition)


def _checkers(subject: Subject) -> list[Checker]:
    return [cx for each in subject.bodies() if (cx := checker_for(subject.db, each)) is not None]


def _regions(cx: Checker) -> BodyRegions:
    assert isinstance(cx.regions, BodyRegions)
    return cx.regions


def _numbered(db: Db, term: Term) -> Term:
    """With a name for each region, so that it prints."""

    def named(part: Term) -> Term | None:
        if type(part) is RegionVar:
            return EarlyRegion(0, f"'{part.index}")
        if type(part) is LateRegion:
            written = queries.generics_of(db, part.scope).late_bound[part.var : part.var + 1]
            name = written[0].name if written else "'_"
            return EarlyRegion(0, f"'in{part.var}" if name == "'_" else name)
        return None

    return fold.replace(term, HAS_FREE_REGION, named)


# Loans


def loan_records(cx: Checker) -> list[tuple[Loan, int, records.Loan]]:
    """With the mask of the points where each is in force."""
    crate = cx.body.def_id.crate
    found = []
    for loan, mask in loans_in_force(cx).items():
        if loan.kind not in _FAKE:
            nodes = [cx.points.nodes[point] for point in members(mask | 1 << loan.point)]
            places = [locate(node.span, crate) for node in nodes if isinstance(node, _ON_A_LINE)]
            record = records.Loan(
                name_of(cx, loan.place) or show_place(loan.place),
                loan.kind in mir.MUTABLE_BORROWS,
                locate(loan.span, crate),
                tuple(sorted({place.line for place in places if place is not None})),
            )
            found.append((loan, mask, record))
    return found


def borrows(subject: Subject) -> list[Entry]:
    entries = []
    for cx in _checkers(subject):
        parts = [
            Entry(title, None, children)
            for title, children in (
                ("variables", _variables(cx)),
                ("loans", _loans(cx)),
                ("constraints", _constraints(cx)),
            )
            if children
        ]
        if parts:
            entries.append(heading(subject.db, cx.body.def_id, parts))
    return entries


def _variables(cx: Checker) -> list[Entry]:
    return [
        Entry(f"{decl.name}: {_numbered(cx.db, ty)}", decl.span)
        for decl, ty in zip(cx.body.locals, _regions(cx).local_types)
        if decl.kind is mir.LocalKind.VARIABLE and ty.flags & HAS_FREE_REGION
    ]


def _loans(cx: Checker) -> list[Entry]:
    entries = []
    for loan, mask, record in loan_records(cx):
        region = _numbered(cx.db, _regions(cx).loan_region(loan.point))
        lines = ", ".join(_runs(list(record.lines), "–"))
        text = f"&{region} {'mut ' * record.mutable}{record.place}  on lines {lines}"
        made, live = _points(cx, 1 << loan.point), _points(cx, mask) or "nowhere"
        entries.append(
            Entry(text, loan.span, [Entry(f"made at {made}; in force at {live}")], record)
        )
    return entries


def _points(cx: Checker, mask: int) -> str:
    points = cx.points
    texts = []
    for block, group in groupby(members(mask), lambda point: points.block_of[point]):
        runs = _runs([point - points.starts[block] for point in group], "..=")
        texts.append(f"bb{block}[{', '.join(runs)}]")
    return " ".join(texts)


def _runs(numbers: list[int], dash: str) -> list[str]:
    texts = []
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = [number for _, number in group]
        texts.append(f"{first}{dash}{rest[-1]}" if rest else f"{first}")
    return texts


def _constraints(cx: Checker) -> list[Entry]:
    found: dict[str, Entry] = {}
    for longer, shorter, reason in _regions(cx).outlives:
        text = f"{_numbered(cx.db, longer)}: {_numbered(cx.db, shorter)}"
        if reason.category is not Category.INTERNAL:
            found.setdefault(text, Entry(f"{text}  for {reason.category}", reason.span))
    return list(found.values())


# Drops


def drops(subject: Subject) -> list[Entry]:
    db = subject.db
    entries = []
    for item in subject.items():
        if item.kind in _ADTS and queries.generics_of(db, item).params:
            entries.append(
                heading(db, item, [_drop(db, item, "a value", queries.type_of(db, item))])
            )
    for cx in _checkers(subject):
        dropped = {node.place.local for node in cx.points.nodes if type(node) is mir.Drop}
        children = []
        for local in sorted(dropped):
            decl, ty = cx.body.locals[local], _regions(cx).local_types[local]
            if decl.name:
                children.append(_drop(db, hir_queries.body_owner(cx.body.def_id), decl.name, ty))
                children[-1].span = decl.span
        if children:
            entries.append(heading(db, cx.body.def_id, children))
    return entries


def _drop(db: Db, item: DefId, name: str, ty: t.Ty) -> Entry:
    cx = Constraints(assumptions_of(db, item), frozenset())
    used: list[Term] = []
    reasons = _reasons(cx, ty, used, set())
    needed = [f"{_numbered(db, each)}" for each in dict.fromkeys(used) if _may_dangle(each)]
    verdict = f"needs {', '.join(needed)} alive" if needed else "needs nothing alive"
    text = f"dropping {name}: {_numbered(db, ty)} {verdict}"
    return Entry(text, None, reasons, {"type": f"{ty}", "needs_alive": needed})


def _may_dangle(term: Term) -> bool:
    return bool(term.flags & (HAS_FREE_REGION | HAS_TY_PARAM))


def _reasons(cx: Constraints, ty: Term, used: list[Term], seen: set[Term]) -> list[Entry]:
    """Adds to `used` what dropping `ty` may use, and says why."""
    db = cx.db
    if not _may_dangle(ty) or ty in seen or len(seen) > 100:
        return []
    seen.add(ty)
    own: list[Term] = [ty] if type(ty) is t.Param else []
    owned = owned_by(cx, ty, own)
    used += own
    inner = [entry for part in owned for entry in _reasons(cx, part, used, seen)]
    uses = ", ".join([f"{_numbered(db, each)}" for each in own if _may_dangle(each)])
    if type(ty) is t.Adt and queries.destructor(db, ty.def_id) is not None:
        why = f"its `Drop` impl may use {uses}" if uses else "its `Drop` impl says `#[may_dangle]`"
    elif uses:
        why = "what it is, and so what its destructor does, is not known here"
    elif type(ty) is t.Adt and queries.adt_def(db, ty.def_id).lang == "phantom_data":
        why = "it counts as owning its argument"
    else:
        why = "it drops only its parts" if owned else "it owns nothing"
    return [Entry(f"{_numbered(db, ty)}: {why}", None, inner)]
