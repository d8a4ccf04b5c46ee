"""The ways in which a trait goal can be proved.

Invariant: a candidate is only a description; nothing is unified until it is confirmed.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.term import Term

if TYPE_CHECKING:
    from limonite.traits.infer import InferCtx

# Gives the goals that the goal comes down to, `CANNOT_TELL`, or None if it fails.
Rule = Callable[["InferCtx", TraitRef], list[Clause] | None]

CANNOT_TELL: list[Clause] = []  # recognised by identity, and never added to


class Match:
    """An impl whose header has the goal's shape."""

    __slots__ = ("args", "deferred", "has_errors", "impl")

    def __init__(self, impl: DefId, has_errors: bool) -> None:
        self.impl = impl
        self.has_errors = has_errors  # its header has, so it proves the goal outright
        self.args: dict[int, Term] = {}  # by parameter index
        self.deferred: list[tuple[Term, Term]] = []  # parts of the header and goal still to unify


class Assumption(Struct, frozen=True, eq=False, gc=False):
    """A clause that may be assumed: of the environment, of an alias or of a trait object."""

    clause: Clause
    normal: bool
    from_object: bool = False


class Builtin(Struct, frozen=True, eq=False, gc=False):
    rule: Rule


Candidate = Assumption | Builtin | Match

AMBIGUOUS = Builtin(lambda infer, goal: CANNOT_TELL)
