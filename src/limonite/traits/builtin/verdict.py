"""What a built-in rule is.

Invariant: a rule may unify the goal's variables; it is run only once it has been chosen.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from limonite.ty.predicates import Clause, TraitRef

if TYPE_CHECKING:
    from limonite.traits.infer import InferCtx

# Gives the goals that the goal comes down to, `CANNOT_TELL`, or None if it fails.
Rule = Callable[["InferCtx", TraitRef], list[Clause] | None]

CANNOT_TELL: list[Clause] = []  # recognised by identity, and never added to
