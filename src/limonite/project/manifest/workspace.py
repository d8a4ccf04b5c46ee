"""The workspace around a package: its members, and which of them a plain command means.

Invariant: a package with no workspace is the only member of its own.
"""

from __future__ import annotations

import glob
from pathlib import Path

from msgspec import Struct

from limonite.project.config import joined
from limonite.project.errors import ProjectError, unsupported
from limonite.project.manifest.packages import Manifests, is_excluded
from limonite.project.manifest.targets import all_targets, package_table
from limonite.project.model import MANIFEST, Dependency, Package, Target
from limonite.project.request import Listener
from limonite.project.tables import Table

_RESOLVERS = {"2021": 2, "2024": 3}  # by edition; the earlier have 1


class Workspace(Struct, frozen=True, eq=False):
    root: Path
    manifest: Table
    members: dict[Package, list[Target]]
    default_members: list[Package]
    current: Package | None  # whose manifest the command is about
    resolver: int


def read_workspace(manifests: Manifests, folder: Path, listener: Listener) -> Workspace:
    root = manifests.workspace_root(folder) or folder
    manifest = manifests.table(root)
    if "replace" in manifest:
        raise unsupported("`[replace]`", manifest.place("replace"), "use `[patch]`")
    has_workspace = "workspace" in manifest
    table = manifest.table("workspace")
    own = manifests.package(root) if package_table(manifest) or not has_workspace else None
    current = own if folder == root else manifests.package(folder)
    members = [own] if own else []
    if has_workspace:
        members = _members(manifests, root, table, members)
    if current is not None and current not in members:
        remedy = f"add it to `members` or to `exclude` in `{manifest.path}`"
        problem = "this package is within a workspace, but is not one of its members"
        raise package_table(current.manifest).error(problem, remedy)
    defaults = [current] if current else members
    if folder == root and "default-members" in table:
        listed = _listed(root, table, "default-members")
        defaults = [each for each in members if each.folder in listed]
        _refuse_strangers(root, table, set(listed) - {each.folder for each in members})
    targets = {each: all_targets(each) for each in members}
    workspace = Workspace(root, manifest, targets, defaults, current, _resolver(manifest, own))
    _warn_of_unused_keys(workspace, listener)
    return workspace


def _refuse_strangers(root: Path, table: Table, folders: set[Path]) -> None:
    """Among the default members. One that is in `members` but excluded is passed over."""
    listed = _listed(root, table, "members") if folders else []
    if strangers := sorted(folders - set(listed)):
        problem = f"the default member `{strangers[0]}` is not a member"
        raise table.error(problem, "add it to `members`", "default-members")


def path_package(manifests: Manifests, dependency: Dependency) -> Package:
    folder = Path(dependency.source.url)
    if not (folder / MANIFEST).is_file():
        problem = f"`{dependency.name}` has no {MANIFEST} in `{folder}`"
        raise ProjectError(problem, "correct its `path`", dependency.place)
    package = manifests.package(folder)
    if package.id.name != dependency.package:
        problem = f"the package in `{folder}` is `{package.id.name}`, not `{dependency.package}`"
        raise ProjectError(problem, f'add `package = "{package.id.name}"`', dependency.place)
    return package


def _members(manifests: Manifests, root: Path, table: Table, own: list[Package]) -> list[Package]:
    listed = [
        each for each in _listed(root, table, "members") if not is_excluded(each, root, table)
    ]
    members = list(dict.fromkeys([*own, *[manifests.package(each) for each in listed]]))
    by_name: dict[str, Package] = {}
    for member in members:  # which grows, as path dependencies within the root are members too
        if (other := by_name.setdefault(member.id.name, member)) is not member:
            problem = f"the member in `{other.folder}` is also named `{member.id.name}`"
            raise package_table(member.manifest).error(problem, "rename one", "name")
        for dependency in member.summary.dependencies:
            folder = Path(dependency.source.url)
            if dependency.source.kind == "path" and not is_excluded(folder, root, table):
                package = path_package(manifests, dependency)
                if package not in members and manifests.workspace_root(folder) == root:
                    members.append(package)
    return members


def _listed(root: Path, table: Table, key: str) -> list[Path]:
    folders = []
    for pattern in table.strings(key):
        is_pattern = glob.escape(pattern) != pattern
        names = glob.glob(pattern, root_dir=root, recursive=True) if is_pattern else [pattern]
        found = [joined(root, name) for name in sorted(names) if (root / name / MANIFEST).is_file()]
        if not found and not is_pattern:
            raise table.error(f"the member `{pattern}` has no {MANIFEST}", "correct its path", key)
        folders += found
    return folders


def _resolver(manifest: Table, own: Package | None) -> int:
    for table in (manifest.table("workspace"), package_table(manifest)):
        if (resolver := table.get("resolver", str)) is not None:
            if resolver not in ("1", "2", "3"):
                raise table.wrong("resolver", '"1", "2" or "3"')
            return int(resolver)
    return _RESOLVERS.get(own.edition, 1) if own else 1


def _warn_of_unused_keys(workspace: Workspace, listener: Listener) -> None:
    root = workspace.manifest
    root.ignore("profile", "patch")
    shared = root.table("workspace")
    shared.ignore("package", "dependencies", "lints", "metadata", "exclude", "default-members")
    for manifest in {
        each.path: each for each in (root, *[m.manifest for m in workspace.members])
    }.values():
        manifest.ignore("badges", "hints")
        package_table(manifest).ignore("default-run", "resolver", "workspace")
        for table, key in manifest.unread():
            if table.keys[:1] != ("workspace",) or table is shared:
                is_misplaced = table is manifest and key in ("profile", "patch", "replace")
                remedy = f"move it to `{root.path}`" if is_misplaced else "check its spelling"
                listener.warning(table.error(f"`{table.name(key)}` is not used", remedy, key))
