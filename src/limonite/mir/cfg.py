"""The control-flow graph of a body.

Invariant: `successors` and `retarget` know every field of a terminator that names a block.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId


def _none(end: mir.Terminator) -> tuple[BlockId, ...]:
    return ()


def _with_unwind(end: mir.Call | mir.Drop | mir.Assert | mir.FalseUnwind) -> tuple[BlockId, ...]:
    if end.target is None:
        return (end.unwind,) if end.unwind >= 0 else ()
    return (end.target, end.unwind) if end.unwind >= 0 else (end.target,)


_SUCCESSORS: dict[type, Callable[[Any], tuple[BlockId, ...]]] = {
    mir.Goto: lambda end: (end.target,),
    mir.SwitchInt: lambda end: (*end.targets, end.otherwise),
    mir.Return: _none,
    mir.Unreachable: _none,
    mir.UnwindResume: _none,
    mir.CoroutineDrop: _none,
    mir.Drop: _with_unwind,
    mir.Call: _with_unwind,
    mir.Assert: _with_unwind,
    mir.FalseUnwind: _with_unwind,
    mir.Yield: lambda end: (end.target,) if end.drop is None else (end.target, end.drop),
    mir.FalseEdge: lambda end: (end.target, end.imaginary),
    mir.InlineAsm: lambda end: () if end.target is None else (end.target,),
}


def successors(end: mir.Terminator) -> tuple[BlockId, ...]:
    """The normal ones first, then the cleanup block."""
    return _SUCCESSORS[type(end)](end)


def retarget(end: mir.Terminator, new: Sequence[BlockId]) -> None:
    """Changes, in place, each successor `block` to `new[block]`."""
    if type(end) is mir.Goto:
        end.target = new[end.target]
    elif (
        type(end) is mir.Call
        or type(end) is mir.Drop
        or type(end) is mir.Assert
        or type(end) is mir.FalseUnwind
    ):
        if end.target is not None:
            end.target = new[end.target]
        if end.unwind >= 0:
            end.unwind = new[end.unwind]
    elif type(end) is mir.SwitchInt:
        end.targets = tuple([new[target] for target in end.targets])
        end.otherwise = new[end.otherwise]
    elif type(end) is mir.FalseEdge:
        end.target, end.imaginary = new[end.target], new[end.imaginary]
    elif type(end) is mir.Yield:
        end.target = new[end.target]
        if end.drop is not None:
            end.drop = new[end.drop]
    elif type(end) is mir.InlineAsm and end.target is not None:
        end.target = new[end.target]


def predecessors(body: mir.Body) -> list[list[BlockId]]:
    """One entry per edge, so a block may be listed twice."""
    found: list[list[BlockId]] = [[] for _ in body.blocks]
    for index, block in enumerate(body.blocks):
        for target in successors(block.terminator):
            found[target].append(index)
    return found


def reverse_postorder(body: mir.Body) -> list[BlockId]:
    """The reachable blocks, each before its successors but for back edges."""
    return Graph(body).order


class Graph:
    """The edges of a body as they are now, for those who follow them more than once."""

    __slots__ = ("order", "successors")

    def __init__(self, body: mir.Body) -> None:
        ends = [block.terminator for block in body.blocks]
        self.successors = edges = [_SUCCESSORS[type(end)](end) for end in ends]
        self.order: list[BlockId] = []  # as `reverse_postorder`
        seen = [False] * len(edges)
        pending = [mir.START_BLOCK]  # a negative entry stands for leaving block `~entry`
        while pending:
            block = pending.pop()
            if block < 0:
                self.order.append(~block)
            elif not seen[block]:
                seen[block] = True
                pending.append(~block)
                pending += edges[block]
        self.order.reverse()


def tidy(body: mir.Body) -> None:
    """In place: skips empty jumps, joins straight lines of blocks, and drops unreachable ones."""
    blocks = body.blocks
    final = _jump_targets(blocks)
    entries = [0] * len(blocks)  # edges into each block
    entries[mir.START_BLOCK] = 1
    reached = [mir.START_BLOCK]
    for index in reached:
        end = blocks[index].terminator
        for target in _SUCCESSORS[type(end)](end):
            target = final[target]
            if not entries[target]:
                reached.append(target)
            entries[target] += 1
    for index in reached:
        block = blocks[index]
        while type(end := block.terminator) is mir.Goto and entries[index]:
            target = final[end.target]
            if entries[target] != 1:
                break
            entries[target] = 0
            block.statements += blocks[target].statements
            block.terminator = blocks[target].terminator
    kept = [index for index, block in enumerate(blocks) if entries[index] and not block.is_cleanup]
    kept += [index for index, block in enumerate(blocks) if entries[index] and block.is_cleanup]
    numbers = [0] * len(blocks)
    for number, index in enumerate(kept):
        numbers[index] = number
    body.blocks = [blocks[index] for index in kept]
    new = [numbers[target] for target in final]
    if new != list(range(len(blocks))):
        for block in body.blocks:
            retarget(block.terminator, new)


def _jump_targets(blocks: list[mir.Block]) -> list[BlockId]:
    """For each block, the first one that does anything when control goes there."""
    final = list(range(len(blocks)))
    jumps = {
        index: block.terminator.target
        for index, block in enumerate(blocks)
        if type(block.terminator) is mir.Goto and not block.statements
    }
    for current in list(jumps):
        chain = []
        while current in jumps:  # each is followed once, which also ends a loop of empty blocks
            chain.append(current)
            current = jumps.pop(current)
        for index in chain:
            final[index] = final[current]
    return final
