"""Putting a finished unit's outputs where cargo would, and passing on what it said.

Invariant: an output is replaced, never written to, so a running program and cargo's own files are
safe. Only what the user can edit shows its warnings.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from limonite.project.build.context import Context
from limonite.project.build.products import Product
from limonite.project.errors import ProjectError
from limonite.project.model import Kind
from limonite.project.plan.units import Unit


def deliver(cx: Context, unit: Unit, product: Product) -> None:
    listener, record = cx.project.listener, product.record
    cx.store.adopt(cx.slot(unit), product, cx.crate_file(unit))
    if product.is_fresh:
        listener.detail("Fresh", str(unit.package.id))
    if unit.package.is_local:
        for message in record.messages:
            listener.message(unit, msgspec.json.decode(message))
        for text in record.directives.warnings if record.directives else ():
            listener.warning(
                ProjectError(f"{unit.package.id.name}@{unit.package.id.version}: {text}")
            )
    files = output_paths(cx, unit)
    for crate_type, name in cx.file_names(unit).items():
        path = files[crate_type]
        if (other := cx.delivered.setdefault(path, unit).package) is not unit.package:
            problem = f"`{other.id.name}` and `{unit.package.id.name}` both make `{cx.shown(path)}`"
            listener.warning(ProjectError(problem, "only one is kept, so rename a target"))
        _place(product.folder / name, path)
    listener.finished(unit, product, list(files.values()))


def output_paths(cx: Context, unit: Unit) -> dict[str, Path]:
    """By crate type. What was not asked for stays where it was made."""
    names, target = cx.file_names(unit), unit.target
    if unit not in cx.plan.roots or not cx.delivers:
        return {each: cx.products[unit].folder / name for each, name in names.items()}
    if unit.is_test:
        return {each: cx.output_folder / "deps" / name for each, name in names.items()}
    folder = cx.output_folder / ("examples" if target.kind is Kind.EXAMPLE else "")
    return {
        each: folder / (target.name if each == "bin" else name.replace(f"-{cx.mark(unit)}", ""))
        for each, name in names.items()
    }


def _place(made: Path, path: Path) -> None:
    """A copy, so that a tool which edits it in place leaves the product as it is."""
    with suppress(OSError):
        if _signature(made) == _signature(path):
            return
    from shutil import copy2

    path.parent.mkdir(parents=True, exist_ok=True)
    new = path.with_name(f".limonite-{os.urandom(6).hex()}")
    try:
        copy2(made, new)
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def _signature(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
