"""The Python API: open a crate, ask about it, build it and run it.

Invariant: only records, strings and the classes here cross this boundary, and only `Error`s are
raised across it. Each call runs the compiler on a thread with a deep stack, one at a time, and puts
the host's recursion limit back afterwards. The garbage collector is never touched.
"""

from __future__ import annotations

import io
import os
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.diagnostics import FatalError, Level
from limonite.base.ids import DefId, DefKind
from limonite.base.source import SourceFile
from limonite.driver.actions import set_up_library
from limonite.driver.crate_root import read_root
from limonite.driver.flags import FlagParser, UsageError, add_compiler_flags
from limonite.driver.host import SetupError, require_linker, require_supported_platform
from limonite.driver.inspection import open_subject, stage_text
from limonite.driver.job import Emit
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.make_job import make_job
from limonite.driver.outputs import check_outputs
from limonite.driver.process import on_big_stack
from limonite.hir import queries as hir_queries
from limonite.query.engine import def_span
from limonite.report.reporter import Reporter
from limonite.report.text import render_human
from limonite.resolve.names import describe
from limonite.show import bodies, borrows, layouts, records
from limonite.show.entries import locate
from limonite.show.stages import STAGES
from limonite.show.subject import NotShown, Subject, find_items, read_type, readable_path
from limonite.ty import queries
from limonite.ty.fold import erase_regions

T = TypeVar("T")

_ONE_AT_A_TIME = threading.RLock()  # the recursion limit belongs to the whole process
_UNNAMED = (DefKind.ANON_CONST, DefKind.OPAQUE_TYPE, DefKind.FOREIGN_MOD, DefKind.IMPL)
_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_DATA_TYPES = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION, DefKind.TYPE_ALIAS)
_VALUES = (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.STATIC)


class Error(Exception):
    """A request could not be met. The base of everything that this API raises."""


class CompileError(Error):
    """The request needs code that compiles. `diagnostics` holds the errors."""

    def __init__(self, diagnostics: Sequence[records.Diagnostic]) -> None:
        super().__init__("".join([each.rendered for each in diagnostics]).rstrip())
        self.diagnostics = list(diagnostics)


class Output(Struct, frozen=True):
    """How a program ended. `status` is negative if a signal ended it."""

    status: int
    stdout: bytes
    stderr: bytes


def _compiling(work: Callable[[], T]) -> T:
    with _ONE_AT_A_TIME:
        limit = sys.getrecursionlimit()
        try:
            return on_big_stack(work)
        except Error:
            raise
        except (UsageError, SetupError, NotShown, OSError, sqlite3.Error) as failure:
            raise Error(f"{failure}") from failure
        except Exception as failure:
            raise Error(f"internal compiler error: {failure!r}") from failure
        finally:
            sys.setrecursionlimit(limit)


def open_file(
    path: str | os.PathLike[str], *, edition: int = 2024, flags: Sequence[str] = ()
) -> Crate:
    """Checks the crate whose root is `path`. `flags` are those of `limonite check`.

    Errors in the code do not raise: they are in `Crate.diagnostics`.
    """
    return Crate(_compiling(lambda: _open(read_root(os.fspath(path)), edition, flags)))


def open_source(text: str, *, edition: int = 2024, flags: Sequence[str] = ()) -> Crate:
    """As `open_file`, for a crate's text. Messages call its file `main.rs`."""
    source = SourceFile("main.rs", "", text.removeprefix("\ufeff").replace("\r\n", "\n"))
    return Crate(_compiling(lambda: _open(source, edition, flags)))


def _open(source: SourceFile, edition: int, flags: Sequence[str]) -> Subject:
    parser = FlagParser(prog="limonite check", add_help=False, allow_abbrev=False)
    add_compiler_flags(parser, default_edition="2024")
    arguments = parser.parse_args(["--edition", f"{edition}", *flags])
    sink = LevelledSink(Reporter(io.StringIO()))
    sink.set_levels(arguments.lints, arguments.cap_lints)
    job = make_job(arguments, source, sink)
    require_supported_platform()
    if job.needs_library:
        set_up_library(sink.reporter)
    return open_subject(job, sink)


