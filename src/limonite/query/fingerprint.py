"""Fingerprints of trees, and storing what was worked out from a tree that may later move.

Invariant: equal fingerprints mean equal trees, but for where they stand in their files. The spans
of one file and one macro expansion count from the first of them, their anchor; so a line added
above a function, or above a macro that it uses, changes nothing.
"""

from __future__ import annotations

import hashlib
import io
import pickle
from collections.abc import Callable
from typing import Any

from limonite.base.source import SourceFile
from limonite.base.span import NO_SPAN, Span, SyntaxContext

_Reduction = tuple[Any, ...]


class Unmovable(Exception):
    """A value holds a span that lies outside the tree it is stored with, or is too deep."""


def _dump(value: object, reduce_span: Callable[[Span], _Reduction], shares: bool) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=5)
    pickler.dispatch_table = {Span: reduce_span}
    pickler.fast = not shares  # without sharing, equal values give equal bytes
    try:
        pickler.dump(value)
    except RecursionError:
        raise Unmovable from None
    return buffer.getvalue()


class Fingerprinter:
    """One compilation's."""

    def __init__(self) -> None:
        self._origins: dict[SyntaxContext, str] = {}

    def meaning(self, tree: object) -> tuple[bytes, list[Span]]:
        """A digest that ignores positions altogether, and the tree's spans."""
        spans: list[Span] = []

        def skip(span: Span) -> _Reduction:
            spans.append(span)
            return tuple, ()

        digest = hashlib.blake2b(_dump(tree, skip, shares=False), digest_size=16)
        numbers: dict[SyntaxContext, int] = {}
        pattern = [numbers.setdefault(span.ctxt, len(numbers)) for span in spans]
        digest.update(repr((pattern, [self._origin(context) for context in numbers])).encode())
        return digest.digest(), spans

    def _origin(self, context: SyntaxContext) -> str:
        """All that a check can learn from a span's context."""
        found = self._origins.get(context)
        if found is None:
            found = ""
            if (use := context.expansion) is not None:
                rights = (use.allow_internal_unstable, use.allow_internal_unsafe)
                where = (self._origin(context.parent), self._origin(use.call_site.ctxt))
                facts = (use.kind, use.name, use.edition, use.macro, use.module, *rights, *where)
                text = repr((context.transparency, facts))
                found = hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
            self._origins[context] = found
        return found


class Placed:
    """A tree's fingerprint, and where the tree stands in this compilation."""

    def __init__(self, fingerprinter: Fingerprinter, tree: object) -> None:
        meaning, self.spans = fingerprinter.meaning(tree)
        self._anchors: list[Span] = []
        self._numbers: dict[tuple[SourceFile, SyntaxContext], int] = {}
        layout: list[int] = []
        for span in self.spans:
            number = self._numbers.setdefault((span.file, span.ctxt), len(self._anchors))
            if number == len(self._anchors):
                self._anchors.append(span)
            origin = self._anchors[number].lo
            layout += (number, span.lo - origin, span.hi - origin)
        self.fingerprint = hashlib.blake2b(meaning + repr(layout).encode(), digest_size=16).digest()

    def encode(self, value: object) -> bytes:
        """Decode it with the `span` of a tree of the same fingerprint in place of `moved_span`."""
        starts, ends = [span.lo for span in self._anchors], [span.hi for span in self._anchors]
        for span in self.spans:
            number = self._numbers[span.file, span.ctxt]
            starts[number], ends[number] = min(starts[number], span.lo), max(ends[number], span.hi)

        def relative(span: Span) -> _Reduction:
            if span == NO_SPAN:
                return moved_span, (-1, 0, 0)
            number = self._numbers.get((span.file, span.ctxt))
            if number is None or span.lo < starts[number] or span.hi > ends[number]:
                raise Unmovable
            origin = self._anchors[number].lo
            return moved_span, (number, span.lo - origin, span.hi - origin)

        return _dump(value, relative, shares=True)

    def span(self, number: int, lo: int, hi: int) -> Span:
        if number < 0:
            return NO_SPAN
        anchor = self._anchors[number]
        return Span(anchor.file, anchor.lo + lo, anchor.lo + hi, anchor.ctxt)


def moved_span(number: int, lo: int, hi: int) -> Span:
    """Only a name in stored data; see `Placed.encode`."""
    raise NotImplementedError
