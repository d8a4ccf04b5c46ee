"""Helps for errors of moves, mutability and loans, found from the source around the error.

Invariant: an edit is offered only for text that the user wrote outside any macro. Advice never
decides whether there is an error.
"""

from __future__ import annotations

import re

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.context import Checker
from limonite.borrowck.naming import Site
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import children, find_all
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.traits.api import implements
from limonite.ty import queries
from limonite.ty import types as t
from limonite.typeck.results import typeck

_PLACES = (hir.PathExpr, hir.Field, hir.Index, hir.Unary)


class _Source:
    """A body's HIR, by where each node is written."""

    def __init__(self, db: Db, owner: DefId) -> None:
        self.types = typeck(db, owner)
        self.parents: dict[hir.Node, hir.Node] = {}
        self.written_at: dict[Span, hir.Node] = {}
        pending: list[hir.Node] = [hir_queries.body(db, owner)]
        for node in pending:
            if isinstance(node, hir.Expr | hir.BindingPat) and node.span.ctxt.expansion is None:
                self.written_at[node.span] = node
            for child in children(node):
                self.parents[child] = node
                pending.append(child)


@query
def _source_of(db: Db, owner: DefId) -> _Source:
    return _Source(db, owner)


def _source(cx: Checker) -> _Source:
    return _source_of(cx.db, hir_queries.body_owner(cx.body.def_id))


def _implements(cx: Checker, ty: t.Ty, lang_trait: str) -> bool:
    return implements(cx.db, queries.param_env(cx.db, cx.body.def_id), ty, lang_trait)


def is_binding(cx: Checker, span: Span) -> bool:
    body = hir_queries.body(cx.db, hir_queries.body_owner(cx.body.def_id))
    return any(each.span == span for each in find_all(body, hir.BindingPat))


# Moves


def avoid_move(cx: Checker, error: Diagnostic, move: Site, ty: t.Ty) -> None:
    """For a move of a `ty` that is not allowed, or that leaves nothing for a later use."""
    if move.inside_closure is not None:
        if _implements(cx, ty, "clone"):
            error.help(f"clone it into a new variable, and use that in the {move.closure_noun}")
        return
    source = _source(cx)
    node = source.written_at.get(move.span)
    if type(node) is hir.BindingPat:
        if not node.mutable and not _is_shorthand(source.parents[node]):
            error.suggest("borrow it in the pattern instead", node.span.start(), "ref ")
        return
    if not isinstance(node, _PLACES):
        return
    user = source.parents[node]
    if type(ty) is t.Ref:
        error.suggest("lend it again instead of moving it", *_prefixed(node, user, "&mut *"))
    elif type(user) is hir.Call and user.span.is_desugaring("for"):
        error.suggest("iterate over a borrow, so the loop does not own it", node.span.start(), "&")
    else:
        _explain_user(cx, error, node, user, ty)
        _offer_clone(cx, error, node, user, ty)


def _is_shorthand(node: hir.Node) -> bool:
    return isinstance(node, hir.PatField | hir.ExprField) and node.shorthand


def _prefixed(node: hir.Expr, user: hir.Node, prefix: str) -> tuple[Span, str]:
    if type(user) is hir.MethodCall and user.receiver is node:
        return node.span, f"({prefix}{node.span.snippet()})"
    return node.span.start(), prefix


def _explain_user(cx: Checker, error: Diagnostic, node: hir.Expr, user: hir.Node, ty: t.Ty) -> None:
    """What takes the value, and how it could take a borrow."""
    db = cx.db
    if type(user) is hir.MethodCall and user.receiver is node:
        method = _source(cx).types.resolutions[user.id]
        error.note(f"`{method.name}` takes `self` by value", def_span(db, method))
        lends = type(ty) is t.Adt and queries.adt_def(db, ty.def_id).is_enum
        if lends and "as_ref" in queries.items_by_name(db, method.container):
            error.suggest("call it on a borrow of the contents", node.span.end(), ".as_ref()")
    elif type(user) is hir.Call and user.callee is node:
        error.note("a closure that is only `FnOnce` is used up by its first call")
    elif type(user) is hir.Call and type(user.callee) is hir.PathExpr:
        function = user.callee.path.res if type(user.callee.path) is hir.Path else None
        if (
            type(function) is DefId
            and function.kind is DefKind.FN
            and function.crate == db.local_crate
        ):
            written = hir_queries.item_as(db, function, hir.FnItem).decl.inputs
            for parameter in written[user.args.index(node) :][:1]:
                error.note(f"if `{function.name}` need not own it, borrow here", parameter.span)
    elif type(user) is hir.LetStmt and type(user.pat) is hir.BindingPat and user.ty is None:
        error.suggest("borrow it instead", node.span.start(), "&")


