"""Types.

Invariant: where `allow_plus` is false (after `&`, `as` and the `->` of a function type), a `+`
belongs to whatever surrounds the type.
"""

from collections.abc import Callable

from limonite.base.span import Span
from limonite.syntax import ast, errors
from limonite.syntax.parser import exprs, functions, generics, paths
from limonite.syntax.parser.cursor import ParseError, Parser
from limonite.syntax.tokens import IDENT, LIFETIME, PATH_KEYWORDS, TokenTree, is_reserved


def can_begin_type(tree: TokenTree, edition: int) -> bool:
    text = tree.text
    if text in _BY_FIRST_TOKEN or text in PATH_KEYWORDS or text in ("::", "$path", "typeof"):
        return True
    return tree.kind == LIFETIME or (tree.kind == IDENT and not is_reserved(tree, edition))


def parse_type(p: Parser, allow_plus: bool = True) -> ast.Ty:
    parse = _BY_FIRST_TOKEN.get(p.tok.text)
    if parse is None:
        return _parse_path_type(p, allow_plus)
    p.descend()
    ty = parse(p, allow_plus)
    p.depth -= 1
    if allow_plus and p.tok.text == "+" and p.previous.text != "$ty":
        raise _not_a_bound(ty)
    return ty


def _not_a_bound(ty: ast.Ty) -> ParseError:
    fault = ParseError(errors.not_a_bound(ty.span))
    if isinstance(ty, ast.RefTy | ast.PtrTy | ast.FnPtrTy):
        fault.diagnostic.help("put parentheses around the bounds, as in `&(dyn A + B)`")
    return fault


def _parse_path_type(p: Parser, allow_plus: bool) -> ast.Ty:
    if not paths.starts_path(p, p.tok):
        if p.tok.kind == LIFETIME and p.peek().text == "+":
            return _parse_bare_bounds(p, allow_plus)
        if p.tok.text == "...":
            raise ParseError(errors.misplaced_dots(p.tok.span))
        if p.tok.text == "typeof":
            raise ParseError(errors.reserved_typeof(p.tok.span))
        raise p.unexpected("a type")
    path = paths.parse_path(p)
    following = p.tok.text
    if following == "!":
        call = paths.parse_macro_call(p, path)
        ty = ast.MacroTy(call.span, call)
        if allow_plus and p.tok.text == "+":
            raise _not_a_bound(ty)
        return ty
    if following == "fn" and p.previous.text == "safe":
        p.report(path.span, "a function pointer type cannot be `safe`")
        return _parse_fn_pointer(p, allow_plus)
    if following == "+" and allow_plus:
        return _finish_bare_bounds(p, ast.TraitBound(path.span, [], path), True)
    return ast.PathTy(path.span, None, path)


def _parse_bare_bounds(p: Parser, allow_plus: bool) -> ast.Ty:
    start = p.tok.span
    bounds = generics.parse_bounds(p, allow_plus)
    return ast.DynTy(p.since(start), bounds, False)


def _finish_bare_bounds(p: Parser, first: ast.Bound, allow_plus: bool) -> ast.Ty:
    """A trait object without `dyn`, of which one bound has been read."""
    rest = generics.parse_bounds(p) if allow_plus and p.eat("+") else []
    return ast.DynTy(p.since(first.span), [first, *rest], False)


def _parse_qualified(p: Parser, allow_plus: bool) -> ast.Ty:
    qself, path = paths.parse_qualified_path(p, True)
    return ast.PathTy(path.span, qself, path)


def _parse_tuple(p: Parser, allow_plus: bool) -> ast.Ty:
    inner = p.enter()
    elements = inner.separated(parse_type)
    if len(elements) != 1 or inner.previous.text == ",":
        return ast.TupleTy(inner.span, elements)
    ty = elements[0]
    if allow_plus and p.tok.text == "+":
        if type(ty) is ast.PathTy and ty.qself is None:
            return _finish_bare_bounds(p, ast.TraitBound(inner.span, [], ty.path), True)
        if type(ty) is ast.DynTy and not ty.has_dyn and len(ty.bounds) == 1:
            if inner.previous.text != "+":
                return _finish_bare_bounds(p, ty.bounds[0], True)
    return ast.ParenTy(inner.span, ty)


def _parse_array(p: Parser, allow_plus: bool) -> ast.Ty:
    inner = p.enter()
    element = parse_type(inner)
    if inner.at_end:
        return ast.SliceTy(inner.span, element)
    if not inner.eat(";"):
        raise inner.unexpected("`;` or `]`")
    length = exprs.parse_anon_const(inner)
    inner.expect_end("`]`")
    return ast.ArrayTy(inner.span, element, length)


