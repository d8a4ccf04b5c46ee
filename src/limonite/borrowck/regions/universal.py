"""The regions that a body does not choose, and what is known of them.

Invariant: a region is external to a closure if its creator chooses it. What the closure's body
needs of external regions is not checked there, but passed to the creator.
"""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions import goals, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.query import Db
from limonite.traits.outlives import implied_components, requirements
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.predicates import unbind
from limonite.ty.regions import STATIC, LateRegion, Region
from limonite.ty.term import Term, parts

STATIC_INDEX = 0

Equality = Callable[[Region, Region], bool]


class TypeBound(Struct, frozen=True, gc=False):
    """That a parameter or alias outlives `region`. A `for<'a>` clause leaves its regions bound."""

    subject_regions: tuple[Region, ...]
    region: Region

    def applied(self, regions: list[Region], same: Equality) -> Region | None:
        """What the subject outlives, when it has these regions; None if this is about others."""
        chosen: dict[Region, Region] = {}
        for written, actual in zip(self.subject_regions, regions):
            if not same(chosen.setdefault(written, actual) if written.escape else written, actual):
                return None
        return chosen.get(self.region, STATIC) if self.region.escape else self.region


class UniversalRegions:
    """Each has an index; a set of them is a bit mask."""

    def __init__(self) -> None:
        self.regions: list[Region] = []
        self.index: dict[Term, int] = {}
        self.local = 0  # those that are neither external nor `'static`
        self.outlived: list[int] = []  # by index: the regions that it is known to outlive
        self.type_bounds: dict[Term, list[TypeBound]] = {}  # by erased parameter or alias
        self.add(STATIC, False)

    def add(self, region: Region, is_local: bool) -> None:
        if region not in self.index:
            bit = 1 << len(self.regions)
            self.index[region] = len(self.regions)
            self.regions.append(region)
            self.outlived.append(-1 if region is STATIC else bit)
            self.local |= bit * is_local

    def add_parameters(self, db: Db, item: DefId, is_local: bool, late_only: bool = False) -> None:
        generics = queries.generics_of(db, item)
        for arg in () if late_only else generics.identity:
            if isinstance(arg, Region):
                self.add(arg, is_local)
        for var in range(len(generics.late_bound)):
            self.add(LateRegion(item, var), is_local)

    def outlives(self, longer: int, shorter: int) -> bool:
        return bool(self.outlived[longer] >> shorter & 1)

    def are_equal(self, a: int | None, b: int | None) -> bool:
        return a is not None and b is not None and self.outlives(a, b) and self.outlives(b, a)

    def assume(self, cx: Constraints, longer: Term, shorter: Region) -> None:
        if shorter not in self.index:
            return
        found: list[Term] = []
        implied_components(cx.db, longer, found)
        for part in found:
            if not isinstance(part, Region):
                self._bound_type(part, shorter)
            elif part in self.index:
                bit, gained = 1 << self.index[part], self.outlived[self.index[shorter]]
                self.outlived = [each | gained if each & bit else each for each in self.outlived]

    def _bound_type(self, subject: Term, region: Region) -> None:
        regions: list[Region] = []
        bounds = self.type_bounds.setdefault(terms.split(subject, regions), [])
        bounds.append(TypeBound(tuple(regions), region))

    def assume_where_clauses(self, cx: Constraints) -> None:
        for clause in cx.assumptions.outlives:
            longer, shorter = parts(unbind(clause))
            if type(longer) in (t.Param, t.Projection, t.Opaque):
                self._bound_type(longer, shorter)
            elif not shorter.escape:
                self.assume(cx, longer, shorter)

    def assume_well_formed(self, cx: Constraints, term: Term) -> None:
        """The implied bounds of a type that the caller has shown to exist."""
        for form in dict.fromkeys((term, goals.normalize(cx, term))):
            self.assume_as_written(cx, form)

    def assume_as_written(self, cx: Constraints, term: Term) -> None:
        for longer, shorter in requirements(cx.db, term):
            self.assume(cx, goals.normalize(cx, longer), shorter)

    def assume_signature(self, cx: Constraints, item: DefId) -> None:
        """Once it is normalised. Only a body may also assume what normalises away."""
        db = cx.db
        if item.kind is DefKind.FN or item.kind is DefKind.ASSOC_FN:
            signature = queries.liberated_signature(db, item)
            self.assume_as_written(cx, goals.normalize(cx, signature))
        impl = item if item.kind is DefKind.IMPL else item.container
        if impl.kind is DefKind.IMPL and item.kind is not DefKind.ANON_CONST:
            header = queries.impl_header(db, impl)
            self.assume_well_formed(cx, goals.normalize(cx, header.trait_ref or header.self_ty))
        elif item.kind in (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION):
            self.assume_well_formed(cx, t.Adt(item, queries.generics_of(db, item).identity))

    def external_bounds(self, index: int, above: bool) -> list[int]:
        """The nearest regions that are not local, among those that outlive it or that it does."""
        if not self.local >> index & 1:
            return [index]

        def ordered(near: int, far: int) -> bool:
            return self.outlives(far, near) if above else self.outlives(near, far)

        found = [
            each
            for each in range(len(self.regions))
            if not self.local >> each & 1 and ordered(index, each)
        ]
        return [
            each
            for each in found
            if not any(ordered(other, each) and not ordered(each, other) for other in found)
        ]
