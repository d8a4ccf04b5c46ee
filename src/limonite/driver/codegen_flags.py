"""The meaning of `-C` options.

Invariant: an option is honoured, or is only a hint, or draws a warning, or is an error;
the last of a name wins.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec import Struct

from limonite.base.target_features import KNOWN_FEATURES
from limonite.driver.flags import UsageError

T = TypeVar("T")

_OPT_LEVELS = {"0": 0, "1": 1, "2": 2, "3": 3, "s": 2, "z": 2}
_YES, _NO = ("", "y", "yes", "on", "true"), ("n", "no", "off", "false")
_SWITCH = {**dict.fromkeys(_YES, True), **dict.fromkeys(_NO, False)}
_SOME_DEBUGINFO = ("1", "2", "line-directives-only", "line-tables-only", "limited", "full")
_DEBUGINFO = {"0": False, "none": False, **dict.fromkeys(_SOME_DEBUGINFO, True)}
_STRIP = {"none": (), "debuginfo": ("-Wl,--strip-debug",), "symbols": ("-Wl,--strip-all",)}

_HONOURED = frozenset({
    "debug-assertions", "debuginfo", "extra-filename", "incremental", "link-arg", "link-args",
    "linker", "metadata", "opt-level", "overflow-checks", "panic", "strip", "target-cpu",
    "target-feature",
})  # fmt: skip
# Hints about how to go about the work, which cannot change what the program does.
# Every program is optimised as a whole, whatever is said about link-time optimisation.
_HINTS = ("codegen-units", "embed-bitcode", "linker-plugin-lto", "lto", "prefer-dynamic")
# rustc's other options, each with the values that describe what limonite does anyway.
_FIXED: dict[str, tuple[str, ...]] = {
    "code-model": ("small",),
    "collapse-macro-debuginfo": (),
    "control-flow-guard": _NO,
    "default-linker-libraries": (),
    "dwarf-version": (),
    "force-frame-pointers": _NO,
    "force-unwind-tables": (),
    "instrument-coverage": _NO,
    "jump-tables": _YES,
    "link-dead-code": _NO,
    "link-self-contained": _NO,
    "linker-features": (),
    "linker-flavor": ("gcc",),
    "llvm-args": (),
    "no-prepopulate-passes": (),
    "no-redzone": _NO,
    "no-vectorize-loops": (),
    "no-vectorize-slp": (),
    "passes": (),
    "profile-generate": (),
    "profile-use": (),
    "relocation-model": ("pic",),
    "relro-level": (),
    "remark": (),
    "rpath": _NO,
    "save-temps": _NO,
    "split-debuginfo": ("off",),
    "symbol-mangling-version": (),
}

# The features of each microarchitecture level of the x86-64 psABI.
_LEVEL_2 = ("cmpxchg16b", "popcnt", "sse4.2")
_LEVEL_3 = (*_LEVEL_2, "avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
_LEVEL_4 = (*_LEVEL_3, "avx512bw", "avx512cd", "avx512dq", "avx512vl")
_CPU_FEATURES = {"x86-64": (), "x86-64-v2": _LEVEL_2, "x86-64-v3": _LEVEL_3, "x86-64-v4": _LEVEL_4}


class CodegenFlags(Struct, frozen=True, kw_only=True):
    opt_level: int
    debug_assertions: bool
    debuginfo: bool
    overflow_checks: bool
    panic: str
    target_cpu: str
    target_features: tuple[str, ...]  # the processor's own first
    linker: str
    link_args: tuple[str, ...]
    metadata: str
    extra_filename: str
    incremental: str  # a folder, or empty


def read_codegen_flags(words: list[str], warn: Callable[[str], None]) -> CodegenFlags:
    given = _by_name(words, warn)

    def last(name: str, default: str) -> str:
        return given[name][-1] if given[name] else default

    def choice(name: str, meanings: Mapping[str, T], default: T) -> T:
        if not given[name]:
            return default
        if given[name][-1] not in meanings:
            expected = ", ".join([f"`{value}`" for value in meanings if value])
            raise UsageError(f"`-C {name}` takes one of {expected}, not `{given[name][-1]}`")
        return meanings[given[name][-1]]

    if last("opt-level", "") in ("s", "z"):
        warn("limonite does not optimise for size yet, and uses `-C opt-level=2`")
    opt_level = choice("opt-level", _OPT_LEVELS, 0)
    debug_assertions = choice("debug-assertions", _SWITCH, opt_level == 0)
    cpu, cpu_features = _processor(last("target-cpu", "x86-64"), warn)
    return CodegenFlags(
        opt_level=opt_level,
        debug_assertions=debug_assertions,
        overflow_checks=choice("overflow-checks", _SWITCH, debug_assertions),
        debuginfo=choice("debuginfo", _DEBUGINFO, False),
        panic=choice("panic", {"unwind": "unwind", "abort": "abort"}, "unwind"),
        target_cpu=cpu,
        target_features=(*cpu_features, *_features(given["target-feature"], warn)),
        linker=last("linker", "cc"),
        link_args=(*choice("strip", _STRIP, ()), *given["link-arg"]),
        metadata=" ".join(sorted(set(given["metadata"]))),
        extra_filename=last("extra-filename", ""),
        incremental=last("incremental", ""),
    )


def _by_name(words: list[str], warn: Callable[[str], None]) -> defaultdict[str, list[str]]:
    given: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        name, _, value = word.partition("=")
        name = name.replace("_", "-")
        if name == "link-args":
            given["link-arg"] += value.split()
        elif name in _HONOURED:
            given[name].append(value)
        elif name in _HINTS:
            continue
        elif name not in _FIXED:
            raise UsageError(f"unknown codegen option `{name}`")
        elif value not in _FIXED[name]:
            warn(f"limonite does not support `-C {word}` yet, and ignores it")
    return given


def _processor(name: str, warn: Callable[[str], None]) -> tuple[str, list[str]]:
    if name == "native":
        from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

        has = get_host_cpu_features()
        found = [f"+{feature}" for feature in sorted(KNOWN_FEATURES) if has.get(feature)]
        return get_host_cpu_name(), found
    if name not in _CPU_FEATURES:
        warn(f"ignoring the processor `{name}`: limonite knows native, {', '.join(_CPU_FEATURES)}")
        name = "x86-64"
    return name, [f"+{feature}" for feature in _CPU_FEATURES[name]]


def _features(lists: list[str], warn: Callable[[str], None]) -> list[str]:
    changes = []
    for change in ",".join(lists).split(","):
        if change in ("-sse", "-sse2"):
            raise UsageError(f"the target's calling convention needs the feature `{change[1:]}`")
        if change.startswith(("+", "-")) and change[1:] in KNOWN_FEATURES:
            changes.append(change)
        elif change:
            warn(f"ignoring `{change}`, which is not `+` or `-` and a known target feature")
    return changes
