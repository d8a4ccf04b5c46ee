"""Finding items by the paths that users give.

Invariant: private and unstable items are found too, and a search adds no diagnostic to the crate.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.ids import DefId, DefKind, crate_name, crate_root
from limonite.base.span import NO_SPAN, Ident
from limonite.crates.api import all_crates
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.resolve import api as resolve
from limonite.resolve.suggestions import importable_paths
from limonite.show.spelling import KnownPaths, item_path, short_path, spell
from limonite.show.subject import ADTS, NotShown, Subject
from limonite.ty import queries

_MODULES = re.compile(r"\b([a-z_]\w*::)+(?=[A-Z])")
_INNERMOST_ARGUMENTS = re.compile(r"(?<=\w)(::)?<[^<>]*>")


@contextmanager
def own_sink(db: Db) -> Iterator[DiagnosticSink]:
    """Keeps what is reported meanwhile out of the crate's diagnostics."""
    usual, db.sink = db.sink, DiagnosticSink()
    try:
        yield db.sink
    finally:
        db.sink = usual


def resolver_for(subject: Subject, text: str) -> resolve.Resolver:
    if subject.expanded is None or not subject.is_lowered:
        raise NotShown(f"cannot look for `{text}` in a crate that does not parse")
    return subject.expanded.resolver


def find_items(subject: Subject, path: str) -> tuple[DefId, ...]:
    """By the first of these that gives any: the path as it is shown; what it names at the crate's
    root; the end of a local item's path; and what it names after one import."""
    db, resolver = subject.db, resolver_for(subject, path)
    local = _local_paths(db)
    found = [each for each in db.state(KnownPaths).get(path, ()) if _can_be_shown(db, each)]
    found = found or _resolved(resolver, path)
    found = found or [each for each, shown in local.items() if _ends_with(shown, path)]
    found = found or _in_other_crates(db, path) or _imported(resolver, path)
    if found := [each for each in found if _can_be_shown(db, each)]:
        return tuple(dict.fromkeys(found))
    similar = get_close_matches(path, [short_path(each) for each in local.values()], 1)
    raise NotShown(f"there is no item `{path}`" + "".join([f"; there is `{p}`" for p in similar]))


def with_impls(db: Db, items: tuple[DefId, ...]) -> tuple[DefId, ...]:
    """The code of a type or a trait is in its impls. Only the local crate's are added."""
    found = list(items)
    if any([each.kind in (*ADTS, DefKind.TRAIT) for each in items]):
        for each in hir_queries.crate_items(db, db.local_crate):
            if each.kind is DefKind.IMPL:
                header = queries.impl_header(db, each)
                trait = None if header.trait_ref is None else header.trait_ref.def_id
                found += [each] * (header.self_ty.head in items or trait in items)
    return tuple(found)


@query
def _local_paths(db: Db) -> dict[DefId, str]:
    found = list(hir_queries.crate_items(db, db.local_crate))
    for owner in hir_queries.body_owners(db, db.local_crate):
        found += hir_queries.body(db, owner).nested
    return {each: item_path(db, each) for each in found}


def _can_be_shown(db: Db, definition: DefId) -> bool:
    if definition.kind in (DefKind.VARIANT, DefKind.CTOR, DefKind.FIELD):
        return False
    return hir_queries.definition(db, hir_queries.body_owner(definition)) is not None


def _ends_with(shown: str, path: str) -> bool:
    return any([f"::{each}".endswith(f"::{path}") for each in _forms(shown)])


def _forms(shown: str) -> list[str]:
    """The ways in which a user may write a path."""
    unqualified = _MODULES.sub("", shown)
    return [
        each for form in (shown, short_path(shown), unqualified) for each in (form, _bare(form))
    ]


def _bare(path: str) -> str:
    while (shorter := _INNERMOST_ARGUMENTS.sub("", path)) != path:
        path = shorter
    return path


def _resolved(resolver: resolve.Resolver, path: str) -> list[DefId]:
    db = resolver.db
    names = [name.strip().removeprefix("r#") for name in _bare(path).removeprefix("::").split("::")]
    if not all([name.isidentifier() for name in names]):
        return []
    found = _resolved_in(resolver, db.local_crate, names)
    for crate in all_crates(db):  # also those, such as `alloc`, that the root does not name
        if not found and crate_name(crate) == names[0]:
            found = _resolved_in(resolver, crate, ["self", *names[1:]])
    return found


def _resolved_in(resolver: resolve.Resolver, crate: str, names: list[str]) -> list[DefId]:
    root = resolve.module_of(resolver, crate_root(crate))
    idents = [Ident(name, NO_SPAN) for name in names]
    found = []
    for namespace in (resolve.Namespace.TYPE, resolve.Namespace.VALUE):
        with own_sink(resolver.db):
            outcome = resolve.resolve_path(resolver, root, idents, namespace)
        if isinstance(outcome, resolve.PathFailure):
            continue
        if outcome.unresolved == 1:
            found += _members(resolver.db, outcome.res, names[-1])
        elif isinstance(named := outcome.res, DefId) and not outcome.unresolved:
            while named.kind in (DefKind.CTOR, DefKind.VARIANT):
                named = named.container
            found.append(named)
    return found


def _imported(resolver: resolve.Resolver, path: str) -> list[DefId]:
    first, colons, rest = _bare(path).partition("::")
    root = resolve.module_of(resolver, resolver.root)
    paths = importable_paths(resolver, root, first, resolve.Namespace.TYPE, lambda _: True)
    return [each for start in paths for each in _resolved(resolver, start + colons + rest)]


@query
def _impl_members(db: Db) -> dict[str, list[DefId]]:
    """Of every crate, by name."""
    found: dict[str, list[DefId]] = {}
    for crate in all_crates(db):
        for item in hir_queries.crate_items(db, crate):
            if item.parent and item.parent.kind is DefKind.IMPL:
                found.setdefault(item.name, []).append(item)
    return found


def _in_other_crates(db: Db, path: str) -> list[DefId]:
    """For a path such as `<[T]>::len`, which names an impl."""
    members = _impl_members(db).get(path.rpartition("::")[2], []) if path.startswith("<") else []
    return [each for each in members if path in _forms(item_path(db, each))]


def _members(db: Db, owner: resolve.Res, name: str) -> list[DefId]:
    """The items called `name` in the impls for a type: inherent ones, if there are any."""
    inherent: list[DefId] = []
    of_traits: list[DefId] = []
    for item in _impl_members(db).get(name, ()):
        header = queries.impl_header(db, item.container)
        ty = header.self_ty
        if ty.head is owner if isinstance(owner, DefId) else spell(db, ty) == owner.name:
            (inherent if header.trait_ref is None else of_traits).append(item)
    return inherent or of_traits
