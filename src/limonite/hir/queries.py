"""What later stages ask about definitions, bodies and crates. Impls are in `hir.impls`.

Invariant: an answer about a library crate loads only the item asked for. `lower_crate` feeds
everything but the library's function bodies, which are lowered on first use.
"""

from __future__ import annotations

from typing import TypeVar

from msgspec import Struct

from limonite.base.diagnostics import error
from limonite.base.ids import CrateId, DefId, DefKind
from limonite.crates.api import all_crates, crate_info
from limonite.hir import nodes as hir
from limonite.query import Db, Layer, declared, query

D = TypeVar("D", bound=hir.Definition)

_NESTED_IN_BODY = (DefKind.CLOSURE, DefKind.INLINE_CONST)
_WITHOUT_ITEM = frozenset(
    {
        *_NESTED_IN_BODY,
        DefKind.TYPE_PARAM,
        DefKind.CONST_PARAM,
        DefKind.LIFETIME_PARAM,
        DefKind.BLOCK,
        DefKind.MACRO,
        DefKind.USE,
        DefKind.EXTERN_CRATE,
    }
)


@declared(Layer.NAMES)
def item(db: Db, def_id: DefId) -> hir.Item:
    """Not for variants, fields, constructors, generic parameters, closures or inline constants."""
    raise NotImplementedError


@declared(Layer.NAMES)
def body(db: Db, owner: DefId) -> hir.Body:
    """`owner` is an item for which `has_body` holds; for a closure, see `body_owner`."""
    raise NotImplementedError


def item_as(db: Db, def_id: DefId, kind: type[D]) -> D:
    """`item`, for a caller that knows what kind it is."""
    found = item(db, def_id)
    assert isinstance(found, kind), f"{def_id} is not a {kind.__name__}"
    return found


def has_body(db: Db, def_id: DefId) -> bool:
    if def_id.kind is DefKind.ANON_CONST or def_id.kind in _NESTED_IN_BODY:
        return True
    found = definition(db, def_id)
    return isinstance(found, hir.FnItem | hir.ConstItem | hir.StaticItem) and found.has_body


def body_owner(def_id: DefId) -> DefId:
    """The item whose `Body` holds a closure or inline constant; anything else is its own."""
    while def_id.kind in _NESTED_IN_BODY:
        def_id = def_id.container
    return def_id


def closure(db: Db, def_id: DefId) -> hir.Closure:
    found = body(db, body_owner(def_id)).nested[def_id]
    assert isinstance(found, hir.Closure)
    return found


def variant(db: Db, def_id: DefId) -> hir.Variant:
    """The variant that a VARIANT, STRUCT, UNION or CTOR is."""
    if def_id.kind is DefKind.CTOR:
        def_id = def_id.container
    found = _adt_parts(db, def_id.container if def_id.kind is DefKind.VARIANT else def_id)[def_id]
    assert isinstance(found, hir.Variant)
    return found


@query
def _adt_parts(db: Db, adt: DefId) -> dict[DefId, hir.Variant | hir.FieldDef]:
    parts: dict[DefId, hir.Variant | hir.FieldDef] = {}
    for each in item_as(db, adt, hir.AdtItem).variants:
        parts[each.def_id] = each
        parts |= {field.def_id: field for field in each.fields}
    return parts


def definition(db: Db, def_id: DefId) -> hir.Definition | None:
    """An item, variant or field; for a constructor, its struct or variant."""
    kind = def_id.kind
    if kind is DefKind.CTOR:
        return definition(db, def_id.container)
    if kind is DefKind.VARIANT:
        return variant(db, def_id)
    if kind is DefKind.FIELD:
        holder = def_id.container
        return _adt_parts(db, holder.container if holder.kind is DefKind.VARIANT else holder)[
            def_id
        ]
    return None if kind in _WITHOUT_ITEM else item(db, def_id)


def generics(db: Db, def_id: DefId) -> hir.Generics:
    found = definition(db, def_id)
    return found.generics if isinstance(found, hir.GenericDefinition) else hir.NO_GENERICS


