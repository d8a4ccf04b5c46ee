"""The solver's state: its answers, and the goals that it is in the middle of proving.

Invariant: `Tables` holds only what is true of its view, whichever goal was asked first. An answer
that leans on an unfinished goal, or on the body being checked, stays in the `Search` that found it.
"""

from __future__ import annotations

import sys

from msgspec import Struct

from limonite.base.ids import CrateId, DefId
from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.crates.api import crate_info
from limonite.hir.queries import find_lang_item
from limonite.query import Db, query
from limonite.traits.constraints import Constraint
from limonite.ty.predicates import Clause, ParamEnv
from limonite.ty.term import Term
from limonite.ty.types import Projection, Ty

Owed = tuple[
    Term, Clause | Projection
]  # a goal that is being proved, canonical; and a repeat of it
Key = tuple[ParamEnv, Term]  # the goal is canonical

INDEPENDENT = sys.maxsize
DEPENDS_ON_BODY = -1

# rustc counts only the goals that it has not met before, so it accepts proofs higher than its limit
# when their parts happen to come first. We count them all, and allow for that.
_HEIGHT_ALLOWANCE = 4


class Answer(Struct, frozen=True, eq=False, gc=False):
    """How far a goal can be taken. Variables that the goal lacks stand for new ones."""

    bindings: tuple[tuple[Term, Term], ...] = ()
    rest: tuple[Clause, ...] = ()  # the goal holds if these do; each waits for a variable
    value: Ty | None = None  # what a projection normalises to
    leaked: tuple[Term | None, ...] = ()  # the goal's placeholders; None for any other
    constraints: tuple[Constraint, ...] = ()
    # How many binders deeper than the goal each new region was made, where that is not 0.
    universes: dict[Term, int] | None = None
    owed: tuple[Owed, ...] = ()  # see `cycles`

    def has_conditions(self) -> bool:
        return bool(self.rest or self.leaked or self.constraints or self.owed)


PROVED = Answer()
REFUTED = Answer()
UNDECIDED = Answer()
OWED = Answer()

# With the height of its proof: the longest chain of goals, each needed for the one before.
Entry = tuple[Answer, int]


class Frame:
    __slots__ = ("cycled", "depth", "goal", "inductive_depth", "value")

    def __init__(self, goal: Term, depth: int, inductive_depth: int) -> None:
        self.goal = goal
        self.depth = depth
        # That of the innermost goal, up to this one, through which a cycle is no proof; or -1.
        self.inductive_depth = inductive_depth
        self.cycled = False
        self.value: Ty | None = None  # of an alias, while the bounds that it rests on are proved


class Tables:
    __slots__ = (
        "answers",
        "coherence_answers",
        "copy",
        "depth_limit",
        "destruct",
        "height_limit",
        "sized",
        "tainted",
    )

    def __init__(self, db: Db, view: CrateId | None) -> None:
        self.answers: dict[Key, Entry] = {}
        self.coherence_answers: dict[Key, Entry] = {}
        self.tainted: dict[tuple[bool, Key], Entry] = {}  # of either kind, those that met an error
        self.sized = find_lang_item(db, "sized")
        self.copy = find_lang_item(db, "copy")
        self.destruct = find_lang_item(db, "destruct")
        self.depth_limit = self.height_limit = crate_info(
            db, view or db.local_crate
        ).recursion_limit
        if self.depth_limit >= DEFAULT_RECURSION_LIMIT:  # a lower one is meant to be met
            self.height_limit *= _HEIGHT_ALLOWANCE


@query
def tables_of(db: Db, view: CrateId | None) -> Tables:
    return Tables(db, view)


class Search:
    """One root inference context's part of the state, shared with the contexts of its goals."""

    __slots__ = (
        "answers",
        "body",
        "coherence",
        "defining",
        "height",
        "lowest",
        "provisional",
        "running",
        "tables",
    )

    def __init__(
        self,
        db: Db,
        env: ParamEnv,
        body: DefId | None,
        defining: frozenset[DefId],
        coherence: bool = False,
    ) -> None:
        self.tables = tables_of(db, env.view)
        self.answers = self.tables.coherence_answers if coherence else self.tables.answers
        self.body = body
        self.defining = defining
        self.coherence = coherence  # whether impls that other crates could add count
        self.running: dict[Key, Frame] = {}  # outermost first
        # The depth of the outermost running goal that the current one has leant on.
        self.lowest = INDEPENDENT
        self.height = 0  # of the highest proof that the current goal has used
        self.provisional: dict[Key, tuple[Entry, int]] = {}  # with their `lowest`

    def innermost(self) -> Frame:
        return next(reversed(self.running.values()))


class Overflow(Exception):
    """Proving `goal` passed the recursion limit."""

    def __init__(self, goal: Term) -> None:
        self.goal = goal
