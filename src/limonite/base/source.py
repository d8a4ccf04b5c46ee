"""Source files, and positions in them.

Invariant: offsets count characters of the normalised text (no byte-order mark, `\\n` line ends).
Stored data knows a user's file by its name and its text together, since a path says nothing of
what another compilation found there.
"""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path
from typing import ClassVar
from zlib import crc32

from limonite.base.sharing import share

SUPPORT = Path(__file__).resolve().parent.parent / "support"  # our own part of the library


def read_source(path: Path | str) -> str:
    """Raises `OSError` or `UnicodeDecodeError`. A lone `\\r` stays, for the lexer to judge."""
    with open(path, "rb") as file:
        return file.read().decode("utf-8-sig").replace("\r\n", "\n")


def absolute(path: str) -> str:
    """Keeps each `..`, whose meaning after a symbolic link only the system knows."""
    return str(Path(path).absolute())


def as_unicode(path: str) -> str:
    """With U+FFFD for what is not UTF-8."""
    return path if path.isascii() else os.fsencode(path).decode(errors="replace")


class SourceFile:
    """`written` is its path as it was put together from the root's, and `name` is how messages and
    `file!()` show that. `path` is absolute, or empty if the text is from no file."""

    __slots__ = ("_key", "_line_starts", "_text", "name", "path", "written")

    def __init__(self, written: str, path: str, text: str) -> None:
        self.written = written
        self.name = as_unicode(written)
        self.path = path
        self._text = text
        self._key: bytes | None = None
        self._line_starts: list[int] | None = None

    @property
    def text(self) -> str:
        return self._text

    @property
    def key(self) -> bytes:
        """Whoever decodes stored spans first enters their files in `SharedObjects` under this."""
        if self._key is None:
            identity = f"{self.name}\0{self.text}".encode(errors="surrogatepass")
            self._key = blake2b(identity, digest_size=12).digest()
        return self._key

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
        return share, (self.key, SourceFile, self.name, "", "")

    def __repr__(self) -> str:
        return self.name


class LibraryFile(SourceFile):
    """A file of the standard library. From the store, it is read only when its text is needed.

    Its name starts with `library/`, or with `support/` if it is ours. Stored data holds no more of
    its path than that, so a cache can be moved.
    """

    __slots__ = ("_checksum", "_is_read")

    # The driver sets both when it has found the library.
    folder: ClassVar[str] = ""
    mend: ClassVar[Callable[[], None]]  # puts the folder right, if that can be done

    def __init__(self, name: str, checksum: int, text: str | None = None) -> None:
        top, _, below = name.partition("/")
        super().__init__(
            name, f"{SUPPORT if top == 'support' else self.folder}/{below}", text or ""
        )
        self._checksum = checksum
        self._is_read = text is not None

    @property
    def text(self) -> str:
        if not self._is_read and not self._read():
            LibraryFile.mend()
            if not self._read():
                advice = "restore it, or run `limonite sysroot --clean`"
                raise OSError(f"`{self.path}` has changed since it was prepared; {advice}")
        return self._text

    def _read(self) -> bool:
        with suppress(OSError, UnicodeDecodeError):
            self._text = read_source(self.path)
            self._is_read = checksum_of(self._text) == self._checksum
        return self._is_read

    def __reduce__(self) -> tuple[object, ...]:
        return share, (self.name, LibraryFile, self.name, self._checksum)


def library_name(path: str) -> str:
    path = os.path.abspath(path)
    if path.startswith(f"{SUPPORT}/"):
        return f"support/{os.path.relpath(path, SUPPORT)}"
    return f"library/{os.path.relpath(path, LibraryFile.folder)}"


def checksum_of(text: str) -> int:
    return crc32(text.encode())


NO_FILE = SourceFile("<compiler>", "", "")
