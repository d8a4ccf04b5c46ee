"""An item as tokens again, for the attribute or derive macro that is on it.

Invariant: an attribute macro sees the item as written, less the outer attributes that have been
used up. A derive sees it with every `cfg` and `cfg_attr` inside it applied as well, though a `cfg`
that holds is left there.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.span import Span
from limonite.expand.cfg import configure
from limonite.expand.context import ExpandContext
from limonite.syntax import ast, visit
from limonite.syntax.literals import is_inner_doc
from limonite.syntax.parser import Parser, parse_expr, parse_outer_attributes
from limonite.syntax.parser.statements import is_block_like, parse_statement
from limonite.syntax.tokens import DOC, IDENT, PUNCT, Group, Token, TokenTree

Trees = list[TokenTree]
_Owners = dict[Span, ast.Node]  # by the span of the name of each of its attributes


def item_trees(cx: ExpandContext, item: ast.Item) -> Trees:
    return [*_attribute_trees(cx, item.attrs), *cx.parse.item_trees[item]]


def configured_item_trees(cx: ExpandContext, item: ast.Item) -> Trees:
    owners: _Owners = {}
    _find_owners(item, owners)
    return [*_attribute_trees(cx, item.attrs), *_configured(cx, cx.parse.item_trees[item], owners)]


def _attribute_trees(cx: ExpandContext, attrs: list[ast.Attribute]) -> Trees:
    trees: Trees = []
    for attribute in attrs:
        if attribute.inner:
            continue
        if attribute.args and attribute.args[0].kind == DOC:
            trees += attribute.args
            continue
        if written := cx.parse.item_trees.get(attribute):
            trees += written
            continue
        span = attribute.name_span  # the compiler made it
        body: Trees = []
        for name in attribute.name.split("::"):
            body += [Token(PUNCT, "::", span), Token(IDENT, name, span)]
        body = [*body[2 if attribute.name.startswith("::") else 1 :], *attribute.args]
        if attribute.unsafe:
            body = [Token(IDENT, "unsafe", span), Group("(", span, body)]
        trees += [Token(PUNCT, "#", attribute.span), Group("[", attribute.span, body)]
    return trees


def _find_owners(node: ast.Node, owners: _Owners) -> None:
    for attribute in getattr(node, "attrs", ()):
        owners.setdefault(attribute.name_span, node)
    for child in visit.children(node):
        _find_owners(child, owners)


def _configured(cx: ExpandContext, trees: Trees, owners: _Owners) -> Trees:
    if not trees:
        return trees
    kept: Trees = []
    p = Parser(cx.parse, trees, trees[0].span)
    while not p.at_end:
        if (p.tok.kind == DOC and not is_inner_doc(p.tok)) or (p.tok.text + p.peek().text == "#["):
            written = parse_outer_attributes(p)
            if (attrs := _applied(cx, written)) is None:
                _skip(p, owners.get(written[0].name_span))
            else:
                kept += _attribute_trees(cx, attrs)
        elif type(tree := p.bump()) is Group and not (kept and kept[-1].text == "!"):
            kept.append(replace(tree, trees=_configured(cx, tree.trees, owners)))
        else:
            kept.append(tree)
    return kept


def _applied(cx: ExpandContext, written: list[ast.Attribute]) -> list[ast.Attribute] | None:
    """None if what they stand on is to be dropped."""
    kept = []
    for attribute in written:
        attrs = [attribute]
        if not configure(cx, attrs):
            return None
        kept += [attribute] if attribute.name == "cfg" else attrs
    return kept


def _skip(p: Parser, owner: ast.Node | None) -> None:
    """Steps over what `cfg` drops, and its separator. An earlier derive may have taken `owner`."""
    if isinstance(owner, ast.LetStmt | ast.ExprStmt | ast.MacroStmt | ast.Item):
        parse_statement(p)
        p.eat(";")
    elif isinstance(owner, ast.Arm):
        while p.bump().text != "=>":
            pass
        if is_block_like(owner.body):
            parse_statement(p)
        else:
            parse_expr(p)
        p.eat(",")
    elif isinstance(owner, ast.AttributedExpr | ast.ExprField):
        if isinstance(owner, ast.ExprField) and not owner.shorthand:
            p.seek(p.position + 2)
        parse_expr(p)
        p.eat(",")
    else:
        _skip_element(p)


def _skip_element(p: Parser) -> None:
    """Steps over a field, variant or parameter, and its comma."""
    depth = 0
    is_variant = p.trees[0].text not in ("pub", "struct", "enum", "union", "$vis")
    while not p.at_end and not (depth == 0 and p.eat(",")):
        text = p.tok.text
        if text == "=" and depth == 0 and is_variant:
            p.bump()
            parse_expr(p)  # a discriminant, in which `<` and `>` are operators
        elif text.startswith(">"):
            if depth == 0:
                return
            p.eat_first(">")
            depth -= 1
        else:
            depth += len(text) if text in ("<", "<<") else 0
            p.bump()
