"""Uses of places that hold no value, and moves out of places that must keep theirs.

Invariant: the dataflow states only say that a place may be empty. The moves to blame are searched
for afterwards, so a correct body pays nothing for them.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.borrowck import advice, errors, naming, overlap
from limonite.borrowck.accesses import Access, Action
from limonite.borrowck.context import Checker
from limonite.borrowck.points import Point
from limonite.mir import dataflow
from limonite.mir import nodes as mir
from limonite.mir.move_paths import MovePath
from limonite.mir.types import place_type, projected_type
from limonite.ty import types as t

_NEED_NO_VALUE = frozenset({Action.MENTION, Action.ACTIVATE, Action.REPLACE, Action.DROP})
_BORROWS = (Action.SHARED_BORROW, Action.RESERVE, Action.MUT_BORROW, Action.UNIQUE_BORROW)


def check_initialised(cx: Checker, access: Access) -> None:
    place = access.place
    root = cx.init.paths.roots.get(place.local)
    if root is None or access.action in _NEED_NO_VALUE:
        return
    if access.action is Action.ASSIGN and not place.projection:
        return
    if not cx.init.maybe_empty(access.point) & root.mask:
        return
    if access.action is Action.ASSIGN:
        _check_assignable(cx, access)
    else:
        _require_value(cx, access, place, with_parts=access.action is not Action.INSPECT)


def _require_value(cx: Checker, access: Access, place: mir.Place, with_parts: bool) -> None:
    empty = cx.init.maybe_empty(access.point)
    closest, rest = cx.init.paths.closest(place)
    wanted = closest.bit
    if with_parts and not rest:
        wanted = closest.mask
    elif with_parts and len(rest) == 1 and type(part := rest[0]) is mir.Subslice:
        for index, element in closest.children.items():
            if isinstance(index, int) and part.start <= index < part.end:
                wanted |= element.mask
    if empty & closest.bit:
        _report_empty(cx, access, place, closest)
    elif empty & wanted:
        _report_empty(cx, access, place, cx.init.paths.all[dataflow.members(empty & wanted)[0]])


def _check_assignable(cx: Checker, access: Access) -> None:
    """A part can be assigned only while the whole exists."""
    place = access.place
    steps = overlap.steps_with_types(cx.body, place)
    for length in reversed(range(len(steps))):
        ty, step = steps[length]
        base = mir.Place(place.local, place.projection[:length])
        if type(step) is mir.Deref or overlap.has_destructor(cx.db, ty):
            _require_value(cx, access, base, with_parts=type(step) is not mir.Deref)
            return
        if type(step) is mir.Field and isinstance(ty, t.Adt | t.Tuple):
            whole, rest = cx.init.paths.closest(base)
            if cx.init.maybe_empty(access.point) & whole.bit and mir.DEREF not in rest:
                # Writing a field makes a union that was moved out of whole again.
                if not (overlap.is_union(ty) and not rest and _moves_before(cx, access, whole)):
                    _report_empty(cx, access, base, whole)
                return


def _report_empty(cx: Checker, access: Access, used: mir.Place, path: MovePath) -> None:
    site = naming.site_of(cx, access.point, access.place)
    verb = "borrowed" if access.action in _BORROWS else "used"
    if access.action is Action.ASSIGN:
        verb = "assigned in part"
    moves = _moves_before(cx, access, path)
    if not moves:
        key: object = ("uninitialised", used.local)
        if key not in cx.errors:
            if access.action is Action.FAKE_READ and site.inside_closure is not None:
                site = naming.Site(site.inside_closure)
            variable = naming.quoted(cx, mir.Place(used.local))
            maybe = cx.init.may_have_been_assigned(used.local, access.point)
            declared = cx.body.locals[used.local].span
            cx.errors[key] = errors.uninitialised(site, variable, verb, maybe, declared)
        return
    # Of the uses that the same moves spoil, the first stands, unless a later one is not its prefix.
    key = frozenset([move for move, _ in moves])
    earlier = cx.blamed_uses.get(key)
    if earlier is not None and overlap.is_prefix(used, earlier):
        return
    cx.blamed_uses[key] = used
    moved = moves[0][0].place
    is_partial = len(moved.projection) > len(used.projection)
    name = naming.quoted(cx, used if is_partial else moved)
    ty = place_type(cx.body, moved)
    sites = [(naming.site_of(cx, move.point, move.place), in_loop) for move, in_loop in moves]
    error = cx.errors[key] = errors.use_after_move(site, name, verb, is_partial, ty, sites)
    advice.avoid_move(cx, error, sites[0][0], ty)


def _moves_before(cx: Checker, use: Access, path: MovePath) -> list[tuple[Access, bool]]:
    """The moves that may have left `path` empty, each with whether it is in an earlier iteration.

    Those of earlier iterations count only if nothing else explains the error.
    """
    points = cx.points
    ranks = {block: rank for rank, block in enumerate(points.graph.order)}
    found: list[tuple[Access, bool]] = []
    seen: set[Point] = set()
    pending: list[Point] = []
    around_loops: list[Point] = []

    def step_back(point: Point) -> None:
        for earlier in points.before(point):
            is_back_edge = (ranks[points.block_of[earlier]], earlier) >= (
                ranks[points.block_of[point]],
                point,
            )
            (around_loops if is_back_edge else pending).append(earlier)

    def search(in_loop: bool) -> None:
        while pending:
            point = pending.pop()
            if point not in seen:
                seen.add(point)
                move, is_settled = _effect_on(cx, point, path)
                if move is not None:
                    found.append((move, in_loop))
                elif not is_settled:
                    step_back(point)

    step_back(use.point)
    search(in_loop=False)
    never_assigned = not cx.init.may_have_been_assigned(path.place.local, use.point)
    reached_start = path.place.local > cx.body.arg_count and _is_unassigned_on(cx, seen, path)
    while around_loops and not (found or never_assigned or reached_start):
        pending += around_loops
        around_loops.clear()
        search(in_loop=True)
    return found


def _is_unassigned_on(cx: Checker, seen: set[Point], path: MovePath) -> bool:
    """Whether the search got back to the body's start without meeting an assignment."""
    return 0 in seen and not _effect_on(cx, 0, path)[1]


