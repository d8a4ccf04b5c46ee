"""What a Rust function raises in Python.

Invariant: this imports nothing, since a module's first error loads it. `extension/prelude.py` sets
the attributes.
"""


class RustError(Exception):
    """A Rust function returned `Err`. `file` and `line` are those of the function."""

    __module__ = "limonite"
    message: str
    value: object  # the error itself, or None if its type cannot cross
    file: str
    line: int


class Panic(Exception):
    """Rust code panicked, at that `file` and `line`."""

    __module__ = "limonite"
    message: str
    file: str
    line: int
