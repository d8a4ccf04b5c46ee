"""Goals that lead back to themselves.

Invariant: a cycle counts as a proof only if every trait in it is coinductive, as auto traits are.
The goal that closes it is then not proved but owed: it goes up in each answer, with the variables
and regions that it has there, until the goal that it repeats is finished and can vouch for it.
"""

from __future__ import annotations

from limonite.traits.canonical import RENAMED
from limonite.traits.search import (
    INDEPENDENT,
    OWED,
    REFUTED,
    UNDECIDED,
    Answer,
    Entry,
    Frame,
    Key,
    Search,
)
from limonite.ty.predicates import TraitRef
from limonite.ty.term import HAS_TY_INFER, Term
from limonite.ty.types import Projection, Ty


def answer_from_stack(search: Search, key: Key) -> Entry | None:
    """The answer for a goal that is, or leans on, one that is being proved."""
    goal = key[1]
    inductive_depth = search.innermost().inductive_depth
    frame = search.running.get(key)
    if frame is not None:
        frame.cycled = True
        search.lowest = min(search.lowest, frame.depth)
        lacks_value = type(goal) is Projection and frame.value is None
        return OWED if inductive_depth < frame.depth and not lacks_value else UNDECIDED, 0
    if (provisional := search.provisional.get(key)) is not None:
        entry, lowest = provisional
        # It may have been proved along a way on which the cycle was coinductive.
        if inductive_depth < lowest or lowest < 0 or not _is_proof(entry[0]):
            search.lowest = min(search.lowest, lowest)
            return entry
    if type(goal) is TraitRef and any(_is_type_variable(arg) for arg in goal.args):
        # `&_: Add<_>` may lead to `&&_: Add<_>` and so on without end, learning nothing.
        for frame in search.running.values():
            if _generalizes(frame.goal, goal):
                search.lowest = min(search.lowest, frame.depth)
                return UNDECIDED, 0
    return None


def known_value(search: Search, alias: Projection) -> Ty:
    """Of a canonical alias that is owed."""
    values = [frame.value for frame in search.running.values() if frame.goal is alias]
    assert values[-1] is not None
    return values[-1]


def _is_type_variable(term: Term) -> bool:
    return bool(term.flags & HAS_TY_INFER) and not term.args


def _generalizes(general: Term, specific: Term) -> bool:
    if general is specific or (general.flags & RENAMED and not general.args):
        return True
    if type(general) is not type(specific) or general.head != specific.head:
        return False
    if len(general.args) != len(specific.args):
        return False
    for left, right in zip(general.args, specific.args):
        if not _generalizes(left, right):
            return False
    return True


def _is_proof(answer: Answer) -> bool:
    """Whether the goal holds as it stands, given its constraints and what it owes."""
    return not (answer is REFUTED or answer is UNDECIDED or answer.rest or answer.bindings)


def finish_dependent(search: Search, key: Key, frame: Frame, entry: Entry, first: int) -> None:
    """Files the answer of a goal that met a cycle, and those found since provisional `first`."""
    assumption_held = frame.inductive_depth < frame.depth and _is_proof(entry[0])
    if search.lowest >= frame.depth:  # every cycle that it met ends here
        if assumption_held:
            for inner, (inner_entry, _) in list(search.provisional.items())[first:]:
                if _is_proof(inner_entry[0]):
                    search.answers[inner] = inner_entry
        _forget_provisional(search, first)
        search.answers[key] = entry
        search.lowest = INDEPENDENT
    elif not frame.depth:
        search.provisional.clear()
    else:
        if frame.cycled and not assumption_held:
            _forget_provisional(search, first)
        elif frame.cycled:
            for inner, (inner_entry, _) in list(search.provisional.items())[first:]:
                search.provisional[inner] = (inner_entry, search.lowest)
        search.provisional[key] = (entry, search.lowest)


def _forget_provisional(search: Search, first: int) -> None:
    while len(search.provisional) > first:
        search.provisional.popitem()
