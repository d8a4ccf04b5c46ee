"""`limonitedoc`: rustdoc's `--test` job, behind its command line.

Invariant: each test is compiled with the crates, conditions and code options that were given here.
"""

import os
from argparse import Namespace
from pathlib import Path
from typing import NoReturn

from limonite.base.scratch import scratch_folder
from limonite.base.version import VERSION
from limonite.driver.actions import configure_reports, set_up_library
from limonite.driver.commands.interpret import split_flags
from limonite.driver.doctests.collect import Doctest, crate_doctests, markdown_doctests
from limonite.driver.doctests.programs import make_program
from limonite.driver.doctests.running import Setup, run_programs
from limonite.driver.host import require_supported_platform
from limonite.driver.job import Job
from limonite.driver.library.rust_src import RUST_VERSION
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.crate_root import read_root
from limonite.driver.options.flags import FlagParser, UsageError, add_compiler_flags
from limonite.driver.options.make_job import make_job
from limonite.driver.process import FAILURE, on_big_stack, run_process
from limonite.project.errors import ProjectError
from limonite.project.testing.harness import Options, Report, Verdict, print_list, read_options


def main() -> NoReturn:
    run_process(limonitedoc)


def limonitedoc(words: list[str], sink: LevelledSink) -> int:
    if not {"--test", "-h", "--help", "-V", "-vV", "--version"} & set(words):
        raise UsageError("limonitedoc writes no pages: it only runs documentation `--test`s")
    own_words, miri_flags = split_flags(words)
    arguments = _parser().parse_args(own_words)
    if arguments.version:
        print(f"rustdoc {RUST_VERSION} (limonite {VERSION})")
        return 0
    if arguments.input is None:
        raise UsageError("no input file was given (see `limonitedoc --help`)")
    configure_reports(arguments, sink)
    sink.set_levels([], "allow")  # the crate's own build has given its warnings
    try:
        options = read_options(" ".join(arguments.test_args).split())
        setup = _setup(arguments, [f"-Zmiri-{each}" for each in miri_flags], options)
        crate, tests = _find_tests(arguments, sink)
        return FAILURE if sink.error_count else _test(tests, crate, arguments, setup, options)
    except ProjectError as failure:
        raise UsageError(str(failure)) from failure


def _parser() -> FlagParser:
    parser = FlagParser(
        prog="limonitedoc",
        usage="%(prog)s --test [OPTIONS] INPUT",
        description="Run the examples in a crate's documentation. The options are rustdoc's.",
        allow_abbrev=False,
        fromfile_prefix_chars="@",
    )
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="the crate's root file, or a Markdown file")
    add_compiler_flags(parser, default_edition="2015")
    add("--test-args", action="append", default=[], metavar="WORDS", help="for the harness")
    add("--test-run-directory", type=Path, default=Path(), metavar="DIR")
    add("--test-runtool", metavar="PROGRAM", help="runs each test's program")
    add("--test-runtool-arg", action="append", default=[], metavar="WORD")
    add("--no-run", action="store_true", help="only compile the tests")
    add("--interpret", action="store_true", help="run them as `limonite interpret` does")
    add("-j", "--jobs", type=int, metavar="N", help="by default, one for each processor")
    add("--crate-version", metavar="VERSION", help="ignored")
    add("-V", "--version", action="store_true", help="print the version")
    add("-v", "--verbose", action="store_true", help="ignored")
    return parser


def _setup(arguments: Namespace, miri_flags: list[str], options: Options) -> Setup:
    if miri_flags and not arguments.interpret:
        raise UsageError("the `-Zmiri-` flags are for `--interpret`")
    passed_on = {
        "--extern=": arguments.extern,
        "--cfg=": arguments.cfg,
        "-L": arguments.L,
        "-C": arguments.codegen,
        "-Z": arguments.unstable,
    }
    runner = [arguments.test_runtool, *arguments.test_runtool_arg] if arguments.test_runtool else []
    return Setup(
        words=[flag + value for flag, values in passed_on.items() for value in values],
        run_folder=arguments.test_run_directory,
        runner=runner,
        only_compiles=arguments.no_run,
        miri_flags=miri_flags if arguments.interpret else None,
        jobs=max(1, options.test_threads or arguments.jobs or len(os.sched_getaffinity(0))),
    )


def _find_tests(arguments: Namespace, sink: LevelledSink) -> tuple[str | None, list[Doctest]]:
    """With the name of the crate that they are about."""
    root = read_root(arguments.input)
    if arguments.input.endswith((".md", ".markdown")):
        return None, markdown_doctests(root)
    arguments.test, arguments.check_cfg = False, []
    arguments.crate_type = arguments.crate_type or ["lib"]
    arguments.cfg = [*arguments.cfg, "doc", "doctest"]
    arguments.codegen = [*arguments.codegen, "metadata=doctests"]  # its own build is an `--extern`
    job = make_job(arguments, root, sink)
    require_supported_platform()
    set_up_library(sink.reporter)
    return job.options.crate_name, on_big_stack(lambda: _expand_and_collect(job, sink))


def _expand_and_collect(job: Job, sink: LevelledSink) -> list[Doctest]:
    from limonite.crates.search import load_externs
    from limonite.driver.session import open_session
    from limonite.expand.files import Inputs
    from limonite.lint.check import holding_lints
    from limonite.resolve.api import expand_crate

    db = open_session(job.options, sink, job.needs_library)
    try:
        externs = {
            name: path for name, path in job.externs.items() if name != job.options.crate_name
        }
        with holding_lints(db):
            expanded = expand_crate(db, job.source, load_externs(db, externs))
        return crate_doctests(expanded.root, db.state(Inputs).other_files)
    finally:
        db.close()


def _test(
    tests: list[Doctest], crate: str | None, arguments: Namespace, setup: Setup, options: Options
) -> int:
    chosen = [
        each
        for each in tests
        if options.admits(each.name) and (not options.ignored or "ignore" in each.block.switches)
        if not (options.exclude_should_panic and "should_panic" in each.block.switches)
    ]
    if options.only_lists:
        print_list([each.name for each in chosen], options)
        return 0
    report, wanted = Report(len(chosen), len(tests) - len(chosen), options), []
    for test in chosen:
        if "ignore" in test.block.switches and not (options.ignored or options.include_ignored):
            report.add(test.name, Verdict.IGNORED)
        else:
            wanted.append(test)
    programs = on_big_stack(
        lambda: [make_program(each, crate, arguments.edition) for each in wanted]
    )
    with scratch_folder() as scratch:
        run_programs(programs, setup, scratch, report)
    return report.finish()
