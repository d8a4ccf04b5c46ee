"""Diagnostics that more than one part of this package reports."""

import re

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.limits import NESTING_LIMIT
from limonite.base.span import Span
from limonite.syntax.ast import Attribute
from limonite.syntax.literals import LiteralError
from limonite.syntax.tokens import DOC, IDENT, KEYWORDS, LIFETIME, Group, TokenTree


def describe(tree: TokenTree) -> str:
    """A tree as it is named after "found"."""
    if type(tree) is Group and tree.is_invisible:
        return f"a macro's `{tree.text[1:].removesuffix('_2021')}` fragment"
    if tree.kind == DOC:
        return "a doc comment"
    if tree.kind == LIFETIME:
        return f"the lifetime `{tree.text}`"
    if tree.kind == IDENT and tree.text in KEYWORDS and tree.text != "_":
        return f"the keyword `{tree.text}`"
    return f"`{tree.text}`"


def unstable(span: Span, feature: str, what: str) -> Diagnostic:
    return error("E0658", span, f"{what} is unstable").note(f"it needs the feature `{feature}`")


def unread(span: Span, feature: str, what: str) -> Diagnostic:
    """For what is refused whatever features the crate enables."""
    return unstable(span, feature, what).note("limonite does not support it")


def nested_too_deeply(span: Span) -> Diagnostic:
    message = f"this is nested more than {NESTING_LIMIT} levels deep"
    return error(None, span, message).note("each step of an operator or method chain is a level")


def bad_literal(fault: LiteralError, span: Span) -> Diagnostic:
    at = Span(span.file, span.lo + fault.offset, span.hi, span.ctxt)
    diagnostic = error(fault.code, at, fault.message)
    text = span.snippet()
    if re.fullmatch(r"""b?'[^'"\\]{2,}'""", text):
        diagnostic.suggest("a string has double quotes", span, text.replace("'", '"'))
    elif "is not an escape" in fault.message:
        diagnostic.help('a backslash is written `\\\\`, except in a raw string: `r"..."`')
    return diagnostic


def not_unsafe_attribute(attribute: Attribute) -> Diagnostic:
    return error(None, attribute.name_span, f"`{attribute.name}` is not an unsafe attribute")


def unnamed_varargs(dots: Span) -> Diagnostic:
    found = warning(
        "varargs_without_pattern", dots, "outside an `extern` block, `...` needs a name"
    )
    return found.fix("give it one", dots.start(), "_: ")
