"""Which packages a request means, and which features it asks of each.

Invariant: a name that matches nothing is an error.
"""

from __future__ import annotations

from fnmatch import fnmatchcase

from limonite.project.errors import ProjectError, choices
from limonite.project.model import Package, PackageId, Summary, split_feature
from limonite.project.project import Project


def selected_packages(project: Project) -> list[Package]:
    request, members = project.request, list(project.workspace.members)
    if request.excluded and not request.whole_workspace:
        raise ProjectError("`--exclude` is only for `--workspace`")
    if request.whole_workspace:
        excluded = [each for spec in request.excluded for each in _matching(project, spec)]
        chosen = [each for each in members if each not in excluded]
    elif request.packages:
        chosen = [each for spec in request.packages for each in _matching(project, spec)]
    else:
        chosen = project.workspace.default_members
    if not chosen:
        raise ProjectError("there is no package to build", "add one to the workspace's `members`")
    return list(dict.fromkeys(chosen))


def _matching(project: Project, spec: str) -> list[Package]:
    """`NAME`, `NAME@VERSION`, or a pattern over the members."""
    pattern, _, version = spec.partition("@")

    def has_version(package: PackageId) -> bool:
        return not version or f"{package.version}.".startswith(f"{version}.")

    members = project.workspace.members
    if found := [m for m in members if fnmatchcase(m.id.name, pattern) and has_version(m.id)]:
        return found
    others = [
        each for each in project.graph.summaries if each.name == pattern and has_version(each)
    ]
    if len(others) > 1:
        remedy = choices([f"{each.name}@{each.version}" for each in others])
        raise ProjectError(f"`{spec}` could be several packages", remedy)
    if not others:
        raise ProjectError(f"there is no package `{spec}`", choices([m.id.name for m in members]))
    return [project.package(others[0])]


def asked_features(project: Project, selected: list[Package]) -> dict[PackageId, list[str]]:
    """For each package that features start from. The values are as in `[features]`."""
    request, workspace = project.request, project.workspace
    members = [each for each in selected if each in workspace.members]
    if not members:  # a dependency has the features that the workspace gives it
        if request.features or request.all_features or not request.default_features:
            raise ProjectError("features can be chosen only for members of the workspace")
        return {each.id: ["default"] for each in workspace.members}
    # To the first resolver, the flags are about the current package, whichever are built.
    current = workspace.current if workspace.resolver == 1 else None
    asked, unclaimed = {}, set(request.features)
    for package in dict.fromkeys(members if current is None else [*members, current]):
        heeds_flags = current in (None, package)
        values = ["default"] if request.default_features or not heeds_flags else []
        for value in request.features:
            if (meaning := _meaning(package.summary, value, heeds_flags)) is not None:
                values.append(meaning)
                unclaimed.discard(value)
        asked[package.id] = values + list(package.summary.features if request.all_features else ())
    if unclaimed:
        known = [name for each in members for name in each.summary.features]
        names = ", ".join([f"`{each.id.name}`" for each in members])
        raise ProjectError(f"there is no feature `{min(unclaimed)}` in {names}", choices(known))
    return asked


def _meaning(summary: Summary, value: str, heeds_flags: bool) -> str | None:
    """Of a value of `--features`, to one package."""
    owner, feature, _ = split_feature(value)
    if feature is None:
        return None
    if heeds_flags and owner in [each.name for each in summary.dependencies]:
        return value
    is_ours = heeds_flags if owner is None else owner == summary.id.name
    return feature if is_ours and feature in summary.features else None
