"""Dropping the fields of packed structs.

Invariant: afterwards drop glue is given only aligned pointers, as a destructor takes `&mut self`.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.query import Db
from limonite.traits.api import is_sized
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import adt_def


def realign_drops(db: Db, env: ParamEnv, body: mir.Body) -> None:
    """Moves each such field into a local of its own, and drops that."""
    for block in body.blocks:
        end = block.terminator
        if type(end) is not mir.Drop or not end.place.projection:
            continue
        ty, is_packed = body.locals[end.place.local].ty, False
        for step in end.place.projection:
            if type(step) is mir.Deref:
                is_packed = False
            elif type(ty) is t.Adt and adt_def(db, ty.def_id).repr.pack is not None:
                is_packed = True
            ty = projected_type(ty, step)
        if is_packed and is_sized(db, env, ty):
            aligned = mir.Place(body.add_local(ty, end.span))
            block.statements.append(mir.Assign(aligned, mir.Move(end.place), end.span))
            end.place = aligned
