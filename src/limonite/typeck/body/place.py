"""Places: fields, indexing and `*`, and making their overloaded steps mutable.

Invariant: a place is first checked as if it were only read. When its use turns out to need
mutation, `make_mutable` swaps `Deref` and `Index` for their mutable forms.
"""

from __future__ import annotations

from limonite.base.operators import UnOp
from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ERROR
from limonite.typeck import stability
from limonite.typeck.body import callee, coerce, errors, expr, members, probe
from limonite.typeck.body.advice import library
from limonite.typeck.body.advice.members import for_field
from limonite.typeck.body.autoderef import Autoderef, builtin_pointee
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation
from limonite.typeck.body.rules import rule
from limonite.typeck.body.written import written_type
from limonite.typeck.results import Adjust, Adjustment


def _tuple_index(ty: t.Tuple, name: str) -> int | None:
    if name.isdecimal() and str(int(name)) == name and int(name) < len(ty.elements):
        return int(name)
    return None


@rule(hir.Field)
def _field(cx: BodyContext, node: hir.Field, expected: Expectation) -> t.Ty:
    base_ty = cx.known(expr.check(cx, node.base, None, False), node.base.span)
    name = node.name
    private: t.Ty | None = None
    chain = Autoderef(cx, base_ty, node.span)
    while True:
        ty = cx.known(chain.ty, node.span) if type(chain.ty) is t.TyVar else chain.ty
        chain.ty = ty
        if type(ty) is t.Adt and not (adt := adt_def(cx.db, ty.def_id)).is_enum:
            if (found := members.fields_by_name(cx.db, adt.variants[0]).get(name.name)) is not None:
                index, field = found
                if cx.can_see(field.def_id, name.span):
                    stability.check_use(cx.db, cx.owner, field.def_id, name.span)
                    _record_field(cx, node, chain, index)
                    return cx.type_of(field.def_id, ty.args, node.span)
                private = private or ty
        elif type(ty) is t.Tuple and (position := _tuple_index(ty, name.name)) is not None:
            _record_field(cx, node, chain, position)
            return ty.elements[position]
        elif ty is t.ERROR_TYPE:
            return ty
        if not chain.advance():
            return _report_missing_field(cx, node, base_ty, private)


def _record_field(cx: BodyContext, node: hir.Field, chain: Autoderef, index: int) -> None:
    cx.results.field_indices[node.id] = index
    if chain.steps:
        coerce.apply(cx, node.base, chain.commit())


def _report_missing_field(cx: BodyContext, node: hir.Field, ty: t.Ty, private: t.Ty | None) -> t.Ty:
    name = node.name
    if ty.flags & HAS_ERROR:
        return t.ERROR_TYPE
    if private is not None:
        diagnostic = errors.private_field(name.span, name.name, private)
        if probe.has_method(cx, ty, name):
            diagnostic.suggest("there is a method of this name", name.span.end(), "()")
        return cx.fail(diagnostic)
    if probe.has_method(cx, ty, name):
        return cx.fail(errors.method_as_field(name.span, name.name, ty))
    if type(ty) in (t.Int, t.Float, t.Bool, t.Char, t.IntVar, t.FloatVar):
        return cx.fail(errors.primitive_has_no_fields(name.span, ty))
    return cx.fail(for_field(cx, errors.no_field(name.span, name.name, ty), node, ty))


@rule(hir.OffsetOf)
def _offset_of(cx: BodyContext, node: hir.OffsetOf, expected: Expectation) -> t.Ty:
    ty = written_type(cx, node.container)
    path = []
    names = list(node.fields)
    while names:
        name = names.pop(0)
        ty = container = cx.known(ty, node.span)
        variant_index, index = 0, None
        if type(container) is t.Adt:
            adt = adt_def(cx.db, container.def_id)
            variants = [each for each in adt.variants if each.name == name.name or not adt.is_enum]
            if adt.is_enum:
                stability.require_feature(cx.db, cx.owner, "offset_of_enum", name.span)
                if not variants or not names:
                    return cx.fail(errors.offset_of_variant(name.span, name.name))
                name = names.pop(0)
            if (found := members.fields_by_name(cx.db, variants[0]).get(name.name)) is not None:
                variant_index, index = variants[0].index, found[0]
                if not cx.can_see(found[1].def_id, name.span):
                    return cx.fail(errors.private_field(name.span, name.name, container))
                ty = cx.type_of(found[1].def_id, container.args, node.span)
        elif type(container) is t.Tuple:
            index = _tuple_index(container, name.name)
            ty = container.elements[index] if index is not None else ty
        if container is t.ERROR_TYPE:
            return container
        if index is None:
            return cx.fail(errors.no_field(name.span, name.name, container))
        cx.require_sized(ty, node.span, "a field in `offset_of!`")
        path.append((container, variant_index, index))
    cx.results.offset_paths[node.id] = tuple(path)
    return t.USIZE


