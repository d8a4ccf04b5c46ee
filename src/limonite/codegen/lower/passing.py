"""Turning operands into machine arguments and results, and back, as `abi` says."""

from __future__ import annotations

from collections.abc import Sequence

from limonite.codegen.abi import ADDRESS, IGNORED, PIECES, SCALARS, Transfer
from limonite.codegen.builder import Value
from limonite.codegen.forms import PAIR, Form, align_at
from limonite.codegen.lower import values
from limonite.codegen.lower.context import FunctionContext, Operand, Place


def send(
    fx: FunctionContext, value: Operand, transfer: Transfer, is_owned: bool, out: list[Value]
) -> None:
    """`is_owned`: the memory that `value` is in may be given away."""
    mode, form = transfer.mode, value.form
    if mode is SCALARS:
        out.append(value.first)
        if form.kind is PAIR:
            out.append(value.second)
    elif mode is PIECES:
        place, b = values.as_place(fx, value), fx.b
        for piece, offset in zip(transfer.parameters, transfer.offsets):
            address = b.offset(place.address, offset)
            out.append(b.load(piece.type, address, align_at(place.align, offset), None))
    elif not form.sized:
        out += (value.first, value.second)
    elif mode is not IGNORED:
        is_usable = (is_owned or mode is not ADDRESS) and value.align >= form.align
        place = values.as_place(fx, value) if is_usable else values.copy_to_temporary(fx, value)
        out.append(place.address)


def receive(
    fx: FunctionContext,
    machine_values: Sequence[Value],
    transfer: Transfer,
    form: Form,
    memory: Place | None = None,
) -> Operand | Place:
    """Pieces are put together in `memory`, if it is given."""
    mode = transfer.mode
    if mode is SCALARS or mode is IGNORED:
        return Operand(form, *machine_values)  # type: ignore[arg-type]
    if mode is not PIECES:
        return Place(form, machine_values[0], form.align, *machine_values[1:])
    place, b = memory or values.temporary(fx, form), fx.b
    for value, piece, offset in zip(machine_values, transfer.parameters, transfer.offsets):
        b.store(piece.type, value, b.offset(place.address, offset), align_at(place.align, offset))
    return place
