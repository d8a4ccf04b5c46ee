"""Turning goals that failed, or stayed undecided, into diagnostics.

Invariant: a failure is reported from its leaf, the innermost goal that had just one way to be
proved and failed. The solver keeps no proof, so the way there is found again here.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from limonite.base.diagnostics import Diagnostic, FatalError
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir.queries import attrs
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits import (
    dyn_compat,
    errors,
    impls,
    normalize,
    opaque,
    project,
    select,
    solver,
    unimplemented,
    well_formed,
)
from limonite.traits.builtin import callables
from limonite.traits.builtin.auto import captured_variables, held_across_awaits
from limonite.traits.candidates import AMBIGUOUS, Match
from limonite.traits.canonical import variables_in
from limonite.traits.elaborate import elaborate
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import (
    Clause,
    DynCompatible,
    ProjectionPredicate,
    TraitRef,
    WellFormed,
    unbind,
)
from limonite.ty.queries import (
    counterpart,
    generics_of,
    own_predicates,
    predicate_spans,
    trait_def,
)
from limonite.ty.term import HAS_ERROR, HAS_TY_INFER, Binder, Term

if TYPE_CHECKING:
    from limonite.traits.fulfill import Obligation

# Adds helps to a failure's diagnostic, given the obligation and the innermost goal that failed.
Adviser = Callable[[Diagnostic, "Obligation", Clause], None]

_STEPS_SHOWN = 4
_CLOSURES = (t.Closure, t.CoroutineClosure)


def overflow(infer: InferCtx, goal: Term, span: Span | None) -> FatalError:
    return infer.db.sink.fatal(errors.overflow(span, goal, infer.search.tables.depth_limit))


def failures(infer: InferCtx, failed: list[Obligation], advise: Adviser | None) -> None:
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
        if span.is_desugaring("for"):  # its several calls fail alike
            span = span.with_ctxt(span.ctxt.parent)
        diagnostic = _describe(infer, path, span)
        for step in _telling_steps(infer.db, path)[:_STEPS_SHOWN]:
            diagnostic.note(f"needed for `{step}`")
        _note_cause(infer.db, diagnostic, obligation)
        if advise is not None:
            advise(diagnostic, obligation, leaf)
        infer.db.emit(diagnostic)


def _telling_steps(db: Db, path: list[Clause]) -> list[TraitRef]:
    """From the leaf outwards, without the parts that the user neither wrote nor can name."""
    steps = [step for step in path if type(step) is TraitRef and step is not path[-1]]
    telling = steps[:1]
    for outer, step in pairwise(steps):
        holder, ty = outer.self_ty, step.self_ty
        if type(ty) is t.Tuple and type(holder) in (*_CLOSURES, t.Coroutine):
            continue  # its captures
        if type(holder) is t.Adt and holder.def_id.crate in db.stored_crates:
            if trait_def(db, step.def_id).is_auto and ty not in walk(holder):
                continue
        telling.append(step)
    return telling[::-1]


def describe_unproved(infer: InferCtx, goal: Clause, span: Span) -> Diagnostic | None:
    """For a goal without variables. None if it holds."""
    left = solver.solve_all(infer, [goal])
    if left is None:
        return _describe(infer, _path_to_leaf(infer, goal), span)
    return describe_undecidable(infer, left[0], span) if left else None


def _note_cause(db: Db, diagnostic: Diagnostic, obligation: Obligation) -> None:
    cause = obligation.cause
    is_hidden = any(cause.span.is_desugaring(name) for name in ("format_args", "?", "for"))
    if cause.item is not None and not is_hidden:
        span = _bound_span(db, cause.item, obligation.root.written) or def_span(db, cause.item)
        diagnostic.note(f"required by a bound of `{cause.item.name or cause.item}`", span)
    if cause.note is not None:
        diagnostic.note(cause.note)


def _bound_span(db: Db, item: DefId | None, bound: Clause | None) -> Span | None:
    while item is not None:
        for clause, span in zip(own_predicates(db, item), predicate_spans(db, item)):
            if clause is bound:
                return span
        item = generics_of(db, item).parent
    return None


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
        current = first_failing(infer, nested_goals(infer, current))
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
        if first_failing(infer, [trait_ref]) is None and type(goal.self_ty) in callables.CALLABLES:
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
    for impl in impls.relevant_impls(infer.db, infer.env.view, goal.def_id, goal.self_ty):
        if (match := select.match_impl(infer, impl, goal)) is not None:
            mark = infer.snapshot()
            if impls.instantiate_match(infer, match, []) is not None:
                unifying.append(match)
            infer.rollback(mark)
    return unifying[0] if len(unifying) == 1 else None


def first_failing(infer: InferCtx, goals: list[Clause]) -> Clause | None:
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
        found = infer.resolve(value) if isinstance(value, t.Ty) else None
        infer.rollback(mark)
        if found is None:  # it has no value at all
            return unimplemented.describe(db, project.trait_ref_of(infer, leaf.alias), span)
        return errors.projection_mismatch(span, leaf.alias, leaf.term, found)
    if type(leaf) is not TraitRef:
        return errors.type_mismatch(span, leaf.args[-1], leaf.args[0])
    if (found_in_future := _describe_future(db, path, span)) is not None:
        return found_in_future
    if trait_def(db, leaf.def_id).lang == "async_fn_kind_helper":
        closures = [step.args[0] for step in map(unbind, path) if type(step.args[0]) in _CLOSURES]
        kinds = [t.CLOSURE_KINDS[arg] for arg in leaf.args if isinstance(arg, t.Ty)]
        return errors.closure_kind_mismatch(
            def_span(db, closures[-1].head) if closures else span, *kinds
        )
    return _describe_call(infer, leaf, span) or unimplemented.describe(db, leaf, span)


def _describe_future(db: Db, path: list[Clause], span: Span) -> Diagnostic | None:
    """For a future that cannot go to another thread because of what it holds."""
    goals = [step for step in path if type(step) is TraitRef]
    futures = [goal.self_ty for goal in goals if type(goal.self_ty) is t.Coroutine]
    captures = {future.upvars_ty for future in futures}  # their tuple is not the user's
    goals = [goal for goal in goals if goal.self_ty not in captures]
    for goal, held in reversed(list(pairwise(goals))):
        if type(goal.self_ty) is t.Coroutine:
            if attrs(db, goal.def_id).text("rustc_diagnostic_item") not in ("Send", "Sync"):
                return None
            future = goal.self_ty
            if future.def_id.crate != db.local_crate:
                return None
            diagnostic = errors.not_auto_in_coroutine(span, goal, goals[-1])
            for ty, declared in held_across_awaits(db, future.def_id):
                if ty is held.self_ty:
                    return diagnostic.note("this value is kept across an `.await`", declared)
            for ty, used in captured_variables(db, future.def_id):
                if ty is held.self_ty:
                    return diagnostic.note("this future captures it here", used)
            return None
    return None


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
        if callee in walk(goal.args[1]):
            return errors.closure_takes_itself(def_span(infer.db, callee.def_id))
    signature = callables.signature_of(infer, callee, [])
    expected = goal.args[1]
    if signature is None or type(expected) is not t.Tuple:
        return None
    found = infer.resolve(signature.inputs[0])
    if len(found.args) != len(expected.args):
        return errors.argument_count_mismatch(span, what, len(expected.args), len(found.args))
    if not infer.can_unify(found, expected):
        return errors.argument_type_mismatch(span, what, expected, found)
    if type(callee) is t.CoroutineClosure and lang in callables.FN_KINDS:
        return errors.async_closure_lends(def_span(infer.db, callee.def_id), goal.def_id)
    return None


def ambiguities(infer: InferCtx, undecided: list[Obligation], tainted: bool) -> None:
    """Reports one; the others mostly wait for the same variable."""
    sized = infer.search.tables.sized

    def weakness(obligation: Obligation) -> int:
        goal = unbind(obligation.predicate)
        if type(goal) is TraitRef:
            is_known = not infer.resolve(goal).flags & HAS_TY_INFER
            return -1 if is_known else int(goal.def_id is sized)
        return 0 if type(goal) is ProjectionPredicate else 2

    obligation = min(undecided, key=weakness)
    diagnostic = _describe_ambiguity(infer, obligation)
    if tainted or infer.resolve(obligation.predicate).flags & HAS_ERROR:
        infer.db.delay_error(diagnostic)
    else:
        infer.db.emit(diagnostic)


def describe_undecidable(infer: InferCtx, clause: Clause, span: Span) -> Diagnostic:
    """For a goal that is undecided though it has no type variable."""
    goal = infer.resolve(infer.instantiate(clause) if isinstance(clause, Binder) else clause)
    if type(goal) is TraitRef and opaque.is_unfinished(infer, goal.self_ty):
        return errors.own_hidden_type(span, goal)
    subjects: list[Term] = [goal]
    if type(goal) is ProjectionPredicate:
        subjects = [goal.alias, project.trait_ref_of(infer, goal.alias)]
    for subject in subjects:
        clauses = select.env_clauses(infer.db, infer.env).get(subject.head, [])
        if select.choose_where_clause(infer, clauses, subject.args) is AMBIGUOUS:
            code = errors.Unknown.IMPL if type(goal) is TraitRef else errors.Unknown.VALUE
            return errors.several_bounds_apply(span, goal, code)
    return errors.overflow(span, goal, infer.search.tables.depth_limit)  # it needs itself


def _describe_ambiguity(infer: InferCtx, obligation: Obligation) -> Diagnostic:
    goal = unbind(infer.resolve(obligation.predicate))
    span, item = obligation.cause.span, obligation.cause.item
    if not goal.flags & HAS_TY_INFER:
        return describe_undecidable(infer, obligation.predicate, span)
    if type(goal) is ProjectionPredicate:
        return errors.annotations_needed(errors.Unknown.VALUE, span, goal)
    if type(goal) is not TraitRef or goal.def_id is infer.search.tables.sized:
        origins = [infer.origins.get(variable.head) for variable in variables_in(goal)]
        return errors.annotations_needed(
            errors.Unknown.TYPE, next(filter(None, origins), span), None
        )
    if item is not None and item.parent is goal.def_id and type(goal.self_ty) is t.TyVar:
        declared = counterpart(infer.db, item, goal.def_id)
        if declared is not None and not declared.has_self:
            return errors.trait_item_without_impl(span, item)
    return errors.annotations_needed(errors.Unknown.IMPL, span, goal)
