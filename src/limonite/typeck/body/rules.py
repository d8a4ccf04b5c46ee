"""The table that sends each kind of expression to the function that types it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from limonite.ty.types import Ty
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation

Rule = Callable[[BodyContext, Any, Expectation], Ty]
R = TypeVar("R", bound=Rule)

RULES: dict[type, Rule] = {}


def rule(kind: type) -> Callable[[R], R]:
    def register(function: R) -> R:
        RULES[kind] = function
        return function

    return register
