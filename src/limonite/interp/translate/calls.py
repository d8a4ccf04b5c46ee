"""Calls and drops, and the start and end of a call.

Invariant: a callee is looked up when it is first called, so code that never runs costs nothing.
"""

from __future__ import annotations

from limonite.hir.queries import attrs, has_body, lang_item
from limonite.interp import accesses, dispatch, shapes, vtables
from limonite.interp.encoding import Value
from limonite.interp.faults import TooGeneric, Unsupported
from limonite.interp.intrinsics.table import native_intrinsic
from limonite.interp.machine import Callee
from limonite.interp.memory import AllocationKind
from limonite.interp.translate import places, statements
from limonite.interp.translate.routine import Routine, unresolved
from limonite.interp.translate.writer import Text, Writer
from limonite.mir import nodes as mir
from limonite.mir.types import place_type
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.instance import Instance, InstanceKind, item_instance
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import fn_sig, needs_drop, resolve_instance
from limonite.ty.term import HAS_TY_PARAM

# Two variables of a call, beside its locals.
_PROTECTED = "protected"  # the borrows that must stay valid until it ends
_CALLERS_SITE = "callers_site"


def parameters(w: Writer) -> str:
    body = w.routine.body
    names = [w.local(local) for local in range(1, body.arg_count + 1)]
    if body.spread_arg is not None:
        names[-1] = f"*{names[-1]}"
    return ", ".join(names)


def begin_call(w: Writer) -> None:
    """Gives memory to the locals that need it, and renews the borrows in the arguments."""
    routine, body = w.routine, w.routine.body
    if w.keeps_site:
        w.line(f"{_CALLERS_SITE} = memory.site")
    if routine.receivers:
        w.line(f"{_PROTECTED} = {w.bind(w.machine.checks)}.protected = []")
    if body.spread_arg is not None:
        gather = shapes.constructor(w.machine, routine.local_layout(body.spread_arg))
        w.line(f"{w.local(body.spread_arg)} = {w.bind(gather)}(*{w.local(body.spread_arg)})")
    for local in sorted(routine.in_memory.union(routine.receivers)):
        w.begin(body.locals[local])
        name = w.local(local)
        if local in routine.receivers:
            w.line(f"{name} = {w.apply(routine.receivers[local], name)}")
        if local not in routine.in_memory:
            continue
        fresh = "None" if local in routine.duties.marked else statements.new_local(w, local)
        if 0 < local <= body.arg_count:
            w.line(f"argument, {name} = {name}, {fresh}")
            places.assign(w, mir.Place(local), "argument")
        else:
            w.line(f"{name} = {fresh}")


def end_call(w: Writer) -> None:
    """Ends its protectors, and frees its locals."""
    routine = w.routine
    if routine.receivers:
        w.line(w.apply(w.machine.checks.released(), w.variable(_PROTECTED)))
    for local in () if routine.is_constant else sorted(routine.in_memory):
        statements.free_local(w, local)
    if w.keeps_site:
        w.line(f"memory.site = {w.variable(_CALLERS_SITE)}")


def _spread(w: Writer, packed: mir.Operand) -> list[Text]:
    """The fields of a tuple, as separate arguments."""
    layout = w.routine.operand_layout(packed)
    whole = places.Held(layout, w.simple(statements.operand(w, packed)))
    return [places.read(w, places.member(w, whole, each)) for each in shapes.members(w.db, layout)]


def _resolve(db: Db, function: t.Ty) -> Instance:
    assert type(function) is t.FnDef
    instance = resolve_instance(db, MONO_ENV, function.def_id, function.args)
    if instance is None:
        raise unresolved(function)
    return instance


def _call_item(w: Writer, function: t.Ty, args: list[Text]) -> Text:
    db, machine, checks = w.db, w.machine, w.routine.overflow_checks
    return w.call(w.lazily(lambda: machine.callee(_resolve(db, function), checks)), *args)


