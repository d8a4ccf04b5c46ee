"""What is true of a body whatever its generic arguments, found once for all its instances."""

from __future__ import annotations

from collections import Counter

from msgspec import Struct

from limonite.hir.queries import attrs, is_foreign
from limonite.mir import cfg, visit
from limonite.mir import nodes as mir
from limonite.mir.types import operand_type
from limonite.mir.visit import Use
from limonite.query import Db, query
from limonite.ty import types as t

_ADDRESSING = (Use.SHARED_BORROW, Use.MUT_BORROW, Use.RAW_BORROW, Use.SET_DISCRIMINANT)
_IDLE_ENDS = (mir.Goto, mir.Return, mir.UnwindResume)


class Locals(Struct, frozen=True):
    addressed: frozenset[mir.Local]  # borrowed, or written in part: these need memory
    marked: frozenset[mir.Local]  # those whose memory comes and goes with storage markers
    set_once: frozenset[mir.Local]
    passed_on: frozenset[mir.Local]  # temporaries whose one use gives them a new borrow anyway
    forwarded: frozenset[mir.Local]  # arguments that it takes only to give to its one callee


class Flow(Struct, frozen=True):
    order: dict[mir.BlockId, int]  # each block's place in reverse postorder
    joins: frozenset[mir.BlockId]
    loop_heads: frozenset[mir.BlockId]
    returning: frozenset[mir.BlockId]  # those from which the function can still return


@query
def survey_locals(db: Db, body: mir.Body) -> Locals:
    addressed: set[mir.Local] = set()
    marked: set[mir.Local] = set()
    stores = Counter(range(1, body.arg_count + 1))
    reads: Counter[mir.Local] = Counter()
    for block in body.blocks:
        for node in (*block.statements, block.terminator):
            for place, use in visit.uses(node):
                if use is Use.STORAGE_LIVE or use is Use.STORAGE_DEAD:
                    marked.add(place.local)
                elif use is Use.STORE and not place.projection:
                    stores[place.local] += 1
                else:
                    reads[place.local] += 1
                    if (use is Use.STORE or use in _ADDRESSING) and not place.is_indirect:
                        addressed.add(place.local)
    set_once = frozenset([local for local in stores if stores[local] == 1]) - addressed
    passed_on = [local for local in _borrowed_again(body) if reads[local] == 1]
    return Locals(
        frozenset(addressed),
        frozenset(marked.difference(range(body.arg_count + 1))),
        set_once,
        set_once.intersection(passed_on),
        _forwarded(db, body, {local for local in set_once if reads[local] == 1}),
    )


def _forwarded(db: Db, body: mir.Body, used_once: set[mir.Local]) -> frozenset[mir.Local]:
    """None, unless the body touches no memory and all that it does is make one call."""
    ends = [block.terminator for block in body.blocks if type(block.terminator) not in _IDLE_ENDS]
    if len(ends) != 1 or type(call := ends[0]) is not mir.Call:
        return frozenset()
    callee = operand_type(body, call.function)
    if type(callee) is not t.FnDef or is_foreign(callee.def_id):
        return frozenset()
    if attrs(db, callee.def_id).has("rustc_intrinsic"):
        return frozenset()
    sources: dict[mir.Local, mir.Local] = {}
    for node in [call, *[each for block in body.blocks for each in block.statements]]:
        if type(node) is mir.Assign and (source := _same_pointer(body, node)) is not None:
            sources[node.place.local] = source
        elif any([place.is_indirect or use in _ADDRESSING for place, use in visit.uses(node)]):
            return frozenset()
    found = set()
    for arg in call.args:
        local = None if isinstance(arg, mir.Constant) or arg.place.projection else arg.place.local
        while local is not None and local in used_once:
            if 0 < local <= body.arg_count:
                found.add(local)
            local = sources.get(local)
    return frozenset(found)


def _same_pointer(body: mir.Body, node: mir.Assign) -> mir.Local | None:
    """The local that this copies, or reborrows whole and as the same kind, into another."""
    value = node.value
    if node.place.projection or not isinstance(value, mir.Borrow | mir.Copy | mir.Move):
        return None
    is_whole = value.place.projection == ((mir.DEREF,) if type(value) is mir.Borrow else ())
    is_alike = body.locals[value.place.local].ty is body.locals[node.place.local].ty
    return value.place.local if is_whole and is_alike else None


def _borrowed_again(body: mir.Body) -> set[mir.Local]:
    """The locals that are an argument of a call, or are reborrowed whole and as the same kind."""
    assignments = [
        each for block in body.blocks for each in block.statements if type(each) is mir.Assign
    ]
    found = {
        arg.place.local
        for block in body.blocks
        if type(block.terminator) is mir.Call
        for arg in block.terminator.args
        if not isinstance(arg, mir.Constant) and not arg.place.projection
    }
    for each in assignments:
        if type(each.value) is mir.Borrow and (source := _same_pointer(body, each)) is not None:
            found.add(source)
    if any([type(each.value) is mir.RawBorrow for each in assignments]):
        # A raw pointer outlives a two-phase borrow of the same place, but not a plain one.
        two_phase = [
            each
            for each in assignments
            if type(each.value) is mir.Borrow and each.value.kind is mir.BorrowKind.TWO_PHASE
        ]
        found -= {place.local for each in two_phase for place, _ in visit.uses(each)}
    return found


@query
def survey_flow(db: Db, body: mir.Body) -> Flow:
    order = {block: position for position, block in enumerate(cfg.reverse_postorder(body))}
    sources = cfg.predecessors(body)
    joins = [block for block in order if len(sources[block]) > 1]
    loop_heads = [
        block
        for block in joins
        if any([order.get(source, -1) >= order[block] for source in sources[block]])
    ]
    pending = [block for block in order if type(body.blocks[block].terminator) is mir.Return]
    returning = set(pending)
    while pending:
        found = set(sources[pending.pop()]) - returning
        returning |= found
        pending += found
    return Flow(order, frozenset(joins), frozenset(loop_heads), frozenset(returning))
