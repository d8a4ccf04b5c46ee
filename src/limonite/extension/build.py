"""From a library crate to an extension module.

The crate is compiled as a library, which also gives its surface. Glue is written from that, and
compiled with the crate and the run-time into a shared library. Crates with equal settings are
optimised as one, so a small function is inlined into its routine.

Invariant: the user's crate is compiled as it is, so its errors and lines are its own.
"""

from __future__ import annotations

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
from msgspec import Struct

from limonite.extension import cache
from limonite.extension.compiler import BuildError, Message, announce_set_up, run_compiler
from limonite.extension.glue.module import write_glue
from limonite.surface.nodes import Surface

_RUNTIME = Path(__file__).parent / "runtime"
_RUNTIME_NAME = "limonite_python"
_UNWIND = "-Cpanic=unwind"  # a panic must become an exception
_APART = "-Cmetadata=limonite"  # from a crate of the user's that has the same name
# Or a call of the crate's `#[no_mangle] fn gamma` would reach the C library's.
_BIND_OWN_SYMBOLS = "-Clink-arg=-Wl,-Bsymbolic"
# The flags of the user's crate that also shape its generic code, or the link.
_FOR_GLUE = re.compile(r"-[OgLZ]|-C(?!metadata|extra-filename|incremental)")
_WITH_VALUE = ("-C", "-L", "-Z")


class Library(Struct, frozen=True, kw_only=True):
    """How to compile a crate, but for what to write."""

    root: Path
    words: list[str]  # rustc's flags
    folder: Path | None = None
    environment: dict[str, str] | None = None
    # The crate files of the modules whose classes it shares, by name, each after what it uses.
    shared: dict[str, Path] = {}


class Built(Struct, frozen=True):
    extension: Path
    crate: Path
    surface: Surface
    warnings: list[Message]


def build_module(library: Library, name: str, scratch: Path) -> Built:
    """`name` is the module's in Python. The products are in `scratch`. Raises `BuildError`."""
    announce_set_up()
    (made := scratch / "user").mkdir()
    shared = [f"--extern={each}={path}" for each, path in library.shared.items()]
    settings = [word for word in _joined(library.words) if _FOR_GLUE.match(word)] + [_UNWIND]
    words = [f"{library.root}", *library.words, *shared, _UNWIND]
    words += [] if "--crate-type=lib" in words else ["--crate-type=lib"]
    with ThreadPoolExecutor(1) as beside:
        runtime = beside.submit(_runtime, _is_optimised(settings), scratch)
        outputs = ["--emit=link,python", f"--out-dir={made}"]
        warnings = run_compiler([*words, *outputs], library.folder, library.environment)
    [crate], [described] = made.glob("*.rlib"), made.glob("*.json")
    surface = msgspec.json.decode(described.read_bytes(), type=Surface)

    glue, extension = scratch / "glue.rs", scratch / "extension.so"
    glue.write_text(write_glue(surface, name), encoding="utf-8")
    words = [f"{glue}", "--edition=2021", "--crate-type=cdylib", "--cap-lints=allow", *settings]
    words += [*shared, f"--extern=user={crate}", f"--extern=rt={runtime.result()}"]
    words += ["--crate-name=limonite_glue", _APART, _BIND_OWN_SYMBOLS]
    words += [f"--remap-path-prefix={scratch}=", "-o", f"{extension}"]
    try:
        run_compiler(words, library.folder, library.environment)
    except BuildError as failure:
        raise _of_glue(failure) from None
    return Built(extension, crate, surface, warnings)


def _joined(words: list[str]) -> list[str]:
    """With each of the flags that matter here in one word."""
    joined: list[str] = []
    for word in words:
        word = re.sub(r"^--codegen(=|$)", "-C", word)
        if joined and joined[-1] in _WITH_VALUE:
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _is_optimised(settings: list[str]) -> bool:
    levels = [word for word in settings if word == "-O" or word.startswith("-Copt-level=")]
    return bool(levels) and levels[-1] != "-Copt-level=0"


def _runtime(is_optimised: bool, scratch: Path) -> Path:
    """Its crate file."""
    key = cache.key_of("run-time", is_optimised)
    if (kept := cache.find(key)) is None:
        crate = scratch / "runtime.rlib"
        words = [f"{_RUNTIME}/lib.rs", "--edition=2021", "--crate-type=lib", "--cap-lints=allow"]
        words += [f"--crate-name={_RUNTIME_NAME}", f"--remap-path-prefix={_RUNTIME}=limonite"]
        words += ["-O"] * is_optimised + [_APART, "-o", f"{crate}"]
        run_compiler(words, environment=os.environ | {"RUSTC_BOOTSTRAP": _RUNTIME_NAME})
        kept = cache.keep(key, cache.Kept({"crate": crate}, {}), time.time_ns())
    return kept.products["crate"]


def _of_glue(failure: BuildError) -> BuildError:
    """Some of the user's errors, such as a constant that fails, appear only now."""
    files = [span["file_name"] for error in failure.errors for span in error["spans"]]
    if files and set(files) == {"glue.rs"}:
        return BuildError(f"internal error: the code that binds the module is wrong\n{failure}")
    return failure
