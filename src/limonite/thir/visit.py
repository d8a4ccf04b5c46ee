"""The one walk over THIR.

Invariant: children come in field order. A closure's body is not among them: it is a body itself.
"""

from __future__ import annotations

from limonite.thir import nodes as thir


def children(node: thir.Node) -> list[thir.Node]:
    found: list[thir.Node] = []
    for name in node.__struct_fields__:
        value = getattr(node, name)
        if isinstance(value, thir.Node):
            found.append(value)
        elif type(value) is tuple:
            for element in value:
                if type(element) is tuple:  # a field's index and its expression or pattern
                    found.append(element[1])
                elif isinstance(element, thir.Node):
                    found.append(element)
    return found


def descendants(node: thir.Node) -> list[thir.Node]:
    """`node` and everything below it, parents first."""
    found = []
    pending = [node]
    while pending:
        node = pending.pop()
        found.append(node)
        pending += reversed(children(node))
    return found
