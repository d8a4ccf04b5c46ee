"""limonite: a Rust compiler in Python. docs/python-api.md describes what this module offers.

Only the names in `__all__`, the commands and the hooks of `limonite.wheel` are public.
"""

from limonite.base.version import VERSION as __version__

TYPE_CHECKING = False  # importing `typing` would slow every command
if TYPE_CHECKING:
    from limonite.api.boundary import CompileError, Error
    from limonite.api.crate import Crate, open_file, open_source
    from limonite.api.failures import Panic, RustError
    from limonite.api.item import Item
    from limonite.api.modules import enable_imports, load, load_source
    from limonite.api.project import Project, ProjectCrate, open_project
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
        from importlib import import_module

        # The lightest come first.
        homes = ("api.failures", "api.modules", "show.records", "api.boundary", "api.crate")
        modules = (import_module(f"limonite.{each}") for each in (*homes, "api.project"))
        home = next(each for each in modules if hasattr(each, name))
        return globals().setdefault(name, getattr(home, name))


__all__ = [
    "Allocation", "Block", "Byte", "CompileError", "Crate", "Culprit", "Diagnostic", "Error",
    "Expression", "Field", "Item", "Layout", "Loan", "Local", "Location", "Mir", "Outcome", "Panic",
    "Project", "ProjectCrate", "RustError", "Slot", "Statement", "Step", "Variable", "Variant",
    "Vtable", "__version__", "enable_imports", "load", "load_source", "open_file", "open_project",
    "open_source",
]  # fmt: skip


def load_ipython_extension(shell: object) -> None:
    """For `%load_ext limonite`."""
    from limonite.api.notebook import install_magic

    install_magic(shell)


def __dir__() -> list[str]:
    return __all__
