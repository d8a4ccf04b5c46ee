"""Rebuilding terms: substitution, binders and regions.

Invariant: each function tests a term's flags first, and returns the same object when nothing in
it changes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import cast

from limonite.base.ids import DefId
from limonite.ty.regions import ERASED, ERROR_REGION, BoundRegion, EarlyRegion, LateRegion, Region
from limonite.ty.term import HAS_ERASED_REGION, HAS_FREE_REGION, HAS_PARAM, Args, Binder, T, Term


def subst(term: T, args: Args) -> T:
    """Replaces each generic parameter by the argument at its index."""
    if not term.flags & HAS_PARAM:
        return term
    children = term.args
    if not children:
        return args[term.head[0]]  # type: ignore[no-any-return]
    if type(term) is Binder:
        args = tuple([shift_in(arg, 1) if arg.escape else arg for arg in args])
    new = []
    for child in children:
        if child.flags & HAS_PARAM:
            child = subst(child, args) if child.args else args[child.head[0]]
        new.append(child)
    return term.family[tuple(new)]


def subst_all(terms: tuple[T, ...], args: Args) -> tuple[T, ...]:
    return tuple([subst(term, args) if term.flags & HAS_PARAM else term for term in terms])


def replace(term: T, mask: int, replacement: Callable[[Term], Term | None]) -> T:
    """Top-down, within the parts that have a flag of `mask`. None means "look inside"."""
    if not term.flags & mask:
        return term
    found = replacement(term)
    if found is not None:
        return cast(T, found)
    return term.with_args(tuple([replace(child, mask, replacement) for child in term.args]))


def walk(term: Term, mask: int = 0) -> list[Term]:
    """`term` and its parts, each once, in preorder; with `mask`, those that have such a flag."""
    seen: dict[Term, None] = {}
    pending = [term]
    while pending:
        current = pending.pop()
        if current not in seen and (not mask or current.flags & mask):
            seen[current] = None
            pending.extend(current.args[::-1])
    return list(seen)


def erase_regions(term: T) -> T:
    """Erases free regions. Bound ones stay, since they tell types apart, and so does the error
    region, which keeps one mistake from causing further reports."""
    if not term.flags & HAS_FREE_REGION:
        return term
    if not term.args:
        return term if term is ERROR_REGION else ERASED  # type: ignore[return-value]
    return term.with_args(tuple([erase_regions(child) for child in term.args]))


_NAMED_ERASED: dict[Term, Term] = {}


def erase_named(term: T) -> T:
    """Erases the free regions that are not parameters, such as `'static`."""
    if not term.flags & HAS_FREE_REGION:
        return term
    found = _NAMED_ERASED.get(term)
    if found is None:
        if term.args:
            found = term.with_args(tuple([erase_named(arg) for arg in term.args]))
        else:
            found = term if type(term) is EarlyRegion else ERASED
        _NAMED_ERASED[term] = found
    return cast(T, found)


def bind_erased(term: T) -> Binder[T]:
    """`for<'a, 'b, ...> term`, with a region of its own in place of each erased one."""
    numbers = count()

    def fill(part: Term, depth: int) -> Term:
        if not part.flags & HAS_ERASED_REGION:
            return part
        if not part.args:
            return BoundRegion(depth, next(numbers))
        depth += type(part) is Binder
        return part.with_args(tuple([fill(arg, depth) for arg in part.args]))

    value = cast(T, fill(term, 0))
    return Binder(value, next(numbers))


def map_escaping(term: T, change: Callable[[BoundRegion, int], Region], depth: int = 0) -> T:
    """Replaces the regions bound outside `term`; `change` also gets the binders passed so far."""
    if term.escape <= depth:
        return term
    if isinstance(term, BoundRegion):
        return cast(T, change(term, depth))
    inner = depth + 1 if type(term) is Binder else depth
    return term.with_args(tuple([map_escaping(child, change, inner) for child in term.args]))


def shift_in(term: T, amount: int) -> T:
    """Prepares `term` to be put under `amount` more binders; negative, under fewer."""
    if not term.escape or not amount:
        return term
    return map_escaping(term, lambda region, _: BoundRegion(region.depth + amount, region.var))


def instantiate(binder: Binder[T], regions: Sequence[Region]) -> T:
    """Removes the binder, putting `regions[var]` for each region that it declares."""
    value = binder.value
    if not value.escape:
        return value

    def change(region: BoundRegion, depth: int) -> Region:
        if region.depth == depth:
            return shift_in(regions[region.var], depth)
        return BoundRegion(region.depth - 1, region.var)

    return map_escaping(value, change)


def instantiate_erased(binder: Binder[T]) -> T:
    return instantiate(binder, (ERASED,) * binder.count)


def liberate(binder: Binder[T], scope: DefId) -> T:
    """A signature as the body of `scope` sees it."""
    return instantiate(binder, [LateRegion(scope, var) for var in range(binder.count)])


def anonymize(binder: Binder[T]) -> Binder[T]:
    """Numbers the binder's regions in order of appearance, and drops the unused ones."""
    if not binder.count:
        return binder
    numbers: dict[int, int] = {}

    def change(region: BoundRegion, depth: int) -> Region:
        if region.depth != depth:
            return region
        return BoundRegion(depth, numbers.setdefault(region.var, len(numbers)))

    value = map_escaping(binder.value, change)
    return Binder(value, len(numbers))
