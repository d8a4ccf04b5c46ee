"""Expressions: operators by precedence climbing, and the operands that hold no block.

Invariant: `structs` is false in the head of an `if`, `while`, `for` or `match`, where a `{` after
a path opens the body rather than a struct. Any brackets make it true again.
"""

import re
from collections.abc import Callable

from limonite.base.diagnostics import unsupported
from limonite.base.operators import BinOp, LitKind, UnOp
from limonite.base.span import ROOT, Ident, Span
from limonite.syntax import ast, errors, literals
from limonite.syntax.parser import attributes, control, paths, patterns, types
from limonite.syntax.parser.cursor import ParseError, Parser, failure
from limonite.syntax.tokens import (
    DOC,
    IDENT,
    LIFETIME,
    LITERAL,
    PATH_KEYWORDS,
    PUNCT,
    Group,
    Token,
    TokenTree,
    is_reserved,
)

ASSIGN, RANGE, OR, AND, COMPARE, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, CAST = range(12)

_OPERATORS_BY_PRECEDENCE = {
    ASSIGN: "= += -= *= /= %= ^= &= |= <<= >>=",
    RANGE: ".. ..= ...",
    OR: "||",
    AND: "&&",
    COMPARE: "== != < <= > >=",
    BIT_OR: "|",
    BIT_XOR: "^",
    BIT_AND: "&",
    SHIFT: "<< >>",
    SUM: "+ -",
    PRODUCT: "* / %",
    CAST: "as",
}
PRECEDENCE = {
    text: level for level, texts in _OPERATORS_BY_PRECEDENCE.items() for text in texts.split()
}
_BINARY = {op.value: op for op in BinOp}
_UNARY = {op.value: op for op in UnOp}
_PREFIXES = frozenset({*_UNARY, "&", "&&", "#", "..", "..="})
_POSTFIXES = frozenset({".", "(", "[", "?"})
_UNSTABLE_POSTFIXES = {"use": "ergonomic_clones", "yield": "yield_expr"}
_FRAGMENTS = ("$expr", "$expr_2021", "$literal")
_TUPLE_INDEXES = re.compile(r"(\d\w*)(?:(\.)(\w*))?")


def can_begin_expr(tree: TokenTree, edition: int) -> bool:
    text = tree.text
    if text in _BY_FIRST_TOKEN or text in control.BY_FIRST_TOKEN or text in _PREFIXES:
        return text not in ("become", "use")
    if tree.kind == IDENT:
        return text in PATH_KEYWORDS or not is_reserved(tree, edition)
    return tree.kind in (LITERAL, LIFETIME) or text in ("::", "$path")


def parse_expr(p: Parser, structs: bool = True, minimum: int = ASSIGN) -> ast.Expr:
    """An expression whose operators all have at least the precedence `minimum`."""
    first = p.tok
    if first.text in _PREFIXES or first.kind == DOC:
        if first.text in ("..", "..="):
            return _finish_range(p, first.span, None, structs)
        left = _parse_prefixed(p, structs)
    else:
        left = parse_primary(p, structs)
        if p.tok.text in _POSTFIXES:
            left = parse_postfixes(p, first.span, left)
    if p.tok.text in PRECEDENCE:
        return parse_operators(p, first.span, left, structs, minimum)
    return left


def parse_anon_const(p: Parser) -> ast.AnonConst:
    value = parse_expr(p)
    return ast.AnonConst(value.span, value)


def parse_operators(
    p: Parser, start: Span, left: ast.Expr, structs: bool, minimum: int = ASSIGN
) -> ast.Expr:
    """Goes on from the operand `left`, which began at `start`."""
    depth = p.depth
    previous_level = -1
    while (level := PRECEDENCE.get(p.tok.text, -1)) >= minimum:
        p.descend()
        if level == RANGE:
            left = _finish_range(p, start, left, structs)
            break
        operator = p.bump()
        if level == CAST:
            ty = _parse_cast_type(p)
            left = ast.CastExpr(p.since(start), left, ty)
            if p.tok.text in _POSTFIXES:
                raise failure(left.span, f"a cast needs parentheses before `{p.tok.text}`")
        elif level == ASSIGN:
            right = parse_expr(p, structs)
            if operator.text == "=":
                left = ast.AssignExpr(p.since(start), operator.span, left, right)
            else:
                op = _BINARY[operator.text[:-1]]
                left = ast.AssignOpExpr(p.since(start), op, operator.span, left, right)
        else:
            if level == COMPARE == previous_level and type(left) is ast.BinaryExpr:
                raise _chained_comparison(left, operator.span)
            right = parse_expr(p, structs, level + 1)
            op = _BINARY[operator.text]
            left = ast.BinaryExpr(p.since(start), op, operator.span, left, right)
        if level != CAST and left.span.ctxt is ROOT and operator.span.ctxt is not ROOT:
            left.span = operator.span  # a macro has joined two of its arguments
        previous_level = level
    p.depth = depth
    return left


