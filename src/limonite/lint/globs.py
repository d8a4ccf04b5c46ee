"""Glob imports that export less than they seem to.

Invariant: only a module with a `pub` glob is searched, which most crates have few of.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.lint.context import LintContext
from limonite.resolve import lookup
from limonite.resolve.api import Module, Namespace, is_at_least
from limonite.resolve.modules import Import, key_of, name_of
from limonite.resolve.names import narrower
from limonite.typeck.privacy.reach import crate_reach


def check(cx: LintContext) -> None:
    for module in cx.resolver.modules:
        if any([glob.visibility is None for glob in module.globs]):
            if module.def_id in crate_reach(cx.db).open_modules:
                for namespace in Namespace:
                    _check_exports(cx, module, namespace)
    for each in cx.resolver.imports:
        if any([binding is not None and binding.is_glob for binding in each.bindings]):
            _check_visibility(cx, each)


def _check_visibility(cx: LintContext, current: Import) -> None:
    """It went through a glob, which a macro's more private import of the same thing then hid."""
    module = current.place if isinstance(current.place, Module) else current.scope.module
    assert current.source is not None
    key = key_of(current.source.name, current.source.span.ctxt)
    for names, found in zip(module.bindings, current.bindings):
        if found is not None and (own := names.get(key)) is not None and own.via is not current:
            if not is_at_least(own.visibility, narrower(current.visibility, found.visibility)):
                message = f"`{name_of(key)}` is public by a glob, but private by a macro's import"
                cx.emit(warning("ambiguous_import_visibilities", current.span, message))


def _check_exports(cx: LintContext, module: Module, ns: Namespace) -> None:
    for key, own in module.bindings[ns].items():
        if own.visibility is not None:
            hidden = lookup.hidden_glob(cx.resolver, module, key, ns)
            if hidden is not None and hidden.visibility is None and hidden.res != own.res:
                message = f"this private `{name_of(key)}` hides the public one from other crates"
                found = warning("hidden_glob_reexports", own.span, message)
                cx.emit(found.label(hidden.span, "which this would export"))
    if len(module.globs) > 1:
        for key, binding in lookup.all_bindings(cx.resolver, module, ns).items():
            rival = binding.rival
            if rival is not None and binding.visibility is None and rival.span != binding.span:
                message = f"`{name_of(key)}` is not exported, as two globs disagree on it"
                found = warning("ambiguous_glob_reexports", binding.span, message)
                cx.emit(found.label(rival.span, "this is the other"))
