"""Reporting an expression of the wrong type, with the small edit that would give it the right one.

Invariant: this runs only for an error, and infers nothing.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.queries import adt_def, type_of
from limonite.ty.regions import ERASED
from limonite.typeck.body import callee, deduce, uses
from limonite.typeck.body.autoderef import Autoderef, builtin_pointee
from limonite.typeck.body.context import BodyContext

_NUMBERS = (t.Int, t.Float)
# These need parentheses before a prefix or postfix operator is added.
_LOOSE = (hir.Binary, hir.Cast, hir.Assign, hir.AssignOp, hir.Closure)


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
            suggest_removing_semicolon(cx, value, expected, diagnostic)
        elif value.span.ctxt.expansion is None:
            _suggest_conversion(cx, value, expected, found, diagnostic)
    return diagnostic


def suggest_removing_semicolon(
    cx: BodyContext, block: hir.Block, expected: t.Ty, diagnostic: Diagnostic
) -> None:
    last = block.stmts[-1] if block.stmts else None
    if isinstance(last, hir.ExprStmt) and last.span.snippet().endswith(";"):
        if cx.infer.can_unify(cx.types[last.expr.id], expected):
            diagnostic.suggest("remove this `;` to give the value", last.span.last_character(), "")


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
    returns = cx.returns
    if returns is None or returns.body is None:
        return
    results = [returns.body, *[each.value for each in find_all(returns.body, hir.Return)]]
    if any(_ends_in(result, value) for result in results):
        if returns.written is not None:
            diagnostic.label(returns.written, "expected because of this return type")
        elif expected is t.UNIT:
            diagnostic.help("the function has no return type: write one, or end this with `;`")


def _suggest_conversion(
    cx: BodyContext, node: hir.Expr, expected: t.Ty, found: t.Ty, diagnostic: Diagnostic
) -> None:
    text = node.span.snippet()
    operand = f"({text})" if isinstance(node, _LOOSE) else text
    receiver = f"({text})" if isinstance(node, hir.Unary | hir.AddrOf) else operand
    edit = (
        _through_pointers(cx, node, expected, found, operand, receiver)
        or _between_primitives(cx, node, expected, found, operand, receiver)
        or _through_wrappers(cx, node.span, expected, found, receiver)
    )
    if edit is not None:
        diagnostic.suggest(edit[0], node.span, edit[1])


def _derefs_to(cx: BodyContext, ty: t.Ty, target: t.Ty, span: Span) -> bool:
    mark = cx.infer.snapshot()
    chain = Autoderef(cx, ty, span)
    while not (reached := cx.infer.can_unify(chain.ty, target)) and chain.advance():
        pass
    cx.infer.rollback(mark)
    return reached or (type(ty) is t.Array and cx.infer.can_unify(t.Slice(ty.element), target))


def _through_pointers(
    cx: BodyContext, node: hir.Expr, expected: t.Ty, found: t.Ty, operand: str, receiver: str
) -> tuple[str, str] | None:
    same = cx.infer.can_unify
    if type(expected) is t.Ref:
        if type(node) is hir.AddrOf and type(found) is t.Ref and expected.mutable > found.mutable:
            return "borrow it mutably", f"&mut {node.operand.span.snippet()}"
        if type(found) is not t.Ref and _derefs_to(cx, found, expected.pointee, node.span):
            return "borrow it", f"{'&mut ' if expected.mutable else '&'}{operand}"
    pointee = builtin_pointee(cx.db, found, False)
    if pointee is not None and same(pointee, expected):
        if type(node) is hir.AddrOf:
            return "remove the borrow", node.operand.span.snippet()
        if type(found) is not t.Ref or uses.is_copy(cx, pointee):
            return "dereference it", f"*{operand}"
        return "clone it", f"{receiver}.clone()"
    return None


def _between_primitives(
    cx: BodyContext, node: hir.Expr, expected: t.Ty, found: t.Ty, operand: str, receiver: str
) -> tuple[str, str] | None:
    if type(expected) is t.Float and type(found) is t.IntVar and operand.isdecimal():
        return "write it as a float", f"{operand}.0"
    if type(expected) in _NUMBERS and type(found) in _NUMBERS:
        return "convert it; `as` truncates what does not fit", f"{operand} as {expected}"
    if type(expected) is t.Adt and adt_def(cx.db, expected.def_id).lang == "String":
        if found is t.Ref(ERASED, t.STR, False):
            return "make a `String` of it", f"{receiver}.to_string()"
    return None


def _variant_holding(cx: BodyContext, enum: t.Ty, content: t.Ty) -> str | None:
    if type(enum) is t.Adt and adt_def(cx.db, enum.def_id).is_enum:
        for variant in adt_def(cx.db, enum.def_id).variants:
            if variant.is_tuple and len(variant.fields) == 1:
                field = subst(erase_regions(type_of(cx.db, variant.fields[0].def_id)), enum.args)
                if cx.infer.can_unify(field, content):
                    return variant.name
    return None


def _through_wrappers(
    cx: BodyContext, span: Span, expected: t.Ty, found: t.Ty, receiver: str
) -> tuple[str, str] | None:
    same = cx.infer.can_unify
    if type(found) is t.FnDef:
        signature = callee.erased_signature(cx.db, found.def_id)
        if not signature.inputs and same(subst(signature.output, found.args), expected):
            return "call it", f"{receiver}()"
    if type(found) is t.Opaque and (output := deduce.future_output(cx, found)) is not None:
        if same(output, expected):
            return "await it", f"{receiver}.await"
    if _variant_holding(cx, found, expected) in ("Some", "Ok"):
        return "take the value out, with `?` or `expect`", f'{receiver}.expect("...")'
    if (variant := _variant_holding(cx, expected, found)) is not None:
        if variant not in ("Some", "Ok", "Err"):
            variant = f"{expected.head.name}::{variant}"
        return f"wrap it in `{variant}`", f"{variant}({span.snippet()})"
    if type(expected) is t.Adt and adt_def(cx.db, expected.def_id).is_box:
        if same(expected.args[0], found) or type(expected.args[0]) is t.Dynamic:
            return "put it in a box", f"Box::new({span.snippet()})"
    return None
