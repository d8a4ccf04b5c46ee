"""Joining object files into an executable or a library for C, with the system's C compiler.

Invariant: a library shows only the names that its crates export, so that several of them, each with
its own copy of the standard library, can be in one program.
"""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from shutil import move, which
from subprocess import PIPE

from msgspec import Struct

from limonite.base.scratch import scratch_folder
from limonite.codegen import errors
from limonite.codegen.native_libraries import Library, library_folders, linked_libraries
from limonite.codegen.roots import exported_names
from limonite.crates.archive import dylib_ending
from limonite.interp.link_names import PERSONALITY
from limonite.query import Db

_FLAGS = "-Wl,--gc-sections,--as-needed,--eh-frame-hdr,-z,noexecstack,-z,relro,-z,now"
_SYSTEM_LIBRARIES = ("-lutil", "-lrt", "-lpthread", "-lm", "-ldl", "-lc")
# By whether it holds the C library, and whether it is at a fixed address.
_EXECUTABLE_FLAGS = {
    (False, False): "-pie",
    (False, True): "-no-pie",
    (True, False): "-static-pie",
    (True, True): "-static",
}


class Objects(Struct, frozen=True):
    """The machine code of a program, on disk."""

    folder: Path  # which is ours, and is removed afterwards
    arguments: list[str]  # by which a linker takes in all of it
    # The compiler's own work, for while it would be waiting for the linker. Each is taken out.
    chores: list[Callable[[], object]] = []

    def do_chores(self) -> None:
        while self.chores:
            self.chores.pop(0)()


def write_objects(folder: Path, objects: list[bytes], archives: Sequence[Path] = ()) -> Objects:
    """`archives` are on disk already, and are linked after the rest."""
    with (folder / "code.a").open("wb", buffering=1 << 20) as file:
        file.writelines(archive_parts(objects))
    return Objects(folder, _whole(str(folder / "code.a"), *map(str, archives)))


def archive_parts(objects: list[bytes]) -> list[bytes]:
    """Of one file, since there may be thousands. It is linked whole, so it needs no index."""
    parts = [b"!<arch>\n"]
    for number, code in enumerate(objects):
        header = f"{f'{number}.o/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(code):<10}`\n"
        parts += [header.encode(), code, b"\n" * (len(code) % 2)]
    return parts


