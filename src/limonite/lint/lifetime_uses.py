"""`unused_lifetimes` and `single_use_lifetimes`.

Invariant: no lifetime may hide another of its name, so a name alone tells which one is meant.
"""

from __future__ import annotations

from typing import NamedTuple

from limonite.base.diagnostics import Edit, warning
from limonite.base.span import Span
from limonite.lint.attributes import contains
from limonite.lint.context import LintContext
from limonite.syntax import ast
from limonite.syntax.visit import children

_Declarer = ast.Fn | ast.Impl | ast.FnPtrTy | ast.BoundPredicate
# Within these, a lifetime that is left out means something else, or is an error.
_OWN_ELISION = (ast.FnPtrTy, ast.ParenArgs, ast.AnonConst)


class _Use(NamedTuple):
    lifetime: ast.Lifetime
    holder: ast.Node
    can_be_elided: bool


def check(cx: LintContext) -> None:
    nodes = cx.syntax
    for item in nodes.of_either(ast.Fn, ast.Impl):
        _check_declarer(cx, item, item.generics.params, item.generics.span)
    for binder in nodes.of_either(ast.FnPtrTy, ast.BoundPredicate):
        _check_declarer(cx, binder, binder.binder, None)


def _check_declarer(
    cx: LintContext, node: _Declarer, params: list[ast.GenericParam], brackets: Span | None
) -> None:
    lifetimes = [param for param in params if type(param) is ast.LifetimeParam]
    uses: list[_Use] = []
    if lifetimes:
        _find_uses(node, _eliding_parts(node), False, uses)
    for param in lifetimes:
        name, span = param.ident.name, param.ident.span
        removal = [] if param.bounds else _removal(param, params, brackets)
        match [use for use in uses if use.lifetime.name == name]:
            case []:
                found = warning("unused_lifetimes", span, f"the lifetime `{name}` is never used")
                cx.emit(found.fix_all("remove it", removal) if removal else found)
            case [use] if use.can_be_elided:
                found = warning("single_use_lifetimes", span, f"`{name}` is used only once")
                found.label(use.lifetime.span, "here")
                span = use.lifetime.span  # within `impl Trait`, eliding it is not stable yet
                if removal and not any([contains(x.span, span) for x in cx.syntax.of(ast.ImplTy)]):
                    found.fix_all("elide it", [*removal, _elision(use)])
                cx.emit(found)


def _eliding_parts(node: _Declarer) -> set[ast.Node | None]:
    """Where a lifetime that is left out would be a new parameter of `node`."""
    if isinstance(node, ast.Impl):
        return {node.trait, node.self_ty}
    if isinstance(node, ast.BoundPredicate):
        return set()
    return {param.ty for param in (node.sig if isinstance(node, ast.Fn) else node).params}


def _find_uses(
    node: ast.Node, eliding: set[ast.Node | None], can_be_elided: bool, uses: list[_Use]
) -> None:
    for child in children(node):
        is_elidable = (can_be_elided or child in eliding) and not isinstance(child, _OWN_ELISION)
        if type(node) is ast.AssocConstraint and child is node.args:
            is_elidable = False
        if type(child) is ast.Lifetime:
            uses.append(_Use(child, node, is_elidable))
        elif type(child) is not ast.ItemStmt:
            _find_uses(child, eliding, is_elidable, uses)


def _removal(
    param: ast.LifetimeParam, params: list[ast.GenericParam], brackets: Span | None
) -> list[Edit]:
    index = params.index(param)
    if index + 1 < len(params):
        return [(param.span.to(params[index + 1].span.start()), "")]
    if index:
        return [(params[index - 1].span.end().to(param.span), "")]
    return [] if brackets is None else [(brackets, "")]


def _elision(use: _Use) -> Edit:
    span = use.lifetime.span
    if type(use.holder) is not ast.RefTy:
        return span, "'_"
    has_space = span.file.text.startswith(" ", span.hi)
    return Span(span.file, span.lo, span.hi + has_space, span.ctxt), ""
