"""What a function item's type says about calls of it."""

from __future__ import annotations

from msgspec import Struct

from limonite.codegen.abi import UNADJUSTED
from limonite.codegen.attributes import function_traits, takes_location
from limonite.hir.queries import is_foreign
from limonite.interp.function_facts import FUNCTION_KINDS, function_facts
from limonite.query import Db, query
from limonite.ty import queries
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.predicates import MONO_ENV
from limonite.ty.types import FnDef


class Callee(Struct, frozen=True, eq=False):
    instance: Instance
    abi: str
    takes_location: bool
    unwinds: bool
    fixed_count: int | None  # of a variadic function's parameters


@query
def resolve_callee(db: Db, function: FnDef) -> Callee:
    instance = queries.resolve_instance(db, MONO_ENV, function.def_id, function.args)
    assert instance is not None, f"`{function}` names no function"
    definition = instance.def_id
    is_item = instance.kind is InstanceKind.ITEM
    # A closure or a shim is called as its trait's method is declared.
    facts = function_facts(
        db, definition if is_item and definition.kind in FUNCTION_KINDS else function.def_id
    )
    is_llvms = is_foreign(definition) and (facts.link_name or "").startswith("llvm.")
    return Callee(
        instance,
        UNADJUSTED if is_llvms else facts.abi,
        takes_location(db, instance),
        not is_item or function_traits(db, instance).unwinds,
        facts.fixed_count,
    )
