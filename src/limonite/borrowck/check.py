"""Borrow-checking a body: every access against moves, mutability and loans.

Invariant: accesses are visited in control-flow order, with unwinding paths last, so each mistake
is reported where the user would first meet it.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import partial

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.borrowck import conflicts, loans, moves, mutability
from limonite.borrowck.accesses import Access, Accesses, Action
from limonite.borrowck.context import Checker
from limonite.borrowck.initialisation import initialisation_of
from limonite.borrowck.points import Points
from limonite.borrowck.regions.api import is_checkable
from limonite.borrowck.regions.infer import BodyRegions, infer_regions
from limonite.borrowck.regions.type_check import Requirements
from limonite.hir import queries as hir_queries
from limonite.mir import nodes as mir
from limonite.mir.queries import borrow_check, mir_promoted
from limonite.query import Db, provides, query
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import HAS_ERASED_REGION


class _Findings(Struct, frozen=True, eq=False):
    """All that is kept of one body's check. Its regions are large, and soon forgotten."""

    requirements: Requirements
    hidden_types: dict[DefId, t.Ty]
    errors: list[Diagnostic]  # other than of lifetimes, and not yet emitted


@provides(borrow_check)
def _borrow_check(db: Db, owner: DefId) -> bool:
    mark = db.error_mark()
    if not is_checkable(db, owner):
        db.assert_reported(f"{owner} cannot be borrow-checked")
        return False
    for definition in (*hir_queries.body(db, owner).nested, owner):
        for error in _borrow_findings(db, definition).errors:
            db.emit(error)
    return not db.failed_since(mark)


@provides(queries.hidden_type_with_regions)
def _hidden_type_with_regions(db: Db, opaque: DefId) -> t.Ty:
    """Where the body does not say, regions stay erased, and the solver takes them to be any."""
    erased, owner = queries.opaque_hidden_type(db, opaque), opaque.container
    if owner.crate != db.local_crate or owner.crate in db.stored_crates:
        return erased
    if not erased.flags & HAS_ERASED_REGION or owner.kind not in (DefKind.FN, DefKind.ASSOC_FN):
        return erased
    if not is_checkable(db, owner):
        return t.ERROR_TYPE
    return _borrow_findings(db, owner).hidden_types.get(opaque, erased)


@query
def _borrow_findings(db: Db, definition: DefId) -> _Findings:
    cx = open_checker(db, definition)
    find_errors(cx)
    errors = sorted(cx.errors.values(), key=lambda each: each.span.lo if each.span else 0)
    assert isinstance(cx.regions, BodyRegions)
    return _Findings(cx.regions.requirements, cx.regions.hidden_types, errors)


def open_checker(db: Db, definition: DefId) -> Checker:
    """`mir_promoted(definition)` has no errors. This reports those of its lifetimes."""
    init = initialisation_of(db, definition)
    points = init.points
    regions = infer_regions(db, init, partial(_requirements, db))
    return Checker(db, points.body, points, init.accesses, init, regions)


def _requirements(db: Db, nested: DefId) -> Requirements:
    if mir_promoted(db, nested).has_errors:
        return Requirements()
    return _borrow_findings(db, nested).requirements


def find_errors(cx: Checker) -> None:
    """Puts them in `cx`, and emits none."""
    violations = loans.find_violations(cx)
    tracked = cx.init.paths.roots
    # The whole of a temporary that is not tracked can be accessed in any way, unless it is lent.
    suspects = [
        access
        for access in cx.accesses.all
        if access.place.local in tracked or access.place.projection or access in violations
    ]
    if violations:
        suspects = list(dict.fromkeys([*suspects, *violations]))
        suspects.sort(key=lambda access: (access.point, access.action is not Action.ACTIVATE))
    blocks, block_of = cx.body.blocks, cx.points.block_of
    by_block: dict[mir.BlockId, list[Access]] = defaultdict(list)
    for access in suspects:
        by_block[block_of[access.point]].append(access)
    order = [block for block in cx.points.graph.order if block in by_block]
    for block in sorted(order, key=lambda each: blocks[each].is_cleanup):
        for access in by_block[block]:
            _check_access(cx, access, violations)
    for promoted in cx.body.promoted:
        _check_promoted(cx, promoted)


def _check_promoted(owner: Checker, promoted: mir.Body) -> None:
    """It borrows only constants, so all that can be wrong is a move out of one."""
    cx = replace(owner, body=promoted, points=Points(promoted))
    for access in Accesses(cx.points).all:
        if access.action is Action.MOVE:
            moves.check_movable(cx, access)


def _check_access(cx: Checker, access: Access, violations: loans.Violations) -> None:
    action = access.action
    if access.place.projection and action is Action.MOVE:
        moves.check_movable(cx, access)
    if access in violations and not _reservation_failed(cx, access, violations):
        # Only the first loan is blamed for an access, but none may outlast the body.
        at_exit = isinstance(cx.points.nodes[access.point], loans.EXITS)
        for loan in violations[access] if at_exit else violations[access][:1]:
            conflicts.report(cx, access, loan)
    if action in mutability.WRITES:
        mutability.check_mutable(cx, access)
    moves.check_initialised(cx, access)


def _reservation_failed(cx: Checker, access: Access, violations: loans.Violations) -> bool:
    if access.action is not Action.ACTIVATE:
        return False
    return any(each.point == access.origin for each in violations)
