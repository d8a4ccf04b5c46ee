"""An item as tokens again, for the attribute or derive macro that is on it.

Invariant: an attribute macro sees the item as written, less the outer attributes that have been
used up. A derive sees it with every `cfg` and `cfg_attr` inside it applied as well.
"""

from __future__ import annotations

from limonite.expand.cfg import configure
from limonite.expand.context import ExpandContext
from limonite.syntax import ast
from limonite.syntax.parser import Parser, parse_outer_attributes
from limonite.syntax.tokens import DOC, IDENT, PUNCT, Group, Token, TokenTree

Trees = list[TokenTree]


def item_trees(cx: ExpandContext, item: ast.Item) -> Trees:
    return [*_attribute_trees(item.attrs), *cx.parse.item_trees[item]]


def configured_item_trees(cx: ExpandContext, item: ast.Item) -> Trees:
    return [*_attribute_trees(item.attrs), *_configured(cx, cx.parse.item_trees[item])]


def _attribute_trees(attrs: list[ast.Attribute]) -> Trees:
    trees: Trees = []
    for attribute in attrs:
        if attribute.inner:
            continue
        if attribute.args and attribute.args[0].kind == DOC:
            trees += attribute.args
            continue
        span = attribute.name_span
        body: Trees = []
        for name in attribute.name.split("::"):
            body += [Token(PUNCT, "::", span), Token(IDENT, name, span)]
        body = [*body[2 if attribute.name.startswith("::") else 1 :], *attribute.args]
        if attribute.unsafe:
            body = [Token(IDENT, "unsafe", span), Group("(", span, body)]
        trees += [Token(PUNCT, "#", attribute.span), Group("[", attribute.span, body)]
    return trees


def _configured(cx: ExpandContext, trees: Trees) -> Trees:
    """In a type's definition, attributes stand only before the elements of lists."""
    if not trees:
        return trees
    kept: Trees = []
    p = Parser(cx.parse, trees, trees[0].span)
    while not p.at_end:
        if p.tok.kind == DOC or (p.tok.text == "#" and p.peek().text == "["):
            attrs = parse_outer_attributes(p)
            if configure(cx, attrs):
                kept += _attribute_trees(attrs)
            else:
                _skip_element(p)
        elif type(tree := p.bump()) is Group and not (kept and kept[-1].text == "!"):
            kept.append(Group(tree.text, tree.span, _configured(cx, tree.trees)))
        else:
            kept.append(tree)
    return kept


def _skip_element(p: Parser) -> None:
    """Steps over a field, variant or parameter, and its comma."""
    depth = 0
    is_discriminant = False  # in which `<` and `>` are operators
    while not p.at_end and not (depth == 0 and p.eat(",")):
        text = p.tok.text
        if text == "=" and depth == 0:
            is_discriminant = p.trees[0].text not in ("pub", "struct", "enum", "union", "$vis")
        elif not is_discriminant and text in ("<", "<<"):
            depth += len(text)
        elif not is_discriminant and text.startswith(">"):
            if depth == 0:
                return
            p.eat_first(">")
            depth -= 1
            continue
        p.bump()
