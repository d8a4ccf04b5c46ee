"""Paths to values: variables, functions, constants, constructors and `Type::name`.

Invariant: once a path is typed, its generic arguments are recorded and its item's bounds are
required of them.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, find_lang_item, has_body
from limonite.traits import api
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.items import VariantDef
from limonite.ty.queries import adt_def, generics_of, type_of
from limonite.ty.term import HAS_ERROR, HAS_INFER, HAS_TY_PARAM, Args
from limonite.typeck import stability
from limonite.typeck.body import callee, errors, members, probe, written
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation
from limonite.typeck.body.rules import rule
from limonite.typeck.lower.arguments import forbid_arguments, lower_arguments
from limonite.typeck.lower.paths import lower_path, lower_relative
from limonite.typeck.lower.types import lower_type

# What a path names, and its type. The first is None for a variable and after an error.
Named = tuple[DefId | None, t.Ty]
_FAILED: Named = (None, t.ERROR_TYPE)


@rule(hir.PathExpr)
def _path_expression(cx: BodyContext, node: hir.PathExpr, expected: Expectation) -> t.Ty:
    path = node.path
    if type(path) is hir.Path and type(path.res) is hir.Local:
        if path.segments[-1].args is not None:
            forbid_arguments(cx.lowering, path.segments)
        return cx.locals.get(path.res.id, t.ERROR_TYPE)
    ty = value_type(cx, node.id, path)
    if type(ty) is t.FnDef and ty.def_id.name == "transmute" and not cx.trusted:
        if attrs(cx.db, ty.def_id).has("rustc_intrinsic"):
            function = callee.instantiate(cx, ty.def_id, ty.args, node.span)
            cx.results.transmutes.append((function.inputs[0], function.output, node.span))
    return ty


def value_type(cx: BodyContext, node: int, path: hir.QPath) -> t.Ty:
    item, ty = check_value(cx, node, path)
    if item is not None and item.kind is DefKind.VARIANT:
        cx.db.emit(errors.struct_variant_as_value(path.span, item))
    return ty


def check_value(cx: BodyContext, node: int, path: hir.QPath) -> Named:
    """A variant with named fields is not a value; the caller words that error."""
    if isinstance(path, hir.TypeRelative):
        return _type_relative(cx, node, path)
    meaning = path.res
    if isinstance(meaning, hir.SelfCtor):
        return _self_constructor(cx, node, path, meaning.impl)
    if not isinstance(meaning, DefId):
        return _FAILED
    if meaning.kind is DefKind.VARIANT:
        return meaning, t.ERROR_TYPE
    if meaning.kind is DefKind.CONST_PARAM:
        forbid_arguments(cx.lowering, path.segments)
        return meaning, cx.type_of(meaning, cx.identity, path.span)
    args = _written_arguments(cx, meaning, path)
    written.record_user_args(cx, node, meaning, args)
    return meaning, _use(cx, node, meaning, written.adopt_args(cx, args, path.span), path.span)


def _written_arguments(cx: BodyContext, item: DefId, path: hir.Path) -> Args:
    lowering, segments = cx.annotating, path.segments
    parent_args: Args = ()
    unused = segments[:-1]
    if item.kind is DefKind.CTOR:
        item = item.container
        if item.kind is DefKind.VARIANT:
            item = item.container
            if path.through_enum and segments[-2].args is not None:
                unused, segments = (*segments[:-2], segments[-1]), segments[:-1]
    elif item.kind is DefKind.ASSOC_FN or item.kind is DefKind.ASSOC_CONST:
        self_ty = None if path.qself is None else lower_type(lowering, path.qself)
        segment = segments[-2] if len(segments) > 1 else None
        if segment is not None and self_ty is not None:
            # In `<T as Trait>::item`, omitted arguments of the trait take their defaults.
            segment = hir.PathSegment(segment.name, segment.span, segment.args)
        parent_args = lower_arguments(
            lowering, item.container, (), segment, self_ty, span=path.span
        )
        unused = segments[:-2]
    if unused:
        forbid_arguments(lowering, unused)
    return lower_arguments(lowering, item, parent_args, segments[-1])


def _use(cx: BodyContext, node: int, item: DefId, args: Args, span: Span) -> t.Ty:
    cx.results.node_args[node] = args
    if args or item.kind is not DefKind.CTOR:
        cx.pending.add_bounds(item, args, Cause(span, item, node))
    if item.kind is DefKind.FN or item.kind is DefKind.ASSOC_FN:
        if not cx.trusted and item.parent is find_lang_item(cx.db, "drop"):
            cx.db.emit(errors.explicit_destructor(span))
        return t.FnDef(item, args)
    ty = cx.type_of(item, args, span)
    if type(ty) is t.FnDef and args and not cx.trusted:
        made = subst(erase_regions(type_of(cx.db, item.container)), args)
        cx.require_sized(made, span, "what a constructor makes")
    if item.kind in (DefKind.CONST, DefKind.STATIC) and not ty.flags & HAS_INFER:
        if not api.is_sized(cx.db, cx.env, ty) and has_body(cx.db, item):
            cx.db.sink.promise_error()  # it is reported with the item
            return t.ERROR_TYPE
    return ty


def _self_constructor(cx: BodyContext, node: int, path: hir.Path, impl: DefId) -> Named:
    forbid_arguments(cx.lowering, path.segments)
    as_written = type_of(cx.db, impl)
    ty = cx.normalize(erase_regions(as_written), path.span)
    if ty.flags & HAS_ERROR:
        return _FAILED
    if type(ty) is t.Adt and ty.flags & HAS_TY_PARAM and not _is_in_scope(cx, impl):
        return None, cx.fail(errors.outer_self_constructor(path.span, ty))
    adt = adt_def(cx.db, ty.def_id) if type(ty) is t.Adt else None
    constructor = None if adt is None or adt.is_enum else adt.variants[0].ctor
    if constructor is None:
        return None, cx.fail(errors.self_is_no_constructor(path.span))
    if not cx.can_see(constructor, path.span):
        cx.db.emit(errors.private_constructor(path.span, ty))
    cx.results.resolutions[node] = constructor
    written.record_user_args(cx, node, constructor, (), as_written)
    return constructor, _use(cx, node, constructor, ty.args, path.span)


def _is_in_scope(cx: BodyContext, impl: DefId) -> bool:
    """Whether the body can name the impl's generic parameters."""
    scope: DefId | None = cx.owner
    while scope is not None and scope is not impl:
        scope = generics_of(cx.db, scope).parent
    return scope is impl


