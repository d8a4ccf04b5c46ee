"""Temporary folders.

Invariant: one is on the list of things to remove at exit until it is wholly gone, since a signal
may end the process while the compiler's thread is half way through removing it.
"""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder(prefix: str = "limonite-", parent: Path | None = None) -> Iterator[Path]:
    from shutil import rmtree
    from tempfile import mkdtemp

    folder = mkdtemp(prefix=prefix, dir=parent)

    def remove() -> None:
        rmtree(folder, ignore_errors=True)

    atexit.register(remove)
    try:
        yield Path(folder)
    finally:
        remove()
        atexit.unregister(remove)
