"""Lints on the crate's own declarative macros: what is never used, and misused variables.

Invariant: a variable is judged as in a call of its macro, also within a macro that this defines.
"""

from __future__ import annotations

from typing import NamedTuple

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.expand.rules.apply import matched_rules
from limonite.expand.rules.elements import (
    Delimited,
    Element,
    Repetition,
    Variable,
    VariableKey,
    key_of,
    read_elements,
)
from limonite.lint.context import LintContext
from limonite.syntax import ast
from limonite.syntax.tokens import IDENT, Group, Token, TokenTree

Operators = tuple[str, ...]  # of the repetitions around something, outermost first
Binders = dict[VariableKey, Operators]


def check_unused(cx: LintContext) -> None:
    resolver = cx.resolver
    used = set()
    for use in resolver.macro_uses:
        if isinstance(use.chosen, DefId) and use.chosen.crate == resolver.crate:
            used.add(use.chosen)
            cx.uses.append((use.segments[-1].span, use.chosen))
    for item in cx.syntax.of(ast.MacroDef):
        definition = resolver.definitions[item]
        if resolver.visibilities[definition] is None or definition.name.startswith("_"):
            continue
        if definition not in used:
            message = f"the macro `{definition.name}` is never used"
            cx.emit(warning("unused_macros", item.ident.span, message))
        elif cx.levels.may_fire("unused_macro_rules"):
            for number, rule in enumerate(resolver.macros[definition].rules, 1):
                if rule not in matched_rules(cx.db) and not _raises_error(rule.transcriber.trees):
                    message = f"rule {number} of the macro `{definition.name}` is never used"
                    cx.emit(warning("unused_macro_rules", rule.matcher.span, message))


def _raises_error(trees: list[TokenTree]) -> bool:
    """Such a rule is there to refuse a call."""
    texts = [tree.text for tree in trees]
    if any([texts[at : at + 2] == ["compile_error", "!"] for at in range(len(texts) - 2)]):
        return True
    return any([_raises_error(tree.trees) for tree in trees if type(tree) is Group])


class _Definition(NamedTuple):
    """A rule's variables, and the repetitions around the point that the walk has reached in it."""

    binders: Binders
    operators: Operators


def check_variables(cx: LintContext) -> None:
    for item in cx.syntax.of(ast.MacroDef):
        macro = cx.resolver.macros[cx.resolver.definitions[item]]
        for rule in macro.rules:
            matcher = read_elements(rule.matcher.trees, macro.edition, is_matcher=True)
            body = read_elements(rule.transcriber.trees, macro.edition, is_matcher=False)
            _check_rule(cx, matcher, body, [])


def _check_rule(
    cx: LintContext, matcher: list[Element], body: list[Element], outer: list[_Definition]
) -> None:
    binders: Binders = {}
    _bind(cx, matcher, outer, _Definition(binders, ()))
    _check_uses(cx, body, outer, _Definition(binders, ()))


def _within(here: _Definition, element: Delimited | Repetition) -> _Definition:
    if isinstance(element, Delimited):
        return here
    return _Definition(here.binders, (*here.operators, element.operator))


def _bind(
    cx: LintContext, elements: list[Element], outer: list[_Definition], here: _Definition
) -> None:
    for element in elements:
        if isinstance(element, Delimited | Repetition):
            _bind(cx, element.elements, outer, _within(here, element))
        elif isinstance(element, Variable):
            key = key_of(element.name)
            if key in here.binders:
                _report(cx, element, "is bound twice in this matcher")
            elif any([key in each.binders for each in outer]):
                _check_use(cx, element, [*outer, here])
            else:
                here.binders[key] = here.operators


def _check_uses(
    cx: LintContext, elements: list[Element], outer: list[_Definition], here: _Definition
) -> None:
    for index, element in enumerate(elements):
        if isinstance(element, Variable):
            _check_use(cx, element, [*outer, here])
        elif isinstance(element, Delimited) and _defines_macro(elements[:index]):
            _check_inner_macro(cx, element.elements, [*outer, here])
        elif isinstance(element, Delimited | Repetition):
            _check_uses(cx, element.elements, outer, _within(here, element))


def _text(element: Element) -> str:
    return element.text if isinstance(element, Token) else ""


def _defines_macro(before: list[Element]) -> bool:
    if [_text(each) for each in before[-3:-1]] != ["macro_rules", "!"]:
        return False
    name = before[-1]
    return isinstance(name, Variable) or (isinstance(name, Token) and name.kind == IDENT)


def _check_inner_macro(cx: LintContext, body: list[Element], outer: list[_Definition]) -> None:
    while True:
        match body:
            case [Delimited() as matcher, Token(text="=>"), Delimited() as transcriber, *body]:
                _check_rule(cx, matcher.elements, transcriber.elements, outer)
                body = body[1:] if body and _text(body[0]) == ";" else body
            case _:
                _check_uses(cx, body, outer[:-1], outer[-1])
                return


def _check_use(cx: LintContext, variable: Variable, definitions: list[_Definition]) -> None:
    around: Operators = ()
    for binders, operators in reversed(definitions):
        around = operators + around
        if (bound := binders.get(key_of(variable.name))) is not None:
            if around[: len(bound)] != bound[: len(around)]:
                _report(cx, variable, "repeats with another operator than it was matched with")
            elif len(around) < len(bound):
                _report(cx, variable, "is still repeating here")
            return
    _report(cx, variable, "is not bound by the matcher")


def _report(cx: LintContext, variable: Variable, fault: str) -> None:
    cx.emit(warning("meta_variable_misuse", variable.span, f"`${variable.name.text}` {fault}"))
