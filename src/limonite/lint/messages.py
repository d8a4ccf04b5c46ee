"""Format strings and panic messages that do not mean what they seem to."""

from __future__ import annotations

import re

from limonite.base.diagnostics import warning
from limonite.hir import nodes as hir
from limonite.hir.queries import find_lang_item
from limonite.lint.context import LintContext, TypedBody, is_written, without_references
from limonite.syntax import ast
from limonite.ty import types as t
from limonite.ty.queries import adt_def

_PANIC_LANG_ITEMS = ("panic", "begin_panic")
_OLD_PANICS = ("panic_str_2015", "unreachable_display")
_STRING_STARTS = ('"', 'r"', "r#")
_BY_POSITION = re.compile(r"\{\d*[:}]")
_ARGUMENT_NAME = re.compile(r",\s*(\w+)\s*=\s*\Z")
_LONGEST_NAME = 200  # with the space around it


def check_panics(cx: LintContext) -> None:
    """Before edition 2021, a lone argument of `panic!` is the payload, and is not formatted."""
    if cx.db.options.edition >= 2021:
        return
    panics = {find_lang_item(cx.db, name) for name in _PANIC_LANG_ITEMS} - {None}
    for body in cx.bodies:
        for call in body.nodes.of(hir.Call):
            callee = None if is_written(call.span) else body.callee(call)
            if callee in panics or cx.diagnostic_name(callee) in _OLD_PANICS:
                _check_payload(cx, body, call)


def _check_payload(cx: LintContext, body: TypedBody, call: hir.Call) -> None:
    payload = call.args[0]
    if cx.diagnostic_name(body.callee(call)) == "unreachable_display":
        payload = payload.operand if type(payload) is hir.AddrOf else payload
    span = payload.span.source_call_site()
    if span == call.span.source_call_site():  # the panicking macro itself made it
        return
    is_string = span.snippet().startswith(_STRING_STARTS) or not is_written(payload.span)
    if type(payload) is not hir.Lit or not isinstance(payload.literal.value, str):
        message = "this panic message is not a string literal"
    elif is_string and re.search("[{}]", payload.literal.value):  # `assert!` makes its own
        message = "this panic message has braces, but is not a format string"
    else:
        return
    found = warning("non_fmt_panics", span, message)
    found.note("from edition 2021 on, the message is always a format string")
    ty = without_references(body.type_of(payload))
    is_text = ty is t.STR or (type(ty) is t.Adt and adt_def(cx.db, ty.def_id).lang == "String")
    cx.emit(found.suggest_all("format it", [(span.start(), '"{}", ')], is_certain=is_text))


def check_named_arguments(cx: LintContext) -> None:
    for node in cx.syntax.of(ast.FormatArgsExpr):
        fields = [piece for piece in node.pieces if not isinstance(piece, str)]
        for index, argument in enumerate(node.args):
            name = _name_of(argument)
            uses = [field.span.snippet() for field in fields if field.argument == index]
            if not uses:  # it is a width or a precision
                uses = ["{}" for field in fields if f"{index}$" in field.span.snippet()]
            if name is None or not uses or not all([_BY_POSITION.match(use) for use in uses]):
                continue
            if not any([f"{name}$" in field.span.snippet() for field in fields]):
                message = f"the argument `{name}` is used only by its position"
                found = warning("named_arguments_used_positionally", argument.span, message)
                cx.emit(found.help(f"write `{{{name}}}` in the format string"))


def _name_of(argument: ast.Expr) -> str | None:
    """Expansion keeps no names, so it is read from the text before the argument."""
    span = argument.span
    found = _ARGUMENT_NAME.search(span.file.text, max(0, span.lo - _LONGEST_NAME), span.lo)
    return found[1] if found and is_written(span) else None
