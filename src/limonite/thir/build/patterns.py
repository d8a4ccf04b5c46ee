"""Building patterns.

Invariant: default binding modes are gone: each reference that a pattern passes through has its
`DerefPat`, and each binding says how it binds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.thir import errors
from limonite.thir import nodes as thir
from limonite.thir.build import constants
from limonite.thir.build.context import Context
from limonite.thir.scalars import ordinal, ordinal_limits, ordinal_range
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.ty.types import Ty


def build_pattern(cx: Context, node: hir.Pat) -> thir.Pat:
    built = _BUILDERS[type(node)](cx, node, cx.types.node_types[node.id])
    for pointer in reversed(cx.types.pattern_adjustments.get(node.id, ())):
        built = thir.DerefPat(pointer, node.span, built)
    return built


def _build_all(cx: Context, nodes: tuple[hir.Pat, ...]) -> tuple[thir.Pat, ...]:
    return tuple([build_pattern(cx, node) for node in nodes])


def _binding(cx: Context, node: hir.BindingPat, ty: Ty) -> thir.Pat:
    mode = cx.types.binding_modes[node.id]
    matched = ty.pointee if mode.by_ref and type(ty) is t.Ref else ty
    subpattern = None if node.subpattern is None else build_pattern(cx, node.subpattern)
    return thir.BindingPat(
        matched, node.span, node.local, node.name, ty, mode.by_ref, mode.mutable, subpattern
    )


def _positional(
    cx: Context, node: hir.TuplePat | hir.TupleStructPat, count: int
) -> tuple[tuple[int, thir.Pat], ...]:
    skipped = count - len(node.elements)
    rest = count if node.rest is None else node.rest
    return tuple(
        [
            (index if index < rest else index + skipped, build_pattern(cx, element))
            for index, element in enumerate(node.elements)
        ]
    )


def _tuple(cx: Context, node: hir.TuplePat, ty: Ty) -> thir.Pat:
    return thir.FieldsPat(ty, node.span, 0, _positional(cx, node, len(ty.args)))


def _variant(
    cx: Context, node: hir.Pat, ty: Ty, fields: tuple[tuple[int, thir.Pat], ...]
) -> thir.Pat:
    built = thir.FieldsPat(ty, node.span, cx.types.variants[node.id], fields)
    annotation = cx.written_args(node)
    return built if annotation is None else thir.AscribedPat(ty, node.span, built, annotation)


def _tuple_struct(cx: Context, node: hir.TupleStructPat, ty: Ty) -> thir.Pat:
    assert isinstance(ty, t.Adt)
    variant = adt_def(cx.db, ty.def_id).variants[cx.types.variants[node.id]]
    return _variant(cx, node, ty, _positional(cx, node, len(variant.fields)))


def _struct(cx: Context, node: hir.StructPat, ty: Ty) -> thir.Pat:
    indices = cx.types.field_indices
    fields = [(indices[field.id], build_pattern(cx, field.pat)) for field in node.fields]
    return _variant(cx, node, ty, tuple(fields))


def _path(cx: Context, node: hir.PathPat, ty: Ty) -> thir.Pat:
    named = cx.resolution(node)
    assert isinstance(named, DefId), f"{node.span}: a pattern that names nothing"
    if named.kind is DefKind.CONST_PARAM:
        cx.emit(errors.generic_constant_in_pattern(node.span))
        return thir.ErrorPat(ty, node.span)
    if named.kind is not DefKind.CONST and named.kind is not DefKind.ASSOC_CONST:
        return _variant(cx, node, ty, ())
    args = cx.types.node_args.get(node.id, ())
    built = constants.constant_pattern(cx, named, args, ty, node.span)
    annotation = cx.written_args(node)
    return built if annotation is None else thir.AscribedPat(ty, node.span, built, annotation, True)


def _slice(cx: Context, node: hir.SlicePat, ty: Ty) -> thir.Pat:
    rest = None if node.rest is None else build_pattern(cx, node.rest)
    before, after = _build_all(cx, node.before), _build_all(cx, node.after)
    return thir.SlicePat(ty, node.span, before, rest, after)


def _range(cx: Context, node: hir.RangePat, ty: Ty) -> thir.Pat:
    bounds: list[int | None] = []
    for written in (node.start, node.end):
        if written is None:
            bounds.append(None)
            continue
        built = _BUILDERS[type(written)](cx, written, ty)
        if type(built) is thir.AscribedPat:
            built = built.subpattern
        if type(built) is not thir.ConstPat or not isinstance(built.value, int):
            cx.has_errors = True
            return thir.ErrorPat(ty, node.span)
        bounds.append(built.value)
    low, high = bounds
    first, last = ordinal_range(low, high, node.inclusive, ty)
    if first > last:
        _report_empty_range(cx, node, ty)
        return thir.ErrorPat(ty, node.span)
    if low is not None and high is not None and first == ordinal(high, ty):
        return thir.ConstPat(ty, node.span, high)
    return thir.RangePat(ty, node.span, low, high, node.inclusive)


def _report_empty_range(cx: Context, node: hir.RangePat, ty: Ty) -> None:
    least, most = ordinal_limits(ty)
    for bound in (node.start, node.end):
        if type(bound) is hir.LitPat and type(ty) is t.Int:
            value = int(bound.literal.value)
            if not least <= (-value if bound.negated else value) <= most:
                cx.emit(errors.bound_out_of_range(bound.span, ty))
                return
    cx.emit(errors.empty_range(node.span, node.inclusive))


_BUILDERS: dict[type, Callable[[Context, Any, Ty], thir.Pat]] = {
    hir.WildPat: lambda cx, node, ty: thir.WildPat(ty, node.span),
    hir.BindingPat: _binding,
    hir.PathPat: _path,
    hir.LitPat: constants.literal_pattern,
    hir.RangePat: _range,
    hir.StructPat: _struct,
    hir.TupleStructPat: _tuple_struct,
    hir.TuplePat: _tuple,
    hir.SlicePat: _slice,
    hir.RefPat: lambda cx, node, ty: thir.DerefPat(ty, node.span, build_pattern(cx, node.pat)),
    hir.OrPat: lambda cx, node, ty: thir.OrPat(ty, node.span, _build_all(cx, node.alternatives)),
}
