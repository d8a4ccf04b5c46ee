"""What a proof needs of regions.

Invariant: the solver only collects constraints. Whether they can be met depends on a whole body or
signature, and is for `borrowck.regions` to find.
"""

from __future__ import annotations

from collections.abc import Container
from enum import Enum, auto
from typing import TYPE_CHECKING

from msgspec import Struct

from limonite.traits.outlives import components
from limonite.ty.fold import replace, walk
from limonite.ty.regions import STATIC, InferRegion, PlaceholderRegion, Region
from limonite.ty.term import HAS_REGION_INFER, HAS_REGION_PLACEHOLDER, Term

if TYPE_CHECKING:
    from limonite.traits.infer import InferCtx

SOLVER_REGIONS = HAS_REGION_INFER | HAS_REGION_PLACEHOLDER


class Origin(Enum):
    """The rule, perhaps deep in a proof, that asked for a constraint. It picks an error's code."""

    TYPE_BOUND = auto()
    REGION_BOUND = auto()
    CHOICE = auto()  # no one region fits a lifetime parameter that was left to be inferred
    ALIAS_ARGUMENT = auto()
    ALIAS_VALUE = auto()


class Constraint(Struct, frozen=True, gc=False):
    """`longer`, a region or a normalised type, outlives `shorter`."""

    longer: Term
    shorter: Region
    origin: Origin | None = None
    is_equality: bool = False  # of two regions

    def attributed(self, origin: Origin) -> Constraint:
        return Constraint(self.longer, self.shorter, self.origin or origin, self.is_equality)


def simplify(infer: InferCtx, shared: Container[Term]) -> tuple[Constraint, ...]:
    """The context's constraints, resolved. Types are taken apart, and nothing is said twice.

    `shared` has the regions that mean something outside these constraints.
    """
    found: dict[tuple[Term, Term, bool], Constraint] = {}
    flags = 0
    for each in infer.constraints:
        shorter = infer.resolve(each.shorter)
        longer_parts: list[Term] = []
        components(infer.db, infer.resolve(each.longer), longer_parts)
        for longer in longer_parts:
            if longer is not shorter and (each.is_equality or longer is not STATIC):
                simple = Constraint(longer, shorter, each.origin, each.is_equality)
                found.setdefault((longer, shorter, each.is_equality), simple)
                flags |= longer.flags | shorter.flags
    simplified = list(found.values())
    return tuple(_without_copies(simplified, shared) if flags & SOLVER_REGIONS else simplified)


def _without_copies(constraints: list[Constraint], shared: Container[Term]) -> list[Constraint]:
    """A goal that is met twice adds its constraints twice, each time on new regions of its own.

    Keeping both would double them at each level of a type, and a cycle would never settle.
    """
    groups: dict[Term | Constraint, list[Constraint]] = {}  # by each private region in them
    for constraint in constraints:
        private = _private_regions(constraint, shared)
        linked = {id(groups[each]): groups[each] for each in private if each in groups}
        group = [member for each in linked.values() for member in each] + [constraint]
        for member in group:
            keys: list[Term | Constraint] = [*_private_regions(member, shared)]
            for key in keys or [member]:
                groups[key] = group
    distinct = {_shape(group, shared): group for group in groups.values()}
    return [constraint for group in distinct.values() for constraint in group]


def _private_regions(constraint: Constraint, shared: Container[Term]) -> list[Term]:
    found = walk(constraint.longer, SOLVER_REGIONS) + walk(constraint.shorter, SOLVER_REGIONS)
    return [each for each in found if not each.args and each not in shared]


def _shape(group: list[Constraint], shared: Container[Term]) -> tuple[object, ...]:
    names: dict[Term, Term] = {}

    def renumber(part: Term) -> Term | None:
        if part.args or part in shared:
            return None
        index = -1 - len(names)
        if type(part) is PlaceholderRegion:
            return names.setdefault(part, PlaceholderRegion(part.universe, index))
        return names.setdefault(part, InferRegion(index))

    return tuple(
        (
            replace(each.longer, SOLVER_REGIONS, renumber),
            replace(each.shorter, SOLVER_REGIONS, renumber),
            each.is_equality,
        )
        for each in group
    )
