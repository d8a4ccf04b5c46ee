"""The one walk over HIR, driven by the nodes' own field declarations.

Invariant: children come in field order, which for an expression is source order. The walk enters
closures and inline constants, but not what is only named by a `DefId`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from limonite.hir import nodes as hir

N = TypeVar("N", bound=hir.Node)

_UNIONS = {"Ty", "TyPat", "ConstArg", "GenericArg", "QPath", "Bound", "Predicate"}
_UNIONS |= {"Pat", "Stmt", "Expr"}
_CHILD_FIELDS: dict[type, tuple[str, ...]] = {hir.Body: ("params", "value")}


def _child_fields(kind: type[hir.Node]) -> tuple[str, ...]:
    declared: dict[str, str] = {}
    for base in kind.__mro__:
        declared |= getattr(base, "__annotations__", {})
    fields = _CHILD_FIELDS[kind] = tuple(
        name
        for name in kind.__struct_fields__
        if any(map(_names_node, re.findall(r"\w+", declared[name])))
    )
    return fields


def _names_node(name: str) -> bool:
    named = getattr(hir, name, None)
    return name in _UNIONS or (isinstance(named, type) and issubclass(named, hir.Node))


def children(node: hir.Node) -> list[hir.Node]:
    fields = _CHILD_FIELDS.get(type(node))
    if fields is None:
        fields = _child_fields(type(node))
    found: list[hir.Node] = []
    for name in fields:
        value = getattr(node, name)
        if type(value) is tuple:
            found += value
        elif value is not None:
            found.append(value)
    return found


def walk(node: hir.Node, enter: Callable[[hir.Node], bool | None]) -> None:
    """Calls `enter` on `node` and all below it, parents first. `False` skips a node's children."""
    pending = [node]
    while pending:
        node = pending.pop()
        if enter(node) is not False:
            pending += reversed(children(node))


def find_all(node: hir.Node, kind: type[N]) -> list[N]:
    """Every node of `kind` at or below `node`, parents first."""
    found: list[N] = []
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, kind):
            found.append(node)
        pending += children(node)[::-1]
    return found
