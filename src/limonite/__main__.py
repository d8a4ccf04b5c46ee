"""`python -m limonite` is the `limonite` command."""

from limonite.driver.entry import limonite

limonite()
