"""The code blocks of a piece of Markdown that are Rust, and what their fences say of them.

Invariant: a block is Rust unless its fence names something else.
"""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from msgspec import Struct

from limonite.project.platforms import TRIPLE

_SWITCHES = ("should_panic", "no_run", "ignore", "test_harness", "compile_fail", "standalone_crate")
_EDITION = re.compile(r"edition(2015|2018|2021|2024)")
_DECORATION = re.compile(r"\{[^}]*\}|\([^)]*\)")  # classes for a page, and comments
_FOOTNOTE = re.compile(r"(?m)^ {0,3}\[\^[^\]\n]+\]:[ \t]*")
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")


class Block(Struct, frozen=True):
    line: int  # of its fence, from 0
    code: str  # with the hidden lines
    switches: frozenset[str]
    edition: str | None


def rust_blocks(text: str) -> list[Block]:
    if "```" not in text and "~~~" not in text and "    " not in text and "\t" not in text:
        return []
    blocks = []
    # A footnote holds its indented lines as a list's item does: they are not code.
    for token in _PARSER.parse(_FOOTNOTE.sub("-   ", text)):
        if token.type in ("fence", "code_block") and token.map is not None:
            words = re.findall(r"[^\s,]+", _DECORATION.sub(" ", token.info))
            if _is_rust(words):
                code = "\n".join(map(_unhidden, token.content.removesuffix("\n").split("\n")))
                editions = [found[1] for word in words if (found := _EDITION.fullmatch(word))]
                edition = editions[-1] if editions else None
                blocks.append(Block(token.map[0], code, _switches(words), edition))
    return blocks


def _is_rust(words: list[str]) -> bool:
    """`text,ignore` is not, but `ignore,text` and `text,rust` are."""
    telling = [word for word in words if not _EDITION.fullmatch(word)]
    if "custom" in telling:
        return False
    first = telling[0] if telling else "rust"
    return (
        "rust" in (first, *telling)
        or first in _SWITCHES
        or bool(re.match(r"ignore-|E\d{4}$", first))
    )


def _switches(words: list[str]) -> frozenset[str]:
    targets = [word.removeprefix("ignore-") for word in words if word.startswith("ignore-")]
    switches = set(words) & set(_SWITCHES)
    if targets:  # which replace a plain `ignore`, kept beside them for old versions of rustdoc
        switches.discard("ignore")
        switches.update(["ignore" for each in targets if each in TRIPLE])
    return frozenset(switches)


def _unhidden(line: str) -> str:
    bare = line.strip()
    if bare.startswith("##"):
        return line.replace("##", "#", 1)
    return bare[2:] if bare == "#" or bare.startswith("# ") else line
