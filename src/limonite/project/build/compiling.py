"""Compiling a unit, unless a product that is still current can be found.

Invariant: a product that names the workspace's folder is used in no other.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from limonite.base.installation import cache_root
from limonite.project.build import inputs
from limonite.project.build.context import Context
from limonite.project.build.invocation import Invocation, invocation, root_word
from limonite.project.build.processes import ending
from limonite.project.build.products import (
    Product,
    Record,
    is_current,
    variable_digest,
    write_product,
)
from limonite.project.build.store import discard
from limonite.project.digests import fingerprint
from limonite.project.errors import BuildFailed
from limonite.project.model import Kind
from limonite.project.plan.units import Mode, Unit
from limonite.project.sources.directory import verify_files


def find_or_compile(cx: Context, unit: Unit) -> Product | Callable[[], Product]:
    """A current product, or the work that makes one."""
    how = invocation(cx, unit)
    found = filter(None, [cx.store.own_product(cx.slot(unit), how.recipe)])
    shared = (
        cx.store.shared_products(unit.package.id.name, how.recipe) if cx.is_shared(unit) else ()
    )
    for product in chain(found, shared):
        if is_current(product, how.folder, how.environment, cx.home):
            return product
    return lambda: _compile(cx, unit, how)


def _compile(cx: Context, unit: Unit, how: Invocation) -> Product:
    package = unit.package
    if cx.project.catalog.is_vendored(package.id.source):
        verify_files(package.folder)
    folder = cx.store.new_folder(cx.slot(unit), package.id.name, how.recipe, cx.is_shared(unit))
    started = starting_time(folder)
    words = [
        *cx.project.toolchain.words("limonitec"),
        root_word(how.root, how.folder, cx.home),
        *how.words,
        *_output_words(cx, unit, folder),
    ]
    cx.project.listener.detail("Running", f"`{shlex.join(words)}`")
    ended = cx.processes.run(words, how.folder, how.environment | cx.jobserver.variables)
    # What a macro prints is for the user too.
    messages = [_message(line) for line in (ended.stdout + ended.stderr).splitlines()]
    messages = [each for each in messages if not _is_summary(each)]
    if ended.returncode:
        if cx.is_shared(unit):
            discard(folder)
        for message in messages:
            cx.project.listener.message(unit, message)
        raise _failure(unit, messages, ended.returncode)
    return write_product(folder, _record(cx, unit, how, folder, started, messages))


def starting_time(folder: Path) -> int:
    """By the clock that stamps files, which is coarser than the system's."""
    os.utime(folder)
    return folder.stat().st_ctime_ns


def _output_words(cx: Context, unit: Unit, folder: Path) -> list[str]:
    words = [
        "--emit=dep-info," + ("metadata" if unit.mode is Mode.CHECK else "link"),
        f"--out-dir={folder}",
        f"-Cextra-filename=-{cx.mark(unit)}",
        "--error-format=json",
        "--json=diagnostic-rendered-ansi",
    ]
    config = cx.project.config
    is_wanted = config.environment.get("CARGO_INCREMENTAL") != "0" and unit.profile.incremental
    if (
        unit.package.is_local
        and is_wanted
        and config.get(bool, "build", "incremental") is not False
    ):
        words.append(f"-Cincremental={cache_root() / 'incremental'}")
    is_remapped = any([each.startswith("--remap-path") for each in unit.flags])
    if cx.is_shared(unit) and cx.is_at_home(unit.package) and not is_remapped:
        # Line tables then name its files from the folder that the final program is built in.
        words += [f"--remap-path-prefix={cx.home}=", "--remap-path-scope=debuginfo"]
    return words


def _record(
    cx: Context, unit: Unit, how: Invocation, folder: Path, started: int, messages: list[Any]
) -> Record:
    dep_info = folder / f"{unit.target.crate_name}-{cx.mark(unit)}.d"
    files, variables = inputs.read_dep_info(os.fsdecode(dep_info.read_bytes()))
    if not cx.is_editable(unit.package):
        files = [each for each in files if not each.startswith(f"{unit.package.folder}/")]
    is_shared, names = cx.is_shared(unit), list(cx.file_names(unit).values())
    outputs = [inputs.observe(str(folder), name, by_contents=True) for name in names]
    texts = [
        os.fsencode("\n".join(files)),
        *[(folder / each).read_bytes() for each in names if is_shared],
    ]
    names_home = cx.is_at_home(unit.package) and any(
        [os.fsencode(cx.home) in each for each in texts]
    )
    read = [inputs.observe(str(how.folder), each, is_shared, started) for each in files]
    return Record(
        recipe=how.recipe,
        result=fingerprint(how.recipe, [each.contents for each in outputs]),
        inputs=read + inputs.absent_rivals(str(how.folder), files),
        variables={name: variable_digest(how.environment, name) for name in variables},
        outputs=outputs,
        home=str(cx.home) if names_home or not is_shared else None,
        messages=[msgspec.json.encode(each) for each in messages],
    )


def _message(line: bytes) -> dict[str, Any]:
    """A line that is no diagnostic has only `rendered`."""
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        message = msgspec.json.decode(line, type=dict[str, Any])
        if message.get("$message_type") == "diagnostic":
            return message
    return {"rendered": line.decode(errors="replace") + "\n"}


def _is_summary(message: dict[str, Any]) -> bool:
    text = "" if message.get("spans") else message.get("message", "")
    return text.startswith("aborting due to") or text.endswith(
        ("warning emitted", "warnings emitted")
    )


def describe(unit: Unit) -> str:
    target = unit.target
    kind = {Kind.LIB: "lib", Kind.SCRIPT: "build script"}.get(target.kind)
    is_unit_test = unit.is_test and target.kind not in (Kind.TEST, Kind.BENCH)
    what = (kind or f'{target.kind} "{target.name}"') + " test" * is_unit_test
    return f"`{unit.package.id.name}` ({what})"


def _failure(unit: Unit, messages: list[dict[str, Any]], status: int) -> BuildFailed:
    errors = [each for each in messages if each.get("level") == "error"]
    reason = f"due to {len(errors)} previous error{'s' * (len(errors) != 1)}"
    if not errors:
        reason = f"as the compiler ended with {ending(status)}"
    return BuildFailed(f"could not compile {describe(unit)} {reason}", errors)
