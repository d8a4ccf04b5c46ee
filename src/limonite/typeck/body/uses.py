"""How a closure's body uses the variables from outside it: which places, moved or borrowed.

Invariant: only places rooted in an outer variable are followed. For any other expression,
`_place` gives None, and its uses are dropped.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefKind
from limonite.base.operators import UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import children
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.typeck.body import pattern
from limonite.typeck.body.context import BodyContext
from limonite.typeck.results import Adjust, Adjustment, CaptureMode, Place, PlaceStep, Step


class Use(Struct, frozen=True, eq=False):
    place: Place
    mode: CaptureMode
    span: Span


def _project(place: Place, kind: Step, ty: t.Ty, field: int = 0, variant: int = 0) -> Place:
    return Place(place.local, place.base_ty, (*place.steps, PlaceStep(kind, ty, field, variant)))


def _borrow_mode(mutable: bool) -> CaptureMode:
    return CaptureMode.MUTABLE if mutable else CaptureMode.SHARED


class UseFinder:
    def __init__(self, cx: BodyContext, closure: hir.Closure) -> None:
        self.cx = cx
        self.results = cx.results
        self.outer = frozenset(closure.upvars)
        self.uses: list[Use] = []
        self.fake_reads: list[tuple[Place, Span]] = []
        if self.outer:
            self._consume(closure.body)

    def _type(self, node: hir.Numbered) -> t.Ty:
        return self.cx.infer.resolve(self.cx.types.get(node.id, t.ERROR_TYPE))

    def _record(self, place: Place | None, mode: CaptureMode, span: Span) -> None:
        if place is not None:
            if mode is CaptureMode.VALUE and self.cx.is_copy(place.ty):
                mode = CaptureMode.SHARED
            self.uses.append(Use(place, mode, span))

    def _consume(self, node: hir.Expr) -> None:
        self._use(node, CaptureMode.VALUE)

    def _use(self, node: hir.Expr, mode: CaptureMode) -> None:
        self._record(self._place(node), mode, node.span)

    def _place(self, node: hir.Expr) -> Place | None:
        """Records the uses within `node`, and gives the place that it is once adjusted."""
        place = self._unadjusted(node)
        for step in self.results.adjustments.get(node.id, ()):
            if place is None:
                break
            place = self._adjust(place, step, node.span)
        return place

    def _adjust(self, place: Place, step: Adjustment, span: Span) -> Place | None:
        if step.kind is Adjust.DEREF:
            return _project(place, Step.DEREF, self.cx.infer.resolve(step.target))
        if step.kind in (Adjust.BORROW, Adjust.RAW_BORROW, Adjust.OVERLOADED_DEREF):
            self._record(place, _borrow_mode(step.mutable), span)
        else:
            self._record(place, CaptureMode.VALUE, span)
        return None

    def _unadjusted(self, node: hir.Expr) -> Place | None:
        overloaded = node.id in self.results.resolutions
        if type(node) is hir.PathExpr:
            meaning = node.path.res if type(node.path) is hir.Path else None
            if type(meaning) is hir.Local and meaning.id in self.outer:
                return Place(meaning.id, self._type(node))
        elif type(node) is hir.Field:
            if (base := self._place(node.base)) is not None:
                index = self.results.field_indices.get(node.id, 0)
                return _project(base, Step.FIELD, self._type(node), index)
        elif type(node) is hir.Unary and node.op is UnOp.DEREF and not overloaded:
            if (base := self._place(node.operand)) is not None:
                return _project(base, Step.DEREF, self._type(node))
        elif type(node) is hir.Index and not overloaded:
            base = self._place(node.base)
            self._consume(node.index)
            if base is not None:
                return _project(base, Step.INDEX, self._type(node))
        else:
            self._value(node)
        return None

    def _value(self, node: hir.Expr) -> None:
        match node:
            case hir.Block():
                self._block(node)
            case hir.AddrOf():
                self._use(node.operand, _borrow_mode(node.mutable))
            case hir.Assign():
                self._use(node.target, CaptureMode.MUTABLE)
                self._consume(node.value)
            case hir.AssignOp():
                overloaded = node.id in self.results.resolutions
                self._use(node.target, CaptureMode.VALUE if overloaded else CaptureMode.MUTABLE)
                self._consume(node.value)
            case hir.Match():
                place = self._scrutinee(node.scrutinee)
                for arm in node.arms:
                    self._pattern(arm.pat, place)
                    if arm.guard is not None:
                        self._consume(arm.guard)
                    self._consume(arm.body)
            case hir.Let():
                self._pattern(node.pat, self._scrutinee(node.init))
            case hir.StructExpr():
                self._struct(node)
            case hir.Closure():
                self._inner_closure(node)
            case hir.InlineAsm():
                self._assembly(node)
            case hir.Lit() | hir.ConstBlock():
                pass
            case _:
                for child in children(node):
                    if isinstance(child, hir.Expr):
                        self._consume(child)

    def _block(self, node: hir.Block) -> None:
        for statement in node.stmts:
            if isinstance(statement, hir.ExprStmt):
                self._consume(statement.expr)
            elif statement.init is not None:
                self._pattern(statement.pat, self._scrutinee(statement.init))
                if statement.otherwise is not None:
                    self._block(statement.otherwise)
        if node.tail is not None:
            self._consume(node.tail)

    def _scrutinee(self, node: hir.Expr) -> Place | None:
        place = self._place(node)
        if place is not None:
            self.fake_reads.append((place, node.span))
        return place

    def _struct(self, node: hir.StructExpr) -> None:
        for field in node.fields:
            self._consume(field.value)
        if node.base is not None and (base := self._place(node.base)) is not None:
            given = {self.results.field_indices.get(field.id) for field in node.fields}
            for index, ty in enumerate(self.results.update_field_types.get(node.id, ())):
                if index not in given:
                    rest = _project(base, Step.FIELD, self.cx.infer.resolve(ty), index)
                    self._record(rest, CaptureMode.VALUE, node.base.span)

    def _inner_closure(self, node: hir.Closure) -> None:
        for place, span in self.results.fake_reads.get(node.def_id, ()):
            if place.local in self.outer:
                self.fake_reads.append((place, span))
        for capture in self.results.captures.get(node.def_id, ()):
            if capture.place.local in self.outer:
                self._record(capture.place, capture.mode, capture.span)

    def _assembly(self, node: hir.InlineAsm) -> None:
        for operand in node.operands:
            if operand.expr is not None:
                writes = operand.kind in ("inout", "inlateout") and not operand.split
                self._use(operand.expr, CaptureMode.MUTABLE if writes else CaptureMode.VALUE)
            if operand.output is not None:
                self._use(operand.output, CaptureMode.MUTABLE)

    def _pattern(self, pat: hir.Pat, place: Place | None) -> None:
        if place is None:
            return
        for reference in self.results.pattern_adjustments.get(pat.id, ()):
            assert isinstance(reference, t.Ref)
            place = _project(place, Step.DEREF, self.cx.infer.resolve(reference.pointee))
        if type(pat) is hir.BindingPat:
            by_ref = self.results.binding_modes[pat.id].by_ref
            borrow = _borrow_mode(by_ref is hir.ByRef.MUT)
            self._record(place, CaptureMode.VALUE if by_ref is hir.ByRef.NO else borrow, pat.span)
        elif self._inspects(pat, place.ty):
            self._record(place, CaptureMode.SHARED, pat.span)
        for inner, inner_place in self._parts(pat, place):
            self._pattern(inner, inner_place)

    def _inspects(self, pat: hir.Pat, ty: t.Ty) -> bool:
        """Whether matching reads the place itself: its value, its length or its discriminant."""
        if type(pat) is hir.SlicePat:
            return type(ty) is t.Slice and (pat.rest is None or bool(pat.before or pat.after))
        if pat.id not in self.results.variants:
            return type(pat) in (hir.LitPat, hir.RangePat, hir.PathPat)
        if type(ty) is not t.Adt or ty.def_id.kind is not DefKind.ENUM:
            return False
        adt = adt_def(self.cx.db, ty.def_id)
        return len(adt.variants) > 1 or adt.non_exhaustive

    def _parts(self, pat: hir.Pat, place: Place) -> list[tuple[hir.Pat, Place]]:
        ty = place.ty
        variant = self.results.variants.get(pat.id, 0)
        if type(pat) is hir.StructPat:
            fields = [(self.results.field_indices.get(each.id, 0), each.pat) for each in pat.fields]
        elif type(pat) is hir.TupleStructPat and type(ty) is t.Adt:
            total = len(adt_def(self.cx.db, ty.def_id).variants[variant].fields)
            fields = pattern.matched_fields(pat, total)
        elif type(pat) is hir.TuplePat:
            fields = pattern.matched_fields(pat, len(ty.args))
        elif type(pat) is hir.RefPat or type(pat) is hir.SlicePat:
            kind = Step.DEREF if type(pat) is hir.RefPat else Step.INDEX
            inners = pattern.subpatterns(pat)
            return [(each, _project(place, kind, self._matched_type(each))) for each in inners]
        else:
            return [(each, place) for each in pattern.subpatterns(pat)]
        return [
            (inner, _project(place, Step.FIELD, self._matched_type(inner), index, variant))
            for index, inner in fields
        ]

    def _matched_type(self, pat: hir.Pat) -> t.Ty:
        if peeled := self.results.pattern_adjustments.get(pat.id):
            return self.cx.infer.resolve(peeled[0])
        ty = self._type(pat)
        mode = self.results.binding_modes.get(pat.id)
        if mode is not None and mode.by_ref is not hir.ByRef.NO and type(ty) is t.Ref:
            return ty.pointee
        return ty
