"""Lowering generic parameters, `where` clauses and `for<..>` binders.

Invariant: parameters are declared in the innermost rib before any bound is lowered, and inline
bounds join the predicates.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId, DefKind
from limonite.base.span import ROOT
from limonite.hir import nodes as hir
from limonite.hir.lower import errors, types
from limonite.hir.lower.context import Context
from limonite.resolve.api import Namespace
from limonite.resolve.late import lifetimes
from limonite.resolve.late.scopes import Rib, RibKind, define_generic, generic_key
from limonite.syntax import ast

_KINDS: dict[type, DefKind] = {
    ast.LifetimeParam: DefKind.LIFETIME_PARAM,
    ast.TypeParam: DefKind.TYPE_PARAM,
    ast.ConstParam: DefKind.CONST_PARAM,
}
_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_IN_BOUNDS = "bounds"


def _declare(cx: Context, params: Sequence[ast.GenericParam]) -> list[DefId]:
    declared = []
    for param in params:
        def_id = cx.new_child(_KINDS[type(param)], param.ident.name)
        if param.ident.name in ("'static", "'_"):
            cx.emit(errors.reserved_lifetime_name(param.ident))
        else:
            define_generic(cx.scopes, def_id, param.ident.span)
        declared.append(def_id)
    return declared


def lower_written(
    cx: Context, node: ast.Generics, in_inline_bounds: types.ImplTrait = _IN_BOUNDS
) -> hir.Generics:
    """Declares an item's parameters in the innermost rib, which the caller has pushed."""
    if not node.params and not node.predicates:
        return hir.NO_GENERICS
    declared = _declare(cx, node.params)
    outer, cx.elision = cx.elision, lifetimes.FORBIDDEN
    params = [_parameter(cx, node.params, declared, index) for index in range(len(declared))]
    predicates: list[hir.Predicate] = []
    for param, def_id in zip(node.params, declared):
        if not isinstance(param, ast.ConstParam) and param.bounds:
            predicates.append(_inline_bounds(cx, param, def_id, in_inline_bounds))
    predicates += [_predicate(cx, predicate) for predicate in node.predicates]
    cx.elision = outer
    return hir.Generics(tuple(params), tuple(predicates))


def with_implicit(written: hir.Generics, rib: Rib, implied: types.Universal) -> hir.Generics:
    """Adds the lifetimes that were elided under `rib`, and the parameters for `impl Trait`."""
    if not rib.elided and not implied.params:
        return written
    named = [param for param in written.params if param.def_id.kind is DefKind.LIFETIME_PARAM]
    others = [param for param in written.params if param.def_id.kind is not DefKind.LIFETIME_PARAM]
    params = (*named, *_elided(rib), *others, *implied.params)
    return hir.Generics(params, (*written.predicates, *implied.predicates))


def _elided(rib: Rib) -> list[hir.GenericParam]:
    return [hir.GenericParam(def_id, span, True) for def_id, span in rib.elided]


def _parameter(
    cx: Context, written: Sequence[ast.GenericParam], declared: list[DefId], index: int
) -> hir.GenericParam:
    param, def_id = written[index], declared[index]
    ty = None
    if isinstance(param, ast.ConstParam):
        cx.scopes.push(RibKind.CONST_PARAM_TYPE)
        ty = types.lower_ty(cx, param.ty, "the types of const parameters")
        cx.scopes.pop()
    default: hir.Ty | hir.ConstArg | None = None
    if not isinstance(param, ast.LifetimeParam) and param.default is not None:
        banned = cx.scopes.push(RibKind.NOT_YET_DECLARED).names
        for later, later_id in zip(written[index:], declared[index:]):
            banned[generic_key(later_id, later.ident.span)] = later_id
        if cx.owner.kind in _ADTS:
            for namespace in (Namespace.TYPE, Namespace.VALUE):
                banned[namespace, "Self", ROOT] = hir.ERROR_RES
        if isinstance(param.default, ast.AnonConst):
            role = hir.AnonConstRole.PARAM_DEFAULT
            default = types.lower_const_arg(cx, param.default.value, role, parent=def_id)
        else:
            place = "the defaults of generic parameters"
            default = types.lower_ty_with(cx, param.default, place, lifetimes.FORBIDDEN)
        cx.scopes.pop()
    may_dangle = any(attribute.name == "may_dangle" for attribute in param.attrs)
    return hir.GenericParam(def_id, param.ident.span, False, default, ty, may_dangle)


def _inline_bounds(
    cx: Context,
    param: ast.LifetimeParam | ast.TypeParam,
    def_id: DefId,
    impl_trait: types.ImplTrait,
) -> hir.Predicate:
    span = param.ident.span
    if isinstance(param, ast.LifetimeParam):
        return hir.RegionPredicate(hir.Lifetime(def_id, span), _outlived(cx, param.bounds), span)
    bounded = types.named_ty(cx, def_id, def_id.name, span)
    return hir.BoundPredicate(bounded, types.lower_bounds(cx, param.bounds, impl_trait), param.span)


def _predicate(cx: Context, node: ast.WherePredicate) -> hir.Predicate:
    if isinstance(node, ast.LifetimePredicate):
        lifetime = types.lower_lifetime(cx, node.lifetime)
        return hir.RegionPredicate(lifetime, _outlived(cx, node.bounds), node.span)
    _, written = open_binder(cx, node.binder)
    bounded = types.lower_ty(cx, node.ty, _IN_BOUNDS)
    bounds = types.lower_bounds(cx, node.bounds, _IN_BOUNDS)
    binder = close_binder(cx, written)
    return hir.BoundPredicate(bounded, bounds, node.span, binder)


def _outlived(cx: Context, bounds: list[ast.Bound]) -> tuple[hir.Lifetime, ...]:
    written = [bound for bound in bounds if isinstance(bound, ast.Lifetime)]
    return tuple([types.lower_lifetime(cx, bound) for bound in written])


def open_binder(
    cx: Context, params: Sequence[ast.GenericParam]
) -> tuple[Rib, tuple[hir.GenericParam, ...]]:
    """Enters a `for<params>`, which may be unwritten. `close_binder` must follow."""
    rib = cx.scopes.push(RibKind.BINDER)
    if not params:
        return rib, ()
    written = []
    for param, def_id in zip(params, _declare(cx, params)):
        if isinstance(param, ast.LifetimeParam):
            written.append(hir.GenericParam(def_id, param.ident.span))
        else:
            cx.refuse_feature("non_lifetime_binders", param.ident.span)
            if isinstance(param, ast.ConstParam):
                types.lower_ty(cx, param.ty, _IN_BOUNDS)  # for the names in it
            rib.names[generic_key(def_id, param.ident.span)] = hir.ERROR_RES
    return rib, tuple(written)


def close_binder(
    cx: Context, written: tuple[hir.GenericParam, ...]
) -> tuple[hir.GenericParam, ...]:
    """Gives all of the binder's lifetimes, which no return type outside it can take."""
    rib = cx.scopes.ribs.pop()
    binder = (*written, *_elided(rib)) if rib.elided else written
    if binder and cx.seen_lifetimes:
        cx.seen_lifetimes -= {param.def_id for param in binder}
    return binder
