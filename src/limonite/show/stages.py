"""The stages that can be shown, in the compiler's order, and the part of the crate to show."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from limonite.base.diagnostics import FatalError
from limonite.base.ids import DefId
from limonite.query.engine import answered_keys
from limonite.show import (
    bodies,
    borrows,
    code,
    drops,
    expanded,
    expressions,
    hir_text,
    layouts,
    names,
    proof,
    text_stages,
    vtables,
)
from limonite.show.entries import Entry, note
from limonite.show.finding import find_items, with_impls
from limonite.show.probes import read_type
from limonite.show.spelling import applied_path, spell
from limonite.show.subject import NotShown, Subject
from limonite.ty.term import Term


def focus(subject: Subject, stage: str, item: str | None) -> Subject:
    """The subject narrowed to `--item`, which for a layout may be any type."""
    if item is None:
        return subject
    if stage == "layout":
        try:
            return replace(subject, ty=read_type(subject, item))
        except NotShown:
            if item.endswith((">", ")", "]")) and " as " not in item:  # it was meant as a type
                raise
    return replace(subject, chosen=with_impls(subject.db, find_items(subject, item)))


def entries_of(subject: Subject, stage: str) -> list[Entry]:
    """None at all if the stage meets an error that ends a compilation, such as a cycle."""
    try:
        return STAGES[stage](subject)
    except FatalError:
        return []


def _queries(subject: Subject) -> list[Entry]:
    """How many answers each query has given; or, with their keys, those about the chosen items."""
    db = subject.db

    def key_text(part: object) -> str:
        if isinstance(part, DefId):
            return applied_path(db, part, None)
        return spell(db, part) if isinstance(part, Term) else f"{part}"

    def is_chosen(key: tuple[object, ...]) -> bool:
        return any([isinstance(part, DefId) and subject.includes(part) for part in key])

    entries = []
    for name, keys in sorted(answered_keys(db).items()):
        about = list(filter(is_chosen, keys)) if subject.chosen else []
        if count := len(about if subject.chosen else keys):
            listed = [note(", ".join([key_text(part) for part in key])) for key in about]
            facts = {"name": name, "answers": count}
            entries.append(Entry("query", f"{name}: {count}", None, listed, facts))
    return entries


STAGES: dict[str, Callable[[Subject], list[Entry]]] = {
    "tokens": text_stages.tokens,
    "token-trees": text_stages.token_trees,
    "ast": text_stages.syntax_tree,
    "expanded": expanded.expanded,
    "names": names.names,
    "hir": hir_text.hir_text,
    "hir-tree": hir_text.hir_tree,
    "types": expressions.types,
    "proof": proof.proof,
    "thir": expressions.thir,
    "mir": bodies.mir_lines,
    "borrows": borrows.borrows,
    "drops": drops.drops,
    "layout": layouts.layouts,
    "vtables": vtables.vtables,
    "instances": code.instances,
    "llvm-ir": code.llvm_ir,
    "asm": code.assembly,
    "queries": _queries,
}
