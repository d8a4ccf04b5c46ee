"""Whose `-C overflow-checks` hold for a function, as in a native build.

A function that is neither generic nor inline is compiled once, with its own crate's setting. Any
other is copied into the code that calls it or takes its address, and has that code's setting.

Invariant: a program whose crates agree has one copy of everything.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.crates.api import crate_info
from limonite.hir.queries import attrs
from limonite.interp.link_names import link_name
from limonite.query import Db
from limonite.ty import values
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.regions import Region


def checks_overflow(db: Db, target: values.PointerTarget, in_user: bool) -> bool:
    """For a function, or the functions in a constant, that code with the setting `in_user` uses."""
    owner = None
    if type(target) is values.StaticRef:
        owner = target.def_id
    elif type(target) is values.Allocation and target.identity is not None:
        owner = target.identity[0]
    elif type(target) is Instance and _is_compiled_once(db, target):
        owner = target.def_id
    return in_user if owner is None else _setting_of(db, owner)


def _setting_of(db: Db, definition: DefId) -> bool:
    """The library overflows nowhere by itself, so it needs no copy with a setting of its own."""
    if definition.crate == db.local_crate or definition.crate in db.stored_crates:
        return db.options.overflow_checks
    return crate_info(db, definition.crate).settings.overflow_checks


def _is_compiled_once(db: Db, instance: Instance) -> bool:
    function = instance.def_id
    if instance.kind is not InstanceKind.ITEM or function.kind not in (
        DefKind.FN,
        DefKind.ASSOC_FN,
    ):
        return False
    if not all([isinstance(argument, Region) for argument in instance.args]):
        return False
    marks = attrs(db, function)
    is_inline = marks.has("inline") and "never" not in marks.words("inline")
    return not is_inline or link_name(db, function) is not None
