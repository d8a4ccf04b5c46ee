"""The shape of a body's control flow, found once for all its instances."""

from __future__ import annotations

from msgspec import Struct

from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.query import Db, query


class Flow(Struct, frozen=True):
    order: dict[mir.BlockId, int]  # each block's place in reverse postorder
    joins: frozenset[mir.BlockId]
    loop_heads: frozenset[mir.BlockId]
    returning: frozenset[mir.BlockId]  # those from which the function can still return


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
