"""Compiling the left side of a rule into a nondeterministic automaton over tokens.

Invariant: a `State` lists every way forward that consumes input, with the steps that consume
nothing already folded in, so matching a token is one dictionary lookup for each live path.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.expand.rules.elements import (
    Delimited,
    Element,
    Repetition,
    Variable,
    VariableKey,
    key_of,
)
from limonite.syntax.tokens import Fragment, Token

CLOSE = ""  # the text that stands for the end of a group, or of the call


class Slots(Struct, frozen=True, eq=False):
    """Variables that are bound together: one variable, or all those within a repetition."""

    indexes: range
    depth: int  # how many repetitions are around them


class Move(Struct, frozen=True, eq=False):
    """Over one token."""

    entered: tuple[Slots, ...]  # the repetitions that begin before it
    target: State


class Capture(Struct, frozen=True, eq=False):
    """Over one fragment."""

    entered: tuple[Slots, ...]
    target: State
    variable: Variable
    slots: Slots
    takes_rest: bool  # it is the `$($rest:tt)*` that ends a group


class State(Struct, eq=False):
    moves: dict[str, list[Move]] = {}
    captures: list[Capture] = []


class _Place(Struct, eq=False):
    """A point in the matcher: before one token or fragment, or else a fork."""

    text: str | None = None
    variable: Variable | None = None
    takes_rest: bool = False
    entered: tuple[Slots, ...] = ()
    following: list[_Place] = []
    state: State | None = None


class Automaton:
    def __init__(self, elements: list[Element]) -> None:
        self.variables: dict[VariableKey, int] = {}
        self._slots: dict[Variable | Repetition, Slots] = {}
        self._number(elements, 0)
        self._unfilled: list[_Place] = []
        end = _Place(CLOSE, following=[_Place()])
        self.start = self._state_at(self._before(elements, end))
        while self._unfilled:
            place = self._unfilled.pop()
            self._fill(self._state_at(place), place, (), ())

    def _number(self, elements: list[Element], depth: int) -> None:
        for element in elements:
            first = len(self.variables)
            if type(element) is Delimited:
                self._number(element.elements, depth)
            elif type(element) is Variable:
                self.variables[key_of(element.name)] = first
                self._slots[element] = Slots(range(first, first + 1), depth)
            elif type(element) is Repetition:
                self._number(element.elements, depth + 1)
                self._slots[element] = Slots(range(first, len(self.variables)), depth)

    def _before(self, elements: list[Element], place: _Place) -> _Place:
        """The place before `elements`, given the one after them."""
        for element in reversed(elements):
            if type(element) is Token:
                place = _Place(element.text, following=[place])
            elif type(element) is Variable:
                place = _Place(variable=element, following=[place])
            elif type(element) is Repetition:
                place = self._before_repetition(element, place)
            elif type(element) is Delimited:
                inner = self._before(element.elements, _Place(CLOSE, following=[place]))
                is_invisible = element.text[0] == "$"  # which equals nothing, not even itself
                place = _Place() if is_invisible else _Place(element.text, following=[inner])
        return place

    def _before_repetition(self, repetition: Repetition, after: _Place) -> _Place:
        elements, separator = repetition.elements, repetition.separator
        only = elements[0] if len(elements) == 1 else None
        if repetition.operator == "?":
            body = self._before(elements, after)
        elif after.text == CLOSE and separator is None and _is_token_tree(only):
            assert isinstance(only, Variable)
            body = _Place(variable=only, takes_rest=True, following=[after])
        else:
            fork = _Place(following=[after])
            body = self._before(elements, fork)
            again = body if separator is None else _Place(separator.text, following=[body])
            fork.following.append(again)
        ways = [body] if repetition.operator == "+" else [body, after]
        return _Place(entered=(self._slots[repetition],), following=ways)

    def _state_at(self, place: _Place) -> State:
        if place.state is None:
            place.state = State()
            self._unfilled.append(place)
        return place.state

    def _fill(
        self, state: State, place: _Place, entered: tuple[Slots, ...], forks: tuple[_Place, ...]
    ) -> None:
        """`forks` are those on the way here; meeting one again would loop without consuming."""
        if place.text is not None:
            move = Move(entered, self._state_at(place.following[0]))
            state.moves.setdefault(place.text, []).append(move)
        elif place.variable is not None:
            target = self._state_at(place.following[0])
            slots = self._slots[place.variable]
            state.captures.append(Capture(entered, target, place.variable, slots, place.takes_rest))
        elif place not in forks:
            for following in place.following:
                self._fill(state, following, entered + place.entered, (*forks, place))


def _is_token_tree(element: Element | None) -> bool:
    return type(element) is Variable and element.fragment is Fragment.TT
