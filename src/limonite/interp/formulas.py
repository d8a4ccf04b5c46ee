"""Rules so small that they are written as one Python expression.

A formula is an ordinary function, but translated code gets its text in place of a call.

Invariant: a formula has no effect and cannot fail. Its text holds only numbers, operators and
`NAMES`, never anything that a user wrote.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from limonite.interp.memory import uninitialised

NOTHING = uninitialised(0)  # every zero-sized value
NAMES: dict[str, object] = {
    "NOTHING": NOTHING,
    "UNINITIALISED": [uninitialised(size) for size in range(17)],  # a scalar, by its size
}
_TEXTS: dict[object, str] = {}


@cache
def formula(text: str, arity: int) -> Callable[..., Any]:
    """`text` refers to its arguments as `{0}`, `{1}` and so on."""
    names = [f"a{index}" for index in range(arity)]
    function: Callable[..., Any] = eval(f"lambda {','.join(names)}: {text.format(*names)}", NAMES)
    _TEXTS[function] = text
    return function


def text_of(function: object) -> str | None:
    """None unless it is a formula."""
    return _TEXTS.get(function)


same = formula("{0}", 1)
