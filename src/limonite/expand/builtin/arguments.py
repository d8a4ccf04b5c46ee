"""Reading the arguments of built-in macros.

Invariant: a macro call in an argument is expanded only when the argument's value is needed here.
Arguments that go into the output are left for the expansion loop.
"""

from limonite.base.operators import LitKind
from limonite.base.span import Span
from limonite.expand.builtin import errors
from limonite.expand.context import ExpansionError, Invocation
from limonite.syntax import ast
from limonite.syntax.parser import parse_expr


def expressions(call: Invocation) -> list[ast.Expr]:
    """The comma-separated arguments, with those that are macro calls expanded."""
    parser = call.parser()
    found = []
    while not parser.at_end:
        found.append(expanded(call, parse_expr(parser)))
        if not parser.at_end:
            parser.expect(",")
    return found


def expanded(call: Invocation, expr: ast.Expr) -> ast.Expr:
    while type(expr) is ast.MacroExpr:
        expr = call.host.expand_eagerly(expr.call)
    return expr


def string_of(expr: ast.Expr, what: str = "a string literal") -> str:
    if type(expr) is ast.ErrorExpr:
        raise ExpansionError(None)
    if type(expr) is not ast.LitExpr or expr.value.kind is not LitKind.STR or expr.value.suffix:
        raise ExpansionError(errors.expected(expr.span, what))
    return str(expr.value.value)


def single_string(call: Invocation) -> tuple[str, Span]:
    found = expressions(call)
    if len(found) != 1:
        raise ExpansionError(errors.arguments(call.expansion, "one argument"))
    return string_of(found[0]), found[0].span


def no_arguments(call: Invocation) -> None:
    if call.args.trees:
        call.cx.emit(errors.arguments(call.expansion, "no arguments"))
