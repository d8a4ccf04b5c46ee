"""Constants and statics as data in an object file.

Invariant: a static, and the memory nested in one, is defined once in a program. Any other constant
is copied into each object file that uses it. A static may point to one, so among the user's objects
it is named by its contents, and the linker keeps a single copy.
"""

from __future__ import annotations

import re
from hashlib import blake2b

from limonite.base.ids import DefId
from limonite.codegen.builder import WORD_SIZE, Chunk, DataTraits, Linkage
from limonite.codegen.debug.statics import describe_static, describe_vtable
from limonite.codegen.symbols import Symbols
from limonite.codegen.unit import Role, Symbol, Unit
from limonite.hir.queries import attrs, is_foreign
from limonite.interp.link_names import link_name
from limonite.query import Db, query
from limonite.ty import queries
from limonite.ty.instance import Instance
from limonite.ty.values import Allocation, Pointer, StaticRef, VtableRef

_CONSTANT = DataTraits()
_MUTABLE = DataTraits(mutable=True)
# Shorter gaps are written as zeros, which keeps the description of a padded array small.
_UNINITIALISED_RUN = re.compile(rb"\x00{16,}")


def address_of(unit: Unit, allocation: Allocation, is_anonymous: bool = False) -> str:
    """`is_anonymous`: no promise is made of its address, as for a vtable."""
    if allocation.identity is not None:
        return unit.static(allocation)
    digest = _digest(unit.db, allocation)
    is_merged = unit.role in (Role.LINKED, Role.KEPT) and not (is_anonymous or allocation.mutable)
    key = allocation if allocation.mutable else (digest, is_merged)
    found = unit.constants.get(key)
    if found is None:
        name = f"const.{digest if is_merged else len(unit.constants)}"
        found = unit.constants[key] = unit.module.address(name), allocation
        user, unit.referenced = unit.referenced, unit.references.setdefault(allocation, set())
        traits = _MUTABLE if allocation.mutable else _CONSTANT
        linkage = Linkage.COPIED if is_merged else Linkage.PRIVATE
        unit.module.define_data(name, linkage, _chunks(unit, allocation), allocation.align, traits)
        unit.referenced = user
    if allocation.pointers:
        unit.referenced.add(found[1])
    return found[0]


def named_constant(unit: Unit, name: str, allocation: Allocation) -> str:
    """The address of a constant that points only to plain bytes. A strong symbol may replace it."""
    if name not in unit.constants:
        unit.constants[name] = unit.module.address(name), allocation
        chunks = _chunks(unit, allocation)
        unit.module.define_data(name, Linkage.COPIED, chunks, allocation.align, _CONSTANT)
    return unit.constants[name][0]


@query
def _digest(db: Db, allocation: Allocation) -> str:
    """Equal for equal constants, whether they were evaluated here or read from a store."""
    targets = [(at, _name_of(db, each), each.offset) for at, each in allocation.pointers]
    head = repr((allocation.align, len(allocation.data), targets)).encode()
    return blake2b(head + allocation.data + (allocation.init or b""), digest_size=12).hexdigest()


def _name_of(db: Db, pointer: Pointer) -> str:
    target = pointer.target
    if isinstance(target, VtableRef):
        target = queries.vtable_allocation(db, target.ty, target.principal)
    if isinstance(target, Allocation):
        if target.identity is None:
            return _digest(db, target)
        return f"{target.identity[0].key} {target.identity[1]}"
    if isinstance(target, Instance):
        return db.state(Symbols).identity(target)[0]
    return target.def_id.key if isinstance(target, StaticRef) else ""


def pointer_value(unit: Unit, pointer: Pointer) -> str:
    target = pointer.target
    if isinstance(target, VtableRef):
        target = queries.vtable_allocation(unit.db, target.ty, target.principal)
    if isinstance(target, Allocation):
        if not target.data and target.identity is None:
            # As with rustc, memory of no size is at the first address that is aligned for it.
            return _bare_address(unit, target.align + pointer.offset)
        base = address_of(unit, target, is_anonymous=isinstance(pointer.target, VtableRef))
        if isinstance(pointer.target, VtableRef):
            describe_vtable(unit, pointer.target, base, len(target.data))
    elif isinstance(target, Instance):
        base = unit.function(target)
    elif isinstance(target, StaticRef):
        base = _static_address(unit, target.def_id)
    else:
        return _bare_address(unit, pointer.offset)
    return unit.module.displaced(base, pointer.offset)


def _bare_address(unit: Unit, address: int) -> str:
    return str(unit.module.constant("ptr", WORD_SIZE, address % (1 << 8 * WORD_SIZE)))


def _static_address(unit: Unit, static: DefId) -> str:
    if not is_foreign(static) or attrs(unit.db, static).text("linkage") != "extern_weak":
        return unit.static(static)
    # Such a static's value is the address of the symbol that it names, or null.
    module, symbol = unit.module, link_name(unit.db, static) or static.name
    holder = f"weak.{symbol}"
    if holder not in unit.constants:
        unit.constants[holder] = module.address(holder), Allocation(b"", 1)
        module.declare_data(symbol, Linkage.WEAK, thread_local=False)
        module.define_data(holder, Linkage.PRIVATE, [module.address(symbol)], WORD_SIZE, _CONSTANT)
    return module.address(holder)


def define_static(unit: Unit, item: DefId | Allocation, symbol: Symbol) -> None:
    if isinstance(item, Allocation):
        allocation, traits = item, DataTraits(mutable=item.mutable)
    else:
        evaluated = queries.static_allocation(unit.db, item)
        if evaluated is None:
            return
        allocation, marks = evaluated, attrs(unit.db, item)
        traits = DataTraits(
            mutable=allocation.mutable or marks.has("thread_local"),
            thread_local=marks.has("thread_local"),
            section=marks.text("link_section"),
            retained=marks.has("used"),
        )
    chunks = _chunks(unit, allocation)
    unit.module.define_data(symbol.name, symbol.linkage, chunks, allocation.align, traits)
    if isinstance(item, DefId):
        describe_static(unit, item, symbol.name)


def _chunks(unit: Unit, allocation: Allocation) -> list[Chunk]:
    chunks: list[Chunk] = []
    position = 0
    for offset, pointer in allocation.pointers:
        _add_bytes(chunks, allocation, position, offset)
        chunks.append(pointer_value(unit, pointer))
        position = offset + WORD_SIZE
    _add_bytes(chunks, allocation, position, len(allocation.data))
    return chunks


def _add_bytes(chunks: list[Chunk], allocation: Allocation, start: int, end: int) -> None:
    if allocation.init is not None:
        for gap in _UNINITIALISED_RUN.finditer(allocation.init, start, end):
            if start < gap.start():
                chunks.append(allocation.data[start : gap.start()])
            chunks.append(gap.end() - gap.start())
            start = gap.end()
    if start < end:
        chunks.append(allocation.data[start:end])