def _parse_reference(p: Parser, allow_plus: bool) -> ast.Ty:
    start = p.tok.span
    p.eat_first("&")
    lifetime = generics.parse_lifetime(p) if p.tok.kind == LIFETIME else None
    is_pinned = refuse_pin(p)
    mutable = p.eat("mut")
    target = parse_type(p, False)
    span = p.since(start)
    return ast.ErrorTy(span) if is_pinned else ast.RefTy(span, lifetime, mutable, target)


def refuse_pin(p: Parser) -> bool:
    """Steps over the `pin const` or `pin mut` that may follow `&` or `ref`."""
    if p.tok.text != "pin" or p.peek().text not in ("mut", "const"):
        return False
    p.refuse(p.bump().span, "pin_ergonomics", "a `pin` reference")
    p.bump()
    return True


def _parse_pointer(p: Parser, allow_plus: bool) -> ast.Ty:
    start = p.bump().span
    mutable = p.eat("mut")
    if not mutable and not p.eat("const"):
        p.report(start, "a raw pointer is `*const` or `*mut`")
    target = parse_type(p, False)
    return ast.PtrTy(p.since(start), mutable, target)


def _parse_higher_ranked(p: Parser, allow_plus: bool) -> ast.Ty:
    start = p.tok.span
    binder = generics.parse_binder(p)
    if p.tok.text in ("fn", "unsafe", "extern"):
        return _finish_fn_pointer(p, start, binder)
    path = paths.parse_path(p)
    return _finish_bare_bounds(p, ast.TraitBound(p.since(start), binder, path), allow_plus)


def _parse_fn_pointer(p: Parser, allow_plus: bool) -> ast.Ty:
    return _finish_fn_pointer(p, p.tok.span, [])


def _finish_fn_pointer(p: Parser, start: Span, binder: list[ast.GenericParam]) -> ast.Ty:
    unsafe = p.eat("unsafe")
    if unsafe and p.tok.text == "<":
        p.refuse(start, "unsafe_binders", "an `unsafe<..>` type")
        generics.parse_generics(p)
        parse_type(p)
        return ast.ErrorTy(p.since(start))
    abi = functions.parse_extern(p)
    p.expect("fn")
    sig = ast.FnSig(start, [], None)
    functions.parse_params(p, sig, need_names=False)
    output = parse_type(p, False) if p.eat("->") else None
    return ast.FnPtrTy(p.since(start), binder, unsafe, abi, sig.params, sig.variadic, output)


def _parse_dyn(p: Parser, allow_plus: bool) -> ast.Ty:
    if p.edition() < 2018:
        # Still an ordinary name, unless what follows can only be a bound.
        after = p.peek()
        is_bound = paths.starts_path(p, after) and after.text != "::"
        if not (is_bound or after.kind == LIFETIME or after.text in ("?", "for", "(")):
            return _parse_path_type(p, allow_plus)
    start = p.tok.span
    bounds = _parse_keyword_bounds(p, allow_plus)
    return ast.DynTy(p.since(start), bounds)


def _parse_impl(p: Parser, allow_plus: bool) -> ast.Ty:
    start = p.tok.span
    bounds = _parse_keyword_bounds(p, allow_plus)
    return ast.ImplTy(p.since(start), bounds)


def _parse_keyword_bounds(p: Parser, allow_plus: bool) -> list[ast.Bound]:
    start = p.bump().span
    bounds = generics.parse_bounds(p)
    if not allow_plus and (len(bounds) > 1 or p.previous.text == "+"):
        p.report(p.since(start), "a `+` here is ambiguous; put parentheses around this type")
    return bounds


_BY_FIRST_TOKEN: dict[str, Callable[[Parser, bool], ast.Ty]] = {
    "$ty": lambda p, _: p.whole_group(parse_type),
    "!": lambda p, _: ast.NeverTy(p.bump().span),
    "_": lambda p, _: ast.InferTy(p.bump().span),
    "(": _parse_tuple,
    "[": _parse_array,
    "&": _parse_reference,
    "&&": _parse_reference,
    "*": _parse_pointer,
    "<": _parse_qualified,
    "<<": _parse_qualified,
    "?": _parse_bare_bounds,
    "dyn": _parse_dyn,
    "impl": _parse_impl,
    "for": _parse_higher_ranked,
    "fn": _parse_fn_pointer,
    "unsafe": _parse_fn_pointer,
    "extern": _parse_fn_pointer,
}
