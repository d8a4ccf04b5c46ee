"""A check of the stack at the start of each recursive function, for code that runs in Python.

It is made only if a crate defines the lang item `check_stack`, as the run-time of Python modules
does, and only in the crates that the local one uses directly.

Invariant: a function that cannot be shown to recurse is left alone, so no loop pays for a check. If
the check panics, the function's arguments are dropped.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.crates.api import crate_info
from limonite.hir import impls
from limonite.hir.queries import body_owner, find_lang_item, has_body
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.queries import final_mir
from limonite.mir.types import operand_type
from limonite.query import Db, query
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.values import ZERO_SIZED

_MOST_SEARCHED = 200  # functions, the nearest first, among which a way back is looked for


def with_stack_check(db: Db, instance: Instance, body: mir.Body) -> mir.Body:
    check, function = find_lang_item(db, "check_stack"), instance.def_id
    if check is None or instance.kind is not InstanceKind.ITEM or db.options.backend != "llvm":
        return body
    if function.crate in db.stored_crates or function.crate == check.crate:
        return body
    if not _needs_check(db, function):
        return body
    body = body.copy()
    span, moved = body.span, body.add_block(body.blocks[mir.START_BLOCK])
    for block in body.blocks[1:]:
        cfg.retarget(block.terminator, [moved, *range(1, moved + 1)])
    unwind = body.add_block(mir.Block([], mir.UnwindResume(span), is_cleanup=True))
    for argument in range(1, body.arg_count + 1):
        drop = mir.Drop(mir.Place(argument), unwind, mir.UNWIND_TERMINATE, span)
        unwind = body.add_block(mir.Block([], drop, is_cleanup=True))
    callee = mir.Constant(t.FnDef(check, ()), ZERO_SIZED)
    result = mir.Place(body.add_local(t.UNIT, span))
    call = mir.Call(callee, (), result, moved, unwind, span, span)
    body.blocks[mir.START_BLOCK] = mir.Block([], call)
    return body


@query
def _needs_check(db: Db, function: DefId) -> bool:
    if function.kind not in (DefKind.FN, DefKind.ASSOC_FN):
        return False
    if function.crate not in crate_info(db, db.local_crate).dependencies:
        return False
    if queries.fn_sig(db, function).value.abi != "Rust":  # which could not unwind
        return False
    reached = list(_callees(db, function))
    for each in reached:
        if function in reached or len(reached) > _MOST_SEARCHED:
            break
        reached += [callee for callee in _callees(db, each) if callee not in reached]
    return function in reached


@query
def _callees(db: Db, caller: DefId) -> tuple[DefId, ...]:
    """Those of its own crate that it calls, or that it hands to a call as a function or closure."""
    body, found = final_mir(db, caller), []
    for call in [each.terminator for each in body.blocks]:
        if type(call) is mir.Call:
            for part in fold.walk(operand_type(body, call.function)):
                if type(part) is t.Closure:
                    found.append(part.def_id)
                elif type(part) is t.FnDef:
                    found += _targets(db, caller, part)
    own = [each for each in dict.fromkeys(found) if each.crate == caller.crate]
    return tuple([each for each in own if has_body(db, each)])


def _targets(db: Db, caller: DefId, callee: t.FnDef) -> list[DefId]:
    method, trait = callee.def_id, callee.def_id.container
    if trait.kind is not DefKind.TRAIT:
        return [method]
    env = queries.revealed_env(db, body_owner(caller))
    args = queries.normalize_erasing(db, env, fold.erase_regions(callee)).args
    found = queries.resolve_instance(db, env, method, args)
    if found is not None and found.kind is not InstanceKind.VIRTUAL:
        return [found.def_id]
    if trait.crate != caller.crate:
        return []
    items = [queries.counterpart(db, method, each) for each in impls.all_trait_impls(db, trait)]
    return [method, *[each.def_id for each in items if each is not None]]
