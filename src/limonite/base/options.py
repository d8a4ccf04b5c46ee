"""What one compilation was asked to do.

Invariant: fixed before the first query runs. Only `driver` knows how a command line spells them.
"""

from enum import IntEnum, StrEnum

from msgspec import Struct

from limonite.base.remapping import Remapping

# A `cfg` name and its value: ("unix", None) or ("target_os", "linux").
Cfg = tuple[str, str | None]


class Tuning(StrEnum):
    """A request about the shape of machine code."""

    SMALL = "small"  # `-C opt-level=s`
    SMALLEST = "smallest"  # `z`
    FRAME_POINTERS = "frame-pointers"
    NO_BUILTINS = "no-builtins"  # no call of `memcpy` or its kin may stand in for a loop
    NO_JUMP_TABLES = "no-jump-tables"
    NO_PASSES = "no-passes"
    NO_RED_ZONE = "no-red-zone"
    NO_LOOP_VECTORS = "no-loop-vectors"
    NO_SLP_VECTORS = "no-slp-vectors"


class DebugLevel(IntEnum):
    """What a debugger is told. Each level has all that the one before has."""

    NONE = 0
    OWN_LINES = 1  # of the user's functions; what is inlined into one has the line of its call
    LINES = 2  # and those of the library's code that is compiled with them
    FULL = 3  # and types, and the user's variables
    LIBRARY = 4  # and the lines and variables of all the library, which is compiled again for it


class Aliasing(StrEnum):
    NONE = "none"
    STACKED = "Stacked Borrows"
    TREE = "Tree Borrows"


class Checks(Struct, frozen=True, kw_only=True):
    """What a search for undefined behaviour is to check and to allow, in either engine."""

    seed: int = 0
    aliasing: Aliasing = Aliasing.STACKED
    validation: bool = True
    alignment: bool = True
    races: bool = True
    leaks: bool = True
    strict_provenance: bool = False
    preemption_rate: float = 0.01  # the chance of a switch of threads after each block
    preempts_less_later: bool = False  # once there have been many switches
    fixed_schedule: bool = False  # threads take turns in order
    processors: int = 1


class CodeSettings(Struct, frozen=True, kw_only=True):
    """The options that hold for a crate's code, in whichever program it ends up."""

    opt_level: int = 0
    debug_assertions: bool = False
    overflow_checks: bool = False
    panic: str = "unwind"
    debuginfo: DebugLevel = DebugLevel.NONE
    target_cpu: str = "x86-64"
    target_features: tuple[str, ...] = ()
    tuning: tuple[Tuning, ...] = ()


class Options(Struct, frozen=True, kw_only=True):
    crate_name: str = "main"
    crate_type: str = "bin"  # "bin" or "lib"
    # "test" or "proc-macro" for a "bin" whose `main` the compiler writes.
    harness: str = ""
    metadata: str = ""
    edition: int = 2015
    cfg: frozenset[Cfg] = frozenset()  # complete: the target's, the options' and the user's
    check_cfg: tuple[str, ...] = ()  # as `expected_cfg` reads them
    env: dict[str, str] = {}  # read by `env!` before the process's environment
    stand_ins: dict[str, str] = {}  # by a module's real path: the file that is read in its place
    unstable_features: bool = False  # whether `#![feature]` is allowed
    opt_level: int = 0
    debug_assertions: bool = True
    overflow_checks: bool = True
    panic: str = "unwind"  # or "abort"
    backend: str = "llvm"
    debuginfo: DebugLevel = DebugLevel.NONE
    collapsed_macros: str = "external"  # or "all" or "none": whose code has the line of its call
    target_cpu: str = "x86-64"
    target_features: tuple[str, ...] = ()
    tuning: tuple[Tuning, ...] = ()
    search_paths: tuple[tuple[str, str], ...] = ()  # `-L`: each a kind and a folder
    native_libraries: tuple[str, ...] = ()
    static_runtime: bool = False  # whether an executable holds the C library
    lto: bool = False  # whether optimised crates with the same settings are compiled together
    fixed_address: bool = False  # whether an executable cannot be moved in memory
    link_flags: tuple[str, ...] = ()  # what `-C strip` and its like ask of the linker
    link_args: tuple[str, ...] = ()  # the user's own
    linker: str = "cc"
    link_reports: dict[str, str] = {}  # the topics of `--print` that need a link, with their files
    founds_cache: bool = False  # whether this is the build whose code every later one starts from
    remapping: Remapping = Remapping()
    cap_lints: str | None = None
    only_metadata: bool = False  # whether it is a crate file that nothing will be built from
    validate_mir: bool = False
    checks: Checks | None = None  # with `-Z sanitizer=undefined`

    @property
    def code_settings(self) -> CodeSettings:
        names = CodeSettings.__struct_fields__
        return CodeSettings(**{name: getattr(self, name) for name in names})

    def folders(self, kind: str) -> list[str]:
        """Where to look for a "crate" that is named, a "dependency" of one, or "native" code."""
        return [folder for given, folder in self.search_paths if given in (kind, "all")]

    @property
    def makes_crate_file(self) -> bool:
        """Whether the product is for other crates to use, rather than to be run."""
        return self.crate_type == "lib" or self.harness == "proc-macro"
