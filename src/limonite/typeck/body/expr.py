"""Checking an expression: the ways in, and the rules for literals and plain aggregates.

Invariant: once an expression is checked, its type is recorded, and `BodyContext.diverges` says
whether control can get past it.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefKind
from limonite.base.operators import Literal, LitKind, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.traits.api import is_sized
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ERROR, HAS_INFER
from limonite.typeck.body import coerce, errors, mismatch, place
from limonite.typeck.body.context import BodyContext, Join
from limonite.typeck.body.expectation import (
    Expectation,
    for_branches,
    for_rvalue,
    suggested_type,
    wanted_type,
)
from limonite.typeck.body.join import add_value
from limonite.typeck.body.mutable_places import make_mutable
from limonite.typeck.body.rules import RULES, rule
from limonite.typeck.lower.consts import lower_const

_STRING = t.Ref(ERASED, t.STR, False)
_ADDRESSES = (t.RawPtr, t.FnDef, t.FnPtr)


def check(cx: BodyContext, node: hir.Expr, expected: Expectation = None, read: bool = True) -> t.Ty:
    """`read` is false where a place is only named: a place of type `!` does not then diverge."""
    if cx.diverges:
        cx.diverges = False
        ty = RULES[type(node)](cx, node, expected)
        cx.diverges = True
    else:
        ty = RULES[type(node)](cx, node, expected)
    if ty.flags & HAS_INFER:
        ty = cx.infer.resolve(ty)
    if ty is t.NEVER and (read or not is_place(node)):
        cx.diverges = True
    cx.types[node.id] = ty
    return ty


def check_coercible(cx: BodyContext, node: hir.Expr, target: t.Ty) -> t.Ty:
    return coerce.demand(cx, node, check(cx, node, target), target)


def check_exactly(cx: BodyContext, node: hir.Expr, wanted: t.Ty) -> t.Ty:
    """No coercion applies but that of `!`."""
    ty = check(cx, node, wanted)
    if ty is t.NEVER:
        ty = coerce.never_to_any(cx, node)
    if ty is not wanted and not cx.infer.sub(ty, wanted):
        mismatch.report(cx, node, wanted, ty)
    return ty


def check_value(cx: BodyContext, node: hir.Expr) -> t.Ty:
    """The same as coercing to a new variable, without making one."""
    ty = check(cx, node)
    return coerce.never_to_any(cx, node) if ty is t.NEVER else cx.resolve(ty)


def check_mutable_place(cx: BodyContext, node: hir.Expr, expected: Expectation = None) -> t.Ty:
    ty = check(cx, node, expected, False)
    make_mutable(cx, node)
    return ty


def is_place(node: hir.Expr) -> bool:
    if type(node) is hir.PathExpr:
        if type(node.path) is not hir.Path:
            return False
        meaning = node.path.res
        if isinstance(meaning, hir.Local | hir.ErrorRes):
            return True
        return getattr(meaning, "kind", None) is DefKind.STATIC
    if type(node) is hir.Unary:
        return node.op is UnOp.DEREF
    return type(node) in (hir.Field, hir.Index, hir.ErrorExpr)


@rule(hir.Lit)
def _literal(cx: BodyContext, node: hir.Lit, expected: Expectation) -> t.Ty:
    return literal_type(cx, node.literal, expected)


def literal_type(cx: BodyContext, literal: Literal, expected: Expectation) -> t.Ty:
    kind = literal.kind
    if kind is LitKind.INT:
        if literal.suffix:
            return t.INTS.get(literal.suffix, t.ERROR_TYPE)
        hint = suggested_type(cx, expected)
        if type(hint) is t.Int:
            return hint
        if hint is t.CHAR:
            return t.U8
        return t.USIZE if type(hint) in _ADDRESSES else cx.infer.new_int()
    if kind is LitKind.STR:
        return _STRING
    if kind is LitKind.BOOL:
        return t.BOOL
    if kind is LitKind.FLOAT:
        if literal.suffix:
            return t.FLOATS.get(literal.suffix, t.ERROR_TYPE)
        hint = suggested_type(cx, expected)
        return hint if type(hint) is t.Float else cx.infer.new_float()
    if kind is LitKind.CHAR:
        return t.CHAR
    if kind is LitKind.BYTE:
        return t.U8
    if kind is LitKind.BYTE_STR:
        assert isinstance(literal.value, bytes)
        return t.Ref(ERASED, t.Array(t.U8, t.usize_value(len(literal.value))), False)
    if kind is LitKind.C_STR:
        return t.Ref(ERASED, t.Adt(lang_item(cx.db, "CStr"), ()), False)
    return t.ERROR_TYPE


@rule(hir.AddrOf)
def _address_of(cx: BodyContext, node: hir.AddrOf, expected: Expectation) -> t.Ty:
    operand = node.operand
    hint: Expectation = None
    if isinstance(expected, t.Ty):
        pointer = cx.resolve(expected)
        if type(pointer) is t.Ref or type(pointer) is t.RawPtr:
            hint = pointer.pointee if is_place(operand) else for_rvalue(cx, pointer.pointee)
    if node.mutable:
        ty = check_mutable_place(cx, operand, hint)
    else:
        ty = check(cx, operand, hint, False)
    if ty.flags & HAS_ERROR:
        return t.ERROR_TYPE
    if not node.raw:
        return t.Ref(ERASED, ty, node.mutable)
    if not place.is_named(cx, operand):
        cx.db.emit(errors.address_of_temporary(operand.span))
    return t.RawPtr(ty, node.mutable)


@rule(hir.Tuple)
def _tuple(cx: BodyContext, node: hir.Tuple, expected: Expectation) -> t.Ty:
    if not node.elements:
        return t.UNIT
    wanted = cx.resolve(expected) if isinstance(expected, t.Ty) else None
    hints = wanted.elements if type(wanted) is t.Tuple else ()
    elements = []
    for position, element in enumerate(node.elements):
        if position < len(hints):
            check_coercible(cx, element, hints[position])
            elements.append(hints[position])
        else:
            elements.append(check_value(cx, element))
    ty = t.Tuple(tuple(elements))
    if ty.flags & HAS_ERROR:
        return t.ERROR_TYPE
    cx.require_sized(ty, node.span, "a tuple")
    return ty


def _element_hint(cx: BodyContext, suggested: t.Ty | None) -> t.Ty | None:
    sequence = None if suggested is None else cx.resolve(suggested)
    return sequence.element if isinstance(sequence, t.Array | t.Slice) else None


@rule(hir.Array)
def _array(cx: BodyContext, node: hir.Array, expected: Expectation) -> t.Ty:
    element_ty: t.Ty = cx.infer.new_ty(node.span)
    if node.elements:
        # A hint that is only a variable would be fixed by the first element.
        hint = for_branches(cx, _element_hint(cx, suggested_type(cx, expected)))
        target = hint if isinstance(hint, t.Ty) else element_ty
        join = Join(target)
        for element in node.elements:
            add_value(cx, join, element, check(cx, element, target))
        element_ty = join.result()
    return t.Array(element_ty, t.usize_value(len(node.elements)))


def _despite_parameters(cx: BodyContext, count: t.Unevaluated, span: Span) -> t.Const:
    """`size_of::<*mut T>()` is the same for every sized `T`."""
    args = [
        t.SizedParam(arg.index, arg.name)
        if type(arg) is t.Param and is_sized(cx.db, cx.infer.env, arg)
        else arg
        for arg in count.args
    ]
    value: t.Const = cx.normalize(count.with_args(tuple(args)), span)
    if type(value) is t.Value:
        message = "this length names a generic parameter, which a later Rust may refuse"
        cx.db.emit(warning("const_evaluatable_unchecked", span, message))
    return value


@rule(hir.Repeat)
def _repeat(cx: BodyContext, node: hir.Repeat, expected: Expectation) -> t.Ty:
    count = erase_regions(lower_const(cx.lowering, node.count, t.USIZE))
    count = cx.normalize(count, node.count.span)
    if type(count) is t.Unevaluated and count.args:
        count = _despite_parameters(cx, count, node.count.span)
    if type(count) is t.Unevaluated and count.args:
        return cx.fail(errors.generic_repeat_count(node.count.span))
    element_ty = _element_hint(cx, wanted_type(cx, expected))
    if element_ty is None:
        element_ty = check_value(cx, node.element)
    elif check_coercible(cx, node.element, element_ty) is t.ERROR_TYPE:
        return t.ERROR_TYPE
    cx.require_sized(element_ty, node.element.span, "an array's element")
    cx.postponed.repeats.append((node, element_ty, count))
    return t.Array(element_ty, count)


def check_repeats(cx: BodyContext) -> None:
    """An element that is repeated must be `Copy`, unless it is a constant."""
    copied = []
    for node, element_ty, count in cx.postponed.repeats:
        if not _is_constant(cx, node.element):
            count = cx.resolve(count)
            if type(count) is t.ConstVar:
                cx.report_unknown(count, node.count.span)
            elif t.known_length(count) not in (0, 1):
                copied.append((element_ty, node.element.span))
    for element_ty, span in copied:
        cx.require(element_ty, "copy", span, "the element of `[element; count]` is copied")


def _is_constant(cx: BodyContext, node: hir.Expr) -> bool:
    if type(node) is hir.PathExpr:
        path = node.path
        meaning = path.res if type(path) is hir.Path else cx.results.resolutions.get(node.id)
        return getattr(meaning, "kind", None) in (DefKind.CONST, DefKind.ASSOC_CONST)
    return type(node) is hir.ConstBlock


@rule(hir.DropTemps)
def _drop_temporaries(cx: BodyContext, node: hir.DropTemps, expected: Expectation) -> t.Ty:
    return check(cx, node.expr, expected)


@rule(hir.ConstBlock)
def _const_block(cx: BodyContext, node: hir.ConstBlock, expected: Expectation) -> t.Ty:
    outer_returns, cx.returns = cx.returns, None
    ty = check(cx, node.body, expected)
    cx.returns, cx.diverges = outer_returns, False
    cx.require_sized(ty, node.body.span, "a constant")
    cx.results.nested_types[node.def_id] = ty
    return ty


@rule(hir.ErrorExpr)
def _error(cx: BodyContext, node: hir.ErrorExpr, expected: Expectation) -> t.Ty:
    return t.ERROR_TYPE
