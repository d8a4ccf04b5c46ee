"""The record of one function: its name, and the place of each statement that may be reported.

Invariant: the user's lines are in the record, so that a program reports without its source.
"""

from __future__ import annotations

import struct
from zlib import crc32

from limonite.base.source import NO_FILE
from limonite.base.span import Span
from limonite.codegen.forms import Form
from limonite.codegen.sanitize.records import text
from limonite.codegen.symbols import Symbols
from limonite.interp.program import signatures
from limonite.query import Db, query
from limonite.ty.layout.nodes import Layout
from limonite.ty.term import Term

_FIELD_SIZE = 4
_HEADER_SIZE = 5 * _FIELD_SIZE
_TAB = "    "
_WIDEST = 140  # of the part of a line that is shown


def signature_digest(db: Db, abi: str, inputs: list[Form], output: Form) -> int:
    """Equal for signatures that may stand for each other."""
    words = [_passing(db, form.layout) for form in (output, *inputs)]
    return crc32(" ".join([signatures.convention(abi), *words]).encode())


@query
def _passing(db: Db, layout: Layout) -> str:
    passed_as = signatures.passed_as(db, layout)
    return (
        db.state(Symbols).identity(passed_as)[0] if isinstance(passed_as, Term) else str(passed_as)
    )


class FunctionRecord:
    """Its methods give offsets. Its fields are of 32 bits."""

    def __init__(self, db: Db, is_users: bool) -> None:
        self._db = db
        self._is_users = is_users
        self._bytes = bytearray(_HEADER_SIZE)
        self._texts: dict[str, int] = {}
        self._sites: dict[Span, int] = {}

    def text(self, words: str) -> int:
        if words not in self._texts:
            self._texts[words] = len(self._bytes)
            self._bytes += text(words)
            self._bytes += bytes(-len(self._bytes) % _FIELD_SIZE)
        return self._texts[words]

    def _add(self, *fields: int | tuple[int]) -> int:
        start = len(self._bytes)
        self._bytes += _packed(start, fields)
        return start

    def signature(self, digest: int, spelled: str) -> int:
        return self._add(digest, (self.text(spelled),))

    def site(self, span: Span) -> int:
        found = self._sites.get(span)
        if found is None:
            excerpt = self._excerpt(span) if self._is_users else None
            place = self._place(span.source_call_site())
            found = self._sites[span] = self._add(*place, 0 if excerpt is None else (excerpt,))
        return found

    def _place(self, span: Span) -> tuple[tuple[int], int, int]:
        file = span.file
        return (self.text(file.name),), *((0, 0) if file is NO_FILE else file.position(span.lo))

    def _excerpt(self, span: Span) -> int | None:
        """What the library's macro wrote is shown at its call."""
        while (expansion := span.ctxt.expansion) is not None:
            macro = expansion.macro
            if span.file is not NO_FILE and (
                macro is None or macro.crate not in self._db.stored_crates
            ):
                break
            span = expansion.call_site
        if span.file is NO_FILE:
            return None
        place = self._place(span)
        try:
            line, column = span.file.line_text(place[1]), place[2] - 1
        except (OSError, UnicodeDecodeError):  # a compiled crate's source need not be at hand
            return None
        skipped = max(0, min(column - _WIDEST // 4, len(line) - _WIDEST))
        line, column = line[skipped : skipped + _WIDEST], column - skipped
        before, marked = line[:column], line[column : column + span.hi - span.lo]
        widths = [len(each.replace("\t", _TAB)) for each in (before, marked or " ")]
        return self._add(*place, (self.text(line.replace("\t", _TAB)),), *widths)

    def finish(self, digest: int, slots: int, name: str, header: Span) -> bytes:
        fields = (digest, slots, self._is_users, (self.text(name),), (self.site(header),))
        self._bytes[:_HEADER_SIZE] = _packed(0, fields)
        return bytes(self._bytes)


def _packed(start: int, fields: tuple[int | tuple[int], ...]) -> bytes:
    """A tuple is a link to that offset."""
    words = [
        field if isinstance(field, int) else (field[0] - start - _FIELD_SIZE * index) & 0xFFFF_FFFF
        for index, field in enumerate(fields)
    ]
    return struct.pack(f"<{len(words)}I", *words)
