"""`asm!` for x86-64."""

from __future__ import annotations

import re

from msgspec import Struct

from limonite.base.span import Span
from limonite.codegen import errors
from limonite.codegen.builder import Assembly, MachineType, Typed
from limonite.codegen.forms import SCALAR, Form
from limonite.codegen.lower import places, values
from limonite.codegen.lower.callees import resolve_callee
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand, Place, Substitution
from limonite.codegen.unit import Unit
from limonite.expand.builtin.registers import whole_register
from limonite.interp.constants import constant_value
from limonite.mir import nodes as mir
from limonite.query import Db
from limonite.ty.types import BOOL, CHAR, FnDef, Int
from limonite.ty.values import ConstValue, Pointer, StaticRef


class _RegisterClass(Struct, frozen=True):
    constraint: str
    modifier: str  # the one that names the whole register
    size: int
    scratch: MachineType  # for an output that is thrown away


_CLASSES = {
    "reg": _RegisterClass("r", "q", 8, "i64"),
    "reg_abcd": _RegisterClass("Q", "q", 8, "i64"),
    "reg_byte": _RegisterClass("q", "", 1, "i8"),
    "xmm_reg": _RegisterClass("x", "x", 16, "float"),
    "ymm_reg": _RegisterClass("x", "t", 32, "float"),
    "zmm_reg": _RegisterClass("v", "g", 64, "float"),
    "kreg": _RegisterClass("^Yk", "", 8, "i16"),
}
_INTEGER_MODIFIERS = {"l": "b", "h": "h", "x": "w", "e": "k", "r": "q"}
_VECTOR_MODIFIERS = {"x": "x", "y": "t", "z": "g"}
# What `asm_files` has left: directives that read a file, or could put such a one together.
_MAY_READ_A_FILE = re.compile(r"\.(incbin|include|macro|irp)", re.IGNORECASE)
_FLAGS = ("dirflag", "fpsr", "flags")
_X87 = ("st", *[f"st({number})" for number in range(1, 8)])
_CALLER_SAVED = (
    *("ax", "cx", "dx", "si", "di", "r8", "r9", "r10", "r11"),
    *[f"xmm{number}" for number in range(32)],
    *[f"k{number}" for number in range(8)],
    *_X87,
)


def lower_assembly(fx: FunctionContext, end: mir.InlineAsm) -> mir.BlockId:
    lower_block(fx, end)
    return fx.go_to(end.target)


def lower_block(fx: FunctionContext, end: mir.InlineAsm) -> None:
    if "naked" in end.options:
        fx.db.emit(errors.not_naked(end.span))
        raise Abandoned
    record(fx.db, end)
    outputs: list[tuple[str, MachineType]] = []
    destinations: list[Place | None] = []
    inputs: list[tuple[str, Typed]] = []
    clobbers = [] if "preserves_flags" in end.options else list(_FLAGS)
    clobbers += [] if "nomem" in end.options else ["memory"]
    numbers: dict[int, int] = {}  # of MIR's operands, among the machine's
    sources = {
        index: _input(fx, each, each.input)
        for index, each in enumerate(end.operands)
        if each.input is not None and each.kind not in ("const", "sym")
    }
    for index, each in enumerate(end.operands):
        if "out" not in each.kind:
            continue
        place = None if each.output is None else places.address_of(fx, each.output)
        if place is None and each.explicit and index not in sources:
            clobbers.append(whole_register(each.register) or each.register)
            continue
        ty = sources[index][0] if index in sources else _output_type(fx, each, place)
        numbers[index] = len(outputs)
        outputs.append((f"={'' if 'late' in each.kind else '&'}{_constraint(each)}", ty))
        destinations.append(place)
    for index, source in sources.items():
        each = end.operands[index]
        is_tied = index in numbers and not each.explicit
        inputs.append((str(numbers[index]) if is_tied else _constraint(each), source))
        numbers.setdefault(index, len(outputs) + len(inputs) - 1)
    for index, each in enumerate(end.operands):
        if each.kind == "sym":
            numbers[index] = len(outputs) + len(inputs)
            name = use_symbol(fx.unit, fx.form_of, each)
            inputs.append(("s", ("ptr", fx.unit.module.address(name))))
    if end.clobber_abis:
        written = {whole_register(each.register) for each in end.operands if "out" in each.kind}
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


