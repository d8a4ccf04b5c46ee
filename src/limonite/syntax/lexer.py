"""Source text to token trees.

One regular expression takes runs of ordinary tokens, and stops at anything rare (block comments,
non-ASCII names, reserved prefixes, mistakes), which `_RareTokens` reads by hand.

Invariant: delimiters balance in the result. If they do not in the text, that is reported once and
is fatal, as is an unterminated literal or comment: whatever followed would be a guess.
"""

import re
import unicodedata
from functools import cache
from sys import intern

from limonite.base.diagnostics import DiagnosticSink, error
from limonite.base.limits import NESTING_LIMIT
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.syntax import errors, literals
from limonite.syntax.delimiters import Imbalance, Open, UnbalancedError
from limonite.syntax.tokens import (
    CLOSERS,
    DOC,
    IDENT,
    LIFETIME,
    LITERAL,
    PATH_KEYWORDS,
    PUNCT,
    Group,
    Token,
    TokenTree,
)

_OPEN = "open"
_CLOSE = "close"
_STOP = "stop"

# Only single characters are repeated possessively: up to 3.11.4, `re` gets that wrong for a group.
_SPACE = r"[ \n\t\r\x0b\x0c\x85\u200e\u200f\u2028\u2029]*+"
_SKIPPED = rf"{_SPACE}(?://(?:(?![/!])|//)[^\n]*+{_SPACE})*"
_SKIPPED_WHOLE = f"(?>{_SKIPPED})"
_WORD = r"[a-zA-Z_][a-zA-Z0-9_]*+"
_SUFFIX = rf"(?:{_WORD})?"
_EXPONENT = r"[eE][+-]?[0-9_]*+"
_NUMBER = (
    r"0[xob][a-zA-Z0-9_]*+(?:\.[0-9][a-zA-Z0-9_]*+)?|[0-9][0-9_]*+"
    rf"(?:\.[0-9][0-9_]*+(?:{_EXPONENT})?|\.(?![.\w])|{_EXPONENT})?{_SUFFIX}"
)
_STRING = rf'"[^"\\]*+(?:\\.[^"\\]*+)*"{_SUFFIX}'
_CHARACTER = rf"'(?:[^'\\]|\\.[^'\n]*+)'{_SUFFIX}"
_PUNCTUATION = (
    r"::?|\.(?:\.[.=]?)?|-[>=]?|=[>=]?|&[&=]?|\|[|=]?|<(?:<=?|[=-])?|>>?=?|[!+*%^]=?|/(?![*/])=?"
)

_SHEBANG = re.compile(
    rf"#!(?!(?>(?:{_SKIPPED_WHOLE}/\*.*?\*/)*){_SKIPPED_WHOLE}\[)[^\n]*", re.DOTALL
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_SUFFIX_AT = re.compile(_SUFFIX)
_QUOTED_AT = re.compile(f"{_STRING}|{_CHARACTER}", re.DOTALL)
_BAD_CHARACTER_AT = re.compile(r"'''|'[^'\n/]*'")
_HASHES_AT = re.compile("#*")
_CURLY_QUOTED_AT = re.compile('\u201c([^\u201d"\n]*)\u201d')
# What word processors put for ASCII. Unicode's compatibility forms cover the rest.
_LOOKALIKES = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\u2796", "-"),
    **dict.fromkeys("\u200b\u2060\ufeff", " "),
    "\u00d7": "*",
    "\u2795": "+",
    "\u3001": ",",
    "\u3002": ".",
}


@cache
def _ordinary_tokens(reserves_guards: bool, library: bool) -> re.Pattern[str]:
    """Matches what is skipped and then a token, or else all the rest with an empty token."""
    doc = r"//[/!][^\n]*+"
    if library:
        doc = r"//![^\n]*+(?:\n *+//![^\n]*+)*|///[^\n]*+(?:\n *+///[^\n]*+)*"
    alternatives = [
        r"[(){}\[\],;$?@~]",
        rf"""{_WORD}(?![#"']|[^\0-\x7f])""",
        _PUNCTUATION,
        r'#(?![#"])' if reserves_guards else "#",
        _NUMBER,
        _STRING,
        doc,
        _CHARACTER,
        rf"'{_WORD}(?![#']|[^\0-\x7f])",
    ]
    return re.compile(rf"({_SKIPPED})(?:({'|'.join(alternatives)})|.*)", re.DOTALL)


# The kind of each token text met so far, and one shared copy of that text.
_Known = dict[str, tuple[str, str]]
_DELIMITERS: _Known = {
    "": (_STOP, ""),
    **{text: (_OPEN, text) for text in CLOSERS},
    **{text: (_CLOSE, text) for text in CLOSERS.values()},
}


_FLAT_DELIMITERS: _Known = {**{text: (PUNCT, text) for text in _DELIMITERS}, "": (_STOP, "")}


