"""Where the lines of each file start, for panics' locations and for debuggers.

Invariant: those of the library are stored, so that compiling its code reads none of its files.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Sequence

from limonite.base.source import LibraryFile, SourceFile
from limonite.query import Db, Layer


class LineStarts(dict[SourceFile, Sequence[int]]):
    """Get it with `db.state(LineStarts)`."""

    def __init__(self, db: Db) -> None:
        super().__init__()
        self._db = db

    def __missing__(self, file: SourceFile) -> Sequence[int]:
        starts = self[file] = self._stored(file) if type(file) is LibraryFile else file.line_starts
        return starts

    def position(self, file: SourceFile, offset: int) -> tuple[int, int]:
        """As `SourceFile.position`."""
        starts = self[file]
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def _stored(self, file: LibraryFile) -> Sequence[int]:
        if (store := self._db.stores.get(Layer.MEANING)) is None:
            return file.line_starts
        data = store.get("line_starts", file.name, None)
        if data is None:
            data = array("I", file.line_starts).tobytes()
            store.put("line_starts", file.name, data)
        return array("I", data)
