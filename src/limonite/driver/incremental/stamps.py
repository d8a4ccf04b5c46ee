"""Stamps: for each item and body of the local crate, a digest of all that it can depend on.

What an item can see follows from the language's rules, so nothing has to watch what a check reads:

| Whatever can see | also sees |
| --- | --- |
| an item | its signature, its parent, and each item that those name |
| a constant, static, `const fn` or function that hides a type | its body, and what that names |
| a type | its impls, but of an inherent one only the members that are asked for by name |
| a trait | its impls for the types that are not local |
| anything | the crate's attributes, every item of its dependencies, and the impls left over |

Invariant: while a stamp stays the same, so does all that is worked out about its subject, but for
positions. The body of an ordinary function is in no stamp but its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import astuple, replace

from limonite.base.ids import DefId, DefKind, crate_root, def_id
from limonite.base.span import Span
from limonite.crates.api import crate_info
from limonite.crates.archive import loaded_crates
from limonite.crates.stamps import CrateStamps
from limonite.driver.incremental.stamp_table import EntryWriter
from limonite.expand.files import Inputs
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.impls import impl_index
from limonite.query import Db
from limonite.query.fingerprint import (
    Fingerprinter,
    Placed,
    Survey,
    digest,
    stretches_under,
)


class _Node(Struct, eq=False):
    """An item as others see it. Items that see each other have one `closure`."""

    own: bytes = b""
    sees: list[_Node] = []
    bit: int = 0  # if it has inherent members
    closure: _Closure | None = None
    spans: list[Span] = []


class _Closure(Struct, frozen=True, eq=False):
    stamp: bytes
    bits: int  # of all the nodes in sight


class Stamps:
    """Making one raises `Unmovable` if the crate nests too deeply to take fingerprints of."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._fingerprinter = hir_fingerprinter()
        listed = hir_queries.crate_items(db, db.local_crate)
        self._nodes = {definition: _Node() for definition in listed}
        self._everything = _Node(self._crate_facts(), [self._nodes[crate_root(db.local_crate)]])
        # By name: each inherent member, with the node that makes it visible.
        self._members: dict[str, list[tuple[_Node, _Node]]] = {}
        self._bodies: dict[DefId, Survey] = {}
        self._body_stamps: dict[DefId, bytes] = {}
        self.bodies_placed: dict[DefId, Placed] = {}  # of each body, with its signature
        self._open: set[DefId] = set()
        self._attach_impls()
        for definition in listed:
            self._read_item(hir_queries.item(db, definition))
        self._open_bodies(listed)
        _close([self._everything, *self._nodes.values()])

    def of_item(self, definition: DefId) -> bytes:
        """Of the item that `definition` is, or is a part of. Empty if there is none."""
        node = self._node_of(definition)
        return b"" if node is None else digest(_stamp(self._everything), _stamp(node))

    def of_body(self, owner: DefId) -> bytes:
        """Empty if `owner` has no body."""
        if owner not in self._body_stamps and owner in self._bodies:
            seen = [_stamp(node) for node in self._seen_by(self._bodies[owner])]
            self._body_stamps[owner] = digest(self.bodies_placed[owner].fingerprint, *seen)
        return self._body_stamps.get(owner, b"")

    @cached_property
    def table(self) -> CrateStamps:
        writer = EntryWriter(self._db, [each.key for each in self._db.state(Inputs).sources])
        items = {}
        for item, node in self._nodes.items():
            stamp, placed = self.of_item(item), self.placed(item)
            if placed is None:
                items[item.key] = writer.without_body(stamp, stretches_under(node.spans))
            else:
                items[item.key] = writer.with_body(stamp, self.of_body(item), placed)
        return CrateStamps(digest(*[each.item for each in items.values()]), writer.files, items)

    def is_open(self, owner: DefId) -> bool:
        """Whether others can see into its body."""
        return owner in self._open

    def placed(self, owner: DefId) -> Placed | None:
        return self.bodies_placed.get(owner)

    def _crate_facts(self) -> bytes:
        db = self._db
        info = astuple(crate_info(db, db.local_crate))
        facts = (
            [sorted(map(repr, each)) if type(each) is frozenset else each for each in info],
            replace(db.options, cfg=frozenset()),  # what `cfg` does is in the HIR
            [(crate, loaded.interface) for crate, loaded in db.state(loaded_crates).items()],
            hir_queries.crate_summary(db, db.local_crate).lang_items,
            hir_queries.linked_crates(db),
        )
        return digest(repr(facts).encode())

    def _node_of(self, definition: DefId | None) -> _Node | None:
        while definition is not None and definition.crate == self._db.local_crate:
            if definition in self._nodes:
                return self._nodes[definition]
            definition = definition.parent
        return None

    def _nodes_of(self, definitions: Iterable[DefId | None]) -> list[_Node]:
        found = [self._node_of(each) for each in definitions]
        return [node for node in dict.fromkeys(found) if node is not None]

    def _attach_impls(self) -> None:
        db, bit = self._db, 1
        summary = hir_queries.crate_summary(db, db.local_crate)
        self._everything.sees += self._nodes_of(summary.lang_items.values())
        for alias, definers in summary.opaque_definers.items():
            (self._node_of(alias) or self._everything).sees += self._nodes_of(definers)
        for subject, table in impl_index(db, db.local_crate).items():
            is_inherent = subject.startswith("inherent ")
            trait = None if is_inherent else self._named_by(subject)
            for self_key, keys in table.items():
                holder = self._named_by(self_key.removeprefix("dyn ")) or trait or self._everything
                impls = [hir_queries.item_as(db, def_id(key), hir.ImplItem) for key in keys]
                holder.sees += [self._nodes[impl.def_id] for impl in impls]
                if is_inherent:
                    holder.bit, bit = bit, bit << 1
                    for member in [each for impl in impls for each in impl.items]:
                        entry = holder, self._nodes[member]
                        self._members.setdefault(member.name, []).append(entry)

    def _named_by(self, key: str) -> _Node | None:
        """`key` is from the impl index, where only a definition's has a slash."""
        return self._node_of(def_id(key)) if "/" in key else None

    def _read_item(self, item: hir.Item) -> None:
        definition = item.def_id
        is_inherent = type(item) is hir.ImplItem and item.trait is None
        survey = self._fingerprinter.survey(replace(item, items=()) if is_inherent else item)
        self._add(self._nodes[definition], survey.meaning, survey)
        self._nodes[definition].sees += self._nodes_of([definition.parent])
        self._nodes[definition].spans = survey.spans
        if hir_queries.has_body(self._db, definition):
            body = self._fingerprinter.survey(hir_queries.body(self._db, definition))
            self._bodies[definition] = body
            self.bodies_placed[definition] = placed_body(survey, body)

    def _add(self, node: _Node, fingerprint: bytes, survey: Survey) -> None:
        node.own = digest(node.own, fingerprint)
        node.sees += self._nodes_of(survey.mentions)
        node.sees += [member for _, member in self._asked_for(survey)]

    def _asked_for(self, survey: Survey) -> list[tuple[_Node, _Node]]:
        names = dict.fromkeys([node.segment.name for node in survey.watched])
        return [entry for name in names for entry in self._members.get(name, ())]

    def _open_bodies(self, listed: Iterable[DefId]) -> None:
        """Adds to an item's node its body, if others can see through to that."""
        db = self._db
        definers = hir_queries.crate_summary(db, db.local_crate).opaque_definers
        hiding = {each for group in definers.values() for each in group}
        hiding |= {each.container for each in listed if each.kind is DefKind.OPAQUE_TYPE}
        for owner, survey in self._bodies.items():
            if owner in hiding or _is_constant(db, owner):
                self._open.add(owner)
                self._add(self._nodes[owner], self.bodies_placed[owner].fingerprint, survey)

    def _seen_by(self, body: Survey) -> list[_Node]:
        """A member counts once its type is in sight, which another member may have brought."""
        seen = fresh = [self._everything, *self._nodes_of(body.mentions)]
        waiting, bits = self._asked_for(body), 0
        while fresh:
            for node in fresh:
                bits |= _closure(node).bits
            fresh = [member for holder, member in waiting if holder.bit & bits]
            waiting = [entry for entry in waiting if not entry[0].bit & bits]
            seen = seen + fresh
        return seen


