"""Blocks and statements.

Invariant: a statement that starts with a block-like expression ends with it, unless `.` or `?`
follows. A syntax error is reported, and an `ErrorExpr` stands for the rest of its block: where the
next statement starts would be a guess.
"""

from limonite.base.operators import BinOp
from limonite.syntax import ast, errors
from limonite.syntax.parser import attributes, exprs, items, patterns, repairs, types
from limonite.syntax.parser.cursor import END_TOKEN, ParseContext, ParseError, Parser, failure
from limonite.syntax.tokens import DOC, LIFETIME, Group

_BLOCK_LIKE = frozenset({
    ast.BlockExpr, ast.IfExpr, ast.MatchExpr, ast.WhileExpr, ast.LoopExpr, ast.ForExpr,
    ast.ConstBlockExpr, ast.TryBlockExpr,
})  # fmt: skip
_BLOCK_LIKE_STARTS = frozenset({
    "{", "if", "match", "while", "loop", "for", "unsafe", "const", "try", "$block", "$expr",
    "$expr_2021",
})  # fmt: skip


def parse_block(
    p: Parser, attrs: list[ast.Attribute] | None = None, is_operand: bool = False
) -> ast.Block:
    """Adds the block's inner attributes to `attrs`; without that list, it may have none."""
    if p.tok.text != "{":
        start = p.here()
        if attributes.parse_outer_attributes(p):
            p.report(start, "this block cannot have attributes")
    while p.tok.text == "$block":
        p = p.enter()
    if p.tok.text != "{":
        raise _not_a_block(p)
    inner = p.enter()
    found = attributes.parse_inner_attributes(inner)
    if attrs is not None:
        attrs += found
    elif found:
        p.report(found[0].span, "this block cannot have inner attributes")
    return ast.Block(inner.span, parse_statements(inner, True, is_operand))


def _not_a_block(p: Parser) -> ParseError:
    fault = p.unexpected("`{`")
    found = p.attempt(p.trees[p.position :], parse_statement)
    if found is not None and p.peek(found[1]).text in (";", "else", ""):
        length = found[1] + (p.peek(found[1]).text == ";")
        span = p.tok.span.to(p.peek(length - 1).span)
        fault.diagnostic.suggest("a body always has braces", span, f"{{ {span.snippet()} }}")
    return fault


def parse_lazy_block(cx: ParseContext, lazy: ast.LazyBlock) -> ast.Block:
    return parse_block(Parser(cx, [lazy.group], lazy.span), [])


def parse_statements(p: Parser, in_block: bool = False, is_operand: bool = False) -> list[ast.Stmt]:
    """A macro call that ends a block is an expression; one that ends an expansion is not."""
    stmts: list[ast.Stmt] = []
    depth = p.depth
    while p.tok is not END_TOKEN:
        start = p.position
        try:
            stmt = _finish_statement(p, parse_statement(p, in_block))
        except ParseError as fault:
            p.depth, p.lets = depth, None
            stmt = _recover(p, start, fault, in_block, is_operand)
        stmts.append(stmt)
    return stmts


def _recover(
    p: Parser, start: int, fault: ParseError, in_block: bool, is_operand: bool
) -> ast.Stmt:
    def whole_statement(trial: Parser) -> ast.Stmt:
        return _finish_statement(trial, parse_statement(trial, in_block))

    diagnostic = None
    if in_block and start == 0 and p.tok.text in (",", ":"):
        if "<" not in [tree.text for tree in p.trees[: p.position]]:  # else a missing `::<`
            element = exprs.parse_expr if is_operand else None
            diagnostic = repairs.misused_braces(p, element, exprs.parse_struct_field)
    if diagnostic is None:
        try:
            return repairs.repaired(p, start, fault, whole_statement)
        except ParseError:
            diagnostic = fault.diagnostic
    p.cx.sink.emit(diagnostic)
    p.skip_rest()
    # As a block's last statement, it also gives the block the error type.
    span = p.trees[start].span
    return ast.ExprStmt(span, [], ast.ErrorExpr(span), False)


def _finish_statement(p: Parser, stmt: ast.Stmt) -> ast.Stmt:
    """Takes the `;` that `stmt` needs or may have."""
    if type(stmt) is ast.LetStmt:
        if p.previous.text != "$stmt" or p.tok.text == ";":
            p.expect_semicolon()
            stmt.span = p.since(stmt.span)
    elif type(stmt) is ast.ExprStmt or type(stmt) is ast.MacroStmt:
        if p.tok.text == ";" or (
            type(stmt) is ast.ExprStmt
            and not (p.at_end or is_block_like(stmt.expr) or p.previous.text == "$stmt")
        ):
            p.expect_semicolon()
            stmt.semicolon = True
            stmt.span = p.since(stmt.span)
            if type(stmt) is ast.ExprStmt and type(stmt.expr) is ast.MacroExpr:
                # `$e;`, where `$e` is a macro call: it may expand to statements after all.
                return ast.MacroStmt(stmt.span, stmt.attrs, stmt.expr.call, True)
    return stmt


