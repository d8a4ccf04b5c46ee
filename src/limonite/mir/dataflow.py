"""Fixed points over a body's control-flow graph.

Invariant: a state is a set of bits in one `int`, and states are joined by union. So an analysis
says what *may* hold; one that needs "must" tracks the opposite fact.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId

# Given a block and the state on entry to it, the state along each edge that leaves it.
ForwardTransfer = Callable[[BlockId, int], Iterable[tuple[BlockId, int]]]
# Given a block and the state after it, the state before it.
BackwardTransfer = Callable[[BlockId, int], int]


def forward(
    body: mir.Body, start: int, transfer: ForwardTransfer, graph: cfg.Graph | None = None
) -> list[int | None]:
    """The state on entry to each block; None for a block that `transfer` never leads to."""
    order = (graph or cfg.Graph(body)).order
    states: list[int | None] = [None] * len(body.blocks)
    states[mir.START_BLOCK] = start
    stale = {mir.START_BLOCK}
    while stale:  # in this order, only a loop calls for another round
        for block in order:
            if block in stale:
                stale.remove(block)
                for target, state in transfer(block, states[block] or 0):
                    known = states[target]
                    if known is None or (state := state | known) != known:
                        states[target] = state
                        stale.add(target)
    return states


def backward(
    body: mir.Body, transfer: BackwardTransfer, graph: cfg.Graph | None = None
) -> list[int]:
    """The state on entry to each block."""
    graph = graph or cfg.Graph(body)
    successors = graph.successors
    states = [0] * len(successors)
    given = [-1] * len(successors)  # what `transfer` last had for each block
    needs_round = True
    while needs_round:
        needs_round = False
        read: set[BlockId] = set()  # in this round; before its turn, only along a back edge
        for block in reversed(graph.order):
            after = 0
            for target in successors[block]:
                after |= states[target]
            read.update(successors[block])
            if after != given[block]:
                given[block] = after
                before = transfer(block, after)
                if before != states[block]:
                    states[block] = before
                    needs_round = needs_round or block in read
    return states


def members(bits: int) -> list[int]:
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found


def mask_of(numbers: Iterable[int]) -> int:
    """The inverse of `members`."""
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits
