"""Small lints that need only the syntax: labels, stray `;`, old forms, and `unsafe_code`."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import pairwise

from limonite.base.diagnostics import DiagnosticSink, warning
from limonite.base.operators import UnOp
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, is_written
from limonite.syntax import ast
from limonite.syntax.lexer import tokenize
from limonite.syntax.tokens import DOC, Group, TokenTree
from limonite.syntax.visit import children

_LABELLED = (ast.LoopExpr, ast.WhileExpr, ast.ForExpr, ast.BlockExpr)
_DIRECTION_MARK = re.compile("[\u202a-\u202e\u2066-\u2069]")
_UNSAFE_ATTRIBUTES = ("no_mangle", "export_name", "link_section")
_UNDOCUMENTABLE = (ast.LetStmt, ast.ExprStmt, ast.Arm, ast.AttributedExpr, ast.ExprField)


def check_labels(cx: LintContext) -> None:
    for kind in _LABELLED:
        for node in cx.syntax.of(kind):
            label: Ident | None = node.label  # type: ignore[attr-defined]
            if label is not None and not label.name.startswith("'_"):
                if not _jumps_to(node, label.name):
                    message = f"the label `{label.name}` is never used"
                    cx.emit(warning("unused_labels", label.span, message))


def _jumps_to(node: ast.Node, label: str) -> bool:
    if isinstance(node, ast.BreakExpr | ast.ContinueExpr):
        if node.label is not None and node.label.name == label:
            return True
    inner = [child for child in children(node) if not _declares(child, label)]
    return any([_jumps_to(child, label) for child in inner])


def _declares(node: ast.Node, label: str) -> bool:
    return isinstance(node, _LABELLED) and node.label is not None and node.label.name == label


def check_forms(cx: LintContext) -> None:
    """What has a plainer spelling."""
    nodes = cx.syntax
    for loop in nodes.of(ast.WhileExpr):
        condition = loop.condition
        if type(condition) is ast.LitExpr and condition.value.value is True:
            if is_written(loop.span) and is_written(condition.span):
                head = loop.span.to(condition.span)
                found = warning("while_true", head, "`while true` is an endless loop")
                cx.emit(found if loop.label else found.fix("write it as one", head, "loop"))
    for block in nodes.of(ast.Block):
        for before, statement in pairwise([None, *block.stmts]):
            if type(statement) is ast.EmptyStmt and type(before) is not ast.EmptyStmt:
                span = statement.span
                if is_written(span) and span.snippet() == ";" and _is_source(before):
                    found = warning("redundant_semicolons", span, "this `;` is not needed")
                    cx.emit(found.fix("remove it", span, ""))
    for outer in nodes.of(ast.UnaryExpr):
        inner = outer.operand
        if outer.op is UnOp.NEG and type(inner) is ast.UnaryExpr and inner.op is UnOp.NEG:
            if is_written(outer.span) and is_written(inner.span):
                found = warning("double_negations", outer.span, "this negates twice")
                cx.emit(found.help("Rust has no `--`; to subtract one, write `-= 1`"))
    for pattern in nodes.of(ast.PatField):
        binding = pattern.pat
        if type(binding) is ast.IdentPat and not pattern.shorthand and binding.sub is None:
            if binding.ident.name == pattern.ident.name and _is_all_written(pattern):
                message = f"the `{pattern.ident.name}:` in this pattern is not needed"
                found = warning("non_shorthand_field_patterns", pattern.span, message)
                cx.emit(found.fix("use the short form", pattern.span, binding.span.snippet()))


def _is_source(statement: ast.Stmt | None) -> bool:
    return statement is not None and is_written(statement.span)


def _is_all_written(pattern: ast.PatField) -> bool:
    return is_written(pattern.span) and is_written(pattern.pat.span)


def check_old_forms(cx: LintContext) -> None:
    """What later editions refuse."""
    for pattern in cx.syntax.of(ast.RangePat):
        if (dots := pattern.ellipsis) is not None and is_written(dots):
            message = "`...` in a range pattern is deprecated"
            found = warning("ellipsis_inclusive_range_patterns", dots, message)
            cx.emit(found.fix("write an inclusive range as", dots, "..="))
    if cx.db.options.edition >= 2021:
        return
    for ty in cx.written(hir.DynTy):
        if is_written(ty.span) and not ty.span.snippet().lstrip("( ").startswith("dyn"):
            found = warning("bare_trait_objects", ty.span, "a trait object needs `dyn`")
            cx.emit(found.suggest("add it", ty.span.start(), "dyn "))


def check_doc_comments(cx: LintContext) -> None:
    for kind in _UNDOCUMENTABLE:
        for node in cx.syntax.of(kind):
            attrs: list[ast.Attribute] = node.attrs  # type: ignore[attr-defined]
            for attribute in attrs:
                if attribute.args and attribute.args[0].kind == DOC:
                    message = "only items can be documented"
                    found = warning("unused_doc_comments", attribute.span, message)
                    cx.emit(found.help("write a plain comment with `//`"))
                    break


def check_text_direction(cx: LintContext) -> None:
    """Such characters can make an editor show code in another order than it is compiled."""
    items = [item for module in cx.syntax.of(ast.Mod) for item in module.items]
    for file in dict.fromkeys(
        [each.span.file for each in (cx.root, *items) if is_written(each.span)]
    ):
        if not (marks := list(_DIRECTION_MARK.finditer(file.text))):
            continue
        trees = tokenize(file, cx.db.options.edition, DiagnosticSink())
        for mark in marks:
            token = _token_at(trees, mark.start())
            span = Span(file, *mark.span()) if token is None else token.span
            where = "comment" if token is None else "literal"
            message = f"this {where} holds a character that changes the direction of text"
            found = warning(f"text_direction_codepoint_in_{where}", span, message)
            cx.emit(found.help(f"remove it, or in a literal write `\\u{{{ord(mark[0]):x}}}`"))


def _token_at(trees: list[TokenTree], offset: int) -> TokenTree | None:
    index = bisect_right(trees, offset, key=lambda tree: tree.span.lo) - 1
    if index < 0 or trees[index].span.hi <= offset:
        return None
    found = trees[index]
    return _token_at(found.trees, offset) if type(found) is Group else found


def check_unsafe_code(cx: LintContext) -> None:
    def report(span: Span, what: str) -> None:
        if span.ctxt.expansion is None or not span.ctxt.expansion.allow_internal_unsafe:
            cx.emit(warning("unsafe_code", span, f"this is {what}"))

    nodes = cx.syntax
    for block in nodes.of(ast.Block):
        if block.unsafe:
            report(block.span, "an `unsafe` block")
    for item in nodes.of_either(ast.Trait, ast.Impl):
        if item.unsafe:
            report(item.span, "an `unsafe` item")
    for declarations in nodes.of(ast.ForeignMod):
        if declarations.unsafe:
            report(declarations.span, "an `unsafe extern` block")
    for assembly in nodes.of(ast.AsmExpr):
        if "global" in assembly.options:
            report(assembly.span.source_call_site(), "global assembly")
    foreign = {each for block in nodes.of(ast.ForeignMod) for each in block.items}
    for symbol in nodes.of_either(ast.Fn, ast.Static):
        if type(symbol) is ast.Fn and symbol.sig.safety is ast.Safety.UNSAFE:
            if symbol not in foreign:
                report(symbol.span, "an `unsafe` function")
        for attribute in symbol.attrs:
            if attribute.name in _UNSAFE_ATTRIBUTES:
                report(attribute.span, "an attribute that can make symbols clash")
