"""Joining object files into an executable, with the system's C compiler."""

from __future__ import annotations

import subprocess
from pathlib import Path
from shutil import which

from limonite.codegen import errors
from limonite.crates.api import all_crates, crate_info
from limonite.hir.queries import attrs, crate_summary
from limonite.query import Db

_FLAGS = ("-pie", "-Wl,--gc-sections,--as-needed,--eh-frame-hdr,-z,noexecstack,-z,relro,-z,now")
_SYSTEM_LIBRARIES = ("-lgcc_s", "-lpthread", "-lm", "-ldl")


def link(db: Db, objects: list[Path], output: Path) -> None:
    options = db.options
    command = [options.linker, *_FLAGS, "-o", str(output.absolute()), *map(str, objects)]
    command += [f"-L{_without_kind(path)}" for path in options.search_paths]
    command += [flag for library in _native_libraries(db) for flag in _library_flags(*library)]
    command += [*_SYSTEM_LIBRARIES, *options.link_args]
    if options.linker == "cc" and not options.link_args and which("ld.gold"):
        command.append("-fuse-ld=gold")  # much the quicker on objects with many sections
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        db.emit(errors.link_failed(options.linker, done.stdout + done.stderr))


def _without_kind(path: str) -> str:
    kind, _, rest = path.partition("=")
    return rest if kind in ("native", "dependency", "crate", "framework", "all") else path


def _native_libraries(db: Db) -> list[tuple[str, str]]:
    """The kind and name of each that the user's crates or command lines ask for."""
    found = []
    crates = [crate for crate in reversed(all_crates(db)) if crate not in db.stored_crates]
    for block in [
        each for crate in crates for each in crate_summary(db, crate).marked.get("link", ())
    ]:
        for mark in attrs(db, block).all:
            if mark.name == "link" and (name := mark.get("name")) is not None:
                kind = mark.get("kind")
                found.append(("" if kind is None else str(kind.value), str(name.value)))
    for word in [each for crate in crates for each in crate_info(db, crate).native_libraries]:
        prefix, _, library = word.rpartition("=")
        found.append((prefix.partition(":")[0], library))
    return found


def _library_flags(kind: str, name: str) -> list[str]:
    if kind == "static":
        return ["-Wl,-Bstatic", f"-l{name}", "-Wl,-Bdynamic"]
    return [f"-l{name}"]
