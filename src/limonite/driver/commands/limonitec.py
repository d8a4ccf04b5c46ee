"""`limonitec`: the compiler behind rustc's command line and defaults."""

from pathlib import Path
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from limonite.base.source import SourceFile
from limonite.base.version import VERSION
from limonite.driver.actions import configure_reports, run_job
from limonite.driver.commands.printing import ABOUT_THE_INPUT, print_answers, print_requests
from limonite.driver.job import C_LIBRARIES, Emit
from limonite.driver.library.rust_src import RUST_VERSION
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.codegen_flags import HONOURED
from limonite.driver.options.crate_root import STDIN_NAME, read_root
from limonite.driver.options.flags import (
    LINK_TOPICS,
    FlagParser,
    UsageError,
    add_compiler_flags,
    json_options,
    unstable_options,
)
from limonite.driver.options.make_job import make_job
from limonite.driver.options.target_cfg import TARGET_TRIPLE
from limonite.driver.process import run_process
from limonite.lint.registry import DEFAULTS


def main() -> NoReturn:
    run_process(limonitec)


def limonitec(words: list[str], sink: LevelledSink) -> int:
    if words[:1] == ["-E"]:  # sccache has taken it for a C compiler
        raise UsageError("sccache needs the name `rustc`: use bin/rustc in `--print sysroot`")
    arguments = _parser().parse_args(words)
    if asks_for_lints := ("help", "warn") in arguments.lints:
        arguments.lints.clear()
    configure_reports(arguments, sink)
    if arguments.version:
        print(_version(arguments.verbose))
        return 0
    if arguments.explain is not None:
        from limonite.driver.commands.explain import explain

        return explain(arguments.explain, sink)
    if "help" in arguments.codegen:
        print("\n".join([f"    -C {name}" for name in sorted(HONOURED)]))
        return 0
    if asks_for_lints:
        print("\n".join([f"{name:>48}  {level}" for name, level in sorted(DEFAULTS.items())]))
        return 0
    requests = dict(print_requests(arguments))
    if arguments.input is not None:
        root = read_root(arguments.input)
    elif requests and requests.keys().isdisjoint(ABOUT_THE_INPUT):
        root = SourceFile(STDIN_NAME, "", "")
    else:
        raise UsageError("no input file was given (see `limonitec --help`)")
    if requests.keys() - LINK_TOPICS:
        print_answers(arguments, root, sink)
        return 0
    job = make_job(arguments, root, sink)
    job = replace(job, options=replace(job.options, link_reports=requests))
    sink.levels.only_metadata = set(job.outputs) <= {Emit.METADATA, Emit.DEP_INFO}
    if (form := unstable_options(arguments).get("unpretty")) is not None:
        from limonite.driver.commands.inspection import unpretty

        return unpretty(form, job, arguments.output, sink)
    if arguments.out_dir is not None:
        Path(arguments.out_dir).mkdir(parents=True, exist_ok=True)
    run_job(job, sink)
    if "artifacts" in json_options(arguments) and not sink.error_count:
        for kind, path in job.outputs.items():
            emit = Emit.LINK if kind in C_LIBRARIES else kind
            notice = {"$message_type": "artifact", "artifact": str(path), "emit": emit.value}
            print(msgspec.json.encode(notice).decode(), file=sink.reporter.stream)
    return 0


def _parser() -> FlagParser:
    parser = FlagParser(
        prog="limonitec",
        usage="%(prog)s [OPTIONS] INPUT",
        description=f"Compile a Rust {RUST_VERSION} crate. The options are rustc's.",
        allow_abbrev=False,
        fromfile_prefix_chars="@",
    )
    parser.refuses_repeats = True
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="the crate's root file; - is stdin")
    add_compiler_flags(parser, default_edition="2015")
    add("--print", action="append", default=[], metavar="TOPIC[=FILE]", help="such as cfg")
    add("--explain", metavar="CODE", help="say what an error code means")
    add("-V", "--version", action="store_true", help="print the version")
    add("-v", "--verbose", action="store_true", help="with -V, print more")
    return parser


def _version(verbose: bool) -> str:
    """Begins as rustc's does, since build scripts read the language's version from it."""
    lines = [f"rustc {RUST_VERSION} (limonite {VERSION})"]
    if verbose:
        lines += [
            "binary: limonitec",
            "commit-hash: unknown",
            "commit-date: unknown",
            f"host: {TARGET_TRIPLE}",
            f"release: {RUST_VERSION}",
        ]
    return "\n".join(lines)
