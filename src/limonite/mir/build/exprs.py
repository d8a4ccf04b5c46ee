"""Building an expression into a destination: calls, assignments and control flow.

Invariant: the destination is uninitialised, and the expression cannot name it. A destination of
None means that the value is `()` or never arrives, and that nobody reads it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.operators import UnOp
from limonite.mir import nodes as mir
from limonite.mir.build import blocks, calls, matches, operators, places, values, variables
from limonite.mir.build.context import SCALARS, UNIT_VALUE, Breakable, Builder, Exit
from limonite.mir.build.scopes import Scope
from limonite.mir.nodes import Place
from limonite.thir import nodes as thir
from limonite.ty import types as t

_FALSE, _TRUE = mir.Constant(t.BOOL, 0), mir.Constant(t.BOOL, 1)


def into(cx: Builder, destination: Place | None, expr: thir.Expr) -> None:
    build = _BUILDERS.get(type(expr))
    if build is None:
        value = values.RVALUES[type(expr)](cx, expr, True)
        if destination is not None or type(value) is not mir.Constant:
            cx.assign(destination or cx.temp(expr.ty, expr.span), value, expr.span)
    elif expr.ty is t.UNIT and destination is not None and type(expr) is not thir.Call:
        build(cx, None, expr)
        cx.assign(destination, UNIT_VALUE, expr.span)
    else:
        build(cx, destination, expr)


def into_scoped(cx: Builder, destination: Place | None, expr: thir.Expr) -> None:
    """As `into`, and then drops the expression's temporaries."""
    cx.scopes.push_temporaries(expr.span).root = expr
    into(cx, destination, expr)
    cx.pop_scope(expr.span)


def for_effect(cx: Builder, expr: thir.Expr) -> None:
    """An expression statement."""
    scope = cx.scopes.push_temporaries(expr.span)
    if expr.ty is t.UNIT or expr.ty is t.NEVER:
        into(cx, None, expr)
    else:
        places.as_temporary(cx, expr, scope if cx.needs_drop(expr.ty) else None, False)
    cx.pop_scope(expr.span)


def _never_to_any(cx: Builder, destination: Place | None, expr: thir.NeverToAny) -> None:
    into(cx, None, expr.operand)
    cx.end(mir.Unreachable(expr.span), cx.new_block())


# Assignment


def _assign(cx: Builder, destination: Place | None, expr: thir.Assign) -> None:
    target, source, span = expr.target, expr.value, expr.span
    if cx.needs_drop(target.ty):
        _replace(cx, expr)
        return
    # The value is computed first, and a large one must not overlap the target.
    direct = not cx.checked and values.is_inert(target) and type(target.ty) in SCALARS
    if direct or type(source) is thir.Binary or type(source) is thir.Construct:
        value = values.as_rvalue(cx, source, direct)
    else:
        value = values.as_operand(cx, source, False)
    cx.assign(places.as_place(cx, target), value, span)


def _replace(cx: Builder, expr: thir.Assign) -> None:
    """Drops the old value, and stores the new one even if that drop panics."""
    span = expr.span
    value = values.as_operand(cx, expr.value, False)
    pending = cx.scopes.push(span)
    if type(value) is mir.Move:
        cx.scopes.schedule_drop(pending, value.place.local)
    place = places.as_place(cx, expr.target)
    cx.scopes.forget()
    store = mir.Assign(place, value, span)
    cleanup = mir.Goto(cx.scopes.as_block(cx.scopes.unwind()), span)
    unwind, following = cx.body.add_block(mir.Block([store], cleanup, True)), cx.new_block()
    cx.end(mir.Drop(place, following, unwind, expr.target.span, replace=True), following)
    cx.statements.append(store)


def _assign_op(cx: Builder, destination: Place | None, expr: thir.AssignOp) -> None:
    right = values.as_operand(cx, expr.value, values.is_inert(expr.target))
    place = places.as_place(cx, expr.target)
    value = operators.apply_binary(cx, expr.op, mir.Copy(place), right, expr.target.ty, expr.span)
    cx.assign(place, value, expr.span)


# Conditions


