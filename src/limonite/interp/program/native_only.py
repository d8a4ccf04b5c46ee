"""What the library would do otherwise, had it been compiled with `cfg(miri)`.

One library serves both compiled and interpreted programs. Where its native form would hide
undefined behaviour, or needs a real processor, the machine stands in for it.

Invariant: such code is known by its attributes or its instructions, never by its name.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir.nodes import Attr
from limonite.hir.queries import attrs
from limonite.interp.encoding import decoder
from limonite.interp.formulas import NOTHING
from limonite.interp.machine import Callee, Machine
from limonite.interp.memory import uninitialised
from limonite.interp.program.signatures import signature_of
from limonite.query import Db, query
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.queries import layout_of
from limonite.ty.types import UNIT


def replacement(machine: Machine, function: Instance) -> Callee | None:
    db, definition = machine.db, function.def_id
    is_free_function = function.kind is InstanceKind.ITEM and definition.kind is DefKind.FN
    if not is_free_function or definition.crate not in db.stored_crates:
        return None
    if attrs(db, definition).text("rustc_diagnostic_item") == "mem_uninitialized":
        # Its body fills the value in, to limit the harm.
        layout = layout_of(db, signature_of(db, function).output)
        decode, check = decoder(machine.memory, layout), machine.checks.decoded(layout)
        return lambda: check(decode(uninitialised(layout.size), 0))
    if _is_left_out(db, definition.container) and signature_of(db, function).output is UNIT:
        # The handling of stack overflows. Each thread takes its lock when it ends, which would
        # order those threads and so hide their races.
        return lambda *args: NOTHING
    return None


@query
def _is_left_out(db: Db, module: DefId) -> bool:
    conditions = attrs(db, module).items("cfg") if module.kind is DefKind.MOD else []
    return any([_excludes_miri(condition) for condition in conditions])


def _excludes_miri(condition: Attr) -> bool:
    if condition.name == "all":
        return any([_excludes_miri(item) for item in condition.items])
    return condition.name == "not" and condition.get("miri") is not None
