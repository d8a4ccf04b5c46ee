"""Intrinsics on `#[repr(simd)]` vectors.

Invariant: a mask, as Rust has it, is a vector of integers whose lanes are all ones or all zeros.
"""

from __future__ import annotations

from limonite.codegen.builder import BYTE, POINTER, MachineType, Typed, Value
from limonite.codegen.forms import SCALAR, Form
from limonite.codegen.intrinsics.call import IntrinsicCall, intrinsic
from limonite.codegen.lower import arithmetic, values
from limonite.codegen.lower.context import FunctionContext, Operand
from limonite.mir.nodes import BinOp
from limonite.ty.layout.nodes import Scalar

_OPERATORS = {
    f"simd_{op.lower().removeprefix('bit')}": op
    for op in BinOp
    if op is not BinOp.OFFSET and op not in arithmetic.WRAPPING
}
_COMPARISONS = [f"simd_{name}" for name in ("eq", "ne", "lt", "le", "gt", "ge")]
_PRIMITIVES = {
    f"simd_{name}": name
    for name in ["fabs", "ceil", "floor", "round", "trunc", "fma", "bitreverse", "ctpop"]
}
_PRIMITIVES |= {
    f"simd_f{name}": name for name in ["sqrt", "sin", "cos", "exp", "exp2", "log", "log2", "log10"]
}
_PRIMITIVES |= {
    "simd_fmin": "minnum",
    "simd_fmax": "maxnum",
    "simd_round_ties_even": "rint",
    "simd_relaxed_fma": "fmuladd",
    "simd_funnel_shl": "fshl",
    "simd_funnel_shr": "fshr",
}


def _lane(vector: Form) -> Scalar:
    assert vector.layout.first is not None, f"`{vector.ty}` is not a vector"
    return vector.layout.first


def _like(vector: Form, lane: MachineType) -> MachineType:
    return f"<{vector.layout.count} x {lane}>"


def _zeros(fx: FunctionContext, vector: Form) -> Value:
    return fx.unit.module.constant(vector.first, vector.size, 0)


def _bits_of(fx: FunctionContext, mask: Operand) -> Typed:
    bits = fx.b.compare_lanes("slt", mask.form.first, mask.first, _zeros(fx, mask.form))
    return _like(mask.form, "i1"), bits


