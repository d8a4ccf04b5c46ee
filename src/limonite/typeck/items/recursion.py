"""Types that contain themselves.

Invariant: once these checks pass, taking a type apart field by field always ends.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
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
    elif adt not in reached and not queries.generics_of(db, adt).params:
        if _may_hide_cycle(db, ty := queries.type_of(db, adt)):
            _report_cycle(db, _first_cycle(db, queries.param_env(db, adt), ty, _may_hide_cycle))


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
            env = queries.revealed_env(db, owner)
            reached = _inline_coroutines(db, env, ty)
            if nested in reached:
                reported.update(reached)
                db.emit(errors.recursive_future(_future_span(db, nested)))
            elif reached and reported.isdisjoint(reached):
                _report_cycle(db, _first_cycle(db, env, ty, _names_coroutine))


def _future_span(db: Db, coroutine: DefId) -> Span:
    is_fn_body = hir_queries.closure(db, coroutine).kind is hir.ClosureKind.ASYNC_FN_BODY
    return def_span(db, coroutine.container if is_fn_body else coroutine)


def check_value_types(db: Db, owner: DefId) -> None:
    """A type may hold itself through an associated type, and then only for some arguments."""
    mark = db.error_mark()
    for ty in dict.fromkeys(typeck(db, owner).node_types.values()):
        if _may_hide_cycle(db, ty) and not db.failed_since(mark):
            env = queries.param_env(db, owner)
            _report_cycle(db, _first_cycle(db, env, ty, _may_hide_cycle))


@query
def _may_hide_cycle(db: Db, ty: Term) -> bool:
    if type(ty) is t.Adt and ty.def_id.crate == db.local_crate and _holds_projection(db, ty.def_id):
        return True
    return type(ty) in (t.Adt, t.Tuple, t.Array) and True in [
        _may_hide_cycle(db, arg) for arg in ty.args
    ]


@query
def _holds_projection(db: Db, adt: DefId) -> bool:
    parts = [part for each in (adt, *_inline_types(db, adt)) for part in _inline_parts(db, each)]
    return any(type(part) is t.Projection for part in parts)


def _first_cycle(
    db: Db, env: ParamEnv, start: Term, matters: Callable[[Db, Term], bool]
) -> list[Term]:
    """Types within `start` that each hold the next, the last holding the first; or none."""
    limit = crate_info(db, db.local_crate).recursion_limit
    finished: set[Term] = set()
    path = {start: _held_by(db, env, start)}  # with the parts of each that are left to visit
    while path and len(path) <= limit:
        holder = next(reversed(path))
        if not path[holder]:
            finished.add(path.popitem()[0])
        elif (part := path[holder].pop()) in path:
            return list(path)[list(path).index(part) :]
        elif part not in finished and matters(db, part):
            path[part] = _held_by(db, env, part)
    return []


def _report_cycle(db: Db, cycle: list[Term]) -> None:
    reported = db.state(_reported_types)
    members = [each.def_id for each in cycle if isinstance(each, t.Adt | t.Coroutine)]
    own = [each for each in members if each.crate == db.local_crate]
    if own and reported.isdisjoint(own):
        reported.update(own)
        if futures := [each for each in own if each.kind is DefKind.CLOSURE]:
            db.emit(errors.recursive_future(_future_span(db, futures[0])))
        else:
            db.emit(errors.infinite_layout(def_span(db, own[0]), own[0]))


def _names_coroutine(db: Db, ty: Term) -> bool:
    return any(type(part) is t.Coroutine for part in walk(ty))


def _inline_coroutines(db: Db, env: ParamEnv, start: t.Coroutine) -> set[DefId]:
    """The coroutines that a value of `start` holds, other than behind a pointer."""
    limit = crate_info(db, db.local_crate).recursion_limit
    found: set[DefId] = set()
    seen: set[Term] = set()
    pending = [(part, 0) for part in _held_by(db, env, start)]
    while pending:
        ty, depth = pending.pop()
        if ty in seen or depth > limit or not _names_coroutine(db, ty):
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