def tokenize(
    file: SourceFile,
    edition: int,
    sink: DiagnosticSink,
    library: bool = False,
    start: int = 0,
    is_flat: bool = False,
    stop: int | None = None,
) -> list[TokenTree]:
    """In a `library` file, literals go unchecked and a run of doc comments is one empty one.

    If `is_flat`, delimiters are tokens like any other.
    """
    source = file.text[:stop]
    find_tokens = _ordinary_tokens(edition >= 2024, library).findall
    rare = _RareTokens(file, source, edition, sink)
    known = dict(_FLAT_DELIMITERS if is_flat else _DELIMITERS)
    trees: list[TokenTree] = []
    enclosing: list[Open] = []
    imbalance = Imbalance(file)
    shebang = _SHEBANG.match(source)
    end = max(start, shebang.end() if shebang else 0)
    while end < len(source):
        for skipped, written in find_tokens(source, end):
            start = end + len(skipped)
            end = start + len(written)
            kind, text = known.get(written) or _classify(
                written, Span(file, start, end), known, None if library else sink
            )
            if kind is _OPEN:
                enclosing.append((text, start, trees))
                trees = []
                if len(enclosing) > NESTING_LIMIT:
                    raise sink.fatal(errors.nested_too_deeply(Span(file, start, end)))
            elif kind is _CLOSE:
                if not enclosing:
                    sink.emit(imbalance.extra_closer(start, trees))
                    raise UnbalancedError
                if CLOSERS[enclosing[-1][0]] != text:
                    imbalance.wrong_closer(enclosing, text, start)
                opener, opened, outer = enclosing.pop()
                outer.append(Group(opener, Span(file, opened, end), trees))
                trees = outer
            elif kind is _STOP:
                break
            else:
                trees.append(Token(kind, text, Span(file, start, end)))
        if end < len(source):
            end, source = rare.read(end, trees), rare.source
    if imbalance.wrong_pairs:
        sink.emit(imbalance.first_wrong_pair())
    elif enclosing:
        sink.emit(imbalance.unclosed(enclosing[-1], trees))
    else:
        return trees
    raise UnbalancedError


def _classify(text: str, span: Span, known: _Known, sink: DiagnosticSink | None) -> tuple[str, str]:
    """The kind and text of a token that is new to this file. Without a `sink`, it is trusted."""
    first = text[0]
    if first.isalpha() or first == "_":
        kind = IDENT
    elif first == "'" and text.count("'") == 1:
        kind = LIFETIME
    elif first in "\"'0123456789":
        kind = LITERAL
        if sink is not None and not _check_literal(text, span, sink):
            return kind, text
    elif text.startswith("//"):
        if sink is None:
            return DOC, text[:3]
        _check_doc(text, span, sink)
        return DOC, text
    else:
        kind = PUNCT
    entry = known[text] = (kind, intern(text))
    return entry


def _check_literal(text: str, span: Span, sink: DiagnosticSink) -> bool:
    fault = literals.fault_of(text)
    if fault is not None and fault.is_lexical:
        sink.emit(errors.bad_literal(fault, span))
    return fault is None


def _check_doc(text: str, span: Span, sink: DiagnosticSink) -> None:
    if "\r" in text:
        sink.emit(error(None, span, "a doc comment cannot hold a bare carriage return"))


def _is_emoji(character: str) -> bool:
    is_pictured = "\u2600" <= character <= "\u27bf" or "\U0001f000" <= character <= "\U0001faff"
    return is_pictured and character not in _LOOKALIKES


