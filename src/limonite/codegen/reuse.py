"""The user's functions and statics that an unoptimised build takes over from earlier ones.

Each build compiles only those that changed, into new archives. Their symbols are weak and the
newest archive is linked first, so a function replaces its older copies, and the linker drops those.
The line of a panic moves though its function does not change, so its `Location` is a weak symbol
too, which the program's own object replaces.

Invariant: a symbol is taken only from the first archive that defines it, in the order of linking.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path

from limonite.base.ids import def_id, stable_hash
from limonite.base.source import NO_FILE, LibraryFile
from limonite.base.span import Span
from limonite.codegen import cache, data
from limonite.codegen.builder import Linkage
from limonite.codegen.kept import ITEMS_PER_BATCH, Archive, Location, Manifest, NewArchive, Reliance
from limonite.codegen.link import join_objects
from limonite.codegen.reliance import PROGRAM, Reliances
from limonite.codegen.unit import Item, Symbol, Unit
from limonite.crates.stamps import CrateStamps
from limonite.expand.files import Inputs
from limonite.hir.queries import body_owner
from limonite.interp.builtin_values import location_of
from limonite.query import Db
from limonite.query.store import Decoder, encode
from limonite.ty.instance import Instance

_ARCHIVES_KEPT = 12
_WORTH_JOINING = 300  # packs, each of which costs about 30 microseconds to read and link


class Reuse:
    """One build's use of the `earlier` archives, of which the newest comes first."""

    def __init__(self, db: Db, stamps: CrateStamps, earlier: list[Archive]) -> None:
        self.new: list[NewArchive] = []
        self.compiled: list[Item] = []
        self.wanted: list[Item] = []  # those that reused code refers to, and that must be compiled
        self._db = db
        self._is_rebuild = bool(earlier)
        self._reliances = Reliances(db, stamps)
        self._own_files = {each.key: each for each in db.state(Inputs).sources}
        self._decode = functools.cache(Decoder(db.shared).decode)
        self._joined = next((each for each in earlier if self._is_joined(each.manifest)), None)
        self._joined_packs = set(self._joined.manifest.joined_packs if self._joined else ())
        db.state(cache.Packs).assume(self._joined_packs)
        self._homes: dict[str, Archive] = {}  # of each symbol that may be taken
        self._uses: dict[str, list[int]] = {}  # in the manifest of its home
        self._archives = self._offer([each for each in earlier if each.manifest.uses])
        self._seen: set[str] = set()
        self._linked: set[Archive] = set()
        self._locations: dict[Item, dict[Location, None]] = {}
        self._immovable: set[Item] = set()

    def _is_joined(self, manifest: Manifest) -> bool:
        """Whether it is the library's code, for a program that links the same parts of that."""
        is_library = bool(manifest.joined_packs)
        return is_library and manifest.reliances[PROGRAM].stamp == self._reliances.stamp(PROGRAM)

    def _offer(self, archives: list[Archive]) -> list[Archive]:
        """Gives those that code may be taken from."""
        if len(archives) >= _ARCHIVES_KEPT:  # the smallest are the quickest to compile again
            largest = sorted(archives, key=lambda each: each.size)[-_ARCHIVES_KEPT // 2 :]
            archives = [each for each in archives if each in largest]
        offered: list[Archive] = []
        for archive in reversed(archives):
            manifest = archive.manifest
            stale = self._stale(manifest)
            if (stale and manifest.has_statics) or not self._has_packs(manifest):
                continue
            offered.insert(0, archive)
            self._uses.update(zip(manifest.symbols, manifest.uses))
            self._homes.update(dict.fromkeys(manifest.symbols[: len(manifest.uses)], archive))
            for index in stale:
                del self._homes[manifest.symbols[index]]
        return offered

    def _stale(self, manifest: Manifest) -> set[int]:
        stale = set(manifest.unusable)
        for key, reliance in manifest.reliances.items():
            if self._reliances.stamp(key) != reliance.stamp:
                stale.update(reliance.definitions)
        return stale

    def _has_packs(self, manifest: Manifest) -> bool:
        return all(map(self._db.state(cache.Packs).has, set(manifest.packs) - self._joined_packs))

    def find(self, name: str) -> Symbol | None:
        """Also takes over the code that it reaches, and adds the rest of that to `wanted`."""
        homes, seen = self._homes, self._seen
        if name not in homes:
            return None
        pending = [] if name in seen else [name]
        seen.add(name)
        while pending:
            home = homes[current := pending.pop()]
            self._linked.add(home)
            symbols = home.manifest.symbols
            for index in self._uses[current]:
                if (used := symbols[index]) not in seen:
                    seen.add(used)
                    if used in homes:
                        pending.append(used)
                    else:
                        batch, at = divmod(index, ITEMS_PER_BATCH)
                        self.wanted.append(self._decode(home.manifest.items[batch])[at])
        return Symbol(name, Linkage.PROGRAM)

    @property
    def taken_count(self) -> int:
        return len(self._seen & self._homes.keys())

    def locate(self, unit: Unit, span: Span) -> str | None:
        """The address of the `Location` of `span`, unless that is to be a plain constant."""
        function = unit.current
        file = span.source_call_site().file
        if type(file) is LibraryFile or file is NO_FILE:
            return None
        assert isinstance(function, Instance)
        owner = body_owner(function.def_id)
        stamps = self._reliances.stamps_of(owner.crate)
        if stamps is None and owner.crate in self._db.compiled_crates:
            return None  # the function is compiled again after any change to its crate
        if stamps is None or (site := stamps.site(owner, span)) is None:
            self._immovable.add(function)
            return None
        location = Location(owner.key, site, _position(span))
        self._locations.setdefault(function, {})[location] = None
        return data.named_constant(unit, _symbol_of(location), location_of(self._db, span))

    def move_locations(self, program: Unit) -> None:
        """Comes after the last function has been lowered."""
        for location in dict.fromkeys(self._taken_locations()):
            span = self._present_span(location)
            if span is not None and _position(span) != location.position:
                symbol = Symbol(_symbol_of(location), Linkage.PROGRAM, program)
                data.define_static(program, location_of(self._db, span), symbol)

    def _present_span(self, location: Location) -> Span | None:
        """None in text that a macro made up, which cannot move."""
        stamps = self._reliances.stamps_of(def_id(location.owner).crate)
        assert stamps is not None
        stretch, offset = location.site
        number, start, _ = stamps.items[location.owner].stretches[stretch]
        key = stamps.files[number]
        file = self._own_files.get(key) or self._db.shared.get(key)
        return Span(file, start + offset, start + offset) if file and file.text else None

    def _taken_locations(self) -> Iterator[Location]:
        for archive in self._archives:
            for index, locations in archive.manifest.locations.items():
                name = archive.manifest.symbols[index]
                if name in self._seen and self._homes.get(name) is archive:
                    yield from locations

    def keep(self, units: list[Unit], objects: list[bytes], has_statics: bool = False) -> None:
        """Makes a new archive of these objects, which are those of `units`."""
        if not units:
            return
        defined = [(unit, *each) for unit in units for each in unit.definitions.values()]
        manifest = Manifest(has_statics=has_statics)
        items = {symbol.name: item for _, item, symbol in defined}
        numbers = {name: number for number, name in enumerate(items)}
        for number, (unit, item, _) in enumerate(defined):
            used = _items_used(unit, item)
            for name in sorted([name for name in used if name not in numbers]):
                numbers[name], items[name] = len(numbers), used[name]
            manifest.uses.append(sorted([numbers[name] for name in used]))
            self._describe(manifest, number, item)
        manifest.symbols, listed = list(items), list(items.values())
        starts = range(0, len(listed), ITEMS_PER_BATCH)
        manifest.items = [encode(listed[start : start + ITEMS_PER_BATCH]) for start in starts]
        manifest.packs = sorted({pack for unit in units for pack in cache.packs_used(unit)})
        self.new.append(NewArchive(manifest, objects))

    def _describe(self, manifest: Manifest, number: int, item: Item) -> None:
        for key in self._reliances.keys_of(item):
            if key not in manifest.reliances:
                manifest.reliances[key] = Reliance(self._reliances.stamp(key), [])
            manifest.reliances[key].definitions.append(number)
        if item in self._immovable:
            manifest.unusable.append(number)
        if item in self._locations:
            manifest.locations[number] = list(self._locations[item])

    def note_compiled(self, units: list[Unit]) -> None:
        for unit in units:
            definitions = unit.definitions.values()
            self.compiled += [item for item, its in definitions if its.linkage is not Linkage.LOCAL]

    def archives(self) -> list[Archive]:
        """The earlier ones that are needed, to link in this order after this build's objects."""
        linked = [each for each in self._archives if each in self._linked]
        return linked if self._joined is None else [*linked, self._joined]

    def packs_used(self) -> set[str]:
        """By the code that was taken over, but for those that an archive holds."""
        return {pack for each in self._linked for pack in each.manifest.packs} - self._joined_packs

    def join_packs(self, names: list[str], loose: list[bytes]) -> None:
        """For later builds, if that is worth it. `loose` are the objects not yet joined."""
        if self._is_rebuild and len(loose) >= _WORTH_JOINING:
            earlier: list[Path] = [] if self._joined is None else [self._joined.path]
            if (code := join_objects(earlier, loose)) is not None:
                manifest = Manifest(joined_packs=sorted(self._joined_packs.union(names)))
                manifest.reliances[PROGRAM] = Reliance(self._reliances.stamp(PROGRAM), [])
                self.new.append(NewArchive(manifest, [code]))
                self._joined = None


def _items_used(unit: Unit, user: Item) -> dict[str, Item]:
    """Those that are compiled only if they are used, by symbol. Also through its constants."""
    pending, seen, found = list(unit.references[user]), set(), {}
    while pending:
        if (item := pending.pop()) not in seen:
            seen.add(item)
            if (symbol := unit.symbols.get(item)) is None:
                pending += unit.references[item]
            elif symbol.linkage is not Linkage.PUBLIC and not symbol.packs:
                found[symbol.name] = item
    return found


def _position(span: Span) -> tuple[str, int, int]:
    site = span.source_call_site()
    return site.file.name, *site.file.position(site.lo)


def _symbol_of(location: Location) -> str:
    """It covers the position, so that all weak copies of it are equal."""
    return f"location.{stable_hash(repr(location)):016x}"
