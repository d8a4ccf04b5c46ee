"""`limonite show` and `limonite explore`: compiling a crate in order to look at it.

Invariant: the compiler runs only as far as the stage needs. What can be shown is shown even when
the crate has errors, which are reported as usual.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, FatalError, Level
from limonite.base.ids import crate_id
from limonite.driver.actions import set_up_library
from limonite.driver.host import require_supported_platform
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.crate_root import read_root
from limonite.driver.options.flags import UsageError, add_compiler_flags
from limonite.driver.options.make_job import make_job
from limonite.driver.outputs import check_outputs, spare_inputs
from limonite.driver.process import on_big_stack

if TYPE_CHECKING:
    from limonite.resolve.api import ExpandedCrate
    from limonite.show.subject import Subject


class Depth(IntEnum):
    """How far the compiler must run."""

    LEXED = 0
    PARSED = 1
    LOWERED = 2
    CHECKED = 3
    WATCHED = 4  # every query is asked, and in this process


# Its keys are those of `show.stages.STAGES`, which is too slow to import for a command's help.
STAGE_DEPTHS = {
    "tokens": Depth.LEXED,
    "token-trees": Depth.LEXED,
    "ast": Depth.PARSED,
    **dict.fromkeys(("expanded", "names", "hir", "hir-tree"), Depth.LOWERED),
    **dict.fromkeys(("types", "proof", "thir", "mir", "borrows", "drops"), Depth.CHECKED),
    **dict.fromkeys(("layout", "vtables", "instances", "llvm-ir", "asm"), Depth.CHECKED),
    "queries": Depth.WATCHED,
}
# The values of rustc's `-Z unpretty`.
_UNPRETTY = {
    "expanded": "expanded", "ast-tree": "ast", "hir": "hir", "hir-tree": "hir-tree",
    "thir-tree": "thir", "mir": "mir",
}  # fmt: skip


def add_commands(commands: Any) -> None:
    """`commands` is what `ArgumentParser.add_subparsers` returns."""
    show: ArgumentParser = commands.add_parser(
        "show",
        help="print one stage of the compilation",
        usage="%(prog)s STAGE FILE [OPTIONS]",
        conflict_handler="resolve",
        allow_abbrev=False,
    )
    show.add_argument("stage", choices=STAGE_DEPTHS, metavar="STAGE", help=", ".join(STAGE_DEPTHS))
    explore: ArgumentParser = commands.add_parser(
        "explore",
        help="write a page that links every stage to the source",
        usage="%(prog)s FILE -o PAGE.html [OPTIONS]",
        allow_abbrev=False,
    )
    for command, action in ((show, show_stage), (explore, write_page)):
        command.add_argument("input", metavar="FILE", help="the crate's root file; - is stdin")
        add_compiler_flags(command, default_edition="2024")
        command.set_defaults(action=action)
    add_show_flags(show)
    show.set_defaults(json=[])  # rustc's flag of that name, which this one replaces


def add_show_flags(show: ArgumentParser) -> None:
    add = show.add_argument_group("what to show").add_argument
    add("--item", metavar="PATH", help="only this item, which may be the library's")
    add("--goal", metavar="GOAL", help="for proof: a bound, such as 'Vec<u8>: Send'")
    add("--final", action="store_true", help="for mir: after drops are elaborated")
    add("--graphviz", action="store_true", help="for mir: as a graph for `dot`")
    add("--json", dest="as_json", action="store_true", help="for tools rather than people")


def open_subject(
    job: Job, sink: DiagnosticSink, depth: Depth = Depth.CHECKED, may_fork: bool = False
) -> Subject:
    """The library is set up, if `depth` needs it. The caller closes `subject.db`."""
    from limonite.driver.pipeline import check_crate
    from limonite.driver.session import open_session
    from limonite.show.subject import Subject
    from limonite.syntax.lexer import tokenize
    from limonite.syntax.parser import ParseContext, parse_file

    edition = job.options.edition
    sink.allows_guesses = True
    subject = Subject(open_session(job.options, sink, _needs_library(job, depth)), [job.source])

    def keep(expanded: ExpandedCrate) -> None:
        subject.expanded = expanded

    with suppress(FatalError):
        if depth is Depth.LEXED:
            tokenize(job.source, edition, sink)
        elif depth is Depth.PARSED:
            parse_file(ParseContext(sink, edition), job.source)
        else:
            is_unobserved = may_fork and depth is Depth.CHECKED and not job.log
            check_crate(subject.db, job, keep, depth is Depth.LOWERED, is_unobserved)
    subject.is_checked = depth >= Depth.CHECKED and subject.is_lowered
    return subject


def _needs_library(job: Job, depth: Depth) -> bool:
    return job.needs_library and depth >= Depth.LOWERED


def show_stage(arguments: Namespace, sink: LevelledSink) -> int:
    stage = arguments.stage
    for flag, is_given, its_stage in (
        ("--goal", arguments.goal is not None, "proof"),
        ("--final", arguments.final, "mir"),
        ("--graphviz", arguments.graphviz, "mir"),
    ):
        if is_given and stage != its_stage:
            raise UsageError(f"`{flag}` is for `limonite show {its_stage}`")
    if stage == "proof" and arguments.goal is None:
        raise UsageError("`limonite show proof` needs a goal, such as --goal 'Vec<u8>: Send'")
    if arguments.graphviz and arguments.as_json:
        raise UsageError("`--graphviz` and `--json` are different formats; give one of them")

    def describe(subject: Subject) -> str:
        from limonite.show import bodies, entries, stages

        subject.final, subject.goal_text = arguments.final, arguments.goal
        subject = stages.focus(subject, stage, arguments.item)
        if arguments.graphviz:
            return bodies.graphviz(subject)
        found = stages.entries_of(subject, stage)
        if arguments.as_json:
            return entries.as_json(stage, found, subject.db.local_crate)
        if not found and not sink.error_count:
            message = f"`{arguments.item or arguments.input}` has nothing to show at this stage"
            sink.reporter.write(Diagnostic(Level.NOTE, None, None, message))
        return entries.as_text(found)

    depth = max(STAGE_DEPTHS[stage], Depth.LEXED if arguments.item is None else Depth.LOWERED)
    _write(_job(arguments, sink), depth, arguments.output, sink, describe)
    return 0


def unpretty(form: str, job: Job, output: str | None, sink: LevelledSink) -> int:
    """rustc's `-Z unpretty=FORM`."""
    if form not in _UNPRETTY:
        raise UsageError(f"`-Z unpretty` takes {', '.join(_UNPRETTY)}, not `{form}`")
    stage = _UNPRETTY[form]

    def describe(subject: Subject) -> str:
        from limonite.show import bodies, entries, stages

        if stage != "mir":
            return entries.as_text(stages.entries_of(subject, stage))
        subject.final = True
        return bodies.rustc_text(subject)

    _write(job, STAGE_DEPTHS[stage], output, sink, describe)
    return 0


