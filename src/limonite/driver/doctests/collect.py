"""Finding the documentation tests of an expanded crate.

Invariant: a test has rustdoc's name, which is its file, the path of its item and its line.
"""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.source import SourceFile
from limonite.driver.doctests.blocks import Block, rust_blocks
from limonite.expand.trees import split_commas, string_value
from limonite.syntax import ast, visit
from limonite.syntax.literals import doc_text
from limonite.syntax.printer import print_expr
from limonite.syntax.token_text import print_trees
from limonite.syntax.tokens import DOC, Group


class Settings(Struct, frozen=True):
    """What `#[doc(test(..))]` says, on an item and around it."""

    attributes: tuple[str, ...] = ()
    injects_crate: bool = True


class Doctest(Struct, frozen=True, eq=False):
    file: str
    item: str
    line: int
    block: Block
    settings: Settings
    named_line: int  # rustdoc does not count the empty first line of a block comment

    @property
    def name(self) -> str:
        return f"{self.file} - {self.item}{self.item and ' '}(line {self.named_line})"


class _Line(Struct, frozen=True):
    text: str
    file: str
    number: int
    is_comment: bool  # as opposed to `#[doc = ".."]`
    uncounted: int = 0  # of the lines above it


def crate_doctests(root: ast.File, included: dict[str, bytes]) -> list[Doctest]:
    """`included` holds the files that `include_str!` has read, by their paths."""
    sources: dict[str, str] = {}
    for path, data in included.items():
        with suppress(UnicodeDecodeError):
            sources[data.decode()] = path
    found: list[Doctest] = []

    def enter(node: Any, path: tuple[str, ...], settings: Settings) -> None:
        if isinstance(node, ast.File | ast.ItemBase | ast.Variant | ast.FieldDef):
            attrs = [each for each in node.attrs if each.name == "doc"]
            path, settings = (*path, *_names(node)), _settings(attrs, settings)
            lines = [line for each in attrs for line in _lines(each, sources)]
            found.extend(_doctests(_unindented(lines), "::".join(path), settings))
        for child in visit.children(node):
            enter(child, path, settings)

    enter(root, (), Settings())
    return sorted(found, key=lambda each: each.name)


def markdown_doctests(file: SourceFile) -> list[Doctest]:
    numbered = enumerate(file.text.split("\n"), 1)
    return _doctests([_Line(text, file.name, at, False) for at, text in numbered], "", Settings())


def _doctests(lines: list[_Line], item: str, settings: Settings) -> list[Doctest]:
    blocks = rust_blocks("\n".join([each.text for each in lines]))
    return [
        Doctest(fence.file, item, fence.number, block, settings, fence.number - fence.uncounted)
        for block, fence in [(each, lines[each.line]) for each in blocks]
    ]


def _names(node: Any) -> list[str]:
    if isinstance(node, ast.Impl):
        return [print_expr(node.self_ty).replace(" ", "")]
    ident = getattr(node, "ident", None)
    return [] if ident is None else [ident.name]


def _settings(attrs: list[ast.Attribute], outer: Settings) -> Settings:
    attributes, injects_crate = list(outer.attributes), outer.injects_crate
    lists = [each.args[0] for each in attrs if each.args and isinstance(each.args[0], Group)]
    for entry in [entry for group in lists for entry in split_commas(group.trees)]:
        if len(entry) == 2 and entry[0].text == "test" and isinstance(entry[1], Group):
            for setting in filter(None, split_commas(entry[1].trees)):
                if setting[0].text == "no_crate_inject":
                    injects_crate = False
                elif setting[0].text == "attr" and isinstance(setting[-1], Group):
                    attributes += map(print_trees, filter(None, split_commas(setting[-1].trees)))
    return Settings(tuple(attributes), injects_crate)


def _lines(attribute: ast.Attribute, sources: dict[str, str]) -> list[_Line]:
    if not attribute.args:
        return []
    token = attribute.args[-1]
    is_comment = token.kind == DOC
    if (text := doc_text(token) if is_comment else string_value(token)) is None:
        return []
    span = token.span
    file, first = span.file.name, span.file.position(span.lo)[0]
    if not is_comment and text and text in sources:
        file, first = sources[text], 1
    lines = re.split(r"\r\n?|\n", text.removesuffix("\n"))
    rest = [line for line in lines[1:] if line.strip()]
    if token.text.startswith("/*") and all([line.lstrip().startswith("*") for line in rest]):
        lines[1:] = [line.lstrip()[1:] for line in lines[1:]]
    uncounted = int(token.text.startswith("/*") and not lines[0].strip("*"))
    return [_Line(line, file, first + at, is_comment, uncounted) for at, line in enumerate(lines)]


def _unindented(lines: list[_Line]) -> list[_Line]:
    """Beside comments, whose text starts with a space, an attribute counts as having one too."""
    has_comments = any([each.is_comment for each in lines])
    texts = [" " * (has_comments and not each.is_comment) + each.text for each in lines]
    indent = min([len(text) - len(text.lstrip(" \t")) for text in texts if text.strip()], default=0)
    return [replace(each, text=text[indent:]) for each, text in zip(lines, texts)]
