"""`--message-format`: a build's events in the schema of cargo's JSON, and messages in one line."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from limonite.project.build.products import Product
from limonite.project.model import MANIFEST, Kind, PackageId
from limonite.project.plan.units import Unit
from limonite.project.resolution.lockfile import source_text

Record = dict[str, Any]


def compiler_message(unit: Unit, message: Record) -> Record:
    return {"reason": "compiler-message", **_about(unit), "message": message}


def finished_unit(unit: Unit, product: Product, files: list[Path]) -> Record:
    if (said := product.record.directives) is not None:
        return {
            "reason": "build-script-executed",
            "package_id": _package_id(unit.package.id),
            "linked_libs": said.libraries,
            "linked_paths": said.search_paths,
            "cfgs": said.cfgs,
            "env": list(said.variables.items()),
            "out_dir": product.folder / "out",
        }
    profile = unit.profile
    is_program = (unit.is_test or "bin" in unit.crate_types) and unit.target.kind is not Kind.SCRIPT
    return {
        "reason": "compiler-artifact",
        **_about(unit),
        "profile": {
            "opt_level": profile.opt_level,
            "debuginfo": int(profile.debug) if profile.debug.isdecimal() else profile.debug,
            "debug_assertions": profile.debug_assertions,
            "overflow_checks": profile.overflow_checks,
            "test": unit.is_test,
        },
        "features": unit.features,
        "filenames": files,
        "executable": files[0] if files and is_program else None,
        "fresh": product.is_fresh,
    }


def _about(unit: Unit) -> Record:
    target = unit.target
    return {
        "package_id": _package_id(unit.package.id),
        "manifest_path": unit.package.folder / MANIFEST,
        "target": {
            "kind": target.crate_types if target.kind is Kind.LIB else [target.kind],
            "crate_types": target.crate_types,
            "name": target.name,
            "src_path": target.root,
            "edition": target.edition,
            "doc": target.kind in (Kind.LIB, Kind.BIN),
            "doctest": target.has_doctests,
            "test": target.is_tested,
        },
    }


def _package_id(package: PackageId) -> str:
    source = package.source
    url = f"path+file://{quote(source.url)}" if source.kind == "path" else source_text(source)
    is_named = source.url.rpartition("/")[2] == package.name
    return f"{url}#{package.version}" if is_named else f"{url}#{package.name}@{package.version}"


def in_short(message: Record) -> str:
    code = (message.get("code") or {}).get("code", "")
    text = f"{message['level']}{f'[{code}]' if code.startswith('E0') else ''}: {message['message']}"
    for span in message["spans"]:
        if span["is_primary"]:
            label = f": {span['label']}" if span["label"] else ""
            return (
                f"{span['file_name']}:{span['line_start']}:{span['column_start']}: {text}{label}\n"
            )
    return f"{text}\n"
