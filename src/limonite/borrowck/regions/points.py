"""The points of a body: one for each statement and terminator.

Invariant: a block's points are consecutive, its terminator's last, so a set of points is an `int`
and a stretch of a block is a run of bits. A point is the moment just before its statement runs.
"""

from __future__ import annotations

from bisect import bisect_right

from limonite.mir import nodes as mir

Point = int


class Points:
    def __init__(self, body: mir.Body) -> None:
        self.starts: list[Point] = []  # by block
        self.nodes: list[mir.Statement | mir.Terminator] = []  # by point
        for block in body.blocks:
            self.starts.append(len(self.nodes))
            self.nodes += block.statements
            self.nodes.append(block.terminator)
        self.ends: list[Point] = [start - 1 for start in (*self.starts[1:], len(self.nodes))]

    def block_of(self, point: Point) -> mir.BlockId:
        return bisect_right(self.starts, point) - 1
