"""A folder of the cache whose files are read by other programs, as objects are by the linker.

Invariant: a file ends with a checksum of the rest, and counts as absent unless that is right. What
cannot be written to the folder is kept elsewhere until the compilation ends.
"""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from limonite.base.files import write_whole
from limonite.query.housekeeping import mark_used

_SEAL_BYTES = 4


class SealedFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._spare: TemporaryDirectory[str] | None = None
        self._elsewhere: dict[str, Path] = {}

    def path(self, name: str) -> Path:
        return self._elsewhere.get(name) or self._folder / name

    def has(self, name: str) -> bool:
        """Asking counts as using the file, which keeps it from being removed."""
        path = self.path(name)
        mark_used(path)
        try:
            data = memoryview(path.read_bytes())
        except OSError:
            return False
        return data[-_SEAL_BYTES:] == _seal(name, data[:-_SEAL_BYTES])

    def add(self, name: str, contents: bytes) -> None:
        sealed = contents + _seal(name, contents)
        try:
            self._folder.mkdir(exist_ok=True)
            write_whole(self._folder / name, sealed)
        except OSError:
            self._spare = self._spare or TemporaryDirectory(prefix="limonite-")
            self._elsewhere[name] = Path(self._spare.name, name)
            write_whole(self._elsewhere[name], sealed)


def _seal(name: str, contents: bytes | memoryview) -> bytes:
    return crc32(contents, crc32(name.encode())).to_bytes(_SEAL_BYTES)
