"""Reading `allow`, `expect`, `warn`, `deny` and `forbid` from the expanded crate.

Invariant: every node under such an attribute lies in a recorded extent of its scope, also when a
macro took it from somewhere else in the text.
"""

from __future__ import annotations

from typing import Any

from limonite.base.diagnostics import Diagnostic, warning
from limonite.base.operators import LitKind
from limonite.base.span import Span
from limonite.lint import errors, registry
from limonite.lint.levels import Scope, Setting, check_lint_name
from limonite.lint.registry import ALLOW, DENY, EXPECT, FORBID, WARN, WARNINGS
from limonite.lint.sink import LintSink
from limonite.syntax import ast
from limonite.syntax.parser import ParseContext, ParseError, parse_meta
from limonite.syntax.visit import children

_ATTRIBUTES = frozenset({ALLOW, EXPECT, WARN, DENY, FORBID})


def read_levels(sink: LintSink, root: ast.File, tools: set[str], features: frozenset[str]) -> None:
    """`tools` are those that the crate registers."""
    reader = _Reader(sink, registry.TOOLS | tools, features)
    levels = sink.levels
    levels.crate = reader.scope_of(root.attrs, levels.flags)
    if levels.crate is levels.flags:
        levels.crate = Scope(levels.flags)
    for item in root.items:
        reader.visit(item, levels.crate, root.span)
    levels.set_extents(reader.extents)
    sink.release()


def read_levels_within(
    sink: LintSink, blocks: list[ast.Block], tools: set[str], features: frozenset[str]
) -> None:
    """As `read_levels`, where those of the rest of the crate are known."""
    reader = _Reader(sink, registry.TOOLS | tools, features)
    levels = sink.levels
    for block in blocks:
        reader.visit(block, levels.scopes_at(block.span)[0], block.span)
    levels.set_extents(levels.extents + reader.extents)
    sink.release()


def is_derived(node: ast.Node) -> bool:
    if type(node) is not ast.Impl or node.span.ctxt.expansion is None:
        return False
    return any([attribute.name == "automatically_derived" for attribute in node.attrs])


def contains(outer: Span, inner: Span) -> bool:
    is_same_text = outer.ctxt is inner.ctxt and outer.file is inner.file
    return is_same_text and outer.lo <= inner.lo and inner.hi <= outer.hi


class _Reader:
    def __init__(self, sink: LintSink, tools: frozenset[str], features: frozenset[str]) -> None:
        self.features = features
        self.sink = sink
        self.levels = sink.levels
        self.tools = tools
        self.extents: list[tuple[Span, Scope]] = []

    def visit(self, node: Any, outer: Scope, extent: Span) -> None:
        scope = outer
        if attrs := getattr(node, "attrs", None):
            if is_derived(node):
                return
            scope = self.scope_of(attrs, outer)
        if scope is not self.levels.crate:
            if scope is not outer or not contains(extent, node.span):
                extent = node.span
                self.extents.append((extent, scope))
            for part in (getattr(node, "ident", None), *(attrs or ())):
                if part is not None and not contains(extent, part.span):
                    self.extents.append((part.span, scope))
        for child in children(node):
            self.visit(child, scope, extent)

    def scope_of(self, attrs: list[ast.Attribute], outer: Scope) -> Scope:
        scope = outer
        for attribute in attrs:
            if attribute.name in _ATTRIBUTES:
                if scope is outer:
                    scope = Scope(outer)
                for setting in self._settings(attribute):
                    self._apply(setting, scope)
        return scope

    def _settings(self, attribute: ast.Attribute) -> list[Setting]:
        try:
            entries = parse_meta(ParseContext(self.sink, self.levels.edition), attribute).items
        except ParseError:
            return []  # the check of attributes reports it
        entries = entries or []
        reason = ""
        if entries and entries[-1].name == "reason" and (text := entries[-1].value) is not None:
            if text.kind is LitKind.STR:
                reason, entries = str(text.value), entries[:-1]
        settings = []
        for entry in entries:
            if entry.value is not None or entry.items is not None:
                self.sink.emit(errors.not_a_lint(entry.span))
            elif (problem := self._check_name(entry)) is not None:
                self.sink.emit(problem)
            if entry.value is None and entry.items is None:
                settings.append(Setting(attribute.name, entry.name, entry.span, reason=reason))
        return settings

    def _check_name(self, entry: ast.MetaItem) -> Diagnostic | None:
        tool, separator, _ = entry.name.partition("::")
        if not separator:
            return check_lint_name(entry.name, entry.span, self.features)
        if tool in self.tools:
            return None
        return errors.unknown_tool(entry.span, entry.name)

    def _apply(self, setting: Setting, scope: Scope) -> None:
        levels = self.levels
        if setting.level == EXPECT:
            levels.expectations.append(setting)
        for lint in registry.lints_named(setting.name):
            if lint in registry.ONLY_FOR_THE_CRATE and scope.parent is not levels.flags:
                message = f"the level of `{lint}` can be set only for the whole crate"
                self.sink.emit(warning("unused_attributes", setting.span, message))
                continue
            earlier = levels.setting(lint, scope)
            if levels.capped(earlier) == FORBID and setting.level != FORBID:
                if setting.level == DENY:
                    continue
                is_by_group = earlier.name == WARNINGS or earlier.name in registry.GROUPS
                self.sink.emit(errors.overruled(setting, earlier, is_by_group))
                if not is_by_group:
                    continue
            scope.settings[lint] = setting
            if setting.level != ALLOW:
                levels.raised.add(lint)