def generic_param(db: Db, param: DefId) -> hir.GenericParam | None:
    """None for a lifetime of a `for<..>` binder."""
    for each in generics(db, param.container).params:
        if each.def_id is param:
            return each
    return None


@query
def attrs(db: Db, def_id: DefId) -> hir.Attrs:
    """For any definition. A crate's are those of `crate_root(crate)`."""
    if def_id.kind is DefKind.CLOSURE:
        holder = body(db, body_owner(def_id))
        return holder.attrs.get(holder.nested[def_id].id, hir.NO_ATTRS)
    found = definition(db, def_id)
    return hir.NO_ATTRS if found is None else found.attrs


@declared()
def visibility(db: Db, def_id: DefId) -> hir.Visibility:
    """The module that `def_id` is confined to, or None if it is public."""
    raise NotImplementedError


def is_visible_from(db: Db, def_id: DefId, user: DefId) -> bool:
    module = visibility(db, def_id)
    return module is None or user.is_within(module)


def is_foreign(def_id: DefId) -> bool:
    return def_id.parent is not None and def_id.parent.kind is DefKind.FOREIGN_MOD


class CrateSummary(Struct, frozen=True, eq=False):
    """The few definitions of a crate that the compiler must find without being led to them."""

    lang_items: dict[str, DefId]
    # By attribute: `no_mangle`, `export_name`, `used`, `rustc_std_internal_symbol`,
    # `panic_handler`, `alloc_error_handler`, `link`, `rustc_main`, `rustc_test_marker`.
    # Foreign declarations are listed only under `link` (their block).
    marked: dict[str, tuple[DefId, ...]]
    # For a type alias, the items with `#[define_opaque(alias)]`.
    opaque_definers: dict[DefId, tuple[DefId, ...]]
    entry: DefId | None  # a generated `#[rustc_main]`, or `main` in the crate root
    unused_crates: tuple[CrateId, ...] = ()  # those that `--extern` offers and it never names


@declared(Layer.NAMES)
def crate_summary(db: Db, crate: CrateId) -> CrateSummary:
    raise NotImplementedError


@declared(Layer.NAMES)
def crate_items(db: Db, crate: CrateId) -> tuple[DefId, ...]:
    """Everything that has an `item`, each before what it contains; none from lazy bodies."""
    raise NotImplementedError


def body_owners(db: Db, crate: CrateId) -> list[DefId]:
    return [each for each in crate_items(db, crate) if has_body(db, each)]


@query
def linked_crates(db: Db) -> tuple[CrateId, ...]:
    """As `all_crates`, without those that only an unused `--extern` leads to."""
    used = {db.local_crate}
    for crate in reversed(all_crates(db)):
        if crate in used:
            unused = crate_summary(db, crate).unused_crates
            used.update([each for each in crate_info(db, crate).dependencies if each not in unused])
    return tuple([crate for crate in all_crates(db) if crate in used])


def marked_items(db: Db, attribute: str) -> list[DefId]:
    """Of the linked crates; `attribute` is one that `CrateSummary.marked` lists."""
    return [
        each
        for crate in linked_crates(db)
        for each in crate_summary(db, crate).marked.get(attribute, ())
    ]


@query
def lang_items(db: Db) -> dict[str, DefId]:
    table: dict[str, DefId] = {}
    for crate in all_crates(db):
        table |= crate_summary(db, crate).lang_items
    return table


@query
def _lang_item_names(db: Db) -> dict[DefId, str]:
    return {def_id: name for name, def_id in lang_items(db).items()}


def find_lang_item(db: Db, name: str) -> DefId | None:
    """`name` is as in `#[lang = "name"]`."""
    return lang_items(db).get(name)


def lang_item(db: Db, name: str) -> DefId:
    """A missing one ends the compilation."""
    found = lang_items(db).get(name)
    if found is None:
        raise db.sink.fatal(error(None, None, f"the lang item `{name}` is needed but not defined"))
    return found


def lang_item_name(db: Db, def_id: DefId) -> str | None:
    return _lang_item_names(db).get(def_id)
