"""`unused_imports`, and the other lints that depend on which imports are used.

Invariant: an import is used if any path goes through it, another import's included, or if it
brings in a trait whose method or constant the code relies on.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint import extern_crates
from limonite.lint.attributes import contains
from limonite.lint.context import LintContext, TypedBody, in_words
from limonite.lint.parts import Route
from limonite.resolve import lookup
from limonite.resolve.api import Module, Namespace, enclosing_mod, is_accessible, is_at_least
from limonite.resolve.modules import Binding, Import, Key, key_of, name_of
from limonite.syntax import ast
from limonite.syntax.parser import ParseContext, parse_meta
from limonite.traits.api import supertrait_ids
from limonite.ty import types as t
from limonite.ty.predicates import unbind
from limonite.ty.term import Args
from limonite.typeck.privacy.reach import crate_reach

_TRAITS = (DefKind.TRAIT, DefKind.TRAIT_ALIAS)
# A lone name in a pattern is looked up too, but uses only one of these.
_MATCHABLE = (DefKind.CONST, DefKind.CTOR)


def check(cx: LintContext) -> None:
    may_fire = cx.levels.may_fire
    has_imports = cx.part is not None or cx.syntax.of_either(ast.Use, ast.ExternCrate)
    if not has_imports and not may_fire("unused_qualifications"):
        return
    usage = _Usage(cx)
    usage.follow_names()
    usage.follow_attributes()
    usage.follow_traits()
    unused = {each.span for each in cx.resolver.imports if not usage.excuses(each)}
    unused -= {each.span for each in usage.used}
    for item in cx.syntax.of(ast.Use):
        leaves = leaves_of(item.tree)
        if dead := [leaf for leaf in leaves if leaf.span in unused or leaf.children == []]:
            _report(cx, item, dead, len(dead) == len(leaves))
    _check_macro_use(cx)
    for each in cx.resolver.imports:
        if each.target is None and each.span not in unused:
            _check_glob_visibility(cx, each)
    if may_fire("unused_extern_crates"):
        extern_crates.check_unused(cx, usage.extern_crates)
    if may_fire("redundant_imports") or may_fire("unused_qualifications"):
        from limonite.lint import long_paths

        needed = [each for each in cx.resolver.imports if each.span not in unused]
        long_paths.check_imports(cx, [each for each in needed if not usage.excuses(each)])
        long_paths.check_qualifications(cx, unused)


class _Usage:
    def __init__(self, cx: LintContext) -> None:
        self.cx = cx
        self.resolver = cx.resolver
        self.used: set[Import] = set()
        self.extern_crates: set[Span] = set()  # those that are used
        self._globs = {each.span: each for each in self.resolver.imports if each.target is None}
        self._globs_in: dict[Module, list[Import]] = {}
        for glob in self._globs.values():
            self._globs_in.setdefault(glob.scope.module, []).append(glob)
        self._ambiguous_traits: set[tuple[DefId, DefId]] = set()  # each with a module that sees it
        self._traits: dict[Module, dict[Key, Binding]] = {}

    def follow_names(self) -> None:
        variables = {each.ident for each in self.cx.syntax.of(ast.IdentPat)}
        for ident, ns, binding in self.resolver.name_uses:
            if binding.via is not None or binding.is_glob or binding.is_extern_crate:
                if ident not in variables or getattr(binding.res, "kind", None) in _MATCHABLE:
                    self._use(binding, key_of(ident.name, ident.span.ctxt), ns, ident.span)
        for each in self.resolver.imports:
            # In a cycle of imports, what one first found may be hidden by now.
            for ns, found in enumerate(each.bindings):
                if found is not None and found.is_glob and each.source is not None:
                    key = key_of(each.source.name, each.source.span.ctxt)
                    self._use(found, key, ns, each.span)

    def follow_attributes(self) -> None:
        """A built-in attribute is never looked up, but may be imported all the same."""
        written = {attribute.name for _, attribute in self.resolver.builtin_uses}
        for each in self.resolver.imports:
            binding = each.bindings[Namespace.MACRO] if each.target in written else None
            if binding is not None and type(binding.res) is not DefId:
                self.used.add(each)

    def _use(self, binding: Binding, key: Key, ns: int, site: Span) -> None:
        route = self._route(binding, key, ns, set())
        globs, source = route or ([], binding)
        imports = [each.span for each in globs]
        if source.via is not None or source.is_glob or source.is_extern_crate:
            imports.append(source.span)
        self.cx.uses.append((site, Route(name_of(key), ns, tuple(imports))))
        self.used.update(globs)
        if source.via is not None:
            self.used.add(source.via)
        elif source.is_extern_crate:
            self.extern_crates.add(source.span)

    def _route(
        self, binding: Binding, key: Key, ns: int, tried: set[Module]
    ) -> tuple[list[Import], Binding] | None:
        """The globs that lead to a binding that is no glob's, and that. A cycle leads nowhere."""
        first = self._globs.get(binding.span) if binding.is_glob else None
        if first is None:
            return [], binding
        tried.add(first.scope.module)
        siblings = [each for each in self._globs_in[first.scope.module] if each is not first]
        for glob in (first, *siblings):
            if glob.place in tried or not isinstance(glob.place, Module):
                continue
            viewer = glob.scope.module.def_id
            found = lookup.in_module(self.resolver, glob.place, key, ns, viewer)
            if not isinstance(found, Binding):
                if glob is first:
                    return [glob], binding  # it is known there by another hygiene
            elif found.res == binding.res and is_accessible(found.visibility, viewer):
                if (rest := self._route(found, key, ns, tried)) is not None:
                    return [glob, *rest[0]], rest[1]
        return None

    def follow_traits(self) -> None:
        blocks: dict[DefId, list[tuple[Span, Module]]] = {}
        for block, module in self.resolver.block_modules.items():
            assert isinstance(block, ast.Block)
            blocks.setdefault(module.def_id.container, []).append((block.span, module))
        for body in self.cx.all_bodies:
            seen: set[DefId] = set()
            home = enclosing_mod(body.owner)
            around = _blocks_around(body.owner, blocks)
            for trait, span in _trait_uses(body):
                # Which blocks hold a macro's text cannot be told by its span, so all count.
                inner = [(extent, self._use_trait(each, trait, span)) for extent, each in around]
                is_found = any([found and contains(extent, span) for extent, found in inner])
                if not is_found and trait not in seen:
                    seen.add(trait)
                    self._use_trait(self.resolver.graph.module(home), trait, span)
                if not is_found and (home, trait) in self._ambiguous_traits:
                    message = f"`{trait.name}` is in scope only by globs that disagree on that name"
                    self.cx.emit(warning("ambiguous_glob_imported_traits", span, message))

    def _use_trait(self, module: Module, trait: DefId, site: Span) -> bool:
        if module not in self._traits:
            self._traits[module] = lookup.all_bindings(
                self.resolver, module, Namespace.TYPE, _TRAITS
            )
        named = [(key, each) for key, each in self._traits[module].items() if each.res is trait]
        for key, binding in named:
            self._use(binding, key, Namespace.TYPE, site)
        if named and all([binding.rival is not None for _, binding in named]):
            self._ambiguous_traits.add((module.def_id, trait))
        return bool(named)

    def excuses(self, candidate: Import) -> bool:
        """Whether it is there for other crates, or for the sake of linking one."""
        meanings = [each.res for each in candidate.bindings if each is not None]
        is_unnamed = candidate.target is not None and name_of(candidate.target).startswith("_ ")
        if is_unnamed and any([type(res) is DefId and res.parent is None for res in meanings]):
            return True
        if is_unnamed and not any([getattr(res, "kind", None) in _TRAITS for res in meanings]):
            return False
        is_open = candidate.scope.module.def_id in crate_reach(self.cx.db).open_modules
        is_export = candidate.visibility is None and is_open and not _is_empty_glob(candidate)
        return candidate.is_prelude or is_export


