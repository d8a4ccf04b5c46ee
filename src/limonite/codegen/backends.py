"""The back ends, by the name that `-Z codegen-backend` takes.

Invariant: a back end is imported only when it is chosen.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec
from shutil import which

from limonite.codegen.builder import Module
from limonite.codegen.profile import Profile


def _llvm(name: str, profile: Profile, separable: bool) -> Module:
    from limonite.codegen.llvm.module import LlvmModule

    return LlvmModule(name, profile, separable)


def _gcc(name: str, profile: Profile, separable: bool) -> Module:
    from limonite.codegen.gcc.module import GccModule

    return GccModule(name, profile, separable)


def _cranelift(name: str, profile: Profile, separable: bool) -> Module:
    from limonite.codegen.cranelift.module import CraneliftModule

    return CraneliftModule(name, profile, separable)


BACKENDS: dict[str, Callable[[str, Profile, bool], Module]] = {
    "llvm": _llvm,
    "cranelift": _cranelift,
    "gcc": _gcc,
}


def new_module(name: str, profile: Profile, separable: bool) -> Module:
    """With `separable`, the linker must be able to drop any function or constant by itself."""
    return BACKENDS[profile.backend](name, profile, separable)


def missing_requirement(backend: str) -> str | None:
    """What to install, if this machine cannot run the back end."""
    if backend == "gcc" and which("gcc") is None:
        return "the GCC back end needs the program `gcc`, which is not on the PATH"
    if backend == "cranelift" and find_spec("cranelift") is None:
        return "the Cranelift back end needs an extra package: pip install 'limonite[cranelift]'"
    if backend == "cranelift" and which("as") is None:
        return "the Cranelift back end needs the assembler `as`, which is not on the PATH"
    return None
