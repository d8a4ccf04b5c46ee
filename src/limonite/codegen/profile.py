"""The options that change machine code.

Invariant: two instances lowered under equal profiles behave alike, so a profile keys the cache.
"""

from msgspec import Struct

from limonite.base.ids import CrateId
from limonite.base.options import Options


class Profile(Struct, frozen=True, kw_only=True):
    backend: str
    opt_level: int
    ub_checks: bool = False
    overflow_checks: bool = False
    unwinds: bool = True
    cpu: str = "x86-64"
    features: tuple[str, ...] = ()
    # Whether the code may be part of a shared library. That of the cache always may.
    shared: bool = False
    # Those of alloc and std that the program does without. The linker may keep any part of a cached
    # object, so such a program cannot use one that holds their code.
    lacks: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        switches = f"{self.ub_checks:d}{self.overflow_checks:d}{self.unwinds:d}"
        level = f"O{self.opt_level}-{switches}"
        return ",".join([self.backend, level, self.cpu, *self.features, *self.lacks])


def library_profile(program: Profile) -> Profile:
    """As rustc ships its library: optimised, unchecked, and fit for either panic strategy."""
    return Profile(backend=program.backend, opt_level=3, lacks=program.lacks)


def profile_of(options: Options, crates: tuple[CrateId, ...]) -> Profile:
    return Profile(
        backend=options.backend,
        opt_level=options.opt_level,
        ub_checks=options.debug_assertions,
        overflow_checks=options.overflow_checks,
        unwinds=options.panic == "unwind",
        cpu=options.target_cpu,
        features=options.target_features,
        shared=options.crate_type != "bin",
        lacks=tuple([crate for crate in ("alloc", "std") if crate not in crates]),
    )
