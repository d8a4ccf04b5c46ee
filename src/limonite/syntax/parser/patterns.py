"""Patterns.

Invariant: a lone name is always an `IdentPat`; only name resolution knows whether it binds.
"""

from collections.abc import Callable

from limonite.base.span import Ident, Span
from limonite.syntax import ast, errors
from limonite.syntax.parser import attributes, exprs, paths, types
from limonite.syntax.parser.cursor import ParseError, Parser, failure, unstable
from limonite.syntax.tokens import IDENT, LITERAL, name_of

_RANGE_OPERATORS = frozenset({"..", "..=", "..."})
_LITERAL_STARTS = frozenset({"-", "true", "false", "$literal", "$expr", "$expr_2021"})
_AFTER_PATH = _RANGE_OPERATORS | {"::", "(", "{", "!"}


def parse_pattern(p: Parser) -> ast.Pat:
    """A pattern that may have alternatives, and a leading `|`."""
    start = p.tok.span
    p.eat("|")
    first = parse_single_pattern(p)
    if p.tok.text != "|":
        return first
    alternatives = [first]
    while p.eat("|"):
        if p.at_end or p.tok.text in ("=>", "if", "=", ":", ","):
            p.report(p.previous.span, "a pattern cannot end with `|`")
            break
        alternatives.append(parse_single_pattern(p))
    return ast.OrPat(p.since(start), alternatives) if len(alternatives) > 1 else first


def _parse_element(p: Parser) -> ast.Pat:
    """A pattern within brackets."""
    pat = parse_pattern(p)
    if p.eat("if"):
        p.refuse(exprs.parse_expr(p).span, "guard_patterns", "a guard within a pattern")
    return pat


def parse_pattern_before_type(p: Parser) -> ast.Pat:
    """That of a `let` or a parameter, whose alternatives need parentheses."""
    start = p.tok
    pat = parse_pattern(p)
    if start.text == "|" or type(pat) is ast.OrPat:
        p.report_ungrouped(p.since(start.span), "alternatives are not allowed here")
    return pat


def parse_single_pattern(p: Parser) -> ast.Pat:
    """A pattern with no `|` outside brackets."""
    tok = p.tok
    parse = _BY_FIRST_TOKEN.get(tok.text)
    if parse is not None:
        p.descend()
        pat = parse(p)
        p.depth -= 1
        return pat
    if p.is_name(tok) and p.peek().text not in _AFTER_PATH:
        return _finish_binding(p, tok.span, False, False)
    if tok.kind == LITERAL or tok.text in _LITERAL_STARTS:
        value = exprs.parse_signed_literal(p)
        if p.tok.text in _RANGE_OPERATORS:
            return _finish_range(p, tok.span, value)
        return ast.LitPat(value.span, value)
    if tok.text in ("<", "<<"):
        return _finish_path_pattern(p, *paths.parse_qualified_path(p, False))
    if paths.starts_path(p, tok):
        return _finish_path_pattern(p, None, paths.parse_path(p, False))
    if tok.kind == IDENT and p.peek().text in ("=", ":"):
        raise p.not_a_name()
    if tok.text == "!" and p.peek().text in ("", ",", "=>", "=", ":", "|", "if"):
        p.refuse(p.bump().span, "never_patterns", "the pattern `!`")
        return ast.ErrorPat(tok.span)
    raise p.unexpected("a pattern")


def _parse_mode(p: Parser) -> tuple[bool, bool]:
    """Whether there is a `ref`, and whether a `mut`."""
    if p.tok.text == "mut" and p.peek().text == "ref":
        raise unstable(p.tok.span, "mut_ref", "`mut ref`")
    by_ref = p.eat("ref")
    if by_ref:
        types.refuse_pin(p)
    return by_ref, p.eat("mut")


def _parse_binding(p: Parser) -> ast.Pat:
    start = p.tok.span
    by_ref, mutable = _parse_mode(p)
    if p.tok.text in ("$pat", "$pat_param"):
        raise p.unexpected("an identifier")
    if not by_ref and (p.tok.text in ("(", "[", "_", "&") or p.peek().text in ("(", "::")):
        raise failure(start, "`mut` goes directly before the name of each variable")
    return _finish_binding(p, start, by_ref, mutable)


def _finish_binding(p: Parser, start: Span, by_ref: bool, mutable: bool) -> ast.IdentPat:
    ident = p.ident()
    sub = None
    if p.tok.text == "@":
        p.bump()
        p.descend()
        sub = parse_single_pattern(p)
        p.depth -= 1
    return ast.IdentPat(p.since(start), ident, by_ref, mutable, sub)


def _finish_path_pattern(p: Parser, qself: ast.QSelf | None, path: ast.Path) -> ast.Pat:
    following = p.tok.text
    if qself is not None and following in ("(", "{"):
        p.gate(path.span, "more_qualified_paths", "a qualified path here")
    if following == "(":
        elements = p.enter().separated(_parse_element)
        return ast.TupleStructPat(p.since(path.span), qself, path, elements)
    if following == "{":
        fields, has_rest = _parse_fields(p.enter())
        return ast.StructPat(p.since(path.span), qself, path, fields, has_rest)
    if following == "!" and qself is None:
        call = paths.parse_macro_call(p, path)
        return ast.MacroPat(call.span, call)
    if following in _RANGE_OPERATORS:
        return _finish_range(p, path.span, ast.PathExpr(path.span, qself, path))
    return ast.PathPat(path.span, qself, path)


