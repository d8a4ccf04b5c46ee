"""The query engine and its on-disk store."""

from limonite.query.db import Db, Layer
from limonite.query.engine import declared, feed, on_cycle, peek, provides, query, stored

__all__ = ["Db", "Layer", "declared", "feed", "on_cycle", "peek", "provides", "query", "stored"]
