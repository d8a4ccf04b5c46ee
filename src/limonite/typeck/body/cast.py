"""`as` casts.

Invariant: a cast has the type that is written, and tells inference nothing until fallback is
over. Only then is it checked, first as a coercion and then as a conversion.
"""

from __future__ import annotations

from enum import StrEnum

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, destructor
from limonite.ty.term import HAS_ERROR, HAS_INFER
from limonite.typeck.body import coerce, errors, expr
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation, Hint
from limonite.typeck.body.rules import rule
from limonite.typeck.body.written import written_type
from limonite.typeck.results import Adjust, CastKind

_NUMBERS = (t.Int, t.Float, t.IntVar, t.FloatVar)
_INTEGERS = (t.Int, t.IntVar)


class _Metadata(StrEnum):
    """What a pointer carries. For an object, a parameter or an alias, that type stands for it."""

    NONE = "none"
    LENGTH = "length"
    UNKNOWN = "unknown"


@rule(hir.Cast)
def _cast(cx: BodyContext, node: hir.Cast, expected: Expectation) -> t.Ty:
    target = cx.infer.resolve(written_type(cx, node.ty))
    source = expr.check(cx, node.operand, Hint(target, True))
    if (source.flags | target.flags) & HAS_ERROR:
        return t.ERROR_TYPE
    if type(source) is t.Int and type(target) is t.Int:
        cx.results.cast_kinds[node.id] = CastKind.COERCION if source is target else CastKind.NUMERIC
    elif type(target) in (t.Slice, t.Dynamic, t.Str):
        return cx.fail(errors.cast_to_unsized(node.span, source, target))
    else:
        cx.postponed.casts.append((node, source, target))
    return target


def check_casts(cx: BodyContext) -> None:
    for node, source, target in cx.postponed.casts:
        source = cx.known(source, node.operand.span)
        target = cx.known(target, node.ty.span)
        if (source.flags | target.flags) & HAS_ERROR:
            continue
        outcome: CastKind | Diagnostic
        if not target.flags & HAS_INFER and not api.is_sized(cx.db, cx.env, target):
            outcome = errors.cast_to_unsized(node.span, source, target)
        elif coerce.attempt(cx, node.operand, source, target) is not None:
            outcome = _coercion_kind(cx, node, source, target)
        else:
            outcome = _convert(cx, node, source, target)
        if isinstance(outcome, CastKind):
            cx.results.cast_kinds[node.id] = outcome
        else:
            cx.db.emit(outcome)


def _coercion_kind(cx: BodyContext, node: hir.Cast, source: t.Ty, target: t.Ty) -> CastKind:
    """Between raw pointers, a cast may change lifetimes, which a coercion may not."""
    steps = cx.results.adjustments.get(node.operand.id, [])
    if type(source) is t.RawPtr and type(target) is t.RawPtr:
        if not any(step.kind is Adjust.UNSIZE for step in steps):
            return CastKind.POINTER_TO_POINTER
    return CastKind.COERCION


def _convert(cx: BodyContext, node: hir.Cast, source: t.Ty, target: t.Ty) -> CastKind | Diagnostic:
    span = node.span
    if type(target) not in (*_NUMBERS, t.Bool, t.Char, t.RawPtr):
        return errors.non_primitive_cast(span, source, target)
    if type(source) is t.FnDef:
        signature = coerce.pointer_signature(cx, source, span)
        assert signature is not None
        source = coerce.demand(cx, node.operand, source, t.FnPtr(signature))
    if type(source) is t.Ref:
        return _from_reference(cx, node, source, target)
    is_enum = type(source) is t.Adt and _is_fieldless_enum(cx, source)
    if not is_enum and type(source) not in (*_NUMBERS, t.Bool, t.Char, t.RawPtr, t.FnPtr):
        return errors.non_primitive_cast(span, source, target)
    if target is t.BOOL:
        return errors.cast_to_bool(span, source)
    if target is t.CHAR:
        return CastKind.U8_TO_CHAR if source is t.U8 else errors.cast_to_char(span, source)
    if type(target) is t.RawPtr:
        return _to_pointer(cx, span, source, target)
    if type(source) in _NUMBERS and type(target) in _NUMBERS:
        return CastKind.NUMERIC
    if type(target) not in _INTEGERS:
        return errors.invalid_cast(span, source, target)
    if type(source) is t.RawPtr:
        metadata = _metadata(cx, source.pointee, span)
        if metadata is _Metadata.UNKNOWN:
            return errors.cast_of_unknown_pointer(span)
        is_thin = metadata is _Metadata.NONE
        return CastKind.POINTER_TO_ADDRESS if is_thin else errors.invalid_cast(span, source, target)
    if type(source) is t.FnPtr:
        return CastKind.FN_POINTER_TO_ADDRESS
    return _from_enum(cx, span, source, target) if is_enum else CastKind.PRIMITIVE_TO_INT


