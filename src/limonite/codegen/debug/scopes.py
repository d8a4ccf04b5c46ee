"""Which scope a span is in. MIR gives each variable's scope as a stretch of text.

Invariant: each use of a macro is a text of its own, which lies within the scope of its call. So a
macro's variables are not in scope in the expressions that were passed to it, as hygiene says.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from limonite.base.source import SourceFile
from limonite.base.span import ExpansionKind, Span, SyntaxContext

_Text = tuple[SourceFile, SyntaxContext]


class Scopes:
    """None stands for the whole function."""

    def __init__(self, scopes: Iterable[Span]) -> None:
        self._around: dict[Span, Span | None] = {}  # within its own text
        # By text: the offsets at which the innermost scope changes, and what it is from each on.
        self._changes: dict[_Text, tuple[list[int], list[Span | None]]] = {}
        by_text: dict[_Text, list[Span]] = {}
        for scope in dict.fromkeys(scopes):
            by_text.setdefault(_text_of(scope), []).append(scope)
        for text, spans in by_text.items():
            self._changes[text] = self._sweep(sorted(spans, key=lambda each: (each.lo, -each.hi)))

    def _sweep(self, spans: list[Span]) -> tuple[list[int], list[Span | None]]:
        offsets: list[int] = []
        innermost: list[Span | None] = []
        opened: list[Span] = []

        def close_before(offset: int) -> None:
            while opened and opened[-1].hi <= offset:
                offsets.append(max(opened.pop().hi, offsets[-1]))
                innermost.append(opened[-1] if opened else None)

        for span in spans:
            close_before(span.lo)
            self._around[span] = opened[-1] if opened else None
            opened.append(span)
            offsets.append(span.lo)
            innermost.append(span)
        close_before(max([span.hi for span in spans]))
        return offsets, innermost

    def at(self, span: Span) -> Span | None:
        text = _text_of(span)
        if (changes := self._changes.get(text)) is not None:
            if (index := bisect_right(changes[0], span.lo)) and (found := changes[1][index - 1]):
                return found
        return self._at_call(text)

    def around(self, scope: Span) -> Span | None:
        return self._around[scope] or self._at_call(_text_of(scope))

    def _at_call(self, text: _Text) -> Span | None:
        expansion = text[1].expansion
        return None if expansion is None else self.at(expansion.call_site)


def _text_of(span: Span) -> _Text:
    """What a desugaring made stands where the construct was written."""
    context = span.ctxt
    while (use := context.expansion) is not None and use.kind is ExpansionKind.DESUGARING:
        context = use.call_site.ctxt
    return span.file, context
