"""What may be assumed inside a definition, and normalisation outside inference.

Invariant: an environment's clauses are elaborated and normalised, with regions erased, so it holds
no outlives clause.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import body_owner
from limonite.query import Db, provides
from limonite.query.engine import def_span
from limonite.traits import normalize, report, solver
from limonite.traits.clauses import goals_of, is_outlives
from limonite.traits.elaborate import elaborate
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty import queries
from limonite.ty.fold import erase_regions, instantiate_erased, walk
from limonite.ty.predicates import Clause, ParamEnv, ProjectionPredicate
from limonite.ty.term import HAS_ALIAS, HAS_INFER, HAS_PROJECTION, T, Term
from limonite.ty.types import Opaque, Projection


@provides(queries.param_env)
def _param_env(db: Db, definition: DefId) -> ParamEnv:
    owner = body_owner(definition)
    if owner is not definition:
        return queries.param_env(db, owner)
    written = [erase_regions(clause) for clause in goals_of(db, definition)]
    return environment_of(db, definition, written + _default_return_types(db, definition))


def environment_of(db: Db, definition: DefId, assumed: list[Clause]) -> ParamEnv:
    """The environment that assumes these clauses; `definition` is blamed for an overflow."""
    elaborated = [erase_regions(each) for each in elaborate(db, assumed) if not is_outlives(each)]
    return _normalized(db, definition, ParamEnv(tuple(dict.fromkeys(elaborated)), False))


@provides(queries.revealed_env)
def _revealed_env(db: Db, definition: DefId) -> ParamEnv:
    return _normalized(db, definition, ParamEnv(queries.param_env(db, definition).clauses, True))


def _normalized(db: Db, definition: DefId, env: ParamEnv) -> ParamEnv:
    """Each clause is normalised assuming the clauses as they are written."""
    if not env.flags & HAS_ALIAS:
        return env
    try:
        clauses = [_try_normalize(db, env, clause) for clause in env.clauses]
    except Overflow as overflow:
        raise report.overflow(InferCtx(db, env), overflow.goal, def_span(db, definition)) from None
    return ParamEnv(tuple(dict.fromkeys(clauses)), env.reveal)


def _default_return_types(db: Db, method: DefId) -> list[Clause]:
    """In a trait method's own body, each `impl Trait` that it returns is that body's."""
    if method.kind is not DefKind.ASSOC_FN or method.container.kind is not DefKind.TRAIT:
        return []
    declared = queries.counterpart(db, method, method.container)
    if declared is None or not declared.has_value:
        return []
    found: dict[DefId, Clause] = {}
    pending: list[Term] = [instantiate_erased(queries.fn_sig(db, method)).output]
    for term in pending:
        for part in walk(term, HAS_PROJECTION):
            if type(part) is Projection and part.def_id.parent is method and part.head not in found:
                args = erase_regions(Opaque(part.def_id, part.args)).args
                found[part.def_id] = ProjectionPredicate(
                    part.def_id, args, Opaque(part.def_id, args)
                )
                pending += queries.item_bounds(db, part.def_id)
    return list(found.values())


@provides(queries.normalize_erasing)
def _normalize_erasing(db: Db, env: ParamEnv, term: T) -> T:
    term = erase_regions(term)
    if not term.flags & HAS_ALIAS:
        return term
    try:
        return _try_normalize(db, env, term)
    except Overflow as overflow:
        raise report.overflow(InferCtx(db, env), overflow.goal, None) from None


def _try_normalize(db: Db, env: ParamEnv, term: T) -> T:
    """`term` itself if it cannot be normalised: where that is a mistake, a check reports it."""
    if not term.flags & HAS_ALIAS:
        return term
    infer = InferCtx(db, env)
    goals: list[Clause] = []
    normal = normalize.normalize(infer, term, goals)
    if normal.flags & HAS_INFER:
        solver.solve_all(infer, goals)
        normal = infer.resolve(normal)
    return term if normal.flags & HAS_INFER else normal
