"""The machine code of a user's functions, kept from one unoptimised build to the next.

Each build compiles only the functions that changed, into new object files. Their symbols are weak
and the newest object is linked first, so a function replaces its older copies, and the linker drops
those. The line of a panic moves though its function does not change, so each build writes it anew.

Invariant: a record's object holds the newest copy of its function, and there is a record for every
item that another record uses.
"""

from __future__ import annotations

from typing import Protocol

from msgspec import Struct

from limonite.base.ids import DefId, DefKind, crate_root, def_id, stable_hash
from limonite.base.span import Span
from limonite.codegen import cache, data
from limonite.codegen.builder import Linkage
from limonite.codegen.link import join_objects
from limonite.codegen.unit import Item, Symbol, Unit
from limonite.expand.files import Inputs
from limonite.hir.queries import body_owner
from limonite.interp.builtin_values import location_of
from limonite.query import Db
from limonite.query.fingerprint import Offsets, Placed, digest
from limonite.query.store import Decoder, encode
from limonite.ty.instance import Instance
from limonite.ty.term import Term

_OBJECTS_KEPT = 8
_WORTH_JOINING = 300  # packs, each of which costs about 30 microseconds to read and link

# The key of a body's owner, and a span in that body.
_Location = tuple[str, Offsets]


class Stamps(Protocol):
    """Digests of all that the local crate's definitions depend on."""

    placed: dict[DefId, Placed]

    def of_item(self, definition: DefId) -> bytes: ...
    def of_body(self, owner: DefId) -> bytes: ...
    def positions(self, owner: DefId) -> bytes: ...


class Record(Struct, array_like=True):
    item: bytes  # encoded
    home: str = ""  # its key in `KeptCode.objects`; empty if every build compiles it again
    relies_on: list[str] = []  # keys of `KeptCode.stamps`
    uses: list[str] = []  # keys of `KeptCode.records`
    packs: list[str] = []
    locations: list[_Location] = []


class KeptCode(Struct, frozen=True):
    records: dict[str, Record] = {}  # by symbol
    stamps: dict[str, bytes] = {}  # by the key of a definition, after `+` if with its body
    objects: dict[str, list[bytes]] = {}  # by the number of their build, the newest first


class JoinedPacks(Struct, frozen=True):
    """The packs that an earlier build linked, as one object."""

    names: list[str] = []
    code: bytes = b""


