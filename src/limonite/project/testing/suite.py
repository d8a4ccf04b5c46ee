"""Running a project's test programs and documentation tests, one target after another.

Invariant: each runs in its package's folder, with the variables that cargo gives it.
"""

from __future__ import annotations

import sys

from msgspec import Struct

from limonite.project.build import environment
from limonite.project.build.context import Context
from limonite.project.build.delivery import output_paths
from limonite.project.build.invocation import invocation, root_word
from limonite.project.build.processes import ending
from limonite.project.errors import ProjectError
from limonite.project.model import Kind
from limonite.project.plan.units import Unit
from limonite.project.testing.harness import read_options


class Manner(Struct, frozen=True, kw_only=True):
    words: list[str]  # for the harness
    miri_flags: list[str] | None = None  # whole words; None if the tests run natively
    is_quiet: bool = False
    fails_fast: bool = True


class TestsFailed(ProjectError):
    def __init__(self, failures: list[tuple[Unit, int]], doctests: list[Unit]) -> None:
        lines = [
            f"a test failed, with {ending(status)}; to run it again, pass"
            f" `-p {unit.package.id.name} {'--doc' if unit in doctests else _flag_for(unit)}`"
            for unit, status in failures
        ]
        super().__init__("\n".join(lines))
        first = failures[0][1]
        self.status = first if first > 0 else 128 - first


def units_to_build(cx: Context, manner: Manner) -> list[Unit]:
    """The interpreter compiles a test's own crate itself."""
    tests = [each for each in cx.plan.roots if each.is_test]
    unbuilt = [*cx.plan.doctests, *([] if manner.miri_flags is None else tests)]
    needs = [need for unit in unbuilt for need in unit.needs]
    return [*cx.plan.roots, *needs] if manner.miri_flags is None else needs


def run_suite(cx: Context, manner: Manner) -> None:
    """Raises `TestsFailed`."""
    failures = []
    for unit in [*[each for each in cx.plan.roots if each.is_test], *cx.plan.doctests]:
        sys.stdout.flush()
        run = _run_doctests if unit in cx.plan.doctests else _run_tests
        if status := run(cx, unit, manner):
            failures.append((unit, status))
            if manner.fails_fast:
                break
    if failures:
        raise TestsFailed(failures, cx.plan.doctests)


def interpreting(
    cx: Context, unit: Unit, miri_flags: list[str]
) -> tuple[list[str], dict[str, str]]:
    """The command and its environment. It works in any folder."""
    how = invocation(cx, unit)
    command = [*cx.project.toolchain.words("limonite"), "interpret", str(how.root)]
    return [*command, f"--remap-path-prefix={cx.home}=", *how.words, *miri_flags], how.environment


def _run_tests(cx: Context, unit: Unit, manner: Manner) -> int:
    target, folder, listener = unit.target, unit.package.folder, cx.project.listener
    what = "unittests " * (target.kind not in (Kind.TEST, Kind.BENCH))
    what += root_word(target.root, folder, folder)
    words = manner.words + ["--quiet"] * (manner.is_quiet and target.has_harness)
    if manner.miri_flags is None:
        program = output_paths(cx, unit)["bin"]
        listener.status("Running", f"{what} ({cx.shown(program)})")
        command = [*cx.project.toolchain.target_command("runner"), str(program), *words]
        variables = environment.for_running(cx, unit)
        return cx.processes.run(command, folder, variables, captures=False).returncode
    listener.status("Interpreting", what)
    command, variables = interpreting(cx, unit, manner.miri_flags)
    # With many seeds, the interpreter itself runs the whole program over and over.
    is_repeated = any([each.startswith("-Zmiri-many-seeds") for each in manner.miri_flags])
    if not target.has_harness or is_repeated or "--list" in words:
        return cx.processes.run([*command, "--", *words], folder, variables, False).returncode
    from limonite.project.testing.interpreted import Interpreter, run_tests

    return run_tests(
        Interpreter(command, folder, variables, cx.processes),
        read_options(words),
        cx.project.jobs,
        lambda done, total: listener.progress("Testing", done, total, []),
    )


def _run_doctests(cx: Context, unit: Unit, manner: Manner) -> int:
    cx.project.listener.status("Doc-tests", unit.target.name)
    how, toolchain = invocation(cx, unit), cx.project.toolchain
    command = [*toolchain.words("limonitedoc"), "--test", root_word(how.root, how.folder, cx.home)]
    command += [*how.words, f"--test-run-directory={unit.package.folder}", f"-j{cx.project.jobs}"]
    command += [f"--test-args={each}" for each in manner.words + ["--quiet"] * manner.is_quiet]
    if manner.miri_flags is not None:
        command += ["--interpret", *manner.miri_flags]
    elif runner := toolchain.target_command("runner"):
        command += [f"--test-runtool={runner[0]}", *[f"--test-runtool-arg={w}" for w in runner[1:]]]
    variables = how.environment | environment.for_running(cx, unit)
    return cx.processes.run(command, how.folder, variables, captures=False).returncode


def _flag_for(unit: Unit) -> str:
    target = unit.target
    return "--lib" if target.kind is Kind.LIB else f"--{target.kind} {target.name}"
