"""The stages before expansion: tokens, token trees and the syntax tree.

Invariant: the compiler keeps none of these, so they are made again here, from the root file or
from the text of the chosen items. Their errors have been reported already.
"""

from __future__ import annotations

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.ids import DefId
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.crates.api import crate_edition
from limonite.query.engine import def_span
from limonite.show.entries import Entry, dump
from limonite.show.subject import Subject
from limonite.syntax import ast, visit
from limonite.syntax.lexer import tokenize
from limonite.syntax.parser import ParseContext, parse_file
from limonite.syntax.tokens import CLOSERS, Group, TokenTree


def token_trees(subject: Subject) -> list[Entry]:
    entries = []
    for file, edition, within in _texts(subject):
        try:
            trees = tokenize(file, edition, DiagnosticSink())
        except FatalError:
            continue
        entries += [_tree(tree) for tree in _trees_within(trees, within)]
    return entries


def tokens(subject: Subject) -> list[Entry]:
    flat: list[Entry] = []

    def add(entry: Entry) -> None:
        span = entry.span
        assert span is not None and isinstance(entry.facts, dict)
        if entry.facts["kind"] != "group":
            flat.append(_token(entry.facts["kind"], entry.facts["text"], span))
            return
        opener = entry.text[0]
        flat.append(_token("delimiter", opener, Span(span.file, span.lo, span.lo + 1)))
        for child in entry.children:
            add(child)
        flat.append(_token("delimiter", CLOSERS[opener], span.last_character()))

    for entry in token_trees(subject):
        add(entry)
    return flat


def _token(kind: str, text: str, span: Span) -> Entry:
    line, column = span.file.position(span.lo)
    shown = f"{f'{line}:{column}':<8} {kind:<12} {_one_line(text)}"
    return Entry(shown, span, facts={"kind": kind, "text": text})


def _tree(tree: TokenTree) -> Entry:
    facts = {"kind": tree.kind, "text": tree.text}
    if isinstance(tree, Group):
        children = [_tree(each) for each in tree.trees]
        return Entry(f"{tree.text}…{CLOSERS[tree.text]}", tree.span, children, facts)
    return Entry(_one_line(tree.text), tree.span, facts=facts)


def _one_line(text: str) -> str:
    return text.replace("\n", "\\n")


def _trees_within(trees: list[TokenTree], within: Span | None) -> list[TokenTree]:
    if within is None:
        return trees
    found = []
    for tree in trees:
        if within.lo <= tree.span.lo and tree.span.hi <= within.hi:
            found.append(tree)
        elif isinstance(tree, Group) and tree.span.lo < within.lo < tree.span.hi:
            return _trees_within(tree.trees, within)
    return found


def syntax_tree(subject: Subject) -> list[Entry]:
    entries = []
    for file, edition, within in _texts(subject):
        parsed = _parse(file, edition)
        if parsed is not None:
            entries.append(dump(parsed if within is None else _item_at(parsed, within) or parsed))
    return entries


def _parse(file: SourceFile, edition: int) -> ast.File | None:
    try:
        return parse_file(ParseContext(DiagnosticSink(), edition), file)
    except FatalError:
        return None


def _item_at(parsed: ast.Node, place: Span) -> ast.Node | None:
    """The innermost item around the start of `place`; for a macro's output, the macro."""
    for child in visit.children(parsed):
        if child.span.lo <= place.lo < child.span.hi:
            return _item_at(child, place) or (child if isinstance(child, ast.ItemBase) else None)
    return None


def _texts(subject: Subject) -> list[tuple[SourceFile, int, Span | None]]:
    if not subject.chosen:
        return [(subject.source, subject.db.options.edition, None)]
    return [_text_of(subject, each) for each in subject.chosen]


def _text_of(subject: Subject, item: DefId) -> tuple[SourceFile, int, Span | None]:
    header, edition = def_span(subject.db, item), crate_edition(subject.db, item.crate)
    parsed = _parse(header.file, edition)
    written = None if parsed is None or item.parent is None else _item_at(parsed, header)
    return header.file, edition, None if written is None else written.span
