"""Phrases and suggestions that the type checker's messages share."""

from collections.abc import Iterable
from difflib import get_close_matches

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span

_SIMILARITY = 0.7
_SHORTEST_PREFIX = 3  # as `len` is of `length`


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Iterable[object]) -> str:
    return ", ".join([f"`{name}`" for name in names])


def suggest_similar(diagnostic: Diagnostic, name: str, span: Span, names: Iterable[str]) -> bool:
    """Offers the one of `names` that `name` may be a slip for. Gives whether there is one."""
    others = [each for each in names if each != name]
    prefixes = [each for each in others if len(each) >= _SHORTEST_PREFIX and name.startswith(each)]
    close = get_close_matches(name, others, 1, _SIMILARITY) or sorted(prefixes, key=len)[-1:]
    for match in close:
        diagnostic.suggest(f"there is a similar name, `{match}`", span, match)
    return bool(close)
