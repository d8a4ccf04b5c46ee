"""The sink of a command: it prints what it is given, at the levels that the flags ask for."""

from limonite.lint.levels import check_lint_name
from limonite.lint.registry import FORBID
from limonite.lint.sink import LintSink
from limonite.report.reporter import Reporter


class LevelledSink(LintSink):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__(reporter.report)
        self.reporter = reporter

    def set_levels(self, levels: list[tuple[str, str]], cap: str | None) -> None:
        """`levels` pairs lint names with levels, in the command line's order."""
        self.levels.cap = cap or FORBID
        for name, level in levels:
            self.levels.add_flag(name, level)
        for name, _ in levels:
            if "::" not in name and (problem := check_lint_name(name, None)) is not None:
                self.emit(problem)
