"""What a returned `impl Trait` captures, which from edition 2024 on is every lifetime in scope.

Invariant: a lifetime that a caller can always shorten to one that is captured changes nothing.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.lint.context import LintContext
from limonite.lint.outlives import Outliving
from limonite.query import Db
from limonite.syntax import ast
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.generics import ParamKind, Variance
from limonite.ty.term import Term


def check(cx: LintContext) -> None:
    written = {each.span: each for each in cx.syntax.of(ast.ImplTy)}
    for item in cx.items:
        if type(item) is not hir.OpaqueItem or item.origin is not hir.OpaqueOrigin.RETURN:
            continue
        function, node = item.def_id.container, written.get(item.span)
        if node is None:
            continue
        known = Outliving(cx.db, function)
        left_out = [each for each in known.regions if each not in item.lifetimes]
        left_out += _higher_ranked_around(cx, item)
        in_trait = function.container.kind is DefKind.TRAIT or cx.is_in_trait_impl(function)
        captures_all = in_trait or item.span.edition(cx.edition) >= 2024
        precise = [bound for bound in node.bounds if type(bound) is ast.UseBound]
        if precise and captures_all and not left_out:
            message = "this lists all that is in scope, which is captured anyway"
            found = warning("impl_trait_redundant_captures", precise[0].span, message)
            cx.emit(found.help("remove the `use<..>`"))
        elif not precise and not captures_all:
            if not all([_is_harmless(cx.db, item, known, each) for each in left_out]):
                _report_overcapture(cx, item, node)


def _higher_ranked_around(cx: LintContext, opaque: hir.OpaqueItem) -> list[DefId]:
    return [
        param.def_id
        for outer in cx.items
        if type(outer) is hir.OpaqueItem and outer.def_id.container is opaque.def_id.container
        for bound in outer.bounds
        if type(bound) is hir.TraitBound and bound.binder
        if opaque.def_id in [each.def_id for each in find_all(bound, hir.OpaqueTy)]
        for param in bound.binder
    ]


def _is_harmless(db: Db, opaque: hir.OpaqueItem, known: Outliving, lifetime: DefId) -> bool:
    region, function = known.regions.get(lifetime), opaque.def_id.container
    if region is None:
        return False
    inputs = queries.liberated_signature(db, function).inputs
    captured = [known.regions[each] for each in opaque.lifetimes if each in known.regions]
    if not all([_is_covariant(db, ty, region) for ty in inputs]):
        return False
    return any([known.holds(region, other) for other in captured])


def _is_covariant(db: Db, term: Term, region: Term) -> bool:
    """Also if it does not mention `region`."""
    if type(term) is t.Adt:
        is_fixed = [
            each is not Variance.COVARIANT for each in queries.variances_of(db, term.def_id)
        ]
    elif isinstance(term, t.Ref | t.RawPtr):
        is_fixed = [False, term.mutable][-len(term.args) :]
    else:
        is_fixed = [not isinstance(term, t.Tuple | t.Array | t.Slice)] * len(term.args)
    return all(
        [
            region not in walk(part) if fixed else _is_covariant(db, part, region)
            for part, fixed in zip(term.args, is_fixed)
        ]
    )


def _report_overcapture(cx: LintContext, opaque: hir.OpaqueItem, node: ast.ImplTy) -> None:
    message = "from edition 2024 on, this captures more lifetimes, and so borrows more"
    found = warning("impl_trait_overcaptures", opaque.span, message)
    function = opaque.def_id.container
    params = queries.generics_of(cx.db, function).params
    others = [each for each in params if each.kind is not ParamKind.LIFETIME]
    if any([each.synthetic for each in others]):
        cx.emit(found.help("name each `impl Trait` parameter, and list the captures in `use<..>`"))
        return
    listed = ", ".join([each.name for each in opaque.lifetimes] + [each.name for each in others])
    edits = [(node.span.end(), f" + use<{listed}>")]
    if node in [each.ty for each in cx.syntax.of_either(ast.RefTy, ast.PtrTy)]:
        edits = [(node.span.start(), "("), (node.span.end(), f" + use<{listed}>)")]
    cx.emit(found.fix_all("list what it captures now", edits))
