"""A value for each byte of an allocation, kept as runs of equal values.

Invariant: values are never changed in place, so one may serve many runs.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, Generic, TypeVar

V = TypeVar("V")


class RangeMap(Generic[V]):
    __slots__ = ("_settled", "_visits", "starts", "values")

    def __init__(self, size: int, value: V) -> None:
        self.starts = [0, size]  # of each run, and then the end
        self.values = [value]
        self._settled = 1
        self._visits = 0

    def update(self, start: int, end: int, change: Callable[..., V], *args: Any) -> None:
        """Replaces each value from `start` to `end`, which is not empty, by `change(it, *args)`."""
        starts, values = self.starts, self.values
        index = bisect_right(starts, start) - 1
        while True:
            self._visits += 1
            old, high = values[index], starts[index + 1]
            new = change(old, *args)
            if new is not old:
                if starts[index] < start:
                    index += 1
                    starts.insert(index, start)
                    values.insert(index, new)
                else:
                    values[index] = new
                if end < high:
                    starts.insert(index + 1, end)
                    values.insert(index + 1, old)
                if index and values[index - 1] == new:
                    del starts[index], values[index]
                    index -= 1
            if end <= high:
                return
            index += 1

    def runs(self) -> list[tuple[int, int, V]]:
        return list(zip(self.starts, self.starts[1:], self.values))

    def is_due_a_sweep(self) -> bool:
        """Whether enough work has gone into its runs to pay for trying to join them."""
        count = len(self.values)
        return count > 2 * self._settled + 8 or (count > 2 and self._visits > 8 * count)

    def sweep(self, simplify: Callable[[V], V]) -> None:
        runs, self.starts, self.values = self.runs(), [], []
        for start, _, value in runs:
            simpler = simplify(value)
            if not self.values or self.values[-1] != simpler:
                self.starts.append(start)
                self.values.append(simpler)
        self.starts.append(runs[-1][1])
        self._settled, self._visits = len(self.values), 0
