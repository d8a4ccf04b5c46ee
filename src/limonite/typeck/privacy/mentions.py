"""The definitions that a type or an item's interface mentions.

Invariant: aliases are expanded, but projections are not normalised: `T::Item` mentions the trait,
whatever type it stands for.
"""

from __future__ import annotations

from collections.abc import Iterable

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.query import Db, query
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import ProjectionPredicate, TraitRef
from limonite.ty.term import Term

_NAMED = (t.Adt, t.Foreign, t.ExistentialTrait, TraitRef)
_PROJECTIONS = (t.Projection, t.ExistentialProjection, ProjectionPredicate)


@query
def mentioned_by(db: Db, term: Term) -> tuple[DefId, ...]:
    """Types and traits, but none of the standard library's. An `impl Trait` mentions its bounds."""
    found: dict[DefId, None] = {}
    opaques: set[DefId] = set()
    pending = [term]
    for whole in pending:
        for part in walk(whole):
            if isinstance(part, _NAMED):
                found[part.def_id] = None
            elif type(part) is t.Dynamic:
                found |= dict.fromkeys(part.auto_traits)
            elif isinstance(part, _PROJECTIONS) and part.def_id.kind is DefKind.ASSOC_TYPE:
                found[part.def_id.container] = None
            elif type(part) is t.Opaque or type(part) is t.Projection:
                if part.def_id not in opaques and part.def_id.crate not in db.stored_crates:
                    opaques.add(part.def_id)
                    pending += queries.item_bounds(db, part.def_id)
    return tuple([each for each in found if each.crate not in db.stored_crates])


def mentioned_by_all(db: Db, terms: Iterable[Term]) -> list[DefId]:
    return list(dict.fromkeys([each for term in terms for each in mentioned_by(db, term)]))


def own_types(db: Db, item: hir.Definition) -> list[Term]:
    """Its signature, type or value, and those of its generic parameters; not its fields' types."""
    definition = item.def_id
    terms: list[Term] = []
    if type(item) is hir.FnItem:
        terms.append(queries.fn_sig(db, definition))
    elif isinstance(item, hir.ConstItem | hir.StaticItem | hir.FieldDef):
        terms.append(queries.type_of(db, definition))
    elif type(item) is hir.TypeItem and item.ty is not None:
        terms.append(queries.type_of(db, definition))
    if isinstance(item, hir.GenericDefinition) and item.generics.params:
        for param in queries.generics_of(db, definition).own_params:
            if param.kind is ParamKind.CONST:
                terms.append(queries.type_of(db, param.def_id))
            elif param.has_default:
                terms.append(queries.param_default(db, param.def_id))
    return terms


def where_clauses(db: Db, item: hir.Definition) -> list[Term]:
    is_generic = isinstance(item, hir.GenericDefinition)
    return list(queries.own_predicates(db, item.def_id)) if is_generic else []


def declared_bounds(db: Db, item: hir.Definition) -> list[Term]:
    """Those of `type Item: Bounds`."""
    has_bounds = type(item) is hir.TypeItem and item.def_id.container.kind is DefKind.TRAIT
    return list(queries.item_bounds(db, item.def_id)) if has_bounds else []


def header_of(db: Db, impl: DefId) -> Term:
    header = queries.impl_header(db, impl)
    return header.trait_ref or header.self_ty
