"""Diagnostics as data.

Invariant: a stage states facts in a record and goes on; only `report` words them for a reader.
Each stage keeps the functions that make its records in its own `errors.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum

from msgspec import Struct

from limonite.base.span import ROOT, Span


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    HELP = "help"


class Label(Struct, frozen=True):
    span: Span
    text: str


Edit = tuple[Span, str]


class Remark(Struct, frozen=True):
    """A note or help under a diagnostic. With a `replacement`, it is an edit to `span`."""

    level: Level
    text: str
    span: Span | None = None
    replacement: str | None = None
    is_certain: bool = False  # the edit can be applied unseen
    parts: tuple[Edit, ...] = ()  # the same edit as several small ones, which touch less text


class Diagnostic(Struct, eq=False):
    level: Level
    code: str | None  # rustc's code, such as "E0308", or a lint's name
    span: Span | None
    message: str
    span_label: str = ""
    labels: list[Label] = []
    remarks: list[Remark] = []

    @property
    def identity(self) -> tuple[str | None, Span | None, str]:
        """Of two that have the same, only the first is shown."""
        return self.code, self.span, self.message

    def label(self, span: Span, text: str) -> Diagnostic:
        self.labels.append(Label(span, text))
        return self

    def note(self, text: str, span: Span | None = None) -> Diagnostic:
        self.remarks.append(Remark(Level.NOTE, text, span))
        return self

    def help(self, text: str, span: Span | None = None) -> Diagnostic:
        self.remarks.append(Remark(Level.HELP, text, span))
        return self

    def suggest(self, text: str, span: Span, replacement: str) -> Diagnostic:
        self.remarks.append(Remark(Level.HELP, text, span, replacement))
        return self

    def suggest_all(self, text: str, edits: list[Edit], is_certain: bool = False) -> Diagnostic:
        """One suggestion of several edits. It is only a help if a macro wrote any of the places."""
        edits = sorted(edits, key=lambda edit: edit[0].lo)
        file, start = edits[0][0].file, edits[0][0].lo
        if any(span.file is not file or span.ctxt is not ROOT for span, _ in edits):
            return self.help(text)
        replacement, done = "", start
        for span, new in edits:
            replacement += file.text[done : span.lo] + new
            done = span.hi
        whole = Span(file, start, done)
        self.remarks.append(Remark(Level.HELP, text, whole, replacement, is_certain, tuple(edits)))
        return self

    def fix_all(self, text: str, edits: list[Edit]) -> Diagnostic:
        return self.suggest_all(text, edits, is_certain=True)

    def fix(self, text: str, span: Span, replacement: str) -> Diagnostic:
        """A suggestion that is sure to be right."""
        self.remarks.append(Remark(Level.HELP, text, span, replacement, is_certain=True))
        return self


def error(code: str | None, span: Span | None, message: str, label: str = "") -> Diagnostic:
    return Diagnostic(Level.ERROR, code, span, message, label)


def warning(code: str | None, span: Span | None, message: str, label: str = "") -> Diagnostic:
    return Diagnostic(Level.WARNING, code, span, message, label)


def unsupported(span: Span | None, what: str) -> Diagnostic:
    """For valid Rust that this compiler cannot compile."""
    return error(None, span, f"limonite does not support {what} yet")


class FatalError(Exception):
    """Ends the compilation. The reason has been emitted already."""


class DiagnosticSink:
    """Collects diagnostics, once each, and passes them to a listener as they come."""

    def __init__(self, listener: Callable[[Diagnostic], None] | None = None) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.error_count = 0  # counts repeats too, so a stage can tell that it has failed
        # For one who looks inside a crate: a guess at what was meant is better than nothing.
        self.allows_guesses = False
        self.has_guessed = False  # what is found from then on may be false, and is only counted
        self._listener = listener
        self._seen: set[tuple[str | None, Span | None, str]] = set()

    def emit(self, diagnostic: Diagnostic) -> None:
        if diagnostic.level is Level.ERROR:
            self.error_count += 1
        if diagnostic.identity in self._seen or self.has_guessed:
            return
        self._seen.add(diagnostic.identity)
        self.diagnostics.append(diagnostic)
        if self._listener is not None:
            self._listener(diagnostic)

    @contextmanager
    def in_source_order(self) -> Iterator[None]:
        """Holds back what is emitted meanwhile, for work that does not go from top to bottom."""
        first, listener = len(self.diagnostics), self._listener
        self._listener = None
        try:
            yield
        finally:
            self._listener = listener
            self.diagnostics[first:] = sorted(self.diagnostics[first:], key=place_of)
            self._tell_from(first)

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """Holds back what is emitted meanwhile, and forgets it if an exception ends the work."""
        first, listener = len(self.diagnostics), self._listener
        error_count, seen = self.error_count, set(self._seen)
        self._listener = None
        try:
            yield
        except BaseException:
            del self.diagnostics[first:]
            self.error_count, self._seen = error_count, seen
            raise
        finally:
            self._listener = listener
        self._tell_from(first)

    def _tell_from(self, first: int) -> None:
        if self._listener is not None:
            for diagnostic in self.diagnostics[first:]:
                self._listener(diagnostic)

    def mute(self) -> None:
        self._listener = None

    def promise_error(self) -> None:
        """Fails the compilation now, for a mistake that a later stage can describe better."""
        self.error_count += 1

    def fatal(self, diagnostic: Diagnostic) -> FatalError:
        """Emits `diagnostic`, and returns the exception for the caller to raise."""
        self.emit(diagnostic)
        return FatalError()


def place_of(diagnostic: Diagnostic) -> tuple[str, int]:
    if diagnostic.span is None:
        return "", 0
    span = diagnostic.span.source_call_site()
    return span.file.name, span.lo
