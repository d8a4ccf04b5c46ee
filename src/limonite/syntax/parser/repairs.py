"""Guessing what was meant, after a syntax error.

Invariant: a repair is offered only if the code then parses with no error at all. It is tried on a
copy of the trees, by `Parser.attempt`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, error
from limonite.syntax.parser.cursor import ParseError, Parser
from limonite.syntax.tokens import IDENT, PUNCT, Token, TokenTree

T = TypeVar("T")

# Other languages' words, by the Rust that they most likely stand for.
_STARTS = {
    "fn": "def fun func function",
    "let": "auto val var",
    "let mut": "mut",
    "match": "switch",
    "pub": "export public",
    "static": "let",
    "struct": "class",
    "trait": "interface",
    "use": "import include require using",
}
_FOREIGN_STARTS = {word: rust for rust, words in _STARTS.items() for word in words.split()}
_FOREIGN_OPERATORS = {"and": "&&", "or": "||", "not": "!", "of": "in", "->": "=>", "=>": "->"}


class _Edit(Struct, frozen=True):
    """Puts `text` in place of `count` trees, from `index` on."""

    index: int
    count: int
    text: str


def repaired(p: Parser, start: int, fault: ParseError, parse: Callable[[Parser], T]) -> T:
    """Retries an item or statement that began at `start`, with one small edit.

    If one works, `fault` is reported with it and `p` moves past the thing; if not, it is raised.
    """
    trees = p.trees[start:]
    for edit in _edits(trees, min(p.position - start, len(trees))):
        old = trees[edit.index : edit.index + edit.count]
        span = old[0].span.to(old[-1].span) if old else trees[edit.index].span.start()
        new = [Token(IDENT if word.isalpha() else PUNCT, word, span) for word in edit.text.split()]
        found = p.attempt([*trees[: edit.index], *new, *trees[edit.index + edit.count :]], parse)
        if found is not None and found[1] > edit.index + len(new):
            if old:
                fault.diagnostic.suggest(f"Rust writes this as `{edit.text}`", span, edit.text)
            else:
                fault.diagnostic.suggest(f"add `{edit.text}` here", span, f"{edit.text} ")
            p.cx.sink.emit(fault.diagnostic)
            p.seek(start + found[1] - len(new) + edit.count)
            return found[0]
    raise fault


def _edits(trees: list[TokenTree], failed_at: int) -> Iterator[_Edit]:
    texts = [tree.text for tree in trees[: failed_at + 2]]
    for index, text in enumerate(texts[: failed_at + 1]):
        if index + 2 >= failed_at:
            if text in _FOREIGN_OPERATORS:
                yield _Edit(index, 1, _FOREIGN_OPERATORS[text])
            if text in ("==", "!=") and texts[index + 1 : index + 2] == ["="]:
                yield _Edit(index, 2, text)
        if text in _FOREIGN_STARTS:
            yield _Edit(index, 1, _FOREIGN_STARTS[text])
        elif text in ("elif", "elsif", "elseif"):
            yield _Edit(index, 1, "else if")
        elif text == "<" and index > 0 and trees[index - 1].kind == IDENT:
            yield _Edit(index, 0, "::")
        elif index > 0 and texts[index - 1] == "pub" and trees[index].kind == IDENT:
            yield _Edit(index, 0, "fn")
            yield _Edit(index, 0, "struct")


def misused_braces(
    p: Parser, element: Callable[[Parser], object], field: Callable[[Parser], object]
) -> Diagnostic | None:
    """For the contents of a block that failed to parse: it may be an array, or a struct's body."""
    if p.attempt(p.trees, lambda trial: trial.separated(element)) is not None:
        diagnostic = error(None, p.span, "this is a block, not an array")
        inside = p.span.snippet()[1:-1].strip()
        return diagnostic.suggest("an array has square brackets", p.span, f"[{inside}]")
    if p.attempt(p.trees, lambda trial: trial.separated(field)) is not None:
        diagnostic = error(None, p.span, "this is a struct's body, without the struct's name")
        return diagnostic.suggest("put the name first", p.span.start(), "SomeStruct ")
    return None
