"""What to call a universal region in a message, and where the user can see it.

Invariant: a region without a name gets the next number when it first comes up, and keeps it.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Label
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.regions.graph import Node
from limonite.borrowck.regions.signature import Signature
from limonite.borrowck.regions.universal import STATIC_INDEX, UniversalRegions
from limonite.hir.queries import body_owner
from limonite.mir import nodes as mir
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty import types as t
from limonite.ty.fold import replace, walk
from limonite.ty.queries import generics_of
from limonite.ty.regions import ERASED, EarlyRegion, LateRegion, Region
from limonite.ty.term import HAS_FREE_REGION, Term


class Holder(Struct, frozen=True):
    """A parameter or a captured variable."""

    name: str  # empty for a parameter that is a pattern
    span: Span
    ty: Term
    upvar: int | None = None


def holders_in(body: mir.Body, signature: Signature) -> list[Holder]:
    found = []
    inputs = list(zip(body.locals[1:], signature.inputs))
    if body.def_id.kind is DefKind.CLOSURE:
        itself = signature.inputs[0]
        closure = itself.pointee if type(itself) is t.Ref else itself
        assert isinstance(closure, t.Closure | t.CoroutineClosure | t.Coroutine)
        for index, (upvar, ty) in enumerate(zip(body.upvars, closure.upvars_ty.args)):
            found.append(Holder(upvar.name, upvar.span, ty, index))
        inputs = [] if signature.coroutine else inputs[1:]
    return found + [Holder(decl.name, decl.span, ty) for decl, ty in inputs]


class RegionNames:
    def __init__(
        self, db: Db, universal: UniversalRegions, definition: DefId, holders: list[Holder]
    ) -> None:
        self._db = db
        self._regions = universal.regions
        self._definition = definition
        self._holders = holders
        self._numbers: dict[Node, int] = {}

    def parameter(self, node: Node) -> DefId | None:
        """The lifetime parameter, written or elided, that the region is."""
        region = self._regions[node]
        if type(region) is EarlyRegion:
            return generics_of(self._db, body_owner(self._definition)).params[region.index].def_id
        if type(region) is LateRegion and region.scope.kind is not DefKind.CLOSURE:
            return generics_of(self._db, region.scope).late_bound[region.var]
        return None

    def written(self, node: Node) -> str | None:
        if node == STATIC_INDEX:
            return "'static"
        parameter = self.parameter(node)
        return None if parameter is None or parameter.name == "'_" else parameter.name

    def of(self, node: Node) -> str:
        return self.written(node) or f"'{self._numbers.setdefault(node, len(self._numbers) + 1)}"

    def holder(self, node: Node) -> Holder | None:
        for each in self._holders:
            if self._regions[node] in walk(each.ty, HAS_FREE_REGION):
                return each
        return None

    def introduction(self, node: Node) -> Label | None:
        """Shows which lifetime `of(node)` stands for."""
        if node == STATIC_INDEX:
            return None
        name = self.of(node)
        if (parameter := self.parameter(node)) is not None:
            text = (
                f"`{name}` is declared here"
                if self.written(node)
                else f"call this lifetime `{name}`"
            )
            return Label(def_span(self._db, parameter), text)
        if (holder := self.holder(node)) is not None:
            subject = f"`{holder.name}`" if holder.name else "this"
            return Label(holder.span, f"{subject} has the type `{self._showing(holder.ty, node)}`")
        span = def_span(self._db, self._definition)
        if type(self._regions[node]) is LateRegion:
            return Label(span, f"`{name}` lasts for one call of this closure")
        return Label(span, f"`{name}` is in this closure's result, the same for every call")

    def _showing(self, ty: Term, node: Node) -> Term:
        """`ty`, to be printed with only this region in it."""

        def shown(part: Term) -> Term | None:
            if part is self._regions[node]:
                return EarlyRegion(0, self.of(node))
            return ERASED if isinstance(part, Region) else None

        return replace(ty, HAS_FREE_REGION, shown)
