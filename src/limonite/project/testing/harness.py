"""The options and the report of Rust's test harness, for tests that limonite runs one by one.

Invariant: the report's lines are the harness's own, as people and tools read them.
"""

from __future__ import annotations

import threading
import time
from argparse import ArgumentParser
from collections import Counter
from enum import StrEnum
from typing import NoReturn

from msgspec import Struct

from limonite.project.errors import ProjectError

FAILED_STATUS = 101


class Verdict(StrEnum):
    OK = "ok"
    FAILED = "FAILED"
    IGNORED = "ignored"


class Options(Struct, frozen=True):
    filters: list[str]
    skip: list[str]
    exact: bool
    ignored: bool
    include_ignored: bool
    exclude_should_panic: bool
    only_lists: bool
    no_capture: bool
    show_output: bool
    quiet: bool
    format: str | None
    test_threads: int | None

    def admits(self, name: str) -> bool:
        def matches(patterns: list[str]) -> bool:
            return name in patterns if self.exact else any([each in name for each in patterns])

        return (not self.filters or matches(self.filters)) and not matches(self.skip)

    @property
    def is_terse(self) -> bool:
        return self.format == "terse" or (self.quiet and self.format is None)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ProjectError(f"the words for the tests are wrong: {message}")


def read_options(words: list[str]) -> Options:
    parser = _Parser(prog="tests", allow_abbrev=False)
    add = parser.add_argument
    add("filters", nargs="*")
    add("--skip", action="append", default=[])
    for name in ("exact", "ignored", "include-ignored", "exclude-should-panic", "show-output"):
        add(f"--{name}", action="store_true")
    add("--list", dest="only_lists", action="store_true")
    add("--no-capture", "--nocapture", action="store_true")
    add("-q", "--quiet", action="store_true")
    add("--format", choices=("pretty", "terse"))
    add("--test-threads", type=int)
    add("--color", choices=("auto", "always", "never"))
    given = vars(parser.parse_intermixed_args(words))
    if given["test_threads"] is not None and given["test_threads"] < 1:
        parser.error("`--test-threads` must be 1 or more")
    return Options(*[given[name] for name in Options.__struct_fields__])


def print_list(names: list[str], options: Options) -> None:
    lines = [f"{name}: test" for name in names]
    if not options.is_terse:
        lines += [""] * bool(names) + [f"{_tests(len(names))}, 0 benchmarks"]
    print("".join([f"{line}\n" for line in lines]), end="", flush=True)


class Report:
    """Any thread may add to it."""

    def __init__(self, count: int, filtered_out: int, options: Options) -> None:
        self._filtered_out = filtered_out
        self._options = options
        self._results: dict[str, tuple[Verdict, str]] = {}
        self._counts: Counter[Verdict] = Counter()
        self._lock = threading.Lock()
        self._started = time.monotonic()
        print(f"\nrunning {_tests(count)}", flush=True)

    def add(self, name: str, verdict: Verdict, output: str = "", manner: str = "") -> None:
        """`manner` follows the name, as in "compile fail"."""
        with self._lock:
            self._results[name] = (verdict, output)
            self._counts[verdict] += 1
            if self._options.no_capture and verdict is not Verdict.FAILED:
                print(output, end="")
            if self._options.is_terse:
                print("." if verdict is Verdict.OK else verdict[0], end="", flush=True)
            else:
                print(f"test {name}{manner and ' - '}{manner} ... {verdict}", flush=True)

    def finish(self) -> int:
        """Gives the exit status."""
        if self._options.show_output:
            self._print_outputs("successes", Verdict.OK)
        passed, failed, ignored = [self._counts[each] for each in Verdict]
        if failed:
            self._print_outputs("failures", Verdict.FAILED)
        print(
            f"\ntest result: {Verdict.FAILED if failed else Verdict.OK}. {passed} passed;"
            f" {failed} failed; {ignored} ignored; 0 measured; {self._filtered_out} filtered out;"
            f" finished in {time.monotonic() - self._started:.2f}s\n",
            flush=True,
        )
        return FAILED_STATUS if failed else 0

    def _print_outputs(self, title: str, verdict: Verdict) -> None:
        outputs = {name: text for name, (v, text) in sorted(self._results.items()) if v is verdict}
        print(f"\n{title}:\n")
        for name, output in outputs.items():
            if output:
                print(f"---- {name} stdout ----\n{output}")
        print(f"\n{title}:", *[f"    {name}" for name in outputs], sep="\n")


def _tests(count: int) -> str:
    return f"{count} test{'s' * (count != 1)}"
