"""Lowering all of an item's signature, so that its mistakes are reported even if it is unused."""

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.query import Db
from limonite.ty import queries
from limonite.ty.generics import ParamKind


def collect_item(db: Db, definition: DefId) -> None:
    item = hir_queries.item(db, definition)
    if isinstance(item, hir.GenericDefinition):
        for param in queries.generics_of(db, definition).own_params:
            if param.kind is ParamKind.CONST:
                queries.type_of(db, param.def_id)
            if param.has_default:
                queries.param_default(db, param.def_id)
        queries.own_predicates(db, definition)
    match item:
        case hir.FnItem():
            queries.fn_sig(db, definition)
        case hir.ConstItem() | hir.StaticItem():
            queries.type_of(db, definition)
        case hir.TypeItem():
            queries.type_of(db, definition)
            if definition.container.kind is DefKind.TRAIT:
                queries.item_bounds(db, definition)
        case hir.AdtItem():
            for variant in queries.adt_def(db, definition).variants:
                for field in variant.fields:
                    queries.type_of(db, field.def_id)
        case hir.TraitItem():
            queries.super_predicates(db, definition)
        case hir.ImplItem():
            queries.impl_header(db, definition)
        case hir.OpaqueItem():
            queries.item_bounds(db, definition)


def names_unresolved_trait(db: Db, definition: DefId) -> bool:
    """In an impl's header or a bound. What then implements what is unknown, in the whole crate."""
    item = hir_queries.item(db, definition)
    paths = [bound.path for bound in find_all(item, hir.TraitBound)]
    if isinstance(item, hir.ImplItem) and item.trait is not None:
        paths.append(item.trait)
    return any(not isinstance(path.res, DefId) for path in paths)
