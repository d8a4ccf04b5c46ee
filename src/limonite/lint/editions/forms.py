"""Ways of writing that a later edition refuses."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, is_written
from limonite.resolve.api import Namespace
from limonite.resolve.attributes.check import NEED_UNSAFE
from limonite.resolve.errors import within_unsafe
from limonite.resolve.paths import PATH_KEYWORDS, PATH_ROOT
from limonite.syntax import ast


def _in_source(span: Span) -> Span:
    """Where it is written, also if that is in the definition of one of the crate's macros."""
    return Span(span.file, span.lo, span.hi)


def check_old(cx: LintContext) -> None:
    if cx.edition >= 2021:
        return
    borrowed = {each.pat for each in cx.syntax.of(ast.RefPat)}
    for pattern in cx.syntax.of(ast.RangePat):
        if (dots := pattern.ellipsis) is not None:
            edits = [(_in_source(dots), "..=")]
            if pattern in borrowed:
                edits += [(pattern.span.start(), "("), (pattern.span.end(), ")")]
            message = "`...` in a range pattern is deprecated"
            found = warning("ellipsis_inclusive_range_patterns", dots, message)
            cx.emit(found.fix_all("write an inclusive range with `..=`", edits))
    objects = [ty for ty in cx.as_lowered(hir.DynTy) if _lacks_dyn(ty)]
    bases = {each.base for each in cx.as_lowered(hir.TypeRelative)} if objects else set()
    for ty in objects:
        span = ty.span
        is_in_brackets = span.file.text[: span.lo].rstrip().endswith("<")
        edits = [(span.start(), "dyn "), (span.end(), "")]
        if ty in bases and (span.file.text.startswith("::", span.hi) or not is_in_brackets):
            edits = [(span.start(), "<dyn "), (span.end(), ">")]
        elif span.snippet().startswith("::"):
            edits = [(span.start(), "dyn ("), (span.end(), ")")]
        found = warning("bare_trait_objects", span, "a trait object needs `dyn`")
        cx.emit(found.fix_all("add it", [edit for edit in edits if edit[1]]))


def _lacks_dyn(ty: hir.DynTy) -> bool:
    return is_written(ty.span) and not ty.span.snippet().lstrip("( ").startswith("dyn")


def check_unsafe(cx: LintContext) -> None:
    for block in cx.syntax.of(ast.ForeignMod):
        if not block.unsafe:
            message = "from edition 2024 on, an `extern` block is written `unsafe extern`"
            found = warning("missing_unsafe_on_extern", block.span, message)
            cx.emit(
                found.fix("vouch for its declarations", _in_source(block.span).start(), "unsafe ")
            )
    for node, _ in cx.attributed:
        for attribute in node.attrs:
            if attribute.name in NEED_UNSAFE and not attribute.unsafe:
                message = f"from edition 2024 on, `{attribute.name}` is an unsafe attribute"
                found = warning("unsafe_attr_outside_unsafe", attribute.name_span, message)
                cx.emit(within_unsafe(found, attribute))


def check_paths(cx: LintContext) -> None:
    """In edition 2015, an import, a visibility and a path after `::` start at the crate's root."""
    if cx.edition != 2015:
        return
    trees = [item.tree for item in cx.syntax.of(ast.Use)]
    for tree in trees:
        if tree.prefix.segments or tree.is_glob:
            _check_start(cx, tree.prefix, tree.span)
        else:
            trees += tree.children or ()
    for root, *rest in [use.segments for use in cx.resolver.macro_uses]:
        if root.name == PATH_ROOT:
            segments = [ast.PathSegment(each.span, each) for each in rest]
            span = root.span.to(rest[-1].span)
            _check_start(cx, ast.Path(span, segments, is_global=True), span)
    imported = {tree.prefix for tree in cx.syntax.of(ast.UseTree)}
    visibilities = {each.path for each in cx.syntax.of(ast.Visibility)}
    for path in cx.syntax.of(ast.Path):
        if path not in imported and (path.is_global or path in visibilities):
            _check_start(cx, path, path.span)


def _check_start(cx: LintContext, path: ast.Path, span: Span) -> None:
    first = path.segments[0] if path.segments else None
    name = "" if first is None else first.ident.name
    binding = cx.resolver.graph.module(cx.resolver.root).bindings[Namespace.TYPE].get(name)
    if name in PATH_KEYWORDS or span.edition(cx.edition) != 2015:
        return
    if binding is not None and binding.is_extern_crate and binding.res.name == name:
        return
    message = "from edition 2018 on, a path from the crate's root starts with `crate`"
    found = warning("absolute_paths_not_starting_with_crate", span, message)
    start = _in_source(span if first is None else first.span).start()
    if path.is_global and first is not None:
        start = Span(start.file, start.file.text.rindex("::", 0, start.lo), start.lo)
    cx.emit(found.fix("add it", start, "crate::"))
