"""Turning a macro's output into the syntax that its place calls for."""

from limonite.base.operators import Literal, LitKind
from limonite.base.span import Expansion, Span
from limonite.expand import errors
from limonite.expand.context import ExpandContext, ExpansionError, Invocation, Output, Position
from limonite.syntax import ast
from limonite.syntax.parser import (
    over_contents,
    parse_expr,
    parse_items,
    parse_pattern,
    parse_statements,
    parse_type,
)
from limonite.syntax.tokens import Group

_ITEM_CONTEXTS = {
    Position.ITEMS: ast.ItemContext.MODULE,
    Position.TRAIT_ITEMS: ast.ItemContext.TRAIT,
    Position.IMPL_ITEMS: ast.ItemContext.IMPL,
    Position.FOREIGN_ITEMS: ast.ItemContext.FOREIGN,
}


def parse_output(
    cx: ExpandContext, output: Group, position: Position, expansion: Expansion
) -> Output:
    """Parses the contents of `output`, all of which must be used."""
    if position in _ITEM_CONTEXTS:
        return parse_item_output(cx, output, position)
    parser = over_contents(cx.parse, output)
    if position is Position.STMTS:
        return parse_statements(parser)
    if not output.trees:
        raise ExpansionError(errors.empty_expansion(expansion.call_site, position))
    node: Output
    if position is Position.EXPR:
        node = parse_expr(parser)
        is_own = expansion.macro is not None and expansion.macro.crate == cx.db.local_crate
        if parser.eat(";") and is_own and not cx.library:  # tolerated for old macros' sake
            cx.emit(errors.semicolon_in_expression(parser.previous.span, expansion))
    elif position is Position.TY:
        node = parse_type(parser)
    else:
        node = parse_pattern(parser)
    if not parser.at_end:
        cx.emit(errors.leftover_tokens(parser.tok, expansion, position))
    return node


def parse_item_output(cx: ExpandContext, output: Group, position: Position) -> list[ast.Item]:
    """Items among statements are as those of a module."""
    context = _ITEM_CONTEXTS.get(position, ast.ItemContext.MODULE)
    return parse_items(over_contents(cx.parse, output), context)


def from_expr(call: Invocation, expr: ast.Expr) -> Output:
    """The result of a built-in macro that makes an expression."""
    if call.position is Position.EXPR:
        return expr
    if call.position is Position.STMTS:
        stmts: list[ast.Stmt] = [ast.ExprStmt(expr.span, [], expr, False)]
        return stmts
    if call.position is Position.PAT and type(expr) is ast.LitExpr:
        return ast.LitPat(expr.span, expr)
    raise ExpansionError(errors.wrong_position(call.expansion, call.position))


def string_expr(span: Span, text: str) -> ast.LitExpr:
    return ast.LitExpr(span, Literal(LitKind.STR, text))
