"""The C libraries that the crates of a program ask for, by `#[link]` or `-l`.

Invariant: they are linked in rustc's order: the local crate's, then those that its dependencies
bundle, then the dependencies' others. A crate comes before the crates that it uses.
"""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from limonite.base.ids import CrateId
from limonite.base.source import absolute
from limonite.codegen import errors
from limonite.crates.api import NativeParts, crate_info, native_parts
from limonite.hir.queries import attrs, crate_summary, linked_crates
from limonite.query import Db
from limonite.query.engine import feed


class Library(Struct, frozen=True):
    name: str
    kind: str
    modifiers: str  # such as "+whole-archive,-bundle"
    archive: bytes | None = None  # if it has been bundled

    def has(self, modifier: str) -> bool:
        return modifier in self.modifiers.split(",")

    @property
    def archive_name(self) -> str:
        return self.name if self.has("+verbatim") else f"lib{self.name}.a"

    @property
    def flag(self) -> str:
        """By which the linker looks for it."""
        is_file_name = self.kind == "static" or self.has("+verbatim")
        return f"-l:{self.archive_name}" if is_file_name else f"-l{self.name}"


def gather_native_parts(db: Db, outputs: Collection[str]) -> None:
    """Reads the static libraries that the local crate, a library, is to hold."""
    must_hold = "link" in outputs or "staticlib" in outputs
    folders = db.options.folders("native")
    archives, needs_folders = {}, False
    for library in _libraries_of(db, db.local_crate):
        if library.kind == "static" and not library.has("-bundle"):
            paths = [Path(folder, library.archive_name) for folder in folders]
            if (path := next(filter(Path.is_file, paths), None)) is not None:
                archives[library.archive_name] = path.read_bytes()
                continue
            if must_hold:
                db.emit(errors.no_static_library(library.name))
        needs_folders = True
    remembered = [absolute(folder) for folder in folders if needs_folders]
    feed(db, native_parts, db.local_crate, NativeParts(archives, tuple(remembered)))


def linked_libraries(db: Db) -> list[Library]:
    own, *dependencies = [_with_archives(db, crate) for crate in _users_crates(db)]
    others = [library for libraries in dependencies for library in libraries]
    return [*own, *sorted(others, key=lambda library: library.archive is None)]


def library_folders(db: Db) -> list[str]:
    remembered = [
        each for crate in _users_crates(db)[1:] for each in native_parts(db, crate).folders
    ]
    return list(dict.fromkeys([*db.options.folders("native"), *remembered]))


def _users_crates(db: Db) -> list[CrateId]:
    return [crate for crate in reversed(linked_crates(db)) if crate not in db.stored_crates]


def _with_archives(db: Db, crate: CrateId) -> list[Library]:
    libraries = _libraries_of(db, crate)
    if not libraries or (crate == db.local_crate and db.options.crate_type != "lib"):
        return libraries
    archives = native_parts(db, crate).archives
    return [
        Library(each.name, each.kind, each.modifiers, archives.get(each.archive_name))
        if each.kind == "static"
        else each
        for each in libraries
    ]


def _libraries_of(db: Db, crate: CrateId) -> list[Library]:
    """`-l [KIND[:MODIFIERS]=]NAME[:RENAME]` overrides a `#[link]` of that name, and moves it."""
    found = []
    for block in crate_summary(db, crate).marked.get("link", ()):
        for mark in attrs(db, block).all:
            if mark.name == "link":
                name, kind, modifiers = [
                    "" if (item := mark.get(key)) is None else str(item.value)
                    for key in ("name", "kind", "modifiers")
                ]
                if name:
                    found.append(Library(name, kind, modifiers))
    for word in crate_info(db, crate).native_libraries:
        prefix, _, names = word.rpartition("=")
        kind, _, modifiers = prefix.partition(":")
        name, _, rename = names.partition(":")
        same = [each for each in found if each.name == name]
        if rename and not same:
            raise db.sink.fatal(errors.nothing_to_rename(name))
        written = same[-1] if same else Library(name, "", "")
        found = [each for each in found if each.name != name]
        found.append(Library(rename or name, kind or written.kind, modifiers or written.modifiers))
    return list(dict.fromkeys(found))
