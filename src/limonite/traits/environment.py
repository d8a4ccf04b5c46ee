"""What may be assumed inside a definition, and normalisation outside inference.

Invariant: an environment's clauses are elaborated and normalised, and none is an outlives clause.
The one without regions is the erasure of the one with them, so both choose the same clause.
"""

from __future__ import annotations

from collections.abc import Iterable

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import body_owner
from limonite.query import Db, provides, query
from limonite.query.engine import def_span
from limonite.traits import normalize, report, solver
from limonite.traits.clauses import goals_of, is_outlives
from limonite.traits.elaborate import elaborate
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty import queries
from limonite.ty.fold import anonymize, erase_regions, walk
from limonite.ty.predicates import (
    Clause,
    Mode,
    ParamEnv,
    ProjectionPredicate,
    TraitRef,
    bind,
    unbind,
)
from limonite.ty.regions import BoundRegion
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_INFER, HAS_PROJECTION, Binder, Term
from limonite.ty.types import Opaque, Projection

_ALWAYS_HOLD = ("meta_sized", "pointee_sized")


@query
def region_env(db: Db, definition: DefId) -> ParamEnv:
    """For checking the regions inside `definition`."""
    owner = body_owner(definition)
    if owner is not definition:
        return region_env(db, owner)
    if assumes_as_its_impl(db, definition):
        return region_env(db, definition.container)
    written = [*goals_of(db, definition), *_default_return_types(db, definition)]
    return region_environment_of(db, definition, written)


def assumes_as_its_impl(db: Db, item: DefId) -> bool:
    """Most methods add no bound, and so share all that is worked out from their impl's."""
    is_in_impl = item.kind is DefKind.ASSOC_FN and item.container.kind is DefKind.IMPL
    return is_in_impl and not queries.own_predicates(db, item)


@provides(queries.param_env)
def _param_env(db: Db, definition: DefId) -> ParamEnv:
    if assumes_as_its_impl(db, definition):
        return queries.param_env(db, definition.container)
    return normalize.without_regions(region_env(db, definition))


def region_environment_of(db: Db, definition: DefId, assumed: list[Clause]) -> ParamEnv:
    """The environment that assumes these clauses; `definition` is blamed for an overflow."""
    clauses = _distinct([each for each in elaborate(db, assumed) if _is_of_use(db, each)])
    # Another crate's bodies mean what they did when that crate was written, whoever uses it.
    is_own = definition.crate == db.local_crate and definition.crate not in db.stored_crates
    env = ParamEnv(clauses, Mode.REGIONS, None if is_own else definition.crate)
    return _normalized(db, definition, env)


def environment_of(db: Db, definition: DefId, assumed: list[Clause]) -> ParamEnv:
    return normalize.without_regions(region_environment_of(db, definition, assumed))


def _is_of_use(db: Db, clause: Clause) -> bool:
    predicate = unbind(clause)
    if type(predicate) is TraitRef:
        return queries.trait_def(db, predicate.def_id).lang not in _ALWAYS_HOLD
    return not is_outlives(clause)


def _distinct(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    found: dict[Clause, None] = {}
    for clause in clauses:
        if isinstance(clause, Binder):
            binder = anonymize(clause)
            clause = bind(binder.value, binder.count)
        found[clause] = None
    return tuple(found)


@provides(queries.revealed_env)
def _revealed_env(db: Db, definition: DefId) -> ParamEnv:
    env = queries.param_env(db, definition)
    return _normalized(db, definition, ParamEnv(_distinct(env.clauses), Mode.REVEALED, env.view))


def _normalized(db: Db, definition: DefId, env: ParamEnv) -> ParamEnv:
    """Each clause is normalised assuming the clauses as they are written.

    What that needs of regions is demanded where the clauses are checked to be well formed.
    """
    if not env.flags & HAS_ALIAS:
        return env
    try:
        return env.with_args(_distinct([try_normalize(db, env, each) for each in env.clauses]))
    except Overflow as overflow:
        raise report.overflow(InferCtx(db, env), overflow.goal, def_span(db, definition)) from None


def _default_return_types(db: Db, method: DefId) -> list[Clause]:
    """In a trait method's own body, each `impl Trait` that it returns is that body's."""
    if method.kind is not DefKind.ASSOC_FN or method.container.kind is not DefKind.TRAIT:
        return []
    declared = queries.counterpart(db, method, method.container)
    if declared is None or not declared.has_value:
        return []
    found: dict[DefId, Clause] = {}
    pending: list[Term] = [queries.fn_sig(db, method).value.output]
    for term in pending:
        for part in walk(term, HAS_PROJECTION):
            if type(part) is Projection and part.def_id.parent is method and part.head not in found:
                found[part.def_id] = _is_own_opaque(db, part.def_id)
                pending += queries.item_bounds(db, part.def_id)
    return list(found.values())


def _is_own_opaque(db: Db, opaque: DefId) -> Clause:
    """Whatever late-bound regions it captures."""
    generics = queries.generics_of(db, opaque)
    captured = [BoundRegion(0, var) for var in range(len(generics.own_params))]
    args = (*generics.identity[: generics.parent_count], *captured)
    return bind(ProjectionPredicate(opaque, args, Opaque(opaque, args)), len(captured))


@provides(queries.normalize_erasing)
def _normalize_erasing(db: Db, env: ParamEnv, term: Sort) -> Sort:
    term = erase_regions(term)
    if not term.flags & HAS_ALIAS:
        return term
    try:
        return try_normalize(db, env, term)
    except Overflow as overflow:
        raise report.overflow(InferCtx(db, env), overflow.goal, None) from None


def try_normalize(db: Db, env: ParamEnv, term: Sort) -> Sort:
    """`term` itself if it cannot be normalised: where that is a mistake, a check reports it.

    What it needs of regions is not kept, so this is only for what is assumed.
    """
    if not term.flags & HAS_ALIAS:
        return term
    infer = InferCtx(db, env)
    goals: list[Clause] = []
    normal = normalize.normalize(infer, term, goals)
    if normal.flags & HAS_INFER:
        solver.solve_all(infer, goals)
        normal = infer.resolve(normal)
    return term if normal.flags & HAS_INFER else normal
