"""The variables that one pattern, or one parameter list, binds.

Invariant: they enter scope together, after the whole pattern. Every alternative of an or-pattern
binds the same variables in the same way, and all share the first one's id.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.span import Ident, Span
from limonite.resolve.api import Namespace
from limonite.resolve.late import errors
from limonite.resolve.late.meaning import Local
from limonite.resolve.late.scopes import Key, Scopes, local_key


class Binding(Struct, frozen=True):
    local: int
    ident: Ident
    mode: tuple[bool, bool]  # `ref`, `mut`


Alternative = dict[Key, Binding]


class PatternBindings:
    __slots__ = ("_bound", "_locals", "_scopes", "context")

    def __init__(self, scopes: Scopes, context: str) -> None:
        self._scopes = scopes
        self.context = context  # "let binding", "match binding", "function parameter", ...
        # What the pattern binds so far, then what each open alternative adds.
        self._bound: list[Alternative] = [{}]
        self._locals: dict[Key, int] = {}

    def bind(self, ident: Ident, pattern_id: int, by_ref: bool, mutable: bool) -> int:
        """Gives the id of the variable."""
        key = local_key(Namespace.VALUE, ident)
        for bound in self._bound:
            if key in bound:
                self._scopes.emit(errors.bound_twice(ident, self.context == "function parameter"))
                return pattern_id
        self._scopes.variables_seen[ident.name] = ident.span
        local = self._locals.setdefault(key, pattern_id)
        self._bound[-1][key] = Binding(local, ident, (by_ref, mutable))
        return local

    def begin_alternative(self) -> None:
        self._bound.append({})

    def end_alternative(self) -> Alternative:
        return self._bound.pop()

    def join(self, alternatives: list[tuple[Alternative, Span]]) -> None:
        joined: Alternative = {}
        for bound, _ in alternatives:
            for key, binding in bound.items():
                first = joined.setdefault(key, binding)
                if first.mode != binding.mode:
                    self._scopes.emit(errors.bound_differently(binding.ident, first.ident.span))
        for key, binding in joined.items():
            lacking = [span for bound, span in alternatives if key not in bound]
            if lacking:
                self._scopes.emit(errors.not_bound_everywhere(binding.ident, lacking))
        self._bound[-1] |= joined

    def bring_into_scope(self) -> None:
        names = self._scopes.ribs[-1].names
        for key, local in self._locals.items():
            names[key] = Local(local)
