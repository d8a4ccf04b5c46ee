"""What each closure captures, how, and so which of the `Fn` traits it implements.

Invariant: closures are analysed innermost first, and otherwise in source order, so a closure's
captures are settled before those of any closure that can name it.
"""

from __future__ import annotations

from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.queries import adt_def, destructor
from limonite.ty.regions import ERASED, BoundRegion, Region
from limonite.ty.term import Binder
from limonite.typeck.body import closure, reborrows
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.uses import Use, UseFinder
from limonite.typeck.results import Capture, CaptureMode, Place, Step

_KIND_NEEDED = {
    CaptureMode.SHARED: t.ClosureKind.FN,
    CaptureMode.UNIQUE: t.ClosureKind.FN_MUT,
    CaptureMode.MUTABLE: t.ClosureKind.FN_MUT,
    CaptureMode.VALUE: t.ClosureKind.FN_ONCE,
}

ClosureType = t.Closure | t.CoroutineClosure | t.Coroutine


def analyse_closures(cx: BodyContext) -> None:
    closures = [node for node in cx.body.nested.values() if isinstance(node, hir.Closure)]
    if cx.postponed.reborrows:
        reborrows.take_back_idle(cx)
    for node in closures:
        ty = cx.results.nested_types.get(node.def_id)
        if isinstance(ty, ClosureType):
            _analyse(cx, node, ty)


def _analyse(cx: BodyContext, node: hir.Closure, ty: ClosureType) -> None:
    found = UseFinder(cx, node)
    uses = [_within_reach(cx, use) for use in found.uses]
    kind = max([_KIND_NEEDED[use.mode] for use in uses], default=t.ClosureKind.FN)
    by_move = node.by_move
    moved_params = _moved_parameters(cx, node)
    if node.kind is hir.ClosureKind.ASYNC_CLOSURE_BODY:
        by_move = _body_takes_captures(cx, node, uses)
    uses = moved_params + [_as_captured(cx, use, by_move) for use in uses]
    if cx.edition(node.span) < 2021:
        uses += [_whole_variable(cx, local, by_move, node) for local in node.upvars]
    captures = tuple([_capture(cx, use) for use in _minimal(uses)])
    cx.results.captures[node.def_id] = captures
    cx.results.fake_reads[node.def_id] = tuple(
        [
            (_safe_prefix(cx, Use(place, CaptureMode.SHARED, at)).place, at)
            for place, at in found.fake_reads
        ]
    )
    if not isinstance(ty, t.Coroutine) and type(cx.infer.shallow(ty.kind_ty)) is t.TyVar:
        cx.infer.unify(ty.kind_ty, t.CLOSURE_KIND_TYPES[kind])
    if isinstance(ty, t.CoroutineClosure):
        _settle_async_closure(cx, node, ty, captures)
    captured = t.Tuple(tuple([_captured_type(capture, ERASED) for capture in captures]))
    cx.demand_equal(ty.upvars_ty, captured, node.header_span)
    for finish_call in cx.postponed.calls.pop(node.def_id, ()):
        finish_call()


def used_parts(cx: BodyContext, node: hir.Closure) -> list[Use]:
    """What a closure or async block captures from edition 2021 on."""
    uses = [_within_reach(cx, use) for use in UseFinder(cx, node).uses]
    return _minimal([_as_captured(cx, use, node.by_move) for use in uses])


def _moved_parameters(cx: BodyContext, node: hir.Closure) -> list[Use]:
    """The coroutine of an async function or closure owns the arguments, even `Copy` ones."""
    moved = []
    if node.is_coroutine and isinstance(node.body, hir.Block):
        for statement in node.body.stmts:
            if type(statement) is hir.LetStmt and statement.source is hir.LetSource.ASYNC_PARAM:
                init = statement.init
                if type(init) is hir.PathExpr and type(init.path) is hir.Path:
                    meaning = init.path.res
                    if type(meaning) is hir.Local and meaning.id in node.upvars:
                        moved.append(_whole_variable(cx, meaning.id, True, node))
    return moved


def _body_takes_captures(cx: BodyContext, node: hir.Closure, uses: list[Use]) -> bool:
    """In an `async move` closure that can be called only once, the body moves them too."""
    parent = cx.body.nested[node.def_id.container]
    assert isinstance(parent, hir.Closure)
    if not parent.by_move:
        return False
    ty = cx.results.nested_types[parent.def_id]
    assert isinstance(ty, t.CoroutineClosure)
    if t.CLOSURE_KINDS.get(cx.infer.shallow(ty.kind_ty)) is t.ClosureKind.FN_ONCE:
        return True
    return any(use.mode is CaptureMode.VALUE and use.place.local in parent.upvars for use in uses)


def _whole_variable(cx: BodyContext, local: int, by_move: bool, node: hir.Closure) -> Use:
    place = Place(local, cx.infer.resolve(cx.locals.get(local, t.ERROR_TYPE)))
    return Use(place, CaptureMode.VALUE if by_move else CaptureMode.SHARED, node.header_span)


def _truncate(use: Use, length: int) -> Use:
    place = use.place
    if length >= len(place.steps):
        return use
    mode = use.mode
    if mode is CaptureMode.MUTABLE:
        # What is mutated lies behind a `&mut`, which need not itself be mutable.
        for index in range(length, len(place.steps)):
            pointer = place.ty_before(index)
            if place.steps[index].kind is Step.DEREF and type(pointer) is t.Ref and pointer.mutable:
                mode = CaptureMode.UNIQUE
    return Use(Place(place.local, place.base_ty, place.steps[:length]), mode, use.span)