def _parse_cast_type(p: Parser) -> ast.Ty:
    start = p.position
    try:
        return types.parse_type(p, False)
    except ParseError:
        path = p.attempt(p.trees[start:], paths.parse_module_path)
        angle = None if path is None else p.trees[start + path[1] :][:1]
        if not angle or angle[0].text not in ("<", "<<"):
            raise
    fault = failure(angle[0].span, f"after a type, `{angle[0].text}` starts generic arguments")
    fault.diagnostic.help("to compare or shift, put parentheses around the cast")
    raise fault


def _chained_comparison(first: ast.BinaryExpr, second: Span) -> ParseError:
    fault = failure(first.op_span, "comparisons cannot be chained")
    fault.diagnostic.label(second, "the second comparison")
    if first.op is not BinOp.LT or first.op_span.lo != first.left.span.hi:
        fault.diagnostic.help("join two comparisons with `&&`")
    return fault


def _finish_range(p: Parser, start: Span, low: ast.Expr | None, structs: bool) -> ast.Expr:
    operator = p.bump()
    if operator.text == "...":
        p.report(operator.span, "a range is written with `..` or `..=`")
    high = None
    if can_begin_expr(p.tok, p.cx.edition) and (structs or p.tok.text != "{"):
        p.descend()
        high = parse_expr(p, structs, RANGE + 1)
        p.depth -= 1
    elif operator.text == "..=":
        p.cx.sink.emit(errors.unended_range(operator.span))
    return ast.RangeExpr(p.since(start), low, high, operator.text != ".." and high is not None)


def _parse_prefixed(p: Parser, structs: bool) -> ast.Expr:
    """An operand after a unary operator, a borrow or attributes."""
    first = p.tok
    p.descend()
    expr: ast.Expr
    if first.text in _UNARY:
        p.bump()
        operand = parse_expr(p, structs, CAST + 1)
        expr = ast.UnaryExpr(p.since(first.span), _UNARY[first.text], operand)
    elif p.eat_first("&"):
        if p.tok.kind == LIFETIME and p.peek().text != ":":
            p.report(p.bump().span, "only a reference's type has a lifetime, not a borrow")
        is_pinned = types.refuse_pin(p)
        raw = p.tok.text == "raw" and p.peek().text in ("const", "mut")
        if raw:
            p.bump()
        mutable = p.bump().text == "mut" if raw else p.eat("mut")
        operand = parse_expr(p, structs, CAST + 1)
        expr = ast.BorrowExpr(p.since(first.span), raw, mutable, operand)
        if is_pinned:
            expr = ast.ErrorExpr(expr.span)
    else:
        attrs = attributes.parse_outer_attributes(p)
        if attrs and p.tok.text in ("..", "..="):
            raise failure(p.tok.span, "a range that starts with `..` cannot have attributes")
        expr = with_attributes(attrs, parse_expr(p, structs, CAST + 1))
    p.depth -= 1
    return expr


def with_attributes(attrs: list[ast.Attribute], expr: ast.Expr) -> ast.Expr:
    return ast.AttributedExpr(expr.span, attrs, expr) if attrs else expr


def parse_postfixes(p: Parser, start: Span, expr: ast.Expr) -> ast.Expr:
    """Calls, indexing, fields, methods, `.await` and `?` after `expr`, which began at `start`."""
    depth = p.depth
    while (text := p.tok.text) in _POSTFIXES:
        if text == ".":
            p.bump()
            expr = _parse_member(p, start, expr)
        elif text == "(":
            args = p.enter().separated(_parse_argument)
            expr = ast.CallExpr(p.since(start), expr, args)
        elif text == "[":
            index = p.whole_group(parse_expr)
            expr = ast.IndexExpr(p.since(start), expr, index, p.previous.span)
        else:
            p.bump()
            expr = ast.TryExpr(p.since(start), expr)
        p.descend()
    p.depth = depth
    return expr


def _parse_argument(p: Parser) -> ast.Expr:
    argument = parse_expr(p)
    if p.tok.text == ";" and type(argument) is ast.ClosureExpr:
        message = "a closure with statements needs braces around them"
        fault = failure(argument.header_span.last_character(), message)
        fault.diagnostic.label(p.tok.span, "this makes a statement")
        raise fault
    return argument


