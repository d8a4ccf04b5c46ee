"""What a function item's type says about calls of it."""

from __future__ import annotations

from msgspec import Struct

from limonite.codegen.abi import UNADJUSTED
from limonite.codegen.attributes import function_traits
from limonite.hir.queries import attrs, is_foreign
from limonite.query import Db, query
from limonite.traits.instances import takes_caller_location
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
    signature = queries.fn_sig(db, function.def_id).value
    abi, definition = signature.abi, instance.def_id
    if is_foreign(definition):
        if (attrs(db, definition).text("link_name") or "").startswith("llvm."):
            abi = UNADJUSTED
    return Callee(
        instance,
        abi,
        takes_caller_location(db, instance),
        instance.kind is not InstanceKind.ITEM or function_traits(db, instance).unwinds,
        len(signature.inputs) if signature.variadic else None,
    )
