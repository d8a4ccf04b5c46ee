"""Generic parameters, bounds and `where` clauses."""

from limonite.base.span import Ident
from limonite.syntax import ast
from limonite.syntax.gates import CONST_TRAITS
from limonite.syntax.parser import attributes, paths, types
from limonite.syntax.parser.cursor import Parser, failure
from limonite.syntax.tokens import (
    DOC,
    IDENT,
    LIFETIME,
    Group,
    Token,
    TokenTree,
    is_reserved,
    name_of,
)

_BOUND_STARTS = frozenset({"(", "?", "!", "~", "for", "const", "async", "use"})


def parse_lifetime(p: Parser) -> ast.Lifetime:
    tok = p.bump()
    if tok.text not in ("'static", "'_"):
        if is_reserved(Token(IDENT, tok.text[1:], tok.span), p.cx.edition):
            p.report(tok.span, "a keyword cannot name a lifetime or a label")
    return ast.Lifetime(tok.span, name_of(tok))


def parse_generics(p: Parser) -> ast.Generics:
    """`<params>`, if it is there."""
    if p.tok.text != "<":
        return ast.Generics(p.previous.span.end(), [], [])
    start = p.tok.span
    params = _parse_params(p)
    return ast.Generics(p.since(start), params, [])


def at_generic_params(p: Parser, distance: int = 0) -> bool:
    """Tells `<T> ...` from `<T as Trait>::Name`, that many trees ahead."""
    if (p.peek(distance) if distance else p.tok).text != "<":
        return False
    first = p.peek(distance + 1)
    if first.text in (">", "#", "const") or first.kind == DOC:
        return True
    return first.kind in (IDENT, LIFETIME) and p.peek(distance + 2).text in (">", ",", ":", "=")


def parse_binder(p: Parser) -> list[ast.GenericParam]:
    """`for<params>`, if it is there."""
    return _parse_params(p) if p.eat("for") else []


def _parse_params(p: Parser) -> list[ast.GenericParam]:
    p.expect("<")
    p.descend()
    params = []
    while not p.eat_first(">"):
        params.append(_parse_param(p))
        if not p.eat(",") and not p.tok.text.startswith(">"):
            raise p.unexpected("`,` or `>`")
    p.depth -= 1
    return params


def _parse_param(p: Parser) -> ast.GenericParam:
    attrs = attributes.parse_outer_attributes(p)
    start = p.tok.span
    if attrs and p.tok.text.startswith(">"):
        raise failure(attrs[0].span, "expected a generic parameter after this attribute")
    if p.tok.kind == LIFETIME:
        ident = Ident(parse_lifetime(p).name, start)
        bounds = _parse_lifetime_bounds(p) if p.eat(":") else []
        return ast.LifetimeParam(p.since(start), attrs, ident, bounds)
    if p.eat("const"):
        ident = p.ident()
        p.expect(":")
        ty = types.parse_type(p)
        value = paths.parse_const_arg(p) if p.eat("=") else None
        return ast.ConstParam(p.since(start), attrs, ident, ty, value)
    ident = p.ident()
    bounds = parse_bounds(p) if p.eat(":") else []
    default = types.parse_type(p) if p.eat("=") else None
    return ast.TypeParam(p.since(start), attrs, ident, bounds, default)


def _parse_lifetime_bounds(p: Parser) -> list[ast.Bound]:
    bounds: list[ast.Bound] = []
    while p.tok.kind == LIFETIME:
        bounds.append(parse_lifetime(p))
        if not p.eat_first("+"):
            break
    return bounds


def parse_where_clause(p: Parser, generics: ast.Generics) -> None:
    """Adds the clause, if there is one, to `generics`."""
    if not p.eat("where"):
        return
    if at_generic_params(p):
        raise failure(p.tok.span, "a `where` clause cannot have parameters; is `for` missing?")
    _parse_predicates(p, generics)


