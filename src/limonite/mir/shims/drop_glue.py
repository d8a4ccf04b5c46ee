"""`drop_in_place::<T>`: the type's destructor, then each of its fields, in order.

Invariant: the glue of a trait object is one `Drop` of it, which goes through its vtable.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId, Place
from limonite.mir.passes.drop_ladder import Exit, Piece
from limonite.mir.passes.packed import realign_drops
from limonite.mir.passes.pipeline import state_machine_of
from limonite.mir.shims.frame import Shim
from limonite.mir.types import pointee_type
from limonite.mir.visit import Rewriter
from limonite.query import Db
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.instance import Instance
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, destructor
from limonite.ty.sorts import Sort
from limonite.ty.term import Args, parts


def drop_glue(db: Db, instance: Instance) -> mir.Body:
    ty: t.Ty = parts(instance)[0]
    if isinstance(ty, t.Coroutine):
        body = state_machine_of(db, ty).drop.copy()
        _Instantiator(db, ty.args).body(body)
        return body
    shim = Shim(db, instance.def_id, t.FnSig((t.RawPtr(ty, True),), t.UNIT))
    pieces = _pieces(shim, shim.arguments[0].deref(), ty) if shim.needs_drop(ty) else []
    body = shim.finish(shim.ladder(pieces, shim.returning))
    realign_drops(db, MONO_ENV, body)
    return body


class _Instantiator(Rewriter):
    def __init__(self, db: Db, args: Args) -> None:
        self.db = db
        self.args = args

    def term(self, term: Sort) -> Sort:
        return monomorphize(self.db, MONO_ENV, term, self.args)


def _pieces(shim: Shim, place: Place, ty: t.Ty) -> list[Piece]:
    if isinstance(ty, t.Dynamic):
        return [shim.whole(place)]
    if isinstance(ty, t.Array | t.Slice):
        return [_elements(shim, place, ty)]
    if not isinstance(ty, t.Adt):
        return shim.whole_fields(place, ty)
    adt = adt_def(shim.db, ty.def_id)
    pieces = []
    if adt.is_box and shim.needs_drop(pointee_type(ty)):
        pieces.append(shim.whole(place.deref()))
    if destructor(shim.db, ty.def_id) is not None:
        pieces.append(shim.destructor(place, ty))
    if adt.is_enum:
        by_variant = {
            index: shim.whole_fields(place.project(mir.Downcast(index)), ty, index)
            for index in range(len(adt.variants))
        }
        pieces.append(shim.by_variant(place, ty, by_variant))
    elif not adt.is_union:
        pieces += shim.whole_fields(place, ty)
    return pieces


def _elements(shim: Shim, place: Place, ty: t.Array | t.Slice) -> Piece:
    index, length = shim.temporary(t.USIZE), shim.temporary(t.USIZE)

    def loop(after: Exit) -> BlockId:
        """The index moves on before each drop, so the cleanup loop resumes at the next element."""
        done = shim.temporary(t.BOOL)
        compare = mir.BinaryOp(mir.BinOp.EQ, mir.Copy(index), mir.Copy(length))
        test = mir.SwitchInt(mir.Move(done), (), (), after.target, shim.span)
        head = shim.block(test, after.in_cleanup, shim.assign(done, compare))
        element = shim.temporary(t.RawPtr(ty.element, True))
        address = mir.RawBorrow(True, place.project(mir.Index(index.local)))
        following = mir.BinaryOp(mir.BinOp.ADD, mir.Copy(index), mir.Constant(t.USIZE, 1))
        drop = mir.Drop(element.deref(), head, after.unwind, shim.span)
        step = shim.block(
            drop, after.in_cleanup, shim.assign(element, address), shim.assign(index, following)
        )
        test.values, test.targets = (0,), (step,)
        return head

    def piece(after: Exit) -> BlockId:
        rest = loop(shim.cleanup_exit(after.unwind))
        first = loop(Exit(after.target, rest, False))
        count = mir.Constant(t.USIZE, ty.length) if isinstance(ty, t.Array) else mir.Len(place)
        start = shim.assign(index, mir.Constant(t.USIZE, 0)), shim.assign(length, count)
        return shim.block(mir.Goto(first, shim.span), False, *start)

    return piece
