"""The descriptions of statics, and of vtables, by which a debugger finds a trait object's type.

Invariant: data is described after it has been defined, and once in a module.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.options import DebugLevel
from limonite.codegen.debug.module import ModuleInfo, module_info
from limonite.codegen.debug.positions import collapsed_macros, debug_level, shown_at
from limonite.codegen.llvm.metadata import string
from limonite.codegen.llvm.module import LlvmModule
from limonite.codegen.unit import Role, Unit
from limonite.query.engine import def_span
from limonite.traits.api import monomorphize
from limonite.ty.instance import Instance
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import type_of
from limonite.ty.values import VtableRef


def describe_static(unit: Unit, static: DefId, symbol: str) -> None:
    db, crate = unit.db, static.crate
    if _is_wanted(unit, static):
        span = shown_at(def_span(db, static), crate, collapsed_macros(db, crate))
        cx = module_info(unit, span.file)
        ty = monomorphize(db, MONO_ENV, type_of(db, static), ())
        fields = (
            f"name: {string(static.name)}, linkageName: {string(symbol)},"
            f" scope: {cx.namespace(static.parent)}, file: {cx.file(span.file)},"
            f" line: {cx.line(span)}, type: {cx.type(ty)},"
            " isLocal: false"  # the functions that name it are in other objects
        )
        _attach(cx, unit, unit.module.address(symbol), fields)


def describe_vtable(unit: Unit, vtable: VtableRef, address: str, size: int) -> None:
    user = unit.current.def_id if isinstance(unit.current, Instance) else unit.current
    if isinstance(user, DefId) and _is_wanted(unit, user):
        cx = module_info(unit, def_span(unit.db, user).source_call_site().file)
        if address not in cx.described_data:
            trait = "_" if vtable.principal is None else cx.names.trait(vtable.principal)
            name = f"<{cx.names[vtable.ty]} as {trait}>::"
            ty = cx.metadata.add(
                f"distinct !DICompositeType(tag: DW_TAG_structure_type,"
                f" name: {string(name + '{vtable_type}')}, size: {size * 8}, elements: !{{}},"
                f" vtableHolder: {cx.type(vtable.ty)})"
            )
            _attach(
                cx, unit, address, f"name: {string(name + '{vtable}')}, type: {ty}, isLocal: true"
            )


def _is_wanted(unit: Unit, definition: DefId) -> bool:
    if unit.role is Role.PACK or not isinstance(unit.module, LlvmModule):
        return False
    return debug_level(unit, definition.crate) >= DebugLevel.FULL


def _attach(cx: ModuleInfo, unit: Unit, address: str, fields: str) -> None:
    variable = cx.metadata.add(f"distinct !DIGlobalVariable({fields})")
    node = cx.metadata.add(f"!DIGlobalVariableExpression(var: {variable}, expr: !DIExpression())")
    cx.metadata.globals.append(node)
    cx.described_data.add(address)
    assert isinstance(unit.module, LlvmModule)
    unit.module.describe_data(address, node)
