"""Suggested edits around an expression, and finding one's way about a body."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import children, find_all
from limonite.typeck.body.context import BodyContext

# These need parentheses before a prefix operator is added; the others too before a postfix one.
_LOOSE = (hir.Binary, hir.Cast, hir.Assign, hir.AssignOp, hir.Closure)
_PREFIXED = (hir.Unary, hir.AddrOf, hir.If, hir.Match)


def written_span(node: hir.Expr) -> Span | None:
    """Where the user wrote `node`, or the one macro call that it is; None if it is neither."""
    span = node.span
    expansion = span.ctxt.expansion
    if expansion is None:
        return span
    call = span.source_call_site()
    is_sugar = any(span.is_desugaring(name) for name in ("?", "range"))
    return call if is_sugar and call.ctxt.expansion is None else None


def rewrite(diagnostic: Diagnostic, text: str, node: hir.Expr, template: str) -> bool:
    """Suggests `template` with the expression in place of its `{}`. Always gives True."""
    span = written_span(node)
    if span is None:
        diagnostic.help(f"{text}: `{template.replace('{}', '..')}`")
        return True
    before, _, after = template.partition("{}")
    if _needs_parentheses(node, before, after):
        before, after = before + "(", ")" + after
    if not after:
        diagnostic.suggest(text, span.start(), before)
    elif not before:
        diagnostic.suggest(text, span.end(), after)
    else:
        diagnostic.suggest_all(text, [(span.start(), before), (span.end(), after)])
    return True


def _needs_parentheses(node: hir.Expr, before: str, after: str) -> bool:
    if after.startswith((")", ";")):
        return False
    is_postfix = after.startswith((".", "?", "("))
    if not isinstance(node, _LOOSE) and not (is_postfix and isinstance(node, _PREFIXED)):
        return False
    first = children(node)[0]
    starts_later = not isinstance(first, hir.Numbered) or first.span.lo > node.span.lo
    return not (starts_later and node.span.snippet().startswith("("))


def insert_above(diagnostic: Diagnostic, text: str, header: Span, line: str) -> None:
    """Suggests a new line above the item with this header, and above its attributes."""
    source = header.file.text
    start = source.rfind("\n", 0, header.lo) + 1
    indent = source[start : header.lo]
    if header.ctxt.expansion is not None:
        diagnostic.help(f"{text}: `{line}`")
    elif indent.strip():
        diagnostic.suggest(text, header.start(), f"{line} ")
    else:
        while start:
            above = source.rfind("\n", 0, start - 1) + 1
            if not source[above:start].lstrip().startswith(("#[", "///")):
                break
            start = above
        diagnostic.suggest(text, Span(header.file, start, start), f"{indent}{line}\n")


def parent_of(cx: BodyContext, node: hir.Node) -> hir.Node | None:
    for outer in find_all(cx.body, hir.Node):
        if any(child is node for child in children(outer)):
            return outer
    return None


def expression_at(cx: BodyContext, span: Span) -> hir.Expr | None:
    """The innermost expression with a type that covers exactly these characters."""
    for node in reversed(find_all(cx.body, hir.Numbered)):
        if isinstance(node, hir.Expr) and node.id in cx.types:
            if (node.span.file, node.span.lo, node.span.hi) == (span.file, span.lo, span.hi):
                return node
    return None
