"""Where a reader would say that a piece of code stands.

Invariant: code that another crate's macro wrote stands at the macro's call.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId
from limonite.base.span import ExpansionKind, Span
from limonite.report.origin import visible_span
from limonite.report.text import render_human
from limonite.show import records

_LONGEST_EXCERPT = 48


def written_span(span: Span | None, crate: CrateId) -> Span | None:
    """For a reader of `crate`."""
    while (span := visible_span(span, crate)) is not None:
        expansion = span.ctxt.expansion
        if expansion is None or is_written(span, crate):
            break
        # A desugaring or a built-in macro marks text at its call, which may be in another macro.
        call = expansion.call_site
        is_hidden = span.file is call.file and not is_written(call, crate)
        if not is_hidden and expansion.kind is not ExpansionKind.DESUGARING:
            break
        span = call
    return span


def is_written(span: Span, crate: CrateId) -> bool:
    """Whether it is text of `crate`, or of one of its macros."""
    made_by = span.ctxt.expansion
    return made_by is None or (made_by.macro is not None and made_by.macro.crate == crate)


def location_of(span: Span) -> records.Location:
    file = span.file
    return records.Location(file.name, *file.position(span.lo), *file.position(span.hi))


def locate(span: Span | None, crate: CrateId) -> records.Location | None:
    span = written_span(span, crate)
    return None if span is None else location_of(span)


def position(span: Span) -> str:
    return "{}:{}".format(*span.file.position(span.lo))


def excerpt(span: Span) -> str:
    text = " ".join(span.file.text[span.lo : min(span.hi, span.lo + 1000)].split())
    return text if len(text) <= _LONGEST_EXCERPT else text[: _LONGEST_EXCERPT - 1] + "…"


def diagnostic_record(diagnostic: Diagnostic, crate: CrateId) -> records.Diagnostic:
    return records.Diagnostic(
        diagnostic.level.value,
        diagnostic.code,
        diagnostic.message,
        locate(diagnostic.span, crate),
        render_human(diagnostic, crate, False),
    )
