"""MIR's statements and rvalues, with their checks.

Invariant: an rvalue is computed in full before its destination is looked at.
"""

from __future__ import annotations

from limonite.codegen import data
from limonite.codegen.builder import Value
from limonite.codegen.forms import MEMORY, ZERO, Form
from limonite.codegen.lower import aggregates, casts
from limonite.codegen.lower import statements as plain_statements
from limonite.codegen.lower import values as plain_values
from limonite.codegen.lower.context import Operand, Place
from limonite.codegen.sanitize import constants, places, records, values
from limonite.codegen.sanitize.context import Checker, InMemory
from limonite.codegen.sanitize.shadows import bare, shadow_of, shadowed
from limonite.codegen.sanitize.shapes import object_record, tag_record
from limonite.interp.casts import reified
from limonite.interp.program.type_rules import pointer_kind
from limonite.mir import nodes as mir
from limonite.mir.nodes import CastKind
from limonite.mir.types import rvalue_type
from limonite.traits.api import custom_coercion_field, lockstep_tails
from limonite.ty import types as t
from limonite.ty.layout.api import tag_for_variant
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def
from limonite.ty.values import Pointer, StaticRef, VtableRef


def lower_statement(cx: Checker, statement: mir.Statement) -> None:
    fx = cx.fx
    fx.span = statement.span
    if type(statement) is mir.Assign:
        if fx.debug is not None:
            fx.debug.locate(statement.span)
        places.assign(cx, statement.place, _assigned_value(cx, statement))
    elif type(statement) is mir.StorageLive:
        if statement.local in cx.homes and statement.local in cx.duties.marked:
            places.make_live(cx, statement.local)
    elif type(statement) is mir.StorageDead:
        if statement.local in cx.homes and statement.local in cx.duties.marked:
            cx.runtime("deallocate", cx.b.frame, cx.homes[statement.local].index)
    elif type(statement) is mir.SetDiscriminant:
        _set_discriminant(cx, statement)
    elif type(statement) is mir.PlaceMention and statement.place.is_indirect:
        places.address_of(cx, statement.place)


def _assigned_value(cx: Checker, statement: mir.Assign) -> Operand:
    node, renews = statement.value, statement in cx.duties.renewing
    if isinstance(node, (mir.Copy, mir.Move, mir.Constant)):
        value = places.operand(cx, node)
    else:
        value = _rvalue(cx, node, cx.fx.form_of[rvalue_type(cx.fx.body, node)])
    if not renews:
        return value
    if not isinstance(node, (mir.Borrow, mir.RawBorrow)):
        return values.renewed(cx, value)
    two_phase = type(node) is mir.Borrow and node.kind is mir.BorrowKind.TWO_PHASE
    return values.borrowed(cx, value, pointer_kind(value.form.ty, two_phase))


def _rvalue(cx: Checker, node: mir.Rvalue, form: Form) -> Operand:
    fx = cx.fx
    match node:
        case mir.Borrow() | mir.RawBorrow():
            return plain_values.pointer_to(places.address_of(cx, node.place), form)
        case mir.Cast():
            return _cast(cx, node.kind, places.operand(cx, node.operand), form)
        case mir.Discriminant():
            return discriminant(cx, *places.locate(cx, node.place), form)
        case mir.Len():
            here, _ = places.locate(cx, node.place, is_accessed=False)
            is_slice = isinstance(here, InMemory) and not here.form.sized
            return Operand(form, here.metadata if is_slice else here.form.layout.count)  # type: ignore[union-attr]
        case mir.ThreadLocalRef():
            address = fx.b.thread_local_address(fx.unit.static(node.def_id))
            datum = constants.datum(fx.unit, StaticRef(node.def_id))
            return Operand(form, shadowed(address, cx.runtime("thread_local", datum, address)[0]))
        case mir.Aggregate():
            fields = tuple([places.bind(cx, places.operand(cx, each)) for each in node.operands])
            value = _computed(cx, mir.Aggregate(node.ty, node.variant, fields), form)
            has_range = type(form.ty) is t.Adt and any(adt_def(cx.db, form.ty.def_id).valid_range)
            return values.decoded(cx, value) if has_range else value
        case mir.BinaryOp():
            left, right = meaningful(cx, node.left), meaningful(cx, node.right)
            if node.op is mir.BinOp.OFFSET:
                check_offset(cx, left, right, left.form.inner.size)
            bound = mir.BinaryOp(node.op, places.bind(cx, left), places.bind(cx, right))
            return _computed(cx, bound, form)
        case mir.UnaryOp():
            return _computed(
                cx, mir.UnaryOp(node.op, places.bind(cx, meaningful(cx, node.operand))), form
            )
        case mir.Repeat():
            element = places.bind(cx, places.operand(cx, node.operand))
            return _computed(cx, mir.Repeat(element, node.count), form)
    return places.operand(cx, node)


def _computed(cx: Checker, node: mir.Rvalue, form: Form) -> Operand:
    """By the ordinary rule, from operands that have been read."""
    memory = values.temporary(cx, form) if form.kind is MEMORY else None
    result = plain_statements.RULES[type(node)](cx.fx, node, form, memory)
    if result is not None:
        return result
    assert memory is not None
    return plain_values.load(cx.fx, memory)


def meaningful(cx: Checker, source: mir.Operand) -> Operand:
    return _with_meaning(cx, places.operand(cx, source))


