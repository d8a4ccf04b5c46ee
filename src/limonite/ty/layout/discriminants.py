"""The number of each variant of an enum.

Invariant: every variant gets one; where its own cannot be evaluated, the next in sequence.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.operators import LitKind, UnOp
from limonite.hir import nodes as hir
from limonite.hir.queries import body
from limonite.query import Db, on_cycle, provides
from limonite.query.engine import report_cycle
from limonite.ty import queries
from limonite.ty.instance import item_instance
from limonite.ty.layout import errors
from limonite.ty.types import ISIZE, Int, Ty


def literal_bits(db: Db, constant: DefId, ty: Ty) -> int | None:
    """The value of a constant that is only an integer literal, which needs no MIR."""
    value, sign = body(db, constant).value, 1
    if type(ty) is not Int:
        return None
    if type(value) is hir.Unary and value.op is UnOp.NEG and ty.signed:
        value, sign = value.operand, -1
    if type(value) is not hir.Lit or value.literal.kind is not LitKind.INT:
        return None
    if value.literal.suffix not in ("", ty.name):
        return None
    return ty.to_bits(sign * int(value.literal.value))


@provides(queries.discriminants)
def _discriminants(db: Db, enum: DefId) -> tuple[int, ...]:
    definition = queries.adt_def(db, enum)
    ty = definition.repr.int_type or ISIZE
    values: list[int] = []
    reliable = True
    for variant in definition.variants:
        value = values[-1] + 1 if values else 0
        if variant.discriminant is not None:
            bits = _written(db, variant.discriminant, ty)
            reliable = reliable and bits is not None
            value = value if bits is None else bits
        elif value > ty.max:
            db.emit(errors.discriminant_overflows(db, variant.def_id, ty))
        values.append(ty.from_bits(ty.to_bits(value)))
    if reliable:
        owners: dict[int, DefId] = {}
        for variant, value in zip(definition.variants, values):
            if owners.setdefault(value, variant.def_id) is not variant.def_id:
                db.emit(errors.repeated_discriminant(db, value, owners[value], variant.def_id))
    return tuple(values)


@on_cycle(queries.discriminants)
def _in_terms_of_themselves(db: Db, enum: DefId) -> tuple[int, ...]:
    report_cycle(db, queries.discriminants, enum)
    return tuple(range(len(queries.adt_def(db, enum).variants)))


def _written(db: Db, constant: DefId, ty: Int) -> int | None:
    bits = literal_bits(db, constant, ty)
    if bits is not None:
        return bits
    instance = item_instance(constant, queries.generics_of(db, constant).identity)
    value = queries.evaluate_const(db, instance, None)
    return value if isinstance(value, int) else None
