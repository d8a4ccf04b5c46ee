"""Tree Borrows: the borrows of an allocation form a tree, and each has a permission for each byte.

An access is local to the borrow that makes it and to that borrow's ancestors, and foreign to all
others. See Villani, Hostert, Dreyer and Jung, "Tree Borrows" (PLDI 2025).

Invariant: a pointer from an integer may stand for any exposed borrow. A permission changes only
where every such choice would change it, so a guess never causes a report.
"""

from __future__ import annotations

import weakref
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import chain, count
from operator import attrgetter
from typing import Any

from msgspec import Struct

from limonite.base.options import Aliasing
from limonite.base.span import Span
from limonite.interp.faults import Fault
from limonite.interp.memory import Ptr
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

# Permissions, from the most lenient. CONFLICTED is RESERVED after a foreign read while protected.
CELL, RESERVED_CELL, RESERVED, CONFLICTED, UNIQUE, FROZEN, DISABLED = range(7)
_FRAGILE = (RESERVED, FROZEN)  # the first permissions that a foreign write ends
_PERMISSION = 7
_USED = 8  # added once the borrow has accessed the byte, so that its protector covers it
_SWEEP_SLACK = 8
_LARGE_TREE = 32  # from this many borrows on, it pays to find the few that an access can change
_NEVER = -1  # a time before every borrow
_next_serial = count().__next__
_serial_of, _time_of = attrgetter("serial"), attrgetter("written")


def _after_local(state: int, writing: bool, is_protected: bool) -> int | None:
    """None if the access is forbidden."""
    permission = state & _PERMISSION
    if permission == DISABLED:
        return None
    if writing and permission != CELL:
        if permission == FROZEN or (permission == CONFLICTED and is_protected):
            return None
        permission = UNIQUE
    return permission | _USED * is_protected


def _after_foreign(state: int, writing: bool, is_protected: bool) -> int | None:
    old = new = state & _PERMISSION
    if writing:
        new = old if old <= RESERVED_CELL else DISABLED
    elif old == UNIQUE:
        new = DISABLED if is_protected else FROZEN
    elif old == RESERVED and is_protected:
        new = CONFLICTED
    if new == DISABLED != old and is_protected and state & _USED:
        return None
    return new | state & _USED


def _tabulated(rule: Callable[[int, bool, bool], int | None]) -> list[list[list[int | None]]]:
    """By whether the access writes, then by the protector, then by the state."""
    return [
        [[rule(state, writing, bool(held)) for state in range(2 * _USED)] for held in Protector]
        for writing in (False, True)
    ]


LOCAL, FOREIGN = _tabulated(_after_local), _tabulated(_after_foreign)


def permissions_for(
    kind: PointerKind, is_exclusive: bool, is_protected: bool
) -> tuple[int, int] | None:
    """Of a new borrow, outside its cells and inside. None if the pointer keeps its tag."""
    if kind is PointerKind.SHARED:
        return FROZEN, CELL
    if not is_exclusive or kind in (PointerKind.RAW_MUT, PointerKind.RAW_CONST):
        return None
    return RESERVED, RESERVED if is_protected else RESERVED_CELL


class Tag:
    __slots__ = ("__weakref__", "node")
    node: Node


class Node:
    __slots__ = (
        *("default", "ended_at", "is_exposed", "is_forgotten", "is_guess"),
        *("parent", "protector", "serial", "tag", "used"),
    )

    def __init__(self, tag: Tag, parent: Node | None, default: int, protector: int) -> None:
        tag.node = self
        self.tag = weakref.ref(tag)
        self.serial = _next_serial()
        self.parent = parent  # None for the root, and for a borrow of a pointer from an integer
        self.is_guess: bool = parent is None or parent.is_guess  # it does not stem from the root
        self.default = default  # its state for the bytes that list none
        self.protector = protector
        self.used = (0, 0)  # around the bytes that its protector covers
        self.is_exposed = False
        self.is_forgotten = False
        self.ended_at: Span | None = None

    def lineage(self) -> list[Node]:
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes


class States(Struct, frozen=True):
    """Those of all the borrows, at one byte.

    A write disables nearly every borrow, so in a large tree it is noted once. It was foreign to
    each borrow that is not listed and whose serial number is at most `written`.
    """

    listed: dict[Node, int]
    written: int = _NEVER
    written_at: Span | None = None

    def of(self, node: Node) -> int:
        state = self.listed.get(node)
        return _unlisted(node, self.written) if state is None else state

    def listing(self, listed: dict[Node, int]) -> States:
        return States(listed, self.written, self.written_at)


def _unlisted(node: Node, written: int) -> int:
    """The root, which alone begins as UNIQUE, is foreign to nothing."""
    return DISABLED if node.serial <= written and node.default in _FRAGILE else node.default


# Through which borrow, whether it writes, the borrows that it leaves alone, and its bytes.
_Access = tuple[Node | None, bool, Collection[Node], int, int]


