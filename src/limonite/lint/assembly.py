"""Assembly that the assembler may refuse or misread.

Invariant: labels matter only in `asm!`, whose text the optimiser may copy.
"""

from __future__ import annotations

import re

from limonite.base.diagnostics import warning
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, known_size
from limonite.syntax import ast

_LABEL = re.compile(r"\s*(\d+|(?:[^\W\d]|\.|\{\})(?:[\w$]|\{\})*)\s*:")


_SYNTAX_DIRECTIVES = {".intel_syntax": "leave it out", ".att_syntax": "use `options(att_syntax)`"}
# By register class and the bits of a value: the modifier that names just that part.
_MODIFIERS = {
    **{(name, 16): "x" for name in ("reg", "reg_abcd")},
    **{(name, 32): "e" for name in ("reg", "reg_abcd")},
    **{(name, bits): "x" for name in ("ymm_reg", "zmm_reg") for bits in (32, 64, 128)},
    ("zmm_reg", 256): "y",
}


def check_operands(cx: LintContext) -> None:
    for body in cx.bodies:
        for node in body.nodes.of(hir.InlineAsm):
            for index, operand in enumerate(node.operands):
                value = operand.expr or operand.output
                if value is None or (index, "") not in node.template:
                    continue
                bits = 8 * (known_size(cx.db, body.types.adjusted_type(value.id)) or 0)
                if modifier := _MODIFIERS.get((operand.register, bits)):
                    message = f"the template names a whole register, but this has only {bits} bits"
                    found = warning("asm_sub_register", value.span, message)
                    cx.emit(found.help(f"write `{{{index}:{modifier}}}` for that part of it"))


def check_text(cx: LintContext) -> None:
    for node in cx.syntax.of(ast.AsmExpr):
        for directive, advice in _SYNTAX_DIRECTIVES.items():
            if any([directive in piece for piece in node.template if isinstance(piece, str)]):
                message = f"the compiler does not follow a change of syntax by `{directive}`"
                cx.emit(
                    warning("bad_asm_style", _span_of(node, directive, ""), message).help(advice)
                )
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


def _span_of(node: ast.AsmExpr, label: str, before: str = ":") -> Span:
    """The whole call, if the label is not written out in it."""
    call = node.span if node.span.ctxt.expansion is None else node.span.ctxt.expansion.call_site
    found = re.search(rf"(?<!\w){re.escape(label)}(?=\s*{before})", call.snippet())
    if found is None:
        return call
    return Span(call.file, call.lo + found.start(), call.lo + found.end(), call.ctxt)
