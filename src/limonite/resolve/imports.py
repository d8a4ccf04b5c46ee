"""Resolving `use` declarations to a fixed point, and reporting those that fail.

Invariant: an import is decided one namespace at a time, and a decision is never taken back.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import ExpansionKind, Ident
from limonite.resolve import errors, lookup, macros, paths, stability
from limonite.resolve.modules import Binding, Glob, Import, Key, Module, name_of
from limonite.resolve.names import ERROR_RES, Builtin, Namespace, Res, is_at_least, narrower
from limonite.resolve.resolver import Resolver


def define(resolver: Resolver, module: Module, key: Key, ns: int, binding: Binding) -> None:
    earlier = module.bindings[ns].setdefault(key, binding)
    if earlier is binding or binding.res is ERROR_RES:
        return
    if earlier.res is ERROR_RES:
        module.bindings[ns][key] = binding
    else:
        resolver.db.emit(errors.defined_twice(name_of(key), ns, earlier, binding))


def add(resolver: Resolver, new: Import) -> None:
    module = new.scope.module
    if new.is_prelude:
        resolver.has_open_prelude = True
        resolver.preludes.standard = None
    elif new.target is None:
        module.open_globs.append(new)
    else:
        is_module = new.only_types or new.source is None
        new.open_namespaces = [Namespace.TYPE] if is_module else list(Namespace)
        new.bindings = [None, None, None]
        module.open_imports.setdefault(new.target, []).append(new)
    resolver.open_imports.append(new)


def advance(resolver: Resolver, start: int = 0) -> bool:
    """Decides what can be decided of the open imports from `start` on. True if any was."""
    has_advanced = False
    while True:
        batch = resolver.open_imports[start:]
        before = _undecided(batch)
        resolver.open_imports[start:] = [each for each in batch if not _attempt(resolver, each)]
        if _undecided(resolver.open_imports[start:]) == before:
            return has_advanced
        has_advanced = True


def _undecided(batch: list[Import]) -> int:
    return sum([len(each.open_namespaces) + 1 for each in batch])


def may_define(resolver: Resolver, candidate: Import, ns: int) -> bool:
    """Whether an open import can still succeed, without the imports that are waiting for it."""
    if candidate.place is None or candidate.source is None:
        return True
    resolver.ignored_imports.append(candidate)
    found = paths.Walk(resolver, candidate.scope).segment(candidate.place, candidate.source, ns)
    resolver.ignored_imports.pop()
    return found is not None


def _attempt(resolver: Resolver, current: Import) -> bool:
    """True once the import is closed, whether it found anything or not."""
    resolver.ignored_imports.append(current)
    walk = paths.Walk(resolver, current.scope)
    place = current.place or walk.to_place(current.path)
    if isinstance(place, Module | paths.Start):
        current.place = place
        if current.target is None:
            _add_glob(resolver, current, place)
        else:
            _import_names(walk, current, place)
        is_closed = not current.open_namespaces
    else:
        # A guess may find a name, but never rules one out.
        is_closed = not (isinstance(place, lookup.Undetermined) or resolver.is_forced)
    resolver.ignored_imports.pop()
    if is_closed:
        _close(resolver, current)
    return is_closed


def _add_glob(resolver: Resolver, current: Import, place: paths.Place) -> None:
    if not isinstance(place, Module) or place is current.scope.module:
        return
    if current.is_prelude:
        resolver.preludes.standard = place.def_id
    else:
        glob = Glob(place.def_id, current.visibility, current.span.ctxt.opaque, current.span)
        current.scope.module.globs.append(glob)


def _import_names(walk: paths.Walk, current: Import, place: paths.Place) -> None:
    assert current.target is not None
    still_open = []
    for ns in current.open_namespaces:
        found: lookup.Found
        if current.source is not None:
            found = walk.segment(place, current.source, ns)
        else:
            found = _binding_of_module(walk.resolver, place)
        if isinstance(found, Binding):
            current.bindings[ns] = found
            visibility = current.visibility
            if not found.is_extern_crate:
                visibility = narrower(visibility, found.visibility)
            binding = Binding(found.res, visibility, current.span, current.scope.origin, current)
            define(walk.resolver, current.scope.module, current.target, ns, binding)
        elif found is not None or walk.resolver.is_forced:
            still_open.append(ns)
    current.open_namespaces = still_open


def _binding_of_module(resolver: Resolver, place: paths.Place) -> Binding | None:
    """For `use crate as name` and the like."""
    if place is paths.Start.ROOT_OR_CRATES:
        return Binding(resolver.root, None)
    if isinstance(place, Module):
        return Binding(place.def_id, resolver.visibilities.get(place.def_id))
    return None


def _close(resolver: Resolver, current: Import) -> None:
    module = current.scope.module
    current.open_namespaces = []
    resolver.imports.append(current)
    if current.is_prelude:
        resolver.has_open_prelude = False
    elif current.target is None:
        module.open_globs.remove(current)
    else:
        module.open_imports[current.target].remove(current)
        if not module.open_imports[current.target]:
            del module.open_imports[current.target]


def settle(resolver: Resolver) -> None:
    """Gives up on the imports that wait for each other, and reports all that failed."""
    for stuck in resolver.open_imports:
        _close(resolver, stuck)
    resolver.open_imports = []
    resolver.is_settled = True
    for module in resolver.modules:
        module.seal()
    # A failure is reported before those that follow from it, which then find an error and stop.
    for each in resolver.imports:
        has_failed = not any(each.bindings)
        if has_failed or not resolver.is_trusted:
            resolver.ignored_imports.append(each)
            _check(resolver, each)
            resolver.ignored_imports.pop()
        if has_failed and each.target is not None:
            _define_as_error(resolver, each)


def _define_as_error(resolver: Resolver, failed: Import) -> None:
    assert failed.target is not None
    module = failed.scope.module
    for ns in Namespace:
        module.bindings[ns].setdefault(failed.target, Binding(ERROR_RES, None, via=failed))
    for each in resolver.modules:
        each.seal()


def _check(resolver: Resolver, current: Import) -> None:
    walk = paths.Walk(resolver, current.scope, reports=not resolver.is_trusted)
    mark = resolver.db.error_mark()
    place = walk.to_place(current.path)
    if current.target is None and not isinstance(place, Module):
        resolver.has_failed_glob = True
    if isinstance(place, paths.PathFailure):
        is_last = place.index == len(current.path) - 1
        segment = current.path[place.index]
        if is_last and segment.name not in paths.PATH_KEYWORDS:
            _report_unresolved(resolver, current, segment, place.module)
        else:
            resolver.db.emit(place.diagnostic)
    elif isinstance(place, paths.ResolvedPath):
        if place.res is not ERROR_RES:
            resolver.db.emit(errors.import_from_non_module(current, place.res))
    elif isinstance(place, lookup.Undetermined):
        resolver.db.emit(errors.unresolved_import(current, current.path[-1], None))
    elif isinstance(place, Module) and current.place not in (None, place):
        if not resolver.db.failed_since(mark):
            resolver.db.emit(errors.undetermined_import(current))
    elif current.target is None:
        _check_glob(resolver, current, place, mark)
    elif current.source is not None:
        _check_single(walk, current, place, mark)
    else:
        _check_reexport(resolver, current, current.path[-1])
    if not resolver.db.failed_since(mark):
        stability.check_path(resolver, walk.trail)


def _check_glob(resolver: Resolver, current: Import, place: paths.Place, mark: int) -> None:
    if resolver.db.failed_since(mark):
        resolver.has_failed_glob = True
    elif current.place is None:
        resolver.has_failed_glob = True
        resolver.db.emit(errors.bad_glob(current, "it depends on imports that depend on it"))
    elif not isinstance(place, Module):
        resolver.db.emit(errors.extern_prelude_imported(current.span))
    elif place is current.scope.module:
        resolver.has_failed_glob = True
        resolver.db.emit(errors.bad_glob(current, "cannot glob-import a module into itself"))
    elif place.def_id.kind is DefKind.TRAIT:
        _require_trait_imports(resolver, current)


def _require_trait_imports(resolver: Resolver, current: Import) -> None:
    feature = "import_trait_associated_functions"
    stability.require_feature(resolver, feature, current.span, "importing a trait's items")


def _check_single(walk: paths.Walk, current: Import, place: paths.Place, mark: int) -> None:
    resolver = walk.resolver
    source = current.source
    assert source is not None
    found = [(ns, binding) for ns, binding in enumerate(current.bindings) if binding is not None]
    if not found:
        _report_missing(walk, current, place, mark)
        return
    for ns, binding in found:
        again = walk.segment(place, source, ns)
        if isinstance(again, Binding) and again.res not in (binding.res, ERROR_RES):
            if not resolver.db.failed_since(mark) and binding.res is not ERROR_RES:
                reason = "its meaning changed as macros were expanded"
                resolver.db.emit(errors.ambiguous(source, reason, again, binding))
        elif isinstance(again, Binding) and is_at_least(again.visibility, binding.visibility):
            # A later glob may have widened it.
            binding.visibility = again.visibility
            assert current.target is not None
            made = current.scope.module.bindings[ns][current.target]
            if made.via is current and not binding.is_extern_crate:
                made.visibility = narrower(current.visibility, again.visibility)
    if isinstance(place, Module) and place.def_id.kind is DefKind.TRAIT:
        _require_trait_imports(resolver, current)
    _check_reexport(resolver, current, source)
    for _, binding in found:
        _check_imported_thing(resolver, current, binding.res)


def _check_imported_thing(resolver: Resolver, current: Import, res: Res) -> None:
    if isinstance(res, Builtin) and res.name in ("f16", "f128"):
        stability.require_feature(resolver, res.name, current.span, f"the type `{res.name}`")
    elif current.target in ("cfg", "cfg_attr"):
        macro = macros.macro_of(resolver, res)
        if macro is not None and macro.kind is not ExpansionKind.BANG:
            resolver.db.emit(errors.reserved_macro_name(current.span, current.target))


def _check_reexport(resolver: Resolver, current: Import, source: Ident) -> None:
    found = [(ns, binding) for ns, binding in enumerate(current.bindings) if binding is not None]
    if found and not any(is_at_least(each.visibility, current.visibility) for _, each in found):
        ns, binding = found[-1]
        resolver.db.emit(errors.private_reexport(current, source, ns, binding))


def _report_missing(walk: paths.Walk, current: Import, place: paths.Place, mark: int) -> None:
    """A name that is there but private is a privacy error, and is not also unresolved."""
    resolver = walk.resolver
    source = current.source
    assert source is not None and current.target is not None
    namespaces = [Namespace.TYPE] if current.only_types else list(Namespace)
    present = None
    for ns in namespaces:
        if isinstance(found := walk.segment(place, source, ns), Binding):
            present = found
            if found.res is not ERROR_RES:
                break  # one privacy error is enough
    if present is None:
        module = place.def_id if isinstance(place, Module) else None
        _report_unresolved(resolver, current, source, module)
    elif not resolver.db.failed_since(mark):
        if present.res is not ERROR_RES:
            # It is there only because this import, which it waited for, was given up.
            resolver.db.emit(errors.unresolved_import(current, source, None))


def _report_unresolved(
    resolver: Resolver, current: Import, missing: Ident, module: DefId | None
) -> None:
    from limonite.resolve import suggestions

    if module in resolver.incomplete_modules:
        return
    diagnostic = errors.unresolved_import(current, missing, module)
    scope = current.scope
    if module is not None:
        suggestions.help_in_module(resolver, scope, module, missing, Namespace, diagnostic)
    if not diagnostic.remarks:
        suggestions.help_in_scope(resolver, scope, missing, Namespace.TYPE, _is_item, diagnostic)
    is_first = missing is next(
        (each for each in current.path if each.name != paths.PATH_ROOT), None
    )
    if is_first and missing.name.islower() and not diagnostic.remarks:
        errors.as_missing_crate(missing, diagnostic)
    resolver.db.emit(diagnostic)


def _is_item(res: Res) -> bool:
    return isinstance(res, DefId)
