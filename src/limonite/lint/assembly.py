"""Labels in `asm!` that the assembler may refuse or misread.

Invariant: only `asm!` is looked at, whose text the optimiser may copy; `global_asm!` stands once.
"""

from __future__ import annotations

import re

from limonite.base.diagnostics import warning
from limonite.base.span import Span
from limonite.lint.context import LintContext
from limonite.syntax import ast

_LABEL = re.compile(r"\s*(\d+|(?:[^\W\d]|\.|\{\})(?:[\w$]|\{\})*)\s*:")


def check(cx: LintContext) -> None:
    for node in cx.syntax.of(ast.AsmExpr):
        if node.macro != "asm":
            continue
        for label in _labels(node):
            if not label.isdigit():
                message = "a named label is defined twice if this code is inlined or copied"
                found = warning("named_asm_labels", _span_of(node, label), message)
                cx.emit(found.help("use a number, such as `2:`, and jump to `2b` or `2f`"))
            elif not label.strip("01") and "att_syntax" not in node.options:
                message = "a jump to a label of only `0` and `1` reads as a binary number"
                found = warning("binary_asm_labels", _span_of(node, label), message)
                cx.emit(found.help("start numbering at `2`"))


def _labels(node: ast.AsmExpr) -> list[str]:
    """An operand within one is given as `{}`."""
    text = "".join([piece if isinstance(piece, str) else "{}" for piece in node.template])
    labels = []
    for statement in re.split("[\n;]", re.sub("//.*", "", text)):
        position = 0
        while found := _LABEL.match(statement, position):
            labels.append(found[1])
            position = found.end()
    return labels


def _span_of(node: ast.AsmExpr, label: str) -> Span:
    """The whole call, if the label is not written out in it."""
    call = node.span if node.span.ctxt.expansion is None else node.span.ctxt.expansion.call_site
    found = re.search(rf"(?<!\w){re.escape(label)}(?=\s*:)", call.snippet())
    if found is None:
        return call
    return Span(call.file, call.lo + found.start(), call.lo + found.end(), call.ctxt)
