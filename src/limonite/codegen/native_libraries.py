"""The C libraries that the crates of a program ask for, by `#[link]` or `-l`.

Invariant: a crate's libraries come before those of its dependencies, as static linking needs.
"""

from __future__ import annotations

import os

from msgspec import Struct

from limonite.base.ids import CrateId
from limonite.crates.api import all_crates, crate_info
from limonite.crates.archive import loaded_crates
from limonite.hir.queries import attrs, crate_summary
from limonite.query import Db


class _Library(Struct, frozen=True):
    name: str
    kind: str
    modifiers: str  # such as "+whole-archive,-bundle"

    def flags(self) -> list[str]:
        modifiers = self.modifiers.split(",")
        if "+verbatim" in modifiers:
            flag = f"-l:{self.name}"
        else:
            flag = f"-l:lib{self.name}.a" if self.kind == "static" else f"-l{self.name}"
        if "+whole-archive" in modifiers:
            return ["-Wl,--whole-archive", flag, "-Wl,--no-whole-archive"]
        return [flag]


def library_flags(db: Db, only_static: bool = False) -> list[str]:
    """For the linker, with the folders that the crates were compiled with."""
    crates = [crate for crate in reversed(all_crates(db)) if crate not in db.stored_crates]
    libraries = [each for crate in crates for each in _libraries_of(db, crate)]
    folders = list(db.options.search_paths)
    for compiled in db.state(loaded_crates).values():
        folders += map(os.fsdecode, compiled.archive.library_folders)
    flags = [f"-L{folder}" for folder in dict.fromkeys(folders)]
    # Of the mentions of one library, only the last serves all that use it.
    for library in reversed(dict.fromkeys(reversed(libraries))):
        if library.kind == "static" or not only_static:
            flags += library.flags()
    return flags


def _libraries_of(db: Db, crate: CrateId) -> list[_Library]:
    """`-l [KIND[:MODIFIERS]=]NAME[:RENAME]` overrides a `#[link]` of the same name."""
    found = {}
    for block in crate_summary(db, crate).marked.get("link", ()):
        for mark in attrs(db, block).all:
            if mark.name == "link":
                name, kind, modifiers = [
                    "" if (item := mark.get(key)) is None else str(item.value)
                    for key in ("name", "kind", "modifiers")
                ]
                if name:
                    found[name] = _Library(name, kind, modifiers)
    for word in crate_info(db, crate).native_libraries:
        prefix, _, names = word.rpartition("=")
        kind, _, modifiers = prefix.partition(":")
        name, _, rename = names.partition(":")
        written = found.get(name, _Library(name, "", ""))
        found[name] = _Library(rename or name, kind or written.kind, modifiers or written.modifiers)
    return list(found.values())
