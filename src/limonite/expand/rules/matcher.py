"""Matching a macro call against one rule.

Invariant: all paths through the automaton advance together, and none backtracks. A fragment is
parsed only when it is the single way forward; if it is one of several, the call is an error.

Each path keeps a linked log of what it has bound, so that forking a path copies nothing.
"""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from limonite.expand.context import ExpandContext, ExpansionError
from limonite.expand.rules import errors
from limonite.expand.rules.automaton import CLOSE, Automaton, Capture, Move, Slots, State
from limonite.syntax.literals import doc_attribute
from limonite.syntax.parser import may_begin_fragment, parse_fragment
from limonite.syntax.tokens import DOC, VARIABLE, Fragment, Group, Token, TokenTree

# For each variable: a token tree, or for each repetition around the variable, a list of bindings.
Bindings = list[Any]

# (repetitions entered, the variable bound if any, its tree or trees, the earlier log)
_Log = tuple[tuple[Slots, ...], Slots | None, Any, "_Log"] | None
_Path = tuple[State, _Log]
_Outer = list[tuple[Group, list[TokenTree], int]]

_TT = Fragment.TT
_SINGLE_TOKENS = (Fragment.IDENT, Fragment.LIFETIME)
_DOC_START = re.compile(r"/(?:[/*]!|//|\*\*)")
_NO_MOVES: list[Move] = []


class Mismatch(Struct, frozen=True, eq=False):
    """Where a rule stopped matching."""

    outer: _Outer  # the groups around `group`, each with the position to go on from
    group: Group
    position: int
    tree: TokenTree | None  # None at the end of `group`
    paths: list[_Path]

    def expected(self) -> list[str]:
        """What the rule could have taken here."""
        found = []
        for state, _ in self.paths:
            found += [f"`{text}`" if text != CLOSE else "nothing more" for text in state.moves]
            found += [f"`{each.variable.span.snippet()}`" for each in state.captures]
        return list(dict.fromkeys(found))

    def progress(self) -> list[int]:
        return [*[position - 1 for _, _, position in self.outer], self.position]


def match(cx: ExpandContext, automaton: Automaton, group: Group) -> Bindings | Mismatch:
    """Raises an error for an ambiguity, or for a fragment that begins but does not parse."""
    paths: list[_Path] = [(automaton.start, None)]
    outer: _Outer = []
    trees, position = group.trees, 0
    while True:
        tree = trees[position] if position < len(trees) else None
        if tree is not None and tree.kind == DOC:
            trees = trees[:position] + _docs_as_attributes(trees[position:])
            continue
        text = CLOSE if tree is None else tree.text
        moved: list[_Path] = []
        captured: list[tuple[Capture, _Log]] = []
        for state, log in paths:
            for move in state.moves.get(text, _NO_MOVES):
                moved.append(
                    (move.target, (move.entered, None, None, log) if move.entered else log)
                )
            if tree is not None:
                for capture in state.captures:
                    fragment = capture.variable.fragment
                    if fragment is _TT or may_begin_fragment(fragment, tree, cx.edition):
                        captured.append((capture, log))
        if captured:
            assert tree is not None
            if moved or len(captured) > 1:
                options = [capture.variable.name.text for capture, _ in captured]
                raise ExpansionError(errors.ambiguous(tree.span, options, len(moved)))
            capture, log = captured[0]
            value: TokenTree | list[TokenTree]
            if capture.takes_rest:
                value, position = _docs_as_attributes(trees[position:]), len(trees)
            elif capture.variable.fragment is _TT:
                value = tree
                position += 1
            elif capture.variable.fragment in _SINGLE_TOKENS:
                value = Token(tree.kind, text, tree.span, VARIABLE)
                position += 1
            else:
                fragment = capture.variable.fragment
                value, trees, position = parse_fragment(
                    cx.parse, fragment, trees, position, group.span
                )
            paths = [(capture.target, (capture.entered, capture.slots, value, log))]
            continue
        if not moved:
            return Mismatch(outer, group, position, tree, paths)
        paths = moved
        if type(tree) is Token:
            position += 1
        elif type(tree) is Group:
            outer.append((group, trees, position + 1))
            group, trees, position = tree, tree.trees, 0
        elif outer:
            group, trees, position = outer.pop()
        elif len(paths) > 1:
            raise ExpansionError(errors.several_matches(group.span))
        else:
            return _replay(paths[0][1], len(automaton.variables))


def without_doc_comments(group: Group) -> Group:
    """Rewrites also those in groups that no rule will look into, but may pass on."""
    span = group.span
    if not _DOC_START.search(span.file.text, span.lo, span.hi):
        return group
    trees = [without_doc_comments(each) if type(each) is Group else each for each in group.trees]
    return replace(group, trees=_docs_as_attributes(trees))


def _docs_as_attributes(trees: list[TokenTree]) -> list[TokenTree]:
    """A macro sees `/// text` as `#[doc = r" text"]`."""
    if DOC not in [tree.kind for tree in trees]:
        return trees
    plain: list[TokenTree] = []
    for tree in trees:
        if type(tree) is Token and tree.kind == DOC:
            plain += doc_attribute(tree)
        else:
            plain.append(tree)
    return plain


def _replay(log: _Log, variable_count: int) -> Bindings:
    events = []
    while log is not None:
        events.append(log)
        log = log[3]
    bindings: Bindings = [None] * variable_count
    for entered, bound, value, _ in reversed(events):
        for slots in entered:
            for index in slots.indexes:
                if slots.depth:
                    _innermost(bindings[index], slots.depth).append([])
                else:
                    bindings[index] = []
        if bound is None:
            continue
        index = bound.indexes.start
        if not bound.depth:
            bindings[index] = value
        elif type(value) is list:
            _innermost(bindings[index], bound.depth).extend(value)
        else:
            _innermost(bindings[index], bound.depth).append(value)
    return bindings


def _innermost(binding: list[Any], depth: int) -> list[Any]:
    """The list of the repetition that is being filled, `depth` repetitions down."""
    while depth > 1:
        binding = binding[-1]
        depth -= 1
    return binding
