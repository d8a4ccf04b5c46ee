"""Matching the generic arguments of a path segment with a definition's parameters.

Invariant: the result has one argument of the right kind for each parameter, whatever was written.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId, DefKind
from limonite.base.span import NO_SPAN, Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, Layer, stored
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.generics import GenericParam, Generics, ParamKind
from limonite.ty.queries import generics_of, param_default, type_of
from limonite.ty.regions import ERROR_REGION, Region
from limonite.ty.term import Args, Term
from limonite.typeck import stability
from limonite.typeck.lower import consts, errors, types
from limonite.typeck.lower.context import Lowering, parameter_terms

_CONST_NODES = (hir.ConstParam, hir.ConstLiteral, hir.AnonConst)


def lower_arguments(
    cx: Lowering,
    definition: DefId,
    parent_args: Args,
    segment: hir.PathSegment | None,
    self_ty: t.Ty | None = None,
    allow_constraints: bool = False,
    span: Span = NO_SPAN,
    in_method_call: bool = False,
) -> Args:
    """`parent_args`, then `definition`'s own. `span` serves when there is no segment."""
    generics = generics_of(cx.db, definition)
    written = None if segment is None else segment.args
    if written is None and len(generics.params) == len(parent_args):
        return parent_args
    params = generics.own_params
    args = list(parent_args)
    if segment is not None:
        span = segment.span
    if generics.has_self and generics.parent is None:
        args.append(self_ty or cx.infer_type(span, params[0]))
        params = params[1:]
    infer = segment is None or segment.infer_args
    if written is None and infer:
        return (*args, *[_infer(cx, param, span) for param in params])

    lifetimes, others = _split(cx, written, allow_constraints)
    lifetime_params = [param for param in params if param.kind is ParamKind.LIFETIME]
    other_params = params[len(lifetime_params) :]
    if lifetimes and generics.late_bound:
        is_tolerated = in_method_call or len(lifetimes) == len(lifetime_params)
        cx.db.emit(errors.late_bound_arguments(lifetimes[0].span, is_tolerated))
        lifetimes = lifetimes if len(lifetimes) == len(lifetime_params) else []
    args += _regions(cx, definition, lifetime_params, lifetimes, span)
    counts_match = _check_count(cx, definition, other_params, len(others), infer, span)
    counts_match = counts_match and len(lifetimes) <= len(lifetime_params)
    for position, param in enumerate(other_params):
        if position < len(others) and not param.synthetic:
            args.append(_argument(cx, definition, param, others[position], args))
            if param.has_default:
                span_given = others[position].span
                stability.check_overridden_default(cx.db, cx.owner, param.def_id, span_given)
        elif infer or param.synthetic:
            args.append(_infer(cx, param, span))
        elif param.has_default and counts_match:
            args.append(subst(param_default(cx.db, param.def_id), _padded(args, generics)))
        else:
            args.append(_error_for(param))
    return tuple(args)


def forbid_arguments(cx: Lowering, segments: Sequence[hir.PathSegment]) -> None:
    for segment in segments:
        if segment.args is not None:
            if segment.args.args:
                span = segment.args.args[0].span
                cx.db.emit(errors.arguments_not_allowed(span, segment.name))
            elif segment.args.constraints:
                cx.db.emit(errors.constraint_not_allowed(segment.args.constraints[0].span))


def _split(
    cx: Lowering, written: hir.GenericArgs | None, allow_constraints: bool
) -> tuple[list[hir.Lifetime], list[hir.Ty | hir.ConstArg]]:
    lifetimes: list[hir.Lifetime] = []
    others: list[hir.Ty | hir.ConstArg] = []
    if written is None:
        return lifetimes, others
    if written.constraints and not allow_constraints:
        if written.parenthesized:
            cx.db.emit(errors.parentheses_not_allowed(written.span))
        else:
            cx.db.emit(errors.constraint_not_allowed(written.constraints[0].span))
    for node in written.args:
        if not isinstance(node, hir.Lifetime):
            others.append(node)
            continue
        if others:
            cx.db.emit(errors.wrong_argument_kind(others[0].span, "type", "lifetime"))
        lifetimes.append(node)
    return lifetimes, others


