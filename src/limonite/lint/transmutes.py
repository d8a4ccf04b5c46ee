"""Transmutes that lose a pointer's provenance, or that a safe function would do."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.lint.context import LintContext, TypedBody, known_layout
from limonite.ty import types as t

_NUMBERS = (t.Int, t.Float)


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        for call, name, args in cx.library_calls(body):
            if name == "transmute":
                _check_call(cx, body, call, args[0])


def _check_call(cx: LintContext, body: TypedBody, call: hir.Expr, value: hir.Expr) -> None:
    source, target = body.types.adjusted_type(value.id), body.type_of(call)
    if type(source) is t.Int and isinstance(target, t.RawPtr | t.Ref):
        layout = known_layout(cx.db, target.pointee)
        is_null = type(value) is hir.Lit and value.literal.value == 0
        if layout is not None and not layout.is_1zst and not is_null:
            message = "a pointer that is transmuted from an integer may not be dereferenced"
            found = warning("integer_to_ptr_transmutes", call.span, message)
            cx.emit(found.help("use `std::ptr::with_exposed_provenance`"))
    elif type(source) is t.RawPtr and type(target) is t.Int:
        if body.owner.kind is DefKind.ASSOC_CONST or _is_const_fn(body):
            message = "at compile time a pointer has no address, and cannot become an integer"
            cx.emit(warning("ptr_to_integer_transmute_in_consts", call.span, message))
    elif (function := _safe_conversion(source, target)) is not None:
        message = f"`{function}` does this without a transmute"
        found = warning("unnecessary_transmutes", call.span, message)
        changes_type = type(source) is type(target) is t.Int and source.head[1:] != target.head[1:]
        if type(call) is hir.Call and not changes_type:
            found.fix("call it", call.callee.span, function)
        cx.emit(found)


def _is_const_fn(body: TypedBody) -> bool:
    item = hir_queries.item(body.db, body.owner)
    return type(item) is hir.FnItem and item.is_const


def _is_bytes(ty: t.Ty) -> bool:
    return type(ty) is t.Array and ty.element is t.U8


def _safe_conversion(source: t.Ty, target: t.Ty) -> str | None:
    match source, target:
        case _ if _is_bytes(source) and isinstance(target, _NUMBERS):
            return f"{target}::from_ne_bytes"
        case _ if _is_bytes(target) and isinstance(source, _NUMBERS):
            return f"{source}::to_ne_bytes"
        case t.Int(signed=was_signed), t.Int(signed=signed) if signed != was_signed:
            return f"{source}::cast_{'signed' if signed else 'unsigned'}"
        case t.Char(), t.Int(signed=False):
            return "u32::from"
        case t.Int(signed=False), t.Char():
            return "char::from_u32_unchecked"
        case t.Float(), t.Int(signed=False):
            return f"{source}::to_bits"
        case t.Int(signed=False), t.Float():
            return f"{target}::from_bits"
        case (t.Char() | t.Float(), t.Int()) | (t.Int(), t.Char() | t.Float()):
            unsigned = t.INTS[f"u{(source if type(source) is t.Int else target).head[1:]}"]
            if type(source) is t.Int:
                return f"(|x| {_safe_conversion(unsigned, target)}({source}::cast_unsigned(x)))"
            return f"(|x| {_safe_conversion(source, unsigned)}(x).cast_signed())"
        case t.Bool(), t.Int():
            return f"{target}::from"
    return None
