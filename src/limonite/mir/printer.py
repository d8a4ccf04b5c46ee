"""MIR as text, close to what `rustc --emit=mir` writes.

Invariant: printing reads only the body, so it works at every stage, even on a broken one.
"""

from __future__ import annotations

import struct

from limonite.base.ids import DefKind
from limonite.mir import nodes as mir
from limonite.ty import types, values
from limonite.ty.term import Term

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE, DefKind.CTOR)
_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
_UNWIND_NAMES = {
    mir.UNWIND_CONTINUE: "unwind continue",
    mir.UNWIND_UNREACHABLE: "unwind unreachable",
    mir.UNWIND_TERMINATE: "unwind terminate(cleanup)",
    mir.UNWIND_FORBIDDEN: "unwind terminate(abi)",
}


def show_body(body: mir.Body) -> str:
    """The body, and then its promoted bodies."""
    returned = body.locals[mir.RETURN_LOCAL].ty
    if body.def_id.kind in _FUNCTIONS:
        args = [f"_{local}: {body.locals[local].ty}" for local in range(1, body.arg_count + 1)]
        header = f"fn {body.def_id}({', '.join(args)}) -> {returned}"
    else:
        keyword = "static" if body.def_id.kind is DefKind.STATIC else "const"
        header = f"{keyword} {body.def_id}: {returned} ="
    texts = [_show_code(header, body)]
    for index, promoted in enumerate(body.promoted):
        header = f"const {body.def_id}::promoted[{index}]: {promoted.locals[0].ty} ="
        texts.append(_show_code(header, promoted))
    return "\n".join(texts)


def _show_code(header: str, body: mir.Body) -> str:
    lines = [header + " {"]
    for local, decl in enumerate(body.locals):
        if decl.name:
            lines.append(f"    debug {decl.name} => _{local};")
    for local, decl in enumerate(body.locals):
        if not 1 <= local <= body.arg_count:
            lines.append(f"    let {'mut ' if decl.mutable else ''}_{local}: {decl.ty};")
    for index, block in enumerate(body.blocks):
        lines.append(f"\n    bb{index}{' (cleanup)' if block.is_cleanup else ''}: {{")
        lines += [f"        {show_statement(each)};" for each in block.statements]
        lines.append(f"        {show_terminator(block.terminator)};\n    }}")
    return "\n".join(lines) + "\n}\n"


def show_place(place: mir.Place) -> str:
    text = f"_{place.local}"
    for step in place.projection:
        match step:
            case mir.Deref():
                text = f"(*{text})"
            case mir.Field():
                text = f"({text}.{step.index}: {step.ty})"
            case mir.Index():
                text += f"[_{step.local}]"
            case mir.ConstantIndex():
                text += f"[{'-' if step.from_end else ''}{step.offset} of {step.min_length}]"
            case mir.Subslice():
                text += f"[{step.start}{':-' if step.from_end else '..'}{step.end}]"
            case mir.Downcast():
                text = f"({text} as variant#{step.variant})"
    return text


def show_operand(operand: mir.Operand) -> str:
    if isinstance(operand, mir.Constant):
        text = _show_constant(operand)
        return text if type(operand.ty) is types.FnDef else f"const {text}"
    return f"{'move' if type(operand) is mir.Move else 'copy'} {show_place(operand.place)}"


def _show_constant(constant: mir.Constant) -> str:
    value, ty = constant.value, constant.ty
    match value:
        case int():
            return _show_scalar(value, ty)
        case values.ZeroSized():
            if type(ty) is types.FnDef:
                return f"{ty.def_id}{_show_args(ty.args)}"
            return "()" if ty is types.UNIT else f"ZeroSized: {ty}"
        case values.SliceValue():
            data = value.allocation.data
            return _quote(data) if ty.args[-1] is types.STR else f"b{_quote(data)}"
        case values.Pointer(values.StaticRef(static)):
            return f"{{&{static}: {ty}}}"
        case values.Pointer(values.Allocation(data)):
            return f"b{_quote(data)}"
        case mir.ConstItem():
            return f"{value.def_id}{_show_args(value.args)}"
        case mir.Promoted():
            return f"{value.owner.def_id}::promoted[{value.index}]"
        case Term():
            return str(value)
    return f"{{allocation: {ty}}}"


