"""One body's MIR, statement by statement, with the names that its source has.

Invariant: the notation is `mir.printer`'s. It is handed copies in which each type, function and
variant is something that prints by name.
"""

from __future__ import annotations

from copy import copy

from limonite.borrowck.points import Instruction
from limonite.mir import nodes as mir
from limonite.mir.printer import show_statement, show_terminator
from limonite.mir.types import projected_type
from limonite.mir.visit import Rewriter
from limonite.query import Db
from limonite.show import records
from limonite.show.cases import signed_values
from limonite.show.locations import locate
from limonite.show.spelling import applied_path, for_reading, implementation, item_path
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import T

# What the API calls each node. The rest are "other".
_OPERATIONS: dict[type, str] = {
    mir.Assign: "assign",
    mir.StorageLive: "storage-live",
    mir.StorageDead: "storage-dead",
    mir.Goto: "goto",
    mir.FalseEdge: "goto",
    mir.FalseUnwind: "goto",
    mir.SwitchInt: "switch",
    mir.Call: "call",
    mir.Assert: "assert",
    mir.Drop: "drop",
    mir.Yield: "yield",
    mir.Return: "return",
    mir.UnwindResume: "resume",
    mir.Unreachable: "unreachable",
}


def instructions(block: mir.Block) -> list[Instruction]:
    return [*block.statements, block.terminator]


def statement_record(db: Db, body: mir.Body, node: Instruction) -> records.Statement:
    callee = None
    if isinstance(node, mir.Call) and isinstance(node.function, mir.Constant):
        if isinstance(called := node.function.ty, t.FnDef):
            callee = item_path(db, implementation(db, body.def_id, called.def_id, called.args)[0])
    return records.Statement(
        _OPERATIONS.get(type(node), "other"),
        _Namer(db, body).text(node),
        locate(node.span, body.def_id.crate),
        callee,
    )


class _Namer(Rewriter):
    """For one statement. A variant's number becomes -1, -2 and so on, and then its name."""

    def __init__(self, db: Db, body: mir.Body) -> None:
        self._db = db
        self._body = body
        self._variants: list[str] = []

    def text(self, node: Instruction) -> str:
        if isinstance(node, mir.Edge):
            node = copy(node)
            if isinstance(node, mir.SwitchInt):
                node.values = signed_values(self._body, node)
            self.terminator(node)
            text = show_terminator(node)
        else:
            text = show_statement(self.statement(node))
        for index, name in reversed(list(enumerate(self._variants))):
            text = text.replace(f"variant#{~index}", name, 1)
        return text

    def _variant(self, ty: t.Ty, number: int) -> int:
        if type(ty) is not t.Adt or not (adt := queries.adt_def(self._db, ty.def_id)).is_enum:
            return number
        self._variants.append(adt.variants[number].name)
        return -len(self._variants)

    def term(self, term: T) -> T:
        return for_reading(self._db, term)  # type: ignore[return-value]

    def place(self, place: mir.Place) -> mir.Place:
        ty, steps = self._body.locals[place.local].ty, []
        for step in place.projection:
            if isinstance(step, mir.Downcast):
                step = mir.Downcast(self._variant(ty, step.variant))
            else:
                ty = projected_type(ty, step)
            steps.append(step)
        return super().place(mir.Place(place.local, tuple(steps)))

    def rvalue(self, value: mir.Rvalue) -> mir.Rvalue:
        if isinstance(value, mir.Aggregate):
            value = mir.Aggregate(value.ty, self._variant(value.ty, value.variant), value.operands)
        return super().rvalue(value)

    def constant(self, constant: mir.Constant) -> mir.Constant:
        ty, value = constant.ty, constant.value
        if isinstance(ty, t.FnDef):
            name = applied_path(self._db, ty.def_id, ty.args)
        elif isinstance(value, mir.ConstItem):
            name = applied_path(self._db, value.def_id, value.args)
        elif isinstance(value, mir.Promoted):
            name = f"promoted[{value.index}]"
        else:
            return super().constant(constant)
        return mir.Constant(ty, t.ConstParam(0, name), constant.span)
