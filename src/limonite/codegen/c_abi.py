"""Which registers the System V ABI for x86-64 gives a struct.

Invariant: a struct travels wholly in registers or wholly in memory.
"""

from __future__ import annotations

from limonite.codegen.builder import WORD_SIZE, MachineType
from limonite.codegen.forms import SCALAR, Form
from limonite.ty import types as t
from limonite.ty.layout.nodes import Primitive, Shape

_LARGEST_IN_REGISTERS = 2 * WORD_SIZE


def is_primitive(form: Form) -> bool:
    return form.kind is SCALAR


def _is_sse(form: Form) -> bool:
    return form.is_float or form.layout.shape is Shape.VECTOR


class Registers:
    """Those that are still free for arguments."""

    def __init__(self) -> None:
        self.integer = 6
        self.sse = 8

    def take_primitive(self, form: Form) -> None:
        """The back end moves a primitive to the stack by itself when they run out."""
        words = -(-form.size // WORD_SIZE)
        if _is_sse(form):
            self.sse = max(self.sse - 1, 0)
        elif words <= self.integer:
            self.integer -= words

    def take_aggregate(self, form: Form) -> dict[int, MachineType] | None:
        """The type of the register for each offset; None if it goes in memory."""
        classes: dict[int, bool] = {}
        if not form.sized or form.size > _LARGEST_IN_REGISTERS or not _classify(form, 0, classes):
            return None
        whole = _only_primitive(form)
        if whole is not None and _is_sse(whole):
            pieces, sse = {0: whole.first}, 1
        else:
            pieces = {
                word * WORD_SIZE: _piece(min(form.size - word * WORD_SIZE, WORD_SIZE), is_sse)
                for word, is_sse in sorted(classes.items())
            }
            sse = sum(classes.values())
        if sse > self.sse or len(pieces) - sse > self.integer:
            return None
        self.sse -= sse
        self.integer -= len(pieces) - sse
        return pieces


def _piece(size: int, is_sse: bool) -> MachineType:
    if not is_sse:
        return f"i{size * 8}"
    return {4: "float", 8: "double"}.get(size) or f"<{size // 2} x half>"


def _only_primitive(form: Form) -> Form | None:
    """The primitive that fills the whole of a struct, which stays in one register however wide."""
    while not is_primitive(form):
        fields = [field for _, field in form.fields() if field.size]
        if len(fields) != 1 or fields[0].size != form.size:
            return None
        form = fields[0]
    return form


def _classify(form: Form, offset: int, classes: dict[int, bool]) -> bool:
    """Notes for each word that has data whether all of it is SSE. False if a field is unaligned."""
    if not form.size:
        return True
    if offset % form.align:
        return False
    if is_primitive(form):
        _mark(classes, offset, form.size, _is_sse(form))
        return True
    layout = form.layout
    if type(form.ty) is t.Array:
        fields = [(index * form.inner.size, form.inner) for index in range(layout.count)]
    else:
        fields = [each for at in range(len(layout.variants)) for each in form.fields(at)]
        fields += form.fields()
    if layout.tag is not None:
        tag = layout.tag.scalar
        _mark(classes, offset + layout.tag.offset, tag.size, tag.primitive is Primitive.FLOAT)
    return all(_classify(field, offset + start, classes) for start, field in fields)


def _mark(classes: dict[int, bool], offset: int, size: int, is_sse: bool) -> None:
    for word in range(offset // WORD_SIZE, (offset + size - 1) // WORD_SIZE + 1):
        classes[word] = is_sse and classes.get(word, True)
