"""The regions that the user wrote inside a body.

Invariant: whatever an annotation leaves to inference gets new variables, one set for each hole, and
so requires only that a hole which stands in several places is the same in all of them.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions import goals, relate, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.places import project
from limonite.hir import nodes as hir
from limonite.hir.queries import body as hir_body
from limonite.hir.queries import closure
from limonite.hir.visit import find_all
from limonite.mir import nodes as mir
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, replace, subst
from limonite.ty.generics import Variance
from limonite.ty.regions import RegionVar
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_HOLE, HAS_REGION_VAR, Args, Binder, T, Term
from limonite.typeck.results import UserArgs, typeck


def _fill(cx: Constraints, annotation: object, written: T) -> T:
    """`written`, a part of `annotation`, with variables for what it leaves open."""
    holes = cx.annotations.setdefault(annotation, {})

    def fill(part: Term) -> Term | None:
        if part not in holes:
            if type(part) is t.Hole:
                holes[part] = cx.fresh(part.inferred)
            elif type(part) is RegionVar:
                holes[part] = cx.new_region()
        return holes.get(part)

    return cx.fresh(replace(written, HAS_HOLE | HAS_REGION_VAR, fill))


def _checked(cx: Constraints, term: Sort) -> Sort:
    """A written type must be well formed, also in the parts that normalise away."""
    goals.prove_well_formed(cx, term)
    return goals.normalize(cx, term)


def _path_arguments(cx: Constraints, path: UserArgs) -> Args:
    """Of a function or constant, normalised."""
    args = [_checked(cx, _fill(cx, path, arg)) for arg in path.args]
    container = path.def_id.container
    if path.self_ty is not None:
        self_ty = _checked(cx, _fill(cx, path, path.self_ty))
        if container.kind is DefKind.TRAIT:
            args[0] = self_ty
        else:
            written = subst(queries.type_of(cx.db, container), tuple(args))
            relate.equate(cx, self_ty, goals.normalize(cx, written))
    return tuple(args)


def _named_type(cx: Constraints, path: UserArgs) -> t.Ty:
    """Of a constant; or the data type of a struct, variant or constructor."""
    item = path.def_id
    if item.kind is DefKind.CONST or item.kind is DefKind.ASSOC_CONST:
        args = _path_arguments(cx, path)
        goals.prove_usable(cx, item, args)
        return goals.normalize(cx, subst(queries.type_of(cx.db, item), args))
    if path.self_ty is not None:
        return _checked(cx, _fill(cx, path, path.self_ty))
    args = tuple([_fill(cx, path, arg) for arg in path.args])
    return _checked(cx, subst(queries.type_of(cx.db, item.container), args))


def check_unreached(cx: Constraints, owner: DefId) -> None:
    """Written types and paths must be valid even where MIR has kept no code that uses them."""
    results = typeck(cx.db, owner)
    written: dict[int, t.Ty | UserArgs] = {**results.user_types, **results.user_args}
    unchecked = {node: each for node, each in written.items() if each not in cx.annotations}
    for node in find_all(hir_body(cx.db, owner), hir.Numbered) if unchecked else ():
        annotation = unchecked.get(node.id)
        if isinstance(annotation, t.Ty):
            cx.reason = Reason(Category.ANNOTATION, node.span)
            _checked(cx, _fill(cx, annotation, annotation))
        elif annotation is not None:
            cx.reason = Reason(Category.PREDICATE, node.span)
            if annotation.def_id.kind in (DefKind.FN, DefKind.ASSOC_FN):
                goals.prove_usable(cx, annotation.def_id, _path_arguments(cx, annotation))
            else:
                _named_type(cx, annotation)


def ascribe(cx: Constraints, ty: t.Ty, user: mir.UserType, variance: Variance) -> None:
    relate.relate(cx, ty, _annotated_type(cx, user), variance)


def ascribe_value(cx: Constraints, ty: t.Ty, user: mir.UserType, variance: Variance) -> None:
    """For a place that is only read, where a coercion may have left a more general type."""
    annotated = _annotated_type(cx, user)
    if variance is Variance.INVARIANT and terms.erased(annotated) is not terms.erased(ty):
        variance = Variance.COVARIANT
    relate.relate(cx, ty, annotated, variance)


def _annotated_type(cx: Constraints, user: mir.UserType) -> t.Ty:
    cx.reason = Reason(Category.ANNOTATION, user.span)
    written = user.annotation
    if isinstance(written, UserArgs):
        annotated = _named_type(cx, written)
    else:
        annotated = _checked(cx, _fill(cx, written, written))
    variant = 0
    for step in user.projection:
        if type(step) is mir.Downcast:
            variant = step.variant
        else:
            annotated, variant = project(cx, annotated, variant, step), 0
    return annotated


def ascribe_args(cx: Constraints, args: Args, user: mir.UserType) -> None:
    """For a path to a function, constructor or constant."""
    path = user.annotation
    assert isinstance(path, UserArgs)
    cx.reason = Reason(Category.GENERIC_ARGUMENT, user.span)
    is_constructor = path.def_id.kind is DefKind.CTOR
    written = _named_type(cx, path).args if is_constructor else _path_arguments(cx, path)
    for given, arg in zip(written, args):
        relate.equate(cx, given, arg)


def ascribe_signature(
    cx: Constraints, written: Binder[t.FnSig], body: mir.Body, locals_: list[t.Ty]
) -> None:
    """A closure's parameters and result, as far as they are written."""
    filled = _fill(cx, written, written)
    signature = instantiate(filled, [cx.new_region() for _ in range(written.count)])
    is_async = closure(cx.db, body.def_id).kind is hir.ClosureKind.ASYNC_CLOSURE
    for given, local in zip(signature.args, (*range(2, body.arg_count + 1), mir.RETURN_LOCAL)):
        ty = locals_[local]
        if is_async and local == mir.RETURN_LOCAL and type(ty) is t.Coroutine:
            ty = ty.return_ty
        cx.reason = Reason(Category.INTERNAL, body.locals[local].span)
        relate.equate(cx, _checked(cx, given), ty)
