"""Constant promotion: `&expr` of a constant expression becomes a reference to a constant.

Invariant: only what can neither fail nor be told apart at run time is promoted, so promotion
changes no program's behaviour; it only lets such references live for ever. The rules are rustc's,
since programs depend on exactly which references are `'static`.
"""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.mir import checks, queries, visit
from limonite.mir import nodes as mir
from limonite.mir.build.bodies import build_by_move, error_body
from limonite.mir.cfg import tidy
from limonite.mir.nodes import Local, Place
from limonite.mir.qualifs import Qualif, Qualifs
from limonite.mir.types import operand_type, place_type
from limonite.query import Db, provides
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.queries import evaluate_type_const, generics_of
from limonite.ty.regions import ERASED
from limonite.ty.values import Pointer, StaticRef

Definition = mir.Assign | mir.Call

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE)
_STORAGE_USES = (visit.Use.STORE, visit.Use.DROP, visit.Use.STORAGE_LIVE, visit.Use.STORAGE_DEAD)


@provides(queries.mir_promoted)
def _mir_promoted(db: Db, definition: DefId) -> mir.Body:
    body = queries.mir_built(db, definition)
    if definition.crate not in db.stored_crates and not body.has_errors:
        checks.check_sized(db, body)
        checks.check_alignment(db, body)
        if not checks.check_constness(db, body):
            return error_body(db, definition)
    return _promote(db, body, InstanceKind.ITEM)


@provides(queries.mir_by_move)
def _mir_by_move(db: Db, coroutine: DefId) -> mir.Body:
    return _promote(db, build_by_move(db, coroutine), InstanceKind.BY_MOVE_BODY)


def _promote(db: Db, body: mir.Body, kind: InstanceKind) -> mir.Body:
    borrows = [
        statement
        for block in body.blocks
        for statement in block.statements
        if type(statement) is mir.Assign
        and type(statement.value) is mir.Borrow
        and _is_temporary(body, statement.value.place.local)
        and not statement.value.place.is_indirect
    ]
    if not borrows:
        return body
    rules = _Rules(db, body)
    chosen = [statement for statement in borrows if rules.allows_candidate(statement.value)]
    if not chosen:
        return body
    args = tuple([erase_regions(arg) for arg in generics_of(db, body.def_id).identity])
    return _extract(body, rules.definitions, chosen, Instance(kind, body.def_id, args))


def _is_temporary(body: mir.Body, local: Local) -> bool:
    return local > body.arg_count and body.locals[local].kind is not mir.LocalKind.VARIABLE


def _single_definitions(body: mir.Body) -> dict[Local, Definition]:
    """The temporaries that are written exactly once, and whole."""
    found: dict[Local, Definition | None] = {}
    for block in body.blocks:
        for statement in block.statements:
            if type(statement) is mir.Assign and not statement.place.is_indirect:
                place = statement.place
                found[place.local] = None if place.local in found or place.projection else statement
        end = block.terminator
        if type(end) is mir.Call:
            place = end.destination
            found[place.local] = None if place.local in found or place.projection else end
    return {
        local: definition
        for local, definition in found.items()
        if definition is not None and _is_temporary(body, local)
    }


