"""The text of one Python function, and the objects that it names.

Invariant: every line belongs to one site, and no line holds anything that a user wrote: locals are
named by number, and all other objects are bound to made-up names.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from limonite.interp import formulas
from limonite.interp.encoding import Value
from limonite.interp.machine import Callee
from limonite.interp.stack import SOURCE_MAP, Site, SourceMap
from limonite.interp.translate.routine import Routine
from limonite.mir import nodes as mir

Text = str  # a Python expression

_is_simple = re.compile(r"\w+(\[\d+\])?").fullmatch


def local_name(local: mir.Local) -> str:
    return f"_{local}"


class Writer:
    """A sequel goes on with a call that another function began, whose locals it gets as `saved`."""

    def __init__(self, routine: Routine, is_sequel: bool) -> None:
        self.routine = routine
        self.machine = routine.machine
        self.memory = routine.machine.memory
        self.db = routine.db
        self.all_locals: Text = "saved | locals()" if is_sequel else "locals()"
        self.keeps_site = routine.is_users and self.machine.keeps_history
        self.literals: dict[mir.Local, Text] = {}  # the locals whose one value is known already
        self.variables: dict[str, None] = {}  # those of the call that this function mentions
        self.depth = 0
        self.site: Site | None = None
        self._announced: Site | None = None
        self._lines: list[str] = []
        self.source_map = SourceMap(routine.instance, [])
        self._sites = self.source_map.sites
        self._names = {**formulas.NAMES, "machine": self.machine, "memory": self.memory}
        self._temporaries = 0

    def begin(self, site: Site | None) -> None:
        self.site, self._announced, self._temporaries = site, None, 0

    def line(self, text: str) -> None:
        self._lines.append(" " * self.depth + text)
        self._sites.append(self.site)

    @contextmanager
    def under(self, header: str) -> Iterator[None]:
        self.line(header)
        self.depth += 1
        announced = self._announced
        try:
            yield
        finally:
            self.depth -= 1
            self._announced = announced

    def position(self) -> int:
        return len(self._lines)

    def erase_from(self, position: int) -> None:
        del self._lines[position:], self._sites[position:]

    def fill(self, position: int, text: str) -> None:
        """Completes a line that was left blank."""
        self._lines[position] += text

    def variable(self, name: str) -> Text:
        self.variables[name] = None
        return name

    def local(self, local: mir.Local) -> Text:
        return self.literals.get(local) or self.variable(local_name(local))

    def bind(self, value: object) -> Text:
        if type(value) is int:
            return str(value)
        name = f"k{len(self._names)}"
        self._names[name] = value
        return name

    def lazily(self, find: Callable[[], Callee]) -> Text:
        """Names a function that is looked for only when it is first called."""

        def first_call(*args: Value) -> Value:
            function = names[name] = find()
            return function(*args)

        names, name = self._names, self.bind(first_call)
        return name

    def simple(self, text: Text) -> Text:
        """Evaluates it now, unless it may as well be evaluated any number of times."""
        if _is_simple(text):
            return text
        self._temporaries += 1
        self.line(f"t{self._temporaries} = {text}")
        return f"t{self._temporaries}"

    def call(self, function: Text, *args: Text) -> Text:
        if self.keeps_site and self.site is not None and self._announced is not self.site:
            self._announced = self.site
            self.line(f"memory.site = {self.bind(self.site.span)}")
        return f"{function}({', '.join(args)})"

    def apply(self, function: Callable[..., Value], *args: Text) -> Text:
        if function is formulas.same:
            return args[0]
        text = formulas.text_of(function)
        if text is None:
            return self.call(self.bind(function), *args)
        if all([arg.isdigit() for arg in args]):
            if type(result := function(*[int(arg) for arg in args])) is int:
                return str(result)
        pasted = text.format(
            *[
                arg if text.count(f"{{{index}}}") == 1 else self.simple(arg)
                for index, arg in enumerate(args)
            ]
        )
        return pasted if _is_simple(pasted) else f"({pasted})"

    def finish(self, header: list[str]) -> Callee:
        """`header` goes before all that has been written, and defines the function `run`."""
        instance, names = self.routine.instance, self._names
        self._sites[:0] = [None] * len(header)
        names[SOURCE_MAP] = self.source_map
        exec(compile("\n".join(header + self._lines), f"<{instance.def_id.name}>", "exec"), names)
        function = names["run"]
        assert callable(function)
        return function
