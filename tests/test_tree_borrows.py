"""Tree Borrows, with all its short cuts, against a permission for each borrow and byte."""

import random
import sys
from types import SimpleNamespace

import pytest

from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.memory import AllocationKind, Ptr
from limonite.interp.program import tree_borrows
from limonite.interp.program.aliasing import Borrow, PointerKind, Protector
from limonite.interp.program.allocations import Watched
from limonite.interp.program.tree_borrows import TreeBorrows

SIZE = 6


class Refused(Exception):
    pass


def after_local(permission, writing, is_protected):
    if permission == "disabled":
        raise Refused
    if not writing or permission == "cell":
        return permission
    if permission == "frozen" or (permission == "conflicted" and is_protected):
        raise Refused
    return "unique"


def after_foreign(permission, writing, is_protected):
    if writing:
        return permission if permission in ("cell", "reserved cell") else "disabled"
    if permission == "unique":
        return "disabled" if is_protected else "frozen"
    return "conflicted" if permission == "reserved" and is_protected else permission


class PlainTree:
    """Borrows are numbered from 0, which is the allocation's own. None is ever forgotten."""

    def __init__(self):
        self.lineages, self.protected = [{0}], []
        self.bytes = [[("unique", False)] for _ in range(SIZE)]  # and whether it was used

    def accessed(self, states, through, writing, spared=()):
        after = []
        for number, (old, is_used) in enumerate(states):
            is_protected = number in self.protected
            if number in spared:
                after.append((old, is_used))
            elif number in self.lineages[through]:
                after.append((after_local(old, writing, is_protected), True))
            else:
                new = after_foreign(old, writing, is_protected)
                if is_protected and is_used and new == "disabled":
                    raise Refused
                after.append((new, is_used))
        return after

    def access(self, through, start, end, writing):
        run = self.bytes[start:end]
        self.bytes[start:end] = [self.accessed(states, through, writing) for states in run]

    def borrow(self, parent, start, end, permission, protects):
        is_read = permission != "cell"
        if is_read:
            self.access(parent, start, end, False)
        new = len(self.lineages)
        self.lineages.append(self.lineages[parent] | {new})
        self.protected += [new] * protects
        for byte, states in enumerate(self.bytes):
            states.append((permission, is_read and start <= byte < end))

    def unprotect(self):
        own = self.protected[-1]
        below = [number for number, lineage in enumerate(self.lineages) if own in lineage]
        self.bytes = [
            self.accessed(states, own, states[own][0] == "unique", below)
            if states[own][1] and states[own][0] != "cell"
            else states
            for states in self.bytes
        ]
        self.protected.pop()


class Trial:
    """Random steps that are allowed, up to one that is not."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.share_of_writes = self.chance.choice([0.02, 0.2, 0.5])
        self.allocation = Watched(
            bytearray(SIZE), bytearray(SIZE), None, SIZE, 1, AllocationKind.HEAP
        )
        self.model = TreeBorrows(SimpleNamespace(site=None, implied_access=lambda *_: None))
        self.model.expose(self.allocation, None)  # which gives it a tree
        self.plain, self.tags = PlainTree(), {0: None}

    def choose(self):
        number = self.chance.choice(list(self.tags)[-self.chance.choice([1, 3, 1000]) :])
        return number, *sorted(self.chance.sample(range(SIZE + 1), 2))

    def plan_access(self):
        (number, start, end), writing = self.choose(), self.chance.random() < self.share_of_writes
        return (
            lambda: self.plain.access(number, start, end, writing),
            lambda: self.model.access(self.allocation, self.tags[number], start, end, writing),
        )

    def plan_borrow(self):
        (parent, start, end), new = self.choose(), len(self.plain.lineages)
        is_mutable, protects = self.chance.random() < 0.7, self.chance.random() < 0.15
        is_cell = self.chance.random() < 0.2
        if is_mutable:
            permission = "reserved cell" if is_cell and not protects else "reserved"
        else:
            permission = "cell" if is_cell else "frozen"

        def act():
            kind = PointerKind.MUTABLE if is_mutable else PointerKind.SHARED
            protector = Protector.STRONG if protects else Protector.NONE
            retag = self.model.retag_for(Borrow(kind, protector, is_mutable, not is_cell))
            cells = ((0, end - start),) if is_cell else ()
            self.tags[new] = retag(self.allocation, self.tags[parent], start, end, cells)

        return lambda: self.plain.borrow(parent, start, end, permission, protects), act

    def let_go(self):
        protected = self.plain.protected
        if protected and self.chance.random() < 0.3:
            self.model.unprotect([Ptr(self.allocation, 0, self.tags[protected[-1]])])
            self.plain.unprotect()
        elif (number := self.chance.choice(list(self.tags))) and number not in protected:
            del self.tags[number]

    def step(self, may_be_refused):
        expect, act = self.chance.choice([self.plan_access, self.plan_borrow])()
        try:
            expect()
        except Refused:
            if may_be_refused:
                with pytest.raises(UndefinedBehaviour):
                    act()
            return True
        act()
        return False

    def try_forbidden_writes(self):
        """A refused access of one byte changes nothing, so the trial can go on after it."""
        byte = self.chance.randrange(SIZE)
        for number in self.plain.protected:
            try:
                self.plain.accessed(self.plain.bytes[byte], number, True)
            except Refused:
                with pytest.raises(UndefinedBehaviour):
                    self.model.access(self.allocation, self.tags[number], byte, byte + 1, True)

    def run(self):
        """Whether it ended in a refusal."""
        forgetfulness = self.chance.random() * 0.5
        for _ in range(self.chance.randrange(10, 400)):
            self.step(may_be_refused=False)
            if self.chance.random() < forgetfulness:
                self.let_go()
                self.try_forbidden_writes()
        return any(self.step(may_be_refused=True) for _ in range(20))


@pytest.mark.parametrize("large", [2, tree_borrows._LARGE_TREE])
@pytest.mark.parametrize("batch", range(4))
def test_random_borrows_get_the_verdicts_of_a_plain_tree(batch, large, monkeypatch):
    monkeypatch.setattr(tree_borrows, "_LARGE_TREE", large)
    refusals = [Trial(seed).run() for seed in range(batch * 50, batch * 50 + 50)]
    assert sum(refusals) > 25


def lines_run_for_live_borrows(count):
    """Each element has a `&mut` that stays. They are written one by one, and then in pairs."""
    allocation = Watched(bytearray(count), bytearray(count), None, count, 1, AllocationKind.HEAP)
    model = TreeBorrows(SimpleNamespace(site=None, implied_access=lambda *_: None))
    plain, argument = [
        model.retag_for(Borrow(PointerKind.MUTABLE, protector, True, True))
        for protector in (Protector.NONE, Protector.STRONG)
    ]
    lines = 0

    def trace(*_):
        nonlocal lines
        lines += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        tags = [plain(allocation, None, at, at + 1, ()) for at in range(count)]
        for at in range(count):
            tags[at] = plain(allocation, tags[at], at, at + 1, ())
            model.access(allocation, tags[at], at, at + 1, True)
        for pair in zip(range(count // 2), reversed(range(count))):
            given = [
                Ptr(allocation, at, argument(allocation, tags[at], at, at + 1, ())) for at in pair
            ]
            for each, at in zip(given, pair):
                model.access(allocation, each.tag, at, at + 1, True)
            model.unprotect(given)
    finally:
        sys.settrace(earlier)
    return lines


def test_the_cost_of_a_write_does_not_grow_with_the_live_borrows():
    assert lines_run_for_live_borrows(800) < 6 * lines_run_for_live_borrows(200)
