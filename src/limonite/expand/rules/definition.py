"""Splitting a macro's body into rules, and checking them.

Invariant: a definition with an error has no rules at all, and its calls expand quietly to nothing.
"""

from msgspec import Struct

from limonite.expand.context import ExpandContext, ExpansionError
from limonite.expand.rules import errors
from limonite.expand.rules.checks import check_matcher, check_transcriber
from limonite.expand.rules.elements import read_elements
from limonite.syntax import ast
from limonite.syntax.errors import unstable
from limonite.syntax.tokens import DOC, Group, TokenTree


class Rule(Struct, frozen=True, eq=False):
    matcher: Group
    transcriber: Group


def read_rules(cx: ExpandContext, item: ast.MacroDef) -> tuple[Rule, ...]:
    mark = cx.db.error_mark()
    try:
        rules = _split(item)
    except ExpansionError as failure:
        assert failure.diagnostic is not None
        cx.emit(failure.diagnostic)
        return ()
    if cx.library:
        return tuple([Rule(rule.matcher, _without_docs(rule.transcriber)) for rule in rules])
    for rule in rules:
        _check(cx, rule)
    return tuple(rules) if not cx.db.failed_since(mark) else ()


def _split(item: ast.MacroDef) -> list[Rule]:
    trees = item.body.trees
    if not trees:
        raise ExpansionError(errors.no_rules(item.span))
    separator = ";" if item.is_macro_rules else ","
    rules = []
    for start in range(0, len(trees), 4):
        matcher, *rest = trees[start : start + 4]
        if matcher.text == "unsafe" and rest and rest[0].text == "attr":
            matcher, *rest = rest
        if matcher.text in ("attr", "derive") and rest and rest[0].text == "(":
            what = f"a `{matcher.text}` rule"
            raise ExpansionError(unstable(matcher.span, f"macro_{matcher.text}", what))
        if rest and rest[0].text != "=>":
            raise ExpansionError(errors.expected(rest[0].span, "`=>`"))
        if len(rest) < 2:
            raise ExpansionError(errors.expected(trees[-1].span.end(), "the rest of the rule"))
        if len(rest) == 3 and rest[2].text != separator:
            raise ExpansionError(errors.expected(rest[2].span, f"`{separator}`"))
        rules.append(Rule(_delimited(matcher, "matcher"), _delimited(rest[1], "transcriber")))
    return rules


def _delimited(tree: TokenTree, side: str) -> Group:
    if not isinstance(tree, Group):
        raise ExpansionError(errors.undelimited(tree.span, side))
    return tree


def _check(cx: ExpandContext, rule: Rule) -> None:
    try:
        check_matcher(cx, read_elements(rule.matcher.trees, cx.edition, is_matcher=True))
        check_transcriber(cx, read_elements(rule.transcriber.trees, cx.edition, is_matcher=False))
    except ExpansionError as failure:
        assert failure.diagnostic is not None
        cx.emit(failure.diagnostic)


def _without_docs(group: Group) -> Group:
    """Documentation is over half of what the library's biggest macros would transcribe."""
    kept: list[TokenTree] = []
    for tree in group.trees:
        if not isinstance(tree, Group):
            if tree.kind != DOC:
                kept.append(tree)
        elif kept and kept[-1].text == "#" and _is_doc_attribute(tree):
            kept.pop()
        else:
            kept.append(_without_docs(tree))
    return Group(group.text, group.span, kept)


def _is_doc_attribute(brackets: Group) -> bool:
    """One that passes a variable on stays: it may be all that drives a repetition."""
    texts = [tree.text for tree in brackets.trees[:3]]
    return texts[:2] == ["doc", "="] and texts[2:] != ["$"]
