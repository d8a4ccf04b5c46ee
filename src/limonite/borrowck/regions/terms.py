"""The regions inside terms.

Invariant: no erased region gets into a constraint. Each is first replaced by a variable.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.ty.fold import shift_in
from limonite.ty.regions import ERASED, Region, RegionVar
from limonite.ty.term import (
    HAS_ERASED_REGION,
    HAS_REGION,
    HAS_REGION_VAR,
    Binder,
    T,
    Term,
)


def fill(term: T, new_region: Callable[[], Region]) -> T:
    """Puts a new region for each erased one, left to right."""
    if not term.flags & HAS_ERASED_REGION:
        return term
    if not term.args:
        return new_region()  # type: ignore[return-value]
    args = []
    for arg in term.args:
        if arg.flags & HAS_ERASED_REGION:
            arg = fill(arg, new_region) if arg.args else new_region()
        args.append(arg)
    return term.family[tuple(args)]


def split(term: T, regions: list[Region], depth: int = 0) -> T:
    """Erases each region that `term` does not bind itself, and lists them in `fill`'s order."""
    if not term.flags & HAS_REGION and term.escape <= depth:
        return term
    if not term.args:
        assert isinstance(term, Region)
        regions.append(shift_in(term, -depth))
        return ERASED  # type: ignore[return-value]
    depth += type(term) is Binder
    return term.family[tuple([split(arg, regions, depth) for arg in term.args])]


def erased(term: T) -> T:
    return split(term, [])


def rename(term: T, regions: list[Region], depth: int = 0) -> T:
    """Puts `regions[i]` for variable `i`."""
    if not term.flags & HAS_REGION_VAR:
        return term
    if type(term) is RegionVar:
        region = regions[term.head]
        return shift_in(region, depth) if region.escape else region  # type: ignore[no-any-return]
    depth += type(term) is Binder
    return term.with_args(tuple([rename(arg, regions, depth) for arg in term.args]))


def variables_in(term: Term) -> tuple[int, ...]:
    if type(term) is RegionVar:
        return (term.index,)
    found: tuple[int, ...] = ()
    for arg in term.args:
        if type(arg) is RegionVar:
            found += (arg.index,)
        elif arg.flags & HAS_REGION_VAR:
            found += variables_in(arg)
    return found
