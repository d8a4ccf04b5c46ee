"""Types that contain themselves.

Invariant: once these checks pass, taking a type apart field by field always ends.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.crates.api import crate_info
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, on_cycle, query
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import subst_all, walk
from limonite.ty.predicates import ParamEnv
from limonite.ty.term import HAS_OPAQUE, HAS_TY_PARAM, Term
from limonite.typeck.items import errors
from limonite.typeck.results import typeck


def check_representable(db: Db, adt: DefId) -> None:
    """A cycle through several types is reported at the first of them."""
    reported = db.state(_reported_types)
    if adt in reported:
        return
    reached = _inline_types(db, adt)
    if adt in reached and reported.isdisjoint(reached):
        reported.update([each for each in reached if adt in _inline_types(db, each)])
        db.emit(errors.infinite_size(def_span(db, adt), adt))


def _reported_types(db: Db) -> set[DefId]:
    return set()


def _inline_types(db: Db, adt: DefId) -> list[DefId]:
    """The data types of this crate that a value of `adt` holds, other than behind a pointer."""
    found: list[DefId] = []
    pending = [adt]
    while pending:
        for part in _inline_parts(db, pending.pop()):
            if type(part) is t.Adt and part.def_id.crate == adt.crate and part.def_id not in found:
                found.append(part.def_id)
                pending.append(part.def_id)
    return found


@query
def _inline_parts(db: Db, adt: DefId) -> tuple[Term, ...]:
    variants = queries.adt_def(db, adt).variants
    parts: list[Term] = [queries.type_of(db, each.def_id) for v in variants for each in v.fields]
    for part in parts:
        if type(part) is t.Tuple or type(part) is t.Array:
            parts += part.args
        elif type(part) is t.Adt and any(_may_hold_local(db, arg) for arg in part.args):
            held = _inline_parts(db, part.def_id)
            parts += [part.args[each.index] for each in held if type(each) is t.Param]
    return tuple(dict.fromkeys(parts))


@on_cycle(_inline_parts)
def _nothing_yet(db: Db, adt: DefId) -> tuple[Term, ...]:
    return ()


def _may_hold_local(db: Db, ty: Term) -> bool:
    if ty.flags & HAS_TY_PARAM:
        return True
    return any(type(part) is t.Adt and part.def_id.crate == db.local_crate for part in walk(ty))


def check_opaque(db: Db, opaque: DefId) -> None:
    """A coroutine that holds itself is left to `check_coroutines`."""
    pending: list[Term] = [queries.opaque_hidden_type(db, opaque)]
    seen: set[Term | DefId] = set()
    while pending:
        term = pending.pop()
        if term in seen or not term.flags & HAS_OPAQUE or type(term) is t.Coroutine:
            continue
        seen.add(term)
        pending += term.args
        if type(term) is t.Opaque and term.def_id not in seen:
            if term.def_id is opaque:
                db.emit(errors.recursive_opaque(def_span(db, opaque)))
                return
            seen.add(term.def_id)
            pending.append(queries.opaque_hidden_type(db, term.def_id))


def check_coroutines(db: Db, owner: DefId) -> None:
    """Those in a body that has MIR. A cycle through several is reported at the first of them."""
    reported = db.state(_reported_types)
    for nested, ty in typeck(db, owner).nested_types.items():
        if type(ty) is t.Coroutine and nested not in reported:
            reached = _inline_coroutines(db, queries.revealed_env(db, owner), ty)
            if nested in reached:
                reported.update(reached)
                is_fn_body = hir_queries.closure(db, nested).kind is hir.ClosureKind.ASYNC_FN_BODY
                db.emit(errors.recursive_future(def_span(db, owner if is_fn_body else nested)))


def _inline_coroutines(db: Db, env: ParamEnv, start: t.Coroutine) -> set[DefId]:
    """The coroutines that a value of `start` holds, other than behind a pointer."""
    limit = crate_info(db, db.local_crate).recursion_limit
    found: set[DefId] = set()
    seen: set[Term] = set()
    pending = [(part, 0) for part in _held_by(db, env, start)]
    while pending:
        ty, depth = pending.pop()
        if ty in seen or depth > limit or not any(type(it) is t.Coroutine for it in walk(ty)):
            continue
        seen.add(ty)
        if type(ty) is t.Coroutine:
            # The same coroutine with other arguments may well hold something else.
            if ty.def_id is not start.def_id or ty.parent_args == start.parent_args:
                found.add(ty.def_id)
        pending += [(part, depth + 1) for part in _held_by(db, env, ty)]
    return found


def _held_by(db: Db, env: ParamEnv, ty: Term) -> list[Term]:
    held: list[Term] = []
    if type(ty) is t.Adt:
        for variant in queries.adt_def(db, ty.def_id).variants:
            held += queries.field_types(db, env, ty, variant.index)
    elif type(ty) is t.Tuple or type(ty) is t.Array:
        held += ty.args
    elif isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
        held.append(ty.upvars_ty)
        if type(ty) is t.Coroutine:
            held += subst_all(queries.coroutine_witnesses(db, ty.def_id), ty.args)
    return [queries.normalize_erasing(db, env, part) for part in held]
