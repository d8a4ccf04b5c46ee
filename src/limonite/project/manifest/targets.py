"""A package's targets: those that it declares, and those found in the usual places.

Invariant: only the library and the build script are looked for in a dependency.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from limonite.project.config import joined
from limonite.project.model import Kind, Package, Target
from limonite.project.tables import Table

EDITIONS = ("2015", "2018", "2021", "2024")

_CRATE_TYPES = ("bin", "lib", "rlib", "dylib", "cdylib", "staticlib", "proc-macro")
# The folder of each kind, and the key that turns its discovery off.
_USUAL = {
    Kind.BIN: ("src/bin", "autobins"),
    Kind.EXAMPLE: ("examples", "autoexamples"),
    Kind.TEST: ("tests", "autotests"),
    Kind.BENCH: ("benches", "autobenches"),
}
_OUR_FOLDERS = ("build", "deps", "examples", "incremental")  # beside the programs in `target`


def package_table(manifest: Table) -> Table:
    return manifest.table("project" if "project" in manifest else "package")


def find_library(manifest: Table, folder: Path, name: str, edition: str) -> Target | None:
    entry, root = manifest.table("lib"), folder / "src/lib.rs"
    is_wanted = package_table(manifest).switch("autolib", True)
    if "lib" not in manifest and not (is_wanted and root.is_file()):
        return None
    if "-" in (declared := entry.get("name", str) or ""):
        raise entry.error("a library's name cannot have a `-`", "write `_`", "name")
    name = declared or name.replace("-", "_")
    if (path := entry.get("path", str)) is not None:
        root = joined(folder, path)
    elif not root.is_file():
        root = folder / f"src/{name}.rs"
        if edition != "2015" or not root.is_file():
            raise entry.error("the library has no source", "add src/lib.rs, or set `lib.path`")
    is_macro = entry.switch(entry.spelling("proc-macro"), False)
    types = ("proc-macro",) if is_macro else _crate_types(entry) or ("lib",)
    return _target(entry, Kind.LIB, name, root, edition, types)


def find_script(table: Table, folder: Path, edition: str) -> Target | None:
    path = table.raw("build")
    if path is False or (path is None and not (folder / "build.rs").is_file()):
        return None
    root = (
        folder / "build.rs" if path in (None, True) else joined(folder, table.require("build", str))
    )
    name = "build-script-" + re.sub(r"\W", "-", root.stem)
    return Target(kind=Kind.SCRIPT, name=name, root=root, edition=edition)


def all_targets(package: Package) -> list[Target]:
    """But for the build script."""
    library = [package.library] if package.library else []
    targets = library + [each for kind in _USUAL for each in _targets_of(package, kind)]
    if not targets:
        remedy = "add src/main.rs or src/lib.rs, or declare a `[[bin]]` or `[lib]`"
        raise package_table(package.manifest).error("the package has no targets", remedy)
    return targets


def _targets_of(package: Package, kind: Kind) -> list[Target]:
    found = _found_roots(package, kind)
    targets: dict[str, Target] = {}
    for entry in package.manifest.tables(kind.value):
        name = entry.require("name", str)
        if name in targets:
            raise entry.error(
                f"there are two `{kind}` targets named `{name}`", "rename one", "name"
            )
        types = _crate_types(entry) if kind is Kind.EXAMPLE else ()
        root = _declared_root(package, kind, entry, found)
        targets[name] = _target(entry, kind, name, root, package.edition, types or ("bin",))
    # In the first edition, declaring one target of a kind hides the others.
    by_default = package.edition != "2015" or not targets
    if package_table(package.manifest).switch(_USUAL[kind][1], by_default):
        taken = {each.root for each in targets.values()}
        blank = Table({}, package.manifest.path)
        for name, roots in found.items():
            if name not in targets and (left := [each for each in roots if each not in taken]):
                root = _only_root(package_table(package.manifest), kind, name, left)
                targets[name] = _target(blank, kind, name, root, package.edition, ("bin",))
    return [targets[name] for name in sorted(targets)]


def _found_roots(package: Package, kind: Kind) -> dict[str, list[Path]]:
    folder, found = package.folder / _USUAL[kind][0], {}
    if kind is Kind.BIN and (main := package.folder / "src/main.rs").is_file():
        found[package.id.name] = [main]
    for name in sorted(os.listdir(folder)) if folder.is_dir() else []:
        root = folder / name if name.endswith(".rs") else folder / name / "main.rs"
        if not name.startswith(".") and root.is_file():
            found.setdefault(name.removesuffix(".rs"), []).append(root)
    return found


def _only_root(entry: Table, kind: Kind, name: str, roots: list[Path]) -> Path:
    if len(roots) > 1:
        problem = f"both `{roots[0]}` and `{roots[1]}` could be the {kind} `{name}`"
        raise entry.error(problem, f"rename one, or give a `[[{kind}]]` its `path`")
    return roots[0]


def _declared_root(
    package: Package, kind: Kind, entry: Table, found: dict[str, list[Path]]
) -> Path:
    name = entry.require("name", str)
    if (path := entry.get("path", str)) is not None:
        return joined(package.folder, path)
    if name in found:
        return _only_root(entry, kind, name, found[name])
    if package.edition == "2015" and kind is Kind.BIN:
        for old in (f"src/{name}.rs", "src/main.rs", "src/bin/main.rs"):
            if (package.folder / old).is_file():
                return package.folder / old
    remedy = f"add {_USUAL[kind][0]}/{name}.rs, or set its `path`"
    raise entry.error(f"the {kind} `{name}` has no source", remedy)


def _crate_types(entry: Table) -> tuple[str, ...]:
    key = entry.spelling("crate-type")
    if not set(types := entry.strings(key)) <= set(_CRATE_TYPES):
        raise entry.wrong(key, f"some of {', '.join(_CRATE_TYPES)}")
    return tuple(types)


def _target(
    entry: Table, kind: Kind, name: str, root: Path, edition: str, types: tuple[str, ...]
) -> Target:
    if not name or "/" in name or (kind is Kind.BIN and name in _OUR_FOLDERS):
        raise entry.error(f"`{name}` cannot name a target", "choose another name", "name")
    if (edition := entry.get("edition", str) or edition) not in EDITIONS:
        raise entry.wrong("edition", f"one of {', '.join(EDITIONS)}")
    entry.refuse_unstable("filename")
    entry.ignore("bench", "doc", "doc-scrape-examples", "plugin")
    return Target(
        kind=kind,
        name=name,
        root=root,
        edition=edition,
        crate_types=types,
        required_features=tuple(entry.strings("required-features")),
        is_tested=entry.switch("test", kind in (Kind.LIB, Kind.BIN, Kind.TEST)),
        has_doctests=entry.switch("doctest", True) and kind is Kind.LIB,
        has_harness=entry.switch("harness", True),
    )
