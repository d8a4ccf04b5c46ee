"""An `asm!` block as GCC's `asm` statement.

Invariant: every operand is a variable of the statement's own, tied to its register if it names one.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from limonite.codegen.builder import Assembly, MachineType, Value
from limonite.codegen.portable import assembler

if TYPE_CHECKING:
    from limonite.codegen.gcc.module import GccModule

# Rust lets the block push and call, and GCC does not: step over the red zone, and align the stack.
# Wherever the `and` leaves the stack pointer, one of the two copies of its old value is above it.
_ENTER = "lea -128(%%rsp), %%rsp; push %%rsp; push (%%rsp); and $-16, %%rsp\n"
_LEAVE = "\nmov 8(%%rsp), %%rsp; lea 128(%%rsp), %%rsp"
_FLAGS = ("dirflag", "fpsr", "flags")  # GCC assumes that every block changes them
_ONLY_WITH_AVX512 = re.compile(r"k\d|xmm(1[6-9]|[23]\d)")
_NEVER_ALLOCATED = re.compile(r"k0|tmm\d")


def assembly_statement(
    module: GccModule, block: Assembly, results: Sequence[Value], features: tuple[str, ...]
) -> str:
    """It leaves the outputs in the variables `results`."""
    types = module.types
    outputs = list(block.outputs)
    # GCC lets no input be in a clobbered register, so such a register becomes an output.
    taken = {each[1:-1]: ty for each, (ty, _) in block.inputs if each[0] == "{"}
    outputs += [(f"={{{name}}}", taken[name]) for name in block.clobbers if name in taken]
    clobbers = [name for name in block.clobbers if name not in taken and _is_known(name, features)]

    variables: list[str] = []
    written = [_operand(module, variables, each, ty, "") for each, ty in outputs]
    explicit = {each.lstrip("=&"): str(at) for at, (each, _) in enumerate(outputs) if "{" in each}
    read: list[str] = []
    names: list[str | int] = list(range(len(block.outputs)))  # a symbol, or GCC's number
    for constraint, (ty, value) in block.inputs:
        if constraint == "s":
            names.append(module.name_in_assembly(value))
        else:
            names.append(len(written) + len(read))
            initialiser = f" = {types.operand(ty, value)}"
            tied = explicit.get(constraint, constraint)
            read.append(_operand(module, variables, tied, ty, initialiser))

    quoted = [f'"{name}"' for name in clobbers]
    lists = " : ".join([", ".join(each) for each in (written, read, quoted)])
    volatile = "" if "pure" in block.options else " volatile"
    statement = (
        f"__asm__{volatile}({assembler.string(_template(block, names).encode())} : {lists});"
    )
    copies = [f"{result} = r{number};" for number, result in enumerate(results)]
    return " ".join(["{", *variables, statement, *copies, "}"])


def _is_known(register: str, features: tuple[str, ...]) -> bool:
    if _ONLY_WITH_AVX512.fullmatch(register) and not any(["+avx512" in each for each in features]):
        return False
    return register not in _FLAGS and not _NEVER_ALLOCATED.fullmatch(register)


def _operand(
    module: GccModule, variables: list[str], constraint: str, ty: MachineType, initialiser: str
) -> str:
    """Adds the declaration of its variable to `variables`."""
    name, binding = f"r{len(variables)}", ""
    flags, is_explicit, register = constraint.removesuffix("}").partition("{")
    if is_explicit:
        binding = f' __asm__("{register}")'
        constraint = flags + {"x": "v", "k": "k"}.get(register[0], "r")
    variables.append(f"register {module.types[ty]} {name}{binding}{initialiser};")
    return f'"{constraint.replace("^", "")}"({name})'


def _template(block: Assembly, names: list[str | int]) -> str:
    text = ""
    for piece in block.template:
        name = piece if isinstance(piece, str) else names[piece[0]]
        if isinstance(name, str):
            text += re.sub(r"[%{|}]", r"%\g<0>", name)
        else:
            text += f"%{piece[1]}{name}"
    if "att_syntax" not in block.options:  # this syntax too allows GCC's `%` before a register
        text = f".intel_syntax noprefix\n{text}\n.att_syntax"
    return text if "nostack" in block.options else f"{_ENTER}{text}{_LEAVE}"
