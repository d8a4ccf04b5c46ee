"""What one run of the interpreter was asked to check and to allow."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct


class Aliasing(StrEnum):
    NONE = "none"
    STACKED = "Stacked Borrows"
    TREE = "Tree Borrows"


class Settings(Struct, frozen=True, kw_only=True):
    arguments: tuple[str, ...] = ()  # the program's name first
    environment: dict[str, str] = {}
    seed: int = 0
    aliasing: Aliasing = Aliasing.STACKED
    validation: bool = True
    alignment: bool = True
    races: bool = True
    weak_memory: bool = True
    leaks: bool = True
    strict_provenance: bool = False
    isolated: bool = True
    preemption_rate: float = 0.01  # the chance of a switch of threads after each block
    fixed_schedule: bool = False  # threads take turns in order
    spurious_failure_rate: float = 0.8  # of `compare_exchange_weak`
    processors: int = 1
    stdin: bytes | None = None  # None: the host's
    capture: bool = False  # whether its output goes to the `Outcome`, rather than the host's
    step_limit: int | None = None  # calls, and turns of loops
    time_limit: float | None = None  # seconds of the processor's time
    hook_library: bool = False  # whether a step hook hears of the library's code too
