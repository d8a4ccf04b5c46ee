"""An instance made ready to run, and one call of it.

Each statement becomes a closure over a call's `Slots`, the first time that its block is reached.

Invariant: the slot of a local whose address is needed holds a pointer to its memory. Any other
holds the value itself, or, for an unsized argument, the wide pointer to it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from limonite.interp.encoding import Value
from limonite.interp.machine import Machine, Resume
from limonite.mir import nodes as mir
from limonite.mir.cfg import successors
from limonite.query import Db, query
from limonite.traits.api import monomorphize
from limonite.ty.instance import Instance
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of
from limonite.ty.term import T
from limonite.ty.types import Ty

Slots = list[Value]
Step = Callable[[Slots], None]
Getter = Callable[[Slots], Value]
# Ends a block: gives the frame to run next, or None if the thread has ended or must wait.
Jump = Callable[["Frame"], "Frame | None"]


class PreparedBlock(Struct, frozen=True, eq=False):
    steps: list[Step]
    end: Jump


class Survey(Struct, frozen=True, eq=False):
    """What is true of a body whatever its generic arguments."""

    in_memory: frozenset[mir.Local]
    unmarked: tuple[mir.Local, ...]  # those of them that have memory for the whole call
    loop_heads: frozenset[mir.BlockId]


class Routine:
    def __init__(self, machine: Machine, instance: Instance, body: mir.Body) -> None:
        self.db = machine.db
        self.machine = machine
        self.memory = machine.memory
        self.instance = instance
        self.body = body
        self.is_users = instance.def_id.crate not in self.db.stored_crates
        self.survey = _survey(self.db, body)
        self.blocks: list[PreparedBlock | None] = [None] * len(body.blocks)

    def concrete(self, term: T) -> T:
        return monomorphize(self.db, MONO_ENV, term, self.instance.args)

    def layout(self, ty: Ty) -> Layout:
        """Of a type as the body writes it."""
        return layout_of(self.db, self.concrete(ty))

    def local_layout(self, local: mir.Local) -> Layout:
        return self.layout(self.body.locals[local].ty)


class Frame(Struct, eq=False, gc=False):
    routine: Routine
    slots: Slots
    caller: Frame | None
    resume: Resume
    depth: int
    block: mir.BlockId = mir.START_BLOCK  # during a call, still the block that made it
    step: object = None  # the `Step` or `Jump` that is running
    protected: list[Any] | None = None  # the borrows that must stay valid until it returns

    @property
    def terminator(self) -> mir.Terminator:
        return self.routine.body.blocks[self.block].terminator


@query
def _survey(db: Db, body: mir.Body) -> Survey:
    addressed: list[mir.Place] = []
    assigned: list[mir.Place] = []
    marked: set[mir.Local] = set()
    for block in body.blocks:
        for statement in block.statements:
            if type(statement) is mir.Assign:
                assigned.append(statement.place)
                if isinstance(statement.value, mir.Borrow | mir.RawBorrow):
                    addressed.append(statement.value.place)
            elif type(statement) is mir.SetDiscriminant:
                addressed.append(statement.place)
            elif isinstance(statement, mir.StorageLive | mir.StorageDead):
                marked.add(statement.local)
        end = block.terminator
        if type(end) is mir.Call:
            assigned.append(end.destination)
        elif type(end) is mir.Drop:
            addressed.append(end.place)
    addressed += [place for place in assigned if place.projection]
    in_memory = frozenset([place.local for place in addressed if not place.is_indirect])
    marked -= set(range(body.arg_count + 1))
    return Survey(in_memory, tuple(sorted(in_memory - marked)), _loop_heads(body))


def _loop_heads(body: mir.Body) -> frozenset[mir.BlockId]:
    heads: set[mir.BlockId] = set()
    finished: dict[mir.BlockId, bool] = {}

    def visit(block: mir.BlockId) -> None:
        finished[block] = False
        for following in successors(body.blocks[block].terminator):
            if following not in finished:
                visit(following)
            elif not finished[following]:
                heads.add(following)
        finished[block] = True

    visit(mir.START_BLOCK)
    return frozenset(heads)
