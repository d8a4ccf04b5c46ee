"""From LLVM's text to machine code.

Invariant: the bytes depend on the text and the profile alone, however many threads are compiling.
"""

from __future__ import annotations

import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum

import msgspec

from limonite.base.options import Tuning
from limonite.codegen.builder import AssemblyError
from limonite.codegen.llvm import binding
from limonite.codegen.llvm.spelling import feature_list
from limonite.codegen.profile import Profile


class Product(StrEnum):
    IR = "ir"  # after optimisation
    ASSEMBLY = "assembly"
    OBJECT = "object"


class _Switches:
    """LLVM's options hold for the whole process, so threads that differ about them take turns."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._values: dict[str, bool] = {}
        self._users = 0

    @contextmanager
    def set_to(self, values: dict[str, bool]) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._values == values or not self._users)
            if self._values != values:
                binding.set_options([f"-{name}={value:d}" for name, value in values.items()])
                self._values = values
            self._users += 1
        try:
            yield
        finally:
            with self._changed:
                self._users -= 1
                self._changed.notify_all()


_SWITCHES = _Switches()
_IDLE_MACHINES: defaultdict[tuple[str, str, int], list[int]] = defaultdict(list)


def compile_text(
    text: str, profile: Profile, product: Product, has_assembly: bool = False
) -> bytes:
    tuning = profile.tuning
    is_for_speed = profile.opt_level >= 2 and Tuning.SMALL not in tuning
    switches = {
        # Intel's Skylake family decodes a jump afresh each time if it touches a 32-byte boundary,
        # which can slow a hot loop by half. Assembly may count on its own lengths.
        "x86-branches-within-32B-boundaries": is_for_speed and not has_assembly,
        "vectorize-loops": Tuning.NO_LOOP_VECTORS not in tuning and Tuning.SMALLEST not in tuning,
        "vectorize-slp": is_for_speed and Tuning.NO_SLP_VECTORS not in tuning,
        "generate-arange-section": True,  # gdb finds the type of a trait object only by that
    }
    with (
        _SWITCHES.set_to(switches),
        _machine(profile) as machine,
        closing(binding.ParsedModule(text)) as module,
    ):
        if profile.opt_level and Tuning.NO_PASSES not in tuning:
            module.optimise(machine, profile.opt_level, unrolls=Tuning.SMALL not in tuning)
        if product is Product.IR:
            return module.listing()
        return module.emit(machine, as_object=product is Product.OBJECT)


@contextmanager
def _machine(profile: Profile) -> Iterator[int]:
    """Making one takes longer than compiling a small function."""
    key = profile.cpu, feature_list(profile.features), profile.opt_level
    idle = _IDLE_MACHINES[key]
    try:
        machine = idle.pop()
    except IndexError:
        machine = binding.target_machine(*key)
    yield machine
    idle.append(machine)


def compile_apart(
    text: str, profile: Profile, product: Product, has_assembly: bool = False
) -> bytes:
    """In a process of its own, since LLVM ends the process when assembly is wrong."""
    binding.llvm()  # if LLVM cannot be had, this says why
    start = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _serve; _serve()"
    request = msgspec.msgpack.encode((text, profile, product, has_assembly))
    done = subprocess.run(
        [sys.executable, "-c", start], input=request, capture_output=True, check=False
    )
    if done.returncode:
        raise AssemblyError(done.stderr.decode(errors="replace"))
    return done.stdout


def _serve() -> None:
    request = msgspec.msgpack.decode(
        sys.stdin.buffer.read(), type=tuple[str, Profile, Product, bool]
    )
    sys.stdout.buffer.write(compile_text(*request))
