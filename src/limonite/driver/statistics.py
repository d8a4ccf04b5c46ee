"""`-Z time-passes` and `-Z query-stats`: where a compilation's time went, and what it reused.

Invariant: keeping these figures costs next to nothing, so they are always kept.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from limonite.base.ids import DefId
from limonite.query import Db


class Statistics:
    """Get it from `db.state`."""

    def __init__(self, db: Db) -> None:
        self.seconds: dict[str, float] = {}
        self.why_unpatched = ""  # if there was a snapshot, and it was of no use
        self.functions_patched: int | None = None
        # Whether each was reused.
        self.signatures: dict[DefId, bool] = {}
        self.bodies: dict[DefId, bool] = {}
        self.compiled: Sequence[object] = ()
        self.functions_reused: int | None = None  # None where machine code is not kept
        self.parts_reused: tuple[int, int] | None = None  # of optimised code, and out of how many

    def note_code(self, compiled: Sequence[object], reused: int) -> None:
        self.compiled, self.functions_reused = compiled, reused


@contextmanager
def timed(db: Db, name: str) -> Iterator[None]:
    """What a pass asks of another stage for the first time counts as its own."""
    start = perf_counter()
    try:
        yield
    finally:
        seconds = db.state(Statistics).seconds
        seconds[name] = seconds.get(name, 0) + perf_counter() - start


def statistics_lines(db: Db, wanted: frozenset[str]) -> list[str]:
    found = db.state(Statistics)
    lines = []
    if "time-passes" in wanted:
        lines += [f"time: {seconds:7.3f}\t{name}" for name, seconds in found.seconds.items()]
    if "query-stats" in wanted:
        if found.why_unpatched:
            lines.append(f"checked the syntax again: {found.why_unpatched}")
        if found.functions_patched is not None:
            lines.append(f"reused the syntax but for functions: {found.functions_patched}")
        for part, reused in (("signature", found.signatures), ("body", found.bodies)):
            lines += [f"{'reused' if reused[each] else 'checked'} {part} {each}" for each in reused]
        lines += [f"compiled {item}" for item in found.compiled]
        if found.functions_reused is not None:
            lines.append(f"reused code of functions: {found.functions_reused}")
        if found.parts_reused is not None:
            lines.append("reused optimised parts: {} of {}".format(*found.parts_reused))
        counts = sorted([(len(answers), name) for name, answers in db.memo.items() if answers])
        lines += [f"answers: {count:7}\t{name}" for count, name in reversed(counts)]
    return lines
