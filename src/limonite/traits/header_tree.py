"""An index of many impls' headers, so that a goal is compared with only the few that might fit.

Invariant: a lookup may give an impl that does not apply, but never leaves out one that does, and
keeps their order. A parameter, alias, variable, region or binder on either side matches anything.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.ty.regions import Region
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_INFER, HAS_PARAM, Args, Binder, Term

FEW = 8  # so many impls are as quickly tried in turn

_OPEN = HAS_ALIAS | HAS_ERROR | HAS_INFER | HAS_PARAM
_Symbol = tuple[type, object, int]
_Pending = tuple[Term | None, ...]  # the parts still to compare; None is anything


def _symbol(term: Term | None) -> _Symbol | None:
    if term is None or term.own_flags & _OPEN or isinstance(term, Region | Binder):
        return None
    return type(term), term.head, len(term.args)


class _Node:
    """Divides impls by the outermost constructor of their next part."""

    __slots__ = ("branches", "positions")

    def __init__(self, entries: list[tuple[int, _Pending]]) -> None:
        self.positions: list[int] = []  # of those that are told apart no further
        groups: dict[_Symbol | None, list[tuple[int, _Pending]]] = {}
        for position, pending in entries:
            if len(entries) <= FEW or not pending:
                self.positions.append(position)
            else:
                symbol = _symbol(pending[0])
                groups.setdefault(symbol, []).append((position, _advance(pending, symbol)))
        self.branches = {symbol: _Node(group) for symbol, group in groups.items()}

    def collect(self, pending: _Pending, found: list[int]) -> None:
        found += self.positions
        if self.branches:
            own = _symbol(pending[0])
            for symbol in self.branches if own is None else (own, None):
                if (branch := self.branches.get(symbol)) is not None:
                    branch.collect(_advance(pending, symbol), found)


def _advance(pending: _Pending, symbol: _Symbol | None) -> _Pending:
    """Past the next part; or, as a constructor has been chosen for it, into it."""
    first, rest = pending[0], pending[1:]
    if symbol is None:
        return rest
    return rest + (first.args if first and _symbol(first) else (None,) * symbol[2])


class HeaderTree:
    def __init__(self, headers: dict[DefId, Args]) -> None:
        """An impl that is given no arguments is always found."""
        self._impls = list(headers)
        self._root = _Node(list(enumerate(headers.values())))

    def find(self, args: Args) -> tuple[DefId, ...]:
        found: list[int] = []
        self._root.collect(args, found)
        return tuple([self._impls[position] for position in sorted(found)])