def _parse_predicates(p: Parser, generics: ast.Generics) -> None:
    while True:
        if p.tok.text == "#":
            for attribute in attributes.parse_outer_attributes(p):
                p.refuse(attribute.span, "where_clause_attrs", "an attribute in a `where` clause")
            _parse_predicates(p, ast.Generics(p.tok.span, [], []))  # it may be disabled
            return
        start = p.tok.span
        if p.tok.kind == LIFETIME and p.peek().text != "+":
            lifetime = parse_lifetime(p)
            p.expect(":")
            bounds = _parse_lifetime_bounds(p)
            generics.predicates.append(ast.LifetimePredicate(p.since(start), lifetime, bounds))
        elif types.can_begin_type(p.tok, p.cx.edition):
            binder = parse_binder(p)
            ty = types.parse_type(p)
            if p.tok.text in ("=", "=="):
                raise failure(p.since(start), "a `where` clause cannot say that types are equal")
            p.expect(":")
            bounds = parse_bounds(p)
            generics.predicates.append(ast.BoundPredicate(p.since(start), binder, ty, bounds))
        else:
            return
        if not p.eat(","):
            return


def _is_maybe_const(tree: TokenTree) -> bool:
    """Whether `tree` is `[const]`."""
    if type(tree) is not Group or tree.text != "[":
        return False
    return len(tree.trees) == 1 and tree.trees[0].text == "const"


def parse_bounds(p: Parser, allow_plus: bool = True) -> list[ast.Bound]:
    """There may be none, and a `+` may trail."""
    bounds = []
    while (
        paths.starts_path(p, p.tok)
        or p.tok.kind == LIFETIME
        or p.tok.text in _BOUND_STARTS
        or _is_maybe_const(p.tok)
    ):
        bounds.append(_parse_bound(p))
        if not allow_plus or not p.eat_first("+"):
            break
    return bounds


def _parse_bound(p: Parser) -> ast.Bound:
    start = p.tok.span
    if p.tok.kind == LIFETIME:
        return parse_lifetime(p)
    if p.tok.text == "(":
        inner = p.enter()
        if inner.tok.text == "(":
            p.report(inner.tok.span, "a bound can have only one pair of parentheses")
        bound = _parse_bound(inner)
        inner.expect_end()
        if type(bound) is not ast.TraitBound:
            p.report(start, "only a trait bound can be in parentheses")
        return bound
    if p.eat("use"):
        return _parse_use_bound(p)
    binder = parse_binder(p)
    constness = ""
    if _is_maybe_const(p.tok) or (p.tok.text == "~" and p.peek().text == "const"):
        p.eat("~")
        p.bump()
        constness = "[const]"
    elif p.eat("const"):
        constness = "const"
    is_async = p.tok.text == "async" and p.edition() >= 2018 and p.eat("async")
    polarity = p.bump().text if p.tok.text in ("?", "!") else ""
    if polarity and (binder or constness or is_async):
        raise failure(p.previous.span, f"a `{polarity}` bound cannot have other modifiers")
    path = paths.parse_path(p)
    if constness:
        p.gate(p.since(start), CONST_TRAITS, f"a `{constness}` bound")
    elif is_async:
        p.gate(p.since(start), "async_trait_bounds", "an `async` bound")
    elif polarity == "!":
        p.report(p.since(start), "negative bounds are not supported")
    return ast.TraitBound(p.since(start), binder, path, polarity, constness, is_async)


def _parse_use_bound(p: Parser) -> ast.UseBound:
    start = p.previous.span
    p.expect("<")
    args: list[ast.Lifetime | ast.Path] = []
    while not p.eat_first(">"):
        if p.tok.kind == LIFETIME:
            args.append(parse_lifetime(p))
        else:
            name = Ident("Self", p.bump().span) if p.tok.text == "Self" else p.ident()
            args.append(ast.simple_path(name.span, name.name))
        if not p.eat(",") and not p.tok.text.startswith(">"):
            raise p.unexpected("`,` or `>`")
    return ast.UseBound(p.since(start), args)
