"""The options that change machine code.

Invariant: two instances lowered under equal profiles behave alike, so a profile keys the cache.
"""

from msgspec import Struct

from limonite.base.ids import CrateId
from limonite.base.options import CodeSettings, DebugLevel, Tuning
from limonite.crates.api import crate_info
from limonite.hir.queries import linked_crates
from limonite.query import Db, query


class Profile(Struct, frozen=True, kw_only=True):
    backend: str
    opt_level: int
    ub_checks: bool = False
    overflow_checks: bool = False
    unwinds: bool = True
    cpu: str = "x86-64"
    features: tuple[str, ...] = ()
    tuning: tuple[Tuning, ...] = ()
    # Whether the code may be part of a shared library. That of the cache always may.
    shared: bool = False
    # Those of alloc and std that the program does without. The linker may keep any part of a cached
    # object, so such a program cannot use one that holds their code.
    lacks: tuple[str, ...] = ()
    describes_library: bool = False  # to debuggers, even in the cache
    is_checked: bool = False  # for undefined behaviour; see `sanitize`

    @property
    def key(self) -> str:
        switches = f"{self.ub_checks:d}{self.overflow_checks:d}{self.unwinds:d}"
        switches += "g" * self.describes_library + "c" * self.is_checked
        level = f"O{self.opt_level}-{switches}"
        return ",".join([self.backend, level, self.cpu, *self.features, *self.tuning, *self.lacks])


def library_profile(program: Profile) -> Profile:
    """As rustc ships its library: optimised, unchecked, and fit for either panic strategy."""
    return Profile(
        backend=program.backend,
        opt_level=0 if program.is_checked else 3,
        is_checked=program.is_checked,
        lacks=program.lacks,
        describes_library=program.describes_library,
    )


@query
def settings_of(db: Db, crate: CrateId) -> CodeSettings:
    if crate in db.stored_crates:
        return CodeSettings()
    return db.options.code_settings if crate == db.local_crate else crate_info(db, crate).settings


def profile_of(db: Db, crate: CrateId, backend: str) -> Profile:
    """For the code of one of the user's crates, as a part of the local one."""
    settings, crates = settings_of(db, crate), linked_crates(db)
    # An optimiser assumes what the checks test, and `ub_checks` would panic before they report.
    is_checked = db.options.checks is not None
    lacks_builtins = "no_builtins" in crate_info(db, crate).attributes
    return Profile(
        backend=backend,
        opt_level=0 if is_checked else settings.opt_level,
        ub_checks=settings.debug_assertions and not is_checked,
        is_checked=is_checked,
        overflow_checks=settings.overflow_checks,
        unwinds=db.options.panic == "unwind",  # no panic unwinds unless the runtime starts it
        cpu=settings.target_cpu,
        features=settings.target_features,
        tuning=settings.tuning + (Tuning.NO_BUILTINS,) * lacks_builtins,
        shared=db.options.crate_type != "bin",
        lacks=tuple([each for each in ("alloc", "std") if each not in crates]),
        describes_library=db.options.debuginfo is DebugLevel.LIBRARY and backend == "llvm",
    )
