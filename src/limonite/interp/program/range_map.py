"""A value for each byte of an allocation, kept as runs of equal values.

Invariant: values are never changed in place, so one may serve many runs.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

V = TypeVar("V")
A = TypeVar("A")
B = TypeVar("B")

FEW_RUNS = 8  # so few that joining them is not worth a sweep


class RangeMap(Struct, Generic[V], eq=False, gc=False):
    starts: list[int]  # of each run, and then the end
    values: list[V]
    settled: int = 1  # how many runs the last sweep left
    visits: int = 0  # since then

    def update(
        self, start: int, end: int, change: Callable[[V, A, B], V], first: A, second: B
    ) -> None:
        """Replaces each value from `start` to `end` > `start` by `change(it, first, second)`."""
        starts, values = self.starts, self.values
        index = bisect_right(starts, start) - 1
        while True:
            old, high = values[index], starts[index + 1]
            new = change(old, first, second)
            if new is not old:
                if end < high:
                    starts.insert(index + 1, end)
                    values.insert(index + 1, old)
                if starts[index] < start:
                    index += 1
                    starts.insert(index, start)
                    values.insert(index, new)
                elif index and values[index - 1] == new:
                    del starts[index], values[index]
                    index -= 1
                else:
                    values[index] = new
            if end <= high:
                return
            index += 1
            self.visits += 1

    def runs(self) -> list[tuple[int, int, V]]:
        return list(zip(self.starts, self.starts[1:], self.values))

    def runs_between(self, low: int, high: int) -> list[tuple[int, int, V]]:
        """Those that overlap these bytes, whole."""
        first, last = bisect_right(self.starts, low) - 1, bisect_left(self.starts, high)
        starts = self.starts[first : last + 1]
        return list(zip(starts, starts[1:], self.values[first:last]))

    def is_due_a_sweep(self) -> bool:
        """Whether enough work has gone into its runs to pay for trying to join them."""
        count = len(self.values)
        return count > 2 * self.settled + FEW_RUNS or self.visits > 4 * count

    def sweep(self, simplify: Callable[[V], V]) -> None:
        runs, self.starts, self.values = self.runs(), [], []
        for start, _, value in runs:
            simpler = simplify(value)
            if not self.values or self.values[-1] != simpler:
                self.starts.append(start)
                self.values.append(simpler)
        self.starts.append(runs[-1][1])
        self.settled, self.visits = len(self.values), 0
