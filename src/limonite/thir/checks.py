"""The checks on a user's THIR: patterns cover what they must.

Invariant: MIR is built only for a body whose patterns have passed, so it may assume that some arm
of every `match` is taken.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.thir import errors, visit
from limonite.thir import nodes as thir
from limonite.thir.constructors import Splitter
from limonite.thir.exhaustiveness import takes_each_variant_once, uncovered, unreachable
from limonite.thir.queries import thir_body
from limonite.traits.api import is_copy
from limonite.ty import types as t
from limonite.ty.queries import adt_def

_WITH_PATTERNS = frozenset({thir.Match, thir.Let, thir.If, thir.Arm, thir.Param, thir.BindingPat})


@query
def check_body(db: Db, owner: DefId) -> bool:
    """Checks `owner` with its closures and inline constants. Gives whether MIR can be built."""
    bodies = [thir_body(db, each) for each in (owner, *hir_queries.body(db, owner).nested)]
    mark = db.error_mark()
    splitter = Splitter(db, owner)
    for body in bodies:
        if body is None or body.has_errors:
            return False
        for node in visit.descendants(body):
            if type(node) in _WITH_PATTERNS:
                _check_node(splitter, node)
    return not db.failed_since(mark)


def _check_node(splitter: Splitter, node: thir.Node) -> None:
    if type(node) is thir.Match:
        _check_match(splitter, node)
    elif type(node) is thir.Let and node.otherwise is None:
        _check_irrefutable(splitter, node.pat, "a `let` without `else`", node.init)
    elif type(node) is thir.Let and node.init is not None:
        _check_refutable(splitter, node.init, node.pat, node.span)
    elif type(node) is thir.If or type(node) is thir.Arm:
        condition = node.condition if isinstance(node, thir.If) else node.guard
        if type(condition) is thir.LetCondition:
            _check_refutable(splitter, condition.scrutinee, condition.pat, condition.span)
    elif type(node) is thir.Param and node.pat is not None:
        _check_irrefutable(splitter, node.pat, "a parameter")
    elif type(node) is thir.BindingPat and node.subpattern is not None:
        _check_bindings_within(splitter, node, node.subpattern)
    elif type(node) is thir.BindingPat:
        _check_binding_name(splitter.db, node)


def _check_match(splitter: Splitter, node: thir.Match) -> None:
    if node.source is hir.MatchSource.FOR and len(node.arms) == 2:
        some = node.arms[1].pat
        if type(some) is thir.FieldsPat:
            _check_irrefutable(splitter, some.fields[0][1], "a `for` loop")
    elif node.source is hir.MatchSource.MATCH and not takes_each_variant_once(splitter, node.arms):
        scrutinee = node.scrutinee
        patterns = [arm.pat for arm in node.arms if arm.guard is None]
        missing = uncovered(splitter, scrutinee.ty, _holds_valid_data(scrutinee), patterns)
        if missing:
            splitter.db.emit(errors.not_exhaustive(node, missing))
        _check_reachable(splitter, [(arm.pat, arm.guard is not None) for arm in node.arms])


def _check_reachable(splitter: Splitter, arms: list[tuple[thir.Pat, bool]]) -> None:
    for pattern in unreachable(splitter, arms[0][0].ty, arms) if arms else ():
        splitter.db.emit(errors.unreachable_pattern(pattern.span))


def _check_refutable(splitter: Splitter, scrutinee: thir.Expr, pat: thir.Pat, span: Span) -> None:
    _check_reachable(splitter, [(pat, False)])
    if not uncovered(splitter, pat.ty, _holds_valid_data(scrutinee), [pat]):
        splitter.db.emit(errors.irrefutable_let(span))


def _check_binding_name(db: Db, binding: thir.BindingPat) -> None:
    ty = binding.ty
    while type(ty) is t.Ref:
        ty = ty.pointee
    if binding.by_ref or binding.mutable or type(ty) is not t.Adt:
        return
    adt = adt_def(db, ty.def_id)
    for variant in adt.variants if adt.is_enum else ():
        if variant.name == binding.name and variant.ctor is not None and not variant.is_tuple:
            db.emit(errors.binding_with_variant_name(binding.span, ty.def_id.name, binding.name))


def _check_irrefutable(
    splitter: Splitter, pattern: thir.Pat, position: str, init: thir.Expr | None = None
) -> None:
    if type(pattern) is thir.BindingPat and pattern.subpattern is None:
        return
    missing = uncovered(splitter, pattern.ty, init is None or _holds_valid_data(init), [pattern])
    if missing:
        found = errors.refutable(pattern.span, pattern.ty, position, missing)
        if init is not None:
            errors.suggest_let_else(found, init.span)
        splitter.db.emit(found)
    _check_reachable(splitter, [(pattern, False)])


def _holds_valid_data(place: thir.Expr) -> bool:
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
        if type(place.ty) is t.Adt and place.ty.def_id.kind is DefKind.UNION:
            return False
    return type(place) is not thir.Deref


def _check_bindings_within(splitter: Splitter, whole: thir.BindingPat, part: thir.Pat) -> None:
    """In `whole @ part`, the bindings overlap, so they must be able to exist together."""
    db = splitter.db

    def moves(binding: thir.BindingPat) -> bool:
        return not binding.by_ref and not is_copy(db, splitter.env, binding.ty)

    for inner in visit.descendants(part):
        if type(inner) is not thir.BindingPat:
            continue
        if inner.by_ref and moves(whole):
            db.emit(errors.moved_and_borrowed(whole.span, whole.name, inner.span))
        elif whole.by_ref and moves(inner):
            db.emit(errors.borrowed_and_moved(whole.span, whole.name, inner.span))
        elif whole.by_ref and inner.by_ref and hir.ByRef.MUT in (whole.by_ref, inner.by_ref):
            db.emit(errors.borrowed_twice(whole.span, whole.name, inner.span))
