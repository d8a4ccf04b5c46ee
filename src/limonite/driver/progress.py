"""Showing the progress of long work on the standard library, on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from limonite.driver.server import handover
from limonite.report.reporter import Reporter

# Takes what is being done, and the fraction of the whole that is finished.
Progress = Callable[[str, float], None]

_QUIET_SECONDS, _REFRESH_SECONDS = 1.0, 0.1


def is_shown(reporter: Reporter) -> bool:
    return reporter.format != "json" and sys.stderr.isatty()


class StatusLine:
    """For work that is seldom long. It appears only after a while, and leaves nothing behind."""

    def __init__(self) -> None:
        self._due: float | None = None
        self._is_drawn = False

    def show(self, text: str) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + _QUIET_SECONDS
        if now >= self._due if text else self._is_drawn:
            print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)
            self._due, self._is_drawn = now + _REFRESH_SECONDS, bool(text)


@contextmanager
def progress_bar(reporter: Reporter) -> Iterator[Progress | None]:
    if not is_shown(reporter):
        yield None
        return
    handover.give_back()  # a bar is never drawn the same way twice
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, no_color=True if reporter.colour == "never" else None)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    usual_stream = reporter.stream
    with progress.Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        console.show_cursor()  # an interrupt ends the process with no chance to bring it back
        task = bar.add_task("Preparing the standard library", total=1)
        reporter.stream = sys.stderr  # by now rich's stand-in, which writes above the bar
        try:
            yield lambda step, done: bar.update(task, description=step, completed=done)
        finally:
            reporter.stream = usual_stream
