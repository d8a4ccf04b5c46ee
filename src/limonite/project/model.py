"""Packages and what they are made of, as plain data.

Invariant: whatever a manifest leaves out or inherits has been filled in.
"""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from limonite.project.errors import Place
from limonite.project.tables import Table
from limonite.project.versions import Requirement

MANIFEST = "Cargo.toml"


class Source:
    """Where a package says that it is from. A replacement in the configuration does not show."""

    __slots__ = ("_identity", "kind", "reference", "url")

    KINDS = ("path", "registry", "sparse", "git")  # in the order of a lock file

    def __init__(self, kind: str, url: str, reference: tuple[str, str] | None = None) -> None:
        self.kind = kind
        self.url = url  # for a path, the package's folder
        self.reference = reference  # for git: "branch", "tag" or "rev", and its name
        self._identity = (kind, url if kind == "path" else canonical_url(url), reference)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __str__(self) -> str:
        if self == CRATES_IO:
            return "crates.io"
        return self.url if self.reference is None else f"{self.url}?{'='.join(self.reference)}"


def canonical_url(url: str) -> str:
    """The same for the spellings of one repository."""
    if url.partition("://")[2].startswith("github.com/"):
        url = "https://" + url.partition("://")[2].lower()
    return url.removesuffix("/").removesuffix(".git")


def registry_source(index: str) -> Source:
    if index.startswith("sparse+"):
        return Source("sparse", index.removeprefix("sparse+"))
    return Source("registry", index)


CRATES_IO = Source("registry", "https://github.com/rust-lang/crates.io-index")


class PackageId(Struct, frozen=True, cache_hash=True):
    name: str
    version: str
    source: Source

    def __str__(self) -> str:
        origin = "" if self.source == CRATES_IO else f" ({self.source})"
        return f"{self.name} v{self.version}{origin}"


class Use(StrEnum):
    """What a dependency is for. The names are those of a registry's index."""

    NORMAL = "normal"
    BUILD = "build"
    DEV = "dev"


class Dependency(Struct, frozen=True, eq=False, kw_only=True):
    name: str  # in the manifest and its features
    package: str
    is_renamed: bool
    requirement: Requirement
    source: Source
    use: Use
    is_optional: bool
    default_features: bool
    features: tuple[str, ...]
    platform: str | None
    place: Place | None = None

    def accepts(self, other: PackageId) -> bool:
        """Wherever it is from."""
        return other.name == self.package and self.requirement.matches(other.version)


class Summary(Struct, frozen=True, eq=False, kw_only=True):
    """What choosing versions and features needs of a package. A registry lists these."""

    id: PackageId
    dependencies: tuple[Dependency, ...]
    features: dict[str, list[str]]  # with those that optional dependencies imply
    links: str | None = None
    rust_version: tuple[int, ...] | None = None
    checksum: str | None = None
    commit: str | None = None
    is_yanked: bool = False


class Kind(StrEnum):
    """Of a target. The names are those of cargo's messages."""

    LIB = "lib"
    BIN = "bin"
    EXAMPLE = "example"
    TEST = "test"
    BENCH = "bench"
    SCRIPT = "custom-build"


class Target(Struct, frozen=True, kw_only=True):
    kind: Kind
    name: str
    root: Path
    edition: str
    crate_types: tuple[str, ...] = ("bin",)
    required_features: tuple[str, ...] = ()
    is_tested: bool = False  # by a plain `test`
    has_doctests: bool = False
    has_harness: bool = True

    @property
    def crate_name(self) -> str:
        return self.name.replace("-", "_")

    @property
    def is_macro(self) -> bool:
        return "proc-macro" in self.crate_types

    @property
    def is_linkable(self) -> bool:
        """Whether Rust code can use it."""
        return not {"lib", "rlib", "dylib", "proc-macro"}.isdisjoint(self.crate_types)


class Package(Struct, frozen=True, eq=False, kw_only=True):
    summary: Summary
    folder: Path
    manifest: Table
    edition: str
    library: Target | None
    script: Target | None
    about: dict[str, str]  # the `[package]` keys that `CARGO_PKG_*` variables show
    lint_flags: tuple[str, ...]
    include: tuple[str, ...]
    exclude: tuple[str, ...]

    @property
    def id(self) -> PackageId:
        return self.summary.id

    @property
    def is_local(self) -> bool:
        """Whether it is the user's to edit."""
        return self.summary.id.source.kind == "path"


def split_feature(value: str) -> tuple[str | None, str | None, bool]:
    """One value of a feature: the dependency and the feature that it names, and whether it is weak.

    `std` has no dependency, `dep:log` has no feature, and `log?/std` is weak.
    """
    dependency, slash, feature = value.partition("/")
    if slash:
        return dependency.removesuffix("?"), feature, dependency.endswith("?")
    return (value[4:], None, False) if value.startswith("dep:") else (None, value, False)


def with_implied_features(
    features: dict[str, list[str]], dependencies: tuple[Dependency, ...]
) -> dict[str, list[str]]:
    """An optional dependency is a feature too, unless some feature names it with `dep:`."""
    hidden = {value[4:] for each in features.values() for value in each if value[:4] == "dep:"}
    names = [each.name for each in dependencies if each.is_optional and each.name not in hidden]
    return {**{name: [f"dep:{name}"] for name in names}, **features}
