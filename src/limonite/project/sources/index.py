"""The format of a registry's index: one file for each package, with a line for each version.

Invariant: a line that cannot be understood is passed over, as the format may grow.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress

import msgspec

from limonite.project.manifest.dependencies import PACKAGE_NAME
from limonite.project.model import (
    Dependency,
    PackageId,
    Source,
    Summary,
    Use,
    registry_source,
    with_implied_features,
)
from limonite.project.platforms import holds
from limonite.project.versions import parse_requirement, parse_rust_version, parse_version

_NEWEST_FORMAT = 2


class _Need(msgspec.Struct):
    name: str
    req: str
    features: list[str] = []
    optional: bool = False
    default_features: bool = True
    target: str | None = None
    kind: Use | None = None
    registry: str | None = None
    package: str | None = None


class _Line(msgspec.Struct):
    name: str
    vers: str
    cksum: str
    deps: list[_Need] = []
    features: dict[str, list[str]] = {}
    features2: dict[str, list[str]] | None = None
    yanked: bool | None = None
    links: str | None = None
    rust_version: str | None = None
    v: int = 1


def prefix(name: str) -> str:
    """The folders that hold a package's file."""
    if len(name) <= 3:
        return f"3/{name[0]}" if len(name) == 3 else str(len(name))
    return f"{name[:2]}/{name[2:4]}"


def read_index(
    text: bytes, name: str, source: Source, only: Collection[str] | None
) -> list[Summary]:
    lines = text.split(b"\n")
    if only is not None:  # a popular package has megabytes of other versions
        quoted = [f'"{version}"'.encode() for version in only]
        lines = [line for line in lines if any([each in line for each in quoted])]
    found = []
    for line in lines:
        with suppress(msgspec.DecodeError, ValueError):
            entry = msgspec.json.decode(line, type=_Line)
            if entry.name == name and entry.v <= _NEWEST_FORMAT:
                found.append(_summary(entry, source))
    return [each for each in found if only is None or each.id.version in only]


def _summary(line: _Line, source: Source) -> Summary:
    """Raises `ValueError`. The version and the checksum will name a folder."""
    parse_version(line.vers)
    if not re.fullmatch("[0-9a-f]{64}", line.cksum):
        raise ValueError(line.cksum)
    dependencies = tuple([_dependency(each, source) for each in line.deps])
    features = dict(line.features)
    for name, values in (line.features2 or {}).items():
        features[name] = features.get(name, []) + values
    return Summary(
        id=PackageId(line.name, line.vers, source),
        dependencies=dependencies,
        features=with_implied_features(features, dependencies),
        links=line.links,
        rust_version=parse_rust_version(line.rust_version or ""),
        checksum=line.cksum,
        is_yanked=bool(line.yanked),
    )


def _dependency(need: _Need, source: Source) -> Dependency:
    if not PACKAGE_NAME.fullmatch(need.package or need.name):
        raise ValueError(need.name)
    if need.target is not None:
        holds(need.target, frozenset())
    return Dependency(
        name=need.name,
        package=need.package or need.name,
        is_renamed=need.package is not None,
        requirement=parse_requirement(need.req),
        source=source if need.registry is None else registry_source(need.registry),
        use=need.kind or Use.NORMAL,
        is_optional=need.optional,
        default_features=need.default_features,
        features=tuple(filter(None, need.features)),
        platform=need.target,
    )
