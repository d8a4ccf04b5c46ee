"""Paths, their generic arguments, and macro calls.

Invariant: in an expression or pattern, generic arguments need `::` before them; in a type they
need not, and in a module path there are none.
"""

from limonite.base.span import Ident
from limonite.syntax import ast
from limonite.syntax.parser import exprs, generics, types
from limonite.syntax.parser.cursor import MAYBE_RESERVED, ParseError, Parser, failure, unstable
from limonite.syntax.tokens import (
    CLOSERS,
    IDENT,
    LIFETIME,
    LITERAL,
    PATH_KEYWORDS,
    Group,
    TokenTree,
    name_of,
)

_ARGUMENT_OPENERS = frozenset({"<", "<<", "<-", "("})
_CONSTANT_STARTS = frozenset(
    {"{", "-", "true", "false", "$block", "$expr", "$expr_2021", "$literal"}
)


def starts_path(p: Parser, tree: TokenTree) -> bool:
    """Whether `tree` starts a path that has no `<T>::` in front."""
    return p.is_name(tree) or tree.text in PATH_KEYWORDS or tree.text in ("::", "$path")


def parse_path(p: Parser, in_type: bool = True) -> ast.Path:
    start = p.tok
    if start.kind != IDENT:
        if start.text in ("$path", "$ty"):
            return _parse_passed_path(p)
        p.eat("::")
    segments = [parse_segment(p, in_type)]
    while p.tok.text == "::" and p.peek().text not in ("{", "*"):
        p.bump()
        segments.append(parse_segment(p, in_type))
    return ast.Path(p.since(start.span), segments, start.text == "::")


def _parse_passed_path(p: Parser) -> ast.Path:
    fragment = p.tok
    try:
        return p.whole_group(parse_path)
    except ParseError:
        raise failure(fragment.span, "expected a path, but this type is not one") from None


def parse_module_path(p: Parser) -> ast.Path:
    """A path in a `use`, a visibility, an attribute or a macro call. Stops at `::{` and `::*`."""
    path = parse_path(p, False)
    for segment in path.segments:
        if segment.args is not None:
            raise failure(segment.args.span, "this path cannot have generic arguments")
    return path


def parse_qualified_path(p: Parser, in_type: bool) -> tuple[ast.QSelf, ast.Path]:
    """`<T as Trait>::rest` or `<T>::rest`."""
    start = p.tok.span
    p.eat_first("<")
    p.descend()
    ty = types.parse_type(p)
    path = parse_path(p) if p.eat("as") else ast.Path(start, [])
    p.depth -= 1
    if not p.eat_first(">"):
        raise p.unexpected("`>`")
    qself = ast.QSelf(p.since(start), ty, len(path.segments))
    p.expect("::")
    path.segments.append(parse_segment(p, in_type))
    while p.eat("::"):
        path.segments.append(parse_segment(p, in_type))
    path.span = p.since(start)
    return qself, path


def parse_segment(p: Parser, in_type: bool) -> ast.PathSegment:
    tok = p.tok
    name = tok.text
    if tok.kind != IDENT or (
        name in MAYBE_RESERVED and name not in PATH_KEYWORDS and not p.is_name(tok)
    ):
        raise p.not_a_name()
    p.bump()
    span = tok.span
    ident = Ident(name_of(tok) if "#" in name else name, span)
    following = p.tok.text
    if following == "::" and p.peek().text in _ARGUMENT_OPENERS:
        p.bump()
    elif not in_type or following not in _ARGUMENT_OPENERS:
        return ast.PathSegment(span, ident)
    p.descend()
    args = _parse_paren_args(p) if p.tok.text == "(" else _parse_angle_args(p)
    p.depth -= 1
    return ast.PathSegment(span, ident, args)


def _parse_paren_args(p: Parser) -> ast.ParenArgs:
    start = p.tok.span
    inner = p.enter()
    if inner.tok.text == "..":
        raise unstable(start, "return_type_notation", "naming a method's return type")
    inputs = inner.separated(types.parse_type)
    output = types.parse_type(p, allow_plus=False) if p.eat("->") else None
    return ast.ParenArgs(p.since(start), inputs, output)


def _parse_angle_args(p: Parser) -> ast.AngleArgs:
    start = p.tok.span
    p.eat_first("<")
    args = []
    while not p.eat_first(">"):
        args.append(_parse_generic_arg(p))
        if not p.eat(",") and not p.tok.text.startswith(">"):
            fault = p.unexpected("`,` or `>`")
            if p.tok.text in ("+", "-", "*", "/", "%"):
                fault.diagnostic.help("an expression as a generic argument needs braces around it")
            raise fault
    return ast.AngleArgs(p.since(start), args)


def _parse_generic_arg(p: Parser) -> ast.Lifetime | ast.Ty | ast.AnonConst | ast.AssocConstraint:
    if p.tok.kind == LIFETIME and p.peek().text != "+":
        return generics.parse_lifetime(p)
    term = _parse_term(p)
    if p.tok.text not in ("=", ":") or type(term) is not ast.PathTy:
        return term
    if term.qself is not None or len(term.path.segments) > 1:
        raise failure(term.span, "only a plain name can be constrained here")
    name = term.path.segments[0]
    if type(name.args) is ast.ParenArgs:
        raise failure(term.span, "an associated type takes its arguments in `<...>`")
    if p.bump().text == "=":
        value = _parse_term(p)
        return ast.AssocConstraint(p.since(term.span), name.ident, name.args, value, [])
    bounds = generics.parse_bounds(p)
    return ast.AssocConstraint(p.since(term.span), name.ident, name.args, None, bounds)


def _parse_term(p: Parser) -> ast.Ty | ast.AnonConst:
    is_block = p.tok.text == "const" and p.peek().text == "{"
    if p.tok.kind == LITERAL or p.tok.text in _CONSTANT_STARTS or is_block:
        return parse_const_arg(p)
    return types.parse_type(p)


def parse_const_arg(p: Parser) -> ast.AnonConst:
    """A block, a literal or a name: nothing that a `>` could be part of."""
    if p.tok.text == "-":
        value = exprs.parse_signed_literal(p)
    else:
        value = exprs.parse_primary(p, False)
        if type(value) is ast.ConstBlockExpr:
            p.refuse(value.span, "min_generic_const_args", "a `const` block as an argument")
        elif not _needs_no_braces(value):
            p.report_ungrouped(value.span, "this constant argument is not a lone name", "{}")
    return ast.AnonConst(value.span, value)


def _needs_no_braces(value: ast.Expr) -> bool:
    if type(value) is ast.PathExpr:
        return value.qself is None and len(value.path.segments) == 1
    if type(value) is ast.UnaryExpr:
        return type(value.operand) is ast.LitExpr
    return isinstance(value, ast.LitExpr | ast.BlockExpr | ast.AttributedExpr | ast.ErrorExpr)


def parse_macro_call(p: Parser, path: ast.Path) -> ast.MacroCall:
    """The `!(...)` after `path`."""
    p.expect("!")
    args = p.tok
    if type(args) is not Group or args.text not in CLOSERS:
        raise p.unexpected("`(`, `[` or `{`")
    p.bump()
    for segment in path.segments:
        if segment.args is not None:
            p.report(segment.args.span, "a macro's path cannot have generic arguments")
    return ast.MacroCall(p.since(path.span), path, args)
