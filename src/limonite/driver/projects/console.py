"""What a command on a project prints: steps, a progress bar, and the compiler's messages.

Invariant: all of it goes to standard error but JSON, and a message that two units give shows once.
"""

from __future__ import annotations

import sys
import threading
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from limonite.base.diagnostics import Diagnostic, Level
from limonite.base.source import SourceFile, read_source
from limonite.base.span import Span
from limonite.driver.actions import set_up_library
from limonite.driver.host import require_supported_platform
from limonite.driver.projects import records
from limonite.project.build.products import Product
from limonite.project.errors import Place, ProjectError, without_colours
from limonite.project.plan.units import Unit
from limonite.project.request import Listener
from limonite.report.reporter import Reporter
from limonite.report.style import paint, printable, wants_colour

if TYPE_CHECKING:
    from rich.progress import Progress

_VERB_STYLE = "1;32"


class Console(Listener):
    def __init__(self, arguments: Namespace, reporter: Reporter) -> None:
        self._reporter = reporter
        self._is_quiet, self._is_verbose = arguments.quiet, arguments.verbose
        self._formats = arguments.message_format
        self._is_json = self._formats[0].startswith("json")
        self._is_short = not {"short", "json-diagnostic-short"}.isdisjoint(self._formats)
        self.has_colour = wants_colour(arguments.color or "auto", sys.stderr)
        reporter.colour = "always" if self.has_colour else "never"
        self._seen: set[str] = set()
        self._bar: Progress | None = None
        self._lock = threading.RLock()

    def before_compiling(self) -> None:
        require_supported_platform()
        set_up_library(self._reporter)

    def status(self, verb: str, text: str) -> None:
        if not self._is_quiet:
            self._write(f"{paint(f'{verb:>12}', _VERB_STYLE, self.has_colour)} {printable(text)}\n")

    def detail(self, verb: str, text: str) -> None:
        if self._is_verbose:
            self.status(verb, text)

    def warning(self, warning: ProjectError) -> None:
        if self._is_new(str(warning)):
            self.report(Level.WARNING, warning)

    def report(self, level: Level, failure: ProjectError) -> None:
        diagnostic = Diagnostic(level, None, _span(failure.place), failure.problem)
        with self._lock:
            self._reporter.stream = sys.stderr  # under a bar, it is a stand-in that writes above
            self._reporter.write(diagnostic.help(failure.remedy) if failure.remedy else diagnostic)

    def message(self, unit: Unit, message: dict[str, Any]) -> None:
        is_diagnostic = "level" in message
        if is_diagnostic and not self._is_new(message["rendered"]):
            return
        text = (
            records.in_short(message) if self._is_short and is_diagnostic else message["rendered"]
        )
        if self._is_json and is_diagnostic and "json-render-diagnostics" not in self._formats:
            text = (
                text if "json-diagnostic-rendered-ansi" in self._formats else without_colours(text)
            )
            self.record(records.compiler_message(unit, {**message, "rendered": text}))
        else:
            self._write(text if self.has_colour else without_colours(text))

    def finished(self, unit: Unit, product: Product, files: list[Path]) -> None:
        if self._is_json:
            self.record(records.finished_unit(unit, product, files))

    def record(self, record: dict[str, Any]) -> None:
        if self._is_json:
            with self._lock:
                print(msgspec.json.encode(record, enc_hook=str).decode(), flush=True)

    def progress(self, verb: str, done: int, total: int, names: list[str]) -> None:
        with self._lock:
            if done == total:
                if self._bar is not None:
                    self._bar.stop()
                self._bar, self._reporter.stream = None, sys.stderr
            elif not self._is_quiet and not self._is_json and sys.stderr.isatty():
                self._bar = self._bar or _start_bar(self.has_colour)
                task, shown = self._bar.task_ids[0], printable(", ".join(names))
                self._bar.update(task, description=verb, completed=done, total=total, names=shown)

    def _is_new(self, text: str) -> bool:
        with self._lock:
            is_new = text not in self._seen
            self._seen.add(text)
            return is_new

    def _write(self, text: str) -> None:
        with self._lock:
            sys.stderr.write(text)
            sys.stderr.flush()


def _start_bar(has_colour: bool) -> Progress:
    from rich import console, progress

    screen = console.Console(stderr=True, no_color=not has_colour, soft_wrap=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description:>12}", style="bold cyan", markup=False),
        progress.BarColumn(bar_width=24),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[names]}", markup=False),
        console=screen,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # where tests report
        refresh_per_second=4,
    )
    bar.add_task("", names="")
    bar.start()
    screen.show_cursor()  # an interrupt ends the process with no chance to bring it back
    return bar


def _span(place: Place | None) -> Span | None:
    """Its whole line."""
    if place is None or not place.path.is_file():
        return None
    try:
        text = read_source(place.path)
    except UnicodeDecodeError as failure:
        text = failure.object.decode(errors="replace")
    file = SourceFile(shown_path(place.path), str(place.path), text)
    line = min(place.line(), len(file.line_starts))
    start = file.line_starts[line - 1]
    return Span(file, start, start + len(file.line_text(line)))


def shown_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
