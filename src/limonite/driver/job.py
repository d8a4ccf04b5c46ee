"""One compilation, as the commands hand it to the pipeline.

Invariant: every default has been applied, and every output has its final path.
"""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from limonite.base.options import Options
from limonite.base.source import SourceFile

STDOUT = Path("/dev/stdout")  # the path of an output that was asked for as `-`


class Emit(StrEnum):
    DEP_INFO = "dep-info"
    METADATA = "metadata"
    MIR = "mir"
    LLVM_IR = "llvm-ir"
    ASM = "asm"
    C = "c"  # the whole program, with the library
    OBJ = "obj"
    PYTHON = "python"  # a library's `Surface`, from which `extension` makes a module
    LINK = "link"  # an executable, or a crate file when `options.makes_crate_file`
    # What `--emit=link` means for the crate types of these names.
    CDYLIB = "cdylib"
    DYLIB = "dylib"
    STATICLIB = "staticlib"


C_LIBRARIES = (Emit.CDYLIB, Emit.DYLIB, Emit.STATICLIB)


class Job(Struct, frozen=True, kw_only=True):
    options: Options
    # The crate root, with its text already read. Its `path` is empty when it came from stdin.
    source: SourceFile
    # Empty when the crate is only to be checked.
    outputs: dict[Emit, Path]
    # `--extern name=path`. Without a path, the crate is looked for in the `-L` folders.
    externs: dict[str, Path | None] = {}
    needs_library: bool = True  # false for a `#![no_core]` crate
    log: dict[str, int] = {}  # `LIMONITE_LOG`: the level at which each part is traced
    incremental: Path | None = None  # the folder that keeps work for the next compilation
    statistics: frozenset[str] = frozenset()  # "time-passes", "query-stats"
