"""Moving goals and answers between inference contexts.

Invariant: a canonical goal numbers its variables and regions from 0 in order of appearance, so
goals that differ only in which ones they name are one object, and that object is also a valid term
in a new context that makes those first. Which impl or bound proves a goal never depends on what its
regions are, only on which of them are placeholders.
"""

from __future__ import annotations

from limonite.traits import relate
from limonite.traits.constraints import SOLVER_REGIONS, Constraint, simplify
from limonite.traits.infer import InferCtx
from limonite.traits.search import PROVED, Answer, Owed
from limonite.ty.fold import replace, walk
from limonite.ty.predicates import Clause, ProjectionPredicate, Subtype
from limonite.ty.regions import InferRegion, PlaceholderRegion, Region, RegionVar
from limonite.ty.term import (
    HAS_FREE_REGION,
    HAS_INFER,
    HAS_REGION_PLACEHOLDER,
    HAS_REGION_VAR,
    T,
    Term,
    intern,
)
from limonite.ty.types import Ty, TyVar

Renaming = dict[Term, Term]

RENAMED = HAS_INFER | HAS_FREE_REGION
_INHERITED, _OWN = 1, 2  # the universes of a canonical goal's placeholders
_RESTORED = HAS_INFER | SOLVER_REGIONS | HAS_REGION_VAR


def variables_in(term: Term) -> list[Term]:
    return [part for part in walk(term, HAS_INFER) if not part.args]


def canonicalize(infer: InferCtx, term: T, renaming: Renaming, own: int = 0) -> T:
    """`term` is resolved, and has a flag of `RENAMED`. `renaming` gains the canonical names.

    `own` is the universe of the goal's own binder, if that has just been opened.
    """
    if args := term.args:
        return term.family[
            tuple([canonicalize(infer, a, renaming, own) if a.flags & RENAMED else a for a in args])
        ]
    found = renaming.get(term)
    if found is None:
        found = renaming[term] = _canonical_name(infer, term, len(renaming), own)
    return found  # type: ignore[return-value]


def _canonical_name(infer: InferCtx, term: Term, index: int, own: int) -> Term:
    sort = type(term)
    if sort is PlaceholderRegion:
        return PlaceholderRegion(_OWN if infer.universe_of(term) == own else _INHERITED, index)
    if term.flags & HAS_FREE_REGION and not (sort is InferRegion and infer.universe_of(term)):
        sort = RegionVar  # it can be no placeholder, and nothing else about it matters
    return intern(sort, index, ())


def context_for(outer: InferCtx, goal: Term, renaming: Renaming) -> InferCtx:
    """A new context in which the canonical `goal` is a term."""
    infer = InferCtx(outer.db, outer.env, search=outer.search)
    if renaming:
        infer.variables += renaming.values()
        infer.values += [None] * len(renaming)
    if goal.flags & SOLVER_REGIONS:
        # The variables may name any inherited placeholder; taking the answer sets the real limits.
        infer.base_universe = _INHERITED
        placeholders = [each for each in infer.variables if type(each) is PlaceholderRegion]
        infer.universe = max([_INHERITED, *[each.universe for each in placeholders]])
    return infer


def make_answer(infer: InferCtx, inputs: int, rest: list[Clause], value: Ty | None) -> Answer:
    """`inputs` is how many variables and regions the goal has."""
    if not infer.trail and not rest and value is None:
        return PROVED
    if len(rest) > 1:
        _merge_projections(infer, rest)
    given = infer.variables[:inputs]
    pairs = zip(given, infer.values)
    bindings = tuple([(each, infer.resolve(each)) for each, bound in pairs if bound is not None])
    left = tuple(dict.fromkeys([infer.resolve(clause) for clause in rest]))
    value = None if value is None else infer.resolve(value)
    repeats = {owed_shape(infer, repeat, inputs): (goal, repeat) for goal, repeat in infer.owed}
    owed = tuple([(goal, infer.resolve(repeat)) for goal, repeat in repeats.values()])
    constraints: tuple[Constraint, ...] = ()
    if infer.constraints:
        visible = [*given, *[bound for _, bound in bindings], *left, *([value] if value else [])]
        visible += [repeat for _, repeat in owed]
        constraints = simplify(infer, {part for each in visible for part in walk(each, RENAMED)})
    leaked = tuple({each if each in given else None: None for each in infer.leaks})
    if not (bindings or left or value or leaked or constraints or owed):
        return PROVED
    universes = _inner_universes(infer) if infer.keeps_regions else None
    return Answer(bindings, left, value, leaked, constraints, universes, owed)


