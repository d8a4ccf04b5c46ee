"""What is being shown: a crate as far as it compiled, and the part of it that was asked for.

Invariant: a crate with errors is still a subject. A stage that was never reached shows nothing.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.source import SourceFile
from limonite.hir import queries as hir_queries
from limonite.query import Db, peek
from limonite.resolve.api import ExpandedCrate
from limonite.ty.types import Ty
from limonite.typeck.collect.signatures import has_known_type

ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)


class NotShown(Exception):
    """What was asked for does not exist. The message is for the user."""


class Subject(Struct, eq=False):
    db: Db
    files: list[SourceFile]  # those whose tokens and syntax are shown, the crate's root first
    expanded: ExpandedCrate | None = None  # None after a fatal error in the text
    is_checked: bool = False  # whether its bodies were checked, with errors or without
    chosen: tuple[DefId, ...] = ()  # empty for the whole crate
    # Options of single stages.
    final: bool = False
    ty: Ty | None = None
    goal_text: str | None = None

    @property
    def is_lowered(self) -> bool:
        return peek(self.db, hir_queries.crate_items, self.db.local_crate) is not None

    @property
    def is_sound(self) -> bool:
        return self.is_checked and not self.db.sink.error_count

    @property
    def chosen_items(self) -> list[DefId]:
        """With a closure's function in its place."""
        return list(dict.fromkeys([hir_queries.body_owner(each) for each in self.chosen]))

    def includes(self, definition: DefId) -> bool:
        return not self.chosen or any([definition.is_within(each) for each in self.chosen])

    def items(self) -> list[DefId]:
        """The chosen items and all within them, parents first."""
        if not self.is_lowered:
            return []
        chosen = self.chosen_items
        crates = dict.fromkeys([each.crate for each in chosen] or [self.db.local_crate])
        every = [each for crate in crates for each in hir_queries.crate_items(self.db, crate)]
        return list(dict.fromkeys([*chosen, *filter(self.includes, every)]))

    def owners(self) -> list[DefId]:
        """Those of `items` whose bodies can be type-checked."""
        db = self.db
        return [
            each
            for each in (self.items() if self.is_checked else ())
            if hir_queries.has_body(db, each)
            and (each.kind is not DefKind.ANON_CONST or has_known_type(db, each))
        ]

    def bodies(self) -> list[DefId]:
        """`owners`, each followed by its closures and inline constants."""
        found = []
        for owner in self.owners():
            found += [owner, *sorted(hir_queries.body(self.db, owner).nested, key=_outer_first)]
        return [each for each in found if self.includes(each)]

    def is_boilerplate(self, definition: DefId) -> bool:
        """Whether a derive wrote it, and it was not asked for by name."""
        owner = hir_queries.body_owner(definition)
        impl = owner if owner.kind is DefKind.IMPL else owner.parent
        if impl is None or impl.kind is not DefKind.IMPL or definition in self.chosen:
            return False
        return hir_queries.attrs(self.db, impl).has("automatically_derived")


def _outer_first(definition: DefId) -> list[int]:
    parent = definition.parent
    return [] if parent is None else [*_outer_first(parent), definition.disambiguator]
