"""The one form in which every stage is shown: a tree of lines, each tied to its source.

Invariant: `text` is for people and may change. An entry's kind, location and facts are what
`--json` promises, and docs/looking-inside.md lists them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec import Struct

from limonite.base.ids import CrateId, DefId
from limonite.base.span import Span
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.show.locations import locate
from limonite.show.spelling import item_path, short_path

_INDENT = "  "
_DEEPEST_INDENT = 100  # or a long `else if` chain would print its length squared
_MARK = "\0"
_SET_APART = ("item", "layout", "vtable", "function")  # by an empty line


class Entry(Struct, eq=False):
    kind: str
    text: str
    span: Span | None = None
    children: list[Entry] = []
    facts: Mapping[str, object] = {}


def note(text: str, span: Span | None = None, children: Sequence[Entry] = ()) -> Entry:
    """A line that tells a tool nothing new."""
    return Entry("note", text, span, list(children))


def heading(db: Db, definition: DefId, children: list[Entry]) -> Entry:
    path = item_path(db, definition)
    return Entry("item", short_path(path), def_span(db, definition), children, {"path": path})


def record_entry(
    kind: str, record: Struct, span: Span | None, row_spans: Sequence[Span | None]
) -> Entry:
    """The record prints as a title, and then a row for each of `row_spans`."""
    title, *rows = f"{record}".split("\n")
    pairs = zip(rows, row_spans, strict=True)
    children = [note(row.removeprefix(_INDENT), place) for row, place in pairs]
    return Entry(kind, title, span, children, msgspec.structs.asdict(record))


def walk(entries: Sequence[Entry]) -> Iterator[tuple[int, Entry]]:
    """Each entry and its depth, parents first."""
    pending = [(0, entry) for entry in reversed(entries)]
    while pending:
        depth, entry = pending.pop()
        yield depth, entry
        pending += [(depth + 1, child) for child in reversed(entry.children)]


def as_text(entries: Sequence[Entry]) -> str:
    lines: list[str] = []
    for depth, entry in walk(entries):
        if lines and not depth and entry.children and entry.kind in _SET_APART:
            lines.append("\n")
        lines.append(f"{_INDENT * min(depth, _DEEPEST_INDENT)}{entry.text}\n")
    return "".join(lines)


def as_json(stage: str, entries: Sequence[Entry], crate: CrateId) -> str:
    """Flat, with a depth for each entry, so that no reader needs a deep stack."""
    rows = [
        {
            "kind": each.kind,
            "depth": depth,
            "text": each.text,
            "location": locate(each.span, crate),
            **each.facts,
        }
        for depth, each in walk(entries)
    ]
    return msgspec.json.encode({"stage": stage, "entries": rows}).decode() + "\n"


class Outline:
    """Lets a printer that builds plain strings tie each of its lines to a span."""

    def __init__(self) -> None:
        self._spans: list[Span] = []

    def line(self, span: Span, text: str) -> str:
        self._spans.append(span)
        return f"{_MARK}{len(self._spans) - 1}{_MARK}{text}"

    def entries(self, text: str) -> list[Entry]:
        entries = []
        for line in text.split("\n") if text else ():
            parts = line.split(_MARK)
            span = self._spans[int(parts[1])] if len(parts) > 1 else None
            entries.append(Entry("line", "".join(parts[::2]).rstrip(), span))
        return entries


def braces(lines: Sequence[str]) -> str:
    if not lines:
        return "{}"
    return "{\n    " + "\n".join(lines).replace("\n", "\n    ") + "\n}"