def hir_fingerprinter() -> Fingerprinter:
    return Fingerprinter(watched=(hir.MethodCall, hir.TypeRelative))


def placed_body(signature: Survey, body: Survey) -> Placed:
    return Placed(replace(body, spans=signature.spans + body.spans))


def _is_constant(db: Db, owner: DefId) -> bool:
    """Whether the compiler may run it."""
    item = hir_queries.item(db, owner)
    if type(item) is not hir.FnItem or item.is_const:
        return True
    holder = hir_queries.definition(db, owner.container)
    return isinstance(holder, hir.ImplItem | hir.TraitItem) and holder.is_const


def _closure(node: _Node) -> _Closure:
    assert node.closure is not None
    return node.closure


def _stamp(node: _Node) -> bytes:
    return _closure(node).stamp


def _close(nodes: list[_Node]) -> None:
    """Gives each node its closure, by Tarjan's search for strongly connected components."""
    stack: list[_Node] = []
    depths: dict[_Node, int] = {}

    def visit(node: _Node) -> int:
        depth = lowest = depths[node] = len(stack)
        stack.append(node)
        for other in node.sees:
            if other.closure is None:
                lowest = min(lowest, depths[other] if other in depths else visit(other))
        if lowest == depth:
            _seal(stack[depth:])
            del stack[depth:]
        return lowest

    for node in nodes:
        if node.closure is None:
            visit(node)


def _seal(component: list[_Node]) -> None:
    beyond = {other.closure for node in component for other in node.sees if other.closure}
    bits = 0
    for each in [node.bit for node in component] + [closure.bits for closure in beyond]:
        bits |= each
    parts = [node.own for node in component] + [closure.stamp for closure in beyond]
    closure = _Closure(digest(*sorted(parts)), bits)
    for node in component:
        node.closure = closure
