"""Writing out the right side of a rule.

Invariant: every token that the rule itself holds gets the expansion's mark; what the caller passed
keeps its spans. An invisible group takes the span of the `$name` that it stands for, so that an
expression built around it lies within the macro.
"""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from limonite.base.hygiene import apply_mark
from limonite.base.limits import REPETITION_LIMIT
from limonite.base.sharing import SharedObjects
from limonite.base.source import SourceFile
from limonite.base.span import Expansion, Span, SyntaxContext, Transparency
from limonite.expand.context import ExpansionError
from limonite.expand.rules import computed, errors
from limonite.expand.rules.elements import (
    Computed,
    Delimited,
    Element,
    Repetition,
    Variable,
    VariableKey,
    key_of,
)
from limonite.expand.rules.matcher import Bindings
from limonite.syntax.tokens import Group, Token, TokenTree


class Run(Struct, frozen=True, eq=False):
    """Plain tokens of one file and context, taken apart so that marking them is one step."""

    file: SourceFile
    ctxt: SyntaxContext
    tokens: list[tuple[str, str, int, int]]


class Nest(Struct, frozen=True, eq=False):
    text: str
    span: Span
    steps: list[Step]


class Insert(Struct, frozen=True, eq=False):
    index: int
    variable: Variable


class Repeat(Struct, frozen=True, eq=False):
    source: Repetition
    steps: list[Step]
    used: dict[int, str]  # the variables within, at any depth, with their names


class Compute(Struct, frozen=True, eq=False):
    source: Computed
    variables: dict[VariableKey, int]


Step = Run | Nest | Insert | Repeat | Compute


def plan(
    elements: list[Element], variables: dict[VariableKey, int], used: dict[int, str]
) -> list[Step]:
    """Adds the variables that `elements` mention to `used`."""
    steps: list[Step] = []
    for element in elements:
        if type(element) is Token:
            _add_token(steps, element)
        elif type(element) is Delimited:
            steps.append(Nest(element.text, element.span, plan(element.elements, variables, used)))
        elif type(element) is Variable:
            index = variables.get(key_of(element.name))
            if index is None:  # perhaps a variable of a macro that this one defines
                _add_token(steps, element.dollar)
                _add_token(steps, element.name)
            else:
                used[index] = element.name.text
                steps.append(Insert(index, element))
        elif type(element) is Repetition:
            inner: dict[int, str] = {}
            steps.append(Repeat(element, plan(element.elements, variables, inner), inner))
            used.update(inner)
        elif type(element) is Computed:
            used.update(computed.repeated_variables(element, variables))
            steps.append(Compute(element, variables))
    return steps


def _add_token(steps: list[Step], token: TokenTree) -> None:
    span = token.span
    run = steps[-1] if steps else None
    if type(run) is not Run or run.ctxt is not span.ctxt or run.file is not span.file:
        run = Run(span.file, span.ctxt, [])
        steps.append(run)
    run.tokens.append((token.kind, token.text, span.lo, span.hi))


class Transcription(dict[SyntaxContext, SyntaxContext]):
    """One use of a rule. As a dictionary, it maps each context to that context once marked."""

    __slots__ = ("_bindings", "_expansion", "_iterations", "_shared", "_transparency")

    def __init__(
        self,
        shared: SharedObjects,
        expansion: Expansion,
        transparency: Transparency,
        bindings: Bindings,
    ) -> None:
        self._shared = shared
        self._expansion = expansion
        self._transparency = transparency
        self._bindings = bindings  # within a repetition, those of the current iteration
        self._iterations: list[tuple[int, int]] = []  # the index and length of each repetition

    def __missing__(self, ctxt: SyntaxContext) -> SyntaxContext:
        marked = self[ctxt] = apply_mark(self._shared, ctxt, self._expansion, self._transparency)
        return marked

    def mark(self, span: Span) -> Span:
        return Span(span.file, span.lo, span.hi, self[span.ctxt])

    def write(self, steps: list[Step], out: list[TokenTree]) -> list[TokenTree]:
        for step in steps:
            if type(step) is Run:
                file, ctxt = step.file, self[step.ctxt]
                for kind, text, lo, hi in step.tokens:
                    out.append(Token(kind, text, Span(file, lo, hi, ctxt)))
            elif type(step) is Nest:
                span = step.span
                span = Span(span.file, span.lo, span.hi, self[span.ctxt])
                out.append(Group(step.text, span, self.write(step.steps, [])))
            elif type(step) is Insert:
                tree = self._bindings[step.index]
                if type(tree) is Group:
                    if tree.text[0] == "$":
                        tree = Group(tree.text, self.mark(step.variable.span), tree.trees)
                elif type(tree) is list:
                    raise ExpansionError(errors.still_repeating(step.variable))
                out.append(tree)
            elif type(step) is Repeat:
                self._repeat(step, out)
                if len(out) > REPETITION_LIMIT:
                    raise ExpansionError(errors.too_many_tokens(self._expansion))
            elif type(step) is Compute:
                scope = computed.Scope(step.variables, self._bindings, self._iterations)
                out += computed.evaluate(step.source, scope, self.mark(step.source.span))
        return out

    def _repeat(self, step: Repeat, out: list[TokenTree]) -> None:
        bindings = self._bindings
        repeating = [(i, bindings[i]) for i in step.used if type(bindings[i]) is list]
        length = _common_length(step, repeating)
        separator = step.source.separator
        if separator is not None:
            separator = Token(separator.kind, separator.text, self.mark(separator.span))
        elif length and len(step.steps) == 1 and type(step.steps[0]) is Insert:
            if type(repeating[0][1][0]) is not list:
                out += repeating[0][1]  # `$($tokens)*`, the commonest of all
                return
        for iteration in range(length):
            if iteration and separator is not None:
                out.append(separator)
            for index, values in repeating:
                bindings[index] = values[iteration]
            self._iterations.append((iteration, length))
            self.write(step.steps, out)
            self._iterations.pop()
        for index, values in repeating:
            bindings[index] = values


def _common_length(step: Repeat, repeating: list[tuple[int, list[Any]]]) -> int:
    span = step.source.span
    if not repeating:
        raise ExpansionError(errors.nothing_repeats(span))
    first, length = repeating[0][0], len(repeating[0][1])
    for index, values in repeating:
        if len(values) != length:
            counts = {step.used[first]: length, step.used[index]: len(values)}
            raise ExpansionError(errors.unequal_repeats(span, counts))
    if not length and step.source.operator == "+":
        raise ExpansionError(errors.must_repeat(span))
    return length
