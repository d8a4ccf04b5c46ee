"""Token trees as a procedural macro sees them, and as they cross the pipe.

A message is a 32-bit length and then fields of text, each ended by the byte 0xFF, which UTF-8
never holds. A stream is its trees and then `)`. A tree is a tag, its span's number, and:

    i, r        an identifier or a raw one: its name
    p, j        one character of punctuation, alone or joined to the next
    l           a literal: how it opens (`integer`, `float`, `b'`, `r#"`, ...), its text, its suffix
    ( [ { $     a group, `$` if it is invisible: the spans of its delimiters, and its stream
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from limonite.base.span import Span
from limonite.syntax import literals
from limonite.syntax.tokens import (
    DOC,
    IDENT,
    LIFETIME,
    LITERAL,
    PUNCT,
    Group,
    Token,
    TokenTree,
    name_of,
)

SEPARATOR = "\udcff"  # 0xFF, under the `surrogateescape` error handler

_OPERATORS = frozenset({
    "::", "..", "...", "..=", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>",
    "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<=", ">>=",
})  # fmt: skip
_NUMBER = re.compile(
    r"(-?(?:0x[0-9a-fA-F_]*|0[ob][0-9_]*|[0-9_]+(?P<float>(?:\.[0-9_]*)?(?:[eE][+-]?[0-9_]+)?)))(.*)"
)
_QUOTED = re.compile(r"""([bc]?r?(#*)(["']))(.*)\3\2(\w*)""", re.DOTALL)


class Spans:
    """The spans of one macro call, by the numbers that the macro knows them by."""

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._numbers: dict[Span, str] = {}

    def number(self, span: Span) -> str:
        found = self._numbers.get(span)
        if found is None:
            found = self._numbers[span] = str(len(self._spans))
            self._spans.append(span)
        return found

    def __getitem__(self, number: str) -> Span:
        return self._spans[int(number)]


def encode(trees: list[TokenTree], spans: Spans, out: list[str]) -> list[str]:
    _encode_trees(trees, spans, out)
    out.append(")")
    return out


def _encode_trees(trees: list[TokenTree], spans: Spans, out: list[str]) -> None:
    for index, tree in enumerate(trees):
        kind, text, span = tree.kind, tree.text, tree.span
        number = spans.number(span)
        if type(tree) is Group:
            opening = Span(span.file, span.lo, min(span.lo + 1, span.hi), span.ctxt)
            out += (text[0], number, spans.number(opening), spans.number(span.last_character()))
            encode(tree.trees, spans, out)
        elif kind == IDENT:
            out += ("r" if "#" in text else "i", number, name_of(tree))
        elif kind == PUNCT:
            for character in text[:-1]:
                out += ("j", number, character)
            following = trees[index + 1] if index + 1 < len(trees) else None
            out += ("j" if _touches_punctuation(span, following) else "p", number, text[-1])
        elif kind == LIFETIME:
            out += ("j", number, "'", "r" if "#" in text else "i", number, name_of(tree)[1:])
        elif kind == DOC:
            _encode_trees(_doc_attribute(tree), spans, out)
        else:
            out += ("l", number, *_literal_parts(text))


def _touches_punctuation(span: Span, following: TokenTree | None) -> bool:
    if following is None or following.kind != PUNCT:
        return False
    return following.span.lo == span.hi != span.lo and following.span.file is span.file


def _doc_attribute(comment: TokenTree) -> list[TokenTree]:
    """Unlike a declarative macro, a procedural one gets the text as a string that is not raw."""
    *marks, body = literals.doc_attribute(comment)
    assert isinstance(body, Group)
    text = literals.string_token(literals.doc_text(comment), comment.span)
    return [*marks, Group(body.text, body.span, [*body.trees[:-1], text])]


def _literal_parts(text: str) -> tuple[str, str, str]:
    if number := _NUMBER.fullmatch(text):
        return "float" if number["float"] else "integer", number[1], number[3]
    quoted = _QUOTED.fullmatch(text)
    assert quoted is not None, text
    return quoted[1], quoted[4], quoted[5]


def decode(fields: Iterator[str], spans: Spans) -> list[TokenTree]:
    """Reads one stream. Invisible groups are dissolved, as rustc's parser ignores them."""
    trees: list[TokenTree] = []
    is_joined = False  # whether the last tree is punctuation that the next may extend
    while (tag := next(fields)) != ")":
        span = spans[next(fields)]
        if tag in "ir":
            text = next(fields) if tag == "i" else "r#" + next(fields)
            if trees and trees[-1].text == "'":
                trees[-1] = Token(LIFETIME, "'" + text, span)
            else:
                trees.append(Token(IDENT, text, span))
        elif tag in "pj":
            text = next(fields)
            if is_joined and trees[-1].text + text in _OPERATORS:
                trees[-1] = Token(PUNCT, trees[-1].text + text, trees[-1].span.to(span))
            else:
                trees.append(Token(PUNCT, text, span))
        elif tag == "l":
            trees += _literal(next(fields), next(fields), next(fields), span)
        else:
            next(fields), next(fields)
            inner = decode(fields, spans)
            trees += inner if tag == "$" else [Group(tag, span, inner)]
        is_joined = tag == "j"
    return trees


def _literal(opening: str, text: str, suffix: str, span: Span) -> list[TokenTree]:
    if opening not in ("integer", "float"):
        closing = opening[-1] + "#" * opening.count("#")
        return [Token(LITERAL, opening + text + closing + suffix, span)]
    number = Token(LITERAL, text.removeprefix("-") + suffix, span)
    return [Token(PUNCT, "-", span), number] if text.startswith("-") else [number]
