"""The package `cranelift-py`, with its gaps closed.

| Version 0.1.0 lacks | so here |
| --- | --- |
| the enums of conditions and atomic updates | they are found among all classes |
| references to symbols, other than a few of libc's | one of those stands for a table of addresses |
| data, sections and unwinding tables | only each function's bytes are taken from its object file |

Invariant: no other module imports the package. Its values and blocks are opaque objects, which pass
for the builder's `Value` and `Label`.
"""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, Protocol

from msgspec import Struct

from limonite.codegen.builder import Value

_package: Any = import_module("cranelift")  # its own type stub does not match it

Type = _package.Type
MachineValue: type = _package.Value
TRAP = _package.TrapCode(1)
NO_FLAGS = _package.MemFlags()
NO_TRAP = _package.MemFlags()  # an unused load may be dropped
NO_TRAP.set_notrap()

_TRIPLE = "x86_64-unknown-linux-gnu"
_SETTINGS = {
    # Its optimiser gains little without inlining, and makes 128-bit `umin`s that it cannot compile.
    "opt_level": "none",
    "enable_verifier": "false",
    "unwind_info": "false",
    "preserve_frame_pointers": "true",
    "enable_probestack": "true",
    "probestack_strategy": "inline",
}
_TABLE = "Memcmp"


def _hidden_enum(name: str, method: str, *arguments: object) -> Any:
    """The class is made when an argument is first checked against it."""
    with suppress(TypeError):
        getattr(_package.FunctionBuilder(), method)(*arguments)
    return next(each for each in object.__subclasses__() if each.__name__ == name)


IntCC = _hidden_enum("IntCC", "ins_icmp", None, None, None)
FloatCC = _hidden_enum("FloatCC", "ins_fcmp", None, None, None)
AtomicRmwOp = _hidden_enum("AtomicRmwOp", "ins_atomic_rmw", Type.I8, NO_FLAGS, None, None, None)


class Instructions(Protocol):
    """The package's `FunctionBuilder`. Its methods `ins_*` are Cranelift's instructions."""

    def __getattr__(self, name: str) -> Callable[..., str]: ...
    def block_params(self, block: str) -> list[Value]: ...
    def inst_results(self, instruction: str) -> list[Value]: ...
    def ins_isplit(self, value: Value) -> tuple[Value, Value]: ...


def new_signature(parameters: Sequence[object], results: Sequence[object]) -> object:
    signature = _package.Signature(_package.CallConv.SystemV)
    for ty in parameters:
        signature.add_param(ty)
    for ty in results:
        signature.add_return(ty)
    return signature


def new_function(signature: object) -> Instructions:
    function = _package.FunctionBuilder()
    function.func_signature = signature
    instructions: Instructions = function
    return instructions


_NO_SIGNATURE = new_signature((), ())


def table_address(function: Instructions) -> Value:
    """Of the table that `MachineCode.table_uses` are later pointed at."""
    table = function.import_function(_TABLE, function.import_signature(_NO_SIGNATURE), True)
    return function.ins_func_addr(Type.I64, table)


class MachineCode(Struct):
    code: bytes
    table_uses: list[int]  # where four bytes are to hold the distance from their end to the table


class Compiler:
    def __init__(self) -> None:
        self._module = _package.ObjectModule(_package.TargetIsa(_TRIPLE, **_SETTINGS), "")
        self._count = 0

    def compile(self, function: Instructions) -> None:
        function.seal_all_blocks()
        function.finalize()
        self._count += 1
        name = self._module.declare_function(
            f"f{self._count}", _package.Linkage.Local, function.func_signature
        )
        self._module.define_function(name, function)

    def finish(self) -> list[MachineCode]:
        """Of each function, in the order of their compilation."""
        return _read_functions(self._module.finish().emit()) if self._count else []


# The fields of ELF's records that matter here
_SECTION_TABLE = struct.Struct("<40xQ12xH")  # its offset and length
_SECTION = struct.Struct("<4xI16xQQ24x")  # type, offset and size
_SYMBOL = struct.Struct("<4xB3xQQ")  # type, address and size
_RELOCATION = struct.Struct("<Q4xI8x")  # address and symbol
_CODE, _SYMBOLS, _RELOCATIONS = 1, 2, 4
_LOCAL_FUNCTION = 2


def _read_functions(elf: bytes) -> list[MachineCode]:
    table, count = _SECTION_TABLE.unpack_from(elf)
    sections: dict[int, bytes] = {}
    for kind, offset, size in _SECTION.iter_unpack(elf[table : table + count * _SECTION.size]):
        sections.setdefault(kind, elf[offset : offset + size])
    relocations = sorted(_RELOCATION.iter_unpack(sections.get(_RELOCATIONS, b"")))
    assert len({symbol for _, symbol in relocations}) <= 1, "Cranelift called a library function"
    uses = [address for address, _ in relocations]
    functions = []
    for kind, start, size in sorted(_SYMBOL.iter_unpack(sections[_SYMBOLS])):
        if kind == _LOCAL_FUNCTION:
            own = uses[bisect_left(uses, start) : bisect_left(uses, start + size)]
            code = sections[_CODE][start : start + size]
            functions.append(MachineCode(code, [address - start for address in own]))
    return functions