def _call_instance(w: Writer, instance: Instance, args: list[Text]) -> Text:
    machine, checks = w.machine, w.routine.overflow_checks
    return w.call(w.lazily(lambda: machine.callee(instance, checks)), *args)


def call_lang_item(w: Writer, name: str, args: list[Text]) -> Text:
    db, machine = w.db, w.machine
    return w.call(w.lazily(lambda: machine.callee(item_instance(lang_item(db, name)))), *args)


def abi_of(w: Writer, node: mir.Call) -> str:
    function = w.routine.operand_type(node.function)
    signature = function.signature if type(function) is t.FnPtr else fn_sig(w.db, function.head)
    return signature.value.abi


def call(w: Writer, node: mir.Call) -> None:
    routine, machine = w.routine, w.machine
    function = routine.operand_type(node.function)
    if type(function) is t.FnDef and attrs(w.db, function.def_id).has("rustc_intrinsic"):
        places.assign(w, node.destination, _call_intrinsic(w, node, _resolve(w.db, function)))
        return
    is_spread = abi_of(w, node) == "rust-call"
    args = [statements.operand(w, arg) for arg in (node.args[:-1] if is_spread else node.args)]
    args += _spread(w, node.args[-1]) if is_spread else []
    if type(function) is t.FnPtr:
        believed = instantiate_erased(function.signature)
        callee = w.apply(
            lambda pointer: machine.through_pointer(believed, pointer),
            statements.operand(w, node.function),
        )
        result = w.call(callee, *args)
    else:
        result = _call_item(w, function, args)
    if routine.is_users:  # a returned reference must outlive the call
        layout = routine.layout(place_type(routine.body, node.destination))
        result = w.apply(machine.checks.copied(layout), result)
    places.assign(w, node.destination, result)


def _call_intrinsic(w: Writer, node: mir.Call, intrinsic: Instance) -> Text:
    assert intrinsic.kind is InstanceKind.INTRINSIC
    name = intrinsic.def_id.name
    if name == "const_eval_select":
        chosen = w.routine.operand_type(node.args[1 if w.machine.at_compile_time else 2])
        return _call_item(w, chosen, _spread(w, node.args[0]))
    if name == "overflow_checks":
        return str(int(w.routine.overflow_checks))
    native = native_intrinsic(w.machine, intrinsic)
    args = [statements.operand(w, arg) for arg in node.args]
    if native is None:
        if not has_body(w.db, intrinsic.def_id):
            raise Unsupported(f"the intrinsic `{name}` cannot be evaluated")
        return _call_instance(w, item_instance(intrinsic.def_id, intrinsic.args), args)
    return w.apply(native, *args)


def drop(w: Writer, node: mir.Drop) -> None:
    machine = w.machine
    ty = w.routine.concrete(place_type(w.routine.body, node.place))
    if not needs_drop(w.db, MONO_ENV, ty):
        return
    if ty.flags & HAS_TY_PARAM:
        raise TooGeneric
    here = places.locate(w, node.place, accessed=False)
    if isinstance(here, places.Held):
        routine = w.routine
        w.line(w.call(w.lazily(lambda: _value_dropper(routine, here.layout)), here.value))
    elif type(ty) is t.Dynamic:
        w.line(w.apply(dispatch.object_dropper(machine, ty), places.address(w, here)))
    else:
        w.line(_call_instance(w, vtables.drop_glue(w.db, ty), [places.address(w, here)]))


def _value_dropper(routine: Routine, layout: Layout) -> Callee:
    """For a local that is not in memory: only its destructor needs it to be."""
    machine, memory = routine.machine, routine.machine.memory
    glue = machine.callee(vtables.drop_glue(machine.db, layout.ty), routine.overflow_checks)
    store = accesses.storer(memory, layout, 0, 1)

    def drop_value(value: Value) -> None:
        pointer = memory.allocate(layout.size, layout.align, AllocationKind.STACK)
        store(pointer, value)
        glue(pointer)
        memory.retire(pointer.allocation, None)

    return drop_value
