"""The checks of one item's signature.

Invariant: `check_item` reads no body, so it can run before any is checked; `check_opaque_type`
needs the body that defines the type.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.traits.coherence.check import incoherent_traits
from limonite.traits.fulfill import Fulfillment
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty.term import HAS_ERROR
from limonite.typeck.items import compare, recursion, well_formed
from limonite.typeck.items.unused_parameters import check_parameters_used
from limonite.typeck.items.where_clauses import check_where_clauses


def check_item(db: Db, definition: DefId) -> None:
    mark = db.error_mark()
    item = hir_queries.item(db, definition)
    if isinstance(item, hir.OpaqueItem) and item.origin is not hir.OpaqueOrigin.ALIAS:
        pending = Fulfillment(InferCtx(db, queries.param_env(db, definition.container)))
        well_formed.check_opaque_bounds(pending, item)
        pending.finish(tainted=True)
    if not isinstance(item, hir.GenericDefinition | hir.StaticItem):
        return
    if definition.kind is DefKind.TYPE_ALIAS or definition.kind is DefKind.FOREIGN_TYPE:
        return  # an alias is checked wherever it is used
    if isinstance(item, hir.AdtItem):
        recursion.check_representable(db, definition)
        check_parameters_used(db, item)
    pending = Fulfillment(InferCtx(db, queries.param_env(db, definition)))
    if isinstance(item, hir.GenericDefinition):
        check_where_clauses(pending, item)
    match item:
        case hir.FnItem():
            # Where the trait or the impl is at fault, rustc reports that in each method too.
            if db.sink.error_count or not compare.repeats_declaration(db, definition):
                well_formed.check_function(pending, item)
        case hir.ConstItem() | hir.StaticItem():
            well_formed.check_value(pending, item)
        case hir.AdtItem():
            well_formed.check_fields(pending, item)
        case hir.ImplItem():
            well_formed.check_impl_header(pending, item)
        case hir.TypeItem():
            well_formed.check_associated_type(pending, item)
    pending.finish(tainted=db.failed_since(mark) or bool(pending.infer.env.flags & HAS_ERROR))
    _check_against_trait(db, definition)


def _check_against_trait(db: Db, definition: DefId) -> None:
    impl = definition if definition.kind is DefKind.IMPL else definition.container
    if impl.kind is not DefKind.IMPL:
        return
    header = queries.impl_header(db, impl)
    if header.trait_ref is None or header.trait_ref.flags & HAS_ERROR or header.negative:
        return
    if header.trait_ref.def_id in db.state(incoherent_traits):
        return
    if definition is impl:
        compare.check_complete(db, impl, header.trait_ref)
    else:
        compare.compare_item(db, definition, header.trait_ref)


def check_opaque_type(db: Db, opaque: DefId) -> None:
    owner = opaque.container
    if owner.kind is DefKind.TYPE_ALIAS or hir_queries.has_body(db, owner):
        recursion.check_opaque(db, opaque)
