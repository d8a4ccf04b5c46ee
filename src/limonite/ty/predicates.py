"""Predicates: what a where clause states and what the solver proves.

Invariant: a `Clause` is wrapped in a `Binder` only when it mentions a region that the binder
declares. `bind` keeps that true, and `unbind` reads either form.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.base.ids import CrateId, DefId
from limonite.ty.regions import Region
from limonite.ty.term import HAS_TY_PARAM, Args, Binder, Term, intern, parts
from limonite.ty.types import Param, Projection, Ty


class Predicate(Term):
    __slots__ = ()


class TraitRef(Predicate):
    """`args[0]: Trait<args[1:]>`. It names a trait's instance, and claims that it holds."""

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> TraitRef:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head

    @property
    def self_ty(self) -> Ty:
        return self.args[0]  # type: ignore[return-value]


class ProjectionPredicate(Predicate):
    """`Projection(def_id, alias_args) == term`. Folding cannot normalise the left side away."""

    __slots__ = ("alias_args", "def_id", "term")
    def_id: DefId
    alias_args: Args
    term: Ty

    def __new__(cls, def_id: DefId, alias_args: Args, term: Ty) -> ProjectionPredicate:
        return intern(cls, def_id, (*alias_args, term))

    def _unpack(self) -> None:
        self.def_id = self.head
        self.alias_args = self.args[:-1]
        self.term = parts(self)[-1]

    @property
    def alias(self) -> Projection:
        return Projection(self.def_id, self.alias_args)

    @property
    def self_ty(self) -> Ty:
        return self.args[0]  # type: ignore[return-value]


class TypeOutlives(Predicate):
    __slots__ = ("region", "ty")
    ty: Ty
    region: Region

    def __new__(cls, ty: Ty, region: Region) -> TypeOutlives:
        return intern(cls, None, (ty, region))

    def _unpack(self) -> None:
        self.ty, self.region = parts(self)


class RegionOutlives(Predicate):
    __slots__ = ("longer", "shorter")
    longer: Region
    shorter: Region

    def __new__(cls, longer: Region, shorter: Region) -> RegionOutlives:
        return intern(cls, None, (longer, shorter))

    def _unpack(self) -> None:
        self.longer, self.shorter = parts(self)


class WellFormed(Predicate):
    __slots__ = ("term",)
    term: Term

    def __new__(cls, term: Term) -> WellFormed:
        return intern(cls, None, (term,))

    def _unpack(self) -> None:
        self.term = parts(self)[0]


class DynCompatible(Predicate):
    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId) -> DynCompatible:
        return intern(cls, def_id, ())

    def _unpack(self) -> None:
        self.def_id = self.head


class Subtype(Predicate):
    """Relates two type variables once either is known, or two terms that are found to differ."""

    __slots__ = ("sub", "sup")
    sub: Term
    sup: Term

    def __new__(cls, sub: Term, sup: Term) -> Subtype:
        return intern(cls, None, (sub, sup))

    def _unpack(self) -> None:
        self.sub, self.sup = parts(self)


class Coerces(Predicate):
    """Like `Subtype`, for a coercion between two type variables."""

    __slots__ = ("source", "target")
    source: Ty
    target: Ty

    def __new__(cls, source: Ty, target: Ty) -> Coerces:
        return intern(cls, None, (source, target))

    def _unpack(self) -> None:
        self.source, self.target = parts(self)


Clause = Predicate | Binder[Predicate]


def bind(predicate: Predicate, count: int) -> Clause:
    """`predicate` was built as if under a binder of `count` regions."""
    return Binder(predicate, count) if predicate.escape else predicate


def unbind(clause: Clause) -> Predicate:
    """The predicate itself; the binder's regions, if any, escape from it."""
    return clause.value if isinstance(clause, Binder) else clause


def bound_count(clause: Clause) -> int:
    return clause.count if isinstance(clause, Binder) else 0


class Mode(IntEnum):
    """What the solver sees of a program."""

    TYPES = 0  # regions are erased
    REGIONS = 1  # a proof comes with what it needs of regions
    REVEALED = 2  # regions are erased, and opaque types are their hidden types


class ParamEnv(Term):
    """What may be assumed: elaborated, normalised trait and projection clauses.

    With regions erased, a clause stands twice if it was written for two different regions.
    `view` is the crate whose dependencies' impls are the only ones seen; None sees them all.
    """

    __slots__ = ("clauses", "facts", "keeps_regions", "mode", "reveal", "view")
    clauses: tuple[Clause, ...]
    # Bounds on parameters, like `T: Clone`, that are the one way to prove themselves: without a
    # region or an alias, no other clause can say the same, and there is nothing to normalise.
    facts: frozenset[Clause]
    mode: Mode
    view: CrateId | None
    keeps_regions: bool
    reveal: bool

    def __new__(cls, clauses: tuple[Clause, ...], mode: Mode, view: CrateId | None) -> ParamEnv:
        return intern(cls, (mode, view), clauses)

    def _unpack(self) -> None:
        self.mode, self.view = self.head
        self.keeps_regions = self.mode is Mode.REGIONS
        self.reveal = self.mode is Mode.REVEALED
        self.clauses = parts(self)
        self.facts = frozenset(filter(_is_plain_bound, self.clauses))


def _is_plain_bound(clause: Clause) -> bool:
    is_on_parameter = type(clause) is TraitRef and type(clause.args[0]) is Param
    return is_on_parameter and clause.flags == HAS_TY_PARAM


EMPTY_ENV = ParamEnv((), Mode.TYPES, None)
MONO_ENV = ParamEnv((), Mode.REVEALED, None)  # for code with no generic parameter left
