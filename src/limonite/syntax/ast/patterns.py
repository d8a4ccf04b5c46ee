"""Patterns as written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.span import Ident, Span
from limonite.syntax.ast.common import Attribute, MacroCall, Node, Path, QSelf

if TYPE_CHECKING:
    from limonite.syntax.ast.exprs import Expr


class IdentPat(Node):
    """`ref mut ident @ sub`. A lone name may yet resolve to a constant or a unit variant."""

    ident: Ident
    by_ref: bool = False
    mutable: bool = False  # with `by_ref`, of the borrow; without, of the variable
    sub: Pat | None = None


class WildPat(Node):
    pass


class RestPat(Node):
    """`..`, in a tuple or slice."""


class LitPat(Node):
    """A literal, a negated one, or whatever expression a macro passed (lowering checks it)."""

    expr: Expr


class RangePat(Node):
    """The ends are as in `LitPat`, or a `PathExpr`."""

    start: Expr | None
    end: Expr | None
    inclusive: bool
    ellipsis: Span | None = None  # the `...` that old editions allow for `..=`


class PathPat(Node):
    qself: QSelf | None
    path: Path


class TupleStructPat(Node):
    qself: QSelf | None
    path: Path
    pats: list[Pat]


class PatField(Node):
    attrs: list[Attribute]
    ident: Ident  # a tuple field's name is its number
    pat: Pat
    shorthand: bool = False


class StructPat(Node):
    qself: QSelf | None
    path: Path
    fields: list[PatField]
    has_rest: bool = False


class TuplePat(Node):
    pats: list[Pat]


class SlicePat(Node):
    pats: list[Pat]


class OrPat(Node):
    pats: list[Pat]


class RefPat(Node):
    mutable: bool
    pat: Pat


class BoxPat(Node):
    """`box pat`, which is unstable."""

    pat: Pat


class ParenPat(Node):
    pat: Pat


class MacroPat(Node):
    call: MacroCall


class ErrorPat(Node):
    """Reported already."""


Pat = (
    IdentPat | WildPat | RestPat | LitPat | RangePat | PathPat | TupleStructPat | StructPat
    | TuplePat | SlicePat | OrPat | RefPat | BoxPat | ParenPat | MacroPat | ErrorPat
)  # fmt: skip
