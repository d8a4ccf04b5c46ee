"""Lifetimes that a reader cannot see, or cannot tell to be the same."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto

from limonite.base.diagnostics import warning
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.lint.attributes import contains
from limonite.lint.context import LintContext
from limonite.syntax import ast

_UNNAMED = (hir.LifetimeKind.INFER, hir.LifetimeKind.OBJECT_DEFAULT, hir.LifetimeKind.ERROR)


class _Spelling(Enum):
    HIDDEN = auto()  # `Iter<T>`
    ELIDED = auto()  # `&T` or `Iter<'_, T>`
    NAMED = auto()


def _is_hidden(argument: hir.Node) -> bool:
    return type(argument) is hir.Lifetime and argument.elided and argument.span.snippet() != "'_"


def check_hidden(cx: LintContext) -> None:
    for segment in cx.as_lowered(hir.PathSegment):
        args = segment.args
        if args is None or not (count := len(list(filter(_is_hidden, args.args)))):
            continue
        message = f"`{segment.name}` borrows, but hides its lifetime"
        found = warning("elided_lifetimes_in_paths", segment.span, message)
        shown = ", ".join(["'_"] * count)
        if args.span.lo == args.span.hi:
            found.fix("show it", segment.span.end(), f"<{shown}>")
        elif not args.parenthesized:
            inside = Span(args.span.file, args.span.lo + 1, args.span.lo + 1, args.span.ctxt)
            found.fix("show it", inside, f"{shown}, ")
        cx.emit(found)


def check_syntaxes(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is not hir.FnItem or item.decl.output is None:
            continue
        outputs = _mentions(cx, [item.decl.output])
        _add_listed_captures(cx, item, outputs)
        inputs = _mentions(cx, item.decl.inputs) if outputs else {}
        for lifetime, returned in outputs.items():
            taken = inputs.get(lifetime, [])
            if taken and len({spelling for spelling, _ in taken + returned}) > 1:
                message = "one lifetime is written in different ways in this signature"
                unnamed = [span for how, span in taken + returned if how is not _Spelling.NAMED]
                other = taken[0][1] if unnamed[0] is not taken[0][1] else returned[0][1]
                found = warning("mismatched_lifetime_syntaxes", unnamed[0], message, "here")
                found.label(other, "and the same lifetime here")
                cx.emit(found.help("name it in both places, or write `&` or `'_` in both"))


def _add_listed_captures(
    cx: LintContext, item: hir.FnItem, outputs: dict[hir.LifetimeRes, list[tuple[_Spelling, Span]]]
) -> None:
    """HIR has no node for the `'_` of `use<'_>`."""
    for bound in cx.syntax.of(ast.UseBound):
        elided = [arg.span for arg in bound.args if getattr(arg, "name", "") == "'_"]
        if elided and item.decl.output is not None and contains(item.decl.output_span, bound.span):
            for opaque in find_all(item.decl.output, hir.OpaqueTy):
                captured = hir_queries.item_as(cx.db, opaque.def_id, hir.OpaqueItem).lifetimes
                if len(captured) == 1:
                    outputs.setdefault(captured[0], []).append((_Spelling.ELIDED, elided[0]))


def _mentions(
    cx: LintContext, types: Iterable[hir.Node]
) -> dict[hir.LifetimeRes, list[tuple[_Spelling, Span]]]:
    found: dict[hir.LifetimeRes, list[tuple[_Spelling, Span]]] = {}
    parts = list(types)
    for part in parts:
        nodes = find_all(part, hir.Node)
        in_paths = {arg for each in nodes if type(each) is hir.GenericArgs for arg in each.args}
        for node in nodes:
            if type(node) is hir.OpaqueTy:
                parts += hir_queries.item_as(cx.db, node.def_id, hir.OpaqueItem).bounds
            elif type(node) is hir.Lifetime and node.res not in _UNNAMED:
                spelling = _Spelling.ELIDED if node.elided else _Spelling.NAMED
                if node in in_paths and _is_hidden(node):
                    spelling = _Spelling.HIDDEN
                found.setdefault(node.res, []).append((spelling, node.span))
    return found
