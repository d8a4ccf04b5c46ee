"""Whether bytes are a valid value of a type.

Invariant: a union and padding may hold anything. A complaint says where in the value it is.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.interp import encoding, shapes
from limonite.interp.arithmetic import valid_bits
from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour, Unsupported
from limonite.interp.machine import Machine, vtable_at
from limonite.interp.memory import Bytes, Pointer, Ptr
from limonite.mir.types import pointee_type
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout, Scalar
from limonite.ty.queries import adt_def, layout_of


class Validator:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._db = machine.db
        self._memory = machine.memory
        self._path: list[str] = []

    def validate(self, contents: Bytes, layout: Layout, metadata: Value = None) -> None:
        self._path = []
        try:
            self._visit(contents, 0, layout, metadata)
        except (UndefinedBehaviour, Unsupported) as fault:
            where = f" at `{''.join(self._path)}`" if self._path else ""
            message = f"an invalid value of `{layout.ty}`{where}: {fault.message}"
            raise UndefinedBehaviour(message) from None

    def follow(
        self, pointer: Pointer, size: int, pointee: Layout, metadata: Value, ty: t.Ty
    ) -> None:
        """Hears of each reference and `Box`, of type `ty`, once the pointer itself has passed."""

    def cell(self) -> None:
        """Hears of each `UnsafeCell` that has a size."""

    def function_pointer(self, pointer: Pointer) -> None:
        """Until it is called, it need not point to a function."""
        if self._memory.may_be_null(pointer):
            raise UndefinedBehaviour("a function pointer is null")

    def _inside(
        self, step: str, source: Bytes, offset: int, layout: Layout, metadata: Value
    ) -> None:
        self._path.append(step)
        self._visit(source, offset, layout, metadata)
        self._path.pop()

    def _visit(self, source: Bytes, offset: int, layout: Layout, metadata: Value) -> None:
        ty = layout.ty
        if isinstance(ty, t.Array | t.Slice | t.Str):
            count = layout.count if layout.sized else metadata
            self._elements(source, offset, api.element_layout(self._db, layout), count)
        elif layout.uninhabited:
            raise UndefinedBehaviour(f"`{ty}` has no values")
        elif isinstance(ty, t.Int | t.Float | t.Bool | t.Char | t.Ref | t.RawPtr | t.FnPtr):
            self.primitive(encoding.decoder(self._memory, layout)(source, offset), layout)
        elif type(ty) is t.Dynamic:
            self._visit(source, offset, layout_of(self._db, vtable_at(metadata).ty), None)
        elif type(ty) is not t.Adt or ty.def_id.kind is not DefKind.UNION:
            self._compound(source, offset, layout, metadata)

    def _elements(self, source: Bytes, offset: int, element: Layout, count: int) -> None:
        if isinstance(element.ty, t.Int | t.Float) and source.is_plain(
            offset, count * element.size
        ):
            return
        seen: set[tuple[bytes, bytes]] = set()
        for index in range(count if element.size else min(count, 1)):
            start = offset + index * element.size
            if not source.pointers:  # large arrays mostly repeat a few values
                part = source.part(start, element.size)
                key = bytes(part.data), bytes(part.marks)
                if key in seen:
                    continue
                seen.add(key)
            self._inside(f"[{index}]", source, start, element, None)

    def _compound(self, source: Bytes, offset: int, layout: Layout, metadata: Value) -> None:
        db, ty, shown = self._db, layout.ty, layout
        if layout.tag is not None:
            skip, tag = shapes.tag_member(layout)
            bits = encoding.decoder(self._memory, tag)(source, offset + skip)
            variant = shapes.variant_with_tag(self.machine, layout, bits)
            if type(ty) is t.Coroutine:
                return  # its captures and saved locals may have been moved out
            shown = layout.variants[variant]
        definition = adt_def(db, ty.def_id) if type(ty) is t.Adt else None
        if definition is not None and definition.lang == "unsafe_cell" and layout.size:
            self.cell()
        for index, (skip, field) in enumerate(shapes.members(db, shown)):
            if not field.sized:
                skip = shapes.tail_extent(db, layout, metadata)[0]
            name = definition.variants[shown.variant].fields[index].name if definition else index
            self._inside(f".{name}", source, offset + skip, field, metadata)
        if definition is not None and definition.is_box:
            pointer = encoding.decoder(self._memory, api.field_layout(db, layout, 0))
            self.reference(pointer(source, offset + layout.offsets[0]), ty)
        elif type(ty) is t.PatternType or (definition and definition.valid_range != (None, None)):
            assert layout.first is not None
            value = encoding.decoder(self._memory, layout)(source, offset)
            self.in_range(value[0] if type(value) is tuple else value, layout.first, ty)

    def in_range(self, value: Value, scalar: Scalar, ty: t.Ty) -> None:
        if type(value) is int:
            if not scalar.allows(value):
                raise UndefinedBehaviour(f"{value:#x} is not a value of `{ty}`")
        elif not scalar.allows(0) and self._memory.may_be_null(value):
            raise UndefinedBehaviour(f"a pointer that may be null is not a value of `{ty}`")

    def primitive(self, value: Value, layout: Layout) -> None:
        ty = layout.ty
        if type(ty) is t.Ref:
            self.reference(value, ty)
        elif type(ty) is t.FnPtr:
            self.function_pointer(value)
        elif type(ty) is t.RawPtr:
            if type(value) is tuple:
                self.metadata(value[1], ty.pointee)
        elif ty is t.BOOL or ty is t.CHAR:
            valid_bits(ty, value)

    def metadata(self, metadata: Value, pointee: t.Ty) -> None:
        tail = api.unsized_tail(self._db, pointee)
        if type(tail) is t.Dynamic:
            shapes.check_vtable(self._db, metadata, tail)

    def reference(self, value: Value, ty: t.Ty) -> None:
        pointer, metadata = value if type(value) is tuple else (value, None)
        pointee = layout_of(self._db, pointee_type(ty))
        self.metadata(metadata, pointee.ty)
        size, align = shapes.size_and_align(self._db, pointee, metadata)
        if self._memory.may_be_null(pointer):
            raise UndefinedBehaviour(f"a `{ty}` {'may be' if type(pointer) is Ptr else 'is'} null")
        self._memory.dereferenceable(pointer, size, "a referent")
        self._memory.check_aligned(pointer, align)
        if pointee.uninhabited:
            raise UndefinedBehaviour(f"a `{ty}` points to a type that has no values")
        self.follow(pointer, size, pointee, metadata, ty)
