"""Function items, and the parameter lists that function pointer types share with them."""

from limonite.base.operators import LitKind
from limonite.base.span import Ident, Span
from limonite.syntax import ast, errors, literals
from limonite.syntax.parser import attributes, exprs, generics, patterns, statements, types
from limonite.syntax.parser.cursor import ParseError, Parser, failure
from limonite.syntax.tokens import IDENT, LIFETIME, LITERAL, Group, TokenTree, peel_invisible

_QUALIFIERS = frozenset({"const", "async", "unsafe", "safe", "extern"})


def is_abi(tree: TokenTree) -> bool:
    return peel_invisible(tree).kind == LITERAL


def at_function(p: Parser) -> bool:
    """Whether `fn` comes next, perhaps after qualifiers."""
    distance, tree = 0, p.tok
    while tree.text in _QUALIFIERS:
        distance += 2 if tree.text == "extern" and is_abi(p.peek(distance + 1)) else 1
        tree = p.peek(distance)
    return tree.text == "fn"


def parse_extern(p: Parser) -> str | None:
    """The ABI of an `extern "abi"`, if that comes next."""
    if not p.eat("extern"):
        return None
    if not is_abi(p.tok):
        return "C"
    token = peel_invisible(p.bump())
    abi = literals.decode(token.text)
    if abi.kind is not LitKind.STR:
        raise failure(token.span, "an ABI is named by a string")
    return str(abi.value)


def parse_safety(p: Parser) -> ast.Safety:
    return ast.Safety(p.bump().text) if p.tok.text in ("unsafe", "safe") else ast.Safety.DEFAULT


def parse_function(
    p: Parser,
    start: Span,
    attrs: list[ast.Attribute],
    vis: ast.Visibility | None,
    context: ast.ItemContext | None,
) -> ast.Fn:
    sig = ast.FnSig(p.tok.span, [], None)
    if p.tok.text != "fn":
        sig.is_const = p.eat("const")
        if p.tok.text == "async" and p.edition() < 2018:
            p.cx.sink.emit(errors.async_in_2015(p.tok.span))
        sig.is_async = p.eat("async")
        sig.safety = parse_safety(p)
        sig.abi = parse_extern(p)
    need_names = context is not ast.ItemContext.TRAIT or p.edition() >= 2018
    p.expect("fn")
    ident = p.ident()
    params = generics.parse_generics(p)
    if p.tok.text in ("{", "->"):
        fault = p.omission("`(`")
        fault.diagnostic.fix("a function always lists its parameters", p.previous.span.end(), "()")
        raise fault
    parse_params(p, sig, need_names)
    dots = sig.variadic
    if dots and dots.span == dots.ty.span and need_names and context is not ast.ItemContext.FOREIGN:
        p.cx.sink.emit(errors.unnamed_varargs(dots.span))
    if p.eat("->"):
        sig.output = types.parse_type(p)
    sig.span = p.since(sig.span)
    while p.tok.text in ("contract_requires", "contract_ensures"):
        p.refuse(p.bump().span, "contracts_internals", "a contract")
        exprs.parse_primary(p, False)
    generics.parse_where_clause(p, params)
    body = _parse_body(p, attrs, context in (ast.ItemContext.TRAIT, ast.ItemContext.FOREIGN))
    return ast.Fn(p.since(start), attrs, vis, ident, params, sig, body)


def _parse_body(
    p: Parser, attrs: list[ast.Attribute], is_optional: bool
) -> ast.Block | ast.LazyBlock | None:
    group = p.tok
    if type(group) is not Group or group.text not in ("{", "$block"):
        if is_optional:
            p.expect_semicolon("`{` or `;`")
        elif not p.eat(";"):
            raise p.unexpected("`{` or `;`")
        return None
    if not p.cx.library:
        return statements.parse_block(p, attrs)
    p.bump()
    return ast.LazyBlock(group.span, group)


