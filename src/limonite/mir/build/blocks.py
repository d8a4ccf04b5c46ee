"""Building blocks and `let` statements.

Invariant: the variables of a block share one scope, and so are dropped in reverse order of
declaration. A `let ... else` opens a further one, which its `else` block is outside of.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.build import exprs, matches, variables
from limonite.mir.build.context import Breakable, Builder, user_type
from limonite.mir.build.scopes import Scope
from limonite.mir.nodes import Place
from limonite.thir import nodes as thir
from limonite.ty.generics import Variance


def build_block(cx: Builder, destination: Place | None, block: thir.Block) -> None:
    if block.label is None:
        _contents(cx, destination, block)
        return
    leave = cx.exit_here()
    cx.breakables[block.label] = Breakable(destination, leave, None)
    _contents(cx, destination, block)
    cx.end(mir.Goto(leave.target, block.span), leave.target)


def _contents(cx: Builder, destination: Place | None, block: thir.Block) -> None:
    scopes = cx.scopes
    depth = len(scopes.stack)
    scope = None
    for statement in block.statements:
        if not isinstance(statement, thir.Let):
            exprs.for_effect(cx, statement)
        elif statement.is_super:
            _super_let(cx, statement, block)
        elif statement.otherwise is not None:
            scope = _let_else(cx, statement, statement.otherwise, block)
        else:
            scope = scopes.of_let[statement.id] = scope or scopes.push(block.span)
            scopes.push_temporaries(statement.span)
            _let(cx, statement, scope, block)
            cx.pop_scope(statement.span)
    if block.tail is not None:
        exprs.into(cx, destination, block.tail)
    while len(scopes.stack) > depth:
        cx.pop_scope(block.span)


def _super_let(cx: Builder, statement: thir.Let, block: thir.Block) -> None:
    """Its variables and temporaries live as if they were temporaries of the whole block."""
    scopes = cx.scopes
    outer = statement.extended_to
    scope = scopes.temporaries if outer is None else scopes.of_let.get(outer)
    scopes.of_let[statement.id] = scope
    _let(cx, statement, scope, block)


def _let(cx: Builder, statement: thir.Let, scope: Scope | None, block: thir.Block) -> None:
    pattern, visible = statement.pat, variables.text_after(statement.span, block.span)
    if statement.init is None:
        declared = variables.declare(cx, pattern, visible)
        for binding in declared:
            variables.begin_storage(cx, binding)
        variables.schedule_drops(cx, declared, scope)
        return
    plain = pattern.subpattern if type(pattern) is thir.AscribedPat else pattern
    if type(plain) is not thir.BindingPat or plain.by_ref or plain.subpattern is not None:
        scrutinee = matches.build_scrutinee(cx, statement.init)
        matches.build_irrefutable(cx, scrutinee, pattern, scope, visible)
        return
    (binding,) = variables.declare(cx, pattern, visible)
    place = cx.variables[binding.variable]
    if variables.begin_storage(cx, binding) and scope is not None:
        cx.scopes.schedule_storage_end(scope, place.local)
    exprs.into(cx, place, statement.init)
    if cx.checked:
        cx.statements.append(mir.FakeRead(place, mir.FakeReadCause.LET, pattern.span))
    if type(pattern) is thir.AscribedPat:
        written = user_type(pattern.annotation)
        cx.statements.append(mir.AscribeUserType(place, written, Variance.INVARIANT, written.span))
    if scope is not None and cx.needs_drop(binding.variable_ty):
        cx.scopes.schedule_drop(scope, place.local)


def _let_else(cx: Builder, statement: thir.Let, otherwise: thir.Expr, block: thir.Block) -> Scope:
    assert statement.init is not None
    scopes = cx.scopes
    failed = cx.exit_here()
    # The `else` block is built first, while the scopes that it does not run in are not open yet.
    start = cx.current
    cx.enter(failed.target)
    exprs.into_scoped(cx, None, otherwise)
    cx.enter(start)
    scope = scopes.of_let[statement.id] = scopes.push(block.span)
    scopes.push_temporaries(statement.span)
    visible = variables.text_after(statement.span, block.span)
    matches.build_refutable(cx, statement.init, statement.pat, failed, scope, visible)
    cx.pop_scope(statement.span)
    return scope
