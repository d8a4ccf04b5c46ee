"""What a project's pyproject.toml and folders say of its Python packages and its Rust modules.

Invariant: there is at least one module, and each has a source that exists and a name that Python
can import. A project for maturin keeps the names that maturin gives it.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import msgspec
import tomli
from msgspec import Struct

from limonite.api.boundary import Error

_MANIFEST = "Cargo.toml"
_INNER_MODULE = re.compile(r"\bmod\s+(?:r#)?(\w+)\s*;")


class Settings(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """`[tool.limonite]`."""

    modules: dict[str, str] = {}
    python_source: str | None = None
    edition: int = 2024
    features: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


class _Maturin(Struct, frozen=True, rename="kebab"):
    """The part of `[tool.maturin]` that says what to build."""

    module_name: str | None = None
    python_source: str | None = None
    manifest_path: str = _MANIFEST
    features: tuple[str, ...] = ()


class _Tools(Struct, frozen=True):
    limonite: Settings = Settings()
    maturin: _Maturin = _Maturin()


class Layout(Struct, frozen=True):
    root: Path
    pyproject: dict[str, Any]  # with a name and a version, which may be Cargo.toml's
    settings: Settings
    python_source: Path
    packages: list[Path]  # folders and files of Python, in `python_source`
    modules: dict[str, Path]  # by its full name: a file of Rust, or a Cargo.toml


def read_layout(root: Path) -> Layout:
    pyproject = _read_toml(root / "pyproject.toml")
    try:
        tools = msgspec.convert(pyproject.get("tool", {}), _Tools)
    except msgspec.ValidationError as failure:
        raise Error(f"pyproject.toml: {failure}".replace("$.", "tool.")) from None
    settings, maturin = tools.limonite, tools.maturin
    settings = msgspec.structs.replace(settings, features=settings.features or maturin.features)
    manifest = root / maturin.manifest_path
    cargo = _read_toml(manifest) if manifest.is_file() else {}
    pyproject["project"] = _with_cargos_facts(pyproject, cargo.get("package", {}))

    modules = {name: root / path for name, path in settings.modules.items()}
    tops = [re.sub(r"[-.]", "_", f"{pyproject['project']['name']}").lower()]
    tops += [name.partition(".")[0] for name in modules]
    library = None if modules or "package" not in cargo else _library_name(cargo, maturin)
    tops += [library.partition(".")[0]] if library else []
    source = _python_source(root, settings.python_source or maturin.python_source, tops)
    packages = [each for top in dict.fromkeys(tops) if (each := _python_at(source / top))]
    if library:
        is_inside = source / library in packages
        modules = {f"{library}.{library}" if is_inside else library: manifest}
    modules = modules or _found_modules(source, packages, tops[0])
    if not modules:
        remedy = "put a .rs file in the package, or name one under `[tool.limonite.modules]`"
        raise Error(f"the project has no Rust; {remedy}")
    modules = {name: _checked(name, path) for name, path in modules.items()}
    for name in modules:
        if (source / name.replace(".", "/") / "__init__.py").is_file():
            raise Error(f"the Python package `{name}` would hide the Rust module; rename one")
    return Layout(root, pyproject, settings, source, packages, modules)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(path.read_text(encoding="utf-8-sig"))
    except (tomli.TOMLDecodeError, UnicodeDecodeError) as failure:
        raise Error(f"{path.name}: {failure}") from None


def _with_cargos_facts(pyproject: dict[str, Any], package: dict[str, Any]) -> dict[str, Any]:
    project = dict(pyproject.get("project", {}))
    for key in ("name", "version"):
        is_hatchs = key in pyproject.get("tool", {}).get("hatch", {})
        if key not in project and not is_hatchs:
            if not isinstance(package.get(key), str):
                raise Error(f"pyproject.toml: `[project]` needs a `{key}`")
            project[key] = package[key]
            project["dynamic"] = [each for each in project.get("dynamic", []) if each != key]
    return project


def _library_name(cargo: dict[str, Any], maturin: _Maturin) -> str:
    own = cargo.get("lib", {}).get("name") or cargo["package"].get("name", "")
    return maturin.module_name or f"{own}".replace("-", "_")


def _python_at(path: Path) -> Path | None:
    if (path / "__init__.py").is_file():
        return path
    return path.with_suffix(".py") if path.with_suffix(".py").is_file() else None


def _python_source(root: Path, chosen: str | None, tops: list[str]) -> Path:
    if chosen is not None:
        return root / chosen
    folders = [root / each for each in (".", "src", "python")]
    has_python = [each for each in folders if any([_python_at(each / top) for top in tops])]
    has_rust = [each for each in folders if (each / f"{tops[0]}.rs").is_file()]
    return [*has_python, *has_rust, root][0]


def _found_modules(source: Path, packages: list[Path], name: str) -> dict[str, Path]:
    """As `enable_imports` would find them, but for the files that are a `mod` of another."""
    found = [each for each in [source / f"{name}.rs"] if each.is_file()]
    folders = [each for each in packages if each.is_dir()]
    for folder in folders:
        files = sorted(folder.glob("*.rs"))
        texts = [each.read_text(encoding="utf-8", errors="replace") for each in files]
        inner = {each for text in texts for each in _INNER_MODULE.findall(text)}
        found += [each for each in files if each.stem not in inner]
        found += [each.parent for each in sorted(folder.glob(f"*/{_MANIFEST}"))]
        folders += [each.parent for each in sorted(folder.glob("*/__init__.py"))]
    paths = [each.relative_to(source).with_suffix("") for each in found]
    return {".".join(path.parts).replace("-", "_"): each for path, each in zip(paths, found)}


def _checked(name: str, path: Path) -> Path:
    if not all([each.isidentifier() for each in name.split(".")]):
        raise Error(f"`{name}` cannot name a module")
    path = path / _MANIFEST if path.is_dir() else path
    if not path.is_file():
        raise Error(f"there is no `{path}`, for the module `{name}`")
    return path
