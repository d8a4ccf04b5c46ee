"""LLVM's C interface, through ctypes. Nothing else calls LLVM.

Invariant: the long calls release Python's lock, so threads compile side by side. The short ones
keep it, since taking it back from a busy thread costs more than they do.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from limonite.base.setup import SetupError
from limonite.codegen.llvm.download import MAJOR_VERSION, REMEDY, llvm_library

TRIPLE = "x86_64-unknown-linux-gnu"

_POSITION_INDEPENDENT, _SMALL_CODE_MODEL = 2, 3
_RETURN_STATUS = 2  # for the verifier, rather than end the process
_REF = c_void_p

# Each function's result, then its parameters.
_SHORT_CALLS: dict[str, tuple[Any, ...]] = {
    "GetVersion": (None, _REF, _REF, _REF),
    **{
        f"InitializeX86{part}": (None,)
        for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser")
    },
    "ParseCommandLineOptions": (None, c_int, _REF, c_char_p),
    "GetHostCPUName": (c_char_p,),
    "GetHostCPUFeatures": (c_char_p,),
    "GetTargetFromName": (_REF, c_char_p),
    "CreateTargetMachine": (_REF, _REF, c_char_p, c_char_p, c_char_p, c_int, c_int, c_int),
    "ContextCreate": (_REF,),
    "CreateMemoryBufferWithMemoryRange": (_REF, c_char_p, c_size_t, c_char_p, c_int),
    "GetBufferStart": (_REF, _REF),
    "GetBufferSize": (c_size_t, _REF),
    "DisposeMemoryBuffer": (None, _REF),
    "DisposeMessage": (None, _REF),
    "GetErrorMessage": (c_char_p, _REF),
    "CreatePassBuilderOptions": (_REF,),
    "PassBuilderOptionsSetLoopUnrolling": (None, _REF, c_int),
    "DisposePassBuilderOptions": (None, _REF),
    "PrintModuleToString": (_REF, _REF),
}
_LONG_CALLS: dict[str, tuple[Any, ...]] = {
    "RunPasses": (_REF, _REF, c_char_p, _REF, _REF),
    "TargetMachineEmitToMemoryBuffer": (c_int, _REF, _REF, c_int, _REF, _REF),
}
# These are short unless the module is large. Their long forms have `_LARGE` after their names.
_CALLS_BY_SIZE: dict[str, tuple[Any, ...]] = {
    "ParseIRInContext": (c_int, _REF, _REF, _REF, _REF),
    "VerifyModule": (c_int, _REF, c_int, _REF),
    "ContextDispose": (None, _REF),
}
_LARGE, _LARGE_TEXT = " of a large module", 6000  # in bytes


class LlvmError(Exception):
    """LLVM refused what the compiler gave it."""


_loading = threading.Lock()


def llvm() -> dict[str, Callable[..., Any]]:
    """The functions, by their names without `LLVM`. Raises `SetupError`."""
    with _loading:
        return _load()


@cache
def _load() -> dict[str, Callable[..., Any]]:
    path = llvm_library()
    try:
        locked, unlocked = ctypes.PyDLL(str(path)), ctypes.CDLL(str(path))
        calls = _bind(locked, _SHORT_CALLS | _CALLS_BY_SIZE) | _bind(unlocked, _LONG_CALLS)
        calls |= {name + _LARGE: call for name, call in _bind(unlocked, _CALLS_BY_SIZE).items()}
    except (OSError, AttributeError) as failure:
        raise SetupError(f"cannot load LLVM: {failure}", REMEDY) from failure
    _require_version(calls, path)
    for name, call in calls.items():
        if name.startswith("Initialize"):
            call()
    # With debug information the parser would run the verifier too, and drop what it faults.
    _set_options(calls, ["-disable-auto-upgrade-debug-info"])
    return calls


def _bind(library: ctypes.CDLL, types: dict[str, tuple[Any, ...]]) -> dict[str, Callable[..., Any]]:
    calls: dict[str, Callable[..., Any]] = {}
    for name, (result, *parameters) in types.items():
        call = calls[name] = library[f"LLVM{name}"]
        call.restype, call.argtypes = result, parameters
    return calls


def _require_version(calls: dict[str, Callable[..., Any]], path: Path) -> None:
    major = c_uint()
    calls["GetVersion"](byref(major), None, None)
    if major.value != MAJOR_VERSION:
        raise SetupError(f"`{path}` is LLVM {major.value}", REMEDY)


def set_options(options: list[str]) -> None:
    """For the whole process."""
    _set_options(llvm(), options)


def _set_options(calls: dict[str, Callable[..., Any]], options: list[str]) -> None:
    words = [b"limonite", *[option.encode() for option in options]]
    calls["ParseCommandLineOptions"](len(words), (c_char_p * len(words))(*words), b"")


def host_processor() -> tuple[str, set[str]]:
    """Its name, and the features that it has."""
    calls = llvm()
    features = calls["GetHostCPUFeatures"]().decode().split(",")
    return calls["GetHostCPUName"]().decode(), {each[1:] for each in features if each[:1] == "+"}


def target_machine(cpu: str, features: str, opt_level: int) -> int:
    """Only one thread may use it at a time."""
    calls = llvm()
    target = calls["GetTargetFromName"](b"x86-64")
    names = (TRIPLE.encode(), cpu.encode(), features.encode())
    machine: int = calls["CreateTargetMachine"](
        target, *names, opt_level, _POSITION_INDEPENDENT, _SMALL_CODE_MODEL
    )
    return machine


class ParsedModule:
    """A verified module, in a context of its own until `close`."""

    def __init__(self, text: str) -> None:
        calls = self._calls = llvm()
        self._context, self._module = calls["ContextCreate"](), c_void_p()
        data, message = text.encode(), c_char_p()
        buffer = calls["CreateMemoryBufferWithMemoryRange"](data, len(data), b"", True)
        size = _LARGE if len(data) >= _LARGE_TEXT else ""
        parse, verify, self._dispose = [calls[name + size] for name in _CALLS_BY_SIZE]
        if parse(self._context, buffer, byref(self._module), byref(message)):
            raise LlvmError(message.value)
        if verify(self._module, _RETURN_STATUS, byref(message)):
            raise LlvmError(message.value)
        calls["DisposeMessage"](message)

    def optimise(self, machine: int, level: int, unrolls: bool) -> None:
        calls = self._calls
        options = calls["CreatePassBuilderOptions"]()
        calls["PassBuilderOptionsSetLoopUnrolling"](options, unrolls)
        failure = calls["RunPasses"](self._module, f"default<O{level}>".encode(), machine, options)
        calls["DisposePassBuilderOptions"](options)
        if failure:
            raise LlvmError(calls["GetErrorMessage"](failure))

    def listing(self) -> bytes:
        text = self._calls["PrintModuleToString"](self._module)
        copy = ctypes.string_at(text)
        self._calls["DisposeMessage"](text)
        return copy

    def emit(self, machine: int, as_object: bool) -> bytes:
        """An object file, or else assembly. LLVM ends the process if the program's is wrong."""
        calls, message, buffer = self._calls, c_char_p(), c_void_p()
        emit = calls["TargetMachineEmitToMemoryBuffer"]
        if emit(machine, self._module, as_object, byref(message), byref(buffer)):
            raise LlvmError(message.value)
        copy = ctypes.string_at(calls["GetBufferStart"](buffer), calls["GetBufferSize"](buffer))
        calls["DisposeMemoryBuffer"](buffer)
        return copy

    def close(self) -> None:
        self._dispose(self._context)
