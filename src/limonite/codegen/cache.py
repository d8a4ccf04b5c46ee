"""Machine code for the library, kept between compilations.

What one compilation had to add is one object file, a pack. For each item in it the store has the
symbol and every pack that its code can reach, so using it again takes one look-up.

Invariant: a record is written after its pack, and counts only while all its packs exist. A pack
never changes. Its functions' symbols end in its own name, so packs that racing compilers made for
the same items can be linked together; of a static's copies, the linker keeps one.
"""

from __future__ import annotations

import os
from pathlib import Path

from limonite.codegen.builder import Linkage
from limonite.codegen.unit import Item, Symbol, Unit
from limonite.query import Db, Layer, query
from limonite.query.housekeeping import trim
from limonite.query.sealed import SealedFolder

_BYTES_KEPT = 512 << 20


def new_pack_name() -> str:
    return os.urandom(6).hex()


def _packs(db: Db) -> SealedFolder:
    return SealedFolder(db.stores[Layer.CODE].path.parent / "packs")


def pack_path(db: Db, pack: str) -> Path:
    return db.state(_packs).path(f"{pack}.o")


def find(db: Db, unit: Unit, name: str) -> Symbol | None:
    """The copy of the item called `name` that was compiled as `unit` would compile it."""
    record = db.stores[Layer.CODE].get(unit.profile.key, name, None)
    if record is None or not all([has_pack(db, pack) for pack in record[1]]):
        return None
    return Symbol(record[0], Linkage.PROGRAM, None, record[1])


@query
def has_pack(db: Db, pack: str) -> bool:
    """Asking counts as using it, which keeps it from being removed."""
    return db.state(_packs).has(f"{pack}.o")


def trim_packs(db: Db) -> None:
    if trim(pack_path(db, "any").parent, _BYTES_KEPT):
        db.stores[Layer.CODE].discard(
            lambda record: not all([pack_path(db, pack).exists() for pack in record[1]])
        )


def add_pack(db: Db, unit: Unit, code: bytes) -> None:
    """Each pack that `unit` refers to has been added. Its symbols become cached ones."""
    db.state(_packs).add(f"{unit.name}.o", code)
    # The optimiser makes tables that tie unrelated functions together, so that the linker may
    # keep any part of an optimised pack.
    reach = None if unit.profile.opt_level else _reach(unit)
    everything = tuple(sorted({unit.name, *packs_used(unit)}))
    store = db.stores[Layer.CODE]
    for item, symbol in unit.symbols.items():
        if symbol.home is unit and symbol.linkage is not Linkage.LOCAL:
            symbol.packs = everything if reach is None else tuple(sorted(reach[item]))
            name = symbol.name.removesuffix(f".{unit.name}")
            store.put(unit.profile.key, name, (symbol.name, symbol.packs))


def packs_used(unit: Unit) -> set[str]:
    return {pack for packs in {each.packs for each in unit.symbols.values()} for pack in packs}


def _reach(unit: Unit) -> dict[Item, frozenset[str]]:
    """The packs that the code of each item or constant can reach."""
    own = frozenset({unit.name})
    reach = {item: own.union(symbol.packs) for item, symbol in unit.symbols.items()}
    reach |= dict.fromkeys(unit.references, own)
    changed = True
    while changed:
        changed = False
        for item, referenced in reversed(unit.references.items()):
            packs = reach[item]
            for other in referenced:
                if not reach[other] <= packs:
                    packs = reach[item] = packs | reach[other]
                    changed = True
    return reach
