"""Blocks, statements, branches, loops and the jumps out of them.

Invariant: the values that reach one place, such as the arms of a `match`, meet in one `Join`.
"""

from __future__ import annotations

from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.term import HAS_ERROR
from limonite.typeck.body import coerce, errors, expr, mismatch, pattern
from limonite.typeck.body.context import BodyContext, Breakable, Join
from limonite.typeck.body.expectation import Expectation, for_branches, wanted_type
from limonite.typeck.body.join import add_unit, add_value, give_up
from limonite.typeck.body.rules import rule
from limonite.typeck.body.written import written_type


@rule(hir.Block)
def _block(cx: BodyContext, node: hir.Block, expected: Expectation) -> t.Ty:
    if node.breakable:
        return _breakable_block(cx, node, expected)
    _statements(cx, node)
    tail = node.tail
    if tail is not None:
        if isinstance(expected, t.Ty):
            return coerce.demand(cx, tail, expr.check(cx, tail, expected), expected, True)
        ty = expr.check(cx, tail, expected)
        return coerce.never_to_any(cx, tail) if ty is t.NEVER else cx.resolve(ty)
    if cx.diverges:
        return t.NEVER
    if isinstance(expected, t.Ty) and not cx.infer.unify(expected, t.UNIT):
        _report_missing_value(cx, node, expected)
        return t.ERROR_TYPE
    return t.UNIT


def _report_missing_value(cx: BodyContext, node: hir.Block, expected: t.Ty) -> None:
    span = node.span
    if cx.returns is not None and cx.returns.body is node and cx.returns.written is not None:
        span = cx.returns.written
    diagnostic = cx.describe_mismatch(expected, t.UNIT, span)
    if diagnostic is not None:
        mismatch.suggest_block_value(cx, node, cx.infer.resolve(expected), diagnostic)
        cx.db.emit(diagnostic.note("a block that does not end in an expression gives `()`"))


def _breakable_block(cx: BodyContext, node: hir.Block, expected: Expectation) -> t.Ty:
    join = Join(wanted_type(cx, expected) or cx.infer.new_ty(node.span))
    target = cx.breakables[node.id] = Breakable(join)
    _statements(cx, node)
    if node.tail is not None:
        add_value(cx, join, node.tail, expr.check(cx, node.tail, expected))
    elif not cx.diverges and not add_unit(cx, join):
        give_up(cx, join, t.UNIT, node.span)
    if target.may_break:
        cx.diverges = False
    return join.result()


def _statements(cx: BodyContext, node: hir.Block) -> None:
    for statement in node.stmts:
        if isinstance(statement, hir.LetStmt):
            _let_statement(cx, statement)
        elif statement.has_semicolon:
            expr.check(cx, statement.expr)
        else:
            expr.check_exactly(cx, statement.expr, t.UNIT)


def _let_statement(cx: BodyContext, node: hir.LetStmt) -> None:
    declared = None if node.ty is None else written_type(cx, node.ty)
    if node.init is not None:
        ty = _initializer(cx, node.pat, node.init, declared)
    else:
        ty = declared or cx.infer.new_ty(node.pat.span)
    cx.types[node.id] = ty
    cx.current_let = node
    pattern.check(cx, node.pat, ty)
    cx.current_let = None
    if node.otherwise is not None:
        diverged = cx.diverges
        ty = expr.check(cx, node.otherwise)
        if coerce.attempt(cx, node.otherwise, ty, t.NEVER) is None:
            cx.db.emit(errors.else_must_diverge(node.otherwise.span, cx.infer.resolve(ty)))
        cx.diverges = diverged


def _initializer(cx: BodyContext, pat: hir.Pat, init: hir.Expr, declared: t.Ty | None) -> t.Ty:
    borrow = pattern.explicit_borrow(pat)
    if borrow is not hir.ByRef.NO:
        # The bindings refer to the place itself, so a coercion must not make a copy of it.
        ty = _borrowed_place(cx, init, borrow)
        if declared is not None and not cx.demand_equal(declared, ty, init.span):
            return t.ERROR_TYPE
        return ty
    read = pattern.reads_value(pat) or not expr.is_place(init)
    if declared is None:
        return expr.check_value(cx, init) if read else expr.check(cx, init, None, False)
    ty = expr.check(cx, init, declared, read)
    if ty is t.NEVER and not read:
        cx.demand_equal(declared, ty, init.span)
    else:
        coerce.demand(cx, init, ty, declared)
    return declared


def _borrowed_place(cx: BodyContext, node: hir.Expr, borrow: hir.ByRef) -> t.Ty:
    return expr.check_mutable_place(cx, node) if borrow is hir.ByRef.MUT else expr.check(cx, node)


@rule(hir.Let)
def _let_condition(cx: BodyContext, node: hir.Let, expected: Expectation) -> t.Ty:
    pattern.check(cx, node.pat, _initializer(cx, node.pat, node.init, None))
    return t.BOOL


