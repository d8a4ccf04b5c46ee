"""Listing the library's items, including those that exist only once a lazy body is lowered."""

from collections.abc import Iterator

from limonite.base.ids import DefId, DefKind, def_id
from limonite.hir import queries as hir_queries
from limonite.query import Db, Layer


def with_inner_items(db: Db, item: DefId) -> Iterator[DefId]:
    """The item, then those that its body defines. The caller lowers each body as it comes."""
    yield item
    if has_function_body(db, item):
        seen = {item}
        while inner := [each for each in _stored_within(db, item) if each not in seen]:
            seen.update(inner)
            yield from sorted(inner, key=lambda each: each.kind is DefKind.ANON_CONST)


def has_function_body(db: Db, item: DefId) -> bool:
    return item.kind in (DefKind.FN, DefKind.ASSOC_FN) and hir_queries.has_body(db, item)


def module_prefix(path: str) -> str:
    """What the keys of a module's items start with. `path` is as in Rust."""
    crate, *names = path.split("::")
    return "".join([crate, *[f"/{DefKind.MOD}:{name}" for name in names], "/"])


def _stored_within(db: Db, item: DefId) -> list[DefId]:
    return [def_id(key) for key in db.stores[Layer.NAMES].keys("item", f"{item.key}/")]
