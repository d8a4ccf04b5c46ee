"""The sink of a command: it prints what it is given, at the levels that the flags ask for."""

from os import sep

from limonite.base.diagnostics import Diagnostic
from limonite.lint.levels import check_lint_name
from limonite.lint.registry import FORBID
from limonite.lint.sink import LintSink
from limonite.report.reporter import Reporter

_RELAYS = ("emit", "fail", "fatal")  # functions that only pass a diagnostic on


class ErrorAsBug(Exception):
    """Raised in place of going on, so that the running queries are shown."""


class LevelledSink(LintSink):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__(reporter.report)
        self.reporter = reporter
        self.error_as_bug: int | None = None  # `-Z treat-err-as-bug`: which error, from 1

    def emit(self, diagnostic: Diagnostic) -> None:
        super().emit(diagnostic)
        if self.error_as_bug is not None and self.error_count >= self.error_as_bug:
            from traceback import extract_stack

            self.error_as_bug = None
            caller = next(each for each in reversed(extract_stack()) if each.name not in _RELAYS)
            file = caller.filename.rpartition(f"{sep}limonite{sep}")[2]
            place = f"{file}:{caller.lineno}"
            raise ErrorAsBug(f"the error above was reported by `{caller.name}`, at {place}")

    def set_levels(self, levels: list[tuple[str, str]], cap: str | None) -> None:
        """`levels` pairs lint names with levels, in the command line's order."""
        self.levels.cap = cap or FORBID
        for name, level in levels:
            self.levels.add_flag(name, level)
        for name, _ in levels:
            if "::" not in name and (problem := check_lint_name(name, None)) is not None:
                self.emit(problem)
