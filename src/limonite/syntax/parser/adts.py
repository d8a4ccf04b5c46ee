"""Structs, unions and enums, and visibility, which their fields share with items."""

from limonite.base.span import Span
from limonite.syntax import ast, errors
from limonite.syntax.parser import attributes, exprs, generics, paths, types
from limonite.syntax.parser.cursor import ParseError, Parser, failure
from limonite.syntax.tokens import DOC, IDENT, Group


def parse_visibility(p: Parser, before_type: bool = False) -> ast.Visibility | None:
    """`before_type` is for a tuple's field, where `pub (A, B)` is `pub` and then a type."""
    first = p.tok
    if first.text != "pub":
        return p.whole_group(parse_visibility) if first.text == "$vis" else None
    p.bump()
    group = p.tok
    if type(group) is not Group or group.text != "(":
        return ast.Visibility(first.span)
    words = [tree.text for tree in group.trees]
    if words[:1] == ["in"] or words in (["crate"], ["self"], ["super"]):
        inner = p.enter()
        inner.eat("in")
        path = paths.parse_module_path(inner)
        inner.expect_end("`)`")
        return ast.Visibility(p.since(first.span), path)
    if not before_type:
        inner = p.enter()
        path = paths.parse_module_path(inner)
        inner.expect_end("`)`")
        p.cx.sink.emit(errors.unknown_restriction(path.span))
    return ast.Visibility(first.span)


def parse_struct(
    p: Parser, start: Span, attrs: list[ast.Attribute], vis: ast.Visibility | None
) -> ast.Item:
    p.bump()
    ident = p.ident()
    params = generics.parse_generics(p)
    if p.tok.text != "(":
        generics.parse_where_clause(p, params)
    shape, fields = _parse_fields(p)
    if shape is ast.Shape.TUPLE:
        generics.parse_where_clause(p, params)
    if shape is ast.Shape.UNIT and p.tok.text != ";":
        raise p.unexpected("`{`, `(` or `;`")
    if shape is not ast.Shape.NAMED:
        p.expect_semicolon()
    return ast.Struct(p.since(start), attrs, vis, ident, params, shape, fields)


def parse_union(
    p: Parser, start: Span, attrs: list[ast.Attribute], vis: ast.Visibility | None
) -> ast.Item | None:
    if not p.is_name(p.peek()):
        return None
    p.bump()
    ident = p.ident()
    params = generics.parse_generics(p)
    generics.parse_where_clause(p, params)
    fields = p.enter("{").separated(_parse_named_field)
    return ast.Union(p.since(start), attrs, vis, ident, params, fields)


def parse_enum(
    p: Parser, start: Span, attrs: list[ast.Attribute], vis: ast.Visibility | None
) -> ast.Item:
    p.bump()
    ident = p.ident()
    params = generics.parse_generics(p)
    generics.parse_where_clause(p, params)
    variants = p.enter("{").separated(_parse_variant)
    return ast.Enum(p.since(start), attrs, vis, ident, params, variants)


def _parse_member_attributes(p: Parser) -> list[ast.Attribute]:
    attrs = attributes.parse_outer_attributes(p)
    if p.at_end and p.previous.kind == DOC:
        raise ParseError(errors.documents_nothing(p.previous.span))
    return attrs


def _parse_variant(p: Parser) -> ast.Variant:
    attrs = _parse_member_attributes(p)
    vis = parse_visibility(p)
    ident = p.ident()
    shape, fields = _parse_fields(p)
    discriminant = exprs.parse_anon_const(p) if p.eat("=") else None
    return ast.Variant(p.since(ident.span), attrs, vis, ident, shape, fields, discriminant)


def _parse_fields(p: Parser) -> tuple[ast.Shape, list[ast.FieldDef]]:
    if p.tok.text == "{":
        return ast.Shape.NAMED, p.enter().separated(_parse_named_field)
    if p.tok.text == "(":
        return ast.Shape.TUPLE, p.enter().separated(_parse_tuple_field)
    return ast.Shape.UNIT, []


def _parse_named_field(p: Parser) -> ast.FieldDef:
    attrs = _parse_member_attributes(p)
    vis = parse_visibility(p)
    if p.tok.text == "unsafe" and p.is_name(p.peek()):
        p.refuse(p.bump().span, "unsafe_fields", "an `unsafe` field")
    ident = p.ident()
    p.expect(":")
    ty = types.parse_type(p)
    if p.eat("="):
        p.refuse(exprs.parse_expr(p).span, "default_field_values", "a default for a field")
    if p.tok.kind == DOC:
        fault = ParseError(errors.documents_nothing(p.tok.span))
        fault.diagnostic.help("a doc comment comes before its field, and after a `,`")
        raise fault
    if p.tok.text in ("#", "pub") or p.tok.kind == IDENT:
        gap = p.previous.span.end()
        fault = failure(gap, "expected `,` after this field")
        fault.diagnostic.suggest("add `,` here", gap, ",")
        raise fault
    return ast.FieldDef(p.since((vis or ident).span), attrs, vis, ident, ty)


def _parse_tuple_field(p: Parser) -> ast.FieldDef:
    attrs = _parse_member_attributes(p)
    vis = parse_visibility(p, before_type=True)
    ty = types.parse_type(p)
    return ast.FieldDef(p.since((vis or ty).span), attrs, vis, None, ty)