class Tree:
    def __init__(self, size: int) -> None:
        self.root = Tag()
        self.nodes = [Node(self.root, None, UNIQUE, Protector.NONE)]  # oldest first
        self.nodes[0].is_guess = False
        self.protected: set[Node] = set()
        self.states: RangeMap[States] = RangeMap([0, size], [States({})])
        self._until_sweep = _SWEEP_SLACK

    def node_of(self, tag: Any) -> Node | None:
        return None if tag is WILDCARD else (tag or self.root).node

    def position(self, node: Node) -> int:
        return bisect_left(self.nodes, node.serial, key=_serial_of)

    def open_to(self, states: States, node: Node, others: Collection[Node]) -> list[Node]:
        """The borrows that are listed, or that `node` stems from, and `others`; oldest first."""
        listed = [each for each in states.listed if not each.is_forgotten]
        return sorted({*node.lineage(), *others, *listed}, key=_serial_of)

    def local_to(
        self, states: States, node: Node | None, writing: bool
    ) -> tuple[set[Node], set[Node]]:
        """The borrows that an access through `node` is surely, and perhaps, local to.

        None stands for a pointer from an integer. Both are empty if no borrow can be meant.
        """
        lineage = [] if node is None else node.lineage()
        if node is not None and not node.is_guess:
            known = set(lineage)
            return known, known
        older = self.nodes[: self.position(lineage[-1])] if lineage else self.nodes
        limit = FROZEN if writing else DISABLED
        options = [
            self.local_to(states, each, writing)
            for each in older
            if each.is_exposed and states.of(each) & _PERMISSION < limit
        ]
        options = [option for option in options if option[0]]
        if not options:
            return set(), set()
        surely = set.intersection(*[option[0] for option in options])
        perhaps = set.union(*[option[1] for option in options])
        return surely.union(lineage or [self.nodes[0]]), perhaps.union(lineage)

    def add(self, node: Node) -> None:
        self.nodes.append(node)
        if node.protector:
            self.protected.add(node)
        self._until_sweep -= 1
        if self._until_sweep < 0:
            self._forget_unused()
        elif len(self.nodes) >= _LARGE_TREE and self.states.is_due_a_sweep():
            self.states.sweep(self._simplified)

    def _simplified(self, states: States) -> States:
        """With the earliest time of writing that means the same, so that more runs are equal."""
        older = bisect_right(self.nodes, states.written, key=_serial_of)
        listed = _without_needless(states.listed, states.written)
        if older <= 1:
            return States(listed)
        return States(listed, self.nodes[older - 1].serial, states.written_at)

    def forget_newest(self) -> None:
        """Most borrows are given up newest first, and the newest has no children."""
        nodes = self.nodes
        while nodes[-1].tag() is None and not nodes[-1].is_exposed:
            nodes.pop().is_forgotten = True

    def _forget_unused(self) -> None:
        """Drops each borrow that no pointer has, unless it could still refuse what a child asks."""
        children: dict[Node | None, list[Node]] = {}
        kept, runs = [], _Runs(self.states.values)
        for node in reversed(self.nodes):
            own = children.pop(node, [])
            if node.tag() is None and not node.is_exposed and runs.is_needless(node, own):
                node.is_forgotten = True
                for child in own:
                    child.parent = node.parent
            else:
                own = [node]
                kept.append(node)
            children.setdefault(node.parent, []).extend(own)
        self.nodes = kept[::-1]
        self.states.sweep(self._simplified)
        self._until_sweep = len(kept) + _SWEEP_SLACK


class _Runs:
    """The runs of a tree, by what tells one borrow's state there from another's."""

    def __init__(self, runs: list[States]) -> None:
        self._listing: defaultdict[Node, list[States]] = defaultdict(list)
        for states in runs:
            for node in states.listed:
                self._listing[node].append(states)
        self._by_time = sorted(runs, key=_time_of)

    def is_needless(self, node: Node, children: list[Node]) -> bool:
        if len(children) != 1 or node.parent is None:
            return not children
        child = children[0]
        between = range(
            *[bisect_left(self._by_time, each.serial, key=_time_of) for each in (node, child)]
        )
        differing = chain(
            self._listing[node], self._listing[child], map(self._by_time.__getitem__, between)
        )
        return node.default <= child.default and all(
            states.of(node) & _PERMISSION <= states.of(child) & _PERMISSION for states in differing
        )


def _with_state(states: States, node: Node, state: int) -> States:
    listed = states.listed
    if len(listed) >= _LARGE_TREE:
        listed = _without_needless(listed, states.written)
    return states.listing({**listed, node: state})


def _without_needless(listed: dict[Node, int], written: int) -> dict[Node, int]:
    return {
        node: state
        for node, state in listed.items()
        if not node.is_forgotten
        and (node.protector or state & _PERMISSION != _unlisted(node, written))
    }


def _tree(allocation: Watched) -> Tree:
    tree: Tree = allocation.borrows or Tree(allocation.size)
    allocation.borrows = tree
    return tree