def build_condition(cx: Builder, expr: thir.Expr, otherwise: Exit, scope: Scope | None) -> None:
    """Goes on where `expr` holds. The variables that it binds go into `scope`."""
    span = expr.span
    if type(expr) is thir.LetCondition:
        assert scope is not None
        visible = variables.text_after(span, scope.span, may_precede=True)
        matches.build_refutable(cx, expr.scrutinee, expr.pat, otherwise, scope, visible)
    elif type(expr) is thir.Logical and expr.is_and:
        build_condition(cx, expr.left, otherwise, scope)
        build_condition(cx, expr.right, otherwise, scope)
    elif type(expr) is thir.Logical:
        second, success = cx.exit_here(), cx.new_block()
        build_condition(cx, expr.left, second, scope)
        cx.end(mir.Goto(success, span), second.target)
        build_condition(cx, expr.right, otherwise, scope)
        cx.end(mir.Goto(success, span), success)
    elif type(expr) is thir.Unary and expr.op is UnOp.NOT:
        success_exit = cx.exit_here()
        build_condition(cx, expr.operand, success_exit, scope)
        cx.end(mir.Goto(cx.way_to(otherwise), span), success_exit.target)
    elif not cx.checked and values.is_inert(expr):
        cx.branch(values.as_operand(cx, expr), cx.way_to(otherwise), span)
    else:
        value = cx.temp(t.BOOL, span)
        into_scoped(cx, value, expr)
        cx.branch(mir.Move(value), cx.way_to(otherwise), span)


def _if(cx: Builder, destination: Place | None, expr: thir.If) -> None:
    span = expr.span
    otherwise, joined = cx.exit_here(), cx.new_block()
    push = cx.scopes.push_temporaries if expr.ends_temporaries else cx.scopes.push
    build_condition(cx, expr.condition, otherwise, push(expr.then.span))
    into_scoped(cx, destination, expr.then)
    cx.pop_scope(expr.then.span)
    cx.end(mir.Goto(joined, span), otherwise.target)
    if expr.otherwise is not None:
        into_scoped(cx, destination, expr.otherwise)
    cx.end(mir.Goto(joined, span), joined)


def _logical(cx: Builder, destination: Place | None, expr: thir.Logical) -> None:
    assert destination is not None
    span = expr.span
    left_false, joined = cx.exit_here(), cx.new_block()
    build_condition(cx, expr.left, left_false, None)
    for left_holds, following in ((True, left_false.target), (False, joined)):
        if left_holds is expr.is_and:
            into_scoped(cx, destination, expr.right)
        else:
            cx.assign(destination, _TRUE if left_holds else _FALSE, span)
        cx.end(mir.Goto(joined, span), following)


# Loops and jumps


def _loop(cx: Builder, destination: Place | None, expr: thir.Loop) -> None:
    span = expr.span
    repeat, leave = cx.exit_here(), cx.exit_here()
    cx.breakables[expr.label] = Breakable(destination, leave, repeat)
    cx.end(mir.Goto(repeat.target, span), repeat.target)
    if cx.checked:  # even a loop that never ends must be fit to unwind from
        following = cx.new_block()
        cx.end(mir.FalseUnwind(following, cx.scopes.unwind(), span), following)
    into_scoped(cx, None, expr.body)
    cx.end(mir.Goto(repeat.target, span), leave.target)


def _break(cx: Builder, destination: Place | None, expr: thir.Break) -> None:
    target = cx.breakables[expr.label]
    if expr.value is not None:
        into(cx, target.destination, expr.value)
    cx.jump(target.leave, expr.span)


def _continue(cx: Builder, destination: Place | None, expr: thir.Continue) -> None:
    repeat = cx.breakables[expr.label].repeat
    assert repeat is not None
    cx.jump(repeat, expr.span)


def _return(cx: Builder, destination: Place | None, expr: thir.Return) -> None:
    if expr.value is None:
        cx.assign(mir.RETURN_PLACE, UNIT_VALUE, expr.span)
    else:
        into(cx, mir.RETURN_PLACE, expr.value)
    cx.jump(cx.returning, expr.span)


def _yield(cx: Builder, destination: Place | None, expr: thir.Yield) -> None:
    value = values.as_operand(cx, expr.value)
    resumed, following = destination or cx.discarded_unit(), cx.new_block()
    dropped = cx.scopes.coroutine_drop_path()
    cx.end(mir.Yield(value, resumed, following, dropped, expr.span), following)


_BUILDERS: dict[type, Callable[[Builder, Place | None, Any], None]] = {
    thir.Block: lambda cx, destination, expr: blocks.build_block(cx, destination, expr),
    thir.Match: lambda cx, destination, expr: matches.build_match(cx, destination, expr),
    thir.Call: lambda cx, destination, expr: calls.build_call(cx, destination, expr),
    thir.InlineAsm: lambda cx, destination, expr: calls.build_asm(cx, expr),
    thir.Scope: lambda cx, destination, expr: into_scoped(cx, destination, expr.value),
    thir.NeverToAny: _never_to_any,
    thir.Assign: _assign,
    thir.AssignOp: _assign_op,
    thir.If: _if,
    thir.Logical: _logical,
    thir.Loop: _loop,
    thir.Break: _break,
    thir.Continue: _continue,
    thir.Return: _return,
    thir.Yield: _yield,
}
