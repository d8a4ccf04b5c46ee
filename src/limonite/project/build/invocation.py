"""How the compiler is run for a unit.

Invariant: the recipe covers every word and variable that can change the output, but for where the
project and its products are.
"""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from limonite.project.build import environment
from limonite.project.build.context import Context
from limonite.project.digests import fingerprint
from limonite.project.model import Kind
from limonite.project.plan.units import Unit


class Invocation(Struct, frozen=True, kw_only=True):
    """All that compiling a crate needs, but for what to write and where."""

    root: Path  # absolute
    words: list[str]  # rustc's flags
    environment: dict[str, str]  # whole
    folder: Path  # the current folder that cargo would give the compiler
    recipe: str  # a digest that changes with the flags, the dependencies and the build script


def invocation(cx: Context, unit: Unit) -> Invocation:
    """What the unit needs has been built."""
    package, words = unit.package, _words(cx, unit)
    folder = cx.home if cx.is_at_home(package) else package.folder
    recipe = fingerprint(
        (cx.project.toolchain.version, root_word(unit.target.root, folder, cx.home), words),
        (environment.settings(cx, unit), cx.project.config.variables()),
        [(name, cx.products[each].record.result) for name, each in unit.externs],
        [cx.products[each].record.result for each in cx.linked_runs[unit]],
    )
    externs = [f"--extern={name}={cx.store.crates}/{cx.crate_file(e)}" for name, e in unit.externs]
    return Invocation(
        root=unit.target.root,
        words=[*words, f"-Ldependency={cx.store.crates}", *externs],
        environment=environment.whole(cx, unit),
        folder=folder,
        recipe=recipe,
    )


def root_word(root: Path, folder: Path, home: Path) -> str:
    """Relative within the workspace, which is how `file!()` and messages then show paths."""
    is_relative = folder == home and root.is_relative_to(home)
    return str(root.relative_to(home) if is_relative else root)


def _words(cx: Context, unit: Unit) -> list[str]:
    package, target = unit.package, unit.target
    words = [f"--crate-name={target.crate_name}", f"--edition={target.edition}"]
    if not unit.is_test or not target.has_harness:
        words += [
            f"--crate-type={each}" for each in (["bin"] if unit.is_test else unit.crate_types)
        ]
    if unit.is_test:
        words.append("--test" if target.has_harness else "--cfg=test")
    if target.is_macro:
        words.append("--extern=proc_macro")
    words += [*unit.profile.flags(), f"-Cmetadata={cx.mark(unit)}"]
    words += [f'--cfg=feature="{name}"' for name in unit.features]
    if linker := cx.project.toolchain.target_command("linker"):
        words.append(f"-Clinker={' '.join(linker)}")
    if package.is_local:
        known = ", ".join([f'"{name}"' for name in sorted(package.summary.features)])
        words += ["--check-cfg=cfg(docsrs,test)", f"--check-cfg=cfg(feature, values({known}))"]
        words += [f"--check-cfg={each}" for each in cx.directives(unit.script).check_cfgs]
        words += package.lint_flags
    else:
        words.append("--cap-lints=allow")
    return [*words, *unit.flags, *_script_words(cx, unit)]


def _script_words(cx: Context, unit: Unit) -> list[str]:
    own, target = cx.directives(unit.script), unit.target
    words = [f"--cfg={each}" for each in own.cfgs]
    folders = [each for run in cx.linked_runs[unit] for each in cx.directives(run).search_paths]
    words += [f"-L{each}" for each in dict.fromkeys(folders)]
    if target.kind is Kind.LIB or unit.package.library is None:  # the others get them through it
        words += [f"-l{each}" for each in own.libraries]
    scopes = ["", target.kind.value, f"{target.kind} {target.name}"]
    scopes += ["cdylib"] if "cdylib" in unit.crate_types and not unit.is_test else []
    return words + [f"-Clink-arg={each}" for scope, each in own.link_args if scope in scopes]
