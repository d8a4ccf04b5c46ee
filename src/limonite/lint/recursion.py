"""`unconditional_recursion`.

Invariant: a path that panics or loops for ever counts as one that does not recurse.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import queries as hir_queries
from limonite.lint.context import LintContext, TypedBody
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.queries import mir_built
from limonite.ty import queries
from limonite.ty import types as t
from limonite.typeck.results import Adjust


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if body.owner.kind in (DefKind.FN, DefKind.ASSOC_FN) and _names_itself(body):
            if calls := _unavoidable_calls(cx, body.owner):
                span = hir_queries.item(cx.db, body.owner).span
                message = f"`{body.owner.name}` cannot return without calling itself"
                found = warning("unconditional_recursion", span, message)
                for call in calls:
                    found.label(call.span, "it calls itself here")
                cx.emit(found)


def _names_itself(body: TypedBody) -> bool:
    name = body.owner.name
    if any([each.name == name for each in body.types.resolutions.values()]):
        return True
    if body.owner.kind is DefKind.ASSOC_FN and body.owner.container.kind is DefKind.IMPL:
        steps = [step for each in body.types.adjustments.values() for step in each]
        if any([step.kind is Adjust.OVERLOADED_DEREF for step in steps]):
            trait = queries.impl_header(body.db, body.owner.container).trait_ref
            if trait and queries.trait_def(body.db, trait.def_id).lang in ("deref", "deref_mut"):
                return True
    return any(
        [type(ty) is t.FnDef and ty.def_id.name == name for ty in body.types.node_types.values()]
    )


def _unavoidable_calls(cx: LintContext, function: DefId) -> list[mir.Call]:
    code = mir_built(cx.db, function)
    blocks = code.blocks
    calls: list[mir.Call] = []
    finished: dict[mir.BlockId, bool] = {}

    def always_recurses(block: mir.BlockId) -> bool:
        if block in finished:
            return finished[block]
        finished[block] = False  # reached again while it is open, it is in a loop
        end = blocks[block].terminator
        if type(end) is mir.Call and _is_recursive(cx, function, _callee(code, end)):
            calls.append(end)
            finished[block] = True
        else:
            onward = [each for each in cfg.successors(end) if not blocks[each].is_cleanup]
            finished[block] = bool(onward) and all([always_recurses(each) for each in onward])
        return finished[block]

    return calls if always_recurses(mir.START_BLOCK) else []


def _callee(code: mir.Body, call: mir.Call) -> t.Ty:
    callee = call.function
    return callee.ty if isinstance(callee, mir.Constant) else code.locals[callee.place.local].ty


def _is_recursive(cx: LintContext, function: DefId, callee: t.Ty) -> bool:
    if type(callee) is not t.FnDef or callee.def_id.name != function.name:
        return False
    if function.container.kind is DefKind.TRAIT:  # another type's method may be another function
        return callee.def_id is function and callee.args[0] is t.SELF
    env = queries.revealed_env(cx.db, function)
    instance = queries.resolve_instance(cx.db, env, callee.def_id, callee.args)
    return instance is not None and instance.def_id is function
