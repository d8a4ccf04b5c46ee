"""Types, as the run-time needs them: what their bytes must be, and what their references point to.

Invariant: these say what `checks.py` and `retagging.py` do in the interpreter, by `type_rules`.
"""

from __future__ import annotations

import re
from enum import IntEnum
from zlib import crc32

from msgspec import Struct

from limonite.codegen.sanitize.records import WORD_MASK, Field, listed, record
from limonite.codegen.symbols import Symbols
from limonite.interp.program import type_rules
from limonite.interp.program.aliasing import PointerKind
from limonite.interp.shapes import members
from limonite.mir.duties import is_global_box
from limonite.mir.types import pointee_type
from limonite.query import Db, query
from limonite.traits.api import is_freeze
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.layout import api
from limonite.ty.layout.api import POINTER_SIZE
from limonite.ty.layout.nodes import Layout, Primitive, Scalar, Shape
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, layout_of
from limonite.ty.term import Binder

KINDS = list(PointerKind)
_NOT_RENEWED = len(KINDS)
_ANY_NUMBER = (1 << 63) - 1  # of the elements of a slice, or of the bytes of an unsized cell


class Rule(IntEnum):
    NUMBER = 0
    POINTER = 1
    ANYTHING = 2
    RANGE = 3
    NON_ZERO = 4
    CHAR = 5
    REFERENCE = 6
    VTABLE = 7
    ENUM = 8
    ARRAY = 9
    NEVER = 10


class _Extent(IntEnum):
    FIXED = 0
    ELEMENTS = 1
    OBJECT = 2
    STRUCT = 3


class Part(Struct, frozen=True):
    rule: Rule
    offset: int
    size: int = 0
    first: int = 0
    second: int = 0
    detail: bytes | None = None
    name: str | None = None
    has_borrows: bool = False

    def moved(self, distance: int) -> Part:
        first = self.first + distance * (self.rule is Rule.ENUM)
        second = self.second + distance * (self.rule is Rule.REFERENCE)
        rest = (self.detail, self.name, self.has_borrows)
        return Part(self.rule, self.offset + distance, self.size, first, second, *rest)


class Demands(Struct, frozen=True):
    """What a type asks of its values."""

    parts: tuple[Part, ...]
    is_plain: bool  # it is all numbers, of which any will do, so it needs no shadow
    is_address: bool  # it is a thin raw pointer, which at most may not be null
    has_borrows: bool


@query
def demands_of(db: Db, layout: Layout) -> Demands:
    parts: list[Part] = []
    for part in _parts(db, layout):
        last = parts[-1] if parts else None
        is_run = last and last.rule is part.rule and part.rule in (Rule.NUMBER, Rule.ANYTHING)
        if last and is_run and last.offset + last.size == part.offset:
            parts[-1] = Part(last.rule, last.offset, last.size + part.size)
        else:
            parts.append(part)
    rules = [part.rule for part in parts]
    is_address = rules in ([Rule.POINTER], [Rule.POINTER, Rule.NON_ZERO])
    return Demands(
        tuple(parts),
        is_plain=parts == ([Part(Rule.NUMBER, 0, layout.size)] if layout.size else []),
        is_address=is_address and layout.shape is Shape.SCALAR,
        has_borrows=any([part.has_borrows for part in parts]),
    )


def _parts(db: Db, layout: Layout) -> list[Part]:
    ty, size = layout.ty, layout.size
    if layout.uninhabited:
        return [Part(Rule.NEVER, 0, name=str(ty))]
    if not size or not layout.sized:
        return []
    if isinstance(ty, t.Int | t.Float):
        return [Part(Rule.NUMBER, 0, size)]
    if ty is t.CHAR:
        return [Part(Rule.NUMBER, 0, size), Part(Rule.CHAR, 0, size, name="char")]
    if isinstance(ty, t.Bool | t.FnPtr):
        return [Part(Rule.NUMBER if ty is t.BOOL else Rule.POINTER, 0, size), _in_range(layout)]
    if isinstance(ty, t.Ref | t.RawPtr):
        return _pointer_parts(db, ty)
    if type(ty) is t.Array:
        return _array_parts(db, layout)
    if type_rules.is_opaque(ty) or _holds_dangling_borrows(db, layout):
        used = re.finditer(b"[^\0]+", type_rules.used_bytes(db, layout))
        return [Part(Rule.ANYTHING, run.start(), len(run[0])) for run in used]
    if layout.tag is not None:
        shapes = [_variant_parts(db, layout, index) for index in range(len(layout.variants))]
        return [_enum_part(db, layout, shapes)]
    parts = _field_parts(db, api.variant_layout(layout, layout.variant))
    definition = adt_def(db, ty.def_id) if type(ty) is t.Adt else None
    if definition is not None and definition.is_box:
        parts.append(_reference_part(db, ty).moved(layout.offsets[0]))
    elif type(ty) is t.PatternType or (definition and definition.valid_range != (None, None)):
        is_checkable = layout.first is not None and layout.first.spare
        if is_checkable and (part := _in_range(layout)).size <= 8 * (
            1 + (part.rule is Rule.NON_ZERO)
        ):
            parts.append(part)
    return parts


