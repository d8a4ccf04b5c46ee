"""`limonite run`, `build` and the others, on a whole project.

Invariant: a program runs only once its build has finished, and has let go of the target folder.
"""

import os
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from limonite.base.diagnostics import Level
from limonite.driver.commands import inspection
from limonite.driver.commands.interpret import split_flags
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.checks import BOTH_ENGINES, MISPLACED, PREFIX, SANITIZER
from limonite.driver.options.flags import FlagParser, UsageError, add_compiler_flags
from limonite.driver.process import FAILURE, run_program
from limonite.driver.projects import flags
from limonite.driver.projects.console import Console, shown_path
from limonite.project.build import environment
from limonite.project.build.context import Context
from limonite.project.build.delivery import output_paths
from limonite.project.build.invocation import invocation, root_word
from limonite.project.build.scheduler import build
from limonite.project.errors import ProjectError
from limonite.project.manifest.dependencies import PACKAGE_NAME
from limonite.project.model import MANIFEST, Kind
from limonite.project.plan.planner import Goal, Targets, make_plan
from limonite.project.plan.units import Unit
from limonite.project.project import open_project, open_workspace, target_folder
from limonite.project.testing.suite import (
    Manner,
    TestsFailed,
    interpreting,
    run_suite,
    units_to_build,
)


class _Command(NamedTuple):
    arguments: Namespace
    console: Console
    sink: LevelledSink


def project_command(words: list[str], sink: LevelledSink) -> int:
    name = words[0]
    action, operands = _COMMANDS[name]
    split = words.index("--") if "ARGS" in operands and "--" in words else len(words)
    own_words, miri_flags = split_flags(words[1:split])
    given = Namespace(command=name, program_words=words[split + 1 :], started=time.monotonic())
    arguments = flags.project_parser(name, operands).parse_intermixed_args(own_words, given)
    arguments.path = _take_path(arguments, takes_more="NAME" in operands or "FILTER" in operands)
    given_flags = [
        *os.environ.get("MIRIFLAGS", "").split(),
        *[PREFIX + each for each in miri_flags],
    ]
    arguments.miri_flags = given_flags if arguments.interpret else None
    arguments.sanitizer_flags = (f"-Zsanitizer={SANITIZER}", *given_flags) * arguments.sanitize
    if arguments.interpret and arguments.sanitize:
        raise UsageError(BOTH_ENGINES)
    if miri_flags and not (arguments.interpret or arguments.sanitize):
        raise UsageError(MISPLACED)
    console = Console(arguments, sink.reporter)
    try:
        return action(_Command(arguments, console, sink))
    except ProjectError as failure:
        console.report(Level.ERROR, failure)
        return failure.status if isinstance(failure, TestsFailed) else FAILURE


def _take_path(arguments: Namespace, takes_more: bool) -> Path | None:
    path: Path | None = arguments.manifest_path
    if path is None and arguments.operands:
        first = Path(arguments.operands[0])
        # A patched package is often in a folder of its name, and updating it must move no other.
        is_name = arguments.command == "update" and PACKAGE_NAME.fullmatch(arguments.operands[0])
        is_project = first.name == MANIFEST or (not is_name and (first / MANIFEST).is_file())
        if not takes_more or is_project:
            path = Path(arguments.operands.pop(0))
    if arguments.operands and not takes_more:
        raise UsageError(
            f"`{arguments.operands[0]}` is unexpected; a program's words go after `--`"
        )
    return path


def _plan(command: _Command, goal: Goal) -> Context:
    arguments = command.arguments
    request = flags.build_request(arguments, "test" if goal is Goal.TEST else "dev")
    project = open_project(arguments.path, request, command.console)
    targets = flags.chosen_targets(arguments)
    if arguments.operands and targets.is_usual:  # as with cargo, a filter leaves examples out
        targets = Targets(kinds=(Kind.TEST,))
    plan = make_plan(project, goal, targets)
    return Context(project, plan, delivers=goal is not Goal.CHECK and not arguments.interpret)


