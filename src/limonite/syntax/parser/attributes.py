"""Attributes, doc comments and meta items.

Invariant: an attribute's arguments stay token trees until someone asks what they mean.
"""

from limonite.base.operators import Literal, LitKind
from limonite.base.span import Span
from limonite.syntax import ast, errors, literals
from limonite.syntax.parser import exprs, paths
from limonite.syntax.parser.cursor import ParseContext, Parser, failure
from limonite.syntax.tokens import (
    CLOSERS,
    DOC,
    IDENT,
    LITERAL,
    Group,
    TokenTree,
    name_of,
    peel_invisible,
)


def parse_outer_attributes(p: Parser) -> list[ast.Attribute]:
    attrs: list[ast.Attribute] = []
    while True:
        tok = p.tok
        if tok.text == "#":
            p.bump()
            if p.eat("!"):
                misplaced = _bracketed(p, tok.span, True)
                p.report(misplaced.span, "an inner attribute must come first in what it applies to")
            else:
                attrs.append(_bracketed(p, tok.span, False))
                if not p.cx.library:
                    p.cx.item_trees[attrs[-1]] = [tok, p.previous]
        elif tok.kind == DOC:
            p.bump()
            if literals.is_inner_doc(tok):
                p.cx.sink.emit(errors.late_inner_doc(tok.span))
            elif not p.cx.library:
                attrs.append(ast.Attribute(tok.span, "doc", tok.span, [tok]))
        else:
            return attrs


def parse_inner_attributes(p: Parser) -> list[ast.Attribute]:
    attrs: list[ast.Attribute] = []
    while True:
        tok = p.tok
        if tok.text == "#" and p.peek().text == "!":
            p.bump()
            p.bump()
            attrs.append(_bracketed(p, tok.span, True))
        elif tok.kind == DOC and literals.is_inner_doc(tok):
            p.bump()
            if not p.cx.library:
                attrs.append(ast.Attribute(tok.span, "doc", tok.span, [tok], True))
        else:
            return attrs


def _bracketed(p: Parser, start: Span, inner: bool) -> ast.Attribute:
    group = p.tok
    if type(group) is Group and group.text == "[" and group.trees:
        # Nearly all are a plain name and its arguments, and need no cursor.
        name, *args = group.trees
        if name.kind == IDENT and name.text != "unsafe" and _are_plain_arguments(p, args):
            p.bump()
            return ast.Attribute(p.since(start), name_of(name), name.span, args, inner)
    contents = p.enter("[")
    attribute = parse_attribute_body(contents, inner)
    contents.expect_end("`]`")
    attribute.span = p.since(start)
    return attribute


def _are_plain_arguments(p: Parser, args: list[TokenTree]) -> bool:
    if len(args) <= 1:
        return not args or args[0].text in CLOSERS
    return args[0].text == "=" and (p.cx.library or (len(args) == 2 and args[1].kind == LITERAL))


def parse_attribute_body(p: Parser, inner: bool = False) -> ast.Attribute:
    """What stands between an attribute's brackets."""
    start = p.tok.span
    if p.tok.text == "$meta" or (p.tok.text == "unsafe" and p.peek().text == "("):
        unsafe = p.eat("unsafe")
        attribute = p.whole_group(parse_attribute_body)
        if unsafe and attribute.unsafe:
            raise failure(attribute.span, "an attribute takes `unsafe(...)` only once")
        attribute.inner = inner
        attribute.unsafe |= unsafe
        return attribute
    name = _parse_name(p)
    first = p.position
    if p.tok.text in CLOSERS:
        p.bump()
    elif p.eat("="):
        exprs.parse_expr(p)
    return ast.Attribute(p.since(start), name, start, p.trees[first : p.position], inner)


def _parse_name(p: Parser) -> str:
    if p.tok.kind == IDENT and p.peek().text != "::":
        return name_of(p.bump())
    path = paths.parse_module_path(p)
    name = "::".join([segment.ident.name for segment in path.segments])
    return "::" + name if path.is_global else name


def parse_meta(cx: ParseContext, attribute: ast.Attribute) -> ast.MetaItem:
    """Reads an attribute as `name`, `name = literal` or `name(meta items)`."""
    args = attribute.args
    if args and args[0].kind == DOC:
        return ast.MetaItem(attribute.span, "doc", Literal(LitKind.STR, literals.doc_text(args[0])))
    p = Parser(cx, args, attribute.span)
    meta = _parse_meta_arguments(p, attribute.name, attribute.span)
    p.expect_end("`(`, `=` or `]`")
    meta.span = attribute.span
    return meta


def parse_meta_item(p: Parser) -> ast.MetaItem:
    """One entry of an attribute's list: a meta item, or a bare literal."""
    tok = p.tok
    if tok.text == "unsafe":
        raise p.unexpected("an identifier")
    if tok.text == "$meta":
        return p.whole_group(parse_meta_item)
    if _is_literal(tok):
        return ast.MetaItem(tok.span, "", _parse_literal(p))
    return _parse_meta_arguments(p, _parse_name(p), tok.span)


def _parse_meta_arguments(p: Parser, name: str, start: Span) -> ast.MetaItem:
    value = items = None
    if p.tok.text == "(":
        items = p.enter().separated(parse_meta_item, recovers=False)
    elif p.eat("="):
        value = _parse_literal(p)
    return ast.MetaItem(p.since(start), name, value, items)


def _is_literal(tree: TokenTree) -> bool:
    token = peel_invisible(tree)
    return token.kind == LITERAL or token.text in ("true", "false")


def _parse_literal(p: Parser) -> Literal:
    if not _is_literal(p.tok):
        raise p.unexpected("a literal")
    token = peel_invisible(p.bump())
    value = literals.decode(token.text)
    if value.suffix or value.kind is LitKind.ERROR:
        raise failure(token.span, "a literal in an attribute must be well formed, with no suffix")
    return value
