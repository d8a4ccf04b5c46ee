"""The obligations of a body or item that are still to be proved.

Invariant: a stalled obligation is looked at again only when one of its variables is bound, so
`run` costs nothing when nothing has changed. A `Fulfillment` made before a snapshot is neither
run nor added to inside it; make a new one there.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.query.engine import def_span
from limonite.traits import normalize, opaque, report, solver
from limonite.traits.canonical import variables_in
from limonite.traits.clauses import open_bounds
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef, WellFormed, unbind
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_INFER, Args, T, Term
from limonite.ty.types import TyVar


class Cause(Struct, frozen=True, eq=False, gc=False):
    """Why something must hold."""

    span: Span
    item: DefId | None = None  # the item whose bounds ask for it
    node: int | None = None  # the expression that names `item`, to point at an argument instead
    note: str | None = None  # such as "a local variable needs a size known at compile time"


class Obligation:
    __slots__ = ("cause", "depth", "parent", "predicate", "serial", "stalled", "written")

    def __init__(
        self, predicate: Clause, cause: Cause, serial: int, parent: Obligation | None = None
    ) -> None:
        self.predicate = predicate
        self.cause = cause
        self.serial = serial  # obligations are tried in the order in which they arose
        self.parent = parent  # the obligation that holds if this one does
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.written: Clause | None = None  # the bound, in the parameters of `cause.item`
        self.stalled = False

    @property
    def root(self) -> Obligation:
        obligation = self
        while obligation.parent is not None:
            obligation = obligation.parent
        return obligation


class Fulfillment:
    def __init__(self, infer: InferCtx) -> None:
        self.infer = infer
        self.failures: list[Obligation] = []  # refuted, and not yet reported
        self._ready: list[Obligation] = []
        self._stalled: dict[Clause, Obligation] = {}
        self._watchers: dict[int, list[Obligation]] = {}  # by variable index
        self._trail_seen = len(infer.trail)
        self._hidden_types_seen = len(infer.hidden_types)
        self._count = 0

    def add(self, clause: Clause, cause: Cause) -> Obligation:
        self._count += 1
        obligation = Obligation(clause, cause, self._count)
        self._ready.append(obligation)
        return obligation

    def add_all(self, clauses: list[Clause], cause: Cause) -> None:
        for clause in clauses:
            self.add(clause, cause)

    def add_bounds(self, item: DefId, args: Args, cause: Cause) -> None:
        """Requires the bounds of `item` and of its parents, for `args`."""
        infer = self.infer
        for written in open_bounds(infer.db, item, args, False):
            clause = infer.apply(written, args)
            if clause.flags & HAS_ALIAS:
                first = len(self._ready)
                clause = self.normalize(clause, cause)
                for obligation in self._ready[first:]:
                    obligation.written = written
            if solver.is_evident(infer.db, infer.search.tables, infer.env, clause):
                continue
            self.add(clause, cause).written = written

    def add_well_formed(self, term: Term, cause: Cause) -> None:
        """`term` need not be normalised."""
        if term.args or term.flags & HAS_INFER:
            self.add(WellFormed(term), cause)

    def normalize(self, term: Sort, cause: Cause) -> Sort:
        """Each alias becomes its value, stays as a rigid type, or becomes a new variable."""
        if not term.flags & HAS_ALIAS:
            return term
        goals: list[Clause] = []
        try:
            term = normalize.normalize(self.infer, term, goals)
        except Overflow as overflow:
            raise report.overflow(self.infer, overflow.goal, cause.span) from None
        self.add_all(goals, cause)
        return term

    def open_opaques(self, term: T, cause: Cause) -> T:
        """Puts a variable for each opaque type that the body defines, as for its return type."""
        term = opaque.open_opaques(self.infer, term)
        self._add_hidden_type_bounds(cause)
        return term

    def run(self) -> None:
        """Takes every obligation as far as it goes. Those that are refuted join `failures`."""
        trail = self.infer.trail
        while self._ready or self._trail_seen != len(trail):
            if self._trail_seen != len(trail):
                self._wake()
            ready, self._ready = self._ready, []
            for obligation in ready:
                try:
                    self._attempt(obligation)
                except Overflow as overflow:
                    raise report.overflow(
                        self.infer, overflow.goal, obligation.cause.span
                    ) from None

    def pending(self) -> list[Obligation]:
        """Those undecided so far, oldest first. Their predicates may need resolving."""
        return sorted([*self._stalled.values(), *self._ready], key=_serial)

    def pending_on(self, variable: Term) -> list[Obligation]:
        """The undecided trait and projection obligations whose `Self` is `variable`."""
        infer = self.infer
        variable = infer.shallow(variable)
        # Nothing is woken here, as this may be asked inside a snapshot.
        watchers: list[Obligation] = []
        for index in (variable.head, *infer.trail[self._trail_seen :]):
            watchers += self._watchers.get(index, ())
        found: dict[Obligation, None] = {}
        for obligation in [each for each in watchers if each.stalled] + self._ready:
            predicate = unbind(obligation.predicate)
            if isinstance(predicate, TraitRef | ProjectionPredicate):
                if infer.shallow(predicate.args[0]) is variable:
                    found[obligation] = None
        return sorted(found, key=_serial)

    def is_known_sized(self, variable: Term) -> bool:
        sized = self.infer.search.tables.sized
        return any(unbind(each.predicate).head is sized for each in self.pending_on(variable))

    def take_deferred(self) -> list[Obligation]:
        """Removes the auto-trait obligations on this body's own coroutines and opaque types.

        Call it last of all; prove them with `api.check_deferred` once the body has MIR.
        """
        self.run()
        deferred = [
            each for each in self.pending() if opaque.waits_for_body(self.infer, each.predicate)
        ]
        for obligation in deferred:
            obligation.stalled = False
            del self._stalled[obligation.predicate]
        return deferred

    def report_failures(self, advise: report.Adviser | None = None) -> bool:
        """Emits and forgets `failures`, each at its cause; returns whether there were any."""
        failures, self.failures = self.failures, []
        if failures:
            report.failures(self.infer, failures, advise)
        return bool(failures)

    def finish(self, tainted: bool = False) -> bool:
        """Runs, and reports what fails. Then reports what is undecided, unless an error (here,
        or elsewhere if `tainted`) is the reason. Returns whether everything holds."""
        self.run()
        failed = self.report_failures()
        if self._stalled and not failed:
            report.ambiguities(self.infer, self.pending(), tainted)
        return not failed and not self._stalled

    def _wake(self) -> None:
        trail = self.infer.trail
        watchers = self._watchers
        woken = False
        for entry in trail[self._trail_seen :]:
            if entry in watchers:
                for obligation in watchers.pop(entry):
                    if obligation.stalled:
                        obligation.stalled = False
                        del self._stalled[obligation.predicate]
                        self._ready.append(obligation)
                        woken = True
        self._trail_seen = len(trail)
        if woken and len(self._ready) > 1:
            self._ready.sort(key=_serial)
        if self._hidden_types_seen != len(self.infer.hidden_types):
            self._add_hidden_type_bounds(None)

    def _add_hidden_type_bounds(self, cause: Cause | None) -> None:
        infer = self.infer
        while self._hidden_types_seen < len(infer.hidden_types):
            alias, hidden = infer.hidden_types[self._hidden_types_seen]
            self._hidden_types_seen += 1
            reason = cause or Cause(def_span(infer.db, alias.def_id))
            for clause in opaque.hidden_type_bounds(infer, alias, hidden):
                self.add(self.normalize(clause, reason), reason)

    def _attempt(self, obligation: Obligation) -> None:
        infer = self.infer
        goal = obligation.predicate = infer.resolve(obligation.predicate)
        rest: list[Clause] = []
        outcome = solver.solve(infer, goal, rest)
        if outcome is solver.HOLDS:
            for clause in rest:
                if obligation.depth >= infer.search.tables.depth_limit:
                    raise Overflow(clause)
                self._count += 1
                self._attempt(Obligation(clause, obligation.cause, self._count, obligation))
        elif outcome is solver.FAILS:
            self.failures.append(obligation)
        elif type(goal) is TraitRef and type(goal.args[0]) is TyVar:
            self._stall(obligation, [goal.args[0]])
        elif infer.resolve(goal) is not goal:
            self._ready.append(obligation)
        else:
            self._stall(obligation, variables_in(goal))

    def _stall(self, obligation: Obligation, variables: list[Term]) -> None:
        if self._stalled.setdefault(obligation.predicate, obligation) is not obligation:
            return  # an earlier obligation asks the same
        obligation.stalled = True
        for variable in variables:
            self._watchers.setdefault(variable.head, []).append(obligation)


def _serial(obligation: Obligation) -> int:
    return obligation.serial
