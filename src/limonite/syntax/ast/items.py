"""Items as written.

Invariant: modules, traits, impls and foreign blocks hold the same item classes. The parser admits
only `Fn`, `Const`, `TypeAlias` and `MacroItem` to traits and impls, and only `Fn`, `Static`,
`TypeAlias` and `MacroItem` to foreign blocks; validation checks which parts each may have.
"""

from __future__ import annotations

from enum import StrEnum

from limonite.base.span import Ident, Span
from limonite.syntax.ast.common import (
    AnonConst,
    Attribute,
    MacroCall,
    Node,
    Path,
    Safety,
    Visibility,
)
from limonite.syntax.ast.exprs import Block, Expr, LazyBlock
from limonite.syntax.ast.patterns import Pat
from limonite.syntax.ast.types import Bound, Generics, Ty
from limonite.syntax.tokens import Group


class ItemBase(Node):
    """What every item starts with. `span` leaves out the attributes."""

    attrs: list[Attribute]
    vis: Visibility | None


class Param(Node):
    """`&self` is the pattern `self` with a `RefTy` of `ImplicitSelfTy`.

    A parameter without a name, as in a function pointer type, has a `WildPat`.
    """

    attrs: list[Attribute]
    pat: Pat
    ty: Ty


class FnSig(Node):
    """`span` runs from the first qualifier through the return type."""

    params: list[Param]  # without the `...`
    output: Ty | None
    has_self: bool = False  # the first parameter is a form of `self`
    variadic: Param | None = None  # the final `...` or `name: ...`, with an `InferTy`
    is_const: bool = False
    is_async: bool = False
    safety: Safety = Safety.DEFAULT
    abi: str | None = None  # None without `extern`; "C" for a bare `extern`


class Fn(ItemBase):
    ident: Ident
    generics: Generics
    sig: FnSig
    body: Block | LazyBlock | None
    is_default: bool = False


class Const(ItemBase):
    ident: Ident  # may be `_`
    ty: Ty
    value: Expr | None
    is_default: bool = False


class Static(ItemBase):
    ident: Ident
    ty: Ty
    value: Expr | None
    mutable: bool = False
    safety: Safety = Safety.DEFAULT


class TypeAlias(ItemBase):
    ident: Ident
    generics: Generics  # with the `where` clauses from both sides of the `=`
    bounds: list[Bound]
    ty: Ty | None
    is_default: bool = False
    late_where: Span | None = None  # the `where` after the type, if there is one


class Shape(StrEnum):
    NAMED = "named"
    TUPLE = "tuple"
    UNIT = "unit"


class FieldDef(Node):
    attrs: list[Attribute]
    vis: Visibility | None
    ident: Ident | None  # None in a tuple, whose fields are numbered once `cfg` has run
    ty: Ty


class Struct(ItemBase):
    ident: Ident
    generics: Generics
    shape: Shape
    fields: list[FieldDef]


class Union(ItemBase):
    ident: Ident
    generics: Generics
    fields: list[FieldDef]


class Variant(Node):
    attrs: list[Attribute]
    vis: Visibility | None  # an error, unless `cfg` removes the variant
    ident: Ident
    shape: Shape
    fields: list[FieldDef]
    discriminant: AnonConst | None


class Enum(ItemBase):
    ident: Ident
    generics: Generics
    variants: list[Variant]


class Trait(ItemBase):
    ident: Ident
    generics: Generics
    bounds: list[Bound]
    items: list[Item]
    unsafe: bool = False
    is_auto: bool = False
    is_const: bool = False


class TraitAlias(ItemBase):
    ident: Ident
    generics: Generics
    bounds: list[Bound]


class Impl(ItemBase):
    generics: Generics
    trait: Path | None
    self_ty: Ty
    items: list[Item]
    unsafe: bool = False
    negative: bool = False
    is_const: bool = False
    is_default: bool = False


class Mod(ItemBase):
    ident: Ident
    items: list[Item]  # for `mod name;`, empty until its file is loaded
    inline: bool
    unsafe: bool = False  # an error, unless `cfg` removes the module


class ForeignMod(ItemBase):
    abi: str  # "C" if unwritten
    items: list[Item]
    unsafe: bool = False


class ExternCrate(ItemBase):
    crate: Ident  # may be `self`
    ident: Ident  # the name it binds: `crate` again, or what follows `as`


class UseTree(Node):
    """`prefix`, `prefix as rename`, `prefix::*` or `prefix::{children}`.

    Before `*` and `{`, the prefix may have no segments.
    """

    prefix: Path
    rename: Ident | None = None  # may be `_`
    is_glob: bool = False
    children: list[UseTree] | None = None


class Use(ItemBase):
    tree: UseTree


class MacroDef(ItemBase):
    """`macro_rules! ident body` or `macro ident body`.

    `macro m(a) { b }` is given the body `{ (a) => { b } }`, so every body is a list of rules:
    with `;` between them for `macro_rules!`, and `,` for `macro`.
    """

    ident: Ident
    body: Group
    is_macro_rules: bool


class MacroItem(ItemBase):
    call: MacroCall


Item = (
    Fn | Const | Static | TypeAlias | Struct | Union | Enum | Trait | TraitAlias | Impl | Mod
    | ForeignMod | ExternCrate | Use | MacroDef | MacroItem
)  # fmt: skip


class ItemContext(StrEnum):
    """What holds a list of items."""

    MODULE = "module"
    TRAIT = "trait"
    IMPL = "impl"
    FOREIGN = "`extern` block"


class File(Node):
    """One source file: a crate's root, or the contents of a `mod name;`."""

    attrs: list[Attribute]
    items: list[Item]
