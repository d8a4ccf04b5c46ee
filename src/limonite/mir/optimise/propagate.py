"""Removing the copies, references and tuples that inlining leaves behind.

Invariant: a local is replaced only by something that cannot change while it is in use. That is
known for locals that are assigned once and never borrowed: in valid MIR the assignment comes before
every use, so in a loop it also runs again before the next use.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.mir import cfg, visit
from limonite.mir import nodes as mir
from limonite.mir.nodes import Local, Operand, Place
from limonite.mir.types import place_type, rvalue_type
from limonite.mir.visit import Use
from limonite.ty import types as t

_ROUNDS = 3
_READS = (Use.COPY, Use.MOVE, Use.INSPECT)
_MARKERS = (mir.StorageLive, mir.StorageDead)


class _Facts:
    """How each local is written and read."""

    def __init__(self, body: mir.Body) -> None:
        count = len(body.locals)
        self.writes = [int(0 < local <= body.arg_count) for local in range(count)]
        self.reads = [0] * count
        self.exposed = [False] * count  # borrowed, dropped, or written in part
        self.values: dict[Local, mir.Rvalue] = {}
        for block in body.blocks:
            for statement in block.statements:
                if type(statement) is mir.Assign:
                    self._note(statement)
                    if not statement.place.projection:
                        self.values[statement.place.local] = statement.value
                elif type(statement) is mir.SetDiscriminant:
                    self._note(statement)
            self._note(block.terminator)
        self.exposed[mir.RETURN_LOCAL] = True

    def _note(self, node: mir.Statement | mir.Terminator) -> None:
        for place, use in visit.uses(node):
            local, steps = place.local, place.projection
            if use is Use.STORE and not steps:
                self.writes[local] += 1
                continue
            self.reads[local] += 1
            if use not in _READS and not place.is_indirect:
                self.exposed[local] = True
            for step in steps:
                if type(step) is mir.Index:
                    self.reads[step.local] += 1

    def is_fixed(self, local: Local) -> bool:
        return self.writes[local] == 1 and not self.exposed[local]


def simplify(body: mir.Body) -> None:
    for _ in range(_ROUNDS):
        facts = _Facts(body)
        removed = _remove_dead_assignments(body, facts)
        substitution = _Substitution(body, facts)
        if not substitution.is_empty:
            substitution.blocks(body)
        elif not removed:
            return
        _fold_branches(body)
    _remove_dead_assignments(body, _Facts(body))


def _remove_dead_assignments(body: mir.Body, facts: _Facts) -> bool:
    """Also the storage markers of what is not in memory. Keeps `facts.reads` up to date."""
    reads, exposed, removed = facts.reads, facts.exposed, False
    for block in reversed(body.blocks):
        kept = []
        for statement in reversed(block.statements):
            if type(statement) is mir.Assign:
                local = statement.place.local
                if not reads[local] and local != mir.RETURN_LOCAL:
                    removed = True
                    for place, use in visit.uses(statement):
                        reads[place.local] -= use is not Use.STORE
                    continue
                value = statement.value
                if isinstance(value, (mir.Copy, mir.Move)) and value.place == statement.place:
                    continue
            elif isinstance(statement, _MARKERS):
                if not exposed[statement.local]:
                    continue
            elif type(statement) is mir.PlaceMention:
                continue
            kept.append(statement)
        block.statements = kept[::-1]
    return removed


class _Substitution(visit.Rewriter):
    """Looks through each fixed local to what it was assigned."""

    def __init__(self, body: mir.Body, facts: _Facts) -> None:
        self._body = body
        self._copies: dict[Local, Operand] = {}  # a constant, or another fixed local
        self._fields: dict[Local, mir.Aggregate] = {}
        self._referents: dict[Local, Place] = {}
        self._facts = facts
        for local, value in facts.values.items():
            if local <= body.arg_count or not facts.reads[local] or not facts.is_fixed(local):
                continue
            if isinstance(value, (mir.Copy, mir.Move, mir.Constant)):
                if self._is_steady(value):
                    self._copies[local] = value
            elif type(value) is mir.Aggregate and not _is_union_or_array(value.ty):
                self._fields[local] = value
            elif isinstance(value, (mir.Borrow, mir.RawBorrow)) and self._stays_put(value.place):
                self._referents[local] = value.place
        self.is_empty = not (self._copies or self._fields or self._referents)
        # A callee may overwrite what is moved to it, so a value that gains uses is only copied.
        self._shared: set[Local] = set()
        for source in self._copies.values():
            if type(source) is mir.Copy:
                self._shared.add(self._root(source.place.local))
        for aggregate in self._fields.values():
            for field in aggregate.operands:
                if not isinstance(field, mir.Constant) and self._is_steady(field):
                    self._shared.add(self._root(field.place.local))

    def _is_steady(self, operand: Operand) -> bool:
        """A constant, or a fixed local or a field of one."""
        if isinstance(operand, mir.Constant):
            return True
        place = operand.place
        return self._facts.is_fixed(place.local) and _only_fields(place.projection)

    def _stays_put(self, place: Place) -> bool:
        """Whether the place has one address for as long as a pointer to it is in use."""
        steps = place.projection
        if steps and type(steps[0]) is mir.Deref:
            is_pointer = type(self._body.locals[place.local].ty) in (t.Ref, t.RawPtr)
            return is_pointer and self._facts.is_fixed(place.local) and _only_fields(steps[1:])
        return _only_fields(steps)

    def _root(self, local: Local) -> Local:
        while (source := self._copies.get(local)) and not isinstance(source, mir.Constant):
            local = source.place.local
        return local

    def _look_through(self, place: Place) -> Place | mir.Constant:
        while True:
            local, steps = place.local, place.projection
            source = self._copies.get(local)
            if source is None and steps:
                if type(steps[0]) is mir.Deref and local in self._referents:
                    place = self._referents[local].project(*steps[1:])
                    continue
                if local in self._fields:
                    source, steps = self._field_source(self._fields[local], steps)
            if source is None:
                return place
            if isinstance(source, mir.Constant):
                return place if steps else source
            place = Place(source.place.local, source.place.projection + steps)

    def _field_source(
        self, aggregate: mir.Aggregate, steps: tuple[mir.Projection, ...]
    ) -> tuple[Operand | None, tuple[mir.Projection, ...]]:
        if type(steps[0]) is mir.Downcast and steps[0].variant == aggregate.variant:
            steps = steps[1:]
        if steps and type(field := steps[0]) is mir.Field:
            if self._is_steady(source := aggregate.operands[field.index]):
                return source, steps[1:]
        return None, steps

    def place(self, place: Place) -> Place:
        if not place.is_indirect:
            return place  # written or borrowed, so not fixed, or else its own definition
        found = self._look_through(place)
        return found if isinstance(found, Place) else place

    def operand(self, operand: Operand) -> Operand:
        if isinstance(operand, mir.Constant):
            return operand
        found = self._look_through(operand.place)
        if isinstance(found, mir.Constant):
            return found
        if found.local in self._shared:
            return mir.Copy(found)
        return operand if found is operand.place else type(operand)(found)

    def rvalue(self, value: mir.Rvalue) -> mir.Rvalue:
        if type(value) is mir.Discriminant:
            found = self._look_through(value.place)
            return mir.Discriminant(found, value.ty) if isinstance(found, Place) else value
        value = super().rvalue(value)
        if type(value) is mir.Borrow or type(value) is mir.RawBorrow:
            return self._without_reborrow(value)
        if type(value) is mir.UnaryOp and type(value.operand) is mir.Constant:
            if value.operand.ty is t.BOOL and type(value.operand.value) is int:
                return mir.Constant(t.BOOL, 1 - value.operand.value)
        return value

    def _without_reborrow(self, value: mir.Borrow | mir.RawBorrow) -> mir.Rvalue:
        steps = value.place.projection
        if steps and type(steps[-1]) is mir.Deref:
            pointer = Place(value.place.local, steps[:-1])
            if place_type(self._body, pointer) is rvalue_type(self._body, value):
                return mir.Copy(pointer)
        return value


def _only_fields(steps: tuple[mir.Projection, ...]) -> bool:
    return all([type(step) is mir.Field or type(step) is mir.Downcast for step in steps])


def _is_union_or_array(ty: t.Ty) -> bool:
    return type(ty) is t.Array or (type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION)


def _fold_branches(body: mir.Body) -> None:
    folded = False
    for block in body.blocks:
        end = block.terminator
        if type(end) is mir.SwitchInt and type(end.operand) is mir.Constant:
            if type(value := end.operand.value) is int:
                target = dict(zip(end.values, end.targets)).get(value, end.otherwise)
                block.terminator = mir.Goto(target, end.span)
                folded = True
    if folded:
        cfg.tidy(body)


class _Renumbering(visit.Rewriter):
    """Numbers locals as they are met."""

    def __init__(self, body: mir.Body) -> None:
        self.numbers = {local: local for local in range(body.arg_count + 1)}

    def local(self, local: Local) -> Local:
        return self.numbers.setdefault(local, len(self.numbers))

    def constant(self, constant: mir.Constant) -> mir.Constant:
        return constant


def remove_unused_locals(body: mir.Body) -> None:
    renumbering = _Renumbering(body)
    renumbering.blocks(body)
    body.locals = [body.locals[local] for local in renumbering.numbers]
