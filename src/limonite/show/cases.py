"""What each edge of a `switchInt` stands for, as the source would write it.

Invariant: MIR has only bits. A variant is named only where the block reads the discriminant itself,
which is how a `match` is built.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.types import operand_type, place_type
from limonite.query import Db
from limonite.ty import queries
from limonite.ty import types as t

_MOST_LISTED = 3  # of the variants that are left for `otherwise`


def signed_values(body: mir.Body, switch: mir.SwitchInt) -> tuple[int, ...]:
    ty = operand_type(body, switch.operand)
    return tuple([ty.from_bits(bits) if type(ty) is t.Int else bits for bits in switch.values])


def cases(db: Db, body: mir.Body, block: mir.Block) -> list[tuple[str, mir.BlockId]]:
    """Each label with its target. None unless the block ends with a switch."""
    switch = block.terminator
    if type(switch) is not mir.SwitchInt:
        return []
    values, ty = signed_values(body, switch), operand_type(body, switch.operand)
    names = {0: "false", 1: "true"} if ty is t.BOOL else _variants(db, body, block, switch)
    labels = [repr(chr(each)) if ty is t.CHAR else names.get(each, f"{each}") for each in values]
    rest = [name for value, name in names.items() if value not in values]
    otherwise = ", ".join(rest) if 0 < len(rest) <= _MOST_LISTED else "otherwise"
    return [*zip(labels, switch.targets), (otherwise, switch.otherwise)]


def _variants(db: Db, body: mir.Body, block: mir.Block, switch: mir.SwitchInt) -> dict[int, str]:
    last = block.statements[-1] if block.statements else None
    if type(last) is not mir.Assign or type(last.value) is not mir.Discriminant:
        return {}
    ty = place_type(body, last.value.place)
    if isinstance(switch.operand, mir.Constant) or switch.operand.place != last.place:
        return {}
    if type(ty) is not t.Adt or not (adt := queries.adt_def(db, ty.def_id)).is_enum:
        return {}
    return dict(zip(queries.discriminants(db, ty.def_id), [each.name for each in adt.variants]))
