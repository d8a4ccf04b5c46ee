"""The impl index: which impls might apply to a type, by its outermost constructor.

Invariant: a table never grows. Impls inside a lazy library body are in that body's own table,
which a lookup adds by itself when the trait or the self type is defined in that body.

A self key is a string. That of a struct, enum, union or foreign type is its `DefId.key`; that of
a primitive type is its name ("u8", "str"); the rest are below.
"""

from __future__ import annotations

from limonite.base.ids import CrateId, DefId, DefKind, def_id
from limonite.crates.api import all_crates, crate_info
from limonite.hir import queries
from limonite.query import Db, Layer, declared, feed, peek, query, stored

BLANKET = "_"  # a parameter, a projection or an opaque type: such an impl may apply to any type
NEVER = "!"
REF = "&"
REF_MUT = "&mut"
PTR = "*const"
PTR_MUT = "*mut"
SLICE = "[]"
ARRAY = "[;]"
FN_PTR = "fn"
PATTERN = "is"


def tuple_key(length: int) -> str:
    return f"({length})"


def dyn_key(principal: DefId | None) -> str:
    return "dyn" if principal is None else f"dyn {principal.key}"


# Impls by self key. They are kept as `DefId.key`s, since a lookup wants only a few of them.
ImplTable = dict[str, list[str]]
# By `DefId.key` of the trait; inherent impls are under `inherent_subject(self key)`.
ImplIndex = dict[str, ImplTable]

_STORE_TABLE = "impls"


def inherent_subject(self_key: str) -> str:
    return f"inherent {self_key}"


@query
def trait_impls(db: Db, trait: DefId, self_key: str) -> tuple[DefId, ...]:
    """Those of all crates with exactly this key; ask for `BLANKET` too."""
    found = _impl_table(db, trait.key).get(self_key, [])
    return _with_body_impls(db, found, trait.key, self_key)


def blanket_impls(db: Db, trait: DefId) -> tuple[DefId, ...]:
    return trait_impls(db, trait, BLANKET)


@query
def all_trait_impls(db: Db, trait: DefId) -> tuple[DefId, ...]:
    """Blanket impls first. It lacks the impls for types that lazy bodies define."""
    table = _impl_table(db, trait.key)
    others = [def_id(key) for self_key in table if self_key != BLANKET for key in table[self_key]]
    return (*blanket_impls(db, trait), *others)


@query
def inherent_impls(db: Db, self_key: str) -> tuple[DefId, ...]:
    """Of all crates, so also the impls on primitives and other incoherent ones."""
    subject = inherent_subject(self_key)
    return _with_body_impls(db, _impl_table(db, subject).get(self_key, []), subject, self_key)


def visible(db: Db, view: CrateId | None, impls: tuple[DefId, ...]) -> tuple[DefId, ...]:
    """Those of the crate `view` and of all that it depends on. With None, all of them."""
    if view is None:
        return impls
    crates = _crates_seen_by(db, view)
    return tuple([impl for impl in impls if impl.crate in crates])


@query
def _crates_seen_by(db: Db, crate: CrateId) -> frozenset[CrateId]:
    dependencies = crate_info(db, crate).dependencies
    return frozenset({crate}).union(*[_crates_seen_by(db, each) for each in dependencies])


@stored(Layer.NAMES)
def local_impls(db: Db, owner: DefId) -> ImplIndex:
    """The impls in a lazy body. Lowering feeds this if there are any."""
    queries.body(db, owner)
    index: ImplIndex = peek(db, local_impls, owner, {})
    return index


def lazy_owners(db: Db, inner: DefId) -> list[DefId]:
    """The library functions around `inner`, innermost first."""
    owners = []
    if inner.crate in db.stored_crates:
        while inner.parent is not None:
            inner = inner.parent
            if inner.kind is DefKind.FN or inner.kind is DefKind.ASSOC_FN:
                owners.append(inner)
    return owners


@declared(Layer.NAMES)
def impl_index(db: Db, crate: CrateId) -> ImplIndex:
    """Of a user's crate. The library's are stored subject by subject."""
    raise NotImplementedError


def publish(db: Db, crate: CrateId, index: ImplIndex) -> None:
    if crate in db.stored_crates:
        for subject, table in index.items():
            db.stores[Layer.NAMES].put(_STORE_TABLE, f"{crate} {subject}", table)
        db.stores[Layer.NAMES].put(_STORE_TABLE, crate, set(index))
    else:
        feed(db, impl_index, crate, index)


@query
def _stored_subjects(db: Db, crate: CrateId) -> set[str]:
    """Most crates have no impl for most subjects, and looking in the store for each is slow."""
    subjects: set[str] = db.stores[Layer.NAMES].get(_STORE_TABLE, crate)
    return subjects


@query
def _impl_table(db: Db, subject: str) -> ImplTable:
    tables: list[ImplTable] = []
    # An `--extern` that is never named does not count: its impls would make inference ambiguous.
    for crate in all_crates(db) if db.is_library else queries.linked_crates(db):
        if crate not in db.stored_crates:
            tables.append(impl_index(db, crate).get(subject, {}))
        elif subject in _stored_subjects(db, crate):
            tables.append(db.stores[Layer.NAMES].get(_STORE_TABLE, f"{crate} {subject}"))
    tables += _body_tables(db, subject, subject)
    merged: ImplTable = {}
    for table in tables:
        for self_key, impls in table.items():
            merged[self_key] = merged[self_key] + impls if self_key in merged else impls
    return merged


def _body_tables(db: Db, subject: str, key: str) -> list[ImplTable]:
    """The tables for `subject` in the lazy bodies around the definition that `key` may name."""
    if "/" not in key or key.startswith("inherent "):
        return []
    owners = lazy_owners(db, def_id(key.removeprefix("dyn ")))
    return [local_impls(db, owner).get(subject, {}) for owner in owners]


def _with_body_impls(db: Db, found: list[str], subject: str, self_key: str) -> tuple[DefId, ...]:
    for table in _body_tables(db, subject, self_key):
        found = found + [key for key in table.get(self_key, ()) if key not in found]
    return tuple([def_id(key) for key in found])
