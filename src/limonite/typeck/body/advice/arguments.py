"""Advice on a call whose arguments do not match its parameters."""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.query.engine import def_span
from limonite.ty import types as t
from limonite.typeck.body.advice import edits
from limonite.typeck.body.context import BodyContext


def for_arguments(
    cx: BodyContext,
    diagnostic: Diagnostic,
    callee: Span,
    args: Sequence[hir.Expr],
    inputs: Sequence[t.Ty],
) -> Diagnostic:
    """`callee` is where the call names what it calls."""
    call = _call_of(cx, callee)
    if call is None:
        return diagnostic
    if len(args) == len(inputs):
        _suggest_swap(cx, diagnostic, args, inputs)
    elif call.span.ctxt.expansion is None and all(edits.written_span(arg) for arg in args):
        _suggest_count(cx, diagnostic, call, inputs)
    function = _function_called(cx, call)
    if function is not None and function.crate not in cx.db.stored_crates:
        if call.span.ctxt.expansion is None:
            diagnostic.note(f"`{function.name}` is defined here", def_span(cx.db, function))
    return diagnostic


def _call_of(cx: BodyContext, callee: Span) -> hir.Call | hir.MethodCall | None:
    for node in find_all(cx.body, hir.Numbered):
        if isinstance(node, hir.Call | hir.MethodCall):
            if (node.callee if isinstance(node, hir.Call) else node.segment).span is callee:
                return node
    return None


def _function_called(cx: BodyContext, call: hir.Call | hir.MethodCall) -> DefId | None:
    if isinstance(call, hir.MethodCall):
        return cx.results.resolutions.get(call.id)
    ty = cx.types[call.callee.id]
    if type(ty) is not t.FnDef:
        return None
    return ty.def_id.container if ty.def_id.kind is DefKind.CTOR else ty.def_id


def _suggest_swap(
    cx: BodyContext, diagnostic: Diagnostic, args: Sequence[hir.Expr], inputs: Sequence[t.Ty]
) -> None:
    fits = cx.infer.can_unify
    wrong = [(arg, ty) for arg, ty in zip(args, inputs) if not fits(cx.types[arg.id], ty)]
    if len(wrong) != 2 or not all(arg.span.ctxt.expansion is None for arg, _ in wrong):
        return
    (first, first_ty), (second, second_ty) = wrong
    if fits(cx.types[first.id], second_ty) and fits(cx.types[second.id], first_ty):
        swapped = [(first.span, second.span.snippet()), (second.span, first.span.snippet())]
        diagnostic.suggest_all("swap them", swapped)


def _suggest_count(
    cx: BodyContext, diagnostic: Diagnostic, call: hir.Call | hir.MethodCall, inputs: Sequence[t.Ty]
) -> None:
    """Matches each parameter with the next argument if that fits, or if none can be spared."""
    unused = list(call.args)
    texts = []
    for position, ty in enumerate(cx.infer.resolve_all(tuple(inputs))):
        remaining = len(inputs) - position
        while len(unused) > remaining and not cx.infer.can_unify(cx.types[unused[0].id], ty):
            del unused[0]
        if len(unused) >= remaining or (unused and cx.infer.can_unify(cx.types[unused[0].id], ty)):
            texts.append(unused.pop(0).span.snippet())
        else:
            texts.append(f"/* {ty} */")
    close = call.span.last_character()
    if close.snippet() == ")":
        start = call.args[0].span.lo if call.args else close.lo
        text = "remove what is extra" if len(call.args) > len(inputs) else "add what is missing"
        diagnostic.suggest(text, Span(close.file, start, close.lo), ", ".join(texts))
