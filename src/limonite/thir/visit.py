"""The one walk over THIR.

Invariant: children come in field order. A closure's body is not among them: it is a body itself.
"""

from __future__ import annotations

import re

from limonite.thir import nodes as thir

_NAMES_A_CHILD = re.compile(r"(?<!\.)\b(Expr|Pat|Arm|Param|AsmOperand)\b")
_CHILD_FIELDS = {
    kind: [name for name, written in kind.__annotations__.items() if _NAMES_A_CHILD.search(written)]
    for kind in vars(thir).values()
    if isinstance(kind, type) and issubclass(kind, thir.Node)
}


def children(node: thir.Node) -> list[thir.Node]:
    found: list[thir.Node] = []
    for name in _CHILD_FIELDS[type(node)]:
        value = getattr(node, name)
        if type(value) is not tuple:
            if value is not None:
                found.append(value)
        elif name == "fields":
            found += [field for _, field in value]
        else:
            found += value
    return found


def descendants(node: thir.Node) -> list[thir.Node]:
    """`node` and everything below it, parents first."""
    found = []
    pending = [node]
    while pending:
        node = pending.pop()
        found.append(node)
        if _CHILD_FIELDS[type(node)]:
            pending += children(node)[::-1]
    return found