def _show_scalar(bits: int, ty: types.Ty) -> str:
    if type(ty) is types.Int:
        return f"{ty.from_bits(bits)}_{ty}"
    if ty is types.BOOL:
        return "true" if bits else "false"
    if ty is types.CHAR:
        return repr(chr(bits))
    if type(ty) is types.Float and ty.bits in _FLOAT_FORMATS:
        data = bits.to_bytes(ty.bits // 8, "little")
        return f"{struct.unpack(_FLOAT_FORMATS[ty.bits], data)[0]}{ty}"
    return f"{{{bits:#x}: {ty}}}"


def _quote(data: bytes) -> str:
    escaped = data.decode("latin-1").encode("unicode_escape").decode().replace('"', '\\"')
    return f'"{escaped}"'


def _show_args(args: tuple[Term, ...]) -> str:
    return f"::<{', '.join(map(str, args))}>" if args else ""


def _show_operands(operands: tuple[mir.Operand, ...]) -> str:
    return ", ".join([show_operand(each) for each in operands])


def show_rvalue(value: mir.Rvalue) -> str:
    match value:
        case mir.Borrow():
            return f"{value.kind}{show_place(value.place)}"
        case mir.RawBorrow():
            return f"&raw {'mut' if value.mutable else 'const'} {show_place(value.place)}"
        case mir.ThreadLocalRef():
            return f"&/*tls*/ {value.def_id}"
        case mir.Len():
            return f"Len({show_place(value.place)})"
        case mir.Cast():
            return f"{show_operand(value.operand)} as {value.ty} ({value.kind})"
        case mir.BinaryOp():
            return f"{value.op}({_show_operands((value.left, value.right))})"
        case mir.UnaryOp():
            return f"{value.op}({show_operand(value.operand)})"
        case mir.Discriminant():
            return f"discriminant({show_place(value.place)})"
        case mir.Aggregate():
            return _show_aggregate(value)
        case mir.Repeat():
            return f"[{show_operand(value.operand)}; {value.count}]"
        case _:
            return show_operand(value)


def _show_aggregate(value: mir.Aggregate) -> str:
    fields, ty = _show_operands(value.operands), value.ty
    if type(ty) is types.Array:
        return f"[{fields}]"
    if type(ty) is types.Tuple:
        return f"({fields}{',' if len(value.operands) == 1 else ''})"
    if type(ty) is types.Adt and ty.def_id.kind is DefKind.ENUM:
        return f"{ty}::variant#{value.variant}({fields})"
    if type(ty) is types.Adt and ty.def_id.kind is DefKind.UNION:
        return f"{ty} {{ {value.variant}: {fields} }}"
    return f"{ty} {{ {fields} }}"


def show_statement(statement: mir.Statement) -> str:
    match statement:
        case mir.Assign():
            return f"{show_place(statement.place)} = {show_rvalue(statement.value)}"
        case mir.SetDiscriminant():
            return f"discriminant({show_place(statement.place)}) = {statement.variant}"
        case mir.StorageLive() | mir.StorageDead():
            return f"{type(statement).__name__}(_{statement.local})"
        case mir.FakeRead():
            return f"FakeRead({statement.cause}, {show_place(statement.place)})"
        case mir.PlaceMention():
            return f"PlaceMention({show_place(statement.place)})"
        case mir.AscribeUserType():
            return f"AscribeUserType({show_place(statement.place)}, {statement.variance})"


def _show_edges(label: str, target: mir.BlockId | None, unwind: mir.Unwind) -> str:
    cleanup = _UNWIND_NAMES.get(unwind) or f"unwind: bb{unwind}"
    return f"-> {cleanup}" if target is None else f"-> [{label}: bb{target}, {cleanup}]"


def show_terminator(end: mir.Terminator) -> str:
    match end:
        case mir.Goto():
            return f"goto -> bb{end.target}"
        case mir.SwitchInt():
            arms = "".join([f"{bits}: bb{to}, " for bits, to in zip(end.values, end.targets)])
            return f"switchInt({show_operand(end.operand)}) -> [{arms}otherwise: bb{end.otherwise}]"
        case mir.Return():
            return "return"
        case mir.Unreachable():
            return "unreachable"
        case mir.UnwindResume():
            return "resume"
        case mir.CoroutineDrop():
            return "coroutine_drop"
        case mir.Drop():
            return f"drop({show_place(end.place)}) {_show_edges('return', end.target, end.unwind)}"
        case mir.Call():
            call = f"{show_operand(end.function)}({_show_operands(end.args)})"
            edges = _show_edges("return", end.target, end.unwind)
            return f"{show_place(end.destination)} = {call} {edges}"
        case mir.Assert():
            condition = f"{'' if end.expected else '!'}{show_operand(end.condition)}"
            args = "".join([f", {show_operand(arg)}" for arg in end.args])
            edges = _show_edges("success", end.target, end.unwind)
            return f"assert({condition}, {end.kind}{args}) {edges}"
        case mir.Yield():
            dropped = "" if end.drop is None else f", drop: bb{end.drop}"
            step = f"{show_place(end.resume_place)} = yield({show_operand(end.value)})"
            return f"{step} -> [resume: bb{end.target}{dropped}]"
        case mir.FalseEdge():
            return f"falseEdge -> [real: bb{end.target}, imaginary: bb{end.imaginary}]"
        case mir.FalseUnwind():
            return f"falseUnwind {_show_edges('real', end.target, end.unwind)}"
        case mir.InlineAsm():
            following = "" if end.target is None else f" -> bb{end.target}"
            return f"asm!({end.template!r}, options({', '.join(end.options)})){following}"
