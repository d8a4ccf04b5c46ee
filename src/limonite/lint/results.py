"""Statements that throw a value away, or keep one that holds nothing."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.base.operators import COMPARISONS, BinOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, item_as
from limonite.lint.context import LintContext, TypedBody, is_written
from limonite.lint.misuse import holds_a_lock
from limonite.lint.registry import ALLOW
from limonite.thir.inhabited import is_uninhabited
from limonite.traits.api import supertrait_ids
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef, unbind
from limonite.ty.queries import adt_def, item_bounds, needs_drop

_WRAPPERS = {"owned_box": "boxed", "pin": "pinned"}
# The library's types that say nothing if one argument is `()` and the other has no values.
_FALLIBLE = {"Result": (0, 1), "ControlFlow": (1, 0)}


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        for statement in body.nodes.of(hir.ExprStmt):
            if statement.has_semicolon:
                _check_statement(cx, body, statement)


def check_bindings(cx: LintContext) -> None:
    for body in cx.bodies:
        for let in body.nodes.of(hir.LetStmt):
            init, pattern = let.init, let.pat
            if init is None or let.source is hir.LetSource.ASYNC_PARAM:
                continue
            ty = body.type_of(init)
            if type(pattern) is hir.WildPat:
                if needs_drop(cx.db, body.env, ty) and not holds_a_lock(cx, ty):
                    _report_dropped(cx, let, ty)
            if ty is t.UNIT and let.ty is None and type(pattern) is not hir.TuplePat:
                if type(init) is not hir.Tuple and all(
                    [is_written(x.span) for x in (let, pattern, init)]
                ):
                    cx.emit(
                        warning("unit_bindings", let.span, "this binds a `()`, which holds nothing")
                    )


def _report_dropped(cx: LintContext, let: hir.LetStmt, ty: t.Ty) -> None:
    found = warning("let_underscore_drop", let.span, f"`_` does not keep this `{ty}` alive")
    cx.emit(found.help("bind it to a name such as `_kept`, or say so with `drop`"))


def _check_statement(cx: LintContext, body: TypedBody, statement: hir.ExprStmt) -> None:
    value = statement.expr
    if type(value) is hir.PathExpr:
        cx.emit(warning("path_statements", statement.span, "this statement only names a value"))
    while type(value) is hir.Block and value.tail is not None:
        value = value.tail
    if type(value) is hir.Return:
        return
    ty = body.type_of(value)
    problems = []
    if (described := _must_use_type(cx, body, ty)) is not None:
        problems.append(described)
    function = body.callee(value) or _awaited_function(body, value)
    if function is not None and attrs(cx.db, function).has("must_use"):
        problems.append((f"result of `{function.name}`", function))
    elif not problems and ty is not t.UNIT and not is_uninhabited(cx.db, body.env, ty, body.owner):
        if (operation := _operation(value)) is not None:
            problems.append((operation, None))
        elif cx.levels.may_fire("unused_results"):
            cx.emit(warning("unused_results", statement.span, f"this `{ty}` is not used"))
    for what, source in problems:
        _report(cx, statement, value.span, what, source)


def _report(
    cx: LintContext, statement: hir.ExprStmt, span: Span, what: str, source: DefId | None
) -> None:
    if source is not None:
        # The level is that of where the value is made, but the reader is shown their macro call.
        if cx.levels.level_at("unused_must_use", span) == ALLOW:
            return
        span = span.source_call_site()
    found = warning("unused_must_use", span, f"this {what} must be used")
    if source is not None and (reason := attrs(cx.db, source).text("must_use")):
        found.note(reason)
    if is_written(span) and statement.span.source_call_site().lo == span.lo:
        found.suggest("to ignore it, say so", span.start(), "let _ = ")
    cx.emit(found)


def _awaited_function(body: TypedBody, value: hir.Expr) -> DefId | None:
    """On an `async fn`, `#[must_use]` is about what its future gives."""
    if type(value) is hir.Match and value.source is hir.MatchSource.AWAIT:
        function = (
            body.callee(value.scrutinee.args[0]) if type(value.scrutinee) is hir.Call else None
        )
        if function is not None and item_as(body.db, function, hir.FnItem).is_async:
            return function
    return None


def _operation(value: hir.Expr) -> str | None:
    if type(value) is hir.Binary:
        if value.op in COMPARISONS:
            return "comparison"
        return "logical operation" if value.op in (BinOp.AND, BinOp.OR) else "operation's result"
    if type(value) is hir.Unary:
        return "operation's result"
    return "borrow" if type(value) is hir.AddrOf else None


def _must_use_type(cx: LintContext, body: TypedBody, ty: t.Ty) -> tuple[str, DefId | None] | None:
    """What to call a value that must be used, and the definition that says so."""
    if type(ty) is t.Adt:
        return _must_use_adt(cx, body, ty)
    if type(ty) is t.Tuple or (type(ty) is t.Array and t.known_length(ty.length)):
        holder = "tuple" if type(ty) is t.Tuple else "array"
        for element in ty.elements if type(ty) is t.Tuple else ty.args[:1]:
            assert isinstance(element, t.Ty)
            if (inner := _must_use_type(cx, body, element)) is not None:
                return f"{holder} with a {inner[0]}", inner[1]
    elif type(ty) is t.Closure or type(ty) is t.CoroutineClosure:
        return "closure", None
    elif type(ty) is t.Coroutine:
        return "future", None
    for trait in _traits_of(cx, ty):
        if attrs(cx.db, trait).has("must_use"):
            return f"`{trait.name}`", trait
    return None


def _must_use_adt(cx: LintContext, body: TypedBody, ty: t.Adt) -> tuple[str, DefId | None] | None:
    db = cx.db
    types = [arg for arg in ty.args if isinstance(arg, t.Ty)]
    wrapper = _WRAPPERS.get(adt_def(db, ty.def_id).lang or "")
    if wrapper is not None:
        inner = _must_use_type(cx, body, types[0])
        return None if inner is None else (f"{wrapper} {inner[0]}", inner[1])
    if not attrs(db, ty.def_id).has("must_use") or is_uninhabited(db, body.env, ty, body.owner):
        return None
    if (positions := _FALLIBLE.get(cx.diagnostic_name(ty.def_id) or "")) is not None:
        success, failure = positions
        if types[success] is t.UNIT and is_uninhabited(db, body.env, types[failure], body.owner):
            return None
    return f"`{ty.def_id.name}`", ty.def_id


def _traits_of(cx: LintContext, ty: t.Ty) -> list[DefId]:
    if type(ty) is t.Dynamic and ty.principal is not None:
        return [ty.principal.value.def_id]
    if type(ty) is t.Opaque or type(ty) is t.Projection:
        bounds = [unbind(clause) for clause in item_bounds(cx.db, ty.def_id)]
        own = [
            bound.def_id
            for bound in bounds
            if type(bound) is TraitRef and getattr(bound.self_ty, "def_id", None) is ty.def_id
        ]
        return [each for trait in own for each in supertrait_ids(cx.db, trait)]
    return []
