"""Whether a body may name a field or an associated item."""

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir.queries import visibility
from limonite.query import Db


def can_see(db: Db, user: DefId, definition: DefId, name_span: Span) -> bool:
    """A name that a `macro` wrote also sees what the macro's own module does."""
    module = visibility(db, definition)
    if module is None or user.is_within(module):
        return True
    expansion = name_span.ctxt.opaque.expansion
    author = None if expansion is None else expansion.module
    return author is not None and author.is_within(module)
