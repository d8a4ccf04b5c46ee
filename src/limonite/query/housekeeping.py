"""Keeping the cache bounded, and emptying it.

Invariant: only what the compiler made is removed, and but for `empty_cache`, nothing that was used
in the last hour: another compiler may be reading it. A folder is renamed before it is removed, so
a kill never leaves a layer that looks whole and is not.
"""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from limonite.base.installation import cache_root
from limonite.query.db import Layer

_IN_USE_SECONDS = 3600
_IDLE_LAYER_SECONDS = 30 * 24 * 3600
_VERSIONS_KEPT = 3  # of each layer: several installations may share the cache
_DISCARDED = "discarded-"
_LAYER_FOLDER = re.compile(rf"({'|'.join(Layer)})-[\w.]+-[0-9a-f]{{8}}")
_OTHER_FOLDER = re.compile(
    r"incremental|modules|units|downloads|"
    rf"sysroot-\w+|(rust-src|llvm)-[\d.]+|{_DISCARDED}[0-9a-f]{{12}}"
)


def mark_used(path: Path) -> bool:
    """Gives whether it exists."""
    try:
        os.utime(path)
    except OSError:
        return path.exists()
    return True


def remove_old_layers() -> None:
    """Those of other versions of the compiler, once they are idle or too many."""
    folders = _by_last_use(_folders(_LAYER_FOLDER))
    for layer in Layer:
        versions = [(path, idle) for path, idle, _ in folders if path.name.startswith(layer)]
        for rank, (path, idle) in enumerate(versions):
            if idle > (_IDLE_LAYER_SECONDS if rank < _VERSIONS_KEPT else _IN_USE_SECONDS):
                with suppress(OSError):
                    _discard(path)


def trim(folder: Path, limit: int, pattern: str = "*") -> bool:
    """Past `limit` bytes, the least used files and folders go, down to half. Gives if any did."""
    files = [
        (path, idle, _size_of_folder(path) if path.is_dir() else size)
        for path, idle, size in _by_last_use(folder.glob(pattern))
    ]
    excess = sum([size for _, _, size in files]) - limit
    if excess <= 0 or files[-1][1] <= _IN_USE_SECONDS:
        return False
    excess += limit // 2
    for path, idle, size in reversed(files):
        if excess > 0 and idle > _IN_USE_SECONDS:
            with suppress(OSError):
                _discard(path) if path.is_dir() else path.unlink()
            excess -= size
    return True


def empty_cache() -> None:
    for path in _folders(_LAYER_FOLDER) + _folders(_OTHER_FOLDER):
        _discard(path)


def _folders(pattern: re.Pattern[str]) -> list[Path]:
    return [path for path in cache_root().glob("*/") if pattern.fullmatch(path.name)]


def _by_last_use(paths: Iterable[Path]) -> list[tuple[Path, float, int]]:
    """Each with the seconds that it has been idle, and its size. The latest comes first."""
    now, found = time.time(), []
    for path in paths:
        with suppress(FileNotFoundError):
            status = path.stat()
            found.append((path, now - status.st_mtime, status.st_size))
    return sorted(found, key=lambda entry: entry[1])


def _size_of_folder(folder: Path) -> int:
    return sum([size for _, _, size in _by_last_use(folder.rglob("*"))])


def _discard(folder: Path) -> None:
    from shutil import rmtree

    rmtree(folder.rename(folder.with_name(f"{_DISCARDED}{os.urandom(6).hex()}")))
