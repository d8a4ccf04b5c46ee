"""Where a macro call or an import stands: its module, and the `macro_rules!` above it.

Invariant: a textual scope is a chain that leads from the latest definition to the earliest. A call
that may still define macros holds a link open, and its output is spliced in there.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import CrateId, DefId, def_id
from limonite.base.span import Expansion
from limonite.query import Db, Layer, declared, feed, query
from limonite.resolve.modules import Binding, Key, Module


class Origin(Struct, frozen=True, eq=False):
    """A macro call whose output is being read. None stands for the source as written."""

    parent: Origin | None
    depth: int
    expansions: tuple[Expansion, ...]  # the calls of `macro` items among this and its ancestors


def is_descendant(origin: Origin | None, ancestor: Origin | None) -> bool:
    while origin is not None and origin is not ancestor:
        origin = origin.parent
    return origin is ancestor


class TextualScope(Struct, eq=False):
    """One link: a `macro_rules!` definition, or the place of a macro call."""

    above: TextualScope | None
    key: Key | None = None
    binding: Binding | None = None
    module: DefId | None = None  # the `mod` or block of the definition
    is_open: bool = False  # a call that is not expanded yet


class Scope(Struct, frozen=True, eq=False):
    module: Module  # a `mod` or a block
    origin: Origin | None = None
    textual: TextualScope | None = None
    helpers: tuple[str, ...] = ()  # the helper attributes of the derives on the enclosing item


def nearest_link(link: TextualScope | None) -> TextualScope | None:
    """Skips the places of calls that have been expanded, and shortens the chain for next time."""
    found = link
    while found is not None and found.key is None and not found.is_open:
        found = found.above
    while link is not found:
        assert link is not None
        link.above, link = found, link.above
    return found


# A stored link: the place of the link above it (or -1), its key, and its macro's path.
_StoredLink = tuple[int, Key, str]


@declared(Layer.NAMES)
def textual_scope_table(db: Db, crate: CrateId) -> list[_StoredLink]:
    raise NotImplementedError


class TextualScopeWriter:
    """Numbers the links that a crate's lazy bodies refer to, once every call is expanded."""

    def __init__(self) -> None:
        self._places: dict[TextualScope | None, int] = {None: -1}
        self._table: list[_StoredLink] = []

    def place_of(self, link: TextualScope | None) -> int:
        link = nearest_link(link)
        if link not in self._places:
            assert link is not None and link.key is not None and link.binding is not None
            assert isinstance(link.binding.res, DefId)
            above = self.place_of(link.above)
            self._places[link] = len(self._table)
            self._table.append((above, link.key, link.binding.res.key))
        return self._places[link]

    def store(self, db: Db, crate: CrateId) -> None:
        feed(db, textual_scope_table, crate, self._table)


class StoredTextualScope(Struct, frozen=True):
    """The `macro_rules!` in scope at a lazy body, without a link object for each."""

    macros: dict[Key, str]

    def get(self, key: Key) -> Binding | None:
        path = self.macros.get(key)
        return None if path is None else Binding(def_id(path), None)


@query
def stored_textual_scope(db: Db, crate: CrateId, place: int) -> StoredTextualScope:
    table = textual_scope_table(db, crate)
    macros: dict[Key, str] = {}
    while place >= 0:
        place, key, path = table[place]
        macros.setdefault(key, path)
    return StoredTextualScope(macros)
