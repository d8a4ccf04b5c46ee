"""`limonitec`: the compiler behind rustc's command line and defaults."""

from pathlib import Path
from typing import NoReturn

from limonite import __version__
from limonite.base.source import SourceFile
from limonite.driver.actions import configure_reports, run_job
from limonite.driver.crate_root import STDIN_NAME, read_root
from limonite.driver.flags import FlagParser, UsageError, add_compiler_flags
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.make_job import make_job
from limonite.driver.process import run_process
from limonite.driver.rust_src import RUST_VERSION
from limonite.driver.target_cfg import TARGET_TRIPLE
from limonite.query.versions import cache_root

_ABOUT_THE_INPUT = ("crate-name", "file-names")
_PRINTABLE = ("cfg", *_ABOUT_THE_INPUT, "host-tuple", "sysroot", "target-list")


def main() -> NoReturn:
    run_process(limonitec)


def limonitec(words: list[str], sink: LevelledSink) -> int:
    arguments = _parser().parse_args(words)
    configure_reports(arguments, sink)
    if arguments.version:
        print(_version(arguments.verbose))
        return 0
    if arguments.input is not None:
        root = read_root(arguments.input)
    elif arguments.print and set(arguments.print).isdisjoint(_ABOUT_THE_INPUT):
        root = SourceFile(STDIN_NAME, "", "")
    else:
        raise UsageError("no input file was given (see `limonitec --help`)")
    job = make_job(arguments, root, sink)
    for topic in arguments.print:
        print(_answer(topic, job))
    if not arguments.print:
        if arguments.out_dir is not None:
            Path(arguments.out_dir).mkdir(parents=True, exist_ok=True)
        run_job(job, sink)
    return 0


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
    add("-V", "--version", action="store_true", help="print the version")
    add("-v", "--verbose", action="store_true", help="with -V, print more")
    return parser


def _version(verbose: bool) -> str:
    """Begins as rustc's does, since build scripts read the language's version from it."""
    lines = [f"rustc {RUST_VERSION} (limonite {__version__})"]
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
            linked = job.outputs.get(Emit.LINK)
            return "\n".join([path.name for path in ([linked] if linked else job.outputs.values())])
        case "sysroot":
            return str(cache_root())
        case _:
            return TARGET_TRIPLE