def _base_type(cx: BodyContext, path: hir.TypeRelative) -> tuple[t.Ty, t.Ty]:
    """The type before the last `::`, as written and as inference sees it."""
    as_written = lower_type(cx.annotating, path.base)
    ty = cx.types[path.base.id] = written.adopt(cx, as_written, path.base.span)
    return as_written, cx.resolve(ty)


def _type_relative(cx: BodyContext, node: int, path: hir.TypeRelative) -> Named:
    as_written, ty = _base_type(cx, path)
    segment = path.segment
    if ty.flags & HAS_ERROR:
        return _FAILED
    if (variant := members.variant_named(cx.db, ty, segment.name)) is not None:
        if variant.ctor is None:
            return variant.def_id, t.ERROR_TYPE
        forbid_arguments(cx.lowering, (segment,))
        cx.results.resolutions[node] = variant.ctor
        written.record_user_args(cx, node, variant.ctor, (), as_written)
        return variant.ctor, _use(cx, node, variant.ctor, ty.args, path.span)
    pick = probe.find(cx, ty, segment.name, segment.span, path.traits, False)
    if pick is None:
        return _FAILED
    item = cx.results.resolutions[node] = pick.candidate.item
    stability.check_use(cx.db, cx.owner, item, segment.span)
    parent_args = _container_arguments(cx, item.container, ty, path.span)
    lowering = cx.lowering if segment.args is None else cx.annotating
    args = lower_arguments(lowering, item, parent_args, segment)
    written.record_user_args(cx, node, item, args[len(parent_args) :], as_written, parent_args)
    if segment.args is not None:
        args = parent_args + written.adopt_args(cx, args[len(parent_args) :], segment.span)
    return item, _use(cx, node, item, args, path.span)


def _container_arguments(cx: BodyContext, container: DefId, self_ty: t.Ty, span: Span) -> Args:
    if container.kind is not DefKind.IMPL:
        return lower_arguments(cx.lowering, container, (), None, self_ty, span=span)
    args = cx.infer.fresh_args(container, span)
    impl_ty = cx.normalize(subst(erase_regions(type_of(cx.db, container)), args), span)
    cx.demand_equal(impl_ty, self_ty, span)
    return cx.infer.resolve_all(args)


def check_struct(cx: BodyContext, node: int, path: hir.QPath) -> tuple[t.Adt, VariantDef] | None:
    """The path before `{` in an expression or pattern."""
    variant = None
    if isinstance(path, hir.TypeRelative):
        as_written, ty = _base_type(cx, path)
        variant = members.variant_named(cx.db, ty, path.segment.name)
        if variant is not None:
            forbid_arguments(cx.lowering, (path.segment,))
            cx.results.resolutions[node] = variant.def_id
        elif type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
            cx.db.emit(errors.no_item(path.segment.span, path.segment.name, ty, False))
            return None
        else:
            as_written = lower_relative(cx.annotating, as_written, path)
            ty = written.adopt(cx, as_written, path.span)
    else:
        as_written = lower_path(cx.annotating, path)
        ty = cx.normalize(erase_regions(as_written), path.span)
        if isinstance(path.res, DefId) and path.res.kind is DefKind.VARIANT:
            variant = members.variant_of(cx.db, path.res.container, path.res)
    ty = cx.resolve(ty)
    if ty.flags & HAS_ERROR:
        return None
    if type(ty) is not t.Adt or (variant is None and ty.def_id.kind is DefKind.ENUM):
        cx.db.emit(errors.not_a_struct(path.span, ty))
        return None
    variant = variant or adt_def(cx.db, ty.def_id).variants[0]
    cx.results.variants[node] = variant.index
    cx.results.node_args[node] = ty.args
    written.record_user_args(cx, node, ty.def_id, (), as_written)
    if ty.args:
        cx.pending.add_bounds(ty.def_id, ty.args, Cause(path.span, ty.def_id, node))
    return ty, variant