def _safe_prefix(cx: BodyContext, use: Use) -> Use:
    """Capturing must not itself index, follow a raw pointer or read a union's field."""
    place = use.place
    for index, step in enumerate(place.steps):
        before = place.ty_before(index)
        is_union = type(before) is t.Adt and adt_def(cx.db, before.def_id).is_union
        if step.kind is Step.INDEX or type(before) is t.RawPtr or is_union:
            return _truncate(use, index)
    return use


def _within_reach(cx: BodyContext, use: Use) -> Use:
    """The part of a use that matters to the closure's kind, whatever its capture clause."""
    place = use.place
    if not place.steps:
        return use
    if use.mode is not CaptureMode.VALUE:
        for index in range(len(place.steps)):
            before = place.ty_before(index)
            if type(before) is t.RawPtr:  # writing through it does not change it
                use = Use(use.place, CaptureMode.SHARED, use.span)
            elif type(before) is t.Adt and adt_def(cx.db, before.def_id).repr.pack is not None:
                if place.steps[index].kind is Step.FIELD:  # it may be misaligned
                    use = _truncate(use, index)
    use = _safe_prefix(cx, use)
    place = use.place
    derefs = [index for index, step in enumerate(place.steps) if step.kind is Step.DEREF]
    if derefs and type(last := place.ty_before(derefs[-1])) is t.Ref and not last.mutable:
        return _truncate(use, derefs[-1] + 1)  # behind a shared reference, precision gains nothing
    return use


def _as_captured(cx: BodyContext, use: Use, by_move: bool) -> Use:
    if not by_move and use.mode is not CaptureMode.VALUE:
        return use
    place = use.place
    kinds = [step.kind for step in place.steps]
    use = Use(place, CaptureMode.VALUE, use.span)
    if Step.DEREF in kinds:
        use = _truncate(use, kinds.index(Step.DEREF))
    place = use.place
    if place.steps and not cx.is_copy(place.ty):
        for index in range(len(place.steps)):
            before = place.ty_before(index)
            if type(before) is t.Adt and destructor(cx.db, before.def_id) is not None:
                return _truncate(use, index)  # nothing can be moved out of it
    return use


def _path(place: Place) -> list[tuple[str, int, int]]:
    return [(step.kind, step.field, step.variant) for step in place.steps]


def _contains(outer: Place, inner: Place) -> bool:
    return outer.local == inner.local and _path(inner)[: len(outer.steps)] == _path(outer)


def _merge(outer: Use, inner: Use) -> Use:
    inner = _truncate(inner, len(outer.place.steps))
    return Use(outer.place, inner.mode, inner.span) if inner.mode > outer.mode else outer


def _minimal(uses: list[Use]) -> list[Use]:
    """One use for each place that is not within another; a variable's are in field order."""
    by_variable: dict[int, list[Use]] = {}
    for use in uses:
        kept = by_variable.setdefault(use.place.local, [])
        for position, earlier in enumerate(kept):
            if _contains(earlier.place, use.place):
                kept[position] = _merge(earlier, use)
                break
        else:
            for inner in [each for each in kept if _contains(use.place, each.place)]:
                kept.remove(inner)
                use = _merge(use, inner)
            kept.append(use)
    return [
        use
        for kept in by_variable.values()
        for use in sorted(kept, key=lambda use: _path(use.place))
    ]


def _capture(cx: BodyContext, use: Use) -> Capture:
    place = use.place
    binding = cx.bindings[place.local]
    mutable = binding.mutable
    for index, step in enumerate(place.steps):
        if step.kind is Step.DEREF and type(pointer := place.ty_before(index)) is t.Ref:
            mutable = pointer.mutable
            if not mutable:
                break
    is_unique = use.mode is CaptureMode.MUTABLE and mutable and not binding.mutable
    mode = CaptureMode.UNIQUE if is_unique else use.mode
    return Capture(place, mode, mutable, binding.name, use.span)


def _captured_type(capture: Capture, region: Region) -> t.Ty:
    if capture.mode is CaptureMode.VALUE:
        return capture.place.ty
    return t.Ref(region, capture.place.ty, capture.mode is not CaptureMode.SHARED)


def _settle_async_closure(
    cx: BodyContext, node: hir.Closure, ty: t.CoroutineClosure, captures: tuple[Capture, ...]
) -> None:
    """Works out what its coroutine holds when the closure is called by reference."""
    inner = closure.coroutine_of(cx, node.def_id)
    held = []
    for child in cx.results.captures[inner]:
        for parent in captures:
            if _contains(parent.place, child.place):
                lends = _borrows_from_closure(parent, child)
                held.append(_captured_type(child, BoundRegion(0, 0) if lends else ERASED))
    by_ref = t.FnPtr(Binder(t.FnSig((), t.Tuple(tuple(held))), 1))
    cx.infer.unify(ty.captures_by_ref_ty, by_ref)
    coroutine = cx.results.nested_types[inner]
    assert isinstance(coroutine, t.Coroutine)
    kind = closure.coroutine_kind_for(t.CLOSURE_KINDS[cx.infer.shallow(ty.kind_ty)])
    cx.infer.unify(coroutine.kind_ty, t.CLOSURE_KIND_TYPES[kind])


def _borrows_from_closure(parent: Capture, child: Capture) -> bool:
    if child.mode is CaptureMode.MUTABLE or child.mode is CaptureMode.UNIQUE:
        return True
    place = child.place
    pointers = [
        place.ty_before(index) for index in range(len(parent.place.steps), len(place.steps))
    ]
    through_shared = any(type(pointer) is t.Ref and not pointer.mutable for pointer in pointers)
    return parent.mode is CaptureMode.VALUE and not through_shared