def _holds_dangling_borrows(db: Db, layout: Layout) -> bool:
    if not type_rules.may_dangle(db, layout.ty):
        return False
    return demands_of(db, api.field_layout(db, layout, 0)).has_borrows


def _in_range(layout: Layout) -> Part:
    scalar, name = layout.first, str(layout.ty)
    assert scalar is not None
    if (scalar.start, scalar.end) == (1, scalar.mask):
        return Part(Rule.NON_ZERO, 0, scalar.size, name=name)
    return Part(Rule.RANGE, 0, scalar.size, scalar.start, scalar.end, name=name)


def _field_parts(db: Db, layout: Layout) -> list[Part]:
    fields = sorted(members(db, layout), key=lambda member: member[0])
    return [part.moved(at) for at, field in fields for part in demands_of(db, field).parts]


def _pointer_parts(db: Db, ty: t.Ref | t.RawPtr) -> list[Part]:
    parts, metadata = [Part(Rule.POINTER, 0, POINTER_SIZE)], api.metadata_of(db, ty.pointee)
    if metadata is not api.Metadata.NONE:
        rule = Rule.POINTER if metadata is api.Metadata.VTABLE else Rule.NUMBER
        parts.append(Part(rule, POINTER_SIZE, POINTER_SIZE))
    if type(ty) is t.Ref:
        parts.append(_reference_part(db, ty))
    elif type(tail := api.unsized_tail(db, ty.pointee)) is t.Dynamic:
        parts.append(Part(Rule.VTABLE, POINTER_SIZE, detail=object_record(db, tail)))
    return parts


def _reference_part(db: Db, ty: t.Ty) -> Part:
    """Of a reference or a `Box`."""
    pointee = pointee_type(ty)
    is_renewed = type(ty) is t.Ref or is_global_box(db, ty)
    kind = KINDS.index(type_rules.pointer_kind(ty)) if is_renewed else _NOT_RENEWED
    metadata = POINTER_SIZE * (api.metadata_of(db, pointee) is not api.Metadata.NONE)
    detail = pointee_record(db, layout_of(db, pointee))
    return Part(Rule.REFERENCE, 0, POINTER_SIZE, kind, metadata, detail, has_borrows=is_renewed)


def _array_parts(db: Db, layout: Layout) -> list[Part]:
    element = api.element_layout(db, layout)
    inner = demands_of(db, element)
    for rule in (Rule.NUMBER, Rule.ANYTHING):
        if inner.parts == (Part(rule, 0, element.size),):
            return [Part(rule, 0, layout.size)]
    detail = shape_record(db, element)
    return [Part(Rule.ARRAY, 0, layout.size, layout.count, 0, detail, None, inner.has_borrows)]


def _variant_parts(db: Db, layout: Layout, index: int) -> list[Part]:
    assert layout.tag is not None
    if layout.variants[index].uninhabited:
        return [Part(Rule.NEVER, 0, name=str(layout.ty))]
    parts = _field_parts(db, layout.variants[index])
    if api.tag_for_variant(db, layout, index) is not None:
        parts.append(Part(Rule.NUMBER, layout.tag.offset, layout.tag.scalar.size))
    return parts


def _enum_part(db: Db, layout: Layout, shapes: list[list[Part]]) -> Part:
    tag = layout.tag
    assert tag is not None
    cases: dict[int, bytes | None] = {}
    untagged = None
    for index, parts in enumerate(shapes):
        niche, shape = tag.niche, _shape(layout.size, (0, 0, 0), parts)
        if niche is not None and index == niche.untagged:
            untagged = shape
            if niche.first <= index <= niche.last:  # its own place in the niche is no value
                cases[(niche.start + index - niche.first) & tag.scalar.mask & WORD_MASK] = None
        elif not layout.variants[index].uninhabited:
            cases[(api.tag_for_variant(db, layout, index) or 0) & WORD_MASK] = shape
        elif niche is not None and niche.first <= index <= niche.last:
            cases[(niche.start + index - niche.first) & tag.scalar.mask & WORD_MASK] = shape
    variants = record(untagged, *listed(sorted(cases.items())))
    has_borrows = any([part.has_borrows for parts in shapes for part in parts])
    return Part(Rule.ENUM, tag.offset, tag.scalar.size, 0, 0, variants, str(layout.ty), has_borrows)


def _shape(size: int, scalars: tuple[int, int, int], parts: list[Part]) -> bytes:
    rows = [(it.rule, it.offset, it.size, it.first, it.second, it.detail, it.name) for it in parts]
    return record(size, *scalars, any([part.has_borrows for part in parts]), *listed(rows))


