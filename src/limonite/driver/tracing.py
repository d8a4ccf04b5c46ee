"""`LIMONITE_LOG`: printing the calls that a part of the compiler makes, with their results.

Invariant: it watches from outside, through Python's profiling hook, so no stage holds a logging
statement and tracing costs nothing while it is off. It asks no query, and so changes nothing.
"""

from __future__ import annotations

import sys
from dis import opname
from enum import Enum
from inspect import CO_GENERATOR
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from limonite.base.ids import DefId
from limonite.base.span import Ident, Span
from limonite.driver.options.flags import UsageError
from limonite.report.origin import has_text
from limonite.show.locations import excerpt, position
from limonite.ty.term import Term

_OFF, _INFO, _DEBUG, _TRACE = range(4)
_LEVELS = {"off": _OFF, "info": _INFO, "debug": _DEBUG, "trace": _TRACE}
_PACKAGE = Path(__file__).parent.parent
_RELAYS = "query"  # a query is called by whoever asked it
_MOST_ELEMENTS = 6
_LONGEST_VALUE = 200
_DEEPEST_INDENT = 40


def read_filter(text: str) -> dict[str, int]:
    """`typeck=debug,traits.select=trace`, as the level of each package or module."""
    levels = {}
    for directive in filter(None, [each.strip() for each in text.split(",")]):
        target, _, level = directive.replace("::", ".").partition("=")
        path = _PACKAGE.joinpath(*target.split("."))
        is_part = all([each.isidentifier() for each in target.split(".")])
        if not is_part or not (path.is_dir() or path.with_suffix(".py").is_file()):
            raise UsageError(f"LIMONITE_LOG takes a stage, such as `typeck=debug`, not `{target}`")
        if level and level not in _LEVELS:
            raise UsageError(f"the levels of LIMONITE_LOG are {', '.join(_LEVELS)}, not `{level}`")
        levels[target] = _LEVELS[level or "debug"]
    return levels


def trace_this_thread(levels: dict[str, int]) -> None:
    sys.setprofile(_Tracer(levels).hear)


class _Tracer:
    def __init__(self, levels: dict[str, int]) -> None:
        self._levels = levels
        self._targets: dict[CodeType, str | None] = {}
        self._calls: list[FrameType] = []  # those that were printed and have not returned
        self._waiting: str | None = None  # the last call, until it returns or makes another

    def hear(self, frame: FrameType, event: str, result: Any) -> None:
        if event == "call" and self._is_wanted(frame):
            self._flush()
            self._calls.append(frame)
            self._waiting = _call_text(frame)
        elif event == "return" and self._calls and self._calls[-1] is frame:
            has_returned = opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
            if value := _brief(result) if has_returned else "(an exception)":
                self._waiting = f"{self._waiting} → {value}" if self._waiting else f"→ {value}"
            self._flush()
            self._calls.pop()

    def _flush(self) -> None:
        if self._waiting is not None:
            indent = "  " * min(len(self._calls) - 1, _DEEPEST_INDENT)
            print(indent + self._waiting, file=sys.stderr)
            self._waiting = None

    def _is_wanted(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code not in self._targets:
            self._targets[code] = self._target_of(frame)
        if (target := self._targets[code]) is None:
            return False
        level = self._levels[target]
        if level == _TRACE or (level == _DEBUG and _is_a_rule(code)):
            return True
        caller = frame.f_back
        while caller is not None and _is_within(_module_of(caller), _RELAYS):
            caller = caller.f_back
        is_entry = caller is None or not _is_within(_module_of(caller), target)
        return level != _OFF and is_entry and "." not in code.co_qualname

    def _target_of(self, frame: FrameType) -> str | None:
        """The most exact one that covers the function."""
        code, module = frame.f_code, _module_of(frame)
        is_function = code.co_name.isidentifier() and code.co_argcount
        if not is_function or code.co_flags & CO_GENERATOR or code.co_name.startswith("__"):
            return None
        return max(
            [each for each in self._levels if _is_within(module, each)], key=len, default=None
        )


def _is_a_rule(code: CodeType) -> bool:
    """A function that its module offers, rather than a helper or a method."""
    return "." not in code.co_qualname and not code.co_name.startswith("_")


def _module_of(frame: FrameType) -> str:
    name: str = frame.f_globals.get("__name__", "")
    return name.removeprefix("limonite.") if name.startswith("limonite.") else ""


def _is_within(module: str, target: str) -> bool:
    return f"{module}.".startswith(f"{target}.")


def _call_text(frame: FrameType) -> str:
    code, values = frame.f_code, frame.f_locals
    given = [(name, _brief(values.get(name))) for name in code.co_varnames[: code.co_argcount]]
    arguments = ", ".join([f"{name}={text}" for name, text in given if text])
    return f"{_module_of(frame)}.{code.co_qualname}({arguments})"


def _brief(value: object) -> str:
    """Empty for a context, a table, or anything else that does not fit a line."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, Term | DefId | Span | str | bool | float):
        return repr(value)[:_LONGEST_VALUE]
    if isinstance(value, int):
        return f"{value}" if value.bit_length() <= 128 else ""  # more is a set, as a mask
    if isinstance(value, Ident):
        return value.name
    if isinstance(value, list | tuple):
        parts = [_brief(each) for each in value[:_MOST_ELEMENTS]]
        more = ["…"] * (len(value) > _MOST_ELEMENTS)
        return f"[{', '.join([each or '_' for each in parts] + more)}]" if any(parts) else ""
    if "span" in getattr(value, "__struct_fields__", ()):
        span = getattr(value, "span", None)
        if isinstance(span, Span) and has_text(span):
            return f"{type(value).__name__} `{excerpt(span)}` at {position(span)}"
    return ""