def _parse_fields(p: Parser) -> tuple[list[ast.PatField], bool]:
    fields: list[ast.PatField] = []
    while not p.at_end:
        attrs = attributes.parse_outer_attributes(p)
        if not attrs and p.eat(".."):
            p.expect_end("`}`, as `..` must come last")
            return fields, True
        start = p.tok.span
        if p.peek().text == ":":
            ident = exprs.parse_field_name(p)
            p.bump()
            pat = _parse_element(p)
            fields.append(ast.PatField(p.since(start), attrs, ident, pat))
        elif p.tok.text == "box" and p.peek().kind == IDENT:
            ident, pat = Ident(name_of(p.peek()), p.peek().span), _parse_box(p)
            fields.append(ast.PatField(pat.span, attrs, ident, pat))
        elif p.tok.text.isdigit():
            raise ParseError(errors.numbered_field_shorthand(p.tok.span))
        else:
            (by_ref, mutable), ident = _parse_mode(p), p.ident()
            pat = ast.IdentPat(p.since(start), ident, by_ref, mutable)
            fields.append(ast.PatField(pat.span, attrs, ident, pat, True))
        p.end_element()
    return fields, False


def _parse_range_end(p: Parser) -> ast.Expr | None:
    tok = p.tok
    if tok.kind == LITERAL or tok.text in _LITERAL_STARTS:
        return exprs.parse_signed_literal(p)
    if tok.text in ("<", "<<"):
        qself, path = paths.parse_qualified_path(p, False)
        return ast.PathExpr(path.span, qself, path)
    if paths.starts_path(p, tok):
        path = paths.parse_path(p, False)
        return ast.PathExpr(path.span, None, path)
    return None


def _finish_range(p: Parser, start: Span, low: ast.Expr | None) -> ast.Pat:
    operator = p.bump()
    high = _parse_range_end(p)
    span = p.since(start)
    if operator.text == "..":
        if low is None and high is None:
            return ast.RestPat(span)
        return ast.RangePat(span, low, high, False)
    if high is None and low is None and operator.text == "...":
        p.report(operator.span, "the rest of a pattern is written `..`")
        return ast.RestPat(span)
    if high is None and p.tok.text in ("=", ">") and p.tok.span.lo == operator.span.hi:
        raise p.unexpected("the end of the range")
    if high is None:
        p.cx.sink.emit(errors.unended_range(operator.span))
    elif operator.text == "..." and low is None:
        p.report(operator.span, "a range with no start is written with `..=`")
    elif operator.text == "...":
        return ast.RangePat(span, low, high, True, operator.span)
    return ast.RangePat(span, low, high, high is not None)


def _parse_reference(p: Parser) -> ast.Pat:
    start = p.tok.span
    p.eat_first("&")
    types.refuse_pin(p)
    mutable = p.eat("mut")
    target = _parse_operand(p)
    return ast.RefPat(p.since(start), mutable, target)


def _parse_operand(p: Parser) -> ast.Pat:
    """What follows `&` or `box`."""
    first = p.position
    target = parse_single_pattern(p)
    if type(target) is ast.RangePat:
        # The old `&a...b` is still allowed, and a fragment has its own invisible parentheses.
        if {"..", "..="} & {tree.text for tree in p.trees[first : p.position]}:
            p.report_ungrouped(target.span, "a range here is ambiguous")
    return target


def _parse_tuple(p: Parser) -> ast.Pat:
    inner = p.enter()
    elements = inner.separated(_parse_element)
    if len(elements) == 1 and inner.previous.text != "," and type(elements[0]) is not ast.RestPat:
        return ast.ParenPat(inner.span, elements[0])
    return ast.TuplePat(inner.span, elements)


def _parse_slice(p: Parser) -> ast.Pat:
    inner = p.enter()
    return ast.SlicePat(inner.span, inner.separated(_parse_element))


def _parse_box(p: Parser) -> ast.Pat:
    start = p.bump().span
    p.gate(start, "box_patterns", "a `box` pattern")
    target = _parse_operand(p)
    return ast.BoxPat(p.since(start), target)


def _parse_open_range(p: Parser) -> ast.Pat:
    return _finish_range(p, p.tok.span, None)


_BY_FIRST_TOKEN: dict[str, Callable[[Parser], ast.Pat]] = {
    "$pat": lambda p: p.whole_group(parse_pattern),
    "$pat_param": lambda p: p.whole_group(parse_pattern),
    "_": lambda p: ast.WildPat(p.bump().span),
    "&": _parse_reference,
    "&&": _parse_reference,
    "(": _parse_tuple,
    "[": _parse_slice,
    "..": _parse_open_range,
    "..=": _parse_open_range,
    "...": _parse_open_range,
    "ref": _parse_binding,
    "mut": _parse_binding,
    "box": _parse_box,
}
