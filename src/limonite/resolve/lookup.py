"""Looking a name up in one module, and through its globs.

Invariant: while imports and macros are open, an answer is given only if nothing that is still to
come can change it without also being an ambiguity error. Otherwise it is `Undetermined`.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.base.ids import DefId, DefKind
from limonite.base.span import ROOT, SyntaxContext
from limonite.resolve import imports
from limonite.resolve.modules import Binding, Glob, GlobIndex, Import, Key, Module, name_of
from limonite.resolve.names import (
    ERROR_RES,
    Namespace,
    Visibility,
    is_accessible,
    is_at_least,
    narrower,
)
from limonite.resolve.resolver import Resolver

_MANY_GLOBS = 8


class Undetermined(IntEnum):
    # A glob or a macro may add the name. That could not hide a name from further out without an
    # ambiguity error, so a lexical search may go on.
    WEAK = 1
    # A single import may add the name, and would hide any other.
    STRONG = 2


Found = Binding | Undetermined | None


def seen_from(module: Module, ctxt: SyntaxContext) -> tuple[SyntaxContext, DefId | None]:
    """Drops the marks of the `macro` calls that did not write `module`.

    Also gives the module that defines the last such macro: privacy is judged from there.
    """
    ctxt = ctxt.opaque
    macro_home = None
    while (expansion := ctxt.expansion) is not None and expansion not in module.expansions:
        macro_home = expansion.module or macro_home
        ctxt = ctxt.parent.opaque
    return ctxt, macro_home


def in_module(
    resolver: Resolver, module: Module, key: Key, ns: int, viewer: DefId, is_lexical: bool = False
) -> Found:
    """What `key` means in `module`, even if `viewer` may not use it."""
    binding = module.bindings[ns].get(key)
    ignored = resolver.ignored_imports
    if binding is not None and not (ignored and binding.via in ignored):
        return binding
    cache = module.glob_cache
    if cache is not None:
        if not module.globs:
            return None
        if ignored:
            return _GlobSearch(resolver, ns, viewer).run(module, key)
        if (key, ns) not in cache:
            cache[key, ns] = _GlobSearch(resolver, ns, viewer).run(module, key)
        return cache[key, ns]

    search = _GlobSearch(resolver, ns, viewer)
    if search.may_be_imported(module, key, viewer):
        return Undetermined.STRONG
    binding = search.run(module, key)
    if resolver.is_forced:
        return binding
    if binding is None:
        return Undetermined.WEAK if search.is_incomplete else None
    # Only outside lexical scopes and the macro namespace may a macro's item hide a glob's.
    if search.may_be_hidden and not is_lexical and ns != Namespace.MACRO:
        return Undetermined.STRONG
    return binding


def hidden_glob(resolver: Resolver, module: Module, key: Key, ns: int) -> Binding | None:
    """What the module's globs would make of a name that it has of its own."""
    return _GlobSearch(resolver, ns, module.def_id).run(module, key)


