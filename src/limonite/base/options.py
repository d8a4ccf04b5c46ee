"""What one compilation was asked to do.

Invariant: fixed before the first query runs. Only `driver` knows how a command line spells them.
"""

from msgspec import Struct

# A `cfg` name and its value: ("unix", None) or ("target_os", "linux").
Cfg = tuple[str, str | None]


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
    debuginfo: bool = False  # line tables
    target_cpu: str = "x86-64"
    target_features: tuple[str, ...] = ()
    search_paths: tuple[str, ...] = ()
    native_libraries: tuple[str, ...] = ()
    link_args: tuple[str, ...] = ()
    linker: str = "cc"
    cap_lints: str | None = None
    validate_mir: bool = False

    @property
    def makes_crate_file(self) -> bool:
        """Whether the product is for other crates to use, rather than to be run."""
        return self.crate_type == "lib" or self.harness == "proc-macro"
