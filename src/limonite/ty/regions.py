"""Regions (lifetimes).

Invariant: after type checking, and in everything that code generation sees, a region is either
`ERASED` or bound by a binder within the same term.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.ty.term import (
    HAS_ERASED_REGION,
    HAS_ERROR,
    HAS_FREE_REGION,
    HAS_REGION_INFER,
    HAS_REGION_PARAM,
    HAS_REGION_PLACEHOLDER,
    HAS_REGION_VAR,
    Term,
    intern,
)


class Region(Term):
    __slots__ = ()


class StaticRegion(Region):
    __slots__ = ()
    own_flags = HAS_FREE_REGION


class ErasedRegion(Region):
    __slots__ = ()
    own_flags = HAS_ERASED_REGION


class ErrorRegion(Region):
    __slots__ = ()
    own_flags = HAS_ERROR | HAS_FREE_REGION


class EarlyRegion(Region):
    """A lifetime parameter that generic arguments supply."""

    __slots__ = ("index", "name")
    own_flags = HAS_REGION_PARAM | HAS_FREE_REGION
    index: int
    name: str

    def __new__(cls, index: int, name: str) -> EarlyRegion:
        return intern(cls, (index, name), ())

    def _unpack(self) -> None:
        self.index, self.name = self.head


class BoundRegion(Region):
    """Region `var` of the binder `depth` levels out; 0 is the nearest."""

    __slots__ = ("depth", "var")
    depth: int
    var: int

    def __new__(cls, depth: int, var: int) -> BoundRegion:
        return intern(cls, (depth, var), ())

    def _unpack(self) -> None:
        self.depth, self.var = self.head
        self.escape = self.depth + 1


class LateRegion(Region):
    """Late-bound region `var` of the function or closure `scope`, seen from inside it."""

    __slots__ = ("scope", "var")
    own_flags = HAS_FREE_REGION
    scope: DefId
    var: int

    def __new__(cls, scope: DefId, var: int) -> LateRegion:
        return intern(cls, (scope, var), ())

    def _unpack(self) -> None:
        self.scope, self.var = self.head


class RegionVar(Region):
    """One whose value follows from outlives constraints. To the solver it is just some region."""

    __slots__ = ("index",)
    own_flags = HAS_REGION_VAR | HAS_FREE_REGION
    index: int

    def __new__(cls, index: int) -> RegionVar:
        return intern(cls, index, ())

    def _unpack(self) -> None:
        self.index = self.head


class InferRegion(Region):
    """One that the solver chooses by unification, as it does a type variable."""

    __slots__ = ("index",)
    own_flags = HAS_REGION_INFER | HAS_FREE_REGION
    index: int

    def __new__(cls, index: int) -> InferRegion:
        return intern(cls, index, ())

    def _unpack(self) -> None:
        self.index = self.head


class PlaceholderRegion(Region):
    """A bound region while its binder is being proved for all regions.

    `universe` is how many binders are open, that one included.
    """

    __slots__ = ("index", "universe")
    own_flags = HAS_REGION_PLACEHOLDER | HAS_FREE_REGION
    universe: int
    index: int

    def __new__(cls, universe: int, index: int) -> PlaceholderRegion:
        return intern(cls, (universe, index), ())

    def _unpack(self) -> None:
        self.universe, self.index = self.head


STATIC = intern(StaticRegion, None, ())
ERASED = intern(ErasedRegion, None, ())
ERROR_REGION = intern(ErrorRegion, None, ())
