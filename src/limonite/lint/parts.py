"""What the lints need to judge some functions of a crate without the rest.

Most lints judge each item or body alone. The others find what nothing uses, and so note each
`Use`. Whoever lints a part must see that its uses leave those lints' findings as they were.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId, DefId
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.syntax import ast


class Route(Struct, frozen=True):
    """The imports through which a name was found, the nearest first."""

    name: str
    namespace: int
    imports: tuple[Span, ...]


# Where something is used, and what.
Use = tuple[Span, DefId | CrateId | Route]


class Part(Struct, frozen=True):
    functions: list[DefId]
    items: list[DefId]  # those, and all that their bodies define
    syntax: list[ast.Node]  # their bodies, and their parameters' patterns
    files: list[SourceFile]  # of the whole crate
    live: list[DefId]  # the functions that are used
    scanned: list[DefId]  # those whose own uses count, as they also do if `dead_code` is allowed
    recalled: dict[str, list[Diagnostic]]  # by pass: what it said of the rest of the crate
