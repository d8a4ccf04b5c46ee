"""The state of lowering: a `Run` for a crate or a lazy body, and a `Context` for each owner.

Invariant: ids, child definitions and desugarings are numbered per owner, so lowering one item
never changes another's identity.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, unsupported
from limonite.base.hygiene import ExpansionKeys, apply_mark, register
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Expansion, ExpansionKind, Span, Transparency
from limonite.hir import nodes as hir
from limonite.hir import queries
from limonite.hir.lower import errors
from limonite.query import feed
from limonite.resolve.api import Resolver
from limonite.resolve.late import lifetimes
from limonite.resolve.late.scopes import Scopes
from limonite.resolve.stability import is_allowed
from limonite.syntax import ast


class Run:
    def __init__(self, resolver: Resolver, lang_items: dict[str, DefId]) -> None:
        self.resolver = resolver
        self.db = resolver.db
        self.edition: int = resolver.edition
        self.is_library = resolver.crate in self.db.stored_crates  # trusted, and stored small
        self.lang_items = lang_items
        # The syntax of the definitions in scope, since a path may lead to one not yet lowered.
        self.declared: dict[DefId, ast.Node] = {}
        self.items: list[hir.Item] = []
        self.opaque_definers: dict[DefId, list[DefId]] = {}

    def add(self, item: hir.Item) -> None:
        self.items.append(item)
        feed(self.db, queries.item, item.def_id, item)

    def lang_item(self, name: str, span: Span) -> DefId:
        found = self.lang_items.get(name)
        if found is None:
            raise self.db.sink.fatal(errors.missing_lang_item(span, name))
        return found


class Breakable(StrEnum):
    """What surrounds a `break`. The values are how messages name it."""

    LOOP = "`loop`"
    WHILE = "`while` loop"
    FOR = "`for` loop"
    WHILE_CONDITION = "`while` condition"
    BLOCK = "labelled block"
    CLOSURE = "closure or `async` block"
    NOTHING = "nothing"


class Flow(Struct, frozen=True):
    """Where an unlabelled `break`, a `?` and an `.await` lead from the code being lowered."""

    around: Breakable = Breakable.NOTHING
    loop: int = -1
    try_block: int | None = None
    task_context: int | None = None  # the resume argument of the enclosing coroutine


OUTERMOST = Flow()


class OpenClosure(Struct, frozen=True):
    first_id: int  # a variable with a lower id is bound outside
    upvars: dict[int, None]


class Context:
    """Lowers one signature, or one body."""

    __slots__ = (
        "_child_counts", "_desugarings", "_first_number", "attrs", "breakables", "closures",
        "elision", "enclosing", "flow", "is_body", "nested", "node_count", "owner", "run", "scopes",
        "seen_lifetimes",
    )  # fmt: skip

    def __init__(
        self, run: Run, scopes: Scopes, owner: DefId, is_body: bool = False, first_number: int = 0
    ) -> None:
        """A body's children are numbered from `first_number`, past those of its signature."""
        self.run = run
        self.scopes = scopes
        self.owner = owner
        self.is_body = is_body
        self.node_count = 0
        self.elision: lifetimes.Elision = lifetimes.INFERRED if is_body else lifetimes.MISSING
        # While a parameter's type is lowered, the lifetimes that a return type could take from it.
        self.seen_lifetimes: set[hir.LifetimeRes] | None = None
        self._first_number = first_number
        self._child_counts: dict[tuple[DefId, DefKind, str], int] = {}
        self._desugarings: ExpansionKeys | None = None
        if is_body:
            self.enclosing = owner  # or the innermost closure or inline constant
            self.flow = OUTERMOST
            self.breakables: dict[int, Breakable] = {}
            self.closures: list[OpenClosure] = []
            self.nested: dict[DefId, hir.Closure | hir.ConstBlock] = {}
            self.attrs: dict[int, hir.Attrs] = {}

    def new_id(self) -> int:
        self.node_count += 1
        return self.node_count - 1

    def new_child(self, kind: DefKind, name: str = "", parent: DefId | None = None) -> DefId:
        key = (parent or self.owner, kind, name)
        number = self._child_counts.get(key, 0)
        self._child_counts[key] = number + 1
        if kind is DefKind.ANON_CONST or kind is DefKind.LIFETIME_PARAM:
            number += self._first_number
        return key[0].child(kind, name, number)

    def highest_child_count(self) -> int:
        return max(self._child_counts.values(), default=0)

    def desugared(self, construct: str, span: Span) -> Span:
        """`span`, marked as the compiler's own rewriting of `construct`."""
        if self._desugarings is None:
            purpose = "body desugaring" if self.is_body else "signature desugaring"
            if self.run.resolver.is_partial:  # what was stored may name the earlier body's
                purpose += " alone"
            self._desugarings = ExpansionKeys(self.owner, purpose)
        key, shared = self._desugarings.next(), self.run.db.shared
        edition = span.edition(self.run.edition)
        expansion = Expansion(key, ExpansionKind.DESUGARING, construct, span, span, edition)
        expansion = register(shared, expansion)
        return span.with_ctxt(apply_mark(shared, span.ctxt, expansion, Transparency.TRANSPARENT))

    def refuse_feature(self, feature: str, span: Span) -> None:
        """For syntax with no lowering. Where the feature is off, its gate has said so already."""
        if is_allowed(self.run.resolver, feature, span):
            self.emit(unsupported(span, f"the feature `{feature}`"))

    def emit(self, diagnostic: Diagnostic) -> None:
        self.run.db.emit(diagnostic)
