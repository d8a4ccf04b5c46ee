"""Reporting an expression of the wrong type, with why another was expected.

Invariant: this runs only for an error, and infers nothing.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.ty import types as t
from limonite.typeck.body.advice import conversions, edits, library
from limonite.typeck.body.context import BodyContext


def report(cx: BodyContext, node: hir.Expr, expected: t.Ty, found: t.Ty) -> None:
    diagnostic = describe(cx, node, expected, found)
    if diagnostic is not None:
        cx.db.emit(diagnostic)


def describe(cx: BodyContext, node: hir.Expr, expected: t.Ty, found: t.Ty) -> Diagnostic | None:
    value = node
    while type(value) is hir.Block and value.tail is not None:
        value = value.tail
    span = value.stmts[-1].span if type(value) is hir.Block and value.stmts else value.span
    diagnostic = cx.describe_mismatch(expected, found, span)
    if diagnostic is not None:
        expected, found = cx.infer.resolve(expected), cx.infer.resolve(found)
        _explain_expectation(cx, value, expected, diagnostic)
        if type(value) is hir.Block:
            suggest_block_value(cx, value, expected, diagnostic)
        elif value.span.is_desugaring("for") and found is t.UNIT:
            diagnostic.note("a `for` loop gives `()`, and may not run at all: add a value after it")
        elif expected is t.UNIT:
            _suggest_statement(cx, value, found, diagnostic)
        else:
            conversions.suggest(cx, diagnostic, value, expected, found)
    return diagnostic


def suggest_block_value(
    cx: BodyContext, block: hir.Block, expected: t.Ty, diagnostic: Diagnostic
) -> None:
    last = block.stmts[-1] if block.stmts else None
    if isinstance(last, hir.ExprStmt) and last.span.snippet().endswith(";"):
        if cx.infer.can_unify(cx.types[last.expr.id], expected):
            diagnostic.suggest("remove this `;` to give the value", last.span.last_character(), "")
            return
    variant = {"Option": "Some", "Result": "Ok"}.get(library.known_name(cx, expected) or "")
    if variant is not None and expected.args[0] is t.UNIT and block.span.ctxt.expansion is None:
        end = block.span.last_character()
        before = end.file.text[: end.lo]
        own_line = before[before.rfind("\n") + 1 :]
        value = f"{variant}(()) " if own_line.strip() else f"    {variant}(())\n{own_line}"
        diagnostic.suggest("end it with a value", end.start(), value)


def _suggest_statement(
    cx: BodyContext, value: hir.Expr, found: t.Ty, diagnostic: Diagnostic
) -> None:
    """For a value where none is expected."""
    returns = cx.returns
    if returns is None or returns.body is None:
        return
    if returns.written is not None and cx.infer.can_unify(found, returns.expected):
        edits.rewrite(diagnostic, "return it", value, "return {};")
        return
    if type(edits.parent_of(cx, value)) is hir.Block:
        edits.rewrite(diagnostic, "discard the value", value, "{};")
    item = hir_queries.item(cx.db, cx.owner)
    if returns.written is None and _is_returned(cx, value) and isinstance(item, hir.FnItem):
        ty = {t.IntVar: t.I32, t.FloatVar: t.F64}.get(type(found), found)
        at = item.decl.output_span
        if returns.body is cx.body.value and at.ctxt.expansion is None and cx.owner.name != "main":
            is_spaced = at.file.text[at.lo - 1].isspace()
            written = f"-> {ty} " if is_spaced else f" -> {ty}"
            diagnostic.suggest("or give the function a return type", at.start(), written)


def report_pattern(cx: BodyContext, pat: hir.Pat, expected: t.Ty, found: t.Ty) -> None:
    diagnostic = cx.describe_mismatch(expected, found, pat.span)
    if diagnostic is None:
        return
    outer: hir.Node | None = pat
    while isinstance(outer, hir.Pat | hir.PatField | hir.Arm):
        outer = edits.parent_of(cx, outer)
    value = getattr(outer, "scrutinee", None) or getattr(outer, "init", None)
    if value is not None and value.id in cx.types and value.span.ctxt.expansion is None:
        ty = cx.infer.resolve(cx.types[value.id])
        diagnostic.label(value.span, f"this has the type `{ty}`")
        if found is library.STRING_SLICE and library.known_name(cx, library.peel(ty)) == "String":
            edits.rewrite(diagnostic, "match it as a `&str`", value, "{}.as_str()")
        elif (inner := library.unwrapping(cx, ty)) and cx.infer.can_unify(inner[0], found):
            edits.rewrite(diagnostic, inner[1], value, inner[2])
    cx.db.emit(diagnostic)


def _ends_in(outer: hir.Expr | None, value: hir.Expr) -> bool:
    """Whether `value` is one of the expressions that give `outer` its value."""
    match outer:
        case hir.Block():
            return outer is value or _ends_in(outer.tail, value)
        case hir.If():
            return outer is value or _ends_in(outer.then, value) or _ends_in(outer.otherwise, value)
        case hir.Match():
            return outer is value or any([_ends_in(arm.body, value) for arm in outer.arms])
    return outer is value


def _explain_expectation(
    cx: BodyContext, value: hir.Expr, expected: t.Ty, diagnostic: Diagnostic
) -> None:
    for node in find_all(cx.body, hir.Numbered):
        if type(node) is hir.LetStmt and node.ty is not None and _ends_in(node.init, value):
            diagnostic.label(node.ty.span, "expected because of this type")
        elif type(node) is hir.Assign and _ends_in(node.value, value):
            diagnostic.label(node.target.span, f"this has the type `{expected}`")
    if cx.returns is not None and cx.returns.written is not None and _is_returned(cx, value):
        diagnostic.label(cx.returns.written, "expected because of this return type")


def _is_returned(cx: BodyContext, value: hir.Expr) -> bool:
    body = None if cx.returns is None else cx.returns.body
    returned = [] if body is None else [each.value for each in find_all(body, hir.Return)]
    return any(_ends_in(result, value) for result in (body, *returned))