class _Rules:
    """Which temporaries of one body are constant expressions that may be promoted."""

    def __init__(self, db: Db, body: mir.Body) -> None:
        self.db = db
        self.body = body
        self.definitions = _single_definitions(body)
        self._qualifs = Qualifs(db, body)
        self._verdicts: dict[Local, bool] = {}

    def allows_local(self, local: Local) -> bool:
        verdict = self._verdicts.get(local)
        if verdict is None:
            definition = self.definitions.get(local)
            if type(definition) is mir.Assign:
                verdict = self.allows_rvalue(definition.value)
            else:
                verdict = type(definition) is mir.Call and self._allows_call(definition)
            verdict = verdict and not self._qualifs.in_local(Qualif.NEEDS_DROP, local)
            self._verdicts[local] = verdict
        return verdict

    def allows_candidate(self, borrow: mir.Rvalue) -> bool:
        """Only the local is promoted, so `&TABLE[i]` lasts for ever whatever `i` is."""
        assert isinstance(borrow, mir.Borrow)
        return self.allows_local(borrow.place.local) and self._stays_unchanged(borrow)

    def allows_rvalue(self, value: mir.Rvalue) -> bool:
        match value:
            case mir.Borrow():
                place = self._reborrowed(value.place) or value.place
                return self._allows_place(place) and self._stays_unchanged(value)
            case mir.RawBorrow():
                pointer = self._reborrowed(value.place)
                return pointer is not None and self._allows_place(pointer)
            case mir.Discriminant() | mir.Len():
                return self._allows_place(value.place)
            case mir.ThreadLocalRef() | mir.Cast(mir.CastKind.EXPOSE_PROVENANCE):
                return False
            case mir.BinaryOp() if not self._cannot_fail(value):
                return False
        return all([self._allows_operand(operand) for operand in visit.operands(value)])

    def _allows_operand(self, operand: mir.Operand) -> bool:
        if not isinstance(operand, mir.Constant):
            return self._allows_place(operand.place)
        if type(operand.value) is Pointer and type(operand.value.target) is StaticRef:
            return self.body.def_id.kind is DefKind.STATIC
        return True

    def _allows_place(self, place: Place) -> bool:
        if not self.allows_local(place.local):
            return False
        for at, step in enumerate(place.projection):
            base = place_type(self.body, Place(place.local, place.projection[:at]))
            if type(step) is mir.Deref:
                # Only a static's own initialiser may have another static's address promoted.
                if at or self.body.locals[place.local].kind is not mir.LocalKind.STATIC_REF:
                    return False
            elif type(step) is mir.Index:
                length = t.known_length(base.length) if type(base) is t.Array else None
                index = self._literal(mir.Copy(Place(step.local)))
                if length is None or index is None or index >= length:
                    return False
            elif type(base) is t.Adt and base.def_id.kind is DefKind.UNION:
                return False
        return True

    def _reborrowed(self, place: Place) -> Place | None:
        """For `*reference`, the reference."""
        if not place.projection or type(place.projection[-1]) is not mir.Deref:
            return None
        pointer = Place(place.local, place.projection[:-1])
        return pointer if type(place_type(self.body, pointer)) is t.Ref else None

    def _stays_unchanged(self, borrow: mir.Borrow) -> bool:
        place = borrow.place
        if borrow.kind is mir.BorrowKind.SHARED:
            return not self._qualifs.in_local(Qualif.INTERIOR_MUTABLE, place.local)
        ty = place_type(self.body, place)
        is_empty = type(ty) is t.Array and t.known_length(ty.length) == 0
        return is_empty and borrow.kind in (mir.BorrowKind.MUT, mir.BorrowKind.TWO_PHASE)

    def _literal(self, operand: mir.Operand) -> int | None:
        if not isinstance(operand, mir.Constant):
            definition = self.definitions.get(operand.place.local)
            if type(definition) is not mir.Assign or type(definition.value) is not mir.Constant:
                return None
            operand = definition.value
        return operand.value if type(operand.value) is int else None

    def _cannot_fail(self, value: mir.BinaryOp) -> bool:
        ty = operand_type(self.body, value.left)
        if type(ty) is t.RawPtr or type(ty) is t.FnPtr:
            return False
        if type(ty) is not t.Int or value.op not in (mir.BinOp.DIV, mir.BinOp.REM):
            return True
        divisor = self._evaluate(value.right)
        if ty.signed and divisor == ty.to_bits(-1):
            return self._evaluate(value.left) not in (None, ty.to_bits(ty.min))
        return bool(divisor)

    def _evaluate(self, operand: mir.Operand) -> int | None:
        if type(operand) is not mir.Constant:
            return None
        value = operand.value
        if type(value) is mir.ConstItem and value.def_id.kind is not DefKind.INLINE_CONST:
            known = evaluate_type_const(
                self.db, self._qualifs.env, t.Unevaluated(value.def_id, value.args)
            )
            return known.value if type(known) is t.Value and type(known.value) is int else None
        return value if type(value) is int else None

    def _allows_call(self, call: mir.Call) -> bool:
        callee = operand_type(self.body, call.function)
        if type(callee) is not t.FnDef or type(call.function) is not mir.Constant:
            return False
        if not all([self._allows_operand(arg) for arg in call.args]):
            return False
        item = hir_queries.definition(self.db, callee.def_id)
        if not isinstance(item, hir.FnItem) or not item.is_const:
            return False
        return item.attrs.has("rustc_promotable") or self._is_always_evaluated(call)

    def _is_always_evaluated(self, call: mir.Call) -> bool:
        """In a constant, a call that runs anyway cannot fail any more for being promoted."""
        if self.body.def_id.kind in (*_FUNCTIONS, DefKind.INLINE_CONST):
            return False
        end = self.body.blocks[mir.START_BLOCK].terminator
        while end is not call:
            if not isinstance(end, (mir.Goto, mir.Call, mir.Drop, mir.Assert)) or not end.target:
                return False
            end = self.body.blocks[end.target].terminator
        return True


