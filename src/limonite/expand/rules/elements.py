"""The two sides of a macro rule, with their `$` forms picked out.

Invariant: a variable is known by its name and its hygiene, so a macro that defines a macro cannot
capture its caller's variables.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.span import Span, SyntaxContext
from limonite.expand.context import ExpansionError
from limonite.expand.rules import errors
from limonite.syntax.tokens import DOC, IDENT, Fragment, Group, Token, TokenTree, name_of

VariableKey = tuple[str, SyntaxContext]


class Variable(Struct, eq=False):
    """`$name:fragment` in a matcher, or `$name` in a transcriber."""

    dollar: TokenTree
    name: TokenTree
    span: Span
    fragment: Fragment = Fragment.TT


class Delimited(Struct, eq=False):
    text: str
    span: Span
    elements: list[Element]


class Repetition(Struct, eq=False):
    span: Span  # of the parentheses
    elements: list[Element]
    separator: Token | None
    operator: str  # "*", "+" or "?"


class Computed(Struct, eq=False):
    """`${function(arguments)}` in a transcriber."""

    span: Span
    function: str
    arguments: list[TokenTree]


Element = Token | Variable | Delimited | Repetition | Computed

_OPERATORS = ("*", "+", "?")
_FRAGMENTS = {fragment[1:]: fragment for fragment in Fragment}
_FUNCTIONS = ("concat", "count", "ignore", "index", "len")


def key_of(name: TokenTree) -> VariableKey:
    return name_of(name), name.span.ctxt.semi_opaque


def read_elements(trees: list[TokenTree], edition: int, is_matcher: bool) -> list[Element]:
    """Raises `ExpansionError` for a malformed `$` form."""
    elements: list[Element] = []
    index, count = 0, len(trees)
    while index < count:
        tree = trees[index]
        index += 1
        if isinstance(tree, Group):
            inner = read_elements(tree.trees, edition, is_matcher)
            elements.append(Delimited(tree.text, tree.span, inner))
        elif tree.text == "$" and index < count:
            element, index = _read_dollar(trees, index, edition, is_matcher)
            elements.append(element)
        elif not (is_matcher and tree.kind == DOC):
            elements.append(tree)
    return elements


def _read_dollar(
    trees: list[TokenTree], index: int, edition: int, is_matcher: bool
) -> tuple[Element, int]:
    """`index` is just past the `$`. Returns the element and the index after it."""
    dollar, tree = trees[index - 1], trees[index]
    if isinstance(tree, Group):
        if tree.text == "{" and not is_matcher:
            return _read_computed(tree), index + 1
        if tree.text != "(":
            raise ExpansionError(errors.after_dollar(tree))
        inner = read_elements(tree.trees, edition, is_matcher)
        return _read_repetition(tree.span, inner, trees, index + 1)
    if tree.text == "crate":
        return Token(IDENT, "$crate", dollar.span.to(tree.span)), index + 1
    if tree.text == "$" and not is_matcher:
        return Computed(tree.span, "$", []), index + 1
    if tree.kind != IDENT:
        raise ExpansionError(errors.after_dollar(tree))
    span = dollar.span.to(tree.span)
    if not is_matcher:
        return Variable(dollar, tree, span), index + 1
    if index + 2 >= len(trees) or trees[index + 1].text != ":" or trees[index + 2].kind != IDENT:
        raise ExpansionError(errors.missing_fragment(span))
    specifier = trees[index + 2]
    span = span.to(specifier.span)
    return Variable(dollar, tree, span, _fragment(specifier, span, edition)), index + 3


def _fragment(specifier: TokenTree, span: Span, edition: int) -> Fragment:
    fragment = _FRAGMENTS.get(name_of(specifier))
    if fragment is None:
        raise ExpansionError(errors.unknown_fragment(span, specifier.text))
    written_in = specifier.span.edition(edition)
    if fragment is Fragment.PAT and written_in < 2021:
        return Fragment.PAT_PARAM
    if fragment is Fragment.EXPR and written_in < 2024:
        return Fragment.EXPR_2021
    return fragment


def _read_repetition(
    span: Span, elements: list[Element], trees: list[TokenTree], index: int
) -> tuple[Element, int]:
    following = trees[index : index + 2]
    if following and following[0].text in _OPERATORS:
        return Repetition(span, elements, None, following[0].text), index + 1
    if len(following) == 2 and following[1].text in _OPERATORS:
        separator = following[0]
        if isinstance(separator, Token):
            if following[1].text == "?":
                raise ExpansionError(errors.optional_with_separator(separator.span))
            return Repetition(span, elements, separator, following[1].text), index + 2
    raise ExpansionError(errors.missing_operator(following[-1].span if following else span))


def _read_computed(braces: Group) -> Computed:
    trees = braces.trees
    arguments = trees[1] if len(trees) == 2 else None
    if not isinstance(arguments, Group) or arguments.text != "(" or trees[0].text not in _FUNCTIONS:
        raise ExpansionError(errors.bad_computed(braces.span))
    return Computed(braces.span, trees[0].text, arguments.trees)
