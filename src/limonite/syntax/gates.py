"""Feature gates: syntax that parses, but that stable Rust may not use.

Invariant: the gates are checked after expansion, and what a library macro writes under
`allow_internal_unstable` is free of them. So is code that `cfg` removes, but only of the gates on
syntax that has always parsed.
"""

from collections.abc import Callable
from typing import Any

from limonite.base.diagnostics import DiagnosticSink, unsupported
from limonite.base.span import Span
from limonite.syntax import ast, errors, visit

ABI_FEATURES = {
    "rust-call": "unboxed_closures",
    "rust-cold": "rust_cold_cc",
    "unadjusted": "abi_unadjusted",
}
_CONST_TRAITS = "const_trait_impl"
# These hold even in code that `cfg` removes.
_SYNTAX_FEATURES = frozenset({
    _CONST_TRAITS, "async_trait_bounds", "builtin_syntax", "closure_lifetime_binder", "coroutines",
    "explicit_tail_calls", "more_qualified_paths", "super_let", "yeet_expr", "yield_expr",
})  # fmt: skip

Gate = tuple[str, str] | None  # the feature that a node needs, and what to call its syntax
Parent = ast.Node | None


def check(node: ast.Node, parent: Parent, features: frozenset[str], sink: DiagnosticSink) -> None:
    gate = _gate_of(node, parent)
    if gate is None:
        return
    if not is_allowed(gate[0], features, node.span):
        sink.emit(errors.unstable(node.span, *gate))
    elif type(node) is ast.ErrorExpr:
        sink.emit(unsupported(node.span, f"the feature `{gate[0]}`"))


def check_removed(root: ast.Node, features: frozenset[str], sink: DiagnosticSink) -> None:
    """For a node that `cfg` removes, and all that it holds."""
    pending: list[tuple[ast.Node, Parent]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        gate = _gate_of(node, parent)
        if gate and gate[0] in _SYNTAX_FEATURES and not is_allowed(gate[0], features, node.span):
            sink.emit(errors.unstable(node.span, *gate))
        elif type(node) is ast.TraitBound and node.polarity == "!":
            sink.emit(errors.negative_bound(node.span))
        pending += [(child, node) for child in reversed(visit.children(node))]


def _gate_of(node: ast.Node, parent: Parent) -> Gate:
    find = _GATES.get(type(node))
    return None if find is None else find(node, parent)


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
    if trait.is_auto:
        return "auto_traits", "an `auto trait`"
    return (_CONST_TRAITS, "a `const trait`") if trait.is_const else None


def _impl(impl: ast.Impl, parent: Parent) -> Gate:
    if impl.negative and impl.trait is not None:
        return "negative_impls", "a negative impl"
    if impl.is_default:
        return "specialization", "a `default impl`"
    return (_CONST_TRAITS, "a `const` impl") if impl.is_const else None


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


def _bound(bound: ast.TraitBound, parent: Parent) -> Gate:
    if bound.constness:
        return _CONST_TRAITS, f"a `{bound.constness}` bound"
    return ("async_trait_bounds", "an `async` bound") if bound.is_async else None


def _parameter(param: ast.TypeParam | ast.ConstParam, parent: Parent) -> Gate:
    if isinstance(parent, ast.Generics):
        return None
    return "non_lifetime_binders", "anything but a lifetime in `for<...>`"


def _never(ty: ast.NeverTy, parent: Parent) -> Gate:
    returns = isinstance(parent, ast.FnSig | ast.FnPtrTy | ast.ClosureExpr)
    if returns and ty is getattr(parent, "output", None):
        return None
    return "never_type", "the type `!`, other than as a return type,"


def _closure(closure: ast.ClosureExpr, parent: Parent) -> Gate:
    if closure.binder is None:
        return None
    return "closure_lifetime_binder", "`for<...>` on a closure"


def _let(let: ast.LetStmt, parent: Parent) -> Gate:
    return ("super_let", "`super let`") if let.is_super else None


def _literal(literal: ast.LitExpr, parent: Parent) -> Gate:
    suffix = literal.value.suffix
    return (suffix, f"the type `{suffix}`") if suffix in ("f16", "f128") else None


def _slice(pat: ast.SlicePat, parent: Parent) -> Gate:
    for element in pat.pats:
        inner = element.sub if isinstance(element, ast.IdentPat) else element
        if isinstance(inner, ast.RangePat) and inner.end is None:
            return "half_open_range_patterns_in_slices", "`start..` in a slice pattern"
    return None


def _unparsed(expr: ast.ErrorExpr, parent: Parent) -> Gate:
    return (expr.unstable_feature, "this expression") if expr.unstable_feature else None


def _qualified(node: ast.StructExpr | ast.StructPat | ast.TupleStructPat, parent: Parent) -> Gate:
    return None if node.qself is None else ("more_qualified_paths", "a qualified path here")


_GATES: dict[type[ast.Node], Callable[[Any, Parent], Gate]] = {
    **dict.fromkeys((ast.FnSig, ast.FnPtrTy, ast.ForeignMod), _abi),
    **dict.fromkeys((ast.Fn, ast.Const), _default),
    **dict.fromkeys((ast.TypeParam, ast.ConstParam), _parameter),
    **dict.fromkeys((ast.StructExpr, ast.StructPat, ast.TupleStructPat), _qualified),
    ast.BoxPat: _always("box_patterns", "a `box` pattern"),
    ast.ClosureExpr: _closure,
    ast.ErrorExpr: _unparsed,
    ast.Impl: _impl,
    ast.LetStmt: _let,
    ast.LitExpr: _literal,
    ast.MacroDef: _macro,
    ast.NeverTy: _never,
    ast.OffsetOfExpr: _always("builtin_syntax", "`builtin #`"),
    ast.SlicePat: _slice,
    ast.Trait: _trait,
    ast.TraitAlias: _always("trait_alias", "a trait alias"),
    ast.TraitBound: _bound,
    ast.TryBlockExpr: _always("try_blocks", "a `try` block"),
    ast.TypeAlias: _type_alias,
}
