"""What every shim starts from: an empty body with a signature."""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.passes.drop_ladder import DropWriter, Exit
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import fn_sig
from limonite.ty.term import Args
from limonite.ty.values import ZERO_SIZED


class Shim(DropWriter):
    """Blocks are added from the last to the first; `finish` is told which is the first."""

    def __init__(self, db: Db, owner: DefId, signature: t.FnSig) -> None:
        span = def_span(db, owner)
        types = (signature.output, *signature.inputs)
        count = len(signature.inputs)
        body = mir.Body(owner, [mir.LocalDecl(ty, span) for ty in types], [], count, span)
        if signature.abi == "rust-call":
            body.spread_arg = count
        super().__init__(db, MONO_ENV, body)
        self.signature = signature
        self.arguments = [mir.Place(local) for local in range(1, count + 1)]
        self.block(mir.Unreachable(span), False)
        self.returning = Exit(self.block(mir.Return(span), False), mir.UNWIND_CONTINUE, False)

    def call(
        self,
        function: mir.Operand,
        args: list[mir.Operand],
        after: Exit,
        *before: mir.Statement,
        result: mir.Place = mir.RETURN_PLACE,
    ) -> mir.BlockId:
        span = self.span
        call = mir.Call(function, tuple(args), result, after.target, after.unwind, span, span)
        return self.block(call, after.in_cleanup, *before)

    def assign(self, place: mir.Place, value: mir.Rvalue) -> mir.Assign:
        return mir.Assign(place, value, self.span)

    def finish(self, first: mir.BlockId) -> mir.Body:
        self.body.blocks[mir.START_BLOCK].terminator = mir.Goto(first, self.span)
        cfg.tidy(self.body)
        return self.body

    def finish_with(self, result: mir.Rvalue) -> mir.Body:
        store = self.assign(mir.RETURN_PLACE, result)
        return self.finish(self.block(mir.Return(self.span), False, store))


def signature_of(db: Db, function: DefId, args: Args) -> t.FnSig:
    return monomorphize(db, MONO_ENV, instantiate_erased(fn_sig(db, function)), args)


def function_item(function: DefId, args: Args) -> mir.Constant:
    return mir.Constant(t.FnDef(function, args), ZERO_SIZED)