def _is_fieldless_enum(cx: BodyContext, ty: t.Adt) -> bool:
    adt = adt_def(cx.db, ty.def_id)
    if not adt.is_enum:
        return False
    for variant in adt.variants:
        is_unit = variant.ctor is not None and not variant.is_tuple
        if variant.fields or (variant.discriminant is not None and not is_unit):
            return False
    return True


def _from_enum(cx: BodyContext, span: Span, source: t.Ty, target: t.Ty) -> CastKind | Diagnostic:
    adt = adt_def(cx.db, source.head)
    if destructor(cx.db, adt.def_id) is not None:
        return errors.cast_of_enum_with_drop(span, source)
    if adt.def_id.crate != cx.owner.crate and any(each.non_exhaustive for each in adt.variants):
        return errors.invalid_cast(span, source, target)
    return CastKind.ENUM_TO_INT


def _from_reference(
    cx: BodyContext, node: hir.Cast, source: t.Ref, target: t.Ty
) -> CastKind | Diagnostic:
    array = source.pointee
    if type(target) is t.RawPtr and type(array) is t.Array and source.mutable >= target.mutable:
        is_thin = _metadata(cx, target.pointee, node.span) in (_Metadata.NONE, _Metadata.UNKNOWN)
        if is_thin and cx.infer.unify(array.element, target.pointee):
            coerce.demand(cx, node.operand, source, t.RawPtr(array, source.mutable))
            return CastKind.ARRAY_TO_POINTER
    return errors.invalid_cast(node.span, source, target)


def _to_pointer(
    cx: BodyContext, span: Span, source: t.Ty, target: t.RawPtr
) -> CastKind | Diagnostic:
    if type(source) not in (*_INTEGERS, t.RawPtr, t.FnPtr):
        return errors.invalid_cast(span, source, target)
    wanted = _metadata(cx, target.pointee, span)
    if wanted is _Metadata.UNKNOWN:
        return errors.cast_of_unknown_pointer(span)
    if type(source) is not t.RawPtr:
        if wanted is not _Metadata.NONE:
            return errors.invalid_cast(span, source, target)
        is_function = type(source) is t.FnPtr
        return CastKind.FN_POINTER_TO_POINTER if is_function else CastKind.ADDRESS_TO_POINTER
    if wanted is _Metadata.NONE:
        return CastKind.POINTER_TO_POINTER
    given = _metadata(cx, source.pointee, span)
    if given is _Metadata.UNKNOWN:
        return errors.cast_of_unknown_pointer(span)
    if given is _Metadata.NONE:
        return errors.thin_to_wide_cast(span, source, target)
    if type(given) is t.Dynamic and type(wanted) is t.Dynamic:
        return _between_objects(cx, span, given, wanted) or CastKind.POINTER_TO_POINTER
    return (
        CastKind.POINTER_TO_POINTER
        if given is wanted
        else errors.invalid_cast(span, source, target)
    )


def _between_objects(
    cx: BodyContext, span: Span, source: t.Dynamic, target: t.Dynamic
) -> Diagnostic | None:
    """The vtable is kept as it is, so it must be one that the target type could have."""
    if source.principal is None or target.principal is None:
        both_lack_one = source.principal is target.principal
        return None if both_lack_one else errors.invalid_cast(span, source, target)
    with_same_autos = t.Dynamic(
        source.principal, source.projections, target.auto_traits, source.region
    )
    if not cx.infer.unify(with_same_autos, target):
        return errors.invalid_cast(span, source, target)
    implied = {*source.auto_traits, *api.supertrait_ids(cx.db, source.principal.value.def_id)}
    added = [trait for trait in target.auto_traits if trait not in implied]
    return errors.cast_adds_auto_trait(span, added[0]) if added else None


def _metadata(cx: BodyContext, pointee: t.Ty, span: Span) -> _Metadata | t.Ty:
    ty = cx.resolve(pointee)
    if ty.flags & HAS_INFER:
        goal = TraitRef(lang_item(cx.db, "sized"), (ty,))
        if type(ty) is not t.TyVar and api.must_hold(cx.infer, goal):
            return _Metadata.NONE
    elif api.is_sized(cx.db, cx.env, ty):
        return _Metadata.NONE
    match ty:
        case t.Slice() | t.Str():
            return _Metadata.LENGTH
        case t.Dynamic() | t.Param() | t.Projection() | t.Opaque():
            return ty
        case t.TyVar():
            return _Metadata.UNKNOWN
        case t.Tuple() if ty.elements:
            return _metadata(cx, ty.elements[-1], span)
        case t.Adt() if not (adt := adt_def(cx.db, ty.def_id)).is_enum and adt.variants[0].fields:
            return _metadata(cx, cx.type_of(adt.variants[0].fields[-1].def_id, ty.args, span), span)
    return _Metadata.NONE
