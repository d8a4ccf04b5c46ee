"""Small questions about lists of token trees, for code that reads them without the parser."""

from limonite.base.operators import LitKind
from limonite.syntax import literals
from limonite.syntax.tokens import IDENT, LITERAL, Group, TokenTree, peel_invisible


def split_commas(trees: list[TokenTree]) -> list[list[TokenTree]]:
    """A trailing comma adds no part; two commas in a row make an empty one."""
    parts: list[list[TokenTree]] = []
    start = 0
    for index, tree in enumerate(trees):
        if tree.text == ",":
            parts.append(trees[start:index])
            start = index + 1
    if start < len(trees):
        parts.append(trees[start:])
    return parts


def flatten_invisible(trees: list[TokenTree]) -> list[TokenTree]:
    """`trees` with each invisible group replaced by its contents."""
    flat: list[TokenTree] = []
    for tree in trees:
        if type(tree) is Group and tree.is_invisible:
            flat += flatten_invisible(tree.trees)
        else:
            flat.append(tree)
    return flat


def string_value(tree: TokenTree) -> str | None:
    """The text of a string literal, also one that a macro passed on."""
    tree = peel_invisible(tree)
    if tree.kind != LITERAL:
        return None
    literal = literals.decode(tree.text)
    return str(literal.value) if literal.kind is LitKind.STR and not literal.suffix else None


def words_in(trees: list[TokenTree]) -> tuple[str, ...]:
    """Every identifier, at any depth."""
    words: list[str] = []
    for tree in trees:
        if type(tree) is Group:
            words += words_in(tree.trees)
        elif tree.kind == IDENT:
            words.append(tree.text)
    return tuple(words)
