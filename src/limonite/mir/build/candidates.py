"""Patterns, flattened for matching: what is left to test, and what to bind when nothing is.

Invariant: a candidate's pairs are all refutable, with its or-patterns last. A pair is never
changed, so alternatives and copies of a candidate can share it.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefKind
from limonite.mir import nodes as mir
from limonite.mir.build.context import Builder
from limonite.mir.nodes import BlockId, Place
from limonite.thir import nodes as thir
from limonite.thir.scalars import ordinal_limits, ordinal_range
from limonite.ty import types as t
from limonite.ty.queries import adt_def


class Pair(Struct, frozen=True, eq=False):
    """`place` must pass the outermost test of `pattern`; then `inner` must match as well."""

    place: Place
    pattern: thir.Pat
    inner: list[Pair]
    alternatives: list[Flat] | None = None  # for an or-pattern


class Binding(Struct, frozen=True, eq=False):
    """`pattern` binds `place`, or ascribes a type to it."""

    place: Place
    pattern: thir.BindingPat | thir.AscribedPat


class Flat(Struct, frozen=True, eq=False):
    pairs: list[Pair]
    # In order. An or-pattern's pair stands for the bindings of whichever alternative matches.
    bindings: list[Binding | Pair]


class Candidate:
    """An arm, or an alternative within one."""

    __slots__ = ("bindings", "children", "entry", "guarded", "matched", "origin", "pairs", "rest")

    def __init__(self, flat: Flat, guarded: bool, origin: Pair | None = None) -> None:
        self.pairs = flat.pairs.copy()
        self.bindings = flat.bindings
        self.guarded = guarded
        self.origin = origin  # the or-pattern that this is an alternative of
        self.children: list[Candidate] = []  # once an or-pattern has been expanded
        self.entry: BlockId | None = None  # where it is first considered
        self.matched: BlockId = -1  # where all its tests have passed
        self.rest: BlockId = -1  # where to go on if its guard then fails

    @property
    def starts_with_alternatives(self) -> bool:
        return bool(self.pairs) and self.pairs[0].alternatives is not None

    def leaves(self) -> list[Candidate]:
        if not self.children:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]


def sort_pairs(pairs: list[Pair]) -> None:
    if len(pairs) > 1:
        pairs.sort(key=lambda pair: pair.alternatives is not None)


def flatten(cx: Builder, place: Place, pattern: thir.Pat) -> Flat:
    flat = Flat([], [])
    _flatten(cx, place, pattern, flat.pairs, flat.bindings)
    sort_pairs(flat.pairs)
    return flat


def _flatten(
    cx: Builder, place: Place, pattern: thir.Pat, pairs: list[Pair], bindings: list[Binding | Pair]
) -> None:
    ty = pattern.ty
    if type(pattern) is thir.BindingPat or type(pattern) is thir.AscribedPat:
        # In `whole @ part`, the part is bound first, as binding the whole may move it.
        if pattern.subpattern is not None:
            _flatten(cx, place, pattern.subpattern, pairs, bindings)
        bindings.append(Binding(place, pattern))
    elif type(pattern) is thir.FieldsPat:
        base = place
        if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
            base = place.project(mir.Downcast(pattern.variant))
            if _is_tested(cx, ty):
                pairs.append(Pair(place, pattern, []))
                pairs = pairs[-1].inner
        for index, field in pattern.fields:
            if type(field) is not thir.WildPat:
                _flatten(cx, base.field(index, field.ty), field, pairs, bindings)
    elif type(pattern) is thir.DerefPat:
        _flatten(cx, place.deref(), pattern.subpattern, pairs, bindings)
    elif type(pattern) is thir.ConstPat:
        pairs.append(Pair(place, pattern, []))
    elif type(pattern) is thir.RangePat:
        covered = ordinal_range(pattern.low, pattern.high, pattern.inclusive, ty)
        if type(ty) is t.Float or covered != ordinal_limits(ty):
            pairs.append(Pair(place, pattern, []))
    elif type(pattern) is thir.SlicePat:
        if type(ty) is t.Slice and (pattern.before or pattern.after or pattern.rest is None):
            pairs.append(Pair(place, pattern, []))
            pairs = pairs[-1].inner
        for step, element in _elements(pattern):
            _flatten(cx, place.project(step), element, pairs, bindings)
    elif type(pattern) is thir.OrPat:
        alternatives = [flatten(cx, place, each) for each in pattern.alternatives]
        pairs.append(Pair(place, pattern, [], alternatives))
        if any([each.bindings for each in alternatives]):
            bindings.append(pairs[-1])


def _is_tested(cx: Builder, enum: t.Adt) -> bool:
    adt = adt_def(cx.db, enum.def_id)
    # A `#[non_exhaustive]` enum is read in its own crate too, so a match means the same anywhere.
    return len(adt.variants) > 1 or adt.non_exhaustive


def _elements(pattern: thir.SlicePat) -> list[tuple[mir.Projection, thir.Pat]]:
    before, after = len(pattern.before), len(pattern.after)
    length = t.known_length(pattern.ty.length) if type(pattern.ty) is t.Array else None
    least = before + after if length is None else length
    found: list[tuple[mir.Projection, thir.Pat]] = [
        (mir.ConstantIndex(index, least, False), element)
        for index, element in enumerate(pattern.before)
    ]
    if pattern.rest is not None:
        end = after if length is None else length - after
        found.append((mir.Subslice(before, end, length is None), pattern.rest))
    for index, element in enumerate(pattern.after):
        offset = after - index if length is None else length - after + index
        found.append((mir.ConstantIndex(offset, least, length is None), element))
    return found


def leaf_bindings(candidate: Candidate) -> list[tuple[Candidate, list[Binding]]]:
    """Each way for `candidate` to match, with what it binds."""
    found: list[tuple[Candidate, list[Binding]]] = []
    chosen: dict[Pair | None, Candidate] = {}

    def expand(entries: list[Binding | Pair]) -> list[Binding]:
        bindings = []
        for entry in entries:
            if isinstance(entry, Binding):
                bindings.append(entry)
            else:
                bindings += expand(chosen[entry].bindings)
        return bindings

    def visit(current: Candidate) -> None:
        chosen[current.origin] = current
        for child in current.children:
            visit(child)
        if not current.children:
            found.append((current, expand(candidate.bindings)))

    visit(candidate)
    return found
