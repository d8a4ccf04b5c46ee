"""Long arrays of literals, laid out at once as one constant.

Invariant: a table holds only what no later check could object to: nothing in it is computed, has a
destructor, can change, or borrows anything but other such data.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import UnOp
from limonite.hir import nodes as hir
from limonite.query import Db, query
from limonite.thir.build import values
from limonite.thir.build.context import Context
from limonite.thir.scalars import literal_value
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.layout.nodes import Layout, LayoutError
from limonite.ty.term import HAS_ALIAS, HAS_TY_PARAM
from limonite.ty.values import Allocation, ConstValue, Indirect, Pointer, SliceValue
from limonite.typeck.results import Adjust, Adjustment

_SHORTEST = 32  # a shorter array is cheap, and its MIR shows its elements
_WORD = t.POINTER_BITS // 8


def as_table(cx: Context, node: hir.Array, ty: t.Ty) -> Indirect | None:
    if len(node.elements) < _SHORTEST or ty.flags & (HAS_TY_PARAM | HAS_ALIAS):
        return None
    if not _are_plain(cx, node.elements):
        return None
    try:
        allocation = _allocate(cx, node)
    except LayoutError:  # it is reported with the type, or where the array is made
        return None
    return Indirect(allocation) if allocation.data else None


def _are_plain(cx: Context, nodes: Sequence[hir.Expr]) -> bool:
    adjustments = cx.types.adjustments
    for node in nodes:
        if node.id in adjustments and not _only_unsizes(cx, node, adjustments[node.id]):
            return False
        if type(node) is not hir.Lit and not _is_plain(cx, node):
            return False
    return True


def _only_unsizes(cx: Context, node: hir.Expr, steps: list[Adjustment]) -> bool:
    """From `&[T; N]` to `&[T]`."""
    source, target = cx.types.node_types[node.id], steps[-1].target
    if [step.kind for step in steps] != [Adjust.DEREF, Adjust.BORROW, Adjust.UNSIZE]:
        return False
    is_from_array = type(source) is t.Ref and type(source.pointee) is t.Array
    return is_from_array and type(target) is t.Ref and type(target.pointee) is t.Slice


def _is_plain(cx: Context, node: hir.Expr) -> bool:
    if type(node) is hir.Tuple or type(node) is hir.Array:
        return _are_plain(cx, node.elements)
    if type(node) is hir.Unary:
        is_built_in = node.op is UnOp.NEG and node.id not in cx.types.resolutions
        return is_built_in and type(node.operand) is hir.Lit
    if type(node) is hir.AddrOf:
        return not node.mutable and not node.raw and _are_plain(cx, (node.operand,))
    ty = cx.types.node_types[node.id]
    if type(ty) is not t.Adt or not _is_plain_type(cx.db, ty.def_id):
        return False
    if type(node) is hir.PathExpr:
        return _constructor(cx, node) is not None
    if ty.def_id.kind is not DefKind.STRUCT:
        return False
    if type(node) is hir.Call:
        return _constructor(cx, node.callee) is not None and _are_plain(cx, node.args)
    if type(node) is hir.StructExpr and node.base is None:
        return _are_plain(cx, [field.value for field in node.fields])
    return False


def _constructor(cx: Context, node: hir.Expr) -> DefId | None:
    named = cx.resolution(node) if type(node) is hir.PathExpr else None
    return named if isinstance(named, DefId) and named.kind is DefKind.CTOR else None


@query
def _is_plain_type(db: Db, definition: DefId) -> bool:
    """A struct or fieldless enum of which building a value demands nothing."""
    adt = queries.adt_def(db, definition)
    if adt.is_union or adt.lang is not None or adt.valid_range != (None, None) or adt.repr.simd:
        return False
    if adt.is_enum and any(variant.fields for variant in adt.variants):
        return False
    if queries.generics_of(db, definition).params or queries.predicates_of(db, definition):
        return False
    return queries.destructor(db, definition) is None


class _Memory:
    def __init__(self, size: int) -> None:
        self.data = bytearray(size)
        self.init = bytearray(size)
        self.pointers: dict[int, Pointer] = {}

    def put_bits(self, offset: int, size: int, bits: int) -> None:
        self.data[offset : offset + size] = bits.to_bytes(size, "little")
        self.init[offset : offset + size] = b"\1" * size

    def put(self, offset: int, size: int, value: ConstValue) -> None:
        if isinstance(value, int):
            self.put_bits(offset, size, value)
        elif isinstance(value, SliceValue):
            self.put(offset, _WORD, Pointer(value.allocation))
            self.put_bits(offset + _WORD, _WORD, value.length)
        else:
            assert isinstance(value, Pointer)
            self.put_bits(offset, _WORD, 0)
            self.pointers[offset] = value


def _allocate(cx: Context, node: hir.Expr) -> Allocation:
    """The value of `node`, before its adjustments."""
    layout = queries.layout_of(cx.db, cx.types.node_types[node.id])
    memory = _Memory(layout.size)
    _write(cx, memory, node, layout, 0)
    pointers = tuple([(offset, memory.pointers[offset]) for offset in sorted(memory.pointers)])
    init = bytes(memory.init) if 0 in memory.init else None
    return Allocation(bytes(memory.data), layout.align, pointers, init)


def _write(cx: Context, memory: _Memory, node: hir.Expr, layout: Layout, offset: int) -> None:
    ty = layout.ty
    if type(node) is hir.Lit:
        memory.put(offset, layout.size, literal_value(node.literal, ty))
    elif type(node) is hir.Unary and type(node.operand) is hir.Lit:
        memory.put(offset, layout.size, literal_value(node.operand.literal, ty, negated=True))
    elif type(node) is hir.AddrOf:
        memory.put(offset, layout.size, _reference(cx, node.operand, ty))
    elif type(node) is hir.Array:
        assert type(ty) is t.Array
        element = queries.layout_of(cx.db, ty.element)
        for index, each in enumerate(node.elements):
            _write(cx, memory, each, element, offset + index * element.size)
    elif layout.tag is not None:
        constructor, tag = _constructor(cx, node), layout.tag
        assert constructor is not None and tag.niche is None
        number = queries.discriminants(cx.db, ty.head)[values.variant_index(cx, constructor)]
        memory.put_bits(offset + tag.offset, tag.scalar.size, number & tag.scalar.mask)
    else:
        for index, each in _fields(cx, node):
            field = queries.layout_of(cx.db, layout.field_types[index])
            _write(cx, memory, each, field, offset + layout.offsets[index])


def _reference(cx: Context, pointee: hir.Expr, ty: t.Ty) -> ConstValue:
    allocation = _allocate(cx, pointee)
    if type(ty.args[-1]) is not t.Slice:
        return Pointer(allocation)
    return SliceValue(allocation, queries.layout_of(cx.db, cx.types.node_types[pointee.id]).count)


def _fields(cx: Context, node: hir.Expr) -> list[tuple[int, hir.Expr]]:
    if type(node) is hir.StructExpr:
        return [(cx.types.field_indices[field.id], field.value) for field in node.fields]
    if type(node) is hir.Call:
        return list(enumerate(node.args))
    return list(enumerate(node.elements)) if type(node) is hir.Tuple else []
