"""Patterns, with default binding modes.

Invariant: a pattern that matches through references has those references recorded, and each
binding below it has the mode that they imply.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import LitKind
from limonite.hir import nodes as hir
from limonite.hir.nodes import ByRef
from limonite.ty import types as t
from limonite.ty.items import VariantDef
from limonite.ty.queries import adt_def
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ERROR
from limonite.typeck import stability
from limonite.typeck.body import construct, errors, expr, members, mismatch, path
from limonite.typeck.body.advice.members import suggest_field
from limonite.typeck.body.autoderef import builtin_pointee
from limonite.typeck.body.context import BodyContext
from limonite.typeck.results import BindingMode

_MODES = {(by, mutable): BindingMode(by, mutable) for by in ByRef for mutable in (False, True)}
_CONSTANTS = (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.CONST_PARAM)
_RANGE_ENDS = (t.Int, t.IntVar, t.Float, t.FloatVar, t.Char)


def check(cx: BodyContext, pat: hir.Pat, expected: t.Ty, default: ByRef = ByRef.NO) -> None:
    """`default` is how a plain binding binds here."""
    cx.types[pat.id] = _RULES[type(pat)](cx, pat, expected, default)


def subpatterns(pat: hir.Pat) -> tuple[hir.Pat, ...]:
    if type(pat) is hir.BindingPat:
        return () if pat.subpattern is None else (pat.subpattern,)
    if type(pat) is hir.TupleStructPat or type(pat) is hir.TuplePat:
        return pat.elements
    if type(pat) is hir.StructPat:
        return tuple([field.pat for field in pat.fields])
    if type(pat) is hir.RefPat:
        return (pat.pat,)
    if type(pat) is hir.SlicePat:
        return pat.before + (() if pat.rest is None else (pat.rest,)) + pat.after
    return pat.alternatives if type(pat) is hir.OrPat else ()


def explicit_borrow(pat: hir.Pat) -> ByRef:
    """The strongest `ref` or `ref mut` that is written in `pat`."""
    strongest = pat.by_ref if type(pat) is hir.BindingPat else ByRef.NO
    for inner in subpatterns(pat):
        strongest = max(strongest, explicit_borrow(inner))
    return strongest


def reads_value(pat: hir.Pat) -> bool:
    if type(pat) is hir.OrPat:
        return all([reads_value(each) for each in pat.alternatives])
    return type(pat) is not hir.WildPat


def _peel(cx: BodyContext, pat: hir.Pat, ty: t.Ty, default: ByRef) -> tuple[t.Ty, ByRef]:
    ty = cx.resolve(ty)
    if type(ty) is not t.Ref:
        return ty, default
    if cx.current_let is not None and cx.current_let.source is hir.LetSource.ASSIGNMENT:
        return ty, default
    peeled: list[t.Ty] = []
    while type(ty) is t.Ref:
        peeled.append(ty)
        default = ByRef.MUT if ty.mutable and default is not ByRef.SHARED else ByRef.SHARED
        ty = ty.pointee
    cx.results.pattern_adjustments[pat.id] = tuple(peeled)
    return ty, default


def _demand(cx: BodyContext, pat: hir.Pat, expected: t.Ty, found: t.Ty) -> bool:
    fits = cx.infer.unify(expected, found)
    if not fits:
        mismatch.report_pattern(cx, pat, expected, found)
    return fits


def _give_up(cx: BodyContext, pat: hir.Pat, default: ByRef) -> t.Ty:
    for inner in subpatterns(pat):
        check(cx, inner, t.ERROR_TYPE, default)
    return t.ERROR_TYPE


def _binding(cx: BodyContext, pat: hir.BindingPat, expected: t.Ty, default: ByRef) -> t.Ty:
    by_ref = pat.by_ref
    if default is not ByRef.NO:
        if by_ref is ByRef.NO and not pat.mutable:
            by_ref = default
        elif cx.edition(pat.span) >= 2024:
            cx.postponed.faults.append(
                errors.explicit_under_implicit_borrow(pat.span, "a binding's mode")
            )
    cx.results.binding_modes[pat.id] = _MODES[by_ref, pat.mutable]
    cx.bindings[pat.id] = pat
    ty = expected if by_ref is ByRef.NO else t.Ref(ERASED, expected, by_ref is ByRef.MUT)
    if pat.local == pat.id:
        cx.locals[pat.local] = ty
        if "unsized_fn_params" not in cx.crate.features:
            cx.require_sized(ty, pat.span, "a variable")
            if cx.is_plainly_unsized(ty) and not cx.trusted:
                cx.locals[pat.local] = t.ERROR_TYPE  # each use would repeat that error
    else:
        cx.demand_equal(cx.locals.setdefault(pat.local, ty), ty, pat.span)
    if pat.subpattern is not None:
        check(cx, pat.subpattern, expected, default)
    return ty


def _alternatives(cx: BodyContext, pat: hir.OrPat, expected: t.Ty, default: ByRef) -> t.Ty:
    for alternative in pat.alternatives:
        check(cx, alternative, expected, default)
    return expected


def _literal_type(cx: BodyContext, pat: hir.LitPat) -> t.Ty:
    ty = expr.literal_type(cx, pat.literal, None)
    if pat.negated:
        cx.postponed.negations.append((ty, pat.span))
    return ty


def _literal(cx: BodyContext, pat: hir.LitPat, expected: t.Ty, default: ByRef) -> t.Ty:
    ty = _literal_type(cx, pat)
    if type(ty) is not t.Ref:
        expected, _ = _peel(cx, pat, expected, default)
    elif pat.literal.kind is LitKind.BYTE_STR:
        expected = cx.known(expected, pat.span)
        if type(expected) is t.Ref and type(expected.pointee) is t.Slice:
            ty = t.Ref(ERASED, t.Slice(t.U8), False)
    if not cx.infer.sub(ty, expected):
        mismatch.report_pattern(cx, pat, expected, ty)
    return ty


def _range(cx: BodyContext, pat: hir.RangePat, expected: t.Ty, default: ByRef) -> t.Ty:
    expected, _ = _peel(cx, pat, expected, default)
    ends = [end for end in (pat.start, pat.end) if end is not None]
    for end in ends:
        if isinstance(end, hir.LitPat):
            cx.types[end.id] = _literal_type(cx, end)
        else:
            cx.types[end.id] = cx.resolve(path.value_type(cx, end.id, end.path))
    for end in ends:
        ty = cx.types[end.id]
        if ty.flags & HAS_ERROR:
            return t.ERROR_TYPE
        if type(ty) not in _RANGE_ENDS and type(ty) is not t.TyVar:
            return cx.fail(errors.range_of_wrong_type(end.span, ty))
    for end in ends:
        cx.demand_equal(expected, cx.types[end.id], end.span)
    ty = cx.known(expected, pat.span)
    if type(ty) not in _RANGE_ENDS and type(cx.types[ends[0].id]) is t.TyVar:
        return ty if ty is t.ERROR_TYPE else cx.fail(errors.range_of_wrong_type(pat.span, ty))
    return ty


def _path(cx: BodyContext, pat: hir.PathPat, expected: t.Ty, default: ByRef) -> t.Ty:
    item, ty = path.check_value(cx, pat.id, pat.path)
    if item is None:
        return t.ERROR_TYPE
    if item.kind not in _CONSTANTS:
        if item.kind is not DefKind.CTOR or type(ty) is not t.Adt:
            return cx.fail(errors.not_a_unit_pattern(pat.span, item))
        cx.results.variants[pat.id] = members.variant_of(cx.db, ty.def_id, item).index
        expected, _ = _peel(cx, pat, expected, default)
    if not cx.infer.sub(ty, expected):
        mismatch.report_pattern(cx, pat, expected, ty)
    return ty


def _positions(count: int, rest: int | None, total: int) -> list[int]:
    """The field that each of `count` patterns matches, with `..` before pattern number `rest`."""
    return [i if rest is None or i < rest else i + total - count for i in range(count)]


def matched_fields(pat: hir.TupleStructPat | hir.TuplePat, total: int) -> list[tuple[int, hir.Pat]]:
    return list(zip(_positions(len(pat.elements), pat.rest, total), pat.elements))


def _adt_of(constructor: DefId) -> DefId:
    parent = constructor.container
    return parent.container if parent.kind is DefKind.VARIANT else parent


def _tuple_struct(cx: BodyContext, pat: hir.TupleStructPat, expected: t.Ty, default: ByRef) -> t.Ty:
    item, function = path.check_value(cx, pat.id, pat.path)
    if item is None:
        return _give_up(cx, pat, default)
    if item.kind is not DefKind.CTOR or type(function) is not t.FnDef:
        cx.db.emit(errors.not_a_tuple_pattern(pat.span, item))
        return _give_up(cx, pat, default)
    expected, default = _peel(cx, pat, expected, default)
    ty = t.Adt(_adt_of(item), function.args)
    variant = members.variant_of(cx.db, ty.def_id, item)
    cx.results.variants[pat.id] = variant.index
    if not _demand(cx, pat, expected, ty):
        return _give_up(cx, pat, default)
    count, total = len(pat.elements), len(variant.fields)
    if count != total and (pat.rest is None or count > total):
        span = pat.elements[-1].span if pat.elements else pat.span
        cx.db.emit(errors.wrong_field_count(span, variant.name, total, count))
        return _give_up(cx, pat, default)
    args = cx.infer.resolve_all(ty.args)
    for index, element in matched_fields(pat, total):
        check(cx, element, cx.type_of(variant.fields[index].def_id, args, element.span), default)
    return ty


def _tuple(cx: BodyContext, pat: hir.TuplePat, expected: t.Ty, default: ByRef) -> t.Ty:
    expected, default = _peel(cx, pat, expected, default)
    total = len(pat.elements)
    if pat.rest is not None and type(expected := cx.known(expected, pat.span)) is t.Tuple:
        total = max(total, len(expected.elements))
    if expected is t.ERROR_TYPE:
        return _give_up(cx, pat, default)
    if type(expected) is t.Tuple and len(expected.elements) == total:
        ty = expected
    else:
        ty = t.Tuple(tuple([cx.infer.new_ty(pat.span) for _ in range(total)]))
        if not _demand(cx, pat, expected, ty):
            return _give_up(cx, pat, default)
    for index, element in matched_fields(pat, total):
        check(cx, element, ty.elements[index], default)
    return ty


def _struct(cx: BodyContext, pat: hir.StructPat, expected: t.Ty, default: ByRef) -> t.Ty:
    found = path.check_struct(cx, pat.id, pat.path)
    if found is None:
        return _give_up(cx, pat, default)
    ty, variant = found
    expected, default = _peel(cx, pat, expected, default)
    if not _demand(cx, pat, expected, ty):
        return _give_up(cx, pat, default)
    args = cx.infer.resolve_all(ty.args)
    mentioned: set[int] = set()
    all_valid = True
    for field in pat.fields:
        name = field.name
        declared = members.fields_by_name(cx.db, variant).get(name.name)
        if declared is None:
            diagnostic = errors.unknown_field_in_pattern(field.span, name.name, variant)
            names = [each.name for each in variant.fields]
            field_ty = cx.fail(suggest_field(diagnostic, name, names))
            all_valid = False
        elif declared[0] in mentioned:
            field_ty = cx.fail(errors.field_bound_twice(field.span, name.name))
        else:
            mentioned.add(declared[0])
            cx.results.field_indices[field.id] = declared[0]
            stability.check_use(cx.db, cx.owner, declared[1].def_id, name.span)
            field_ty = cx.type_of(declared[1].def_id, args, field.span)
        check(cx, field.pat, field_ty, default)
    if all_valid and not cx.trusted:
        _check_unmentioned(cx, pat, ty, variant, mentioned)
    return ty


def _check_unmentioned(
    cx: BodyContext, pat: hir.StructPat, ty: t.Adt, variant: VariantDef, mentioned: set[int]
) -> None:
    if adt_def(cx.db, ty.def_id).is_union:
        if len(pat.fields) != 1 or pat.has_rest:
            cx.db.emit(errors.union_pattern_fields(pat.span))
    elif not pat.has_rest:
        if construct.is_sealed(cx, variant):
            cx.db.emit(errors.non_exhaustive_pattern(pat.span, variant.name))
        missing = [field for index, field in enumerate(variant.fields) if index not in mentioned]
        visible = [field.name for field in missing if cx.can_see(field.def_id, pat.span)]
        if missing:
            cx.db.emit(errors.unmentioned_fields(pat, visible, variant))


def _reference(cx: BodyContext, pat: hir.RefPat, expected: t.Ty, default: ByRef) -> t.Ty:
    if default is not ByRef.NO and cx.edition(pat.span) >= 2024:
        cx.postponed.faults.append(errors.explicit_under_implicit_borrow(pat.span, "a `&` pattern"))
    expected = cx.resolve(expected)
    inner = pat.pat
    if type(inner) is hir.BindingPat and inner.by_ref is ByRef.NO:
        if type(builtin_pointee(cx.db, expected, True)) is t.Dynamic:
            cx.db.emit(errors.object_bound_by_value(pat.span, expected))
            return _give_up(cx, pat, ByRef.NO)
    if type(expected) is t.Ref and expected.mutable == pat.mutable:
        ty = expected
    else:
        ty = t.Ref(ERASED, cx.infer.new_ty(inner.span), pat.mutable)
        if expected is t.ERROR_TYPE or not _demand(cx, pat, expected, ty):
            return _give_up(cx, pat, ByRef.NO)
    check(cx, inner, ty.pointee)
    return ty


def _slice(cx: BodyContext, pat: hir.SlicePat, expected: t.Ty, default: ByRef) -> t.Ty:
    expected, default = _peel(cx, pat, expected, default)
    least = len(pat.before) + len(pat.after)
    cannot_fail = cx.current_let is not None and cx.current_let.otherwise is None
    if type(expected) is t.TyVar and pat.rest is None and cannot_fail:
        cx.infer.unify(expected, t.Array(cx.infer.new_ty(pat.span), t.usize_value(least)))
    ty = rest_ty = cx.known(expected, pat.span)
    if type(ty) is t.Array:
        rest_ty = _array_rest(cx, pat, ty, least)
    elif type(ty) is not t.Slice:
        if not ty.flags & HAS_ERROR:
            cx.db.emit(errors.not_a_sequence(pat.span, ty))
        return _give_up(cx, pat, default)
    for element in subpatterns(pat):
        check(cx, element, rest_ty if element is pat.rest else ty.element, default)
    return ty


def _array_rest(cx: BodyContext, pat: hir.SlicePat, ty: t.Array, least: int) -> t.Ty:
    """Checks the array's length against the pattern, and gives the type of the `..` part."""
    length = t.known_length(ty.length)
    if length is None:
        if pat.rest is not None and not ty.flags & HAS_ERROR:
            return cx.fail(errors.array_of_unknown_length(pat.span))
        cx.demand_equal(ty, t.Array(ty.element, t.usize_value(least)), pat.span)
        return t.ERROR_TYPE
    if least > length or (pat.rest is None and least != length):
        return cx.fail(errors.wrong_array_length(pat.span, least, length, pat.rest is not None))
    return t.Array(ty.element, t.usize_value(length - least))


_RULES: dict[type, Callable[[BodyContext, Any, t.Ty, ByRef], t.Ty]] = {
    hir.WildPat: lambda cx, pat, expected, default: expected,
    hir.BindingPat: _binding,
    hir.PathPat: _path,
    hir.LitPat: _literal,
    hir.RangePat: _range,
    hir.StructPat: _struct,
    hir.TupleStructPat: _tuple_struct,
    hir.TuplePat: _tuple,
    hir.SlicePat: _slice,
    hir.RefPat: _reference,
    hir.OrPat: _alternatives,
    hir.ErrorPat: lambda cx, pat, expected, default: t.ERROR_TYPE,
}
