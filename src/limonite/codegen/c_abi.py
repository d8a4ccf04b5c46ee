"""Which registers the System V ABI for x86-64 gives a struct.

Invariant: a struct travels wholly in registers or wholly in memory.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.codegen.builder import WORD_SIZE, MachineType
from limonite.codegen.forms import SCALAR, Form
from limonite.ty import types as t
from limonite.ty.layout.nodes import Shape

_WIDEST_REGISTER = 64
_FLOAT_PIECES = {2: "half", 4: "float", 6: "<3 x half>", 8: "double"}


class _Class(IntEnum):
    """Of eight bytes. Where fields overlap or share them, the least wins."""

    INTEGER = 0
    SSE = 1
    SSEUP = 2  # further up in the vector register of the word before
    NONE = 3  # padding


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
        classes = _classes(form)
        if classes is None:
            return None
        integer, sse = classes.count(_Class.INTEGER), classes.count(_Class.SSE)
        if sse > self.sse or integer > self.integer:
            return None
        self.sse -= sse
        self.integer -= integer
        if _Class.SSEUP in classes:
            return {0: f"<{len(classes)} x double>"}
        pieces = {}
        for start, kind in zip(range(0, form.size, WORD_SIZE), classes):
            size = min(form.size - start, WORD_SIZE)
            if kind is not _Class.NONE:
                pieces[start] = _FLOAT_PIECES[size] if kind is _Class.SSE else f"i{size * 8}"
        return pieces


def _classes(form: Form) -> list[_Class] | None:
    """None for the class MEMORY. With any SSEUP, they are those of one vector."""
    if not form.sized or form.size > _WIDEST_REGISTER:
        return None
    classes = [_Class.NONE] * -(-form.size // WORD_SIZE)
    if not _classify(form, 0, classes):
        return None
    if classes[0] is _Class.SSE and set(classes[1:]) == {_Class.SSEUP}:
        return classes
    if len(classes) > 2:
        return None
    return [_Class.SSE if kind is _Class.SSEUP else kind for kind in classes]


def _classify(form: Form, offset: int, classes: list[_Class]) -> bool:
    """False if a field is unaligned."""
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
        _mark(classes, offset + layout.tag.offset, layout.tag.scalar.size, is_sse=False)
    return all(_classify(field, offset + start, classes) for start, field in fields)


def _mark(classes: list[_Class], offset: int, size: int, is_sse: bool) -> None:
    first = offset // WORD_SIZE
    for word in range(first, (offset + size - 1) // WORD_SIZE + 1):
        kind = _Class.INTEGER if not is_sse else _Class.SSE if word == first else _Class.SSEUP
        classes[word] = min(classes[word], kind)
