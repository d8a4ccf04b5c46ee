"""Literals and named constants as patterns.

Invariant: a constant matches as if its value had been written out as a pattern, so only values
whose types derive `PartialEq` all the way down are allowed.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.thir import errors
from limonite.thir import nodes as thir
from limonite.thir.build.context import Context
from limonite.thir.scalars import is_nan, literal_value
from limonite.traits.api import holds, implements, is_sized
from limonite.ty import types as t
from limonite.ty.predicates import MONO_ENV, TraitRef
from limonite.ty.queries import evaluate_type_const, field_types, revealed_env
from limonite.ty.term import Args
from limonite.ty.types import Ty, ValueTree


def literal_pattern(cx: Context, node: hir.LitPat, ty: Ty) -> thir.Pat:
    written = node.literal.value
    if type(ty) is t.Ref and not isinstance(written, int):
        data = written.encode() if isinstance(written, str) else written
        if type(ty.pointee) is t.Adt:
            return _value_pattern(cx, (tuple(data),), ty, node.span)
        return _value_pattern(cx, tuple(data), ty, node.span)
    bits = literal_value(node.literal, ty, node.negated)
    assert isinstance(bits, int)
    return thir.ConstPat(ty, node.span, bits)


def constant_pattern(cx: Context, constant: DefId, args: Args, ty: Ty, span: Span) -> thir.Pat:
    db = cx.db
    env = revealed_env(db, cx.types.owner)
    value = evaluate_type_const(db, env, t.Unevaluated(constant, args))
    if type(value) is t.Unevaluated:
        cx.emit(errors.generic_constant_in_pattern(span))
    if type(value) is not t.Value:
        cx.has_errors = True
        return thir.ErrorPat(ty, span)
    built = _value_pattern(cx, value.value, ty, span)
    if type(built) is not thir.ConstPat and not cx.has_errors:
        if not holds(db, env, TraitRef(lang_item(db, "eq"), (ty, ty))):
            cx.emit(errors.constant_not_structural(span, ty))
    return built


def _value_pattern(cx: Context, value: ValueTree, ty: Ty, span: Span) -> thir.Pat:
    if type(ty) is t.Ref:
        if type(ty.pointee) is t.Adt and not is_sized(cx.db, MONO_ENV, ty.pointee):
            cx.emit(errors.unsized_constant(span, ty.pointee))
            return thir.ErrorPat(ty, span)
        return thir.DerefPat(ty, span, _value_pattern(cx, value, ty.pointee, span))
    if isinstance(value, int):
        if type(ty) is t.Float and is_nan(value, ty):
            cx.emit(errors.nan_in_pattern(span))
            return thir.ErrorPat(ty, span)
        return thir.ConstPat(ty, span, value)
    if ty is t.STR:
        return thir.ConstPat(ty, span, bytes([byte for byte in value if isinstance(byte, int)]))
    if type(ty) is t.Array or type(ty) is t.Slice:
        elements = [_value_pattern(cx, element, ty.element, span) for element in value]
        return thir.SlicePat(ty, span, tuple(elements), None, ())
    if type(ty) is t.Tuple:
        return _fields_pattern(cx, ty, 0, value, ty.elements, span)
    env = revealed_env(cx.db, cx.types.owner)
    if type(ty) is not t.Adt or not implements(cx.db, env, ty, "structural_peq"):
        cx.emit(errors.constant_not_structural(span, ty))
        return thir.ErrorPat(ty, span)
    variant, fields = (value[0], value[1:]) if ty.def_id.kind is DefKind.ENUM else (0, value)
    assert isinstance(variant, int)
    return _fields_pattern(cx, ty, variant, fields, field_types(cx.db, env, ty, variant), span)


def _fields_pattern(
    cx: Context,
    ty: Ty,
    variant: int,
    values: tuple[ValueTree, ...],
    types: tuple[Ty, ...],
    span: Span,
) -> thir.Pat:
    fields = [_value_pattern(cx, value, field, span) for value, field in zip(values, types)]
    return thir.FieldsPat(ty, span, variant, tuple(enumerate(fields)))
