"""MIR's casts, for one pair of types at a time."""

from __future__ import annotations

from limonite.interp import encoding, floats, shapes
from limonite.interp.arithmetic import bits_checker, integer_type
from limonite.interp.encoding import Conversion, Value, then
from limonite.interp.faults import TooGeneric
from limonite.interp.formulas import formula, same
from limonite.interp.machine import Machine
from limonite.mir.nodes import CastKind
from limonite.mir.types import pointee_type
from limonite.query import Db
from limonite.traits.api import custom_coercion_field, lockstep_tails
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.layout.api import field_layout
from limonite.ty.layout.nodes import Layout, Shape
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of, resolve_fn_pointer
from limonite.ty.term import HAS_TY_PARAM
from limonite.ty.values import VtableRef

_NUMERIC = (
    CastKind.INT_TO_INT,
    CastKind.INT_TO_FLOAT,
    CastKind.FLOAT_TO_INT,
    CastKind.FLOAT_TO_FLOAT,
)


def cast(
    machine: Machine, kind: CastKind, source: Layout, target: Layout, overflow_checks: bool
) -> Conversion:
    """`overflow_checks` are for the functions whose addresses it takes."""
    if kind in _NUMERIC:
        return then(bits_checker(machine, source.ty), numeric(source.ty, target.ty))
    if kind is CastKind.TRANSMUTE:
        return renewing_transmute(machine, source, target)
    if kind is CastKind.UNSIZE:
        return _unsize(machine, source, target, overflow_checks)
    if kind is CastKind.REIFY_FN_POINTER or kind is CastKind.CLOSURE_FN_POINTER:
        pointer = machine.globals.pointer_to(reified(machine.db, source.ty), overflow_checks)
        return lambda value: pointer
    if kind is CastKind.EXPOSE_PROVENANCE:
        return then(machine.memory.expose, numeric(t.USIZE, target.ty))
    if kind is CastKind.WITH_EXPOSED_PROVENANCE:
        return then(numeric(source.ty, t.USIZE), machine.memory.with_exposed_provenance)
    if source.shape is Shape.PAIR and target.shape is Shape.SCALAR:
        return formula("{0}[0]", 1)
    return same


def numeric(source: t.Ty, target: t.Ty) -> Conversion:
    if type(source) is t.Float:
        form = floats.format_of(source)
        if type(target) is t.Float:
            return lambda bits: floats.convert(form, floats.format_of(target), bits)
        return lambda bits: floats.to_int(form, bits, integer_type(target))
    sign = -integer_type(source).min
    if type(target) is t.Float:
        encode = floats.format_of(target).encode
        return lambda bits: encode((bits ^ sign) - sign)
    mask = integer_type(target).to_bits(-1)
    if sign:
        return formula(f"({{0}} ^ {sign}) - {sign} & {mask}", 1)
    return same if integer_type(source).max <= mask else formula(f"{{0}} & {mask}", 1)


def transmute(machine: Machine, source: Layout, target: Layout) -> Conversion:
    if source.size != target.size:
        return encoding.refusal(f"`{source.ty}` is transmuted to `{target.ty}`, whose size differs")
    return then(
        encoding.extractor(machine.memory, source, 0, target), machine.checks.decoded(target)
    )


def renewing_transmute(machine: Machine, source: Layout, target: Layout) -> Conversion:
    """As a program asks for it: any reference in the result is a new borrow."""
    return then(transmute(machine, source, target), machine.checks.copied(target))


def reified(db: Db, ty: t.Ty) -> Instance:
    instance = None
    if type(ty) is t.Closure:
        instance = Instance(InstanceKind.CLOSURE_PTR_SHIM, ty.def_id, ty.args)
    elif type(ty) is t.FnDef:
        instance = resolve_fn_pointer(db, MONO_ENV, ty.def_id, ty.args)
    if instance is None or instance.flags & HAS_TY_PARAM:
        raise TooGeneric
    return instance


def _unsize(machine: Machine, source: Layout, target: Layout, overflow_checks: bool) -> Conversion:
    db = machine.db
    if isinstance(source.ty, t.Ref | t.RawPtr):
        return _unsize_pointer(
            machine, pointee_type(source.ty), pointee_type(target.ty), overflow_checks
        )
    changed = 0
    if type(source.ty) is t.Adt and type(target.ty) is t.Adt:
        changed = custom_coercion_field(db, MONO_ENV, source.ty, target.ty)
    convert = _unsize(
        machine,
        field_layout(db, source, changed),
        field_layout(db, target, changed),
        overflow_checks,
    )
    extractors = shapes.field_extractors(machine, source)
    construct = shapes.constructor(machine, target)

    def rebuild(value: Value) -> Value:
        fields = [extract(value) for extract in extractors]
        fields[changed] = convert(fields[changed])
        return construct(*fields)

    return rebuild


def _unsize_pointer(
    machine: Machine, source: t.Ty, target: t.Ty, overflow_checks: bool
) -> Conversion:
    db, pointer_to = machine.db, machine.globals.pointer_to
    source, target = lockstep_tails(db, MONO_ENV, source, target)
    if type(target) is not t.Dynamic:
        count = layout_of(db, source).count
        return formula(f"({{0}}, {count})", 1)
    principal = target.principal
    if type(source) is t.Dynamic:
        before = source

        def upcast(wide: Value) -> Value:
            hidden = shapes.check_vtable(db, wide[1], before).ty
            return wide[0], pointer_to(
                VtableRef(hidden, principal), wide[1].allocation.overflow_checks
            )

        return upcast
    if source.flags & HAS_TY_PARAM:
        raise TooGeneric
    vtable = pointer_to(VtableRef(source, principal), overflow_checks)
    return lambda pointer: (pointer, vtable)
