"""Paths, types, bounds and generics, as written but with every name resolved.

Invariant: nothing here holds an expression. A constant in a type is the `DefId` of its own body.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.operators import Literal
from limonite.base.span import Span
from limonite.resolve.late.meaning import LifetimeRes, Res


class Node(Struct, frozen=True, eq=False, gc=False):
    """Anything that `hir.visit` walks."""


class Numbered(Node, frozen=True):
    """A type, pattern, expression or statement. `id` is unique within one `Body`."""

    id: int
    span: Span


class Lifetime(Node, frozen=True):
    res: LifetimeRes  # a LIFETIME_PARAM, or a `LifetimeKind`
    span: Span
    elided: bool = False  # `'_`, or not written at all


# Constant arguments. `_` is an `InferTy`, which may stand for a type or a constant.


class ConstParam(Node, frozen=True):
    """`N` or `{ N }`."""

    param: DefId
    span: Span


class ConstLiteral(Node, frozen=True):
    """An integer, `bool`, `char` or byte literal. Its type has not been checked."""

    literal: Literal
    negated: bool
    span: Span


class AnonConst(Node, frozen=True):
    """Any other expression: an owner, with an `AnonConstItem` and a `Body`."""

    def_id: DefId
    span: Span


# Paths


class Constraint(Node, frozen=True):
    """`Item<'a> = T` when `ty` is given, otherwise `Item: bounds`."""

    name: str
    span: Span
    args: GenericArgs | None
    ty: Ty | None
    bounds: tuple[Bound, ...] = ()


class GenericArgs(Node, frozen=True):
    """`Fn(A, B) -> C` is lowered to `Fn<(A, B), Output = C>`, with `parenthesized` set.

    Lifetimes that a path to a type or trait hides are filled in, except in an expression or a
    pattern, where they are left to be inferred.
    """

    args: tuple[GenericArg, ...]
    span: Span
    constraints: tuple[Constraint, ...] = ()
    parenthesized: bool = False


class PathSegment(Node, frozen=True):
    name: str
    span: Span  # of the name alone
    args: GenericArgs | None = None
    # In an expression or pattern, and with no type or constant argument written.
    infer_args: bool = False


class Path(Node, frozen=True):
    """A path resolved to its end. `res` is what the last segment names.

    `Trait::item` and `<T as Trait>::item` have the trait as the segment before the last, and the
    trait's item as `res`; only the second has `qself`. `Enum::Variant` has `through_enum` set, as
    the generic arguments may then be on the segment before the last. A tuple or unit struct or
    variant used as a value is its CTOR.
    """

    res: Res
    segments: tuple[PathSegment, ...]
    span: Span
    qself: Ty | None = None
    through_enum: bool = False


class TypeRelative(Node, frozen=True):
    """`T::name`, `<T>::name` or `Self::Variant`: only types can tell what it means."""

    base: Ty
    segment: PathSegment
    span: Span
    traits: tuple[DefId, ...] = ()  # for a value: those in scope with an item of this name


QPath = Path | TypeRelative


# Bounds and generics


class Polarity(StrEnum):
    POSITIVE = ""
    MAYBE = "?"
    NEGATIVE = "!"


class TraitBound(Node, frozen=True):
    """`for<binder> Trait<..>`. `path.res` is a TRAIT, a TRAIT_ALIAS or an error.

    Lifetimes elided in `Fn(&T)` are in `binder`. `const` is dropped.
    """

    path: Path
    span: Span
    binder: tuple[GenericParam, ...] = ()
    polarity: Polarity = Polarity.POSITIVE
    is_maybe_const: bool = False  # `[const]`


Bound = TraitBound | Lifetime


class GenericParam(Node, frozen=True):
    """`def_id.kind` tells which kind it is. Its bounds are among the predicates."""

    def_id: DefId
    span: Span
    # An elided lifetime (named `'_`), or `impl Trait` in argument position (named `impl`).
    synthetic: bool = False
    default: Ty | ConstArg | None = None
    ty: Ty | None = None  # of a const parameter
    may_dangle: bool = False


class BoundPredicate(Node, frozen=True):
    """`for<binder> ty: bounds`."""

    ty: Ty
    bounds: tuple[Bound, ...]
    span: Span
    binder: tuple[GenericParam, ...] = ()


class RegionPredicate(Node, frozen=True):
    lifetime: Lifetime
    bounds: tuple[Lifetime, ...]
    span: Span


Predicate = BoundPredicate | RegionPredicate


class Generics(Node, frozen=True):
    """An item's own parameters: written lifetimes, elided ones, types and consts, `impl Trait`s.

    A trait's `Self` is not among them. Late-bound lifetimes are, unmarked.
    """

    params: tuple[GenericParam, ...] = ()
    predicates: tuple[Predicate, ...] = ()


NO_GENERICS = Generics()


class SelfKind(StrEnum):
    NONE = "none"
    VALUE = "self"  # also `mut self`
    REF = "&self"
    REF_MUT = "&mut self"
    EXPLICIT = "self: T"


class FnDecl(Node, frozen=True):
    """`inputs` includes the type of `self`, and never the `...` of a variadic function."""

    inputs: tuple[Ty, ...]
    output: Ty | None  # None when not written: `()`, or for a closure, inferred
    output_span: Span  # where the return type is, or would be
    self_kind: SelfKind = SelfKind.NONE
    c_variadic: bool = False


# Types


class PathTy(Numbered, frozen=True):
    path: QPath


class RefTy(Numbered, frozen=True):
    lifetime: Lifetime
    pointee: Ty
    mutable: bool


class PtrTy(Numbered, frozen=True):
    pointee: Ty
    mutable: bool


class SliceTy(Numbered, frozen=True):
    element: Ty


class ArrayTy(Numbered, frozen=True):
    element: Ty
    length: ConstArg


class TupleTy(Numbered, frozen=True):
    elements: tuple[Ty, ...]


class NeverTy(Numbered, frozen=True):
    pass


class FnPtrTy(Numbered, frozen=True):
    binder: tuple[GenericParam, ...]  # written and elided lifetimes
    decl: FnDecl
    unsafe: bool
    abi: str  # "Rust" when there is no `extern`


class DynTy(Numbered, frozen=True):
    """Also a bare trait used as a type, before edition 2021."""

    bounds: tuple[TraitBound, ...]
    lifetime: Lifetime


class OpaqueTy(Numbered, frozen=True):
    """`impl Trait` in a return type or an alias. Its bounds are in its `OpaqueItem`."""

    def_id: DefId


class TyPatRange(Node, frozen=True):
    start: ConstArg | None
    end: ConstArg | None
    inclusive: bool


class TyPatOr(Node, frozen=True):
    alternatives: tuple[TyPat, ...]


class TyPatNotNull(Node, frozen=True):
    pass


TyPat = TyPatRange | TyPatOr | TyPatNotNull


class PatternTy(Numbered, frozen=True):
    """`pattern_type!(base is pattern)`. The pattern's constants have the type `base`."""

    base: Ty
    pattern: TyPat


class InferTy(Numbered, frozen=True):
    """`_`, or the type that a closure's parameter did not write."""


class ErrorTy(Numbered, frozen=True):
    """Reported already. It may also stand for a constant."""


Ty = (
    PathTy
    | RefTy
    | PtrTy
    | SliceTy
    | ArrayTy
    | TupleTy
    | NeverTy
    | FnPtrTy
    | DynTy
    | OpaqueTy
    | PatternTy
    | InferTy
    | ErrorTy
)
ConstArg = ConstParam | ConstLiteral | AnonConst | InferTy | ErrorTy
GenericArg = Lifetime | Ty | ConstArg
