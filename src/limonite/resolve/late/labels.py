"""What the label of a `break` or `continue` names."""

from __future__ import annotations

from limonite.base.span import Ident
from limonite.resolve.late import errors, hints
from limonite.resolve.late.meaning import Local
from limonite.resolve.late.scopes import LABELS, RibKind, Scopes, find


def lookup_label(scopes: Scopes, label: Ident) -> int | None:
    """The id of the labelled loop or block; None once an error is reported."""
    found = find(scopes, label, LABELS)
    if found is None:
        scopes.emit(hints.with_similar_name(scopes, label, LABELS, errors.undeclared_label(label)))
        return None
    res, position = found
    if any(rib.kind >= RibKind.CLOSURE for rib in scopes.ribs[position + 1 :]):
        scopes.emit(errors.unreachable_label(label))
        return None
    assert isinstance(res, Local)
    return res.id
