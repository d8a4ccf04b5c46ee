"""Naked functions, and `global_asm!`, which expands to one.

Invariant: the back end sees only a declaration and text for the assembler, so nothing is added to
what the user wrote.
"""

from __future__ import annotations

import re

from limonite.codegen.builder import Linkage, Signature
from limonite.codegen.lower import assembly
from limonite.codegen.lower.context import Substitution
from limonite.codegen.portable import assembler
from limonite.codegen.unit import Symbol, Unit
from limonite.interp.function_facts import FunctionTraits
from limonite.mir import nodes as mir

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.$]*", re.ASCII)


def define_naked(
    unit: Unit,
    symbol: Symbol,
    body: mir.Body,
    form_of: Substitution,
    signature: Signature,
    traits: FunctionTraits,
) -> None:
    end = body.blocks[mir.START_BLOCK].terminator
    assert type(end) is mir.InlineAsm
    assembly.record(unit.db, end)
    named: list[str] = []
    text = ""
    for piece in end.template:
        if isinstance(piece, str):
            text += piece
        elif (operand := end.operands[piece[0]]).kind == "const":
            text += assembly.constant_text(unit.db, form_of, operand)
        else:
            named.append(assembly.use_symbol(unit, form_of, operand))
            text += _spelled(named[-1])
    if "att_syntax" not in end.options:
        text = f".intel_syntax noprefix\n{text}\n.att_syntax"
    if "global" in end.options:
        unit.module.global_assembly(f".text\n{text}\n.text", named)
        text, named = "ud2", []
    linkage = Linkage.PUBLIC if symbol.linkage is Linkage.PUBLIC else Linkage.PROGRAM
    unit.module.declare_function(symbol.name, linkage, signature, traits)
    unit.module.global_assembly(_function(symbol.name, linkage, traits.section, text), named)


def _function(symbol: str, linkage: Linkage, section: str | None, text: str) -> str:
    name = _spelled(symbol)
    lines = [
        f'.pushsection {_spelled(section or f".text.{symbol}")},"ax",@progbits',
        ".balign 4",
        f".globl {name}",
        "" if linkage is Linkage.PUBLIC else f".hidden {name}",
        f".type {name},@function",
        f"{name}:",
        text,
        f".size {name}, . - {name}",
        ".popsection",
    ]
    return "\n".join(lines)


def _spelled(name: str) -> str:
    """Quoted only if it must be, since a template may add to it."""
    return name if _PLAIN_NAME.fullmatch(name) else assembler.name(name)
