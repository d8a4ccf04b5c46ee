"""Macro calls as the values of attributes, as in `#[link_name = concat!("lib", "m")]`.

Invariant: once expansion ends, such an attribute holds a plain literal token, or was reported.
"""

from __future__ import annotations

from limonite.expand.api import ExpandContext
from limonite.resolve import errors
from limonite.syntax import ast
from limonite.syntax.literals import string_token
from limonite.syntax.parser import ParseError, Parser, parse_expr
from limonite.syntax.tokens import LITERAL, Token, peel_invisible

_READ_BEFORE_EXPANSION = ("crate_name", "crate_type", "recursion_limit")


class AttributeValue:
    """Stands as the node that holds the call: what is put in `expr` goes into the attribute."""

    def __init__(self, cx: ExpandContext, attribute: ast.Attribute, call: ast.MacroExpr) -> None:
        self._cx = cx
        self._attribute = attribute
        self._expr: ast.Expr = call

    @property
    def expr(self) -> ast.Expr:
        return self._expr

    @expr.setter
    def expr(self, expr: ast.Expr) -> None:
        self._expr = expr
        if isinstance(expr, ast.MacroExpr):
            return
        token = string_token("", expr.span)
        if isinstance(expr, ast.LitExpr):
            text = expr.text
            value = str(expr.value.value)
            token = Token(LITERAL, text, expr.span) if text else string_token(value, expr.span)
        elif not isinstance(expr, ast.ErrorExpr):
            self._cx.emit(errors.attribute_value_not_literal(expr.span))
        self._attribute.args = [self._attribute.args[0], token]


def macro_value(cx: ExpandContext, attribute: ast.Attribute) -> AttributeValue | None:
    """For an attribute whose `args` start with `=`."""
    trees = attribute.args[1:]
    if len(trees) == 1 and peel_invisible(trees[0]).kind == LITERAL:
        return None
    if attribute.name in _READ_BEFORE_EXPANSION or (attribute.name == "doc" and cx.library):
        return None
    try:
        expr = parse_expr(Parser(cx.parse, trees, attribute.span))
    except ParseError as failure:
        cx.emit(failure.diagnostic)
        return None
    return AttributeValue(cx, attribute, expr) if isinstance(expr, ast.MacroExpr) else None
