"""Where a panic goes from a call.

Invariant: a call gets a landing only if something is to be done there in this instance.
"""

from __future__ import annotations

from limonite.codegen.builder import Label, Landing
from limonite.codegen.lower.context import FunctionContext
from limonite.mir import nodes as mir
from limonite.mir.cfg import successors
from limonite.mir.types import place_type


def landing(fx: FunctionContext, unwind: mir.Unwind) -> tuple[Label, Landing] | None:
    if unwind == mir.UNWIND_CONTINUE or unwind == mir.UNWIND_UNREACHABLE:
        return None
    if unwind >= 0:
        return None if _is_idle(fx, unwind) else (fx.label(unwind), Landing.CLEANUP)
    found = fx.terminations.get(unwind)
    if found is None:
        found = fx.terminations[unwind] = fx.b.new_label(), Landing.TERMINATE
    return found


def _is_idle(fx: FunctionContext, index: mir.BlockId) -> bool:
    """Whether cleaning up from here comes to nothing, the types having no destructors."""
    known = fx.idle_cleanups.get(index)
    if known is not None:
        return known
    fx.idle_cleanups[index] = False  # for loops
    block = fx.body.blocks[index]
    for statement in block.statements:
        if isinstance(statement, (mir.Assign, mir.SetDiscriminant)) and statement.place.is_indirect:
            return False
    end = block.terminator
    if type(end) is mir.Drop:
        idle = not fx.form_of[place_type(fx.body, end.place)].needs_drop
        idle = idle and _is_idle(fx, end.target)
    elif type(end) is mir.Goto or type(end) is mir.SwitchInt:
        idle = all([_is_idle(fx, target) for target in successors(end)])
    else:
        idle = type(end) is mir.UnwindResume or type(end) is mir.Unreachable
    fx.idle_cleanups[index] = idle
    return idle