def _offer_clone(cx: Checker, error: Diagnostic, node: hir.Expr, user: hir.Node, ty: t.Ty) -> None:
    if _implements(cx, ty, "clone"):
        text = "clone it, if the cost of a copy is acceptable"
        if _is_shorthand(user):
            error.suggest(text, node.span.end(), f": {node.span.snippet()}.clone()")
        elif type(node) is hir.Unary:
            error.suggest(text, node.span, f"({node.span.snippet()}).clone()")
        else:
            error.suggest(text, node.span.end(), ".clone()")
    elif type(ty) is t.Param:
        error.help(f"with the bound `{ty}: Copy` it would be copied; with `Clone`, you could clone")
    elif type(ty) is t.Adt and ty.def_id.crate == cx.db.local_crate:
        text = f"if `{ty.def_id.name}` had `#[derive(Clone)]`, you could clone it"
        error.help(text, def_span(cx.db, ty.def_id))


def match_by_reference(cx: Checker, error: Diagnostic, scrutinee: Span) -> None:
    node = _source(cx).written_at.get(scrutinee)
    if isinstance(node, _PLACES):
        error.suggest(
            "match on a borrow, so the pattern's variables borrow too", node.span.start(), "&"
        )


def clone_borrowed(cx: Checker, error: Diagnostic, borrow: Span, ty: t.Ty) -> None:
    """For a move of a `ty` under a shared loan."""
    node = _source(cx).written_at.get(borrow)
    if isinstance(node, hir.AddrOf | hir.PathExpr) and _implements(cx, ty, "clone"):
        error.help("move a clone, or move it after the last use of the borrow")


def move_into_closure(error: Diagnostic, site: Site, name: str) -> None:
    text = f"with `move`, it would own `{name}` and all else that it uses"
    header = site.span
    if header.ctxt.expansion is not None or "move" in header.snippet().partition("|")[0]:
        error.help(text)
    elif header.snippet().startswith("async"):
        end = header.lo + len("async")
        error.suggest(text, Span(header.file, end, end), " move")
    else:
        error.suggest(text, header.start(), "move ")


# Mutability


def declare_mutable(cx: Checker, error: Diagnostic, declared: Span) -> None:
    node = _source(cx).written_at.get(declared)
    if type(node) is not hir.BindingPat or node.by_ref or declared.snippet().startswith("&"):
        return
    if _source(cx).types.binding_modes[node.id].by_ref:
        error.note("the pattern binds it to a reference, which cannot itself be changed")
    else:
        error.suggest("make it mutable", declared.start(), "mut ")


def declare_capture_mutable(cx: Checker, error: Diagnostic, index: int) -> None:
    source = _source(cx)
    variable = source.types.captures[cx.body.def_id][index].place.local
    for node in source.written_at.values():
        if type(node) is hir.BindingPat and node.id == variable:
            declare_mutable(cx, error, node.span)


def borrow_mutably(cx: Checker, error: Diagnostic, declared: Span) -> None:
    """For a change through the shared reference that is in the variable declared there."""
    source = _source(cx)
    node = source.written_at.get(declared)
    if type(node) is not hir.BindingPat:
        return
    holder = source.parents[node]
    text = "make it a mutable reference"
    if node.by_ref is hir.ByRef.SHARED:
        error.suggest(text, declared, declared.snippet().replace("ref", "ref mut", 1))
    elif (written := _written_type(cx, holder)) is not None:
        if type(written) is hir.RefTy and written.span.ctxt.expansion is None:
            error.suggest(text, *_with_mut(written.span))
    elif type(holder) is hir.LetStmt and type(holder.init) is hir.AddrOf:
        if holder.init.span.ctxt.expansion is None:
            error.suggest(text, *_with_mut(holder.init.span))
    else:
        _iterate_mutably(cx, error, node)


def _written_type(cx: Checker, holder: hir.Node) -> hir.Ty | None:
    """Of a variable; None where a trait dictates it."""
    if type(holder) is hir.LetStmt:
        return holder.ty
    function = _source(cx).parents.get(holder)
    if type(holder) is not hir.Param or type(function) is not hir.Body:
        return None
    impl = function.owner.container
    if impl.kind is DefKind.IMPL and queries.impl_header(cx.db, impl).trait_ref is not None:
        return None
    decl = hir_queries.item_as(cx.db, function.owner, hir.FnItem).decl
    return decl.inputs[function.params.index(holder)]


def _with_mut(reference: Span) -> tuple[Span, str]:
    """`reference` is a type or expression that starts with `&`, and perhaps a lifetime."""
    start = re.match(r"&\s*('\w+\s*)?", reference.snippet())
    end = reference.lo + (start.end() if start else 0)
    return Span(reference.file, end, end), "mut "


def _iterate_mutably(cx: Checker, error: Diagnostic, binding: hir.BindingPat) -> None:
    """If it is a variable of a `for` loop."""
    parents = _source(cx).parents
    node: hir.Node | None = binding
    while node is not None and not (type(node) is hir.Match and len(node.arms) == 1):
        is_in_header = not isinstance(node, hir.LetStmt | hir.Param)
        node = parents.get(node) if is_in_header else None
    if type(node) is hir.Match and node.source is hir.MatchSource.FOR:
        assert type(node.scrutinee) is hir.Call
        iterable = node.scrutinee.args[0]
        if type(iterable) is hir.AddrOf:
            error.suggest("iterate over a mutable borrow", *_with_mut(iterable.span))
        else:
            error.help(
                "iterate with a method that yields `&mut`, such as `iter_mut`", iterable.span
            )
