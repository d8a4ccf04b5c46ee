"""Searching a trait's supertraits for an associated type.

Invariant: which traits lead to a name is read from HIR, so the search lowers no unrelated bound.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.query import Db, Layer, query, stored
from limonite.ty.fold import anonymize, erase_regions, map_escaping, subst
from limonite.ty.predicates import TraitRef
from limonite.ty.regions import BoundRegion, Region
from limonite.ty.term import Binder, T
from limonite.ty.types import SELF
from limonite.typeck.lower import arguments, bounds, errors
from limonite.typeck.lower.context import Lowering
from limonite.typeck.wording import suggest_similar

WrittenBounds = tuple[tuple[hir.Bound, ...], tuple[hir.GenericParam, ...]]


def written_supertraits(db: Db, trait: DefId) -> list[WrittenBounds]:
    """The bounds on `Self`, after the colon and in the where clause, each with its binder."""
    item = hir_queries.item_as(db, trait, hir.TraitItem)
    found: list[WrittenBounds] = [(item.supertraits, ())]
    for predicate in item.generics.predicates:
        if isinstance(predicate, hir.BoundPredicate):
            if arguments.named_parameter(predicate.ty) is trait:
                found.append((predicate.bounds, predicate.binder))
    return found


def supertrait_closure(db: Db, trait: DefId) -> list[DefId]:
    """A trait and all of its supertraits, as written."""
    found = [trait]
    for current in found:
        for written, _ in written_supertraits(db, current):
            for bound in written:
                above = bounds.bound_trait(bound)
                if above is not None and above not in found:
                    found.append(above)
    return found


@stored(Layer.MEANING)
def reachable_type_names(db: Db, trait: DefId) -> list[str]:
    """The associated types of a trait and of all its supertraits. A set has no order to store."""
    return [
        item.name
        for each in supertrait_closure(db, trait)
        for item in hir_queries.item_as(db, each, hir.TraitItem).items
        if item.kind is DefKind.ASSOC_TYPE
    ]


def supplying(db: Db, written: Sequence[hir.Bound], name: str) -> list[hir.TraitBound]:
    found = []
    for bound in written:
        trait = bounds.bound_trait(bound)
        if trait is not None and name in reachable_type_names(db, trait):
            assert isinstance(bound, hir.TraitBound)
            found.append(bound)
    return found


def check_constraints_avoid(db: Db, bound: hir.TraitBound, param: DefId, name: str) -> None:
    """`bound` is on `param` and supplies `name`, so its constraints cannot use `param::name`."""
    written = bound.path.segments[-1].args
    for constraint in () if written is None else written.constraints:
        for path in () if constraint.ty is None else find_all(constraint.ty, hir.TypeRelative):
            if path.segment.name == name and arguments.named_parameter(path.base) is param:
                raise db.sink.fatal(errors.constraint_needs_itself(path.span, name))


@query
def _supertraits_supplying(db: Db, trait: DefId, name: str) -> tuple[Binder[TraitRef], ...]:
    cx = Lowering(db, trait)
    found = []
    for written, binder in written_supertraits(db, trait):
        for bound in supplying(db, written, name):
            check_constraints_avoid(db, bound, trait, name)
            found.append(bounds.lower_trait_alone(cx, SELF, bound, binder))
    return tuple(found)


def inherit(above: Binder[T], below: Binder[TraitRef]) -> Binder[T]:
    """`above`, written in the trait of `below`, as it applies to `below`. The binders merge."""

    def renumber(region: BoundRegion, depth: int) -> Region:
        return BoundRegion(region.depth, region.var + below.count)

    value = subst(map_escaping(above.value, renumber), below.value.args)
    return Binder(value, below.count + above.count)


@query
def own_associated_type(db: Db, trait: DefId, name: str) -> DefId | None:
    for item in hir_queries.item_as(db, trait, hir.TraitItem).items:
        if item.kind is DefKind.ASSOC_TYPE and item.name == name:
            return item
    return None


def find_associated_type(
    cx: Lowering,
    roots: Sequence[Binder[TraitRef]],
    name: str,
    span: Span,
    in_constraint: bool = False,
) -> tuple[Binder[TraitRef], DefId] | None:
    """The one trait among `roots` and their supertraits that declares `name`, and its item. If
    there is none, the caller reports that with `describe_missing`."""
    found: list[tuple[Binder[TraitRef], DefId]] = []
    seen = set()
    pending: list[tuple[Binder[TraitRef], tuple[DefId, ...]]]
    pending = [(root, (root.value.def_id,)) for root in reversed(roots)]
    while pending:
        bound, trail = pending.pop()
        identity = erase_regions(anonymize(bound))
        if identity in seen:
            continue
        seen.add(identity)
        trait = bound.value.def_id
        if (item := own_associated_type(cx.db, trait, name)) is not None:
            found.append((bound, item))
        for above in _supertraits_supplying(cx.db, trait, name):
            # A cycle of supertraits is reported with the trait's own predicates.
            if above.value.def_id not in trail:
                pending.append((inherit(above, bound), (*trail, above.value.def_id)))
    if not found:
        return None
    if len(found) > 1:
        traits = [item.container for _, item in found]
        cx.db.emit(errors.several_associated_types(span, name, traits, in_constraint))
    item = found[0][1]
    if cx.owner.crate not in cx.db.stored_crates:
        if not hir_queries.is_visible_from(cx.db, item.container, cx.owner):
            cx.db.emit(errors.private_associated_type(span, item))
    return found[0]


def describe_missing(db: Db, traits: Sequence[DefId], subject: object, name: Ident) -> Diagnostic:
    """`traits` are those that were searched for the associated type `name`."""
    items = [
        item
        for root in traits
        for trait in supertrait_closure(db, root)
        for item in hir_queries.item_as(db, trait, hir.TraitItem).items
    ]
    for item in items:
        if item.name == name.name:
            return errors.item_as_type(name.span, item)
    diagnostic = errors.no_associated_type(name.span, subject, name.name)
    names = [item.name for item in items if item.kind is DefKind.ASSOC_TYPE]
    suggest_similar(diagnostic, name.name, name.span, names)
    return diagnostic
