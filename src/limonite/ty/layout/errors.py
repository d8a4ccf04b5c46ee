"""The errors of an enum's discriminants."""

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefId
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty.types import Int


def discriminant_overflows(db: Db, variant: DefId, ty: Int) -> Diagnostic:
    message = f"the discriminant of `{variant.name}` does not fit in `{ty}`"
    return error("E0370", def_span(db, variant), message, f"it would follow {ty.max}")


def repeated_discriminant(db: Db, value: int, first: DefId, second: DefId) -> Diagnostic:
    message = f"two variants have the discriminant `{value}`"
    diagnostic = error("E0081", def_span(db, first.container), message)
    diagnostic.label(def_span(db, first), f"`{first.name}` is {value}")
    return diagnostic.label(def_span(db, second), f"and so is `{second.name}`")
