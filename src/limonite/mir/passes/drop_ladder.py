"""Writing the blocks that drop a value piece by piece, for drop elaboration and for drop glue.

Invariant: if one piece panics, the later pieces are still dropped, on the cleanup path. Blocks are
made from the last to the first, since each must name the one after it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from limonite.base.span import Span
from limonite.hir.queries import lang_item
from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId, Place
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import (
    adt_def,
    associated_items,
    discriminants,
    field_types,
    needs_drop,
)
from limonite.ty.regions import ERASED
from limonite.ty.values import ZERO_SIZED


class Exit(NamedTuple):
    """Where to go after a drop, and after a panic in it."""

    target: BlockId
    unwind: mir.Unwind
    in_cleanup: bool


# Makes the blocks that drop one piece, and gives the first of them.
Piece = Callable[[Exit], BlockId]


class DropWriter:
    def __init__(self, db: Db, env: ParamEnv, body: mir.Body) -> None:
        self.db = db
        self.env = env
        self.body = body
        self.span: Span = body.span

    def block(self, end: mir.Terminator, in_cleanup: bool, *statements: mir.Statement) -> BlockId:
        return self.body.add_block(mir.Block(list(statements), end, in_cleanup))

    def temporary(self, ty: t.Ty) -> Place:
        return Place(self.body.add_local(ty, self.span))

    def needs_drop(self, ty: t.Ty) -> bool:
        return needs_drop(self.db, self.env, ty)

    def ladder(self, pieces: Sequence[Piece], after: Exit) -> BlockId:
        target, unwind, in_cleanup = after
        may_unwind = not in_cleanup and unwind >= mir.UNWIND_CONTINUE
        for position in reversed(range(len(pieces))):
            target = pieces[position](Exit(target, unwind, in_cleanup))
            if position and may_unwind:
                unwind = pieces[position](self.cleanup_exit(unwind))
        return target

    def cleanup_exit(self, unwind: mir.Unwind) -> Exit:
        """For blocks that are to run, during a panic, before `unwind`."""
        if unwind == mir.UNWIND_CONTINUE:
            unwind = self.block(mir.UnwindResume(self.span), True)
        return Exit(unwind, mir.UNWIND_TERMINATE, True)

    def whole(self, place: Place) -> Piece:
        """Calls the drop glue of the place's type."""
        return lambda after: self.block(
            mir.Drop(place, after.target, after.unwind, self.span), after.in_cleanup
        )

    def destructor(self, place: Place, ty: t.Ty) -> Piece:
        """Calls the type's own `Drop::drop`."""
        method = associated_items(self.db, lang_item(self.db, "drop"))[0].def_id
        function = mir.Constant(t.FnDef(method, (ty,)), ZERO_SIZED)

        def piece(after: Exit) -> BlockId:
            span = self.span
            reference = self.temporary(t.Ref(ERASED, ty, True))
            borrow = mir.Assign(reference, mir.Borrow(mir.BorrowKind.MUT, place), span)
            args, result = (mir.Move(reference),), self.temporary(t.UNIT)
            call = mir.Call(function, args, result, after.target, after.unwind, span, span)
            return self.block(call, after.in_cleanup, borrow)

        return piece

    def fields(self, place: Place, ty: t.Ty, variant: int = 0) -> dict[int, Place]:
        """The fields that have something to drop, by index. A closure's are its captures."""
        if isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
            ty = ty.upvars_ty
        if isinstance(ty, t.Adt):
            types = field_types(self.db, self.env, ty, variant)
        else:
            types = ty.elements if isinstance(ty, t.Tuple) else ()
        return {
            index: place.field(index, field_ty)
            for index, field_ty in enumerate(types)
            if self.needs_drop(field_ty)
        }

    def whole_fields(self, place: Place, ty: t.Ty, variant: int = 0) -> list[Piece]:
        return [self.whole(field) for field in self.fields(place, ty, variant).values()]

    def by_variant(self, place: Place, ty: t.Adt, pieces: dict[int, list[Piece]]) -> Piece:
        """Runs the pieces of whichever variant the enum holds."""
        adt = adt_def(self.db, ty.def_id)
        tag_ty = adt.repr.int_type or t.ISIZE
        chosen = [variant for variant in pieces if pieces[variant]]

        def piece(after: Exit) -> BlockId:
            if not chosen:
                return after.target
            known = discriminants(self.db, ty.def_id)
            values = tuple([tag_ty.to_bits(known[variant]) for variant in chosen])
            targets = tuple([self.ladder(pieces[variant], after) for variant in chosen])
            tag = self.temporary(tag_ty)
            read = mir.Assign(tag, mir.Discriminant(place, tag_ty), self.span)
            switch = mir.SwitchInt(mir.Move(tag), values, targets, after.target, self.span)
            return self.block(switch, after.in_cleanup, read)

        return piece
