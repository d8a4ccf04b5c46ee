"""Running the lints on a user's crate.

Invariant: a pass runs only if what it reads has no error, and one of its lints is on somewhere.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.lint import passes
from limonite.lint.attributes import read_levels
from limonite.lint.context import LintContext
from limonite.lint.levels import Levels
from limonite.lint.parts import Part
from limonite.lint.registry import lints_named
from limonite.lint.sink import ANALYSIS, EXPECTATIONS, LintSink
from limonite.query import Db
from limonite.resolve.api import ExpandedCrate


def holding_lints(db: Db) -> AbstractContextManager[None]:
    """Wraps all the checking of a crate. With a sink that knows no levels, no lint runs."""
    if isinstance(db.sink, LintSink):
        return db.sink.checking(db.local_crate, db.options.edition)
    return nullcontext()


def read_lint_levels(db: Db, expanded: ExpandedCrate) -> None:
    if isinstance(db.sink, LintSink):
        resolver = expanded.resolver
        read_levels(db.sink, expanded.root, resolver.preludes.tools, resolver.features)


def lints_looked_for(db: Db) -> str:
    if not isinstance(db.sink, LintSink):
        return ""
    levels = db.sink.levels
    return " ".join(sorted(filter(levels.may_fire, passes.CHECKED_LINTS - _left_out(levels))))


def _left_out(levels: Levels) -> set[str]:
    """Those that are not looked for in every body."""
    return set(passes.KNOWN_PANICS.split() if levels.only_metadata else ())


def run_early_lints(
    db: Db, expanded: ExpandedCrate, part: Part | None = None
) -> LintContext | None:
    """Comes after lowering. Gives what `run_late_lints` needs, if those may still run."""
    if not isinstance(db.sink, LintSink) or db.sink.error_count:
        return None
    cx = LintContext(db, db.sink.levels, expanded, part)
    _run(cx, passes.EARLY)
    db.sink.begin_stage(ANALYSIS)
    return cx


def run_late_lints(cx: LintContext | None, passed: set[DefId]) -> None:
    """`passed` are the bodies that are known to raise none of `lints_looked_for`."""
    if cx is None or cx.db.sink.error_count:
        return
    cx.passed = passed
    _run(cx, passes.LATE)
    _run_pass(cx, EXPECTATIONS, _check_expectations)


def _check_expectations(cx: LintContext) -> None:
    for expected in cx.levels.expectations:
        named = lints_named(expected.name)
        if named and not expected.has_fired and _left_out(cx.levels).isdisjoint(named):
            message = f"the lint `{expected.name}` was expected here, but was not raised"
            found = warning("unfulfilled_lint_expectations", expected.span, message)
            cx.emit(found.note(expected.reason) if expected.reason else found)


def _run(cx: LintContext, table: dict[str, str]) -> None:
    for name, lints in table.items():
        if any([cx.levels.may_fire(lint) for lint in lints.split()]):
            _run_pass(cx, name, passes.load(name))


def _run_pass(cx: LintContext, name: str, check: Callable[[LintContext], None]) -> None:
    """Its findings are sorted, so that those in a part fall into place among the rest."""
    sink = cx.db.sink
    assert isinstance(sink, LintSink)
    sink.begin_stage(name)
    with sink.in_source_order():
        for earlier in () if cx.part is None else cx.part.recalled.get(name, ()):
            sink.emit(earlier)
        check(cx)
