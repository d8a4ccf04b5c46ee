"""Fingerprints of trees, and storing what was worked out from a tree that may later move.

Invariant: equal fingerprints mean equal trees, but for where they stand in their files. The spans
of one file and one macro expansion count from the first of them, their anchor; so a line added
above a function, or above a macro that it uses, changes nothing.
"""

from __future__ import annotations

import hashlib
import io
import pickle
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.source import NO_FILE, LibraryFile, SourceFile
from limonite.base.span import NO_SPAN, ROOT, Span, SyntaxContext

_Reducer = Callable[[Any], Any]
_LEFT_OUT = (tuple, ())

# A span as a tree knows it: the number of an anchor, and two offsets from that.
Offsets = tuple[int, int, int]


class Unmovable(Exception):
    """A value holds a span that lies outside the tree it is stored with, or is too deep."""


def digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"".join(parts), digest_size=16).digest()


def _dump(value: object, reducers: Mapping[type, _Reducer]) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=5)
    pickler.dispatch_table = reducers
    try:
        pickler.dump(value)
    except RecursionError:
        raise Unmovable from None
    return buffer.getvalue()


class Survey(Struct, frozen=True, eq=False):
    """What one pass over a tree finds. Each list is in the order of first appearance."""

    meaning: bytes  # a digest that ignores positions altogether
    spans: list[Span]
    mentions: list[DefId]
    watched: list[Any]


class Fingerprinter:
    """One compilation's. It also lists the nodes of the `watched` classes."""

    def __init__(self, watched: tuple[type, ...] = ()) -> None:
        self._watched = watched
        self._origins: dict[SyntaxContext, str] = {}

    def survey(self, tree: object) -> Survey:
        spans: list[Span] = []
        mentions: list[DefId] = []
        watched: list[Any] = []

        def skip(span: Span) -> object:
            spans.append(span)
            return _LEFT_OUT

        def mention(definition: DefId) -> object:
            mentions.append(definition)
            return definition.__reduce__()

        def watch(node: object) -> object:
            watched.append(node)
            return node.__reduce__()

        data = _dump(tree, {Span: skip, DefId: mention, **dict.fromkeys(self._watched, watch)})
        numbers: dict[SyntaxContext, int] = {}
        pattern = [numbers.setdefault(span.ctxt, len(numbers)) for span in spans]
        hygiene = repr((pattern, [self._origin(context) for context in numbers]))
        return Survey(digest(data, hygiene.encode()), spans, mentions, watched)

    def _origin(self, context: SyntaxContext) -> str:
        """All that a check can learn from a span's context."""
        found = self._origins.get(context)
        if found is None:
            found = ""
            if (use := context.expansion) is not None:
                rights = (use.allow_internal_unstable, use.allow_internal_unsafe)
                where = (self._origin(context.parent), self._origin(use.call_site.ctxt))
                definitions = [each and each.key for each in (use.macro, use.module)]
                facts = (use.kind.value, use.name, use.edition, definitions, rights, where)
                found = digest(repr((context.transparency.value, facts)).encode()).hex()
            self._origins[context] = found
        return found


class Placed:
    """A tree's fingerprint, and where the tree stands in this compilation."""

    def __init__(self, survey: Survey) -> None:
        self.spans = survey.spans
        self.anchors: list[Span] = []
        self._numbers: dict[tuple[SourceFile, SyntaxContext], int] = {}
        layout: list[int] = []
        for span in self.spans:
            number = self._numbers.setdefault((span.file, span.ctxt), len(self.anchors))
            if number == len(self.anchors):
                self.anchors.append(span)
            origin = self.anchors[number].lo
            layout += (number, span.lo - origin, span.hi - origin)
        self.layout = digest(repr(layout).encode())  # of the spans alone
        self.fingerprint = digest(survey.meaning, self.layout)

    @cached_property
    def _extents(self) -> list[list[int]]:
        """By anchor: the first and the last offset that the tree covers."""
        extents = [[span.lo, span.hi] for span in self.anchors]
        for span in self.spans:
            extent = extents[self._numbers[span.file, span.ctxt]]
            extent[:] = min(extent[0], span.lo), max(extent[1], span.hi)
        return extents

    @cached_property
    def stretches(self) -> list[Span]:
        extents = zip(self.anchors, self._extents)
        return stretches_under([Span(each.file, lo, hi, each.ctxt) for each, (lo, hi) in extents])

    def offsets(self, span: Span) -> Offsets | None:
        """None if `span` is outside the tree, and so need not move with it."""
        number = self._numbers.get((span.file, span.ctxt))
        if number is None:
            return (-1, 0, 0) if span == NO_SPAN else None
        start, end = self._extents[number]
        if span.lo < start or span.hi > end:
            return None
        origin = self.anchors[number].lo
        return number, span.lo - origin, span.hi - origin

    def span(self, number: int, lo: int, hi: int) -> Span:
        """The inverse of `offsets`, for any tree of the same fingerprint."""
        if number < 0:
            return NO_SPAN
        anchor = self.anchors[number]
        return Span(anchor.file, anchor.lo + lo, anchor.lo + hi, anchor.ctxt)

    def encode(self, value: object) -> bytes:
        """Decode it with the `span` of a tree of the same fingerprint in place of `moved_span`."""

        def relative(span: Span) -> object:
            if (offsets := self.offsets(span)) is None:
                raise Unmovable
            return moved_span, offsets

        return _dump(value, {Span: relative})


def stretches_under(spans: list[Span]) -> list[Span]:
    """What they and the macro calls behind them cover outside the library. None overlap."""
    covered = set(spans)
    for context in {span.ctxt for span in spans}:
        while context.expansion is not None:
            covered.add(context.expansion.call_site)
            context = context.expansion.call_site.ctxt
    own = [
        span for span in covered if type(span.file) is not LibraryFile and span.file is not NO_FILE
    ]
    merged: list[Span] = []
    for span in sorted(own, key=lambda span: (span.file.name, span.lo)):
        if merged and merged[-1].file is span.file and span.lo <= merged[-1].hi:
            merged[-1] = Span(span.file, merged[-1].lo, max(merged[-1].hi, span.hi))
        else:
            merged.append(span.with_ctxt(ROOT))
    return merged


def moved_span(number: int, lo: int, hi: int) -> Span:
    """Only a name in stored data; see `Placed.encode`."""
    raise NotImplementedError
