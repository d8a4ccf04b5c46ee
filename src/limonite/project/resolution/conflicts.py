"""Saying why no versions fit.

Invariant: the error is at a line of the user's own manifest, if any led to the conflict.
"""

from __future__ import annotations

from limonite.project.errors import ProjectError, choices
from limonite.project.model import Summary
from limonite.project.resolution.search import Decision, Need
from limonite.project.sources.catalog import Catalog
from limonite.project.versions import parse_version

_VERSIONS_SHOWN = 6


def explain(decision: Decision, listed: list[Summary], catalog: Catalog) -> ProjectError:
    """`listed` is every version that the source has of the package."""
    need = decision.need
    name, source, chain = need.dependency.package, need.dependency.source, _chain(need)
    rivals = [each for each in decision.obstacles if each.rival is not None]
    if not listed and not need.candidates:
        problem, remedy = f"there is no package `{name}` in {source}", "check its name"
    elif not need.candidates:
        problem = f"no version of `{name}` matches `{need.dependency.requirement.text}`"
        remedy = f"ask for one that exists: {_versions(listed)}"
    elif rivals:
        candidate, rival, cause, _ = rivals[0]
        assert rival is not None
        if rival.id.name == name and not (rival.links and rival.links == candidate.links):
            problem = (
                f"the requirements on `{name}` conflict, as a build has one compatible version"
            )
        else:
            problem = (
                f"`{candidate.id}` and `{rival.id}` both link `{rival.links}`, as only one may"
            )
        remedy = f"change a requirement so that one version of `{name}` meets all"
        chain += _chain(cause.need) if cause else []
    else:
        candidate, _, _, feature = decision.obstacles[0]
        problem = f"`{candidate.id}` has no feature `{feature}`"
        remedy = choices(list(candidate.features))
    if not need.candidates and catalog.is_vendored(source):
        remedy += f"; a vendored folder stands in for {source}, and may lack it"
    elif not need.candidates and catalog.is_remote(source) and catalog.network.is_offline:
        remedy += "; offline, only what was downloaded before is known"
    lines = [
        f"  `{each.parent.id.name} v{each.parent.id.version}` needs"
        f' `{each.dependency.package} = "{each.dependency.requirement.text}"`'
        for each in dict.fromkeys(chain)
    ]
    own = [each.dependency.place for each in chain if each.parent.id.source.kind == "path"]
    return ProjectError("\n".join([problem, *lines]), remedy, own[0] if own else None)


def _chain(need: Need) -> list[Need]:
    """From the need back to a member of the workspace."""
    chain = [need]
    while (cause := chain[-1].cause) is not None:
        chain.append(cause.need)
    return chain


def _versions(listed: list[Summary]) -> str:
    newest = sorted(listed, key=lambda each: parse_version(each.id.version), reverse=True)
    shown = [each.id.version + " (yanked)" * each.is_yanked for each in newest[:_VERSIONS_SHOWN]]
    return ", ".join(shown) + ", ..." * (len(newest) > _VERSIONS_SHOWN)
