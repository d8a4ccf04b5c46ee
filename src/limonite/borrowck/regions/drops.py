"""The drop checker: which regions must still be valid when a value is dropped.

Invariant: a destructor may use every generic argument of its type, but for those that its impl
marks `#[may_dangle]`. Whatever a type owns is dropped with it; references own nothing.
"""

from __future__ import annotations

from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.borrowck.regions import errors, goals
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.mir import nodes as mir
from limonite.query import Db, query
from limonite.traits import api
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.predicates import Clause, ParamEnv, ProjectionPredicate, WellFormed
from limonite.ty.term import HAS_FREE_REGION, HAS_PARAM, Term, intern


def used_by_drop(cx: Constraints, ty: t.Ty) -> tuple[Term, ...]:
    """The types and regions that dropping a `ty` may use."""
    listed: Term | None = cx.apply(_used_by_drop, ty)
    return () if listed is None else listed.args


class _Terms(Term):
    """A list of terms, in the form that a summary holds."""

    __slots__ = ()


def _used_by_drop(cx: Constraints, root: t.Ty) -> Term:
    used: list[Term] = []
    seen: set[Term] = set()
    pending: list[tuple[Term, int]] = [(root, 0)]
    while pending:
        ty, depth = pending.pop()
        if ty in seen or not ty.flags & HAS_FREE_REGION:
            continue
        seen.add(ty)
        if depth > DEFAULT_RECURSION_LIMIT:  # it owns ever larger types
            return intern(_Terms, None, (root,))
        owned = [part for part in owned_by(cx.db, ty, used) if part.flags & HAS_FREE_REGION]
        pending += [(goals.normalize(cx, part), depth + 1) for part in owned]
    return intern(_Terms, None, tuple(dict.fromkeys(used)))


def check_droppable(cx: Constraints, body: mir.Body) -> None:
    """All that a value owns must be a type, and the types must not grow without end."""
    db = cx.db
    firsts = {decl.ty: decl for decl in reversed(body.locals) if type(decl.ty) is not t.Ref}
    for ty, decl in reversed(firsts.items()):
        if not ty.args or not _may_grow(db, ty):
            continue
        fault = _drop_fault(db, queries.param_env(db, body.def_id), ty)
        if isinstance(fault, t.Ty):
            db.emit(errors.endless_drop(decl.span, ty))
        elif fault is not None:
            cx.unproved.append((fault, Reason(Category.BORING, decl.span)))


@query
def _drop_fault(db: Db, env: ParamEnv, ty: t.Ty) -> Clause | t.Ty | None:
    """A goal that fails; or a type, one of those that grow."""
    return _first_fault(InferCtx(db, env), ty, 0, set())


@query
def _may_grow(db: Db, ty: Term) -> bool:
    is_own = type(ty) is t.Adt and ty.def_id.crate not in db.stored_crates
    return bool(ty.args) and (is_own or True in [_may_grow(db, arg) for arg in ty.args])


def _first_fault(infer: InferCtx, ty: Term, depth: int, seen: set[Term]) -> Clause | t.Ty | None:
    db = infer.db
    if ty in seen or not _may_grow(db, ty):
        return None
    seen.add(ty)
    if depth > infer.search.tables.depth_limit:
        assert isinstance(ty, t.Ty)
        return ty
    for part in owned_by(db, ty, []):
        needed: list[Clause] = []
        part = api.normalize(infer, erase_regions(part), needed)
        for goal in needed:
            if api.try_prove(infer, [goal]) is None:
                return WellFormed(goal.alias) if type(goal) is ProjectionPredicate else goal
        # Only the user's types count towards the limit: a `Box` alone is several levels.
        is_own = type(part) is t.Adt and part.def_id.crate not in db.stored_crates
        if fault := _first_fault(infer, infer.resolve(part), depth + is_own, seen):
            return fault
    return None


def owned_by(db: Db, ty: Term, used: list[Term]) -> tuple[Term, ...]:
    """What is dropped with `ty`, not normalised. `used` gains what `ty` itself may use."""
    match ty:
        case t.Adt():
            return _owned_by_adt(db, ty, used)
        case t.Tuple() | t.Slice():
            return ty.args
        case t.Array():
            return () if t.known_length(ty.length) == 0 else (ty.element,)
        case t.Closure() | t.CoroutineClosure():
            return (ty.upvars_ty,)
        case t.Coroutine():
            held = queries.coroutine_witnesses(db, ty.def_id)
            env = queries.param_env(db, ty.def_id)
            if not any(queries.needs_drop(db, env, erase_regions(each)) for each in held):
                return (ty.upvars_ty,)
            used += [ty.upvars_ty, ty.resume_ty]  # its locals may borrow from either
        case t.Dynamic() | t.Projection() | t.Opaque():
            used.append(ty)
    return ()


def _owned_by_adt(db: Db, ty: t.Adt, used: list[Term]) -> tuple[Term, ...]:
    adt = queries.adt_def(db, ty.def_id)
    if adt.lang == "manually_drop":
        return ()
    if adt.lang == "phantom_data":
        return ty.args
    if (destructor := queries.destructor(db, ty.def_id)) is not None:
        params = queries.generics_of(db, destructor.container).params
        for written, arg in zip(queries.type_of(db, destructor.container).args, ty.args):
            if not (written.own_flags & HAS_PARAM and params[written.head[0]].may_dangle):
                used.append(arg)
    fields = [field.def_id for variant in adt.variants for field in variant.fields]
    return tuple([subst(queries.type_of(db, field), ty.args) for field in fields])