def join_objects(archives: list[Path], objects: list[bytes]) -> bytes | None:
    """One object that links in a third of the time that thousands do. None if `ld` fails."""
    with scratch_folder() as folder, suppress(OSError, subprocess.CalledProcessError):
        write_objects(folder, objects)
        command = [which("ld.gold") or "ld", "-r", "-o", "joined.o", "--whole-archive"]
        command += [*map(str, archives), "code.a"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return (folder / "joined.o").read_bytes()
    return None


def _whole(*archives: str) -> list[str]:
    return ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive"]


def _executable(db: Db, objects: Objects, output: Path) -> None:
    options = db.options
    _link(db, [_EXECUTABLE_FLAGS[options.static_runtime, options.fixed_address]], objects, output)


def _shared_library(db: Db, objects: Objects, output: Path) -> bool:
    names = "".join([f'"{name}"; ' for name in exported_names(db)])
    script = objects.folder / "exports"
    script.write_text(f"{{ {names and 'global:'} {names} local: *; }};", encoding="utf-8")
    return _link(db, ["-shared", "-Xlinker", f"--version-script={script}"], objects, output)


def _rust_library(db: Db, objects: Objects, output: Path) -> None:
    """A shared library to the system, and a crate file to the compiler."""
    library = objects.folder / "library.so"
    if _shared_library(db, objects, library):
        with library.open("ab") as file:
            file.write(dylib_ending(db))
        move(library, output)


def _link(db: Db, flags: list[str], objects: Objects, output: Path) -> bool:
    options = db.options
    command = [options.linker, *flags, _FLAGS, "-o", str(output.absolute()), *objects.arguments]
    command += [f"-L{folder}" for folder in library_folders(db)]
    # With rustc's linker, lld, an archive also serves those that come after it.
    command.append("-Wl,--start-group")
    libraries = linked_libraries(db)
    for number, library in enumerate(libraries):
        name = library.flag if library.archive is None else _unpack(library, number, objects)
        command += _whole(name) if library.has("+whole-archive") else [name]
    command += ["-Wl,--end-group", *_system_libraries(db), *options.link_flags, *options.link_args]
    # gold cannot link every static C library, and writes a shared library's path into it.
    suits_gold = flags[0] in ("-pie", "-no-pie")
    if suits_gold and options.linker == "cc" and not options.link_args and which("ld.gold"):
        command.append("-fuse-ld=gold")  # much the quicker on objects with many sections
        if not libraries:  # which alone could need the plug-in, and it looks at every object
            command.append("-fno-use-linker-plugin")
    if (path := options.link_reports.get("link-args")) is not None:
        _report(" ".join([json.dumps(word) for word in command]), path)
    return _run(db, command, meanwhile=objects.do_chores)


def _unpack(library: Library, number: int, objects: Objects) -> str:
    path = objects.folder / f"bundled{number}.a"
    path.write_bytes(library.archive or b"")
    return str(path)


def _system_libraries(db: Db) -> list[str]:
    if db.options.static_runtime:
        return [*_SYSTEM_LIBRARIES, "-lgcc_eh", "-lgcc", "-lc"]
    return ["-lgcc_s", *_SYSTEM_LIBRARIES]


def _static_library(db: Db, objects: Objects, output: Path) -> None:
    """An archive of the bundled libraries' members and one object, cut down to what is used."""
    names, libraries = exported_names(db), linked_libraries(db)
    whole = objects.folder / "crate.o"
    roots = [f"-u{name}" for name in names or [PERSONALITY]]  # the linker insists on one
    join = [db.options.linker, "-r", "-nostdlib", "-Wl,--gc-sections,--force-group-allocation"]
    kept = [f"--keep-global-symbol={name}" for name in names] or ["--wildcard", "-L*"]
    bundled = [_unpack(each, at, objects) for at, each in enumerate(libraries) if each.archive]
    additions = [f"addlib {Path(each).name}" for each in bundled]
    script = "\n".join(["create library.a", f"addmod {whole.name}", *additions, "save", ""])
    if (
        _run(db, [*join, *roots, "-o", str(whole), *objects.arguments])
        and _run(db, ["objcopy", *kept, str(whole)])
        and _run(db, ["ar", "-DM"], objects.folder, script)
    ):
        move(objects.folder / "library.a", output)
        _report_needed(db, [each for each in libraries if not each.archive])


def _report_needed(db: Db, libraries: list[Library]) -> None:
    """`--print native-static-libs`."""
    path = db.options.link_reports.get("native-static-libs")
    flags = " ".join([*[each.flag for each in libraries], *_system_libraries(db)])
    if path:
        Path(path).write_text(flags, encoding="utf-8")
    elif path is not None:
        db.emit(errors.needed_libraries(flags))


def _report(text: str, path: str) -> None:
    if path:
        Path(path).write_text(f"{text}\n", encoding="utf-8")
    else:
        print(text)


def _run(
    db: Db,
    command: Sequence[str],
    folder: Path | None = None,
    script: str = "",
    meanwhile: Callable[[], None] = lambda: None,
) -> bool:
    with subprocess.Popen(
        command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True, errors="replace"
    ) as process:
        try:
            meanwhile()
            said = "".join(process.communicate(script))
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        db.emit(errors.link_failed(command[0], said))
    elif said.strip():
        db.emit(errors.linker_said(command[0], said.strip()))
    return not process.returncode


# What makes each kind of output from the same objects.
LINKERS: dict[str, Callable[[Db, Objects, Path], object]] = {
    "link": _executable,
    "cdylib": _shared_library,
    "dylib": _rust_library,
    "staticlib": _static_library,
}
