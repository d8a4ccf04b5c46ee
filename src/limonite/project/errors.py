"""What is wrong with a project, and where.

Invariant: an error about a file names its line, and one that a user can mend says how.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli
from msgspec import Struct

Keys = tuple[str | int, ...]


class Place(Struct, frozen=True):
    """A value in a TOML file."""

    path: Path
    keys: Keys = ()
    known_line: int | None = None

    def line(self) -> int:
        """Parsers keep no positions, so this finds the shortest start of the file that has it."""
        if self.known_line is not None:
            return self.known_line
        try:
            lines = self.path.read_text(encoding="utf-8-sig").split("\n")
        except (OSError, UnicodeDecodeError):
            return 1

        def depth_within(count: int) -> int:
            for end in range(count, len(lines) + 1):  # a value may go on for several lines
                with suppress(tomli.TOMLDecodeError):
                    return _depth(tomli.loads("\n".join([*lines[:end], ""])), self.keys)
            return 0

        return bisect_left(range(1, len(lines) + 1), depth_within(len(lines)), key=depth_within) + 1


def _depth(value: Any, keys: Keys) -> int:
    """How many of `keys` can be followed."""
    for depth, key in enumerate(keys):
        try:
            value = value[key]
        except (LookupError, TypeError):
            return depth
    return len(keys)


class ProjectError(Exception):
    def __init__(self, problem: str, remedy: str = "", place: Place | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        where = f"{self.place.path}:{self.place.line()}: " if self.place else ""
        return f"{where}{self.problem}{self.remedy and '; '}{self.remedy}"


class BuildFailed(ProjectError):
    """The compiler or a build script failed. `diagnostics` are the errors, in rustc's JSON."""

    def __init__(self, problem: str, diagnostics: list[dict[str, Any]]) -> None:
        super().__init__(problem)
        self.diagnostics = diagnostics

    def report(self) -> str:
        """The errors and the problem, as plain text."""
        return "".join([without_colours(each["rendered"]) for each in self.diagnostics]) + str(self)


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def unsupported(what: str, place: Place | None, remedy: str = "") -> ProjectError:
    return ProjectError(f"limonite does not support {what}", remedy, place)


def choices(names: list[str]) -> str:
    """A remedy for a name that is not one of `names`."""
    listed = ", ".join([f"`{name}`" for name in sorted(set(names))])
    return f"there {'is' if len(set(names)) == 1 else 'are'} {listed or 'none'}"
