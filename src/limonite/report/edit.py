"""Drawing a suggested edit: the lines as they are, and as they would be."""

from limonite.base.span import Span
from limonite.report.style import ADDED, FRAME, REMOVED, display_width, paint, printable

_MOST_LINES = 6


def draw_edit(span: Span, replacement: str, gutter: int, colour: bool, width: int) -> list[str]:
    """Nothing, if the edit is too large to take in at a glance."""
    file = span.file
    first_line, start = file.position(span.lo)
    last_line, end = file.position(span.hi)
    before, after = file.line_text(first_line)[: start - 1], file.line_text(last_line)[end - 1 :]
    old, new = [(before + text + after).split("\n") for text in (span.snippet(), replacement)]
    room = width - gutter - len(" | ")
    if max(len(old), len(new)) > _MOST_LINES or max(map(len, old + new)) > room:
        return []

    def row(number: int | str, sign: str, style: str, text: str) -> str:
        frame = paint(f"{number:>{gutter}}", FRAME, colour)
        return f"{frame} {paint(sign, style, colour)} {text}".rstrip()

    if span.lo == span.hi and len(new) == 1:
        marks = paint("+" * display_width(replacement.rstrip()), ADDED, colour)
        return [
            row(first_line, "|", FRAME, printable(new[0])),
            row("", "|", FRAME, " " * display_width(before) + marks),
        ]
    removed = [(number, text) for number, text in enumerate(old, first_line) if text not in new]
    added = [(number, text) for number, text in enumerate(new, first_line) if text not in old]
    rows = [row(number, "-", REMOVED, printable(text)) for number, text in removed]
    return rows + [row(n, "+", ADDED, printable(text)) for n, text in added if text.strip()]
