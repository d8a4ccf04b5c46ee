"""Where products are kept: in the project's target folder, or in the cache for all projects.

A unit has a slot in the target folder. The slot is the product's folder, or a link to a shared one.
The shared products of one recipe lie side by side, and differ in the files that they read.

Invariant: a shared product never changes once it has its record, so it needs no lock.
"""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from limonite.project.build.products import Product, forget_product, read_product
from limonite.project.request import Listener
from limonite.project.sources.provider import downloads_folder
from limonite.project.toolchain import shared_folder
from limonite.query.housekeeping import mark_used, trim

_SHARED_BYTES = 2 << 30
_DOWNLOADED_BYTES = 2 << 30  # of each kind: packages, repositories and the index
_TRIM_SECONDS = 3600


class Store:
    def __init__(self, own_folder: Path) -> None:
        self._slots = own_folder / "units"
        self.crates = own_folder / "deps"  # links to every crate file, for the compiler to search
        for folder in (self._slots, self.crates):
            folder.mkdir(exist_ok=True)
        self._shared = shared_folder()
        with suppress(OSError):
            self._shared.mkdir(parents=True, exist_ok=True)
        self.can_share = os.access(self._shared, os.W_OK)

    @contextmanager
    def locked(self, listener: Listener) -> Iterator[None]:
        """One build at a time uses a target folder."""
        with open(self._slots.parent / "lock", "wb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                listener.status("Waiting", f"for another build in {self._slots.parent.parent}")
                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def own_product(self, slot: str, recipe: str) -> Product | None:
        """What this project used last."""
        path = self._slots / slot
        return read_product(path.readlink() if path.is_symlink() else path, recipe)

    def shared_products(self, name: str, recipe: str) -> Iterator[Product]:
        """The latest first."""
        folder = self._shared / f"{name}-{recipe}"
        with suppress(FileNotFoundError, NotADirectoryError):
            for each in sorted(folder.iterdir(), key=os.path.getmtime, reverse=True):
                if (product := read_product(each, recipe)) is not None:
                    yield product

    def new_folder(self, slot: str, name: str, recipe: str, is_shared: bool) -> Path:
        """A project's own keeps its files, as a build script may build on them."""
        if is_shared and self.can_share:
            folder = self._shared / f"{name}-{recipe}" / os.urandom(6).hex()
        elif (folder := self._slots / slot).is_symlink():
            folder.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        forget_product(folder)
        return folder

    def adopt(self, slot: str, product: Product, crate_file: str | None) -> None:
        if product.folder != self._slots / slot:
            mark_used(product.folder)
            _link(self._slots / slot, product.folder)
        if crate_file is not None:
            _link(self.crates / crate_file, product.folder / crate_file)


def _link(path: Path, target: Path) -> None:
    if path.is_symlink() and path.readlink() == target:
        return
    if path.is_dir() and not path.is_symlink():
        discard(path)
    new = path.with_name(f".{os.urandom(6).hex()}")
    new.symlink_to(target)
    new.replace(path)


def discard(folder: Path) -> None:
    from shutil import rmtree

    rmtree(folder, ignore_errors=True)


def keep_within_bounds() -> None:
    """Measuring takes a while, and nothing is removed within an hour of its use anyway."""
    import time

    mark = shared_folder() / "trimmed"
    with suppress(OSError):
        if not mark.exists() or time.time() - mark.stat().st_mtime > _TRIM_SECONDS:
            mark.touch()
            if trim(shared_folder(), _SHARED_BYTES, "*/*"):
                for folder in shared_folder().glob("*/"):
                    with suppress(OSError):
                        folder.rmdir()  # if it is empty
            for part in ("packages", "git", "index"):
                trim(downloads_folder(part), _DOWNLOADED_BYTES)
