"""The command line's say over warnings and lints.

Invariant: a level is applied before a diagnostic is counted, so a denied lint fails the build and a
capped one does not. A lint is a diagnostic whose code is a name.
"""

from msgspec.structs import replace

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, Level
from limonite.driver.flags import LINT_LEVELS
from limonite.report.reporter import Reporter


class LevelledSink(DiagnosticSink):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__(reporter.report)
        self.reporter = reporter
        self._levels: dict[str, str] = {}
        self._cap = "forbid"

    def set_levels(self, levels: list[tuple[str, str]], cap: str | None) -> None:
        """`levels` pairs lint names with levels, in the command line's order."""
        self._cap = cap or "forbid"
        for name, level in levels:
            if self._levels.get(name) not in ("forbid", "force-warn"):
                self._levels[name] = level

    def emit(self, diagnostic: Diagnostic) -> None:
        code = diagnostic.code
        if code is not None and code.islower():
            level = self._lint_level(code, "deny" if diagnostic.level is Level.ERROR else "warn")
            if level != "allow":
                severity = Level.WARNING if level == "warn" else Level.ERROR
                super().emit(replace(diagnostic, level=severity))
        elif diagnostic.level is not Level.WARNING or not self._hides_warnings():
            super().emit(diagnostic)

    def _lint_level(self, name: str, default: str) -> str:
        level = self._levels.get(name, default)
        if level == "warn":
            level = self._levels.get("warnings", level)
        return "warn" if level == "force-warn" else min(level, self._cap, key=LINT_LEVELS.index)

    def _hides_warnings(self) -> bool:
        return self._cap == "allow" or self._levels.get("warnings") == "allow"
