"""Resolving a path, segment by segment.

Invariant: only a walk with `reports` set emits anything, and only privacy and ambiguity errors;
whether a failure is an error is the caller's to say.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.span import Ident, Span, Transparency
from limonite.resolve import errors, lexical, lookup, stability
from limonite.resolve.modules import Binding, Key, Module, key_of
from limonite.resolve.names import (
    ERROR_RES,
    Builtin,
    BuiltinKind,
    Namespace,
    Res,
    enclosing_mod,
    is_accessible,
)
from limonite.resolve.resolver import Resolver
from limonite.resolve.scopes import Scope

PATH_ROOT = "{{root}}"  # a leading `::`
PATH_KEYWORDS = frozenset({PATH_ROOT, "$crate", "crate", "self", "super"})
_MODULE_KINDS = (DefKind.MOD, DefKind.ENUM, DefKind.TRAIT)


class Start(Enum):
    """Where a segment is looked for when no module comes before it."""

    SCOPE = 0
    CRATES = 1  # after `::`, from 2018 on
    ROOT_OR_CRATES = 2  # after `::` that a 2015 macro wrote into a later crate


Place = Module | Start


class ResolvedPath(Struct, frozen=True):
    res: Res
    # How many segments follow the one that means `res`. They are relative to a type, as in
    # `Vec::new`, or name something that a trait lacks.
    unresolved: int = 0


class PathFailure(Struct, frozen=True):
    """Not reported yet. Emit `diagnostic` (E0433), unless a missing last segment has its own."""

    index: int  # of the segment that failed
    module: DefId | None  # where it was looked for; None for the lexical scope
    diagnostic: Diagnostic


def root_segment(span: Span) -> Ident:
    return Ident(PATH_ROOT, span.start())


class Walk(Struct, frozen=True, eq=False):
    """How to resolve paths from one scope."""

    resolver: Resolver
    scope: Scope
    reports: bool = False
    is_late: bool = False  # in a signature or a body, not in an import or a macro call
    trail: list[tuple[Ident, Res]] = []  # if it `reports`: each segment found, and its meaning

    def to_item(
        self, segments: Sequence[Ident], ns: int
    ) -> ResolvedPath | PathFailure | lookup.Undetermined:
        outcome = self._walk(segments, ns)
        if self.reports and not self.resolver.is_trusted and not isinstance(outcome, PathFailure):
            stability.check_path(self.resolver, self.trail)
        if isinstance(outcome, Module):
            return ResolvedPath(outcome.def_id)
        if isinstance(outcome, Start):
            return PathFailure(0, None, errors.unresolved_segment(segments[0], None))
        return outcome

    def to_place(
        self, segments: Sequence[Ident]
    ) -> Place | ResolvedPath | PathFailure | lookup.Undetermined:
        """For a path that more will follow. A `ResolvedPath` is a thing that holds no names."""
        return self._walk(segments, None)

    def _walk(
        self, segments: Sequence[Ident], last_ns: int | None
    ) -> Place | ResolvedPath | PathFailure | lookup.Undetermined:
        place: Place = Start.SCOPE
        last = len(segments) - 1
        for index, ident in enumerate(segments):
            ns = last_ns if index == last and last_ns is not None else Namespace.TYPE
            if ident.name in PATH_KEYWORDS and (ns == Namespace.TYPE or ident.name == "super"):
                after = self._keyword(place, segments, index)
                if isinstance(after, PathFailure):
                    return after
                place = after
                continue
            found = self.segment(place, ident, ns)
            if found is None:
                module = place.def_id if isinstance(place, Module) else None
                if module is not None and module.kind is not DefKind.MOD and self.is_late:
                    return ResolvedPath(module, last - index + 1)
                return PathFailure(index, module, errors.unresolved_segment(ident, module))
            if not isinstance(found, Binding):
                return found
            res = found.res
            if index == last and last_ns is not None:
                return ResolvedPath(res)
            if isinstance(res, DefId) and res.kind in _MODULE_KINDS:
                place = self.resolver.graph.module(res)
            elif res is ERROR_RES:
                return ResolvedPath(res)
            elif isinstance(res, Builtin) and res.kind is BuiltinKind.TOOL and index < last:
                return ResolvedPath(Builtin(BuiltinKind.TOOL_ATTRIBUTE, segments[-1].name))
            elif index == last or (self.is_late and not _is_variant(res)):
                return ResolvedPath(res, last - index)
            else:
                return PathFailure(index, None, errors.not_a_module(ident, res))
        return place

    def _keyword(self, place: Place, segments: Sequence[Ident], index: int) -> Place | PathFailure:
        resolver = self.resolver
        ident = segments[index]
        name = ident.name
        if name == "super" and all(each.name in ("self", "super") for each in segments[:index]):
            inner = place if isinstance(place, Module) else self._own_module(ident)
            if inner.outer is None:
                return PathFailure(index, None, errors.too_many_supers(ident))
            return self._own_module(ident, resolver.graph.module(inner.outer))
        if index > 0:
            return PathFailure(index, None, errors.misplaced_keyword(ident))
        if name == "self":
            return self._own_module(ident)
        if name == PATH_ROOT:
            if ident.span.edition(resolver.edition) >= 2018:
                return Start.CRATES
            if resolver.edition >= 2018:
                return Start.ROOT_OR_CRATES
        return resolver.graph.module(_crate_named_by(resolver, ident))

    def _own_module(self, ident: Ident, start: Module | None = None) -> Module:
        """The `mod` that `self` means; in a `macro`'s output, that of its definition."""
        module = start or self.scope.module
        home = lookup.seen_from(module, ident.span.ctxt)[1] or module.def_id
        return self.resolver.graph.module(enclosing_mod(home))

    def segment(self, place: Place, ident: Ident, ns: int) -> lookup.Found:
        """A private name is absent, unless the walk `reports` it."""
        resolver = self.resolver
        if place is Start.SCOPE:
            found = lexical.in_scope(resolver, self.scope, ident, ns)
            if self.reports and not self.is_late:
                lexical.check_unambiguous(resolver, self.scope, ident, ns)
        elif isinstance(place, Module):
            found = self._in_module(place, ident, ns)
        else:
            found = None
            if place is Start.ROOT_OR_CRATES:
                root = resolver.graph.module(_crate_named_by(resolver, ident))
                found = self._in_module(root, ident, ns)
            if found is not lookup.Undetermined.STRONG and not isinstance(found, Binding):
                if ns == Namespace.TYPE:
                    found = lexical.in_extern_prelude(resolver, ident) or found
        if self.reports and isinstance(found, Binding):
            self.trail.append((ident, found.res))
            resolver.name_uses.append((ident, ns, found))
            if found.rival is not None:
                report_rivals(resolver, ident, found)
        return found

    def _in_module(self, module: Module, ident: Ident, ns: int) -> lookup.Found:
        ctxt, macro_home = lookup.seen_from(module, ident.span.ctxt)
        viewer = macro_home or self.scope.module.def_id
        found = lookup.in_module(self.resolver, module, key_of(ident.name, ctxt), ns, viewer)
        if isinstance(found, Binding) and not is_accessible(found.visibility, viewer):
            if not self.reports:
                return None
            if module.def_id.kind is not DefKind.TRAIT:  # if it is, the trait has been reported
                self.resolver.db.emit(errors.private(ident, found))
        if self.reports and ns == Namespace.MACRO and isinstance(found, Binding):
            self._check_macro(module, ident, key_of(ident.name, ctxt), found)
        return found

    def _check_macro(self, module: Module, ident: Ident, key: Key, found: Binding) -> None:
        """What a path means may not depend on when the macro that defines its target is run."""
        resolver = self.resolver
        if found.origin is None or found.is_glob or not module.def_id.is_within(resolver.root):
            return
        hidden = lookup.hidden_glob(resolver, module, key, Namespace.MACRO)
        if hidden is not None and hidden.res not in (found.res, ERROR_RES):
            reason = "a macro's output cannot hide a glob import from a macro call or an import"
            resolver.db.emit(errors.ambiguous(ident, reason, found, hidden))
        elif found.via is None and module.def_id is resolver.root:
            resolver.db.emit(errors.expanded_export_by_path(ident, found))


