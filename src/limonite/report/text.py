"""A diagnostic as text: in full with its source lines, or on one line."""

from limonite.base.diagnostics import Diagnostic, Level, Remark
from limonite.base.ids import CrateId
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.report.origin import macro_trail, spelling, visible_span
from limonite.report.snippet import Mark, Snippet
from limonite.report.style import BOLD, FRAME, LEVEL_STYLES, paint, printable

# A place to head a snippet with, and the snippet.
_Excerpt = tuple[Span, Snippet]


def is_error_code(code: str | None) -> bool:
    """Otherwise a diagnostic's code is a lint's name, if it has one."""
    return code is not None and code.startswith("E") and code[1:].isdigit()


def render_short(diagnostic: Diagnostic, local_crate: CrateId | None, colour: bool) -> str:
    span = visible_span(diagnostic.span, local_crate)
    place = "" if span is None else f"{printable(repr(span))}: "
    message = ": ".join(filter(None, [diagnostic.message, diagnostic.span_label]))
    return f"{place}{_title(diagnostic, colour)}: {printable(message)}".replace("\n", " ") + "\n"


def render_human(diagnostic: Diagnostic, local_crate: CrateId | None, colour: bool) -> str:
    main = _excerpts(_marks(diagnostic, local_crate), diagnostic.level)
    remarks = []
    for remark in [*diagnostic.remarks, *_origin_notes(diagnostic)]:
        span = visible_span(remark.span, local_crate)
        marks = [] if span is None else [Mark(span, _edit_label(remark), True)]
        remarks.append((remark, _excerpts(marks, remark.level)))
    shown = main + [excerpt for _, excerpts in remarks for excerpt in excerpts]
    gutter = max([len(str(snippet.last_line)) for _, snippet in shown], default=1)

    message = paint(f": {printable(diagnostic.message)}", BOLD, colour)
    lines = [_title(diagnostic, colour) + message, *_draw(main, gutter, colour)]
    after_snippet = bool(main)
    for remark, excerpts in remarks:
        if after_snippet:
            lines.append(_empty_gutter(gutter, colour))
        after_snippet = bool(excerpts)
        text = printable(remark.text)
        if excerpts:
            lines.append(f"{paint(remark.level, LEVEL_STYLES[remark.level], colour)}: {text}")
            lines += _draw(excerpts, gutter, colour)
        else:
            text = text.replace("\n", "\n" + " " * (gutter + len(remark.level) + 5))
            bullet = " " * (gutter + 1) + paint("=", FRAME, colour)
            lines.append(f"{bullet} {paint(remark.level, BOLD, colour)}: {text}")
    return "\n".join(lines) + "\n\n"


def _title(diagnostic: Diagnostic, colour: bool) -> str:
    code = f"[{diagnostic.code}]" if is_error_code(diagnostic.code) else ""
    return paint(f"{diagnostic.level}{code}", LEVEL_STYLES[diagnostic.level], colour)


def _marks(diagnostic: Diagnostic, local_crate: CrateId | None) -> list[Mark]:
    marks = []
    primary = visible_span(diagnostic.span, local_crate)
    if primary is not None:
        marks.append(Mark(primary, diagnostic.span_label, True))
    for label in diagnostic.labels:
        if (span := visible_span(label.span, local_crate)) is not None:
            marks.append(Mark(span, label.text, span == primary))
    if primary is not None and (trail := macro_trail(primary)):
        call = visible_span(trail[-1].call_site, local_crate)
        if call is not None and not _covers(call, primary):
            marks.append(Mark(call, "in this macro call", False))
    return marks


def _covers(outer: Span, inner: Span) -> bool:
    return outer.file is inner.file and outer.lo <= inner.lo and inner.hi <= outer.hi


def _origin_notes(diagnostic: Diagnostic) -> list[Remark]:
    notes = []
    if diagnostic.span is not None and (trail := macro_trail(diagnostic.span)):
        inner, outer = spelling(trail[0]), spelling(trail[-1])
        through = "" if inner == outer else f", by way of `{outer}`"
        notes.append(f"this code comes from the macro `{inner}`{through}")
    return [Remark(Level.NOTE, text) for text in notes]


def _edit_label(remark: Remark) -> str:
    if remark.span is None or remark.replacement is None:
        return ""
    if not remark.replacement:
        return "remove this"
    verb = "insert" if remark.span.lo == remark.span.hi else "write"
    return f"{verb} `{remark.replacement}`"


def _excerpts(marks: list[Mark], level: Level) -> list[_Excerpt]:
    by_file: dict[SourceFile, list[Mark]] = {}
    for mark in marks:
        by_file.setdefault(mark.span.file, []).append(mark)
    style = LEVEL_STYLES[level]
    return [(group[0].span, Snippet(file, group, style)) for file, group in by_file.items()]


def _draw(excerpts: list[_Excerpt], gutter: int, colour: bool) -> list[str]:
    lines = []
    for index, (place, snippet) in enumerate(excerpts):
        if index:
            lines.append(_empty_gutter(gutter, colour))
        arrow = paint(":::" if index else "-->", FRAME, colour)
        lines.append(f"{' ' * gutter}{arrow} {printable(repr(place))}")
        lines.append(_empty_gutter(gutter, colour))
        lines += snippet.render(gutter, colour)
    return lines


def _empty_gutter(gutter: int, colour: bool) -> str:
    return " " * (gutter + 1) + paint("|", FRAME, colour)
