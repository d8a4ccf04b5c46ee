"""`limonite show` and `limonite explore`: compiling a crate in order to look at it.

Invariant: what can be shown is shown even when the crate has errors, which are reported as usual.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.ids import crate_id
from limonite.driver.actions import set_up_library
from limonite.driver.crate_root import read_root
from limonite.driver.flags import UsageError, add_compiler_flags
from limonite.driver.host import require_supported_platform
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.make_job import make_job
from limonite.driver.outputs import check_outputs
from limonite.driver.process import on_big_stack

if TYPE_CHECKING:
    from limonite.show.subject import Subject

# The keys of `show.stages.STAGES`, which is too slow to import for a command's help.
STAGE_NAMES = (
    "tokens", "token-trees", "ast", "expanded", "names", "hir", "hir-tree", "types", "proof",
    "thir", "mir", "borrows", "drops", "layout", "vtables", "instances", "llvm-ir", "asm",
    "queries",
)  # fmt: skip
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
    show.add_argument("stage", choices=STAGE_NAMES, metavar="STAGE", help=", ".join(STAGE_NAMES))
    explore: ArgumentParser = commands.add_parser(
        "explore",
        help="write a page that links every stage to the source",
        usage="%(prog)s FILE -o PAGE.html [OPTIONS]",
        allow_abbrev=False,
    )
    for command, action in ((show, _show), (explore, _explore)):
        command.add_argument("input", metavar="FILE", help="the crate's root file; - is stdin")
        add_compiler_flags(command, default_edition="2024")
        command.set_defaults(action=action)
    add = show.add_argument_group("what to show").add_argument
    add("--item", metavar="PATH", help="only this item, which may be the library's")
    add("--type", dest="type_text", metavar="TYPE", help="for layout: any type, such as Option<u8>")
    add("--goal", metavar="GOAL", help="for proof: a bound, such as 'Vec<u8>: Send'")
    add("--final", action="store_true", help="for mir: after drops are elaborated")
    add("--graphviz", action="store_true", help="for mir: as a graph for `dot`")
    add("--json", dest="as_json", action="store_true", help="for tools rather than people")


def open_subject(job: Job, sink: DiagnosticSink) -> Subject:
    """Checks the crate as far as it can. The library is set up; the caller closes `subject.db`."""
    from limonite.driver.pipeline import check_crate
    from limonite.driver.session import open_session
    from limonite.show.subject import Subject

    subject = Subject(open_session(job.options, sink, job.needs_library), job.source, None)
    with suppress(FatalError):
        check_crate(subject.db, job, lambda expanded: setattr(subject, "expanded", expanded))
    return subject


def inspect(job: Job, sink: LevelledSink, describe: Callable[[Subject], str]) -> str:
    require_supported_platform()
    if job.needs_library:
        set_up_library(sink.reporter)
    sink.reporter.local_crate = crate_id(job.options.crate_name, job.options.metadata)
    from limonite.show.subject import NotShown

    def work() -> str:
        subject = open_subject(job, sink)
        try:
            return describe(subject)
        except NotShown as reason:
            raise UsageError(f"{reason}") from reason
        finally:
            subject.db.close()

    return on_big_stack(work)


def stage_text(stage: str, subject: Subject) -> str:
    from limonite.show.entries import as_text
    from limonite.show.stages import STAGES

    return as_text(STAGES[stage](subject))


def _show(arguments: Namespace, sink: LevelledSink) -> int:
    stage = arguments.stage
    for flag, value, its_stage in (
        ("--type", arguments.type_text, "layout"),
        ("--goal", arguments.goal, "proof"),
        ("--final", arguments.final, "mir"),
        ("--graphviz", arguments.graphviz, "mir"),
    ):
        if value and stage != its_stage:
            raise UsageError(f"`{flag}` is for `limonite show {its_stage}`")

    def describe(subject: Subject) -> str:
        from limonite.show import bodies, entries, stages
        from limonite.show.subject import find_items

        subject.chosen = () if arguments.item is None else find_items(subject, arguments.item)
        subject.final = arguments.final
        subject.type_text, subject.goal_text = arguments.type_text, arguments.goal
        if arguments.graphviz:
            return bodies.graphviz(subject)
        if arguments.as_json:
            return entries.as_json(stage, stages.STAGES[stage](subject), subject.db.local_crate)
        return stage_text(stage, subject)

    _write(_job(arguments, sink), arguments.output, sink, describe)
    return 0


def unpretty(form: str, job: Job, output: str | None, sink: LevelledSink) -> int:
    """rustc's `-Z unpretty=FORM`."""
    if form not in _UNPRETTY:
        raise UsageError(f"`-Z unpretty` takes {', '.join(_UNPRETTY)}, not `{form}`")
    _write(job, output, sink, lambda subject: stage_text(_UNPRETTY[form], subject))
    return 0


def _explore(arguments: Namespace, sink: LevelledSink) -> int:
    if arguments.output is None:
        raise UsageError("`limonite explore` needs `-o PAGE.html`")

    def describe(subject: Subject) -> str:
        from limonite.show.page import write_page

        return write_page(subject)

    _write(_job(arguments, sink), arguments.output, sink, describe)
    return 0


def _job(arguments: Namespace, sink: LevelledSink) -> Job:
    if arguments.emit or arguments.out_dir is not None:
        raise UsageError("`--out-dir` and `--emit` are for `limonite build`")
    return make_job(arguments, read_root(arguments.input), sink)


def _write(
    job: Job, output: str | None, sink: LevelledSink, describe: Callable[[Subject], str]
) -> None:
    if output in (None, "-"):
        sys.stdout.buffer.write(inspect(job, sink, describe).encode())
        return
    assert output is not None
    check_outputs({Emit.LINK: Path(output)}, job.source.path)
    Path(output).write_text(inspect(job, sink, describe), encoding="utf-8")
