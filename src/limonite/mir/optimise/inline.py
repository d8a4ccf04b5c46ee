"""Inlining small functions that are generic or `#[inline]`, and closures, into a generic body.

Invariant: a panic reports the same location, and unwinds through the same destructors, as it would
have without inlining.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir.queries import attrs, has_body
from limonite.mir import cfg, queries
from limonite.mir import nodes as mir
from limonite.mir.optimise.intrinsics import lower_intrinsic, unpack
from limonite.mir.types import operand_type, place_type
from limonite.mir.visit import Rewriter
from limonite.query import Db, query
from limonite.traits.api import is_sized
from limonite.traits.instances import takes_caller_location
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.generics import ParamKind
from limonite.ty.instance import Instance, InstanceKind, item_instance
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import fn_sig, generics_of, needs_drop, normalize_erasing, resolve_instance
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_PARAM

COST_LIMIT = 12  # of a callee, in statements
CALL_COST = 3
_BLOCK_LIMIT = 24  # of a callee before it is optimised; a larger one is not worth looking at
_DEPTH_LIMIT = 4  # of calls that became known only through inlining
_BARRIERS = ("target_feature", "rustc_no_mir_inline", "rustc_nounwind", "cold", "naked")


@query
def _is_candidate(db: Db, function: DefId) -> bool:
    if function.kind is DefKind.CTOR:
        return True
    written = attrs(db, function)
    if any([written.has(name) for name in _BARRIERS]) or "never" in written.words("inline"):
        return False
    if function.kind is not DefKind.CLOSURE:
        if not has_body(db, function) or not (
            written.has("inline") or _has_instances(db, function)
        ):
            return False
        if fn_sig(db, function).value.abi not in ("Rust", "rust-call"):
            return False
    return len(queries.final_mir(db, function).blocks) <= _BLOCK_LIMIT


def _has_instances(db: Db, function: DefId) -> bool:
    """Whether it is compiled again for each use, so that inlining it saves work."""
    return any([each.kind is not ParamKind.LIFETIME for each in generics_of(db, function).params])


def _cost(body: mir.Body) -> int:
    cost = 0
    for block in body.blocks:
        end = block.terminator
        cost += sum([type(statement) is mir.Assign for statement in block.statements])
        if type(end) is mir.InlineAsm:
            return COST_LIMIT + 1
        if type(end) is mir.Call and end.unwind == mir.UNWIND_UNREACHABLE:
            cost += 1  # an intrinsic
        elif type(end) is mir.Call or type(end) is mir.Drop or type(end) is mir.Assert:
            cost += CALL_COST
        elif type(end) is mir.SwitchInt:
            cost += 1
    return cost


class _Transplant(Rewriter):
    """Puts a callee's code in the caller's terms."""

    def __init__(
        self, db: Db, env: ParamEnv, numbers: list[mir.Local], callee: Instance, call: Span
    ) -> None:
        self._db = db
        self._env = env
        self._numbers = numbers
        self._args = callee.args
        self._function = callee.def_id.key
        self._call = call
        self._spans: dict[Span, Span] = {}

    def span(self, span: Span) -> Span:
        """Says where the code came from, so that a debugger can show its frame."""
        found = self._spans.get(span)
        if found is None:
            function, call = self._function, self._call
            if type(span) is mir.InlinedSpan:
                function, call = span.function, self.span(span.call)
            found = mir.InlinedSpan(span.file, span.lo, span.hi, span.ctxt, function, call)
            self._spans[span] = found
        return found

    def statement(self, statement: mir.Statement) -> mir.Statement:
        if type(statement) is not mir.Assign:  # no other is given a line
            return super().statement(statement)
        value = self.rvalue(statement.value)
        return mir.Assign(self.place(statement.place), value, self.span(statement.span))

    def terminator(self, end: mir.Terminator) -> None:
        super().terminator(end)
        if type(end) is not mir.Goto:
            end.span = self.span(end.span)

    def local(self, local: mir.Local) -> mir.Local:
        return self._numbers[local]

    def term(self, term: Sort) -> Sort:
        if not term.flags & HAS_PARAM:
            return term
        term = subst(term, self._args)
        return normalize_erasing(self._db, self._env, term) if term.flags & HAS_ALIAS else term


class Inliner:
    """`body_of` gives a callee's optimised body, or None if that is what led here."""

    def __init__(
        self,
        db: Db,
        env: ParamEnv,
        body: mir.Body,
        body_of: Callable[[DefId], mir.Body | None],
        ub_checks: bool,
    ) -> None:
        self.db = db
        self.env = env
        self.body = body
        self.body_of = body_of
        self.ub_checks = ub_checks
        self.tracks_caller = takes_caller_location(db, item_instance(body.def_id))

    def run(self) -> None:
        blocks = self.body.blocks
        pending = [(block, 0) for block in blocks]
        for block, depth in pending:
            call = block.terminator
            if type(call) is not mir.Call or (instance := self._resolve(call)) is None:
                continue
            if instance.kind is InstanceKind.INTRINSIC:
                if lower_intrinsic(self.body, block, instance.def_id.name, self.ub_checks):
                    pending.append((block, depth))
                elif attrs(self.db, instance.def_id).has("rustc_nounwind"):
                    call.unwind = mir.UNWIND_UNREACHABLE
            elif depth < _DEPTH_LIMIT and not block.is_cleanup:
                if (callee := self._choose(call, instance)) is not None:
                    first_new = len(blocks)
                    self._inline(block, call, instance, callee)
                    if instance.args:
                        pending += [(new, depth + 1) for new in blocks[first_new:]]

    def _resolve(self, call: mir.Call) -> Instance | None:
        function = operand_type(self.body, call.function)
        if type(function) is not t.FnDef:
            return None
        return resolve_instance(self.db, self.env, function.def_id, function.args)

    def _choose(self, call: mir.Call, instance: Instance) -> mir.Body | None:
        if instance.kind is not InstanceKind.ITEM or not _is_candidate(self.db, instance.def_id):
            return None
        if call.target is None or call.unwind < mir.UNWIND_CONTINUE:
            return None
        for arg in call.args:
            if type(arg) is mir.Move and not is_sized(
                self.db, self.env, operand_type(self.body, arg)
            ):
                return None
        if instance.def_id.kind is DefKind.CLOSURE and not self._passes_a_tuple(call):
            return None
        callee = self.body_of(instance.def_id)
        if callee is None or callee.has_errors or _cost(callee) > COST_LIMIT:
            return None
        # Here, code that reported its own location would begin to report that of our caller.
        if self.tracks_caller and not takes_caller_location(self.db, instance):
            if any([self._may_report_location(block.terminator) for block in callee.blocks]):
                return None
        return callee

    def _passes_a_tuple(self, call: mir.Call) -> bool:
        """False when resuming a coroutine, whose body is also a closure's."""
        packed = call.args[-1]
        ty = operand_type(self.body, packed)
        return ty is t.UNIT if isinstance(packed, mir.Constant) else type(ty) is t.Tuple

    def _may_report_location(self, end: mir.Terminator) -> bool:
        if type(end) is not mir.Call:
            return type(end) is mir.Assert
        if type(end.function) is not mir.Constant or type(end.function.ty) is not t.FnDef:
            return True
        function = end.function.ty.def_id
        written = attrs(self.db, function)
        if written.has("rustc_intrinsic"):
            return function.name == "caller_location"
        return written.has("track_caller") or function.container.kind is DefKind.TRAIT

    def _inline(
        self, block: mir.Block, call: mir.Call, instance: Instance, callee: mir.Body
    ) -> None:
        body, span = self.body, call.span
        assert call.target is not None
        result, after = call.destination, call.target
        if result.projection:
            result = mir.Place(body.add_local(place_type(body, result), span))
            store = mir.Assign(call.destination, mir.Move(result), span)
            after = body.add_block(mir.Block([store], mir.Goto(after, span)))
        first_local = len(body.locals)
        numbers = [result.local, *range(first_local, first_local + len(callee.locals) - 1)]
        transplant = _Transplant(self.db, self.env, numbers, instance, span)
        for local, decl in enumerate(callee.locals[1:], 1):
            kind = decl.kind if local > callee.arg_count else mir.LocalKind.TEMPORARY
            ty, declared = (
                transplant.term(decl.ty),
                transplant.span(decl.span) if decl.name else span,
            )
            body.locals.append(mir.LocalDecl(ty, declared, kind, decl.name, scope=decl.scope))
        args = call.args
        if instance.def_id.kind is DefKind.CLOSURE:
            args = (args[0], *unpack(body, args[1]))
        for local, arg in zip(numbers[1:], args):
            block.statements.append(mir.Assign(mir.Place(local), arg, span))
        required = [transplant.constant(each) for each in callee.required_consts]
        body.required_consts += tuple([each for each in required if _is_generic(each)])

        code = callee.copy()
        transplant.blocks(code)
        places = range(len(body.blocks), len(body.blocks) + len(code.blocks))
        block.terminator = mir.Goto(places[mir.START_BLOCK], span)
        inherits_location = takes_caller_location(self.db, instance)
        for each in code.blocks:
            cfg.retarget(each.terminator, places)
            each.terminator = self._connect(each.terminator, call, after, inherits_location)
        body.blocks += code.blocks

    def _connect(
        self, end: mir.Terminator, call: mir.Call, after: mir.BlockId, inherits_location: bool
    ) -> mir.Terminator:
        """What a terminator of the callee becomes in the caller."""
        if type(end) is mir.Return:
            return mir.Goto(after, call.span)
        if type(end) is mir.UnwindResume and call.unwind >= 0:
            return mir.Goto(call.unwind, call.span)
        if type(end) is mir.Drop:
            if not needs_drop(self.db, self.env, place_type(self.body, end.place)):
                return mir.Goto(end.target, end.span)
        if isinstance(end, (mir.Call, mir.Drop, mir.Assert)) and end.unwind == mir.UNWIND_CONTINUE:
            end.unwind = call.unwind
        if inherits_location and type(end) is mir.Call:
            end.caller_span = call.caller_span
        elif inherits_location and type(end) is mir.Assert:
            end.span = call.caller_span
        return end


def _is_generic(constant: mir.Constant) -> bool:
    """A constant of the library that depends on no parameter is known to evaluate."""
    return type(constant.value) is mir.ConstItem and bool(constant.value.args)
