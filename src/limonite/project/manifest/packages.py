"""Reading one package's Cargo.toml, with what it inherits from its workspace.

Invariant: each file is read once, so a package has one `Package` and one `Summary`.
"""

from __future__ import annotations

from pathlib import Path

from limonite.project.config import Config, joined
from limonite.project.errors import unsupported
from limonite.project.manifest.dependencies import (
    PACKAGE_NAME,
    Origin,
    read_dependencies,
    read_features,
)
from limonite.project.manifest.lints import lint_flags
from limonite.project.manifest.targets import EDITIONS, find_library, find_script, package_table
from limonite.project.model import MANIFEST, Package, PackageId, Source, Summary
from limonite.project.tables import Table, read_table
from limonite.project.versions import parse_rust_version, parse_version

_ABOUT = ("description", "homepage", "repository", "license", "license-file", "rust-version")
_NOT_FOR_BUILDS = ("documentation", "keywords", "categories", "publish", "metadata")
_UNSTABLE = ("forced-target", "default-target", "metabuild")


class Manifests:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._tables: dict[Path, Table] = {}
        self._packages: dict[tuple[Path, Source | None], Package] = {}

    def table(self, folder: Path) -> Table:
        if folder not in self._tables:
            self._tables[folder] = read_table(folder / MANIFEST)
        return self._tables[folder]

    def package(self, folder: Path, source: Source | None = None) -> Package:
        """Without a `source`, it is the user's own."""
        if (folder, source) not in self._packages:
            self._packages[folder, source] = _read_package(self, folder, source)
        return self._packages[folder, source]

    def workspace_root(self, folder: Path) -> Path | None:
        manifest = self.table(folder)
        if "workspace" in manifest:
            return folder
        if (pointer := package_table(manifest).get("workspace", str)) is not None:
            return joined(folder, pointer)
        for above in folder.parents:
            if (above / MANIFEST).is_file() and "workspace" in (table := self.table(above)):
                if not is_excluded(folder, above, table.table("workspace")):
                    return above
        return None


def is_excluded(folder: Path, root: Path, workspace: Table) -> bool:
    def is_listed(key: str) -> bool:
        return any([folder.is_relative_to(joined(root, each)) for each in workspace.strings(key)])

    return is_listed("exclude") and not is_listed("members")


def _read_package(manifests: Manifests, folder: Path, source: Source | None) -> Package:
    manifest = manifests.table(folder)
    table = package_table(manifest)
    if not table:
        raise manifest.error("there is no `[package]` here", "add one, or name a package's folder")
    if manifest.strings("cargo-features"):
        raise unsupported("cargo's unstable features", manifest.place("cargo-features"))
    table.refuse_unstable(*_UNSTABLE)

    def workspace(asking: Table, key: str) -> Table:
        if (root := manifests.workspace_root(folder)) is None:
            raise asking.error(f"`{key}` is inherited, but there is no workspace", "", key)
        return manifests.table(root).table("workspace")

    def holder(key: str) -> Table:
        """The table that really has the key."""
        if not isinstance(table.raw(key), dict):
            return table
        if table.table(key).get("workspace", bool) is not True:
            raise table.wrong(key, "a value, or `{ workspace = true }`")
        if key not in (shared := workspace(table, key).table("package")):
            remedy = f"set `workspace.package.{key}` in `{shared.path}`"
            raise table.error(f"the workspace has no `{key}` to inherit", remedy, key)
        return shared

    name, version = _name(table), _version(holder("version"))
    if (edition := holder("edition").get("edition", str) or "2015") not in EDITIONS:
        raise holder("edition").wrong("edition", f"one of {', '.join(EDITIONS)}")
    dependencies = read_dependencies(manifest, Origin(manifests.config, folder, source), workspace)
    summary = Summary(
        id=PackageId(name, version, source or Source("path", str(folder))),
        dependencies=dependencies,
        features=read_features(manifest.table("features"), dependencies),
        links=table.get("links", str),
        rust_version=_rust_version(holder("rust-version")),
    )
    script = find_script(table, folder, edition)
    if summary.links is not None and script is None:
        raise table.error("`links` needs a build script", "add build.rs", "links")
    about = {key: holder(key).get(key, str) or "" for key in _ABOUT}
    about["authors"] = ":".join(holder("authors").strings("authors"))
    about["readme"] = _readme(holder("readme"), folder)
    table.ignore(*_NOT_FOR_BUILDS)
    lints = manifest.table("lints")
    if source is None and lints.switch("workspace", False):
        if len(lints) > 1:
            remedy = "remove `workspace = true`, or move the others to `[workspace.lints]`"
            raise lints.error("inherited lints cannot be added to", remedy, "workspace")
        lints = workspace(manifest, "lints").table("lints")
    return Package(
        summary=summary,
        folder=folder,
        manifest=manifest,
        edition=edition,
        library=find_library(manifest, folder, name, edition),
        script=script,
        about=about,
        lint_flags=lint_flags(lints) if source is None else (),
        include=tuple(holder("include").strings("include")),
        exclude=tuple(holder("exclude").strings("exclude")),
    )


def _name(table: Table) -> str:
    if not PACKAGE_NAME.fullmatch(name := table.require("name", str)):
        remedy = "use letters, digits, `-` and `_`, and start with a letter"
        raise table.error(f"`{name}` cannot name a package", remedy, "name")
    return name


def _version(table: Table) -> str:
    version = table.require("version", str).strip() if "version" in table else "0.0.0"
    try:
        parse_version(version)
    except ValueError:
        raise table.wrong("version", 'three numbers, such as "0.1.0"') from None
    return version


def _rust_version(table: Table) -> tuple[int, ...] | None:
    if (text := table.get("rust-version", str)) is None:
        return None
    if (version := parse_rust_version(text)) is None:
        raise table.wrong("rust-version", 'a version such as "1.85"')
    return version


def _readme(table: Table, folder: Path) -> str:
    value = table.raw("readme")
    if value is None:
        usual = ("README.md", "README.txt", "README")
        return next((name for name in usual if (folder / name).is_file()), "")
    if isinstance(value, bool):
        return "README.md" if value else ""
    return table.require("readme", str)
