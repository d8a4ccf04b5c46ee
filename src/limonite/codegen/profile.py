"""The options that change machine code.

Invariant: two instances lowered under equal profiles behave alike, so a profile keys the cache.
"""

from msgspec import Struct

from limonite.base.options import Options

# The name by which every function that has clean-up code finds the unwinder's callback.
PERSONALITY = "rust_eh_personality"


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

    @property
    def key(self) -> str:
        switches = f"{self.ub_checks:d}{self.overflow_checks:d}{self.unwinds:d}"
        return ",".join([self.backend, f"O{self.opt_level}-{switches}", self.cpu, *self.features])


def library_profile(backend: str) -> Profile:
    """As rustc ships its library: optimised, unchecked, and fit for either panic strategy."""
    return Profile(backend=backend, opt_level=3)


def profile_of(options: Options) -> Profile:
    return Profile(
        backend=options.backend,
        opt_level=options.opt_level,
        ub_checks=options.debug_assertions,
        overflow_checks=options.overflow_checks,
        unwinds=options.panic == "unwind",
        cpu=options.target_cpu,
        features=options.target_features,
        shared=options.crate_type != "bin",
    )
