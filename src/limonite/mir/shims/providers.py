"""Which body runs for each kind of instance."""

from __future__ import annotations

from collections.abc import Callable

from limonite.mir import nodes as mir
from limonite.mir import queries
from limonite.mir.passes.pipeline import state_machine_of
from limonite.mir.shims import calls
from limonite.mir.shims.clone import clone_shim
from limonite.mir.shims.drop_glue import drop_glue
from limonite.query import Db, provides
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.types import Coroutine

_SHIMS: dict[InstanceKind, Callable[[Db, Instance], mir.Body]] = {
    InstanceKind.DROP_GLUE: drop_glue,
    InstanceKind.CLONE_SHIM: clone_shim,
    InstanceKind.VTABLE_SHIM: calls.vtable_shim,
    InstanceKind.REIFY_SHIM: calls.reify_shim,
    InstanceKind.FN_PTR_SHIM: calls.fn_pointer_shim,
    InstanceKind.CLOSURE_ONCE_SHIM: calls.closure_once_shim,
    InstanceKind.CLOSURE_PTR_SHIM: calls.closure_pointer_shim,
    InstanceKind.ASYNC_CLOSURE_SHIM: calls.async_closure_shim,
    InstanceKind.FN_PTR_ADDR_SHIM: calls.fn_address_shim,
}


@provides(queries.instance_mir)
def _instance_mir(db: Db, instance: Instance) -> mir.Body:
    if instance.kind is InstanceKind.ITEM or instance.kind is InstanceKind.INTRINSIC:
        return queries.final_mir(db, instance.def_id)
    if instance.kind is InstanceKind.BY_MOVE_BODY:
        return state_machine_of(db, Coroutine(instance.def_id, instance.args)).resume
    return _SHIMS[instance.kind](db, instance)
