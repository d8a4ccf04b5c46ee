"""Turning the machine's memory into finished constants.

Invariant: an allocation is interned once, and from then on the machine knows it as that constant.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.interp import encoding
from limonite.interp.encoding import Value
from limonite.interp.faults import Fault, Unsupported
from limonite.interp.memory import Allocation, Bytes, Ptr
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty import values
from limonite.ty.layout.api import POINTER_SIZE, element_layout
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of

_IS_INITIALISED = bytes([mark != 0 for mark in range(256)])


class Unrepresentable(Fault):
    """What a finished constant cannot hold."""


class Interner:
    """For one constant. What lies behind the pointers of a `static mut` is mutable too."""

    def __init__(self, db: Db, static: DefId | None = None, is_mutable: bool = False) -> None:
        self._db = db
        self._static = static
        self._is_mutable = is_mutable
        self._visited: set[Allocation] = set()

    def constant(self, value: Value, layout: Layout) -> values.ConstValue:
        if not layout.size:
            return values.ZERO_SIZED
        if type(value) is int:
            return value
        if type(value) is Ptr:
            return self._pointer(value)
        ty = layout.ty
        if type(ty) is t.Ref and isinstance(ty.pointee, t.Slice | t.Str) and type(value[0]) is Ptr:
            data, length = self._pointer(value[0]), value[1]
            size = length * element_layout(self._db, layout_of(self._db, ty.pointee)).size
            if type(data.target) is values.Allocation and not data.offset:
                if len(data.target.data) == size:
                    return values.SliceValue(data.target, length)
        return values.Indirect(self.allocation(encoding.to_bytes(layout, value), layout.align))

    def allocation(
        self,
        contents: Bytes,
        align: int,
        mutable: bool = False,
        identity: tuple[DefId, int] | None = None,
    ) -> values.Allocation:
        data, pointers, end = contents.data.copy(), [], 0
        for offset, piece in enumerate(contents.pointers or ()):
            if piece is not None and offset >= end:
                if contents.pointer_at(offset) is None:
                    raise Unrepresentable("only part of a pointer")
                end = offset + POINTER_SIZE
                data[offset:end] = bytes(POINTER_SIZE)
                pointers.append((offset, self._pointer(piece)))
        init = bytes(contents.marks.translate(_IS_INITIALISED)) if 0 in contents.marks else None
        return values.Allocation(bytes(data), align, tuple(pointers), init, mutable, identity)

    def _pointer(self, pointer: Ptr) -> values.Pointer:
        target = pointer.allocation
        if target.origin is None:
            if not target.live:
                raise Unrepresentable("a dangling pointer")
            if target in self._visited:
                raise Unsupported("the final value holds a cycle of pointers, not through a static")
            identity = None if self._static is None else (self._static, len(self._visited))
            self._visited.add(target)
            target.origin = self.allocation(target, target.align, self._is_mutable, identity)
        return values.Pointer(target.origin, pointer.address - target.base)
