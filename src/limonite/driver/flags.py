"""How rustc's flags are spelled. Both commands share them.

Invariant: this module only sorts words into values; `make_job` gives them their meaning.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from typing import NoReturn

from limonite.report.reporter import FORMATS

LINT_LEVELS = ("allow", "warn", "deny", "forbid")

# rustc's flags that we do not act on, by whether a build can be right without them.
IGNORED_FLAGS = ("--remap-path-prefix",)
REFUSED_FLAGS = ("--sysroot",)
# The last asks for reports of a kind that limonite has none of.
JSON_OPTIONS = ("artifacts", "diagnostic-rendered-ansi", "future-incompat")
_UNSTABLE_OPTIONS = (
    "codegen-backend",
    "query-stats",
    "time-passes",
    "treat-err-as-bug",
    "unpretty",
    "validate-mir",
)


class UsageError(Exception):
    """The command line asks for something impossible."""


class FlagParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def add_report_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--error-format", choices=FORMATS, default="human")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")


def add_compiler_flags(parser: ArgumentParser, default_edition: str) -> None:
    add = parser.add_argument

    def add_list(name: str, metavar: str, text: str) -> None:
        add(name, action="append", default=[], metavar=metavar, help=text)

    editions = ("2015", "2018", "2021", "2024")
    add("--edition", choices=editions, default=default_edition, help="default: %(default)s")
    add("-o", dest="output", metavar="FILE", help="write the output to FILE; - is stdout")
    add("--out-dir", metavar="DIR", help="write the outputs in DIR")
    add_list("--emit", "KIND[=FILE],...", "dep-info, metadata, mir, llvm-ir, asm, c, obj or link")
    add("--crate-name", metavar="NAME")
    add_list("--crate-type", "TYPE", "bin, lib, rlib, staticlib, cdylib or proc-macro")
    add_list("--cfg", 'NAME[="VALUE"]', "turn on a `cfg` condition")
    add_list("--extern", "NAME[=PATH]", "use a compiled crate")
    add_list("-L", "[KIND=]DIR", "look for libraries in DIR")
    add_list("-l", "[KIND=]NAME", "link a native library")
    add("--target", metavar="TRIPLE", help="only x86_64-unknown-linux-gnu")
    _add_codegen_flags(parser)
    _add_lint_flags(parser)
    add_report_flags(parser)
    add("--test", action="store_true", help="build a program that runs the crate's tests")
    add_list("--json", "OPTION,...", f"with JSON errors: {', '.join(JSON_OPTIONS)}")
    add_list("--check-cfg", "SPEC", "declare `cfg` conditions, and warn of any others")
    # cargo passes this on a terminal. It asks only for narrower messages.
    add("--diagnostic-width", type=int, help=SUPPRESS)
    for flag in (*IGNORED_FLAGS, *REFUSED_FLAGS):
        add(flag, dest=flag, help=SUPPRESS)


def _add_codegen_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-C",
        "--codegen",
        action="append",
        default=[],
        metavar="OPTION[=VALUE]",
        help="opt-level, debuginfo, debug-assertions, overflow-checks, panic, target-cpu,"
        " target-feature, linker, link-arg, link-args, strip, metadata or extra-filename",
    )
    add("-O", action="append_const", dest="codegen", const="opt-level=3", help="optimise")
    add("-g", action="append_const", dest="codegen", const="debuginfo=2", help="add line tables")
    add(
        "-Z",
        dest="unstable",
        action="append",
        default=[],
        metavar="OPTION[=VALUE]",
        help=", ".join(_UNSTABLE_OPTIONS),
    )


def _add_lint_flags(parser: ArgumentParser) -> None:
    for level in (*LINT_LEVELS, "force-warn"):
        short = [f"-{level[0].upper()}"] if level in LINT_LEVELS else []
        parser.add_argument(
            *short,
            f"--{level}",
            dest="lints",
            action="append",
            default=[],
            type=_lint_at(level),
            metavar="LINT",
        )
    parser.add_argument("--cap-lints", choices=LINT_LEVELS, help="the highest level of any lint")


def _lint_at(level: str) -> Callable[[str], tuple[str, str]]:
    return lambda name: (name.replace("-", "_"), level)


def flags_given(arguments: Namespace, flags: tuple[str, ...]) -> list[str]:
    return [flag for flag in flags if getattr(arguments, flag) is not None]


def unstable_options(arguments: Namespace) -> dict[str, str]:
    """The `-Z` options, with "" for one that has no value."""
    options = {}
    for word in arguments.unstable:
        name, _, value = word.partition("=")
        name = name.replace("_", "-")
        if name not in _UNSTABLE_OPTIONS:
            raise UsageError(f"`-Z` takes {', '.join(_UNSTABLE_OPTIONS)}, not `{name}`")
        options[name] = value
    return options
