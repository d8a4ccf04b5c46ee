"""Which versions may meet a dependency, and in what order: patches, the lock file and the source.

Invariant: while the manifests ask nothing new of a source, its locked versions are the only
candidates. Once they do, those are merely tried first.
"""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from limonite.project.config import base_of
from limonite.project.errors import ProjectError
from limonite.project.manifest.dependencies import Origin, read_dependency
from limonite.project.manifest.workspace import Workspace, path_package
from limonite.project.model import Dependency, PackageId, Source, Summary, Use, canonical_url
from limonite.project.resolution.lockfile import Entry, Lock, locked_id
from limonite.project.sources.catalog import Catalog, side_by_side
from limonite.project.versions import RUST_RELEASE, parse_version


class Chooser:
    def __init__(self, workspace: Workspace, catalog: Catalog, lock: Lock) -> None:
        self._catalog = catalog
        self._lock = lock
        self._locked: dict[str, list[PackageId]] = {}
        for package in lock.entries:
            self._locked.setdefault(package.name, []).append(package)
        for package, entry in (*lock.unused_patches.items(), *lock.entries.items()):
            if entry.commit is not None:
                catalog.pins[package.source] = entry.commit
        self.patches = self._read_patches(workspace)  # by the patched source's URL
        self._loose = self._with_their_dependencies(self._sources_asked_anew(workspace))
        self._rust_versions = _rust_versions(workspace, catalog)
        self._listings: dict[tuple[Source, str, bool], list[Summary]] = {}

    def candidates(self, parent: Summary, dependencies: list[Dependency]) -> list[list[Summary]]:
        pins = [self._pin(parent, each) for each in dependencies]
        if not self._catalog.network.is_offline:
            free = [each for each, pin in zip(dependencies, pins) if pin is None]
            remote = {each.package: each for each in free if self._catalog.is_remote(each.source)}
            unknown = [
                d for d in remote.values() if (d.source, d.package, False) not in self._listings
            ]
            side_by_side(self.listing, unknown if len(unknown) > 1 else [])
        return [self._candidates(each, pin) for each, pin in zip(dependencies, pins)]

    def listing(self, dependency: Dependency, only_locked: bool = False) -> list[Summary]:
        key = (dependency.source, dependency.package, only_locked)
        if key not in self._listings:
            locked = self._locked.get(dependency.package, [])
            only = [each.version for each in locked if each.source == dependency.source]
            self._listings[key] = self._catalog.summaries(dependency, only if only_locked else None)
        return self._listings[key]

    def _candidates(self, dependency: Dependency, pin: PackageId | None) -> list[Summary]:
        patches = self._patches_for(dependency)
        if pin is not None:
            if patched := [each for each in patches if each.id.version == pin.version]:
                return patched
            if found := [each for each in self.listing(dependency, True) if each.id == pin]:
                return found
            problem = f"Cargo.lock has `{pin}`, which is not in its source"
            remedy = f"run `limonite update {pin.name}` to choose another version"
            raise ProjectError(problem, remedy, dependency.place)
        replaced = {each.id.version for each in patches}
        listed = [
            each
            for each in self.listing(dependency)
            if dependency.accepts(each.id) and each.id.version not in replaced
            if not each.is_yanked or each.id in self._lock.entries
        ]
        if self._catalog.network.is_offline:
            listed = [each for each in listed if self._catalog.is_at_hand(each)] or listed

        def merit(summary: Summary) -> tuple[object, ...]:
            is_preferred = summary in patches or summary.id in self._lock.entries
            needed = summary.rust_version or ()
            suited = sum([needed <= each for each in self._rust_versions])
            return is_preferred, suited, parse_version(summary.id.version)

        return sorted([*patches, *listed], key=merit, reverse=True)

    def _patches_for(self, dependency: Dependency) -> list[Summary]:
        patches = self.patches.get(canonical_url(dependency.source.url), [])
        return [each for each in patches if dependency.accepts(each.id)]

    def _locked_matches(self, dependency: Dependency) -> list[PackageId]:
        patches = [locked_id(each.id) for each in self._patches_for(dependency)]
        return [
            each
            for each in self._locked.get(dependency.package, [])
            if each in patches or (each.source == dependency.source and dependency.accepts(each))
        ]

    def _pin(self, parent: Summary, dependency: Dependency) -> PackageId | None:
        """The one candidate that the lock file leaves, if it leaves only one."""
        if dependency.source.kind == "path":
            return None
        found = [each for each in self._locked_matches(dependency) if each not in self._loose]
        earlier = self._lock.entries.get(locked_id(parent.id), Entry()).dependencies
        if not found or any(map(self._has_moved, self._patches_for(dependency))):
            return None
        return min(found, key=lambda each: (each not in earlier, parse_version(each.version)))

    def _has_moved(self, patch: Summary) -> bool:
        """Whether the lock file has it at another version. One that is new unlocks nothing."""
        package = locked_id(patch.id)
        known = [*self._locked.get(package.name, []), *self._lock.unused_patches]
        alike = [
            each for each in known if (each.name, each.source) == (package.name, package.source)
        ]
        return bool(alike) and package not in alike

    def _sources_asked_anew(self, workspace: Workspace) -> set[Source]:
        """Those of which the user's manifests want something that the lock file lacks."""
        sources: set[Source] = set()
        packages = list(workspace.members)
        for package in packages:  # which grows by the path dependencies
            for each in package.summary.dependencies:
                if package not in workspace.members and (each.is_optional or each.use is Use.DEV):
                    continue
                if each.source.kind != "path":
                    if not self._locked_matches(each):
                        sources.add(each.source)
                elif (other := path_package(self._catalog.manifests, each)) not in packages:
                    packages.append(other)
        return sources

    def _with_their_dependencies(self, sources: set[Source]) -> set[PackageId]:
        found = [package for package in self._lock.entries if package.source in sources]
        seen = set(found)
        while found:
            new = self._lock.entries[found.pop()].dependencies & self._lock.entries.keys() - seen
            seen |= new
            found += new
        return seen

    def _read_patches(self, workspace: Workspace) -> dict[str, list[Summary]]:
        config = self._catalog.manifests.config
        tables = [(workspace.manifest.table("patch"), workspace.root)]
        tables += [(table, base_of(table)) for table in config.tables("patch")]
        written: dict[tuple[str, str], Dependency] = {}
        for table, folder in tables:
            for name in table:
                registry = None if "://" in name else config.registry(name)
                if registry is None and "://" not in name:
                    remedy = "write `crates-io`, the name of a registry, or a URL"
                    raise table.error(f"there is no source `{name}` to patch", remedy, name)
                url = canonical_url(registry.url if registry else name.removeprefix("sparse+"))
                for key in table.table(name):
                    origin = Origin(config, Path(folder))
                    written[url, key] = read_dependency(table.table(name), key, origin)
        patches: dict[str, list[Summary]] = {}
        for (url, _), dependency in sorted(written.items()):
            patches.setdefault(url, []).append(self._patch(dependency))
        return patches

    def _patch(self, dependency: Dependency) -> Summary:
        listed = self._catalog.summaries(dependency, None)
        found = [each for each in listed if dependency.accepts(each.id)]
        found = [each for each in found if each.id in self._lock.entries] or found
        if len(found) != 1:
            problem = f"the patch for `{dependency.package}` matches {len(found)} packages"
            remedy = "give it a source and a `version` that match exactly one"
            raise ProjectError(problem, remedy, dependency.place)
        return replace(found[0], is_yanked=False)


def _rust_versions(workspace: Workspace, catalog: Catalog) -> list[tuple[int, ...]]:
    """Those that a dependency had better support. Only the third resolver cares."""
    keys = ("resolver", "incompatible-rust-versions")
    policy = catalog.manifests.config.get(str, *keys)
    if policy == "allow" or (policy is None and workspace.resolver < 3):
        return []
    stated = [each.summary.rust_version for each in workspace.members]
    return [(*each, 0, 0)[:3] for each in stated if each is not None] or [RUST_RELEASE]
