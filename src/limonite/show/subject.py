"""What is being shown: a crate as far as it compiled, and the part of it that was asked for.

Invariant: a crate with errors is still a subject. A stage that was never reached shows nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from msgspec import Struct

from limonite.base.diagnostics import DiagnosticSink, FatalError, Level
from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.source import SourceFile
from limonite.base.span import NO_SPAN, Ident
from limonite.crates.api import all_crates
from limonite.hir import queries as hir_queries
from limonite.hir.lower.context import Run
from limonite.hir.lower.items import lower_module
from limonite.query import Db, peek
from limonite.resolve import api as resolve
from limonite.syntax import ast
from limonite.syntax.lexer import tokenize
from limonite.syntax.parser import ParseContext, Parser, parse_items
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.predicates import MONO_ENV, Clause
from limonite.typeck.collect.signatures import has_known_type

T = TypeVar("T")


class NotShown(Exception):
    """What was asked for does not exist. The message is for the user."""


class Subject(Struct, eq=False):
    db: Db
    source: SourceFile
    expanded: resolve.ExpandedCrate | None  # None after a fatal error in the text
    chosen: tuple[DefId, ...] = ()  # empty for the whole crate
    # Options of single stages.
    final: bool = False
    type_text: str | None = None
    goal_text: str | None = None

    @property
    def is_lowered(self) -> bool:
        return peek(self.db, hir_queries.crate_items, self.db.local_crate) is not None

    def includes(self, definition: DefId) -> bool:
        return not self.chosen or any(definition.is_within(each) for each in self.chosen)

    def items(self) -> list[DefId]:
        """The chosen items and all within them, parents first."""
        if not self.is_lowered:
            return []
        crates = dict.fromkeys([each.crate for each in self.chosen] or [self.db.local_crate])
        every = [each for crate in crates for each in hir_queries.crate_items(self.db, crate)]
        return [each for each in every if self.includes(each)]

    def owners(self) -> list[DefId]:
        """Those of `items` whose bodies can be type-checked."""
        db = self.db
        return [
            each
            for each in self.items()
            if hir_queries.has_body(db, each)
            and (each.kind is not DefKind.ANON_CONST or has_known_type(db, each))
        ]

    def bodies(self) -> list[DefId]:
        """`owners`, each followed by its closures and inline constants."""
        db = self.db
        return [
            each for owner in self.owners() for each in (owner, *hir_queries.body(db, owner).nested)
        ]


def readable_path(db: Db, definition: DefId) -> str:
    """With each impl named by its type. The local crate's name is left out."""
    parent = definition.parent
    if parent is None:
        return definition.name
    if definition.kind is DefKind.IMPL:
        header = queries.impl_header(db, definition)
        own = f"{header.self_ty}"
        if header.trait_ref is not None:
            own = f"<{own} as {f'{header.trait_ref}'.removeprefix(f'{own}: ')}>"
        return own
    own = definition.name or f"{{{definition.kind.name.lower()}#{definition.disambiguator}}}"
    if parent.kind is DefKind.FOREIGN_MOD:
        parent = parent.container
    return own if parent is crate_root(db.local_crate) else f"{readable_path(db, parent)}::{own}"


def find_items(subject: Subject, path: str) -> tuple[DefId, ...]:
    """What `path` names from the crate's root; or else the local items whose paths end so."""
    db = subject.db
    if subject.expanded is None or not subject.is_lowered:
        raise NotShown(f"cannot look for `{path}` in a crate that does not parse")
    local = hir_queries.crate_items(db, db.local_crate)
    found = [each for each in local if readable_path(db, each) == path]
    found = found or _resolved(subject.expanded.resolver, path)
    found = found or [
        each for each in local if f"::{readable_path(db, each)}".endswith(f"::{path}")
    ]
    if not found:
        raise NotShown(f"there is no item `{path}`")
    return tuple(dict.fromkeys(found))


def _resolved(resolver: resolve.Resolver, path: str) -> list[DefId]:
    db = resolver.db
    root = resolve.module_of(resolver, crate_root(db.local_crate))
    idents = [Ident(name, NO_SPAN) for name in path.split("::")]
    found = []
    with _own_sink(db):  # private and unstable items may be looked at too
        outcomes = [
            resolve.resolve_path(resolver, root, idents, namespace)
            for namespace in (resolve.Namespace.TYPE, resolve.Namespace.VALUE)
        ]
    for outcome in outcomes:
        if isinstance(outcome, resolve.PathFailure):
            continue
        if outcome.unresolved == 1:
            found += _members(db, outcome.res, idents[-1].name)
        elif isinstance(outcome.res, DefId) and not outcome.unresolved:
            named = outcome.res
            while named.kind in (DefKind.CTOR, DefKind.VARIANT):
                named = named.container
            found.append(named)
    return found


def _members(db: Db, owner: resolve.Res, name: str) -> list[DefId]:
    """The items called `name` in the impls for a type: inherent ones, if there are any."""
    inherent: list[DefId] = []
    of_traits: list[DefId] = []
    for crate in all_crates(db):
        for item in hir_queries.crate_items(db, crate):
            if item.name == name and item.parent and item.parent.kind is DefKind.IMPL:
                header = queries.impl_header(db, item.parent)
                ty = header.self_ty
                if ty.head is owner if isinstance(owner, DefId) else f"{ty}" == owner.name:
                    (inherent if header.trait_ref is None else of_traits).append(item)
    return inherent or of_traits


# Types and goals that are given as text. Each is read as a hidden item of the crate's root.


def read_type(subject: Subject, text: str) -> t.Ty:
    """Normalised, with regions erased."""
    db = subject.db
    ty = _probe(subject, text, f"type Probe = {text};", DefKind.TYPE_ALIAS, queries.type_of)
    return queries.normalize_erasing(db, MONO_ENV, erase_regions(ty))


def read_goals(subject: Subject, text: str) -> tuple[Clause, ...]:
    return _probe(
        subject, text, f"fn probe() where {text} {{}}", DefKind.FN, queries.own_predicates
    )


def _probe(
    subject: Subject, text: str, item: str, kind: DefKind, ask: Callable[[Db, DefId], T]
) -> T:
    if subject.expanded is None or not subject.is_lowered:
        raise NotShown(f"cannot read `{text}` in a crate that does not parse")
    db, resolver = subject.db, subject.expanded.resolver
    root = crate_root(db.local_crate)
    probe = root.child(kind, "{probe}", len(resolver.definitions))
    with _own_sink(db) as sink, suppress(FatalError):
        trees = tokenize(SourceFile("<argument>", "", item), resolver.edition, sink)
        parser = Parser(ParseContext(sink, resolver.edition), trees, NO_SPAN)
        nodes = parse_items(parser, ast.ItemContext.MODULE)
        if len(nodes) == 1 and not sink.error_count:
            resolver.definitions[nodes[0]] = probe
            resolver.visibilities[probe] = None
            lower_module(Run(resolver, dict(hir_queries.lang_items(db))), root, nodes)
            answer = ask(db, probe)
            if not sink.error_count:
                return answer
    reasons = [each.message for each in sink.diagnostics if each.level is Level.ERROR]
    raise NotShown(": ".join([f"cannot read `{text}`", *reasons[:1]]))


@contextmanager
def _own_sink(db: Db) -> Iterator[DiagnosticSink]:
    """Keeps what is reported meanwhile out of the crate's diagnostics."""
    usual, db.sink = db.sink, DiagnosticSink()
    try:
        yield db.sink
    finally:
        db.sink = usual
