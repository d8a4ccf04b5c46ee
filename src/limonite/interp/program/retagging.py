"""Checking a reference, and giving it a borrow of its own.

Invariant: the aliasing model hears only of referents that are live and in bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.interp import shapes
from limonite.interp.encoding import Conversion, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.formulas import same
from limonite.interp.machine import Machine, vtable_at
from limonite.interp.memory import Ptr
from limonite.interp.program import type_rules
from limonite.interp.program.aliasing import Borrow, Cells, PointerKind, Protector, Retag
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.validity import Validator
from limonite.mir.types import pointee_type
from limonite.query import Db, query
from limonite.traits.api import is_freeze
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of

_READ_ONLY_KINDS = (PointerKind.SHARED, PointerKind.RAW_CONST)
_RAW_KINDS = (PointerKind.RAW_MUT, PointerKind.RAW_CONST)
_SHARED_KINDS = (PointerKind.SHARED, *_RAW_KINDS)


def _joined(ranges: list[tuple[int, int]]) -> Cells:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    return tuple(joined)


@query
def _cells(db: Db, layout: Layout, metadata: Value) -> Cells:
    """An enum or union that may hold a cell counts as one."""
    ty, size = layout.ty, shapes.size_and_align(db, layout, metadata)[0]
    if not size or is_freeze(db, MONO_ENV, ty):
        return ()
    if type(ty) is t.Dynamic:
        return _cells(db, layout_of(db, vtable_at(metadata).ty), None)
    if isinstance(ty, t.Array | t.Slice):
        element = api.element_layout(db, layout)
        inner = _cells(db, element, None)
        if inner != ((0, element.size),):
            starts = range(0, size, element.size)
            return _joined([(at + low, at + high) for at in starts for low, high in inner])
    elif type_rules.has_cells_by_field(db, ty):
        found = []
        for at, field in shapes.members(db, layout):
            at = at if field.sized else shapes.tail_extent(db, layout, metadata)[0]
            inner = _cells(db, field, None if field.sized else metadata)
            found += [(at + low, at + high) for low, high in inner]
        return _joined(found)
    return ((0, size),)


class Retagger:
    def __init__(
        self, machine: Machine, memory: ProgramMemory, validator: Validator | None
    ) -> None:
        self._machine = machine
        self._db = machine.db
        self._memory = memory
        self._validator = validator
        self._known: dict[tuple[t.Ty, PointerKind, Protector], Conversion] = {}

    def _measure(self, pointee: Layout) -> Callable[[Value], tuple[int, int]]:
        """The size and alignment of a referent, from the metadata. That is validated too."""
        db, validator = self._db, self._validator
        if isinstance(pointee.ty, t.Slice | t.Str):
            stride, align = api.element_layout(db, pointee).size, pointee.align
            return lambda length: (stride * length, align)
        known: dict[Value, tuple[int, int]] = {}

        def measure(metadata: Value) -> tuple[int, int]:
            extent = known.get(metadata)
            if extent is None:
                if validator is not None:
                    validator.metadata(metadata, pointee.ty)
                extent = known[metadata] = shapes.size_and_align(db, pointee, metadata)
            return extent

        return measure

    def checker(self, ty: t.Ty) -> Conversion:
        """Validates a reference or a `Box`'s pointer, quickly when it is plainly good."""
        pointee, validator = layout_of(self._db, pointee_type(ty)), self._validator
        if validator is None:
            return same
        metadata, measure = api.metadata_of(self._db, pointee.ty), self._measure(pointee)
        is_inhabited = not pointee.uninhabited
        is_wide, extent = metadata is not api.Metadata.NONE, (pointee.size, pointee.align)

        def check(value: Value) -> Value:
            pointer = value[0] if is_wide else value
            if is_inhabited and type(pointer) is Ptr:
                size, align = measure(value[1]) if is_wide else extent
                allocation, address = pointer.allocation, pointer.address
                if allocation.live and 0 <= address - allocation.base <= allocation.size - size:
                    if not address % align:
                        return value
            validator.reference(value, ty)
            return value

        return check

    def make(self, ty: t.Ty, kind: PointerKind, protector: Protector) -> Conversion:
        """Validates too, unless the pointer is raw."""
        found = self._known.get((ty, kind, protector))
        if found is None:
            found = self._known[ty, kind, protector] = self._make(ty, kind, protector)
        return found

    def _make(self, ty: t.Ty, kind: PointerKind, protector: Protector) -> Conversion:
        db, model = self._db, self._memory.aliasing
        check = same if kind in _RAW_KINDS else self.checker(ty)
        if model is None:
            return check
        pointee, only_reads = layout_of(db, pointee_type(ty)), kind in _READ_ONLY_KINDS
        minds_cells = only_reads or model.minds_cells_when_mutable
        is_plain = not minds_cells or is_freeze(db, MONO_ENV, pointee.ty)
        is_exclusive = kind not in _SHARED_KINDS and type_rules.is_exclusive(db, pointee.ty)
        retag = model.retag_for(Borrow(kind, protector, is_exclusive, is_plain))
        if retag is None:
            return check
        return self._renewal(pointee, check, retag, is_plain, bool(protector))

    def _renewal(
        self,
        pointee: Layout,
        check: Conversion,
        retag: Retag,
        is_plain: bool,
        protects: bool,
    ) -> Conversion:
        db, memory, checks = self._db, self._memory, self._machine.checks
        metadata, measure = api.metadata_of(db, pointee.ty), self._measure(pointee)
        is_wide = metadata is not api.Metadata.NONE
        own_size, own_align = pointee.size, pointee.align
        own_cells = () if is_wide or is_plain else _cells(db, pointee, None)
        is_uninhabited = pointee.uninhabited

        def renew(value: Value) -> Value:
            pointer, size, align, cells = value, own_size, own_align, own_cells
            if is_wide:
                pointer, (size, align) = value[0], measure(value[1])
            allocation: Any = None
            if type(pointer) is Ptr and pointer.allocation.live and not pointer.address % align:
                allocation = pointer.allocation
                start = pointer.address - allocation.base
            if allocation is None or not 0 <= start <= allocation.size - size or is_uninhabited:
                check(value)
                memory.dereferenceable(pointer, size, "a borrow")
                pointer = memory.resolve(pointer)
                if not size or type(pointer) is not Ptr:
                    return value
                allocation = pointer.allocation
                start = pointer.address - allocation.base
            if is_wide and not is_plain:
                cells = _cells(db, pointee, value[1])
            try:
                tag = retag(allocation, pointer.tag, start, start + size, cells)
            except UndefinedBehaviour as fault:
                fault.about(allocation, start, size)
                raise
            if tag is not pointer.tag:
                pointer = Ptr(allocation, pointer.address, tag)
                value = (pointer, value[1]) if is_wide else pointer
            if protects:
                checks.protected.append(pointer)
            return value

        return renew