def _is_empty_glob(candidate: Import) -> bool:
    source = candidate.place
    if candidate.target is not None or not isinstance(source, Module) or source.globs:
        return False
    viewer = candidate.scope.module.def_id
    offered = [each.visibility for names in source.bindings for each in names.values()]
    is_local = source.def_id.crate == viewer.crate
    return is_local and not any([is_accessible(each, viewer) for each in offered])


def _blocks_around(
    owner: DefId, blocks: dict[DefId, list[tuple[Span, Module]]]
) -> list[tuple[Span, Module]]:
    """The blocks with items in the bodies around `owner` and its own, in no order."""
    found = []
    while owner.kind is not DefKind.MOD:
        found += blocks.get(owner, [])
        owner = owner.container
    return found + blocks.get(owner, [])


def _trait_uses(body: TypedBody) -> list[tuple[DefId, Span]]:
    users: list[hir.Numbered] = [*body.nodes.of(hir.MethodCall)]
    paths = body.nodes.of_either(hir.PathExpr, hir.PathPat)
    users += [each for each in paths if type(each.path) is hir.TypeRelative]
    named = [(body.types.resolutions.get(user.id), user) for user in users]
    return [
        (item.container, user.span)
        for item, user in named
        if item is not None and item.container.kind is DefKind.TRAIT
        if not _is_given_by_type(body, item.container, body.types.node_args.get(user.id, ()))
    ]


