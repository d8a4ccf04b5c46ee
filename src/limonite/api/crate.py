"""Opening a crate, asking about it as a whole, and running it."""

from __future__ import annotations

import io
import os
import subprocess
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from limonite.api.boundary import Error, compiling
from limonite.api.item import KINDS, Item
from limonite.api.modules import as_words
from limonite.api.session import Session
from limonite.api.step import Step, hook_for
from limonite.base.ids import DefId
from limonite.base.scratch import scratch_folder
from limonite.base.source import SourceFile
from limonite.driver.actions import set_up_library
from limonite.driver.commands.inspection import open_subject
from limonite.driver.commands.interpret import settings_from, split_flags
from limonite.driver.host import require_linker, require_supported_platform
from limonite.driver.job import Emit
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.crate_root import read_root
from limonite.driver.options.flags import FlagParser, add_compiler_flags
from limonite.driver.options.make_job import make_job
from limonite.driver.outputs import check_outputs, spare_inputs
from limonite.expand.files import Inputs
from limonite.hir.queries import body_owner
from limonite.report.reporter import Reporter
from limonite.show import layouts, records, running, stages, vtables
from limonite.show.entries import as_text
from limonite.show.finding import find_items
from limonite.show.probes import read_type


def open_file(
    path: str | os.PathLike[str], *, edition: int = 2024, flags: Sequence[str] = ()
) -> Crate:
    """Checks the crate whose root is `path`. `flags` are those of `limonite check`.

    Errors in the code do not raise: they are in `Crate.diagnostics`.
    """
    name = os.fspath(path)
    # To the commands, `-` is standard input.
    return compiling(lambda: _open(read_root("./-" if name == "-" else name), edition, flags))


def open_source(text: str, *, edition: int = 2024, flags: Sequence[str] = ()) -> Crate:
    """As `open_file`, for a crate's text. Messages call its file `main.rs`."""
    source = SourceFile("main.rs", "", text.removeprefix("\ufeff").replace("\r\n", "\n"))
    return compiling(
        lambda: _open(source, edition, ["--crate-name=main", *as_words(flags, "flags")])
    )


def _open(source: SourceFile, edition: int, flags: Sequence[str]) -> Crate:
    parser = FlagParser(prog="limonite check", add_help=False, allow_abbrev=False)
    add_compiler_flags(parser, default_edition="2024")
    arguments = parser.parse_args(["--edition", f"{edition}", *as_words(flags, "flags")])
    if arguments.emit or arguments.output is not None or arguments.out_dir is not None:
        raise Error("`-o`, `--out-dir` and `--emit` have no meaning here; see `Crate.build`")
    sink = LevelledSink(Reporter(io.StringIO()))
    sink.set_levels(arguments.lints, arguments.cap_lints)
    job = make_job(arguments, source, sink)
    require_supported_platform()
    if job.needs_library:
        set_up_library(sink.reporter)
    subject = open_subject(job, sink)
    subject.db.flush()
    return Crate(Session(subject))


