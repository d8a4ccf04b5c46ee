"""The end of the compiler: instances, LLVM IR and assembly.

Invariant: these exist only for a crate without errors. The code is what `--emit` would write, but
it is made with line tables, which tie each instruction to the source and are then left out; and
each mangled symbol is shown as its function's path.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.base.options import DebugLevel
from limonite.base.span import Span
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.show.entries import Entry, note
from limonite.show.spelling import instance_path, item_path
from limonite.show.subject import Subject
from limonite.ty.instance import Instance

if TYPE_CHECKING:
    from limonite.codegen.unit import Unit

# A function in each kind of text: its name, and all up to its last line.
_IR_FUNCTION = re.compile(r'^define [^@\n]*@"?([^"(\n]+)"?\(.*?^}$', re.M | re.S)
_ASM_FUNCTION = re.compile(r'^"?([^\s."][^"\n]*)"?:$.*?(?=^\.Lfunc_end\d+:$)', re.M | re.S)
_IR_POSITION = re.compile(
    r"^(!\d+) = (?:distinct )?!DILocation\(line: (\d+)(?:, column: (\d+))?", re.M
)
_MANGLED = re.compile(r'"?(_ZN[^\s"(),@:]+)"?')
_IR_TAG = re.compile(r",? !dbg (!\d+)")
_ASM_POSITION = re.compile(r"\t\.loc\t\d+ (\d+) (\d+)")
_ASM_BOOKKEEPING = re.compile(r"\t\.(cfi_|file\t)|\.L(tmp|func_begin)\d+:$")

_NO_CODE = "no code is made for this: it has none, or it is generic and nothing uses it"

# A line of code, and the line and column of the source that it comes from, if those are known.
_Line = tuple[str, tuple[int, int] | None]


@query
def _shown_unit(db: Db, also: tuple[Instance, ...]) -> Unit:
    from limonite.codegen.api import lower_own_code  # loads LLVM

    usual = db.options
    db.options = replace(usual, backend="llvm", debuginfo=DebugLevel.OWN_LINES)
    try:
        return lower_own_code(db, also)
    finally:
        db.options = usual


def _unit(subject: Subject) -> Unit | None:
    """A function that is asked for by name is compiled even if nothing calls it."""
    from limonite.codegen.roots import root_item

    if not subject.is_sound:
        return None
    db = subject.db
    functions = [each for each in subject.chosen if each.kind in (DefKind.FN, DefKind.ASSOC_FN)]
    roots = [root_item(db, each) for each in functions if hir_queries.has_body(db, each)]
    unit = _shown_unit(db, tuple([each for each in roots if isinstance(each, Instance)]))
    return unit if subject.is_sound else None


def _symbols(subject: Subject, unit: Unit) -> dict[Instance, str]:
    """Of the chosen instances that are compiled with the crate: its own first, by their paths."""
    db = subject.db
    found = {
        item: symbol.name
        for item, symbol in unit.symbols.items()
        if isinstance(item, Instance) and symbol.home is unit and subject.includes(item.def_id)
    }

    def order(each: Instance) -> tuple[bool, str]:
        return each.def_id.crate != db.local_crate, instance_path(db, each)

    return {each: found[each] for each in sorted(found, key=order)}


def compiled_instances(subject: Subject) -> list[Instance]:
    unit = _unit(subject)
    return [] if unit is None else list(_symbols(subject, unit))


def instances(subject: Subject) -> list[Entry]:
    db, unit = subject.db, _unit(subject)
    if unit is None:
        return []
    entries = []
    for instance, symbol in _symbols(subject, unit).items():
        used = [each for each in unit.references.get(instance, ()) if isinstance(each, Instance)]
        name, uses = instance_path(db, instance), sorted([instance_path(db, each) for each in used])
        facts = {
            "name": name,
            "path": item_path(db, instance.def_id),
            "symbol": symbol,
            "uses": uses,
        }
        children = [note(f"uses {each}") for each in uses if _is_own(subject, instance)]
        entries.append(Entry("instance", name, def_span(db, instance.def_id), children, facts))
    return entries or [note(_NO_CODE)]


def _is_own(subject: Subject, instance: Instance) -> bool:
    return bool(subject.chosen) or instance.def_id.crate == subject.db.local_crate


def llvm_ir(subject: Subject) -> list[Entry]:
    if (unit := _unit(subject)) is None:
        return []
    text = unit.module.listing()
    positions = {
        tag: (int(line), int(column or 1)) for tag, line, column in _IR_POSITION.findall(text)
    }

    def lines(function: str) -> list[_Line]:
        tagged = [(line, _IR_TAG.search(line)) for line in function.split("\n")]
        return [(_IR_TAG.sub("", line), tag and positions.get(tag[1])) for line, tag in tagged]

    return _listing(subject, unit, _IR_FUNCTION.finditer(text), lines, ";")


def assembly(subject: Subject) -> list[Entry]:
    if (unit := _unit(subject)) is None:
        return []

    def lines(function: str) -> list[_Line]:
        found: list[_Line] = []
        position = None
        for line in function.rstrip().split("\n"):
            if directive := _ASM_POSITION.match(line):
                position = int(directive[1]), int(directive[2])
            elif not _ASM_BOOKKEEPING.match(line):
                found.append((line.expandtabs(), position if line.startswith("\t") else None))
        return found

    return _listing(subject, unit, _ASM_FUNCTION.finditer(unit.module.assembly_text()), lines, "#")


def _listing(
    subject: Subject,
    unit: Unit,
    functions: Iterator[re.Match[str]],
    lines: Callable[[str], list[_Line]],
    comment: str,
) -> list[Entry]:
    db, texts = subject.db, {each[1]: each[0] for each in functions}
    named = {each.name: item for item, each in unit.symbols.items() if isinstance(item, Instance)}

    def demangled(found: re.Match[str]) -> str:
        return f'"{instance_path(db, named[found[1]])}"' if found[1] in named else found[0]

    entries = []
    for instance, symbol in _symbols(subject, unit).items():
        if _is_own(subject, instance):
            name, definition = instance_path(db, instance), instance.def_id
            code = []
            for line, position in lines(texts[symbol]) if symbol in texts else ():
                span = position and _rest_of_line(db, definition, *position)
                code.append(Entry("line", _MANGLED.sub(demangled, line), span))
            code = code or [note(f"{comment} inlined wherever it is called, or merged with a twin")]
            facts = {"name": name, "path": item_path(db, definition), "symbol": symbol}
            header = def_span(db, definition)
            entries.append(Entry("function", f"{comment} {name}", header, code, facts))
    return entries or [note(f"{comment} {_NO_CODE}")]


def _rest_of_line(db: Db, function: DefId, line: int, column: int) -> Span | None:
    """None unless it is in the function's own text, as code that was inlined is not."""
    if function.crate in db.compiled_crates or not hir_queries.has_body(db, function):
        return None
    home = hir_queries.body(db, hir_queries.body_owner(function)).value.span
    file = home.file
    if not file.position(home.lo)[0] <= line <= file.position(home.hi)[0]:
        return None
    start, length = file.line_starts[line - 1], len(file.line_text(line))
    return Span(file, start + min(max(column - 1, 0), length), start + length)
