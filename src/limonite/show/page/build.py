"""Gathering the page's data, and writing it into the template.

Invariant: a place is a pair of offsets into all the crate's files laid end to end, with one
position between each file and the next.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib.resources import files
from itertools import accumulate
from string import Template

import msgspec
from msgspec.structs import replace

from limonite.base.cores import SpareCores
from limonite.base.diagnostics import Diagnostic
from limonite.base.forks import Fork
from limonite.base.span import Span
from limonite.expand.files import Inputs
from limonite.interp.program.observation import Culprit
from limonite.interp.program.settings import Settings
from limonite.show import running
from limonite.show.entries import Entry, note, walk
from limonite.show.locations import diagnostic_record, written_span
from limonite.show.stages import entries_of
from limonite.show.subject import NotShown, Subject

_BYTES_PER_LINE = 14_000  # of the stages, for each line of the source
_FEWEST_LINES = 300  # that a crate is counted as having
# Steps make a page the same on a busy machine. The processor's time stops those that are very slow.
_MOST_STEPS, _MOST_SECONDS = 100_000, 30
_FIRST_BYTES = 8  # of an allocation, beside those near the fault
_MOST_OUTPUT = 20_000  # bytes of each stream
_EARLY = ("tokens", "ast", "expanded", "names", "hir", "types", "thir", "mir", "borrows", "drops")
_LATE = ("layout", "vtables", "instances", "llvm-ir", "asm")  # these can meet new errors
_DRAWN_FROM_FACTS = {
    "local": ("name",),
    "block": ("index", "successors", "is_cleanup", "cases"),
    "item": ("path",),
    "function": ("path",),
    "loan": ("place", "lines", "location", "is_mutable", "is_temporary"),
    "layout": ("variants",),
    "vtable": ("type", "slots"),
    "message": ("level",),
}
_SCRIPTS = (
    "source.js", "linking.js", "rows.js", "functions.js", "borrows.js", "diagrams.js", "run.js",
    "graph.js", "mir.js", "tabs.js", "view.js", "keys.js",
)  # fmt: skip
_NOWHERE = (-1, -1)

# Each is JSON: a depth, a kind, a text, a place, and perhaps facts and more places.
_Rows = list[bytes]


class _Places:
    def __init__(self, subject: Subject) -> None:
        self.crate = subject.db.local_crate
        starts = accumulate([len(file.text) + 1 for file in subject.files], initial=0)
        self._starts = {file.name: start for file, start in zip(subject.files, starts)}

    def of(self, span: Span | None) -> tuple[int, int]:
        span = written_span(span, self.crate)
        if span is None or (start := self._starts.get(span.file.name)) is None:
            return _NOWHERE
        return start + span.lo, start + span.hi

    def calls(self, span: Span | None) -> list[tuple[int, int]]:
        """Of the crate's own macros that wrote `span`, the innermost first."""
        found = []
        while (span := written_span(span, self.crate)) and (use := span.ctxt.expansion):
            span = use.call_site
            found.append(self.of(span))
        return [each for each in dict.fromkeys(found) if each != _NOWHERE]


def page_text(subject: Subject) -> str:
    sources = [*subject.files, *subject.db.state(Inputs).sources]
    subject = replace(subject, files=list({each.name: each for each in sources}.values()))
    places = _Places(subject)
    with _early_stages(subject, places) as early_stages:
        late = {name: _stage(subject, name, places) for name in _LATE}
        late["final-mir"] = _stage(replace(subject, final=True), "mir", places)
        run = _run(subject, places)
        stages = early_stages() | late
    stages["messages"] = _rows(_messages(subject, subject.db.sink.diagnostics), places)
    lines = sum([len(each.line_starts) for each in subject.files])
    data = {
        "files": [{"name": each.name, "text": each.text} for each in subject.files],
        "stages": _cut_to_fit(stages, _BYTES_PER_LINE * max(lines, _FEWEST_LINES)),
        "hasErrors": not subject.is_sound,
        "run": run,
    }
    assets = files("limonite.show.page")
    return Template(assets.joinpath("page.html").read_text("utf-8")).substitute(
        style=assets.joinpath("page.css").read_text("utf-8"),
        script="\n".join([assets.joinpath(name).read_text("utf-8") for name in _SCRIPTS]),
        data=_encoded(data).decode(),
    )


