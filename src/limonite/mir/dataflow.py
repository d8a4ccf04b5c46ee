"""Fixed points over a body's control-flow graph.

Invariant: a state is a set of bits in one `int`, and states are joined by union. So an analysis
says what *may* hold; one that needs "must" tracks the opposite fact.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush

from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId

# Given a block and the state on entry to it, the state along each edge that leaves it.
ForwardTransfer = Callable[[BlockId, int], Iterable[tuple[BlockId, int]]]
# Given a block and the state after it, the state before it.
BackwardTransfer = Callable[[BlockId, int], int]


def forward(body: mir.Body, start: int, transfer: ForwardTransfer) -> list[int | None]:
    """The state on entry to each block; None for a block that `transfer` never leads to."""
    order = cfg.reverse_postorder(body)
    ranks = {block: rank for rank, block in enumerate(order)}
    states: list[int | None] = [None] * len(body.blocks)
    states[mir.START_BLOCK] = start
    pending = [0]  # ranks, so that a block waits for those before it
    queued = {0}
    while pending:
        rank = heappop(pending)
        queued.remove(rank)
        block = order[rank]
        for target, state in transfer(block, states[block] or 0):
            known = states[target]
            if known is None or state & ~known:
                states[target] = state | (known or 0)
                if ranks[target] not in queued:
                    queued.add(ranks[target])
                    heappush(pending, ranks[target])
    return states


def backward(body: mir.Body, transfer: BackwardTransfer) -> list[int]:
    """The state on entry to each block."""
    predecessors = cfg.predecessors(body)
    states = [0] * len(body.blocks)
    pending = dict.fromkeys(cfg.reverse_postorder(body))
    while pending:
        block, _ = pending.popitem()
        after = 0
        for target in cfg.successors(body.blocks[block].terminator):
            after |= states[target]
        before = transfer(block, after)
        if before != states[block]:
            states[block] = before
            pending.update(dict.fromkeys(predecessors[block]))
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
