"""Importing this installs the providers of the borrow checker's queries."""

import limonite.borrowck.regions.infer  # noqa: F401
