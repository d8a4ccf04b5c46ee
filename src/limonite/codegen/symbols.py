"""The names of functions and statics in object files.

Invariant: a name depends only on definition paths, so every process gives an instance the same
one. Names follow rustc's legacy scheme, which debuggers and profilers can read.
"""

from __future__ import annotations

import re
from functools import cache
from hashlib import blake2b

from limonite.base.ids import DefId, DefKind, stable_hash
from limonite.interp.function_facts import function_facts, path_names
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.term import Term

_UNSAFE_CHARACTER = re.compile(r"[^A-Za-z0-9_]")


class Symbols:
    """Those of one compilation; get it with `db.state(Symbols)`."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._library = db.stored_crates
        self._identities: dict[Term, tuple[str, bool]] = {}
        self._paths: dict[DefId, str] = {}

    def identity(self, term: Term) -> tuple[str, bool]:
        """A digest of `term`, and whether it mentions only the library's definitions."""
        found = self._identities.get(term)
        if found is None:
            head = term.head
            in_library, text = True, type(term).__name__
            for part in head if type(head) is tuple else (head,):
                if type(part) is DefId:
                    in_library = in_library and part.crate in self._library
                    text += f" {part.key}"
                else:
                    text += f" {part}"
            for argument in term.args:
                digest, is_shared = self.identity(argument)
                text += f",{digest}"
                in_library = in_library and is_shared
            digest = blake2b(text.encode(), digest_size=8).hexdigest()
            found = self._identities[term] = digest, in_library
        return found

    def of_instance(self, instance: Instance) -> str:
        path = self._path(instance.def_id)
        if instance.kind is InstanceKind.DROP_GLUE:
            if type(dropped := instance.args[0]) is t.Adt:
                path += _segment(dropped.def_id.name)
        elif instance.kind is not InstanceKind.ITEM:
            path += _segment(instance.kind.name.lower())
        return f"_ZN{path}17h{self.identity(instance)[0]}E"

    def of_static(self, static: DefId) -> str:
        return f"_ZN{self._path(static)}17h{stable_hash(static.key):016x}E"

    def _path(self, definition: DefId) -> str:
        found = self._paths.get(definition)
        if found is None:
            db, is_static = self._db, definition.kind is DefKind.STATIC
            names = path_names(db, definition) if is_static else function_facts(db, definition).path
            found = self._paths[definition] = "".join([_segment(name) for name in names])
        return found


@cache
def _segment(name: str) -> str:
    text = _UNSAFE_CHARACTER.sub(lambda match: f"$u{ord(match[0]):x}$", name)
    if text[0] == "$":
        text = f"_{text}"
    return f"{len(text)}{text}"
