"""limonite: a Rust compiler in Python.

Only the names in `__all__` and the commands are public. Every submodule is internal.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
