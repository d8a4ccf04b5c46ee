"""Writing Rust from Python: templates that become token trees.

    quote(span, "$crate::clone::Clone::clone($value)", value=trees)

Invariant: a template is a constant of this compiler. A user's names and expressions go in through
holes, as tokens with their own spans, and never as text.
"""

from functools import cache

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.source import SourceFile
from limonite.base.span import Ident, Span
from limonite.syntax.lexer import tokenize
from limonite.syntax.tokens import (
    EDITION_KEYWORDS,
    IDENT,
    KEYWORDS,
    PUNCT,
    Group,
    Token,
    TokenTree,
)

Trees = list[TokenTree]

_HOLE = "hole"


def quote(span: Span, template: str, /, **holes: TokenTree | Trees) -> Trees:
    """The template's own tokens all get `span`."""
    return _fill(_read(template), span, holes)


def joined(span: Span, separator: str, parts: list[Trees]) -> Trees:
    token = Token(PUNCT, separator, span)
    trees: Trees = []
    for part in parts:
        if trees:
            trees.append(token)
        trees += part
    return trees


def ident_token(ident: Ident) -> Token:
    name = ident.name
    is_keyword = name in KEYWORDS or name in EDITION_KEYWORDS
    return Token(IDENT, f"r#{name}" if is_keyword else name, ident.span)


@cache
def _read(template: str) -> Trees:
    return _find_holes(tokenize(SourceFile("<template>", "", template), 2021, DiagnosticSink()))


def _find_holes(trees: Trees) -> Trees:
    found: Trees = []
    for tree in trees:
        if type(tree) is Group:
            found.append(Group(tree.text, tree.span, _find_holes(tree.trees)))
        elif not found or found[-1].text != "$":
            found.append(tree)
        elif tree.text == "crate":
            found[-1] = Token(IDENT, "$crate", tree.span)
        else:
            found[-1] = Token(_HOLE, tree.text, tree.span)
    return found


def _fill(template: Trees, span: Span, holes: dict[str, TokenTree | Trees]) -> Trees:
    trees: Trees = []
    for tree in template:
        if type(tree) is Group:
            trees.append(Group(tree.text, span, _fill(tree.trees, span, holes)))
        elif tree.kind is not _HOLE:
            trees.append(Token(tree.kind, tree.text, span))
        elif isinstance(filling := holes[tree.text], list):
            trees += filling
        else:
            trees.append(filling)
    return trees
