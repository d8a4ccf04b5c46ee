"""Which lifetimes of a function are chosen at each call, rather than when it is named.

Invariant: a late-bound lifetime is in no where clause, and if the output mentions it, the inputs
determine it.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir import visit
from limonite.query import Db
from limonite.ty.queries import generics_of, type_of
from limonite.ty.regions import EarlyRegion
from limonite.ty.term import Term
from limonite.ty.types import Param, Projection


def late_bound_lifetimes(db: Db, function: hir.FnItem) -> tuple[DefId, ...]:
    declared = [param.def_id for param in function.generics.params]
    lifetimes = [param for param in declared if param.kind is DefKind.LIFETIME_PARAM]
    if not lifetimes:
        return ()
    early: set[object] = set()
    for predicate in function.generics.predicates:
        if predicate.bounds:
            early |= _mentioned(db, predicate)
    if function.decl.output is not None:
        in_output = _mentioned(db, function.decl.output).intersection(lifetimes)
        if in_output:
            constrained: set[object] = set()
            for written in function.decl.inputs:
                _add_constrained(db, written, constrained)
            early |= in_output - constrained
    return tuple([lifetime for lifetime in lifetimes if lifetime not in early])


def _mentioned(db: Db, root: hir.Node) -> set[object]:
    found: set[object] = set()

    def enter(node: hir.Node) -> None:
        if type(node) is hir.Lifetime:
            found.add(node.res)
        elif type(node) is hir.OpaqueTy:
            found.update(hir_queries.item_as(db, node.def_id, hir.OpaqueItem).lifetimes)

    visit.walk(root, enter)
    return found


def _add_constrained(db: Db, root: hir.Node, found: set[object]) -> None:
    """Knowing a projection's value tells nothing about its arguments."""

    def enter(node: hir.Node) -> bool:
        if type(node) is hir.Lifetime:
            found.add(node.res)
        elif type(node) is hir.Path:
            if isinstance(node.res, DefId) and node.res.kind is DefKind.TYPE_ALIAS:
                for argument in _kept_by_alias(db, node.res, node.segments[-1]):
                    _add_constrained(db, argument, found)
                return False
            return node.qself is None
        return type(node) is not hir.TypeRelative

    visit.walk(root, enter)


def _kept_by_alias(db: Db, alias: DefId, segment: hir.PathSegment) -> list[hir.Node]:
    if segment.args is None:
        return []
    kept: set[Term] = set()
    pending: list[Term] = [type_of(db, alias)]
    while pending:
        term = pending.pop()
        if isinstance(term, Param | EarlyRegion):
            kept.add(term)
        elif not isinstance(term, Projection):
            pending += term.args
    pairs = zip(generics_of(db, alias).identity, segment.args.args)
    return [argument for param, argument in pairs if param in kept]
