"""The reborrows that a closure goes without.

Passing on a shared reference `r` borrows `*r`, and so a closure captures that. But no reborrow is
made where `r` already has the very type that is wanted, lifetimes included. The closure then
captures `r` itself, and cannot outlive it.

Invariant: inference knows no lifetimes, so a reborrow is taken back only where declarations spell
out both types in full.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import UnOp
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item_name
from limonite.hir.visit import find_all
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import subst, walk
from limonite.ty.predicates import ProjectionPredicate, unbind
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_ERASED_REGION,
    HAS_ERROR,
    HAS_HOLE,
    HAS_INFER,
    HAS_REGION_VAR,
    Args,
    parts,
)
from limonite.typeck.body.context import BodyContext
from limonite.typeck.results import Adjust

_UNKNOWN = t.ERROR_TYPE  # for a type that no declaration gives
_NOT_SPELLED_OUT = (
    HAS_ALIAS | HAS_BOUND_VARS | HAS_ERASED_REGION | HAS_ERROR | HAS_HOLE | HAS_INFER
) | HAS_REGION_VAR

_Variables = dict[int, t.Ty]  # the declared type of each that has one
_Site = tuple[hir.Expr, t.Ty]  # a value, and the declared type that it is coerced to


def take_back_idle(cx: BodyContext) -> None:
    """Of `cx.postponed.reborrows`, removes those that would change no lifetime."""
    variables: _Variables = {}
    sites: list[_Site] = []
    if cx.owner.kind is DefKind.FN or cx.owner.kind is DefKind.ASSOC_FN:
        signature = queries.liberated_signature(cx.db, cx.owner)
        for param, ty in zip(cx.body.params, signature.inputs):
            _declare(variables, param.pat, ty)
        sites.append((cx.body.value, signature.output))
    for node in find_all(cx.body, hir.LetStmt) if cx.results.user_types else ():
        if node.ty is not None:
            _declare(variables, node.pat, cx.results.user_types.get(node.ty.id, _UNKNOWN))
    idle = {
        place.id: ty
        for place in cx.postponed.reborrows
        if _is_spelled_out(ty := _declared_type(cx, variables, place))
    }
    for each in find_all(cx.body, hir.Numbered) if idle else ():
        sites += _coercion_sites(cx, variables, each)
    for value, wanted in sites if idle else ():  # which grows
        if idle.get(value.id) is wanted:
            cx.results.adjustments.pop(value.id, None)
        sites += _within(cx, value, wanted)


def _declare(variables: _Variables, pattern: hir.Pat, ty: t.Ty) -> None:
    if type(pattern) is hir.BindingPat and pattern.by_ref is hir.ByRef.NO:
        variables[pattern.local] = ty


def _is_spelled_out(ty: t.Ty) -> bool:
    """A reference to a trait object is always reborrowed, to be unsized to its own type."""
    if ty.flags & _NOT_SPELLED_OUT or ty.escape:
        return False
    return not any(type(part) is t.Dynamic for part in walk(ty))


def _declared_type(cx: BodyContext, variables: _Variables, place: hir.Expr) -> t.Ty:
    if type(place) is hir.PathExpr and type(place.path) is hir.Path:
        res = place.path.res
        return variables.get(res.id, _UNKNOWN) if type(res) is hir.Local else _UNKNOWN
    if type(place) is hir.Unary and place.op is UnOp.DEREF:
        return _pointee(cx, _declared_type(cx, variables, place.operand))
    if type(place) is not hir.Field or place.id not in cx.results.field_indices:
        return _UNKNOWN
    base = _declared_type(cx, variables, place.base)
    for step in cx.results.adjustments.get(place.base.id, ()):
        base = _pointee(cx, base) if step.kind is Adjust.DEREF else _UNKNOWN
    index = cx.results.field_indices[place.id]
    if type(base) is t.Tuple:
        return base.elements[index]
    return _field_type(cx, base, 0, index) if type(base) is t.Adt else _UNKNOWN


def _pointee(cx: BodyContext, pointer: t.Ty) -> t.Ty:
    if type(pointer) is t.Adt and queries.adt_def(cx.db, pointer.def_id).is_box:
        boxed: t.Ty = parts(pointer)[0]
        return boxed
    return pointer.pointee if type(pointer) is t.Ref else _UNKNOWN


def _field_type(cx: BodyContext, adt: t.Adt, variant: int, index: int) -> t.Ty:
    field = queries.adt_def(cx.db, adt.def_id).variants[variant].fields[index]
    return subst(queries.type_of(cx.db, field.def_id), adt.args)


def _coercion_sites(cx: BodyContext, variables: _Variables, node: hir.Numbered) -> list[_Site]:
    results = cx.results
    if type(node) is hir.LetStmt and node.ty is not None and node.init is not None:
        return [(node.init, results.user_types.get(node.ty.id, _UNKNOWN))]
    if type(node) is hir.Assign:
        return [(node.value, _declared_type(cx, variables, node.target))]
    if type(node) is hir.Call and type(callee := cx.types.get(node.callee.id)) is t.FnDef:
        return list(zip(node.args, _inputs(cx, node.callee, callee.def_id)))
    if type(node) is hir.MethodCall and node.id in results.resolutions:
        return list(zip(node.args, _inputs(cx, node, results.resolutions[node.id])[1:]))
    if type(node) is hir.StructExpr and type(ty := cx.types.get(node.id)) is t.Adt:
        written = ty.with_args(_written_args(cx, node, ty.def_id))
        variant = results.variants[node.id]
        return [
            (field.value, _field_type(cx, written, variant, results.field_indices[field.id]))
            for field in node.fields
        ]
    return []


def _inputs(cx: BodyContext, path: hir.Expr, function: DefId) -> tuple[t.Ty, ...]:
    return subst(queries.fn_sig(cx.db, function), _written_args(cx, path, function)).value.inputs


def _written_args(cx: BodyContext, path: hir.Expr, item: DefId) -> Args:
    count = len(queries.generics_of(cx.db, item).params)
    written = cx.results.user_args.get(path.id)
    if written is None or written.self_ty is not None or len(written.args) != count:
        return (_UNKNOWN,) * count
    return written.args


def _within(cx: BodyContext, value: hir.Expr, wanted: t.Ty) -> list[_Site]:
    """The parts of `value` that are coerced on its behalf."""
    if type(value) is hir.Block and value.tail is not None:
        return [(value.tail, wanted)]
    if type(value) is hir.If and value.otherwise is not None:
        return [(value.then, wanted), (value.otherwise, wanted)]
    if type(value) is hir.Match:
        return [(arm.body, wanted) for arm in value.arms[:1]]
    if type(value) is hir.Closure and value.kind is hir.ClosureKind.CLOSURE:
        return [(value.body, _promised_result(cx, wanted))] if type(wanted) is t.Opaque else []
    return []


def _promised_result(cx: BodyContext, opaque: t.Opaque) -> t.Ty:
    """The `T` of `impl Fn() -> T`."""
    for bound in queries.item_bounds(cx.db, opaque.def_id):
        stated = unbind(bound)
        if type(stated) is ProjectionPredicate:
            if lang_item_name(cx.db, stated.def_id.container) == "fn_once":
                return subst(stated.term, opaque.args)
    return _UNKNOWN
