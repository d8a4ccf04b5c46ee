"""The page of `limonite explore`: one file, with every stage as data and a script that draws it.

Invariant: the user's text reaches the page only as JSON in which `<` is escaped, and the script
puts it only into text nodes; so no source can become markup.
"""

from __future__ import annotations

from importlib.resources import files
from string import Template

import msgspec
from msgspec.structs import replace

from limonite.base.ids import crate_root
from limonite.report.origin import visible_span
from limonite.report.text import render_human
from limonite.show.entries import Entry, walk
from limonite.show.stages import STAGES
from limonite.show.subject import NotShown, Subject

_LEFT_OUT = ("token-trees", "hir-tree", "proof", "queries")
_OWN_CODE_ONLY = ("llvm-ir", "asm")
_DRAWN_FROM_FACTS = ("mir", "borrows", "layout", "vtables")
MOST_ROWS = 20_000  # of one stage


def write_page(subject: Subject) -> str:
    stages = {name: _rows(subject, name) for name in STAGES if name not in _LEFT_OUT}
    data = {
        "name": subject.source.name,
        "source": subject.source.text,
        "stages": {"messages": _flatten(subject, _messages(subject), False), **stages},
    }
    assets = files("limonite.show")
    return Template(assets.joinpath("page.html").read_text("utf-8")).substitute(
        style=assets.joinpath("page.css").read_text("utf-8"),
        script=assets.joinpath("page.js").read_text("utf-8"),
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )


def _messages(subject: Subject) -> list[Entry]:
    db = subject.db
    return [
        Entry(line, diagnostic.span)
        for diagnostic in db.sink.diagnostics
        for line in render_human(diagnostic, db.local_crate, False).splitlines()
    ]


def _rows(subject: Subject, stage: str) -> list[list[object]]:
    if stage in _OWN_CODE_ONLY:
        subject = replace(subject, chosen=(crate_root(subject.db.local_crate),))
    try:
        entries = STAGES[stage](subject)
    except NotShown as reason:
        entries = [Entry(f"{reason}")]
    return _flatten(subject, entries, stage in _DRAWN_FROM_FACTS)


def _flatten(subject: Subject, entries: list[Entry], with_facts: bool) -> list[list[object]]:
    """Each row is a depth, a text, two offsets in the root file (or -1), and perhaps facts."""
    rows: list[list[object]] = []
    for depth, entry in walk(entries):
        if len(rows) == MOST_ROWS:
            rows.append([0, "… the rest is left out; `limonite show` prints all of it", -1, -1])
            break
        span = visible_span(entry.span, subject.db.local_crate)
        is_here = span is not None and span.file.name == subject.source.name
        rows.append([depth, entry.text, *((span.lo, span.hi) if span and is_here else (-1, -1))])
        if with_facts and entry.facts is not None:
            rows[-1].append(entry.facts)
    return rows