@query
def shape_record(db: Db, layout: Layout) -> bytes:
    scalars = (layout.size, 0, 0)
    if layout.shape is Shape.PAIR and layout.first and layout.second:
        scalars = (layout.first.size, layout.second_offset, layout.second.size)
    return _shape(layout.size, scalars, list(demands_of(db, layout).parts))


@query
def tag_record(db: Db, layout: Layout) -> bytes:
    """A shape that asks only for the tag of a variant that can exist."""
    shapes = [[Part(Rule.NEVER, 0)] * variant.uninhabited for variant in layout.variants]
    return _shape(layout.size, (0, 0, 0), [_enum_part(db, layout, shapes)])


def has_shadow(scalar: Scalar | None) -> bool:
    """Whether a valid value may have provenance, or bytes that are uninitialised."""
    return scalar is not None and (scalar.maybe_uninit or scalar.primitive is Primitive.POINTER)


def trait_digest(db: Db, principal: Binder[t.ExistentialTrait] | None) -> int:
    if principal is None:
        return 0
    return int(db.state(Symbols).identity(instantiate_erased(principal))[0], 16) | 1


@query
def object_record(db: Db, ty: t.Dynamic) -> bytes:
    return record(str(ty), trait_digest(db, ty.principal))


@query
def pointee_record(db: Db, layout: Layout) -> bytes:
    ty, size, tail, packing = layout.ty, layout.size, None, _ANY_NUMBER
    if layout.sized or type(ty) is t.Foreign:
        extent = _Extent.FIXED
    elif type(ty) is t.Dynamic:
        extent, tail = _Extent.OBJECT, object_record(db, ty)
    elif layout.offsets:
        extent, tail = _Extent.STRUCT, pointee_record(db, api.field_layout(db, layout, -1))
        size, packing = layout.offsets[-1], api.packing(db, ty) or packing
    else:
        extent, size = _Extent.ELEMENTS, api.element_layout(db, layout).size
    freeze = is_freeze(db, MONO_ENV, ty)
    is_cell = extent is _Extent.STRUCT and not type_rules.has_cells_by_field(db, ty)
    is_hidden = not freeze and not is_cell and api.metadata_of(db, ty) is api.Metadata.VTABLE
    return record(
        *(extent, size, layout.align, packing, tail, cells_record(db, layout), is_cell, is_hidden),
        *(freeze, type_rules.is_exclusive(db, ty), layout.uninhabited, str(ty)),
    )


@query
def elements_of(db: Db, layout: Layout) -> tuple[int, int] | None:
    """For a slice, or a sized type as its own one element: the stride, and the `Traits` that
    `references.rs` asks for. They repeat `pointee_record`, which then need not be read."""
    ty = layout.ty
    if layout.uninhabited or not (layout.sized or type(ty) is t.Slice or ty is t.STR):
        return None
    stride = layout.size if layout.sized else api.element_layout(db, layout).size
    freeze, exclusive = is_freeze(db, MONO_ENV, ty), type_rules.is_exclusive(db, ty)
    is_all_cell = _cell_runs(db, layout) == [
        (0, layout.size if layout.sized else _ANY_NUMBER, 1, None)
    ]
    return stride, exclusive << 4 | freeze << 5 | is_all_cell << 6 | (layout.align - 1) << 8


def cells_record(db: Db, layout: Layout) -> bytes | None:
    return _cells(_cell_runs(db, layout))


# An offset, a stride and a count of elements, with their own cells unless each is all one.
_CellRun = tuple[int, int, int, bytes | None]


def _cells(runs: list[_CellRun]) -> bytes | None:
    fields: list[Field] = listed(runs)
    return record(crc32(record(*fields)), *fields) if runs else None


@query
def _cell_runs(db: Db, layout: Layout) -> list[_CellRun]:
    """Without those that only a vtable knows of."""
    ty = layout.ty
    if layout.is_zst or type(ty) is t.Dynamic or is_freeze(db, MONO_ENV, ty):
        return []
    if isinstance(ty, t.Array | t.Slice):
        element = api.element_layout(db, layout)
        inner, count = _cell_runs(db, element), layout.count if layout.sized else _ANY_NUMBER
        if inner == [(0, element.size, 1, None)]:
            return [(0, layout.size if layout.sized else _ANY_NUMBER, 1, None)]
        return [(0, element.size, count, _cells(inner))] if inner else []
    if not type_rules.has_cells_by_field(db, ty):
        return [(0, layout.size if layout.sized else _ANY_NUMBER, 1, None)]
    runs: list[_CellRun] = []
    for at, field in sorted(members(db, layout), key=lambda member: member[0]):
        if field.sized or api.metadata_of(db, field.ty) is not api.Metadata.VTABLE:
            for offset, stride, count, cells in _cell_runs(db, field):
                if runs and cells is runs[-1][3] is None and sum(runs[-1][:2]) == at + offset:
                    start = runs.pop()[0]
                    runs.append((start, min(at + offset + stride - start, _ANY_NUMBER), 1, None))
                else:
                    runs.append((at + offset, stride, count, cells))
    return runs
