"""`asm!` for x86-64."""

from __future__ import annotations

import re

from limonite.codegen import errors
from limonite.codegen.builder import Assembly, MachineType, Typed
from limonite.codegen.forms import SCALAR, Form
from limonite.codegen.lower import constants, places, values
from limonite.codegen.lower.arithmetic import resize_bits
from limonite.codegen.lower.callees import resolve_callee
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand, Place
from limonite.mir import nodes as mir
from limonite.ty.types import FnDef
from limonite.ty.values import Pointer, StaticRef

# Each class's constraint, the modifier that names its whole register, and a type that fits it.
_CLASSES: dict[str, tuple[str, str, MachineType]] = {
    "reg": ("r", "q", "i64"),
    "reg_abcd": ("Q", "q", "i64"),
    "reg_byte": ("q", "", "i8"),
    "xmm_reg": ("x", "x", "float"),
    "ymm_reg": ("x", "t", "float"),
    "zmm_reg": ("v", "g", "float"),
    "kreg": ("^Yk", "", "i16"),
}
_INTEGER_MODIFIERS = {"l": "b", "h": "h", "x": "w", "e": "k", "r": "q"}
_VECTOR_MODIFIERS = {"x": "x", "y": "t", "z": "g"}
_FLAGS = ("dirflag", "fpsr", "flags")
_X87 = ("st", *[f"st({number})" for number in range(1, 8)])
_CALLER_SAVED = (
    *("ax", "cx", "dx", "si", "di", "r8", "r9", "r10", "r11"),
    *[f"xmm{number}" for number in range(32)],
    *[f"k{number}" for number in range(8)],
    *_X87,
)


def lower_assembly(fx: FunctionContext, end: mir.InlineAsm) -> mir.BlockId:
    outputs: list[tuple[str, MachineType]] = []
    destinations: list[Place | None] = []
    inputs: list[tuple[str, Typed]] = []
    clobbers = [] if "preserves_flags" in end.options else list(_FLAGS)
    clobbers += [] if "nomem" in end.options else ["memory"]
    numbers: dict[int, int] = {}  # of MIR's operands, among the machine's
    sources = {
        index: _in_register(fx, places.operand(fx, each.input))
        for index, each in enumerate(end.operands)
        if each.input is not None and each.kind not in ("const", "sym")
    }
    for index, each in enumerate(end.operands):
        if "out" not in each.kind:
            continue
        place = None if each.output is None else places.address_of(fx, each.output)
        if place is None and each.explicit and index not in sources:
            clobbers.append(_whole_register(each.register))
            continue
        ty = sources[index][0] if index in sources else _output_type(fx, each, place)
        numbers[index] = len(outputs)
        outputs.append((f"={'' if 'late' in each.kind else '&'}{_constraint(fx, each)}", ty))
        destinations.append(place)
    for index, source in sources.items():
        each = end.operands[index]
        is_tied = index in numbers and not each.explicit
        inputs.append((str(numbers[index]) if is_tied else _constraint(fx, each), source))
        numbers.setdefault(index, len(outputs) + len(inputs) - 1)
    for index, each in enumerate(end.operands):
        if each.kind == "sym":
            numbers[index] = len(outputs) + len(inputs)
            inputs.append(("s", ("ptr", _symbol(fx, each))))
    if end.clobber_abis:
        written = {_whole_register(each.register) for each in end.operands if "out" in each.kind}
        clobbers += [register for register in _CALLER_SAVED if register not in written]
    block = Assembly(
        template=tuple([_piece(fx, end, piece, numbers) for piece in end.template]),
        outputs=tuple(outputs),
        inputs=tuple(inputs),
        clobbers=tuple(clobbers),
        options=end.options,
    )
    for result, (_, ty), place in zip(fx.b.assembly(block), outputs, destinations):
        if place is not None:
            value = values.reinterpret(fx, result, ty, place.form.first)
            values.store(fx, Operand(place.form, value), place.address, place.align)
    return fx.go_to(end.target)


def _reject(fx: FunctionContext, problem: str) -> Abandoned:
    fx.db.emit(errors.bad_assembly(fx.span, problem))
    return Abandoned()


def _register_type(fx: FunctionContext, form: Form) -> MachineType:
    if form.kind is not SCALAR:
        raise _reject(fx, f"a value of type `{form.ty}` does not fit a register")
    return form.first


def _in_register(fx: FunctionContext, operand: Operand) -> Typed:
    return _register_type(fx, operand.form), operand.first


def _output_type(fx: FunctionContext, operand: mir.AsmOperand, place: Place | None) -> MachineType:
    if place is not None:
        return _register_type(fx, place.form)
    _constraint(fx, operand)
    return _CLASSES[operand.register][2]


def _constraint(fx: FunctionContext, operand: mir.AsmOperand) -> str:
    if operand.explicit:
        return f"{{{_whole_register(operand.register)}}}"
    if operand.register not in _CLASSES:
        raise _reject(fx, f"`{operand.register}` is not a register class for operands")
    return _CLASSES[operand.register][0]


def _whole_register(name: str) -> str:
    """One name for all the widths of a register; LLVM picks the width by the operand's type."""
    if match := re.fullmatch(r"[re]?([abcd])[xl]", name):
        return f"{match[1]}x"
    if match := re.fullmatch(r"[re]?([sd]i)l?|(r\d+)[bwd]?", name):
        return match[1] or match[2]
    if match := re.fullmatch(r"[xyz]mm(\d+)", name):
        return f"xmm{match[1]}"
    return "st" if name == "st(0)" else name


def _symbol(fx: FunctionContext, operand: mir.AsmOperand) -> str:
    assert isinstance(operand.input, mir.Constant)
    ty = fx.form_of.apply(operand.input.ty)
    if type(ty) is FnDef:
        return fx.unit.function(resolve_callee(fx.db, ty).instance)
    pointer = constants.evaluate(fx, operand.input)
    if not isinstance(pointer, Pointer) or not isinstance(pointer.target, StaticRef):
        raise _reject(fx, "`sym` takes a function or a static")
    return fx.unit.static(pointer.target.def_id)


def _piece(
    fx: FunctionContext, end: mir.InlineAsm, piece: str | tuple[int, str], numbers: dict[int, int]
) -> str | tuple[int, str]:
    if isinstance(piece, str):
        return piece
    index, modifier = piece
    operand = end.operands[index]
    if operand.kind == "sym":
        return numbers[index], "c"
    if operand.kind == "const" and operand.input is not None:
        constant = places.operand(fx, operand.input)
        if not isinstance(constant.first, int):
            raise _reject(fx, "`const` takes an integer")
        form, wide = constant.form, 256
        bits = resize_bits(constant.first, form.size * 8, wide, form.signed)
        return str(bits - (bits >> wide - 1 << wide))
    if index not in numbers or operand.explicit:
        raise _reject(fx, "the template names an operand that has no register class")
    if not modifier:
        return numbers[index], _CLASSES[operand.register][1]
    known = _VECTOR_MODIFIERS if "mm" in operand.register else _INTEGER_MODIFIERS
    if modifier not in known:
        raise _reject(fx, f"`{modifier}` is not a modifier for the class `{operand.register}`")
    return numbers[index], known[modifier]
