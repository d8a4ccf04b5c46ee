"""Checking that each `transmute` keeps its value's size.

Invariant: this runs after type checking, as a layout may need a body's hidden type.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.query import Db
from limonite.traits import api
from limonite.traits.api import is_sized, struct_tail
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import replace
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import Clause, ParamEnv
from limonite.ty.term import HAS_ERROR, HAS_OPAQUE, HAS_PROJECTION, HAS_TY_PARAM, Term
from limonite.typeck import errors
from limonite.typeck.results import typeck

_POINTER_SIZE = t.POINTER_BITS // 8

# A size in bytes; or, for a pointer whose size is not known yet, the type that decides it.
_Size = int | t.Ty | None


def check_transmutes(db: Db, owner: DefId) -> None:
    for written_source, written_target, span in typeck(db, owner).transmutes:
        env = queries.revealed_env(db, owner)
        if stuck := [ty for ty in (written_source, written_target) if _is_stuck(db, owner, ty)]:
            fault = errors.transmute_changes_size(span)
            db.emit(fault.note(f"a bound of this function hides the layout of `{stuck[0]}`"))
            continue
        source = queries.normalize_erasing(db, env, written_source)
        target = queries.normalize_erasing(db, env, written_target)
        if source is target or (source.flags | target.flags) & HAS_ERROR:
            continue
        before, after = _size(db, env, source), _size(db, env, target)
        if before is not None and before == after:
            continue
        if _is_function(source) and after == _POINTER_SIZE:
            db.emit(errors.transmuted_function(span))
        else:
            fault = errors.transmute_changes_size(span)
            db.emit(fault.note(_describe(source, before)).note(_describe(target, after)))


def _is_stuck(db: Db, owner: DefId, ty: t.Ty) -> bool:
    """An opaque type has an associated type by its bounds. For its hidden type that takes an impl,
    whose own bounds may not follow from the where clauses here."""
    if not (ty.flags & HAS_OPAQUE and ty.flags & HAS_PROJECTION and ty.flags & HAS_TY_PARAM):
        return False
    env = queries.revealed_env(db, owner)

    def reveal(part: Term) -> Term | None:
        return queries.normalize_erasing(db, env, part) if type(part) is t.Opaque else None

    infer = InferCtx(db, queries.param_env(db, owner))
    goals: list[Clause] = []
    api.normalize(infer, replace(ty, HAS_OPAQUE, reveal), goals)
    return api.try_prove(infer, goals) is None


def _is_function(ty: t.Ty) -> bool:
    """A function item, or an `Option` of one."""
    inner = ty.args[0] if type(ty) is t.Adt and ty.def_id.name == "Option" and ty.args else ty
    return type(inner) is t.FnDef


def _describe(ty: t.Ty, size: _Size) -> str:
    if isinstance(size, int):
        return f"`{ty}` has {size * 8} bits"
    return f"the size of `{ty}` depends on {'its parameters' if size is None else f'`{size}`'}"


def _size(db: Db, env: ParamEnv, ty: t.Ty) -> _Size:
    if isinstance(ty, t.Ref | t.RawPtr) and ty.flags & HAS_TY_PARAM:
        tail = struct_tail(db, env, ty.pointee)
        if isinstance(tail, t.Slice | t.Str | t.Dynamic):
            return 2 * _POINTER_SIZE
        return _POINTER_SIZE if is_sized(db, env, tail) else tail
    try:
        return queries.layout_of(db, _with_known_pointees(db, env, ty)).size
    except LayoutError:
        return _size_of_wrapper(db, env, ty) if isinstance(ty, t.Adt) else None


def _with_known_pointees(db: Db, env: ParamEnv, ty: t.Ty) -> t.Ty:
    """`ty`, with `()` for what a thin pointer in it points to: the layout is the same."""
    if not ty.flags & HAS_TY_PARAM:
        return ty
    if isinstance(ty, t.Ref | t.RawPtr) and is_sized(db, env, ty.pointee):
        return ty.with_args((*ty.args[:-1], t.UNIT))
    if isinstance(ty, t.Tuple):
        return t.Tuple(tuple([_with_known_pointees(db, env, each) for each in ty.elements]))
    if isinstance(ty, t.Array):
        return t.Array(_with_known_pointees(db, env, ty.element), ty.length)
    return ty


def _size_of_wrapper(db: Db, env: ParamEnv, ty: t.Adt) -> _Size:
    """A struct around one pointer, or an `Option` of one, is as large as the pointer."""
    adt = queries.adt_def(db, ty.def_id)
    if adt.is_union or len(adt.variants) > 2 or adt.repr.align is not None:
        return None
    fields = [
        each for variant in adt.variants for each in queries.field_types(db, env, ty, variant.index)
    ]
    held = [each for each in fields if _size(db, env, each) != 0]
    if len(held) != 1 or (len(adt.variants) == 2 and not _excludes_null(db, env, held[0])):
        return None
    return _size(db, env, held[0])


def _excludes_null(db: Db, env: ParamEnv, ty: t.Ty) -> bool:
    if type(ty) is not t.Adt:
        return type(ty) in (t.Ref, t.FnPtr, t.PatternType)
    adt = queries.adt_def(db, ty.def_id)
    if adt.is_enum or adt.is_union or adt.lang == "unsafe_cell":
        return False
    fields = queries.field_types(db, env, ty, 0)
    return bool(adt.valid_range[0]) or any([_excludes_null(db, env, each) for each in fields])