def owed_shape(infer: InferCtx, repeat: Term, inputs: int) -> Term:
    """The same for two goals that differ only in placeholders that the proof itself made."""
    numbers: dict[Term, int] = {}

    def renumber(part: Term) -> Term | None:
        if type(part) is not PlaceholderRegion or part.index < inputs:
            return None
        return PlaceholderRegion(0, numbers.setdefault(part, len(numbers)))

    return replace(infer.resolve(repeat), HAS_REGION_PLACEHOLDER, renumber)


def inverse(renaming: Renaming) -> Renaming:
    return {canonical: original for original, canonical in renaming.items()}


def match_canonical(canonical: Term, instance: Term) -> Renaming:
    """What stands in `instance` for each variable and region of the canonical goal."""
    if not canonical.args:
        return {canonical: instance}
    found: Renaming = {}
    for part, actual in zip(canonical.args, instance.args):
        if part.flags & RENAMED:
            found |= match_canonical(part, actual)
    return found


def _merge_projections(infer: InferCtx, rest: list[Clause]) -> None:
    """Each use of an answer brings new variables for the aliases that it waits for. An alias has
    one value, so they are made one, or their goals would double at each level of a type."""
    values: dict[Term, Ty] = {}
    for clause in rest:
        if type(clause) is ProjectionPredicate and type(infer.shallow(clause.term)) is TyVar:
            infer.unify(clause.term, values.setdefault(infer.resolve(clause.alias), clause.term))


def _inner_universes(infer: InferCtx) -> dict[Term, int]:
    regions = [each for each in infer.variables if each.flags & SOLVER_REGIONS]
    depths = {each: infer.universe_of(each) - infer.base_universe for each in regions}
    return {region: depth for region, depth in depths.items() if depth}


def take_answer(
    infer: InferCtx, answer: Answer, originals: Renaming, rest: list[Clause]
) -> tuple[Ty | None, list[Owed]]:
    """Applies an answer where its goal came from. Gives its value, and what it owes."""
    outer = infer.universe
    if infer.keeps_regions:  # a goal may be left over from a binder that is closed by now
        opened = [infer.universe_of(each) for each in originals.values() if _is_open(each)]
        infer.universe = max([outer, *opened])
    for variable, value in answer.bindings:
        pair = originals[variable], _restore(infer, answer, value, originals)
        if not infer.unify(*pair):  # a repeat in a cycle has its variables bound already
            rest.append(Subtype(*pair))
    for placeholder in answer.leaked:
        infer.note_leak(placeholder and originals[placeholder])
    for each in answer.constraints:
        longer = _restore(infer, answer, each.longer, originals)
        shorter: Region = _restore(infer, answer, each.shorter, originals)
        if each.is_equality:
            first = len(infer.constraints)
            relate.equate(infer, longer, shorter)
            if each.origin is not None:
                infer.attribute(first, each.origin)
        else:
            infer.constrain(Constraint(longer, shorter, each.origin))
    for clause in answer.rest:
        rest.append(_restore(infer, answer, clause, originals))
    result = None if answer.value is None else _restore(infer, answer, answer.value, originals)
    owed = [(goal, _restore(infer, answer, repeat, originals)) for goal, repeat in answer.owed]
    infer.universe = outer
    return result, owed


def _is_open(term: Term) -> bool:
    return bool(term.flags & SOLVER_REGIONS) and not term.args


def _restore(infer: InferCtx, answer: Answer, term: T, originals: Renaming) -> T:
    if not term.flags & _RESTORED:
        return term
    if term.args:
        return term.with_args(tuple([_restore(infer, answer, arg, originals) for arg in term.args]))
    found = originals.get(term)
    if found is None:
        depth = answer.universes.get(term, 0) if answer.universes else 0
        if type(term) is PlaceholderRegion:
            found = infer.new_placeholder(infer.universe + max(depth, 1))
        else:
            found = infer.new_variable(type(term))
            if depth:
                infer.universes[found.head] = infer.universe + depth
        originals[term] = found
    return found  # type: ignore[return-value]
