"""The folder of a crate's machine code: archives, which only the linker reads, and their manifests.

Invariant: an archive counts only if it has the checksum in its manifest's file. That is taken on
trust while the file system says that nothing has touched it. Whoever uses the folder holds a shared
lock on it, and nothing is removed but under an exclusive one.
"""

from __future__ import annotations

import fcntl
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from limonite.base.files import write_whole
from limonite.codegen.kept import Archive, Manifest, NewArchive
from limonite.codegen.link import archive_parts
from limonite.driver.incremental.files import read_state, write_state
from limonite.query.housekeeping import mark_used

_ARCHIVE, _MANIFEST = ".a", ".manifest"
_NUMBER_DIGITS = 10


class _Saved(Struct, frozen=True):
    manifest: Manifest
    checksum: int
    status: tuple[int, ...]  # of the archive's file


class ArchiveFolder:
    """One that cannot be read or written only makes the compilation slower."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self._lock: int | None = None
        self._names: list[str] = []  # the newest first
        with suppress(OSError):
            path.mkdir(parents=True, exist_ok=True)
            mark_used(path)
            self._lock = os.open(path, os.O_RDONLY)
            fcntl.flock(self._lock, fcntl.LOCK_SH)
            self._names = sorted(os.listdir(path), reverse=True)

    def read(self) -> list[Archive]:
        """The newest comes first."""
        paths = [self._path / name for name in self._names if name.endswith(_ARCHIVE)]
        return [archive for path in paths if (archive := _read(path)) is not None]

    def update(self, still_needed: list[Archive], new: list[NewArchive]) -> None:
        numbers = [name[:_NUMBER_DIGITS] for name in self._names]
        number = max([int(each) for each in numbers if each.isdecimal()], default=0) + 1
        with suppress(OSError):
            for archive in new:
                name = f"{number:0{_NUMBER_DIGITS}}-{os.urandom(6).hex()}{_ARCHIVE}"
                _write(self._path / name, archive)
            if self._lock is not None:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                needed = {each.path.stem for each in still_needed}
                for path in [self._path / name for name in self._names]:
                    if path.stem not in needed:
                        path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._lock is not None:
            os.close(self._lock)


def _status(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _read(path: Path) -> Archive | None:
    if (saved := read_state(path.with_suffix(_MANIFEST), _Saved)) is not None:
        with suppress(OSError):
            if _status(path) == saved.status or crc32(path.read_bytes()) == saved.checksum:
                return Archive(saved.manifest, path, saved.status[0])
    return None


def _write(path: Path, archive: NewArchive) -> None:
    contents = b"".join(archive_parts(archive.objects))
    write_whole(path, contents)
    saved = _Saved(archive.manifest, crc32(contents), _status(path))
    write_state(path.with_suffix(_MANIFEST), saved)
