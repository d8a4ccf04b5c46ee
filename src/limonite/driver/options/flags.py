"""How rustc's flags are spelled. Both commands share them.

Invariant: this module only sorts words into values; `make_job` gives them their meaning.
"""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from limonite.base.remapping import SCOPES, Remapping
from limonite.report.reporter import FORMATS

LINT_LEVELS = ("allow", "warn", "deny", "forbid")

LINK_TOPICS = ("link-args", "native-static-libs")  # of `--print`: these do not stop the build
# The last asks for reports of a kind that limonite has none of.
JSON_OPTIONS = ("artifacts", "diagnostic-short", "diagnostic-rendered-ansi", "future-incompat")
_REMAP_SCOPES = {
    **{scope: (scope,) for scope in SCOPES},
    "coverage": (),
    "object": ("macro", "debuginfo"),
    "all": SCOPES,
}
_UNSTABLE_OPTIONS = (
    "codegen-backend",
    "debug-library",
    "query-stats",
    "sanitizer",
    "time-passes",
    "treat-err-as-bug",
    "unpretty",
    "validate-mir",
)


class UsageError(Exception):
    """The command line asks for something impossible."""


class FlagParser(ArgumentParser):
    refuses_repeats = False  # of a flag that takes one value; otherwise the last wins

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


class _Once(Action):
    """Stores the value of a flag that rustc takes only once."""

    def __call__(
        self, parser: ArgumentParser, given: Namespace, value: object, spelling: str | None = None
    ) -> None:
        seen = vars(given).setdefault("single_flags", set())
        if self.dest in seen and isinstance(parser, FlagParser) and parser.refuses_repeats:
            parser.error(f"`{spelling}` is given more than once")
        seen.add(self.dest)
        setattr(given, self.dest, value)


def add_report_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--error-format", choices=FORMATS, default="human", action=_Once)
    parser.add_argument("--color", choices=("auto", "always", "never"), action=_Once)
    parser.add_argument("--diagnostic-width", type=int, metavar="COLUMNS", action=_Once)


def add_compiler_flags(parser: ArgumentParser, default_edition: str) -> None:
    add = partial(parser.add_argument, action=_Once)

    def add_list(name: str, metavar: str, text: str) -> None:
        add(name, action="append", default=[], metavar=metavar, help=text)

    editions = ("2015", "2018", "2021", "2024")
    add("--edition", choices=editions, default=default_edition, help="default: %(default)s")
    add("-o", dest="output", metavar="FILE", help="write the output to FILE; - is stdout")
    add("--out-dir", metavar="DIR", help="write the outputs in DIR")
    add_list("--emit", "KIND[=FILE],...", "dep-info, metadata, mir, llvm-ir, asm, c, obj or link")
    add("--crate-name", metavar="NAME")
    add_list("--crate-type", "TYPE", "bin, lib, rlib, dylib, staticlib, cdylib or proc-macro")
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
    add_list("--remap-path-prefix", "FROM=TO", "show source paths that start with FROM under TO")
    add_list("--remap-path-scope", "SCOPE,...", "macro, diagnostics, debuginfo, object or all")
    add("--sysroot", help=SUPPRESS)


def _add_codegen_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-C",
        "--codegen",
        action="append",
        default=[],
        metavar="OPTION[=VALUE]",
        help="as rustc's; `limonitec -C help` lists them",
    )
    add("-O", action="append_const", dest="codegen", const="opt-level=3", help="optimise")
    add("-g", action="append_const", dest="codegen", const="debuginfo=2", help="for debuggers")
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


def json_options(arguments: Namespace) -> list[str]:
    options = ",".join(arguments.json).split(",") if arguments.json else []
    for option in options:
        if option not in JSON_OPTIONS:
            raise UsageError(f"`--json` takes {', '.join(JSON_OPTIONS)}, not `{option}`")
    if options and (arguments.error_format != "json" or arguments.color is not None):
        raise UsageError("`--json` needs `--error-format=json`, and cannot be used with `--color`")
    return options


def remapping(arguments: Namespace) -> Remapping:
    prefixes = []
    for word in arguments.remap_path_prefix:
        old, equals, new = word.rpartition("=")
        if not equals:
            raise UsageError(f"`--remap-path-prefix` takes FROM=TO, not `{word}`")
        prefixes.append((old, new))
    scopes: set[str] = set()
    for word in ",".join(arguments.remap_path_scope or ["all"]).split(","):
        if word not in _REMAP_SCOPES:
            raise UsageError(f"`--remap-path-scope` takes {', '.join(_REMAP_SCOPES)}, not `{word}`")
        scopes.update(_REMAP_SCOPES[word])
    return Remapping(tuple(prefixes), tuple(sorted(scopes)))


def unstable_options(arguments: Namespace) -> dict[str, str]:
    """The `-Z` options, with "" for one that has no value."""
    options = {}
    for word in arguments.unstable:
        name, _, value = word.partition("=")
        name = name.replace("_", "-")
        if name not in _UNSTABLE_OPTIONS and not name.startswith("miri-"):  # see `checks`
            raise UsageError(f"`-Z` takes {', '.join(_UNSTABLE_OPTIONS)}, not `{name}`")
        options[name] = value
    return options
