"""Turning goals that failed, or stayed undecided, into diagnostics.

Invariant: a failure is reported from its leaf, the innermost goal that had just one way to be
proved and failed. The solver keeps no proof, so the way there is found again here.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from limonite.base.diagnostics import Diagnostic, FatalError
from limonite.base.span import Span
from limonite.hir.queries import attrs
from limonite.query.engine import def_span
from limonite.traits import (
    dyn_compat,
    errors,
    impls,
    normalize,
    project,
    select,
    solver,
    well_formed,
)
from limonite.traits.builtin import callables
from limonite.traits.candidates import Match
from limonite.traits.canonical import variables_in
from limonite.traits.elaborate import elaborate
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.predicates import (
    Clause,
    DynCompatible,
    ProjectionPredicate,
    TraitRef,
    WellFormed,
    unbind,
)
from limonite.ty.queries import counterpart, generics_of, trait_def
from limonite.ty.term import HAS_ERROR, HAS_TY_INFER, Binder, Term

if TYPE_CHECKING:
    from limonite.traits.fulfill import Obligation

_CLOSURES = (t.Closure, t.CoroutineClosure)


def overflow(infer: InferCtx, goal: Term, span: Span | None) -> FatalError:
    return infer.db.sink.fatal(errors.overflow(span, goal, infer.search.tables.depth_limit))


def failures(infer: InferCtx, failed: list[Obligation]) -> None:
    found = [(obligation, _path_to_leaf(infer, obligation.predicate)) for obligation in failed]
    for obligation, path in found:
        leaf = path[-1]
        span = obligation.cause.span
        # `T: Copy` failing says all that `T: Clone` failing at the same place would.
        stronger = [other[-1] for each, other in found if each.cause.span == span]
        if leaf.flags & HAS_ERROR or any(
            other is not leaf and leaf in elaborate(infer.db, [other]) for other in stronger
        ):
            continue
        parent = obligation.parent
        while parent is not None:
            path.insert(0, infer.resolve(parent.predicate))
            parent = parent.parent
        diagnostic = _describe(infer, path, span)
        for step in path[-2::-1][:4]:
            if type(step) is TraitRef and step is not leaf:
                diagnostic.note(f"needed for `{step}`")
        if (item := obligation.cause.item) is not None:
            diagnostic.note(
                f"required by a bound of `{item.name or item}`", def_span(infer.db, item)
            )
        if obligation.cause.note is not None:
            diagnostic.note(obligation.cause.note)
        infer.db.emit(diagnostic)


def _path_to_leaf(infer: InferCtx, goal: Clause) -> list[Clause]:
    mark = infer.snapshot()
    path: list[Clause] = []
    current: Clause | None = goal
    while current is not None and len(path) < infer.search.tables.depth_limit:
        if isinstance(current, Binder):
            current = infer.instantiate(current)
        current = infer.resolve(current)
        if current in path:
            break
        path.append(current)
        step = infer.snapshot()
        current = _first_failing(infer, nested_goals(infer, current))
        if current is None:
            infer.rollback(step)
    infer.rollback(mark)
    return path


def nested_goals(infer: InferCtx, goal: Clause) -> list[Clause]:
    """What the one way of proving `goal` leads to; nothing if there are several, or none."""
    if type(goal) is WellFormed:
        return well_formed.requirements(infer, goal.term)
    goals: list[Clause] = []
    normal = infer.resolve(normalize.normalize(infer, goal, goals))
    if normal is not goal:
        return [*goals, normal]
    if type(goal) is ProjectionPredicate:
        trait_ref = project.trait_ref_of(infer, goal.alias)
        if _first_failing(infer, [trait_ref]) is None and type(goal.self_ty) in callables.CALLABLES:
            return []
        return [trait_ref, *_value_goals(infer, goal.alias)]
    if type(goal) is not TraitRef:
        return []
    candidate = select.select(infer, goal) or _lone_impl(infer, goal)
    if isinstance(candidate, Match):
        if attrs(infer.db, candidate.impl).has("diagnostic::do_not_recommend"):
            return []
    return [] if candidate is None else select.confirm(infer, goal, candidate) or []


def _value_goals(infer: InferCtx, alias: t.Projection) -> list[Clause]:
    goals: list[Clause] = []
    project.project(infer, alias, goals)
    return goals


def _lone_impl(infer: InferCtx, goal: TraitRef) -> Match | None:
    unifying = []
    for impl in impls.relevant_impls(infer.db, goal.def_id, goal.self_ty):
        if (match := select.match_impl(infer, impl, goal)) is not None:
            mark = infer.snapshot()
            if impls.instantiate_match(infer, match, []) is not None:
                unifying.append(match)
            infer.rollback(mark)
    return unifying[0] if len(unifying) == 1 else None


def _first_failing(infer: InferCtx, goals: list[Clause]) -> Clause | None:
    """Proves the goals in turn, as one may infer what makes another fail."""
    for _ in range(infer.search.tables.depth_limit):
        before = [infer.resolve(goal) for goal in goals]
        for goal in goals:
            mark = infer.snapshot()
            if solver.solve_all(infer, [goal]) is None:
                infer.rollback(mark)
                return goal
        if before == [infer.resolve(goal) for goal in goals]:
            break
    return None


def _describe(infer: InferCtx, path: list[Clause], span: Span) -> Diagnostic:
    db = infer.db
    leaf = unbind(path[-1])
    if type(leaf) is DynCompatible:
        diagnostic = errors.not_dyn_compatible(span, leaf.def_id)
        for culprit, reason in dyn_compat.violations(db, leaf.def_id):
            diagnostic.note(f"because {reason}", def_span(db, culprit))
        return diagnostic
    if type(leaf) is ProjectionPredicate:
        mark = infer.snapshot()
        value = solver.solve_alias(infer, leaf.alias, [])
        found = infer.resolve(value) if isinstance(value, t.Ty) else leaf.alias
        infer.rollback(mark)
        return errors.projection_mismatch(span, leaf.alias, leaf.term, found)
    if type(leaf) is not TraitRef:
        return errors.type_mismatch(span, leaf.args[-1], leaf.args[0])
    if trait_def(db, leaf.def_id).is_auto and trait_def(db, leaf.def_id).lang != "unpin":
        if any(type(step) is TraitRef and type(step.self_ty) is t.Coroutine for step in path):
            return errors.not_auto_in_coroutine(span, leaf)
    if trait_def(db, leaf.def_id).lang == "async_fn_kind_helper":
        closures = [step.args[0] for step in map(unbind, path) if type(step.args[0]) in _CLOSURES]
        kinds = [t.CLOSURE_KINDS[arg] for arg in leaf.args if isinstance(arg, t.Ty)]
        return errors.closure_kind_mismatch(
            def_span(db, closures[-1].head) if closures else span, *kinds
        )
    return _describe_call(infer, leaf, span) or errors.not_implemented(
        span, leaf, _custom_message(infer, leaf)
    )


def _describe_call(infer: InferCtx, goal: TraitRef, span: Span) -> Diagnostic | None:
    """For a function or closure that is callable, but not in the way that is needed."""
    lang = trait_def(infer.db, goal.def_id).lang or ""
    callee = goal.self_ty
    wanted = (callables.FN_KINDS | callables.ASYNC_FN_KINDS).get(lang)
    if wanted is None or type(callee) not in callables.CALLABLES:
        return None
    what = "function"
    if type(callee) is t.Closure or type(callee) is t.CoroutineClosure:
        what = "closure"
        kind = callables.closure_kind(callee)
        if kind is not None and kind > wanted:
            return errors.closure_kind_mismatch(def_span(infer.db, callee.def_id), kind, wanted)
    signature = callables.signature_of(infer, callee, [])
    expected = goal.args[1]
    if signature is None or type(expected) is not t.Tuple:
        return None
    found = infer.resolve(signature.inputs[0])
    if len(found.args) != len(expected.args):
        return errors.argument_count_mismatch(span, what, len(expected.args), len(found.args))
    if not infer.can_unify(found, expected):
        return errors.argument_type_mismatch(span, what, expected, found)
    return None


def _custom_message(infer: InferCtx, goal: TraitRef) -> str | None:
    """What the trait's `on_unimplemented` attribute says, with its parameters filled in."""
    attributes = attrs(infer.db, goal.def_id)
    params = generics_of(infer.db, goal.def_id).params
    values = {param.name: str(arg) for param, arg in zip(params, goal.args)}
    values |= dict.fromkeys(("This", "Trait"), goal.def_id.name)
    for name in ("diagnostic::on_unimplemented", "rustc_on_unimplemented"):
        for item in attributes.items(name):
            if item.name == "message" and isinstance(item.value, str):
                return re.sub(r"\{(\w+)\}", lambda hole: values.get(hole[1], hole[0]), item.value)
    return None


