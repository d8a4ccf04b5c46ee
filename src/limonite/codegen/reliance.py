"""What the machine code of a function or static depends on, as keys that each have a stamp.

| Key | Stands for |
| --- | --- |
| a definition's | an item of the local crate, or of a dependency that has stamps |
| the same after `+` | that, with its body |
| a crate's name after `@` | any other dependency, with all that it depends on |
| the empty one | what the program as a whole decides |

Invariant: while the stamps of an item's keys stay the same, so does its code. By the orphan rule,
only the crates that an instance mentions, and their dependencies, can have an impl that it uses.
"""

from __future__ import annotations

from limonite.base.ids import CrateId, DefId, DefKind, crate_root, def_id
from limonite.codegen.debug.positions import working_folder
from limonite.codegen.profile import profile_of, settings_of
from limonite.codegen.unit import Item, static_of
from limonite.crates.api import all_crates, crate_info
from limonite.crates.archive import loaded_crates
from limonite.crates.stamps import CrateStamps
from limonite.hir.queries import body_owner, lang_items
from limonite.query import Db
from limonite.query.fingerprint import digest
from limonite.ty.instance import Instance
from limonite.ty.term import Term

PROGRAM, _WITH_BODY, _CRATE = "", "+", "@"


class Reliances:
    def __init__(self, db: Db, own: CrateStamps) -> None:
        self._db = db
        self._own = own
        self._by_term: dict[Term, frozenset[str]] = {}
        self._by_key: dict[str, bytes] = {}

    def stamps_of(self, crate: CrateId) -> CrateStamps | None:
        if crate == self._db.local_crate:
            return self._own
        loaded = self._db.state(loaded_crates).get(crate)
        return None if loaded is None else loaded.stamps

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
        if self.stamps_of(definition.crate) is None:
            return _CRATE + definition.crate
        return _WITH_BODY + body_owner(definition).key if has_body else definition.key

    def stamp(self, key: str) -> bytes:
        found = self._by_key.get(key)
        if found is None:
            found = self._by_key[key] = self._stamp(key)
        return found

    def _stamp(self, key: str) -> bytes:
        db = self._db
        if key == PROGRAM:
            return self._program_stamp()
        if key.startswith(_CRATE):
            loaded = db.state(loaded_crates).get(key.removeprefix(_CRATE))
            return b"" if loaded is None else loaded.digest
        definition = def_id(key.removeprefix(_WITH_BODY))
        stamps = self.stamps_of(definition.crate)
        if stamps is None or (found := stamps.around(definition)) is None:
            return b""
        if not key.startswith(_WITH_BODY):
            return found.item
        is_described = db.options.debuginfo or settings_of(db, definition.crate).debuginfo
        return digest(found.item, found.body, found.sites, found.lines if is_described else b"")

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
        everything = self._own.items[crate_root(local).key].item if has_own else b""
        return digest(repr(facts).encode(), everything)
