"""Checking a reference, and giving it a borrow of its own.

Invariant: the aliasing model hears only of referents that are live and in bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefKind
from limonite.interp import shapes
from limonite.interp.encoding import Conversion, Value, same
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.machine import Machine, vtable_at
from limonite.interp.memory import Ptr
from limonite.interp.program.aliasing import Borrow, Piece, PointerKind, Protector
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.validity import Validator
from limonite.mir.types import pointee_type
from limonite.query import Db
from limonite.traits.api import is_freeze, is_unpin
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, layout_of

_READ_ONLY_KINDS = (PointerKind.SHARED, PointerKind.RAW_CONST)
_RAW_KINDS = (PointerKind.RAW_MUT, PointerKind.RAW_CONST)


def _add_pieces(db: Db, layout: Layout, metadata: Value, start: int, pieces: list[Piece]) -> None:
    """Marks a value's cells. An enum or union that may hold one counts as one."""
    ty, size = layout.ty, shapes.size_and_align(db, layout, metadata)[0]
    if not size or is_freeze(db, MONO_ENV, ty):
        return
    if type(ty) is t.Dynamic:
        _add_pieces(db, layout_of(db, vtable_at(metadata).ty), None, start, pieces)
        return
    if isinstance(ty, t.Array | t.Slice):
        element = api.element_layout(db, layout)
        inner: list[Piece] = []
        _add_pieces(db, element, None, 0, inner)
        if inner != [(0, element.size, True)]:
            starts = range(start, start + size, element.size)
            pieces += [(at + low, at + high, True) for at in starts for low, high, _ in inner]
            return
    elif isinstance(ty, t.Tuple | t.Closure) or (
        type(ty) is t.Adt
        and ty.def_id.kind is DefKind.STRUCT
        and adt_def(db, ty.def_id).lang != "unsafe_cell"
    ):
        for offset, field in sorted(shapes.members(db, layout), key=lambda member: member[0]):
            offset = offset if field.sized else shapes.tail_extent(db, layout, metadata)[0]
            _add_pieces(db, field, metadata, start + offset, pieces)
        return
    pieces.append((start, start + size, True))


def _pieces(db: Db, layout: Layout, metadata: Value, size: int) -> list[Piece]:
    """All of a value's bytes, in order, told apart by whether they are in a cell."""
    cells: list[Piece] = []
    _add_pieces(db, layout, metadata, 0, cells)
    pieces: list[Piece] = []
    for start, end, _ in cells:
        reached = pieces[-1][1] if pieces else 0
        if reached < start:
            pieces.append((reached, start, False))
        elif pieces:
            start = pieces.pop()[0]
        pieces.append((start, end, True))
    reached = pieces[-1][1] if pieces else 0
    return [*pieces, (reached, size, False)] if reached < size else pieces


class Retagger:
    def __init__(
        self, machine: Machine, memory: ProgramMemory, validator: Validator | None
    ) -> None:
        self._machine = machine
        self._db = machine.db
        self._memory = memory
        self._validator = validator
        self._known: dict[tuple[t.Ty, PointerKind, Protector], Conversion] = {}

    def is_global_box(self, ty: t.Ty) -> bool:
        """Another allocator may keep pointers of its own to what it hands out."""
        if type(ty) is not t.Adt or not adt_def(self._db, ty.def_id).is_box:
            return False
        allocator = ty.args[-1]
        return (
            type(allocator) is t.Adt
            and adt_def(self._db, allocator.def_id).lang == "global_alloc_ty"
        )

    def _measure(self, pointee: Layout) -> Callable[[Value], tuple[int, int]]:
        """The size and alignment of a referent, from the metadata."""
        if isinstance(pointee.ty, t.Slice | t.Str):
            stride, align = api.element_layout(self._db, pointee).size, pointee.align
            return lambda length: (stride * length, align)
        return lambda metadata: shapes.size_and_align(self._db, pointee, metadata)

    def checker(self, ty: t.Ty) -> Conversion:
        """Validates a reference or a `Box`'s pointer, quickly when it is plainly good."""
        pointee, validator = layout_of(self._db, pointee_type(ty)), self._validator
        if validator is None:
            return same
        metadata, measure = api.metadata_of(self._db, pointee.ty), self._measure(pointee)
        is_plain = metadata is not api.Metadata.VTABLE and not pointee.uninhabited
        is_wide, extent = metadata is not api.Metadata.NONE, (pointee.size, pointee.align)

        def check(value: Value) -> Value:
            pointer = value[0] if is_wide else value
            if is_plain and type(pointer) is Ptr:
                size, align = measure(value[1]) if is_wide else extent
                allocation, address = pointer.allocation, pointer.address
                if allocation.live and 0 <= address - allocation.base <= allocation.size - size:
                    if not address % align:
                        return value
            validator.reference(value, ty)
            return value

        return check

    def make(self, ty: t.Ty, kind: PointerKind, protector: Protector) -> Conversion:
        """Validates too, unless the pointer is raw. `same` if the model has nothing to do."""
        found = self._known.get((ty, kind, protector))
        if found is None:
            found = self._known[ty, kind, protector] = self._make(ty, kind, protector)
        return found

    def _make(self, ty: t.Ty, kind: PointerKind, protector: Protector) -> Conversion:
        db, memory, machine = self._db, self._memory, self._machine
        if memory.aliasing is None:
            return same
        pointee, only_reads = layout_of(db, pointee_type(ty)), kind in _READ_ONLY_KINDS
        is_plain = is_freeze(db, MONO_ENV, pointee.ty)
        unpin = only_reads or is_unpin(db, MONO_ENV, pointee.ty)
        retag = memory.aliasing.retag_for(Borrow(kind, protector, unpin, is_plain))
        if retag is None:
            return same
        check = same if kind in _RAW_KINDS else self.checker(ty)
        is_plain = is_plain or not (only_reads or memory.aliasing.minds_cells_when_mutable)
        metadata = api.metadata_of(db, pointee.ty)
        measure, is_wide = self._measure(pointee), metadata is not api.Metadata.NONE
        fixed = None if is_wide or is_plain else _pieces(db, pointee, None, pointee.size)
        own_size, own_align = pointee.size, pointee.align
        is_doubtful = pointee.uninhabited or metadata is api.Metadata.VTABLE

        def renew(value: Value) -> Value:
            if is_wide:
                pointer, (size, align) = value[0], measure(value[1])
            else:
                pointer, size, align = value, own_size, own_align
            allocation: Any = pointer.allocation if type(pointer) is Ptr else None
            if (
                allocation is None
                or is_doubtful
                or not allocation.live
                or not 0 <= pointer.address - allocation.base <= allocation.size - size
                or pointer.address % align
            ):
                check(value)
                memory.dereferenceable(pointer, size, "a borrow")
                pointer = memory.resolve(pointer)
                if not size or type(pointer) is not Ptr:
                    return value
                allocation = pointer.allocation
            if allocation.is_constant:
                if size and not only_reads:
                    raise UndefinedBehaviour("read-only memory is borrowed mutably")
                return value
            start = pointer.address - allocation.base
            if is_plain:
                pieces = [(start, start + size, False)]
            else:
                relative = _pieces(db, pointee, value[1], size) if fixed is None else fixed
                pieces = [(start + low, start + high, cell) for low, high, cell in relative]
            pointer = Ptr(allocation, pointer.address, retag(allocation, pointer.tag, pieces))
            if protector:
                frame = machine.frame
                frame.protected = (
                    [pointer] if frame.protected is None else [*frame.protected, pointer]
                )
            return (pointer, value[1]) if is_wide else pointer

        return renew
