"""A progress bar for the long jobs on the standard library, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from limonite.driver.server import handover
from limonite.report.reporter import Reporter

# Takes what is being done, and the fraction of the whole that is finished.
Progress = Callable[[str, float], None]


@contextmanager
def progress_bar(reporter: Reporter) -> Iterator[Progress | None]:
    if reporter.format == "json" or not sys.stderr.isatty():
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
