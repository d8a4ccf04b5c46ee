"""`limonite run`, `build` and the others, on a whole project.

Invariant: a program runs only once its build has finished, and has let go of the target folder.
"""

import os
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from limonite.base.diagnostics import Level
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.flags import UsageError
from limonite.driver.process import FAILURE, run_program
from limonite.driver.projects import flags
from limonite.driver.projects.console import Console, shown_path
from limonite.project.build import environment
from limonite.project.build.context import Context
from limonite.project.build.delivery import output_paths
from limonite.project.build.scheduler import build
from limonite.project.errors import ProjectError
from limonite.project.model import MANIFEST
from limonite.project.plan.planner import Goal, make_plan
from limonite.project.plan.units import Unit
from limonite.project.project import open_project, open_workspace, target_folder


def project_command(words: list[str], sink: LevelledSink) -> int:
    name = words[0]
    action, operands = _COMMANDS[name]
    split = words.index("--") if "ARGS" in operands and "--" in words else len(words)
    parser = flags.project_parser(name, operands)
    if name not in ("clean", "update"):
        flags.add_build_flags(parser)
    given = Namespace(command=name, program_words=words[split + 1 :], started=time.monotonic())
    arguments = parser.parse_intermixed_args(words[1:split], given)
    arguments.path = _take_path(arguments, takes_more="NAME" in operands or "FILTER" in operands)
    console = Console(arguments, sink.reporter)
    try:
        return action(arguments, console, sink)
    except ProjectError as failure:
        console.report(Level.ERROR, failure)
        return FAILURE


def _take_path(arguments: Namespace, takes_more: bool) -> Path | None:
    path: Path | None = arguments.manifest_path
    if path is None and arguments.operands:
        first = Path(arguments.operands[0])
        if not takes_more or first.name == MANIFEST or (first / MANIFEST).is_file():
            path = Path(arguments.operands.pop(0))
    if arguments.operands and not takes_more:
        raise UsageError(
            f"`{arguments.operands[0]}` is unexpected; a program's words go after `--`"
        )
    return path


def _plan(arguments: Namespace, console: Console, goal: Goal) -> Context:
    request = flags.build_request(arguments, "test" if goal is Goal.TEST else "dev", ())
    project = open_project(arguments.path, request, console)
    return Context(project, make_plan(project, goal, flags.chosen_targets(arguments)))


def _build_units(cx: Context, units: list[Unit], arguments: Namespace, console: Console) -> None:
    try:
        build(cx, units)
    except ProjectError:
        console.record({"reason": "build-finished", "success": False})
        raise
    console.record({"reason": "build-finished", "success": True})
    profiles, seconds = cx.plan.profiles, time.monotonic() - arguments.started
    traits = "unoptimized" if profiles.base.opt_level == "0" else "optimized"
    traits += " + debuginfo" * (profiles.base.debug != "0")
    console.status("Finished", f"`{profiles.name}` profile [{traits}] in {seconds:.2f}s")


def _build(arguments: Namespace, console: Console, sink: LevelledSink) -> int:
    cx = _plan(arguments, console, Goal(arguments.command))
    _build_units(cx, cx.plan.roots, arguments, console)
    return 0


def _run(arguments: Namespace, console: Console, sink: LevelledSink) -> int:
    cx = _plan(arguments, console, Goal.RUN)
    (unit,) = cx.plan.roots
    _build_units(cx, [unit], arguments, console)
    program = output_paths(cx, unit)["bin"]
    console.status("Running", f"`{' '.join([shown_path(program), *arguments.program_words])}`")
    runner = cx.project.toolchain.target_command("runner")
    _adopt(environment.for_running(cx, unit))
    words = [*runner, str(program), *arguments.program_words]
    return run_program(["/usr/bin/env", "--", *words] if runner else words)


def _adopt(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def _update(arguments: Namespace, console: Console, sink: LevelledSink) -> int:
    open_project(arguments.path, flags.common_request(arguments), console, arguments.operands)
    return 0


def _clean(arguments: Namespace, console: Console, sink: LevelledSink) -> int:
    from limonite.project.build.cleaning import clean

    request = flags.common_request(arguments)
    config, workspace, _ = open_workspace(arguments.path, request, console)
    folder = target_folder(request, config, workspace)
    clean(folder, workspace.root)
    console.status("Removed", shown_path(folder))
    return 0


_COMMANDS: dict[str, tuple[Callable[[Namespace, Console, LevelledSink], int], str]] = {
    "run": (_run, "[PROJECT] [-- ARGS]"),
    "build": (_build, "[PROJECT]"),
    "check": (_build, "[PROJECT]"),
    "update": (_update, "[PROJECT] [NAME...]"),
    "clean": (_clean, "[PROJECT]"),
}
