"""A set of outlives constraints, and summaries that let the work of making them be reused.

Invariant: which impl or where clause proves a goal never depends on its free regions. So what a
goal requires of its regions is worked out once for its erased form, with a variable for each, and
that summary is then renamed for every use.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import NO_SPAN, Span
from limonite.borrowck.regions import terms
from limonite.borrowck.regions.api import Category
from limonite.query import Db, query
from limonite.traits.clauses import by_subject
from limonite.traits.elaborate import elaborate
from limonite.traits.select import global_part
from limonite.ty.predicates import Clause, ParamEnv
from limonite.ty.queries import param_env, predicates_of
from limonite.ty.regions import ERASED, ERROR_REGION, STATIC, Region, RegionVar
from limonite.ty.term import HAS_TY_PARAM, T, Term
from limonite.ty.types import Opaque


class Reason(Struct, frozen=True, eq=False, gc=False):
    category: Category
    span: Span
    from_closure: bool = False
    proves_trait: bool = False  # though its category is not `PREDICATE`


NO_REASON = Reason(Category.INTERNAL, NO_SPAN)


class Origin(Enum):
    """The rule, perhaps deep in a proof, that asked for a constraint. It picks an error's code."""

    TYPE_BOUND = auto()
    REGION_BOUND = auto()
    CHOICE = auto()  # no one region fits a lifetime parameter that was left to be inferred
    ALIAS_ARGUMENT = auto()
    ALIAS_VALUE = auto()


class Summary(Struct, frozen=True, eq=False, gc=False):
    """Its first variables stand for the regions of its key; `universes` describes the others."""

    universes: tuple[tuple[int, bool], ...] = ()  # each one's universe, and if it is a placeholder
    outlives: tuple[tuple[Term, Region, Origin | None], ...] = ()
    value: Term | None = None


_UNFINISHED = Summary()  # what a cycle gets

OpaqueUse = tuple[Opaque, Term, Reason]  # with its hidden type
Rule = Callable[["Constraints", Any], Term | None]
Summaries = dict[tuple[Rule, Term], Summary]


class Assumptions:
    """What is assumed inside an item, with its regions."""

    def __init__(self, db: Db, env: ParamEnv, written: list[Clause]) -> None:
        self.db = db
        self.env = env
        self.clauses = elaborate(db, written)
        self.by_subject = by_subject(self.clauses)
        self.summaries: Summaries = {}
        # Without a type parameter, a goal is the same in every item that assumes nothing of it.
        self.general = self.summaries if global_part(db, env).clauses else db.state(_summaries)


def _summaries(db: Db) -> Summaries:
    return {}


@query
def assumptions_of(db: Db, item: DefId) -> Assumptions:
    return Assumptions(db, param_env(db, item), list(predicates_of(db, item)))


class Constraints:
    def __init__(self, assumptions: Assumptions, defining: frozenset[DefId] = frozenset()) -> None:
        self.db = assumptions.db
        self.env = assumptions.env
        self.assumptions = assumptions
        self.universes: list[int] = []  # by variable
        self.placeholders: set[int] = set()
        self.universe = 0  # that of new variables
        self.universe_count = 0
        # A region, a type parameter or an alias; and the region that it must outlive.
        self.outlives: list[tuple[Term, Region, Reason]] = []
        self.reason = NO_REASON  # of the constraints being added
        self.origins: dict[tuple[Term, Term], Origin] = {}
        self.defining = defining
        self.opaque_uses: list[OpaqueUse] = []
        self.annotations: set[object] = set()  # those of the user's that have been checked
        # By annotation, the holes that it repeats: each binding of its pattern sees the same.
        self.repeated_holes: dict[Term, dict[Term, Term]] = {}

    def new_region(self) -> Region:
        index = len(self.universes)
        self.universes.append(self.universe)
        found: Region | None = RegionVar.table.get((index, ()))
        return found or RegionVar(index)

    def fresh(self, term: T) -> T:
        return terms.fill(term, self.new_region)

    def enter_forall(self, count: int) -> list[Region]:
        """Opens a universe of `count` placeholders. The caller puts `universe` back."""
        self.universe_count += 1
        self.universe = self.universe_count
        self.placeholders.update(range(len(self.universes), len(self.universes) + count))
        return [self.new_region() for _ in range(count)]

    def require_region(self, longer: Term, shorter: Region) -> None:
        if longer is shorter or longer is STATIC or longer.escape or shorter.escape:
            return
        if longer not in _UNKNOWN and shorter not in _UNKNOWN:
            self.outlives.append((longer, shorter, self.reason))

    def require(self, term: Term, region: Region) -> None:
        """`term` is a normalised type, or a region."""
        found: list[Term] = []
        terms.components(self.db, term, found)
        for component in found:
            self.require_region(component, region)

    def attribute(self, first: int, origin: Origin) -> None:
        """Says where the constraints from number `first` on come from."""
        for longer, shorter, _ in self.outlives[first:]:
            self.origins.setdefault((longer, shorter), origin)

    def apply(self, rule: Rule, term: Term) -> Any:
        """Does what `rule(self, term)` would, through its summary. None inside a cycle."""
        regions: list[Region] = []
        key = (rule, terms.split(term, regions))
        assumptions = self.assumptions
        known = assumptions.summaries if term.flags & HAS_TY_PARAM else assumptions.general
        summary = known.get(key)
        if summary is None:
            known[key] = _UNFINISHED
            summary = known[key] = _summarize(assumptions, *key)
        if summary.universes:
            self._add_variables(summary, regions, bool(term.escape))
        for longer, shorter, origin in summary.outlives:
            longer, shorter = terms.rename(longer, regions), terms.rename(shorter, regions)
            self.require_region(longer, shorter)
            if origin is not None:
                self.origins.setdefault((longer, shorter), origin)
        return None if summary.value is None else terms.rename(summary.value, regions)

    def _add_variables(self, summary: Summary, regions: list[Region], under_binder: bool) -> None:
        if under_binder:  # a variable here could not stand for one of the binder's regions
            regions += [ERASED] * len(summary.universes)
            return
        outer, base = self.universe, self.universe_count
        for universe, is_placeholder in summary.universes:
            self.universe = base + universe if universe else outer
            self.universe_count = max(self.universe_count, self.universe)
            if is_placeholder:
                self.placeholders.add(len(self.universes))
            regions.append(self.new_region())
        self.universe = outer


_UNKNOWN = frozenset({ERASED, ERROR_REGION})


def _summarize(assumptions: Assumptions, rule: Rule, key: Term) -> Summary:
    scratch = Constraints(assumptions)
    term = scratch.fresh(key)
    inputs = len(scratch.universes)
    value = rule(scratch, term)
    pairs = dict.fromkeys([(longer, shorter) for longer, shorter, _ in scratch.outlives])
    outlives = tuple([(*pair, scratch.origins.get(pair)) for pair in pairs])
    if not outlives and value is None:
        return Summary()
    others = range(inputs, len(scratch.universes))
    universes = [(scratch.universes[index], index in scratch.placeholders) for index in others]
    return Summary(tuple(universes), outlives, value)
