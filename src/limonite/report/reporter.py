"""Writing diagnostics to a stream as they come, in the format that was asked for.

Invariant: the renderers are imported at the first diagnostic, so a clean build never loads them.
"""

from collections import Counter
from collections.abc import Callable
from typing import TextIO

from limonite.base.diagnostics import Diagnostic, Level, error, warning
from limonite.base.ids import CrateId
from limonite.base.source import SourceFile

FORMATS = ("human", "short", "json")


class Reporter:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.format = "human"
        self.colour = "auto"
        self.width: int | None = None
        self.is_short_in_json = False  # of the text that each record holds
        self.name_of: Callable[[SourceFile], str] = lambda file: file.name
        self.local_crate: CrateId | None = None  # whose macros are the reader's own
        self._counts: Counter[Level] = Counter()
        self._first_code: str | None = None

    def report(self, diagnostic: Diagnostic) -> None:
        self._counts[diagnostic.level] += 1
        if self._first_code is None and (diagnostic.code or "").startswith("E0"):
            self._first_code = diagnostic.code
        self.write(diagnostic)

    def summarise(self) -> None:
        """Counts what has been reported since the last summary."""
        errors, warnings = self._counts.pop(Level.ERROR, 0), self._counts.pop(Level.WARNING, 0)
        warned = f"{_count(warnings, 'warning')} emitted"
        if errors:
            message = f"aborting due to {_count(errors, 'previous error')}"
            summary = error(None, None, f"{message}; {warned}" if warnings else message)
            if self._first_code is not None and self.format == "human":
                summary.help(f"`limonite explain {self._first_code}` tells more about that code")
            self.write(summary)
        elif warnings:
            self.write(warning(None, None, warned))

    def write(self, diagnostic: Diagnostic) -> None:
        """Leaves the diagnostic out of the summary."""
        from limonite.report.style import USUAL_VIEW, View, wants_colour
        from limonite.report.text import render_human, render_short

        view = View(self.width or USUAL_VIEW.width, self.name_of)
        render = render_short if self.format == "short" or self.is_short_in_json else render_human
        if self.format == "json":
            from limonite.report.as_json import render_json

            rendered = render(diagnostic, self.local_crate, self.colour == "always", view)
            text = render_json(diagnostic, rendered, view)
        else:
            colour = wants_colour(self.colour, self.stream)
            text = render(diagnostic, self.local_crate, colour, view)
        self.stream.write(text)
        self.stream.flush()


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