class _GlobSearch:
    """A depth-first search for one name through the globs of a module."""

    __slots__ = (
        "agreeing",
        "best",
        "first_prevails",
        "is_incomplete",
        "may_be_hidden",
        "ns",
        "resolver",
        "seen",
        "user",
    )

    def __init__(self, resolver: Resolver, ns: int, user: DefId) -> None:
        self.resolver = resolver
        self.ns = ns
        self.user = user
        self.best: Binding | None = None
        self.agreeing: list[Glob] = []  # those that lead to `best`
        self.first_prevails = False  # see `_note_order`
        self.is_incomplete = False  # something open may add the name
        self.may_be_hidden = False  # a macro may add it to a module on the way to `best`
        self.seen: set[tuple[Glob, Key, DefId | None, Visibility]] = set()

    def run(self, module: Module, key: Key) -> Binding | None:
        self._note_open(module, self.user)
        for glob in _globs_for(self.resolver, module, key):
            self._follow(glob, glob, key, module.def_id, None, module.unexpanded > 0)
        return self.best

    def may_be_imported(self, module: Module, key: Key, viewer: DefId | None) -> bool:
        for candidate in module.open_imports.get(key, ()):
            if self._is_relevant(candidate, viewer) and self.ns in candidate.open_namespaces:
                if imports.may_define(self.resolver, candidate, self.ns):
                    return True
        return False

    def _is_relevant(self, candidate: Import, viewer: DefId | None) -> bool:
        ignored = self.resolver.ignored_imports
        return _sees(viewer, candidate.visibility) and candidate not in ignored

    def _note_open(self, module: Module, viewer: DefId | None) -> None:
        if module.unexpanded:
            self.is_incomplete = True
        for candidate in module.open_globs:
            if self._is_relevant(candidate, viewer):
                self.is_incomplete = True

    def _follow(
        self,
        first: Glob,
        glob: Glob,
        key: Key,
        viewer: DefId | None,
        visibility: Visibility,
        may_be_hidden: bool,
    ) -> None:
        """`viewer` encloses every importer so far; None if they are in several crates."""
        module = self.resolver.graph.module(glob.target)
        if glob.ctxt is not ROOT or type(key) is tuple:
            adjusted = _through_glob(module, glob, key)
            if adjusted is None:
                return
            key, macro_home = adjusted
            viewer = macro_home or viewer
        binding = module.bindings[self.ns].get(key)
        if binding is not None and binding.via not in self.resolver.ignored_imports:
            if _sees(viewer, binding.visibility):
                visibility = narrower(narrower(visibility, glob.visibility), binding.visibility)
                offered = Binding(
                    binding.res, visibility, first.span, is_glob=True, rival=binding.rival
                )
                # The two disagree behind one glob, or a macro's item hides what its module imports.
                is_late = binding.origin is not None and bool(module.globs)
                offered.is_tolerated = is_late or first in self.agreeing
                self._note_order(first, glob, binding, offered)
                self._offer(offered, may_be_hidden)
                if self.best is not None and self.best.res == binding.res:
                    self.agreeing.append(first)
            return
        if module.glob_cache is None:
            self._note_open(module, viewer)
            if module.open_imports and self.may_be_imported(module, key, viewer):
                self.is_incomplete = True
                return
        for inner in _globs_for(self.resolver, module, key):
            if not _sees(viewer, inner.visibility):
                continue
            narrowed = narrower(visibility, glob.visibility)
            viewers = _common_ancestor(viewer, module.def_id)
            state = (inner, key, viewers, narrowed)
            if state not in self.seen:
                self.seen.add(state)
                hidden = may_be_hidden or module.unexpanded > 0
                self._follow(first, inner, key, viewers, narrowed, hidden)

    def _note_order(self, first: Glob, glob: Glob, found: Binding, offered: Binding) -> None:
        """rustc only warns if the meaning that it meets first is another crate's. We do so where
        its order is sure to be ours: no local import is on the way, and the first one wins."""
        is_foreign = first.target.crate != self.resolver.root.crate
        if self.best is None:
            self.first_prevails = is_foreign
            return
        is_direct = is_foreign or (glob is first and found.via is None and found.origin is None)
        self.first_prevails &= is_direct and is_at_least(self.best.visibility, offered.visibility)
        offered.is_tolerated |= self.first_prevails

    def _offer(self, offered: Binding, hidden: bool) -> None:
        best = self.best
        if best is None or best.res is ERROR_RES:
            self.best = offered
            self.may_be_hidden = hidden
        elif offered.res is not ERROR_RES:
            if offered.res != best.res:
                best.rival = offered
            if not is_at_least(best.visibility, offered.visibility):
                if offered.res != best.res:
                    self.best, offered.rival, best.rival = offered, best, None
                else:
                    best.visibility = offered.visibility


def _globs_for(resolver: Resolver, module: Module, key: Key) -> list[Glob]:
    """Those of the module's globs that may bring in `key`."""
    if len(module.globs) < _MANY_GLOBS or module.glob_cache is None:
        return module.globs
    index = module.glob_index
    if index is None:
        index = module.glob_index = GlobIndex()
        for glob in module.globs:
            target = resolver.graph.module(glob.target)
            passes_on = any(_sees(module.def_id, inner.visibility) for inner in target.globs)
            if passes_on or glob.ctxt is not ROOT:
                index.others.append(glob)
                continue
            for name in {name: None for bindings in target.bindings for name in bindings}:
                index.by_name.setdefault(name, []).append(glob)
    return [*index.by_name.get(key, ()), *index.others]


def _sees(viewer: DefId | None, visibility: Visibility) -> bool:
    return visibility is None or (viewer is not None and is_accessible(visibility, viewer))


def _common_ancestor(first: DefId | None, second: DefId) -> DefId | None:
    while first is not None and not second.is_within(first):
        first = first.parent
    return first


def _through_glob(module: Module, glob: Glob, key: Key) -> tuple[Key, DefId | None] | None:
    """The key in `module` that `glob` imports as `key`: a `macro`'s glob marks what it imports."""
    ctxt = key[1] if isinstance(key, tuple) else ROOT
    glob_ctxt = glob.ctxt
    macro_home = None
    while (expansion := glob_ctxt.expansion) is not None and expansion not in module.expansions:
        if ctxt.expansion is not expansion:
            return None
        macro_home = expansion.module
        glob_ctxt, ctxt = glob_ctxt.parent.opaque, ctxt.parent.opaque
    if seen_from(module, ctxt)[0] is not ctxt:
        return None
    return (name_of(key) if ctxt is ROOT else (name_of(key), ctxt)), macro_home


def all_bindings(
    resolver: Resolver, module: Module, ns: int, kinds: tuple[DefKind, ...] | None = None
) -> dict[Key, Binding]:
    """Every name of a settled module, its globs' too; with `kinds`, only those of such things."""
    keys: dict[Key, None] = {}
    seen = {module.def_id}
    pending = [(module, ROOT)]
    while pending:
        source, mark = pending.pop()
        for key, binding in source.bindings[ns].items():
            if kinds is None or (isinstance(binding.res, DefId) and binding.res.kind in kinds):
                keys[key if mark is ROOT else (name_of(key), mark)] = None
        for glob in source.globs:
            is_inherited = source is module or is_accessible(glob.visibility, module.def_id)
            if is_inherited and glob.target not in seen:
                seen.add(glob.target)
                marked = glob.ctxt if mark is ROOT else mark
                pending.append((resolver.graph.module(glob.target), marked))
    found = {key: in_module(resolver, module, key, ns, module.def_id) for key in keys}
    return {key: binding for key, binding in found.items() if isinstance(binding, Binding)}