def _register_type(fx: FunctionContext, operand: mir.AsmOperand, form: Form) -> MachineType:
    name = operand.register
    if operand.explicit:
        widest = _CLASSES[f"{name[:3]}_reg"].size if name[0] in "xyz" else 8
    else:
        widest = _CLASSES[name].size
    if form.kind is not SCALAR or form.size > widest or form.ty in (BOOL, CHAR):
        raise _reject(fx.db, fx.span, f"a value of type `{form.ty}` does not fit `{name}`")
    return form.first


def _input(fx: FunctionContext, operand: mir.AsmOperand, source: mir.Operand) -> Typed:
    value = places.operand(fx, source)
    return _register_type(fx, operand, value.form), value.first


def _output_type(fx: FunctionContext, operand: mir.AsmOperand, place: Place | None) -> MachineType:
    if place is None:
        return _CLASSES[operand.register].scratch
    return _register_type(fx, operand, place.form)


def _constraint(operand: mir.AsmOperand) -> str:
    """LLVM picks the width of an explicit register by the operand's type."""
    if operand.explicit:
        return f"{{{whole_register(operand.register)}}}"
    return _CLASSES[operand.register].constraint


def _piece(
    fx: FunctionContext, end: mir.InlineAsm, piece: str | tuple[int, str], numbers: dict[int, int]
) -> str | tuple[int, str]:
    if isinstance(piece, str):
        return piece
    index, modifier = piece
    operand = end.operands[index]
    if operand.kind == "sym":
        return numbers[index], "c"
    if operand.kind == "const":
        return constant_text(fx.db, fx.form_of, operand)
    if not modifier:
        return numbers[index], _CLASSES[operand.register].modifier
    known = _VECTOR_MODIFIERS if "mm" in operand.register else _INTEGER_MODIFIERS
    return numbers[index], known[modifier]


def user_assembly(db: Db) -> list[tuple[Span, str]]:
    """For `db.state`: each block and its text, to find the one that the assembler refuses."""
    return []


def assembler_reads_files(db: Db, start: int = 0) -> bool:
    """Whether it may, for the blocks of `user_assembly` from `start` on."""
    return any([_MAY_READ_A_FILE.search(text) for _, text in db.state(user_assembly)[start:]])


def record(db: Db, end: mir.InlineAsm) -> None:
    text = "".join([piece for piece in end.template if isinstance(piece, str)])
    db.state(user_assembly).append((end.span, text))


def _reject(db: Db, span: Span | None, problem: str) -> Abandoned:
    db.emit(errors.bad_assembly(span, problem))
    return Abandoned()


def _evaluate(db: Db, form_of: Substitution, constant: mir.Constant) -> ConstValue:
    value = constant_value(db, constant, form_of.args)
    if value is None:
        raise Abandoned
    return value


def constant_text(db: Db, form_of: Substitution, operand: mir.AsmOperand) -> str:
    """Of a `const` operand."""
    assert isinstance(operand.input, mir.Constant)
    value, form = _evaluate(db, form_of, operand.input), form_of[operand.input.ty]
    if not isinstance(value, int) or type(form.ty) is not Int:
        raise _reject(db, operand.input.span, "`const` takes an integer")
    return str(int.from_bytes(value.to_bytes(form.size), signed=form.signed))


def use_symbol(unit: Unit, form_of: Substitution, operand: mir.AsmOperand) -> str:
    """The name of what a `sym` operand stands for."""
    assert isinstance(operand.input, mir.Constant)
    ty = form_of.apply(operand.input.ty)
    if type(ty) is FnDef:
        instance = resolve_callee(unit.db, ty).instance
        unit.function(instance)
        return unit.symbol(instance).name
    pointer = _evaluate(unit.db, form_of, operand.input)
    if not isinstance(pointer, Pointer) or not isinstance(pointer.target, StaticRef):
        raise _reject(unit.db, operand.input.span, "`sym` takes a function or a static")
    unit.static(pointer.target.def_id)
    return unit.symbol(pointer.target.def_id).name