def _effect_on(cx: Checker, point: Point, path: MovePath) -> tuple[Access | None, bool]:
    """The move at `point` that empties `path`, and whether the point decides its state at all."""
    node = cx.points.nodes[point]
    if type(node) is mir.StorageLive or type(node) is mir.StorageDead:
        return None, node.local == path.place.local
    changes = [
        access
        for access in cx.accesses.at(point)
        if any(each.mask & path.bit for each in cx.init.changed_by(access))
    ]
    if changes and changes[-1].action is Action.MOVE:
        return changes[0], True
    # A drop leaves its place empty, but what the user must hear of is the move before it.
    return None, bool(changes) and type(node) is not mir.Drop


# Moves that are not allowed


def check_movable(cx: Checker, access: Access) -> None:
    place = access.place
    for length, (ty, step) in enumerate(overlap.steps_with_types(cx.body, place)):
        is_borrowed = type(step) is mir.Deref and type(ty) is not t.Adt
        by_index = type(ty) is t.Slice or type(step) is mir.Index
        if is_borrowed or by_index or overlap.has_destructor(cx.db, ty):
            _report_unmovable(cx, access, length)
            break


def _report_unmovable(cx: Checker, access: Access, length: int) -> None:
    """The variables of one pattern that move out of the same place share an error."""
    site, matched = naming.site_of(cx, access.point, access.place), _matched_span(cx, access)
    span, ty = matched or site.span, place_type(cx.body, access.place)
    key = ("unmovable", span, access.place.projection[:length])
    if key not in cx.errors:
        cx.errors[key] = _unmovable(cx, access, span, length)
        if matched is None:
            advice.avoid_move(cx, cx.errors[key], site, ty)
        elif length + 1 < len(access.place.projection) or mir.DEREF not in access.place.projection:
            advice.match_by_reference(cx, cx.errors[key], matched)
    if span != access.span:
        cx.errors[key].label(access.span, f"moves a `{ty}`")


def _unmovable(cx: Checker, access: Access, span: Span, length: int) -> Diagnostic:
    """`length` is that of the part of the place that cannot be taken apart."""
    place = access.place
    ty, step = overlap.steps_with_types(cx.body, place)[length]
    name, moved = naming.quoted(cx, place), place_type(cx.body, place)
    if overlap.has_destructor(cx.db, ty):
        return errors.move_out_of_destructor(span, ty, moved)
    if type(step) is not mir.Deref:
        return errors.move_out_of_sequence(span, ty, moved)
    kind = cx.body.locals[place.local].kind
    target = projected_type(ty, step)
    if kind is mir.LocalKind.STATIC_REF:
        where = "part of a static" if len(place.projection) > 1 else "a static"
    elif kind is mir.LocalKind.GUARD_REF:
        where = "only lent to the match guard"
    elif isinstance(target, t.Array | t.Slice):
        return errors.move_out_of_sequence(span, target, moved)
    elif isinstance(target, naming.CLOSURE_TYPES):
        where = "captured by a closure that may be called again"
    elif (source := naming.overloaded_source(cx, place.local)) is not None and not length:
        where = f"only lent by `{source[0]}`"
    else:
        where = f"behind {errors.pointer_noun(ty)}"
    return errors.move_out_of_borrow(span, name, where, moved)


def _matched_span(cx: Checker, access: Access) -> Span | None:
    """If the move binds a variable of a pattern, the span of what the pattern is matched to."""
    nodes = cx.points.nodes
    if not advice.is_binding(cx, access.span):
        return None
    pending, seen = [access.point], {access.point}
    for point in pending:
        mention = nodes[point]
        if type(mention) is mir.PlaceMention and overlap.is_prefix(mention.place, access.place):
            return mention.span
        earlier = [each for each in cx.points.before(point) if each not in seen]
        seen.update(earlier)
        pending += earlier
    return None
