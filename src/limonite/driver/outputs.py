"""Which files a compilation writes.

Invariant: the names are rustc's, no output is an input, and each appears whole or not at all.
"""

import os
import stat
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from limonite.base.files import cannot_write, write_whole
from limonite.driver.job import C_LIBRARIES, STDOUT, Emit, Job
from limonite.driver.options.flags import UsageError

_SUFFIXES = {
    Emit.DEP_INFO: ".d",
    Emit.METADATA: ".rmeta",
    Emit.MIR: ".mir",
    Emit.LLVM_IR: ".ll",
    Emit.ASM: ".s",
    Emit.C: ".c",
    Emit.OBJ: ".o",
    Emit.PYTHON: ".json",
    Emit.LINK: "",
    Emit.CDYLIB: ".so",
    Emit.DYLIB: ".so",
    Emit.STATICLIB: ".a",
}
_FLAG_KINDS = [kind for kind in Emit if kind not in C_LIBRARIES]
_TEXT_KINDS = (Emit.DEP_INFO, Emit.MIR, Emit.LLVM_IR, Emit.ASM, Emit.C)
_UNSUPPORTED_KINDS = ("llvm-bc", "thin-link-bitcode")


def requested_outputs(lists: list[str], crate_types: list[str]) -> dict[Emit, Path | None]:
    """What the `--emit` flags ask for, with the paths that they give."""
    requested: dict[Emit, Path | None] = {}
    for entry in ",".join(lists or [Emit.LINK]).split(","):
        kind, _, path = entry.partition("=")
        if kind in _UNSUPPORTED_KINDS:
            raise UsageError(f"limonite does not support `--emit={kind}` yet")
        if kind not in _FLAG_KINDS:
            raise UsageError(f"`--emit` takes {', '.join(_FLAG_KINDS)}, not `{kind}`")
        kinds = [Emit(kind)]
        if kind == Emit.LINK:
            kinds = [Emit(each) if each in C_LIBRARIES else Emit.LINK for each in crate_types]
        if path and len(kinds) > 1:
            raise UsageError(f"`--emit={entry}` names one file, but there are several crate types")
        requested |= dict.fromkeys(kinds, _path(path) if path else None)
    return requested


def default_name(kind: Emit, stem: str, crate: str, crate_type: str, extra: str) -> str:
    """`stem` is the crate's name as the input file spells it, which may be with `-`."""
    if kind is Emit.METADATA or kind in C_LIBRARIES:
        return f"lib{crate}{extra}{_SUFFIXES[kind]}"
    if kind is Emit.LINK and crate_type != "bin":
        return f"lib{crate}{extra}.{'rlib' if crate_type == 'lib' else 'so'}"
    return f"{stem}{extra}{_SUFFIXES[kind]}"


def place_outputs(
    requested: dict[Emit, Path | None],
    output: str | None,
    folder: str | None,
    name_of: Callable[[Emit], str],
    warn: Callable[[str], None],
) -> dict[Emit, Path]:
    unnamed = [kind for kind, path in requested.items() if path is None]
    if output is None:
        placed = {kind: Path(folder or "", name_of(kind)) for kind in unnamed}
    elif len(unnamed) > 1:
        if output == "-":
            raise UsageError("only one output can go to stdout")
        warn("there are several outputs, so each takes its own extension after the name in `-o`")
        stem = Path(output).parent / Path(output).stem
        placed = {kind: Path(f"{stem}{_SUFFIXES[kind]}") for kind in unnamed}
    else:
        placed = {kind: _path(output) for kind in unnamed}
    if output is not None and folder is not None:
        warn("`-o` overrides `--out-dir`")
    return {kind: path or placed[kind] for kind, path in requested.items()}


def check_outputs(outputs: dict[Emit, Path], source: str) -> None:
    """Finds now what would otherwise fail, or do harm, at the end of a long compilation."""
    for kind, path in outputs.items():
        if path == STDOUT:
            is_linked = kind is Emit.LINK or kind in C_LIBRARIES
            if is_linked or (kind not in _TEXT_KINDS and sys.stdout.isatty()):
                raise UsageError(f"the `{kind}` output is binary, and needs a file")
        elif path.is_dir():
            raise UsageError(f"the output `{path}` is a directory")
        elif not path.parent.is_dir():
            raise UsageError(f"cannot write `{path}`: there is no directory `{path.parent}`")
        elif source and path.exists() and path.samefile(source):
            raise UsageError(f"the output `{path}` would overwrite the input file")


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[str]) -> None:
    """Which files a crate reads is known only after expansion, too late for `check_outputs`."""
    read = {_identity(path) for path in inputs} - {None}
    for path in outputs:
        if _identity(path) in read:
            raise UsageError(f"the output `{path}` would overwrite an input file")


def deliver(job: Job, products: dict[Emit, bytes], inputs: Iterable[str]) -> None:
    """Writes the outputs. `inputs` are the paths of the files that they were made from."""
    spare_inputs([job.outputs[kind] for kind in products], inputs)
    for kind, contents in products.items():
        path = job.outputs[kind]
        is_linked = kind is Emit.LINK or kind in C_LIBRARIES
        # A linker replaces a symbolic link, but other outputs go through it, as to `/dev/stdout`.
        if (path.exists() and not path.is_file()) or (path.is_symlink() and not is_linked):
            _write_through(path, contents)
        else:
            is_code = kind in (Emit.CDYLIB, Emit.DYLIB) or (
                kind is Emit.LINK and not job.options.makes_crate_file
            )
            write_whole(path, contents, is_code)


def _identity(path: str | Path) -> tuple[int, int] | None:
    """Of a regular file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _write_through(path: Path, contents: bytes) -> None:
    try:
        path.write_bytes(contents)
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise cannot_write(path, failure) from failure


def _path(word: str) -> Path:
    return STDOUT if word == "-" else Path(word)
