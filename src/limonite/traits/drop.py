"""Which types have something to do when they are dropped.

Invariant: `needs_drop` errs towards True for a type that is not fully known.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir.impls import trait_impls
from limonite.hir.queries import find_lang_item
from limonite.query import Db, on_cycle, provides
from limonite.traits.api import is_copy
from limonite.traits.builtin.sizedness import is_trivially_copy
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import adt_def, associated_items, field_types, needs_drop


@provides(queries.destructor)
def _destructor(db: Db, adt: DefId) -> DefId | None:
    trait = find_lang_item(db, "drop")
    for impl in () if trait is None else trait_impls(db, trait, adt.key):
        if not queries.impl_header(db, impl).negative:
            for item in associated_items(db, impl):
                return item.def_id
    return None


@provides(needs_drop)
def _needs_drop(db: Db, env: ParamEnv, ty: t.Ty) -> bool:
    if is_trivially_copy(ty):
        return False
    match ty:
        case t.Adt():
            return _adt_needs_drop(db, env, ty)
        case t.Ref() | t.Str() | t.Foreign() | t.PatternType():
            return False
        case t.Tuple():
            return _any_needs_drop(db, env, ty.elements)
        case t.Array():
            return t.known_length(ty.length) != 0 and needs_drop(db, env, ty.element)
        case t.Slice():
            return needs_drop(db, env, ty.element)
        case t.Closure() | t.CoroutineClosure():
            return needs_drop(db, env, ty.upvars_ty)
        case t.Dynamic() | t.Coroutine():
            return True
    return not is_copy(db, env, ty)


@on_cycle(needs_drop)
def _nothing_new(db: Db, env: ParamEnv, ty: t.Ty) -> bool:
    return False  # only a type of infinite size contains itself


def _adt_needs_drop(db: Db, env: ParamEnv, ty: t.Adt) -> bool:
    adt = adt_def(db, ty.def_id)
    if adt.lang == "manually_drop":
        return False
    if queries.destructor(db, ty.def_id) is not None:
        return True
    if adt.is_union:
        return False
    for variant in adt.variants:
        if variant.fields and _any_needs_drop(db, env, field_types(db, env, ty, variant.index)):
            return True
    return False


def _any_needs_drop(db: Db, env: ParamEnv, types: tuple[t.Ty, ...]) -> bool:
    for ty in types:
        if needs_drop(db, env, ty):
            return True
    return False
