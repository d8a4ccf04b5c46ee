"""The variables that the compiler, build scripts and programs are given.

Invariant: `settings` are the same wherever the project is, and `places` are the rest.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from limonite.project.build.context import Context
from limonite.project.model import MANIFEST, Kind, Package
from limonite.project.plan.units import Mode, Unit
from limonite.project.platforms import TRIPLE
from limonite.project.versions import parse_version


def settings(cx: Context, unit: Unit) -> dict[str, str]:
    package = unit.package
    version = parse_version(package.id.version)
    about = {
        **package.about,
        "name": package.id.name,
        "version": package.id.version,
        "version-major": str(version.major),
        "version-minor": str(version.minor),
        "version-patch": str(version.patch),
        "version-pre": version.prerelease or "",
    }
    variables = {f"CARGO_PKG_{_shout(key)}": text for key, text in about.items()}
    if unit.mode is Mode.RUN:
        return variables | _script_settings(cx, unit)
    variables["CARGO_CRATE_NAME"] = unit.target.crate_name
    if unit.target.crate_types == ("bin",) and unit.target.kind in (Kind.BIN, Kind.EXAMPLE):
        variables["CARGO_BIN_NAME"] = unit.target.name
    return variables | cx.directives(unit.script).variables


def places(cx: Context, unit: Unit) -> dict[str, str]:
    package, toolchain = unit.package, cx.project.toolchain
    variables = {
        "CARGO": toolchain.command("limonite"),
        "CARGO_MANIFEST_DIR": str(package.folder),
        "CARGO_MANIFEST_PATH": str(package.folder / MANIFEST),
    }
    if unit.mode is Mode.RUN:
        compilers = {"RUSTC": "limonitec", "RUSTDOC": "limonitedoc"}
        variables |= {name: toolchain.command(each) for name, each in compilers.items()}
        return variables | {"NUM_JOBS": str(cx.project.jobs)}
    if unit.script is not None:
        variables["OUT_DIR"] = str(cx.products[unit.script].folder / "out")
    if any([each.package is package for each in cx.plan.roots]):
        variables["CARGO_PRIMARY_PACKAGE"] = "1"
    if unit.target.kind in (Kind.TEST, Kind.BENCH):
        (scratch := cx.project.target_folder / "tmp").mkdir(exist_ok=True)
        variables |= {"CARGO_TARGET_TMPDIR": str(scratch), **_programs(cx, package)}
    return variables


def whole(cx: Context, unit: Unit) -> dict[str, str]:
    inherited = dict(cx.project.toolchain.environment)
    for name in ("OUT_DIR", "CARGO_PRIMARY_PACKAGE", "CARGO_BIN_NAME"):  # of a build around ours
        inherited.pop(name, None)
    if unit.mode is Mode.RUN:
        inherited.pop("RUSTFLAGS", None)
    return inherited | places(cx, unit) | settings(cx, unit)


def for_running(cx: Context, unit: Unit) -> dict[str, str]:
    """A shared library that a build script made is found too."""
    variables = whole(cx, unit)
    for name in ("CARGO_CRATE_NAME", "CARGO_BIN_NAME", "CARGO_PRIMARY_PACKAGE"):
        variables.pop(name, None)
    folders = [
        folder
        for run in cx.linked_runs[unit]
        for folder in [each.rpartition("=")[2] for each in cx.directives(run).search_paths]
        if Path(folder).is_relative_to(cx.products[run].folder)
    ]
    if folders:
        earlier = filter(None, [variables.get("LD_LIBRARY_PATH")])
        variables["LD_LIBRARY_PATH"] = os.pathsep.join([*folders, *earlier])
    return variables


@contextmanager
def adopted(variables: dict[str, str]) -> Iterator[None]:
    """As this process's own, for compiling a crate here or starting a program."""
    before = dict(os.environ)
    _become(variables)
    try:
        yield
    finally:
        _become(before)


def _become(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)


def _programs(cx: Context, package: Package) -> dict[str, str]:
    names = [t.name for t in cx.project.workspace.members.get(package, []) if t.kind is Kind.BIN]
    return {f"CARGO_BIN_EXE_{name}": str(cx.output_folder / name) for name in names}


def _script_settings(cx: Context, unit: Unit) -> dict[str, str]:
    toolchain = cx.project.toolchain
    flags = [each for each in unit.flags if each in toolchain.rustflags]
    variables = {
        "TARGET": TRIPLE,
        "HOST": TRIPLE,
        "OPT_LEVEL": unit.profile.opt_level,
        "DEBUG": "false" if unit.profile.debug == "0" else "true",
        "PROFILE": "release" if cx.plan.profiles.is_release else "debug",
        "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags),
        **{f"CARGO_FEATURE_{_shout(name)}": "1" for name in unit.features},
    }
    cfg: dict[str, list[str]] = {"feature": list(unit.features)}
    for name, value in toolchain.cfg(unit.flags):
        cfg.setdefault(name, []).extend([] if value is None else [value])
    cfg.pop("debug_assertions", None)
    cfg |= {"debug_assertions": []} if unit.profile.debug_assertions else {}
    variables |= {f"CARGO_CFG_{_shout(name)}": ",".join(sorted(cfg[name])) for name in sorted(cfg)}
    if unit.package.summary.links is not None:
        variables["CARGO_MANIFEST_LINKS"] = unit.package.summary.links
    if linker := toolchain.target_command("linker"):
        variables["RUSTC_LINKER"] = " ".join(linker)
    for run in unit.linked:
        for key, text in cx.directives(run).metadata.items():
            variables[_shout(f"DEP_{run.package.summary.links}_{key}")] = text
    return variables


def _shout(name: str) -> str:
    return name.upper().replace("-", "_")