def _regions(
    cx: Lowering,
    definition: DefId,
    params: list[GenericParam],
    written: list[hir.Lifetime],
    span: Span,
) -> list[Region]:
    if len(written) == len(params):
        return [types.lower_region(cx, lifetime) for lifetime in written]
    if not written and definition.kind is not DefKind.ASSOC_TYPE:
        return [cx.infer_region(span) for _ in params]
    count = len(params)
    cx.db.emit(
        errors.wrong_argument_count(span, definition, "lifetime", count, count, len(written))
    )
    return [ERROR_REGION] * count


def _check_count(
    cx: Lowering,
    definition: DefId,
    params: Sequence[GenericParam],
    given: int,
    infer: bool,
    span: Span,
) -> bool:
    nameable = [param for param in params if not param.synthetic]
    least = 0 if infer else len([param for param in nameable if not param.has_default])
    if least <= given <= len(nameable):
        return True
    cx.db.emit(
        errors.wrong_argument_count(span, definition, "generic", least, len(nameable), given)
    )
    return False


def _padded(args: list[Term], generics: Generics) -> Args:
    """A default may wrongly name a later parameter; resolution has reported that."""
    return (*args, *[_error_for(param) for param in generics.params[len(args) :]])


def _error_for(param: GenericParam) -> Term:
    return t.ERROR_TYPE if param.kind is ParamKind.TYPE else t.ERROR_CONST


def _infer(cx: Lowering, param: GenericParam, span: Span) -> Term:
    if param.kind is ParamKind.TYPE:
        return cx.infer_type(span, param)
    if param.kind is ParamKind.LIFETIME:
        return cx.infer_region(span)
    return cx.infer_const(span, param)


def _argument(
    cx: Lowering,
    definition: DefId,
    param: GenericParam,
    node: hir.Ty | hir.ConstArg,
    earlier: list[Term],
) -> Term:
    if param.kind is ParamKind.CONST:
        if isinstance(node, hir.InferTy):
            return cx.infer_const(node.span, param)
        if isinstance(node, (*_CONST_NODES, hir.ErrorTy)):
            return consts.lower_const(cx, node, type_of(cx.db, param.def_id))
        cx.db.emit(errors.wrong_argument_kind(node.span, "type", "constant"))
        return t.ERROR_CONST
    if isinstance(node, _CONST_NODES):
        cx.db.emit(errors.wrong_argument_kind(node.span, "constant", "type"))
        return t.ERROR_TYPE
    if type(node) is not hir.DynTy:
        return types.lower_type(cx, node)
    declared = object_regions(cx.db, definition).get(param.index, [])
    if len(declared) != 1:
        return types.lower_type(cx, node, types.NO_DEFAULT if declared else None)
    return types.lower_type(cx, node, subst(declared[0], tuple(earlier)))


@stored(Layer.MEANING)
def object_regions(db: Db, definition: DefId) -> dict[int, list[Region]]:
    """By index, each type parameter's `'a` in `T: 'a`: `dyn X` given for `T` means `dyn X + 'a`."""
    cx = Lowering(db, definition)
    terms = parameter_terms(db, definition)
    defaults: dict[int, list[Region]] = {}
    for predicate in hir_queries.generics(db, definition).predicates:
        if isinstance(predicate, hir.BoundPredicate) and not predicate.binder:
            bounded = terms.get(named_parameter(predicate.ty) or definition)
            for bound in predicate.bounds:
                if isinstance(bounded, t.Param) and isinstance(bound, hir.Lifetime):
                    regions = defaults.setdefault(bounded.index, [])
                    if (region := types.lower_region(cx, bound)) not in regions:
                        regions.append(region)
    return defaults


def named_parameter(node: hir.Ty) -> DefId | None:
    """The type parameter that `node` is; for a trait's `Self`, the trait."""
    if type(node) is hir.PathTy and type(node.path) is hir.Path:
        meaning = node.path.res
        if isinstance(meaning, DefId):
            return meaning if meaning.kind is DefKind.TYPE_PARAM else None
        if isinstance(meaning, hir.SelfTyParam):
            return meaning.trait
    return None
