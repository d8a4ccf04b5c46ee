"""`limonitec`: the compiler behind rustc's command line and defaults."""

from argparse import Namespace
from pathlib import Path
from typing import NoReturn

import msgspec

from limonite.base.diagnostics import warning
from limonite.base.source import SourceFile
from limonite.base.version import VERSION
from limonite.driver.actions import configure_reports, run_job
from limonite.driver.crate_root import STDIN_NAME, read_root
from limonite.driver.flags import FlagParser, UsageError, add_compiler_flags, unstable_options
from limonite.driver.job import C_LIBRARIES, Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.make_job import UNSUPPORTED_CRATE_TYPES, make_job
from limonite.driver.process import run_process
from limonite.driver.rust_src import RUST_VERSION
from limonite.driver.target_cfg import TARGET_TRIPLE
from limonite.query.versions import cache_root

_ABOUT_THE_INPUT = ("crate-name", "file-names")
_PRINTABLE = ("cfg", *_ABOUT_THE_INPUT, "host-tuple", "split-debuginfo", "sysroot", "target-list")


def main() -> NoReturn:
    run_process(limonitec)


def limonitec(words: list[str], sink: LevelledSink) -> int:
    arguments = _parser().parse_args(words)
    configure_reports(arguments, sink)
    if arguments.version:
        print(_version(arguments.verbose))
        return 0
    if arguments.explain is not None:
        from limonite.driver.explain import explain

        return explain(arguments.explain, sink)
    if arguments.input is not None:
        root = read_root(arguments.input)
    elif arguments.print and set(arguments.print).isdisjoint(_ABOUT_THE_INPUT):
        root = SourceFile(STDIN_NAME, "", "")
    else:
        raise UsageError("no input file was given (see `limonitec --help`)")
    if arguments.print:
        _print_answers(arguments, root, sink)
        return 0
    job = make_job(arguments, root, sink)
    sink.levels.only_metadata = set(job.outputs) <= {Emit.METADATA, Emit.DEP_INFO}
    if (form := unstable_options(arguments).get("unpretty")) is not None:
        from limonite.driver.inspection import unpretty

        return unpretty(form, job, arguments.output, sink)
    if arguments.out_dir is not None:
        Path(arguments.out_dir).mkdir(parents=True, exist_ok=True)
    json_options = ",".join(arguments.json).split(",")
    if "diagnostic-rendered-ansi" in json_options:
        sink.reporter.colour = "always"
    run_job(job, sink)
    if "artifacts" in json_options and not sink.error_count:
        for kind, path in job.outputs.items():
            emit = Emit.LINK if kind in C_LIBRARIES else kind
            notice = {"$message_type": "artifact", "artifact": str(path), "emit": emit.value}
            print(msgspec.json.encode(notice).decode(), file=sink.reporter.stream)
    return 0


def _print_answers(arguments: Namespace, root: SourceFile, sink: LevelledSink) -> None:
    """cargo asks for the file names of every crate type at once, and reads the warnings."""
    jobs = []
    for crate_type in ",".join(arguments.crate_type).split(","):
        if crate_type in UNSUPPORTED_CRATE_TYPES:
            sink.emit(warning(None, None, f"dropping unsupported crate type `{crate_type}`"))
        else:
            arguments.crate_type = [crate_type] if crate_type else []
            jobs.append(make_job(arguments, root, sink))
    for topic in arguments.print:
        for job in jobs if topic == "file-names" else jobs[:1]:
            print(_answer(topic, job))


def _parser() -> FlagParser:
    parser = FlagParser(
        prog="limonitec",
        usage="%(prog)s [OPTIONS] INPUT",
        description=f"Compile a Rust {RUST_VERSION} crate. The options are rustc's.",
        allow_abbrev=False,
        fromfile_prefix_chars="@",
    )
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="the crate's root file; - is stdin")
    add_compiler_flags(parser, default_edition="2015")
    add("--print", action="append", default=[], choices=_PRINTABLE, help="print this and stop")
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


def _answer(topic: str, job: Job) -> str:
    match topic:
        case "cfg":
            cfg = job.options.cfg
            lines = [name if value is None else f'{name}="{value}"' for name, value in cfg]
            return "\n".join(sorted(lines))
        case "crate-name":
            return job.options.crate_name
        case "file-names":
            linked = [
                job.outputs[kind] for kind in (Emit.LINK, *C_LIBRARIES) if kind in job.outputs
            ]
            return "\n".join([path.name for path in linked or job.outputs.values()])
        case "split-debuginfo":
            return "off"
        case "sysroot":
            return str(cache_root())
        case _:
            return TARGET_TRIPLE
