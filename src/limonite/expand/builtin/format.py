"""`format_args!`: pairing a format string's fields with the arguments.

Invariant: in the result, every placeholder names an argument that exists, and every argument is
used. Lowering to HIR decides how they are passed at run time.
"""

import unicodedata

from limonite.base.operators import LitKind
from limonite.base.span import Ident
from limonite.expand.builtin import errors
from limonite.expand.builtin.arguments import expanded, string_of
from limonite.expand.builtin.format_string import Field, FormatString, Reference
from limonite.expand.context import ExpansionError, Invocation, Output
from limonite.expand.output import from_expr
from limonite.syntax import ast
from limonite.syntax.parser import Parser, parse_expr
from limonite.syntax.tokens import IDENT, name_of

_TRAITS = frozenset({"", "?", "x", "X", "o", "b", "e", "E", "p"})


class _Arguments:
    def __init__(self, may_capture: bool) -> None:
        self.exprs: list[ast.Expr] = []
        self.names: dict[str, int] = {}
        self.written = 0
        self.used: set[int] = set()
        self._may_capture = may_capture

    def read(self, parser: Parser) -> None:
        while not parser.at_end:
            parser.expect(",")
            if parser.at_end:
                break
            first = parser.tok
            is_named = first.kind == IDENT and parser.peek(1).text == "="
            if is_named:
                name = name_of(first)
                if name in self.names:
                    raise ExpansionError(errors.duplicate_argument(Ident(name, first.span)))
                self.names[name] = len(self.exprs)
                parser.bump()
                parser.bump()
            self.exprs.append(parse_expr(parser))
            if self.names and not is_named:
                raise ExpansionError(errors.positional_after_named(self.exprs[-1].span))
        self.written = len(self.exprs)

    def index_of(self, reference: Reference) -> int:
        target, span = reference.target, reference.span
        if isinstance(target, int):
            if target >= self.written:
                raise ExpansionError(errors.missing_argument(span, target, self.written))
            index = target
        else:
            name = unicodedata.normalize("NFC", target)
            if name not in self.names:
                if not self._may_capture:
                    raise ExpansionError(errors.cannot_capture(span, name))
                self.names[name] = len(self.exprs)
                self.exprs.append(ast.PathExpr(span, None, ast.simple_path(span, name)))
            index = self.names[name]
        self.used.add(index)
        return index


def format_args(call: Invocation) -> Output:
    return from_expr(call, _expand(call))


def format_args_nl(call: Invocation) -> Output:
    expr = _expand(call)
    if expr.pieces and isinstance(expr.pieces[-1], str):
        expr.pieces[-1] += "\n"
    else:
        expr.pieces.append("\n")
    return from_expr(call, expr)


def _expand(call: Invocation) -> ast.FormatArgsExpr:
    if not call.args.trees:
        raise ExpansionError(errors.arguments(call.expansion, "at least a format string"))
    parser = call.parser()
    template = parse_expr(parser)
    arguments = _Arguments(may_capture=type(template) is ast.LitExpr)
    arguments.read(parser)
    template = expanded(call, template)
    is_text = isinstance(template, ast.LitExpr) and template.value.kind is LitKind.STR
    if not is_text and not isinstance(template, ast.ErrorExpr):
        raise ExpansionError(errors.template_not_literal(template.span, len(arguments.exprs) + 1))
    text = string_of(template)
    format_string = FormatString(text, template)
    written = format_string.pieces()
    if format_string.next_implicit > arguments.written:
        fields = [piece.placeholder.span for piece in written if isinstance(piece, Field)]
        wanted = format_string.next_implicit
        raise ExpansionError(errors.too_few_arguments(fields, wanted, arguments.written))
    pieces: list[str | ast.FormatPlaceholder] = [
        piece if isinstance(piece, str) else _placeholder(piece, arguments) for piece in written
    ]
    unused = [expr.span for i, expr in enumerate(arguments.exprs) if i not in arguments.used]
    if unused:
        raise ExpansionError(errors.unused_arguments(unused, template.span))
    return ast.FormatArgsExpr(call.span, pieces, arguments.exprs)


def _placeholder(field: Field, arguments: _Arguments) -> ast.FormatPlaceholder:
    placeholder = field.placeholder
    if placeholder.trait not in _TRAITS:
        raise ExpansionError(errors.unknown_trait(placeholder.span, placeholder.trait))
    placeholder.argument = arguments.index_of(field.argument)
    if field.precision is not None:
        placeholder.precision = arguments.index_of(field.precision)
        placeholder.precision_is_argument = True
    if field.width is not None:
        placeholder.width = arguments.index_of(field.width)
        placeholder.width_is_argument = True
    return placeholder
