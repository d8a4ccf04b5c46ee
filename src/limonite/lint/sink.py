"""Giving each lint its level as it is emitted.

Invariant: within `checking`, a lint waits until the crate's attributes have been read, and a denied
one is not counted as an error yet, so that it hides no later stage's findings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy

from msgspec.structs import replace

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, Level, place_of
from limonite.base.ids import CrateId
from limonite.base.span import ExpansionKind, Span
from limonite.lint import errors, registry
from limonite.lint.levels import Levels, Setting
from limonite.lint.registry import ALLOW, EXPECT, WARN, WARNINGS

# These rewrite what the user wrote, and keep its spans.
_PLAIN_DESUGARINGS = ("async", "await", "for", "while")

# The stages of a sink's journal, besides the passes of lints.
SYNTAX, ANALYSIS, EXPECTATIONS = "syntax", "analysis", "expectations"

_NEVER_DENIED = ("unstable_syntax_pre_expansion",)
_ENDS_ITS_STAGE = ("long_running_const_eval",)  # the constant is left without a value


class LintSink(DiagnosticSink):
    def __init__(self, listener: Callable[[Diagnostic], None] | None = None) -> None:
        super().__init__(listener)
        self.levels = Levels()
        # What has mattered, without its level, and by the stage that said it.
        self.journal: dict[str, list[Diagnostic]] = {}
        self._said: list[Diagnostic] = []
        self._crate: CrateId | None = None
        self._waiting: list[Diagnostic] | None = None
        self._uncounted: int | None = None
        self._explained: set[tuple[str, str, Span | None]] = set()

    @contextmanager
    def checking(self, crate: CrateId, edition: int) -> Iterator[None]:
        self._crate, self.levels.edition = crate, edition
        self._waiting, self._uncounted = [], 0
        self.begin_stage(SYNTAX)
        try:
            yield
        finally:
            self.error_count += self._uncounted
            self._waiting = self._uncounted = None

    @contextmanager
    def in_source_order(self) -> Iterator[None]:
        """Lints wait for their levels too, since the first of each kind explains its own."""
        with super().in_source_order():
            outer, self._waiting = self._waiting, []
            try:
                yield
            finally:
                held, self._waiting = self._waiting, outer
                for diagnostic in sorted(held, key=place_of):
                    self.emit(diagnostic)

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        earlier = self.levels, self._explained, self.journal
        self.levels, self._explained, self.journal = copy(self.levels), set(self._explained), {}
        with super().on_trial():
            try:
                yield
            except BaseException:
                self.levels, self._explained, self.journal = earlier
                raise

    def begin_stage(self, name: str) -> None:
        self._said = self.journal[name] = []

    def release(self) -> None:
        """Call once `levels` holds the crate's attributes."""
        waiting, self._waiting = self._waiting or [], None
        for diagnostic in waiting:
            self.emit(diagnostic)

    def emit(self, diagnostic: Diagnostic) -> None:
        if diagnostic.code in registry.DEFAULTS:
            if self._waiting is None or diagnostic.code in _ENDS_ITS_STAGE:
                self._emit_lint(diagnostic, diagnostic.code)
            else:
                self._waiting.append(diagnostic)
        elif diagnostic.level is not Level.WARNING or not self._hides_warnings():
            self._said.append(diagnostic)
            super().emit(diagnostic)

    def _hides_warnings(self) -> bool:
        flag = self.levels.flags.settings.get(WARNINGS)
        return self.levels.cap == ALLOW or (flag is not None and flag.level == ALLOW)

    def _emit_lint(self, diagnostic: Diagnostic, lint: str) -> None:
        span = diagnostic.span
        if span is not None and lint not in registry.REPORTED_IN_FOREIGN_MACROS:
            if is_foreign_code(span, self._crate):
                return
        setting = self.levels.setting_at(lint, span)
        setting.has_fired = True
        self.levels.note_fired(lint, span)
        level = self.levels.capped(setting)
        if level != ALLOW or self.levels.expectations:
            self._said.append(diagnostic)
        if level == EXPECT and lint == "unfulfilled_lint_expectations":
            level, setting.has_fired = WARN, False  # it cannot be expected of itself
        if level in (ALLOW, EXPECT):
            return
        severity = Level.WARNING if level == WARN or lint in _NEVER_DENIED else Level.ERROR
        levelled = replace(diagnostic, level=severity, remarks=list(diagnostic.remarks))
        levelled.code = errors.ERROR_CODES.get(lint, lint)
        if (lint, setting.name, setting.span) not in self._explained:
            self._explained.add((lint, setting.name, setting.span))
            _explain_level(levelled, lint, setting)
        super().emit(levelled)
        if severity is Level.ERROR and self._uncounted is not None and lint not in _ENDS_ITS_STAGE:
            self.error_count -= 1
            self._uncounted += 1


def is_foreign_code(span: Span, crate: CrateId | None) -> bool:
    """Whether the compiler, a derive or another crate's macro wrote it."""
    while (expansion := span.ctxt.expansion) is not None:
        if expansion.kind is ExpansionKind.BANG:
            return expansion.macro is None or expansion.macro.crate != crate
        if expansion.kind is not ExpansionKind.DESUGARING:
            return True
        if expansion.name not in _PLAIN_DESUGARINGS:
            return True
        span = expansion.call_site
    return False


def _explain_level(diagnostic: Diagnostic, lint: str, setting: Setting) -> None:
    if setting.reason:
        diagnostic.note(setting.reason)
    if setting.span is not None:
        diagnostic.note(f"the level of the lint `{lint}` is set here", setting.span)
    elif setting.is_flag:
        diagnostic.note(f"the lint `{lint}` is on because of `--{setting.level} {setting.name}`")
    else:
        diagnostic.note(f"`#[{setting.level}({lint})]` is on by default")
