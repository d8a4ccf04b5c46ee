"""Whether a function is sure to end at once, so that a call of it need not give up the GIL.

Invariant: a brief function has no loop, no recursion and no call that is not known here, and so it
cannot wait for anything. What is not proved brief is not.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir.queries import attrs, is_foreign, lang_item
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.optimise.runtime import runtime_mir
from limonite.mir.types import operand_type, place_type
from limonite.query import Db
from limonite.traits.api import monomorphize
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.predicates import MONO_ENV
from limonite.ty.term import Args

_MOST_CALLS = 32
# These take as long as their operands are large, or run other code.
_LONG_INTRINSICS = (
    "copy",
    "compare_bytes",
    "write_bytes",
    "volatile_",
    "catch_unwind",
    "const_eval",
)


def call_is_brief(db: Db, function: DefId, args: Args) -> bool:
    revealed = tuple([monomorphize(db, MONO_ENV, each, ()) for each in args])
    pending = [queries.resolve_instance(db, MONO_ENV, function, revealed)]
    for instance in pending:  # which meets a function once for each call of it
        callees = None if instance is None else _callees(db, instance)
        if callees is None or len(pending) + len(callees) > _MOST_CALLS:
            return False
        pending += callees
    return True


def drop_is_brief(db: Db, ty: t.Ty) -> bool:
    return call_is_brief(db, lang_item(db, "drop_in_place"), (ty,))


def _callees(db: Db, instance: Instance) -> list[Instance | None] | None:
    """None if it may take long by itself."""
    definition = instance.def_id
    if instance.kind is InstanceKind.INTRINSIC:
        return None if definition.name.startswith(_LONG_INTRINSICS) else []
    if instance.kind is InstanceKind.VIRTUAL:
        return None
    if instance.kind is InstanceKind.DROP_GLUE and type(instance.args[0]) is t.Dynamic:
        return None
    if instance.kind is InstanceKind.ITEM and is_foreign(definition):
        return [] if _is_brief_foreign(db, definition) else None
    body = runtime_mir(db, instance, False)
    order = {block: place for place, block in enumerate(cfg.reverse_postorder(body))}
    found: list[Instance | None] = []
    for block, place in order.items():
        end = body.blocks[block].terminator
        if body.blocks[block].is_cleanup:
            continue
        if type(end) is mir.InlineAsm or any([order[to] <= place for to in cfg.successors(end)]):
            return None
        if type(end) is mir.Drop:
            dropped = monomorphize(db, MONO_ENV, place_type(body, end.place), instance.args)
            if queries.needs_drop(db, MONO_ENV, dropped):
                glue = lang_item(db, "drop_in_place")
                found.append(Instance(InstanceKind.DROP_GLUE, glue, (dropped,)))
        elif type(end) is mir.Call:
            callee = monomorphize(db, MONO_ENV, operand_type(body, end.function), instance.args)
            if type(callee) is not t.FnDef:
                return None
            is_panic = end.target is None and callee.def_id.crate in db.stored_crates
            if not is_panic or queries.fn_sig(db, callee.def_id).value.output is not t.NEVER:
                found.append(queries.resolve_instance(db, MONO_ENV, callee.def_id, callee.args))
    return found


def _is_brief_foreign(db: Db, function: DefId) -> bool:
    """The allocator's entries, and the mathematics that the library takes from C."""
    if function.crate not in db.stored_crates:
        return False
    inputs = queries.fn_sig(db, function).value.inputs
    is_mathematics = bool(inputs) and all([type(each) is t.Float for each in inputs])
    return is_mathematics or attrs(db, function).has("rustc_std_internal_symbol")
