"""From candidates to the tests that choose between them: a backtracking automaton.

Invariant: each candidate is sent down at most one branch of a test, so the code grows with the
patterns and never exponentially. Candidates that a test tells nothing about wait until every
candidate before them has failed.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.mir.build import tests
from limonite.mir.build.candidates import Candidate, sort_pairs
from limonite.mir.build.context import Builder
from limonite.mir.nodes import BlockId

# Those that fail one test are all looked at again for the next, so only so many are taken at once.
_MOST_PASSED_ON = 8


def decide(cx: Builder, start: BlockId, candidates: list[Candidate], span: Span) -> BlockId:
    """Fills in each leaf's `matched` and `rest`. Gives the block where none has matched.

    `span` is that of the matched value.
    """
    at = 0
    last_alternatives = _last_with_alternatives(candidates)
    while at < len(candidates):
        first = candidates[at]
        if first.entry is None:
            first.entry = start
        if not first.pairs:
            first.matched = start
            start = first.rest = cx.new_block()
            at += 1
        elif at <= last_alternatives:
            start, at = _expand_alternatives(cx, start, candidates, at, span)
        else:
            start, at = _test(cx, start, candidates, at, span)
    return start


def _last_with_alternatives(candidates: list[Candidate]) -> int:
    for index in range(len(candidates) - 1, -1, -1):
        if candidates[index].starts_with_alternatives:
            return index
    return -1


def _link(cx: Builder, block: BlockId, target: BlockId) -> None:
    cx.blocks[block].terminator = mir.Goto(target, cx.body.span)


def _test(
    cx: Builder, start: BlockId, candidates: list[Candidate], at: int, span: Span
) -> tuple[BlockId, int]:
    test = candidates[at].pairs[0]
    branches: dict[tests.Branch, list[Candidate]] = {}
    while at < len(candidates) and len(branches.get(tests.FAILED, ())) < _MOST_PASSED_ON:
        candidate = candidates[at]
        index = next((i for i, pair in enumerate(candidate.pairs) if pair.place == test.place), -1)
        outcome = None if index < 0 else tests.classify(test, candidate.pairs[index], branches)
        if outcome is None:
            break
        branch, settled = outcome
        if settled:
            pair = candidate.pairs.pop(index)
            candidate.pairs += pair.inner
            sort_pairs(candidate.pairs)
        branches.setdefault(branch, []).append(candidate)
        at += 1
    remainder = cx.new_block()
    targets = {}
    for branch, members in branches.items():
        targets[branch] = cx.new_block()
        _link(cx, decide(cx, targets[branch], members, span), remainder)
    cx.enter(start)
    tests.perform(cx, test, targets, remainder, span)
    return remainder, at


def _expand_alternatives(
    cx: Builder, start: BlockId, candidates: list[Candidate], at: int, span: Span
) -> tuple[BlockId, int]:
    """Replaces or-patterns by their alternatives, up to a candidate that has more than one."""
    taken: list[Candidate] = []
    expanded: list[Candidate] = []
    for candidate in candidates[at:]:
        taken.append(candidate)
        if not candidate.starts_with_alternatives:
            expanded.append(candidate)
            continue
        pair = candidate.pairs.pop(0)
        alternatives = pair.alternatives or []
        candidate.children = [Candidate(flat, candidate.guarded, pair) for flat in alternatives]
        candidate.children[0].entry = candidate.entry
        expanded += candidate.children
        if candidate.pairs:
            break
    remainder = decide(cx, start, expanded, span)
    for candidate in taken:
        _merge_children(cx, candidate)
    if taken[-1].pairs:
        _match_remaining_pairs(cx, taken[-1], span)
    return remainder, at + len(taken)


def _merge_children(cx: Builder, candidate: Candidate) -> None:
    """Alternatives that bind nothing can share one way into the arm, unless a guard may fail."""
    children = candidate.children
    if not children or candidate.guarded:
        return
    if any([child.children or child.bindings for child in children]):
        return
    candidate.matched, candidate.rest = cx.new_block(), children[-1].rest
    if candidate.entry is None:
        candidate.entry = children[0].entry
    for child in children:
        _link(cx, child.matched, candidate.matched)
    candidate.children = []


def _match_remaining_pairs(cx: Builder, candidate: Candidate, span: Span) -> None:
    """After one or-pattern has matched, tests the candidate's others."""
    leaves = candidate.leaves()
    remaining, candidate.pairs = candidate.pairs, []
    after_all = leaves[-1].rest
    for leaf in leaves:
        # Without a guard, what fails after this alternative would fail after the others too.
        otherwise = leaf.rest if leaf.guarded else after_all
        leaf.pairs = remaining.copy()
        _link(cx, decide(cx, leaf.matched, [leaf], span), otherwise)
