"""A diagnostic as text: in full with its source lines, or on one line."""

from limonite.base.diagnostics import Diagnostic, Level, Remark
from limonite.base.ids import CrateId
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.report.edit import draw_edit
from limonite.report.origin import macro_trail, spelling, visible_span
from limonite.report.snippet import Mark, Snippet
from limonite.report.style import BOLD, FRAME, LEVEL_STYLES, USUAL_VIEW, View, paint, printable

# A place to head a snippet with, and the snippet.
_Excerpt = tuple[Span, Snippet]

_INNER_CALLS_SHOWN = 3  # of the macro calls that led to an error, besides the outermost


def is_error_code(code: str | None) -> bool:
    """Otherwise a diagnostic's code is a lint's name, if it has one."""
    return code is not None and code.startswith("E") and code[1:].isdigit()


def render_short(
    diagnostic: Diagnostic, local_crate: CrateId | None, colour: bool, view: View = USUAL_VIEW
) -> str:
    span = visible_span(diagnostic.span, local_crate)
    place = "" if span is None else f"{_place(span, view)}: "
    message = ": ".join(filter(None, [diagnostic.message, diagnostic.span_label]))
    return f"{place}{_title(diagnostic, colour)}: {printable(message)}".replace("\n", " ") + "\n"


def render_human(
    diagnostic: Diagnostic, local_crate: CrateId | None, colour: bool, view: View = USUAL_VIEW
) -> str:
    main = _excerpts(_marks(diagnostic, local_crate), diagnostic.level)
    remarks = []
    for remark in [*diagnostic.remarks, *_origin_notes(diagnostic, local_crate)]:
        span = visible_span(remark.span, local_crate)
        remarks.append((remark, span))
    last_lines = [snippet.last_line for _, snippet in main]
    last_lines += [_last_line(remark, span) for remark, span in remarks if span is not None]
    gutter = len(str(max(last_lines, default=1)))

    message = paint(f": {printable(diagnostic.message)}", BOLD, colour)
    lines = [_title(diagnostic, colour) + message, *_draw(main, gutter, colour, view)]
    after_snippet = bool(main)
    for remark, span in remarks:
        if after_snippet:
            lines.append(_empty_gutter(gutter, colour))
        after_snippet = span is not None
        text = printable(remark.text)
        if span is not None:
            lines.append(f"{paint(remark.level, LEVEL_STYLES[remark.level], colour)}: {text}")
            lines += _draw_remark(remark, span, main, gutter, colour, view)
        else:
            text = text.replace("\n", "\n" + " " * (gutter + len(remark.level) + 5))
            bullet = " " * (gutter + 1) + paint("=", FRAME, colour)
            lines.append(f"{bullet} {paint(remark.level, BOLD, colour)}: {text}")
    return "\n".join(lines) + "\n\n"


def _place(span: Span, view: View) -> str:
    line, column = span.file.position(span.lo)
    return f"{printable(view.name_of(span.file))}:{line}:{column}"


def _last_line(remark: Remark, span: Span) -> int:
    return span.file.position(span.hi)[0] + (remark.replacement or "").count("\n")


def _draw_remark(
    remark: Remark, span: Span, main: list[_Excerpt], gutter: int, colour: bool, view: View
) -> list[str]:
    replacement = remark.replacement
    if replacement is not None and span == remark.span and main and main[0][0].file is span.file:
        if edited := draw_edit(span, replacement, gutter, colour, view.width):
            return [_empty_gutter(gutter, colour), *edited]
    excerpts = _excerpts([Mark(span, _edit_label(remark), True)], remark.level)
    return _draw(excerpts, gutter, colour, view)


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
        shown = [primary]
        for expansion in [*trail[:_INNER_CALLS_SHOWN], trail[-1]]:
            call = visible_span(expansion.call_site, local_crate)
            if call is not None and not any(_covers(call, each) for each in shown):
                shown.append(call)
                marks.append(Mark(call, f"in this use of `{spelling(expansion)}`", False))
    return marks


def _covers(outer: Span, inner: Span) -> bool:
    return outer.file is inner.file and outer.lo <= inner.lo and inner.hi <= outer.hi


def _origin_notes(diagnostic: Diagnostic, local_crate: CrateId | None) -> list[Remark]:
    if diagnostic.span is None or not (trail := macro_trail(diagnostic.span)):
        return []
    # Which helpers another crate's macro calls is nothing that the reader can act on.
    while len(trail) > 1 and trail[1].macro is not None and trail[1].macro.crate != local_crate:
        del trail[0]
    inner, outer = spelling(trail[0]), spelling(trail[-1])
    through = "" if inner == outer else f", by way of `{outer}`"
    return [Remark(Level.NOTE, f"this code comes from the macro `{inner}`{through}")]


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


def _draw(excerpts: list[_Excerpt], gutter: int, colour: bool, view: View) -> list[str]:
    lines = []
    for index, (place, snippet) in enumerate(excerpts):
        if index:
            lines.append(_empty_gutter(gutter, colour))
        arrow = paint(":::" if index else "-->", FRAME, colour)
        lines.append(f"{' ' * gutter}{arrow} {_place(place, view)}")
        lines.append(_empty_gutter(gutter, colour))
        lines += snippet.render(gutter, colour, view.width)
    return lines


def _empty_gutter(gutter: int, colour: bool) -> str:
    return " " * (gutter + 1) + paint("|", FRAME, colour)
