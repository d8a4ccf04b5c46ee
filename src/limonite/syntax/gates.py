"""Feature gates: syntax that parses, but that stable Rust may not use.

Invariant: new syntax is noted by the parser, and refused even in code that `cfg` or a macro then
drops. Syntax that has always parsed is refused only if it is left after expansion. What a library
macro writes under `allow_internal_unstable` is free of both.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.span import Span
from limonite.syntax import ast, errors

ABI_FEATURES = {
    "rust-call": "unboxed_closures",
    "rust-cold": "rust_cold_cc",
    "unadjusted": "abi_unadjusted",
}
CONST_TRAITS = "const_trait_impl"
# Where these are dropped, the parser's note gives only the lint `unstable_syntax_pre_expansion`.
ALWAYS_PARSED = frozenset(
    {"auto_traits", "box_patterns", "decl_macro", "trait_alias", "try_blocks"}
)


class Gated(NamedTuple):
    """Unstable syntax that the parser has read."""

    span: Span
    feature: str
    what: str


Gate = tuple[str, str] | None  # the feature that a node needs, and what to call its syntax
Parent = ast.Node | None


def check(node: ast.Node, parent: Parent, features: frozenset[str], sink: DiagnosticSink) -> None:
    find = _GATES.get(type(node))
    gate = None if find is None else find(node, parent)
    if gate is not None and not is_allowed(gate[0], features, node.span):
        sink.emit(errors.unstable(node.span, *gate))


def check_parsed(gated: list[Gated], features: frozenset[str], sink: DiagnosticSink) -> None:
    for span, feature, what in gated:
        if feature not in ALWAYS_PARSED and not is_allowed(feature, features, span):
            sink.emit(errors.unstable(span, feature, what))


def is_allowed(feature: str, features: frozenset[str], span: Span) -> bool:
    if feature in features or (feature == "min_specialization" and "specialization" in features):
        return True
    expansion = span.ctxt.expansion
    return expansion is not None and feature in expansion.allow_internal_unstable


def _always(feature: str, what: str) -> Callable[[Any, Parent], Gate]:
    return lambda node, parent: (feature, what)


def _abi(node: ast.FnSig | ast.FnPtrTy | ast.ForeignMod, parent: Parent) -> Gate:
    feature = ABI_FEATURES.get(node.abi or "")
    return None if feature is None else (feature, f"the `{node.abi}` ABI")


def _trait(trait: ast.Trait, parent: Parent) -> Gate:
    return ("auto_traits", "an `auto trait`") if trait.is_auto else None


def _impl(impl: ast.Impl, parent: Parent) -> Gate:
    if impl.negative and impl.trait is not None:
        return "negative_impls", "a negative impl"
    return ("specialization", "a `default impl`") if impl.is_default else None


def _default(item: ast.Fn | ast.Const | ast.TypeAlias, parent: Parent) -> Gate:
    if not item.is_default or not isinstance(parent, ast.Impl):
        return None
    feature = "min_specialization" if isinstance(item, ast.Fn) else "specialization"
    return feature, "a `default` item"


def _type_alias(alias: ast.TypeAlias, parent: Parent) -> Gate:
    if isinstance(parent, ast.ForeignMod):
        return "extern_types", "a type in an `extern` block"
    if isinstance(parent, ast.Trait) and alias.ty is not None:
        return "associated_type_defaults", "a default for an associated type"
    if isinstance(parent, ast.Impl) and parent.trait is None:
        return "inherent_associated_types", "a type in an inherent impl"
    return _default(alias, parent)


def _macro(item: ast.MacroDef, parent: Parent) -> Gate:
    return None if item.is_macro_rules else ("decl_macro", "a `macro` item")


def _parameter(param: ast.TypeParam | ast.ConstParam, parent: Parent) -> Gate:
    if isinstance(parent, ast.Generics):
        return None
    return "non_lifetime_binders", "anything but a lifetime in `for<...>`"


def _never(ty: ast.NeverTy, parent: Parent) -> Gate:
    returns = isinstance(parent, ast.FnSig | ast.FnPtrTy | ast.ClosureExpr)
    if returns and ty is getattr(parent, "output", None):
        return None
    return "never_type", "the type `!`, other than as a return type,"


def _literal(literal: ast.LitExpr, parent: Parent) -> Gate:
    suffix = literal.value.suffix
    return (suffix, f"the type `{suffix}`") if suffix in ("f16", "f128") else None


def _slice(pat: ast.SlicePat, parent: Parent) -> Gate:
    for element in pat.pats:
        inner = element.sub if isinstance(element, ast.IdentPat) else element
        if isinstance(inner, ast.RangePat) and inner.end is None:
            return "half_open_range_patterns_in_slices", "`start..` in a slice pattern"
    return None


_GATES: dict[type[ast.Node], Callable[[Any, Parent], Gate]] = {
    **dict.fromkeys((ast.FnSig, ast.FnPtrTy, ast.ForeignMod), _abi),
    **dict.fromkeys((ast.Fn, ast.Const), _default),
    **dict.fromkeys((ast.TypeParam, ast.ConstParam), _parameter),
    ast.BoxPat: _always("box_patterns", "a `box` pattern"),
    ast.Impl: _impl,
    ast.LitExpr: _literal,
    ast.MacroDef: _macro,
    ast.NeverTy: _never,
    ast.SlicePat: _slice,
    ast.Trait: _trait,
    ast.TraitAlias: _always("trait_alias", "a trait alias"),
    ast.TryBlockExpr: _always("try_blocks", "a `try` block"),
    ast.TypeAlias: _type_alias,
}
