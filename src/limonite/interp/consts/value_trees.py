"""Between values in memory and the trees that types and patterns use.

Invariant: what no tree can express (a union, a trait object, a pointer with provenance) becomes
the empty tree, which its user refuses by its type.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.interp import constants, encoding, shapes
from limonite.interp.consts.interning import Interner
from limonite.interp.consts.machine import ConstMachine
from limonite.interp.encoding import Value
from limonite.interp.faults import Unsupported
from limonite.interp.machine import Machine
from limonite.interp.memory import AllocationKind, Bytes
from limonite.query import Db, provides
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of
from limonite.ty.types import ValueTree
from limonite.ty.values import ConstValue

_LEAVES = (t.Int, t.Float, t.Bool, t.Char, t.RawPtr, t.PatternType)


def tree_of(
    machine: Machine, source: Bytes, offset: int, layout: Layout, length: int = 0
) -> ValueTree:
    """`length` is the metadata of an unsized value."""
    db, memory, ty = machine.db, machine.memory, layout.ty
    if isinstance(ty, _LEAVES):
        value = encoding.decoder(memory, layout)(source, offset)
        return value if type(value) is int else ()
    if type(ty) is t.Ref:
        if api.metadata_of(db, ty.pointee) is api.Metadata.VTABLE:
            return ()
        value, pointee = encoding.decoder(memory, layout)(source, offset), layout_of(db, ty.pointee)
        pointer, length = value if type(value) is tuple else (value, 0)
        try:
            contents = memory.load(pointer, shapes.size_and_align(db, pointee, length)[0], 1)
        except Unsupported:  # it points to a mutable or extern static
            return ()
        return tree_of(machine, contents, 0, pointee, length)
    if isinstance(ty, t.Slice | t.Str):
        element = api.element_layout(db, layout)
        fields = [(index * element.size, element) for index in range(length)]
    elif isinstance(ty, t.Array | t.Tuple) or (
        type(ty) is t.Adt and ty.def_id.kind is DefKind.STRUCT
    ):
        fields = shapes.members(db, layout)
    elif type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
        variant = layout.variant
        if layout.tag is not None:
            skip, tag = shapes.tag_member(layout)
            bits = encoding.decoder(memory, tag)(source, offset + skip)
            variant = shapes.variant_with_tag(machine, layout, bits)
        fields = shapes.members(db, layout.variants[variant])
        return variant, *[tree_of(machine, source, offset + at, field) for at, field in fields]
    else:
        return ()
    return tuple([tree_of(machine, source, offset + at, field, length) for at, field in fields])


def _value_of(machine: Machine, tree: ValueTree, layout: Layout) -> Value:
    db, ty = machine.db, layout.ty
    if type(ty) is t.Ref:
        pointee = layout_of(db, ty.pointee)
        if not pointee.sized:
            assert isinstance(tree, tuple)
            element = api.element_layout(db, pointee).ty
            array = t.Ref(ty.region, t.Array(element, t.usize_value(len(tree))), False)
            return _value_of(machine, tree, layout_of(db, array)), len(tree)
        pointer = machine.memory.allocate(pointee.size, pointee.align, AllocationKind.STACK)
        contents = encoding.to_bytes(pointee, _value_of(machine, tree, pointee))
        machine.memory.store(pointer, contents, pointee.align)
        return pointer
    if isinstance(tree, int):
        return tree
    variant, trees = (tree[0], tree[1:]) if layout.variants else (0, tree)
    assert isinstance(variant, int)
    fields = shapes.members(db, api.variant_layout(layout, variant))
    held = [_value_of(machine, each, field) for each, (_, field) in zip(trees, fields)]
    return shapes.constructor(machine, layout, variant)(*held)


@provides(constants.structured_value)
def _structured_value(db: Db, const: t.Value) -> ConstValue:
    layout = layout_of(db, const.ty)
    return Interner(db).constant(_value_of(db.state(ConstMachine), const.value, layout), layout)
