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
    db = machine.db
    if hides_uninitialised(db, function):
        layout = layout_of(db, signature_of(db, function).output)
        decode, check = decoder(machine.memory, layout), machine.checks.decoded(layout)
        return lambda: check(decode(uninitialised(layout.size), 0))
    return (lambda *args: NOTHING) if hides_races(db, function) else None


def hides_uninitialised(db: Db, function: Instance) -> bool:
    """`mem::uninitialized`, whose body fills the value in, to limit the harm."""
    if not _is_free_function_of_library(db, function):
        return False
    return attrs(db, function.def_id).text("rustc_diagnostic_item") == "mem_uninitialized"


def hides_races(db: Db, function: Instance) -> bool:
    """The handling of stack overflows. Its lock would order the threads that end."""
    if not _is_free_function_of_library(db, function):
        return False
    return _is_left_out(db, function.def_id.container) and signature_of(db, function).output is UNIT


def _is_free_function_of_library(db: Db, function: Instance) -> bool:
    is_free_function = function.kind is InstanceKind.ITEM and function.def_id.kind is DefKind.FN
    return is_free_function and function.def_id.crate in db.stored_crates


@query
def _is_left_out(db: Db, module: DefId) -> bool:
    conditions = attrs(db, module).items("cfg") if module.kind is DefKind.MOD else []
    return any([_excludes_miri(condition) for condition in conditions])


def _excludes_miri(condition: Attr) -> bool:
    if condition.name == "all":
        return any([_excludes_miri(item) for item in condition.items])
    return condition.name == "not" and condition.get("miri") is not None
