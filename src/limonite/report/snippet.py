"""Drawing the marked lines of one source file.

Invariant: columns here are the terminal's, after tabs and wide characters. A mark within one line
is underlined; a longer one runs down a lane of its own, to the left of the text.
"""

from itertools import groupby

from msgspec import Struct

from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.report.style import FRAME, PLAIN, display_width, paint, printable

_SHORTEST_CROP = 20
_LEADING_LINES = 3  # shown from the start of a mark that covers many


class Mark(Struct):
    span: Span
    text: str
    is_primary: bool


class _Placed(Struct, eq=False):
    """A mark's first and last line, and its offsets in them."""

    first_line: int
    start: int
    last_line: int
    end: int
    text: str
    is_primary: bool
    style: str


class _Row:
    """A line of output that can be written at any column."""

    def __init__(self) -> None:
        self.cells: list[tuple[str, str]] = []

    def put(self, column: int, text: str, style: str) -> None:
        self.cells += [(" ", PLAIN)] * (column + len(text) - len(self.cells))
        self.cells[column : column + len(text)] = [(character, style) for character in text]

    def render(self, colour: bool) -> str:
        runs = groupby(self.cells, key=lambda cell: cell[1])
        return "".join([paint("".join([c for c, _ in run]), style, colour) for style, run in runs])


class Snippet:
    def __init__(self, file: SourceFile, marks: list[Mark], primary_style: str) -> None:
        self._file = file
        placed = [_place(mark, primary_style if mark.is_primary else FRAME) for mark in marks]
        self._short = [mark for mark in placed if mark.first_line == mark.last_line]
        self._lanes = [mark for mark in placed if mark.first_line != mark.last_line]
        self._lanes.sort(key=lambda mark: (mark.first_line, mark.start, -mark.last_line))
        self._open: set[_Placed] = set()
        self._margin = len(self._lanes) + 1 if self._lanes else 0
        self._lines = _lines_to_show(placed)

    @property
    def last_line(self) -> int:
        return self._lines[-1]

    def render(self, gutter: int, colour: bool, width: int) -> list[str]:
        """Of a line that would pass `width` columns, only the part by its first mark is shown."""
        room = max(width - gutter - len(" | ") - self._margin, _SHORTEST_CROP)
        output = []
        for index, line in enumerate(self._lines):
            if index and line > self._lines[index - 1] + 1:
                dots = paint("...".ljust(gutter + 3), FRAME, colour)
                output.append((dots + self._new_row().render(colour)).rstrip())
            for position, row in enumerate(self._draw_line(line, room)):
                number = "" if position else str(line)
                frame = paint(f"{number:>{gutter}} |", FRAME, colour)
                output.append(f"{frame} {row.render(colour)}".rstrip())
        return output

    def _new_row(self) -> _Row:
        row = _Row()
        for lane, mark in enumerate(self._lanes):
            if mark in self._open:
                row.put(lane, "|", mark.style)
        return row

    def _draw_line(self, line: int, room: int) -> list[_Row]:
        short = [mark for mark in self._short if mark.first_line == line]
        starting = [mark for mark in self._lanes if mark.first_line == line]
        ending = [mark for mark in self._lanes if mark.last_line == line]
        offsets = [mark.start for mark in short + starting] + [mark.end for mark in ending]
        text, skipped = _crop(self._file.line_text(line), min(offsets, default=0), room)

        def column(offset: int) -> int:
            return self._margin + display_width(text[: max(0, offset - skipped)])

        source = self._new_row()
        source.put(self._margin, printable(text), PLAIN)
        for mark in starting:
            if not skipped and not text[: mark.start].strip():
                source.put(self._lanes.index(mark), "/", mark.style)
                self._open.add(mark)
        rows = [source]
        rows += self._underline([(column(mark.start), column(mark.end), mark) for mark in short])
        for mark in reversed(ending):
            tip = max(self._margin, column(mark.end) - 1)
            rows.append(self._corner(mark, tip, mark.text))
            self._open.remove(mark)
        for mark in starting:
            if mark not in self._open:
                rows.append(self._corner(mark, column(mark.start), ""))
                self._open.add(mark)
        return rows

    def _corner(self, mark: _Placed, tip: int, label: str) -> _Row:
        """The stroke between a mark's lane and one of its ends."""
        row, left = self._new_row(), self._lanes.index(mark) + 1
        stroke = "_" * (tip - left) + ("^" if mark.is_primary else "-")
        row.put(left, f"{stroke} {label}".rstrip(), mark.style)
        return row

    def _underline(self, marks: list[tuple[int, int, _Placed]]) -> list[_Row]:
        if not marks:
            return []
        marks = [(start, max(end, start + 1), mark) for start, end, mark in marks]
        rows = [self._new_row()]
        # The widest first, so that a mark inside another stays visible.
        for start, end, mark in sorted(marks, key=lambda m: (m[0] - m[1], m[2].is_primary)):
            rows[0].put(start, ("^" if mark.is_primary else "-") * (end - start), mark.style)
        labelled = [entry for entry in marks if entry[2].text]
        labelled.sort(key=lambda entry: (entry[0], entry[2].is_primary))
        if labelled and labelled[-1][1] == len(rows[0].cells):
            _, end, mark = labelled.pop()
            rows[0].put(end + 1, mark.text, mark.style)
        # The other labels hang below their marks, the rightmost highest.
        if labelled:
            rows.append(self._stems(labelled))
        while labelled:
            start, _, mark = labelled.pop()
            rows.append(self._stems(labelled))
            rows[-1].put(start, mark.text, mark.style)
        return rows

    def _stems(self, marks: list[tuple[int, int, _Placed]]) -> _Row:
        row = self._new_row()
        for start, _, mark in marks:
            row.put(start, "|", mark.style)
        return row


def _place(mark: Mark, style: str) -> _Placed:
    span = mark.span
    first_line, start = span.file.position(span.lo)
    last_line, last = span.file.position(max(span.lo, span.hi - 1))
    end = last if span.hi > span.lo else last - 1
    text = printable(mark.text).replace("\n", " ")
    return _Placed(first_line, start - 1, last_line, end, text, mark.is_primary, style)


def _lines_to_show(marks: list[_Placed]) -> list[int]:
    lines: set[int] = set()
    for mark in marks:
        lines.update(range(mark.first_line, min(mark.first_line + _LEADING_LINES, mark.last_line)))
        lines.add(mark.last_line)
    # One line takes no more room than the dots that would stand for it.
    return sorted(lines | {line + 1 for line in lines if line + 2 in lines})


def _crop(text: str, focus: int, room: int) -> tuple[str, int]:
    """The part of a line to show, and the offset at which it begins."""
    if len(text) <= room:
        return text, 0
    start = max(0, min(focus - room // 4, len(text) - room))
    shown = text[start : start + room]
    if start:
        shown = "..." + shown[3:]
    if start + room < len(text):
        shown = shown[:-3] + "..."
    return shown, start