class _RareTokens:
    """Reads what the regular expression leaves. Methods return the offset to go on from."""

    def __init__(self, file: SourceFile, source: str, edition: int, sink: DiagnosticSink) -> None:
        self.file = file
        self.source = source  # with each lookalike so far replaced by what it stands for
        self._emoji_names: set[str] = set()
        self.edition = edition
        self.sink = sink

    def read(self, start: int, trees: list[TokenTree]) -> int:
        first = self.source[start]
        if first == "/":
            return self._block_comment(start, trees)
        if first == '"':
            return self._quoted(start, start, trees)
        if first == "'":
            return self._lifetime(start, trees)
        if first == "#":
            end = start + 2 if self.source[start + 1] == "#" else start + 1
            self._report(start, end, '`##` and `#"` are reserved since edition 2024')
            return end
        if first.isidentifier() or _is_emoji(first):
            return self._word(start, trees)
        return self._stray_character(start)

    def _stray_character(self, start: int) -> int:
        first = self.source[start]
        end = start + 1
        if quoted := _CURLY_QUOTED_AT.match(self.source, start):
            end, meant = quoted.end(), f'"{quoted[1]}"'
        else:
            while self.source.startswith(first, end):
                end += 1
            meant = _LOOKALIKES.get(first) or unicodedata.normalize("NFKC", first)
            meant = meant * (end - start) if meant != first and meant.isascii() else ""
        span = Span(self.file, start, end)
        name = unicodedata.name(first, "unnamed").lower()
        fault = error(None, span, f"no token starts with U+{ord(first):04X} ({name})")
        if len(meant) != end - start:
            self.sink.emit(fault)
            return end
        shown = f"`{meant}`" if meant.strip() else "a space"
        self.sink.emit(fault.suggest(f"it looks like {shown}, but is not", span, meant))
        self.source = self.source[:start] + meant + self.source[end:]
        return start

    def _report(self, start: int, end: int, message: str) -> None:
        self.sink.emit(error(None, Span(self.file, start, end), message))

    def _unterminated(self, start: int, what: str) -> Exception:
        span = Span(self.file, start, start + 1)
        return self.sink.fatal(errors.unterminated(span, what))

    def _block_comment(self, start: int, trees: list[TokenTree]) -> int:
        depth = 0
        for mark in _COMMENT_MARK.finditer(self.source, start):
            depth += 1 if mark[0] == "/*" else -1
            if depth == 0:
                text = self.source[start : mark.end()]
                if text[2] == "!" or (text[2] == "*" and text[3] not in "*/"):
                    span = Span(self.file, start, mark.end())
                    _check_doc(text, span, self.sink)
                    trees.append(Token(DOC, text, span))
                return mark.end()
        raise self._unterminated(start, "comment")

    def _word_end(self, start: int) -> int:
        end = start
        while end < len(self.source):
            character = self.source[end]
            if not (("a" + character).isidentifier() or _is_emoji(character)):
                break
            end += 1
        return end

    def _name(self, kind: str, start: int, end: int) -> Token:
        text = unicodedata.normalize("NFC", self.source[start:end])
        span = Span(self.file, start, end)
        if "#" in text and (name := text.partition("#")[2]) in PATH_KEYWORDS | {"_"}:
            self._report(start, end, f"`{name}` cannot be written with `r#`")
        elif not text.isascii() and text not in self._emoji_names and any(map(_is_emoji, text)):
            self._emoji_names.add(text)
            self._report(start, end, f"a name cannot hold an emoji, as `{text}` does")
        return Token(kind, intern(text), span)

    def _word(self, start: int, trees: list[TokenTree]) -> int:
        """An identifier, or a prefix and what it prefixes."""
        end = self._word_end(start)
        word, following = self.source[start:end], self.source[end : end + 1]
        has_c_strings = self.edition >= 2021
        if word == "r" and following == "#" and self.source[end + 1 : end + 2].isidentifier():
            end = self._word_end(end + 1)
        elif following in ('"', "#") and (word in ("r", "br") or (word == "cr" and has_c_strings)):
            return self._raw_string(start, end, trees)
        elif word + following in ('b"', "b'") or (word + following == 'c"' and has_c_strings):
            return self._quoted(start, end, trees)
        elif following in ('"', "'", "#") and self.edition >= 2021:
            self._report(start, end, f"`{word}` is not a known prefix; put a space after it")
        trees.append(self._name(IDENT, start, end))
        return end

    def _literal(self, start: int, end: int, trees: list[TokenTree]) -> int:
        token = Token(LITERAL, self.source[start:end], Span(self.file, start, end))
        _check_literal(token.text, token.span, self.sink)
        trees.append(token)
        return end

    def _quoted(self, start: int, quote: int, trees: list[TokenTree]) -> int:
        found = _QUOTED_AT.match(self.source, quote) or _BAD_CHARACTER_AT.match(self.source, quote)
        if found is not None:
            return self._literal(start, found.end(), trees)
        is_byte = self.source[start] == "b"
        if self.source[quote] == '"':
            raise self._unterminated(quote, "byte string" if is_byte else "string")
        raise self._unterminated(quote, "byte literal" if is_byte else "character literal")

    def _raw_string(self, start: int, hashes_start: int, trees: list[TokenTree]) -> int:
        quote = _match_end(_HASHES_AT, self.source, hashes_start)
        hashes = self.source[hashes_start:quote]
        if not self.source.startswith('"', quote) or len(hashes) > 255:
            message = 'a raw string opens with at most 255 `#` and then `"`'
            raise self.sink.fatal(error(None, Span(self.file, start, quote), message))
        close = self.source.find('"' + hashes, quote + 1)
        if close < 0:
            raise self._unterminated(start, "raw string")
        end = _match_end(_SUFFIX_AT, self.source, close + 1 + len(hashes))
        return self._literal(start, end, trees)

    def _lifetime(self, start: int, trees: list[TokenTree]) -> int:
        end = self._word_end(start + 1)
        if end == start + 1 or self.source.startswith("'", end):
            return self._quoted(start, start, trees)
        if self.source[start + 1].isdigit():
            self._report(start, end, "a lifetime cannot start with a digit")
        elif self.edition >= 2021 and self.source.startswith("#", end):
            if self.source[start:end] == "'r" and self.source[end + 1 : end + 2].isidentifier():
                end = self._word_end(end + 1)
                if self.source.startswith("'", end):
                    return self._quoted(start, start, trees)
            else:
                self._report(start, end, "this is not a known prefix; put a space after it")
        trees.append(self._name(LIFETIME, start, end))
        return end


def _match_end(pattern: re.Pattern[str], source: str, start: int) -> int:
    found = pattern.match(source, start)
    return found.end() if found else start
