"""`limonite interpret`: Miri's flags, and running a checked crate on the interpreter."""

import os
import re
from argparse import ArgumentParser, Namespace
from typing import Any

from msgspec.structs import replace

from limonite.base.diagnostics import Diagnostic, Level
from limonite.base.ids import crate_id
from limonite.driver.actions import set_up_library
from limonite.driver.host import require_supported_platform
from limonite.driver.job import Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.checks import NUMBERS, PREFIX, SANITIZER, SWITCHES, number
from limonite.driver.options.flags import UsageError
from limonite.driver.process import FAILURE, on_big_stack
from limonite.interp.program.settings import Settings
from limonite.query import Db

_MANY_SEEDS = "many-seeds"
_USUAL_SEEDS = range(64)


def add_flags(name: str, command: ArgumentParser) -> None:
    """To the parser of the command `name`."""
    if name == "test":
        command.add_argument(
            "--interpret", action="store_true", help="run them as `interpret` does"
        )
    if name in ("run", "build", "test"):
        command.add_argument(
            "--sanitize",
            action="append_const",
            dest="unstable",
            const=f"sanitizer={SANITIZER}",
            help="compile in the checks for undefined behaviour",
        )
        taken = ", ".join([*SWITCHES, "seed=N", "preemption-rate=N", "num-cpus=N"])
        command.epilog = f"`--sanitize` takes {PREFIX}FLAG, where FLAG is one of: {taken}. "
    if name in ("test", "interpret"):
        numbers = [f"{each}=N" for each in NUMBERS]
        others = [f"{_MANY_SEEDS}[=FROM..TO]", "env-forward=NAME", "env-set=NAME=TEXT"]
        names = ", ".join([*SWITCHES, *numbers, *others])
        said = command.epilog or ""
        command.epilog = f"{said}The interpreter takes {PREFIX}FLAG, where FLAG is one of: {names}."


def split_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """The compiler's words, and the interpreter's flags without their prefix."""
    flags = [word.removeprefix(PREFIX) for word in words if word.startswith(PREFIX)]
    return [word for word in words if not word.startswith(PREFIX)], flags


def settings_from(flags: list[str], arguments: list[str]) -> Settings:
    chosen: dict[str, Any] = {}
    variables: dict[str, str] = {}
    for flag in flags:
        name, _, value = flag.partition("=")
        if flag in SWITCHES:
            chosen |= SWITCHES[flag]
        elif name in NUMBERS:
            chosen |= number(name, value)
        elif name == "env-set" and "=" in value:
            variable, _, text = value.partition("=")
            variables[variable] = text
        elif name == "env-forward" and value:
            variables |= {value: os.environ[value]} if value in os.environ else {}
        elif name == _MANY_SEEDS:
            raise UsageError(f"`{PREFIX}{name}` is only for the command line")
        else:
            raise UsageError(f"unknown flag `{PREFIX}{flag}` (see `limonite interpret --help`)")
    settings = Settings(arguments=tuple(arguments), **chosen)
    return replace(
        settings, environment=variables if settings.isolated else {**os.environ, **variables}
    )


def _split_seeds(flags: list[str]) -> tuple[list[str], range | None]:
    """The flags for each run, and the seeds to run with, if many are asked for."""
    asking = [flag for flag in flags if flag.partition("=")[0] == _MANY_SEEDS]
    others = [flag for flag in flags if flag not in asking]
    if not asking:
        return others, None
    if any(flag.startswith("seed=") for flag in others):
        raise UsageError(f"`{PREFIX}{_MANY_SEEDS}` cannot be used with `{PREFIX}seed`")
    if asking[-1] == _MANY_SEEDS:
        return others, _USUAL_SEEDS
    text = asking[-1].partition("=")[2]
    bounds = re.fullmatch(r"([0-9]{0,19})\.\.([0-9]{1,19})", text)
    seeds = range(int(bounds[1] or 0), int(bounds[2])) if bounds else None
    if not seeds:
        raise UsageError(f"`{PREFIX}{_MANY_SEEDS}` takes a range such as `0..16`, not `{text}`")
    return others, seeds


def interpret_job(job: Job, arguments: Namespace, sink: LevelledSink) -> int:
    flags, seeds = _split_seeds(arguments.miri_flags)
    settings = settings_from(flags, [arguments.input, *arguments.program_words])
    if job.options.makes_crate_file or not job.needs_library:
        raise UsageError("only a program that uses the standard library can be interpreted")
    require_supported_platform()
    set_up_library(sink.reporter)
    sink.reporter.local_crate = crate_id(job.options.crate_name, job.options.metadata)
    return on_big_stack(lambda: _check_and_run(job, settings, seeds, sink))


def _check_and_run(job: Job, settings: Settings, seeds: range | None, sink: LevelledSink) -> int:
    from limonite.driver.pipeline import check_crate
    from limonite.driver.session import open_session

    db = open_session(job.options, sink)
    try:
        check_crate(db, job, is_unobserved=not job.log)
        if sink.error_count:
            return FAILURE
        sink.reporter.summarise()
        if seeds is None:
            return _run(db, settings)
        for seed in seeds:
            if status := _run(db, replace(settings, seed=seed)):
                advice = f"`{PREFIX}seed={seed}` repeats this run"
                sink.reporter.write(Diagnostic(Level.NOTE, None, None, advice))
                return status
        return 0
    finally:
        db.close()


def _run(db: Db, settings: Settings) -> int:
    from limonite.interp.program.run import execute

    outcome = execute(db, settings)
    for diagnostic in outcome.diagnostics:
        db.emit(diagnostic)
    return outcome.status
