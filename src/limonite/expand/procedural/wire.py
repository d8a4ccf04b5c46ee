"""Token trees as a procedural macro sees them, and as they cross the pipe.

A message is a 32-bit length and then fields of text, each ended by the byte 0xFF, which UTF-8
never holds. A stream is its trees and then `)`. A tree is a tag, its span's number, and:

    i, r        an identifier or a raw one: its name
    p, j        one character of punctuation, alone or joined to the next
    l           a literal: how it opens (`integer`, `float`, `b'`, `r#"`, ...), its text, its suffix
    ( [ { $     a group, `$` if it is invisible: the spans of its delimiters, and its stream

A stream that goes to the macro starts with a number. In one that comes back, `=` and that number
stand for the whole of it.

Invariant: as with rustc, a stream that the macro does not take apart comes back as it went, with
its fragments, doc comments and spacing. Taking it apart loses just what `proc_macro` cannot say.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping

from limonite.base.span import Span
from limonite.syntax import literals
from limonite.syntax.spacing import spacing_after
from limonite.syntax.tokens import (
    ALONE,
    DOC,
    IDENT,
    JOINT,
    LIFETIME,
    LITERAL,
    PUNCT,
    TOUCHING,
    VARIABLE,
    Group,
    Token,
    TokenTree,
    name_of,
)

Trees = list[TokenTree]

LOOSE = "$"  # the `text` of an invisible group that a procedural macro made
SEPARATOR = "\udcff"  # 0xFF, under the `surrogateescape` error handler

_OPERATORS = frozenset({
    "::", "..", "...", "..=", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>",
    "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<=", ">>=",
})  # fmt: skip
_NUMBER = re.compile(
    r"(-?(?:0x[0-9a-fA-F_]*|0[ob][0-9_]*|[0-9_]+(?P<float>(?:\.[0-9_]*)?(?:[eE][+-]?[0-9_]+)?)))(.*)"
)
_QUOTED = re.compile(r"""([bc]?r?(#*)(["']))(.*)\3\2(\w*)""", re.DOTALL)
_ESCAPES = {
    "\0": "\\0",
    "\t": "\\t",
    "\n": "\\n",
    "\r": "\\r",
    **{each: "\\" + each for each in "\\'\""},
}


class Handles:
    """The spans and streams of one macro call, by the numbers that the macro knows them by."""

    def __init__(self, contents: Mapping[Group, Trees]) -> None:
        self.contents = contents  # what the macro is to see in a group, if not its `trees`
        self.streams: list[Trees] = []
        self._spans: list[Span] = []
        self._numbers: dict[Span, str] = {}

    def number(self, span: Span) -> str:
        found = self._numbers.get(span)
        if found is None:
            found = self._numbers[span] = str(len(self._spans))
            self._spans.append(span)
        return found

    def span(self, number: str) -> Span:
        return self._spans[int(number)]


def encode(trees: Trees, handles: Handles, out: list[str]) -> list[str]:
    out.append(str(len(handles.streams)))
    handles.streams.append(trees)
    _encode_trees(trees, handles, out)
    out.append(")")
    return out


def _encode_trees(trees: Trees, handles: Handles, out: list[str]) -> None:
    for tree in trees:
        kind, text, span = tree.kind, tree.text, tree.span
        if type(tree) is Group:
            _encode_group(tree, handles, out)
        elif kind == IDENT:
            out += ("r" if "#" in text else "i", handles.number(span), name_of(tree))
        elif kind == PUNCT:
            _encode_punctuation(tree, handles, out)
        elif kind == LIFETIME and tree.spacing == VARIABLE:
            _encode_group(Group(LOOSE, span, [Token(kind, text, span, ALONE)]), handles, out)
        elif kind == LIFETIME:
            number = handles.number(span)
            out += ("j", number, "'", "r" if "#" in text else "i", number, name_of(tree)[1:])
        elif kind == DOC:
            _encode_trees(_doc_attribute(tree), handles, out)
        else:
            out += ("l", handles.number(span), *_literal_parts(text))


def _encode_group(group: Group, handles: Handles, out: list[str]) -> None:
    opening = closing = span = group.span
    if not group.is_invisible and span.file.text.startswith(group.text, span.lo):
        opening, closing = _character(span, 0), span.last_character()
    out += (group.text[0], handles.number(span), handles.number(opening), handles.number(closing))
    while _is_fragment(group) and len(group.trees) == 1:
        inner = group.trees[0]
        if type(inner) is not Group or not _is_fragment(inner):
            break
        group = inner
    encode(handles.contents.get(group, group.trees), handles, out)


def _is_fragment(group: Group) -> bool:
    return group.is_invisible and group.text != LOOSE


def _encode_punctuation(token: TokenTree, handles: Handles, out: list[str]) -> None:
    text, span = token.text, token.span
    is_divisible = len(text) > 1 and span.hi - span.lo == len(text)
    for index, character in enumerate(text):
        is_joint = index + 1 < len(text) or spacing_after(token) == JOINT
        number = handles.number(_character(span, index) if is_divisible else span)
        out += ("j" if is_joint else "p", number, character)


def _character(span: Span, index: int) -> Span:
    return Span(span.file, span.lo + index, span.lo + index + 1, span.ctxt)


def _doc_attribute(comment: TokenTree) -> Trees:
    """Unlike a declarative macro, a procedural one gets the text as a string that is not raw."""
    *marks, body = literals.doc_attribute(comment)
    assert isinstance(body, Group)
    escaped = "".join([_escaped(character) for character in literals.doc_text(comment)])
    text = Token(LITERAL, f'"{escaped}"', comment.span, ALONE)
    marks = [Token(PUNCT, mark.text, mark.span, ALONE) for mark in marks]
    return [*marks, Group(body.text, body.span, [*body.trees[:-1], text])]


def _escaped(character: str) -> str:
    """As `char::escape_debug`."""
    if character.isprintable() and unicodedata.category(character) not in ("Mn", "Me"):
        return _ESCAPES.get(character, character)
    return _ESCAPES.get(character) or f"\\u{{{ord(character):x}}}"


def _literal_parts(text: str) -> tuple[str, str, str]:
    if number := _NUMBER.fullmatch(text):
        return "float" if number["float"] else "integer", number[1], number[3]
    quoted = _QUOTED.fullmatch(text)
    assert quoted is not None, text
    return quoted[1], quoted[4], quoted[5]


def decode(fields: Iterator[str], handles: Handles) -> Trees:
    """Reads one stream."""
    trees: Trees = []
    while (tag := next(fields)) != ")":
        if tag == "=":
            first, *rest = handles.streams[int(next(fields))]
            _push(trees, first)
            trees += rest
            continue
        span = handles.span(next(fields))
        if tag in "ir":
            text = next(fields) if tag == "i" else "r#" + next(fields)
            _push(trees, Token(IDENT, text, span, ALONE))
        elif tag in "pj":
            _push(trees, Token(PUNCT, next(fields), span, JOINT if tag == "j" else ALONE))
        elif tag == "l":
            trees += _literal(next(fields), next(fields), next(fields), span)
        else:
            next(fields), next(fields)
            inner = decode(fields, handles)
            trees.append(Group(tag, span, inner, spacing=ALONE, inner_spacing=ALONE))
    return trees


def _push(trees: Trees, tree: TokenTree) -> None:
    """Makes one token of `tree` and the punctuation that is joined to it, if they spell one."""
    if trees and (last := trees[-1]).kind == PUNCT and spacing_after(last) in (JOINT, TOUCHING):
        text = last.text + tree.text
        if last.text == "'" and tree.kind == IDENT:
            trees[-1] = Token(LIFETIME, text, tree.span, ALONE)
            return
        if text in _OPERATORS:
            trees[-1] = Token(PUNCT, text, last.span.to(tree.span), spacing_after(tree))
            return
    trees.append(tree)


def _literal(opening: str, text: str, suffix: str, span: Span) -> Trees:
    if opening not in ("integer", "float"):
        closing = opening[-1] + "#" * opening.count("#")
        return [Token(LITERAL, opening + text + closing + suffix, span, ALONE)]
    number = Token(LITERAL, text.removeprefix("-") + suffix, span, ALONE)
    return [Token(PUNCT, "-", span, TOUCHING), number] if text.startswith("-") else [number]
