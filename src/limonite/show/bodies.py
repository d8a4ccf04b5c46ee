"""MIR, as lines, as a record and as a Graphviz graph.

Invariant: "as built" is the body that the borrow checker reads, with its constants promoted, so
the points in `show borrows` are those of `show mir`.
"""

from __future__ import annotations

from msgspec.structs import asdict

from limonite.base.ids import DefId
from limonite.mir import cfg
from limonite.mir import nodes as mir
from limonite.mir.printer import show_body
from limonite.mir.queries import check_library_bodies, final_mir, mir_promoted
from limonite.query import Db
from limonite.show import records
from limonite.show.cases import cases
from limonite.show.entries import Entry, as_text, heading
from limonite.show.mir_text import instructions, statement_record
from limonite.show.spelling import item_path, short_path, spell
from limonite.show.subject import Subject


def built_body(db: Db, definition: DefId) -> mir.Body | None:
    """None if it has errors."""
    if definition.crate in db.stored_crates:
        check_library_bodies(db)
    body = mir_promoted(db, definition)
    return None if body.has_errors else body


def body_of(subject: Subject, definition: DefId) -> mir.Body | None:
    """The final form needs the whole crate to be free of errors."""
    if subject.final:
        return final_mir(subject.db, definition) if subject.is_sound else None
    return built_body(subject.db, definition) if subject.is_checked else None


def _bodies(subject: Subject) -> list[mir.Body]:
    return [body for each in subject.bodies() if (body := body_of(subject, each)) is not None]


def mir_lines(subject: Subject) -> list[Entry]:
    return [_body_entry(subject.db, body) for body in _bodies(subject)]


def rustc_text(subject: Subject) -> str:
    """As `--emit=mir` writes it."""
    return "\n".join([show_body(body) for body in _bodies(subject)])


def _body_entry(db: Db, body: mir.Body) -> Entry:
    return heading(db, body.def_id, _code(db, body))


def _locals(db: Db, body: mir.Body) -> list[records.Local]:
    return [records.Local(decl.name or None, spell(db, decl.ty)) for decl in body.locals]


def _blocks(db: Db, body: mir.Body) -> list[records.Block]:
    return [
        records.Block(
            tuple([statement_record(db, body, node) for node in instructions(block)]),
            cfg.successors(block.terminator),
            block.is_cleanup,
        )
        for block in body.blocks
    ]


def _code(db: Db, body: mir.Body) -> list[Entry]:
    entries = []
    for index, local in enumerate(_locals(db, body)):
        role = "the result" if not index else "an argument" * (index <= body.arg_count)
        comment = ", ".join(filter(None, [local.name, role]))
        text = f"let _{index}: {local.type};" + f"  // {comment}" * bool(comment)
        facts = {"index": index, **asdict(local)}
        entries.append(Entry("local", text, body.locals[index].span, facts=facts))
    for index, block in enumerate(_blocks(db, body)):
        lines = [
            Entry(
                "statement",
                f"{each.text};",
                node.span,
                [],
                {"operation": each.operation, "callee": each.callee},
            )
            for node, each in zip(instructions(body.blocks[index]), block.statements)
        ]
        facts = {"index": index, "successors": block.successors, "is_cleanup": block.is_cleanup}
        facts["cases"] = cases(db, body, body.blocks[index])
        text = f"bb{index}{' (cleanup)' * block.is_cleanup}:"
        entries.append(Entry("block", text, None, lines, facts))
    for index, promoted in enumerate(body.promoted):
        code = _code(db, promoted)
        entries.append(
            Entry("promoted", f"promoted[{index}]", promoted.span, code, {"index": index})
        )
    return entries


def mir_record(db: Db, body: mir.Body) -> records.Mir:
    text = as_text([_body_entry(db, body)])
    return records.Mir(tuple(_locals(db, body)), tuple(_blocks(db, body)), text)


def graphviz(subject: Subject) -> str:
    db = subject.db
    lines = ["digraph mir {", '  graph [fontname="monospace"];']
    lines.append('  node [shape=box, fontname="monospace"];')
    for number, body in enumerate(_bodies(subject)):
        lines.append(f"  subgraph cluster_{number} {{")
        lines.append(f'    label="{_escaped(short_path(item_path(db, body.def_id)))}";')
        for index, block in enumerate(_blocks(db, body)):
            rows = [f"bb{index}", *[each.text for each in block.statements]]
            label = "".join([f"{_escaped(row)}\\l" for row in rows])
            style = ", style=dashed" * block.is_cleanup
            lines.append(f'    b{number}_{index} [label="{label}"{style}];')
            for target in dict.fromkeys(block.successors):
                style = " [style=dashed]" * body.blocks[target].is_cleanup
                lines.append(f"    b{number}_{index} -> b{number}_{target}{style};")
        lines.append("  }")
    return "\n".join([*lines, "}\n"])


def _escaped(text: str) -> str:
    """Graphviz also reads HTML entities in a label."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
