"""Lowering expressions. Control flow, closures, assignment and formatting are in siblings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import LitKind
from limonite.base.span import Ident
from limonite.hir import nodes as hir
from limonite.hir.lower import (
    assignment,
    blocks,
    bodies,
    build,
    control,
    declarations,
    errors,
    format_args,
    paths,
    types,
)
from limonite.hir.lower.context import Context
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.scopes import traits_with_item
from limonite.syntax import ast

# By whether the range has a start, has an end, and is inclusive.
_RANGES = {
    (False, False, False): "RangeFull",
    (True, False, False): "RangeFrom",
    (False, True, False): "RangeTo",
    (True, True, False): "Range",
    (False, True, True): "RangeToInclusive",
}


def lower_expr(cx: Context, node: ast.Expr) -> hir.Expr:
    return _rules()[type(node)](cx, node)


def _each(cx: Context, nodes: Sequence[ast.Expr]) -> tuple[hir.Expr, ...]:
    return tuple([lower_expr(cx, node) for node in nodes])


def _literal(cx: Context, node: ast.LitExpr) -> hir.Expr:
    if node.value.kind is LitKind.ERROR:
        return _error(cx, node)
    return hir.Lit(cx.new_id(), node.span, node.value)


def _path(
    cx: Context, node: ast.PathExpr, position: resolution.Position = resolution.VALUE
) -> hir.PathExpr:
    path = paths.lower_in_body(cx, node.qself, node.path, node.span, position)
    if cx.closures and type(path) is hir.Path and type(path.res) is hir.Local:
        build.note_use(cx, path.res.id)
    return hir.PathExpr(cx.new_id(), node.span, path)


def _call(cx: Context, node: ast.CallExpr) -> hir.Expr:
    if type(node.callee) is not ast.PathExpr:
        return hir.Call(cx.new_id(), node.span, lower_expr(cx, node.callee), _each(cx, node.args))
    callee = _path(cx, node.callee, resolution.CALLEE)
    path = callee.path
    if type(path) is hir.Path and type(path.res) is DefId and path.res.kind is DefKind.FN:
        positions = declarations.legacy_const_positions(cx.run, path.res)
        if positions and path.segments[-1].args is None:
            return _legacy_const_call(cx, node, path, positions)
    return hir.Call(cx.new_id(), node.span, callee, _each(cx, node.args))


def _legacy_const_call(
    cx: Context, node: ast.CallExpr, path: hir.Path, positions: list[int]
) -> hir.Expr:
    """`f(a, 3)` becomes `f::<3>(a)`, as `#[rustc_legacy_const_generics]` on `f` asks."""
    constants: list[hir.GenericArg] = []
    args = []
    for index, arg in enumerate(node.args):
        if index in positions:
            constants.append(types.lower_const_arg(cx, arg, hir.AnonConstRole.GENERIC_ARG))
        else:
            args.append(lower_expr(cx, arg))
    last = path.segments[-1]
    last = hir.PathSegment(last.name, last.span, hir.GenericArgs(tuple(constants), node.span))
    path = replace(path, segments=(*path.segments[:-1], last))
    return hir.Call(cx.new_id(), node.span, hir.PathExpr(cx.new_id(), path.span, path), tuple(args))


def _method_call(cx: Context, node: ast.MethodCallExpr) -> hir.Expr:
    receiver = lower_expr(cx, node.receiver)
    segment = paths.lower_segment(cx, node.segment, True)
    traits = traits_with_item(cx.scopes, node.segment.ident)
    return hir.MethodCall(cx.new_id(), node.span, receiver, segment, _each(cx, node.args), traits)


def _field(cx: Context, node: ast.FieldExpr) -> hir.Expr:
    return hir.Field(cx.new_id(), node.span, lower_expr(cx, node.base), node.ident)


def _index(cx: Context, node: ast.IndexExpr) -> hir.Expr:
    node_id = cx.new_id()
    base, index = lower_expr(cx, node.base), lower_expr(cx, node.index)
    return hir.Index(node_id, node.span, base, index, node.brackets)


def _unary(cx: Context, node: ast.UnaryExpr) -> hir.Expr:
    return hir.Unary(cx.new_id(), node.span, node.op, lower_expr(cx, node.operand))


def _binary(cx: Context, node: ast.BinaryExpr) -> hir.Expr:
    left, right = lower_expr(cx, node.left), lower_expr(cx, node.right)
    return hir.Binary(cx.new_id(), node.span, node.op, left, right, node.op_span)


def _assign_op(cx: Context, node: ast.AssignOpExpr) -> hir.Expr:
    target, value = lower_expr(cx, node.left), lower_expr(cx, node.right)
    return hir.AssignOp(cx.new_id(), node.span, node.op, target, value, node.op_span)


def _borrow(cx: Context, node: ast.BorrowExpr) -> hir.Expr:
    return hir.AddrOf(cx.new_id(), node.span, lower_expr(cx, node.operand), node.mutable, node.raw)


def _cast(cx: Context, node: ast.CastExpr) -> hir.Expr:
    operand = lower_expr(cx, node.operand)
    return hir.Cast(cx.new_id(), node.span, operand, types.lower_ty(cx, node.ty, "casts"))


def _range(cx: Context, node: ast.RangeExpr) -> hir.Expr:
    ends = {"start": node.start, "end": node.end}
    values = {name: lower_expr(cx, end) for name, end in ends.items() if end is not None}
    span = cx.desugared("range", node.span)
    if node.inclusive and len(values) == 2:
        return build.call_inherent(cx, "RangeInclusive", "new", span, *values.values())
    lang_item = _RANGES.get(("start" in values, "end" in values, node.inclusive))
    if lang_item is None:
        return _error(cx, node)  # the parser has reported `a..=`
    fields = [
        hir.ExprField(cx.new_id(), value.span, Ident(name, span), value)
        for name, value in values.items()
    ]
    return hir.StructExpr(cx.new_id(), span, build.lang_path(cx, lang_item, span), tuple(fields))


def _parenthesized(cx: Context, node: ast.ParenExpr) -> hir.Expr:
    inner = lower_expr(cx, node.inner)
    if type(inner) is hir.Closure or type(inner) is hir.ConstBlock:
        return inner  # `Body.nested` holds this very node
    if type(inner) is hir.Block and inner.safety is not hir.BlockSafety.SAFE:
        return inner  # its span tells where `unsafe` is
    return replace(inner, span=node.span) if inner.span.ctxt is node.span.ctxt else inner


def _repeat(cx: Context, node: ast.RepeatExpr) -> hir.Expr:
    element = lower_expr(cx, node.element)
    count = types.lower_const_arg(cx, node.count.value, hir.AnonConstRole.REPEAT_COUNT)
    return hir.Repeat(cx.new_id(), node.span, element, count)


def _struct(cx: Context, node: ast.StructExpr) -> hir.Expr:
    path = paths.lower_in_body(cx, node.qself, node.path, node.path.span, resolution.STRUCT)
    fields = []
    for field in node.fields:
        value = lower_expr(cx, field.value)
        fields.append(hir.ExprField(cx.new_id(), field.span, field.ident, value, field.shorthand))
        blocks.note_attributes(cx, fields[-1].id, field.attrs)
    base = None if node.base is None else lower_expr(cx, node.base)
    if node.rest is not None:
        cx.emit(errors.missing_base(node.rest))
        base = hir.ErrorExpr(cx.new_id(), node.rest)
    return hir.StructExpr(cx.new_id(), node.span, path, tuple(fields), base)


def _attributed(cx: Context, node: ast.AttributedExpr) -> hir.Expr:
    lowered = lower_expr(cx, node.expr)
    blocks.note_attributes(cx, lowered.id, node.attrs)
    return lowered


def _offset_of(cx: Context, node: ast.OffsetOfExpr) -> hir.Expr:
    container = types.lower_ty(cx, node.container, "`offset_of!`")
    return hir.OffsetOf(cx.new_id(), node.span, container, tuple(node.fields))


def _asm(cx: Context, node: ast.AsmExpr) -> hir.Expr:
    template = [
        piece if isinstance(piece, str) else (piece.operand, piece.modifier)
        for piece in node.template
    ]
    operands = tuple([_asm_operand(cx, operand) for operand in node.operands])
    options = (*node.options, "naked", "noreturn") if node.macro == "naked_asm" else node.options
    return hir.InlineAsm(
        cx.new_id(), node.span, tuple(template), operands, tuple(options), tuple(node.clobber_abis)
    )


def _asm_operand(cx: Context, node: ast.AsmOperand) -> hir.AsmOperand:
    return hir.AsmOperand(
        node.kind,
        node.span,
        register=node.register.strip('"'),
        explicit=node.register.startswith('"'),
        expr=lower_expr(cx, node.input) if node.input else None,
        output=lower_expr(cx, node.output) if node.output else None,
        split=node.is_split,
    )


def _underscore(cx: Context, node: ast.UnderscoreExpr) -> hir.Expr:
    cx.emit(errors.misplaced_underscore(node.span))
    return _error(cx, node)


def _error(cx: Context, node: ast.Expr) -> hir.Expr:
    return hir.ErrorExpr(cx.new_id(), node.span)


@cache
def _rules() -> dict[type, Callable[[Context, Any], hir.Expr]]:
    """Built on first use, since the modules that it names import this one."""
    return {
        ast.LitExpr: _literal,
        ast.PathExpr: _path,
        ast.UnaryExpr: _unary,
        ast.BinaryExpr: _binary,
        ast.AssignExpr: assignment.lower_assignment,
        ast.AssignOpExpr: _assign_op,
        ast.BorrowExpr: _borrow,
        ast.CastExpr: _cast,
        ast.CallExpr: _call,
        ast.MethodCallExpr: _method_call,
        ast.FieldExpr: _field,
        ast.IndexExpr: _index,
        ast.RangeExpr: _range,
        ast.TryExpr: control.lower_question_mark,
        ast.AwaitExpr: control.lower_await,
        ast.ParenExpr: _parenthesized,
        ast.TupleExpr: lambda cx, node: hir.Tuple(cx.new_id(), node.span, _each(cx, node.elements)),
        ast.ArrayExpr: lambda cx, node: hir.Array(cx.new_id(), node.span, _each(cx, node.elements)),
        ast.RepeatExpr: _repeat,
        ast.StructExpr: _struct,
        ast.BlockExpr: control.lower_block_expr,
        ast.ConstBlockExpr: bodies.lower_const_block,
        ast.AsyncBlockExpr: bodies.lower_async_block,
        ast.TryBlockExpr: control.lower_try_block,
        ast.LetExpr: control.lower_let,
        ast.IfExpr: control.lower_if,
        ast.WhileExpr: control.lower_while,
        ast.LoopExpr: control.lower_loop,
        ast.ForExpr: control.lower_for,
        ast.MatchExpr: control.lower_match,
        ast.ClosureExpr: bodies.lower_closure,
        ast.BreakExpr: control.lower_break,
        ast.ContinueExpr: control.lower_continue,
        ast.ReturnExpr: control.lower_return,
        ast.UnderscoreExpr: _underscore,
        ast.AttributedExpr: _attributed,
        ast.OffsetOfExpr: _offset_of,
        ast.FormatArgsExpr: format_args.lower_format_args,
        ast.AsmExpr: _asm,
        ast.MacroExpr: _error,
        ast.ErrorExpr: _error,
    }
