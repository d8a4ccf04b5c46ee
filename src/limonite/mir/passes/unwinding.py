"""Where a panic goes, once drops are elaborated.

Invariant: afterwards every cleanup block does some work, and no panic leaves a function whose ABI
forbids it.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.hir.queries import find_lang_item
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.queries import fn_sig
from limonite.ty.values import ZERO_SIZED

MAY_UNWIND = (mir.Call, mir.Drop, mir.Assert)


def abi_may_unwind(abi: str) -> bool:
    return abi in ("Rust", "rust-call", "rust-cold") or abi.endswith("-unwind")


def skip_empty_cleanup(body: mir.Body) -> None:
    blocks = body.blocks
    if not any([block.is_cleanup for block in blocks]):
        return
    empty: set[mir.BlockId] = set()
    order = cfg.reverse_postorder(body)
    for index in reversed(order):
        block = blocks[index]
        if block.is_cleanup and _only_resumes(block, empty):
            empty.add(index)
    for index in order:
        end = blocks[index].terminator
        if isinstance(end, MAY_UNWIND) and end.unwind in empty:
            end.unwind = mir.UNWIND_CONTINUE


def _only_resumes(block: mir.Block, empty: set[mir.BlockId]) -> bool:
    for statement in block.statements:
        # Setting a drop flag does not count, as nothing is left to read it.
        if type(statement) is not mir.Assign or statement.place.projection:
            return False
        if (
            type(statement.value) is not mir.Constant
            and type(statement.value) is not mir.Discriminant
        ):
            return False
    end = block.terminator
    if type(end) is mir.Goto or type(end) is mir.SwitchInt:
        return empty.issuperset(cfg.successors(end))
    return type(end) is mir.UnwindResume


def apply_abi(db: Db, body: mir.Body) -> None:
    """An `extern "C"` function runs its cleanup and then aborts."""
    if body.def_id.kind not in (DefKind.FN, DefKind.ASSOC_FN):
        return
    abort = find_lang_item(db, "panic_cannot_unwind")
    if abi_may_unwind(fn_sig(db, body.def_id).value.abi) or abort is None:
        return
    for block in body.blocks:
        end = block.terminator
        if isinstance(end, MAY_UNWIND) and end.unwind == mir.UNWIND_CONTINUE:
            end.unwind = mir.UNWIND_FORBIDDEN
        elif type(end) is mir.UnwindResume:
            function = mir.Constant(t.FnDef(abort, ()), ZERO_SIZED)
            result = mir.Place(body.add_local(t.NEVER, end.span))
            unwind = mir.UNWIND_UNREACHABLE
            block.terminator = mir.Call(function, (), result, None, unwind, end.span, end.span)
