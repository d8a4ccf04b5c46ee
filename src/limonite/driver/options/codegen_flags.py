"""The meaning of `-C` options.

Invariant: an option that can change the output is honoured or refused; the last of a name wins.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec import Struct

from limonite.base.options import DebugLevel, Tuning
from limonite.base.target_features import KNOWN_FEATURES
from limonite.driver.options.flags import UsageError
from limonite.driver.options.processors import known_processors, this_processor

T = TypeVar("T")

_OPT_LEVELS = {"0": 0, "1": 1, "2": 2, "3": 3, "s": 2, "z": 2}
_SIZE_LEVELS = {"s": (Tuning.SMALL,), "z": (Tuning.SMALL, Tuning.SMALLEST)}
_YES, _NO = ("", "y", "yes", "on", "true"), ("n", "no", "off", "false")
_SWITCH = {**dict.fromkeys(_YES, True), **dict.fromkeys(_NO, False)}
_DEBUGINFO = {
    **dict.fromkeys(("0", "none"), DebugLevel.NONE),
    "line-directives-only": DebugLevel.OWN_LINES,
    **dict.fromkeys(("1", "line-tables-only", "limited"), DebugLevel.LINES),
    **dict.fromkeys(("2", "full"), DebugLevel.FULL),
}
_COLLAPSED = {**dict.fromkeys(_YES, "all"), **dict.fromkeys(_NO, "none"), "external": "external"}
_LTO = {**_SWITCH, "fat": True, "thin": True}
_STRIP = {"none": (), "debuginfo": ("-Wl,--strip-debug",), "symbols": ("-Wl,--strip-all",)}
_RELRO = {"full": (), "partial": ("-Wl,-z,lazy",), "off": ("-Wl,-z,lazy,-z,norelro",)}
# Whether each gives an executable at a fixed address. The code is position-independent in all.
RELOCATION_MODELS = {
    "static": True,
    "pic": False,
    "pie": False,
    "dynamic-no-pic": True,
    "default": False,
}
# Each switch, with the value that asks for its tuning.
_TUNINGS = {
    "force-frame-pointers": (True, Tuning.FRAME_POINTERS),
    "jump-tables": (False, Tuning.NO_JUMP_TABLES),
    "no-prepopulate-passes": (True, Tuning.NO_PASSES),
    "no-redzone": (True, Tuning.NO_RED_ZONE),
    "no-vectorize-loops": (True, Tuning.NO_LOOP_VECTORS),
    "no-vectorize-slp": (True, Tuning.NO_SLP_VECTORS),
}
HONOURED = frozenset({
    "collapse-macro-debuginfo", "debug-assertions", "debuginfo", "extra-filename", "incremental",
    "link-arg", "link-args", "linker", "lto", "metadata", "opt-level", "overflow-checks", "panic",
    "relocation-model", "relro-level", "strip", "target-cpu", "target-feature", *_TUNINGS,
})  # fmt: skip
# Whatever these say is met already: a crate is optimised as a whole, unwinding tables are always
# written, no Rust library is loaded at run time, or they are for other targets.
_MET = frozenset({
    "codegen-units", "control-flow-guard", "default-linker-libraries", "dlltool", "embed-bitcode",
    "force-unwind-tables", "linker-plugin-lto", "prefer-dynamic", "rpath",
    "unsafe-allow-abi-mismatch",
})  # fmt: skip
_RETIRED = ("ar", "inline-threshold", "no-stack-check", "soft-float")
# rustc's other options, each with the values that describe what limonite does anyway.
_FIXED: dict[str, tuple[str, ...]] = {
    "code-model": ("small",),
    "instrument-coverage": _NO,
    "link-dead-code": _NO,
    "link-self-contained": (*_NO, "-linker"),
    "linker-features": ("-lld",),
    "linker-flavor": ("gcc",),
    "llvm-args": ("",),
    "passes": ("",),
    "profile-generate": (),
    "profile-use": (),
    "remark": (),
    "save-temps": _NO,
    "symbol-mangling-version": ("legacy",),
}
_FIXED_WITH_DEBUGINFO = {"dwarf-version": ("4",), "split-debuginfo": ("off",)}
_OPTIONS = HONOURED | _MET | {*_RETIRED, *_FIXED, *_FIXED_WITH_DEBUGINFO}
_STATIC_RUNTIME = "crt-static"


class CodegenFlags(Struct, frozen=True, kw_only=True):
    opt_level: int
    debug_assertions: bool
    debuginfo: DebugLevel
    collapsed_macros: str
    overflow_checks: bool
    panic: str
    target_cpu: str
    target_features: tuple[str, ...]  # the processor's own first
    tuning: tuple[Tuning, ...]
    static_runtime: bool
    fixed_address: bool
    lto: bool
    linker: str
    link_flags: tuple[str, ...]
    link_args: tuple[str, ...]
    metadata: str
    extra_filename: str
    incremental: str  # a folder, or empty


class _Given(defaultdict[str, list[str]]):
    """The values of each option, in order."""

    def last(self, name: str, default: str) -> str:
        return self[name][-1] if self[name] else default

    def choice(self, name: str, meanings: Mapping[str, T], default: T) -> T:
        for value in self[name]:
            if value not in meanings:
                expected = ", ".join([f"`{each}`" for each in meanings if each])
                raise UsageError(f"`-C {name}` takes one of {expected}, not `{value}`")
        return meanings[self[name][-1]] if self[name] else default


def read_codegen_flags(words: list[str], warn: Callable[[str], None]) -> CodegenFlags:
    given = _by_name(words, warn)
    opt_level = given.choice("opt-level", _OPT_LEVELS, 0)
    debug_assertions = given.choice("debug-assertions", _SWITCH, opt_level == 0)
    debuginfo = given.choice("debuginfo", _DEBUGINFO, DebugLevel.NONE)
    panic = given.choice("panic", {"unwind": "unwind", "abort": "abort"}, "unwind")
    _refuse_unsupported(given, _FIXED | _FIXED_WITH_DEBUGINFO if debuginfo else _FIXED)
    _check_idle_options(given)
    cpu, cpu_features = _processor(given.last("target-cpu", "x86-64"))
    changes = [each for each in ",".join(given["target-feature"]).split(",") if each]
    return CodegenFlags(
        opt_level=opt_level,
        debug_assertions=debug_assertions,
        overflow_checks=given.choice("overflow-checks", _SWITCH, debug_assertions),
        debuginfo=debuginfo,
        collapsed_macros=given.choice("collapse-macro-debuginfo", _COLLAPSED, "external"),
        panic=panic,
        target_cpu=cpu,
        target_features=(*cpu_features, *_features(changes, warn)),
        tuning=_tuning(given),
        # As with rustc, `+` wins here whatever the order.
        static_runtime=f"+{_STATIC_RUNTIME}" in changes,
        lto=given.choice("lto", _LTO, False),
        fixed_address=given.choice("relocation-model", RELOCATION_MODELS, False),
        linker=given.last("linker", "cc"),
        link_flags=(*given.choice("strip", _STRIP, ()), *given.choice("relro-level", _RELRO, ())),
        link_args=tuple(given["link-arg"]),
        metadata=" ".join(sorted(set(" ".join(given["metadata"]).split()))),
        extra_filename=given.last("extra-filename", ""),
        incremental=given.last("incremental", ""),
    )


def _by_name(words: list[str], warn: Callable[[str], None]) -> _Given:
    given = _Given(list)
    for word in words:
        name, _, value = word.partition("=")
        name = name.replace("_", "-")
        if name not in _OPTIONS:
            raise UsageError(f"unknown codegen option `{name}`")
        if name in _RETIRED:
            warn(f"`-C {name}` is deprecated, and does nothing")
        elif name == "link-args":
            given["link-arg"] += value.split()
        else:
            given[name].append(value)
    return given


def _refuse_unsupported(given: _Given, fixed: dict[str, tuple[str, ...]]) -> None:
    for name, values in fixed.items():
        if given[name] and (value := given[name][-1]) not in values:
            raise UsageError(f"limonite does not support `-C {name}{value and '='}{value}`")


def _check_idle_options(given: _Given) -> None:
    """They change nothing, but a build that rustc would refuse is refused."""
    for name in ("default-linker-libraries", "force-unwind-tables", "prefer-dynamic", "rpath"):
        given.choice(name, _SWITCH, False)
    given.choice("control-flow-guard", {**_SWITCH, "checks": True, "nochecks": True}, False)
    given.choice("dwarf-version", dict.fromkeys("2345"), None)
    given.choice("split-debuginfo", dict.fromkeys(("off", "packed", "unpacked")), None)
    units = given.last("codegen-units", "1")
    if not units.isdecimal() or not int(units):
        raise UsageError(f"`-C codegen-units` takes a number from 1, not `{units}`")
    has_bitcode = given.choice("embed-bitcode", _SWITCH, True)
    if given.choice("lto", _LTO, False) and not has_bitcode:
        raise UsageError("`-C lto` cannot be used with `-C embed-bitcode=no`")


def _tuning(given: _Given) -> tuple[Tuning, ...]:
    asked = [
        tuning
        for name, (value, tuning) in _TUNINGS.items()
        if given.choice(name, _SWITCH, not value) == value
    ]
    return (*_SIZE_LEVELS.get(given.last("opt-level", ""), ()), *asked)


def _processor(name: str) -> tuple[str, list[str]]:
    if name == "x86-64":
        return name, []
    if name == "native":
        return this_processor()
    if (features := known_processors().get(name)) is None:
        raise UsageError(f"`{name}` is not a processor of this target (see `--print target-cpus`)")
    return name, features


def _features(changes: list[str], warn: Callable[[str], None]) -> list[str]:
    accepted = []
    for change in changes:
        if change in ("-sse", "-sse2", "-x87", "+soft-float"):
            raise UsageError(f"the target's calling convention does not allow `{change}`")
        if not change.startswith(("+", "-")):
            warn(f"ignoring the target feature `{change}`, which does not start with `+` or `-`")
        elif change[1:] != _STATIC_RUNTIME:
            if change[1:] not in KNOWN_FEATURES:
                warn(f"`{change[1:]}` is not a stable target feature; LLVM is given it as it is")
            accepted.append(change)
    return accepted
