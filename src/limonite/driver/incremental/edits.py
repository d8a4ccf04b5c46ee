"""Finding, from their text alone, how a crate's files differ from a snapshot's.

Invariant: outside the bodies that are listed, the two texts have the same tokens, and every line
or column that went into the crate is the same.
"""

from __future__ import annotations

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.moves import Ends, MovedFile
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.driver.incremental.snapshot import Function, Outline, Snapshot, Source
from limonite.syntax.lexer import tokenize
from limonite.syntax.tokens import Group

# Each build redoes all that differs from the snapshot. Past this share, a new snapshot pays.
_MOST_EDITED = 1 / 16
_OUTSIDE = "something has changed outside the bodies of plain functions"


class Unpatchable(Exception):
    """The whole crate must be read again. The text says why."""


class Edit(Struct, frozen=True):
    function: Function  # with its present offsets
    body: Group


class Edits:
    """Making one raises `Unpatchable`."""

    def __init__(self, snapshot: Snapshot, files: list[SourceFile], edition: int) -> None:
        self.files = [MovedFile(file, []) for file in files]  # by number
        self.bodies: list[Edit] = []
        by_file = {}
        for number, (source, key) in enumerate(zip(snapshot.sources, snapshot.reads.keys)):
            if (file := files[number]).key != key:
                ends, edited = _compare(source, file.text)
                moved = self.files[number] = MovedFile(file, ends)
                edited |= _with_moved_positions(source, moved, edited)
                by_file[file] = [
                    _moved(each, moved) for each in source.functions if each.key in edited
                ]
        self.outline = Outline(by_file)
        sizes = sorted([each.end - each.body_start for found in by_file.values() for each in found])
        if sum(sizes[:-1]) > _MOST_EDITED * sum([len(file.text) for file in files]):
            raise Unpatchable("many functions have changed")
        for file, functions in by_file.items():
            self.bodies += [Edit(each, _tokens(file, each, edition)) for each in functions]


def _compare(source: Source, text: str) -> tuple[list[Ends], set[str]]:
    """Where each body that differs ends, and the keys of their functions."""
    earlier, functions = source.text, source.functions
    gap_starts = [0, *[each.end for each in functions]]
    gap_ends = [*[each.body_start for each in functions], len(earlier)]
    gaps = [earlier[start:end] for start, end in zip(gap_starts, gap_ends)]
    ends, edited, at = [], set(), 0
    for function, before, after in zip(functions, gaps, gaps[1:]):
        if not text.startswith(before, at):
            raise Unpatchable(_OUTSIDE)
        at += len(before)
        if text.startswith(earlier[function.body_start : function.end], at):
            at += function.end - function.body_start
            continue
        # This is a guess, which `_tokens` checks.
        find = text.rfind if function is functions[-1] else text.find
        if not (at := find("}" + after, at) + 1):
            raise Unpatchable(_OUTSIDE)
        ends.append((function.end, at))
        edited.add(function.key)
    if text[at:] != gaps[-1]:
        raise Unpatchable(_OUTSIDE)
    return ends, edited


def _with_moved_positions(source: Source, moved: MovedFile, edited: set[str]) -> set[str]:
    """The functions in which a macro such as `line!` would now give something else."""
    earlier = SourceFile("", "", source.text)
    outline, found = Outline({earlier: source.functions}), set()
    for offset in source.positions:
        function = outline.body_at(Span(earlier, offset, offset))
        if function is not None and function.key in edited:
            continue
        if earlier.position(offset) != moved.file.position(moved.present(offset)):
            if function is None:
                raise Unpatchable("a line number that is part of an item has changed")
            found.add(function.key)
    return found


def _moved(function: Function, moved: MovedFile) -> Function:
    start, body_start, end = map(moved.present, (function.start, function.body_start, function.end))
    return replace(function, start=start, body_start=body_start, end=end)


def _tokens(file: SourceFile, function: Function, edition: int) -> Group:
    sink, trees = DiagnosticSink(), []
    with suppress(FatalError):
        trees = tokenize(file, edition, sink, start=function.body_start, stop=function.end)
    match trees:
        case [Group(text="{") as body] if not sink.diagnostics:
            if (body.span.lo, body.span.hi) == (function.body_start, function.end):
                return body
    raise Unpatchable("the end of a body cannot be found")
