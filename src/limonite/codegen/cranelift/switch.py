"""A branch on an integer's value, as jump tables and a binary search."""

from __future__ import annotations

from limonite.codegen.builder import Label, MachineType, Value
from limonite.codegen.cranelift import arithmetic
from limonite.codegen.cranelift.emitter import Emitter

_MOST_TESTED_IN_TURN = 3
_MOST_ENTRIES_PER_CASE = 4


def switch(
    e: Emitter, ty: MachineType, value: Value, cases: list[tuple[int, Label]], otherwise: Label
) -> None:
    """`cases` are sorted, and there is at least one."""
    ins = e.ins
    lowest, length = cases[0][0], cases[-1][0] - cases[0][0] + 1
    if len(cases) <= _MOST_TESTED_IN_TURN:
        rest = ins.create_block() if cases[1:] else otherwise
        ins.ins_brif(arithmetic.compare(e, "eq", ty, value, lowest), cases[0][1], [], rest, [])
        if cases[1:]:
            ins.switch_to_block(rest)
            switch(e, ty, value, cases[1:], otherwise)
    elif length <= len(cases) * _MOST_ENTRIES_PER_CASE:
        index, within = arithmetic.binary(e, "sub", ty, value, lowest), ins.create_block()
        ins.ins_brif(arithmetic.compare(e, "ule", ty, index, length - 1), within, [], otherwise, [])
        ins.switch_to_block(within)
        targets = dict(cases)
        entries = [targets.get(case, otherwise) for case in range(lowest, lowest + length)]
        table = ins.create_jump_table((otherwise, []), [(entry, []) for entry in entries])
        ins.ins_br_table(arithmetic.convert(e, "zext", ty, index, "i32"), table)
    else:
        middle, lower, upper = len(cases) // 2, ins.create_block(), ins.create_block()
        ins.ins_brif(
            arithmetic.compare(e, "ult", ty, value, cases[middle][0]), lower, [], upper, []
        )
        for block, half in ((lower, cases[:middle]), (upper, cases[middle:])):
            ins.switch_to_block(block)
            switch(e, ty, value, half, otherwise)
