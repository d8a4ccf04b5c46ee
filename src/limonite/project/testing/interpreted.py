"""Running one crate's tests in the interpreter, in several processes.

Each process must check the crate again, so it takes a share of the tests and not just one.
Undefined behaviour ends a process: its test fails, and the rest of the share starts anew.

Invariant: a test passes only in a process that ends cleanly, or that a later test ends. If the
fault shows only at the end, as a leak does, the share is halved until one test is to blame.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec

from limonite.project.build.processes import Processes, ending
from limonite.project.testing.harness import FAILED_STATUS, Options, Report, Verdict

_EVENT = re.compile(rb'\{ "type": "(test|suite)", .*\}$')
_VERDICTS = {"ok": Verdict.OK, "failed": Verdict.FAILED, "ignored": Verdict.IGNORED}
# The harness reports in JSON only if it takes the compiler for an unstable one.
_ALLOW_JSON = "-Zmiri-env-set=RUSTC_BOOTSTRAP=1"
_MOST_IN_A_SHARE = 500  # their names are on one command line


class Interpreter(msgspec.Struct, frozen=True):
    """The command that interprets one crate, up to the `--` before the program's words."""

    words: list[str]
    folder: Path
    environment: dict[str, str]
    processes: Processes


class _Event(msgspec.Struct):
    type: str
    event: str
    name: str = ""
    stdout: str = ""
    message: str = ""


class _Run(msgspec.Struct):
    """What one process has said."""

    results: dict[str, tuple[Verdict, str]] = {}
    current: str | None = None
    loose: bytes = b""  # what the harness did not capture since the last test ended
    is_complete: bool = False


def run_tests(
    how: Interpreter, options: Options, jobs: int, progress: Callable[[int, int], None]
) -> int:
    """Gives the exit status: 1 if the interpreter stopped a test, as for a program."""
    chosen = ["--ignored"] * options.ignored + [
        "--exclude-should-panic"
    ] * options.exclude_should_panic
    words = [*how.words, "--", "--list", "--format=terse", *chosen]
    listing = how.processes.run(words, how.folder, how.environment)
    sys.stderr.buffer.write(listing.stderr)
    sys.stderr.flush()
    if listing.returncode:
        return listing.returncode
    listed = re.findall(r"(?m)^(.*): (?:test|benchmark)$", listing.stdout.decode(errors="replace"))
    names = [name for name in listed if options.admits(name)]
    report = Report(len(names), len(listed) - len(names), options)
    jobs = options.test_threads or jobs
    count = max(min(jobs, len(names)), -(-len(names) // _MOST_IN_A_SHARE))
    runner = _Runner(how, options, report, lambda done: progress(done, len(names)))
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(runner.run_share, [names[start::count] for start in range(count)]))
    progress(len(names), len(names))
    status = report.finish()
    return 1 if runner.has_stopped else status


class _Runner:
    def __init__(
        self, how: Interpreter, options: Options, report: Report, progress: Callable[[int], None]
    ) -> None:
        self._how = how
        self._options = options
        self._report = report
        self._progress = progress
        self._ended: set[str] = set()
        self.has_stopped = False

    def run_share(self, names: list[str]) -> None:
        while names:
            run, status = self._run(names)
            is_clean = run.is_complete and status in (0, FAILED_STATUS)
            if not is_clean and run.current is None and len(names) > 1:
                self.run_share(names[: len(names) // 2])
                names = names[len(names) // 2 :]
                continue
            if not is_clean:
                self.has_stopped = True
                culprit = run.current or names[0]
                said = run.results.get(culprit, (None, ""))[1] + run.loose.decode(errors="replace")
                text = f"{said}\nnote: the test `{culprit}` ended with {ending(status)}\n"
                run.results[culprit] = (Verdict.FAILED, text)
            for name, (verdict, output) in run.results.items():
                self._report.add(name, verdict, output)
            names = [] if is_clean else [name for name in names if name not in run.results]

    def _run(self, names: list[str]) -> tuple[_Run, int]:
        how, options, run = self._how, self._options, _Run()
        words = [*how.words, _ALLOW_JSON, "--cap-lints=allow", "--"]
        words += ["-Zunstable-options", "--format=json", "--test-threads=1", "--show-output"]
        words += ["--include-ignored"] * (options.ignored or options.include_ignored)
        words += ["--no-capture"] * options.no_capture + ["--exact", *names]
        status = how.processes.follow(
            words, how.folder, how.environment, lambda x: self._hear(run, x)
        )
        return run, status

    def _hear(self, run: _Run, line: bytes) -> None:
        event = None
        if found := _EVENT.search(line):
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                event, line = msgspec.json.decode(found[0], type=_Event), line[: found.start()]
        run.loose += line
        if event is None:
            return
        if event.type == "suite":
            run.is_complete = event.event != "started"
        elif event.event == "started":
            run.current = event.name
        elif (verdict := _VERDICTS.get(event.event)) is not None:
            note = f"note: {event.message}\n" if event.message and verdict is Verdict.FAILED else ""
            output = run.loose.decode(errors="replace") + event.stdout + note
            run.results[event.name] = (verdict, output)
            run.current, run.loose = None, b""
            self._ended.add(event.name)
            self._progress(len(self._ended))
