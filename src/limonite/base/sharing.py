"""Identity for stored objects that are compared with `is`.

Invariant: within one compilation, a key names one object, however many stored items mention it.
Such a class reduces to a call of `share`; the store swaps in its compilation's `SharedObjects`.
"""

from collections.abc import Callable, Hashable
from typing import Any


def share(key: Hashable, make: Callable[..., Any], *fields: object) -> Any:
    return make(*fields)


class SharedObjects(dict[Hashable, Any]):
    """The files, expansions and hygiene contexts of one compilation, by stable key."""

    def share(self, key: Hashable, make: Callable[..., Any], *fields: object) -> Any:
        found = self.get(key)
        if found is None:
            found = self[key] = make(*fields)
        return found
