"""The one form in which every stage is shown: a tree of lines, each tied to its source.

Invariant: `text` is for people and may change; `facts` and locations are what `--json` promises.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

import msgspec
from msgspec import Struct

from limonite.base.ids import CrateId
from limonite.base.operators import Literal
from limonite.base.span import Ident, Span
from limonite.report.origin import visible_span
from limonite.show.records import Location
from limonite.syntax.printer import print_trees
from limonite.syntax.tokens import Group, Token

_INDENT = "  "
_MARK = "\0"
_LONGEST_EXCERPT = 48


class Entry(Struct, eq=False):
    text: str
    span: Span | None = None
    children: list[Entry] = []
    facts: object = None  # a record or a dict


def walk(entries: Sequence[Entry]) -> Iterator[tuple[int, Entry]]:
    """Each entry and its depth, parents first."""
    pending = [(0, entry) for entry in reversed(entries)]
    while pending:
        depth, entry = pending.pop()
        yield depth, entry
        pending += [(depth + 1, child) for child in reversed(entry.children)]


def as_text(entries: Sequence[Entry]) -> str:
    return "".join([f"{_INDENT * depth}{entry.text}\n" for depth, entry in walk(entries)])


def as_json(stage: str, entries: Sequence[Entry], crate: CrateId) -> str:
    """Flat, with a depth for each entry, so that no reader needs a deep stack."""
    rows = [
        {
            "depth": depth,
            "text": each.text,
            "location": locate(each.span, crate),
            "facts": each.facts,
        }
        for depth, each in walk(entries)
    ]
    return msgspec.json.encode({"stage": stage, "entries": rows}).decode() + "\n"


def locate(span: Span | None, crate: CrateId) -> Location | None:
    """Where a reader of `crate` would look: for another crate's macro, its call."""
    span = visible_span(span, crate)
    if span is None:
        return None
    return Location(span.file.name, *span.file.position(span.lo), *span.file.position(span.hi))


def excerpt(span: Span) -> str:
    text = " ".join(span.snippet().split())
    return text if len(text) <= _LONGEST_EXCERPT else text[: _LONGEST_EXCERPT - 1] + "…"


class Outline:
    """Lets a printer that builds plain strings tie each of its lines to a span."""

    def __init__(self) -> None:
        self._spans: list[Span] = []

    def line(self, span: Span, text: str) -> str:
        self._spans.append(span)
        return f"{_MARK}{len(self._spans) - 1}{_MARK}{text}"

    def entries(self, text: str) -> list[Entry]:
        entries = []
        for line in text.split("\n"):
            parts = line.split(_MARK)
            span = self._spans[int(parts[1])] if len(parts) > 1 else None
            entries.append(Entry("".join(parts[::2]).rstrip(), span))
        return entries


def braces(lines: Sequence[str]) -> str:
    if not lines:
        return "{}"
    return "{\n    " + "\n".join(lines).replace("\n", "\n    ") + "\n}"


def dump(node: Struct, label: str = "") -> Entry:
    """Any tree of nodes, field by field. Fields that are empty or false are left out."""
    entry = Entry(label + type(node).__name__, getattr(node, "span", None))
    for name in node.__struct_fields__:
        value = getattr(node, name)
        if isinstance(value, Span) or value is None or value is False or value in ("", (), [], {}):
            continue
        if (text := _scalar(value)) is not None:
            entry.text += f" {name}={text}"
        else:
            entry.children += _dump_all(value, f"{name}: ")
    return entry


def _dump_all(value: Any, label: str) -> list[Entry]:
    if (text := _scalar(value)) is not None:
        return [Entry(label + text)]
    if isinstance(value, Struct):
        return [dump(value, label)]
    return [entry for each in value for entry in _dump_all(each, label)]


def _scalar(value: Any) -> str | None:
    """None for what has nodes inside."""
    if isinstance(value, Ident):
        return value.name
    if isinstance(value, Literal):
        return repr(value.value) + value.suffix
    if isinstance(value, Token | Group):
        return " ".join(print_trees([value]).split())
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, list | tuple | set | dict):
        parts = [_scalar(each) for each in (sorted(value) if isinstance(value, set) else value)]
        return None if None in parts else f"[{', '.join(filter(None, parts))}]"
    if isinstance(value, Struct):
        return None
    return repr(value) if isinstance(value, str) and not value.isidentifier() else str(value)
