"""Checks that a body is well formed, to catch the compiler's own mistakes where they are made.

Invariant: it accepts a body from any stage. Types are compared with opaque types revealed and all
regions ignored, since MIR assigns a subtype to its supertype without a cast.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefKind
from limonite.hir.queries import body_owner
from limonite.mir import dataflow, visit
from limonite.mir import nodes as mir
from limonite.mir.cfg import successors
from limonite.mir.printer import show_statement, show_terminator
from limonite.mir.types import operand_type, place_type, projected_type, rvalue_type
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, subst
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import adt_def, field_types, fn_sig, normalize_erasing, revealed_env
from limonite.ty.regions import Region
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_FREE_REGION, HAS_INFER, Binder, Term
from limonite.ty.types import Ty

_INTEGER_LIKE = (t.Int, t.Bool, t.Char)
_COMPARABLE = (*_INTEGER_LIKE, t.Float, t.RawPtr, t.FnPtr)
_CAST_TYPES: dict[mir.CastKind, tuple[tuple[type, ...], tuple[type, ...]]] = {
    mir.CastKind.INT_TO_INT: (_INTEGER_LIKE, (t.Int, t.Char)),
    mir.CastKind.INT_TO_FLOAT: ((t.Int,), (t.Float,)),
    mir.CastKind.FLOAT_TO_INT: ((t.Float,), (t.Int,)),
    mir.CastKind.FLOAT_TO_FLOAT: ((t.Float,), (t.Float,)),
    mir.CastKind.PTR_TO_PTR: ((t.RawPtr,), (t.RawPtr,)),
    mir.CastKind.FN_PTR_TO_PTR: ((t.FnPtr,), (t.RawPtr,)),
    mir.CastKind.EXPOSE_PROVENANCE: ((t.RawPtr, t.FnPtr), (t.Int,)),
    mir.CastKind.WITH_EXPOSED_PROVENANCE: ((t.Int,), (t.RawPtr,)),
    mir.CastKind.REIFY_FN_POINTER: ((t.FnDef,), (t.FnPtr,)),
    mir.CastKind.CLOSURE_FN_POINTER: ((t.Closure,), (t.FnPtr,)),
    mir.CastKind.UNSAFE_FN_POINTER: ((t.FnPtr,), (t.FnPtr,)),
    mir.CastKind.MUT_TO_CONST_POINTER: ((t.RawPtr,), (t.RawPtr,)),
    mir.CastKind.ARRAY_TO_POINTER: ((t.RawPtr,), (t.RawPtr,)),
}
_NOT_IN_FINAL_MIR = (
    mir.FakeRead, mir.AscribeUserType, mir.Yield, mir.CoroutineDrop, mir.FalseEdge, mir.FalseUnwind,
)  # fmt: skip


class _Fault(Exception):
    pass


def verify_body(db: Db, body: mir.Body, is_final: bool = False) -> list[str]:
    """What is wrong with the body and its promoted bodies. `is_final`: it is ready to be run."""
    faults = [] if body.has_errors else _Verifier(db, body, is_final).run()
    if is_final and not faults:
        faults = _uses_without_storage(body)
    return faults + [fault for each in body.promoted for fault in verify_body(db, each, is_final)]


def _uses_without_storage(body: mir.Body) -> list[str]:
    """Only where no path gives the local storage: a drop flag may rule out the other paths."""

    def after(node: mir.Statement | mir.Terminator, live: int) -> int:
        if type(node) is mir.StorageLive:
            return live | 1 << node.local
        return live & ~(1 << node.local) if type(node) is mir.StorageDead else live

    def transfer(index: mir.BlockId, live: int) -> list[tuple[mir.BlockId, int]]:
        block = body.blocks[index]
        for statement in block.statements:
            live = after(statement, live)
        return [(target, live) for target in successors(block.terminator)]

    statements = [each for block in body.blocks for each in block.statements]
    marked = dataflow.mask_of([each.local for each in statements if type(each) is mir.StorageLive])
    faults = []
    for block, live in zip(body.blocks, dataflow.forward(body, ~marked, transfer)):
        if live is None:
            continue
        for node in [*block.statements, block.terminator]:
            live = after(node, live)
            for place, use in visit.uses(node):
                if use is not visit.Use.STORAGE_DEAD and not live >> place.local & 1:
                    faults.append(f"_{place.local} is used without storage at {node.span}")
    return faults


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise _Fault(fault)


def _require_apart(destination: mir.Place, operands: Sequence[mir.Operand]) -> None:
    """For a result that is written while its operands may still be read."""
    for operand in operands:
        if not isinstance(operand, mir.Constant) and operand.place.local == destination.local:
            written, read = destination.projection, operand.place.projection
            shared = min(len(written), len(read))
            if written[:shared] == read[:shared]:
                beyond = written[shared:] + read[shared:]
                _require(mir.DEREF in beyond, "a destination overlaps an operand")


def _alike(left: Term, right: Term) -> bool:
    if left is right or (isinstance(left, Region) and isinstance(right, Region)):
        return True
    if type(left) is not type(right) or len(left.args) != len(right.args):
        return False
    if type(left) is not Binder and left.head != right.head:
        return False
    return all([_alike(*pair) for pair in zip(left.args, right.args)])


class _Verifier:
    def __init__(self, db: Db, body: mir.Body, is_final: bool) -> None:
        self.db = db
        self.body = body
        self.is_final = is_final
        # A shim or an inlined body may hold types from crates that its definition cannot see.
        env = revealed_env(db, body_owner(body.def_id))
        self.env = ParamEnv(env.clauses, env.mode, None)

    def run(self) -> list[str]:
        faults = [
            f"a local's type is not finished: _{local}: {decl.ty}"
            for local, decl in enumerate(self.body.locals)
            if decl.ty.flags & (HAS_INFER | HAS_FREE_REGION | HAS_ERROR) or decl.ty.escape
        ]
        for block in self.body.blocks:
            for statement in block.statements:
                try:
                    self._statement(statement)
                except _Fault as fault:
                    faults.append(f"{fault}: `{show_statement(statement)}` at {statement.span}")
            end = block.terminator
            try:
                self._edges(block)
                self._terminator(end)
            except _Fault as fault:
                faults.append(f"{fault}: `{show_terminator(end)}` at {end.span}")
        return faults

    def _reveal(self, term: Sort) -> Sort:
        return normalize_erasing(self.db, self.env, term) if term.flags & HAS_ALIAS else term

    def _operand(self, operand: mir.Operand) -> Ty:
        return self._reveal(operand_type(self.body, operand))

    def _expect(self, what: str, found: Ty, expected: Ty) -> None:
        if found is not expected and not _alike(self._reveal(found), self._reveal(expected)):
            raise _Fault(f"{what} has the wrong type: `{found}`, not `{expected}`")

    def _places(self, node: mir.Statement | mir.Terminator) -> None:
        _require(not (self.is_final and type(node) in _NOT_IN_FINAL_MIR), "left in final MIR")
        for place, _ in visit.uses(node):
            _require(0 <= place.local < len(self.body.locals), "no such local")
            ty, variant = self.body.locals[place.local].ty, None
            for step in place.projection:
                ty = self._reveal(ty)
                self._step(ty, variant, step)
                variant = step.variant if type(step) is mir.Downcast else None
                ty = projected_type(ty, step)

    def _step(self, ty: Ty, variant: int | None, step: mir.Projection) -> None:
        is_enum = type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM
        if type(step) is mir.Deref:
            is_box = type(ty) is t.Adt and adt_def(self.db, ty.def_id).is_box
            _require(is_box or type(ty) in (t.Ref, t.RawPtr), "dereference of a non-pointer")
        elif type(step) is mir.Downcast:
            _require(is_enum or type(ty) is t.Coroutine, "downcast of a type without variants")
        elif type(step) is mir.Field:
            _require(variant is not None or not is_enum, "field of an enum without a downcast")
            if variant is None or is_enum:
                fields = self._fields(ty, variant or 0)
                _require(step.index < len(fields), "no such field")
                self._expect("a field", step.ty, fields[step.index])
        else:
            _require(type(ty) in (t.Array, t.Slice), "element of neither an array nor a slice")
            if type(step) is mir.Index:
                self._expect("an index", self.body.locals[step.local].ty, t.USIZE)

    def _fields(self, ty: Ty, variant: int) -> tuple[Ty, ...]:
        if type(ty) is t.Adt:
            return field_types(self.db, self.env, ty, variant)
        if isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
            ty = ty.upvars_ty
        return ty.elements if type(ty) is t.Tuple else ()

    def _statement(self, statement: mir.Statement) -> None:
        self._places(statement)
        if type(statement) is mir.Assign:
            self._rvalue(statement.value)
            found = rvalue_type(self.body, statement.value)
            self._expect("an assigned value", found, place_type(self.body, statement.place))
            if type(statement.value) is mir.Aggregate:
                _require_apart(statement.place, statement.value.operands)

    def _rvalue(self, value: mir.Rvalue) -> None:
        if type(value) is mir.Aggregate:
            self._aggregate(value)
        elif type(value) is mir.BinaryOp:
            left, right = self._operand(value.left), self._operand(value.right)
            _require(type(left) in _COMPARABLE, "an operator on something that is not a scalar")
            if value.op not in (mir.BinOp.SHL, mir.BinOp.SHR, mir.BinOp.OFFSET):
                self._expect("a right operand", right, left)
        elif type(value) is mir.Cast and value.kind in _CAST_TYPES:
            sources, targets = _CAST_TYPES[value.kind]
            fits = type(self._operand(value.operand)) in sources and type(value.ty) in targets
            _require(fits, "a cast of the wrong kind")
        elif type(value) is mir.Borrow:
            _require(not (self.is_final and value.kind in mir.FAKE_BORROWS), "left in final MIR")
        elif type(value) is mir.Len:
            _require(type(place_type(self.body, value.place)) is t.Slice, "length of a non-slice")

    def _aggregate(self, value: mir.Aggregate) -> None:
        ty = self._reveal(value.ty)
        if type(ty) is t.Array:
            fields = (ty.element,) * (t.known_length(ty.length) or 0)
        elif type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION:
            fields = (self._fields(ty, 0)[value.variant],)
        else:
            fields = self._fields(ty, value.variant)
        _require(len(fields) == len(value.operands), "an aggregate has the wrong number of fields")
        for operand, field in zip(value.operands, fields):
            self._expect("an aggregate's field", self._operand(operand), field)

    def _edges(self, block: mir.Block) -> None:
        end, blocks = block.terminator, self.body.blocks
        unwind = getattr(end, "unwind", mir.UNWIND_UNREACHABLE)
        for target in successors(end):
            _require(0 < target < len(blocks), "a jump to the entry or to no block")
            expected = block.is_cleanup or target == unwind
            _require(blocks[target].is_cleanup == expected, "an edge into or out of cleanup")
        if block.is_cleanup:
            _require(unwind < mir.UNWIND_CONTINUE, "cleanup that may unwind")
            _require(type(end) is not mir.Return, "a return during cleanup")
        else:
            _require(type(end) is not mir.UnwindResume, "unwinding resumed outside cleanup")

    def _terminator(self, end: mir.Terminator) -> None:
        self._places(end)
        if type(end) is mir.SwitchInt:
            _require(type(self._operand(end.operand)) in _INTEGER_LIKE, "a switch on a non-integer")
            _require(len(set(end.values)) == len(end.targets), "a switch with mismatched targets")
        elif type(end) is mir.Assert:
            self._expect("a condition", self._operand(end.condition), t.BOOL)
        elif type(end) is mir.Call:
            self._call(end)

    def _call(self, call: mir.Call) -> None:
        callee = self._operand(call.function)
        if type(callee) is t.FnDef:
            declared = subst(fn_sig(self.db, callee.def_id), callee.args)
        elif type(callee) is t.FnPtr:
            declared = callee.signature
        else:
            raise _Fault("a call of something that is not a function")
        signature = self._reveal(erase_regions(instantiate_erased(declared)))
        extra = len(call.args) - len(signature.inputs)
        _require(extra == 0 or (extra > 0 and signature.variadic), "the wrong number of arguments")
        for operand, expected in zip(call.args, signature.inputs):
            self._expect("an argument", self._operand(operand), expected)
        self._expect("a call's result", place_type(self.body, call.destination), signature.output)
        _require_apart(call.destination, [each for each in call.args if type(each) is mir.Move])