def _parse_member(p: Parser, start: Span, base: ast.Expr) -> ast.Expr:
    """What follows a `.`."""
    tok = p.tok
    if tok.kind != IDENT:
        for index in _parse_tuple_indexes(p):
            base = ast.FieldExpr(start.to(index.span), base, index)
        return base
    if tok.text == "await" and p.edition() >= 2018:
        p.bump()
        if type(p.tok) is Group and p.tok.text == "(" and not p.tok.trees:
            p.report(p.bump().span, "`await` is not a method, and takes no parentheses")
        return ast.AwaitExpr(p.since(start), base, tok.span)
    if tok.text == "match" and p.peek().text == "{":
        p.refuse(p.bump().span, "postfix_match", "`.match`")
        return control.finish_match(p, start, base)
    if tok.text in _UNSTABLE_POSTFIXES and p.peek().text != "(":
        p.refuse(p.bump().span, _UNSTABLE_POSTFIXES[tok.text], f"`.{tok.text}`")
        return ast.ErrorExpr(p.since(start))
    segment = paths.parse_segment(p, False)
    if p.tok.text == "(":
        args = p.enter().separated(_parse_argument)
        return ast.MethodCallExpr(p.since(start), base, segment, args)
    if segment.args is not None:
        p.report(segment.args.span, "a field cannot have generic arguments")
    return ast.FieldExpr(p.since(start), base, segment.ident)


def _parse_tuple_indexes(p: Parser) -> list[Ident]:
    """The lexer reads the `0.1` of `pair.0.1` as one float, and the `0.` of `pair.0. x` too."""
    if p.tok.text in _FRAGMENTS:
        return p.whole_group(_parse_tuple_indexes)
    found = _TUPLE_INDEXES.fullmatch(p.tok.text)
    if found is None or not _is_plain_number(p.tok):
        raise p.unexpected("a field or method name")
    span = p.tok.span
    first, dot, second = found.groups()
    middle = min(span.lo + len(first), span.hi)
    indexes = [Ident(first, Span(span.file, span.lo, middle, span.ctxt))]
    rest = Span(span.file, min(middle + 1, span.hi), span.hi, span.ctxt)
    if dot and not second:
        p.tok = Token(PUNCT, ".", rest)
        return indexes
    p.bump()
    return [*indexes, Ident(second, rest)] if second else indexes


def _is_plain_number(tree: TokenTree) -> bool:
    if tree.kind != LITERAL:
        return False
    literal = literals.decode(tree.text)
    return literal.kind in (LitKind.INT, LitKind.FLOAT) and not literal.suffix


def parse_field_name(p: Parser) -> Ident:
    """A name, or the number of a tuple's field."""
    if _is_plain_number(p.tok) and "." not in p.tok.text:
        return Ident(p.tok.text, p.bump().span)
    return p.ident()


def parse_primary(p: Parser, structs: bool) -> ast.Expr:
    """An operand without prefixes or postfixes."""
    tok = p.tok
    if tok.kind == LITERAL:
        return _parse_literal(p, structs)
    parse = _BY_FIRST_TOKEN.get(tok.text) or control.BY_FIRST_TOKEN.get(tok.text)
    if parse is not None:
        p.descend()
        expr = parse(p, structs)
        p.depth -= 1
        return expr
    if tok.kind == LIFETIME:
        return control.parse_labelled(p)
    return parse_path_expr(p, structs)


def _parse_literal(p: Parser, structs: bool) -> ast.Expr:
    tok = p.bump()
    return ast.LitExpr(tok.span, literals.decode(tok.text), tok.text)


def parse_signed_literal(p: Parser) -> ast.Expr:
    """A literal with an optional `-`, or an expression from a macro."""
    start = p.tok.span
    negated = p.eat("-")
    if p.tok.kind != LITERAL and p.tok.text not in ("true", "false", *_FRAGMENTS):
        raise p.unexpected("a literal")
    value = parse_primary(p, False)
    return ast.UnaryExpr(p.since(start), UnOp.NEG, value) if negated else value


def parse_path_expr(p: Parser, structs: bool) -> ast.Expr:
    """A path, or the macro call or struct that starts with one."""
    if not paths.starts_path(p, p.tok):
        raise p.unexpected("an expression")
    first = p.tok
    path = paths.parse_path(p, False)
    following = p.tok.text
    if following == "!":
        call = paths.parse_macro_call(p, path)
        return ast.MacroExpr(call.span, call)
    if following == "{" and (structs or _holds_fields(p)):
        expr = _finish_struct(p, None, path)
        if not structs:
            p.report_ungrouped(expr.span, "a struct literal cannot come just before a block")
        return expr
    return ast.PathExpr(first.span if first.text == "$path" else path.span, None, path)


def _holds_fields(p: Parser) -> bool:
    """Whether the braces that come next start as no block can."""
    trees = p.tok.trees if type(p.tok) is Group else []
    if len(trees) < 2 or not p.is_name(trees[0]):
        return False
    return trees[1].text in (",", ":") and p.peek().text in ("{", ".")


