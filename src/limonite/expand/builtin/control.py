"""Macros that choose what is compiled or when to panic: `cfg!`, `panic!`, `assert!` and kin."""

from limonite.base.operators import Literal, LitKind, UnOp
from limonite.base.span import Span
from limonite.expand import cfg as conditions
from limonite.expand.builtin import errors
from limonite.expand.context import ExpansionError, Invocation, Output, Position
from limonite.expand.errors import unreachable_predicate
from limonite.expand.output import from_expr, parse_output, string_expr
from limonite.expand.trees import split_commas
from limonite.syntax import ast
from limonite.syntax.parser import parse_expr, parse_pattern, parse_type
from limonite.syntax.printer import print_expr
from limonite.syntax.tokens import Group, TokenTree


def cfg(call: Invocation) -> Output:
    parts = split_commas(call.args.trees)
    if len(parts) != 1:
        raise ExpansionError(errors.arguments(call.expansion, "one predicate"))
    holds = conditions.evaluate(call.cx, parts[0], call.expansion.call_site)
    return from_expr(call, ast.LitExpr(call.span, Literal(LitKind.BOOL, holds)))


def cfg_select(call: Invocation) -> Output:
    """`predicate => { tokens }` or `predicate => expression,`, any number of times."""
    parser = call.parser()
    selected = None
    ruled_out: set[tuple[str, ...]] = {("false",)}
    while not parser.at_end:
        predicate: list[TokenTree] = []
        while not parser.at_end and parser.tok.text != "=>":
            predicate.append(parser.tok)
            parser.bump()
        if not predicate:
            raise parser.unexpected("a predicate")
        parser.expect("=>")
        body = parser.tok
        if type(body) is Group and body.text == "{":
            parser.bump()
            parser.eat(",")
        else:
            start = parser.position
            expr = parse_expr(parser)
            body = Group("{", expr.span, parser.trees[start : parser.position])
            if not parser.eat(",") and body.trees[-1].text != "{":
                parser.expect_end()
        is_default = len(predicate) == 1 and predicate[0].text == "_"
        if not call.cx.library and _is_unreachable(predicate, ruled_out):
            call.cx.emit(unreachable_predicate(predicate[0].span.to(predicate[-1].span)))
        mark = call.cx.db.error_mark()
        holds = is_default or conditions.evaluate(call.cx, predicate, predicate[0].span)
        if call.cx.db.failed_since(mark):
            raise ExpansionError(None)
        if holds and selected is None:
            selected = body
        elif body.trees and not call.cx.library:
            parse_output(call.cx, body, call.position, call.expansion)  # for its syntax errors
    if selected is None:
        raise ExpansionError(errors.no_branch_selected(call.expansion.call_site))
    return parse_output(call.cx, selected, call.position, call.expansion)


def _is_unreachable(predicate: list[TokenTree], ruled_out: set[tuple[str, ...]]) -> bool:
    """`ruled_out` has the simple predicates that are false if this branch is reached; it grows."""
    words = tuple([tree.text for tree in predicate])
    negated = predicate[-1]
    if type(negated) is Group:
        if words[0] != "not" or any([type(tree) is Group for tree in negated.trees]):
            return ("true",) in ruled_out
        words = ("not", *[tree.text for tree in negated.trees])
    is_unreachable = words in ruled_out or ("true",) in ruled_out
    opposite = words[1:] if words[0] == "not" else ("not", *words)
    ruled_out.add(("true",) if words == ("_",) or opposite in ruled_out else words)
    return is_unreachable


def panic(call: Invocation) -> Output:
    name = "panic_2021" if _panics_as_2021(call) else "panic_2015"
    return from_expr(call, _panic_macro(call.span, name, call.args))


def unreachable(call: Invocation) -> Output:
    name = "unreachable_2021" if _panics_as_2021(call) else "unreachable_2015"
    return from_expr(call, _panic_macro(call.span, name, call.args))


def assert_(call: Invocation) -> Output:
    """`if !condition { panic }`."""
    if not call.args.trees:
        raise ExpansionError(errors.arguments(call.expansion, "a condition"))
    parser = call.parser()
    condition = parse_expr(parser)
    if not parser.eat(","):
        parser.expect_end()
    span = call.span
    message = Group("(", call.args.span, parser.trees[parser.position :])
    failure: ast.Expr
    if not message.trees:
        function = ast.PathExpr(span, None, ast.simple_path(span, "$crate", "panicking", "panic"))
        text = string_expr(span, f"assertion failed: {print_expr(condition)}")
        failure = ast.CallExpr(span, function, [text])
    elif _panics_as_2021(call):
        failure = _panic_macro(span, "panic_2021", message)
    else:
        # The caller's own `panic!`: before 2021, std's takes any value and core's only text.
        path = ast.simple_path(call.expansion.call_site, "panic")
        failure = ast.MacroExpr(span, ast.MacroCall(span, path, message))
    then = ast.Block(span, [ast.ExprStmt(span, [], failure, False)])
    return from_expr(call, ast.IfExpr(span, ast.UnaryExpr(span, UnOp.NOT, condition), then, None))


def pattern_type(call: Invocation) -> Output:
    """`Type is pattern`, or `Type is !null`."""
    if call.position is not Position.TY:
        raise ExpansionError(errors.expected(call.expansion.call_site, "this macro in a type"))
    parser = call.parser()
    ty = parse_type(parser)
    parser.expect("is")
    pattern = None
    if parser.eat("!"):
        parser.expect("null")
    else:
        pattern = parse_pattern(parser)
    parser.expect_end()
    return ast.PatternTy(call.span, ty, pattern)


def _panic_macro(span: Span, name: str, args: Group) -> ast.Expr:
    path = ast.simple_path(span, "$crate", "panic", name)
    return ast.MacroExpr(span, ast.MacroCall(span, path, args))


def _panics_as_2021(call: Invocation) -> bool:
    """Macros such as `debug_assert!` pass their caller's edition on, by `edition_panic`."""
    span = call.expansion.call_site
    while (outer := span.ctxt.expansion) and "edition_panic" in outer.allow_internal_unstable:
        span = outer.call_site
    return span.edition(call.cx.edition) >= 2021
