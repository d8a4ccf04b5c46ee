"""The values of constants, promoted expressions and statics.

Invariant: a failure is reported once, here, and its users see only None. A user's value has been
checked for validity, through its references too; the library's is trusted.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import is_foreign
from limonite.interp import encoding
from limonite.interp.constants import constant_value
from limonite.interp.consts import errors
from limonite.interp.consts.generic import kept_by_inputs
from limonite.interp.consts.interning import Interner
from limonite.interp.consts.machine import ConstMachine
from limonite.interp.encoding import Value
from limonite.interp.faults import AlreadyReported, Fault, TooGeneric, UndefinedBehaviour, located
from limonite.interp.formulas import NOTHING
from limonite.interp.machine import Machine, function_at, is_declared_mutable, is_mutable_global
from limonite.interp.memory import Bytes, Pointer, Ptr
from limonite.interp.translate.control import translated
from limonite.interp.validity import Validator
from limonite.mir import nodes as mir
from limonite.mir.queries import instance_mir
from limonite.query import Db, Layer, on_cycle, provides, stored
from limonite.query.engine import report_cycle
from limonite.traits.api import monomorphize
from limonite.ty import queries, values
from limonite.ty import types as t
from limonite.ty.instance import Instance, item_instance
from limonite.ty.layout.nodes import Layout, LayoutError
from limonite.ty.predicates import MONO_ENV
from limonite.ty.term import HAS_ERROR, HAS_TY_PARAM

R = TypeVar("R")


class _FinalValidator(Validator):
    """Goes on through references, into any memory whose contents are settled."""

    def __init__(self, machine: Machine, subject: DefId) -> None:
        super().__init__(machine)
        self._may_hold_mutable = is_declared_mutable(machine.db, subject)
        # Statics may point to each other, so only a constant can wait for one's value.
        self._enters_statics = subject.kind in (DefKind.CONST, DefKind.ASSOC_CONST)
        self._seen: set[tuple[Pointer, Layout, Value]] = set()
        self._pending: list[tuple[Bytes, Layout, Value]] = []
        self._is_behind_reference = False

    def validate_deeply(self, value: Value, layout: Layout) -> None:
        self.validate(encoding.to_bytes(layout, value), layout)
        self._is_behind_reference = True
        while self._pending:
            self.validate(*self._pending.pop())

    def follow(
        self, pointer: Pointer, size: int, pointee: Layout, metadata: Value, ty: t.Ty
    ) -> None:
        if (pointer, pointee, metadata) in self._seen:
            return
        self._seen.add((pointer, pointee, metadata))
        if type(pointer) is Ptr and not pointer.allocation.live:
            raise UndefinedBehaviour("a reference points to memory that has been freed")
        if not size or type(pointer) is not Ptr:
            self._pending.append((NOTHING, pointee, metadata))
            return
        origin = pointer.allocation.origin
        if (type(ty) is not t.Ref or ty.mutable) and not self._is_mutable(origin):
            raise UndefinedBehaviour(f"a `{ty}` points to read-only memory")
        if type(origin) is values.StaticRef:
            if not self._enters_statics or is_foreign(origin.def_id):
                return
        if origin is None or not self._is_mutable(origin):
            self._pending.append((self.machine.memory.load(pointer, size, 1), pointee, metadata))

    def cell(self) -> None:
        if self._is_behind_reference and not self._may_hold_mutable:
            raise UndefinedBehaviour("an `UnsafeCell` is in read-only memory")

    def function_pointer(self, pointer: Pointer) -> None:
        function_at(pointer)

    def _is_mutable(self, origin: values.PointerTarget | None) -> bool:
        return self._may_hold_mutable if origin is None else is_mutable_global(self._db, origin)


def _run(
    db: Db, instance: Instance, body: mir.Body, finish: Callable[[Value, Layout], R]
) -> R | None:
    machine, definition = db.state(ConstMachine), instance.def_id
    try:
        with machine.evaluating(definition):
            ty = monomorphize(db, MONO_ENV, body.locals[mir.RETURN_LOCAL].ty, instance.args)
            layout = queries.layout_of(db, ty)
            value = translated(machine, instance, body, overflow_checks=True, is_constant=True)()
            if definition.crate not in db.stored_crates and body is instance_mir(db, instance):
                _FinalValidator(machine, definition).validate_deeply(value, layout)
            return finish(value, layout)
    except (Fault, LayoutError) as problem:
        fault = located(problem)
        if not isinstance(fault, AlreadyReported | TooGeneric):
            db.emit(errors.evaluation_failed(db, instance, fault))
        elif not instance.flags & HAS_TY_PARAM:
            db.assert_reported(f"evaluating {instance} failed")
        return None


def _forwarded(body: mir.Body) -> mir.Constant | None:
    """The constant that is the whole of a body, as in `const N: u8 = 3`."""
    statements = body.blocks[mir.START_BLOCK].statements
    if len(body.blocks) == 1 and len(statements) == 1 and len(body.required_consts) <= 1:
        only = statements[0]
        if type(only) is mir.Assign and type(only.value) is mir.Constant:
            if only.place == mir.RETURN_PLACE and set(body.required_consts) <= {only.value}:
                return only.value
    return None


def _constant(db: Db, instance: Instance, promoted: int | None) -> values.ConstValue | None:
    body = instance_mir(db, instance)
    if body.has_errors:
        return None
    if promoted is not None:
        body = body.promoted[promoted]
    elif (forwarded := _forwarded(body)) is not None:
        return constant_value(db, forwarded, instance.args)
    evaluate = partial(_run, db, instance, body, Interner(db).constant)
    if instance.args and instance.def_id.crate in db.stored_crates:
        return kept_by_inputs(db, instance, promoted, body, evaluate)
    return evaluate()


@stored(Layer.MEANING)
def _plain_constant(db: Db, constant: DefId) -> values.ConstValue | None:
    """One without generic parameters, whose value the library's cache can keep."""
    return _constant(db, item_instance(constant), None)


@provides(queries.evaluate_const)
def _evaluate_const(db: Db, const: Instance, promoted: int | None) -> values.ConstValue | None:
    if const.flags & HAS_ERROR:
        return None
    if promoted is None and not const.args:
        return _plain_constant(db, const.def_id)
    return _constant(db, const, promoted)


@on_cycle(queries.evaluate_const)
def _constant_needs_itself(
    db: Db, const: Instance, promoted: int | None
) -> values.ConstValue | None:
    report_cycle(db, queries.evaluate_const, const, promoted)
    return None


@provides(queries.static_allocation)
def _static_allocation(db: Db, static: DefId) -> values.Allocation | None:
    instance, interner = (
        item_instance(static),
        Interner(db, static, is_declared_mutable(db, static)),
    )

    def finish(value: Value, layout: Layout) -> values.Allocation:
        contents = encoding.to_bytes(layout, value)
        return interner.allocation(
            contents, layout.align, is_mutable_global(db, values.StaticRef(static))
        )

    return _run(db, instance, instance_mir(db, instance), finish)


@on_cycle(queries.static_allocation)
def _static_needs_itself(db: Db, static: DefId) -> values.Allocation | None:
    report_cycle(db, queries.static_allocation, static)
    return None
