"""Machine code that an incremental build leaves for later ones: archives, each with its manifest.

Invariant: neither changes once it is written, and a manifest says all that its code depends on. So
any selection of archives may be linked, and one that is lost costs only its own functions.
"""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from limonite.crates.stamps import Site

# Neighbours have most of their types in common, and a build decodes only the few that it compiles.
ITEMS_PER_BATCH = 32


class Location(Struct, frozen=True, array_like=True, gc=False):
    """A span whose place in its file the code can tell, as a panic does."""

    owner: str  # the key of the body that it is in
    site: Site
    position: tuple[str, int, int]  # the file, line and column when the code was compiled


class Reliance(Struct, array_like=True):
    stamp: bytes
    definitions: list[int]  # those that are stale once the stamp is another


class Manifest(Struct):
    """Its numbers are indices of `symbols`."""

    symbols: list[str] = []  # first those that it defines, then the others that it uses
    items: list[bytes] = []  # what the symbols stand for: lists of `ITEMS_PER_BATCH`, encoded
    uses: list[list[int]] = []  # by definition
    reliances: dict[str, Reliance] = {}  # see `reliance.Reliances` for the keys
    unusable: list[int] = []  # definitions that no later build may take
    locations: dict[int, list[Location]] = {}
    packs: list[str] = []  # those that it needs
    # If so, one stale definition spoils it all: a debugger would find the old copy of a static.
    has_statics: bool = False
    joined_packs: list[str] = []  # those that it consists of, if it is the library's code


class Archive(Struct, frozen=True, eq=False):
    manifest: Manifest
    path: Path
    size: int


class NewArchive(Struct, frozen=True, eq=False):
    manifest: Manifest
    objects: list[bytes]
