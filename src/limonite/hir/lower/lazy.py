"""Library function bodies, lowered when a program first reaches them.

Invariant: the scopes of a body are rebuilt from stored signatures alone. Only parameter patterns
other than plain names are stored for the purpose.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident
from limonite.hir import impls, queries
from limonite.hir import nodes as hir
from limonite.hir.lower import bodies, index
from limonite.hir.lower.context import Run
from limonite.query import Db, Layer, declared, feed
from limonite.resolve import api
from limonite.resolve.late.scopes import RibKind, Scopes, define_self, generic_key
from limonite.syntax import ast


@declared(Layer.NAMES)
def lazy_param_patterns(db: Db, function: DefId) -> list[ast.Pat]:
    raise NotImplementedError


def plain_name(pattern: ast.Pat) -> Ident | None:
    if type(pattern) is ast.IdentPat and not (pattern.by_ref or pattern.mutable or pattern.sub):
        return pattern.ident
    return None


def keep_patterns(run: Run, function: hir.FnItem, params: list[ast.Param]) -> None:
    if None in function.param_names:
        feed(run.db, lazy_param_patterns, function.def_id, [param.pat for param in params])


def lower_lazy_body(db: Db, owner: DefId) -> hir.Body:
    """Also feeds the items inside the body, and the index of its impls."""
    function = queries.item_as(db, owner, hir.FnItem)
    expanded = api.expand_lazy_body(db, owner)
    run = Run(expanded.resolver, dict(queries.lang_items(db)))
    patterns: list[ast.Pat] = [
        ast.IdentPat(name.span, name) for name in function.param_names if name
    ]
    if len(patterns) < len(function.param_names):
        patterns = lazy_param_patterns(db, owner)
    body = lower_alone(run, expanded.module, function, patterns, expanded.block)
    if found := index.index_impls(db, run.items):
        feed(db, impls.local_impls, owner, found)
    return body


def lower_alone(
    run: Run, module: api.Module, function: hir.FnItem, patterns: list[ast.Pat], block: ast.Block
) -> hir.Body:
    """For a function whose signature an earlier compilation lowered."""
    scopes = Scopes(run.resolver, module)
    if function.def_id.kind is DefKind.ASSOC_FN:
        _enter_parent(run.db, scopes, function.def_id.container)
    _enter(scopes, RibKind.MEMBER if scopes.ribs else RibKind.ITEM, function.generics)
    return bodies.lower_fn_body(run, scopes, function, patterns, block)


def _enter_parent(db: Db, scopes: Scopes, parent: DefId) -> None:
    item = queries.item_as(db, parent, hir.GenericDefinition)
    _enter(scopes, RibKind.ITEM, item.generics)
    if isinstance(item, hir.ImplItem):
        define_self(scopes.ribs[-1], hir.SelfTyAlias(parent))
        if item.trait is not None and isinstance(item.trait.res, DefId):
            scopes.current_trait = item.trait.res
    else:
        define_self(scopes.ribs[-1], hir.SelfTyParam(parent))
        scopes.current_trait = parent


def _enter(scopes: Scopes, kind: RibKind, generics: hir.Generics) -> None:
    names = scopes.push(kind).names
    for param in generics.params:
        if not param.synthetic:
            names[generic_key(param.def_id, param.span)] = param.def_id
