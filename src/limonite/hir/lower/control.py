"""Lowering control flow: conditions, loops, `break`, `?` and `.await`.

Invariant: `cx.flow` says where an unlabelled jump leads, and a jump with nowhere to go is reported
here, so every `Break` and `Continue` in HIR has a valid target.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir.lower import blocks, build, errors, exprs, patterns
from limonite.hir.lower.context import Breakable, Context, Flow
from limonite.resolve.late.labels import lookup_label
from limonite.resolve.late.scopes import LABELS, RibKind, local_key
from limonite.syntax import ast


def lower_if(cx: Context, node: ast.IfExpr) -> hir.Expr:
    cx.scopes.push(RibKind.LOCALS)
    condition = exprs.lower_expr(cx, node.condition)
    then = blocks.lower_block(cx, node.then)
    cx.scopes.pop()
    otherwise = None if node.otherwise is None else exprs.lower_expr(cx, node.otherwise)
    return hir.If(cx.new_id(), node.span, condition, then, otherwise)


def lower_let(cx: Context, node: ast.LetExpr) -> hir.Expr:
    init = exprs.lower_expr(cx, node.scrutinee)
    pattern = patterns.lower_pattern(cx, node.pat, "let binding")
    lowered = hir.Let(cx.new_id(), node.span, pattern, init)
    if not node.is_misplaced:
        return lowered
    # Its variables stay declared, for their later uses.
    failure = hir.ErrorExpr(cx.new_id(), node.span)
    return build.block(cx, node.span, [build.statement(cx, lowered)], failure)


def lower_match(cx: Context, node: ast.MatchExpr) -> hir.Expr:
    scrutinee = exprs.lower_expr(cx, node.scrutinee)
    arms = []
    for arm in node.arms:
        cx.scopes.push(RibKind.LOCALS)
        pattern = patterns.lower_pattern(cx, arm.pat, "match binding")
        guard = None if arm.guard is None else exprs.lower_expr(cx, arm.guard)
        body = exprs.lower_expr(cx, arm.body)
        cx.scopes.pop()
        arms.append(hir.Arm(cx.new_id(), arm.span, pattern, guard, body))
        blocks.note_attributes(cx, arms[-1].id, arm.attrs)
    return hir.Match(cx.new_id(), node.span, scrutinee, tuple(arms))


# Loops and labelled blocks


def _enter(cx: Context, label: Ident | None, kind: Breakable) -> tuple[int, Flow]:
    """Gives the id of a new `break` target, and the flow to hand back to `_leave`."""
    target, outer = cx.new_id(), cx.flow
    cx.breakables[target] = kind
    cx.flow = Flow(kind, target, outer.try_block, outer.task_context)
    rib = cx.scopes.push(RibKind.LOCALS)
    if label is not None:
        rib.names[local_key(LABELS, label)] = hir.Local(target)
    return target, outer


def _leave(cx: Context, outer: Flow) -> None:
    cx.scopes.pop()
    cx.flow = outer


def lower_block_expr(cx: Context, node: ast.BlockExpr) -> hir.Expr:
    if node.label is None:
        return blocks.lower_block(cx, node.block)
    target, outer = _enter(cx, node.label, Breakable.BLOCK)
    block = blocks.lower_block(cx, node.block, target)
    _leave(cx, outer)
    return block


def lower_loop(cx: Context, node: ast.LoopExpr) -> hir.Expr:
    target, outer = _enter(cx, node.label, Breakable.LOOP)
    body = blocks.lower_block(cx, node.body)
    _leave(cx, outer)
    return hir.Loop(target, node.span, body)


def lower_while(cx: Context, node: ast.WhileExpr) -> hir.Expr:
    """`loop { if condition { body } else { break } }`."""
    target, outer = _enter(cx, node.label, Breakable.WHILE)
    inside = cx.flow
    cx.flow = replace(inside, around=Breakable.WHILE_CONDITION)
    condition = exprs.lower_expr(cx, node.condition)
    cx.flow = inside
    then = blocks.lower_block(cx, node.body)
    _leave(cx, outer)
    span = cx.desugared("while", node.span)
    leave = build.statement(cx, hir.Break(cx.new_id(), span, target, None))
    choice = hir.If(cx.new_id(), span, condition, then, build.block(cx, span, [leave], None))
    return hir.Loop(target, node.span, build.block(cx, span, [], choice), hir.LoopSource.WHILE)


def lower_for(cx: Context, node: ast.ForExpr) -> hir.Expr:
    """```text
    match IntoIterator::into_iter(iterable) {
        mut iter => loop {
            match Iterator::next(&mut iter) { None => break, Some(pattern) => body };
        }
    }
    ```"""
    iterable = exprs.lower_expr(cx, node.iterable)
    target, outer = _enter(cx, node.label, Breakable.FOR)
    pattern = patterns.lower_pattern(cx, node.pat, "for binding")
    body = blocks.lower_block(cx, node.body)
    _leave(cx, outer)

    span, head = cx.desugared("for", node.span), cx.desugared("for", iterable.span)
    iterator = build.binding(cx, "iter", head, mutable=True)
    step = build.call_lang(cx, "next", head, build.borrow(cx, head, build.use(cx, iterator), True))
    leave = hir.Break(cx.new_id(), span, target, None)
    arms = (
        build.arm(cx, build.variant_pattern(cx, "None", span), leave),
        build.arm(cx, build.variant_pattern(cx, "Some", pattern.span, pattern), body),
    )
    turn = hir.Match(cx.new_id(), head, step, arms, hir.MatchSource.FOR)
    # No semicolon: the body must have the type `()`.
    stmt = hir.ExprStmt(cx.new_id(), span, turn, False)
    loop = hir.Loop(target, span, build.block(cx, span, [stmt], None), hir.LoopSource.FOR)
    start = build.call_lang(cx, "into_iter", head, iterable)
    whole = hir.Match(
        cx.new_id(), span, start, (build.arm(cx, iterator, loop),), hir.MatchSource.FOR
    )
    return hir.DropTemps(cx.new_id(), span, whole)


def _target(cx: Context, label: Ident | None, keyword: str, span: Span) -> int | None:
    if label is not None:
        return lookup_label(cx.scopes, label)
    around = cx.flow.around
    if around in (Breakable.LOOP, Breakable.WHILE, Breakable.FOR):
        return cx.flow.loop
    if around is Breakable.NOTHING:
        cx.emit(errors.jump_outside_loop(span, keyword))
    elif around is Breakable.CLOSURE:
        cx.emit(errors.jump_out_of_closure(span, keyword))
    else:
        cx.emit(errors.jump_needs_label(span, keyword, around is Breakable.WHILE_CONDITION))
    return None


def lower_break(cx: Context, node: ast.BreakExpr) -> hir.Expr:
    target = _target(cx, node.label, "break", node.span)
    value = None if node.value is None else exprs.lower_expr(cx, node.value)
    if target is None:
        return hir.ErrorExpr(cx.new_id(), node.span)
    if value is not None and cx.breakables[target] in (Breakable.WHILE, Breakable.FOR):
        cx.emit(errors.break_with_value(node.span, cx.breakables[target]))
        return hir.ErrorExpr(cx.new_id(), node.span)
    return hir.Break(cx.new_id(), node.span, target, value)


def lower_continue(cx: Context, node: ast.ContinueExpr) -> hir.Expr:
    target = _target(cx, node.label, "continue", node.span)
    if target is not None and cx.breakables[target] is Breakable.BLOCK:
        cx.emit(errors.continue_to_block(node.span))
    elif target is not None:
        return hir.Continue(cx.new_id(), node.span, target)
    return hir.ErrorExpr(cx.new_id(), node.span)


def lower_return(cx: Context, node: ast.ReturnExpr) -> hir.Expr:
    value = None if node.value is None else exprs.lower_expr(cx, node.value)
    return hir.Return(cx.new_id(), node.span, value)


# `?`, `try` and `.await`


def lower_question_mark(cx: Context, node: ast.TryExpr) -> hir.Expr:
    """```text
    match Try::branch(operand) {
        Break(residual) => return FromResidual::from_residual(residual),
        Continue(val) => val,
    }
    ```
    In a `try` block it breaks instead, with the block's type decided by the residual's."""
    operand = exprs.lower_expr(cx, node.operand)
    span = cx.desugared("?", node.span)
    mark = span.last_character()
    residual, value = build.binding(cx, "residual", mark), build.binding(cx, "val", span)
    leave: hir.Expr
    if cx.flow.try_block is None:
        converted = build.call_lang(cx, "from_residual", mark, build.use(cx, residual))
        leave = hir.Return(cx.new_id(), span, converted)
    else:
        converted = build.call_lang(cx, "into_try_type", mark, build.use(cx, residual))
        leave = hir.Break(cx.new_id(), span, cx.flow.try_block, converted)
    arms = (
        build.arm(cx, build.variant_pattern(cx, "Break", mark, residual), leave),
        build.arm(cx, build.variant_pattern(cx, "Continue", span, value), build.use(cx, value)),
    )
    branch = build.call_lang(cx, "branch", span, operand)
    return hir.Match(cx.new_id(), span, branch, arms, hir.MatchSource.TRY)


def lower_try_block(cx: Context, node: ast.TryBlockExpr) -> hir.Expr:
    """`{ statements; Try::from_output(tail) }`."""
    target, outer = cx.new_id(), cx.flow
    cx.flow = replace(outer, try_block=target)
    block = blocks.lower_block(cx, node.block, target)
    cx.flow = outer
    span = cx.desugared("try", block.tail.span if block.tail else block.span.last_character())
    output = block.tail or build.unit(cx, span)
    return replace(block, tail=build.call_lang(cx, "from_output", span, output))


def lower_await(cx: Context, node: ast.AwaitExpr) -> hir.Expr:
    """```text
    match IntoFuture::into_future(operand) {
        mut awaitee => loop {
            match unsafe {
                Future::poll(Pin::new_unchecked(&mut awaitee), get_context(task_context))
            } {
                Ready(result) => break result,
                Pending => {}
            }
            task_context = yield ();
        }
    }
    ```"""
    operand = exprs.lower_expr(cx, node.operand)
    task_context = cx.flow.task_context
    if task_context is None:
        cx.emit(errors.await_outside_async(node.keyword_span))
        return hir.ErrorExpr(cx.new_id(), node.span)
    span = cx.desugared("await", node.keyword_span)
    whole = node.span.with_ctxt(span.ctxt)
    awaitee = build.binding(cx, "__awaitee", whole, mutable=True)
    borrowed = build.borrow(cx, span, build.use(cx, awaitee), mutable=True)
    pinned = build.call_inherent(cx, "pin", "new_unchecked", span, borrowed)
    resumed_with = build.local(cx, task_context, "_task_context", span)
    context = build.call_lang(cx, "get_context", span, resumed_with)
    polled = build.unsafe_block(cx, span, build.call_lang(cx, "poll", span, pinned, context))

    target = cx.new_id()
    result = build.binding(cx, "result", whole)
    finish = hir.Break(cx.new_id(), span, target, build.use(cx, result))
    arms = (
        build.arm(cx, build.variant_pattern(cx, "Ready", span, result), finish),
        build.arm(cx, build.variant_pattern(cx, "Pending", span), build.block(cx, span, [], None)),
    )
    check = hir.Match(cx.new_id(), span, polled, arms, hir.MatchSource.AWAIT)
    suspend = hir.Yield(cx.new_id(), span, build.unit(cx, span))
    place = build.local(cx, task_context, "_task_context", span)
    resume = hir.Assign(cx.new_id(), span, place, suspend, span)
    body = build.block(cx, span, [build.statement(cx, check), build.statement(cx, resume)], None)
    only_arm = build.arm(cx, awaitee, hir.Loop(target, span, body))
    future = build.call_lang(cx, "into_future", span, operand)
    return hir.Match(cx.new_id(), node.span, future, (only_arm,), hir.MatchSource.AWAIT)
