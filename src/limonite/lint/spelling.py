"""Small lints that need only the syntax: labels, stray `;`, braces, and `unsafe_code`."""

from __future__ import annotations

from itertools import pairwise

from limonite.base.diagnostics import warning
from limonite.base.operators import LitKind, UnOp
from limonite.base.span import Ident, Span
from limonite.lint.context import LintContext, is_written
from limonite.syntax import ast
from limonite.syntax.gates import ALWAYS_PARSED, is_allowed
from limonite.syntax.visit import children

_LABELLED = (ast.LoopExpr, ast.WhileExpr, ast.ForExpr, ast.BlockExpr)
_UNSAFE_ATTRIBUTES = ("no_mangle", "export_name", "link_section")
_UNDOCUMENTABLE = (
    ast.LetStmt, ast.ExprStmt, ast.Arm, ast.AttributedExpr, ast.ExprField, ast.PatField,
    ast.ForeignMod, ast.LifetimeParam, ast.TypeParam, ast.ConstParam,
)  # fmt: skip


def check_labels(cx: LintContext) -> None:
    for kind in _LABELLED:
        for node in cx.syntax.of(kind):
            label: Ident | None = node.label  # type: ignore[attr-defined]
            if label is not None and not label.name.startswith("'_"):
                if not _jumps_to(node, label.name):
                    message = f"the label `{label.name}` is never used"
                    cx.emit(warning("unused_labels", label.span, message))
    for jump in cx.syntax.of(ast.BreakExpr):
        value = jump.value
        if jump.label is not None and isinstance(value, _LABELLED) and value.label is None:
            if type(value) is not ast.BlockExpr or not value.block.unsafe:
                message = "this label is the one that `break` leaves, but reads as the value's own"
                found = warning("break_with_label_and_loop", jump.span, message)
                edits = [(value.span.start(), "("), (value.span.end(), ")")]
                cx.emit(found.fix_all("put parentheses around the value", edits))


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
        while type(condition) is ast.ParenExpr:
            condition = condition.inner
        if type(condition) is ast.LitExpr and condition.value.value is True:
            if is_written(loop.span) and is_written(condition.span):
                head = loop.span.to(loop.condition.span)
                found = warning("while_true", head, "`while true` is an endless loop")
                cx.emit(found if loop.label else found.fix("write it as one", head, "loop"))
    for block in nodes.of(ast.Block):
        for before, statement in pairwise([None, *block.stmts]):
            if type(statement) is ast.EmptyStmt and type(before) is not ast.EmptyStmt:
                span = statement.span
                if is_written(span) and span.snippet() == ";" and not _is_macro_output(before):
                    found = warning("redundant_semicolons", span, "this `;` is not needed")
                    cx.emit(found.fix("remove it", span, ""))
    for outer in nodes.of(ast.UnaryExpr):
        inner = outer.operand
        if outer.op is UnOp.NEG and type(inner) is ast.UnaryExpr and inner.op is UnOp.NEG:
            if (
                outer.span.ctxt is inner.span.ctxt
                and outer.span.lo < inner.span.lo < outer.span.lo + 3
            ):
                found = warning("double_negations", outer.span, "this negates twice")
                cx.emit(found.help("Rust has no `--`; to subtract one, write `-= 1`"))
    for pattern in nodes.of(ast.PatField):
        binding = pattern.pat
        if type(binding) is ast.IdentPat and not pattern.shorthand and binding.sub is None:
            if binding.ident.name == pattern.ident.name and _is_all_written(pattern):
                message = f"the `{pattern.ident.name}:` in this pattern is not needed"
                found = warning("non_shorthand_field_patterns", pattern.span, message)
                cx.emit(found.fix("use the short form", pattern.span, binding.span.snippet()))


def _is_macro_output(statement: ast.Stmt | None) -> bool:
    return statement is not None and not is_written(statement.span)


def _is_all_written(pattern: ast.PatField) -> bool:
    return is_written(pattern.span) and is_written(pattern.pat.span)


def check_negative_literals(cx: LintContext) -> None:
    for negation in cx.syntax.of(ast.UnaryExpr):
        receiver = negation.operand
        while type(receiver) is ast.MethodCallExpr:
            receiver = receiver.receiver
        if negation.op is UnOp.NEG and receiver is not negation.operand:
            if type(receiver) is ast.LitExpr and receiver.value.kind in (
                LitKind.INT,
                LitKind.FLOAT,
            ):
                message = "this negates the result of the call, and not the literal"
                found = warning("ambiguous_negative_literals", negation.span, message)
                cx.emit(found.help("put parentheses around what is to be negated"))


def check_import_braces(cx: LintContext) -> None:
    for item in cx.syntax.of(ast.Use):
        trees = [item.tree]
        for tree in trees:
            trees += tree.children or ()
            match tree.children:
                case [ast.UseTree(children=None) as only]:
                    if only.is_glob or only.prefix.segments[-1].ident.name != "self":
                        message = f"the braces around `{only.span.snippet()}` are not needed"
                        cx.emit(warning("unused_import_braces", item.span, message))


def check_dropped_syntax(cx: LintContext) -> None:
    """The crate has no error, so `cfg` or a macro has dropped what is unstable in it."""
    for span, feature, what in cx.gated:
        if feature in ALWAYS_PARSED and not is_allowed(feature, cx.resolver.features, span):
            message = f"{what} is unstable, and may stop parsing even where it is not compiled"
            cx.emit(warning("unstable_syntax_pre_expansion", span, message))


def check_doc_comments(cx: LintContext) -> None:
    for kind in _UNDOCUMENTABLE:
        for node in cx.syntax.of(kind):
            attrs: list[ast.Attribute] = node.attrs  # type: ignore[attr-defined]
            for attribute in attrs:
                if attribute.name == "doc" and attribute.args and attribute.args[0].text != "(":
                    message = "no documentation is made for this kind of thing"
                    found = warning("unused_doc_comments", attribute.span, message)
                    cx.emit(found.help("write a plain comment with `//`"))
                    break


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
