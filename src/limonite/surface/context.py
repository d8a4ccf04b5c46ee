"""What the reading of one crate's surface shares.

Invariant: the crate has been checked, and has no error.
"""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field

from limonite.base.ids import DefId
from limonite.query import Db
from limonite.resolve.api import Resolver
from limonite.surface import nodes
from limonite.surface.names import library_item, raw
from limonite.syntax.parser import ParseContext, ParseError, parse_meta
from limonite.traits.api import holds
from limonite.ty import queries
from limonite.ty.fold import subst
from limonite.ty.predicates import EMPTY_ENV, ParamEnv, TraitRef
from limonite.ty.term import Args
from limonite.ty.types import Ty

_STARS = re.compile(r"^[ \t]*\*", re.M)


class CannotCross(Exception):
    """Its text is a clause that says why, for the user."""


@dataclass(slots=True)
class Context:
    db: Db
    resolver: Resolver
    syntax: dict[DefId, object]  # the crate's own definitions, as they are written
    paths: dict[DefId, tuple[str, ...]]  # as `names.public_paths` gives them
    classes: list[nodes.Class] = field(default_factory=list)
    class_numbers: dict[DefId, int] = field(default_factory=dict)

    def rust_path(self, definition: DefId) -> str:
        return "::".join(["user", *map(raw, self.paths[definition])])

    def with_defaults(self, path: str, first: Ty) -> tuple[DefId, Args]:
        """A type or trait of the library, and its arguments when only one is written."""
        definition = library_item(self.resolver, path)
        args: Args = (first,)
        for parameter in queries.generics_of(self.db, definition).params[1:]:
            args += (subst(queries.param_default(self.db, parameter.def_id), args),)
        return definition, args

    def implements(self, ty: Ty, trait: str, env: ParamEnv = EMPTY_ENV) -> bool:
        """`trait` is a path in the library, such as "core::fmt::Debug"."""
        return holds(self.db, env, TraitRef(*self.with_defaults(trait, ty)))

    def doc(self, definition: DefId) -> str:
        """Empty for another crate's, since a crate file keeps none."""
        parsing = ParseContext(self.db.sink, self.db.options.edition)
        pieces = []
        for attribute in getattr(self.syntax.get(definition), "attrs", ()):
            try:
                value = parse_meta(parsing, attribute).value if attribute.name == "doc" else None
            except ParseError:
                continue
            if value is not None and isinstance(value.value, str):
                pieces.append(_without_stars(value.value))
        return textwrap.dedent("\n".join(pieces)).strip()


def _without_stars(text: str) -> str:
    """Those that line the left of a block comment."""
    later_lines = [line for line in text.split("\n")[1:] if line.strip()]
    return _STARS.sub("", text) if later_lines and all(map(_STARS.match, later_lines)) else text