def _build_units(command: _Command, cx: Context, units: list[Unit]) -> None:
    console = command.console
    try:
        build(cx, units)
    except ProjectError:
        console.record({"reason": "build-finished", "success": False})
        raise
    console.record({"reason": "build-finished", "success": True})
    profiles, seconds = cx.plan.profiles, time.monotonic() - command.arguments.started
    traits = "unoptimized" if profiles.base.opt_level == "0" else "optimized"
    traits += " + debuginfo" * (profiles.base.debug != "0")
    console.status("Finished", f"`{profiles.name}` profile [{traits}] in {seconds:.2f}s")


def _build(command: _Command) -> int:
    cx = _plan(command, Goal(command.arguments.command))
    _build_units(command, cx, cx.plan.roots)
    return 0


def _run(command: _Command) -> int:
    arguments, cx = command.arguments, _plan(command, Goal.RUN)
    (unit,) = cx.plan.roots
    _build_units(command, cx, unit.needs if arguments.interpret else [unit])
    if arguments.interpret:
        command.console.status("Interpreting", shown_path(unit.target.root))
        words, variables = interpreting(cx, unit, arguments.miri_flags)
        words.append("--")
    else:
        program = output_paths(cx, unit)["bin"]
        shown = " ".join([shown_path(program), *arguments.program_words])
        command.console.status("Running", f"`{shown}`")
        runner = cx.project.toolchain.target_command("runner")
        words = [*(["/usr/bin/env", "--", *runner] if runner else []), str(program)]
        variables = environment.for_running(cx, unit)
    with environment.adopted(variables):
        return run_program([*words, *arguments.program_words])


def _test(command: _Command) -> int:
    arguments, cx = command.arguments, _plan(command, Goal.TEST)
    manner = Manner(
        words=[*arguments.operands, *arguments.program_words],
        miri_flags=arguments.miri_flags,
        is_quiet=arguments.quiet,
        fails_fast=not arguments.no_fail_fast,
    )
    _build_units(command, cx, units_to_build(cx, manner))
    if not arguments.no_run:
        run_suite(cx, manner)
    elif not arguments.interpret:
        for unit in [each for each in cx.plan.roots if each.is_test]:
            command.console.status("Executable", shown_path(output_paths(cx, unit)["bin"]))
    return 0


def _inspect(command: _Command) -> int:
    """The single file's command does the work, given the crate's flags."""
    arguments, cx = command.arguments, _plan(command, Goal.INSPECT)
    (unit,) = cx.plan.roots
    build(cx, unit.needs)
    how = invocation(cx, unit)
    parser = FlagParser(prog="limonitec")
    add_compiler_flags(parser, default_edition="2015")
    given = Namespace(**(vars(arguments) | vars(parser.parse_args(how.words))))
    given.input = root_word(how.root, how.folder, cx.home)
    is_file = arguments.output not in (None, "-")
    given.output = os.path.abspath(arguments.output) if is_file else arguments.output
    command.sink.set_levels(given.lints, given.cap_lints)
    action = inspection.show_stage if arguments.command == "show" else inspection.write_page
    with environment.adopted(how.environment), chdir(how.folder):
        return action(given, command.sink)


def _update(command: _Command) -> int:
    arguments = command.arguments
    request = flags.common_request(arguments)
    open_project(arguments.path, request, command.console, update=arguments.operands)
    return 0


def _clean(command: _Command) -> int:
    from limonite.project.build.cleaning import clean

    request = flags.common_request(command.arguments)
    config, workspace, _ = open_workspace(command.arguments.path, request, command.console)
    folder = target_folder(request, config, workspace)
    clean(folder, workspace.root)
    command.console.status("Removed", shown_path(folder))
    return 0


_COMMANDS: dict[str, tuple[Callable[[_Command], int], str]] = {
    "run": (_run, "[PROJECT] [-- ARGS]"),
    "interpret": (_run, "[PROJECT] [-- ARGS]"),
    "build": (_build, "[PROJECT]"),
    "check": (_build, "[PROJECT]"),
    "test": (_test, "[PROJECT] [FILTER] [-- ARGS]"),
    "show": (_inspect, "STAGE [PROJECT]"),
    "explore": (_inspect, "[PROJECT] -o PAGE.html"),
    "update": (_update, "[PROJECT] [NAME...]"),
    "clean": (_clean, "[PROJECT]"),
}
