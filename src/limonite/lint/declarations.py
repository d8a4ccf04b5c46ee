"""Items that are declared in a way that is deprecated or has no effect. They need no types."""

from __future__ import annotations

import re

from limonite.base.diagnostics import warning
from limonite.base.ids import DefKind
from limonite.base.span import Span
from limonite.expand.builtin.attributes import TEST_MARK
from limonite.lint.context import LintContext, between, is_written
from limonite.syntax import ast

_BARE_EXTERN = re.compile(r"[^{(]*?\b(extern)\s*(?:fn\b|\{)")
_ROOT_FILES = {"lib": "a library", "main": "a program"}


def check(cx: LintContext) -> None:
    for item in cx.root.items:
        if type(item) is ast.Mod and not item.inline and item.ident.name in _ROOT_FILES:
            if "path" not in [attribute.name for attribute in item.attrs]:
                name = item.ident.name
                message = f"`{name}.rs` is the root of {_ROOT_FILES[name]}, and not a module"
                cx.emit(warning("special_module_name", item.span, message))
    for constant in cx.syntax.of(ast.Const):
        if constant.vis is not None and constant.ident.name == "_" and is_written(constant.span):
            span = constant.vis.span
            found = warning("unused_visibilities", span, "a `const _` has no name to make visible")
            cx.emit(found.fix("remove this", span, ""))
    for alias in cx.syntax.of(ast.TypeAlias):
        if cx.resolver.definitions[alias].kind is DefKind.ASSOC_TYPE:
            _check_where_clause(cx, alias)
    for function in cx.syntax.of(ast.Fn):
        for attribute in function.attrs:
            _check_attribute(cx, function, attribute)


def _check_where_clause(cx: LintContext, alias: ast.TypeAlias) -> None:
    predicates, ty = alias.generics.predicates, alias.ty
    if ty is None or not predicates or predicates[0].span.lo > ty.span.lo:
        return
    if ty.span.ctxt is not predicates[0].span.ctxt and alias.late_where is not None:
        return  # a macro put them together, so their places say nothing of their order
    message = "the `where` clause of an associated type goes after the type"
    found = warning("deprecated_where_clause_location", predicates[0].span, message)
    if alias.late_where is None:
        clause = predicates[0].span.to(predicates[-1].span).snippet()
        edits = [
            (between(alias.generics.span, ty.span), " = "),
            (ty.span.end(), f" where {clause}"),
        ]
        found.fix_all("move it", edits)
    cx.emit(found)


def _check_attribute(cx: LintContext, function: ast.Fn, attribute: ast.Attribute) -> None:
    if attribute.name == "track_caller" and function.sig.is_async:
        if "async_fn_track_caller" not in cx.resolver.features:
            message = "`#[track_caller]` has no effect on an `async fn`"
            cx.emit(warning("ungated_async_fn_track_caller", attribute.span, message))
    elif attribute.name == TEST_MARK and (expansion := attribute.span.ctxt.expansion) is not None:
        holder = cx.resolver.definitions[function].container
        while holder.kind is DefKind.MOD and holder.parent is not None:
            holder = holder.parent
        if holder.parent is not None:
            message = "a test inside a function is never run"
            cx.emit(warning("unnameable_test_items", expansion.call_site, message))


def check_abis(cx: LintContext) -> None:
    nodes = cx.syntax
    for node in [*nodes.of_either(ast.FnSig, ast.FnPtrTy), *nodes.of(ast.ForeignMod)]:
        span = node.span
        if node.abi == "C" and (bare := _BARE_EXTERN.match(span.file.text, span.lo, span.hi)):
            keyword = Span(span.file, *bare.span(1), span.ctxt)
            found = warning("missing_abi", keyword, "this `extern` does not name its ABI")
            cx.emit(found.fix("name the default", keyword.end(), ' "C"'))
        elif node.abi in ("cdecl", "cdecl-unwind"):
            message = f"`{node.abi}` is an ABI only of 32-bit x86"
            found = warning("unsupported_calling_conventions", span, message)
            cx.emit(found.help(f'write `extern "{node.abi.replace("cdecl", "C")}"`'))