class Crate:
    """One compilation. Get it from `open_file` or `open_source`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._subject = session.subject
        self._db = session.db

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<limonite.Crate {self._subject.files[0].name}{'' if self.ok else ', with errors'}>"

    def _repr_html_(self) -> str:
        text = "\n\n".join([repr(self), *[f"{each}" for each in self.diagnostics]])
        return records.as_html(text)

    def close(self) -> None:
        """Releases the cache's files now, rather than when the crate is collected."""
        self._session.close()

    @property
    def ok(self) -> bool:
        """Whether the crate has no errors."""
        return self._subject.is_sound

    @property
    def diagnostics(self) -> list[records.Diagnostic]:
        """The errors and warnings so far. A few errors appear only when code is built."""
        return compiling(self._session.diagnostics)

    def items(self) -> list[Item]:
        """All that the crate defines, each before its members and closures."""

        def listed() -> list[Item]:
            bodies: dict[DefId, list[DefId]] = defaultdict(list)
            for each in self._subject.bodies():
                bodies[body_owner(each)].append(each)
            found = [each for item in self._subject.items() for each in bodies.get(item, [item])]
            return [
                Item(self._session, each) for each in found if each.kind in KINDS and each.parent
            ]

        return self._session.ask(listed)

    def item(self, path: str) -> Item:
        """Such as `main`, `Stack::push` or `std::vec::Vec::push`."""

        def only() -> Item:
            if not self._subject.is_lowered:
                raise self._session.failure()
            found = [Item(self._session, each) for each in find_items(self._subject, path)]
            found = [each for each in found if each._definition.kind in KINDS]
            found = [each for each in found if each.kind != "module"] or found  # as `fn f`, `mod f`
            if not found:
                raise Error(f"there is no item `{path}`")
            if len(found) > 1:
                paths = " or ".join([f"`{each.path}`" for each in found])
                raise Error(f"`{path}` could be {paths}")
            return found[0]

        return self._session.ask(only)

    def layout(self, type: str) -> records.Layout:
        """Of a type as the crate's root would write it, such as `Option<Box<u8>>`."""
        return self._session.ask(
            lambda: layouts.layout_record(self._db, read_type(self._subject, type))
        )

    def vtables(self) -> list[records.Vtable]:
        """One for each type and trait of which the crate's code makes a trait object."""
        return self._session.ask(lambda: vtables.vtable_records(self._subject))

    def show(self, stage: str, item: str | None = None, *, goal: str | None = None) -> str:
        """What `limonite show` prints."""
        if stage not in stages.STAGES:
            raise Error(f"there is no stage `{stage}`; there are {', '.join(stages.STAGES)}")
        if (goal is None) == (stage == "proof"):
            raise Error("the stage `proof`, and no other, takes a `goal`")

        def text() -> str:
            subject = stages.focus(replace(self._subject, goal_text=goal), stage, item)
            return as_text(stages.entries_of(subject, stage))

        return self._session.ask(text)

    def build(self, output: str | os.PathLike[str]) -> None:
        """Writes the program to the file `output`."""

        def link() -> None:
            from limonite.codegen.api import write_outputs  # loads LLVM

            self._session.require_sound()
            if self._db.options.makes_crate_file:
                raise Error("only a program can be built here; use `limonite build` for a library")
            require_linker(self._db.options.linker)
            check_outputs({Emit.LINK: Path(output)}, self._subject.files[0].path)
            spare_inputs([Path(output)], self._db.state(Inputs).paths())
            write_outputs(self._db, {Emit.LINK.value: Path(output)})
            self._session.require_sound()

        self._session.ask(link)

    def run(self, args: Sequence[str] = (), *, stdin: bytes = b"") -> records.Outcome:
        """Builds the program, runs it to its end, and gives what it printed."""
        arguments = as_words(args, "args")
        with scratch_folder() as folder:
            program = folder / self._db.options.crate_name
            self.build(program)
            try:
                ended = subprocess.run([program, *arguments], input=stdin, capture_output=True)
            except (OSError, ValueError) as failure:
                raise Error(f"cannot start the program: {failure}") from failure
        return records.Outcome(ended.returncode, ended.stdout, ended.stderr)

    def interpret(
        self,
        args: Sequence[str] = (),
        *,
        stdin: bytes = b"",
        flags: Sequence[str] = (),
        on_step: Callable[[Step], object] | None = None,
    ) -> records.Outcome:
        """Runs the program as `limonite interpret` does. `flags` are its `-Zmiri-` flags.

        `on_step` is called before each statement of the program's own code. If it raises, the run
        ends and the exception comes out here.
        """
        others, miri_flags = split_flags(as_words(flags, "flags"))
        if others:
            raise Error(f"`interpret` takes only `-Zmiri-` flags, not `{others[0]}`")
        arguments = [self._subject.files[0].name, *as_words(args, "args")]

        def run() -> records.Outcome:
            self._session.require_sound()
            hook = on_step and hook_for(self._db, on_step)
            outcome = running.run_captured(
                self._db, settings_from(miri_flags, arguments), stdin, hook
            )
            self._session.require_sound()
            return running.outcome_record(outcome, self._db.local_crate)

        return self._session.ask(run)
