"""The part of a type that may be unsized.

Invariant: types here are normalised, with regions erased.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.hir.queries import lang_item
from limonite.query import Db, query
from limonite.traits.builtin.sizedness import is_trivially_sized
from limonite.traits.search import tables_of
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import adt_def, normalize_erasing, type_of
from limonite.ty.term import HAS_ALIAS


def _last_field(db: Db, env: ParamEnv, ty: t.Ty) -> t.Ty | None:
    if type(ty) is t.Tuple:
        return ty.elements[-1] if ty.elements else None
    if type(ty) is not t.Adt or ty.def_id.kind is not DefKind.STRUCT:
        return None
    fields = adt_def(db, ty.def_id).variants[0].fields
    if not fields:
        return None
    last = erase_regions(subst(type_of(db, fields[-1].def_id), ty.args))
    return normalize_erasing(db, env, last) if last.flags & HAS_ALIAS else last


@query
def struct_tail(db: Db, env: ParamEnv, ty: t.Ty) -> t.Ty:
    for _ in range(tables_of(db, env.view).depth_limit):
        last = _last_field(db, env, ty)
        if last is None:
            return ty
        ty = last
    return t.ERROR_TYPE  # a struct that contains itself, which is reported with it


def lockstep_tails(db: Db, env: ParamEnv, source: t.Ty, target: t.Ty) -> tuple[t.Ty, t.Ty]:
    while type(source) is type(target) and source.head == target.head:
        source_last, target_last = _last_field(db, env, source), _last_field(db, env, target)
        if source_last is None or target_last is None:
            break
        source, target = source_last, target_last
    return source, target


def metadata_type(db: Db, env: ParamEnv, pointee: t.Ty) -> t.Ty:
    if is_trivially_sized(db, pointee):
        return t.UNIT
    if type(pointee) is t.Slice or pointee is t.STR:
        return t.USIZE
    return normalize_erasing(db, env, t.Projection(lang_item(db, "metadata_type"), (pointee,)))