class Reuse:
    """One build's use of what was kept. Once it is linked, `kept` is for the next."""

    def __init__(self, db: Db, stamps: Stamps, earlier: KeptCode, joined: JoinedPacks) -> None:
        self.kept = KeptCode()
        self.joined = joined
        db.state(cache.Packs).assume(joined.names)
        self.compiled: list[Item] = []
        self.wanted: list[Item] = []  # those that reused code refers to, and that must be compiled
        self._db = db
        self._stamps = stamps
        self._earlier = earlier
        self._own_files = set(db.state(Inputs).sources)
        self._decoder = Decoder(db.shared)
        self._usable = self._usable_records()
        self._seen: set[str] = set()
        self._locations: dict[Item, dict[_Location, None]] = {}
        self._immovable: set[Item] = set()
        self._reliance: dict[Term, frozenset[str]] = {}

    def _usable_records(self) -> dict[str, Record]:
        earlier = self._earlier
        changed = {key for key, stamp in earlier.stamps.items() if self._stamp(key) != stamp}
        packs = {pack for record in earlier.records.values() for pack in record.packs}
        if not all([self._db.state(cache.Packs).has(pack) for pack in packs]):
            return {}
        # The smallest objects are the quickest to compile again, into one.
        by_size = sorted(earlier.objects, key=lambda name: sum(map(len, earlier.objects[name])))
        homes = set(by_size if len(by_size) < _OBJECTS_KEPT else by_size[-_OBJECTS_KEPT // 2 :])
        return {
            name: record
            for name, record in earlier.records.items()
            if record.home in homes and changed.isdisjoint(record.relies_on)
        }

    def _stamp(self, key: str) -> bytes:
        definition = def_id(key.removeprefix("+"))
        stamp = self._stamps.of_item(definition)
        if key[0] != "+":
            return stamp
        lines = self._stamps.positions(definition) if self._db.options.debuginfo else b""
        return digest(stamp, self._stamps.of_body(definition), lines)

    def find(self, name: str) -> Symbol | None:
        """Also takes over the code that it reaches, and adds the rest of that to `wanted`."""
        if name not in self._usable:
            return None
        pending = [name]
        while pending:
            if (current := pending.pop()) not in self._seen:
                self._seen.add(current)
                if (record := self._usable.get(current)) is None:
                    self.wanted.append(self._decoder.decode(self._earlier.records[current].item))
                else:
                    self.kept.records[current] = record
                    pending += record.uses
        return Symbol(name, Linkage.PROGRAM)

    def locate(self, unit: Unit, span: Span) -> str | None:
        """The address of the `Location` of `span`, unless that is to be a plain constant."""
        function = unit.current
        if span.source_call_site().file not in self._own_files:
            return None
        assert isinstance(function, Instance)
        owner = body_owner(function.def_id)
        placed = self._stamps.placed.get(owner)
        if placed is None or (offsets := placed.offsets(span)) is None:
            self._immovable.add(function)
            return None
        location = owner.key, offsets
        self._locations.setdefault(function, {})[location] = None
        unit.module.declare_data(_location_symbol(location), Linkage.PROGRAM, False)
        return unit.module.address(_location_symbol(location))

    def define_locations(self, program: Unit) -> None:
        """Comes after the last function has been lowered."""
        fresh = [each for group in self._locations.values() for each in group]
        reused = [each for record in self.kept.records.values() for each in record.locations]
        for location in dict.fromkeys(fresh + reused):
            owner, offsets = location
            span = self._stamps.placed[def_id(owner)].span(*offsets)
            symbol = Symbol(_location_symbol(location), Linkage.PROGRAM, program)
            data.define_static(program, location_of(self._db, span), symbol)

    def record(self, others: list[Unit], parts: list[Unit], code: list[bytes]) -> None:
        """`code` is that of `parts`; `others` are the rest of the user's units."""
        kept = self.kept
        home = str(max(map(int, self._earlier.objects), default=0) + 1)
        for unit in (*others, *parts):
            for item, symbol in unit.definitions.values():
                if symbol.linkage is not Linkage.LOCAL:
                    kept.records[symbol.name] = Record(encode(item))
                    self.compiled.append(item)
        for part in parts:
            for item, symbol in part.definitions.values():
                if item not in self._immovable:
                    assert isinstance(item, Instance)
                    kept.records[symbol.name].home = home
                    self._describe(kept.records[symbol.name], part, item)
        for key in {key for record in kept.records.values() for key in record.relies_on}:
            kept.stamps[key] = self._stamp(key)
        homes = {record.home for record in kept.records.values()}
        if code:
            kept.objects[home] = code
        for name, old in self._earlier.objects.items():
            if name in homes:
                kept.objects[name] = old

    def _describe(self, record: Record, unit: Unit, function: Instance) -> None:
        used = _symbols_used(unit, function)
        # The root's stamp covers the dependencies, whose functions may name nothing local.
        record.relies_on = [crate_root(self._db.local_crate).key, *self._relies_on(function)]
        # What has a public name is compiled whether or not it is used.
        private = [symbol.name for symbol in used if symbol.linkage is not Linkage.PUBLIC]
        record.uses = sorted([name for name in private if name in self.kept.records])
        record.packs = sorted({pack for symbol in used for pack in symbol.packs})
        record.locations = list(self._locations.get(function, ()))

    def _relies_on(self, term: Term) -> frozenset[str]:
        """An instance needs its body, and so does a closure's type, which may be a coroutine."""
        found = self._reliance.get(term)
        if found is None:
            keys = set()
            for part in term.head if type(term.head) is tuple else (term.head,):
                if type(part) is DefId and part.crate == self._db.local_crate:
                    has_body = type(term) is Instance or part.kind is DefKind.CLOSURE
                    keys.add(f"+{body_owner(part).key}" if has_body else part.key)
            found = frozenset(keys).union(*[self._relies_on(each) for each in term.args])
            self._reliance[term] = found
        return found

    def join_packs(self, names: list[str], loose: list[bytes]) -> None:
        """For later builds, if that is worth it. `loose` are the objects not yet joined."""
        if self._earlier.records and len(loose) >= _WORTH_JOINING:
            names = sorted({*self.joined.names, *names})
            if (code := join_objects([*self._joined_objects(), *loose])) is not None:
                self.joined = JoinedPacks(names, code)

    def objects(self) -> list[bytes]:
        """To link in this order, once this build is recorded."""
        kept = [code for group in self.kept.objects.values() for code in group]
        return kept + self._joined_objects()

    def _joined_objects(self) -> list[bytes]:
        return [self.joined.code] if self.joined.code else []

    def packs_used(self) -> set[str]:
        return {pack for record in self.kept.records.values() for pack in record.packs}


def _symbols_used(unit: Unit, function: Instance) -> list[Symbol]:
    """Directly, or through the constants that it uses."""
    pending, seen, found = list(unit.references[function]), set(), []
    while pending:
        if (item := pending.pop()) not in seen:
            seen.add(item)
            if item in unit.symbols:
                found.append(unit.symbols[item])
            else:
                pending += unit.references[item]
    return found


def _location_symbol(location: _Location) -> str:
    owner, (anchor, lo, hi) = location
    return f"location.{stable_hash(owner):016x}.{anchor}.{lo}.{hi}".replace("-", "m")
