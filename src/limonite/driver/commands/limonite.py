"""`limonite`: the everyday jobs. They take the compiler's flags, and default to edition 2024."""

from argparse import Namespace
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from limonite.base.installation import cache_root
from limonite.base.scratch import scratch_folder
from limonite.base.version import VERSION
from limonite.driver.actions import configure_reports, prebuild_library, run_job, set_up_library
from limonite.driver.commands import inspection, interpret
from limonite.driver.commands.operands import means_project
from limonite.driver.host import require_linker, require_supported_platform
from limonite.driver.incremental.files import default_folder
from limonite.driver.job import Emit, Job
from limonite.driver.library.rust_src import RUST_VERSION
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.checks import MISPLACED
from limonite.driver.options.crate_root import read_root
from limonite.driver.options.flags import (
    FlagParser,
    UsageError,
    add_compiler_flags,
    add_report_flags,
    unstable_options,
)
from limonite.driver.options.make_job import make_job
from limonite.driver.process import FAILURE, on_big_stack, run_process, run_program
from limonite.driver.progress import progress_bar
from limonite.driver.server import handover
from limonite.driver.server.sockets import stop_servers
from limonite.query.housekeeping import empty_cache

_ON_PROJECTS = (
    "In place of FILE, give a Cargo.toml or its folder, or nothing within a project. The flags are"
    " then cargo's: see `limonite build Cargo.toml --help`."
)


def main() -> NoReturn:
    run_process(limonite)


def limonite(words: list[str], sink: LevelledSink) -> int:
    if means_project(words):
        handover.give_back()  # a build starts processes, and cannot be started over unseen
        from limonite.driver.projects.commands import project_command

        return project_command(words, sink)
    runs_program = words[:1] in (["run"], ["test"], ["interpret"])
    split = words.index("--") if runs_program and "--" in words else len(words)
    own_words, miri_flags = interpret.split_flags(words[:split])
    given = Namespace(program_words=words[split + 1 :], miri_flags=miri_flags)
    arguments = _parser().parse_args(own_words, given)
    if miri_flags and "interpret" not in arguments:  # otherwise the job's options judge them
        raise UsageError(MISPLACED)
    configure_reports(arguments, sink)
    if "unstable" in arguments and "unpretty" in unstable_options(arguments):
        raise UsageError("`-Z unpretty` is for `limonitec`; see `limonite show`")
    status: int = arguments.action(arguments, sink)
    return status


def _parser() -> FlagParser:
    parser = FlagParser(
        prog="limonite", description=f"A Rust {RUST_VERSION} compiler.", epilog=_ON_PROJECTS
    )
    version = f"limonite {VERSION} (Rust {RUST_VERSION})"
    parser.add_argument("-V", "--version", action="version", version=version)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, action, summary, operands in (
        ("run", _run, "compile a program and run it", "FILE [-- ARGS]"),
        ("test", _test, "compile a crate's tests and run them", "FILE [-- ARGS]"),
        ("interpret", _run, "run a program, looking for undefined behaviour", "FILE [-- ARGS]"),
        ("build", _build, "compile a program or a library", "FILE"),
        ("check", _check, "report errors, and write nothing", "FILE"),
    ):
        usage = f"%(prog)s [OPTIONS] {operands}"
        command = commands.add_parser(
            name, help=summary, usage=usage, description=_ON_PROJECTS, allow_abbrev=False
        )
        command.add_argument("input", metavar="FILE", help="the crate's root file; - is stdin")
        add_compiler_flags(command, default_edition="2024")
        command.set_defaults(action=action, interpret=name == "interpret")
        interpret.add_flags(name, command)
    inspection.add_commands(commands)
    commands.add_parser("update", help="choose a project's versions anew")
    commands.add_parser("clean", help="remove a project's target folder")
    explain = commands.add_parser("explain", help="say what an error code means")
    explain.add_argument("code", metavar="CODE", help="such as E0382")
    add_report_flags(explain)
    explain.set_defaults(action=_explain)
    sysroot = commands.add_parser("sysroot", help="prepare the standard library")
    choice = sysroot.add_mutually_exclusive_group()
    choice.add_argument("--verify", action="store_true", help="check every function body in it")
    choice.add_argument("--clean", action="store_true", help="empty the cache instead")
    add_report_flags(sysroot)
    sysroot.set_defaults(action=_sysroot)
    server = commands.add_parser("server", help="stop the resident compiler")
    server.add_argument("request", choices=["stop"])
    add_report_flags(server)
    server.set_defaults(action=_stop_servers)
    return parser


def _build(arguments: Namespace, sink: LevelledSink) -> int:
    job = make_job(arguments, read_root(arguments.input), sink)
    if arguments.out_dir is not None:
        Path(arguments.out_dir).mkdir(parents=True, exist_ok=True)
    _run_incrementally(job, sink)
    return 0


def _check(arguments: Namespace, sink: LevelledSink) -> int:
    _run_incrementally(replace(_job_without_files(arguments, sink), outputs={}), sink)
    return 0


def _run(arguments: Namespace, sink: LevelledSink) -> int:
    if arguments.interpret:
        arguments.cfg.append("miri")
        return interpret.interpret_job(_job_without_files(arguments, sink), arguments, sink)
    job = _job_without_files(arguments, sink)
    if job.options.makes_crate_file:
        raise UsageError("a library cannot be run; use `limonite build`")
    with scratch_folder() as folder:
        program = folder / job.outputs[Emit.LINK].name
        _run_incrementally(replace(job, outputs={Emit.LINK: program}), sink)
        if sink.error_count:
            return FAILURE
        sink.reporter.summarise()
        return run_program([str(program), *arguments.program_words])


def _test(arguments: Namespace, sink: LevelledSink) -> int:
    arguments.test = True
    return _run(arguments, sink)


def _run_incrementally(job: Job, sink: LevelledSink) -> None:
    run_job(replace(job, incremental=job.incremental or default_folder()), sink)


def _job_without_files(arguments: Namespace, sink: LevelledSink) -> Job:
    if arguments.emit or arguments.output is not None or arguments.out_dir is not None:
        raise UsageError("`-o`, `--out-dir` and `--emit` are for `limonite build`")
    return make_job(arguments, read_root(arguments.input), sink)


def _stop_servers(arguments: Namespace, sink: LevelledSink) -> int:
    count = stop_servers()
    print(f"Stopped {count} server{'s' * (count != 1)}" if count else "No server was running")
    return 0


def _explain(arguments: Namespace, sink: LevelledSink) -> int:
    from limonite.driver.commands.explain import explain

    return explain(arguments.code, sink)


def _sysroot(arguments: Namespace, sink: LevelledSink) -> int:
    if arguments.clean:
        empty_cache()
        print(f"The cache in {cache_root()} is empty")
        return 0
    require_supported_platform()
    require_linker("cc")
    set_up_library(sink.reporter)
    if not arguments.verify:
        prebuild_library(sink.reporter)
        print(f"The standard library of Rust {RUST_VERSION} is ready in {cache_root()}")
        return 0
    from limonite.driver.library.verify import verify_library

    with progress_bar(sink.reporter) as progress:
        bodies = on_big_stack(lambda: verify_library(sink, progress))
    print(f"Checked {bodies} bodies of the standard library")
    return 0
