"""Nodes that every kind of syntax uses: attributes, paths, macro calls and visibility."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

import msgspec

from limonite.base.operators import Literal
from limonite.base.span import Ident, Span
from limonite.syntax.tokens import Group, TokenTree

if TYPE_CHECKING:
    from limonite.syntax.ast.exprs import Expr
    from limonite.syntax.ast.types import Bound, Ty


class Node(msgspec.Struct, eq=False, gc=False):
    span: Span


class Attribute(Node):
    """`#[name args]`, with `args` unparsed; `parser.parse_meta` reads the conventional forms.

    A doc comment is named `doc`, with its `DOC` token as `args`. Library crates keep none.
    A node's `attrs` holds its outer attributes, then its inner ones.
    """

    name: str  # the path as text: "inline", "rustfmt::skip"
    name_span: Span
    args: list[TokenTree]  # nothing, one group, or `=` and an expression's trees
    inner: bool = False
    unsafe: bool = False  # written `#[unsafe(name args)]`

    @property
    def path(self) -> Path:
        names = self.name.removeprefix("::").split("::")
        return simple_path(self.name_span, *names, is_global=self.name.startswith("::"))


class MetaItem(Node):
    """`name`, `name = value` or `name(items)`; in a list, also a bare `value` with no name."""

    name: str
    value: Literal | None = None
    items: list[MetaItem] | None = None


class Lifetime(Node):
    name: str  # with its quote: "'a", "'static", "'_"


class AnonConst(Node):
    """An expression that is a body of its own: an array length, discriminant or const argument."""

    value: Expr


class AssocConstraint(Node):
    """`Item<args> = term`, or `Item<args>: bounds` when `term` is None."""

    ident: Ident
    args: GenericArgs | None
    term: Ty | AnonConst | None
    bounds: list[Bound]


class AngleArgs(Node):
    """`<'a, T, 3, Item = U>`. A lone name is a `PathTy`, even where it names a constant."""

    args: list[Lifetime | Ty | AnonConst | AssocConstraint]


class ParenArgs(Node):
    """`(A, B) -> C`, as in `Fn(A, B) -> C`."""

    inputs: list[Ty]
    output: Ty | None


GenericArgs = AngleArgs | ParenArgs


class PathSegment(Node):
    """`span` is that of the name alone."""

    ident: Ident  # may be `self`, `Self`, `super`, `crate` or `$crate`
    args: GenericArgs | None = None


class Path(Node):
    segments: list[PathSegment]
    is_global: bool = False  # starts with `::`


class QSelf(Node):
    """The `<T as a::Trait>` of `<T as a::Trait>::Name`, whose path is `a::Trait::Name`."""

    ty: Ty
    position: int  # how many of the path's segments name the trait; 0 for `<T>::Name`


def simple_path(span: Span, *names: str, is_global: bool = False) -> Path:
    return Path(span, [PathSegment(span, Ident(name, span)) for name in names], is_global)


class MacroCall(Node):
    """`path!(args)`, held by a `MacroExpr`, `MacroStmt`, `MacroPat`, `MacroTy` or `MacroItem`."""

    path: Path
    args: Group


class Visibility(Node):
    """`pub`, or `pub(in path)`, where `pub(crate)` has the path `crate`. Private is None."""

    path: Path | None = None


class Safety(StrEnum):
    DEFAULT = ""
    SAFE = "safe"
    UNSAFE = "unsafe"
