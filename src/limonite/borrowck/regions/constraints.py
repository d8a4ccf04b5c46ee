"""A set of outlives constraints, and summaries that let the work of making them be reused.

Invariant: which impl or where clause proves a goal never depends on its free regions. So what a
call or other use of an item requires of regions is worked out once for its erased form, with a
variable for each, and that summary is then renamed for every use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import NO_SPAN, Span
from limonite.borrowck.regions import terms
from limonite.borrowck.regions.api import Category
from limonite.query import Db, query
from limonite.traits.clauses import is_outlives
from limonite.traits.constraints import Origin
from limonite.traits.elaborate import elaborate
from limonite.traits.environment import (
    assumes_as_its_impl,
    region_env,
    region_environment_of,
    try_normalize,
)
from limonite.traits.outlives import components
from limonite.traits.search import tables_of
from limonite.traits.select import global_part
from limonite.ty.predicates import Clause, ParamEnv
from limonite.ty.queries import predicates_of
from limonite.ty.regions import STATIC, Region, RegionVar
from limonite.ty.term import HAS_ERASED_REGION, HAS_ERROR, HAS_TY_PARAM, T, Term
from limonite.ty.types import Opaque


class Reason(Struct, frozen=True, eq=False, gc=False):
    category: Category
    span: Span
    from_closure: bool = False
    proves_trait: bool = False  # though its category is not `PREDICATE`


NO_REASON = Reason(Category.INTERNAL, NO_SPAN)


class Summary(Struct, frozen=True, eq=False, gc=False):
    """Its first variables stand for the regions of its key; `universes` describes the others."""

    universes: tuple[tuple[int, bool], ...] = ()  # each one's universe, and if it is a placeholder
    outlives: tuple[tuple[Term, Region, Origin | None], ...] = ()
    value: Term | None = None


OpaqueUse = tuple[Opaque, Term, Reason]  # with its hidden type
Rule = Callable[["Constraints", Any], Term | None]
Summaries = dict[tuple[Rule, Term], Summary]


class Assumptions:
    """What is assumed inside an item, with its regions."""

    def __init__(self, db: Db, env: ParamEnv, written: Iterable[Clause]) -> None:
        self.db = db
        self.env = env
        self.tables = tables_of(db, env.view)
        bounds = [clause for clause in elaborate(db, written) if is_outlives(clause)]
        self.outlives = [try_normalize(db, env, clause) for clause in bounds]
        self.summaries = _summaries(db, env)
        # Without a type parameter, a goal is the same in every item that assumes nothing of it.
        self.general = _summaries(db, global_part(db, env))


@query
def _summaries(db: Db, env: ParamEnv) -> Summaries:
    return {}


@query
def assumptions_of(db: Db, item: DefId) -> Assumptions:
    if assumes_as_its_impl(db, item):
        return assumptions_of(db, item.container)
    return Assumptions(db, region_env(db, item), predicates_of(db, item))


def assuming(db: Db, item: DefId, written: list[Clause]) -> Assumptions:
    """These clauses, in place of the item's own."""
    return Assumptions(db, region_environment_of(db, item, written), written)


class Constraints:
    def __init__(self, assumptions: Assumptions, defining: frozenset[DefId] = frozenset()) -> None:
        self.db = assumptions.db
        self.env = assumptions.env
        self.assumptions = assumptions
        self.variables: list[Region] = []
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
        self.unproved: list[tuple[Clause, Reason]] = []  # each is an error
        # The user's annotations that have been checked, with what stands in their holes.
        self.annotations: dict[object, dict[Term, Term]] = {}

    def new_region(self) -> Region:
        index = len(self.universes)
        self.universes.append(self.universe)
        variable: Region = RegionVar.families[index][()]
        self.variables.append(variable)
        return variable

    def fresh(self, term: T) -> T:
        return terms.fill(term, self.new_region)

    def enter_forall(self, count: int) -> list[Region]:
        """Opens a universe of `count` placeholders. The caller puts `universe` back."""
        self.universe_count += 1
        self.universe = self.universe_count
        self.placeholders.update(range(len(self.universes), len(self.universes) + count))
        return [self.new_region() for _ in range(count)]

    def require_region(self, longer: Term, shorter: Region) -> None:
        if longer is shorter or longer is STATIC:
            return
        flags = longer.flags | shorter.flags
        if not flags & HAS_ERROR:
            is_known = not (flags & HAS_ERASED_REGION or longer.escape or shorter.escape)
            assert is_known, f"{self.reason.span}: an unknown region in `{longer!r}: {shorter!r}`"
            self.outlives.append((longer, shorter, self.reason))

    def require(self, term: Term, region: Region) -> None:
        """`term` is a normalised type, or a region."""
        if isinstance(term, Region):
            self.require_region(term, region)
            return
        found: list[Term] = []
        components(self.db, term, found)
        for component in found:
            self.require_region(component, region)

    def apply(self, rule: Rule, term: Term) -> Any:
        """Does what `rule(self, term)` would, through its summary if it can have one."""
        regions: list[Region] = []
        key = (rule, terms.split(term, regions))
        assumptions = self.assumptions
        known = assumptions.summaries if term.flags & HAS_TY_PARAM else assumptions.general
        summary = known.get(key)
        if summary is None:
            summary = _summarize(Constraints(assumptions, self.defining), *key)
            if summary is None:
                return rule(self, term)
            known[key] = summary
        if summary.universes:
            regions += self.add_variables(summary.universes)
        for longer, shorter, origin in summary.outlives:
            longer, shorter = terms.rename(longer, regions), terms.rename(shorter, regions)
            self.require_region(longer, shorter)
            if origin is not None:
                self.origins.setdefault((longer, shorter), origin)
        return None if summary.value is None else terms.rename(summary.value, regions)

    def add_variables(self, wanted: Iterable[tuple[int, bool]]) -> list[Region]:
        """One for each universe, counted from the present one, and whether it is a placeholder."""
        outer, base = self.universe, self.universe_count
        regions = []
        for universe, is_placeholder in wanted:
            self.universe = base + universe if universe else outer
            self.universe_count = max(self.universe_count, self.universe)
            if is_placeholder:
                self.placeholders.add(len(self.universes))
            regions.append(self.new_region())
        self.universe = outer
        return regions


def _summarize(scratch: Constraints, rule: Rule, key: Term) -> Summary | None:
    """None if the rule fails, or defines an opaque type: that belongs to one place in one body."""
    term = scratch.fresh(key)
    inputs, mark = len(scratch.universes), scratch.db.error_mark()
    value = rule(scratch, term)
    if scratch.unproved or scratch.opaque_uses or scratch.db.failed_since(mark):
        return None
    pairs = dict.fromkeys([(longer, shorter) for longer, shorter, _ in scratch.outlives])
    outlives = tuple([(*pair, scratch.origins.get(pair)) for pair in pairs])
    if not outlives and value is None:
        return Summary()
    others = range(inputs, len(scratch.universes))
    universes = [(scratch.universes[index], index in scratch.placeholders) for index in others]
    return Summary(tuple(universes), outlives, value)
