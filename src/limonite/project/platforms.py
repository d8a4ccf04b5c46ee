"""The conditions in `[target.'cfg(unix)']` and `[target.x86_64-unknown-linux-gnu]`.

Invariant: a condition is always read to its end, so a mistake is found whatever the machine.
"""

import re
from functools import cache

TRIPLE = "x86_64-unknown-linux-gnu"

Cfg = frozenset[tuple[str, str | None]]

_TOKEN = re.compile(r'"[^"]*"|(?:r#)?\w+|\S')
_MOST_TOKENS = 500  # which bounds the recursion


@cache
def holds(platform: str, cfg: Cfg) -> bool:
    """Raises `ValueError` if it is neither a target's name nor a `cfg(..)`."""
    if not (platform.startswith("cfg(") and platform.endswith(")")):
        if not re.fullmatch(r"[\w.-]+", platform):
            raise ValueError(platform)
        return platform == TRIPLE
    tokens = ["", "", *reversed(_TOKEN.findall(platform[4:-1]))]
    if len(tokens) > _MOST_TOKENS:
        raise ValueError(platform)
    value = _condition(tokens, cfg)
    if tokens != ["", ""]:
        raise ValueError(platform)
    return value


def _condition(tokens: list[str], cfg: Cfg) -> bool:
    """Takes its tokens from the end of the list."""
    word = tokens.pop()
    name = word.removeprefix("r#")
    if not name.isidentifier():
        raise ValueError(word)
    if word in ("all", "any", "not"):
        values = _operands(tokens, cfg)
        if word == "not" and len(values) != 1:
            raise ValueError(word)
        return {"all": all(values), "any": any(values), "not": not all(values)}[word]
    if tokens[-1] != "=":
        return word == "true" or (name, None) in cfg
    _, text = tokens.pop(), tokens.pop()
    if len(text) < 2 or not text.startswith('"'):
        raise ValueError(text)
    return (name, text[1:-1]) in cfg


def _operands(tokens: list[str], cfg: Cfg) -> list[bool]:
    if tokens.pop() != "(":
        raise ValueError("(")
    values = []
    while tokens[-1] != ")":
        values.append(_condition(tokens, cfg))
        if tokens[-1] != ")" and tokens.pop() != ",":
            raise ValueError(",")
    tokens.pop()
    return values
