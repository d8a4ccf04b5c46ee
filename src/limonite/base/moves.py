"""Where the text of a file has moved to, since spans in it were stored.

Invariant: only an offset outside the stretches that were replaced has a counterpart.
"""

from __future__ import annotations

from bisect import bisect_right

from limonite.base.source import SourceFile
from limonite.base.span import Span, SyntaxContext

# Where a replaced stretch ended in the earlier text, and where its replacement ends now.
Ends = tuple[int, int]


class MovedFile:
    """Stands for an earlier text of `file`."""

    def __init__(self, file: SourceFile, ends: list[Ends]) -> None:
        self.file = file
        self.ends = ends
        self._earlier_ends = [earlier for earlier, _ in ends]
        self._present_ends = [present for _, present in ends]
        self._shifts = [0, *[present - earlier for earlier, present in ends]]

    def present(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._earlier_ends, offset)]

    def has_replaced(self, lo: int, hi: int) -> bool:
        """Whether any stretch between these earlier offsets was."""
        return bisect_right(self._earlier_ends, lo) != bisect_right(self._earlier_ends, hi)

    def earlier(self, offset: int) -> int:
        return offset - self._shifts[bisect_right(self._present_ends, offset)]


def present_span(file: SourceFile | MovedFile, lo: int, hi: int, ctxt: SyntaxContext) -> Span:
    if isinstance(file, MovedFile):
        return Span(file.file, file.present(lo), file.present(hi), ctxt)
    return Span(file, lo, hi, ctxt)
