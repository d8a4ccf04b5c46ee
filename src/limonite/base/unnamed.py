"""A file that has no name, for one process to write and another to read.

Invariant: the server's client uses this, so it imports nothing that it can do without.
"""

import os


def unnamed_file(purpose: str) -> int:
    """Its descriptor, which the programs that this process starts do not inherit."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create(purpose)
    from tempfile import TemporaryFile  # conda's Python is built for a C library without that

    with TemporaryFile() as file:
        return os.dup(file.fileno())