def write_page(arguments: Namespace, sink: LevelledSink) -> int:
    if arguments.output is None:
        raise UsageError("`limonite explore` needs `-o PAGE.html`")

    def describe(subject: Subject) -> str:
        from limonite.show.page.build import page_text

        return page_text(subject)

    _write(_job(arguments, sink), Depth.CHECKED, arguments.output, sink, describe)
    return 0


def _job(arguments: Namespace, sink: LevelledSink) -> Job:
    if arguments.emit or arguments.out_dir is not None:
        raise UsageError("`--out-dir` and `--emit` are for `limonite build`")
    return make_job(arguments, read_root(arguments.input), sink)


def _write(
    job: Job,
    depth: Depth,
    output: str | None,
    sink: LevelledSink,
    describe: Callable[[Subject], str],
) -> None:
    path = None if output is None or output == "-" else Path(output)
    outputs = {} if path is None else {Emit.LINK: path}
    check_outputs(outputs, job.source.path)
    if _needs_library(job, depth):
        require_supported_platform()
        set_up_library(sink.reporter)
    sink.reporter.local_crate = crate_id(job.options.crate_name, job.options.metadata)

    def work() -> str:
        from limonite.expand.files import Inputs
        from limonite.show.subject import NotShown

        subject = open_subject(job, sink, depth, may_fork=True)
        try:
            spare_inputs(outputs.values(), subject.db.state(Inputs).paths())
            return describe(subject)
        except NotShown as reason:
            raise UsageError(f"{reason}") from reason
        finally:
            subject.db.close()

    data = on_big_stack(work).encode(errors="surrogateescape")
    if path is None:
        sys.stdout.buffer.write(data)
    else:
        path.write_bytes(data)
