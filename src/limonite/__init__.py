"""limonite: a Rust compiler in Python. docs/python-api.md describes what this module offers.

Only the names in `__all__` and the commands are public. Every submodule is internal.
"""

from typing import TYPE_CHECKING

from limonite.base.version import VERSION

if TYPE_CHECKING:
    from limonite.api import CompileError, Crate, Error, Item, Output, open_file, open_source
    from limonite.show.records import (
        Block,
        Diagnostic,
        Field,
        Layout,
        Loan,
        Location,
        Mir,
        Slot,
        Statement,
        Variant,
        Vtable,
    )

__version__ = VERSION
__all__ = [
    "Block", "CompileError", "Crate", "Diagnostic", "Error", "Field", "Item", "Layout", "Loan",
    "Location", "Mir", "Output", "Slot", "Statement", "Variant", "Vtable", "__version__",
    "open_file", "open_source",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """The API is loaded on first use, so that the commands do not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module 'limonite' has no attribute {name!r}")
    from limonite import api
    from limonite.show import records

    return getattr(records, name, None) or getattr(api, name)
