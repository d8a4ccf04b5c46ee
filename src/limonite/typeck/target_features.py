"""A function with `#[target_feature]` is safe to use only where its features are known."""

from limonite.base.ids import DefId
from limonite.base.target_features import with_implied
from limonite.hir.queries import attrs
from limonite.query import Db, query


def missing_features(db: Db, function: DefId, user: DefId) -> list[str]:
    """Those that `function` needs and the body of `user` cannot count on."""
    needed = _written_features(db, function)
    if not needed:
        return []
    known = {implied for name in _written_features(db, user) for implied in with_implied(name)}
    return [name for name in needed if name not in known]


@query
def _written_features(db: Db, function: DefId) -> list[str]:
    items = attrs(db, function).items("target_feature")
    return [name for item in items for name in str(item.value).split(",")]
