"""The checks on a user's THIR: patterns cover what they must, and unsafe code is marked.

Invariant: MIR is built only for a body whose patterns have passed, so it may assume that some arm
of every `match` is taken.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.thir import errors, visit
from limonite.thir import nodes as thir
from limonite.thir.exhaustiveness import Matcher
from limonite.thir.queries import thir_body
from limonite.thir.unsafety import check_unsafety
from limonite.traits.api import is_copy
from limonite.ty import types as t


@query
def check_body(db: Db, owner: DefId) -> bool:
    """Checks `owner` with its closures and inline constants. Gives whether MIR can be built."""
    bodies = [thir_body(db, each) for each in (owner, *hir_queries.body(db, owner).nested)]
    errors_before = db.sink.error_count
    matcher = Matcher(db, owner)
    for body in bodies:
        if body is None or body.has_errors:
            return False
        for node in visit.descendants(body):
            _check_node(matcher, node)
    patterns_pass = db.sink.error_count == errors_before
    check_unsafety(db, owner)
    return patterns_pass


def _check_node(matcher: Matcher, node: thir.Node) -> None:
    if type(node) is thir.Match:
        _check_match(matcher, node)
    elif type(node) is thir.Let and node.otherwise is None:
        valid = node.init is None or _holds_valid_data(node.init)
        _check_irrefutable(matcher, node.pat, valid, "a `let` without `else`")
    elif type(node) is thir.Param and node.pat is not None:
        _check_irrefutable(matcher, node.pat, True, "a parameter")
    elif type(node) is thir.BindingPat and node.subpattern is not None:
        _check_bindings_within(matcher, node, node.subpattern)


def _check_match(matcher: Matcher, node: thir.Match) -> None:
    if node.source is hir.MatchSource.FOR and len(node.arms) == 2:
        some = node.arms[1].pat
        if type(some) is thir.FieldsPat:
            _check_irrefutable(matcher, some.fields[0][1], True, "a `for` loop")
    elif node.source is hir.MatchSource.MATCH:
        scrutinee = node.scrutinee
        patterns = [arm.pat for arm in node.arms if arm.guard is None]
        missing = matcher.uncovered(scrutinee.ty, _holds_valid_data(scrutinee), patterns)
        if missing:
            found = errors.not_exhaustive(scrutinee.span, scrutinee.ty, missing)
            if len(patterns) < len(node.arms):
                found.note("an arm with a guard does not count")
            matcher.db.emit(found)


def _check_irrefutable(matcher: Matcher, pattern: thir.Pat, valid: bool, position: str) -> None:
    if type(pattern) is thir.BindingPat and pattern.subpattern is None:
        return
    missing = matcher.uncovered(pattern.ty, valid, [pattern])
    if missing:
        matcher.db.emit(errors.refutable(pattern.span, pattern.ty, position, missing))


def _holds_valid_data(place: thir.Expr) -> bool:
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
        if type(place.ty) is t.Adt and place.ty.def_id.kind is DefKind.UNION:
            return False
    return type(place) is not thir.Deref


def _check_bindings_within(matcher: Matcher, whole: thir.BindingPat, part: thir.Pat) -> None:
    """In `whole @ part`, the bindings overlap, so they must be able to exist together."""
    db = matcher.db

    def moves(binding: thir.BindingPat) -> bool:
        return not binding.by_ref and not is_copy(db, matcher.env, binding.ty)

    for inner in visit.descendants(part):
        if type(inner) is not thir.BindingPat:
            continue
        if inner.by_ref and moves(whole):
            db.emit(errors.moved_and_borrowed(whole.span, whole.name, inner.span))
        elif whole.by_ref and moves(inner):
            db.emit(errors.borrowed_and_moved(whole.span, whole.name, inner.span))
        elif whole.by_ref and inner.by_ref and hir.ByRef.MUT in (whole.by_ref, inner.by_ref):
            db.emit(errors.borrowed_twice(whole.span, whole.name, inner.span))
