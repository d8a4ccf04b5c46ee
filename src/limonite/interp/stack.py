"""The stack of Rust calls, read from the stack of the Python functions that they run as.

Invariant: a translated function has its `SourceMap` among its globals, so a running program spends
nothing on knowing where it is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from traceback import walk_tb
from types import FrameType

from msgspec import Struct

from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.ty.instance import Instance

SOURCE_MAP = "source_map"

Site = mir.Statement | mir.Terminator | mir.LocalDecl  # the last, while an argument is received
Stack = list[tuple[Instance, Span]]  # innermost first


class SourceMap(Struct, frozen=True):
    instance: Instance
    # By line, from 1. None where the call goes on in another Python function, which stands for it.
    sites: list[Site | None]


def _calls(lines: Iterable[tuple[FrameType, int]]) -> Iterator[tuple[Instance, Site]]:
    for frame, line in lines:
        source = frame.f_globals.get(SOURCE_MAP)
        if type(source) is SourceMap and (site := source.sites[line - 1]) is not None:
            yield source.instance, site


def _outwards(frame: FrameType | None) -> Iterator[tuple[FrameType, int]]:
    while frame is not None:
        yield frame, frame.f_lineno
        frame = frame.f_back


def calls_around(frame: FrameType | None) -> Iterator[tuple[Instance, Site]]:
    """Innermost first."""
    return _calls(_outwards(frame))


def around(frame: FrameType | None) -> Stack:
    return [(instance, site.span) for instance, site in calls_around(frame)]


def left_by(exception: BaseException) -> Stack:
    calls = _calls(walk_tb(exception.__traceback__))
    return [(instance, site.span) for instance, site in calls][::-1]
