"""The flags of the commands on a project. They are spelled as cargo's.

Invariant: this module only sorts words into a `Request` and `Targets`.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from limonite.driver.commands.inspection import STAGE_DEPTHS, add_show_flags
from limonite.driver.commands.operands import ONLY_FOR_PROJECTS
from limonite.driver.options.flags import FlagParser, UsageError
from limonite.project.model import Kind
from limonite.project.plan.planner import Targets
from limonite.project.request import Request

_FORMATS = (
    "human", "short", "json", "json-diagnostic-short", "json-diagnostic-rendered-ansi",
    "json-render-diagnostics",
)  # fmt: skip
_PLURALS = {Kind.BIN: "bins", Kind.EXAMPLE: "examples", Kind.TEST: "tests", Kind.BENCH: "benches"}


def project_parser(command: str, operands: str) -> FlagParser:
    parser = FlagParser(
        prog=f"limonite {command}",
        usage=f"%(prog)s [OPTIONS] {operands}",
        epilog="PROJECT is a Cargo.toml or its folder; by default, the one around this folder."
        " A single .rs file takes the compiler's flags: see `limonite build FILE.rs --help`.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    if command == "show":
        add("stage", choices=STAGE_DEPTHS, metavar="STAGE", help=", ".join(STAGE_DEPTHS))
        add_show_flags(parser)
    if command in ("show", "explore"):
        add("-o", dest="output", metavar="FILE", help="write the output to FILE")
    if command == "test":
        add("--doc", action="store_true", help="only the documentation tests")
        add("--no-run", action="store_true", help="only build the tests")
        add("--no-fail-fast", action="store_true", help="after a failure, go on to other targets")
        add("--interpret", action="store_true", help="run them as `interpret` does")
    if command in ("run", "build", "test"):
        add("--sanitize", action="store_true", help="compile in the checks for undefined behaviour")
    parser.set_defaults(interpret=command == "interpret", sanitize=False)
    if command not in ONLY_FOR_PROJECTS:
        _add_build_flags(parser)
    add("operands", nargs="*", help=SUPPRESS)
    add("--manifest-path", type=Path, metavar="FILE", help="the same as PROJECT")
    add("--target-dir", type=Path, metavar="DIR", help="where outputs go")
    add("--config", action="append", default=[], metavar="KEY=VALUE", help="as .cargo/config.toml")
    add("--locked", action="store_true", help="fail rather than change Cargo.lock")
    add("--offline", action="store_true", help="use no network")
    add("--frozen", action="store_true", help="both of those")
    add("-q", "--quiet", action="store_true", help="print only warnings and errors")
    add("-v", "--verbose", action="store_true", help="print each command")
    add("--color", choices=("auto", "always", "never"))
    add(
        "--message-format",
        type=_formats,
        default=["human"],
        metavar="FORMAT",
        help=", ".join(_FORMATS),
    )
    return parser


def _add_build_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what to build").add_argument
    add("-p", "--package", action="append", default=[], metavar="NAME")
    add("--workspace", "--all", action="store_true", help="every member of the workspace")
    add("--exclude", action="append", default=[], metavar="NAME", help="but this one")
    add("--lib", action="store_true")
    for kind, plural in _PLURALS.items():
        add(f"--{kind}", action="append", default=[], metavar="NAME")
        add(f"--{plural}", action="store_true")
    add("--all-targets", action="store_true")
    add = parser.add_argument_group("how to build it").add_argument
    add("-F", "--features", action="append", default=[], metavar="NAME,...")
    add("--all-features", action="store_true")
    add("--no-default-features", action="store_true")
    add("-r", "-O", "--release", action="store_true", help="with the `release` profile")
    add("--profile", metavar="NAME")
    add("--target", metavar="TRIPLE", help="only x86_64-unknown-linux-gnu")
    add("-j", "--jobs", type=int, metavar="N", help="by default, one for each processor")
    add("--keep-going", action="store_true", help="after an error, build what can be built")
    add("--ignore-rust-version", action="store_true")


def _formats(text: str) -> list[str]:
    if not set(formats := text.split(",")) <= set(_FORMATS):
        raise UsageError(f"`--message-format` takes {', '.join(_FORMATS)}, not `{text}`")
    return formats


def common_request(arguments: Namespace) -> Request:
    return Request(
        config=tuple(arguments.config),
        target_folder=arguments.target_dir,
        locked=arguments.locked or arguments.frozen,
        offline=arguments.offline or arguments.frozen,
    )


def build_request(arguments: Namespace, usual_profile: str) -> Request:
    if arguments.release and arguments.profile not in (None, "release"):
        raise UsageError("`--release` and `--profile` name different profiles; give one of them")
    return replace(
        common_request(arguments),
        profile="release" if arguments.release else arguments.profile or usual_profile,
        features=tuple(" ".join(arguments.features).replace(",", " ").split()),
        all_features=arguments.all_features,
        default_features=not arguments.no_default_features,
        packages=tuple(arguments.package),
        whole_workspace=arguments.workspace,
        excluded=tuple(arguments.exclude),
        flags=("--cfg=miri",) if arguments.interpret else arguments.sanitizer_flags,
        triple=arguments.target,
        jobs=arguments.jobs,
        keep_going=arguments.keep_going,
        ignore_rust_version=arguments.ignore_rust_version,
    )


def chosen_targets(arguments: Namespace) -> Targets:
    named = [(kind, name) for kind in _PLURALS for name in getattr(arguments, kind)]
    named += [(Kind.LIB, "*")] if arguments.lib else []
    kinds = [kind for kind, plural in _PLURALS.items() if getattr(arguments, plural)]
    kinds = [Kind.LIB, *_PLURALS] if arguments.all_targets else kinds
    only_doctests = getattr(arguments, "doc", False)
    if only_doctests and (named or kinds):
        raise UsageError("`--doc` cannot be used with a flag that chooses other targets")
    return Targets(named=tuple(named), kinds=tuple(kinds), only_doctests=only_doctests)
