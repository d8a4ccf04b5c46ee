"""Lowering bounds to clauses.

Invariant: each clause is built under exactly one binder, into which all the `for<..>`s that
apply to it are merged: the predicate's, the bound's, and those of the supertraits on the way.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId
from limonite.base.span import Ident, Span
from limonite.crates.api import has_feature
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.predicates import Predicate, ProjectionPredicate, TraitRef, TypeOutlives
from limonite.ty.queries import trait_def
from limonite.ty.regions import Region
from limonite.ty.term import Binder
from limonite.typeck import deprecation
from limonite.typeck.lower import arguments, errors, supertraits, types
from limonite.typeck.lower.context import Lowering

# A predicate under its binder, and where it is written.
LoweredBound = tuple[Binder[Predicate], Span]

# Every type that stable Rust can name meets these, so they only serve to lift `Sized`.
_WEAK_SIZEDNESS = ("meta_sized", "pointee_sized")


def bound_trait(bound: hir.Bound) -> DefId | None:
    """The trait that a bound requires, if it is resolved and requires one."""
    if isinstance(bound, hir.TraitBound) and bound.polarity is hir.Polarity.POSITIVE:
        return bound.path.res if isinstance(bound.path.res, DefId) else None
    return None


def decides_sizedness(db: Db, written: Sequence[hir.Bound]) -> bool:
    """Whether the bounds take the place of the implicit `Sized`."""
    for bound in written:
        if isinstance(bound, hir.TraitBound) and isinstance(bound.path.res, DefId):
            if hir_queries.lang_item_name(db, bound.path.res) in ("sized", *_WEAK_SIZEDNESS):
                return True
    return False


def implicit_sized(db: Db, ty: t.Ty, span: Span) -> list[LoweredBound]:
    sized = hir_queries.find_lang_item(db, "sized")
    return [] if sized is None else [(Binder(TraitRef(sized, (ty,))), span)]


def lower_bounds(
    cx: Lowering,
    subject: t.Ty | hir.Ty,
    written: Sequence[hir.Bound],
    binder: Sequence[hir.GenericParam] = (),
    may_relax: bool = False,
) -> list[LoweredBound]:
    """`for<binder> subject: written`."""
    lowered: list[LoweredBound] = []
    for bound in written if binder else ():
        if isinstance(bound, hir.TraitBound) and not all([it.synthetic for it in bound.binder]):
            cx.db.emit(errors.nested_binders(bound.span))
    cx.binders.append([param.def_id for param in binder])
    self_ty = subject if isinstance(subject, t.Ty) else types.lower_type(cx, subject)
    _lower_in_binder(cx, self_ty, written, may_relax, lowered)
    cx.binders.pop()
    return lowered


def lower_trait_alone(
    cx: Lowering, self_ty: t.Ty, bound: hir.TraitBound, binder: Sequence[hir.GenericParam]
) -> Binder[TraitRef]:
    """A bound without its constraints on associated types."""
    cx.binders.append([param.def_id for param in (*binder, *bound.binder)])
    trait_ref = lower_trait_ref(cx, self_ty, bound.path, allow_constraints=True)
    return Binder(trait_ref, len(cx.binders.pop()))


def lower_trait_ref(
    cx: Lowering, self_ty: t.Ty, path: hir.Path, allow_constraints: bool
) -> TraitRef:
    trait = path.res
    assert isinstance(trait, DefId)
    segment = path.segments[-1]
    arguments.forbid_arguments(cx, path.segments[:-1])
    check_call_syntax(cx, trait, segment, path.span)
    args = arguments.lower_arguments(cx, trait, (), segment, self_ty, allow_constraints)
    return TraitRef(trait, args)


def check_call_syntax(cx: Lowering, trait: DefId, segment: hir.PathSegment, span: Span) -> None:
    if cx.owner.crate in cx.db.stored_crates:
        return
    parenthesized = segment.args is not None and segment.args.parenthesized
    if parenthesized != trait_def(cx.db, trait).paren_sugar:
        if not has_feature(cx.db, cx.owner.crate, "unboxed_closures"):
            cx.db.emit(errors.unstable_call_syntax(span))


def _lower_in_binder(
    cx: Lowering,
    self_ty: t.Ty,
    written: Sequence[hir.Bound],
    may_relax: bool,
    lowered: list[LoweredBound],
) -> None:
    declared = cx.binders[-1]
    outer_count = len(declared)
    relaxed: Span | None = None
    for bound in written:
        if isinstance(bound, hir.Lifetime):
            outlives = TypeOutlives(self_ty, types.lower_region(cx, bound))
            lowered.append((Binder(outlives, outer_count), bound.span))
            continue
        trait = bound.path.res
        if not isinstance(trait, DefId):
            continue
        lang = hir_queries.lang_item_name(cx.db, trait)
        if bound.polarity is not hir.Polarity.POSITIVE:
            if lang != "sized" or not may_relax:
                cx.db.emit(errors.relaxed_bound_not_allowed(bound.span))
            elif relaxed is not None:
                cx.db.emit(errors.relaxed_twice(relaxed))
            else:
                relaxed = bound.span
                lower_trait_ref(cx, self_ty, bound.path, allow_constraints=False)
        elif lang not in _WEAK_SIZEDNESS:
            declared += [param.def_id for param in bound.binder]
            _lower_trait_bound(cx, self_ty, bound, lowered)
            del declared[outer_count:]


def _lower_trait_bound(
    cx: Lowering, self_ty: t.Ty, bound: hir.TraitBound, lowered: list[LoweredBound]
) -> None:
    declared = cx.binders[-1]
    count = len(declared)
    trait_ref = lower_trait_ref(cx, self_ty, bound.path, allow_constraints=True)
    lowered.append((Binder(trait_ref, count), bound.span))
    written = bound.path.segments[-1].args
    for constraint in () if written is None else written.constraints:
        _lower_constraint(cx, Binder(trait_ref, count), constraint, lowered)
        del declared[count:]


def _lower_constraint(
    cx: Lowering, bound: Binder[TraitRef], constraint: hir.Constraint, lowered: list[LoweredBound]
) -> None:
    name, span, trait = constraint.name, constraint.span, bound.value.def_id
    item = supertraits.own_associated_type(cx.db, trait, name)
    if item is None:
        found = supertraits.find_associated_type(cx, [bound], name, span, in_constraint=True)
        if found is None:
            name_span = Span(span.file, span.lo, span.lo + len(name), span.ctxt)
            missing = Ident(name, name_span)
            cx.db.emit(supertraits.describe_missing(cx.db, [trait], trait.name, missing))
            return
        bound, item = found
        cx.binders[-1] += [None] * (bound.count - len(cx.binders[-1]))
    deprecation.check_use(cx.db, cx.owner, item, span)
    segment = hir.PathSegment(name, span, constraint.args)
    args = arguments.lower_arguments(cx, item, bound.value.args, segment)
    if constraint.ty is None:
        _lower_in_binder(cx, t.Projection(item, args), constraint.bounds, False, lowered)
        return
    has_regions = any([isinstance(arg, Region) for arg in args])
    term = types.lower_type(cx, constraint.ty, types.NO_DEFAULT if has_regions else None)
    types.check_output_regions(cx, args, term, span, in_constraint=True)
    lowered.append((Binder(ProjectionPredicate(item, args, term), bound.count), span))
