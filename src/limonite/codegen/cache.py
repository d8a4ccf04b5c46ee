"""Machine code that is kept between compilations.

A pack is an object file, with the names of the packs that it refers to. The library's set-up makes
two large ones from nothing. Every other item of the library is a pack by itself, so its code does
not depend on what else was new that day, and a program's bytes do not depend on the cache's past.
The back ends that start a process for each object put all that a compilation adds in one pack.

The packs of one compilation share a file. The store says where each is, and which has each item.

Invariant: a pack counts only if it and all that it reaches have been read and are intact. Its
functions' symbols end in its own name, so packs that hold the same items can be linked together; of
a static's copies, the linker keeps one.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from limonite.base.files import write_whole
from limonite.codegen import WARM_MARK
from limonite.codegen.builder import Linkage
from limonite.codegen.profile import Profile, library_profile
from limonite.codegen.unit import Item, Role, Symbol, Unit
from limonite.query import Db, Layer
from limonite.query.housekeeping import mark_used, trim
from limonite.query.store import encode

_BYTES_KEPT = 512 << 20
_ENTRIES, _FOUNDATION = "pack", "foundation"  # tables of the store; each profile has one, of items


class _Pack(Struct, frozen=True):
    objects: list[bytes]
    uses: tuple[str, ...]
    needs: bytes = b""  # for a dependency: the items of other crates that it uses, encoded


class _Entry(Struct, frozen=True):
    file: str
    start: int
    sizes: tuple[int, ...]
    checksum: int
    uses: tuple[str, ...]
    needs: bytes


class _Listing(Struct, frozen=True):
    """Where to find an item, or the packs of the set-up."""

    file: str
    symbol: str
    packs: tuple[str, ...]


def digest_name(*parts: str) -> str:
    return blake2b(os.fsencode("\0".join(parts)), digest_size=8).hexdigest()


def pack_name(db: Db, profile: Profile, item: str) -> str:
    """Of the pack that is to hold an item which the cache lacks."""
    if db.options.founds_cache:
        return digest_name(profile.key)
    return digest_name(profile.key, item if _is_split(profile) else db.state(Packs).file)


def is_single(db: Db, profile: Profile) -> bool:
    """Whether each new pack holds one item."""
    return _is_split(profile) and not db.options.founds_cache


def _is_split(profile: Profile) -> bool:
    """The checked library is not made at set-up, and every checked program has thousands of it."""
    is_checked_library = profile.is_checked and profile == library_profile(profile)
    return profile.backend == "llvm" and not is_checked_library


def find(db: Db, profile: Profile, item: str) -> Symbol | None:
    """The copy of the item of that name that was compiled with `profile`."""
    if db.options.founds_cache:
        return None
    listing = db.stores[Layer.CODE].get(profile.key, item, None)
    if listing is None or not all(map(db.state(Packs).has, listing.packs)):
        return None
    return Symbol(listing.symbol, Linkage.PROGRAM, None, listing.packs)


def packs_used(unit: Unit) -> tuple[str, ...]:
    return tuple(sorted({pack for each in unit.symbols.values() for pack in each.packs}))


class Packs:
    """Those that one compilation has read or made; get it with `db.state(Packs)`."""

    def __init__(self, db: Db) -> None:
        self.file = _new_file_name()  # for the new ones
        self._store = db.stores[Layer.CODE]
        self._folder = self._store.path.parent / "packs"
        self._is_founding = db.options.founds_cache
        self._usable: dict[str, _Pack] = {}
        self._assumed: set[str] = set()
        self._broken: set[str] = set()
        self._marked: set[str] = set()
        self._unsaved: dict[str, _Pack] = {}
        self._unsaved_units: list[Unit] = []

    def has(self, name: str) -> bool:
        if name in self._usable:
            return True
        found: dict[str, _Pack] = {}
        pending = [name]
        while pending:
            if (current := pending.pop()) not in found and current not in self._usable:
                if current in self._broken or (pack := self._read(current)) is None:
                    self._broken |= {name, current}
                    return False
                found[current] = pack
                pending += pack.uses
        self._usable |= found
        return True

    def assume(self, names: Iterable[str]) -> None:
        """These packs, and all that they reach, are in an object that will be linked anyway."""
        self._assumed.update(names)
        self._usable |= dict.fromkeys(self._assumed, _Pack([], ()))

    def _read(self, name: str) -> _Pack | None:
        entry = self._store.get(_ENTRIES, name, None)
        if entry is None:
            return None
        path = f"{self._folder}/{entry.file}"
        try:
            with open(path, "rb", buffering=0) as file:
                file.seek(entry.start)
                objects = [file.read(size) for size in entry.sizes]
        except OSError:
            return None
        if entry.file not in self._marked:  # which keeps it from being removed
            self._marked.add(entry.file)
            mark_used(Path(path))
        is_intact = _checksum(objects) == entry.checksum
        return _Pack(objects, entry.uses, entry.needs) if is_intact else None

    def check_foundation(self) -> None:
        """If a pack of the set-up is lost, the next compilation makes them again."""
        listing = self._store.get(_FOUNDATION, "", None)
        if listing is None or not all(map(self.has, listing.packs)):
            with suppress(OSError):
                self._folder.with_name(WARM_MARK).unlink()

    def reached(self, names: Iterable[str]) -> list[str]:
        """These packs and all that they reach, in an order that depends only on which."""
        reached, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += self._usable[name].uses
        return sorted(reached)

    def needs(self, name: str) -> bytes:
        return self._usable[name].needs

    def objects(self, names: list[str]) -> list[bytes]:
        """An assumed pack has none, even if the cache had lost it and it was compiled again."""
        loose = [name for name in names if name not in self._assumed]
        return [code for name in loose for code in self._usable[name].objects]

    def add(self, compiled: dict[str, tuple[Unit, list[bytes]]]) -> None:
        """By name. Other compilations have them only after `save`."""
        units = [unit for unit, _ in compiled.values() if unit.role is Role.PACK]
        # Of a pack of unrelated functions, the linker keeps those that are used. So each need not
        # bring in all that the pack uses, unless an optimiser has tied them together.
        mixed = [each for each in units if not (_is_split(each.profile) or each.profile.opt_level)]
        for unit in mixed:
            _narrow(unit)
        made = {
            name: _Pack(objects, () if unit in mixed else packs_used(unit), _needs(unit))
            for name, (unit, objects) in compiled.items()
        }
        self._usable |= made
        self._unsaved, self._unsaved_units = made, units

    def save(self) -> None:
        """A cache that cannot be written to only makes the next compilation slower."""
        made, units = self._unsaved, self._unsaved_units
        self._unsaved, self._unsaved_units = {}, []
        if self._is_founding:
            # What was compiled while the set-up's packs were lost is in no other cache.
            self._store.discard(lambda record: True)
            self._store.put(_FOUNDATION, "", _Listing(self.file, "", tuple(made)))
        if made:
            with suppress(OSError):
                self._write(made)
                self._list_items(units)
                self._trim()
            self.file = _new_file_name()

    def _write(self, made: dict[str, _Pack]) -> None:
        self._folder.mkdir(exist_ok=True)
        contents = b"".join([code for pack in made.values() for code in pack.objects])
        write_whole(self._folder / self.file, contents)
        start = 0
        for name, pack in made.items():
            sizes = tuple([len(code) for code in pack.objects])
            entry = _Entry(self.file, start, sizes, _checksum(pack.objects), pack.uses, pack.needs)
            self._store.put(_ENTRIES, name, entry)
            start += sum(sizes)

    def _list_items(self, units: list[Unit]) -> None:
        for unit in units:
            for _, symbol in unit.definitions.values():
                if symbol.linkage is not Linkage.LOCAL:
                    item = symbol.name.removesuffix(f".{unit.name}")
                    listing = _Listing(self.file, symbol.name, symbol.packs)
                    self._store.put(unit.profile.key, item, listing)

    def _trim(self) -> None:
        if trim(self._folder, _BYTES_KEPT):
            self._store.discard(lambda record: not (self._folder / record.file).exists())


def _needs(unit: Unit) -> bytes:
    if unit.role is Role.PACK:
        return b""
    symbols = unit.symbols.items()
    return encode([item for item, each in symbols if each.home is not unit and not each.packs])


def _new_file_name() -> str:
    return f"{os.urandom(8).hex()}.o"


def _narrow(unit: Unit) -> None:
    """Gives each of its symbols the packs that its own code can reach."""
    own = frozenset({unit.name})
    reach: dict[Item, frozenset[str]] = {
        item: own.union(symbol.packs) for item, symbol in unit.symbols.items()
    }
    reach |= dict.fromkeys(unit.references, own)
    changed = True
    while changed:
        changed = False
        for item, referenced in reversed(unit.references.items()):
            for other in referenced:
                if not reach[other] <= reach[item]:
                    reach[item] |= reach[other]
                    changed = True
    for item, symbol in unit.definitions.values():
        symbol.packs = tuple(sorted(reach[item]))


def _checksum(objects: list[bytes]) -> int:
    return crc32(b"".join(objects))
