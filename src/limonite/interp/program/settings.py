"""What one run of the interpreter was asked to check and to allow."""

from __future__ import annotations

from limonite.base.options import Checks


class Settings(Checks, frozen=True, kw_only=True):
    arguments: tuple[str, ...] = ()  # the program's name first
    environment: dict[str, str] = {}
    weak_memory: bool = True
    isolated: bool = True
    spurious_failure_rate: float = 0.8  # of `compare_exchange_weak`
    stdin: bytes | None = None  # None: the host's
    capture: bool = False  # whether its output goes to the `Outcome`, rather than the host's
    step_limit: int | None = None  # calls, and turns of loops
    time_limit: float | None = None  # seconds of the processor's time
    hook_library: bool = False  # whether a step hook hears of the library's code too
