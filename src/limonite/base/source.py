"""Source files, and positions in them.

Invariant: offsets count characters of the normalised text (no byte-order mark, `\\n` line ends).
A file that comes from the store reads its text only when a position or a snippet is asked for.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from limonite.base.sharing import share


def read_source(path: Path | str) -> str:
    """Raises `OSError` or `UnicodeDecodeError`. A lone `\\r` stays, for the lexer to judge."""
    return Path(path).read_bytes().decode("utf-8-sig").replace("\r\n", "\n")


class SourceFile:
    """`name` is what messages and `file!()` show; `path` is where the text can be read again."""

    __slots__ = ("_line_starts", "_text", "name", "path")

    def __init__(self, name: str, path: str, text: str | None = None) -> None:
        self.name = name
        self.path = path
        self._text = text
        self._line_starts: list[int] | None = None

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = read_source(self.path)
        return self._text

    @property
    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            lengths = [len(line) + 1 for line in self.text.split("\n")]
            self._line_starts = [0, *accumulate(lengths[:-1])]
        return self._line_starts

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]

    def __reduce__(self) -> tuple[object, ...]:
        text = None if self.path else self._text
        return share, (self.path or self.name, SourceFile, self.name, self.path, text)

    def __repr__(self) -> str:
        return self.name


NO_FILE = SourceFile("<compiler>", "", "")
