"""The one way to walk the AST, driven by a table of each class's child fields.

Invariant: the table comes from the nodes' annotations, so a new field is walked without further
ado. Attributes, identifiers and token trees are not children. Nothing here recurses: the caller's
function decides whether to go down.
"""

import re
from collections.abc import Callable
from typing import Any

from limonite.syntax import ast

_NODE_UNIONS = {
    "Bound", "Expr", "GenericArgs", "GenericParam", "Item", "Pat", "Stmt", "Ty", "WherePredicate",
}  # fmt: skip


def _child_fields() -> dict[type[ast.Node], tuple[str, ...]]:
    classes = [*ast.Node.__subclasses__(), *ast.ItemBase.__subclasses__()]
    names = {node.__name__ for node in classes} | _NODE_UNIONS
    names.remove("Attribute")
    words = re.compile(r"\w+").findall
    return {
        node: tuple(
            field
            for owner in reversed(node.__mro__)
            for field, annotation in vars(owner).get("__annotations__", {}).items()
            if not names.isdisjoint(words(annotation))
        )
        for node in classes
    }


# The fields that hold a node, a list of nodes or None, in source order.
CHILD_FIELDS = _child_fields()


def walk(node: ast.Node, visit: Callable[[Any], object]) -> None:
    """Calls `visit` on each child of `node`."""
    for field in CHILD_FIELDS[type(node)]:
        value = getattr(node, field)
        if type(value) is list:
            for child in value:
                visit(child)
        elif value is not None:
            visit(value)


def children(node: ast.Node) -> list[ast.Node]:
    found: list[ast.Node] = []
    walk(node, found.append)
    return found


# Each node of a tree with its parent, parents first and in source order.
Lineage = dict[ast.Node, ast.Node | None]


def lineage(root: ast.Node) -> Lineage:
    """For the checks that look at every node, so that they share one walk."""
    found: Lineage = {}
    pending: list[tuple[ast.Node, ast.Node | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        found[node] = parent
        for field in reversed(CHILD_FIELDS[type(node)]):
            value = getattr(node, field)
            if type(value) is list:
                for child in reversed(value):
                    pending.append((child, node))
            elif value is not None:
                pending.append((value, node))
    return found


# None keeps the child, a node replaces it, and a list is spliced into the list that holds it.
Rewriter = Callable[[Any], Any]


def rewrite_children(node: ast.Node, rewrite: Rewriter) -> None:
    """Calls `rewrite` on each child of `node`, and puts what it returns in the child's place."""
    for field in CHILD_FIELDS[type(node)]:
        value = getattr(node, field)
        if type(value) is list:
            if value:
                rewrite_list(value, rewrite)
        elif value is not None:
            replacement = rewrite(value)
            if replacement is not None:
                assert type(replacement) is not list, f"`{field}` holds exactly one node"
                setattr(node, field, replacement)


def rewrite_list(nodes: list[Any], rewrite: Rewriter) -> None:
    """Rewrites `nodes` in place. What `rewrite` returns is not visited again."""
    index = 0
    while index < len(nodes):
        replacement = rewrite(nodes[index])
        if replacement is None:
            index += 1
        elif type(replacement) is list:
            nodes[index : index + 1] = replacement
            index += len(replacement)
        else:
            nodes[index] = replacement
            index += 1
