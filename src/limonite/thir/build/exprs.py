"""Building expressions: the dispatch, adjustments, operators, calls and control flow.

Invariant: `build_expr` gives the expression after its adjustments, so its type is the one that the
surrounding expression expects.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import BinOp, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.thir import nodes as thir
from limonite.thir.build import patterns, tables, temporaries, values
from limonite.thir.build.context import Context
from limonite.thir.scalars import literal_value
from limonite.ty import types as t
from limonite.ty.regions import ERASED
from limonite.ty.term import Args
from limonite.ty.types import Ty
from limonite.ty.values import ZERO_SIZED
from limonite.typeck.results import Adjust, Adjustment


def build_expr(cx: Context, node: hir.Expr) -> thir.Expr:
    types, node_id = cx.types, node.id
    built = _BUILDERS[type(node)](cx, node, types.node_types[node_id])
    if node_id in cx.extended and type(built) not in thir.PLACES:
        built = thir.Extended(built.ty, built.span, built, cx.extended[node_id])
    if node_id in types.adjustments:
        for step in types.adjustments[node_id]:
            built = _adjust(cx, built, step)
    return built


def build_all(cx: Context, nodes: tuple[hir.Expr, ...]) -> tuple[thir.Expr, ...]:
    return tuple([build_expr(cx, node) for node in nodes])


def build_optional(cx: Context, node: hir.Expr | None) -> thir.Expr | None:
    return None if node is None else build_expr(cx, node)


def _adjust(cx: Context, operand: thir.Expr, step: Adjustment) -> thir.Expr:
    kind, ty, span = step.kind, step.target, operand.span
    if type(operand) is thir.Block and (kind is Adjust.DEREF or kind is Adjust.UNSIZE):
        span = _innermost_tail(operand).span  # where an error about the reborrow belongs
    if kind is Adjust.DEREF:
        return thir.Deref(ty, span, operand)
    if kind is Adjust.BORROW:
        if type(operand) is thir.Deref and _is_fresh_reference(operand.pointer, ty):
            return operand.pointer
        note_borrow(cx, operand)
        return thir.Borrow(ty, span, operand, step.mutable, step.two_phase)
    if kind is Adjust.NEVER_TO_ANY:
        return operand if ty is t.NEVER else thir.NeverToAny(ty, span, operand)
    if kind is Adjust.RAW_BORROW:
        note_borrow(cx, operand)
        return thir.RawBorrow(ty, span, operand, step.mutable)
    if kind is Adjust.OVERLOADED_DEREF:
        name = "deref_mut" if step.mutable else "deref"
        method = lang_item(cx.db, name).child(DefKind.ASSOC_FN, name)
        note_borrow(cx, operand)
        receiver = thir.Borrow(t.Ref(ERASED, operand.ty, step.mutable), span, operand, step.mutable)
        return _overloaded_place(ty, span, function_item(method, (operand.ty,), span), (receiver,))
    return thir.Coerce(ty, span, kind, operand)


def _innermost_tail(expr: thir.Expr) -> thir.Expr:
    while type(expr) is thir.Block and expr.tail is not None:
        expr = expr.tail.value if type(expr.tail) is thir.Scope else expr.tail
    return expr


def _is_fresh_reference(pointer: thir.Expr, ty: Ty) -> bool:
    """Whether reborrowing `pointer` as a `ty` would change nothing, even for the borrow checker."""
    if pointer.ty is not ty:
        return False
    return type(pointer) is thir.Literal or (type(pointer) is thir.Borrow and not pointer.mutable)


def note_borrow(cx: Context, place: thir.Expr) -> None:
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
    if type(place) is thir.Variable:
        cx.borrowed.add(place.variable)


# Calls and operators


def function_item(function: DefId, args: Args, span: Span) -> thir.Expr:
    return thir.Literal(t.FnDef(function, args), span, ZERO_SIZED)


def _method(cx: Context, node: hir.Expr, span: Span) -> thir.Expr:
    ty = t.FnDef(cx.types.resolutions[node.id], cx.types.node_args.get(node.id, ()))
    return thir.Literal(ty, span, ZERO_SIZED, cx.written_args(node))


def _overloaded(cx: Context, node: hir.Expr, ty: Ty, *args: thir.Expr) -> thir.Expr:
    return thir.Call(ty, node.span, _method(cx, node, node.span), args, node.span)


def _overloaded_place(
    ty: Ty, span: Span, method: thir.Expr, args: tuple[thir.Expr, ...], caller: Span | None = None
) -> thir.Expr:
    """`*method(args)`; the reference returned is as mutable as the receiver."""
    receiver = args[0].ty
    pointer = t.Ref(ERASED, ty, type(receiver) is t.Ref and receiver.mutable)
    return thir.Deref(ty, span, thir.Call(pointer, span, method, args, caller or span))


def _call(cx: Context, node: hir.Call, ty: Ty) -> thir.Expr:
    callee, args = build_expr(cx, node.callee), build_all(cx, node.args)
    if node.id in cx.types.resolutions:
        tupled = thir.Sequence(t.Tuple(tuple([arg.ty for arg in args])), node.span, args)
        return _overloaded(cx, node, ty, callee, tupled)
    if type(callee) is thir.Literal and type(callee.ty) is t.FnDef:
        if callee.ty.def_id.kind is DefKind.CTOR:
            variant = values.variant_index(cx, callee.ty.def_id)
            annotation = cx.written_args(node.callee)
            return thir.Construct(ty, node.span, variant, tuple(enumerate(args)), annotation)
    return thir.Call(ty, node.span, callee, args, node.span)


def _method_call(cx: Context, node: hir.MethodCall, ty: Ty) -> thir.Expr:
    args = build_all(cx, (node.receiver, *node.args))
    name = node.segment.span
    # The location that a panic reports is the method's name, seen from where the call is written.
    caller = name if name.ctxt is node.span.ctxt else node.span
    return thir.Call(ty, node.span, _method(cx, node, name), args, caller)


def _unary(cx: Context, node: hir.Unary, ty: Ty) -> thir.Expr:
    overloaded = node.id in cx.types.resolutions
    if node.op is UnOp.NEG and type(node.operand) is hir.Lit and not overloaded:
        return thir.Literal(ty, node.span, literal_value(node.operand.literal, ty, True))
    operand = build_expr(cx, node.operand)
    if node.op is UnOp.DEREF:
        if overloaded:
            return _overloaded_place(ty, node.span, _method(cx, node, node.span), (operand,))
        return thir.Deref(ty, node.span, operand)
    if overloaded:
        return _overloaded(cx, node, ty, operand)
    return thir.Unary(ty, node.span, node.op, operand)


def _binary(cx: Context, node: hir.Binary, ty: Ty) -> thir.Expr:
    left, right = build_expr(cx, node.left), build_expr(cx, node.right)
    if node.id in cx.types.resolutions:
        return _overloaded(cx, node, ty, left, right)
    if node.op is BinOp.AND or node.op is BinOp.OR:
        return thir.Logical(ty, node.span, node.op is BinOp.AND, left, right)
    return thir.Binary(ty, node.span, node.op, left, right)


def _assign(cx: Context, node: hir.Assign, ty: Ty) -> thir.Expr:
    return thir.Assign(ty, node.span, build_expr(cx, node.target), build_expr(cx, node.value))


def _assign_op(cx: Context, node: hir.AssignOp, ty: Ty) -> thir.Expr:
    target, value = build_expr(cx, node.target), build_expr(cx, node.value)
    if node.id in cx.types.resolutions:
        return _overloaded(cx, node, ty, target, value)
    return thir.AssignOp(ty, node.span, node.op, target, value)


def _array(cx: Context, node: hir.Array, ty: Ty) -> thir.Expr:
    if (table := tables.as_table(cx, node, ty)) is not None:
        return thir.Literal(ty, node.span, table)
    return thir.Sequence(ty, node.span, build_all(cx, node.elements))


# Places


def _field(cx: Context, node: hir.Field, ty: Ty) -> thir.Expr:
    return thir.Field(ty, node.span, build_expr(cx, node.base), cx.types.field_indices[node.id])


def _index(cx: Context, node: hir.Index, ty: Ty) -> thir.Expr:
    base, index = build_expr(cx, node.base), build_expr(cx, node.index)
    if node.id not in cx.types.resolutions:
        return thir.Index(ty, node.span, base, index)
    method = _method(cx, node, node.span)
    return _overloaded_place(ty, node.span, method, (base, index), node.brackets)


def _address_of(cx: Context, node: hir.AddrOf, ty: Ty) -> thir.Expr:
    place = build_expr(cx, node.operand)
    note_borrow(cx, place)
    return (thir.RawBorrow if node.raw else thir.Borrow)(ty, node.span, place, node.mutable)


# Blocks and control flow


def _block(cx: Context, node: hir.Block, ty: Ty) -> thir.Expr:
    statements = [
        _let(cx, each) if isinstance(each, hir.LetStmt) else build_expr(cx, each.expr)
        for each in node.stmts
    ]
    tail = build_optional(cx, node.tail)
    if tail is not None and cx.is_2024(node.span):
        tail = thir.Scope(tail.ty, tail.span, tail)
    label = node.id if node.breakable else None
    return thir.Block(ty, node.span, tuple(statements), tail, label, node.safety)


def _let(cx: Context, node: hir.LetStmt) -> thir.Let:
    temporaries.extend_for_let(cx, node)
    pattern = patterns.build_pattern(cx, node.pat)
    annotation = cx.written_type(node.ty)
    if annotation is not None:
        pattern = thir.AscribedPat(pattern.ty, pattern.span, pattern, annotation)
    init, otherwise = build_optional(cx, node.init), build_optional(cx, node.otherwise)
    extended_to = cx.extended.get(node.id)
    return thir.Let(node.id, node.span, pattern, init, otherwise, node.is_super, extended_to)


def _let_condition(cx: Context, node: hir.Let, ty: Ty) -> thir.Expr:
    scrutinee = build_expr(cx, node.init)
    return thir.LetCondition(ty, node.span, scrutinee, patterns.build_pattern(cx, node.pat))


def _if(cx: Context, node: hir.If, ty: Ty) -> thir.Expr:
    condition, then = build_expr(cx, node.condition), build_expr(cx, node.then)
    otherwise = build_optional(cx, node.otherwise)
    return thir.If(ty, node.span, condition, then, otherwise, cx.is_2024(node.span))


def _match(cx: Context, node: hir.Match, ty: Ty) -> thir.Expr:
    scrutinee = build_expr(cx, node.scrutinee)
    arms = [
        thir.Arm(
            patterns.build_pattern(cx, arm.pat),
            build_optional(cx, arm.guard),
            build_expr(cx, arm.body),
            arm.span,
        )
        for arm in node.arms
    ]
    return thir.Match(ty, node.span, scrutinee, tuple(arms), node.source)


def _loop(cx: Context, node: hir.Loop, ty: Ty) -> thir.Expr:
    body = _block(cx, node.body, cx.types.node_types.get(node.body.id, t.UNIT))
    return thir.Loop(ty, node.span, node.id, body)


_BUILDERS: dict[type, Callable[[Context, Any, Ty], thir.Expr]] = {
    hir.Block: _block,
    hir.Lit: lambda cx, node, ty: thir.Literal(ty, node.span, literal_value(node.literal, ty)),
    hir.PathExpr: values.build_path,
    hir.Call: _call,
    hir.MethodCall: _method_call,
    hir.Field: _field,
    hir.Index: _index,
    hir.Unary: _unary,
    hir.Binary: _binary,
    hir.Assign: _assign,
    hir.AssignOp: _assign_op,
    hir.AddrOf: _address_of,
    hir.Cast: values.build_cast,
    hir.Tuple: lambda cx, node, ty: thir.Sequence(ty, node.span, build_all(cx, node.elements)),
    hir.Array: _array,
    hir.Repeat: lambda cx, node, ty: thir.Repeat(ty, node.span, build_expr(cx, node.element)),
    hir.StructExpr: values.build_struct,
    hir.Let: _let_condition,
    hir.If: _if,
    hir.Loop: _loop,
    hir.Match: _match,
    hir.DropTemps: lambda cx, node, ty: thir.Scope(ty, node.span, build_expr(cx, node.expr)),
    hir.Break: lambda cx, node, ty: thir.Break(
        ty, node.span, node.target, build_optional(cx, node.value)
    ),
    hir.Continue: lambda cx, node, ty: thir.Continue(ty, node.span, node.target),
    hir.Return: lambda cx, node, ty: thir.Return(ty, node.span, build_optional(cx, node.value)),
    hir.Closure: values.build_closure,
    hir.Yield: lambda cx, node, ty: thir.Yield(ty, node.span, build_expr(cx, node.value)),
    hir.ConstBlock: values.build_const_block,
    hir.OffsetOf: values.build_offset_of,
    hir.InlineAsm: values.build_asm,
}
