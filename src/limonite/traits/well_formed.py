"""What must hold for a type to exist.

Invariant: the requirements of a term cover all its parts, down to its variables. Nothing is
required of a part that names a region of an enclosing binder.
"""

from __future__ import annotations

from limonite.query import Db
from limonite.traits import normalize
from limonite.traits.clauses import item_goals
from limonite.traits.infer import InferCtx
from limonite.traits.outlives import outlives_clause, own_requirements
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.predicates import Clause, DynCompatible, TraitRef, WellFormed
from limonite.ty.queries import fn_sig, predicates_of
from limonite.ty.term import Term


def requirements(infer: InferCtx, term: Term) -> list[Clause]:
    goals: list[Clause] = []
    _collect(infer, term, goals, set())
    return [goal for goal in dict.fromkeys(goals) if not goal.escape]


def may_be_ill_formed(db: Db, term: Term) -> bool:
    """An item without parameters may still have a where clause, about all regions."""
    if term.args or (type(term) is not t.Adt and type(term) is not t.FnDef):
        return bool(term.args)
    return bool(predicates_of(db, term.def_id))


def _collect(infer: InferCtx, term: Term, goals: list[Clause], seen: set[Term]) -> None:
    if term in seen:
        return
    seen.add(term)
    sort = type(term)
    if sort is t.TyVar or sort is t.ConstVar:
        goals.append(WellFormed(term))
    elif sort is t.Adt or sort is t.FnDef or sort is t.Projection:
        if may_be_ill_formed(infer.db, term):
            goals += item_goals(infer, term.head, term.args)
        if sort is t.FnDef and infer.keeps_regions:  # its body assumes that its result can exist
            output = subst(fn_sig(infer.db, term.head), term.args).value.output
            _collect(infer, output, goals, seen)
    elif sort is t.Slice or sort is t.Array:
        _require_sized(infer, term.args[:1], goals)
    elif sort is t.Tuple:
        _require_sized(infer, term.args[:-1], goals)
    elif type(term) is t.Dynamic and term.principal is not None:
        goals.append(DynCompatible(term.principal.value.def_id))
    elif sort is t.Unevaluated:
        normalize.normalize(infer, term, goals)  # evaluation reports its own errors
    elif sort is t.Closure or sort is t.Coroutine or sort is t.CoroutineClosure:
        if type(term) is t.Coroutine and infer.keeps_regions:  # its body assumes that it exists
            _collect(infer, term.return_ty, goals, seen)
        return  # its other parts are checked where the body makes them
    if infer.keeps_regions:
        goals += [outlives_clause(*each) for each in own_requirements(infer.db, term)]
    for arg in term.args:
        _collect(infer, arg, goals, seen)


def _require_sized(infer: InferCtx, types: tuple[Term, ...], goals: list[Clause]) -> None:
    if (sized := infer.search.tables.sized) is not None:
        goals += [TraitRef(sized, (ty,)) for ty in types]
