"""The operands of `asm!`.

Invariant: an operand that passes is a number, a thin pointer or a vector that fits its register.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.hir import nodes as hir
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.ty.term import HAS_ERROR, HAS_INFER
from limonite.typeck import stability
from limonite.typeck.body import coerce, errors, expr
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation
from limonite.typeck.body.rules import rule

_VECTOR = 0  # in place of a width
_VECTOR_WIDTHS = (16, 32, 64, 128, _VECTOR)
_CLASS_WIDTHS = {
    "reg": (16, 32, 64),
    "reg_abcd": (16, 32, 64),
    "reg_byte": (8,),
    "kreg": (8, 16, 32, 64),
    **dict.fromkeys(("xmm_reg", "ymm_reg", "zmm_reg"), _VECTOR_WIDTHS),
}


@rule(hir.InlineAsm)
def _inline_assembly(cx: BodyContext, node: hir.InlineAsm, expected: Expectation) -> t.Ty:
    for operand in node.operands:
        source, target = operand.expr, operand.output
        if operand.kind in ("inout", "inlateout") and not operand.split:
            source, target = None, source
        if source is not None and operand.kind in ("sym", "const"):
            expr.check(cx, source)
        elif source is not None:
            _check_input(cx, source)
        if target is not None:
            expr.check_mutable_place(cx, target)
            if not expr.is_place(target):
                cx.db.emit(errors.asm_output_is_no_place(target.span))
    if not cx.trusted:
        cx.postponed.assembly += node.operands
    return t.NEVER if "noreturn" in node.options else t.UNIT


def _check_input(cx: BodyContext, node: hir.Expr) -> None:
    """A reference or a function is passed as a pointer."""
    ty = cx.known(expr.check(cx, node), node.span)
    if type(ty) is t.Ref:
        coerce.demand(cx, node, ty, t.RawPtr(ty.pointee, ty.mutable))
    elif type(ty) is t.FnDef and (signature := coerce.pointer_signature(cx, ty, node.span)):
        coerce.demand(cx, node, ty, t.FnPtr(signature))


def check_operands(cx: BodyContext) -> None:
    for operand in cx.postponed.assembly:
        values = [each for each in (operand.expr, operand.output) if each is not None]
        if operand.kind == "sym":
            _check_symbol(cx, values[0])
        elif operand.kind == "const":
            for value in values:
                ty = _final_type(cx, value)
                if type(ty) is not t.Int and not ty.flags & (HAS_ERROR | HAS_INFER):
                    cx.db.emit(errors.asm_constant_type(value.span, ty))
        else:
            widths = {_check_register(cx, operand, value) for value in values}
            if len(widths - {None}) > 1:
                cx.db.emit(errors.asm_inout_types_differ(operand.span))


def _final_type(cx: BodyContext, node: hir.Expr) -> t.Ty:
    return cx.infer.resolve(cx.results.adjusted_type(node.id))


def _check_symbol(cx: BodyContext, node: hir.Expr) -> None:
    meaning = getattr(node.path, "res", None) if isinstance(node, hir.PathExpr) else None
    is_static = getattr(meaning, "kind", None) is DefKind.STATIC
    if not is_static and type(_final_type(cx, node)) not in (t.FnDef, t.ErrorType):
        cx.db.emit(errors.asm_symbol(node.span))


def _check_register(cx: BodyContext, operand: hir.AsmOperand, value: hir.Expr) -> int | None:
    ty = _final_type(cx, value)
    if ty is t.NEVER or ty.flags & (HAS_ERROR | HAS_INFER):
        return None
    width = _width(cx, ty)
    if width is None:
        cx.db.emit(errors.asm_operand_type(value.span, ty))
    elif type(ty) is t.Int and width == 128 and "mm" in operand.register:
        stability.require_feature(cx.db, cx.owner, "asm_experimental_reg", value.span)
    elif not operand.explicit and width not in _CLASS_WIDTHS.get(operand.register, (width,)):
        cx.db.emit(errors.asm_register_class(value.span, ty, operand.register))
    return width


def _width(cx: BodyContext, ty: t.Ty) -> int | None:
    """In bits; None for a type that no register holds."""
    if isinstance(ty, t.Int | t.Float):
        return ty.bits
    if type(ty) is t.FnPtr or (type(ty) is t.RawPtr and api.is_sized(cx.db, cx.env, ty.pointee)):
        return t.POINTER_BITS
    if type(ty) is not t.Adt:
        return None
    adt = adt_def(cx.db, ty.def_id)
    if adt.lang == "maybe_uninit" and isinstance(ty.args[0], t.Ty):
        return _width(cx, ty.args[0])
    return _VECTOR if adt.repr.simd else None
