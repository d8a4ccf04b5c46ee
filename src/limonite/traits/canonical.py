"""Moving goals and answers between inference contexts.

Invariant: a canonical goal numbers its variables from 0 in order of appearance, so goals that
differ only in which variables they name are one object, and that object is also a valid term in
a new context that makes those variables first.
"""

from __future__ import annotations

from limonite.traits.infer import InferCtx
from limonite.traits.search import PROVED, Answer
from limonite.ty.fold import walk
from limonite.ty.predicates import Clause
from limonite.ty.regions import PlaceholderRegion
from limonite.ty.term import HAS_INFER, HAS_REGION_INFER, HAS_REGION_PLACEHOLDER, T, Term
from limonite.ty.types import Ty

Renaming = dict[Term, Term]


def variables_in(term: Term) -> list[Term]:
    return [part for part in walk(term, HAS_INFER) if not part.args]


def canonicalize(term: T, renaming: Renaming) -> T:
    """`term` is resolved and has a variable. `renaming` gains each one's canonical name."""
    args = term.args
    if args:
        return term.with_args(
            tuple([canonicalize(arg, renaming) if arg.flags & HAS_INFER else arg for arg in args])
        )
    found = renaming.get(term)
    if found is None:
        index = len(renaming)
        found = renaming[term] = term.table.get((index, ())) or type(term)(index)  # type: ignore[call-arg]
    return found  # type: ignore[return-value]


def context_for(outer: InferCtx, goal: Term, renaming: Renaming) -> InferCtx:
    """A new context in which the canonical `goal` is a term."""
    infer = InferCtx(outer.db, outer.env, search=outer.search)
    if renaming:
        infer.variables += renaming.values()
        infer.values += [None] * len(renaming)
    if goal.flags & (HAS_REGION_PLACEHOLDER | HAS_REGION_INFER):
        # Here any variable may name any placeholder; taking the answer applies the real limits.
        regions = walk(goal, HAS_REGION_PLACEHOLDER)
        universes = [each.universe for each in regions if type(each) is PlaceholderRegion]
        infer.universe = infer.base_universe = max(universes, default=1)
    return infer


def make_answer(infer: InferCtx, inputs: int, rest: list[Clause], value: Ty | None) -> Answer:
    """`inputs` is how many variables the goal has."""
    if not infer.trail and not rest and value is None:
        return PROVED
    values = infer.values
    bindings = [
        (variable, infer.resolve(variable))
        for variable in infer.variables[:inputs]
        if values[variable.head] is not None
    ]
    leaked = infer.leaked(0)
    if not bindings and not rest and value is None and not leaked:
        return PROVED
    return Answer(
        tuple(bindings),
        tuple(dict.fromkeys([infer.resolve(clause) for clause in rest])),
        None if value is None else infer.resolve(value),
        leaked,
    )


def take_answer(
    infer: InferCtx, answer: Answer, renaming: Renaming, rest: list[Clause]
) -> Ty | None:
    """Applies an answer where its goal came from, and returns its value."""
    originals = {canonical: original for original, canonical in renaming.items()}
    for variable, value in answer.bindings:
        infer.unify(originals[variable], _restore(infer, value, originals))
    if answer.leaked:
        infer.note_leak()
    for clause in answer.rest:
        rest.append(_restore(infer, clause, originals))
    return None if answer.value is None else _restore(infer, answer.value, originals)


def _restore(infer: InferCtx, term: T, originals: Renaming) -> T:
    if not term.flags & HAS_INFER:
        return term
    if term.args:
        return term.with_args(tuple([_restore(infer, arg, originals) for arg in term.args]))
    found = originals.get(term)
    if found is None:
        found = originals[term] = infer.new_variable(type(term))
    return found  # type: ignore[return-value]
