"""Numbering the places in a body's control flow.

Invariant: each statement and terminator is one point, and a block's points are consecutive, so a
set of points is a bit mask in which a straight run of code is a run of bits.
"""

from __future__ import annotations

from functools import cached_property

from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.ty import types as t

Point = int
Instruction = mir.Statement | mir.Terminator

WRITE_ON_RETURN = (mir.Call, mir.Yield, mir.InlineAsm)


class Points:
    def __init__(self, body: mir.Body) -> None:
        self.body = body
        self.nodes: list[Instruction] = []
        self.block_of: list[mir.BlockId] = []
        self.starts: list[Point] = []  # of each block
        self.ends: list[Point] = []  # each block's terminator
        for index, block in enumerate(body.blocks):
            self.starts.append(len(self.nodes))
            self.nodes += block.statements
            self.ends.append(len(self.nodes))
            self.nodes.append(block.terminator)
            self.block_of += [index] * (len(block.statements) + 1)
        self.graph = cfg.Graph(body)
        self.successors = self.graph.successors

    @cached_property
    def predecessors(self) -> list[list[mir.BlockId]]:
        return cfg.predecessors(self.body)

    @cached_property
    def loans(self) -> dict[Point, mir.Borrow]:
        """The borrows that something could invalidate."""
        return {
            point: node.value
            for point, node in enumerate(self.nodes)
            if type(node) is mir.Assign and type(node.value) is mir.Borrow
            if not node.value.place.projection
            or not _goes_through_copied_pointer(self.body, node.value.place)
        }

    def after(self, point: Point) -> list[Point]:
        block = self.block_of[point]
        if point < self.ends[block]:
            return [point + 1]
        return [self.starts[target] for target in self.successors[block]]

    def before(self, point: Point) -> list[Point]:
        block = self.block_of[point]
        if point > self.starts[block]:
            return [point - 1]
        return [self.ends[source] for source in self.predecessors[block]]

    def return_block(self, point: Point) -> mir.BlockId | None:
        """Where a call, yield or `asm!` goes on once it has written its result."""
        node = self.nodes[point]
        return node.target if isinstance(node, WRITE_ON_RETURN) else None


def _goes_through_copied_pointer(body: mir.Body, place: mir.Place) -> bool:
    """Behind `&` or a raw pointer, nothing done to this path can invalidate a borrow."""
    ty = body.locals[place.local].ty
    for step in place.projection:
        if type(step) is mir.Deref:
            if type(ty) is t.RawPtr or (type(ty) is t.Ref and not ty.mutable):
                return True
        ty = projected_type(ty, step)
    return False
