"""The end of inference: defaults for what is still open, and tables without variables.

Invariant: after `write_back`, a variable that was never inferred has been reported, or is
explained by an earlier error, and is replaced by the error type.
"""

from __future__ import annotations

from typing import Any

from limonite.base.operators import COMPARISONS
from limonite.hir import nodes as hir
from limonite.traits.errors import Unknown
from limonite.ty import types as t
from limonite.ty.fold import replace
from limonite.ty.regions import ERASED, Region
from limonite.ty.term import HAS_BOUND_VARS, HAS_INFER, T, Term, flags_of
from limonite.typeck.body import never_fallback, opaque
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.operators import SCALARS
from limonite.typeck.results import (
    Adjust,
    Adjustment,
    BodyTypes,
    Capture,
    Place,
    PlaceStep,
    UserArgs,
)


def apply_fallback(cx: BodyContext) -> None:
    """Integers become `i32`, floats `f64`, and what only ever diverges `!` (`()` before 2024)."""
    infer = cx.infer
    cx.pending.run()
    cx.report_unmet_bounds()
    tainted = cx.is_tainted()
    for variable in infer.unbound_variables():
        if type(variable) is t.IntVar:
            infer.unify(variable, t.I32)
        elif type(variable) is t.FloatVar:
            infer.unify(variable, t.F64)
        elif tainted and type(variable) is t.TyVar:
            infer.unify(variable, t.ERROR_TYPE)
    never = t.NEVER if cx.crate.edition >= 2024 else t.UNIT
    diverging: list[Term] = [infer.shallow(variable) for variable in cx.postponed.diverging]
    still_open: set[Term] = {variable for variable in diverging if type(variable) is t.TyVar}
    if still_open and not cx.trusted:
        never_fallback.check(cx, still_open)
    for variable in diverging:
        if type(infer.shallow(variable)) is t.TyVar:
            infer.unify(variable, never)
    cx.pending.run()


def settle_operators(cx: BodyContext) -> None:
    """An operator whose operands turned out to be primitive is built in after all."""
    results, resolve = cx.results, cx.infer.resolve
    for node in cx.postponed.operators:
        if type(node) is hir.Index:
            _settle_index(cx, node)
            continue
        if type(node) is hir.Binary:
            operands, borrowed = (node.left, node.right), 2 if node.op in COMPARISONS else 0
        else:
            assert isinstance(node, hir.AssignOp)
            operands, borrowed = (node.target, node.value), 1
        if all(type(resolve(cx.types[operand.id])) in SCALARS for operand in operands):
            del results.resolutions[node.id], results.node_args[node.id]
            for operand in operands[:borrowed]:
                results.adjustments[operand.id].pop()


def _settle_index(cx: BodyContext, node: hir.Index) -> None:
    results = cx.results
    sequence, index = cx.infer.resolve_all(results.node_args[node.id])
    if index is t.USIZE and type(sequence) in (t.Array, t.Slice):
        del results.resolutions[node.id], results.node_args[node.id]
        steps = results.adjustments[node.base.id]
        while steps.pop().kind is not Adjust.BORROW:
            pass


class _Finisher:
    def __init__(self, cx: BodyContext) -> None:
        self.cx = cx
        self.done: dict[Term, Any] = {}

    def term(self, term: T) -> T:
        if not term.flags & HAS_INFER:
            return term
        finished: T | None = self.done.get(term)
        if finished is None:
            finished = self.cx.infer.resolve(term)
            if finished.flags & HAS_INFER:
                finished = replace(finished, HAS_INFER, self._unknown)
            self.done[term] = finished
        return finished

    def terms(self, terms: tuple[T, ...]) -> tuple[T, ...]:
        return tuple([self.term(each) for each in terms]) if flags_of(terms) & HAS_INFER else terms

    def place(self, place: Place) -> Place:
        steps = [PlaceStep(s.kind, self.term(s.ty), s.field, s.variant) for s in place.steps]
        return Place(place.local, self.term(place.base_ty), tuple(steps))

    def _unknown(self, term: Term) -> Term | None:
        if term.args:
            return None
        if isinstance(term, Region):
            return ERASED
        cx = self.cx
        origins = [span for index, span in cx.infer.origins.items() if self._is(index, term)]
        code = Unknown.TYPE if isinstance(term, t.Ty) else Unknown.VALUE
        cx.report_unknown(term, origins[0] if origins else cx.body.value.span, code)
        return t.ERROR_TYPE if isinstance(term, t.Ty) else t.ERROR_CONST

    def _is(self, index: int, variable: Term) -> bool:
        return self.cx.infer.shallow(self.cx.infer.variables[index]) is variable