def parse_params(p: Parser, sig: ast.FnSig, need_names: bool) -> None:
    """Reads `(params)` into `sig`."""
    inner = p.enter("(")
    while not inner.at_end:
        attrs = attributes.parse_outer_attributes(inner)
        if _at_self(inner):
            if sig.params:
                raise failure(inner.here(), "`self` must be the first parameter")
            sig.has_self = True
            sig.params.append(_parse_self(inner, attrs))
        elif inner.tok.text == "*" and "self" in (inner.peek().text, inner.peek(2).text):
            raise failure(inner.here(), "`self` cannot be passed by raw pointer")
        else:
            _parse_param(inner, attrs, sig, need_names)
        inner.end_element()


def _at_self(p: Parser) -> bool:
    text = p.tok.text
    distance = 0
    if text == "&":
        distance = 2 if p.peek().kind == LIFETIME else 1
    elif text != "self" and text != "mut":
        return False
    if distance and p.peek(distance).text == "pin":
        distance += 2
    elif p.peek(distance).text == "mut":
        distance += 1
    return p.peek(distance).text == "self" and p.peek(distance + 1).text != "::"


def _parse_self(p: Parser, attrs: list[ast.Attribute]) -> ast.Param:
    start = p.tok.span
    borrowed = p.eat("&")
    lifetime = generics.parse_lifetime(p) if p.tok.kind == LIFETIME else None
    is_pinned = types.refuse_pin(p)
    mutable = p.eat("mut")
    name = Ident("self", p.bump().span)
    span = p.since(start)
    ty: ast.Ty = ast.ImplicitSelfTy(name.span)
    if is_pinned:
        ty = ast.ErrorTy(span)
    elif borrowed:
        ty = ast.RefTy(span, lifetime, mutable, ty)
    elif p.eat(":"):
        ty = types.parse_type(p)
    pat = ast.IdentPat(span, name, False, mutable and not borrowed)
    return ast.Param(p.since(start), attrs, pat, ty)


def _at_named_param(p: Parser) -> bool:
    if p.tok.text in ("$pat", "$pat_param"):
        return p.peek().text == ":"
    distance = 1 if p.tok.text in ("&", "&&", "mut") else 0
    return p.peek(distance).kind == IDENT and p.peek(distance + 1).text == ":"


def _parse_param(p: Parser, attrs: list[ast.Attribute], sig: ast.FnSig, need_name: bool) -> None:
    if (earlier := sig.variadic) is not None:
        earlier.ty, sig.variadic = (
            ast.ErrorTy(earlier.span, "`...` must be the last parameter"),
            None,
        )
        sig.params.append(earlier)
    start = p.tok.span
    pat: ast.Pat
    if p.tok.text != "..." and (need_name or _at_named_param(p)):
        pat = patterns.parse_pattern_before_type(p)
        if p.tok.text != ":":
            raise _untyped_param(p, pat)
        p.bump()
    elif p.tok.text == "(" and p.peek().text == ":":
        raise ParseError(errors.pattern_without_body(start))
    else:
        pat = ast.WildPat(start)
    if p.eat("..."):
        sig.variadic = ast.Param(p.since(start), attrs, pat, ast.InferTy(p.previous.span))
    else:
        ty = types.parse_type(p)
        sig.params.append(ast.Param(p.since(start), attrs, pat, ty))


def _untyped_param(p: Parser, pat: ast.Pat) -> ParseError:
    fault = p.unexpected("`:`")
    if type(pat) is ast.IdentPat and p.peek().text in (",", "") and p.is_name(p.tok):
        swapped = f"{p.tok.text}: {pat.ident.name}"
        advice = "a parameter is written `name: Type`"
        fault.diagnostic.suggest(advice, pat.span.to(p.tok.span), swapped)
    elif p.at_end or p.tok.text in (",", "<"):
        fault.diagnostic.help("every parameter has a name and a type, as in `name: Type`")
    return fault
