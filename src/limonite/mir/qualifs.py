"""What a constant value holds, as opposed to what its type could hold.

Invariant: an answer of False is certain. `None::<Cell<u8>>` has nothing mutable inside and
`None::<String>` nothing to drop; wherever the value is not evident, the type decides.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import body_owner
from limonite.mir import cfg, dataflow, visit
from limonite.mir import nodes as mir
from limonite.mir.queries import mir_built
from limonite.mir.types import place_type
from limonite.query import Db, Layer, on_cycle, stored
from limonite.traits.api import is_freeze
from limonite.ty import types as t
from limonite.ty.queries import adt_def, destructor, needs_drop, param_env


class Qualif(StrEnum):
    INTERIOR_MUTABLE = "holds an `UnsafeCell`"
    NEEDS_DROP = "needs to be dropped"


# Whether a local holds the qualif at some point; by default, whether it does at any.
LocalFacts = Callable[[mir.Local], bool]


class Qualifs:
    """For the locals of one body, whichever path through it is taken."""

    def __init__(self, db: Db, body: mir.Body) -> None:
        self.db = db
        self.body = body
        self.env = param_env(db, body_owner(body.def_id))
        self._sources: dict[mir.Local, list[mir.Rvalue | None]] | None = None
        self._known: dict[tuple[Qualif, mir.Local], bool] = {}

    def in_type(self, qualif: Qualif, ty: t.Ty) -> bool:
        if qualif is Qualif.NEEDS_DROP:
            return needs_drop(self.db, self.env, ty)
        return not is_freeze(self.db, self.env, ty)

    def in_local(self, qualif: Qualif, local: mir.Local) -> bool:
        if not self.in_type(qualif, self.body.locals[local].ty):
            return False
        if (qualif, local) not in self._known:
            self._known[qualif, local] = True  # for a local that is assigned from itself
            sources = self._sources_of(local)
            found = [value is None or self.in_rvalue(qualif, value) for value in sources]
            self._known[qualif, local] = any(found)
        return self._known[qualif, local]

    def _sources_of(self, local: mir.Local) -> list[mir.Rvalue | None]:
        """What is stored in the local or a part of it; None for a value that is not evident."""
        if self._sources is None:
            found: dict[mir.Local, list[mir.Rvalue | None]] = {}
            for block in self.body.blocks:
                for statement in block.statements:
                    if type(statement) is mir.Assign:
                        value = statement.value
                        found.setdefault(statement.place.local, []).append(value)
                        if isinstance(value, (mir.Borrow, mir.RawBorrow)) and may_write(value):
                            found.setdefault(value.place.local, []).append(None)
                if type(block.terminator) is mir.Call:
                    found.setdefault(block.terminator.destination.local, []).append(None)
            self._sources = found
        return self._sources.get(local, [None])

    def in_rvalue(self, qualif: Qualif, value: mir.Rvalue, facts: LocalFacts | None = None) -> bool:
        if type(value) is mir.Aggregate and type(value.ty) is t.Adt:
            adt = adt_def(self.db, value.ty.def_id)
            if adt.is_union:
                return self.in_type(qualif, value.ty)
            if qualif is Qualif.INTERIOR_MUTABLE and adt.lang == "unsafe_cell":
                return True
            if qualif is Qualif.NEEDS_DROP and destructor(self.db, adt.def_id) is not None:
                return True
        return any([self.in_operand(qualif, each, facts) for each in visit.operands(value)])

    def in_operand(
        self, qualif: Qualif, operand: mir.Operand, facts: LocalFacts | None = None
    ) -> bool:
        if not isinstance(operand, mir.Constant):
            place = operand.place
            if not self.in_type(qualif, place_type(self.body, place)):
                return False
            if place.is_indirect:
                return True
            return self.in_local(qualif, place.local) if facts is None else facts(place.local)
        if not self.in_type(qualif, operand.ty):
            return False
        value = operand.value
        if type(value) is mir.ConstItem and value.def_id.container.kind is not DefKind.TRAIT:
            return qualif in constant_qualifs(self.db, value.def_id)
        return True


def may_write(borrow: mir.Borrow | mir.RawBorrow) -> bool:
    if borrow.place.is_indirect:
        return False
    if isinstance(borrow, mir.RawBorrow):
        return True
    return borrow.kind in mir.MUTABLE_BORROWS


class Flow:
    """Which locals may hold one qualif at each point; a state has one bit for each local.

    Above those it has one more for each, set once a pointer that can write to the local exists.
    Such a local keeps the qualif even when it is moved from. That lasts to the end of the block:
    rustc forgets it there, and a `const fn` that calls a method on `self` and then returns `self`
    relies on that.
    """

    def __init__(self, qualifs: Qualifs, qualif: Qualif) -> None:
        self._qualifs = qualifs
        self._qualif = qualif
        self._body = qualifs.body
        self._exposed = len(qualifs.body.locals)  # where the second run of bits starts
        self._possible = [qualifs.in_type(qualif, decl.ty) for decl in self._body.locals]

    def before_terminators(self) -> list[int]:
        body = self._body
        if not any(self._possible):
            return [0] * len(body.blocks)
        arguments = sum([self._possible[local] << local for local in range(1, body.arg_count + 1)])
        states = dataflow.forward(body, arguments, self._transfer)
        return [self._run(block, state or 0) for block, state in zip(body.blocks, states)]

    def _run(self, block: mir.Block, state: int) -> int:
        for statement in block.statements:
            if type(statement) is mir.StorageDead:
                state &= ~self._both_bits(statement.local)
            elif type(statement) is mir.Assign:
                state = self._assign(statement, state)
        return state

    def _assign(self, statement: mir.Assign, state: int) -> int:
        place, value, qualifs = statement.place, statement.value, self._qualifs
        after = self._after_moves(statement, state)
        if isinstance(value, (mir.Borrow, mir.RawBorrow)) and not value.place.is_indirect:
            ty = place_type(self._body, value.place)
            if may_write(value) or qualifs.in_type(Qualif.INTERIOR_MUTABLE, ty):
                if qualifs.in_type(self._qualif, ty):
                    after |= self._both_bits(value.place.local)
        if self._possible[place.local] and not place.is_indirect:
            holds = qualifs.in_rvalue(self._qualif, value, lambda local: bool(state >> local & 1))
            after |= holds << place.local
        return after

    def _transfer(self, index: mir.BlockId, state: int) -> list[tuple[mir.BlockId, int]]:
        block = self._body.blocks[index]
        end = block.terminator
        state = self._after_moves(end, self._run(block, state))
        if type(end) is mir.Call:
            state |= self._possible[end.destination.local] << end.destination.local
        state &= (1 << self._exposed) - 1
        return [(target, state) for target in cfg.successors(end)]

    def _both_bits(self, local: mir.Local) -> int:
        return (1 | 1 << self._exposed) << local

    def _after_moves(self, node: mir.Statement | mir.Terminator, state: int) -> int:
        for operand in visit.operands(node):
            if type(operand) is mir.Move and not operand.place.projection:
                if not state >> self._exposed + operand.place.local & 1:
                    state &= ~(1 << operand.place.local)
        return state


@stored(Layer.MEANING)
def constant_qualifs(db: Db, constant: DefId) -> tuple[Qualif, ...]:
    body = mir_built(db, constant)
    if body.has_errors:
        return ()
    qualifs = Qualifs(db, body)
    found = []
    for qualif in Qualif:
        for block, state in zip(body.blocks, Flow(qualifs, qualif).before_terminators()):
            if type(block.terminator) is mir.Return and state >> mir.RETURN_LOCAL & 1:
                found.append(qualif)
    return tuple(found)


@on_cycle(constant_qualifs)
def _defined_by_itself(db: Db, constant: DefId) -> tuple[Qualif, ...]:
    """Evaluating the constant reports the cycle."""
    return tuple(Qualif)
