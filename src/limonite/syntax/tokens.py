"""Tokens and token trees.

Invariant: `text` alone tells a tree's role, so `tree.text == "fn"` and `tree.text == "("` need no
look at `kind`: a raw identifier keeps its `r#`, a literal its quotes, a doc comment its slashes.
Trees are never changed once made, so macros share them freely.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Final

from msgspec import Struct

from limonite.base.span import Span

# A tree's `kind`. Plain strings, as reading an enum's member is slow in the hottest loops.
IDENT: Final = "identifier"  # also keywords, `_`, `true`, `r#name`, and `$crate` once transcribed
LIFETIME: Final = "lifetime"  # `'a`, `'r#a`
LITERAL: Final = "literal"  # as written, with its suffix and without a sign; see `literals`
PUNCT: Final = "punctuation"  # the longest match, such as `>>=`; the parser splits it at need
DOC: Final = "doc comment"  # the whole comment; see `literals.doc_attribute`
GROUP: Final = "group"
END: Final = "end"  # what the parser sees past the last tree; never in a list

# A tree's `spacing`: what follows it. Ask `spacing.spacing_after`, which settles the first.
AS_WRITTEN: Final = 0  # whatever its span shows
ALONE: Final = 1  # white space
JOINT: Final = 2  # punctuation, at once
TOUCHING: Final = 3  # another kind of token, at once
VARIABLE: Final = 4  # as `ALONE`, for a token that an `$ident` or `$lifetime` has matched


class Fragment(StrEnum):
    """What a macro variable matches. `Fragment("$" + specifier)` finds one.

    A match is passed on in an invisible group whose `text` is the fragment, except for `IDENT`,
    `LIFETIME` and `TT`, which stay bare.
    """

    BLOCK = "$block"
    EXPR = "$expr"
    EXPR_2021 = "$expr_2021"  # also `expr` as written before edition 2024
    IDENT = "$ident"
    ITEM = "$item"
    LIFETIME = "$lifetime"
    LITERAL = "$literal"
    META = "$meta"
    PAT = "$pat"
    PAT_PARAM = "$pat_param"  # also `pat` as written before edition 2021
    PATH = "$path"
    STMT = "$stmt"
    TT = "$tt"
    TY = "$ty"
    VIS = "$vis"


class Token(Struct, frozen=True, eq=False, gc=False):
    kind: str
    text: str
    span: Span
    spacing: int = AS_WRITTEN


class Group(Struct, frozen=True, eq=False, gc=False):
    """Trees between delimiters. `span` includes the delimiters."""

    text: str  # "(", "[", "{", or a `Fragment` if the group is invisible
    span: Span
    trees: list[TokenTree]
    kind: str = GROUP
    spacing: int = AS_WRITTEN
    inner_spacing: int = AS_WRITTEN  # after the opening delimiter

    @property
    def is_invisible(self) -> bool:
        return self.text[0] == "$"


TokenTree = Token | Group

CLOSERS: Final = {"(": ")", "[": "]", "{": "}"}

# Words that are never a plain identifier, in any edition.
KEYWORDS: Final = frozenset({
    "_", "$crate", "as", "break", "const", "continue", "crate", "else", "enum", "extern", "false",
    "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
    "return", "self", "Self", "static", "struct", "super", "trait", "true", "type", "unsafe", "use",
    "where", "while", "abstract", "become", "box", "do", "final", "macro", "override", "priv",
    "typeof", "unsized", "virtual", "yield",
})  # fmt: skip
# Later keywords, each with the edition that reserved it.
EDITION_KEYWORDS: Final = {"async": 2018, "await": 2018, "dyn": 2018, "try": 2018, "gen": 2024}
PATH_KEYWORDS: Final = frozenset({"self", "Self", "super", "crate", "$crate"})


def is_reserved(token: TokenTree, crate_edition: int) -> bool:
    """Whether an `IDENT` token is a keyword in the edition of the code that wrote it."""
    text = token.text
    if text in KEYWORDS:
        return True
    return text in EDITION_KEYWORDS and token.span.edition(crate_edition) >= EDITION_KEYWORDS[text]


def name_of(token: TokenTree) -> str:
    """An identifier's or lifetime's name, without `r#`."""
    text = token.text
    return text.replace("r#", "") if "#" in text else text


def peel_invisible(tree: TokenTree) -> TokenTree:
    """The tree inside invisible groups that hold only it, as a `$literal` holds `"text"`."""
    while type(tree) is Group and tree.is_invisible and len(tree.trees) == 1:
        tree = tree.trees[0]
    return tree
