"""Which locals a coroutine must keep while it is suspended.

Invariant: a local is kept if it holds something and may be used again, directly or through a
borrow. The coroutine itself (local 1) is never among them.
"""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from limonite.mir import cfg, dataflow, visit
from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId
from limonite.mir.visit import Use

SELF_LOCAL = 1
_BORROWS = (Use.SHARED_BORROW, Use.MUT_BORROW, Use.RAW_BORROW)
_Uses = list[tuple[mir.Place, Use]]


class SavedLocals(Struct, frozen=True):
    """The dictionaries have an entry for each block that ends in a `Yield`."""

    all: list[mir.Local]
    at: dict[BlockId, list[mir.Local]]
    # Those whose storage markers say that they exist there, whether or not they are saved.
    with_storage: dict[BlockId, list[mir.Local]]
    conflicts: dict[mir.Local, int]  # for each saved local, the bits of those it coexists with


class _Memory:
    """Three sets of locals in one state: borrowed, holding a value, and having storage."""

    def __init__(self, body: mir.Body, uses: list[list[_Uses]]) -> None:
        self.body = body
        self.uses = uses
        self.width = len(body.locals)
        self.everything = (1 << self.width) - 1

    def borrowed(self, state: int) -> int:
        return state & self.everything

    def occupied(self, state: int) -> int:
        return state >> self.width & self.everything

    def with_storage(self, state: int) -> int:
        return state >> 2 * self.width

    def begin(self, state: int, uses: _Uses) -> int:
        """What a statement or terminator needs while it runs."""
        for place, use in uses:
            if not place.is_indirect:
                bit = 1 << place.local
                if use in _BORROWS:
                    state |= bit | bit << self.width
                elif use is Use.STORE or use is Use.SET_DISCRIMINANT:
                    state |= bit << self.width
                elif use is Use.STORAGE_LIVE:
                    state |= bit << 2 * self.width
        return state

    def finish(self, state: int, uses: _Uses) -> int:
        for place, use in uses:
            bit = 1 << place.local
            if use is Use.STORAGE_DEAD:
                state &= ~(bit | bit << self.width | bit << 2 * self.width)
            elif use is Use.MOVE and not place.projection and not state & bit:
                if (place, Use.STORE) not in uses:
                    state &= ~(bit << self.width)
        return state

    def transfer(self, block: BlockId, state: int) -> Iterable[tuple[BlockId, int]]:
        for uses in self.uses[block]:
            state = self.finish(self.begin(state, uses), uses)
        return [(target, state) for target in cfg.successors(self.body.blocks[block].terminator)]


def _liveness(body: mir.Body, uses: list[list[_Uses]]) -> list[int]:
    def transfer(block: BlockId, live: int) -> int:
        for node_uses in reversed(uses[block]):
            for place, use in reversed(node_uses):
                if use is Use.STORE and not place.projection or use is Use.STORAGE_DEAD:
                    live &= ~(1 << place.local)
                elif use is not Use.STORAGE_LIVE:
                    if use is not Use.STORE or place.is_indirect:
                        live |= 1 << place.local
                for index in visit.index_locals(place):
                    live |= 1 << index
        return live

    return dataflow.backward(body, transfer)


def saved_locals(body: mir.Body) -> SavedLocals:
    uses = [
        [visit.uses(node) for node in (*block.statements, block.terminator)]
        for block in body.blocks
    ]
    memory = _Memory(body, uses)
    arguments = (1 << body.arg_count + 1) - 2
    states = dataflow.forward(body, arguments << memory.width, memory.transfer)
    live = _liveness(body, uses)
    at: dict[BlockId, list[mir.Local]] = {}
    with_storage: dict[BlockId, list[mir.Local]] = {}
    saved = 0
    for index, state in enumerate(states):
        end = body.blocks[index].terminator
        if state is None or type(end) is not mir.Yield:
            continue
        for node_uses in uses[index][:-1]:
            state = memory.finish(memory.begin(state, node_uses), node_uses)
        state = memory.finish(state, [use for use in uses[index][-1] if use[1] is Use.MOVE])
        resumed = live[end.target]
        if not end.resume_place.projection:
            resumed &= ~(1 << end.resume_place.local)
        wanted = resumed | memory.borrowed(state) | (0 if end.drop is None else live[end.drop])
        kept = wanted & memory.occupied(state) & ~(1 << SELF_LOCAL)
        saved |= kept
        at[index] = dataflow.members(kept)
        with_storage[index] = dataflow.members(memory.with_storage(state))
    conflicts = _conflicts(memory, states, saved)
    return SavedLocals(dataflow.members(saved), at, with_storage, conflicts)


def _conflicts(memory: _Memory, states: list[int | None], saved: int) -> dict[mir.Local, int]:
    together = set()
    for block, state in enumerate(states):
        # Cleanup is shared by panics from many places, and only drops what coexisted at one.
        if state is not None and not memory.body.blocks[block].is_cleanup:
            for uses in memory.uses[block]:
                state = memory.begin(state, uses)
                together.add(memory.occupied(state) & saved)
                state = memory.finish(state, uses)
    conflicts = dict.fromkeys(dataflow.members(saved), 0)
    for bits in together:
        for local in dataflow.members(bits):
            conflicts[local] |= bits
    return conflicts