def _is_variant(res: Res) -> bool:
    return isinstance(res, DefId) and res.kind is DefKind.VARIANT


def report_rivals(resolver: Resolver, ident: Ident, binding: Binding) -> None:
    """Globs of another crate that disagree are its author's mistake: the first one wins."""
    assert binding.rival is not None
    if binding.span.file.path and not resolver.is_trusted:
        reason = "several glob imports bring in this name"
        diagnostic = errors.ambiguous(ident, reason, binding, binding.rival)
        if binding.rival.is_tolerated:
            diagnostic.code = "ambiguous_glob_imports"
        resolver.db.emit(diagnostic)


def _crate_named_by(resolver: Resolver, ident: Ident) -> DefId:
    """`$crate` is the crate of the macro that wrote it; `crate` is too, if that is a `macro`."""
    writer = None
    if ident.name == "$crate":
        # The oldest of the latest `macro` marks, or of the `macro_rules!` marks before those.
        ctxt = ident.span.ctxt.semi_opaque
        for transparency in (Transparency.OPAQUE, Transparency.SEMI_OPAQUE):
            while ctxt.expansion is not None and ctxt.transparency is transparency:
                writer, ctxt = ctxt.expansion, ctxt.parent
    elif marks := ident.span.ctxt.opaque.marks():
        writer = marks[0][0]
    if writer is None or writer.module is None:
        return resolver.root
    return crate_root(writer.module.crate)
