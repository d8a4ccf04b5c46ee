"""limonite: a Rust compiler in Python. docs/python-api.md describes what this module offers.

Only the names in `__all__` and the commands are public. Every submodule is internal.
"""

from limonite.base.version import VERSION as __version__

TYPE_CHECKING = False  # importing `typing` would slow every command
if TYPE_CHECKING:
    from limonite.api.boundary import CompileError, Error
    from limonite.api.crate import Crate, open_file, open_source
    from limonite.api.item import Item
    from limonite.api.step import Step
    from limonite.show.records import (
        Allocation,
        Block,
        Byte,
        Culprit,
        Diagnostic,
        Expression,
        Field,
        Layout,
        Loan,
        Local,
        Location,
        Mir,
        Outcome,
        Slot,
        Statement,
        Variable,
        Variant,
        Vtable,
    )
else:

    def __getattr__(name: str) -> object:
        """The API is loaded on first use, so that the commands do not pay for it."""
        if name not in __all__:
            raise AttributeError(f"module 'limonite' has no attribute {name!r}")
        from limonite.api import boundary, crate
        from limonite.show import records

        home = next(each for each in (records, boundary, crate) if hasattr(each, name))
        return globals().setdefault(name, getattr(home, name))


__all__ = [
    "Allocation", "Block", "Byte", "CompileError", "Crate", "Culprit", "Diagnostic", "Error",
    "Expression", "Field", "Item", "Layout", "Loan", "Local", "Location", "Mir", "Outcome", "Slot",
    "Statement", "Step", "Variable", "Variant", "Vtable", "__version__", "open_file", "open_source",
]  # fmt: skip


def __dir__() -> list[str]:
    return __all__
