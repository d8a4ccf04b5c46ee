"""Colours, and how source text appears on a terminal.

Invariant: nothing from a user's file reaches the terminal as a control character.
"""

import os
from collections.abc import Callable
from operator import attrgetter
from typing import TextIO
from unicodedata import category, east_asian_width

from msgspec import Struct

from limonite.base.diagnostics import Level
from limonite.base.source import SourceFile

# The parameters of ANSI "select graphic rendition" sequences.
PLAIN = ""
BOLD = "1"
FRAME = "1;94"  # gutters, arrows and secondary labels
ADDED = "92"
REMOVED = "91"
LEVEL_STYLES = {Level.ERROR: "1;91", Level.WARNING: "1;33", Level.NOTE: "1;92", Level.HELP: "1;96"}

_DIRECTION_MARKS = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_STAND_INS: dict[int, str] = {
    **{code: chr(0x2400 + code) for code in range(0x20) if code != ord("\n")},
    **dict.fromkeys([*range(0x7F, 0xA0), *_DIRECTION_MARKS], "\N{REPLACEMENT CHARACTER}"),
    ord("\t"): "    ",
}


class View(Struct, frozen=True):
    """How the reader wants source shown."""

    width: int = 164  # in columns
    name_of: Callable[[SourceFile], str] = attrgetter("name")


USUAL_VIEW = View()


def wants_colour(choice: str, stream: TextIO) -> bool:
    """`choice` is "always", "never" or "auto"."""
    if choice != "auto":
        return choice == "always"
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text


def printable(text: str) -> str:
    return text.translate(_STAND_INS)


def display_width(text: str) -> int:
    """The columns that `printable(text)` takes."""
    text = printable(text)
    if text.isascii():
        return len(text)
    return sum([_character_width(character) for character in text])


def _character_width(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if east_asian_width(character) in "WF" else 1