@intrinsic(*[name for name in _OPERATORS if name not in _COMPARISONS])
def _operator(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    left, right = call.args
    op = arithmetic.instruction(_OPERATORS[call.name], left.form)
    return call.gives(fx.b.binary(op, left.form.first, left.first, right.first))


@intrinsic(*_COMPARISONS)
def _compare(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    left, right = call.args
    predicate = arithmetic.predicate(_OPERATORS[call.name], left.form)
    bits = fx.b.compare_lanes(predicate, left.form.first, left.first, right.first)
    return call.gives(fx.b.convert("sext", _like(left.form, "i1"), bits, call.result.first))


@intrinsic(*_PRIMITIVES)
def _primitive(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(fx.b.primitive(_PRIMITIVES[call.name], call.result.first, *call.typed()))


@intrinsic("simd_ctlz", "simd_cttz", "simd_bswap")
def _on_bits(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    name, arguments = call.name.removeprefix("simd_"), call.typed()
    if name != "bswap":
        arguments.append(("i1", 0))
    elif _lane(call.result).size == 1:
        return call.args[0]
    return call.gives(fx.b.primitive(name, call.result.first, *arguments))


@intrinsic("simd_neg")
def _negate(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    form, value = call.result, call.args[0].first
    if form.is_float:
        return call.gives(fx.b.negate_float(form.first, value))
    return call.gives(fx.b.binary("sub", form.first, _zeros(fx, form), value))


@intrinsic("simd_extract", "simd_extract_dyn")
def _extract(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    vector, index = call.args
    return call.gives(fx.b.lane(vector.form.first, vector.first, index.first))


@intrinsic("simd_insert", "simd_insert_dyn")
def _insert(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    (ty, vector), (_, index), lane = call.typed()
    return call.gives(fx.b.with_lane(ty, vector, index, lane))


@intrinsic("simd_splat")
def _splat(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    form = call.result
    one = fx.b.with_lane(form.first, _zeros(fx, form), 0, call.typed()[0])
    order = _like(form, "i32")
    return call.gives(
        fx.b.shuffle(form.first, one, one, (order, fx.unit.module.constant(order, 0, 0)))
    )


@intrinsic("simd_shuffle")
def _shuffle(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    (ty, left), (_, right), order = call.typed()
    return call.gives(fx.b.shuffle(ty, left, right, order))


@intrinsic("simd_cast", "simd_as")
def _cast(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    source, target = call.args[0].form, call.result
    if source.first == target.first:
        return call.gives(call.args[0].first)
    is_wider = _lane(target).size > _lane(source).size
    if source.is_float and target.is_float:
        op = "fpext" if is_wider else "fptrunc"
    elif source.is_float:
        op = "fptosi" if target.signed else "fptoui"
        if call.name == "simd_as":
            return call.gives(fx.b.primitive(f"{op}.sat", target.first, *call.typed()))
    elif target.is_float:
        op = "sitofp" if source.signed else "uitofp"
    else:
        op = ("sext" if source.signed else "zext") if is_wider else "trunc"
    return call.gives(fx.b.convert(op, *call.typed()[0], target.first))


@intrinsic("simd_cast_ptr", "simd_expose_provenance", "simd_with_exposed_provenance")
def _cast_pointers(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    if call.name == "simd_cast_ptr":
        return call.gives(call.args[0].first)
    op = "ptrtoint" if call.name == "simd_expose_provenance" else "inttoptr"
    return call.gives(fx.b.convert(op, *call.typed()[0], call.result.first))


@intrinsic("simd_arith_offset")
def _offset_pointers(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    (ty, pointers), (offsets_ty, offsets) = call.typed()
    b, stride = fx.b, call.result.fields()[0][1].inner.inner.size
    for index in range(call.result.layout.count):
        moved = b.element(
            b.lane(ty, pointers, index), stride, b.lane(offsets_ty, offsets, index), ""
        )
        pointers = b.with_lane(ty, pointers, index, (POINTER, moved))
    return call.gives(pointers)


@intrinsic("simd_bitmask")
def _bitmask(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    mask, form = call.args[0], call.result
    packed, wide = f"i{mask.form.layout.count}", f"i{form.size * 8}"
    bits = fx.b.convert("bitcast", *_bits_of(fx, mask), packed)
    bits = arithmetic.resize(fx, bits, packed, wide, signed=False)
    if form.kind is SCALAR:
        return call.gives(bits)
    place = values.temporary(fx, form)
    fx.b.store(wide, bits, place.address, place.align)
    return values.load(fx, place)


@intrinsic("simd_select")
def _select(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    mask, then, other = call.args
    return call.gives(
        fx.b.select_lanes(_bits_of(fx, mask), then.form.first, then.first, other.first)
    )


@intrinsic("simd_select_bitmask")
def _select_by_bits(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    mask, then, other = call.args
    b, form, wide = fx.b, call.result, f"i{mask.form.size * 8}"
    bits = mask.first if mask.form.kind is SCALAR else b.load(wide, mask.first, mask.align, None)
    packed = f"i{form.layout.count}"
    bits = arithmetic.resize(fx, bits, wide, packed, signed=False)
    lanes = _like(form, "i1"), b.convert("bitcast", packed, bits, _like(form, "i1"))
    return call.gives(b.select_lanes(lanes, form.first, then.first, other.first))


@intrinsic("simd_reduce_all", "simd_reduce_any")
def _reduce_mask(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    op = "and" if call.name == "simd_reduce_all" else "or"
    bit = fx.b.primitive(f"vector.reduce.{op}", "i1", _bits_of(fx, call.args[0]))
    return call.gives(fx.b.convert("zext", "i1", bit, BYTE))


@intrinsic(
    *[f"simd_reduce_{op}" for op in ("and", "or", "xor", "min", "max")],
    *[f"simd_reduce_{op}_{order}" for op in ("add", "mul") for order in ("ordered", "unordered")],
)
def _reduce(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    op, form, b = call.name.split("_")[2], call.result, fx.b
    vector, *start = call.typed()
    if op in ("min", "max"):
        op = ("f" if form.is_float else "s" if form.signed else "u") + op
    elif form.is_float:
        if not start:
            one = b.convert("sitofp", BYTE, int(op == "mul"), form.first)
            start = [(form.first, one if op == "mul" else b.negate_float(form.first, one))]
        return call.gives(b.primitive(f"vector.reduce.f{op}", form.first, *start, vector))
    total = b.primitive(f"vector.reduce.{op}", form.first, vector)
    return call.gives(b.binary(op, form.first, total, start[0][1]) if start else total)


@intrinsic("simd_gather", "simd_scatter")
def _scattered(fx: FunctionContext, call: IntrinsicCall) -> Operand | None:
    vector, pointers, _ = call.typed()
    mask = _bits_of(fx, call.args[2])
    if call.name == "simd_gather":
        return call.gives(fx.b.primitive("masked.gather", vector[0], pointers, mask, vector))
    fx.b.primitive("masked.scatter", None, vector, pointers, mask)
    return None


@intrinsic("simd_masked_load", "simd_masked_store")
def _masked(fx: FunctionContext, call: IntrinsicCall) -> Operand | None:
    _, address, vector = call.typed()
    mask = _bits_of(fx, call.args[0])
    if call.name == "simd_masked_load":
        return call.gives(fx.b.primitive("masked.load", vector[0], address, mask, vector))
    fx.b.primitive("masked.store", None, vector, address, mask)
    return None
