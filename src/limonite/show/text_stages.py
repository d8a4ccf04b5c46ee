"""The stages before expansion: tokens, token trees and the syntax tree.

Invariant: the compiler keeps none of these, so they are made again here, and their errors are not
reported again. Where an error is fatal, what comes before it is shown.
"""

from __future__ import annotations

from contextlib import suppress

from msgspec import Struct

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.ids import DefId, DefKind
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.crates.api import crate_edition
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.show.entries import Entry
from limonite.show.locations import position
from limonite.show.subject import Subject
from limonite.show.trees import dump
from limonite.syntax import ast, visit
from limonite.syntax import tokens as lexed
from limonite.syntax.lexer import tokenize
from limonite.syntax.parser import ParseContext, ParseError, Parser, parse_inner_attributes
from limonite.syntax.parser.items import expect_item, parse_file
from limonite.syntax.tokens import CLOSERS, Group, Token, TokenTree

_DELIMITER = "delimiter"
_CATEGORIES = {
    lexed.IDENT: "identifier",
    lexed.LIFETIME: "lifetime",
    lexed.LITERAL: "literal",
    lexed.PUNCT: "punctuation",
    lexed.DOC: "comment",
    _DELIMITER: "delimiter",
}
# With these for delimiters any text lexes, however it nests, and its offsets stay the same.
_WITHOUT_NESTING = str.maketrans("()[]{}", ",,,,,,")


class _Text(Struct, frozen=True):
    file: SourceFile
    edition: int
    item: ast.Node | None = None  # None for all of the file

    def holds(self, span: Span) -> bool:
        return self.item is None or self.item.span.lo <= span.lo <= span.hi <= self.item.span.hi


def tokens(subject: Subject) -> list[Entry]:
    return [
        _token(token, f"{position(token.span):<7} {_CATEGORIES[token.kind]:<12} ")
        for text in _texts(subject)
        for token in _flat_tokens(text.file, text.edition)
        if text.holds(token.span)
    ]


def _flat_tokens(file: SourceFile, edition: int) -> list[Token]:
    masked = file.text.translate(_WITHOUT_NESTING)
    if file.text.startswith("#!["):  # an attribute, which must not be taken for a shebang
        masked = "#," + masked[2:]
    flat = []
    for token in _lex_prefix(masked, edition):
        span = Span(file, token.span.lo, token.span.hi)
        text = span.snippet()
        flat.append(Token(_DELIMITER if text in tuple("()[]{}") else token.kind, text, span))
    return flat


def _lex_prefix(text: str, edition: int) -> list[TokenTree]:
    """Up to a literal or comment that never ends."""
    sink = DiagnosticSink()
    try:
        return tokenize(SourceFile("", "", text), edition, sink)
    except FatalError:
        fault = sink.diagnostics[-1].span
        return _lex_prefix(text[: fault.lo] if fault else "", edition)


def _token(token: Token, prefix: str = "") -> Entry:
    facts = {"category": _CATEGORIES[token.kind], "token": token.text}
    return Entry("token", prefix + token.text.replace("\n", "\\n"), token.span, facts=facts)


def token_trees(subject: Subject) -> list[Entry]:
    return [
        _tree(tree)
        for text in _texts(subject)
        for tree in _trees_within(_trees(text.file, text.edition), text)
    ]


def _trees(file: SourceFile, edition: int) -> list[TokenTree]:
    """If the delimiters do not balance, the trees up to the first that is not closed rightly."""
    with suppress(FatalError):
        return tokenize(file, edition, DiagnosticSink())
    levels: list[tuple[Token | None, list[TokenTree]]] = [(None, [])]
    for token in _flat_tokens(file, edition):
        opener, inside = levels[-1]
        if token.kind != _DELIMITER:
            inside.append(token)
        elif token.text in CLOSERS:
            levels.append((token, []))
        elif opener is not None and CLOSERS[opener.text] == token.text:
            levels.pop()
            levels[-1][1].append(Group(opener.text, opener.span.to(token.span), inside))
        else:
            break
    return levels[0][1]


def _trees_within(trees: list[TokenTree], text: _Text) -> list[TokenTree]:
    found = []
    for tree in trees:
        if text.holds(tree.span):
            found.append(tree)
        elif isinstance(tree, Group):
            found += _trees_within(tree.trees, text)
    return found


def _tree(tree: TokenTree) -> Entry:
    if not isinstance(tree, Group):
        return _token(tree)
    children = [_tree(each) for each in tree.trees]
    text = tree.text + "…" * bool(children) + CLOSERS[tree.text]
    return Entry("group", text, tree.span, children, {"delimiter": tree.text})


def syntax_tree(subject: Subject) -> list[Entry]:
    return [
        dump(subject.db, text.item or _parse(text.file, text.edition)) for text in _texts(subject)
    ]


def _parse(file: SourceFile, edition: int) -> ast.File:
    """If there is a fatal error, the items before it."""
    cx = ParseContext(DiagnosticSink(), edition)
    cx.sink.allows_guesses = True
    with suppress(FatalError):
        return parse_file(cx, file)
    parsed = ast.File(Span(file, 0, len(file.text)), [], [])
    parser = Parser(cx, _trees(file, edition), parsed.span)
    with suppress(FatalError, ParseError):
        parsed.attrs += parse_inner_attributes(parser)
        while not parser.at_end:
            parsed.items.append(expect_item(parser))
    return parsed


def _texts(subject: Subject) -> list[_Text]:
    if not subject.chosen:
        return [_Text(file, subject.db.options.edition) for file in subject.files]
    texts = [_text_of(subject.db, each) for each in subject.chosen_items]
    # What one macro wrote is found in that macro, once.
    return list(
        {(each.file.name, each.item and each.item.span.lo): each for each in texts}.values()
    )


def written_item(db: Db, item: DefId) -> Span:
    """All of its text; for what a macro wrote, that of the macro or its call."""
    text = _text_of(db, item)
    return Span(text.file, 0, len(text.file.text)) if text.item is None else text.item.span


def _text_of(db: Db, item: DefId) -> _Text:
    edition = crate_edition(db, item.crate)
    header = def_span(db, item).source_call_site()
    if item.kind is DefKind.MOD:  # its members may be in a file of their own
        members = [each for each in hir_queries.crate_items(db, item.crate) if each.parent is item]
        file = def_span(db, members[0]).source_call_site().file if members else header.file
        if item.parent is None or file.name != header.file.name:
            return _Text(file, edition)
    return _Text(header.file, edition, _item_at(_parse(header.file, edition), header))


def _item_at(parsed: ast.Node, place: Span) -> ast.Node | None:
    """The innermost item that holds the start of `place`, or has an attribute that does."""
    for child in visit.children(parsed):
        item = child if isinstance(child, ast.ItemBase) else None
        parts = [child, *(item.attrs if item else ())]
        if any([part.span.lo <= place.lo < part.span.hi for part in parts]):
            return _item_at(child, place) or item
    return None
