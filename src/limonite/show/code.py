"""The end of the compiler: instances, LLVM IR and assembly.

Invariant: these exist only for a crate without errors. They hold its own code and the generic and
inline code that it instantiates; the rest of the library is only referred to.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from limonite.base.ids import DefId
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.show.entries import Entry
from limonite.show.subject import NotShown, Subject, readable_path
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.regions import Region

if TYPE_CHECKING:
    from limonite.codegen.unit import Unit

# A function in each kind of text: its name, and all up to its last line.
_IR_FUNCTION = re.compile(r'^define [^@\n]*@"?([^"(\n]+)"?\(.*?^}$', re.M | re.S)
_ASM_FUNCTION = re.compile(r'^"?([^\s."][^"\n]*)"?:$.*?^\.Lfunc_end\d+:$', re.M | re.S)


@query
def _own_unit(db: Db) -> Unit:
    from limonite.codegen.api import lower_own_code  # loads LLVM

    return lower_own_code(db)


def _unit(subject: Subject) -> Unit | None:
    db = subject.db
    unit = None if db.sink.error_count else _own_unit(db)
    return None if db.sink.error_count else unit


def instance_name(db: Db, instance: Instance) -> str:
    args = ", ".join([f"{arg}" for arg in instance.args if not isinstance(arg, Region)])
    shim = "" if instance.kind is InstanceKind.ITEM else f" ({instance.kind})"
    return readable_path(db, instance.def_id) + f" with <{args}>" * bool(args) + shim


def _defined(subject: Subject) -> dict[Instance, str]:
    """The chosen instances that are compiled with the crate, and their symbols."""
    unit = _unit(subject)
    return {
        item: symbol.name
        for item, symbol in (unit.symbols.items() if unit else ())
        if isinstance(item, Instance) and symbol.home is unit and subject.includes(item.def_id)
    }


def own_instances(subject: Subject) -> list[Instance]:
    crates = {each.crate for each in subject.chosen} or {subject.db.local_crate}
    return [each for each in _defined(subject) if each.def_id.crate in crates]


def instances(subject: Subject) -> list[Entry]:
    db, unit = subject.db, _unit(subject)
    entries = []
    for instance, symbol in _defined(subject).items():
        assert unit is not None
        used = [each for each in unit.references.get(instance, ()) if isinstance(each, Instance)]
        uses = sorted([instance_name(db, each) for each in used])
        facts = {"item": readable_path(db, instance.def_id), "symbol": symbol, "uses": uses}
        is_own = bool(subject.chosen) or instance.def_id.crate == db.local_crate
        children = [Entry(f"uses {name}") for name in uses if is_own]
        entry = Entry(instance_name(db, instance), def_span(db, instance.def_id), children, facts)
        entries.append((not is_own, entry))
    return [entry for _, entry in sorted(entries, key=lambda pair: (pair[0], pair[1].text))]


def llvm_ir(subject: Subject) -> list[Entry]:
    unit = _unit(subject)
    return [] if unit is None else _listing(subject, unit.module.listing(), _IR_FUNCTION)


def assembly(subject: Subject) -> list[Entry]:
    unit = _unit(subject)
    return [] if unit is None else _listing(subject, unit.module.assembly_text(), _ASM_FUNCTION)


def _listing(subject: Subject, text: str, function: re.Pattern[str]) -> list[Entry]:
    """All of `text`, or the chosen functions. A function's lines all point at its definition."""
    db = subject.db
    definitions: dict[str, DefId] = {name: each.def_id for each, name in _defined(subject).items()}
    entries = []
    end = 0
    for found in function.finditer(text):
        if found[1] in definitions:
            between = [""] * bool(end) if subject.chosen else text[end : found.start()].splitlines()
            entries += [Entry(line) for line in between]
            span = def_span(db, definitions[found[1]])
            entries += [Entry(line, span) for line in found[0].splitlines()]
            end = found.end() + 1
    if not subject.chosen:
        return entries + [Entry(line) for line in text[end:].splitlines()]
    if not entries:
        raise NotShown("no code is made for it here: it is unused, inlined, or precompiled")
    return entries
