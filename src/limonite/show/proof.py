"""The solver's proof of a goal, as a tree.

Invariant: the solver keeps no proofs, so each step is taken again here, by the solver's own rules,
and each verdict is the solver's own.
"""

from __future__ import annotations

from limonite.query.engine import def_span
from limonite.show.entries import Entry
from limonite.show.subject import NotShown, Subject, read_goals
from limonite.traits import select, solver
from limonite.traits.candidates import Assumption, Match
from limonite.traits.infer import InferCtx
from limonite.traits.report import nested_goals
from limonite.traits.search import Overflow
from limonite.ty import queries
from limonite.ty.fold import erase_regions
from limonite.ty.predicates import MONO_ENV, Clause, RegionOutlives, TraitRef, TypeOutlives
from limonite.ty.term import Binder

_SIGNS = {"holds": "✓", "fails": "✗", "undecided": "?"}
_MOST_STEPS = 2_000


def proof(subject: Subject) -> list[Entry]:
    if subject.goal_text is None:
        raise NotShown("`show proof` needs a goal, such as --goal 'Vec<u8>: Send'")
    goals = read_goals(subject, subject.goal_text)
    infer = InferCtx(subject.db, MONO_ENV)
    shown: set[Clause] = set()
    try:
        return [_prove(infer, erase_regions(goal), shown) for goal in goals]
    except Overflow as overflow:
        raise NotShown(f"proving `{subject.goal_text}` exceeds the recursion limit") from overflow


def _prove(infer: InferCtx, goal: Clause, shown: set[Clause]) -> Entry:
    mark = infer.snapshot()
    left = solver.solve_all(infer, [goal])
    verdict = "fails" if left is None else "undecided" if left else "holds"
    stated = infer.resolve(goal)
    infer.rollback(mark)
    entry = Entry(f"{_SIGNS[verdict]} {stated}", facts={"goal": f"{stated}", "verdict": verdict})
    if stated in shown:
        entry.text += "  (as above)"
    elif len(shown) < _MOST_STEPS:
        shown.add(stated)
        opened = infer.resolve(infer.instantiate(goal) if isinstance(goal, Binder) else goal)
        if type(opened) is TraitRef:
            _add_candidate(infer, opened, verdict, entry)
        for nested in nested_goals(infer, opened):
            if not isinstance(nested, TypeOutlives | RegionOutlives):
                entry.children.append(_prove(infer, nested, shown))
    return entry


def _add_candidate(infer: InferCtx, goal: TraitRef, verdict: str, entry: Entry) -> None:
    candidate = select.select(infer, goal)
    if isinstance(candidate, Match):
        entry.span = def_span(infer.db, candidate.impl)
        header = queries.impl_header(infer.db, candidate.impl)
        entry.text += f"  by the {'negative ' * header.negative}impl of `{header.trait_ref}`"
    elif isinstance(candidate, Assumption):
        entry.text += f"  by the bound `{candidate.clause}`"
    elif candidate is not None:
        is_auto = queries.trait_def(infer.db, goal.def_id).is_auto
        entry.text += "  by its parts" if is_auto else "  built in"
    elif verdict == "fails":
        entry.text += "  no impl applies"
