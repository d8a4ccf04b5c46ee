"""The back ends, by the name that `-Z codegen-backend` takes.

Invariant: a back end is imported only when it is chosen.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.codegen.builder import Module
from limonite.codegen.profile import Profile


def _llvm(name: str, profile: Profile, separable: bool) -> Module:
    from limonite.codegen.llvm.module import LlvmModule

    return LlvmModule(name, profile, separable)


BACKENDS: dict[str, Callable[[str, Profile, bool], Module]] = {"llvm": _llvm}


def new_module(name: str, profile: Profile, separable: bool) -> Module:
    """With `separable`, the linker must be able to drop any function or constant by itself."""
    return BACKENDS[profile.backend](name, profile, separable)
