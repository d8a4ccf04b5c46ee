"""Resolving a workspace, and bringing its lock file up to date.

Invariant: the graph holds what any features and any platform could need, so one lock file serves
every build. A package whose checksum differs from the locked one is never used.
"""

from __future__ import annotations

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from limonite.project.errors import Place, ProjectError, choices
from limonite.project.manifest.workspace import Workspace
from limonite.project.model import PackageId, Summary, Use
from limonite.project.resolution.candidates import Chooser
from limonite.project.resolution.lockfile import (
    LOCAL,
    NEWEST_FORMAT,
    Entry,
    Lock,
    locked_id,
    read_lock,
    write_lock,
)
from limonite.project.resolution.search import Graph, Search, Unsolvable
from limonite.project.sources.catalog import Catalog

# The first Rust whose cargo writes each format. The members' `rust-version` must read ours.
_FORMAT_SINCE = {NEWEST_FORMAT: (1, 83), 3: (1, 53), 2: (1, 41)}


def resolve(
    workspace: Workspace, catalog: Catalog, is_locked: bool, update: Collection[str] | None = None
) -> Graph:
    """`update` names the packages whose locked versions are forgotten. Empty, it means all."""
    path, listener = workspace.root / "Cargo.lock", catalog.network.listener
    old = read_lock(path)
    chooser = Chooser(workspace, catalog, old if update is None else _without(old, update))
    try:
        graph = Search(chooser.candidates).solve([each.summary for each in workspace.members])
    except Unsolvable as failure:
        from limonite.project.resolution.conflicts import explain

        listed = chooser.listing(failure.decision.need.dependency)
        raise explain(failure.decision, listed, catalog) from None
    _refuse_cycles(graph)
    new = replace(old, entries=_entries(graph, catalog, old, Place(path)), unused_patches={})
    for patch in [each for patches in chooser.patches.values() for each in patches]:
        if patch.id not in graph.summaries:
            new.unused_patches[locked_id(patch.id)] = Entry(commit=patch.commit)
            remedy = f"if its version fits the requirement, run `limonite update {patch.id.name}`"
            listener.warning(ProjectError(f"the patch `{patch.id}` is not used", remedy))
    if new != old:
        if is_locked:
            remedy = "run once without `--locked`, and keep the new Cargo.lock"
            raise ProjectError(f"`{path}` does not match the manifests", remedy)
        write_lock(path, replace(new, format=old.format or _new_format(workspace)))
        for verb, text in _changes(old, new):
            listener.status(verb, text)
    return graph


def _without(lock: Lock, names: Collection[str]) -> Lock:
    known = [each.name for each in lock.entries]
    for name in names:
        if name not in known:
            raise ProjectError(f"Cargo.lock has no package `{name}`", choices(known))
    # The packages of one repository share their commit.
    moved = {
        each.source for each in lock.entries if each.name in names and each.source.kind == "git"
    }
    kept = [each for each in lock.entries if names and each.name not in names]
    return Lock({each: lock.entries[each] for each in kept if each.source not in moved})


def _entries(graph: Graph, catalog: Catalog, old: Lock, place: Place) -> dict[PackageId, Entry]:
    entries: dict[PackageId, Entry] = {}
    for package, summary in graph.summaries.items():
        if (key := locked_id(package)) in entries:
            problem = f"another folder has a package of the same name and version as `{package}`"
            raise ProjectError(problem, "use one of them, or change the version of one")
        earlier = old.entries.get(key, Entry())
        dependencies = frozenset(map(locked_id, graph.edges[package].values()))
        commit = summary.commit or catalog.pins.get(package.source)  # if it is vendored
        if package.source.kind == "git" and commit is None:
            problem = f"`{package}` is vendored, so only Cargo.lock can say which commit it is"
            raise ProjectError(problem, "restore the Cargo.lock that it was vendored with")
        entries[key] = Entry(dependencies, _checksum(summary, earlier, place, old), commit)
    return entries


def _checksum(summary: Summary, earlier: Entry, place: Place, old: Lock) -> str | None:
    if earlier.checksum not in (None, summary.checksum):
        problem = f"`{summary.id}` does not have the checksum that Cargo.lock holds"
        remedy = "its source has changed or was replaced; if you trust it, remove that line"
        keys = ("package", list(old.entries).index(locked_id(summary.id)), "checksum")
        raise ProjectError(problem, remedy, replace(place, keys=keys))
    return summary.checksum


def _refuse_cycles(graph: Graph) -> None:
    """Tests may use a package that uses theirs."""
    needs = {
        package: [other for dependency, other in edges.items() if dependency.use is not Use.DEV]
        for package, edges in graph.edges.items()
    }
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as failure:
        cycle = failure.args[1][::-1]
        first = next(each for each, other in graph.edges[cycle[0]].items() if other == cycle[1])
        problem = "packages depend on each other: " + " -> ".join([each.name for each in cycle])
        raise ProjectError(problem, "remove one of these dependencies", first.place) from None


def _new_format(workspace: Workspace) -> int:
    stated = [each.summary.rust_version for each in workspace.members]
    oldest = min(filter(None, stated), default=_FORMAT_SINCE[NEWEST_FORMAT])
    return max([number for number, since in _FORMAT_SINCE.items() if oldest >= since], default=1)


def _changes(old: Lock, new: Lock) -> list[tuple[str, str]]:
    def versions(lock: Lock) -> set[str]:
        return {
            f"{package}{f' at {entry.commit[:8]}' if entry.commit else ''}"
            for package, entry in lock.entries.items()
            if package.source != LOCAL
        }

    before, after = versions(old), versions(new)
    if old.format is None:
        return [("Locking", f"{len(after)} package{'s' * (len(after) != 1)}")] if after else []
    return [("Adding" if each in after else "Removing", each) for each in sorted(before ^ after)]
