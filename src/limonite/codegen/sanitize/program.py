"""What a checked program has once: its settings, and the names that bind it to the run-time."""

from __future__ import annotations

from limonite.base.diagnostics import error
from limonite.base.options import Aliasing, Checks
from limonite.codegen.builder import POINTER, WORD_SIZE, DataTraits, Linkage, Parameter, Signature
from limonite.codegen.sanitize import foreign
from limonite.codegen.sanitize.records import record
from limonite.codegen.sanitize.runtime import PREFIX
from limonite.codegen.unit import Unit
from limonite.interp.link_names import exported_items
from limonite.interp.program import stacked_borrows, tree_borrows
from limonite.interp.program.aliasing import PointerKind, Protector
from limonite.interp.program.stacks import SHARED_WRITE
from limonite.query.engine import def_span

_NOTHING = 255
_LATER_FACTOR = 20  # a switch costs as much as hundreds of calls
_BOTH = (False, True)


def bind_runtime(unit: Unit, bindings: dict[str, str]) -> None:
    """`bindings` gives the symbol for each link name."""
    db, checks = unit.db, unit.db.options.checks
    assert checks is not None
    for name in sorted(foreign.NEEDED.intersection(bindings)):
        message = f"a program that defines `{name}` cannot be sanitized"
        label = "the sanitizer needs the C library's own"
        db.emit(error(None, def_span(db, exported_items(db)[name]), message, label))
    for name in foreign.ALLOCATOR:
        bindings.setdefault(name, f"{PREFIX}c_{name}")
    for name in ("free", "realloc"):  # so that the run-time hears of what C frees
        bindings.setdefault(name, f"{PREFIX}outside_{name}")
    is_executable = record(not unit.profile.shared)
    for name, contents in (("settings", _settings(checks)), ("is_executable", is_executable)):
        unit.module.define_data(PREFIX + name, Linkage.PROGRAM, [contents], WORD_SIZE, DataTraits())


def starter(unit: Unit, start: Signature) -> tuple[Signature, str]:
    """The run-time's function that takes the `start` lang item, and then its arguments."""
    signature = Signature((Parameter(POINTER), *start.parameters), start.results)
    return signature, unit.c_function(f"{PREFIX}start", signature)


def _settings(checks: Checks) -> bytes:
    rate = checks.preemption_rate
    switches = (
        checks.validation,
        checks.alignment,
        checks.races,
        checks.leaks,
        checks.strict_provenance,
    )
    turn = min(round(1 / rate), 1 << 60) if rate else 0
    later_turn = turn * _LATER_FACTOR if checks.preempts_less_later else turn
    schedule = (checks.seed, turn, later_turn, checks.fixed_schedule)
    grants = [
        permission
        for kind in PointerKind
        for is_exclusive in _BOTH
        for is_protected in _BOTH
        for permission in _grant(checks.aliasing, kind, is_exclusive, is_protected)
    ]
    transitions = [
        _NOTHING if state is None else state
        for table in (tree_borrows.LOCAL, tree_borrows.FOREIGN)
        for writing in _BOTH
        for protector in (Protector.NONE, Protector.STRONG)
        for state in table[writing][protector]
    ]
    model = list(Aliasing).index(checks.aliasing)
    return record(model, *switches, *schedule, checks.processors) + bytes(grants + transitions)


def _grant(
    model: Aliasing, kind: PointerKind, is_exclusive: bool, is_protected: bool
) -> tuple[int, int]:
    if model is Aliasing.STACKED:
        return stacked_borrows.permission_for(kind, is_exclusive), SHARED_WRITE
    permissions = tree_borrows.permissions_for(kind, is_exclusive, is_protected)
    return permissions if permissions and model is Aliasing.TREE else (_NOTHING, _NOTHING)
