"""Running a build script, unless an earlier run still holds.

A script may read any variable and probe the machine without saying so. Within a project that is
its own affair, as with cargo.

Invariant: another project's run is taken only if the environment and the system's libraries are as
they were then, or if a new run gives just the same.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from limonite.project.build import environment, inputs
from limonite.project.build.compiling import starting_time
from limonite.project.build.context import Context
from limonite.project.build.directives import configured_directives, read_directives
from limonite.project.build.processes import ending
from limonite.project.build.products import (
    Directives,
    Product,
    Record,
    is_current,
    variable_digest,
    write_product,
)
from limonite.project.build.store import discard
from limonite.project.build.watching import Patterns
from limonite.project.digests import fingerprint
from limonite.project.errors import BuildFailed
from limonite.project.plan.units import Unit, script_override

_SHELLS_OWN = ("PWD", "OLDPWD", "SHLVL", "_")


def find_or_run(cx: Context, unit: Unit) -> Product | Callable[[], Product]:
    """A current product, or the work that makes one."""
    project, package = cx.project, unit.package
    if table := script_override(project, package):
        given = configured_directives(table)
        folder = cx.store.new_folder(cx.slot(unit), package.id.name, "", is_shared=False)
        return Product(folder, Record(recipe="", result=fingerprint(given), directives=given), True)
    recipe = fingerprint(
        [cx.products[each].record.result for each in unit.needs],
        (environment.settings(cx, unit), project.config.variables()),
        None if cx.is_editable(package) else package.folder.name,
    )
    own = cx.store.own_product(cx.slot(unit), recipe)
    if own is not None and _is_current(cx, unit, own):
        return own
    surroundings = _surroundings(cx)
    for product in _shared_products(cx, unit, recipe):
        if product.record.surroundings == surroundings and _is_current(cx, unit, product):
            return product
    return lambda: _run(cx, unit, recipe)


def _shared_products(cx: Context, unit: Unit, recipe: str) -> list[Product]:
    return (
        list(cx.store.shared_products(unit.package.id.name, recipe)) if cx.is_shared(unit) else []
    )


def _is_current(cx: Context, unit: Unit, product: Product) -> bool:
    return is_current(product, unit.package.folder, cx.project.toolchain.environment, cx.home)


def _surroundings(cx: Context) -> str:
    variables = cx.project.toolchain.environment
    facts = sorted([each for each in variables.items() if each[0] not in _SHELLS_OWN])
    installed = 0
    with suppress(OSError):
        installed = os.stat("/etc/ld.so.cache").st_mtime_ns  # rewritten with each new library
    return fingerprint(facts, installed)


def _run(cx: Context, unit: Unit, recipe: str) -> Product:
    assert unit.script is not None
    package = unit.package
    folder = cx.store.new_folder(cx.slot(unit), package.id.name, recipe, cx.is_shared(unit))
    (folder / "out").mkdir(exist_ok=True)
    started = starting_time(folder)
    program = cx.products[unit.script].folder / cx.file_names(unit.script)["bin"]
    cx.project.listener.detail("Running", f"`{program}`")
    variables = {**environment.whole(cx, unit), "OUT_DIR": str(folder / "out")}
    ended = cx.processes.run([str(program)], package.folder, variables)
    try:
        directives = read_directives(ended.stdout)
        problems = [ending(ended.returncode)] if ended.returncode else directives.errors
    except ValueError as failure:
        problems = [ending(ended.returncode) if ended.returncode else str(failure)]
    if problems:
        lines = [f"the build script of `{package.id}` failed: {'; '.join(problems)}"]
        for name, data in (("stdout", ended.stdout), ("stderr", ended.stderr)):
            text = data.decode(errors="replace").splitlines()
            lines += [f"  {line}" for line in (f"--- {name}", *text) if text]
        raise BuildFailed("\n".join(lines), [])
    record = _record(cx, unit, recipe, folder, started, directives)
    for earlier in _shared_products(cx, unit, recipe):
        if earlier.record.result == record.result and _is_current(cx, unit, earlier):
            discard(folder)  # what was compiled with the earlier one can now be used
            return earlier
    return write_product(folder, record)


def _record(
    cx: Context, unit: Unit, recipe: str, folder: Path, started: int, directives: Directives
) -> Record:
    package, is_shared = unit.package, cx.is_shared(unit)
    since = started if package.is_local else None
    watched = [
        inputs.observe(str(package.folder), each, is_shared, since)
        for each in dict.fromkeys(directives.watched_files)
        if cx.is_editable(package) or os.path.isabs(each)
    ]
    # A script that says nothing may read all of its package. A vendored one is checked anyway, as
    # another project's copy of the same version may differ in a file that is not watched.
    says_nothing = not (directives.watched_files or directives.watched_variables)
    if says_nothing if package.is_local else cx.is_editable(package):
        patterns = Patterns(package.include, package.exclude) if package.is_local else None
        watched.append(inputs.observe(str(package.folder), ".", is_shared, since, patterns))
    names = [f"out/{name}" for name in inputs.files_in(str(folder / "out"))]
    made = [inputs.observe(str(folder), name, by_contents=True) for name in names]
    said = msgspec.json.encode(directives)
    # A library that it names may have changed, with no sign of that here.
    links = directives.libraries or directives.search_paths or directives.link_args
    result = fingerprint(
        said, [(each.path, each.contents) for each in made], links and os.urandom(16)
    )
    home = os.fsencode(cx.home)
    names_home = not is_shared or (
        cx.is_at_home(package)
        and (home in said or any(home in (folder / name).read_bytes() for name in names))
    )
    given = cx.project.toolchain.environment
    return Record(
        recipe=recipe,
        result=result,
        inputs=watched,
        variables={name: variable_digest(given, name) for name in directives.watched_variables},
        outputs=made,  # a script that outlived a killed build may yet write to them
        home=str(cx.home) if names_home else None,
        surroundings=_surroundings(cx),
        directives=directives,
    )
