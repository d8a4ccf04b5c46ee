"""MIR, as lines, as a record and as a Graphviz graph."""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.borrowck.points import Instruction
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.printer import show_body, show_statement, show_terminator
from limonite.mir.queries import check_library_bodies, final_mir, mir_built
from limonite.query import Db
from limonite.show import records
from limonite.show.entries import Entry, locate
from limonite.show.meanings import heading
from limonite.show.subject import Subject, readable_path
from limonite.ty import types as t


def body_of(db: Db, definition: DefId, final: bool) -> mir.Body | None:
    """None if it has errors. The final form needs the whole crate to be free of them."""
    if final:
        return None if db.sink.error_count else final_mir(db, definition)
    check_library_bodies(db)
    body = mir_built(db, definition)
    return None if body.has_errors else body


def _bodies(subject: Subject) -> list[mir.Body]:
    found = [body_of(subject.db, each, subject.final) for each in subject.bodies()]
    return [body for body in found if body is not None]


def show_instruction(node: Instruction) -> str:
    return show_terminator(node) if isinstance(node, mir.Edge) else show_statement(node)


def _instructions(block: mir.Block) -> list[Instruction]:
    return [*block.statements, block.terminator]


def mir_lines(subject: Subject) -> list[Entry]:
    return [heading(subject.db, body.def_id, _code(body)) for body in _bodies(subject)]


def _code(body: mir.Body) -> list[Entry]:
    entries = []
    for local, decl in enumerate(body.locals):
        role = "result" if not local else "argument" * (local <= body.arg_count)
        note = ", ".join(filter(None, [decl.name, role]))
        text = f"let _{local}: {decl.ty};" + f"  // {note}" * bool(note)
        entries.append(Entry(text, decl.span, facts={"local": local, "type": f"{decl.ty}"}))
    for index, block in enumerate(body.blocks):
        lines = [Entry(f"{show_instruction(each)};", each.span) for each in _instructions(block)]
        successors = cfg.successors(block.terminator)
        facts = {"block": index, "successors": successors, "is_cleanup": block.is_cleanup}
        entries.append(Entry(f"bb{index}{' (cleanup)' * block.is_cleanup}:", None, lines, facts))
    for index, promoted in enumerate(body.promoted):
        entries.append(Entry(f"promoted[{index}]", promoted.span, _code(promoted)))
    return entries


def mir_record(db: Db, body: mir.Body) -> records.Mir:
    def statement(node: Instruction) -> records.Statement:
        callee = None
        if isinstance(node, mir.Call) and isinstance(node.function, mir.Constant):
            if isinstance(node.function.ty, t.FnDef):
                callee = readable_path(db, node.function.ty.def_id)
        location = locate(node.span, body.def_id.crate)
        return records.Statement(type(node).__name__, show_instruction(node), location, callee)

    blocks = [
        records.Block(
            tuple([statement(node) for node in _instructions(block)]),
            cfg.successors(block.terminator),
            block.is_cleanup,
        )
        for block in body.blocks
    ]
    return records.Mir(tuple(blocks), show_body(body))


def graphviz(subject: Subject) -> str:
    lines = ["digraph mir {", '  node [shape=box, fontname="monospace"];']
    for number, body in enumerate(_bodies(subject)):
        lines.append(f"  subgraph cluster_{number} {{")
        lines.append(f'    label="{_escaped(readable_path(subject.db, body.def_id))}";')
        for index, block in enumerate(body.blocks):
            rows = [f"bb{index}", *[show_instruction(each) for each in _instructions(block)]]
            label = "".join([f"{_escaped(row)}\\l" for row in rows])
            lines.append(
                f'    b{number}_{index} [label="{label}"{", color=grey" * block.is_cleanup}];'
            )
            for target in dict.fromkeys(cfg.successors(block.terminator)):
                style = " [style=dashed]" * body.blocks[target].is_cleanup
                lines.append(f"    b{number}_{index} -> b{number}_{target}{style};")
        lines.append("  }")
    return "\n".join([*lines, "}\n"])


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')
