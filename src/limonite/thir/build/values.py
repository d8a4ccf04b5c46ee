"""Building the expressions that name or make a value: paths, structs, casts and closures.

Invariant: nothing is evaluated here, so a constant's THIR never depends on another's value.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import BinOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.thir import nodes as thir
from limonite.thir.build import exprs
from limonite.thir.build.context import Context
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.queries import adt_def, generics_of
from limonite.ty.regions import ERASED
from limonite.ty.term import Args
from limonite.ty.types import Ty
from limonite.ty.values import ZERO_SIZED
from limonite.typeck.results import Adjust, Capture, CaptureMode, CastKind, Place, Step


def variant_index(cx: Context, constructor: DefId) -> int:
    variant = constructor.container
    if variant.kind is not DefKind.VARIANT:
        return 0
    return adt_def(cx.db, variant.container).variant_of(constructor).index


def build_path(cx: Context, node: hir.PathExpr, ty: Ty) -> thir.Expr:
    named, span = cx.resolution(node), node.span
    if type(named) is hir.Local:
        return thir.Variable(ty, span, named.id)
    assert isinstance(named, DefId), f"{span}: a path that names no value"
    kind = named.kind
    if kind is DefKind.CONST or kind is DefKind.ASSOC_CONST:
        args = cx.types.node_args.get(node.id, ())
        return thir.NamedConst(ty, span, named, args, cx.written_args(node))
    if kind is DefKind.STATIC:
        return thir.Deref(ty, span, _static_ref(cx, named, ty, span))
    if kind is DefKind.CONST_PARAM:
        params = generics_of(cx.db, named.container).params
        index = next(param.index for param in params if param.def_id is named)
        return thir.ConstParam(ty, span, t.ConstParam(index, named.name))
    if type(ty) is t.FnDef:
        return thir.Literal(ty, span, ZERO_SIZED, cx.written_args(node))
    return thir.Construct(ty, span, variant_index(cx, named), (), cx.written_args(node))


def _static_ref(cx: Context, static: DefId, ty: Ty, span: Span) -> thir.StaticRef:
    item = hir_queries.item_as(cx.db, static, hir.StaticItem)
    is_raw = item.mutable or hir_queries.is_foreign(static)
    pointer = t.RawPtr(ty, item.mutable) if is_raw else t.Ref(ERASED, ty, False)
    return thir.StaticRef(pointer, span, static, item.attrs.has("thread_local"))


def build_struct(cx: Context, node: hir.StructExpr, ty: Ty) -> thir.Expr:
    types = cx.types
    fields = [
        (types.field_indices[field.id], exprs.build_expr(cx, field.value)) for field in node.fields
    ]
    return thir.Construct(
        ty,
        node.span,
        types.variants[node.id],
        tuple(fields),
        cx.written_args(node),
        exprs.build_optional(cx, node.base),
        types.update_field_types.get(node.id, ()),
    )


def build_cast(cx: Context, node: hir.Cast, ty: Ty) -> thir.Expr:
    operand, span = exprs.build_expr(cx, node.operand), node.span
    kind = cx.types.cast_kinds.get(node.id, CastKind.COERCION)
    annotation = cx.written_type(node.ty)
    if kind is CastKind.COERCION:
        return thir.Use(ty, span, operand, annotation)
    cast: thir.Expr
    if kind is CastKind.ARRAY_TO_POINTER:
        cast = thir.Coerce(ty, span, Adjust.ARRAY_TO_POINTER, operand)
    elif type(operand) is thir.Construct and type(node.operand) is hir.PathExpr:
        cast = thir.Cast(ty, span, _discriminant(cx, operand))
    else:
        cast = thir.Cast(ty, span, operand)
    return cast if annotation is None else thir.Use(ty, span, cast, annotation)


def _discriminant(cx: Context, unit: thir.Construct) -> thir.Expr:
    """`Enum::Variant as _` needs no layout, so one discriminant may be defined by another."""
    assert isinstance(unit.ty, t.Adt)
    enum = adt_def(cx.db, unit.ty.def_id)
    ty, span = enum.repr.int_type or t.ISIZE, unit.span
    for offset, variant in enumerate(enum.variants[unit.variant :: -1]):
        if variant.discriminant is not None:
            written = thir.NamedConst(ty, span, variant.discriminant, ())
            if not offset:
                return written
            return thir.Binary(ty, span, BinOp.ADD, written, thir.Literal(ty, span, offset))
    return thir.Literal(ty, span, unit.variant)


def build_closure(cx: Context, node: hir.Closure, ty: Ty) -> thir.Expr:
    captures = [_capture(cx, each) for each in cx.types.captures.get(node.def_id, ())]
    reads = [_place(place, span) for place, span in cx.types.fake_reads.get(node.def_id, ())]
    return thir.Closure(ty, node.span, node.def_id, tuple(captures), tuple(reads))


def _capture(cx: Context, capture: Capture) -> thir.Expr:
    place = _place(capture.place, capture.span)
    if capture.mode is CaptureMode.VALUE:
        return place
    exprs.note_borrow(cx, place)
    mutable = capture.mode is not CaptureMode.SHARED
    unique = capture.mode is CaptureMode.UNIQUE or (mutable and not capture.mutable)
    return thir.Borrow(thir.capture_type(capture), capture.span, place, mutable, False, unique)


def _place(place: Place, span: Span) -> thir.Expr:
    built: thir.Expr = thir.Variable(place.base_ty, span, place.local)
    for step in place.steps:
        if step.kind is Step.DEREF:
            built = thir.Deref(step.ty, span, built)
        elif step.kind is Step.FIELD:
            built = thir.Field(step.ty, span, built, step.field)
        else:
            break
    return built


def _identity(cx: Context, definition: DefId) -> Args:
    return tuple([erase_regions(arg) for arg in generics_of(cx.db, definition).identity])


def build_const_block(cx: Context, node: hir.ConstBlock, ty: Ty) -> thir.Expr:
    return thir.NamedConst(ty, node.span, node.def_id, (*_identity(cx, cx.types.owner), ty))


def build_offset_of(cx: Context, node: hir.OffsetOf, ty: Ty) -> thir.Expr:
    """The sum of one call of the `offset_of` intrinsic for each step."""
    span, intrinsic = node.span, hir_queries.lang_item(cx.db, "offset_of")
    total: thir.Expr = thir.Literal(ty, span, 0)
    for container, variant, field in cx.types.offset_paths[node.id]:
        args = (thir.Literal(t.U32, span, variant), thir.Literal(t.U32, span, field))
        step = thir.Call(ty, span, exprs.function_item(intrinsic, (container,), span), args, span)
        total = thir.Binary(ty, span, BinOp.ADD, total, step)
    return total


def build_asm(cx: Context, node: hir.InlineAsm, ty: Ty) -> thir.Expr:
    operands = []
    for written in node.operands:
        source = exprs.build_optional(cx, written.expr)
        if written.kind == "sym" and type(source) is thir.Deref:
            source = source.pointer
        operands.append(thir.AsmOperand(written, source, exprs.build_optional(cx, written.output)))
    return thir.InlineAsm(ty, node.span, node, tuple(operands))