class _Extraction(visit.Rewriter):
    """Copies the definitions that one promoted borrow needs into a body of its own."""

    def __init__(self, source: mir.Body, definitions: dict[Local, Definition], ty: t.Ty) -> None:
        self._source = source
        self._definitions = definitions
        self.copied: dict[Local, Local] = {}
        first = mir.Block([], mir.Return(source.span))
        self.result = mir.Body(
            source.def_id, [mir.LocalDecl(ty, source.span)], [first], 0, source.span
        )

    def local(self, local: Local) -> Local:
        if local in self.copied:
            return self.copied[local]
        definition, result = self._definitions[local], self.result
        place = Place(result.add_local(self._source.locals[local].ty, definition.span))
        self.copied[local] = place.local
        if isinstance(definition, mir.Assign):
            self.assign(place, definition.value, definition)
            return place.local
        args = tuple([self.operand(arg) for arg in definition.args])
        last = result.blocks[-1]
        following = result.add_block(mir.Block([], last.terminator))
        last.terminator = replace(
            definition, args=args, destination=place, target=following, unwind=mir.UNWIND_CONTINUE
        )
        return place.local

    def assign(self, place: Place, value: mir.Rvalue, origin: mir.Assign) -> None:
        copied = mir.Assign(place, self.rvalue(value), origin.span)
        self.result.blocks[-1].statements.append(copied)


def _extract(
    original: mir.Body,
    definitions: dict[Local, Definition],
    chosen: list[mir.Assign],
    owner: Instance,
) -> mir.Body:
    body = original.copy()
    promoted: list[mir.Body] = []
    replacements: dict[mir.Statement, list[mir.Statement]] = {}
    copied: set[Local] = set()
    for statement in reversed(chosen):  # outermost first: `&&1` needs only one constant
        borrow, span = statement.value, statement.span
        assert isinstance(borrow, mir.Borrow)
        root = borrow.place.local
        if not statement.place.projection and statement.place.local in copied:
            continue
        ty = t.Ref(ERASED, body.locals[root].ty, borrow.kind is not mir.BorrowKind.SHARED)
        extraction = _Extraction(original, definitions, ty)
        extraction.assign(mir.RETURN_PLACE, mir.Borrow(borrow.kind, Place(root)), statement)
        constant = mir.Constant(ty, mir.Promoted(owner, len(promoted)), span)
        promoted.append(extraction.result)
        copied |= extraction.copied.keys()
        if borrow.place.projection:
            holder = Place(body.add_local(ty, span))
            part = mir.Borrow(borrow.kind, holder.project(mir.DEREF, *borrow.place.projection))
            steps = [mir.Assign(holder, constant, span), mir.Assign(statement.place, part, span)]
            replacements[statement] = [*steps]
        else:
            replacements[statement] = [mir.Assign(statement.place, constant, span)]
    for block in body.blocks:
        block.statements = [new for old in block.statements for new in replacements.get(old, [old])]
    body.promoted = tuple(promoted)
    _remove_unused(body, copied, definitions)
    return body


def _reads(node: mir.Statement | mir.Terminator) -> list[Local]:
    found = []
    for place, use in () if type(node) is mir.FakeRead else visit.uses(node):
        if use not in _STORAGE_USES or place.projection:
            found += [place.local, *visit.index_locals(place)]
    return found


def _remove_unused(
    body: mir.Body, copied: set[Local], definitions: dict[Local, Definition]
) -> None:
    """Removes the temporaries that only promoted borrows used."""
    counts: Counter[Local] = Counter()
    for block in body.blocks:
        counts.update([local for each in block.statements for local in _reads(each)])
        counts.update(_reads(block.terminator))
    unused = {local for local in copied if not counts[local]}
    pending = list(unused)
    while pending:
        for local in _reads(definitions[pending.pop()]):
            counts[local] -= 1
            if not counts[local] and local in copied:
                unused.add(local)
                pending.append(local)
    cut_edges = False
    for block in body.blocks:
        block.statements = [each for each in block.statements if _subject(each) not in unused]
        end = block.terminator
        if isinstance(end, (mir.Call, mir.Drop)) and _subject(end) in unused and end.target:
            block.terminator = mir.Goto(end.target, end.span)
            cut_edges = True
    if cut_edges:
        tidy(body)


def _subject(node: mir.Statement | mir.Call | mir.Drop) -> Local:
    if isinstance(node, (mir.StorageLive, mir.StorageDead)):
        return node.local
    return node.destination.local if isinstance(node, mir.Call) else node.place.local
