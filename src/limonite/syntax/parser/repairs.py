"""Guessing what was meant, after a syntax error.

Invariant: a repair is offered only if the code then parses with no error at all. It is tried on a
copy of the trees, by `Parser.attempt`. Parsing goes on from a repair only if there is no doubt that
it is what was meant, or else its echoes would be reported as the user's errors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.syntax.parser.cursor import ParseError, Parser, failure
from limonite.syntax.tokens import DOC, IDENT, KEYWORDS, LITERAL, PUNCT, Group, Token, TokenTree

T = TypeVar("T")

_REACH = 40  # trees before the fault in which its cause is looked for

# Other languages' words, by the Rust that they most likely stand for.
_STARTS = {
    "fn": "def fun func function",
    "let": "auto val var",
    "let mut": "mut",
    "match": "switch",
    "pub": "export public",
    "struct": "class",
    "trait": "interface",
    "use": "import include require using",
}
_FOREIGN_STARTS = {word: rust for rust, words in _STARTS.items() for word in words.split()}

# Other languages' operators. Each key is the tokens that the lexer makes of one.
_FOREIGN_OPERATORS = {
    ("and",): "&&",
    ("or",): "||",
    ("not",): "!",
    ("~",): "!",
    ("of",): "in",
    ("==", "="): "==",
    ("!=", "="): "!=",
    ("<", ">"): "!=",
    (":", "="): "=",
    ("::", ":"): "::",
}
# What an unexpected token may be a slip for, likeliest first.
_SLIPS = {
    "->": ("=>", "."),
    "=>": ("->", ">="),
    ":": ("->", "::", "in", ";", "="),
    ";": (",", ":"),
    ",": (";", "|"),
    "=": (":", "=>", "in"),
    "==": ("=",),
    "+=": ("=",),
    "||": ("|",),
    ".": ("::", ","),
    "...": ("..",),
}
_OMISSIONS = ("in", ":", "=>", ",", ";", "=", "->", "for")
_HABITS = {
    ("+", "+"): "Rust has no `++`: write `+= 1`, as a statement of its own",
    ("-", "-"): "Rust has no `--`: write `-= 1`, as a statement of its own",
    ("<=", ">"): "Rust has no `<=>`: call `cmp`",
    ("=", "<"): "if this is a comparison, it is written `<=`",
    ("..", "<"): "a range without its end is written `..`",
    ("else", "("): "a second condition is written `else if`",
}


class _Edit(Struct, frozen=True):
    """Puts `text` in place of `count` trees, from `index` on."""

    index: int
    count: int
    text: str
    is_sure: bool = False


def repaired(p: Parser, start: int, fault: ParseError, parse: Callable[[Parser], T]) -> T:
    """Retries an item or statement that began at `start`, with one small edit.

    If one is sure to be right, `fault` is reported with it and `p` moves past the thing.
    Otherwise `fault` is raised, with the best guess as a help.
    """
    whole = p.trees[start:]
    taken = min(p.position - start, len(whole))
    trees, failed_at = whole, taken
    if fault.cursor is not None and fault.cursor is not p:
        trees, failed_at = fault.cursor.trees, fault.cursor.position
    if p.cx.is_trial or (fault.cursor is not None and fault.diagnostic.remarks):
        raise fault
    if marker := _conflict_marker(trees[max(0, failed_at - _REACH) : failed_at + 4]):
        raise failure(marker, "this is the marker of a merge conflict that is not resolved")
    if habit := _habit(trees, failed_at):
        fault.diagnostic.help(habit)
        raise fault
    for edit in _edits(trees, failed_at, is_unexpected=fault.cursor is not None):
        candidate = _apply(edit, trees)
        if trees is not whole:
            candidate = _substituted(whole[:taken], trees, candidate) + whole[taken:]
        growth = len(candidate) - len(whole)
        found = p.attempt(candidate, parse)
        if found is None or found[1] - growth < taken:
            continue
        _offer(fault.diagnostic, edit, trees)
        if not edit.is_sure:
            break
        p.cx.sink.emit(fault.diagnostic)
        p.seek(start + found[1] - growth)
        return found[0]
    raise fault


def _conflict_marker(trees: list[TokenTree]) -> Span | None:
    for index, tree in enumerate(trees):
        if [each.text for each in trees[index : index + 4]] == ["<<", "<<", "<<", "<"]:
            return tree.span.to(trees[index + 3].span)
    return None


def _habit(trees: list[TokenTree], failed_at: int) -> str | None:
    """Advice for a habit from another language that no small edit repairs."""
    texts = [tree.text for tree in trees[max(0, failed_at - 2) : failed_at + 2]]
    for first, second in zip(texts, texts[1:]):
        if (first, second) in _HABITS:
            return _HABITS[first, second]
    if failed_at and trees[failed_at - 1].text == "?":
        if ":" in [tree.text for tree in trees[failed_at : failed_at + 8]]:
            return "Rust has no `? :` operator: write `if a { b } else { c }`"
    return None


def _edits(trees: list[TokenTree], failed_at: int, is_unexpected: bool) -> Iterator[_Edit]:
    for index in range(max(0, failed_at - _REACH), min(failed_at + 1, len(trees))):
        tree, before = trees[index], trees[index - 1] if index else None
        if index + 2 >= failed_at:
            yield from _respellings(trees, index)
        if before is None or before.text in ("pub", "[") or before.kind == DOC:
            yield from _other_starts(tree, index)
        elif tree.text == "<" and before.kind == IDENT:
            # It is beyond doubt where the fault is a chain of comparisons.
            yield _Edit(index, 0, "::", is_sure=not is_unexpected)
    if is_unexpected:
        yield from _guesses(trees, failed_at)


def _respellings(trees: list[TokenTree], index: int) -> Iterator[_Edit]:
    texts = tuple([tree.text for tree in trees[index : index + 2]])
    for written in (texts, texts[:1]):
        if written in _FOREIGN_OPERATORS:
            yield _Edit(index, len(written), _FOREIGN_OPERATORS[written], is_sure=True)
    if texts[0] not in KEYWORDS and texts[0].lower() in KEYWORDS:
        yield _Edit(index, 1, texts[0].lower())


def _other_starts(first: TokenTree, index: int) -> Iterator[_Edit]:
    """For the tree that should be the keyword of an item or a statement."""
    if first.text in _FOREIGN_STARTS:
        yield _Edit(index, 1, _FOREIGN_STARTS[first.text], is_sure=True)
    elif first.text == "let":
        yield _Edit(index, 1, "static")
    elif first.kind == IDENT:
        yield from [_Edit(index, 0, keyword) for keyword in ("fn", "struct", "let")]


def _guesses(trees: list[TokenTree], failed_at: int) -> Iterator[_Edit]:
    if failed_at < len(trees):
        found = trees[failed_at].text
        if found == "." and failed_at + 1 < len(trees) and trees[failed_at + 1].text.isdigit():
            yield _Edit(failed_at, 2, f"0.{trees[failed_at + 1].text}", is_sure=True)
        yield from [_Edit(failed_at, 1, meant) for meant in _SLIPS.get(found, ())]
        if trees[failed_at].kind == PUNCT or found == trees[failed_at - 1].text:
            yield _Edit(failed_at, 1, "")
    if 0 < failed_at <= len(trees):
        yield from [_Edit(failed_at, 0, omitted) for omitted in _OMISSIONS]


def _place(edit: _Edit, trees: list[TokenTree]) -> Span:
    if edit.count:
        return trees[edit.index].span.to(trees[edit.index + edit.count - 1].span)
    if edit.text in (",", ";", ":", "::") or edit.index == len(trees):
        return trees[edit.index - 1].span.end()
    return trees[edit.index].span.start()


def _apply(edit: _Edit, trees: list[TokenTree]) -> list[TokenTree]:
    span = _place(edit, trees)
    new = [
        Token(IDENT if word.isalpha() else LITERAL if word[0].isdigit() else PUNCT, word, span)
        for word in edit.text.split()
    ]
    return [*trees[: edit.index], *new, *trees[edit.index + edit.count :]]


def _substituted(
    trees: list[TokenTree], old: list[TokenTree], new: list[TokenTree]
) -> list[TokenTree]:
    """A copy in which the group that held `old` holds `new`."""
    if trees is old:
        return new
    return [
        Group(tree.text, tree.span, _substituted(tree.trees, old, new))
        if type(tree) is Group
        else tree
        for tree in trees
    ]


def _offer(diagnostic: Diagnostic, edit: _Edit, trees: list[TokenTree]) -> None:
    span, text = _place(edit, trees), edit.text
    if text == "::" and not edit.count:
        diagnostic.suggest("here, generic arguments are written `::<...>`", span, text)
    elif edit.is_sure:
        diagnostic.fix(f"Rust writes this as `{text}`", span, text)
    elif not text:
        diagnostic.suggest(f"remove this `{span.snippet()}`", span, "")
    elif edit.count:
        diagnostic.suggest(f"perhaps `{text}` was meant", span, text)
    else:
        diagnostic.suggest(f"add `{text}` here", span, text if text in ",;:" else f"{text} ")


def misused_braces(
    p: Parser, element: Callable[[Parser], object] | None, field: Callable[[Parser], object]
) -> Diagnostic | None:
    """For the contents of a block that failed to parse: it may be an array, or a struct's body."""
    if element and p.attempt(p.trees, lambda trial: trial.separated(element)) is not None:
        diagnostic = error(None, p.span, "this is a block, not an array")
        inside = p.span.snippet()[1:-1].strip()
        return diagnostic.suggest("an array has square brackets", p.span, f"[{inside}]")
    if p.attempt(p.trees, lambda trial: trial.separated(field)) is not None and p.tok.text == ":":
        diagnostic = error(None, p.span, "this is a struct's body, without the struct's name")
        return diagnostic.suggest("put the name first", p.span.start(), "SomeStruct ")
    return None
