"""Names that are in scope already: `redundant_imports` and `unused_qualifications`.

Invariant: each is reported only if the shorter way means the very same definition.
"""

from __future__ import annotations

from itertools import pairwise

from limonite.base.diagnostics import warning
from limonite.base.span import Ident, Span
from limonite.lint.attributes import is_derived
from limonite.lint.context import LintContext, between, is_written
from limonite.resolve import lexical
from limonite.resolve.modules import Binding, Import, Module
from limonite.resolve.names import Namespace
from limonite.resolve.paths import PATH_ROOT
from limonite.resolve.scopes import Scope
from limonite.syntax import ast
from limonite.syntax.visit import children

_Meanings = dict[Ident, tuple[int, Binding]]  # of each segment, with its namespace
_DECLARING = (ast.IdentPat, ast.TypeParam, ast.ConstParam)


def check_imports(cx: LintContext, imports: list[Import]) -> None:
    """`imports` are used, but not by other crates."""
    resolver = cx.resolver
    in_paths = _reached_by_paths(cx)
    for each in imports:
        source = each.source
        if source is None or each.target != source.name or each in in_paths:
            continue
        macro = each.bindings[Namespace.MACRO]
        if macro is not None and not each.path and macro.res in resolver.macros:
            continue  # it gives a `macro_rules!` a path
        resolver.ignored_imports.append(each)
        pairs = [
            (binding, lexical.in_scope(resolver, each.scope, source, ns))
            for ns, binding in enumerate(each.bindings)
            if binding is not None
        ]
        resolver.ignored_imports.pop()
        if pairs and is_written(each.span) and all([_is_same(*pair) for pair in pairs]):
            message = f"`{source.name}` is in scope without this import"
            cx.emit(warning("redundant_imports", each.span, message))


def _is_same(binding: Binding, other: object) -> bool:
    return isinstance(other, Binding) and other.res == binding.res and other.rival is None


def _reached_by_paths(cx: LintContext) -> set[Import | None]:
    """The imports that are named as members of their module, and so cannot be left out."""
    later = {segment.ident for path in cx.syntax.of(ast.Path) for segment in path.segments[1:]}
    later |= {path.segments[0].ident for path in cx.syntax.of(ast.Path) if _is_rooted(path)}
    for each in cx.resolver.imports:
        later.update([*each.path, *filter(None, [each.source])][1:])
    found = {binding.via for ident, _, binding in cx.resolver.name_uses if ident in later}
    found |= {  # nor can a trait's, if its derive is used
        binding.via
        for _, ns, binding in cx.resolver.name_uses
        if ns == Namespace.MACRO and binding.via and binding.via.bindings[Namespace.TYPE]
    }
    behind_globs = {each.place for each in cx.resolver.imports if each.target is None}
    globbed = {ident.name for ident, _, binding in cx.resolver.name_uses if binding.is_glob}
    return found | {
        each
        for each in cx.resolver.imports
        if each.scope.module in behind_globs and each.target in globbed
    }


def _is_rooted(path: ast.Path) -> bool:
    return path.is_global and bool(path.segments) and path.segments[0].ident.name != PATH_ROOT


def check_qualifications(cx: LintContext, unused_imports: set[Span]) -> None:
    meanings = {ident: (ns, binding) for ident, ns, binding in cx.resolver.name_uses}
    walk = _Qualifications(cx, meanings, unused_imports)
    walk.visit(cx.root, cx.resolver.graph.module(cx.resolver.root), frozenset())


class _Qualifications:
    def __init__(self, cx: LintContext, meanings: _Meanings, unused_imports: set[Span]) -> None:
        self.cx = cx
        self.meanings = meanings
        self.unused_imports = unused_imports

    def visit(self, node: ast.Node, module: Module, hidden: frozenset[str]) -> None:
        """`hidden` are the names that a variable or a generic parameter may have here."""
        resolver = self.cx.resolver
        if isinstance(node, ast.Use | ast.Visibility) or is_derived(node):
            return
        if type(node) is ast.Mod:
            module = resolver.graph.module(resolver.definitions[node])
        elif type(node) is ast.Block:
            module = resolver.block_modules.get(node, module)
        elif isinstance(node, ast.ItemBase):
            hidden |= _declared_names(node)
        qself: ast.QSelf | None = getattr(node, "qself", None)
        for child in children(node):
            if type(child) is ast.Path and not child.is_global and is_written(node.span):
                self._check(child.segments[: qself.position if qself else None], module, hidden)
            self.visit(child, module, hidden)

    def _check(
        self, segments: list[ast.PathSegment], module: Module, hidden: frozenset[str]
    ) -> None:
        gaps = [between(a.span, b.span) for a, b in pairwise(segments)]
        if not all([is_written(gap) and "::" in gap.snippet() for gap in gaps]):
            return  # a macro put it together
        generic = [index for index, each in enumerate(segments) if each.args is not None]
        for segment in reversed(segments[1 : generic[0] + 1 if generic else None]):
            if segment.ident not in self.meanings or segment.ident.name in hidden:
                continue
            ns, meant = self.meanings[segment.ident]
            found = lexical.in_scope(self.cx.resolver, Scope(module), segment.ident, ns)
            if isinstance(found, Binding) and _is_same(meant, found):
                if found.span not in self.unused_imports:
                    message = f"`{segment.ident.name}` is in scope, and needs no path"
                    start = segments[0].span
                    lint = warning("unused_qualifications", start.to(segments[-1].span), message)
                    self.cx.emit(lint.fix("remove it", start.to(segment.span.start()), ""))
                return


def _declared_names(item: ast.ItemBase) -> set[str]:
    nodes = children(item)
    for node in nodes:
        if not isinstance(node, ast.ItemBase):
            nodes += children(node)
    names = {node.ident.name for node in nodes if isinstance(node, _DECLARING)}
    variables = {node.ident.name for node in nodes if type(node) is ast.IdentPat}
    return {name for name in names if name not in variables or not name[0].isupper()}
