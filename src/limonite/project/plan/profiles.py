"""Profiles: how a package is compiled, after inheritance and overrides.

Invariant: a setting for a package by name wins over one for `"*"`, that over `build-override`, and
that over the profile's own. The configuration wins over the manifest.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from limonite.project.config import Config
from limonite.project.errors import ProjectError, choices, unsupported
from limonite.project.model import PackageId
from limonite.project.request import Listener
from limonite.project.tables import Table

_SWITCH = {"true": True, "false": False}
_DEBUG_LEVELS = {"false": "0", "none": "0", "limited": "1", "true": "2", "full": "2"}
# What each value of a setting means, by how it is written.
_SETTINGS: dict[str, dict[str, Any]] = {
    "opt-level": {each: each for each in "0123sz"},
    "debug": {
        **{each: each for each in ("0", "1", "2", "line-directives-only", "line-tables-only")},
        **_DEBUG_LEVELS,
    },
    "debug-assertions": _SWITCH,
    "overflow-checks": _SWITCH,
    "incremental": _SWITCH,
    "lto": {**_SWITCH, "fat": True, "thin": True, "off": False},
    "panic": {"unwind": "unwind", "abort": "abort"},
    "strip": {
        "true": "symbols",
        "false": "none",
        **{s: s for s in ("none", "debuginfo", "symbols")},
    },
}
_MET = ("codegen-units", "rpath", "split-debuginfo")  # see the same flags in docs/usage.md
_UNSTABLE = ("rustflags", "codegen-backend", "trim-paths")
_NOT_FOR_PARTS = ("panic", "lto", "rpath")  # they are about a whole program
_PARENTS = {"test": "dev", "bench": "release"}
_FOLDERS = {"dev": "debug", "test": "debug", "bench": "release"}


class Profile(Struct, frozen=True):
    opt_level: str = "0"
    debug: str = "2"
    debug_assertions: bool = True
    overflow_checks: bool = True
    incremental: bool = True
    panic: str = "unwind"
    strip: str | None = None
    lto: bool = False

    def flags(self) -> list[str]:
        strip = self.strip or ("debuginfo" if self.debug == "0" else "none")
        return [
            f"-Copt-level={self.opt_level}",
            f"-Cdebuginfo={self.debug}",
            f"-Cdebug-assertions={'on' if self.debug_assertions else 'off'}",
            f"-Coverflow-checks={'on' if self.overflow_checks else 'off'}",
            *([f"-Cpanic={self.panic}"] if self.panic != "unwind" else []),
            *(["-Clto"] if self.lto else []),
            *([f"-Cstrip={strip}"] if strip != "none" else []),
        ]


_ROOTS = {
    "dev": Profile(),
    "release": Profile("3", "0", debug_assertions=False, overflow_checks=False),
}


class Profiles:
    def __init__(self, name: str, manifest: Table, config: Config, listener: Listener) -> None:
        self.name = name
        self.folder_name = _FOLDERS.get(name, name)
        self._declared = manifest.table("profile")
        self._config = config
        self._chain = self._inheritance(name)  # the root first
        self.is_release = self._chain[0] == "release"
        self.base = _applied(_ROOTS[self._chain[0]], self._tables())
        self._for_host = self._tables("build-override")
        self._overrides = [table.table("package") for table in self._tables()]
        parts = [*self._for_host, *[each.table(spec) for each in self._overrides for spec in each]]
        for table in parts:
            for key in [each for each in _NOT_FOR_PARTS if each in table]:
                problem = f"`{key}` cannot be set for a part of the build"
                raise table.error(problem, f"move it to `[profile.{table.keys[1]}]`", key)
        for table in (*self._tables(), *parts):
            known = (*_SETTINGS, *_MET, *_UNSTABLE, "inherits", "package", "build-override")
            for key in [each for each in table if each not in known]:
                listener.warning(table.error(f"`{table.name(key)}` is not used", "", key))

    def idle_overrides(self, packages: Collection[PackageId]) -> list[ProjectError]:
        """Those in the manifest that name none of `packages`."""
        return [
            table.error(f"`{table.name(spec)}` matches no package", "check its spelling", spec)
            for table in self._overrides
            if table.path == self._declared.path
            for spec in table
            if spec != "*" and not any([_is_named(each, spec) for each in packages])
        ]

    def of(self, package: PackageId, is_member: bool, host: Profile | None = None) -> Profile:
        """`host` is what a build script or macro starts from. `lto` is left to the final link."""
        profile = self.base if host is None else _applied(host, self._for_host)
        if not is_member:
            profile = _applied(profile, [each.table("*") for each in self._overrides])
        named = [o.table(spec) for o in self._overrides for spec in o if _is_named(package, spec)]
        return replace(_applied(profile, named), panic=self.base.panic, lto=False)

    def _tables(self, *keys: str, names: list[str] | None = None) -> list[Table]:
        tables = []
        for name in names or self._chain:
            own = self._declared.table(name)
            tables.append(own.table(keys[0]) if keys else own)
            tables += self._config.tables(
                "profile", name, *keys, variables=[*_SETTINGS, "inherits"]
            )
        return [each for each in tables if each]

    def _inheritance(self, name: str) -> list[str]:
        chain = [name]
        while chain[0] not in _ROOTS:
            tables = self._tables(names=chain[:1])
            if not re.fullmatch(r"[\w-]+", chain[0]) or not (tables or chain[0] in _PARENTS):
                known = choices([*_ROOTS, *_PARENTS, *self._declared])
                raise ProjectError(f"there is no profile `{chain[0]}`", known)
            named = [table.get("inherits", str) for table in reversed(tables)]
            parent = next(filter(None, named), _PARENTS.get(chain[0]))
            if parent is None or parent in chain:
                problem = f"the profile `{chain[0]}` must inherit from `dev` or `release`"
                raise tables[-1].error(problem, 'set `inherits = "release"`, for one')
            chain.insert(0, parent)
        for table in [each for each in self._tables(names=chain[:1]) if "inherits" in each]:
            raise table.error(f"the profile `{chain[0]}` cannot inherit", "remove this", "inherits")
        return chain


def _is_named(package: PackageId, spec: str) -> bool:
    name, _, version = spec.replace(":", "@").partition("@")
    return name == package.name and (not version or f"{package.version}.".startswith(f"{version}."))


def _applied(profile: Profile, tables: list[Table]) -> Profile:
    for table in tables:
        for key in table:
            if key in _UNSTABLE:
                raise unsupported(f"the unstable setting `{key}`", table.place(key))
            if (meanings := _SETTINGS.get(key)) is not None:
                if (written := str(table.raw(key)).lower()) not in meanings:
                    raise table.wrong(key, f"one of {', '.join(meanings)}")
                profile = replace(profile, **{key.replace("-", "_"): meanings[written]})
    return profile