def ambiguities(infer: InferCtx, undecided: list[Obligation]) -> None:
    """Reports one; the others mostly wait for the same variable."""
    sized = infer.search.tables.sized

    def weakness(obligation: Obligation) -> int:
        goal = unbind(obligation.predicate)
        if type(goal) is TraitRef:
            return int(goal.def_id is sized)
        return 0 if type(goal) is ProjectionPredicate else 2

    obligation = min(undecided, key=weakness)
    if not infer.resolve(obligation.predicate).flags & HAS_ERROR:
        infer.db.emit(_describe_ambiguity(infer, obligation))


def _describe_ambiguity(infer: InferCtx, obligation: Obligation) -> Diagnostic:
    goal = unbind(infer.resolve(obligation.predicate))
    span, item = obligation.cause.span, obligation.cause.item
    if not goal.flags & HAS_TY_INFER:  # only a cycle leaves such a goal undecided
        return errors.overflow(span, goal, infer.search.tables.depth_limit)
    if type(goal) is ProjectionPredicate:
        return errors.annotations_needed("E0284", span, goal)
    if type(goal) is not TraitRef or goal.def_id is infer.search.tables.sized:
        origins = [infer.origins.get(variable.head) for variable in variables_in(goal)]
        return errors.annotations_needed("E0282", next(filter(None, origins), span), None)
    if item is not None and item.parent is goal.def_id and type(goal.self_ty) is t.TyVar:
        declared = counterpart(infer.db, item, goal.def_id)
        if declared is not None and not declared.has_self:
            return errors.trait_item_without_impl(span, item)
    return errors.annotations_needed("E0283", span, goal)