class Crate:
    """One compilation. Get it from `open_file` or `open_source`; close it, or use `with`."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._db = subject.db
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<limonite.Crate {self._subject.source.name}>"

    def close(self) -> None:
        """Saves what was learnt about the standard library to the cache, and releases it."""
        self._is_closed = True
        _compiling(self._db.close)

    def _ask(self, work: Callable[[], T]) -> T:
        def guarded() -> T:
            try:
                return work()
            except FatalError:
                raise self._failure() from None

        if self._is_closed:
            raise Error("the crate is closed")
        return _compiling(guarded)

    def _failure(self) -> CompileError:
        return CompileError([each for each in self.diagnostics if each.level == Level.ERROR])

    def _require_ok(self) -> None:
        if not self.ok:
            raise self._failure()

    @property
    def ok(self) -> bool:
        """Whether the crate has no errors."""
        return not self._db.sink.error_count

    @property
    def diagnostics(self) -> list[records.Diagnostic]:
        crate = self._db.local_crate
        return [
            records.Diagnostic(
                each.level.value,
                each.code,
                each.message,
                locate(each.span, crate),
                render_human(each, crate, False),
            )
            for each in self._db.sink.diagnostics
        ]

    def items(self) -> list[Item]:
        """The crate's named items, with those of its impls and traits, in source order."""
        listed = self._ask(self._subject.items)
        return [Item(self, each) for each in listed if each.kind not in _UNNAMED and each.parent]

    def item(self, path: str) -> Item:
        """Such as `main`, `Stack::push` or `std::vec::Vec::push`."""
        found = self._ask(lambda: find_items(self._subject, path))
        if len(found) > 1:
            paths = ", ".join([f"`{Item(self, each).path}`" for each in found])
            raise Error(f"`{path}` could be any of {paths}")
        return Item(self, found[0])

    def layout(self, type: str) -> records.Layout:
        """Of a type as the crate's root would write it, such as `Option<Box<u8>>`."""
        return self._ask(lambda: layouts.layout_record(self._db, read_type(self._subject, type)))

    def vtables(self) -> list[records.Vtable]:
        """One for each type that the crate's code turns into a trait object."""
        found = self._ask(lambda: layouts.vtable_records(self._subject))
        self._require_ok()
        return [record for record, _ in found]

    def show(self, stage: str, item: str | None = None, *, goal: str | None = None) -> str:
        """What `limonite show` prints."""
        if stage not in STAGES:
            raise Error(f"there is no stage `{stage}`; there are {', '.join(STAGES)}")

        def text() -> str:
            chosen = () if item is None else find_items(self._subject, item)
            return stage_text(stage, replace(self._subject, chosen=chosen, goal_text=goal))

        return self._ask(text)

    def build(self, output: str | os.PathLike[str]) -> None:
        """Writes the program to the file `output`."""

        def link() -> None:
            from limonite.codegen.api import write_outputs  # loads LLVM

            if self._db.options.crate_type != "bin" or self._db.options.makes_crate_file:
                raise Error("only a program can be built here; use `limonite build` for a library")
            require_linker(self._db.options.linker)
            check_outputs({Emit.LINK: Path(output)}, self._subject.source.path)
            write_outputs(self._db, {Emit.LINK.value: Path(output)})

        self._require_ok()
        self._ask(link)
        self._require_ok()

    def run(self, args: Sequence[str] = (), stdin: bytes = b"") -> Output:
        """Builds the program, runs it to its end, and gives what it printed."""
        with TemporaryDirectory(prefix="limonite-") as folder:
            program = Path(folder, self._db.options.crate_name)
            self.build(program)
            ended = subprocess.run([program, *args], input=stdin, capture_output=True)
        return Output(ended.returncode, ended.stdout, ended.stderr)


class Item:
    """A function, type, trait, constant, static or module, of the crate or of one that it uses."""

    def __init__(self, crate: Crate, definition: DefId) -> None:
        self._crate = crate
        self._db = crate._db
        self._definition = definition

    def __repr__(self) -> str:
        return f"<limonite.Item: {self.kind} {self._definition}>"

    @property
    def path(self) -> str:
        """Such as `shapes::area` or `<Square as Shape>::area`."""
        return self._crate._ask(lambda: readable_path(self._db, self._definition))

    @property
    def kind(self) -> str:
        """Such as "function", "associated function", "struct", "enum", "trait" or "constant"."""
        return describe(self._definition)

    @property
    def is_public(self) -> bool:
        """Whether it is `pub`, or belongs to an impl of a trait."""
        return self._crate._ask(lambda: hir_queries.visibility(self._db, self._definition)) is None

    @property
    def location(self) -> records.Location | None:
        return self._crate._ask(
            lambda: locate(def_span(self._db, self._definition), self._definition.crate)
        )

    @property
    def type(self) -> str | None:
        """A function's signature, a constant's or static's type, or what a type's name means."""
        db, definition = self._db, self._definition
        if definition.kind in _FUNCTIONS:
            return self._crate._ask(lambda: f"{queries.fn_sig(db, definition)}")
        if definition.kind in (*_DATA_TYPES, *_VALUES):
            return self._crate._ask(lambda: f"{queries.type_of(db, definition)}")
        return None

    @property
    def has_body(self) -> bool:
        """Whether it has code, and so MIR and loans."""
        return self._crate._ask(lambda: hir_queries.has_body(self._db, self._definition))

    def layout(self) -> records.Layout:
        """Of a struct, enum, union or alias. For a generic one, use `Crate.layout`."""
        db, definition = self._db, self._definition
        if definition.kind not in _DATA_TYPES:
            raise Error(f"`{self.path}` is not a type")
        return self._crate._ask(
            lambda: layouts.layout_record(db, erase_regions(queries.type_of(db, definition)))
        )

    def mir(self, *, final: bool = False) -> records.Mir:
        """As it is built; or with `final`, once drops are elaborated."""
        db = self._db
        body = self._of_body(lambda: bodies.body_of(db, self._definition, final))
        return self._crate._ask(lambda: bodies.mir_record(db, body))

    def loans(self) -> list[records.Loan]:
        checker = self._of_body(lambda: borrows.checker_for(self._db, self._definition))
        return [record for _, _, record in self._crate._ask(lambda: borrows.loan_records(checker))]

    def _of_body(self, work: Callable[[], T | None]) -> T:
        if not self.has_body:
            raise Error(f"`{self.path}` has no body")
        found = self._crate._ask(work)
        if found is None:
            raise self._crate._failure()
        return found
