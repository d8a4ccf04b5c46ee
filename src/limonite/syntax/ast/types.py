"""Types, bounds and generic parameters as written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.span import Ident
from limonite.syntax.ast.common import AnonConst, Attribute, Lifetime, MacroCall, Node, Path, QSelf

if TYPE_CHECKING:
    from limonite.syntax.ast.items import Param
    from limonite.syntax.ast.patterns import Pat


class TraitBound(Node):
    """`for<binder> ?path`."""

    binder: list[GenericParam]
    path: Path
    polarity: str = ""  # "?", "!" or ""
    constness: str = ""  # "const", "[const]" or ""
    is_async: bool = False


class UseBound(Node):
    """`use<'a, T>`."""

    args: list[Lifetime | Path]


Bound = TraitBound | Lifetime | UseBound


class LifetimeParam(Node):
    attrs: list[Attribute]
    ident: Ident
    bounds: list[Bound]


class TypeParam(Node):
    attrs: list[Attribute]
    ident: Ident
    bounds: list[Bound]
    default: Ty | None = None


class ConstParam(Node):
    attrs: list[Attribute]
    ident: Ident
    ty: Ty
    default: AnonConst | None = None


GenericParam = LifetimeParam | TypeParam | ConstParam


class BoundPredicate(Node):
    """`for<binder> ty: bounds`."""

    binder: list[GenericParam]
    ty: Ty
    bounds: list[Bound]


class LifetimePredicate(Node):
    lifetime: Lifetime
    bounds: list[Bound]


WherePredicate = BoundPredicate | LifetimePredicate


class Generics(Node):
    """Parameters and the `where` clause. `span` is that of `<params>`, and may be empty."""

    params: list[GenericParam]
    predicates: list[WherePredicate]


class PathTy(Node):
    qself: QSelf | None
    path: Path


class RefTy(Node):
    lifetime: Lifetime | None
    mutable: bool
    ty: Ty


class PtrTy(Node):
    mutable: bool
    ty: Ty


class SliceTy(Node):
    ty: Ty


class ArrayTy(Node):
    ty: Ty
    length: AnonConst


class TupleTy(Node):
    types: list[Ty]


class ParenTy(Node):
    ty: Ty


class FnPtrTy(Node):
    binder: list[GenericParam]
    unsafe: bool
    abi: str | None  # None without `extern`; "C" for a bare `extern`
    params: list[Param]
    variadic: Param | None  # as in `FnSig`
    output: Ty | None


class DynTy(Node):
    """A trait object. A lone path without `dyn` is a `PathTy`."""

    bounds: list[Bound]
    has_dyn: bool = True


class ImplTy(Node):
    bounds: list[Bound]


class PatternTy(Node):
    """What `pattern_type!(ty is pat)` expands to. `pat` is None for `!null`."""

    ty: Ty
    pat: Pat | None


class NeverTy(Node):
    pass


class InferTy(Node):
    """`_`."""


class ImplicitSelfTy(Node):
    """The `Self` that `self` and `&self` leave unwritten."""


class MacroTy(Node):
    call: MacroCall


class ErrorTy(Node):
    """Reported already, or else by validation, if `cfg` leaves it."""

    fault: str = ""


Ty = (
    PathTy | RefTy | PtrTy | SliceTy | ArrayTy | TupleTy | ParenTy | FnPtrTy | DynTy | ImplTy
    | PatternTy | NeverTy | InferTy | ImplicitSelfTy | MacroTy | ErrorTy
)  # fmt: skip
