"""Turning the body of an async block or function into a state machine.

Invariant: a saved local lives in the coroutine for the whole of its life, not only across
suspensions, so a borrow of it stays valid. That is why a future must be pinned.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.hir.queries import lang_item
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId, Place
from limonite.mir.passes.drop_ladder import DropWriter, Exit
from limonite.mir.passes.suspension import SELF_LOCAL, SavedLocals, saved_locals
from limonite.mir.passes.unwinding import MAY_UNWIND
from limonite.mir.visit import Rewriter
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.queries import adt_def, revealed_env
from limonite.ty.regions import ERASED

RESUME_LOCAL = 2
UNRESUMED, RETURNED, PANICKED = range(3)
_FIRST_SUSPENDED = 3


class StateMachine(Struct, frozen=True):
    resume: mir.Body  # `Future::poll`
    drop: mir.Body  # the drop glue
    saved: tuple[mir.LocalDecl, ...]
    states: tuple[tuple[int, ...], ...]  # each state's fields, as indexes into `saved`


class _Suspension(Struct, frozen=True):
    state: int
    end: mir.Yield
    revived: list[mir.Local]  # unsaved locals whose storage must begin again


class _Relocator(Rewriter):
    """Moves locals into the coroutine, or out of the way of the new signature."""

    def __init__(self, body: mir.Body, homes: dict[mir.Local, Place]) -> None:
        self._body = body
        self._homes = homes
        self._loads: list[mir.Statement] = []

    def place(self, place: Place) -> Place:
        steps = [self._step(step) for step in place.projection]
        return self._homes.get(place.local, Place(place.local)).project(*steps)

    def _step(self, step: mir.Projection) -> mir.Projection:
        if type(step) is not mir.Index or step.local not in self._homes:
            return step
        # An index must be a local, so one that now lives in the coroutine is loaded first.
        index = self._body.add_local(t.USIZE, self._body.span)
        self._loads.append(
            mir.Assign(Place(index), mir.Copy(self._homes[step.local]), self._body.span)
        )
        return mir.Index(index)

    def relocate(self, block: mir.Block) -> None:
        statements, self._loads = block.statements, []
        block.statements = self._loads
        for statement in statements:
            if not isinstance(statement, mir.StorageLive | mir.StorageDead):
                statement = self.statement(statement)
            elif statement.local in self._homes:
                continue
            block.statements.append(statement)
        self.terminator(block.terminator)


def lower(db: Db, body: mir.Body) -> StateMachine:
    """`body` has its drops elaborated, and is used up."""
    if body.has_errors:
        return StateMachine(body, body.copy(), (), ((),) * _FIRST_SUSPENDED)
    _open_drops_of_self(db, body)
    saved = saved_locals(body)
    states = _assign_states(saved)
    decls = tuple([body.locals[local] for local in saved.all])
    self_ty, span = body.locals[SELF_LOCAL].ty, body.span

    itself = Place(body.add_local(t.RawPtr(self_ty, True), span)).deref()
    homes = {SELF_LOCAL: itself}
    for local in (mir.RETURN_LOCAL, RESUME_LOCAL):
        homes[local] = Place(body.add_local(body.locals[local].ty, span))
    for state, locals_ in enumerate(states):
        for field, local in enumerate(locals_):
            homes[local] = itself.project(
                mir.Downcast(state), mir.Field(field, body.locals[local].ty)
            )
    relocator = _Relocator(body, homes)
    for block in body.blocks:
        relocator.relocate(block)
    suspensions = {}
    for state, index in enumerate(saved.at, _FIRST_SUSPENDED):
        end = body.blocks[index].terminator
        assert type(end) is mir.Yield
        revived = [local for local in saved.with_storage[index] if local not in homes]
        suspensions[index] = _Suspension(state, end, revived)
    body.yield_ty = None

    drop = _drop_body(db, body.copy(), itself, list(suspensions.values()))
    resume = _resume_body(db, body, homes, suspensions)
    numbers = {local: number for number, local in enumerate(saved.all)}
    numbered = tuple([tuple([numbers[local] for local in locals_]) for locals_ in states])
    return StateMachine(resume, drop, decls, numbered)


def _open_drops_of_self(db: Db, body: mir.Body) -> None:
    """At its end the body drops its captures; the coroutine's own drop glue would start over."""
    writer = DropWriter(db, revealed_env(db, body.def_id), body)
    itself = Place(SELF_LOCAL)
    for block in list(body.blocks):
        end = block.terminator
        if type(end) is mir.Drop and end.place == itself:
            captures = writer.whole_fields(itself, body.locals[SELF_LOCAL].ty)
            first = writer.ladder(captures, Exit(end.target, end.unwind, block.is_cleanup))
            block.terminator = mir.Goto(first, end.span)


def _assign_states(saved: SavedLocals) -> list[list[mir.Local]]:
    """Locals that are never in one state may share memory, so those that coexist between two
    suspensions are put in one state too."""
    states: list[list[mir.Local]] = [[], [], [], *[list(each) for each in saved.at.values()]]
    homes: dict[mir.Local, list[int]] = {local: [] for local in saved.all}
    for state, locals_ in enumerate(states):
        for local in locals_:
            homes[local].append(state)
    for local in saved.all:
        for other in saved.all:
            if saved.conflicts[local] >> other & 1 and not set(homes[local]) & set(homes[other]):
                homes[local].append(homes[other][0])
                states[homes[other][0]].append(local)
    return states


