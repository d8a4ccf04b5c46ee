"""Tokens that a later edition reads differently.

Invariant: the files are read as written, so code that `cfg` disables is moved along too.
"""

from __future__ import annotations

from collections.abc import Iterator

from limonite.base.diagnostics import DiagnosticSink, warning
from limonite.base.source import SourceFile
from limonite.base.span import ROOT
from limonite.lint.context import LintContext
from limonite.syntax import ast
from limonite.syntax.parser import ParseContext, parse_file
from limonite.syntax.tokens import EDITION_KEYWORDS, IDENT, LIFETIME, Group, TokenTree
from limonite.syntax.visit import children

_CALL, _DEFINITION, _ATTRIBUTE = "macro call", "macro definition", "attribute"


def _tokens(trees: list[TokenTree], within: str = "") -> Iterator[tuple[TokenTree, list[str], str]]:
    """Each token, with the texts of the three trees before it and what it stands in."""
    texts = ["", "", "", *[tree.text for tree in trees]]
    for index, tree in enumerate(trees):
        before = texts[index : index + 3]
        if type(tree) is not Group:
            yield tree, before, within
        elif before[:2] == ["macro_rules", "!"]:
            yield from _tokens(tree.trees, _DEFINITION)
        elif before[2] == "#" or before[1:] == ["#", "!"]:
            yield from _tokens(tree.trees, within or _ATTRIBUTE)
        else:
            is_call = before[2] == "!" and index > 1 and trees[index - 2].kind == IDENT
            is_call = is_call and before[1] not in ("if", "while", "match", "return")
            yield from _tokens(tree.trees, within or (_CALL if is_call else ""))


def check_keywords(cx: LintContext) -> None:
    for file in cx.files if cx.edition < 2024 else ():
        objects = _trait_object_starts(cx, file) if cx.edition == 2015 else set()
        for token, before, within in _tokens(cx.tokens(file)):
            name = token.text.removeprefix("'")
            edition = EDITION_KEYWORDS.get(name, 0)
            if edition <= cx.edition or before[2] == "$" or within == _ATTRIBUTE:
                continue
            if token.text == "dyn" and (within or token.span.lo in objects):
                continue  # in a macro, it may well be the keyword already
            message = f"`{name}` is a keyword from edition {edition} on"
            found = warning(f"keyword_idents_{edition}", token.span, message)
            raw = token.text.replace(name, f"r#{name}")
            is_possible = token.kind == IDENT or cx.edition >= 2021
            cx.emit(found.fix("write it raw", token.span, raw) if is_possible else found)


def _trait_object_starts(cx: LintContext, file: SourceFile) -> set[int]:
    nodes: list[ast.Node] = [parse_file(ParseContext(DiagnosticSink(), cx.edition), file)]
    for node in nodes:
        nodes += children(node)
    return {node.span.lo for node in nodes if type(node) is ast.DynTy and node.has_dyn}


def check_reserved(cx: LintContext) -> None:
    for file in cx.files if cx.edition < 2024 else ():
        for token, _, _ in _tokens(cx.tokens(file)):
            following = file.text[token.span.hi : token.span.hi + 1]
            is_prefix = following == "#" if token.kind == LIFETIME else token.kind == IDENT
            if token.text == "#" and following in ("#", '"'):
                lint, edition = "rust_2024_guarded_string_incompatible_syntax", 2024
            elif is_prefix and following in ("#", '"', "'") and "#" not in token.text:
                lint, edition = "rust_2021_prefixes_incompatible_syntax", 2021
            else:
                continue
            message = f"from edition {edition} on, `{token.text}{following}` starts one token"
            found = warning(lint, token.span, message)
            cx.emit(found.fix("keep them apart", token.span.end(), " "))


def check_fragments(cx: LintContext) -> None:
    for macro in cx.syntax.of(ast.MacroDef) if cx.edition < 2024 else ():
        for token, before, _ in _tokens(macro.body.trees):
            if token.text == "expr" and before[::2] == ["$", ":"]:
                message = "from edition 2024 on, `expr` also matches `const { .. }` and `_`"
                found = warning("edition_2024_expr_fragment_specifier", token.span, message)
                as_written = token.span.with_ctxt(ROOT)
                cx.emit(found.fix("keep its meaning", as_written, "expr_2021"))
