"""The drop checker: which regions must still be valid when a value is dropped.

Invariant: a destructor may use every generic argument of its type, but for those that its impl
marks `#[may_dangle]`. Whatever a type owns is dropped with it; references own nothing.
"""

from __future__ import annotations

from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.borrowck.regions import errors, places
from limonite.borrowck.regions.constraints import Constraints
from limonite.crates.api import crate_info
from limonite.mir import nodes as mir
from limonite.query import Db, query
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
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
        pending += [(owned, depth + 1) for owned in owned_by(cx, ty, used)]
    return intern(_Terms, None, tuple(dict.fromkeys(used)))


def check_finite(cx: Constraints, body: mir.Body) -> None:
    """A value cannot be dropped if its type owns ever larger types."""
    for ty in dict.fromkeys([decl.ty for decl in body.locals if decl.ty.args]):
        if _may_grow(cx.db, ty) and cx.apply(_endless, ty) is not None:
            first = next(decl for decl in body.locals if decl.ty is ty)
            cx.db.emit(errors.endless_drop(first.span, ty))


def _endless(cx: Constraints, ty: t.Ty) -> Term | None:
    return None if _ends(cx, erase_regions(ty), 0, set()) else ty


@query
def _may_grow(db: Db, ty: Term) -> bool:
    is_own = type(ty) is t.Adt and ty.def_id.crate not in db.stored_crates
    return bool(ty.args) and (is_own or True in [_may_grow(db, arg) for arg in ty.args])


def _ends(cx: Constraints, ty: Term, depth: int, seen: set[Term]) -> bool:
    if ty in seen or not _may_grow(cx.db, ty):
        return True
    seen.add(ty)
    if depth > crate_info(cx.db, cx.db.local_crate).recursion_limit:
        return False
    for part in owned_by(cx, ty, []):
        # Only the user's types count towards the limit: a `Box` alone is several levels.
        is_own = type(part) is t.Adt and part.def_id.crate not in cx.db.stored_crates
        if not _ends(cx, erase_regions(part), depth + is_own, seen):
            return False
    return True


def owned_by(cx: Constraints, ty: Term, used: list[Term]) -> tuple[Term, ...]:
    match ty:
        case t.Adt():
            return _owned_by_adt(cx, ty, used)
        case t.Tuple() | t.Slice():
            return ty.args
        case t.Array():
            return () if t.known_length(ty.length) == 0 else (ty.element,)
        case t.Closure() | t.CoroutineClosure():
            return (ty.upvars_ty,)
        case t.Coroutine():
            held = queries.coroutine_witnesses(cx.db, ty.def_id)
            env = queries.param_env(cx.db, ty.def_id)
            if not any(queries.needs_drop(cx.db, env, erase_regions(each)) for each in held):
                return (ty.upvars_ty,)
            used += [ty.upvars_ty, ty.resume_ty]  # its locals may borrow from either
        case t.Dynamic() | t.Projection() | t.Opaque():
            used.append(ty)
    return ()


def _owned_by_adt(cx: Constraints, ty: t.Adt, used: list[Term]) -> tuple[Term, ...]:
    db = cx.db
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
    fields = [
        places.field_type(cx, ty, variant.index, index)
        for variant in adt.variants
        for index in range(len(variant.fields))
    ]
    return tuple([field for field in fields if field is not None])
