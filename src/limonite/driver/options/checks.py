"""The `-Zmiri-` flags, and those of them that `-Z sanitizer=undefined` takes.

Invariant: a flag that the sanitizer cannot honour is an error.
"""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from limonite.base.options import Aliasing, Checks
from limonite.driver.options.flags import UsageError, unstable_options

PREFIX = "-Zmiri-"
SANITIZER = "undefined"
MISPLACED = f"the `{PREFIX}` flags are for `limonite interpret` and `--sanitize`"
BOTH_ENGINES = "the interpreter has the sanitizer's checks already: choose one of them"
SWITCHES: dict[str, dict[str, Any]] = {
    "tree-borrows": {"aliasing": Aliasing.TREE},
    "disable-stacked-borrows": {"aliasing": Aliasing.NONE},
    "disable-validation": {"validation": False},
    "disable-alignment-check": {"alignment": False},
    "disable-data-race-detector": {"races": False},
    "disable-isolation": {"isolated": False},
    "ignore-leaks": {"leaks": False},
    "strict-provenance": {"strict_provenance": True},
    "permissive-provenance": {"strict_provenance": False},
    "deterministic-concurrency": {
        "preemption_rate": 0.0,
        "fixed_schedule": True,
        "spurious_failure_rate": 0.0,
        "weak_memory": False,
    },
    "fixed-schedule": {"fixed_schedule": True},
    "disable-weak-memory-emulation": {"weak_memory": False},
}
# The setting, how to read its value, and the least and greatest that it may be.
NUMBERS: dict[str, tuple[str, Callable[[str], float], float, float]] = {
    "seed": ("seed", int, 0, 2**64 - 1),
    "preemption-rate": ("preemption_rate", float, 0, 1),
    "compare-exchange-weak-failure-rate": ("spurious_failure_rate", float, 0, 1),
    "num-cpus": ("processors", int, 1, 1024),
}
# The interpreter's other settings, as they always are for a program that really runs.
_NATIVE = {"isolated": False, "weak_memory": False, "spurious_failure_rate": 0.0}
_PREEMPTION_RATE = 0.001  # real threads are slow to switch


def number(name: str, text: str) -> dict[str, float]:
    setting, parse, least, greatest = NUMBERS[name]
    try:
        if least <= parse(text) <= greatest:
            return {setting: parse(text)}
    except ValueError:
        pass
    raise UsageError(f"`{PREFIX}{name}` takes a number from {least} to {greatest}, not `{text}`")


def sanitizer_checks(arguments: Namespace) -> Checks | None:
    """None without the sanitizer. `limonite` has taken its `-Zmiri-` flags out of the `-Z` ones."""
    flags = [word.removeprefix("miri-") for word in arguments.unstable if word.startswith("miri-")]
    sanitizer = unstable_options(arguments).get("sanitizer")
    is_interpreted = getattr(arguments, "interpret", False)
    if not is_interpreted:
        flags += getattr(arguments, "miri_flags", None) or []
    if sanitizer is None:
        if flags and not is_interpreted:
            raise UsageError(MISPLACED)
        return None
    if sanitizer != SANITIZER:
        raise UsageError(f"`-Z sanitizer` takes {SANITIZER}, not `{sanitizer}`")
    if is_interpreted:
        raise UsageError(BOTH_ENGINES)
    chosen: dict[str, Any] = {}
    for flag in flags:
        name, _, value = flag.partition("=")
        asked = number(name, value) if name in NUMBERS else SWITCHES.get(flag)
        if asked is None or any([asked[key] != _NATIVE[key] for key in asked.keys() & _NATIVE]):
            raise UsageError(
                f"the sanitizer does not take `{PREFIX}{flag}` (see `limonite run --help`)"
            )
        chosen |= asked
    if "preemption_rate" not in chosen:
        chosen |= {"preemption_rate": _PREEMPTION_RATE, "preempts_less_later": True}
    return Checks(**{key: value for key, value in chosen.items() if key not in _NATIVE})
