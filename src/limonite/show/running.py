"""What the interpreter saw, as records.

Invariant: a run here touches none of the host's streams, and adds no diagnostic to the crate.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from limonite.base.ids import CrateId
from limonite.interp.memory import AllocationKind
from limonite.interp.program import observation
from limonite.interp.program.run import execute
from limonite.interp.program.settings import Settings
from limonite.query import Db
from limonite.show import records
from limonite.show.locations import diagnostic_record, locate
from limonite.show.subject import NotShown

_KINDS: dict[str, str] = {
    AllocationKind.STACK: "stack",
    AllocationKind.HEAP: "heap",
    AllocationKind.C_HEAP: "malloc",
    AllocationKind.MAPPED: "mmap",
    AllocationKind.GLOBAL: "global",
    AllocationKind.RUNTIME: "runtime",
}


def is_program(db: Db) -> bool:
    return bool(db.stored_crates) and not db.options.makes_crate_file


def run_captured(
    db: Db,
    settings: Settings,
    stdin: bytes = b"",
    hook: Callable[[observation.Moment], None] | None = None,
) -> observation.Outcome:
    """The crate has no errors."""
    if not is_program(db):
        raise NotShown("only a program that uses the standard library can be interpreted")
    return execute(db, replace(settings, stdin=stdin, capture=True), hook)


def outcome_record(outcome: observation.Outcome, crate: CrateId) -> records.Outcome:
    diagnostics = tuple([diagnostic_record(each, crate) for each in outcome.diagnostics])
    culprit = None
    if (found := outcome.culprit) is not None:
        allocation = allocation_record(found.allocation, crate)
        culprit = records.Culprit(allocation, found.offset, found.size)
    return records.Outcome(outcome.status, outcome.stdout, outcome.stderr, diagnostics, culprit)


def allocation_record(view: observation.AllocationView, crate: CrateId) -> records.Allocation:
    return records.Allocation(
        view.number,
        _KINDS[view.kind],
        view.address,
        view.size,
        view.align,
        view.live,
        byte_records(view.bytes),
        locate(view.allocated_at, crate),
        locate(view.freed_at, crate),
    )


def byte_records(found: Sequence[observation.AbstractByte]) -> tuple[records.Byte, ...]:
    return tuple([records.Byte(each.value, each.provenance) for each in found])
