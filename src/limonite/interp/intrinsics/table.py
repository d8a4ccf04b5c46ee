"""Which rule serves each intrinsic, and the rules that ask about types or steer control."""

from __future__ import annotations

import inspect

from limonite.hir.queries import lang_item
from limonite.interp import accesses, builtin_values, shapes, stack
from limonite.interp.encoding import Value, then
from limonite.interp.faults import Abort, TooGeneric, UndefinedBehaviour
from limonite.interp.formulas import NOTHING, formula, same
from limonite.interp.intrinsics import integers, pointers, reals, vectors
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.interp.machine import Machine, vtable_at
from limonite.interp.memory import Bytes
from limonite.mir.nodes import Call
from limonite.traits.instances import takes_caller_location
from limonite.ty.instance import Instance
from limonite.ty.layout import api
from limonite.ty.queries import layout_of
from limonite.ty.term import HAS_TY_PARAM
from limonite.ty.types import Adt
from limonite.ty.values import Indirect, TypeIdRef

VALIDITY_ASSERTIONS = ("assert_inhabited", "assert_zero_valid", "assert_mem_uninitialized_valid")


def native_intrinsic(machine: Machine, intrinsic: Instance) -> Native | None:
    """None if it is left to its fallback body."""
    name = intrinsic.def_id.name
    rule = machine.intrinsics.get(name) or _RULES.get(name)
    return None if rule is None else rule(Request(machine, name, intrinsic.args))


def _constant(bits: int) -> Native:
    return formula(str(int(bits)), 0)


def _nullary(request: Request) -> Native:
    db = request.machine.db
    if request.type().flags & HAS_TY_PARAM and request.name not in ("size_of", "align_of"):
        raise TooGeneric
    constant = builtin_values.nullary_intrinsic(db, request.name, request.args)
    assert constant is not None
    layout = None
    if type(constant) is Indirect:
        layout = layout_of(db, Adt(lang_item(db, "type_id"), ()))
    value = request.machine.globals.value(constant, layout)
    return _constant(value) if type(value) is int else lambda: value


def _of_value(request: Request) -> Native:
    db, layout, which = request.machine.db, request.layout(), request.name == "align_of_val"
    if layout.sized:
        return formula(str(layout.align if which else layout.size), 1)

    def measure(pointer: Value) -> int:
        metadata = pointer[1] if type(pointer) is tuple else None
        return shapes.size_and_align(db, layout, metadata)[which]

    return measure


def _of_vtable(request: Request) -> Native:
    db, attribute = request.machine.db, request.name.removeprefix("vtable_")
    return lambda pointer: getattr(layout_of(db, vtable_at(pointer).ty), attribute)


def _offset_of(request: Request) -> Native:
    layout = request.layout()
    return lambda variant, field: api.variant_layout(layout, variant).offsets[field]


def _discriminant_value(request: Request) -> Native:
    machine, layout = request.machine, request.layout()
    discriminant = shapes.discriminant_with_tag(machine, layout)
    if layout.tag is None:
        return lambda pointer: discriminant(0)
    skip, tag = shapes.tag_member(layout)
    return then(accesses.loader(machine.memory, tag, skip, layout.align), discriminant)


def _caller_location(request: Request) -> Native:
    db, globals_ = request.machine.db, request.machine.globals

    def find() -> Value:
        for instance, site in stack.calls_around(inspect.currentframe()):
            span = site.caller_span if type(site) is Call else site.span
            if not takes_caller_location(db, instance):
                break
        return globals_.value(builtin_values.caller_location(db, span), None)

    return find


def _type_id_eq(left: Bytes, right: Bytes) -> int:
    words = [each.pointer_at(0) for each in (left, right)]
    origins = [None if word is None else word.allocation.origin for word in words]
    if not all([type(origin) is TypeIdRef for origin in origins]):
        raise UndefinedBehaviour("a `TypeId` is compared that no type has")
    return int(origins[0] == origins[1])


def _assert_valid(request: Request) -> Native:
    complaint = builtin_values.can_be_filled(request.machine.db, request.type(), request.name)

    def refuse() -> Value:
        raise Abort(complaint or "")

    return formula("NOTHING", 0) if complaint is None else refuse


def _assume(holds: int) -> Value:
    if not holds:
        raise UndefinedBehaviour("`assume` is called with `false`")
    return NOTHING


def _unreachable() -> Value:
    raise UndefinedBehaviour("unreachable code is reached")


def _abort() -> Value:
    raise Abort("the program aborted")


_RULES: dict[str, Rule] = {
    **integers.RULES,
    **reals.RULES,
    **pointers.RULES,
    **vectors.RULES,
    **dict.fromkeys(builtin_values.NULLARY_INTRINSICS, _nullary),
    "size_of_val": _of_value,
    "align_of_val": _of_value,
    "vtable_size": _of_vtable,
    "vtable_align": _of_vtable,
    "offset_of": _offset_of,
    "discriminant_value": _discriminant_value,
    **dict.fromkeys(VALIDITY_ASSERTIONS, _assert_valid),
    "type_id_eq": lambda request: _type_id_eq,
    "assume": lambda request: _assume,
    "unreachable": lambda request: _unreachable,
    "abort": lambda request: _abort,
    "breakpoint": lambda request: _abort,
    "caller_location": _caller_location,
    "black_box": lambda request: same,
    "forget": lambda request: formula("NOTHING", 1),
    "cold_path": lambda request: formula("NOTHING", 0),
    "ub_checks": lambda request: _constant(request.machine.ub_checks),
}
