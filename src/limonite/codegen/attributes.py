"""What holds for the machine code of an instance: its function's facts, unless it is a shim."""

from __future__ import annotations

from limonite.interp.function_facts import FunctionTraits, function_facts
from limonite.query import Db
from limonite.ty.instance import Instance, InstanceKind

_SHIM = FunctionTraits(inline="hint")
_DROP_GLUE = FunctionTraits()


def function_traits(db: Db, instance: Instance) -> FunctionTraits:
    if instance.kind is InstanceKind.ITEM:
        return function_facts(db, instance.def_id).traits
    return _DROP_GLUE if instance.kind is InstanceKind.DROP_GLUE else _SHIM


def abi_of(db: Db, instance: Instance) -> str:
    keeps_abi = instance.kind is InstanceKind.ITEM or instance.kind is InstanceKind.REIFY_SHIM
    return function_facts(db, instance.def_id).abi if keeps_abi else "Rust"


def takes_location(db: Db, instance: Instance) -> bool:
    """Whether it has `#[track_caller]`'s hidden argument."""
    is_declared = instance.kind is InstanceKind.ITEM or instance.kind is InstanceKind.VIRTUAL
    return is_declared and function_facts(db, instance.def_id).takes_location
