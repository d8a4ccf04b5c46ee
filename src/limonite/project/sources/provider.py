"""What every kind of source offers, and what they share.

Invariant: a downloaded package's folder appears whole, is named by its contents, and never changes.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol

from limonite.base.installation import cache_root
from limonite.base.scratch import scratch_folder
from limonite.project.model import Package, Summary


class Provider(Protocol):
    def summaries(self, name: str, only: Collection[str] | None) -> list[Summary]:
        """The versions of a package. If all in `only` are known already, no others are needed."""

    def is_at_hand(self, summary: Summary) -> bool:
        """Whether `package` needs no network."""

    def package(self, summary: Summary) -> Package: ...


def downloads_folder(part: str) -> Path:
    return cache_root() / "downloads" / part


def make_whole(folder: Path, fill: Callable[[Path], None]) -> None:
    """`fill` creates the folder that it is given. If a rival finishes first, its folder serves."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder("partial-", folder.parent) as scratch:
        fill(scratch / folder.name)
        try:
            (scratch / folder.name).rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
