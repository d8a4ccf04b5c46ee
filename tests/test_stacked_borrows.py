"""The aliasing model, with all its short cuts, against a list of borrows for each byte."""

import random
from itertools import count
from types import SimpleNamespace

import pytest

from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.memory import AllocationKind, Ptr
from limonite.interp.program.aliasing import Borrow, PointerKind, Protector
from limonite.interp.program.allocations import Watched
from limonite.interp.program.stacked_borrows import StackedBorrows

SIZE = 6
UNIQUE, SHARED_WRITE, READ_ONLY, DISABLED = "unique", "shared write", "read only", "disabled"
PERMISSIONS = {
    PointerKind.MUTABLE: UNIQUE,
    PointerKind.RAW_MUT: SHARED_WRITE,
    PointerKind.SHARED: READ_ONLY,
}


class Refused(Exception):
    pass


def granting(stack, tag, writing):
    allowed = (UNIQUE, SHARED_WRITE) if writing else (UNIQUE, SHARED_WRITE, READ_ONLY)
    for index, (owner, permission) in enumerate(stack):
        if owner == tag and permission in allowed:
            return index
    raise Refused


def after_group(stack, index):
    end = index + 1
    while stack[index][1] == SHARED_WRITE and end < len(stack) and stack[end][1] == SHARED_WRITE:
        end += 1
    return end


def accessed(stack, tag, writing, protected):
    index = granting(stack, tag, writing)
    if writing:
        after = stack[: after_group(stack, index)]
    else:
        above = [(owner, DISABLED if was == UNIQUE else was) for owner, was in stack[index + 1 :]]
        after = stack[: index + 1] + above
    if any(owner in protected and was != SHARED_WRITE for owner, was in set(stack) - set(after)):
        raise Refused
    return after


def borrowed(stack, parent, tag, permission, protected):
    if permission != SHARED_WRITE:
        return [*accessed(stack, parent, permission == UNIQUE, protected), (tag, permission)]
    end = after_group(stack, granting(stack, parent, True))
    return [*stack[:end], (tag, permission), *stack[end:]]


class Trial:
    """Random steps that are allowed, up to one that is not."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        kind = self.chance.choice([AllocationKind.STACK, AllocationKind.HEAP])
        self.allocation = Watched(bytearray(SIZE), bytearray(SIZE), None, SIZE, 1, kind)
        self.model = StackedBorrows(SimpleNamespace(races=None, site=None))
        self.model.expose(self.allocation, None)  # which gives it stacks
        self.stacks = [[(0, UNIQUE if kind is AllocationKind.STACK else SHARED_WRITE)]] * SIZE
        self.tags, self.numbers, self.protected = {0: None}, count(1), []
        self.extents = {0: (0, SIZE)}

    def choose(self):
        number = self.chance.choice(list(self.tags)[-self.chance.choice([1, 3, 100]) :])
        low, high = self.extents[number] if self.chance.random() < 0.9 else (0, SIZE)
        if self.chance.random() < 0.5:
            low, high = sorted(self.chance.sample(range(low, high + 1), 2))
        return number, low, high

    def expect(self, start, end, change):
        """The stacks after it, or None if it is undefined."""
        try:
            changed = [change(self.stacks[byte], byte) for byte in range(start, end)]
        except Refused:
            return None
        return self.stacks[:start] + changed + self.stacks[end:]

    def plan_access(self):
        (number, start, end), writing = self.choose(), self.chance.random() < 0.4
        stacks = self.expect(start, end, lambda s, _: accessed(s, number, writing, self.protected))
        tag = self.tags[number]
        return stacks, lambda: self.model.access(self.allocation, tag, start, end, writing)

    def plan_borrow(self):
        (parent, start, end), new = self.choose(), next(self.numbers)
        kind = self.chance.choice(list(PERMISSIONS))
        protects = kind is not PointerKind.RAW_MUT and self.chance.random() < 0.1
        cells = ()
        if kind is PointerKind.SHARED and self.chance.random() < 0.3:
            cells = (tuple(sorted(self.chance.sample(range(end - start + 1), 2))),)

        def change(stack, byte):
            in_cell = cells and cells[0][0] <= byte - start < cells[0][1]
            permission = SHARED_WRITE if in_cell else PERMISSIONS[kind]
            return borrowed(stack, parent, new, permission, self.protected)

        def act():
            protector = Protector.STRONG if protects else Protector.NONE
            retag = self.model.retag_for(Borrow(kind, protector, kind is PointerKind.MUTABLE, True))
            self.tags[new] = retag(self.allocation, self.tags[parent], start, end, cells)
            self.extents[new] = start, end
            self.protected += [new] * protects

        return self.expect(start, end, change), act

    def let_go(self):
        if self.protected and self.chance.random() < 0.3:
            self.model.unprotect([Ptr(self.allocation, 0, self.tags[self.protected.pop()])])
        elif (number := self.chance.choice(list(self.tags))) and number not in self.protected:
            del self.tags[number]

    def step(self, must_be_refused):
        stacks, act = self.chance.choice([self.plan_access, self.plan_borrow, self.plan_borrow])()
        if stacks is not None and not must_be_refused:
            act()
            self.stacks = stacks
        elif stacks is None and must_be_refused:
            with pytest.raises(UndefinedBehaviour):
                act()
            return True
        return False


@pytest.mark.parametrize("batch", range(4))
def test_random_borrows_get_the_verdicts_of_plain_stacks(batch):
    refusals = 0
    for seed in range(batch * 150, batch * 150 + 150):
        trial = Trial(seed)
        forgetfulness = trial.chance.random() * 0.7
        for _ in range(trial.chance.randrange(10, 150)):
            trial.step(must_be_refused=False)
            if trial.chance.random() < forgetfulness:
                trial.let_go()
        refusals += any(trial.step(must_be_refused=True) for _ in range(20))
    assert refusals > 100