def write_back(cx: BodyContext) -> None:
    results = cx.results
    finish = _Finisher(cx)
    types = results.node_types
    for node, ty in types.items():
        if ty.flags & HAS_INFER:
            types[node] = finish.term(ty)
    for node, args in results.node_args.items():
        if args:
            results.node_args[node] = finish.terms(args)
    for table in (results.update_field_types, results.pattern_adjustments):
        for node, several in table.items():
            table[node] = finish.terms(several)
    _finish_adjustments(cx, finish)
    for node, path in results.offset_paths.items():
        results.offset_paths[node] = tuple([(finish.term(ty), v, f) for ty, v, f in path])
    results.transmutes = [(finish.term(a), finish.term(b), at) for a, b, at in results.transmutes]
    results.deferred_goals = [(finish.term(goal), at) for goal, at in results.deferred_goals]
    _finish_nested(cx, finish)
    _finish_annotations(cx.results, finish)
    _finish_hidden_types(cx, finish)
    results.has_errors = cx.has_error_type() or cx.is_tainted()
    if results.has_errors:
        cx.db.assert_reported(f"{cx.owner} has an error type")


def _finish_hidden_types(cx: BodyContext, finish: _Finisher) -> None:
    mark = cx.db.error_mark()
    higher_ranked = []
    for alias, hidden in cx.infer.hidden_types:
        assert isinstance(hidden, t.Ty)
        opaque.record_hidden_type(cx, finish.term(alias), finish.term(hidden))
        if finish.term(hidden).flags & HAS_BOUND_VARS:
            higher_ranked.append(finish.term(alias))
    if len(higher_ranked) > 1 and not cx.db.failed_since(mark):
        opaque.check_written_binders(cx, higher_ranked)


def _finish_adjustments(cx: BodyContext, finish: _Finisher) -> None:
    table = cx.results.adjustments
    for node, steps in list(table.items()):
        if not steps:
            del table[node]
        for position, step in enumerate(steps):
            if step.target.flags & HAS_INFER:
                target = finish.term(step.target)
                steps[position] = Adjustment(step.kind, target, step.mutable, step.two_phase)


def _finish_annotations(results: BodyTypes, finish: _Finisher) -> None:
    for node, ty in results.user_types.items():
        results.user_types[node] = finish.term(ty)
    for node, path in results.user_args.items():
        self_ty = None if path.self_ty is None else finish.term(path.self_ty)
        results.user_args[node] = UserArgs(path.def_id, finish.terms(path.args), self_ty)
    for closure, signature in results.user_signatures.items():
        results.user_signatures[closure] = finish.term(signature)


def _finish_nested(cx: BodyContext, finish: _Finisher) -> None:
    results = cx.results
    for definition, signature in results.signatures.items():
        results.signatures[definition] = finish.term(signature)
    for definition, ty in results.nested_types.items():
        results.nested_types[definition] = finish.term(ty)
    for definition, captures in results.captures.items():
        results.captures[definition] = tuple(
            [Capture(finish.place(c.place), c.mode, c.mutable, c.name, c.span) for c in captures]
        )
    for definition, reads in results.fake_reads.items():
        results.fake_reads[definition] = tuple([(finish.place(place), at) for place, at in reads])
