"""Finding the crate that an `extern crate` names."""

from limonite.base.ids import CrateId
from limonite.query import Db


def find_crate(db: Db, name: str) -> CrateId | None:
    """A crate of the standard library, other than the one being compiled."""
    return name if name in db.stored_crates and name != db.local_crate else None
