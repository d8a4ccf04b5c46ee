"""The solver's state: its answers, and the goals that it is in the middle of proving.

Invariant: `Tables` holds only what is true for the whole compilation. An answer that leans on an
unfinished goal, or on the body being checked, stays in the `Search` that found it.
"""

from __future__ import annotations

import sys

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.crates.api import crate_info
from limonite.hir.queries import find_lang_item
from limonite.query import Db
from limonite.ty.predicates import Clause, ParamEnv
from limonite.ty.term import Term
from limonite.ty.types import Ty

Key = tuple[ParamEnv, Term]  # the goal is canonical

INDEPENDENT = sys.maxsize
DEPENDS_ON_BODY = -1


class Answer(Struct, frozen=True, eq=False, gc=False):
    """How far a goal can be taken. Variables that the goal lacks stand for new ones."""

    bindings: tuple[tuple[Term, Term], ...] = ()
    rest: tuple[Clause, ...] = ()  # the goal holds if these do; each waits for a variable
    value: Ty | None = None  # what a projection normalises to
    leaked: bool = False


PROVED = Answer()
REFUTED = Answer()
UNDECIDED = Answer()


class Frame:
    __slots__ = ("assumed", "coinductive", "cycled", "depth", "goal")

    def __init__(self, goal: Term, depth: int, coinductive: bool) -> None:
        self.goal = goal
        self.depth = depth
        self.coinductive = coinductive  # whether a cycle through it may count as a proof
        self.cycled = False
        self.assumed: Answer | None = None  # what a cycle back to it yields


class Tables:
    __slots__ = ("answers", "coherence_answers", "copy", "depth_limit", "sized")

    def __init__(self, db: Db) -> None:
        self.answers: dict[Key, Answer] = {}
        self.coherence_answers: dict[Key, Answer] = {}
        self.sized = find_lang_item(db, "sized")
        self.copy = find_lang_item(db, "copy")
        self.depth_limit = crate_info(db, db.local_crate).recursion_limit


class Search:
    """One root inference context's part of the state, shared with the contexts of its goals."""

    __slots__ = (
        "answers",
        "body",
        "coherence",
        "defining",
        "lowest",
        "provisional",
        "running",
        "tables",
    )

    def __init__(
        self, db: Db, body: DefId | None, defining: frozenset[DefId], coherence: bool = False
    ) -> None:
        self.tables = db.state(Tables)
        self.answers = self.tables.coherence_answers if coherence else self.tables.answers
        self.body = body
        self.defining = defining
        self.coherence = coherence  # whether impls that other crates could add count
        self.running: dict[Key, Frame] = {}  # outermost first
        # The depth of the outermost running goal that the current one has leant on.
        self.lowest = INDEPENDENT
        self.provisional: dict[Key, tuple[Answer, int]] = {}


class Overflow(Exception):
    """Proving `goal` passed the recursion limit."""

    def __init__(self, goal: Term) -> None:
        self.goal = goal
