"""Building the impl index from lowered items.

Invariant: keys come from resolved paths alone, following aliases. A self type that only the trait
solver could name is filed as a blanket impl.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import impls, queries
from limonite.hir import nodes as hir
from limonite.query import Db

_NOMINAL = frozenset({DefKind.STRUCT, DefKind.ENUM, DefKind.UNION, DefKind.FOREIGN_TYPE})
_FIXED_KEYS: dict[type, str] = {
    hir.SliceTy: impls.SLICE,
    hir.ArrayTy: impls.ARRAY,
    hir.NeverTy: impls.NEVER,
    hir.FnPtrTy: impls.FN_PTR,
    hir.PatternTy: impls.PATTERN,
}


def index_impls(db: Db, items: list[hir.Item]) -> impls.ImplIndex:
    index: impls.ImplIndex = {}
    for item in items:
        if type(item) is not hir.ImplItem:
            continue
        key = _self_key(db, item.self_ty, ())
        if item.trait is None:
            subject = impls.inherent_subject(key)
        elif isinstance(item.trait.res, DefId):
            subject = item.trait.res.key
        else:
            continue
        index.setdefault(subject, {}).setdefault(key, []).append(item.def_id.key)
    return index


def _self_key(db: Db, ty: hir.Ty, aliases: tuple[DefId, ...]) -> str:
    """`aliases` are those being followed, so that a cycle ends here and is reported later."""
    match ty:
        case hir.PathTy(path=hir.Path(res=hir.PrimTy(name=name))):
            return name
        case hir.PathTy(path=hir.Path(res=DefId() as named)):
            if named.kind is DefKind.TYPE_ALIAS and named not in aliases:
                aliased = queries.item_as(db, named, hir.TypeItem).ty
                assert aliased is not None
                return _self_key(db, _argument_for(db, aliased, ty), (*aliases, named))
            return named.key if named.kind in _NOMINAL else impls.BLANKET
        case hir.RefTy():
            return impls.REF_MUT if ty.mutable else impls.REF
        case hir.PtrTy():
            return impls.PTR_MUT if ty.mutable else impls.PTR
        case hir.TupleTy():
            return impls.tuple_key(len(ty.elements))
        case hir.DynTy():
            return impls.dyn_key(_principal(db, ty))
        case _:
            return _FIXED_KEYS.get(type(ty), impls.BLANKET)


def _argument_for(db: Db, aliased: hir.Ty, use: hir.PathTy) -> hir.Ty:
    """For `type Same<T> = T`, the argument that `use` gives for `T`; otherwise `aliased`."""
    param = (
        aliased.path.res
        if isinstance(aliased, hir.PathTy) and isinstance(aliased.path, hir.Path)
        else None
    )
    if isinstance(param, DefId) and param.kind is DefKind.TYPE_PARAM:
        written = use.path.segments[-1].args if isinstance(use.path, hir.Path) else None
        params = queries.generics(db, param.container).params
        for each, argument in zip(params, written.args if written else ()):
            if each.def_id is param and isinstance(argument, hir.Numbered):
                return argument
    return aliased


def _principal(db: Db, ty: hir.DynTy) -> DefId | None:
    for bound in ty.bounds:
        trait = bound.path.res
        if isinstance(trait, DefId) and not queries.item_as(db, trait, hir.TraitItem).is_auto:
            return trait
    return None