def parse_statement(p: Parser, in_block: bool = False) -> ast.Stmt:
    """One statement, without the `;` of a `let`, an expression or a macro call."""
    attrs = attributes.parse_outer_attributes(p)
    first = p.tok
    text = first.text
    if text == "let" or (text == "super" and p.peek().text == "let"):
        return _parse_let(p, attrs)
    if text == "$stmt":
        return _add_attributes(attrs, p.whole_group(parse_statement))
    if text in items.ITEM_STARTS and (item := items.parse_item(p, attrs, None)) is not None:
        if type(item) is ast.MacroItem:
            return ast.MacroStmt(item.span, item.attrs, item.call, True)
        return ast.ItemStmt(item.span, item)
    if attrs and (text == ";" or first is END_TOKEN):
        if attrs[-1].args and attrs[-1].args[0].kind == DOC:
            raise ParseError(errors.documents_nothing(attrs[-1].span))
        raise failure(attrs[-1].span, "expected a statement after this attribute")
    if text == ";":
        return ast.EmptyStmt(p.bump().span)
    if first is END_TOKEN and p.position:  # only a misplaced inner attribute was left
        return ast.EmptyStmt(p.previous.span)
    if _at_macro_statement(p, in_block):
        call = exprs.parse_path_expr(p, False)
        assert type(call) is ast.MacroExpr
        return ast.MacroStmt(call.span, attrs, call.call, False)
    expr = parse_leading_expr(p)
    return ast.ExprStmt(p.since(first.span), attrs, expr, False)


def _add_attributes(attrs: list[ast.Attribute], stmt: ast.Stmt) -> ast.Stmt:
    if isinstance(stmt, ast.ItemStmt):
        stmt.item.attrs[:0] = attrs
    elif not isinstance(stmt, ast.EmptyStmt):
        stmt.attrs[:0] = attrs
    return stmt


def _at_macro_statement(p: Parser, in_block: bool) -> bool:
    """Whether a macro call comes next that is a whole statement, not the start of an expression."""
    bang = items.macro_bang_distance(p)
    if bang == 0:
        return False
    args, following = p.peek(bang + 1), p.peek(bang + 2)
    if type(args) is not Group:
        return False
    if args.text == "{":
        return following.text not in (".", "?")
    return following.text == ";" or (following is END_TOKEN and not in_block)


def _parse_let(p: Parser, attrs: list[ast.Attribute]) -> ast.Stmt:
    start = p.tok.span
    is_super = p.eat("super")
    if is_super:
        p.gate(start, "super_let", "`super let`")
    p.bump()
    pat = patterns.parse_pattern_before_type(p)
    ty = types.parse_type(p) if p.eat(":") else None
    init = otherwise = None
    if p.eat("="):
        init = exprs.parse_expr(p)
        if p.tok.text == "else":
            last = p.previous
            while type(last) is Group and last.is_invisible and last.trees:
                last = last.trees[-1]
            if last.text == "{":
                p.report(last.span.last_character(), "`}` cannot come just before this `else`")
            elif type(init) is ast.BinaryExpr and init.op in (BinOp.AND, BinOp.OR):
                p.report_ungrouped(init.span, f"`{init.op}` cannot come just before this `else`")
            p.bump()
            otherwise = parse_block(p)
    return ast.LetStmt(p.since(start), attrs, pat, ty, init, otherwise, is_super)


def is_block_like(expr: ast.Expr) -> bool:
    """Whether `expr` needs no `;` as a statement, and no `,` as a match arm."""
    while type(expr) is ast.AttributedExpr:
        expr = expr.expr
    return type(expr) in _BLOCK_LIKE


def parse_leading_expr(p: Parser) -> ast.Expr:
    """An expression that starts a statement or is a match arm's body."""
    first = p.tok
    if first.text not in _BLOCK_LIKE_STARTS and first.kind != LIFETIME:
        return exprs.parse_expr(p)
    expr = exprs.parse_primary(p, True)
    if is_block_like(expr) and p.tok.text not in (".", "?"):
        return expr
    return exprs.parse_operators(p, first.span, exprs.parse_postfixes(p, first.span, expr), True)
