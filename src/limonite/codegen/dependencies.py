"""Keeping the machine code of a dependency that has an object of its own.

Dependencies are lowered after all the crates that use them. By then it is known which of a crate's
items those use, and the rest of its object follows from these roots. So the cache is asked for the
object by its roots, and if it has one, nothing of the crate is lowered at all.

Invariant: a pack's name covers all that its code depends on. A crate's digest covers its own
dependencies, and the cache's layer covers the library.
"""

from __future__ import annotations

from limonite.base.ids import CrateId
from limonite.codegen import cache
from limonite.codegen.debug.positions import debug_level, working_folder
from limonite.codegen.unit import Unit
from limonite.crates.api import crate_info
from limonite.crates.archive import loaded_crates
from limonite.hir.queries import find_lang_item, linked_crates
from limonite.query.store import Decoder


def pack_name(unit: Unit, crate: CrateId) -> str:
    """`unit` has only its roots so far."""
    db, options = unit.db, unit.db.options
    loaded = db.state(loaded_crates)
    parts = [repr(unit.profile), loaded[crate].digest.hex()]
    if any([debug_level(unit, each) for each in linked_crates(db)]):
        parts += [repr((options.debuginfo, options.collapsed_macros, options.remapping))]
        parts += [working_folder(db)]
    if (check := find_lang_item(db, "check_stack")) is not None:
        # See `mir.passes.stack_checks`: the local crate decides which functions call it.
        parts += [loaded[check.crate].digest.hex(), *crate_info(db, db.local_crate).dependencies]
    return cache.digest_name(*parts, *sorted(unit.definitions))


def take_from_cache(unit: Unit, crate: CrateId, name: str) -> bool:
    """If it is there, this only asks the other crates for what its code uses of them."""
    db = unit.db
    packs = db.state(cache.Packs)
    # What a `dylib` defines must be seen, since its statics cannot be shared with its host.
    if db.state(loaded_crates)[crate].path.suffix == ".so" or not packs.has(name):
        return False
    unit.pending.clear()
    for item in Decoder(db.shared).decode(packs.needs(name)):
        unit.symbol(item)
    return True
