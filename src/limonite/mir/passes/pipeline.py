"""The order of the passes.

Invariant: a pass changes a private copy of the body, so the earlier stages stay as they were.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind, crate_name
from limonite.base.span import Span
from limonite.hir.queries import body_owner
from limonite.mir import cfg, errors, queries
from limonite.mir import nodes as mir
from limonite.mir.build.bodies import error_body
from limonite.mir.checks import const_context
from limonite.mir.passes import cleanup, packed, unwinding
from limonite.mir.passes.coroutine import RESUME_LOCAL, StateMachine, lower
from limonite.mir.passes.drop_elaboration import elaborate_drops
from limonite.mir.passes.suspension import saved_locals
from limonite.mir.validation import validated
from limonite.query import Db, Layer, provides, stored
from limonite.traits.api import monomorphize
from limonite.traits.builtin.auto import held_across_awaits
from limonite.traits.instances import coroutine_instance
from limonite.ty import queries as ty_queries
from limonite.ty import types as t
from limonite.ty.instance import InstanceKind
from limonite.ty.predicates import MONO_ENV


@provides(queries.final_mir)
def _final_mir(db: Db, definition: DefId) -> mir.Body:
    if definition.crate in db.compiled_crates and definition.kind is not DefKind.CTOR:
        raise db.sink.fatal(errors.only_checked(crate_name(definition.crate)))
    source = queries.mir_promoted(db, definition)
    if _is_unfit_to_evaluate(db, definition):
        return error_body(db, definition)
    if source.yield_ty is not None:
        return _state_machine(db, definition).resume
    return _finish(db, _elaborated(db, source))


def _is_unfit_to_evaluate(db: Db, definition: DefId) -> bool:
    """A type may need a constant's value before the crate's bodies have been checked."""
    if definition.crate != db.local_crate or definition.crate in db.stored_crates:
        return False
    is_const = body_owner(definition) is definition and const_context(db, definition) is not None
    return is_const and not queries.borrow_check(db, definition)


@stored(Layer.MEANING)
def _state_machine(db: Db, definition: DefId) -> StateMachine:
    return _lower(db, queries.mir_promoted(db, definition))


@stored(Layer.MEANING)
def _by_move_state_machine(db: Db, definition: DefId) -> StateMachine:
    return _lower(db, queries.mir_by_move(db, definition))


def state_machine_of(db: Db, ty: t.Coroutine) -> StateMachine:
    by_move = coroutine_instance(db, ty).kind is InstanceKind.BY_MOVE_BODY
    return (_by_move_state_machine if by_move else _state_machine)(db, ty.def_id)


def _lower(db: Db, source: mir.Body) -> StateMachine:
    machine = lower(db, _elaborated(db, source))
    _finish(db, machine.resume)
    _finish(db, machine.drop)
    return machine


def _elaborated(db: Db, source: mir.Body) -> mir.Body:
    body = validated(db, source, "as built", is_final=False).copy()
    env = ty_queries.revealed_env(db, body.def_id)
    cleanup.remove_analysis_aids(body)
    cleanup.reveal_opaque_types(db, env, body)
    elaborate_drops(db, env, body)
    packed.realign_drops(db, env, body)
    body.promoted = tuple([_finish(db, _elaborated(db, each)) for each in body.promoted])
    return body


def _finish(db: Db, body: mir.Body) -> mir.Body:
    cleanup.remove_idle_markers(body)
    unwinding.skip_empty_cleanup(body)
    unwinding.apply_abi(db, body)
    cfg.tidy(body)
    return validated(db, body, "after its passes")


@provides(ty_queries.coroutine_witnesses)
def _coroutine_witnesses(db: Db, coroutine: DefId) -> tuple[t.Ty, ...]:
    return tuple(dict.fromkeys([ty for ty, _ in held_across_awaits(db, coroutine)]))


@provides(held_across_awaits)
def _held_across_awaits(db: Db, coroutine: DefId) -> list[tuple[t.Ty, Span]]:
    body = queries.mir_built(db, coroutine)
    if body.has_errors:
        return []
    held = [body.locals[local] for local in saved_locals(body).all]
    # The address of a static, and the task's context, are the same for every thread that polls.
    resume_ty = body.locals[RESUME_LOCAL].ty
    ignored = (mir.LocalKind.STATIC_REF, mir.LocalKind.FAKE_BORROW)
    return [
        (decl.ty, decl.span)
        for decl in held
        if decl.kind not in ignored and decl.ty is not resume_ty
    ]


@provides(ty_queries.coroutine_states)
def _coroutine_states(
    db: Db, coroutine: t.Ty
) -> tuple[tuple[t.Ty, ...], tuple[tuple[int, ...], ...]]:
    assert isinstance(coroutine, t.Coroutine)
    machine = state_machine_of(db, coroutine)
    types = [monomorphize(db, MONO_ENV, decl.ty, coroutine.args) for decl in machine.saved]
    return tuple(types), machine.states
