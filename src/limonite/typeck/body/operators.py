"""Unary and binary operators, and assignment.

Invariant: an operator has an entry in `resolutions` only if it calls a trait's method. Between
numbers it is built in, whether that is plain at once or only when inference ends.
"""

from __future__ import annotations

from limonite.base.operators import COMPARISONS, BinOp, UnOp
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.query import Db, query
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv, TraitRef, unbind
from limonite.ty.term import HAS_ERROR
from limonite.typeck.body import callee, coerce, errors, expr, mismatch, place
from limonite.typeck.body.advice.operations import for_operator
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation
from limonite.typeck.body.mutable_places import make_mutable
from limonite.typeck.body.rules import rule
from limonite.typeck.results import Adjust, Adjustment

_METHODS = {
    BinOp.ADD: "add",
    BinOp.SUB: "sub",
    BinOp.MUL: "mul",
    BinOp.DIV: "div",
    BinOp.REM: "rem",
    BinOp.BIT_XOR: "bitxor",
    BinOp.BIT_AND: "bitand",
    BinOp.BIT_OR: "bitor",
    BinOp.SHL: "shl",
    BinOp.SHR: "shr",
    BinOp.EQ: "eq",
    BinOp.NE: "ne",
    BinOp.LT: "lt",
    BinOp.LE: "le",
    BinOp.GT: "gt",
    BinOp.GE: "ge",
}
_SHIFTS = frozenset({BinOp.SHL, BinOp.SHR})
_BITWISE = frozenset({BinOp.BIT_XOR, BinOp.BIT_AND, BinOp.BIT_OR})

INTEGERS = frozenset({t.Int, t.IntVar})
FLOATS = frozenset({t.Float, t.FloatVar})
_PRIMITIVES = INTEGERS | FLOATS | {t.Bool, t.Char}
SCALARS = _PRIMITIVES | {t.RawPtr, t.FnPtr, t.FnDef}


@rule(hir.Unary)
def _unary(cx: BodyContext, node: hir.Unary, expected: Expectation) -> t.Ty:
    if node.op is UnOp.DEREF:
        return place.check_deref(cx, node)
    ty = cx.known(expr.check(cx, node.operand, expected), node.span)
    if node.op is UnOp.NOT:
        if ty is t.BOOL or type(ty) in INTEGERS:
            return ty
    elif type(ty) is t.IntVar:
        cx.postponed.negations.append((ty, node.span))
        return ty
    elif type(ty) in FLOATS or (type(ty) is t.Int and ty.signed):
        return ty
    if ty.flags & HAS_ERROR:
        return t.ERROR_TYPE
    name = "not" if node.op is UnOp.NOT else "neg"
    method = callee.operator_method(cx, name, name, (ty,), node.span)
    if method is None:
        return cx.fail(errors.no_unary_operator(node.span, node.op, ty))
    callee.record(cx, node.id, method)
    return cx.resolve(method.output)


def check_negations(cx: BodyContext) -> None:
    for ty, span in cx.postponed.negations:
        ty = cx.infer.shallow(ty)
        if type(ty) not in FLOATS and not (type(ty) is t.Int and ty.signed):
            cx.require(ty, "neg", span)


@rule(hir.Binary)
def _binary(cx: BodyContext, node: hir.Binary, expected: Expectation) -> t.Ty:
    if node.op is BinOp.AND or node.op is BinOp.OR:
        expr.check_coercible(cx, node.left, t.BOOL)
        left_diverges = cx.diverges
        expr.check_coercible(cx, node.right, t.BOOL)
        cx.diverges = left_diverges
        return t.BOOL
    return _apply(cx, node, node.left, expr.check_value(cx, node.left), node.right)


@rule(hir.AssignOp)
def _assign_op(cx: BodyContext, node: hir.AssignOp, expected: Expectation) -> t.Ty:
    left = cx.resolve(expr.check(cx, node.target))
    result = _apply(cx, node, node.target, left, node.value)
    if node.id not in cx.results.resolutions:
        make_mutable(cx, node.target)
    lacks_only_star = result is t.ERROR_TYPE and type(left) is t.Ref
    if not expr.is_place(node.target) and not lacks_only_star:
        cx.db.emit(errors.not_assignable(node.op_span, node.target.span, compound=True))
    return t.UNIT


@rule(hir.Assign)
def _assign(cx: BodyContext, node: hir.Assign, expected: Expectation) -> t.Ty:
    if expected is t.BOOL:
        if (expr.check(cx, node.target).flags | expr.check(cx, node.value).flags) & HAS_ERROR:
            return t.ERROR_TYPE
        return cx.fail(errors.assignment_as_condition(node))
    ty = expr.check_mutable_place(cx, node.target)
    expr.check_coercible(cx, node.value, ty)
    if not expr.is_place(node.target):
        cx.db.emit(errors.not_assignable(node.op_span, node.target.span, compound=False))
    cx.require_sized(ty, node.target.span, "what is assigned to")
    return t.UNIT


