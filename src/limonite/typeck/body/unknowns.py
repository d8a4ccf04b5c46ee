"""Reporting that inference left a type open, at the place where it is easiest to write it.

Invariant: one body gets one such error; what else is open mostly waits for the same type.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import children, find_all
from limonite.query import Db
from limonite.traits.errors import Unknown
from limonite.traits.fulfill import Obligation
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import ProjectionPredicate, TraitRef, unbind
from limonite.ty.queries import generics_of
from limonite.ty.regions import Region
from limonite.ty.term import HAS_TY_INFER, Term
from limonite.typeck.body import errors
from limonite.typeck.body.context import BodyContext

# How hard each remedy is for the reader, beyond the size of the type to write.
_TURBOFISH = 10
_VARIANT_TURBOFISH = 15
_CLOSURE_RETURN = 20
_IN_MACRO = 10_000
_TYPE_COSTS = {t.Closure: 1000, t.FnDef: 150, t.FnPtr: 30, t.TyVar: 0, t.IntVar: 0, t.FloatVar: 0}
_CONSTRUCTOR_COSTS = {t.Adt: 5, t.Tuple: 5, t.Ref: 2}


def describe_unknown(
    cx: BodyContext, unknown: Term, span: Span, code: Unknown = Unknown.TYPE
) -> Diagnostic:
    remedies = _Remedies(cx, unknown)
    remedies.visit(cx.body)
    if not remedies.found:
        return errors.annotations_needed(code, span, "")
    _, best, advice = min(remedies.found, key=lambda remedy: remedy[0])
    return errors.annotations_needed(code, best, advice)


def describe_undecided(cx: BodyContext, undecided: list[Obligation]) -> Diagnostic | None:
    """None if no goal waits for a variable, or one that does not may be why they do."""
    resolve = cx.infer.resolve
    waiting = [each for each in undecided if resolve(each.predicate).flags & HAS_TY_INFER]
    if not waiting or any(_is_undecidable(cx, each) for each in undecided):
        return None
    obligation = min(waiting, key=lambda each: _weakness(cx, each))
    obligation = _operator_around(cx, obligation, waiting) or obligation
    span, item = obligation.cause.span, obligation.cause.item
    goal = unbind(resolve(obligation.predicate))
    unknown = next(arg for arg in goal.args if arg.flags & HAS_TY_INFER)
    if _weakness(cx, obligation)[0] or _was_open_earlier(cx, unknown, obligation):
        variable = _first_variable(unknown)
        return describe_unknown(
            cx, variable, span, Unknown.TYPE if isinstance(variable, t.Ty) else Unknown.VALUE
        )
    if item is not None and item.parent is goal.head and type(goal.args[0]) is t.TyVar:
        if _is_bare_trait_path(cx, obligation.cause.node):
            return errors.trait_item_without_impl(span, item)
    if unknown in [resolve(hidden) for _, hidden in cx.infer.hidden_types]:
        is_written = any(unknown in walk(resolve(args)) for args in _all_arguments(cx))
        return describe_unknown(cx, unknown, span, Unknown.TYPE if is_written else Unknown.IMPL)
    is_projection = any(
        type(other) is ProjectionPredicate and goal.head in (other.def_id, other.def_id.parent)
        for other in [unbind(each.predicate) for each in waiting if each.cause.span == span]
    )
    diagnostic = describe_unknown(
        cx, unknown, span, Unknown.VALUE if is_projection else Unknown.IMPL
    )
    if goal.head.name == "FromIterator":
        diagnostic.help("say which collection to make, as in `.collect::<Vec<_>>()`")
    return diagnostic.note(f"it is needed to decide `{goal}`", span)


def _is_undecidable(cx: BodyContext, obligation: Obligation) -> bool:
    goal = cx.infer.resolve(obligation.predicate)
    return type(goal) is TraitRef and not goal.flags & HAS_TY_INFER


def _all_arguments(cx: BodyContext) -> list[Term]:
    return [arg for args in cx.results.node_args.values() for arg in args]


def _operator_around(
    cx: BodyContext, inner: Obligation, waiting: list[Obligation]
) -> Obligation | None:
    """In `a * b.into()`, what leaves the type open is that `*` takes several."""
    at = inner.cause.span
    for node in cx.postponed.operators:
        if type(node) is hir.Binary and node.right.span.lo <= at.lo < node.right.span.hi:
            return next((each for each in waiting if each.cause.span == node.op_span), None)
    return None


def _first_variable(term: Term) -> Term:
    return next(part for part in walk(term, HAS_TY_INFER) if not part.args)


def _weakness(cx: BodyContext, obligation: Obligation) -> tuple[bool, bool, bool]:
    goal = unbind(obligation.predicate)
    is_telling = type(goal) in (TraitRef, ProjectionPredicate)
    is_telling = is_telling and goal.head is not cx.infer.search.tables.sized
    cause = obligation.cause
    is_hidden = goal.args[0] in [cx.infer.resolve(hidden) for _, hidden in cx.infer.hidden_types]
    return not is_telling, is_hidden and cause.item is None, cause.span.ctxt.expansion is not None


def _was_open_earlier(cx: BodyContext, unknown: Term, obligation: Obligation) -> bool:
    """Whether the unknown came from elsewhere, inside another type, before this goal arose."""
    unknown = _first_variable(unknown)
    span, origin = obligation.cause.span, cx.infer.origins.get(unknown.head)
    if origin is None or (obligation.parent is None and origin.hi > span.lo):
        return False
    for ty in cx.types.values():
        ty = cx.infer.resolve(ty)
        if type(ty) in (t.Adt, t.Tuple, t.Array) and unknown in walk(ty, HAS_TY_INFER):
            return True
    return False


def _is_bare_trait_path(cx: BodyContext, node: int | None) -> bool:
    paths = [each.path for each in find_all(cx.body, hir.PathExpr) if each.id == node]
    return any(isinstance(path, hir.Path) and path.qself is None for path in paths)


def _cost(db: Db, term: Term) -> int:
    if isinstance(term, Region):
        return 0
    if isinstance(term, t.Const):
        return 3
    if type(term) not in _CONSTRUCTOR_COSTS:
        return _TYPE_COSTS.get(type(term), 1)
    written = term.args
    if type(term) is t.Adt:
        params = generics_of(db, term.def_id).params
        written = tuple([arg for arg, param in zip(written, params) if not param.has_default])
    return _CONSTRUCTOR_COSTS[type(term)] + sum([_cost(db, arg) for arg in written])


class _Remedies:
    """The annotations that would settle `unknown`. Of two that cost alike, the earlier wins."""

    def __init__(self, cx: BodyContext, unknown: Term) -> None:
        self.cx = cx
        self.unknown = unknown
        self.found: list[tuple[int, Span, str]] = []

    def visit(self, node: hir.Node) -> None:
        inner = children(node)
        for child in [*inner[1:], inner[0]] if type(node) is hir.Call else inner:
            self.visit(child)
        if type(node) is hir.LetStmt and node.source is hir.LetSource.WRITTEN:
            if (ty := self._type_of(node)) is not None:
                self._offer_annotation(node.pat, ty)
        elif type(node) is hir.Param:
            if (ty := self._type_of(node)) is not None:
                self._offer_annotation(node.pat, ty)
        elif type(node) is hir.Closure and not node.is_coroutine and node.decl.output is None:
            if (ty := self._type_of(node.body)) is not None:
                cost = (
                    _CLOSURE_RETURN
                    + _cost(self.cx.db, ty)
                    + _TURBOFISH * (type(node.body) is not hir.Block)
                )
                self._offer(cost, node.header_span, f"give this closure a return type: `-> {ty}`")
        elif type(node) is hir.MethodCall:
            self._generic_arguments(node, node.segment.span)
        elif type(node) is hir.PathExpr or type(node) is hir.StructExpr:
            self._generic_arguments(node, node.path.span)

    def _holds_unknown(self, term: Term) -> bool:
        if type(term) in (t.Closure, t.FnDef, t.Coroutine, t.CoroutineClosure, t.Opaque):
            return False  # such a type cannot be written
        return term is self.unknown or any([self._holds_unknown(arg) for arg in term.args])

    def _type_of(self, node: hir.Numbered) -> t.Ty | None:
        ty = self.cx.infer.resolve(self.cx.types.get(node.id, t.UNIT))
        return ty if self._holds_unknown(ty) else None

    def _generic_arguments(self, node: hir.Expr, span: Span) -> None:
        results = self.cx.results
        args = self.cx.infer.resolve_all(results.node_args.get(node.id, ()))
        item = results.resolutions.get(node.id)
        if isinstance(node, hir.PathExpr | hir.StructExpr) and isinstance(node.path, hir.Path):
            item = item or (node.path.res if isinstance(node.path.res, DefId) else None)
        if item is None:
            return
        generics = generics_of(self.cx.db, item)
        groups = [args[generics.parent_count :]]
        if type(node) is not hir.MethodCall:
            groups.append(args[generics.has_self : generics.parent_count])
        is_variant = DefKind.VARIANT in (item.kind, item.container.kind)
        for group in groups:
            if any(self._holds_unknown(arg) for arg in group):
                cost = _VARIANT_TURBOFISH if is_variant else _TURBOFISH
                cost += sum(_cost(self.cx.db, arg) for arg in group)
                written = ", ".join(str(arg) for arg in group if not isinstance(arg, Region))
                self._offer(cost, span, f"write the generic arguments, as in `::<{written}>`")

    def _offer_annotation(self, pat: hir.Pat, ty: t.Ty) -> None:
        advice = "give this a type"
        if type(ty) is not t.TyVar:
            advice += f": `{ty}`, with something for each `_`"
        self._offer(_cost(self.cx.db, ty), pat.span, advice)

    def _offer(self, cost: int, span: Span, advice: str) -> None:
        cost += len(self.found) + (_IN_MACRO if span.ctxt.expansion is not None else 0)
        self.found.append((cost, span, advice))
