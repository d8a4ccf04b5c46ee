"""The description of one type, other than an enum or a coroutine.

Invariant: other types are only named here, through `ModuleInfo.type`, which describes them later.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.codegen.debug import members, variants
from limonite.codegen.llvm.metadata import listed, string
from limonite.mir.queries import final_mir
from limonite.ty import types as t
from limonite.ty.instance import VTABLE_HEADER_SLOTS
from limonite.ty.layout.api import Metadata, metadata_of
from limonite.ty.layout.nodes import Layout, LayoutError
from limonite.ty.layout.scalars import POINTER_SIZE
from limonite.ty.queries import adt_def, generics_of, layout_of
from limonite.ty.regions import ERASED
from limonite.ty.term import parts

if TYPE_CHECKING:
    from limonite.codegen.debug.module import ModuleInfo

_ENCODINGS = {t.Bool: "boolean", t.Char: "UTF", t.Float: "float", t.Never: "unsigned"}
_VTABLE_HEADER: t.Ty = t.Ref(ERASED, t.Array(t.USIZE, t.usize_value(VTABLE_HEADER_SLOTS)), False)


def stand_in(ty: t.Ty) -> t.Ty:
    """What has no length of its own is described as its first element."""
    while isinstance(ty, t.Slice | t.PatternType):
        ty = parts(ty)[0]
    return t.U8 if ty is t.STR else ty


def only_named(cx: ModuleInfo, ty: t.Ty) -> str:
    name = string(cx.names[ty])
    return f"!DICompositeType(tag: DW_TAG_structure_type, name: {name}, flags: DIFlagFwdDecl)"


def describe(cx: ModuleInfo, ty: t.Ty, node: str) -> str:
    """The text for `node`."""
    try:
        layout = layout_of(cx.db, ty)
    except LayoutError:  # no mistake, as long as the program only points to it
        return only_named(cx, ty)
    match ty:
        case t.Adt():
            return _adt(cx, ty, layout, node)
        case t.Ref() | t.RawPtr():
            return _pointer(cx, layout, ty.pointee)
        case t.Int():
            return _basic(cx, layout, "signed" if ty.signed else "unsigned")
        case t.Tuple() if ty is t.UNIT:
            return _basic(cx, layout, "unsigned")
        case t.Tuple():
            fields = members.fields(cx, layout, members.numbers(layout))
            return members.composite(cx.names[ty], "null", layout, fields)
        case t.Array():
            return _array(cx, ty, layout)
        case t.FnPtr():
            signature = cx.names.signature(ty)
            target = subroutine(cx, signature.output, list(signature.inputs))
            return _thin_pointer(cx.names[ty], target)
        case t.Closure() | t.CoroutineClosure():
            is_library = ty.def_id.crate in cx.db.stored_crates
            upvars = () if is_library else final_mir(cx.db, ty.def_id).upvars
            scope = cx.namespace(ty.def_id.parent)
            fields = members.captures(cx, layout, upvars)
            return members.composite(cx.names.own(ty), scope, layout, fields)
        case t.Coroutine():
            return variants.coroutine(cx, ty, layout, node)
        case t.Dynamic() | t.Foreign() | t.FnDef():  # rustc's pointer of no size reads as garbage
            return members.composite(cx.names[ty], "null", layout, [])
    return _basic(cx, layout, _ENCODINGS[type(ty)])


def subroutine(cx: ModuleInfo, output: t.Ty, inputs: list[t.Ty]) -> str:
    nodes = ["null" if output is t.UNIT else cx.type(output), *[cx.type(each) for each in inputs]]
    return cx.metadata.shared(f"!DISubroutineType(types: {listed(nodes)})")


def _basic(cx: ModuleInfo, layout: Layout, encoding: str) -> str:
    name = string(cx.names[layout.ty])
    return f"!DIBasicType(name: {name}, size: {layout.size * 8}, encoding: DW_ATE_{encoding})"


def _array(cx: ModuleInfo, ty: t.Array, layout: Layout) -> str:
    count = min(layout.count, t.I64.max)  # only elements of no size can be more
    return (
        f"!DICompositeType(tag: DW_TAG_array_type, baseType: {cx.type(ty.element)},"
        f" size: {layout.size * 8}, elements: !{{!DISubrange(count: {count}, lowerBound: 0)}})"
    )


def _thin_pointer(name: str, target: str) -> str:
    return (
        f"!DIDerivedType(tag: DW_TAG_pointer_type, name: {string(name)}, baseType: {target},"
        f" size: {POINTER_SIZE * 8})"
    )


def _pointer(cx: ModuleInfo, layout: Layout, pointee: t.Ty) -> str:
    name, target = cx.names[layout.ty], cx.type(pointee)
    if layout.size == POINTER_SIZE:
        return _thin_pointer(name, target)
    first, second, second_ty = "pointer", "vtable", _VTABLE_HEADER
    if metadata_of(cx.db, pointee) is Metadata.LENGTH:
        first, second, second_ty = "data_ptr", "length", t.USIZE
    halves = [
        members.member(first, _thin_pointer("", target), 0, POINTER_SIZE),
        members.member(second, cx.type(second_ty), POINTER_SIZE, POINTER_SIZE),
    ]
    return members.composite(name, "null", layout, halves)


def _adt(cx: ModuleInfo, ty: t.Adt, layout: Layout, node: str) -> str:
    definition = adt_def(cx.db, ty.def_id)
    if definition.is_box and layout_of(cx.db, parts(ty)[1]).is_1zst:
        return _pointer(cx, layout, parts(ty)[0])
    parameters = [
        f"!DITemplateTypeParameter(name: {string(parameter.name)}, type: {cx.type(argument)})"
        for parameter, argument in zip(generics_of(cx.db, ty.def_id).params, ty.args)
        if isinstance(argument, t.Ty)
    ]
    generic = f", templateParams: {cx.metadata.shared(listed(parameters))}" if parameters else ""
    if definition.is_enum:
        return variants.enum(cx, ty, layout, node, generic)
    fields = members.fields(cx, layout, [each.name for each in definition.variants[0].fields])
    scope, tag = cx.namespace(ty.def_id.parent), "union" if definition.is_union else "structure"
    return members.composite(cx.names.own(ty), scope, layout, fields, generic, tag)