def check_deref(cx: BodyContext, node: hir.Unary) -> t.Ty:
    ty = cx.known(expr.check(cx, node.operand), node.span)
    pointee = builtin_pointee(cx.db, ty, True)
    if pointee is not None:
        return pointee
    if ty.flags & HAS_ERROR:
        return t.ERROR_TYPE
    method = callee.operator_method(cx, "deref", "deref", (ty,), node.span)
    if method is None:
        return cx.fail(errors.not_dereferenceable(node.span, ty))
    coerce.apply(cx, node.operand, [Adjustment(Adjust.BORROW, method.inputs[0])])
    callee.record(cx, node.id, method)
    return _referent(method)


def _referent(method: callee.Callee) -> t.Ty:
    return method.output.pointee if isinstance(method.output, t.Ref) else t.ERROR_TYPE


@rule(hir.Index)
def _index(cx: BodyContext, node: hir.Index, expected: Expectation) -> t.Ty:
    base_ty = expr.check(cx, node.base)
    index_ty = expr.check(cx, node.index)
    if (base_ty.flags | index_ty.flags) & HAS_ERROR:
        return t.ERROR_TYPE
    base_ty = cx.known(base_ty, node.base.span)
    chain = Autoderef(cx, base_ty, node.base.span)
    while True:
        ty = chain.ty = cx.known(chain.ty, node.base.span)
        if ty is t.ERROR_TYPE:
            return ty
        if _is_negative_literal(node.index) and _is_sequence(cx, ty):
            return cx.fail(errors.negative_index(node.index.span, ty))
        if type(ty) is t.Slice or type(ty) is t.Array:
            index_ty = cx.infer.shallow(index_ty)
            if index_ty is t.USIZE or (
                type(index_ty) is t.IntVar and cx.infer.unify(index_ty, t.USIZE)
            ):
                coerce.apply(cx, node.base, chain.commit())
                return ty.element
        element = _overloaded_index(cx, node, chain, ty, index_ty)
        if element is None and type(ty) is t.Array:
            element = _overloaded_index(cx, node, chain, t.Slice(ty.element), index_ty)
        if element is not None:
            return element
        if not chain.advance():
            return cx.fail(errors.not_indexable(node, cx.infer.resolve(base_ty)))


def _is_sequence(cx: BodyContext, ty: t.Ty) -> bool:
    return type(ty) in (t.Slice, t.Array) or library.known_name(cx, ty) == "Vec"


def _is_negative_literal(node: hir.Expr) -> bool:
    return type(node) is hir.Unary and node.op is UnOp.NEG and type(node.operand) is hir.Lit


def _overloaded_index(
    cx: BodyContext, node: hir.Index, chain: Autoderef, self_ty: t.Ty, index_ty: t.Ty
) -> t.Ty | None:
    if type(self_ty) is t.Ref:
        return None
    input_ty = cx.infer.new_ty(node.index.span)
    method = callee.operator_method(cx, "index", "index", (self_ty, input_ty), node.index.span)
    if method is None:
        return None
    steps = [*chain.commit(), Adjustment(Adjust.BORROW, t.Ref(ERASED, chain.ty, False))]
    if self_ty is not chain.ty:
        steps.append(Adjustment(Adjust.UNSIZE, method.inputs[0]))
    coerce.apply(cx, node.base, steps)
    callee.record(cx, node.id, method)
    cx.postponed.operators.append(node)
    coerce.demand(cx, node.index, index_ty, input_ty)
    cx.pending.run()
    return _referent(method)


def is_named(cx: BodyContext, node: hir.Expr) -> bool:
    """Whether a place lies in a variable or behind a pointer, rather than in a temporary."""
    while type(node) is hir.Field or type(node) is hir.Index:
        node = node.base
        steps = cx.results.adjustments.get(node.id, [])
        if any(step.kind in (Adjust.DEREF, Adjust.OVERLOADED_DEREF) for step in steps):
            return True
    return expr.is_place(node)
