"""The regions inside terms.

Invariant: `ERASED` means "unknown" here. It satisfies every constraint, so where the check cannot
work a region out, it may miss an error but never invents one.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefKind
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.fold import shift_in
from limonite.ty.generics import Variance
from limonite.ty.queries import variances_of
from limonite.ty.regions import ERASED, BoundRegion, Region, RegionVar
from limonite.ty.term import (
    HAS_ERASED_REGION,
    HAS_FREE_REGION,
    HAS_REGION_INFER,
    HAS_TY_PARAM,
    Args,
    Binder,
    T,
    Term,
)

HAS_REGION = HAS_FREE_REGION | HAS_ERASED_REGION


def fill(term: T, new_region: Callable[[], Region]) -> T:
    """Puts a new region for each erased one, left to right."""
    if not term.flags & HAS_ERASED_REGION:
        return term
    if not term.args:
        return new_region()  # type: ignore[return-value]
    return term.with_args(tuple([fill(arg, new_region) for arg in term.args]))


def split(term: T, regions: list[Region], depth: int = 0) -> T:
    """Erases each region that `term` does not bind itself, and lists them in `fill`'s order."""
    if not term.flags & HAS_REGION and term.escape <= depth:
        return term
    if not term.args:
        assert isinstance(term, Region)
        regions.append(shift_in(term, -depth))
        return ERASED  # type: ignore[return-value]
    depth += type(term) is Binder
    return term.with_args(tuple([split(arg, regions, depth) for arg in term.args]))


def erased(term: T) -> T:
    return split(term, [])


def rename(term: T, regions: list[Region], depth: int = 0) -> T:
    """Puts `regions[i]` for variable `i`."""
    if not term.flags & HAS_REGION_INFER:
        return term
    if type(term) is RegionVar:
        region = regions[term.head]
        return shift_in(region, depth) if region.escape else region  # type: ignore[no-any-return]
    depth += type(term) is Binder
    return term.with_args(tuple([rename(arg, regions, depth) for arg in term.args]))


def is_opaque(term: Term) -> bool:
    """Also the `impl Trait` of a trait's method."""
    is_alias = type(term) is t.Opaque or type(term) is t.Projection
    return is_alias and term.head.kind is DefKind.OPAQUE_TYPE


def captured_args(db: Db, term: Term) -> Args:
    """Its arguments; of an opaque type, only those that its hidden type may use."""
    if not is_opaque(term):
        return term.args
    pairs = zip(term.args, variances_of(db, term.head))
    return tuple([arg for arg, variance in pairs if variance is not Variance.BIVARIANT])


def components(db: Db, term: Term, found: list[Term]) -> None:
    """The regions, parameters and aliases that must outlive a region for `term` to."""
    if not term.flags & (HAS_FREE_REGION | HAS_TY_PARAM):
        return
    sort = type(term)
    args = term.args
    if sort is t.Projection or sort is t.Opaque:
        if not term.escape:
            found.append(term)
            return
        args = captured_args(db, term)
    elif not args:
        if sort is not t.ConstParam and sort is not BoundRegion:
            found.append(term)
        return
    elif type(term) is t.Closure or type(term) is t.CoroutineClosure:
        args = (term.upvars_ty,)
    elif type(term) is t.Coroutine:
        args = (term.upvars_ty, term.resume_ty)
    elif sort is t.FnDef:  # it holds no data, so its own lifetime arguments cannot dangle
        args = tuple([arg for arg in args if not isinstance(arg, Region)])
    for arg in args:
        components(db, arg, found)


def bind_parameters(pattern: Term, actual: Term, found: dict[int, Term]) -> None:
    """Gives each generic parameter in `pattern` what stands where it first does."""
    if not pattern.args:
        if pattern.flags & HAS_TY_PARAM or (pattern.flags & HAS_FREE_REGION and pattern.head):
            found.setdefault(pattern.head[0], erased(actual) if actual.escape else actual)
    elif _same_rigid_shape(pattern, actual):
        for part, actual_part in zip(pattern.args, actual.args):
            bind_parameters(part, actual_part, found)


def bind_regions(pattern: Term, actual: Term, found: dict[int, Region], depth: int = 0) -> None:
    """The same, for the regions of the binder just around `pattern`."""
    if pattern.escape <= depth:
        return
    if type(pattern) is BoundRegion:
        if isinstance(actual, Region) and not actual.escape:
            found.setdefault(pattern.var, actual)
    elif _same_rigid_shape(pattern, actual):
        depth += type(pattern) is Binder
        for part, actual_part in zip(pattern.args, actual.args):
            bind_regions(part, actual_part, found, depth)


def _same_rigid_shape(a: Term, b: Term) -> bool:
    if type(a) is not type(b) or type(a) is t.Projection:
        return False
    return type(a) is Binder or a.head == b.head
