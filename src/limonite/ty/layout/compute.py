"""The layout of each kind of type.

Invariant: a layout is changed only here, before the query returns it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from limonite.query import Db, on_cycle, provides
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.items import AdtDef
from limonite.ty.layout import api, enums, scalars, structs
from limonite.ty.layout.nodes import Layout, LayoutError, LayoutProblem, Primitive, Scalar, Shape
from limonite.ty.layout.scalars import any_bits, scalar_layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of
from limonite.ty.term import HAS_ERROR, parts

_MAX_CHAR = 0x10FFFF
_THIN_POINTER = t.RawPtr(t.UNIT, False)
_HIDING_NICHES = ("unsafe_cell", "unsafe_pinned")


@provides(queries.layout_of)
def _layout_of(db: Db, ty: t.Ty) -> Layout:
    if ty.flags & HAS_ERROR:
        raise LayoutError(ty, LayoutProblem.REPORTED)
    rule = _RULES.get(type(ty))
    if rule is None:
        raise LayoutError(ty, LayoutProblem.GENERIC)
    layout = rule(db, ty)
    if layout.size > scalars.MAX_OBJECT_SIZE:
        raise LayoutError(ty, LayoutProblem.TOO_LARGE)
    return layout


@on_cycle(queries.layout_of)
def _holds_itself(db: Db, ty: t.Ty) -> Layout:
    raise LayoutError(ty, LayoutProblem.RECURSIVE)


@on_cycle(api.unsized_tail)
def _ends_in_itself(db: Db, ty: t.Ty) -> t.Ty | None:
    raise LayoutError(ty, LayoutProblem.RECURSIVE)


def _layouts(db: Db, types: tuple[t.Ty, ...]) -> list[Layout]:
    return [layout_of(db, ty) for ty in types]


def _empty(ty: t.Ty, sized: bool = True, align: int = 1) -> Layout:
    return Layout(ty=ty, size=0, align=align, shape=Shape.MEMORY, sized=sized)


def _known(ty: t.Ty, const: t.Const) -> int:
    value = t.known_length(const)
    if value is None:
        raise LayoutError(ty, LayoutProblem.GENERIC)
    return value


def _pointer(db: Db, ty: t.Ref | t.RawPtr) -> Layout:
    address = scalars.NON_NULL_POINTER if type(ty) is t.Ref else scalars.RAW_POINTER
    metadata = api.metadata_of(db, ty.pointee)
    if metadata is api.Metadata.NONE:
        return scalar_layout(ty, address)
    size = scalars.POINTER_SIZE
    has_length = metadata is api.Metadata.LENGTH
    second = scalars.LENGTH if has_length else scalars.NON_NULL_POINTER
    return Layout(
        ty=ty,
        size=2 * size,
        align=size,
        shape=Shape.PAIR,
        first=address,
        second=second,
        second_offset=size,
        offsets=(0, size),
        field_types=(_THIN_POINTER, t.USIZE if has_length else _THIN_POINTER),
        niche=scalars.niche_at(0, address) or scalars.niche_at(size, second),
    )


def _array(db: Db, ty: t.Array) -> Layout:
    count, element = _known(ty, ty.length), layout_of(db, ty.element)
    if not element.sized:
        raise LayoutError(ty, LayoutProblem.UNSIZED_FIELD)
    layout = _empty(ty, align=element.align)
    if count:
        layout.size, layout.count = element.size * count, count
        layout.niche, layout.uninhabited = element.niche, element.uninhabited
    return layout


def _restrict(layout: Layout, start: int | None, end: int | None) -> None:
    """Narrows the values of the first scalar."""
    scalar = layout.first
    if scalar is None:
        raise LayoutError(layout.ty, LayoutProblem.REPORTED)
    start, end = scalar.start if start is None else start, scalar.end if end is None else end
    layout.first = scalar = replace(scalar, start=start & scalar.mask, end=end & scalar.mask)
    if layout.shape is Shape.SCALAR or scalar.spare >= scalars.spare_values(layout):
        layout.niche = scalars.niche_at(0, scalar)


def _pattern_type(db: Db, ty: t.PatternType) -> Layout:
    layout = replace(layout_of(db, ty.base), ty=ty, offsets=(0,), field_types=(ty.base,))
    bounds = [_known(ty, bound) for bound in ty.bounds]
    if not bounds:
        _restrict(layout, 1, None)
    elif len(bounds) == 2:
        _restrict(layout, bounds[0], bounds[1])
    else:
        # `..a | b..` is one range that wraps from the type's greatest value to its least.
        base = ty.base if isinstance(ty.base, t.Int) else t.U32
        ranges = sorted(zip(bounds[::2], bounds[1::2]), key=lambda pair: base.from_bits(pair[0]))
        _restrict(layout, ranges[-1][0], ranges[0][1])
    return layout


def _vector(db: Db, ty: t.Adt, fields: list[Layout], definition: AdtDef) -> Layout:
    if len(fields) != 1 or type(fields[0].ty) is not t.Array or not fields[0].size:
        raise LayoutError(ty, LayoutProblem.REPORTED)
    array = fields[0]
    layout = replace(array, ty=ty, offsets=(0,), field_types=(array.ty,))
    if definition.repr.pack is not None and array.count.bit_count() > 1:
        layout.align = array.size & -array.size
    else:
        layout.size = layout.align = 1 << (array.size - 1).bit_length()
        layout.shape, layout.first = Shape.VECTOR, api.element_layout(db, array).first
    return layout


def _adt(db: Db, ty: t.Adt) -> Layout:
    definition = queries.adt_def(db, ty.def_id)
    variants = [
        _layouts(db, queries.field_types(db, MONO_ENV, ty, index))
        for index in range(len(definition.variants))
    ]
    if definition.is_enum:
        values = queries.discriminants(db, ty.def_id)
        return enums.enum_layout(ty, variants, definition.repr, values)
    fields = variants[0]
    if definition.is_union:
        return structs.union_layout(ty, fields, definition.repr)
    if definition.repr.simd:
        return _vector(db, ty, fields, definition)
    tail_stays = len(fields) > 1 and api.may_be_unsized(db, ty.def_id)
    layout = structs.struct_layout(ty, fields, definition.repr, tail_stays)
    if definition.lang in _HIDING_NICHES:
        layout.niche = None
        layout.first = layout.first and scalars.unrestricted(layout.first)
        layout.second = layout.second and scalars.unrestricted(layout.second)
    elif definition.valid_range != (None, None):
        _restrict(layout, *definition.valid_range)
    return layout


def _captures(db: Db, ty: t.Closure | t.CoroutineClosure | t.Coroutine) -> list[Layout]:
    if type(ty.upvars_ty) is not t.Tuple:
        raise LayoutError(ty, LayoutProblem.GENERIC)
    return _layouts(db, parts(ty.upvars_ty))


def _coroutine(db: Db, ty: t.Coroutine) -> Layout:
    saved, states = queries.coroutine_states(db, ty)
    return enums.coroutine_layout(ty, _captures(db, ty), _layouts(db, saved), states)


_RULES: dict[type[t.Ty], Callable[[Db, Any], Layout]] = {
    t.Bool: lambda db, ty: scalar_layout(ty, Scalar(Primitive.INT, 1, False, 0, 1)),
    t.Char: lambda db, ty: scalar_layout(ty, Scalar(Primitive.INT, 4, False, 0, _MAX_CHAR)),
    t.Int: lambda db, ty: scalar_layout(ty, any_bits(Primitive.INT, ty.bits // 8, ty.signed)),
    t.Float: lambda db, ty: scalar_layout(ty, any_bits(Primitive.FLOAT, ty.bits // 8)),
    t.FnPtr: lambda db, ty: scalar_layout(ty, scalars.NON_NULL_POINTER),
    t.Never: lambda db, ty: replace(_empty(ty), uninhabited=True),
    t.FnDef: lambda db, ty: _empty(ty),
    t.Str: lambda db, ty: _empty(ty, sized=False),
    t.Dynamic: lambda db, ty: _empty(ty, sized=False),
    t.Foreign: lambda db, ty: _empty(ty, sized=False),
    t.Slice: lambda db, ty: _empty(ty, sized=False, align=layout_of(db, ty.element).align),
    t.Tuple: lambda db, ty: structs.struct_layout(ty, _layouts(db, ty.elements), tail_stays=True),
    t.Closure: lambda db, ty: structs.struct_layout(ty, _captures(db, ty)),
    t.CoroutineClosure: lambda db, ty: structs.struct_layout(ty, _captures(db, ty)),
    t.Coroutine: _coroutine,
    t.Ref: _pointer,
    t.RawPtr: _pointer,
    t.Array: _array,
    t.PatternType: _pattern_type,
    t.Adt: _adt,
}
