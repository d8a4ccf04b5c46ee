"""Proving goals: the fast paths, the cache, and cycles.

Invariant: a goal is answered once per canonical form. Where exactly one candidate applies, the
answer commits to it, as stable rustc does: it carries what was inferred and the nested goals that
still wait for a variable, and those take the goal's place. The same
rules serve with regions and without: where the environment keeps them, the answer also carries the
constraints on them that the proof needs.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.query import Db
from limonite.traits import cycles, dyn_compat, normalize, opaque, project, select, well_formed
from limonite.traits.builtin.sizedness import is_trivially_copy, is_trivially_sized
from limonite.traits.candidates import CANNOT_TELL, Assumption
from limonite.traits.canonical import (
    RENAMED,
    Renaming,
    canonicalize,
    context_for,
    inverse,
    make_answer,
    match_canonical,
    owed_shape,
    take_answer,
)
from limonite.traits.constraints import SOLVER_REGIONS, Constraint, Origin
from limonite.traits.infer import InferCtx
from limonite.traits.search import (
    DEPENDS_ON_BODY,
    INDEPENDENT,
    OWED,
    PROVED,
    REFUTED,
    UNDECIDED,
    Answer,
    Entry,
    Frame,
    Overflow,
    Owed,
    Tables,
)
from limonite.ty.fold import replace
from limonite.ty.predicates import (
    Clause,
    Coerces,
    DynCompatible,
    ParamEnv,
    ProjectionPredicate,
    RegionOutlives,
    Subtype,
    TraitRef,
    TypeOutlives,
    WellFormed,
)
from limonite.ty.queries import trait_def
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    HAS_TY_INFER,
    HAS_TY_PARAM,
    Binder,
    Term,
)
from limonite.ty.types import ERROR_TYPE, ConstVar, Projection, Ty, TyVar


class Outcome(IntEnum):
    HOLDS = 0  # provided that the goals left in its place hold
    STUCK = 1  # until more is known of its variables
    FAILS = 2


HOLDS, STUCK, FAILS = Outcome

_NO_RENAMING: Renaming = {}
_MOST_REPEATS = 1_000  # of one goal in a cycle; there may be one for each order of its regions


def solve(infer: InferCtx, goal: Clause, rest: list[Clause], own: int = 0) -> Outcome:
    """`goal` is resolved. If it holds, `rest` gains what is left to prove.

    `own` is the universe of the goal's own binder, if that has just been opened.
    """
    if type(goal) is TraitRef:
        if type(goal.args[0]) is TyVar:
            return STUCK
        if is_evident(infer.db, infer.search.tables, infer.env, goal):
            return HOLDS
        return _solve_cached(infer, goal, rest, own)
    if type(goal) is ProjectionPredicate:
        return _solve_projection(infer, goal, rest)
    if type(goal) is WellFormed:
        if type(goal.term) is TyVar or type(goal.term) is ConstVar:
            return STUCK
        if not well_formed.may_be_ill_formed(infer.db, goal.term):
            return HOLDS
        return _solve_cached(infer, goal, rest)
    if isinstance(goal, Binder):
        return _solve_for_all(infer, goal, rest)
    if type(goal) is Subtype or type(goal) is Coerces:
        sub, sup = goal.args
        if type(sub) is TyVar and type(sup) is TyVar and sub is not sup:
            return STUCK
        return HOLDS if infer.sub(sub, sup) else FAILS
    if type(goal) is DynCompatible:
        return HOLDS if dyn_compat.is_dyn_compatible(infer.db, goal.def_id) else FAILS
    assert type(goal) is TypeOutlives or type(goal) is RegionOutlives, f"no rule proves {goal!r}"
    if infer.keeps_regions:  # otherwise the borrow checker asks again, with them
        _require_outlives(infer, goal, rest)
    return HOLDS


def is_evident(db: Db, tables: Tables, env: ParamEnv, goal: Clause) -> bool:
    """Whether it holds without a search, and so needs nothing of variables or regions."""
    if goal in env.facts:
        return True
    if type(goal) is not TraitRef:
        return False
    if goal.def_id is tables.sized:
        return is_trivially_sized(db, goal.args[0])
    if goal.def_id is tables.destruct:  # which every type has
        return type(goal.args[0]) is not TyVar
    return goal.def_id is tables.copy and is_trivially_copy(goal.args[0])


def _require_outlives(
    infer: InferCtx, goal: TypeOutlives | RegionOutlives, rest: list[Clause]
) -> None:
    if isinstance(goal, RegionOutlives):
        search = infer.search
        of_impl = search.running and type(search.innermost().goal) is not WellFormed
        origin = Origin.CHOICE if of_impl else Origin.REGION_BOUND
        infer.constrain(Constraint(goal.longer, goal.shorter, origin))
    else:
        ty = normalize.normalize(infer, goal.ty, rest)
        infer.constrain(Constraint(ty, goal.region, Origin.TYPE_BOUND))


def solve_all(infer: InferCtx, goals: list[Clause]) -> list[Clause] | None:
    """Goes on until nothing more is inferred. Gives the undecided goals, or None on failure."""
    stuck: list[Clause] = []
    for _ in range(infer.search.tables.depth_limit):
        for goal in goals:
            if goal.flags & HAS_INFER:
                goal = infer.resolve(goal)
            outcome = solve(infer, goal, stuck)
            if outcome is STUCK:
                stuck.append(goal)
            elif outcome is FAILS:
                return None
        if not stuck:
            return stuck
        goals = [goal for goal in stuck if infer.resolve(goal) is not goal]
        if not goals:
            return stuck
        stuck = [goal for goal in stuck if goal not in goals]
    raise Overflow(goals[0])


def solve_alias(infer: InferCtx, alias: Projection, rest: list[Clause]) -> Ty | Outcome:
    """The value of `alias`, which is resolved and has normal arguments; or why it has none."""
    if type(alias.args[0]) is TyVar:
        return STUCK
    if alias.flags & HAS_ERROR:
        return ERROR_TYPE
    renaming: Renaming = {}
    key = canonicalize(infer, alias, renaming) if alias.flags & RENAMED else alias
    answer = _answer(infer, key, renaming)
    if answer is OWED:
        infer.owe(key, alias)
        return replace(cycles.known_value(infer.search, key), RENAMED, inverse(renaming).get)
    value = answer.value
    if value is None:
        return FAILS if answer is REFUTED else STUCK
    if renaming or answer.has_conditions() or value.flags & RENAMED:
        value, owed = take_answer(infer, answer, inverse(renaming), rest)
        if value is None or not _solve_owed(infer, owed, rest):
            return FAILS
    return value


def _solve_owed(infer: InferCtx, owed: list[Owed], rest: list[Clause]) -> bool:
    """The goal that each repeats may be finished by now, or be reached here through other goals."""
    for _, repeat in owed:
        repeat = infer.resolve(repeat)
        if not infer.take_on(repeat):
            continue
        if isinstance(repeat, Projection):
            repeat = ProjectionPredicate(repeat.def_id, repeat.args, infer.new_ty())
        outcome = solve(infer, repeat, rest)
        if outcome is FAILS:
            return False
        if outcome is STUCK:
            rest.append(repeat)
    return True


def _solve_cached(infer: InferCtx, goal: Clause, rest: list[Clause], own: int = 0) -> Outcome:
    if goal.flags & HAS_ERROR:
        return HOLDS
    renaming, canonical = _NO_RENAMING, goal
    if goal.flags & RENAMED:
        renaming = {}
        canonical = canonicalize(infer, goal, renaming, own)
    answer = _answer(infer, canonical, renaming)
    if answer is PROVED:
        return HOLDS
    if answer is UNDECIDED:
        return STUCK
    if answer is REFUTED:
        return FAILS
    if answer is OWED:
        if renaming or infer.keeps_regions:  # otherwise the goal that it repeats says it all
            infer.owe(canonical, goal)
        return HOLDS
    owed = take_answer(infer, answer, inverse(renaming), rest)[1]
    return HOLDS if not owed or _solve_owed(infer, owed, rest) else FAILS


def _solve_projection(infer: InferCtx, goal: ProjectionPredicate, rest: list[Clause]) -> Outcome:
    if type(goal.args[0]) is TyVar:
        return STUCK
    mark, first = len(infer.trail), len(infer.constraints)
    nested: list[Clause] = []
    normal = goal
    if goal.flags & HAS_ALIAS:
        normal = infer.resolve(normalize.normalize(infer, goal, nested))
    value = solve_alias(infer, normal.alias, nested)
    if isinstance(value, Ty):
        expected = opaque.open_opaques(infer, normal.term) if infer.defining else normal.term
        if infer.keeps_regions:
            infer.attribute(first, Origin.ALIAS_ARGUMENT)
        if infer.unify(value, expected):
            if infer.keeps_regions:
                infer.attribute(first, Origin.ALIAS_VALUE)
            rest += nested
            return HOLDS
        if not infer.defining and opaque.may_define(infer, value, expected):
            # Only the body's own context can define an opaque type, so the goal is left to it.
            infer.search.lowest = DEPENDS_ON_BODY
            infer.rollback(mark)
            return STUCK
    elif value is STUCK:
        if normal is goal:
            return STUCK
        rest += [*nested, normal]
        return HOLDS
    infer.rollback(mark)
    return FAILS


def _solve_for_all(infer: InferCtx, goal: Binder[Clause], rest: list[Clause]) -> Outcome:
    predicate = goal.value
    if type(predicate) is TraitRef or type(predicate) is ProjectionPredicate:
        if type(predicate.args[0]) is TyVar:
            return STUCK
    mark = len(infer.trail)
    opened = infer.enter_forall(goal)
    nested: list[Clause] = []
    outcome = solve(infer, opened, nested, infer.universe)
    left = None if outcome is FAILS else [opened] if outcome is STUCK else solve_all(infer, nested)
    if left is not None and infer.leaked(mark) and _rests_on_narrow_clause(infer, opened):
        left = None
    infer.leave_forall()
    if left is None:
        infer.rollback(mark)
        return FAILS
    for clause in left:
        if clause.flags & SOLVER_REGIONS and clause.flags & HAS_TY_INFER:
            return STUCK  # its variables mean nothing outside the binder; what it inferred is kept
    rest += [normalize.outside_binder(infer, clause) for clause in left]
    return HOLDS


def _rests_on_narrow_clause(infer: InferCtx, goal: Clause) -> bool:
    """A where clause for one region is no candidate for all. An impl is, and fails later."""
    if type(goal) is not TraitRef or goal.flags & HAS_ALIAS:
        return False
    chosen = select.select(infer, infer.resolve(goal))
    if not isinstance(chosen, Assumption) or chosen.from_object:
        return False
    return chosen.normal and not isinstance(chosen.clause, Binder)


def _answer(infer: InferCtx, goal: Term, renaming: Renaming) -> Answer:
    """`goal` is canonical."""
    search = infer.search
    answer, height = search.answers.get((infer.env, goal)) or _search(infer, goal, renaming)
    if height > search.height:
        search.height = height
    return answer


def _search(infer: InferCtx, goal: Term, renaming: Renaming) -> Entry:
    """Answers a canonical goal that is not in the cache."""
    search = infer.search
    key = (infer.env, goal)
    if search.running and (known := cycles.answer_from_stack(search, key)) is not None:
        return known
    if (known := search.tables.tainted.get((search.coherence, key))) is not None:
        infer.db.meet_error_again()
        return known
    if infer.env.clauses and not goal.flags & (HAS_TY_PARAM | HAS_TY_INFER):
        # Such a goal is mostly the same in every environment, so all of them share its answer.
        bare = InferCtx(infer.db, select.global_part(infer.db, infer.env), search=search)
        if bare.env is not infer.env:
            entry = search.answers.get((bare.env, goal)) or _search(bare, goal, renaming)
            if (bare.env, goal) in search.answers:
                search.answers[key] = entry
            return entry
    depth = len(search.running)
    if depth > search.tables.height_limit:
        raise Overflow(goal)
    inductive_depth = search.innermost().inductive_depth if depth else -1
    frame = Frame(goal, depth, inductive_depth if _is_coinductive(infer, goal) else depth)
    search.running[key] = frame
    outer_lowest, outer_height = search.lowest, search.height
    search.lowest, search.height = INDEPENDENT, 0
    first_provisional, mark = len(search.provisional), infer.db.error_mark()
    answer = _compute(context_for(infer, goal, renaming), goal)
    del search.running[key]
    # A proof is too high whether or not its parts were in the cache.
    if search.height > search.tables.height_limit:
        raise Overflow(goal)
    entry = (answer, search.height + 1)
    if search.lowest == INDEPENDENT:
        search.answers[key] = entry
    else:
        cycles.finish_dependent(search, key, frame, entry, first_provisional)
    if infer.db.failed_since(mark) and key in search.answers:
        search.tables.tainted[search.coherence, key] = search.answers.pop(key)
    search.lowest = min(search.lowest, outer_lowest) if depth else INDEPENDENT
    search.height = outer_height
    return entry


def _settle_cycle(
    infer: InferCtx, goal: Term, inputs: int, rest: list[Clause]
) -> list[Clause] | None:
    """Vouches for each repeat of `goal` that is owed. One with its variables or regions in another
    order needs all that the goal itself does, in that order, and may owe further repeats."""
    answer = make_answer(infer, inputs, rest, None)
    settled = {owed_shape(infer, goal, inputs)}
    for repeated, repeat in infer.owed:  # which grows
        if repeated is goal and (shape := owed_shape(infer, repeat, inputs)) not in settled:
            if len(settled) > _MOST_REPEATS:
                raise Overflow(goal)
            settled.add(shape)
            originals = match_canonical(goal, infer.resolve(repeat))
            for each in take_answer(infer, answer, originals, rest)[1]:
                infer.owe(*each)
    infer.owed = [each for each in infer.owed if each[0] is not goal]
    return solve_all(infer, rest) if len(settled) > 1 else rest


def _compute(infer: InferCtx, goal: Term) -> Answer:
    inputs = len(infer.values)
    nested: list[Clause] | None = []
    value: Ty | None = None
    assert nested is not None
    if type(goal) is TraitRef:
        normal = normalize.normalize(infer, goal, nested) if goal.flags & HAS_ALIAS else goal
        nested = select.reduce(infer, goal) if normal is goal else [*nested, normal]
    elif type(goal) is Projection:
        projected = project.project(infer, goal, nested)
        if not isinstance(projected, Ty):
            return REFUTED if projected is FAILS else UNDECIDED
        value = infer.resolve(projected)
        if nested and not value.flags & (HAS_INFER | SOLVER_REGIONS):
            infer.search.innermost().value = value
    else:
        nested = well_formed.requirements(infer, goal.args[0])
    if nested is CANNOT_TELL:
        return UNDECIDED
    rest = solve_all(infer, nested) if nested else nested
    if rest is not None and infer.owed and any(repeated is goal for repeated, _ in infer.owed):
        rest = _settle_cycle(infer, goal, inputs, rest)
    return REFUTED if rest is None else make_answer(infer, inputs, rest, value)


def _is_coinductive(infer: InferCtx, goal: Term) -> bool:
    if type(goal) is not TraitRef:
        return True
    trait = trait_def(infer.db, goal.def_id)
    return trait.is_auto or trait.is_coinductive
