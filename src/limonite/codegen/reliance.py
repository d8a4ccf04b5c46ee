"""What the machine code of a function or static depends on, as keys that each have a stamp.

| Key | Stands for |
| --- | --- |
| a definition's | an item of the local crate |
| the same after `+` | that, with its body |
| a crate's name after `@` | a dependency, with all that it depends on |
| the empty one | what the program as a whole decides |

Invariant: while the stamps of an item's keys stay the same, so does its code. By the orphan rule,
only the crates that an instance mentions, and their dependencies, can have an impl that it uses.
"""

from __future__ import annotations

from typing import Protocol

from limonite.base.ids import DefId, DefKind, crate_root, def_id
from limonite.base.span import Span
from limonite.codegen.debug.positions import working_folder
from limonite.codegen.profile import profile_of, settings_of
from limonite.codegen.unit import Item, static_of
from limonite.crates.api import all_crates, crate_info
from limonite.crates.archive import loaded_crates
from limonite.hir.queries import body_owner, lang_items
from limonite.query import Db
from limonite.query.fingerprint import Offsets, Placed, digest
from limonite.ty.instance import Instance
from limonite.ty.term import Term

PROGRAM, _WITH_BODY, _CRATE = "", "+", "@"


class Stamps(Protocol):
    """Digests of all that the local crate's definitions depend on."""

    def of_item(self, definition: DefId) -> bytes: ...
    def of_body(self, owner: DefId) -> bytes: ...
    def positions(self, owner: DefId) -> bytes: ...
    def placed(self, owner: DefId) -> Placed | None: ...
    def site(self, owner: DefId, offsets: Offsets) -> Span: ...


class Reliances:
    def __init__(self, db: Db, stamps: Stamps) -> None:
        self._db = db
        self._stamps = stamps
        self._by_term: dict[Term, frozenset[str]] = {}
        self._by_key: dict[str, bytes] = {}

    def keys_of(self, item: Item) -> list[str]:
        if isinstance(item, Instance):
            return [PROGRAM, *sorted(self._mentioned_by(item))]
        return [PROGRAM, self._key(static_of(item), has_body=True)]

    def _mentioned_by(self, term: Term) -> frozenset[str]:
        """An instance needs its body, and so does a closure's type, which may be a coroutine."""
        found = self._by_term.get(term)
        if found is None:
            keys = [
                self._key(part, type(term) is Instance or part.kind is DefKind.CLOSURE)
                for part in (term.head if type(term.head) is tuple else (term.head,))
                if type(part) is DefId and part.crate not in self._db.stored_crates
            ]
            found = frozenset(keys).union(*[self._mentioned_by(each) for each in term.args])
            self._by_term[term] = found
        return found

    def _key(self, definition: DefId, has_body: bool) -> str:
        if definition.crate != self._db.local_crate:
            return _CRATE + definition.crate
        return _WITH_BODY + body_owner(definition).key if has_body else definition.key

    def stamp(self, key: str) -> bytes:
        found = self._by_key.get(key)
        if found is None:
            found = self._by_key[key] = self._stamp(key)
        return found

    def _stamp(self, key: str) -> bytes:
        db, stamps = self._db, self._stamps
        if key == PROGRAM:
            return self._program_stamp()
        if key.startswith(_CRATE):
            loaded = db.state(loaded_crates).get(key.removeprefix(_CRATE))
            return b"" if loaded is None else loaded.digest
        definition = def_id(key.removeprefix(_WITH_BODY))
        if not key.startswith(_WITH_BODY):
            return stamps.of_item(definition)
        lines = stamps.positions(definition) if db.options.debuginfo else b""
        return digest(stamps.of_item(definition), stamps.of_body(definition), lines)

    def _program_stamp(self) -> bytes:
        """The options are not in it, since each set of them keeps its own code."""
        db, local = self._db, self._db.local_crate
        is_described = any([settings_of(db, each).debuginfo for each in all_crates(db)])
        facts = (
            profile_of(db, local, db.options.backend),
            crate_info(db, local).recursion_limit,
            is_described and working_folder(db),
        )
        # Any code may use a lang item without mentioning it. The root's stamp covers every crate.
        has_own = any([each.crate not in db.stored_crates for each in lang_items(db).values()])
        everything = self._stamps.of_item(crate_root(local)) if has_own else b""
        return digest(repr(facts).encode(), everything)
