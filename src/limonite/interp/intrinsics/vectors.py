"""The SIMD intrinsics, lane by lane.

Invariant: a vector is held as bytes; a mask has all of a lane's bits set, or none.
"""

from __future__ import annotations

from functools import reduce

from limonite.interp import arithmetic, casts, encoding
from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.intrinsics import integers, reals
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.interp.memory import Bytes, uninitialised
from limonite.mir.nodes import COMPARISONS, BinOp, UnOp
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Shape
from limonite.ty.types import Float, Int

_OPERATORS = {
    "add": BinOp.ADD,
    "sub": BinOp.SUB,
    "mul": BinOp.MUL,
    "div": BinOp.DIV,
    "rem": BinOp.REM,
    "and": BinOp.BIT_AND,
    "or": BinOp.BIT_OR,
    "xor": BinOp.BIT_XOR,
    **{op.lower(): op for op in COMPARISONS},
}


class _Lanes:
    """Of the vector that is one of the intrinsic's generic arguments."""

    def __init__(self, request: Request, index: int) -> None:
        db, self._whole = request.machine.db, request.layout(index)
        array = api.field_layout(db, self._whole, 0)
        self.lane, self.count = api.element_layout(db, array), array.count
        self.all_ones = (1 << 8 * self.lane.size) - 1
        self._offsets = range(0, array.size, self.lane.size)
        self._decode = encoding.decoder(request.machine.memory, self.lane)
        self._encode = encoding.encoder(self.lane)

    def split(self, vector: Bytes) -> list[Value]:
        return [self._decode(vector, offset) for offset in self._offsets]

    def flags(self, mask: Bytes) -> list[bool]:
        lanes = self.split(mask)
        if not set(lanes) <= {0, self.all_ones}:
            raise UndefinedBehaviour("a lane of a mask has only some of its bits set")
        return [lane != 0 for lane in lanes]

    def join(self, lanes: list[Value]) -> Bytes:
        vector = uninitialised(self._whole.size)
        for offset, lane in zip(self._offsets, lanes):
            self._encode(vector, offset, lane)
        return vector


def _binary(request: Request, name: str, lanes: _Lanes) -> arithmetic.Binary:
    return arithmetic.binary(request.machine, _OPERATORS[name], lanes.lane.ty, lanes.lane.ty)


def _lanewise(request: Request) -> Native:
    name, source, target = (
        request.name.removeprefix("simd_"),
        _Lanes(request, 0),
        _Lanes(request, -1),
    )
    apply = _binary(request, name, source)
    scale = target.all_ones if _OPERATORS[name] in COMPARISONS else 1
    return lambda left, right: target.join(
        [scale * apply(*pair) for pair in zip(source.split(left), source.split(right))]
    )


def _negate(request: Request) -> Native:
    lanes = _Lanes(request, 0)
    negate = arithmetic.unary(UnOp.NEG, lanes.lane.ty)
    return lambda vector: lanes.join([negate(lane) for lane in lanes.split(vector)])


def _cast(request: Request) -> Native:
    """`simd_as` saturates as `as` does; for `simd_cast`, a float must fit the integer."""
    source, target = _Lanes(request, 0), _Lanes(request, 1)
    types = source.lane.ty, target.lane.ty
    convert: Native = casts.numeric(*types)
    if request.name == "simd_cast" and type(types[0]) is Float and type(types[1]) is Int:
        name = "float_to_int_unchecked"
        convert = reals.RULES[name](Request(request.machine, name, types))
    return lambda vector: target.join([convert(lane) for lane in source.split(vector)])


def _like_scalar(name: str) -> Rule:
    """Applies the intrinsic `name` to each lane. That of a float has the type as its suffix."""

    def rule(request: Request) -> Native:
        lanes, machine = _Lanes(request, 0), request.machine
        full_name = f"{name}{lanes.lane.ty}" if type(lanes.lane.ty) is Float else name
        scalar = (machine.intrinsics | integers.RULES | reals.RULES)[full_name]
        apply = scalar(Request(machine, full_name, (lanes.lane.ty,)))
        return lambda *vectors: lanes.join(
            [apply(*each) for each in zip(*[lanes.split(vector) for vector in vectors])]
        )

    return rule


def _reduce(request: Request) -> Native:
    lanes, name = _Lanes(request, 0), request.name.split("_")[2]
    if name in ("all", "any"):
        test = all if name == "all" else any
        return lambda vector: int(test(lanes.flags(vector)))
    apply = _binary(request, name, lanes)
    return lambda vector, *start: reduce(apply, [*start, *lanes.split(vector)])


def _bitmask(request: Request) -> Native:
    lanes, result = _Lanes(request, 0), request.layout(1)

    def apply(vector: Bytes) -> Value:
        bits = sum([flag << index for index, flag in enumerate(lanes.flags(vector))])
        if result.shape is Shape.SCALAR:
            return bits
        contents = uninitialised(result.size)
        contents.put_int(0, result.size, bits)
        return contents

    return apply


def _select(request: Request) -> Native:
    masks, lanes = _Lanes(request, 0), _Lanes(request, 1)

    def apply(mask: Bytes, chosen: Bytes, other: Bytes) -> Bytes:
        triples = zip(masks.flags(mask), lanes.split(chosen), lanes.split(other))
        return lanes.join([first if flag else second for flag, first, second in triples])

    return apply


def _checked(index: int, count: int) -> int:
    if index >= count:
        raise UndefinedBehaviour(f"lane {index} is out of bounds for {count} lanes")
    return index


def _shuffle(request: Request) -> Native:
    source, order, target = (_Lanes(request, index) for index in range(3))

    def apply(left: Bytes, right: Bytes, indices: Bytes) -> Bytes:
        lanes = source.split(left) + source.split(right)
        return target.join([lanes[_checked(index, len(lanes))] for index in order.split(indices)])

    return apply


def _extract(request: Request) -> Native:
    lanes = _Lanes(request, 0)
    return lambda vector, index: lanes.split(vector)[_checked(index, lanes.count)]


def _insert(request: Request) -> Native:
    lanes = _Lanes(request, 0)

    def apply(vector: Bytes, index: int, lane: Value) -> Bytes:
        values = lanes.split(vector)
        values[_checked(index, lanes.count)] = lane
        return lanes.join(values)

    return apply


def _splat(request: Request) -> Native:
    lanes = _Lanes(request, 0)
    return lambda lane: lanes.join([lane] * lanes.count)


_REDUCTIONS = ("all", "any", "and", "or", "xor", "add_ordered", "add_unordered", "mul_ordered")
_SCALAR_NAMES = {
    **{name: name for name in ("saturating_add", "saturating_sub", "bswap", "bitreverse")},
    **{name: name for name in ("ctlz", "cttz", "ctpop", "fabs", "fma")},
    **{name: name for name in ("ceil", "floor", "round", "trunc")},
    "shl": "unchecked_shl",
    "shr": "unchecked_shr",
    "fmin": "minnum",
    "fmax": "maxnum",
    "fsqrt": "sqrt",
}

RULES: dict[str, Rule] = {
    **{f"simd_{name}": _lanewise for name in _OPERATORS},
    **{f"simd_reduce_{name}": _reduce for name in _REDUCTIONS},
    **{f"simd_{name}": _like_scalar(scalar) for name, scalar in _SCALAR_NAMES.items()},
    "simd_neg": _negate,
    "simd_cast": _cast,
    "simd_as": _cast,
    "simd_bitmask": _bitmask,
    "simd_select": _select,
    "simd_shuffle": _shuffle,
    "simd_extract": _extract,
    "simd_insert": _insert,
    "simd_splat": _splat,
}
