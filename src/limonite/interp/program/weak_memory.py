"""The recent stores to an atomic, of which a load need not see the newest.

After Lidbury and Donaldson, "Dynamic Race Detection for C++11" (POPL 2017). It errs on the strong
side: each result is one that the memory model allows, but some allowed ones never come.

Invariant: the stores are in their modification order, and memory itself holds the last.
"""

from __future__ import annotations

from random import Random

from msgspec import Struct

from limonite.interp.encoding import Value
from limonite.interp.program.races import Clock, Ordering, ThreadClocks, joined

_MOST_STORES = 16
_STALE_RATE = 0.5  # the chance of going back by one more store


class Store(Struct, eq=False, gc=False):
    value: Value
    published: Clock  # what a load that reads it may acquire
    is_sequential: bool
    seen: Clock  # when each thread first made or read it


class Location:
    def __init__(self, size: int, value: Value) -> None:
        self.size = size
        self._stores = [Store(value, {}, False, {})]

    def load(self, clocks: ThreadClocks, ordering: Ordering, chance: Random | None) -> Value:
        """Without `chance` it reads the newest store, as a read-modify-write must."""
        index = len(self._stores) - 1
        if chance is not None and ordering is not Ordering.SEQUENTIAL:
            while index and not _hides_older(self._stores[index], clocks):
                if chance.random() >= _STALE_RATE:
                    break
                index -= 1
        store = self._stores[index]
        store.seen.setdefault(clocks.thread, clocks.now[clocks.thread])
        if ordering.acquires:
            clocks.acquire(store.published)
        else:
            clocks.pending = joined(clocks.pending, store.published)
        return store.value

    def store(self, value: Value, clocks: ThreadClocks, ordering: Ordering, modifies: bool) -> None:
        """A read-modify-write continues the release sequence that it read from."""
        seen = {clocks.thread: clocks.now[clocks.thread]}
        published = clocks.release() if ordering.releases else clocks.fenced
        if modifies:
            published = joined(self._stores[-1].published, published)
        self._stores.append(Store(value, published, ordering is Ordering.SEQUENTIAL, seen))
        del self._stores[:-_MOST_STORES]


def _hides_older(store: Store, clocks: ThreadClocks) -> bool:
    """Once a thread is known to come after a use of this store, it can see no earlier one."""
    if store.is_sequential and clocks.has_fenced:
        return True
    return any([time <= clocks.now.get(thread, 0) for thread, time in store.seen.items()])
