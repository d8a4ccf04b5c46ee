"""Lowering whatever has a body: functions, constants, closures and coroutines.

Invariant: a closure or inline constant shares its owner's `Context`, and so its ids; an anonymous
constant is an owner, with a context of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries
from limonite.hir.lower import blocks, build, exprs, generics, patterns, types
from limonite.hir.lower.context import OUTERMOST, Breakable, Context, Flow, OpenClosure, Run
from limonite.query import feed
from limonite.resolve.api import enclosing_mod
from limonite.resolve.late.bindings import PatternBindings
from limonite.resolve.late.lifetimes import Fresh
from limonite.resolve.late.scopes import RibKind, Scopes
from limonite.syntax import ast

# The parameters of a closure, and its body.
ClosureParts = tuple[tuple[hir.Param, ...], hir.Expr]


def feed_body(run: Run, body: hir.Body) -> None:
    feed(run.db, queries.body, body.owner, body)


def lower_fn_body(
    run: Run, scopes: Scopes, function: hir.FnItem, params: Sequence[ast.Pat], block: ast.Block
) -> hir.Body:
    cx = Context(run, scopes, function.def_id, True, function.child_count)
    mark = run.db.error_mark()
    scopes.push(RibKind.LOCALS)
    outer_variables, scopes.variables_seen = scopes.variables_seen, {}
    value: hir.Expr
    if function.is_async:
        kind = hir.ClosureKind.ASYNC_FN_BODY
        lowered, value = _async_parts(
            cx, params, block.span, kind, None, lambda: blocks.lower_block(cx, block)
        )
    else:
        lowered = _parameters(cx, params)
        value = blocks.lower_block(cx, block)
    scopes.variables_seen = outer_variables
    scopes.pop()
    return _finish(cx, lowered, value, mark)


def lower_constant_body(cx: Context, value: ast.Expr, barrier: RibKind) -> hir.Body:
    mark = cx.run.db.error_mark()
    cx.scopes.push(barrier)
    lowered = exprs.lower_expr(cx, value)
    cx.scopes.pop()
    return _finish(cx, (), lowered, mark)


def _finish(cx: Context, params: tuple[hir.Param, ...], value: hir.Expr, mark: int) -> hir.Body:
    has_errors = cx.run.db.failed_since(mark)
    return hir.Body(cx.owner, params, value, cx.node_count, cx.nested, cx.attrs, has_errors)


def lower_anon_const(
    cx: Context,
    value: ast.Expr,
    role: hir.AnonConstRole,
    parent: DefId | None = None,
    ty: hir.Ty | None = None,
) -> hir.AnonConst:
    run, span = cx.run, value.span
    def_id = cx.new_child(DefKind.ANON_CONST, parent=parent)
    barrier = (
        RibKind.REPEAT_COUNT
        if role is hir.AnonConstRole.REPEAT_COUNT
        else RibKind.CONCRETE_CONSTANT
    )
    feed_body(run, lower_constant_body(Context(run, cx.scopes, def_id, True), value, barrier))
    run.add(hir.AnonConstItem(def_id, span, span, enclosing_mod(def_id), hir.NO_ATTRS, role, ty))
    return hir.AnonConst(def_id, span)


def lower_const_block(cx: Context, node: ast.ConstBlockExpr) -> hir.Expr:
    def_id = cx.new_child(DefKind.INLINE_CONST, parent=cx.enclosing)
    outer = cx.enclosing, cx.flow
    cx.enclosing, cx.flow = def_id, OUTERMOST
    cx.scopes.push(RibKind.CONSTANT)
    body = blocks.lower_block(cx, node.block)
    cx.scopes.pop()
    cx.enclosing, cx.flow = outer
    lowered = cx.nested[def_id] = hir.ConstBlock(cx.new_id(), node.span, def_id, body)
    return lowered


def _parameters(cx: Context, written: Sequence[ast.Pat]) -> tuple[hir.Param, ...]:
    bindings = PatternBindings(cx.scopes, "function parameter")
    lowered = [patterns.lower_part(cx, pattern, bindings) for pattern in written]
    bindings.bring_into_scope()
    return tuple([hir.Param(cx.new_id(), pattern.span, pattern) for pattern in lowered])


# Closures and coroutines


def lower_closure(cx: Context, node: ast.ClosureExpr) -> hir.Expr:
    rib, written = generics.open_binder(cx, node.binder or ())
    fresh = Fresh(rib)
    inputs = [types.lower_ty_with(cx, each.ty, "closure parameters", fresh) for each in node.params]
    binder = generics.close_binder(cx, written)
    cx.scopes.ribs.append(rib)  # the body may still name a written lifetime
    output = types.lower_ty(cx, node.output, "closure return types") if node.output else None
    decl = hir.FnDecl(tuple(inputs), output, output.span if output else node.header_span.end())
    params = [param.pat for param in node.params]

    def lower_body() -> hir.Expr:
        return exprs.lower_expr(cx, node.body)

    def parts() -> ClosureParts:
        if node.is_async:
            kind = hir.ClosureKind.ASYNC_CLOSURE_BODY
            return _async_parts(cx, params, node.body.span, kind, output, lower_body)
        return _parameters(cx, params), lower_body()

    kind = hir.ClosureKind.ASYNC_CLOSURE if node.is_async else hir.ClosureKind.CLOSURE
    closure = _closure(cx, node.span, node.header_span, kind, node.is_move, binder, decl, parts)
    cx.scopes.pop()
    return closure


def lower_async_block(cx: Context, node: ast.AsyncBlockExpr) -> hir.Expr:
    header = Span(node.span.file, node.span.lo, node.span.lo + len("async"), node.span.ctxt)
    kind = hir.ClosureKind.ASYNC_BLOCK
    return _coroutine(
        cx, node.span, header, kind, node.is_move, None, lambda: blocks.lower_block(cx, node.block)
    )


def _closure(
    cx: Context,
    span: Span,
    header_span: Span,
    kind: hir.ClosureKind,
    by_move: bool,
    binder: tuple[hir.GenericParam, ...],
    decl: hir.FnDecl,
    lower_parts: Callable[[], ClosureParts],
) -> hir.Closure:
    def_id = cx.new_child(DefKind.CLOSURE, parent=cx.enclosing)
    outer = cx.enclosing, cx.flow
    cx.enclosing, cx.flow = def_id, Flow(Breakable.CLOSURE)
    cx.closures.append(OpenClosure(cx.node_count, {}))
    cx.scopes.push(RibKind.CLOSURE)
    params, body = lower_parts()
    cx.scopes.pop()
    upvars = tuple(cx.closures.pop().upvars)
    cx.enclosing, cx.flow = outer
    closure = cx.nested[def_id] = hir.Closure(
        cx.new_id(), span, def_id, kind, by_move, binder, decl, params, body, header_span, upvars
    )
    return closure


def _coroutine(
    cx: Context,
    span: Span,
    header_span: Span,
    kind: hir.ClosureKind,
    by_move: bool,
    output: hir.Ty | None,
    lower_body: Callable[[], hir.Expr],
) -> hir.Closure:
    made = cx.desugared("async", span)
    resume_ty = build.lang_ty(cx, "ResumeTy", made)
    decl = hir.FnDecl((resume_ty,), output, output.span if output else span)

    def parts() -> ClosureParts:
        task_context = build.binding(cx, "_task_context", made, mutable=True)
        cx.flow = Flow(Breakable.CLOSURE, task_context=task_context.local)
        return (hir.Param(cx.new_id(), made, task_context),), lower_body()

    return _closure(cx, span, header_span, kind, by_move, (), decl, parts)


def _async_parts(
    cx: Context,
    written: Sequence[ast.Pat],
    span: Span,
    kind: hir.ClosureKind,
    output: hir.Ty | None,
    lower_body: Callable[[], hir.Expr],
) -> ClosureParts:
    """`|a, b| async { let <pattern> = a; ..; body }`.

    Each argument moves into the coroutine whole, so it is dropped when a plain function's would
    be: after the body's temporaries, and in reverse order.
    """
    arguments = []
    for index, pattern in enumerate(written):
        name = pattern.ident.name if isinstance(pattern, ast.IdentPat) else f"__arg{index}"
        arguments.append(build.binding(cx, name, cx.desugared("async", pattern.span)))

    def move(pattern: hir.Pat, source: hir.BindingPat) -> hir.Stmt:
        value = build.use(cx, source)
        return hir.LetStmt(
            cx.new_id(), source.span, pattern, None, value, source=hir.LetSource.ASYNC_PARAM
        )

    def body() -> hir.Expr:
        stmts = []
        for argument, param in zip(arguments, _parameters(cx, written)):
            pattern = param.pat
            if not isinstance(pattern, hir.BindingPat) or pattern.by_ref or pattern.subpattern:
                whole = build.binding(cx, argument.name, argument.span, mutable=True)
                stmts.append(move(whole, argument))
                argument = whole
            stmts.append(move(pattern, argument))
        value = lower_body()
        return build.block(cx, span, stmts, hir.DropTemps(cx.new_id(), value.span, value))

    by_move = kind is hir.ClosureKind.ASYNC_FN_BODY
    coroutine = _coroutine(cx, span, span, kind, by_move, output, body)
    return tuple([hir.Param(cx.new_id(), each.span, each) for each in arguments]), coroutine
