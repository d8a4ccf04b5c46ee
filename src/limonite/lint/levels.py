"""The level of each lint at each place in the crate.

Invariant: a place is a span, so a stage that raises a lint needs to know nothing of attributes.
The command line is the outermost scope, and the crate's own attributes come next.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, warning
from limonite.base.source import SourceFile
from limonite.base.span import Span, SyntaxContext
from limonite.lint.registry import (
    ALLOW,
    DEFAULTS,
    FORBID,
    FORCE_WARN,
    GATED,
    GROUPS,
    IGNORED,
    LEVELS,
    REMOVED,
    RENAMED,
    WARN,
    WARNINGS,
    default_level,
    lints_named,
)


class Setting(Struct, eq=False):
    """One name in one attribute or flag, or else a lint's default."""

    level: str
    name: str  # as written: a lint's, or a group's
    span: Span | None = None
    is_flag: bool = False
    reason: str = ""
    has_fired: bool = False  # what `expect` expects


class Scope(Struct, eq=False):
    parent: Scope | None
    settings: dict[str, Setting] = {}

    def find(self, lint: str) -> Setting | None:
        scope: Scope | None = self
        while scope is not None:
            if lint in scope.settings:
                return scope.settings[lint]
            scope = scope.parent
        return None


class Levels:
    def __init__(self) -> None:
        self.edition = 2015
        self.cap = FORBID
        # rustc finds known panics while it makes code, so `--emit=metadata` does not see them all.
        self.only_metadata = False
        self.flags = Scope(None)
        self.crate = self.flags
        self.expectations: list[Setting] = []
        self.raised: set[str] = set()  # the lints that some attribute does not allow
        self.extents: list[tuple[Span, Scope]] = []
        self._extents: dict[tuple[SourceFile, SyntaxContext], list[tuple[int, int, Scope]]] = {}

    def add_flag(self, name: str, level: str) -> None:
        for lint in lints_named(name):
            earlier = self.flags.settings.get(lint)
            if earlier is None or earlier.level not in (FORBID, FORCE_WARN):
                self.flags.settings[lint] = Setting(level, name, is_flag=True)

    def set_extents(self, extents: list[tuple[Span, Scope]]) -> None:
        """What none of them covers is in the crate's scope."""
        self.extents, self._extents = extents, defaultdict(list)
        for span, scope in sorted(extents, key=lambda extent: (extent[0].lo, -extent[0].hi)):
            self._extents[span.file, span.ctxt].append((span.lo, span.hi, scope))

    def scopes_at(self, span: Span | None) -> list[Scope]:
        """Several where a macro wrote one of its arguments in several places."""
        while span is not None:
            extents = self._extents.get((span.file, span.ctxt), [])
            index = bisect_right(extents, span.lo, key=lambda extent: extent[0]) - 1
            while index >= 0 and extents[index][1] < span.hi:
                index -= 1
            if index >= 0:
                first = bisect_left(extents, extents[index][0], key=lambda extent: extent[0])
                end = extents[index][1]
                scopes = [scope for _, hi, scope in extents[first : index + 1] if hi == end]
                parents = {scope.parent for scope in scopes}
                return [scope for scope in scopes if scope not in parents]
            expansion = span.ctxt.expansion
            span = None if expansion is None else expansion.call_site
        return [self.crate]

    def setting_at(self, lint: str, span: Span | None) -> Setting:
        """The mildest, if the text stands in several scopes."""
        settings = [self.setting(lint, scope) for scope in self.scopes_at(span)]
        return min(settings, key=lambda setting: LEVELS.index(setting.level))

    def setting(self, lint: str, scope: Scope) -> Setting:
        """What decides the lint's level, before the cap."""
        flag = self.flags.settings.get(lint)
        if flag is not None and flag.level == FORCE_WARN:
            return flag
        found = scope.find(lint) or Setting(default_level(lint, self.edition), lint)
        if found.level == WARN and lint != "forbidden_lint_groups":
            for_all = scope.find(WARNINGS)
            if for_all is not None and for_all.level != WARN:
                return for_all
        return found

    def note_fired(self, lint: str, span: Span | None) -> None:
        """It meets an `expect` even where a flag forces another level."""
        for scope in self.scopes_at(span):
            if (setting := scope.find(lint)) is not None:
                setting.has_fired = True

    def capped(self, setting: Setting) -> str:
        if setting.level == FORCE_WARN:
            return WARN
        return min(setting.level, self.cap, key=LEVELS.index)

    def level_at(self, lint: str, span: Span) -> str:
        return self.capped(self.setting_at(lint, span))

    def may_fire(self, lint: str) -> bool:
        """False if it is allowed everywhere, and so need not be looked for."""
        if self.capped(self.setting(lint, self.crate)) != ALLOW:
            return True
        if self.cap == ALLOW:
            return False
        own = self.crate.find(lint)
        follows_warnings = (default_level(lint, self.edition) if own is None else own.level) == WARN
        return lint in self.raised or (follows_warnings and WARNINGS in self.raised)


def check_lint_name(
    name: str, span: Span | None, features: frozenset[str] = frozenset()
) -> Diagnostic | None:
    if name in GATED and GATED[name] not in features:
        found = warning("unknown_lints", span, f"the lint `{name}` is unstable")
        return found.note(f"it needs the feature `{GATED[name]}`")
    if name in RENAMED:
        new = RENAMED[name]
        found = warning("renamed_and_removed_lints", span, f"the lint `{name}` is now `{new}`")
        return found if span is None else found.fix("use the new name", span, new)
    if name in REMOVED:
        return warning("renamed_and_removed_lints", span, f"the lint `{name}` has been removed")
    if lints_named(name) or name in IGNORED:
        return None
    from difflib import get_close_matches

    found = warning("unknown_lints", span, f"there is no lint named `{name}`")
    for similar in get_close_matches(name.lower(), [*DEFAULTS, *GROUPS], 1, 0.8):
        found.help(f"did you mean `{similar}`?")
    return found