@contextmanager
def _early_stages(subject: Subject, places: _Places) -> Iterator[Callable[[], dict[str, _Rows]]]:
    """Gives a way to get them. Meanwhile a fork works them out, if there is a core for it."""

    def work_out() -> dict[str, _Rows]:
        return {name: _stage(subject, name, places) for name in _EARLY}

    def in_fork() -> Iterator[bytes]:
        subject.db.reopen_stores()
        yield msgspec.msgpack.encode(work_out())

    def collect(fork: Fork) -> dict[str, _Rows]:
        report = fork.next_report()
        return work_out() if report is None else msgspec.msgpack.decode(report)

    fork = None
    with closing(SpareCores()) as cores:
        # In a crate with errors, a stage may find more to report.
        if subject.is_sound and cores.take():
            with subject.db.stores_closed(), suppress(OSError):
                fork = Fork(in_fork)
        if fork is not None:
            with closing(fork):
                yield partial(collect, fork)
        else:
            stages = work_out()
            yield lambda: stages


def _encoded(value: object) -> bytes:
    return msgspec.json.encode(value).replace(b"<", b"\\u003c")


def _cut_to_fit(stages: dict[str, _Rows], budget: int) -> dict[str, msgspec.Raw]:
    """Macros can make any amount of code. The smaller stages stay whole, and the rest share."""
    ends = {
        name: list(accumulate([len(row) + 1 for row in rows], initial=0))
        for name, rows in stages.items()
    }
    fitted: dict[str, msgspec.Raw] = {}
    for name in sorted(stages, key=lambda each: ends[each][-1]):
        kept = bisect_right(ends[name], budget // (len(stages) - len(fitted))) - 1
        rows = stages[name][:kept]
        if kept < len(stages[name]):
            rows.append(_encoded([0, "note", "… `limonite show` prints the rest", *_NOWHERE]))
        fitted[name] = _as_list(rows)
        budget -= ends[name][kept]
    return fitted


def _as_list(rows: _Rows) -> msgspec.Raw:
    return msgspec.Raw(b"[" + b",".join(rows) + b"]")


def _stage(subject: Subject, name: str, places: _Places) -> _Rows:
    try:
        return _rows(entries_of(subject, name), places)
    except NotShown as reason:
        return _rows([note(f"{reason}")], places)


def _messages(subject: Subject, diagnostics: Sequence[Diagnostic]) -> list[Entry]:
    records = [diagnostic_record(each, subject.db.local_crate) for each in diagnostics]
    return [
        Entry("message", f"{record}", each.span, facts={"level": record.level})
        for each, record in zip(diagnostics, records)
    ]


def _rows(entries: list[Entry], places: _Places) -> _Rows:
    rows = []
    for depth, entry in walk(entries):
        span = written_span(entry.span, places.crate)
        row: list[object] = [depth, entry.kind, entry.text, *places.of(span)]
        facts = {key: entry.facts[key] for key in _DRAWN_FROM_FACTS.get(entry.kind, ())}
        if span is not None and span.ctxt.expansion and (calls := places.calls(span)):
            row += [facts or None, calls]
        elif facts:
            row.append(facts)
        rows.append(_encoded(row))
    return rows


def _run(subject: Subject, places: _Places) -> dict[str, object] | None:
    """The program in the interpreter, where it can reach no file, clock or variable of the host."""
    db = subject.db
    if not subject.is_sound or not running.is_program(db):
        return None
    name = subject.files[0].name
    settings = Settings(arguments=(name,), step_limit=_MOST_STEPS, time_limit=_MOST_SECONDS)
    outcome = running.run_captured(db, settings)
    return {
        "status": outcome.status if outcome.is_finished else None,
        "limits": f"{_MOST_STEPS:,} calls and turns of loops, or {_MOST_SECONDS} s of work",
        "stdout": _output(outcome.stdout),
        "stderr": _output(outcome.stderr),
        "messages": _as_list(_rows(_messages(subject, outcome.diagnostics), places)),
        "culprit": outcome.culprit and _culprit(subject, outcome.culprit, places),
    }


def _output(stream: bytes) -> dict[str, object]:
    """Of a long one, both ends: what came just before a fault is at the end."""
    half = _MOST_OUTPUT // 2
    parts = [stream] if len(stream) <= _MOST_OUTPUT else [stream[:half], stream[-half:]]
    return {
        "parts": [part.decode(errors="replace") for part in parts],
        "leftOut": max(len(stream) - _MOST_OUTPUT, 0),
    }


def _culprit(subject: Subject, culprit: Culprit, places: _Places) -> dict[str, object]:
    memory = culprit.allocation
    first = dict(enumerate(memory.bytes[:_FIRST_BYTES]))
    return {
        "allocation": running.allocation_record(replace(memory, bytes=()), subject.db.local_crate),
        "bytes": first | culprit.nearby,
        "offset": culprit.offset,
        "size": culprit.size,
        "allocatedAt": places.of(memory.allocated_at),
        "freedAt": places.of(memory.freed_at),
    }