def _apply(
    cx: BodyContext,
    node: hir.Binary | hir.AssignOp,
    left_node: hir.Expr,
    left: t.Ty,
    right_node: hir.Expr,
) -> t.Ty:
    op = node.op
    right = None
    if type(left) in _PRIMITIVES and not (cx.env.clauses and _bounds_primitives(cx.db, cx.env)):
        # A primitive's impls tell nothing useful about the right side, so it can be checked
        # first; and if it is a primitive too, the solver is not needed at all.
        literal = right_node
        if op in COMPARISONS and type(right_node) is hir.Unary:
            literal = right_node.operand
        if type(literal) is hir.Lit and op not in _SHIFTS and left is not t.CHAR:
            right = expr.check(cx, right_node, left)
        else:
            right = expr.check_value(cx, right_node)
        if _is_builtin(op, left, right) and (op in _SHIFTS or cx.infer.unify(left, right)):
            return t.BOOL if op in COMPARISONS else left
    right, result = _overloaded(cx, node, left_node, left, right_node, right)
    left, right = _peel(cx.infer.resolve(left)), _peel(right)
    if result is not t.ERROR_TYPE and _is_builtin(op, left, right):
        # Whatever impl is chosen, it is one of those between numbers: that helps inference.
        if op not in _SHIFTS and not cx.infer.sub(right, left):
            mismatch.report(cx, right_node, left, right)
        if type(node) is hir.Binary and op not in COMPARISONS:
            cx.demand_equal(left, result, node.span)
            return left
    return result


@query
def _bounds_primitives(db: Db, env: ParamEnv) -> bool:
    """A where clause such as `u8: Mul<T>` takes precedence over the primitive's own impls."""
    bounds = [unbind(clause) for clause in env.clauses]
    return any(type(bound) is TraitRef and type(bound.self_ty) in _PRIMITIVES for bound in bounds)


def _peel(ty: t.Ty) -> t.Ty:
    return ty.pointee if type(ty) is t.Ref and not ty.mutable else ty


def _is_builtin(op: BinOp, left: t.Ty, right: t.Ty) -> bool:
    left_sort, right_sort = type(left), type(right)
    if left_sort in INTEGERS and right_sort in INTEGERS:
        return True
    if op in COMPARISONS:
        return left_sort in SCALARS and right_sort in SCALARS
    if op in _BITWISE:
        return left is t.BOOL and right is t.BOOL
    return op not in _SHIFTS and left_sort in FLOATS and right_sort in FLOATS


def _overloaded(
    cx: BodyContext,
    node: hir.Binary | hir.AssignOp,
    left_node: hir.Expr,
    left: t.Ty,
    right_node: hir.Expr,
    right: t.Ty | None,
) -> tuple[t.Ty, t.Ty]:
    """The types of the right side and of the result. `right` is given if it is checked already."""
    assigns = type(node) is hir.AssignOp
    name = trait = _METHODS[node.op] + ("_assign" if assigns else "")
    if node.op in COMPARISONS:
        trait = "eq" if node.op in (BinOp.EQ, BinOp.NE) else "partial_ord"
    operand = cx.infer.new_ty(right_node.span)
    method = None
    if not left.flags & HAS_ERROR:
        method = callee.operator_method(cx, trait, name, (left, operand), node.op_span)
        cx.pending.run()
    if right is None:
        right = expr.check(cx, right_node, operand)
    right = cx.resolve(coerce.demand(cx, right_node, right, operand))
    if method is None:
        if not (left.flags | right.flags) & HAS_ERROR:
            span = node.span if assigns else node.op_span
            diagnostic = errors.no_binary_operator(span, node.op, left, right, assigns)
            cx.db.emit(for_operator(cx, diagnostic, node, lang_item(cx.db, trait), right))
        return right, t.ERROR_TYPE
    if assigns or node.op in COMPARISONS:
        borrow = Adjustment(Adjust.BORROW, method.inputs[0], assigns, assigns)
        _borrow_operand(cx, left_node, borrow)
    if node.op in COMPARISONS:
        _borrow_operand(cx, right_node, Adjustment(Adjust.BORROW, method.inputs[1]))
    callee.record(cx, node.id, method)
    cx.postponed.operators.append(node)
    return right, method.output


def _borrow_operand(cx: BodyContext, node: hir.Expr, borrow: Adjustment) -> None:
    cx.results.adjustments.setdefault(node.id, []).append(borrow)
    if borrow.mutable:
        make_mutable(cx, node)
