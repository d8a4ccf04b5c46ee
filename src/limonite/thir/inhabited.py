"""Whether a type can have a value at all.

Invariant: a type counts as empty only if the code asking is allowed to see that it is: a private
field, or a `#[non_exhaustive]` enum of another crate, hides it.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir.queries import is_visible_from
from limonite.query import Db, on_cycle, query
from limonite.resolve.names import enclosing_mod
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import adt_def, field_types
from limonite.ty.types import Ty


def is_uninhabited(db: Db, env: ParamEnv, ty: Ty, user: DefId) -> bool:
    if type(ty) is t.Adt:
        return _adt_is_uninhabited(db, env, ty, enclosing_mod(user))
    if type(ty) is t.Tuple:
        return any([is_uninhabited(db, env, element, user) for element in ty.elements])
    if type(ty) is t.Array:
        return bool(t.known_length(ty.length)) and is_uninhabited(db, env, ty.element, user)
    return ty is t.NEVER


def variant_is_uninhabited(db: Db, env: ParamEnv, ty: t.Adt, variant: int, user: DefId) -> bool:
    adt = adt_def(db, ty.def_id)
    for index, field in enumerate(adt.variants[variant].fields):
        if adt.is_enum or is_visible_from(db, field.def_id, user):
            if is_uninhabited(db, env, field_types(db, env, ty, variant)[index], user):
                return True
    return False


@query
def _adt_is_uninhabited(db: Db, env: ParamEnv, ty: t.Adt, user: DefId) -> bool:
    adt = adt_def(db, ty.def_id)
    if adt.is_union or (adt.is_enum and adt.non_exhaustive and adt.def_id.crate != user.crate):
        return False
    for variant in adt.variants:
        if not variant_is_uninhabited(db, env, ty, variant.index, user):
            return False
    return True


@on_cycle(_adt_is_uninhabited)
def _infinite_type(db: Db, env: ParamEnv, ty: t.Adt, user: DefId) -> bool:
    return False