def _is_given_by_type(body: TypedBody, trait: DefId, args: Args) -> bool:
    """The traits of a `dyn` type, and those that bound a parameter, need not be in scope."""
    ty = args[0] if args else None
    if type(ty) is t.Dynamic and ty.principal is not None:
        return trait in supertrait_ids(body.db, ty.principal.value.def_id)
    bounds = map(unbind, body.env.clauses) if type(ty) is t.Param else ()
    return any([each.head is trait and each.args[0] is ty for each in bounds])


def leaves_of(tree: ast.UseTree) -> list[ast.UseTree]:
    if not tree.children:
        return [tree]
    return [leaf for child in tree.children for leaf in leaves_of(child)]


def _report(cx: LintContext, item: ast.Use, dead: list[ast.UseTree], is_all: bool) -> None:
    names = in_words([leaf.span.snippet() for leaf in dead])
    message = f"the imports {names} are" if dead[1:] else f"the import {names} is"
    found = warning("unused_imports", dead[0].span, f"{message} never used")
    for leaf in dead[1:]:
        found.label(leaf.span, "")
    if item.span.ctxt.expansion is None and not item.attrs:
        if is_all:
            found.fix("remove the `use`", item.span, "")
        else:
            kept = _without(item.tree, dead) or ""
            found.fix("import only the rest", item.tree.span, kept)
    cx.emit(found)


def _without(tree: ast.UseTree, dead: list[ast.UseTree]) -> str | None:
    """The text of `tree` with those leaves gone; None if nothing is left."""
    text = tree.span.snippet()
    if not tree.children:
        return None if tree in dead else text
    kept = list(filter(None, [_without(child, dead) for child in tree.children]))
    prefix = text.partition("{")[0]
    if len(kept) == 1 and kept[0].split()[0] != "self":
        return prefix + kept[0]
    return f"{prefix}{{{', '.join(kept)}}}" if kept else None


def _check_glob_visibility(cx: LintContext, glob: Import) -> None:
    source, viewer = glob.place, glob.scope.module.def_id
    if not isinstance(source, Module) or source.globs or source.def_id.crate != viewer.crate:
        return
    offered = [each.visibility for names in source.bindings for each in names.values()]
    visible = [each for each in offered if is_accessible(each, viewer)]
    if visible and not any([is_at_least(each, glob.visibility) for each in visible]):
        message = "nothing that this glob imports is as public as the glob"
        cx.emit(warning("unused_imports", glob.span, message))


def _check_macro_use(cx: LintContext) -> None:
    used = extern_crates.macros_by_import(cx) if cx.resolver.preludes.macros else {}
    parsing = ParseContext(cx.db.sink, cx.resolver.edition)
    for item in cx.syntax.of(ast.ExternCrate):
        for attribute in item.attrs:
            if attribute.name != "macro_use":
                continue
            names, listed = used.get(attribute.span, set()), parse_meta(parsing, attribute).items
            if listed is None and not names:
                message = "no macro that this `#[macro_use]` imports is used"
                cx.emit(warning("unused_imports", attribute.span, message))
            for entry in listed or ():
                if entry.name not in names:
                    message = f"the import of the macro `{entry.name}` is never used"
                    cx.emit(warning("unused_imports", entry.span, message))
