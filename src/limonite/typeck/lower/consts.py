"""Lowering constants in types.

Invariant: only a literal becomes a value here; anything else stays unevaluated until it is needed.
"""

from __future__ import annotations

from limonite.base.operators import LitKind
from limonite.hir import nodes as hir
from limonite.query import feed
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import evaluate_type_const, generics_of, normalize_erasing, type_of
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_INFER, HAS_TY_PARAM
from limonite.typeck.lower import errors
from limonite.typeck.lower.context import Lowering, parameter_terms

_LITERAL_TYPES: dict[LitKind, t.Ty] = {
    LitKind.BOOL: t.BOOL,
    LitKind.CHAR: t.CHAR,
    LitKind.BYTE: t.U8,
}


def lower_const(cx: Lowering, node: hir.ConstArg, expected: t.Ty) -> t.Const:
    match node:
        case hir.ConstLiteral():
            return _literal(cx, node, expected)
        case hir.ConstParam():
            return _parameter(cx, node, expected)
        case hir.AnonConst():
            # Only the place where it is written knows an anonymous constant's type.
            known = t.ERROR_TYPE if expected.flags & (HAS_INFER | HAS_TY_PARAM) else expected
            feed(cx.db, type_of, node.def_id, erase_regions(known))
            return t.Unevaluated(node.def_id, generics_of(cx.db, node.def_id).identity)
        case hir.InferTy():
            return cx.infer_const(node.span)
    return t.ERROR_CONST


def _parameter(cx: Lowering, node: hir.ConstParam, expected: t.Ty) -> t.Const:
    declared = type_of(cx.db, node.param)
    if declared is not expected and not (declared.flags | expected.flags) & (HAS_ERROR | HAS_ALIAS):
        cx.db.emit(errors.const_of_wrong_type(node.span, expected, declared))
        return t.ERROR_CONST
    found = parameter_terms(cx.db, node.param.container)[node.param]
    assert isinstance(found, t.Const)
    return found


def _literal(cx: Lowering, node: hir.ConstLiteral, expected: t.Ty) -> t.Const:
    literal = node.literal
    if expected.flags & HAS_ERROR or not isinstance(literal.value, int):
        return t.ERROR_CONST
    if expected.flags & HAS_ALIAS:
        expected = normalize_erasing(cx.db, MONO_ENV, erase_regions(expected))
    found = _LITERAL_TYPES.get(literal.kind) or t.INTS.get(literal.suffix)
    if found is None and isinstance(expected, t.Int):
        found = expected
    if found is not expected and isinstance(found, t.Int) and isinstance(expected, t.Int):
        cx.db.emit(errors.const_of_wrong_type(node.span, expected, found))
        return t.ERROR_CONST
    if found is not expected:
        cx.db.emit(errors.const_type_mismatch(node.span, expected, found or "{integer}"))
        return t.ERROR_CONST
    if node.negated and not (isinstance(expected, t.Int) and expected.signed):
        cx.db.emit(errors.cannot_negate(node.span, expected))
        return t.ERROR_CONST
    value = -literal.value if node.negated else int(literal.value)
    return t.Value(expected, expected.to_bits(value) if isinstance(expected, t.Int) else value)


def pattern_bounds(cx: Lowering, pattern: hir.TyPat, base: t.Ty) -> tuple[t.Const, ...]:
    """The inclusive start and end of each range of a pattern type."""
    if isinstance(pattern, hir.TyPatNotNull):
        return ()
    if isinstance(pattern, hir.TyPatOr):
        ranges = [pattern_bounds(cx, each, base) for each in pattern.alternatives]
        return tuple([bound for pair in ranges for bound in pair])
    integer = base if isinstance(base, t.Int) else t.U32
    least, most = (integer.min, integer.max) if base is integer else (0, ord("\U0010ffff"))
    start: t.Const = t.Value(base, integer.to_bits(least))
    end: t.Const = t.Value(base, integer.to_bits(most))
    if pattern.start is not None:
        start = lower_const(cx, pattern.start, base)
    if pattern.end is not None:
        end = lower_const(cx, pattern.end, base)
        if not pattern.inclusive:
            if isinstance(end, t.Unevaluated):
                end = evaluate_type_const(cx.db, MONO_ENV, end)
            if isinstance(end, t.Value) and isinstance(end.value, int):
                end = t.Value(base, integer.to_bits(end.value - 1))
    return start, end
