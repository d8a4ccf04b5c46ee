"""Calls and drops through a trait object.

Invariant: a vtable is used only once it is known to be one for the object's own trait.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.interp import shapes, vtables
from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.machine import Callee, Machine
from limonite.interp.memory import Pointer
from limonite.ty import types as t
from limonite.ty.instance import VTABLE_HEADER_SLOTS, Instance
from limonite.ty.term import parts
from limonite.ty.values import VtableRef


def _through_vtable(
    machine: Machine, ty: t.Dynamic, choose: Callable[[VtableRef], Instance]
) -> Callee:
    known: dict[Pointer, Callee] = {}

    def dispatch(receiver: Value, *args: Value) -> Value:
        data, vtable = receiver  # whatever can be dispatched on is held as a wide pointer is
        callee = known.get(vtable)
        if callee is None:
            target = choose(shapes.check_vtable(machine.db, vtable, ty))
            callee = known[vtable] = machine.callee(target, vtable.allocation.overflow_checks)
        return callee(data, *args)

    return dispatch


def virtual_method(machine: Machine, method: Instance) -> Callee:
    def choose(vtable: VtableRef) -> Instance:
        target = vtables.entries(machine.db, vtable)[method.slot - VTABLE_HEADER_SLOTS]
        if type(target) is not Instance:
            raise UndefinedBehaviour(f"the vtable has no method `{method.def_id.name}`")
        return target

    return _through_vtable(machine, parts(method)[0], choose)


def object_dropper(machine: Machine, ty: t.Dynamic) -> Callee:
    return _through_vtable(machine, ty, lambda vtable: vtables.drop_glue(machine.db, vtable.ty))