def _parse_qualified(p: Parser, structs: bool) -> ast.Expr:
    qself, path = paths.parse_qualified_path(p, False)
    if p.tok.text == "!":
        raise failure(path.span, "a macro cannot be named by a qualified path")
    if p.tok.text == "{" and structs:
        p.gate(path.span, "more_qualified_paths", "a qualified path here")
        return _finish_struct(p, qself, path)
    return ast.PathExpr(path.span, qself, path)


def _finish_struct(p: Parser, qself: ast.QSelf | None, path: ast.Path) -> ast.Expr:
    inner = p.enter()
    expr = ast.StructExpr(p.since(path.span), qself, path, [])
    while not inner.at_end:
        if inner.eat(".."):
            if inner.at_end:
                expr.rest = inner.previous.span
            else:
                dots = inner.previous.span
                expr.base = parse_expr(inner)
                if inner.tok.text == ",":
                    raise failure(inner.since(dots), "`..value` comes last, with no `,` after it")
            inner.expect_end("`}`, as `..` must come last")
        else:
            expr.fields.append(parse_struct_field(inner))
            inner.end_element(parse_struct_field)
    return expr


def parse_struct_field(p: Parser) -> ast.ExprField:
    attrs = attributes.parse_outer_attributes(p)
    if p.peek().text != ":":
        name = p.ident()
        variable = ast.PathExpr(name.span, None, ast.simple_path(name.span, name.name))
        return ast.ExprField(name.span, attrs, name, variable, True)
    name = parse_field_name(p)
    p.bump()
    value = parse_expr(p)
    return ast.ExprField(p.since(name.span), attrs, name, value)


def _parse_tuple(p: Parser, structs: bool) -> ast.Expr:
    inner = p.enter()
    elements = inner.separated(parse_expr)
    if len(elements) == 1 and inner.previous.text != ",":
        return ast.ParenExpr(inner.span, elements[0])
    return ast.TupleExpr(inner.span, elements)


def _parse_array(p: Parser, structs: bool) -> ast.Expr:
    inner = p.enter()
    if inner.at_end:
        return ast.ArrayExpr(inner.span, [])
    first = parse_expr(inner)
    if inner.eat(";"):
        count = parse_anon_const(inner)
        inner.expect_end("`]`")
        return ast.RepeatExpr(inner.span, first, count)
    inner.end_element(parse_expr)
    return ast.ArrayExpr(inner.span, [first, *inner.separated(parse_expr)])


def _parse_let(p: Parser, structs: bool) -> ast.Expr:
    if p.previous.text == "|" and p.lets is None:
        raise failure(p.tok.span, "a closure with statements needs braces around them")
    start = p.bump().span
    pat = patterns.parse_pattern(p)
    p.expect("=")
    scrutinee = parse_expr(p, structs, AND + 1)
    let = ast.LetExpr(p.since(start), pat, scrutinee)
    if p.lets is None:
        refuse_let(p, let)
    else:
        p.lets.append(let)
    return let


def refuse_let(p: Parser, let: ast.LetExpr) -> None:
    let.is_misplaced = True
    p.report(let.span, "`let` is an expression only in a condition, alone or joined by `&&`")


def _parse_builtin(p: Parser, structs: bool) -> ast.Expr:
    """`builtin # name(...)`, which only the library's macros write."""
    if p.peek().text != "#":
        return parse_path_expr(p, structs)
    start = p.bump().span
    p.bump()
    p.gate(start, "builtin_syntax", "`builtin #`")
    name = p.ident().name
    inner = p.enter("(")
    if name != "offset_of":
        raise ParseError(unsupported(p.since(start), f"`builtin # {name}`"))
    container = types.parse_type(inner)
    inner.expect(",")
    fields = _parse_field_chain(inner)
    inner.eat(",")
    inner.expect_end("`)`")
    return ast.OffsetOfExpr(p.since(start), container, fields)


def _parse_field_chain(p: Parser) -> list[Ident]:
    fields = []
    while True:
        if p.tok.text in _FRAGMENTS:
            fields += p.whole_group(_parse_field_chain)
        else:
            fields += [p.ident()] if p.tok.kind == IDENT else _parse_tuple_indexes(p)
        if not p.eat("."):
            return fields


def _parse_fragment(p: Parser, structs: bool) -> ast.Expr:
    return p.whole_group(parse_expr)


_BY_FIRST_TOKEN: dict[str, Callable[[Parser, bool], ast.Expr]] = {
    **dict.fromkeys(_FRAGMENTS, _parse_fragment),
    "(": _parse_tuple,
    "[": _parse_array,
    "<": _parse_qualified,
    "<<": _parse_qualified,
    "_": lambda p, _: ast.UnderscoreExpr(p.bump().span),
    "true": _parse_literal,
    "false": _parse_literal,
    "let": _parse_let,
    "builtin": _parse_builtin,
}
