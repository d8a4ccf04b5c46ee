"""Tree Borrows: the borrows of an allocation form a tree, and each has a permission for each byte.

An access is local to the borrow that makes it and to that borrow's ancestors, and foreign to all
others. See Villani, Hostert, Dreyer and Jung, "Tree Borrows" (PLDI 2025).

Invariant: a pointer from an integer may stand for any exposed borrow. A permission changes only
where every such choice would change it, so a guess never causes a report.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import Any

from limonite.base.span import Span
from limonite.interp.program.aliasing import (
    WILDCARD,
    AliasingModel,
    Borrow,
    Cells,
    PointerKind,
    Protector,
    Retag,
    action,
    pieces,
)
from limonite.interp.program.allocations import Watched
from limonite.interp.program.range_map import RangeMap
from limonite.interp.program.settings import Aliasing

# Permissions, from the most lenient. CONFLICTED is RESERVED after a foreign read while protected.
CELL, RESERVED_CELL, RESERVED, CONFLICTED, UNIQUE, FROZEN, DISABLED = range(7)
_PERMISSION = 7
_USED = 8  # added once the borrow has accessed the byte, so that its protector covers it


class Tag:
    __slots__ = ("__weakref__", "node")
    node: Node


class Node:
    __slots__ = ("default", "ended_at", "is_exposed", "parent", "protector", "tag")

    def __init__(self, tag: Tag, parent: Node | None, default: int, protector: int) -> None:
        tag.node = self
        self.tag = weakref.ref(tag)
        self.parent = parent  # None for the root, and for a borrow of a pointer from an integer
        self.default = default  # its state for the bytes that list none
        self.protector = protector
        self.is_exposed = False
        self.ended_at: Span | None = None

    def lineage(self) -> list[Node]:
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes


States = dict[Node, int]
# Through which borrow, whether it writes, and the borrows that it leaves alone.
_Access = tuple[Node | None, bool, Sequence[Node]]


class Tree:
    def __init__(self, size: int) -> None:
        self.root = Tag()
        self.nodes = [Node(self.root, None, UNIQUE, Protector.NONE)]  # oldest first
        self.states: RangeMap[States] = RangeMap([0, size], [{}])
        self.settled = 1

    def local_to(
        self, states: States, node: Node | None, writing: bool
    ) -> tuple[set[Node], set[Node]]:
        """The borrows that an access through `node` is surely, and perhaps, local to.

        None stands for a pointer from an integer. Both are empty if no borrow can be meant.
        """
        lineage = [] if node is None else node.lineage()
        if lineage and lineage[-1] is self.nodes[0]:
            known = set(lineage)
            return known, known
        older = self.nodes[: self.nodes.index(lineage[-1])] if lineage else self.nodes
        limit = FROZEN if writing else DISABLED
        options = [
            self.local_to(states, each, writing)
            for each in older
            if each.is_exposed and states.get(each, each.default) & _PERMISSION < limit
        ]
        options = [option for option in options if option[0]]
        if not options:
            return set(), set()
        surely = set.intersection(*[option[0] for option in options])
        perhaps = set.union(*[option[1] for option in options])
        return surely.union(lineage or [self.nodes[0]]), perhaps.union(lineage)

    def forget_unused(self) -> None:
        """Drops each borrow that no pointer has, unless it could still refuse what a child asks."""
        children: dict[Node | None, list[Node]] = {}
        kept = []
        for node in reversed(self.nodes):
            own = children.pop(node, [])
            if node.tag() is None and not node.is_exposed and self._is_needless(node, own):
                for child in own:
                    child.parent = node.parent
            else:
                own = [node]
                kept.append(node)
            children.setdefault(node.parent, []).extend(own)
        self.nodes, self.settled, alive = kept[::-1], len(kept), set(kept)
        self.states.sweep(lambda states: {key: states[key] for key in states if key in alive})

    def _is_needless(self, node: Node, children: list[Node]) -> bool:
        if len(children) != 1 or node.parent is None:
            return not children
        child = children[0]
        return all(
            states.get(node, node.default) & _PERMISSION
            <= states.get(child, child.default) & _PERMISSION
            for states in self.states.values
        )


def _with_state(states: States, node: Node, state: int) -> States:
    return {**states, node: state}


class TreeBorrows(AliasingModel):
    name = Aliasing.TREE
    minds_cells_when_mutable = True

    def _tree(self, allocation: Watched) -> Tree:
        tree: Tree = allocation.borrows or Tree(allocation.size)
        allocation.borrows = tree
        return tree

    def _node(self, tree: Tree, tag: Any) -> Node | None:
        return None if tag is WILDCARD else (tag or tree.root).node

    def _after_local(self, node: Node, permission: int, writing: bool) -> int:
        if permission == DISABLED:
            complaint = "uses a pointer whose borrow has ended"
        elif not writing or permission == CELL:
            return permission
        elif permission == FROZEN:
            complaint = "uses a pointer that may only read"
        elif permission == CONFLICTED and node.protector:
            complaint = "uses an argument whose memory another pointer has read during the call"
        else:
            return UNIQUE
        raise self.violation(f"{action(writing)} {complaint}", node.ended_at)

    def _after_foreign(self, node: Node, state: int, writing: bool) -> int:
        old = new = state & _PERMISSION
        if writing:
            new = old if old <= RESERVED_CELL else DISABLED
        elif old == UNIQUE:
            new = DISABLED if node.protector else FROZEN
        elif old == RESERVED and node.protector:
            new = CONFLICTED
        if new != old:
            if new == DISABLED and node.protector and state & _USED:
                raise self.conflict_with_argument(writing)
            node.ended_at = self.observer.site
        return new | state & _USED

    def _after_access(self, states: States, tree: Tree, access: _Access) -> States:
        source, writing, spared = access
        surely, perhaps = tree.local_to(states, source, writing)
        if not surely:
            raise self.violation(f"no exposed borrow allows {action(writing)} here")
        changes = {}
        for node in tree.nodes:
            state = states.get(node, node.default)
            if node in spared:
                continue
            if node in surely:
                new = self._after_local(node, state & _PERMISSION, writing)
                new |= _USED if node.protector else 0
            else:
                new = state if node in perhaps else self._after_foreign(node, state, writing)
            if new != state:
                changes[node] = new
        return states | changes if changes else states

    def retag_for(self, borrow: Borrow) -> Retag | None:
        if borrow.kind is PointerKind.SHARED:
            plain, in_cells = FROZEN, CELL
        elif not borrow.is_exclusive:
            return None
        else:
            plain, in_cells = RESERVED, RESERVED if borrow.protector else RESERVED_CELL
        default, used = plain if borrow.is_freeze else in_cells, _USED if borrow.protector else 0

        def retag(allocation: Watched, parent: Any, low: int, high: int, cells: Cells) -> Any:
            if allocation.is_constant:  # only a write could be refused, and memory refuses those
                return parent
            tree, tag = self._tree(allocation), Tag()
            if len(tree.nodes) > 2 * tree.settled + 4:
                tree.forget_unused()
            node = Node(tag, self._node(tree, parent), default, borrow.protector)
            for start, end, in_cell in pieces(low, high, cells):
                permission = in_cells if in_cell else plain
                if permission != CELL:
                    self.access(allocation, parent, start, end, False)
                    self.observer.implied_access(allocation, start, end, False)
                    permission |= used
                if permission != default:
                    tree.states.update(start, end, _with_state, node, permission)
            tree.nodes.append(node)
            return tag

        return retag

    def access(self, allocation: Watched, tag: Any, start: int, end: int, writing: bool) -> None:
        tree = allocation.borrows
        tree.states.update(
            start, end, self._after_access, tree, (self._node(tree, tag), writing, ())
        )

    def free(self, allocation: Watched, tag: Any) -> None:
        if not allocation.size:
            return
        self.access(allocation, tag, 0, allocation.size, True)
        for states in allocation.borrows.states.values:
            for node, state in states.items():
                if node.protector == Protector.STRONG and state & _USED and state != CELL | _USED:
                    raise self.freed_argument()

    def expose(self, allocation: Watched, tag: Any) -> None:
        if not allocation.is_constant:
            (tag or self._tree(allocation).root).node.is_exposed = True

    def unprotect(self, allocation: Watched, tag: Any) -> None:
        """The call could have repeated its accesses at its very end, so all others see it do so."""
        if allocation.is_constant:
            return
        tree, node = allocation.borrows, tag.node
        if tree is not None:
            below = [each for each in tree.nodes if node in each.lineage()]
            for start, end, states in tree.states.runs():
                state = states.get(node, node.default)
                if state & _USED and state != CELL | _USED:
                    writing = state == UNIQUE | _USED
                    tree.states.update(start, end, self._after_access, tree, (node, writing, below))
        node.protector = Protector.NONE
