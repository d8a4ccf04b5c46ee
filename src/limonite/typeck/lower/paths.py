"""Lowering the paths that name types, `T::Name` among them.

Invariant: `T::Name` is found from the written bounds of `T` alone, and only the bounds that can
supply `Name` are lowered, so a where clause may use the parameter that it bounds.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.query import Db, query
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, generics_of, impl_header, type_of
from limonite.ty.term import HAS_ERROR, HAS_PARAM, Binder
from limonite.typeck import deprecation, stability
from limonite.typeck.lower import arguments, bounds, errors, supertraits, types
from limonite.typeck.lower.context import Lowering, parameter_terms

_DATA_TYPES = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)


def lower_path(cx: Lowering, path: hir.Path) -> t.Ty:
    """A path to a variant gives its enum."""
    meaning = path.res
    if isinstance(meaning, DefId):
        return _definition(cx, meaning, path)
    if isinstance(meaning, hir.ErrorRes):
        return t.ERROR_TYPE
    arguments.forbid_arguments(cx, path.segments)
    if isinstance(meaning, hir.PrimTy):
        return t.PRIMITIVES[meaning.name]
    if isinstance(meaning, hir.SelfTyParam):
        return t.SELF
    assert isinstance(meaning, hir.SelfTyAlias), f"{meaning} is not a type"
    ty = type_of(cx.db, meaning.item)
    if meaning.forbid_generic and ty.flags & HAS_PARAM:
        cx.db.emit(errors.generic_self_in_constant(path.span))
        return t.ERROR_TYPE
    return ty


def _definition(cx: Lowering, definition: DefId, path: hir.Path) -> t.Ty:
    kind = definition.kind
    segments = path.segments
    if kind is DefKind.TYPE_PARAM:
        arguments.forbid_arguments(cx, segments)
        param = parameter_terms(cx.db, definition.container).get(definition)
        return param if isinstance(param, t.Ty) else t.ERROR_TYPE
    if kind is DefKind.ASSOC_TYPE:
        return _qualified_projection(cx, definition, path)
    if kind is DefKind.VARIANT:
        definition, kind = definition.container, DefKind.ENUM
        if path.through_enum and segments[-2].args is not None:
            arguments.forbid_arguments(cx, segments[-1:])
            segments = segments[:-1]
    if len(segments) > 1:
        arguments.forbid_arguments(cx, segments[:-1])
    args = arguments.lower_arguments(cx, definition, (), segments[-1])
    if kind in _DATA_TYPES:
        return t.Adt(definition, args)
    return subst(type_of(cx.db, definition), args)


def _qualified_projection(cx: Lowering, item: DefId, path: hir.Path) -> t.Ty:
    if path.qself is None:
        cx.db.emit(errors.ambiguous_associated_type(path.span, "Type", item.name))
        return t.ERROR_TYPE
    self_ty = types.lower_type(cx, path.qself)
    bounds.check_call_syntax(cx, item.container, path.segments[-2], path.segments[-2].span)
    trait_args = arguments.lower_arguments(cx, item.container, (), path.segments[-2], self_ty)
    return t.Projection(item, arguments.lower_arguments(cx, item, trait_args, path.segments[-1]))


def lower_relative(cx: Lowering, base: t.Ty, node: hir.TypeRelative) -> t.Ty:
    """The associated type `base::Name`."""
    if base.flags & HAS_ERROR:
        return t.ERROR_TYPE
    name = node.segment.name
    written = _bounds_of_base(cx, node.base, name)
    found = supertraits.find_associated_type(cx, written or (), name, node.span)
    if found is None:
        missing = _describe_missing(cx, base, node, has_bounds=written is not None)
        if written is not None and _has_unresolved_bound(cx):
            cx.db.delay_error(missing)  # the trait that was meant may well have it
        else:
            cx.db.emit(missing)
        return t.ERROR_TYPE
    bound, item = found
    stability.check_use(cx.db, cx.owner, item, node.segment.span)
    deprecation.check_use(cx.db, cx.owner, item, node.segment.span)
    if _has_variant(cx.db, base, name):
        cx.db.emit(errors.type_named_as_variant(node.span, item))
    trait_ref = _open(cx, bound, node.span)
    return t.Projection(item, arguments.lower_arguments(cx, item, trait_ref.args, node.segment))


def _has_unresolved_bound(cx: Lowering) -> bool:
    scope: DefId | None = cx.owner
    while scope is not None:
        written = find_all(hir_queries.generics(cx.db, scope), hir.TraitBound)
        if any(not isinstance(bound.path.res, DefId) for bound in written):
            return True
        scope = generics_of(cx.db, scope).parent
    return False


def _describe_missing(
    cx: Lowering, base: t.Ty, node: hir.TypeRelative, has_bounds: bool
) -> Diagnostic:
    name = Ident(node.segment.name, node.segment.span)
    if _has_variant(cx.db, base, name.name):
        return errors.variant_as_type(node.span, name.name)
    if has_bounds:
        return supertraits.describe_missing(cx.db, _traits_of(cx, node.base), base, name)
    if isinstance(base, t.Adt) and base.def_id.kind is DefKind.ENUM:
        return errors.no_variant(name.span, base.def_id, name.name)
    return errors.ambiguous_associated_type(node.span, base, name.name)


def _traits_of(cx: Lowering, base: hir.Ty) -> list[DefId]:
    """Those that `base`, a type parameter or `Self`, is written to implement."""
    param = arguments.named_parameter(base)
    if param is None:
        return [bound.value.def_id for bound in _bounds_of_base(cx, base, "") or ()]
    written = [
        bounds.bound_trait(bound)
        for scope in _scopes(cx.owner, param)
        for predicate in _predicates_on(cx.db, scope, param)
        for bound in predicate.bounds
    ]
    return [trait for trait in [param, *written] if trait and trait.kind is DefKind.TRAIT]


def _open(cx: Lowering, bound: Binder[TraitRef], span: Span) -> TraitRef:
    return cx.open_bound(bound, span) if bound.value.escape else instantiate(bound, ())


def _has_variant(db: Db, ty: t.Ty, name: str) -> bool:
    if not isinstance(ty, t.Adt) or ty.def_id.kind is not DefKind.ENUM:
        return False
    return name in [variant.name for variant in adt_def(db, ty.def_id).variants]


def _scopes(inner: DefId, param: DefId) -> list[DefId]:
    """The definitions that may bound `param`, from `inner` out to the one that declares it."""
    scopes = [inner]
    while inner is not param.parent and inner is not param and inner.parent is not None:
        inner = inner.parent
        scopes.append(inner)
    return scopes


def _predicates_on(db: Db, scope: DefId, param: DefId) -> list[hir.BoundPredicate]:
    return [
        predicate
        for predicate in hir_queries.generics(db, scope).predicates
        if isinstance(predicate, hir.BoundPredicate)
        and arguments.named_parameter(predicate.ty) is param
    ]


def _bounds_of_base(cx: Lowering, base: hir.Ty, name: str) -> list[Binder[TraitRef]] | None:
    """None when the base is not something whose bounds may be searched."""
    if (param := arguments.named_parameter(base)) is not None:
        scopes = _scopes(cx.owner, param)
        return [each for scope in scopes for each in _parameter_bounds(cx.db, scope, param, name)]
    if isinstance(base, hir.PathTy) and isinstance(base.path, hir.Path):
        meaning = base.path.res
        if isinstance(meaning, hir.SelfTyAlias) and meaning.item.kind is DefKind.IMPL:
            trait_ref = impl_header(cx.db, meaning.item).trait_ref
            return None if trait_ref is None else [Binder(trait_ref)]
    return None


@query
def _parameter_bounds(
    db: Db, scope: DefId, param: DefId, name: str
) -> tuple[Binder[TraitRef], ...]:
    """The bounds that `scope` itself puts on `param`, of those that can supply `name`."""
    if scope is param:
        return (Binder(TraitRef(param, generics_of(db, param).identity)),)
    cx = Lowering(db, scope)
    found = []
    for predicate in _predicates_on(db, scope, param):
        self_ty = types.lower_type(cx, predicate.ty)
        for bound in supertraits.supplying(db, predicate.bounds, name):
            supertraits.check_constraints_avoid(db, bound, param, name)
            found.append(bounds.lower_trait_alone(cx, self_ty, bound, predicate.binder))
    return tuple(found)
