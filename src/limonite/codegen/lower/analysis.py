"""Which locals of a body need memory.

A local needs none if it is assigned once, as a whole, before every use, and is never borrowed.

Invariant: this looks at no type, so all instances of a body share one analysis. It stays true
when branches are folded, since removing edges takes away no dominator.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.mir import nodes as mir
from limonite.mir.cfg import reverse_postorder, successors
from limonite.mir.visit import operands
from limonite.query import Db, query


class Analysis(Struct, eq=False):
    order: list[mir.BlockId]  # each block before those that it dominates
    entries: list[int]  # how many edges lead to each block
    in_memory: list[bool]  # by local


@query
def analyse_locals(db: Db, body: mir.Body) -> Analysis:
    order = reverse_postorder(body)
    predecessors: list[list[mir.BlockId]] = [[] for _ in body.blocks]
    for block in order:
        for target in successors(body.blocks[block].terminator):
            predecessors[target].append(block)
    entries = [len(each) for each in predecessors]
    walk = _Walk(body, entries)
    dominators = _dominators(order, predecessors)
    for block in order:
        walk.visit(block, dominators[block])
    return Analysis(order, entries, walk.in_memory)


def _dominators(order: list[mir.BlockId], predecessors: list[list[mir.BlockId]]) -> list[int]:
    """For each block, a bit for each block that every path to it goes through."""
    found = [-1] * len(predecessors)
    found[mir.START_BLOCK] = 1 << mir.START_BLOCK
    changed = True
    while changed:
        changed = False
        for block in order[1:]:
            common = -1
            for before in predecessors[block]:
                common &= found[before]
            common |= 1 << block
            if common != found[block]:
                found[block], changed = common, True
    return found


class _Walk:
    def __init__(self, body: mir.Body, entries: list[int]) -> None:
        self.in_memory = [False] * len(body.locals)
        self._body = body
        self._entries = entries
        self._defined_in = [0] * len(body.locals)  # the bit of a block
        self._defined_in[1 : body.arg_count + 1] = [1 << mir.START_BLOCK] * body.arg_count
        self._dominators = 0

    def visit(self, index: mir.BlockId, dominators: int) -> None:
        self._dominators = dominators
        block = self._body.blocks[index]
        for statement in block.statements:
            if type(statement) is mir.Assign:
                self._rvalue(statement.value)
                self._write(statement.place, 1 << index)
            elif type(statement) is mir.SetDiscriminant:
                self._borrow(statement.place)
        end = block.terminator
        for operand in operands(end):
            if type(operand) is not mir.Constant:
                self._read(operand.place)  # type: ignore[union-attr]
        if type(end) is mir.Call:
            if end.target is not None and self._entries[end.target] == 1:
                self._write(end.destination, 1 << end.target)
            else:
                self._borrow(end.destination)
        elif type(end) is mir.Drop:
            self._read(end.place)  # nothing sees it again, so a copy may be dropped instead
        elif type(end) is mir.Return:
            self._read(mir.RETURN_PLACE)
        elif type(end) is mir.InlineAsm:
            for each in end.operands:
                if each.output is not None:
                    self._borrow(each.output)

    def _rvalue(self, value: mir.Rvalue) -> None:
        if type(value) is mir.Move or type(value) is mir.Copy:
            self._read(value.place)
        elif type(value) is mir.Borrow or type(value) is mir.RawBorrow:
            self._borrow(value.place)
        elif type(value) is mir.Discriminant or type(value) is mir.Len:
            self._read(value.place)
        else:
            for operand in operands(value):
                if type(operand) is not mir.Constant:
                    self._read(operand.place)  # type: ignore[union-attr]

    def _read(self, place: mir.Place) -> None:
        if not self._defined_in[place.local] & self._dominators:
            self.in_memory[place.local] = True
        for step in place.projection:
            if type(step) is mir.Index and not self._defined_in[step.local] & self._dominators:
                self.in_memory[step.local] = True

    def _borrow(self, place: mir.Place) -> None:
        self._read(place)
        if not place.is_indirect:
            self.in_memory[place.local] = True

    def _write(self, place: mir.Place, block_bit: int) -> None:
        if place.projection:
            self._borrow(place)
        elif self._defined_in[place.local]:
            self.in_memory[place.local] = True
        else:
            self._defined_in[place.local] = block_bit
