"""The solver's proof of a goal, as a tree.

Invariant: the solver keeps no proofs, so each step is taken again here, by the solver's own rules,
and each verdict is the solver's own. Of a goal that fails, only the failing parts are opened.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, crate_root
from limonite.query.engine import def_span
from limonite.show.entries import Entry, note
from limonite.show.probes import read_goals
from limonite.show.spelling import spell, trait_text
from limonite.show.subject import NotShown, Subject
from limonite.traits import impls, select, solver
from limonite.traits.api import must_hold
from limonite.traits.candidates import Assumption, Match
from limonite.traits.infer import InferCtx
from limonite.traits.report import nested_goals
from limonite.traits.search import Overflow
from limonite.ty import queries
from limonite.ty.predicates import (
    MONO_ENV,
    Clause,
    RegionOutlives,
    TraitRef,
    TypeOutlives,
)
from limonite.ty.term import Binder, Term
from limonite.ty.types import Adt

_SIGNS = {"holds": "✓", "fails": "✗", "undecided": "?"}
_IMPLICIT = ("sized", "destruct")  # the traits whose bounds nobody writes
_MOST_STEPS = 2_000


class _Search(Struct):
    infer: InferCtx
    opened: set[Clause] = set()
    ancestors: list[Clause] = []


def proof(subject: Subject) -> list[Entry]:
    db, text = subject.db, subject.goal_text
    if text is None:
        raise NotShown("a proof needs a goal, such as --goal 'Vec<u8>: Send'")
    inside = subject.chosen_items[0] if subject.chosen else crate_root(db.local_crate)
    if not (goals := read_goals(subject, text, inside)):
        raise NotShown(f"`{text}` is not a goal; a goal is a bound, such as `Vec<u8>: Send`")
    search = _Search(InferCtx(db, queries.param_env(db, inside) if subject.chosen else MONO_ENV))
    try:
        return [_prove(search, goal, "holds") for goal in goals]
    except Overflow as overflow:
        raise NotShown(f"proving `{text}` exceeds the recursion limit") from overflow


def _prove(search: _Search, goal: Clause, parent_verdict: str) -> Entry:
    infer = search.infer
    mark = infer.snapshot()
    left = solver.solve_all(infer, [goal])
    verdict = "fails" if left is None else "undecided" if left else "holds"
    stated = infer.resolve(goal)
    infer.rollback(mark)
    text = spell(infer.db, stated)
    facts: dict[str, object] = {"goal": text, "verdict": verdict}
    entry = Entry("goal", f"{_SIGNS[verdict]} {text}", facts=facts)
    if stated in search.ancestors:
        entry.text += "  (a cycle)"
    elif stated in search.opened:
        entry.text += "  (as above)"
    elif len(search.opened) == _MOST_STEPS:
        entry.text += "  (not followed further)"
    elif verdict != "holds" or parent_verdict == "holds":
        search.opened.add(stated)
        search.ancestors.append(stated)
        _open(search, goal, verdict, entry)
        search.ancestors.pop()
    return entry


def _open(search: _Search, goal: Clause, verdict: str, entry: Entry) -> None:
    infer = search.infer
    opened = infer.resolve(infer.instantiate(goal) if isinstance(goal, Binder) else goal)
    if type(opened) is TraitRef:
        _add_candidate(infer, opened, verdict, entry)
    nested = nested_goals(infer, opened)
    for each in nested * 2:  # one goal may infer a type that another, even an earlier one, needs
        mark = infer.snapshot()
        if solver.solve_all(infer, [each]) is None:
            infer.rollback(mark)
    for each in nested:
        if not _goes_without_saying(infer, each):
            entry.children.append(_prove(search, each, verdict))


def _goes_without_saying(infer: InferCtx, goal: Clause) -> bool:
    if type(goal) is TraitRef and queries.trait_def(infer.db, goal.def_id).lang in _IMPLICIT:
        return must_hold(infer, goal)
    return isinstance(goal, TypeOutlives | RegionOutlives)


def _add_candidate(infer: InferCtx, goal: TraitRef, verdict: str, entry: Entry) -> None:
    db, candidate = infer.db, select.select(infer, goal)
    if isinstance(candidate, Assumption):
        entry.text += f"  by the bound `{spell(db, candidate.clause)}`"
    elif candidate is not None and not isinstance(candidate, Match):
        is_auto = queries.trait_def(db, goal.def_id).is_auto
        entry.text += "  by its parts" if is_auto and _has_parts(goal.self_ty) else "  built in"
    elif len(tried := [candidate.impl] if candidate else _impls_that_fit(infer, goal)) == 1:
        entry.span = def_span(db, tried[0])
        entry.text += f"  by `{_impl_text(infer, tried[0])}`"
    elif verdict == "holds":
        entry.text += "  built in"
    elif verdict == "fails":
        entry.text += "  no impl applies"
        entry.children += [
            note(f"tried `{_impl_text(infer, each)}`", def_span(db, each)) for each in tried
        ]


def _impls_that_fit(infer: InferCtx, goal: TraitRef) -> list[DefId]:
    relevant = impls.relevant_impls(infer.db, infer.env.view, goal.def_id, goal.self_ty)
    return [
        impl
        for impl in relevant
        if queries.impl_header(infer.db, impl).negative or select.match_impl(infer, impl, goal)
    ]


def _has_parts(ty: Term) -> bool:
    return bool(ty.args) or type(ty) is Adt


def _impl_text(infer: InferCtx, impl: DefId) -> str:
    db = infer.db
    header = queries.impl_header(db, impl)
    assert header.trait_ref is not None
    trait = "!" * header.negative + trait_text(db, header.trait_ref)
    return f"impl {trait} for {spell(db, header.self_ty)}"
