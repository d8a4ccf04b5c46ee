"""The parser as a macro's matcher uses it: to find where a `$name:fragment` ends.

Invariant: a match keeps its tokens, not its AST. It is parsed again wherever it is used, so no node
is ever shared.
"""

from collections.abc import Callable

from limonite.base.span import Span
from limonite.syntax.parser import (
    adts,
    attributes,
    exprs,
    items,
    paths,
    patterns,
    statements,
    types,
)
from limonite.syntax.parser.cursor import END_TOKEN, MAYBE_RESERVED, ParseContext, Parser
from limonite.syntax.tokens import (
    IDENT,
    LIFETIME,
    LITERAL,
    PUNCT,
    Fragment,
    Group,
    Token,
    TokenTree,
    peel_invisible,
)

_EXPRS = frozenset({"$expr", "$expr_2021"})
# Fragments that may turn out to hold a path.
_PATH_LIKE = _EXPRS | {"$literal", "$meta", "$pat", "$pat_param", "$path", "$stmt", "$ty"}
_PATTERN_STARTS = (_PATH_LIKE - {"$stmt"}) | {
    "(", "[", "&", "&&", "-", "..", "...", "::", "<", "<<",
}  # fmt: skip


def _is_literal(tree: TokenTree) -> bool:
    while type(tree) is Group and tree.text in _EXPRS:
        if len(tree.trees) != 1 and (len(tree.trees) != 2 or tree.trees[0].text != "-"):
            return False
        tree = tree.trees[-1]
    return tree.kind == LITERAL or tree.text in ("true", "false", "$literal")


def may_begin_fragment(fragment: Fragment, tree: TokenTree, edition: int) -> bool:
    """If so, the matcher commits to the fragment, and a syntax error in it is final."""
    text, kind = tree.text, tree.kind
    match fragment.value:
        case "$tt" | "$item" | "$stmt":
            return True
        case "$ident":
            return kind == IDENT and text != "_"
        case "$ty":
            return types.can_begin_type(tree, edition)
        case "$expr":
            return text != "let" and exprs.can_begin_expr(tree, edition)
        case "$expr_2021":
            return text not in ("let", "const", "_") and exprs.can_begin_expr(tree, edition)
        case "$literal":
            return text == "-" or _is_literal(tree)
        case "$meta" | "$path":
            return kind == IDENT or text == "::" or text in _PATH_LIKE
        case "$lifetime":
            return kind == LIFETIME
        case "$block":
            return text in ("{", "$block", "$stmt", "$literal", *_EXPRS)
        case "$vis":
            is_fragment = type(tree) is Group and tree.is_invisible
            return (
                kind == IDENT or text == "," or is_fragment or types.can_begin_type(tree, edition)
            )
        case _:
            if text == "|":
                return fragment is Fragment.PAT
            return kind in (IDENT, LITERAL) or text in _PATTERN_STARTS


def _parse_block(p: Parser) -> object:
    if p.cx.library and peel_invisible(p.tok).text == "{":
        return p.bump()
    return statements.parse_block(p)


_PARSERS: dict[str, Callable[[Parser], object]] = {
    "$block": _parse_block,
    "$expr": exprs.parse_expr,
    "$expr_2021": exprs.parse_expr,
    "$item": items.expect_item,
    "$literal": exprs.parse_signed_literal,
    "$meta": attributes.parse_attribute_body,
    "$pat": patterns.parse_pattern,
    "$pat_param": patterns.parse_single_pattern,
    "$path": paths.parse_path,
    "$stmt": statements.parse_statement,
    "$ty": types.parse_type,
    "$vis": lambda p: adts.parse_visibility(p, before_type=True),
}
_MAY_BE_A_NAME = _EXPRS | {"$meta", "$pat", "$pat_param", "$path", "$ty"}
_TERMINATORS = frozenset({",", ";", "=>", ""})


def parse_fragment(
    cx: ParseContext, fragment: Fragment, trees: list[TokenTree], position: int, span: Span
) -> tuple[TokenTree, list[TokenTree], int]:
    """The match at `position`, and the trees and position to go on from.

    Those trees are `trees` itself, unless the match ends inside a token, as `Vec<u8>` does in
    `Vec<u8>>`. The caller has asked `may_begin_fragment`.
    """
    first = trees[position] if position < len(trees) else END_TOKEN
    parse = _PARSERS.get(fragment)
    if parse is None:
        return first, trees, position + 1
    end = position + 1
    if end >= len(trees) or trees[end].text in _TERMINATORS:
        if first.text == fragment:
            return first, trees, end
        if first.kind == IDENT and first.text not in MAYBE_RESERVED and fragment in _MAY_BE_A_NAME:
            return Group(fragment.value, first.span, [first]), trees, end
    p = Parser(cx, trees, span, position)
    parse(p)
    end = p.position
    if not p.at_end and p.tok is not trees[end]:
        whole = trees[end]
        taken = Token(PUNCT, whole.text.removesuffix(p.tok.text), p.previous.span)
        trees = [*trees[:end], taken, p.tok, *trees[end + 1 :]]
        end += 1
    if end == position:
        return Group(fragment.value, span.start(), []), trees, end
    if end == position + 1 and first.text == fragment:
        return first, trees, end
    return Group(fragment.value, p.since(first.span), trees[position:end]), trees, end
