"""A type as code generation handles it: its layout, and the machine types that carry it.

Invariant: a form's type has no parameter or alias left, and there is one form for each type.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.base.ids import DefKind
from limonite.codegen.builder import POINTER, Hints, MachineType
from limonite.query import Db
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.layout.nodes import Layout, Primitive, Scalar, Shape
from limonite.ty.predicates import MONO_ENV
from limonite.ty.term import parts

_FLOATS = {2: "half", 4: "float", 8: "double", 16: "fp128"}


class Kind(IntEnum):
    ZERO = 0  # has no bytes
    SCALAR = 1  # one machine value, perhaps a vector
    PAIR = 2
    MEMORY = 3


ZERO, SCALAR, PAIR, MEMORY = Kind


def machine_type(scalar: Scalar) -> MachineType:
    if scalar.primitive is Primitive.INT:
        return f"i{scalar.size * 8}"
    return POINTER if scalar.primitive is Primitive.POINTER else _FLOATS[scalar.size]


def align_at(align: int, offset: int) -> int:
    """The alignment of what lies `offset` bytes into something aligned to `align`."""
    both = align | offset
    return both & -both


class Form:
    __slots__ = (
        "_fields", "_inner", "_needs_drop", "align", "first", "forms", "kind", "layout",
        "load_hints", "second", "second_offset", "signed", "size", "sized", "ty",
    )  # fmt: skip

    def __init__(self, forms: Forms, ty: t.Ty, layout: Layout) -> None:
        self.forms = forms
        self.ty = ty
        self.layout = layout
        self.size, self.align, self.sized = layout.size, layout.align, layout.sized
        self.kind = ZERO if layout.sized and not layout.size else MEMORY
        self.first: MachineType = ""
        self.second: MachineType = ""
        self.second_offset = layout.second_offset
        self.signed = False
        if layout.shape is not Shape.MEMORY and layout.first is not None:
            self.kind, self.first = SCALAR, machine_type(layout.first)
            self.signed = layout.first.signed
            if layout.shape is Shape.VECTOR:
                self.first = f"<{layout.count} x {self.first}>"
            elif layout.shape is Shape.PAIR and layout.second is not None:
                self.kind, self.second = PAIR, machine_type(layout.second)
        self.load_hints: tuple[Hints | None, Hints | None] | None = None  # see `hints.of_loads`
        self._fields: dict[int | None, list[tuple[int, Form]]] = {}
        self._inner: Form | None = None
        self._needs_drop: bool | None = None

    def fields(self, variant: int | None = None) -> list[tuple[int, Form]]:
        """Each with its offset; of `variant` for an enum, or for a coroutine's saved locals."""
        found = self._fields.get(variant)
        if found is None:
            layout, forms = self.layout, self.forms
            if variant is not None and layout.variants:
                layout = layout.variants[variant]
            found = [(at, forms[ty]) for at, ty in zip(layout.offsets, layout.field_types)]
            self._fields[variant] = found
        return found

    @property
    def inner(self) -> Form:
        """What a pointer or `Box` points to, or the element of an array, slice or string."""
        if self._inner is None:
            ty = self.ty
            inner = t.U8 if ty is t.STR else parts(ty)[1 if type(ty) is t.Ref else 0]
            self._inner = self.forms[inner]
        return self._inner

    @property
    def needs_drop(self) -> bool:
        if self._needs_drop is None:
            self._needs_drop = queries.needs_drop(self.forms.db, MONO_ENV, self.ty)
        return self._needs_drop

    @property
    def dropped_part(self) -> tuple[int, Form] | None:
        """The field, with its offset, if dropping a value is just dropping that in place."""
        ty = self.ty
        if type(ty) is t.Adt:
            db = self.forms.db
            if ty.def_id.kind is not DefKind.STRUCT or queries.destructor(db, ty.def_id):
                return None
        elif type(ty) is not t.Tuple and type(ty) is not t.Closure:
            return None
        dropped = [each for each in self.fields() if each[1].needs_drop]
        if len(dropped) != 1 or not self.sized:
            return None
        offset, field = dropped[0]
        return dropped[0] if align_at(self.align, offset) >= field.align else None

    @property
    def is_float(self) -> bool:
        scalar = self.layout.first
        return scalar is not None and scalar.primitive is Primitive.FLOAT


class Forms(dict[t.Ty, Form]):
    """Those of one compilation; get it with `db.state(Forms)`."""

    def __init__(self, db: Db) -> None:
        super().__init__()
        self.db = db

    def __missing__(self, ty: t.Ty) -> Form:
        form = self[ty] = Form(self, ty, queries.layout_of(self.db, ty))
        return form

    def pointer_to(self, ty: t.Ty) -> Form:
        return self[t.RawPtr(ty, True)]
