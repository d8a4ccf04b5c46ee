"""The one way to read, and the one way to rewrite, what statements and terminators mention.

Invariant: uses are listed in the order in which they happen, so what is written comes last.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, TypeVar

from msgspec.structs import replace

from limonite.mir import nodes as mir
from limonite.mir.nodes import Operand, Place
from limonite.ty.sorts import Sort
from limonite.ty.term import Term

T = TypeVar("T", bound=Term)


class Use(IntEnum):
    COPY = 0
    MOVE = 1
    INSPECT = 2  # its discriminant or length is read
    SHARED_BORROW = 3
    MUT_BORROW = 4
    RAW_BORROW = 5
    FAKE = 6  # a fake read or borrow, a mention, an ascription
    STORE = 7  # by an assignment, or by a call, a yield or `asm!` when it returns
    SET_DISCRIMINANT = 8
    DROP = 9
    STORAGE_LIVE = 10
    STORAGE_DEAD = 11


_BORROW_USES = {
    mir.BorrowKind.SHARED: Use.SHARED_BORROW,
    mir.BorrowKind.MUT: Use.MUT_BORROW,
    mir.BorrowKind.TWO_PHASE: Use.MUT_BORROW,
    mir.BorrowKind.UNIQUE: Use.MUT_BORROW,
    mir.BorrowKind.FAKE_SHALLOW: Use.FAKE,
    mir.BorrowKind.FAKE_DEEP: Use.FAKE,
}

_OPERANDS: dict[type, Callable[[Any], tuple[Operand, ...]]] = {
    mir.Copy: lambda node: (node,),
    mir.Move: lambda node: (node,),
    mir.Constant: lambda node: (node,),
    mir.Cast: lambda node: (node.operand,),
    mir.UnaryOp: lambda node: (node.operand,),
    mir.Repeat: lambda node: (node.operand,),
    mir.BinaryOp: lambda node: (node.left, node.right),
    mir.Aggregate: lambda node: node.operands,
    mir.SwitchInt: lambda node: (node.operand,),
    mir.Call: lambda node: (node.function, *node.args),
    mir.Assert: lambda node: (node.condition, *node.args),
    mir.Yield: lambda node: (node.value,),
    mir.InlineAsm: lambda node: tuple([each.input for each in node.operands if each.input]),
}


def operands(node: mir.Rvalue | mir.Statement | mir.Terminator) -> tuple[Operand, ...]:
    inner = node.value if type(node) is mir.Assign else node
    read = _OPERANDS.get(type(inner))
    return () if read is None else read(inner)


def uses(node: mir.Statement | mir.Terminator) -> list[tuple[Place, Use]]:
    """Each place mentioned. `Return` moves the return place. See also `index_locals`."""
    found = [
        (operand.place, Use.MOVE if type(operand) is mir.Move else Use.COPY)
        for operand in operands(node)
        if not isinstance(operand, mir.Constant)
    ]
    if type(node) is mir.Assign:
        value = node.value
        if type(value) is mir.Borrow:
            found.append((value.place, _BORROW_USES[value.kind]))
        elif type(value) is mir.RawBorrow:
            found.append((value.place, Use.RAW_BORROW))
        elif type(value) is mir.Discriminant or type(value) is mir.Len:
            found.append((value.place, Use.INSPECT))
        found.append((node.place, Use.STORE))
    elif type(node) is mir.Call:
        found.append((node.destination, Use.STORE))
    elif type(node) is mir.StorageLive:
        found.append((Place(node.local), Use.STORAGE_LIVE))
    elif type(node) is mir.StorageDead:
        found.append((Place(node.local), Use.STORAGE_DEAD))
    elif type(node) is mir.Drop:
        found.append((node.place, Use.DROP))
    elif type(node) is mir.Return:
        found.append((mir.RETURN_PLACE, Use.MOVE))
    elif type(node) is mir.SetDiscriminant:
        found.append((node.place, Use.SET_DISCRIMINANT))
    elif type(node) is mir.Yield:
        found.append((node.resume_place, Use.STORE))
    elif type(node) is mir.InlineAsm:
        found += [(each.output, Use.STORE) for each in node.operands if each.output]
    elif isinstance(node, (mir.FakeRead, mir.PlaceMention, mir.AscribeUserType)):
        found.append((node.place, Use.FAKE))
    return found


def index_locals(place: Place) -> list[mir.Local]:
    """The locals that `place` reads as indices."""
    return [step.local for step in place.projection if type(step) is mir.Index]


class Rewriter:
    """Subclasses override `local`, `term`, `place` or `operand`; the rest walks down to them."""

    def local(self, local: mir.Local) -> mir.Local:
        return local

    def term(self, term: Sort) -> Sort:
        """Sees every type, constant from a type, generic argument and instance."""
        return term

    def place(self, place: Place) -> Place:
        if not place.projection:
            local = self.local(place.local)
            return place if local == place.local else Place(local)
        steps: list[mir.Projection] = []
        for step in place.projection:
            if type(step) is mir.Field:
                step = mir.Field(step.index, self.term(step.ty))
            elif type(step) is mir.Index:
                step = mir.Index(self.local(step.local))
            steps.append(step)
        return Place(self.local(place.local), tuple(steps))

    def operand(self, operand: Operand) -> Operand:
        if isinstance(operand, mir.Constant):
            return self.constant(operand)
        place = self.place(operand.place)
        return operand if place is operand.place else type(operand)(place)

    def constant(self, constant: mir.Constant) -> mir.Constant:
        ty, value = self.term(constant.ty), constant.value
        if type(value) is mir.ConstItem:
            value = mir.ConstItem(value.def_id, tuple([self.term(arg) for arg in value.args]))
        elif type(value) is mir.Promoted:
            value = mir.Promoted(self.term(value.owner), value.index)
        elif isinstance(value, Term):
            value = self.term(value)
        if ty is constant.ty and value is constant.value:
            return constant
        return mir.Constant(ty, value, constant.span, constant.user_type)

    def rvalue(self, value: mir.Rvalue) -> mir.Rvalue:
        if isinstance(value, (mir.Move, mir.Copy, mir.Constant)):
            return self.operand(value)
        if isinstance(value, (mir.Borrow, mir.RawBorrow, mir.Len, mir.Discriminant)):
            return replace(value, place=self.place(value.place))
        if isinstance(value, mir.Aggregate):
            fields = tuple([self.operand(each) for each in value.operands])
            return mir.Aggregate(self.term(value.ty), value.variant, fields, value.user_type)
        if isinstance(value, mir.BinaryOp):
            return mir.BinaryOp(value.op, self.operand(value.left), self.operand(value.right))
        if isinstance(value, mir.Cast):
            return mir.Cast(value.kind, self.operand(value.operand), self.term(value.ty))
        if isinstance(value, mir.UnaryOp):
            return mir.UnaryOp(value.op, self.operand(value.operand))
        if isinstance(value, mir.Repeat):
            return mir.Repeat(self.operand(value.operand), self.term(value.count))
        return mir.ThreadLocalRef(value.def_id, self.term(value.ty))

    def statement(self, statement: mir.Statement) -> mir.Statement:
        if isinstance(statement, mir.Assign):
            value = self.rvalue(statement.value)
            return mir.Assign(self.place(statement.place), value, statement.span)
        if isinstance(statement, (mir.StorageLive, mir.StorageDead)):
            return type(statement)(self.local(statement.local), statement.span)
        return replace(statement, place=self.place(statement.place))

    def terminator(self, end: mir.Terminator) -> None:
        """In place."""
        if type(end) is mir.Call:
            end.function = self.operand(end.function)
            end.args = tuple([self.operand(arg) for arg in end.args])
            end.destination = self.place(end.destination)
        elif type(end) is mir.SwitchInt:
            end.operand = self.operand(end.operand)
        elif type(end) is mir.Drop:
            end.place = self.place(end.place)
        elif type(end) is mir.Assert:
            end.condition = self.operand(end.condition)
            end.args = tuple([self.operand(arg) for arg in end.args])
        elif type(end) is mir.Yield:
            end.value = self.operand(end.value)
            end.resume_place = self.place(end.resume_place)
        elif type(end) is mir.InlineAsm:
            end.operands = tuple([self._asm_operand(each) for each in end.operands])

    def blocks(self, body: mir.Body) -> None:
        """Rewrites all the code of `body`, in place."""
        for block in body.blocks:
            block.statements = [self.statement(each) for each in block.statements]
            self.terminator(block.terminator)

    def body(self, body: mir.Body) -> None:
        """`blocks`, and the types of locals and required constants; not the promoted bodies."""
        self.blocks(body)
        body.locals = [replace(decl, ty=self.term(decl.ty)) for decl in body.locals]
        body.required_consts = tuple([self.constant(each) for each in body.required_consts])
        if body.yield_ty is not None:
            body.yield_ty = self.term(body.yield_ty)

    def _asm_operand(self, operand: mir.AsmOperand) -> mir.AsmOperand:
        source = operand.input and self.operand(operand.input)
        return replace(operand, input=source, output=operand.output and self.place(operand.output))
