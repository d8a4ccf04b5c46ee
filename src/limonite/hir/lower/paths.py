"""Lowering paths and their generic arguments.

Invariant: the resolved part of a path becomes one `Path`; each segment after it wraps the result
in a `TypeRelative`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir.lower import declarations, errors, signatures, types
from limonite.hir.lower.context import Context
from limonite.resolve.api import Namespace
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.lifetimes import FORBIDDEN, Fresh, Spelling
from limonite.resolve.late.paths import Partial, Position
from limonite.resolve.late.scopes import Rib, RibKind, traits_with_item
from limonite.syntax import ast

if TYPE_CHECKING:
    from limonite.hir.lower.types import ImplTrait

TRAITS = frozenset({DefKind.TRAIT, DefKind.TRAIT_ALIAS})
_GENERIC_TYPES = TRAITS | {DefKind.STRUCT, DefKind.ENUM, DefKind.UNION, DefKind.TYPE_ALIAS}
_TRAIT_MEMBERS = frozenset({DefKind.ASSOC_TYPE, DefKind.ASSOC_FN, DefKind.ASSOC_CONST})
_IN_PATHS = "paths"


def lone_ident(path: ast.Path) -> Ident | None:
    if len(path.segments) == 1 and not path.is_global and path.segments[0].args is None:
        return path.segments[0].ident
    return None


def resolve(cx: Context, qself: ast.QSelf | None, path: ast.Path, position: Position) -> Partial:
    idents = [segment.ident for segment in path.segments]
    if qself is None:
        return resolution.resolve(cx.scopes, idents, path.is_global, position, path.span)
    if not qself.position:
        return hir.ERROR_RES, len(idents)  # `<T>::a::b` has no resolved part
    return resolution.resolve_qualified(
        cx.scopes, idents, path.is_global, qself.position, position, path.span
    )


def lower_in_body(
    cx: Context, qself: ast.QSelf | None, path: ast.Path, span: Span, position: Position
) -> hir.QPath:
    """For the path of an expression or a pattern."""
    return lower_resolved(
        cx, qself, path, span, resolve(cx, qself, path, position), True, _IN_PATHS
    )


def lower_trait_path(
    cx: Context, path: ast.Path, position: Position, impl_trait: ImplTrait
) -> hir.Path:
    found = resolve(cx, None, path, position)
    lowered = lower_resolved(cx, None, path, path.span, found, False, impl_trait)
    assert isinstance(lowered, hir.Path)
    return lowered


def lower_resolved(
    cx: Context,
    qself: ast.QSelf | None,
    path: ast.Path,
    span: Span,
    found: Partial,
    in_body: bool,
    impl_trait: ImplTrait,
) -> hir.QPath:
    res, unresolved = found
    written = path.segments
    if qself is None and len(written) == 1 and written[0].args is None:
        # By far the commonest path, unless it may hide lifetimes.
        if in_body or type(res) is not DefId or res.kind not in _GENERIC_TYPES:
            only = hir.PathSegment(written[0].ident.name, written[0].span, None, in_body)
            return hir.Path(res, (only,), span)

    self_ty = None if qself is None else types.lower_ty(cx, qself.ty, _IN_PATHS)
    count = len(written) - unresolved
    base: hir.Ty
    if count:
        inner = _IN_PATHS if unresolved else impl_trait
        segments = _resolved_segments(cx, written[:count], res, path.span, in_body, inner)
        head_span = span.to(_end_of(written[count - 1])) if unresolved else span
        head = hir.Path(res, segments, head_span, self_ty, _is_through_enum(cx, path, found))
        if not unresolved:
            return head
        if type(res) is DefId and res.kind in TRAITS:
            base = types.bare_trait_object(cx, hir.TraitBound(head, head_span))
        else:
            base = hir.PathTy(cx.new_id(), head_span, head)
    else:
        assert self_ty is not None
        base = self_ty

    for segment in written[count:-1]:
        step_span = span.to(_end_of(segment))
        step = hir.TypeRelative(base, lower_segment(cx, segment, in_body), step_span)
        base = hir.PathTy(cx.new_id(), step_span, step)
    traits = traits_with_item(cx.scopes, written[-1].ident) if in_body else ()
    return hir.TypeRelative(base, lower_segment(cx, written[-1], in_body, impl_trait), span, traits)


def _end_of(segment: ast.PathSegment) -> Span:
    return segment.span if segment.args is None else segment.args.span


def _is_through_enum(cx: Context, path: ast.Path, found: Partial) -> bool:
    res, unresolved = found
    if unresolved or len(path.segments) < 2 or not isinstance(res, DefId):
        return False
    variant = res.container if res.kind is DefKind.CTOR else res
    if variant.kind is not DefKind.VARIANT:
        return False
    if path.segments[-2].args is None:
        return True  # if it is a module instead, nothing depends on the difference
    prefix = [segment.ident for segment in path.segments[:-1]]
    named = resolution.try_resolve(cx.scopes, prefix, path.is_global, Namespace.TYPE)
    return named == (variant.container, 0)


def _resolved_segments(
    cx: Context,
    written: list[ast.PathSegment],
    res: hir.Res,
    span: Span,
    in_body: bool,
    impl_trait: ImplTrait,
) -> tuple[hir.PathSegment, ...]:
    # The segment that names a type or a trait, and what it names.
    generic_index, generic = -1, None
    if type(res) is DefId:
        if res.kind in _GENERIC_TYPES:
            generic_index, generic = len(written) - 1, res
        elif res.kind in _TRAIT_MEMBERS:
            generic_index, generic = len(written) - 2, res.container
    segments = []
    for index, segment in enumerate(written):
        named = generic if index == generic_index else None
        takes_parentheses = type(res) is hir.ErrorRes or (
            named is not None and named.kind in TRAITS
        )
        inner = impl_trait if index == len(written) - 1 else _IN_PATHS
        lowered = lower_segment(cx, segment, in_body, inner, takes_parentheses)
        if named is not None and not in_body:
            lowered = _with_hidden_lifetimes(cx, lowered, named, span)
        segments.append(lowered)
    return tuple(segments)


def _with_hidden_lifetimes(
    cx: Context, segment: hir.PathSegment, named: DefId, path_span: Span
) -> hir.PathSegment:
    count = declarations.lifetime_count(cx.run, named)
    written = segment.args
    if not count or (written and any(type(arg) is hir.Lifetime for arg in written.args)):
        return segment
    span = segment.span if written is None else written.span
    if isinstance(cx.elision, Fresh):
        span = path_span
    hidden = tuple([types.elided_lifetime(cx, Spelling.HIDDEN, span) for _ in range(count)])
    if written is None:
        args = hir.GenericArgs(hidden, segment.span.end())
    else:
        args = hir.GenericArgs(
            hidden + written.args, written.span, written.constraints, written.parenthesized
        )
    return hir.PathSegment(segment.name, segment.span, args, segment.infer_args)


def lower_segment(
    cx: Context,
    segment: ast.PathSegment,
    in_body: bool,
    impl_trait: ImplTrait = _IN_PATHS,
    takes_parentheses: bool = False,
) -> hir.PathSegment:
    if segment.args is None:
        return hir.PathSegment(segment.ident.name, segment.span, None, in_body)
    if isinstance(segment.args, ast.ParenArgs) and takes_parentheses:
        args = _parenthesized_args(cx, segment.args)
    else:
        args = _angle_args(cx, segment.args, impl_trait)
    infer = in_body and all(type(arg) is hir.Lifetime for arg in args.args)
    return hir.PathSegment(segment.ident.name, segment.span, args, infer)


def _parenthesized_args(cx: Context, node: ast.ParenArgs) -> hir.GenericArgs:
    innermost = cx.scopes.ribs[-1]
    # Outside a bound, as in `<F as Fn(&u8)>::Output`, the `Output` constraint is an error anyway.
    binder = innermost if innermost.kind is RibKind.BINDER else Rib(RibKind.BINDER)
    inputs, output = signatures.lower_inputs_and_output(
        cx, node.inputs, node.output, Fresh(binder), "the arguments of `Fn` bounds"
    )
    output = output or hir.TupleTy(cx.new_id(), node.span, ())
    constraint = hir.Constraint("Output", output.span, None, output)
    arguments = hir.TupleTy(cx.new_id(), node.span, inputs)
    return hir.GenericArgs((arguments,), node.span, (constraint,), parenthesized=True)


def _angle_args(cx: Context, node: ast.GenericArgs, impl_trait: ImplTrait) -> hir.GenericArgs:
    if isinstance(node, ast.ParenArgs):
        cx.emit(errors.parenthesized_args(node.span))
        node = ast.AngleArgs(node.span, list(node.inputs))
    args: list[hir.GenericArg] = []
    constraints = []
    for arg in node.args:
        if type(arg) is ast.PathTy:
            args.append(_type_or_const(cx, arg, impl_trait))
        elif isinstance(arg, ast.Lifetime):
            args.append(types.lower_lifetime(cx, arg))
        elif isinstance(arg, ast.AnonConst):
            args.append(types.lower_const_arg(cx, arg.value, hir.AnonConstRole.GENERIC_ARG))
        elif isinstance(arg, ast.AssocConstraint):
            constraints.append(_constraint(cx, arg, impl_trait))
        else:
            args.append(types.lower_ty(cx, arg, impl_trait))
    return hir.GenericArgs(tuple(args), node.span, tuple(constraints))


def _type_or_const(cx: Context, node: ast.PathTy, impl_trait: ImplTrait) -> hir.GenericArg:
    """A lone name is a constant if there is a value, but no type, of that name."""
    ident = lone_ident(node.path) if node.qself is None else None
    if ident is not None and resolution.peek(cx.scopes, ident, Namespace.TYPE) is None:
        if resolution.peek(cx.scopes, ident, Namespace.VALUE) is not None:
            value = ast.PathExpr(node.span, None, node.path)
            return types.lower_const_arg(cx, value, hir.AnonConstRole.GENERIC_ARG)
    return types.lower_ty(cx, node, impl_trait)


def _constraint(cx: Context, node: ast.AssocConstraint, impl_trait: ImplTrait) -> hir.Constraint:
    outer, cx.elision = cx.elision, FORBIDDEN
    args = None if node.args is None else _angle_args(cx, node.args, impl_trait)
    cx.elision = outer
    ty: hir.Ty | None = None
    if isinstance(node.term, ast.AnonConst):
        cx.emit(errors.unstable(node.span, "constraints on associated constants"))
        ty = hir.ErrorTy(cx.new_id(), node.term.span)
    elif node.term is not None:
        ty = types.lower_ty(cx, node.term, impl_trait)
    bounds = types.lower_bounds(cx, node.bounds, impl_trait)
    return hir.Constraint(node.ident.name, node.span, args, ty, bounds)
