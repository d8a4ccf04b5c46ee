"""The generic parameters of a definition.

Invariant: a parameter's index is its position in `Generics.params`, where the parent's come
first, then the definition's own lifetimes, then its types and consts as written.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.ty.regions import EarlyRegion
from limonite.ty.term import Args, Term
from limonite.ty.types import ConstParam, Param


class ParamKind(StrEnum):
    LIFETIME = "lifetime"
    TYPE = "type"
    CONST = "const"


class GenericParam(Struct, frozen=True, eq=False):
    """`type_of(def_id)` is a const parameter's type; `param_default(def_id)` is its default."""

    name: str
    def_id: DefId  # for `Self`, the trait; for a closure's parts, the closure
    index: int
    kind: ParamKind
    has_default: bool = False
    synthetic: bool = False  # `impl Trait` in argument position, or a closure's part
    may_dangle: bool = False

    def as_term(self) -> Term:
        if self.kind is ParamKind.TYPE:
            return Param(self.index, self.name)
        if self.kind is ParamKind.LIFETIME:
            return EarlyRegion(self.index, self.name)
        return ConstParam(self.index, self.name)


class Generics(Struct, frozen=True, eq=False):
    parent: DefId | None
    parent_count: int
    params: tuple[GenericParam, ...]
    identity: Args  # each parameter as its own argument
    has_self: bool = False  # a trait, or something within one
    late_bound: tuple[DefId, ...] = ()  # a function's, in the order of its signature's binder

    @property
    def own_params(self) -> tuple[GenericParam, ...]:
        return self.params[self.parent_count :]


NO_GENERICS = Generics(None, 0, (), ())


class Variance(StrEnum):
    COVARIANT = "+"
    CONTRAVARIANT = "-"
    INVARIANT = "o"
    BIVARIANT = "*"