@rule(hir.If)
def _if(cx: BodyContext, node: hir.If, expected: Expectation) -> t.Ty:
    condition = expr.check_exactly(cx, node.condition, t.BOOL)
    condition_diverges, cx.diverges = cx.diverges, False
    expected = for_branches(cx, expected)
    then_ty = expr.check(cx, node.then, expected)
    then_diverges, cx.diverges = cx.diverges, False
    else_ty = None if node.otherwise is None else expr.check(cx, node.otherwise, expected)
    cx.diverges = condition_diverges or (then_diverges and cx.diverges)
    if then_ty is t.UNIT and (expected is None or expected is t.UNIT):
        if else_ty is None or else_ty is t.UNIT:
            return t.UNIT
    join = Join(wanted_type(cx, expected) or cx.infer.new_ty(node.span))
    add_value(cx, join, node.then, then_ty)
    if node.otherwise is not None and else_ty is not None:
        add_value(cx, join, node.otherwise, else_ty)
    elif not add_unit(cx, join):
        return cx.fail(errors.missing_else(node.span, cx.infer.resolve(join.merged)))
    return t.ERROR_TYPE if condition.flags & HAS_ERROR else join.result()


@rule(hir.Match)
def _match(cx: BodyContext, node: hir.Match, expected: Expectation) -> t.Ty:
    scrutinee_ty = _scrutinee(cx, node)
    if not node.arms:
        return t.NEVER
    scrutinee_diverges = cx.diverges
    for arm in node.arms:
        pattern.check(cx, arm.pat, scrutinee_ty)
    expected = for_branches(cx, expected)
    # Starting from `()` would blame the first arm of a statement whose arms all agree.
    has_target = isinstance(expected, t.Ty) and expected is not t.UNIT
    join = Join((wanted_type(cx, expected) if has_target else None) or cx.infer.new_ty(node.span))
    all_diverge = True
    for arm in node.arms:
        if arm.guard is not None:
            cx.diverges = False
            expr.check_exactly(cx, arm.guard, t.BOOL)
        cx.diverges = False
        ty = expr.check(cx, arm.body, expected)
        all_diverge = all_diverge and cx.diverges
        add_value(cx, join, arm.body, ty)
    cx.diverges = scrutinee_diverges or all_diverge
    return join.result()


def _scrutinee(cx: BodyContext, node: hir.Match) -> t.Ty:
    borrow = max([pattern.explicit_borrow(arm.pat) for arm in node.arms], default=hir.ByRef.NO)
    if borrow is not hir.ByRef.NO or not node.arms:
        return _borrowed_place(cx, node.scrutinee, borrow)
    read = all(pattern.reads_value(arm.pat) for arm in node.arms)
    ty = expr.check(cx, node.scrutinee, None, read)
    if ty is t.NEVER and (read or not expr.is_place(node.scrutinee)):
        return coerce.never_to_any(cx, node.scrutinee)
    return ty


@rule(hir.Loop)
def _loop(cx: BodyContext, node: hir.Loop, expected: Expectation) -> t.Ty:
    join = None
    if node.source is hir.LoopSource.LOOP:
        join = Join(wanted_type(cx, expected) or cx.infer.new_ty(node.span))
    target = cx.breakables[node.id] = Breakable(join)
    ty = expr.check(cx, node.body, t.UNIT)
    if ty is not t.NEVER:
        cx.demand_subtype(t.UNIT, ty, node.body.span)
    cx.diverges = not target.may_break
    return t.UNIT if join is None else join.result()


@rule(hir.Break)
def _break(cx: BodyContext, node: hir.Break, expected: Expectation) -> t.Ty:
    target = cx.breakables.get(node.target)
    join = None if target is None else target.values
    if node.value is not None:
        ty = expr.check(cx, node.value, t.ERROR_TYPE if join is None else join.expected)
        if join is not None:
            add_value(cx, join, node.value, ty)
    elif join is not None and not add_unit(cx, join):
        give_up(cx, join, t.UNIT, node.span)
    if target is not None and not cx.diverges:
        target.may_break = True
    return t.NEVER


@rule(hir.Continue)
def _continue(cx: BodyContext, node: hir.Continue, expected: Expectation) -> t.Ty:
    return t.NEVER


@rule(hir.Return)
def _return(cx: BodyContext, node: hir.Return, expected: Expectation) -> t.Ty:
    join = cx.returns
    if join is None:
        cx.db.emit(errors.return_outside_function(node.span))
        if node.value is not None:
            expr.check(cx, node.value)
    elif node.value is not None:
        add_value(cx, join, node.value, expr.check(cx, node.value, join.expected))
    elif not add_unit(cx, join):
        cx.db.emit(errors.return_without_value(node.span, cx.infer.resolve(join.merged)))
    return t.NEVER
