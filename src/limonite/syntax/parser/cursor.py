"""The parser's place in one list of token trees.

Invariant: a cursor never leaves its list. A group's contents get a cursor of their own, so after an
error inside a group the outer cursor is already past it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, FatalError, error
from limonite.base.limits import NESTING_LIMIT
from limonite.base.span import NO_SPAN, ROOT, Ident, Span
from limonite.syntax import errors
from limonite.syntax.ast import LetExpr
from limonite.syntax.gates import Gated
from limonite.syntax.tokens import (
    DOC,
    EDITION_KEYWORDS,
    END,
    IDENT,
    KEYWORDS,
    PATH_KEYWORDS,
    PUNCT,
    Group,
    Token,
    TokenTree,
    is_reserved,
    name_of,
)

T = TypeVar("T")

END_TOKEN = Token(END, "", NO_SPAN)
# An identifier that is not here is plain in every edition.
MAYBE_RESERVED = KEYWORDS | frozenset(EDITION_KEYWORDS)
_STARTING_PUNCTUATION = frozenset({
    "!", "#", "&", "&&", "*", "-", "..", "..=", "::", "<", "<<", "|", "||",
})  # fmt: skip


class ParseContext(Struct, frozen=True):
    sink: DiagnosticSink
    edition: int  # the crate's; a token from a macro has the macro's
    library: bool = False  # function bodies stay unparsed, and doc comments are dropped
    is_trial: bool = False  # a repair is being tried, and no other may be tried within it
    # For procedural macros: each outer attribute's trees, and those of each item after them.
    item_trees: dict[object, list[TokenTree]] = {}
    gated: list[Gated] = []  # to be judged once the crate's features are known
    # While a macro's rule is being tried: where refusals wait until it is known to match.
    held_refusals: list[list[Diagnostic]] = []


class ParseError(Exception):
    """Unwinds to a place that can recover. `diagnostic` has not been emitted."""

    def __init__(self, diagnostic: Diagnostic, cursor: Parser | None = None) -> None:
        self.diagnostic = diagnostic
        self.cursor = cursor  # stands at the tree that was not expected, if that is the fault


class Parser:
    """`tok` is `trees[position]`, what is left of it after a split, or `END_TOKEN`."""

    __slots__ = ("cx", "depth", "lets", "position", "previous", "span", "tok", "trees")

    def __init__(
        self,
        cx: ParseContext,
        trees: list[TokenTree],
        span: Span,
        position: int = 0,
        depth: int = 0,
    ) -> None:
        self.cx = cx
        self.trees = trees
        self.span = span
        self.position = position
        self.depth = depth
        self.tok: TokenTree = trees[position] if position < len(trees) else END_TOKEN
        self.previous: TokenTree = END_TOKEN
        self.lets: list[LetExpr] | None = None  # within a condition, those read so far

    @property
    def at_end(self) -> bool:
        return self.tok is END_TOKEN

    def bump(self) -> TokenTree:
        """Steps over the current tree, and returns it."""
        tree = self.previous = self.tok
        position = self.position = self.position + 1
        trees = self.trees
        self.tok = trees[position] if position < len(trees) else END_TOKEN
        return tree

    def seek(self, position: int) -> None:
        self.position = position - 1
        self.tok = self.trees[position - 1]
        self.bump()

    def attempt(self, trees: list[TokenTree], parse: Callable[[Parser], T]) -> tuple[T, int] | None:
        """What `parse` makes of the front of `trees`, and how many it takes. Reports nothing."""
        if self.cx.is_trial:
            return None
        cx = ParseContext(DiagnosticSink(), self.cx.edition, self.cx.library, is_trial=True)
        trial = Parser(cx, trees, self.span, 0, self.depth)
        try:
            parsed = parse(trial)
        except (ParseError, FatalError):
            return None
        return None if cx.sink.error_count else (parsed, trial.position)

    def peek(self, distance: int = 1) -> TokenTree:
        position = self.position + distance
        return self.trees[position] if position < len(self.trees) else END_TOKEN

    def eat(self, text: str) -> bool:
        if self.tok.text != text:
            return False
        self.bump()
        return True

    def expect(self, text: str) -> TokenTree:
        if self.tok.text != text:
            raise self.unexpected(f"`{text}`")
        return self.bump()

    def eat_first(self, character: str) -> bool:
        """Takes `character` even from the front of longer punctuation, as `>` from `>>=`."""
        tok = self.tok
        if tok.text == character:
            self.bump()
            return True
        if tok.kind != PUNCT or tok.text[0] != character:
            return False
        span = tok.span
        self.previous = Token(PUNCT, character, Span(span.file, span.lo, span.lo + 1, span.ctxt))
        self.tok = Token(PUNCT, tok.text[1:], Span(span.file, span.lo + 1, span.hi, span.ctxt))
        return True

    def skip_rest(self) -> None:
        while self.tok is not END_TOKEN:
            self.bump()

    def expect_end(self, expected: str = "nothing more") -> None:
        if self.tok is not END_TOKEN:
            raise self.unexpected(expected)

    def expect_semicolon(self, expected: str = "`;`") -> None:
        """A `;` that is missing at the end of a line is reported there, and assumed."""
        if self.tok.text == ";":
            self.bump()
            return
        tok, last = self.tok, self.previous.span
        may_start = tok.kind not in (PUNCT, DOC) or tok.text in _STARTING_PUNCTUATION
        if not (may_start and self.is_on_new_line()):
            raise self.unexpected(expected)
        missing = self.omission("`;`").diagnostic
        self.cx.sink.emit(missing.fix("add `;` here", last.end(), ";"))

    def is_on_new_line(self) -> bool:
        last, here = self.previous.span, self.here()
        is_written = last.file is here.file and last.ctxt is here.ctxt is ROOT
        return is_written and "\n" in last.file.text[last.hi : here.lo]

    def omission(self, expected: str) -> ParseError:
        """As `unexpected`, but reported just after the last tree, where the thing belongs."""
        fault = self.unexpected(expected)
        fault.diagnostic.span = self.previous.span.end()
        return fault

    def is_name(self, tree: TokenTree) -> bool:
        """Whether `tree` is an identifier that is not a keyword."""
        if tree.kind != IDENT:
            return False
        return tree.text not in MAYBE_RESERVED or not is_reserved(tree, self.cx.edition)

    def ident(self) -> Ident:
        tok = self.tok
        if not self.is_name(tok):
            raise self.not_a_name()
        self.bump()
        return Ident(name_of(tok), tok.span)

    def not_a_name(self) -> ParseError:
        fault, tok = self.unexpected("an identifier"), self.tok
        if tok.kind == IDENT and tok.text not in PATH_KEYWORDS and tok.text != "_":
            if self.peek().kind != IDENT:
                advice = "`r#` makes a keyword an ordinary name"
                fault.diagnostic.suggest(advice, tok.span.start(), "r#")
        return fault

    def edition(self) -> int:
        """The edition of the current token."""
        return self.tok.span.edition(self.cx.edition)

    def enter(self, delimiter: str = "") -> Parser:
        """Steps over a group, which must have `delimiter` if given, and returns a cursor in it."""
        group = self.tok
        if type(group) is not Group or (delimiter and group.text != delimiter):
            raise self.unexpected(f"`{delimiter}`")
        self.bump()
        return Parser(self.cx, group.trees, group.span, 0, self.depth)

    def whole_group(self, parse: Callable[[Parser], T]) -> T:
        """Steps over a group whose contents are one thing, which `parse` reads."""
        inner = self.enter()
        parsed = parse(inner)
        inner.expect_end()
        return parsed

    def separated(self, parse: Callable[[Parser], T], recovers: bool = True) -> list[T]:
        """Reads things with commas between them, up to the end."""
        parsed = []
        while self.tok is not END_TOKEN:
            parsed.append(parse(self))
            self.end_element(parse if recovers else None)
        return parsed

    def end_element(self, parse: Callable[[Parser], object] | None = None) -> None:
        """Takes the `,` after an element. One missing before what `parse` reads is assumed."""
        if self.tok.text == ",":
            self.bump()
        elif self.tok is not END_TOKEN:
            fault = self.unexpected("`,` or the end of the list")
            following = None if parse is None else self.attempt(self.trees[self.position :], parse)
            if following is None or self.peek(following[1]).text not in (",", ""):
                raise fault
            self.cx.sink.emit(
                fault.diagnostic.suggest("add `,` here", self.previous.span.end(), ",")
            )

    def descend(self) -> None:
        """Counts a level of nesting, which the caller undoes. The lexer bounds groups."""
        self.depth += 1
        if self.depth > NESTING_LIMIT:
            raise self.cx.sink.fatal(errors.nested_too_deeply(self.here()))

    def since(self, start: Span) -> Span:
        """From `start` through the last tree taken."""
        end = self.previous.span
        if start is end:
            return start
        if start.ctxt is end.ctxt and start.file is end.file and start.lo <= end.lo:
            return Span(start.file, start.lo, end.hi, start.ctxt)
        return start.to(end)

    def here(self) -> Span:
        """Where to report an error about the current tree."""
        tok = self.tok
        if tok is END_TOKEN:
            return self.span.last_character()
        if type(tok) is Group and not tok.is_invisible:
            return Span(tok.span.file, tok.span.lo, tok.span.lo + 1, tok.span.ctxt)
        return tok.span

    def unexpected(self, expected: str) -> ParseError:
        message = f"expected {expected}, found {self._found()}"
        return ParseError(error(None, self.here(), message, f"expected {expected}"), self)

    def _found(self) -> str:
        if self.tok is not END_TOKEN:
            return errors.describe(self.tok)
        closer = self.span.last_character().snippet()
        return f"`{closer}`" if closer in (")", "]", "}") else "the end of the input"

    def report(self, span: Span, message: str) -> None:
        """Reports a mistake after which parsing can go on."""
        self.cx.sink.emit(error(None, span, message))

    def gate(self, span: Span, feature: str, what: str) -> None:
        """Notes syntax that needs a feature."""
        self.cx.gated.append(Gated(span, feature, what))

    def refuse(self, span: Span, feature: str, what: str) -> None:
        """For unstable syntax that is read past, but that no feature makes limonite accept."""
        held = self.cx.held_refusals
        emit = held[-1].append if held else self.cx.sink.emit
        emit(errors.unread(span, feature, what))

    def report_ungrouped(self, span: Span, message: str, delimiters: str = "()") -> None:
        """The same, for code that only lacks `delimiters` around it."""
        grouped = f"{delimiters[0]}{span.snippet()}{delimiters[1]}"
        self.cx.sink.emit(
            error(None, span, message).fix(f"put `{delimiters}` around it", span, grouped)
        )


def over_contents(cx: ParseContext, group: Group) -> Parser:
    """For a macro's input or output, whose delimiters are no part of what is read."""
    return Parser(cx, group.trees, contents_end(group))


def contents_end(group: Group) -> Span:
    return group.trees[-1].span.end() if group.trees else group.span


def failure(span: Span, message: str) -> ParseError:
    return ParseError(error(None, span, message))


def unstable(span: Span, feature: str, what: str) -> ParseError:
    """As `Parser.refuse`, where nothing can stand in for the syntax."""
    return ParseError(errors.unread(span, feature, what))
