"""The stages that can be shown, in the compiler's order."""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefId
from limonite.show import (
    bodies,
    borrows,
    code,
    expanded,
    hir_text,
    layouts,
    meanings,
    proof,
    text_stages,
)
from limonite.show.entries import Entry
from limonite.show.subject import Subject


def _queries(subject: Subject) -> list[Entry]:
    """How many answers each query has given; and those that are about the chosen items."""
    db = subject.db

    def is_chosen(part: object) -> bool:
        return isinstance(part, DefId) and bool(subject.chosen) and subject.includes(part)

    entries = []
    for name, answers in sorted(db.memo.items()):
        about = [key for key in answers if any(is_chosen(part) for part in key)]
        count = len(about if subject.chosen else answers)
        if count:
            keys = [Entry(", ".join([f"{part}" for part in key])) for key in about]
            entries.append(Entry(f"{name}: {count}", None, keys, {"query": name, "answers": count}))
    return entries


STAGES: dict[str, Callable[[Subject], list[Entry]]] = {
    "tokens": text_stages.tokens,
    "token-trees": text_stages.token_trees,
    "ast": text_stages.syntax_tree,
    "expanded": expanded.expanded,
    "names": meanings.names,
    "hir": hir_text.hir_text,
    "hir-tree": hir_text.hir_tree,
    "types": meanings.types,
    "proof": proof.proof,
    "thir": meanings.thir,
    "mir": bodies.mir_lines,
    "borrows": borrows.borrows,
    "drops": borrows.drops,
    "layout": layouts.layouts,
    "vtables": layouts.vtables,
    "instances": code.instances,
    "llvm-ir": code.llvm_ir,
    "asm": code.assembly,
    "queries": _queries,
}
