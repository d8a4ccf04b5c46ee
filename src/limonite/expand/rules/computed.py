"""The unstable `${function(..)}` forms of a transcriber, which the standard library uses."""

from typing import Any

from msgspec import Struct

from limonite.base.span import Span
from limonite.expand.context import ExpansionError
from limonite.expand.rules import errors
from limonite.expand.rules.elements import Computed, VariableKey, key_of
from limonite.expand.rules.matcher import Bindings
from limonite.expand.trees import split_commas, string_value
from limonite.syntax.tokens import (
    IDENT,
    LITERAL,
    PUNCT,
    Token,
    TokenTree,
    name_of,
    peel_invisible,
)


class Scope(Struct, frozen=True, eq=False):
    variables: dict[VariableKey, int]
    bindings: Bindings
    iterations: list[tuple[int, int]]  # the index and length of each repetition, outermost first


def repeated_variables(form: Computed, variables: dict[VariableKey, int]) -> dict[int, str]:
    """The variables by which `form` drives the repetitions around it."""
    return {
        variables[key_of(name)]: name.text
        for dollar, name in zip(form.arguments, form.arguments[1:])
        if dollar.text == "$" and key_of(name) in variables
    }


def evaluate(form: Computed, scope: Scope, span: Span) -> list[TokenTree]:
    arguments = split_commas(form.arguments)
    match form.function, arguments:
        case "$", _:
            return [Token(PUNCT, "$", span)]
        case "ignore", [variable]:
            _binding(variable, scope, span)
            return []
        case "concat", _:
            name = "".join([_text(argument, scope, span) for argument in arguments])
            if name.isidentifier():
                return [Token(IDENT, name, span)]
        case "count", [variable, *rest]:
            binding = _binding(variable, scope, span)
            levels = _depth_of(binding) - 1 - _depth_argument(rest, span)
            if levels >= 0:
                return [Token(LITERAL, str(_count(binding, levels)), span)]
        case "index" | "len", _:
            depth = _depth_argument(arguments, span)
            if depth < len(scope.iterations):
                index, length = scope.iterations[-1 - depth]
                return [Token(LITERAL, str(index if form.function == "index" else length), span)]
    raise ExpansionError(errors.bad_computed(span))


def _binding(argument: list[TokenTree], scope: Scope, span: Span) -> Any:
    if len(argument) != 2 or argument[0].text != "$" or key_of(argument[1]) not in scope.variables:
        raise ExpansionError(errors.bad_computed(span))
    return scope.bindings[scope.variables[key_of(argument[1])]]


def _text(argument: list[TokenTree], scope: Scope, span: Span) -> str:
    value = argument[0] if len(argument) == 1 else _binding(argument, scope, span)
    if isinstance(value, list):
        raise ExpansionError(errors.bad_computed(span))
    tree = peel_invisible(value)
    return string_value(tree) or name_of(tree)


def _depth_argument(arguments: list[list[TokenTree]], span: Span) -> int:
    match arguments:
        case []:
            return 0
        case [[number]] if number.text.isdecimal():
            return int(number.text)
    raise ExpansionError(errors.bad_computed(span))


def _depth_of(binding: Any) -> int:
    if not isinstance(binding, list):
        return 0
    return 1 + max([_depth_of(inner) for inner in binding], default=0)


def _count(binding: list[Any], levels: int) -> int:
    return sum([_count(inner, levels - 1) for inner in binding]) if levels else len(binding)
