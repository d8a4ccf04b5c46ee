"""Importing this installs the providers of the borrow checker's queries."""

from limonite.borrowck import check

__all__ = ["check"]