class TreeBorrows(AliasingModel):
    name = Aliasing.TREE
    minds_cells_when_mutable = True

    def _after_access(self, states: States, tree: Tree, access: _Access) -> States:
        ancestor, writing, spared, start, end = access
        surely: Collection[Node] = ()
        perhaps: Collection[Node] = ()
        nodes = tree.nodes
        if ancestor is None or ancestor.is_guess:
            surely, perhaps = tree.local_to(states, ancestor, writing)
            if not surely:
                raise self.violation(f"no exposed borrow allows {action(writing)} here")
        elif len(nodes) >= _LARGE_TREE:
            # A foreign read changes only a protected borrow or a UNIQUE one, which is listed.
            nodes = tree.open_to(states, ancestor, spared if writing else tree.protected)
        local, foreign, changes = LOCAL[writing], FOREIGN[writing], {}
        listed, written = states.listed, states.written
        for node in reversed(nodes):
            if node is ancestor:
                rule, ancestor = local, node.parent
            elif node in perhaps and node not in surely:
                continue
            else:
                rule = local if node in surely else foreign
            if (state := listed.get(node)) is None:
                state = node.default if node.serial > written else _unlisted(node, written)
            new = rule[node.protector][state]
            if new != state and node not in spared:
                if new is None:
                    raise self._refusal(node, states, writing, is_local=rule is local)
                if rule is foreign:
                    node.ended_at = self.observer.site
                elif new & _USED:
                    node.used = min(node.used[0], start), max(node.used[1], end)
                changes[node] = new
        if writing and nodes is not tree.nodes and written < (now := tree.nodes[-1].serial):
            after = {node: states.of(node) for node in nodes} | changes
            return States(_without_needless(after, now), now, self.observer.site)
        return States(listed | changes, written, states.written_at) if changes else states

    def _refusal(self, node: Node, states: States, writing: bool, is_local: bool) -> Fault:
        if not is_local:
            return self.conflict_with_argument(writing)
        complaint = {
            DISABLED: "uses a pointer whose borrow has ended",
            FROZEN: "uses a pointer that may only read",
            CONFLICTED: "uses an argument whose memory another pointer has read during the call",
        }[states.of(node) & _PERMISSION]
        is_overwritten = node not in states.listed and states.of(node) == DISABLED
        site = states.written_at if is_overwritten else node.ended_at
        return self.violation(f"{action(writing)} {complaint}", site)

    def retag_for(self, borrow: Borrow) -> Retag | None:
        permissions = permissions_for(borrow.kind, borrow.is_exclusive, bool(borrow.protector))
        if permissions is None:
            return None
        plain, in_cells = permissions
        default, used = plain if borrow.is_freeze else in_cells, _USED if borrow.protector else 0
        protector = int(borrow.protector)

        def retag(allocation: Watched, parent: Any, low: int, high: int, cells: Cells) -> Any:
            if allocation.is_constant:  # only a write could be refused, and memory refuses those
                return parent
            tree, tag = _tree(allocation), Tag()
            node = Node(tag, tree.node_of(parent), default, protector)
            node.used = low, high
            for start, end, in_cell in pieces(low, high, cells):
                permission = in_cells if in_cell else plain
                if permission != CELL:
                    self.access(allocation, parent, start, end, False)
                    self.observer.implied_access(allocation, start, end, False)
                    permission |= used
                if permission != default:
                    tree.states.update(start, end, _with_state, node, permission)
            tree.add(node)
            return tag

        return retag

    def access(self, allocation: Watched, tag: Any, start: int, end: int, writing: bool) -> None:
        tree = allocation.borrows
        tree.forget_newest()
        access = (tree.node_of(tag), writing, (), start, end)
        tree.states.update(start, end, self._after_access, tree, access)

    def free(self, allocation: Watched, tag: Any) -> None:
        if not allocation.size:
            return
        self.access(allocation, tag, 0, allocation.size, True)
        for states in allocation.borrows.states.values:
            for node, state in states.listed.items():
                if node.protector == Protector.STRONG and _is_guarded(state):
                    raise self.freed_argument()

    def expose(self, allocation: Watched, tag: Any) -> None:
        if not allocation.is_constant:
            (tag or _tree(allocation).root).node.is_exposed = True

    def unprotect(self, arguments: list[Ptr]) -> None:
        for pointer in arguments:
            self._unprotect(pointer.allocation, pointer.tag)

    def _unprotect(self, allocation: Any, tag: Any) -> None:
        """The call could have repeated its accesses at its very end, so all others see it do so."""
        tree = allocation.borrows
        if tree is None:
            return
        tree.forget_newest()
        node = tag.node
        newer, below = tree.nodes[tree.position(node) :], {node}
        is_exposed = node.is_exposed
        for each in newer:
            # A borrow of a pointer from an integer may stem from any older one that is exposed.
            if each.parent in below or (each.parent is None and is_exposed):
                below.add(each)
                is_exposed = is_exposed or each.is_exposed
        if len(below) < len(newer) or node.is_guess:  # older borrows have seen it all already
            for start, end, states in tree.states.runs_between(*node.used):
                if _is_guarded(state := states.of(node)):
                    access = (node, state == UNIQUE | _USED, below, start, end)
                    tree.states.update(start, end, self._after_access, tree, access)
        node.protector = Protector.NONE
        tree.protected.discard(node)


def _is_guarded(state: int) -> bool:
    """Whether a borrow's protector covers a byte."""
    return bool(state & _USED) and state != CELL | _USED
