"""A snapshot: all that a build needs of a whole crate in order to redo only some function bodies.

Invariant: it is of a crate without errors, and stays true however many builds come after it, since
each compares the sources with the snapshot's own.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId, DefId, def_id
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.crates.stamps import CrateStamps
from limonite.driver.incremental.inputs import SavedReads
from limonite.expand.procedural.process import Conversation
from limonite.lint.parts import Route, Use
from limonite.lint.passes import ABOUT_BODIES

SUFFIX = "snapshot"
CRATE_USE = "crate "  # begins the name of a use of one


class Function(Struct, array_like=True):
    """One whose body can be redone alone. The numbers are offsets in its file."""

    key: str
    start: int
    body_start: int
    end: int
    # The uses that count on it: without one, something may be unused now. See `Snapshot.uses`.
    vouches_for: list[str] = []
    is_scanned: bool = False  # see `Part.scanned`

    @property
    def def_id(self) -> DefId:
        return def_id(self.key)


class Source(Struct, frozen=True):
    text: str
    functions: list[Function]  # in their order there
    positions: list[int]  # the offsets whose line or column went into the crate
    holds_modules: bool


class Snapshot(Struct, frozen=True, kw_only=True):
    circumstances: str
    reads: SavedReads
    sources: list[Source]
    externs: dict[str, CrateId]
    dependencies: dict[CrateId, bytes]  # the digest of each that was loaded
    lints: str  # those that were looked for
    uses: set[str]  # all that the crate uses, of what can be found unused; see `Outline.named_uses`
    stamps: CrateStamps
    answers: dict[bytes, bytes]  # the crate's stored answers, as rows of a crate file
    modules: dict[str, bytes]  # each `SavedModule`
    places: dict[str, bytes]  # of each function: its `BodyPlace`, and its parameters' patterns
    surroundings: bytes
    reach: bytes  # empty if nothing needed `crate_reach`
    # These hold each entry together with the key of the function whose body it belongs to, or "".
    levels: bytes  # the crate's scope, the raised lints, the extents and the expectations
    journal: bytes
    macro_calls: dict[CrateId, list[tuple[str, Conversation]]]  # of procedural macros


class Outline:
    """Finds the function that a span is in."""

    def __init__(self, functions: Mapping[SourceFile, list[Function]]) -> None:
        self._functions = functions
        self._starts = {file: [each.start for each in found] for file, found in functions.items()}

    @cached_property
    def owners(self) -> set[DefId]:
        return {each.def_id for found in self._functions.values() for each in found}

    def around(self, span: Span) -> Function | None:
        span = span.outermost()
        if index := bisect_right(self._starts.get(span.file, ()), span.lo):
            function = self._functions[span.file][index - 1]
            return function if span.lo < function.end else None
        return None

    def body_at(self, span: Span) -> Function | None:
        function = self.around(span)
        return function if function and span.outermost().lo >= function.body_start else None

    def holder(self, diagnostic: Diagnostic) -> Function | None:
        """The function whose body it is about."""
        if diagnostic.span is None:
            return None
        find = self.around if diagnostic.code in ABOUT_BODIES else self.body_at
        return find(diagnostic.span)

    def owner_around(self, definition: DefId) -> DefId | None:
        """The function that it is defined in."""
        around = definition.parent
        while around is not None and around not in self.owners:
            around = around.parent
        return around

    def named_uses(
        self, uses: Iterable[Use], place_name: Callable[[Span], str | None]
    ) -> list[tuple[Function | None, str]]:
        """Each use of something outside the bodies, with the body that it is in.

        `place_name` names an import by where it stands in the snapshot, or not if it is foreign.
        """
        named = [(site, self._name(used, place_name)) for site, used in uses]
        return [(self.body_at(site), name) for site, name in named if name is not None]

    def _name(
        self, used: DefId | CrateId | Route, place_name: Callable[[Span], str | None]
    ) -> str | None:
        if isinstance(used, DefId):
            return used.key if self.owner_around(used) is None else None
        if isinstance(used, str):
            return CRATE_USE + used
        for span in used.imports:
            if self.body_at(span) is None:
                return (place := place_name(span)) and f"{used.name} {used.namespace} {place}"
        return None


def place_name(file_number: int, offset: int, span: Span) -> str:
    return f"{file_number} {offset} {span.ctxt.key}"
