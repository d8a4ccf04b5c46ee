"""Characters that mislead a reader: marks that turn text around, and names that look alike.

Invariant: a file of plain ASCII costs nothing here, and Unicode's tables are read only for a crate
with a name that is not ASCII. The rules are those of Unicode's Technical Standard 39.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from pathlib import Path

from limonite.base.diagnostics import warning
from limonite.base.span import Span
from limonite.lint.context import LintContext
from limonite.syntax.tokens import IDENT, LIFETIME, Group, TokenTree, name_of

_DIRECTION_MARK = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Steps over line comments and quoted text, and captures any other character that is not ASCII.
_MAYBE_IN_NAME = re.compile(r"""//[^\n]*|"(?:[^"\\]|\\.)*"|'\\?.'|([^\0-\x7f])""", re.DOTALL)
_TRUSTED_SCRIPTS = ("Common", "Latin")


def check_text_direction(cx: LintContext) -> None:
    """Such characters can make an editor show code in another order than it is compiled."""
    for file in cx.files:
        for mark in () if file.text.isascii() else _DIRECTION_MARK.finditer(file.text):
            token = _token_at(cx.tokens(file), mark.start())
            span = Span(file, *mark.span()) if token is None else token.span
            where = "comment" if token is None else "literal"
            message = f"this {where} holds a character that changes the direction of text"
            found = warning(f"text_direction_codepoint_in_{where}", span, message)
            cx.emit(found.help(f"remove it, or in a literal write `\\u{{{ord(mark[0]):x}}}`"))


def _token_at(trees: list[TokenTree], offset: int) -> TokenTree | None:
    index = bisect_right(trees, offset, key=lambda tree: tree.span.lo) - 1
    if index < 0 or trees[index].span.hi <= offset:
        return None
    found = trees[index]
    return _token_at(found.trees, offset) if type(found) is Group else found


def check_names(cx: LintContext) -> None:
    texts = [file.text for file in cx.files if not file.text.isascii()]
    if not any([any(_MAYBE_IN_NAME.findall(text)) for text in texts]):
        return
    names: dict[str, Span] = {}  # each where it is first written
    for file in cx.files:
        _add_names(cx.tokens(file), names)
    unusual = {name: span for name, span in names.items() if not name.isascii()}
    for name, span in unusual.items():
        cx.emit(warning("non_ascii_idents", span, f"the name `{name}` is not ASCII"))
        if rare := [each for each in name if _script_of(each) is None]:
            message = f"`{name}` holds U+{ord(rare[0]):04X}, which is not recommended for names"
            cx.emit(warning("uncommon_codepoints", span, message))
    if unusual:
        _check_lookalikes(cx, names)
        _check_scripts(cx, unusual)


def _add_names(trees: list[TokenTree], names: dict[str, Span]) -> None:
    for tree in trees:
        if type(tree) is Group:
            _add_names(tree.trees, names)
        elif tree.kind in (IDENT, LIFETIME):
            names.setdefault(name_of(tree).lstrip("'"), tree.span)


def _check_lookalikes(cx: LintContext, names: dict[str, Span]) -> None:
    by_look: dict[str, str] = {}
    for name, span in names.items():
        look = unicodedata.normalize("NFD", name).translate(_prototypes())
        earlier = by_look.setdefault(unicodedata.normalize("NFD", look), name)
        if earlier != name and not (earlier + name).isascii():
            found = warning("confusable_idents", span, f"`{name}` looks like `{earlier}`")
            cx.emit(found.label(names[earlier], "which is another name"))


def _check_scripts(cx: LintContext, names: dict[str, Span]) -> None:
    """A script is suspect if the crate uses only those of its letters that mimic another's."""
    first_uses: dict[str, Span] = {}
    verified = set(_TRUSTED_SCRIPTS)
    for name, span in names.items():
        for character in name:
            if (script := _script_of(character)) is not None:
                first_uses.setdefault(script, span)
                if not _characters("mixed").match(character):
                    verified.add(script)
    for script, span in first_uses.items():
        if script not in verified:
            message = f"all the {script} letters in this crate's names look like another script's"
            cx.emit(warning("mixed_script_confusables", span, message))


@cache
def _sections() -> dict[str, list[str]]:
    text = Path(__file__).with_name("unicode.txt").read_text("utf-8")
    return {title: body.split() for title, body in re.findall(r"\[(\w+)]\n([^[]*)", text)}


def _decoded(codes: str, separator: str) -> list[str]:
    return [chr(int(code, 16)) for code in codes.split(separator)]


@cache
def _characters(section: str) -> re.Pattern[str]:
    ranges = ["-".join(_decoded(entry, "-")) for entry in _sections()[section]]
    return re.compile(f"[{''.join(ranges)}]")


@cache
def _script_of(character: str) -> str | None:
    """None for one that is not recommended for names."""
    scripts = [title for title in _sections() if title.istitle()]
    return next((each for each in scripts if _characters(each).match(character)), None)


@cache
def _prototypes() -> dict[int, str]:
    entries = [entry.split("=") for entry in _sections()["lookalikes"]]
    return {
        ord(character): "".join(_decoded(prototype, "+"))
        for prototype, characters in entries
        for character in _decoded(characters, ",")
    }
