"""Macros that tell about the source or its surroundings: places, text, files and environment."""

from limonite.base.operators import Literal, LitKind, UnOp
from limonite.base.span import Span
from limonite.expand import errors as expand_errors
from limonite.expand.builtin import errors
from limonite.expand.builtin.arguments import expressions, no_arguments, single_string, string_of
from limonite.expand.context import ExpansionError, Invocation, Output, Position
from limonite.expand.files import Inputs, beside, open_source
from limonite.expand.output import from_expr, parse_output, string_expr
from limonite.expand.quote import quote
from limonite.syntax import ast, token_text
from limonite.syntax.lexer import tokenize
from limonite.syntax.literals import string_token
from limonite.syntax.parser import Parser, parse_expr
from limonite.syntax.tokens import Group


def line(call: Invocation) -> Output:
    return _u32(call, call.cx.db.state(Inputs).read_position(_place(call))[0])


def column(call: Invocation) -> Output:
    return _u32(call, call.cx.db.state(Inputs).read_position(_place(call))[1])


def file(call: Invocation) -> Output:
    return _string(call, _place(call).file.name)


def module_path(call: Invocation) -> Output:
    no_arguments(call)
    return _string(call, call.host.module_path())


def stringify(call: Invocation) -> Output:
    return _string(call, token_text.stringify(call.args.trees))


def concat(call: Invocation) -> Output:
    return _string(call, "".join([_text_of(expr) for expr in expressions(call)]))


def compile_error(call: Invocation) -> Output:
    message, _ = single_string(call)
    raise ExpansionError(errors.requested(call.expansion.call_site, message))


def env(call: Invocation) -> Output:
    strings = [string_of(expr) for expr in expressions(call)]
    if len(strings) not in (1, 2):
        raise ExpansionError(errors.arguments(call.expansion, "one or two arguments"))
    value = _variable(call, strings[0])
    if value is not None:
        return _string(call, value)
    if len(strings) == 2:
        raise ExpansionError(errors.requested(call.expansion.call_site, strings[1]))
    raise ExpansionError(errors.missing_variable(call.expansion.call_site, strings[0]))


def option_env(call: Invocation) -> Output:
    value = _variable(call, single_string(call)[0])
    span = call.span
    if value is None:
        trees = quote(span, "$crate::option::Option::None::<&'static $crate::primitive::str>")
    else:
        trees = quote(span, "$crate::option::Option::Some($text)", text=string_token(value, span))
    return from_expr(call, parse_expr(Parser(call.cx.parse, trees, span)))


def include(call: Invocation) -> Output:
    cx = call.cx
    source = open_source(cx, _path(call), call.expansion.call_site)
    cx.db.state(Inputs).inclusions.append(call.expansion.call_site)
    cx.included.add(source)
    contents = Group(
        "{", Span(source, 0, len(source.text)), tokenize(source, cx.edition, cx.db.sink)
    )
    if call.position is Position.ITEMS:
        return parse_output(cx, contents, call.position, call.expansion)
    parser = Parser(cx.parse, contents.trees, contents.span)
    expr = parse_expr(parser)
    if not parser.at_end:
        cx.emit(errors.incomplete_include(parser.tok.span, call.expansion.call_site))
    if call.position is Position.PAT:
        raise ExpansionError(expand_errors.wrong_position(call.expansion, call.position))
    return from_expr(call, expr)


def include_str(call: Invocation) -> Output:
    path = _path(call)
    try:
        return _string(call, _read_bytes(call, path).decode())
    except UnicodeDecodeError as cause:
        raise ExpansionError(
            expand_errors.unreadable(call.expansion.call_site, path, cause)
        ) from None


def include_bytes(call: Invocation) -> Output:
    data = _read_bytes(call, _path(call))
    return from_expr(call, ast.LitExpr(call.span, Literal(LitKind.BYTE_STR, data)))


def _place(call: Invocation) -> Span:
    no_arguments(call)
    return call.expansion.call_site.source_call_site()


def _string(call: Invocation, text: str) -> Output:
    return from_expr(call, string_expr(call.span, text))


def _u32(call: Invocation, number: int) -> Output:
    return from_expr(call, ast.LitExpr(call.span, Literal(LitKind.INT, number, "u32")))


def _text_of(expr: ast.Expr) -> str:
    """One argument of `concat!`."""
    if type(expr) is ast.UnaryExpr and expr.op is UnOp.NEG and type(expr.operand) is ast.LitExpr:
        if expr.operand.value.kind in (LitKind.INT, LitKind.FLOAT):
            return "-" + _text_of(expr.operand)
    if type(expr) is ast.ErrorExpr:
        raise ExpansionError(None)
    if type(expr) is not ast.LitExpr or expr.value.kind is LitKind.ERROR:
        raise ExpansionError(errors.expected(expr.span, 'a literal, such as `"text"` or `42`'))
    kind, value = expr.value.kind, expr.value.value
    if kind is LitKind.CHAR:
        return chr(int(value))
    if kind is LitKind.BOOL:
        return "true" if value else "false"
    if isinstance(value, bytes) or kind is LitKind.BYTE:
        raise ExpansionError(errors.cannot_concat(expr.span, kind))
    return str(value)


def _variable(call: Invocation, name: str) -> str | None:
    cx = call.cx
    value = cx.env[name] if name in cx.env else cx.db.state(Inputs).read_variable(name)
    if value is not None and any("\ud800" <= character <= "\udfff" for character in value):
        raise ExpansionError(errors.variable_not_unicode(call.expansion.call_site, name))
    return value


def _path(call: Invocation) -> str:
    relative, _ = single_string(call)
    return beside(call.cx, call.expansion.call_site.source_call_site().file, relative)


def _read_bytes(call: Invocation, path: str) -> bytes:
    try:
        return call.cx.db.state(Inputs).read_bytes(path)
    except (OSError, ValueError) as cause:
        raise ExpansionError(
            expand_errors.unreadable(call.expansion.call_site, path, cause)
        ) from None
