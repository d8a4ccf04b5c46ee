"""The single tests of a match: what each tells about other patterns, and its code.

Invariant: a test is named by the pair that asked for it. Its branches are `PASSED` and `FAILED`,
or for a switch, a variant's index, an integer's bits or a string, with `FAILED` for all others.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.base.span import Span
from limonite.hir.queries import lang_item
from limonite.mir import nodes as mir
from limonite.mir.build import places
from limonite.mir.build.candidates import Candidate, Pair
from limonite.mir.build.context import Builder
from limonite.mir.nodes import BlockId, Operand, Place
from limonite.thir import nodes as thir
from limonite.thir.scalars import ordinal, ordinal_range
from limonite.ty import types as t
from limonite.ty.queries import adt_def, discriminants
from limonite.ty.regions import ERASED
from limonite.ty.values import ZERO_SIZED, Allocation, SliceValue

Branch = int | bytes
PASSED, FAILED = -1, -2

# The branch that a pair belongs in, and whether the test has settled the pair's own question.
Outcome = tuple[Branch, bool]

_SWITCHABLE = (t.Int, t.Char, t.Bool)


def classify(test: Pair, pair: Pair, branches: dict[Branch, list[Candidate]]) -> Outcome | None:
    """None if `pair`, which looks at the same place, could match in several branches."""
    asked, pattern = test.pattern, pair.pattern
    if pair.alternatives is not None:
        return None
    if type(pattern) is thir.FieldsPat:
        return pattern.variant, True
    if type(pattern) is thir.SlicePat and type(asked) is thir.SlicePat:
        return _compare(_lengths(asked), _lengths(pattern))
    if type(asked) is thir.ConstPat and type(asked.ty) in _SWITCHABLE:
        return _classify_for_switch(test, pattern, branches)
    if type(pattern) is thir.ConstPat and pattern.ty is t.STR:
        return pattern.value, True
    return _compare(_values(asked), _values(pattern))


def _classify_for_switch(
    test: Pair, pattern: thir.Pat, branches: dict[Branch, list[Candidate]]
) -> Outcome | None:
    ty = pattern.ty
    first, last = _values(pattern)
    if type(pattern) is thir.RangePat:
        listed = [ordinal(int(bits), ty) for bits in branches if bits != FAILED]
        return None if any([first <= value <= last for value in listed]) else (FAILED, False)
    assert isinstance(pattern, thir.ConstPat) and isinstance(pattern.value, int)
    # An earlier range that holds this value was sent the other way, and must be tried first.
    for earlier in branches.get(FAILED, ()):
        for pair in earlier.pairs:
            if pair.place == test.place and type(pair.pattern) is thir.RangePat:
                low, high = _values(pair.pattern)
                if low <= first <= high:
                    return None
    return pattern.value, True


def _values(pattern: thir.Pat) -> tuple[int, int]:
    if type(pattern) is thir.RangePat:
        return ordinal_range(pattern.low, pattern.high, pattern.inclusive, pattern.ty)
    assert isinstance(pattern, thir.ConstPat) and isinstance(pattern.value, int)
    value = ordinal(pattern.value, pattern.ty)
    return value, value


def _lengths(pattern: thir.SlicePat) -> tuple[int, int]:
    least = len(pattern.before) + len(pattern.after)
    return least, least if pattern.rest is None else t.USIZE.max


def _compare(tested: tuple[int, int], wanted: tuple[int, int]) -> Outcome | None:
    if tested == wanted:
        return PASSED, True
    if wanted[1] < tested[0] or tested[1] < wanted[0]:
        return FAILED, False
    if tested[0] <= wanted[0] and wanted[1] <= tested[1]:
        return PASSED, False
    return None


def perform(
    cx: Builder, test: Pair, targets: dict[Branch, BlockId], remainder: BlockId, matched: Span
) -> None:
    """Ends the current block with the test. A branch without a target goes to `remainder`."""
    pattern, place = test.pattern, places.close(cx, test.place)
    ty, span = pattern.ty, pattern.span
    failed = targets.pop(FAILED, remainder)
    if type(pattern) is thir.FieldsPat:
        _switch_on_variant(cx, place, ty, targets, failed, matched)
        return
    if type(pattern) is thir.ConstPat and type(ty) in _SWITCHABLE:
        if ty is t.BOOL:
            targets, failed = {0: targets.get(0, failed)}, targets.get(1, failed)
        switch = mir.SwitchInt(
            mir.Copy(place), tuple(map(int, targets)), tuple(targets.values()), failed, matched
        )
        cx.blocks[cx.current].terminator = switch
        return
    if ty is t.STR:
        for text, target in targets.items():
            assert isinstance(text, bytes)
            different = cx.new_block()
            cx.branch(_strings_equal(cx, place, text, span), different, span)
            cx.end(mir.Goto(target, span), different)
        cx.goto(failed, span)
        return
    value = mir.Copy(place)
    if type(pattern) is thir.SlicePat:
        length = cx.compute(t.USIZE, mir.Len(place), span)
        op = mir.BinOp.EQ if pattern.rest is None else mir.BinOp.GE
        _require(cx, op, length, mir.Constant(t.USIZE, _lengths(pattern)[0]), failed, span)
    elif type(pattern) is thir.RangePat:
        _require_in_range(cx, value, pattern, failed)
    elif type(pattern) is thir.ConstPat and isinstance(pattern.value, int):
        _require(cx, mir.BinOp.EQ, value, mir.Constant(ty, pattern.value), failed, span)
    cx.goto(targets[PASSED], span)


def _switch_on_variant(
    cx: Builder, place: Place, ty: t.Ty, targets: dict[Branch, BlockId], failed: BlockId, span: Span
) -> None:
    assert isinstance(ty, t.Adt)
    enum = adt_def(cx.db, ty.def_id)
    tag_ty = enum.repr.int_type or t.ISIZE
    numbers = discriminants(cx.db, enum.def_id)
    tags = tuple([tag_ty.to_bits(numbers[int(variant)]) for variant in targets])
    if len(targets) == len(enum.variants):
        failed = cx.new_block()
    tag = cx.compute(tag_ty, mir.Discriminant(place, tag_ty), span)
    cx.blocks[cx.current].terminator = mir.SwitchInt(
        tag, tags, tuple(targets.values()), failed, span
    )


def _require(
    cx: Builder, op: mir.BinOp, left: Operand, right: Operand, failed: BlockId, span: Span
) -> None:
    cx.branch(cx.compute(t.BOOL, mir.BinaryOp(op, left, right), span), failed, span)


def _require_in_range(cx: Builder, value: Operand, pattern: thir.RangePat, failed: BlockId) -> None:
    ty, span = pattern.ty, pattern.span
    if pattern.low is not None:
        _require(cx, mir.BinOp.LE, mir.Constant(ty, pattern.low), value, failed, span)
    if pattern.high is not None:
        op = mir.BinOp.LE if pattern.inclusive else mir.BinOp.LT
        _require(cx, op, value, mir.Constant(ty, pattern.high), failed, span)


def _strings_equal(cx: Builder, place: Place, text: bytes, span: Span) -> Operand:
    reference = t.Ref(ERASED, t.STR, False)
    method = lang_item(cx.db, "eq").child(DefKind.ASSOC_FN, "eq")
    function = mir.Constant(t.FnDef(method, (t.STR, t.STR)), ZERO_SIZED)
    actual = cx.compute(reference, mir.Borrow(mir.BorrowKind.SHARED, place), span)
    expected = mir.Constant(reference, SliceValue(Allocation(text, 1), len(text)))
    result, following = cx.temp(t.BOOL, span), cx.new_block()
    unwind = cx.scopes.unwind()
    cx.end(mir.Call(function, (actual, expected), result, following, unwind, span, span), following)
    return mir.Move(result)
