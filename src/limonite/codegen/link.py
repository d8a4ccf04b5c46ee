"""Joining object files into an executable or a library for C, with the system's C compiler.

Invariant: a library shows only the names that its crates export, so that several of them, each with
its own copy of the standard library, can be in one program.
"""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path
from shutil import move, which
from tempfile import TemporaryDirectory

from limonite.codegen import errors
from limonite.codegen.native_libraries import library_flags
from limonite.codegen.roots import exported_names
from limonite.interp.link_names import PERSONALITY
from limonite.query import Db

_FLAGS = "-Wl,--gc-sections,--as-needed,--eh-frame-hdr,-z,noexecstack,-z,relro,-z,now"
_SYSTEM_LIBRARIES = ("-lgcc_s", "-lpthread", "-lm", "-ldl")


def _executable(db: Db, objects: list[Path], output: Path) -> None:
    _link(db, ["-pie"], objects, output)


def _shared_library(db: Db, objects: list[Path], output: Path) -> None:
    names = "".join([f'"{name}"; ' for name in exported_names(db)])
    with TemporaryDirectory(prefix="limonite-") as folder:
        script = Path(folder, "exports")
        script.write_text(f"{{ {names and 'global:'} {names} local: *; }};", encoding="utf-8")
        flags = ["-shared", "-Wl,-Bsymbolic", "-Xlinker", f"--version-script={script}"]
        _link(db, flags, objects, output)


def _link(db: Db, flags: list[str], objects: list[Path], output: Path) -> None:
    options = db.options
    command: list[str | Path] = [options.linker, *flags, _FLAGS, "-o", output.absolute(), *objects]
    command += [*library_flags(db), *_SYSTEM_LIBRARIES, *options.link_args]
    is_plain = all(each.startswith("-Wl,--strip-") for each in options.link_args)
    if options.linker == "cc" and is_plain and which("ld.gold"):
        command.append("-fuse-ld=gold")  # much the quicker on objects with many sections
    _run(db, command)


def _static_library(db: Db, objects: list[Path], output: Path) -> None:
    """An archive of one object, in which the cache's packs are cut down to what is used."""
    names = exported_names(db)
    with TemporaryDirectory(prefix="limonite-") as folder:
        whole, archive = Path(folder, f"{db.options.crate_name}.o"), Path(folder, "library.a")
        roots = [f"-u{name}" for name in names or [PERSONALITY]]  # the linker insists on one
        join = [db.options.linker, "-r", "-nostdlib", "-Wl,--gc-sections,--force-group-allocation"]
        kept = [f"--keep-global-symbol={name}" for name in names] or ["--wildcard", "-L*"]
        steps: list[list[str | Path]] = [
            [*join, *roots, "-o", whole, *objects, *library_flags(db, only_static=True)],
            ["objcopy", *kept, whole],
            ["ar", "rcsD", archive, whole],
        ]
        if all(_run(db, step) for step in steps):
            move(archive, output)


def _run(db: Db, command: Sequence[str | Path]) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        db.emit(errors.link_failed(str(command[0]), done.stdout + done.stderr))
    return not done.returncode


# What makes each kind of output from the same objects.
LINKERS = {"link": _executable, "cdylib": _shared_library, "staticlib": _static_library}
