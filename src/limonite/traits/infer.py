"""Inference variables, snapshots and universes.

Invariant: variables of every sort share one index space, and a rollback unbinds variables but
never removes them, so a term resolved inside a snapshot is still meaningful after it.

Where the environment keeps regions, relating two of them never fails: it adds a constraint, for
the borrow checker to judge. Elsewhere free regions are `ERASED`, and others exist only while a
binder is being proved for all regions. Either way, a placeholder that is equated with another
region is recorded as a leak, which decides between candidates.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.query import Db
from limonite.traits import relate
from limonite.traits.constraints import Constraint, Origin
from limonite.traits.search import Owed, Search
from limonite.ty import fold
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import Clause, ParamEnv
from limonite.ty.queries import generics_of
from limonite.ty.regions import ERASED, InferRegion, PlaceholderRegion, Region
from limonite.ty.term import HAS_FREE_REGION, HAS_INFER, Args, Binder, T, Term
from limonite.ty.types import ConstVar, FloatVar, IntVar, Opaque, Projection, TyVar

# What the trail records besides the index of each variable that is bound.
_LEAK = -1
_HIDDEN_TYPE = -2
_CONSTRAINT = -3
_OWED = -4
_TAKEN_ON = -5
_INHERITED_LEAK = -6


class InferCtx:
    """`body` is the body being checked, and `defining` the opaque types that it may define."""

    __slots__ = (
        "base_universe",
        "constraints",
        "db",
        "defining",
        "env",
        "hidden_types",
        "keeps_regions",
        "leaks",
        "origins",
        "owed",
        "search",
        "taken_on",
        "trail",
        "universe",
        "universes",
        "values",
        "variables",
    )

    def __init__(
        self,
        db: Db,
        env: ParamEnv,
        body: DefId | None = None,
        defining: frozenset[DefId] = frozenset(),
        search: Search | None = None,
    ) -> None:
        self.db = db
        self.env = env
        self.defining = defining
        self.keeps_regions = env.keeps_regions
        self.search = search or Search(db, env, body, defining)
        self.variables: list[Term] = []
        self.values: list[Term | None] = []
        self.trail: list[int] = []
        self.origins: dict[int, Span] = {}  # by variable index, where one was given
        self.universe = 0  # how many binders are open
        self.base_universe = 0  # that of every variable not in `universes`
        self.universes: dict[int, int] = {}
        # The defining uses so far. A `Fulfillment` proves the bounds of each hidden type.
        self.hidden_types: list[tuple[Opaque, Term]] = []
        self.constraints: list[Constraint] = []
        self.leaks: list[Term | None] = []
        self.owed: list[Owed] = []
        self.taken_on: dict[Term, None] = {}  # the goals that others' answers owed

    def new_variable(self, sort: type[T]) -> T:
        index = len(self.values)
        variable: T = sort.families[index][()]
        self.values.append(None)
        self.variables.append(variable)
        if self.universe != self.base_universe:
            self.universes[index] = self.universe
        return variable

    def new_ty(self, origin: Span | None = None) -> TyVar:
        variable = self.new_variable(TyVar)
        if origin is not None:
            self.origins[variable.index] = origin
        return variable

    def new_int(self) -> IntVar:
        return self.new_variable(IntVar)

    def new_float(self) -> FloatVar:
        return self.new_variable(FloatVar)

    def new_const(self, origin: Span | None = None) -> ConstVar:
        variable = self.new_variable(ConstVar)
        if origin is not None:
            self.origins[variable.index] = origin
        return variable

    def new_region(self) -> Region:
        if self.universe or self.keeps_regions:
            return self.new_variable(InferRegion)
        return ERASED

    def new_placeholder(self, universe: int) -> PlaceholderRegion:
        """It takes an index as a variable does, and is never bound."""
        placeholder = PlaceholderRegion(universe, len(self.values))
        self.values.append(None)
        self.variables.append(placeholder)
        return placeholder

    def universe_of(self, term: Term) -> int:
        """Of a variable or placeholder."""
        if type(term) is PlaceholderRegion:
            return term.universe
        return self.universes.get(term.head, self.base_universe)

    def apply(self, declared: T, args: Args) -> T:
        """What an item declares, for these arguments. Placeholders in them are never erased."""
        if declared.flags & HAS_FREE_REGION and not self.keeps_regions:
            declared = fold.erase_named(declared)
        return fold.subst(declared, args)

    def constrain(self, constraint: Constraint) -> None:
        self.constraints.append(constraint)
        self.trail.append(_CONSTRAINT)

    def owe(self, repeated: Term, repeat: Clause | Projection) -> None:
        self.owed.append((repeated, repeat))
        self.trail.append(_OWED)

    def take_on(self, repeat: Term) -> bool:
        """False if that has been done already."""
        if repeat in self.taken_on:
            return False
        self.taken_on[repeat] = None
        self.trail.append(_TAKEN_ON)
        return True

    def attribute(self, first: int, origin: Origin) -> None:
        """Says which rule asked for the constraints from number `first` on, if none has yet."""
        added = self.constraints[first:]
        self.constraints[first:] = [each.attributed(origin) for each in added]

    def new_arg(self, kind: ParamKind, origin: Span | None = None) -> Term:
        if kind == "type":
            return self.new_ty(origin)
        return self.new_region() if kind == "lifetime" else self.new_const(origin)

    def fresh_args(self, definition: DefId, origin: Span | None = None) -> Args:
        params = generics_of(self.db, definition).params
        return tuple([self.new_arg(param.kind, origin) for param in params])

    def shallow(self, term: T) -> T:
        """Follows bound variables at the top only. Unified variables give the same object."""
        while term.flags & HAS_INFER and not term.args:
            value = self.values[term.head]
            if value is None:
                break
            term = value
        return term

    def resolve(self, term: T) -> T:
        """Replaces every bound variable, at any depth."""
        if not term.flags & HAS_INFER:
            return term
        args = term.args
        if not args:
            value = self.values[term.head]
            if value is None:
                return term
            return self.resolve(value) if value.flags & HAS_INFER else value  # type: ignore[no-any-return]
        resolved = tuple([self.resolve(arg) if arg.flags & HAS_INFER else arg for arg in args])
        return term if resolved == args else term.family[resolved]

    def resolve_all(self, terms: tuple[T, ...]) -> tuple[T, ...]:
        return tuple([self.resolve(term) for term in terms])

    def unbound_variables(self) -> list[Term]:
        """Oldest first; it includes those left behind by rolled-back snapshots."""
        return [variable for variable, value in zip(self.variables, self.values) if value is None]

    def unify(self, a: Term, b: Term) -> bool:
        """Makes them equal, or changes nothing and returns False."""
        if a is b:
            return True
        mark = len(self.trail)
        if relate.equate(self, a, b):
            return True
        self.rollback(mark)
        return False

    def sub(self, sub: Term, sup: Term) -> bool:
        """As `unify`, but `sub` may be more general: `for<'a> fn(&'a u8)` for `fn(&u8)`."""
        if sub is sup:
            return True
        mark = len(self.trail)
        if relate.subtype(self, sub, sup):
            return True
        self.rollback(mark)
        return False

    def can_unify(self, a: Term, b: Term) -> bool:
        mark = len(self.trail)
        unifies = relate.equate(self, a, b)
        self.rollback(mark)
        return unifies

    def snapshot(self) -> int:
        """Pass it to `rollback`; to commit, do nothing."""
        return len(self.trail)

    def rollback(self, mark: int) -> None:
        trail = self.trail
        while len(trail) > mark:
            entry = trail.pop()
            if entry >= 0:
                self.values[entry] = None
            elif entry == _HIDDEN_TYPE:
                self.hidden_types.pop()
            elif entry == _CONSTRAINT:
                self.constraints.pop()
            elif entry == _OWED:
                self.owed.pop()
            elif entry == _TAKEN_ON:
                self.taken_on.popitem()
            else:
                self.leaks.pop()

    def note_leak(self, placeholder: Term | None = None) -> None:
        """None stands for one of a binder that is closed by now."""
        self.leaks.append(placeholder)
        is_inherited = placeholder and self.universe_of(placeholder) <= self.base_universe
        self.trail.append(_INHERITED_LEAK if is_inherited else _LEAK)

    def leaked(self, mark: int) -> bool:
        """The leak check: whether, since `mark`, something was less general than it had to be.

        As in rustc, a placeholder that a goal has from an outer goal does not count for it.
        """
        return _LEAK in self.trail[mark:]

    def instantiate(self, binder: Binder[T]) -> T:
        """The binder's value for some regions. It may need normalising again."""
        if not binder.value.escape:
            return binder.value
        return fold.instantiate(binder, [self.new_region() for _ in range(binder.count)])

    def enter_forall(self, binder: Binder[T]) -> T:
        """The binder's value for all regions, until `leave_forall`."""
        return fold.instantiate(binder, self.open_universe(binder.count))

    def open_universe(self, count: int) -> list[Region]:
        """Gives its placeholders. `leave_forall` closes it."""
        self.universe += 1
        return [self.new_placeholder(self.universe) for _ in range(count)]

    def leave_forall(self) -> None:
        self.universe -= 1

    def define_opaque(self, opaque: Opaque, hidden: Term) -> bool:
        """Records a defining use, which must agree with an earlier one of the same arguments."""
        opaque = self.resolve(opaque)
        for earlier, earlier_hidden in self.hidden_types:
            if self.resolve(earlier) is opaque and self.resolve(earlier_hidden) is not opaque:
                return relate.equate(self, earlier_hidden, hidden)
        self.hidden_types.append((opaque, hidden))
        self.trail.append(_HIDDEN_TYPE)
        return True
