"""Importing this installs the providers of the borrow checker's queries."""

from limonite.borrowck import check
from limonite.borrowck.regions import infer

__all__ = ["check", "infer"]
