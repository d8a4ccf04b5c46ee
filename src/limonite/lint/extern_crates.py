"""Lints on how a crate names its dependencies, and on those that it does not need."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.lint.context import LintContext
from limonite.lint.parts import Route
from limonite.resolve.api import Namespace
from limonite.syntax import ast


def check(cx: LintContext) -> None:
    for name, binding in cx.resolver.preludes.crates.items():
        if isinstance(binding.res, DefId) and binding.res.crate in cx.resolver.unused_crates:
            message = f"the dependency `{name}` is never used"
            found = warning("unused_crate_dependencies", cx.root.span.start(), message)
            cx.emit(found.help(f"remove it, or write `use {name} as _;`"))
    used = macros_by_import(cx)
    for item in cx.syntax.of(ast.ExternCrate):
        for attribute in item.attrs:
            if attribute.span in used:
                message = "`#[macro_use]` hides where macros come from"
                found = warning("macro_use_extern_crate", attribute.span, message)
                cx.emit(found.help("import each with `use`"))


def macros_by_import(cx: LintContext) -> dict[Span, set[str]]:
    """The names of the macros that are used, by the span of what brings them in."""
    used: dict[Span, set[str]] = {}
    for ident, ns, binding in cx.resolver.name_uses:
        if ns == Namespace.MACRO and binding is cx.resolver.preludes.macros.get(ident.name):
            used.setdefault(binding.span, set()).add(ident.name)
            cx.uses.append((ident.span, Route(ident.name, ns, (binding.span,))))
    return used


def check_unused(cx: LintContext, used: set[Span]) -> None:
    """`used` has the spans of the `extern crate` items that some path goes through."""
    for item in cx.syntax.of(ast.ExternCrate):
        name = item.ident.name
        is_public = cx.resolver.visibilities[cx.resolver.definitions[item]] is None
        if name.startswith("_") or "macro_use" in [each.name for each in item.attrs]:
            continue
        if item.crate.name == "std" and "no_std" in [each.name for each in cx.root.attrs]:
            continue  # it brings the panic handler
        if item.span not in used and not is_public:
            found = warning("unused_extern_crates", item.span, f"the crate `{name}` is never used")
            whole = item.attrs[0].span.to(item.span) if item.attrs else item.span
            cx.emit(found.fix("remove this", whole, ""))
        elif cx.edition >= 2018 and not item.attrs and _is_in_prelude(cx, item):
            message = "since edition 2018, a dependency needs no `extern crate`"
            found = warning("unused_extern_crates", item.span, message)
            start = item.span.start() if item.vis is None else item.vis.span.end()
            keyword = "use " if item.vis is None else " use "
            cx.emit(found.fix("import it", start.to(item.crate.span.start()), keyword))


def _is_in_prelude(cx: LintContext, item: ast.ExternCrate) -> bool:
    """Whether it would be there without the item, under the same name."""
    given = cx.resolver.given_crates
    return item.crate.name in given and item.ident.name == item.crate.name
