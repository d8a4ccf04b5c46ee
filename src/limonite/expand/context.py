"""The state of expanding one crate, and what one macro call can see.

Invariant: the context holds settings and caches only; no expansion depends on an earlier one.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.hygiene import apply_mark
from limonite.base.source import SourceFile
from limonite.base.span import ROOT, Expansion, Span, Transparency
from limonite.query import Db
from limonite.syntax import ast
from limonite.syntax.gates import is_allowed
from limonite.syntax.parser import ParseContext, Parser, over_contents
from limonite.syntax.tokens import Group


class ExpandContext:
    """`library` means trusted code: no checks, no docs, and lazy function bodies."""

    def __init__(self, db: Db, edition: int, library: bool = False) -> None:
        self.db = db
        self.edition = edition
        self.library = library
        self.parse = ParseContext(db.sink, edition, library)
        # A library body is expanded within a user's compilation, under its own crate's settings.
        self.cfg = db.options.cfg
        self.env = db.options.env
        self.features: frozenset[str] = frozenset()  # set once the root's attributes are read
        self.included: set[SourceFile] = set()  # the files that `include!` has read

    def emit(self, diagnostic: Diagnostic) -> None:
        self.db.emit(diagnostic)

    def allows(self, feature: str, span: Span) -> bool:
        """Whether the code at `span` may use an unstable feature."""
        return self.library or is_allowed(feature, self.features, span)


class Position(StrEnum):
    """Where a macro call stands. The first three expand to one node, the rest to a list."""

    EXPR = "expression"
    PAT = "pattern"
    TY = "type"
    STMTS = "statement"
    ITEMS = "item"
    TRAIT_ITEMS = "trait item"
    IMPL_ITEMS = "impl item"
    FOREIGN_ITEMS = "foreign item"


Output = ast.Expr | ast.Pat | ast.Ty | list[ast.Stmt] | list[ast.Item]


class Host(Protocol):
    """The resolver, as seen from the place of one macro call. Only built-in macros use it."""

    def expand_eagerly(self, call: ast.MacroCall) -> ast.Expr:
        """Resolves and expands a call in an argument, by one level, at `Position.EXPR`.

        If the macro cannot be resolved yet, this may raise an exception of the host's own. It
        passes through `expand_call`, which can be called again later.
        """

    def module_path(self) -> str:
        """The enclosing `mod`, as `module_path!` gives it: `my_crate::a::b`."""


class Invocation(Struct, frozen=True, eq=False):
    """One call of a built-in macro."""

    cx: ExpandContext
    expansion: Expansion
    args: Group
    position: Position
    host: Host

    @property
    def span(self) -> Span:
        """The call, marked as this macro's own code."""
        return own_span(self.cx, self.expansion)

    def parser(self) -> Parser:
        return over_contents(self.cx.parse, self.args)


def own_span(cx: ExpandContext, expansion: Expansion) -> Span:
    """The span of what a built-in macro writes: its locals are hidden, and `$crate` is its own."""
    ctxt = apply_mark(cx.db.shared, ROOT, expansion, Transparency.SEMI_OPAQUE)
    return expansion.call_site.with_ctxt(ctxt)


class ExpansionError(Exception):
    """Abandons one macro call. `diagnostic` is None if the cause has been reported already."""

    def __init__(self, diagnostic: Diagnostic | None) -> None:
        self.diagnostic = diagnostic