def _with_meaning(cx: Checker, value: Operand) -> Operand:
    """Without validation, a `bool` or `char` is checked when an operation needs its meaning."""
    if _is_unvalidated(cx) and value.form.ty in (t.BOOL, t.CHAR):
        b, bits, ty = cx.plain, value.first, value.form.first
        if value.form.ty is t.CHAR:  # this moves the surrogates to just above the rest
            bits = b.binary("sub", ty, b.binary("xor", ty, bits, 0xD800), 0x800)
        limit = 2 if value.form.ty is t.BOOL else 0x110000 - 0x800
        cx.refuse_if(b.compare("uge", ty, bits, limit), f"this is not a value of `{value.form.ty}`")
    return value


def _is_unvalidated(cx: Checker) -> bool:
    """Only in the local crate, since no other's code may depend on the settings."""
    checks = cx.db.options.checks
    is_local = cx.is_users and cx.fx.body.def_id.crate == cx.db.local_crate
    return is_local and checks is not None and not checks.validation


def check_offset(cx: Checker, pointer: Operand, count: Operand, stride: int) -> None:
    if stride and count.first != 0:
        signed = int(count.form.signed)
        cx.runtime("offset", shadow_of(pointer.first), pointer.first, count.first, stride, signed)


def discriminant(cx: Checker, here: places.Located, is_in_union: bool, result: Form) -> Operand:
    fx, layout = cx.fx, here.form.layout
    if layout.uninhabited:
        cx.refuse(f"a value of `{layout.ty}` is of a variant that cannot exist")
    if layout.tag is None:
        return aggregates.discriminant(fx, Operand(here.form), result)
    if isinstance(here, InMemory):
        here = _with_valid_tag(cx, here)
    elif is_in_union or _is_unvalidated(cx):
        here = _with_valid_tag(cx, places.push_temporary(cx, here))
        cx.runtime("pop_temporary")  # its bytes stay where they are
    elif isinstance(here, Operand):
        here = Operand(here.form, bare(here.first), bare(here.second), here.align)
    return aggregates.discriminant(fx, here, result)


def _with_valid_tag(cx: Checker, here: InMemory) -> Place:
    shape = records.constant(cx.fx.unit, tag_record(cx.db, here.form.layout))
    cx.runtime("read_tag", *places.access(here), shape)
    return places.real_place(cx, here)


def _set_discriminant(cx: Checker, statement: mir.SetDiscriminant) -> None:
    here, _ = places.locate(cx, statement.place)
    layout = here.form.layout
    if layout.tag is not None and tag_for_variant(cx.db, layout, statement.variant) is not None:
        assert isinstance(here, InMemory)
        skip = cx.plain.binary("add", "i64", here.skip, layout.tag.offset)
        cx.runtime(
            "write_plain", shadow_of(here.base), here.base, skip, here.align, layout.tag.scalar.size
        )
        aggregates.set_discriminant(cx.fx, places.real_place(cx, here), statement.variant)


def _cast(cx: Checker, kind: CastKind, value: Operand, target: Form) -> Operand:
    if kind is CastKind.TRANSMUTE and value.form.size == target.size:
        return values.transmuted(cx, value, target)
    if kind is CastKind.UNSIZE and target.kind is not ZERO:
        return _unsize(cx, value, target)
    if kind is CastKind.EXPOSE_PROVENANCE:
        cx.runtime("expose", shadow_of(value.first), value.first)
    result = casts.CASTS[kind](cx.fx, _with_meaning(cx, value), target)
    if kind is CastKind.WITH_EXPOSED_PROVENANCE:
        result.first = shadowed(result.first, cx.runtime("with_exposed_provenance")[0])
    elif kind is CastKind.REIFY_FN_POINTER or kind is CastKind.CLOSURE_FN_POINTER:
        function = Pointer(reified(cx.db, value.form.ty))
        result.first = constants.with_provenance(cx, result.first, function)
    return result


def check_vtable(cx: Checker, ty: t.Dynamic, vtable: Value) -> None:
    cx.runtime(
        "vtable", records.constant(cx.fx.unit, object_record(cx.db, ty)), shadow_of(vtable), vtable
    )


def _unsize(cx: Checker, value: Operand, target: Form) -> Operand:
    """Of a pointer, or of the one in a struct."""
    fx, source, pointer, wide = cx.fx, value.form, value, target
    while not isinstance(source.ty, t.Ref | t.RawPtr):
        index = 0
        if type(source.ty) is t.Adt and type(wide.ty) is t.Adt:
            index = custom_coercion_field(cx.db, MONO_ENV, source.ty, wide.ty)
        pointer = plain_values.field_of(fx, pointer, *source.fields()[index])
        source, wide = pointer.form, wide.fields()[index][1]
    before, after = lockstep_tails(cx.db, MONO_ENV, source.inner.ty, wide.inner.ty)
    vtables: dict[Value, Value] = {}
    if type(before) is t.Dynamic:
        check_vtable(cx, before, pointer.second)
    elif type(after) is t.Dynamic:
        vtable = Pointer(VtableRef(before, after.principal))
        address = data.pointer_value(fx.unit, vtable)
        vtables[address] = shadow_of(constants.with_provenance(cx, address, vtable))
    cx.b.vtables = vtables
    result = casts.CASTS[CastKind.UNSIZE](fx, value, target)
    cx.b.vtables = None
    if result.second in vtables:
        result = Operand(target, result.first, shadowed(result.second, vtables[result.second]))
    if type(before) is t.Dynamic and type(after) is t.Dynamic and before is not after:
        tag = next(iter(vtables.values()), shadow_of(pointer.second))
        cx.runtime("upcast", records.constant(fx.unit, object_record(cx.db, after)), tag)
    return result
