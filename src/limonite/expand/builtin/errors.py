"""The errors of built-in macros."""

import re

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.span import Expansion, Ident, Span

_PRINTF_FIELD = re.compile(r"%l*[cdfisu]")


def arguments(expansion: Expansion, wanted: str) -> Diagnostic:
    return error(None, expansion.call_site, f"`{expansion.name}!` takes {wanted}")


def expected(span: Span, what: str) -> Diagnostic:
    return error(None, span, f"expected {what}")


def requested(span: Span, message: str) -> Diagnostic:
    """What `compile_error!` or `env!` was told to say."""
    return error(None, span, message)


def cannot_concat(span: Span, kind: str) -> Diagnostic:
    return error(None, span, f"`concat!` cannot join a {kind} literal")


def missing_variable(span: Span, name: str) -> Diagnostic:
    diagnostic = error(None, span, f"the environment variable `{name}` is not set at compile time")
    return diagnostic.help("`std::env::var` reads a variable when the program runs")


def variable_not_unicode(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"the environment variable `{name}` is not valid Unicode")


def no_branch_selected(span: Span) -> Diagnostic:
    return error(None, span, "none of the predicates of this `cfg_select!` holds")


def misplaced_attribute(span: Span, name: str, target: str) -> Diagnostic:
    return error(None, span, f"`#[{name}]` applies only to {target}")


def bad_format(span: Span, problem: str) -> Diagnostic:
    return error(None, span, f"invalid format string: {problem}")


def unknown_trait(span: Span, name: str) -> Diagnostic:
    known = "the format traits are ``, `?`, `x`, `X`, `o`, `b`, `e`, `E` and `p`"
    return error(None, span, f"unknown format trait `{name}`").note(known)


def duplicate_argument(name: Ident) -> Diagnostic:
    return error(None, name.span, f"there are two arguments named `{name.name}`")


def positional_after_named(span: Span) -> Diagnostic:
    return error(None, span, "a positional argument cannot follow a named one")


def _given(count: int) -> str:
    return "there is 1 argument" if count == 1 else f"there are {count or 'no'} arguments"


def too_few_arguments(fields: list[Span], wanted: int, count: int) -> Diagnostic:
    values = "a value" if wanted == 1 else f"{wanted} values"
    message = f"the format string needs {values}, but {_given(count)}"
    diagnostic = error(None, fields[0], message)
    for span in fields[1:]:
        diagnostic.label(span, "")
    return diagnostic


def missing_argument(span: Span, index: int, count: int) -> Diagnostic:
    message = f"the format string refers to argument {index}, but {_given(count)}"
    return error(None, span, message).note("arguments are numbered from 0")


def no_such_argument(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"there is no argument named `{name}`")


def cannot_capture(span: Span, name: str) -> Diagnostic:
    note = "a format string that comes from a macro cannot capture variables"
    return no_such_argument(span, name).note(note)


def template_not_literal(span: Span, count: int) -> Diagnostic:
    diagnostic = error(None, span, "a format string must be a string literal")
    template = " ".join(["{}"] * count)
    return diagnostic.suggest("put one first", span.start(), f'"{template}", ')


def unused_arguments(spans: list[Span], template: Span | None = None) -> Diagnostic:
    diagnostic = error(None, spans[0], "the format string never uses this argument")
    for span in spans[1:]:
        diagnostic.label(span, "nor this one")
    if template is None:
        return diagnostic
    with_braces = _PRINTF_FIELD.sub("{}", template.snippet())
    if with_braces == template.snippet():
        return diagnostic.label(template, "each argument needs a `{}` in here")
    return diagnostic.suggest("a field is written `{}`, not with `%`", template, with_braces)


def bad_asm(span: Span, problem: str) -> Diagnostic:
    return error(None, span, problem)


def incomplete_include(rest: Span, call: Span) -> Diagnostic:
    message = "`include!` takes one expression from its file here, and would drop this"
    lint = warning("incomplete_include", rest, message).label(call, "included here")
    return lint.help("to include statements, put `{ }` around them in the file")
