"""A manifest's dependencies and features.

Invariant: a path in a package that is not the user's own means another package of its source.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from limonite.project.config import Config, joined
from limonite.project.model import (
    CRATES_IO,
    Dependency,
    Source,
    Use,
    registry_source,
    split_feature,
    with_implied_features,
)
from limonite.project.platforms import holds
from limonite.project.tables import Table
from limonite.project.versions import ANY_VERSION, Requirement, parse_requirement

PACKAGE_NAME = re.compile(r"[^\W\d][\w-]*")

_SECTIONS = {
    "dependencies": Use.NORMAL,
    "dev-dependencies": Use.DEV,
    "build-dependencies": Use.BUILD,
}
_FEATURE_NAME = re.compile(r"\w[\w+.-]*")


class Origin(Struct, frozen=True):
    """Where a dependency is written."""

    config: Config
    folder: Path
    source: Source | None = None  # of the package, unless it is the user's own


def read_dependencies(
    manifest: Table, origin: Origin, workspace: Callable[[Table, str], Table]
) -> tuple[Dependency, ...]:
    """`workspace` gives the `[workspace]` that a key of a table inherits from."""
    platforms = manifest.table("target")
    groups: list[tuple[str | None, Table]] = [(None, manifest)]
    groups += [(_checked(platforms, name), platforms.table(name)) for name in platforms]
    found = []
    for platform, group in groups:
        for section, use in _SECTIONS.items():
            table = group.table(group.spelling(section))
            for name in table:
                if isinstance(table.raw(name), dict) and "workspace" in table.table(name):
                    dependency = _inherited(table, name, origin, workspace(table, name))
                else:
                    dependency = read_dependency(table, name, origin)
                if dependency.is_optional and use is Use.DEV:
                    problem = f"the dev-dependency `{name}` cannot be optional"
                    raise table.error(problem, "remove `optional`", name)
                found.append(replace(dependency, use=use, platform=platform))
    return tuple(found)


def _checked(platforms: Table, name: str) -> str:
    try:
        holds(name, frozenset())
    except ValueError:
        remedy = 'write a target\'s name, or a condition such as `cfg(target_os = "linux")`'
        raise platforms.error(f"`{name}` is not a platform", remedy, name) from None
    return name


def read_dependency(table: Table, name: str, origin: Origin) -> Dependency:
    value = table.raw(name)
    if isinstance(value, str):
        entry = Table({"version": value}, table.path, (*table.keys, name))
    elif isinstance(value, dict):
        entry = table.table(name)
    else:
        raise table.wrong(name, 'a version such as "1.2", or a table')
    package = entry.get("package", str)
    for each in (name, package or name):
        if not PACKAGE_NAME.fullmatch(each):
            raise entry.error(f"`{each}` cannot name a package", "use letters, digits, `-` and `_`")
    entry.refuse_unstable("artifact", "base")
    entry.ignore("public")
    return Dependency(
        name=name,
        package=package or name,
        is_renamed=package is not None,
        requirement=_requirement(entry),
        source=_source(entry, name, origin),
        use=Use.NORMAL,
        is_optional=entry.switch("optional", False),
        default_features=entry.switch(entry.spelling("default-features"), True),
        features=_asked_features(entry),
        platform=None,
        place=entry.place(),
    )


def _inherited(table: Table, name: str, origin: Origin, workspace: Table) -> Dependency:
    entry, shared = table.table(name), workspace.table("dependencies")
    if entry.get("workspace", bool) is not True:
        raise entry.wrong("workspace", "`true`")
    if name not in shared:
        remedy = f"add it to `[workspace.dependencies]` in `{workspace.path}`"
        raise entry.error(f"the workspace has no dependency `{name}`", remedy)
    assert workspace.path is not None
    base = read_dependency(shared, name, replace(origin, folder=workspace.path.parent))
    if base.is_optional:
        remedy = "put `optional` where a member inherits it"
        raise shared.error("a workspace's dependency cannot be optional", remedy, name)
    entry.ignore("public")
    wants_default = entry.switch(entry.spelling("default-features"), False)
    return replace(
        base,
        is_optional=entry.switch("optional", False),
        default_features=wants_default or base.default_features,
        features=base.features + _asked_features(entry),
        place=entry.place(),
    )


def _asked_features(entry: Table) -> tuple[str, ...]:
    features = entry.strings("features")
    for feature in features:
        if split_feature(feature)[0] is not None:
            problem = f"`{feature}` is not a feature of the dependency itself"
            raise entry.error(problem, "ask for it under `[features]`", "features")
    return tuple(filter(None, features))


def _requirement(entry: Table) -> Requirement:
    if (text := entry.get("version", str)) is None:
        return ANY_VERSION
    try:
        return parse_requirement(text)
    except ValueError:
        remedy = 'write one such as "1.2", "=1.2.3" or ">=1.2, <1.5"'
        raise entry.error(f"`{text}` is not a version requirement", remedy, "version") from None


def _source(entry: Table, name: str, origin: Origin) -> Source:
    path, git = entry.get("path", str), entry.get("git", str)
    registry, index = entry.get("registry", str), entry.get("registry-index", str)
    reference = git_reference(entry)
    if git is not None:
        if path is not None or registry is not None:
            raise entry.error(f"`{name}` has two sources", "keep `git`, `path` or `registry`")
        if not re.match(r"[A-Za-z][\w+.-]*://", git):
            raise entry.error(
                f"`{git}` is not a URL", "start it with `https://` or `ssh://`", "git"
            )
        return Source("git", git, reference)
    if reference is not None:
        raise entry.error(f"`{reference[0]}` is only for a `git` dependency", "", reference[0])
    if path is not None:
        return origin.source or Source("path", str(joined(origin.folder, path)))
    if "version" not in entry:
        raise entry.error(f"`{name}` has no source", "give it a `version`, a `path` or `git`")
    if index is not None:
        return registry_source(index)
    if (source := CRATES_IO if registry is None else origin.config.registry(registry)) is None:
        remedy = f"set `registries.{registry}.index` in .cargo/config.toml"
        raise entry.error(f"there is no registry `{registry}`", remedy, "registry")
    return source


def git_reference(entry: Table) -> tuple[str, str] | None:
    given = [(key, entry.require(key, str)) for key in ("branch", "tag", "rev") if key in entry]
    if len(given) > 1:
        raise entry.error("only one of `branch`, `tag` and `rev` can be given")
    return given[0] if given else None


def read_features(table: Table, dependencies: tuple[Dependency, ...]) -> dict[str, list[str]]:
    features = with_implied_features({name: table.strings(name) for name in table}, dependencies)
    names = {each.name for each in dependencies}
    optional = {each.name for each in dependencies if each.is_optional}
    for name in table:
        if not _FEATURE_NAME.fullmatch(name):
            raise table.error(f"`{name}` cannot name a feature", "", name)
        for value in features[name]:
            dependency, feature, is_weak = split_feature(value)
            if dependency is None:
                lack = "" if value in features else "is not a feature"
            elif dependency not in names:
                lack = "names no dependency"
            else:
                must_be_optional = is_weak or feature is None
                lack = "is not optional" if must_be_optional and dependency not in optional else ""
            if lack:
                remedy = f"write `dep:{value}`" if value in optional else ""
                raise table.error(f"the feature `{name}` has `{value}`, which {lack}", remedy, name)
    return features