def _dispatch(
    body: mir.Body,
    itself: Place,
    setup: list[mir.Statement],
    targets: dict[int, BlockId],
    rest: BlockId,
) -> None:
    """Makes the entry block a switch on the state."""
    span = body.span
    state = Place(body.add_local(t.U32, span))
    read = mir.Assign(state, mir.Discriminant(itself, t.U32), span)
    switch = mir.SwitchInt(mir.Move(state), tuple(targets), tuple(targets.values()), rest, span)
    body.blocks[mir.START_BLOCK] = mir.Block([*setup, read], switch)
    cfg.tidy(body)


def _revival(body: mir.Body, suspension: _Suspension, target: BlockId) -> BlockId:
    span = suspension.end.span
    statements: list[mir.Statement] = [mir.StorageLive(local, span) for local in suspension.revived]
    return body.add_block(mir.Block(statements, mir.Goto(target, span)))


def _drop_body(db: Db, body: mir.Body, itself: Place, suspensions: list[_Suspension]) -> mir.Body:
    span = body.span
    self_ty = body.locals[SELF_LOCAL].ty
    body.locals[mir.RETURN_LOCAL] = mir.LocalDecl(t.UNIT, span)
    body.locals[SELF_LOCAL] = mir.LocalDecl(t.RawPtr(self_ty, True), span)
    body.arg_count = 1
    body.promoted = ()
    for block in body.blocks:
        if type(block.terminator) is mir.CoroutineDrop:
            block.terminator = mir.Return(span)
    writer = DropWriter(db, revealed_env(db, body.def_id), body)
    done = writer.block(mir.Return(span), False)
    captures = writer.whole_fields(itself, self_ty)
    targets = {UNRESUMED: writer.ladder(captures, Exit(done, mir.UNWIND_CONTINUE, False))}
    for suspension in suspensions:
        if suspension.end.drop is not None:
            targets[suspension.state] = _revival(body, suspension, suspension.end.drop)
    pointer = mir.Assign(Place(itself.local), mir.Copy(Place(SELF_LOCAL)), span)
    _dispatch(body, itself, [pointer], targets, done)
    return body


def _resume_body(
    db: Db, body: mir.Body, homes: dict[mir.Local, Place], suspensions: dict[BlockId, _Suspension]
) -> mir.Body:
    span, itself = body.span, homes[SELF_LOCAL]
    reference = t.Ref(ERASED, body.locals[SELF_LOCAL].ty, True)
    context = t.Ref(ERASED, t.Adt(lang_item(db, "Context"), (ERASED,)), True)
    poll = t.Adt(lang_item(db, "Poll"), (body.locals[mir.RETURN_LOCAL].ty,))
    # The body sees the context as a raw pointer in a wrapper, which has no lifetime.
    resume_ty = body.locals[RESUME_LOCAL].ty
    resume_value = mir.Cast(mir.CastKind.TRANSMUTE, mir.Copy(Place(RESUME_LOCAL)), resume_ty)
    body.locals[mir.RETURN_LOCAL] = mir.LocalDecl(poll, span)
    body.locals[SELF_LOCAL] = mir.LocalDecl(t.Adt(lang_item(db, "pin"), (reference,)), span)
    body.locals[RESUME_LOCAL] = mir.LocalDecl(context, span)
    _poison_on_panic(body, itself)

    def leave(block: mir.Block, variant: str, fields: tuple[mir.Operand, ...], state: int) -> None:
        index = adt_def(db, poll.def_id).variant_of(lang_item(db, variant)).index
        block.statements += [
            mir.Assign(mir.RETURN_PLACE, mir.Aggregate(poll, index, fields), span),
            mir.SetDiscriminant(itself, state, span),
        ]
        block.terminator = mir.Return(block.terminator.span)

    for block in body.blocks:
        if type(block.terminator) is mir.Return:
            leave(block, "Ready", (mir.Move(homes[mir.RETURN_LOCAL]),), RETURNED)
    targets = {}
    for index, suspension in suspensions.items():
        leave(body.blocks[index], "Pending", (), suspension.state)
        target = targets[suspension.state] = _revival(body, suspension, suspension.end.target)
        resumed = mir.Assign(suspension.end.resume_place, resume_value, span)
        body.blocks[target].statements.append(resumed)
    start = body.blocks[mir.START_BLOCK]
    start.statements.insert(0, mir.Assign(homes[RESUME_LOCAL], resume_value, span))
    targets[UNRESUMED] = body.add_block(start)
    unreachable = body.add_block(mir.Block([], mir.Unreachable(span)))
    for state, kind in _MISUSES.items():
        false = mir.Constant(t.BOOL, 0)
        check = mir.Assert(false, True, kind, (), unreachable, mir.UNWIND_CONTINUE, span)
        targets[state] = body.add_block(mir.Block([], check))
    pinned = Place(SELF_LOCAL).field(0, reference).deref()
    pointer = mir.Assign(Place(itself.local), mir.RawBorrow(True, pinned), span)
    _dispatch(body, itself, [pointer], targets, unreachable)
    return body


_MISUSES = {
    RETURNED: mir.AssertKind.RESUMED_AFTER_RETURN,
    PANICKED: mir.AssertKind.RESUMED_AFTER_PANIC,
}


def _poison_on_panic(body: mir.Body, itself: Place) -> None:
    """Unwinding drops the saved locals, so the coroutine must not drop them again."""
    poison = body.add_block(mir.Block([], mir.UnwindResume(body.span), True))
    for block in body.blocks:
        end = block.terminator
        if type(end) is mir.UnwindResume:
            block.statements.append(mir.SetDiscriminant(itself, PANICKED, body.span))
        elif isinstance(end, MAY_UNWIND) and end.unwind == mir.UNWIND_CONTINUE:
            end.unwind = poison
