"""Rules of form that the parser leaves alone, since `cfg` or a macro may yet remove the code.

Invariant: runs once on a user's crate, after expansion. It needs no names and changes no node.
"""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from limonite.base.diagnostics import DiagnosticSink, error
from limonite.base.operators import LitKind
from limonite.base.span import Span
from limonite.syntax import ast, errors, gates, literals, visit

PARAMETER_LIMIT = 65_535


def _with_unwind(*names: str) -> frozenset[str]:
    return frozenset(name + unwind for name in names for unwind in ("", "-unwind"))


_ABIS = {"Rust", "efiapi", *gates.ABI_FEATURES} | _with_unwind(
    "C", "system", "cdecl", "sysv64", "win64"
)
_OTHER_TARGETS_UNSTABLE_ABIS = {
    **dict.fromkeys(("avr-interrupt", "avr-non-blocking-interrupt"), "abi_avr_interrupt"),
    **dict.fromkeys(("riscv-interrupt-m", "riscv-interrupt-s"), "abi_riscv_interrupt"),
    "cmse-nonsecure-call": "abi_cmse_nonsecure_call",
    "cmse-nonsecure-entry": "cmse_nonsecure_entry",
    "gpu-kernel": "abi_gpu_kernel",
    "msp430-interrupt": "abi_msp430_interrupt",
    "ptx-kernel": "abi_ptx",
    "rust-invalid": "rustc_attrs",
}
_OTHER_TARGETS_ABIS = _with_unwind("stdcall", "fastcall", "thiscall", "aapcs").union(
    _OTHER_TARGETS_UNSTABLE_ABIS
)
_UNSUPPORTED_ABIS = {
    **dict.fromkeys(_with_unwind("vectorcall"), "abi_vectorcall"),
    **_OTHER_TARGETS_UNSTABLE_ABIS,
    "custom": "abi_custom",
    "rust-preserve-none": "rust_preserve_none_cc",
    "x86-interrupt": "abi_x86_interrupt",
}


class _Context(Struct):
    sink: DiagnosticSink
    edition: int

    def report(self, span: Span, message: str) -> None:
        self.sink.emit(error(None, span, message))


Container = ast.Trait | ast.Impl | ast.ForeignMod | None


def validate_crate(
    nodes: visit.Lineage,
    edition: int,
    sink: DiagnosticSink,
    features: frozenset[str] = frozenset(),
) -> None:
    """`features` are those that the crate enables with `#![feature(..)]`."""
    cx = _Context(sink, edition)
    for node, parent in nodes.items():
        if (check := _CHECKS.get(type(node))) is not None:
            check(cx, node)
        if isinstance(node, ast.ItemBase):
            holder = parent if isinstance(parent, ast.Trait | ast.Impl | ast.ForeignMod) else None
            _check_item(cx, node, holder)
        elif type(node) is ast.UseBound and type(parent) is not ast.ImplTy:
            cx.report(node.span, "`use<..>` can only be a bound of `impl Trait`")
        gates.check(node, parent, features, sink)


def _check_item(cx: _Context, item: ast.ItemBase, container: Container) -> None:
    in_trait_impl = isinstance(container, ast.Impl) and container.trait is not None
    if in_trait_impl or isinstance(container, ast.Trait):
        _refuse_visibility(cx, item.vis, "a trait's items are as visible as the trait")
    if isinstance(item, ast.Fn | ast.Const | ast.TypeAlias) and item.is_default:
        if not isinstance(container, ast.Impl):
            cx.report(item.span, "only an item of a trait's impl can be `default`")
    if isinstance(item, ast.Fn | ast.Static | ast.TypeAlias):
        if isinstance(container, ast.ForeignMod) and not item.ident.name.isascii():
            cx.report(item.ident.span, "a name in an `extern` block must be ASCII")
    if isinstance(item, ast.Fn):
        _check_definition(cx, item, "function", item.body, container)
        _check_safety(cx, item, item.sig.safety, container)
        _check_qualifiers(cx, item, container)
        _check_params(cx, item, container)
    elif isinstance(item, ast.Const):
        _check_definition(cx, item, "constant", item.value, container)
        if container is not None and item.ident.name == "_":
            cx.report(item.ident.span, "an associated constant needs a name")
    elif isinstance(item, ast.Static):
        _check_definition(cx, item, "static", item.value, container)
        _check_safety(cx, item, item.safety, container)
        if item.safety is ast.Safety.UNSAFE and container is None:
            cx.report(item.span, "only a static in an `extern` block can be `unsafe`")
    elif isinstance(item, ast.TypeAlias):
        _check_definition(cx, item, "type", item.ty, container)
        if item.bounds and not isinstance(container, ast.Trait):
            cx.report(item.bounds[0].span, "only a type in a trait can have bounds")
        if isinstance(container, ast.ForeignMod) and (
            item.generics.params or item.generics.predicates
        ):
            cx.report(item.generics.span, "a type in an `extern` block cannot be generic")
        if item.late_where is not None and container is None:
            cx.report(item.late_where, "a type alias has its `where` clause before the `=`")


def _refuse_visibility(cx: _Context, vis: ast.Visibility | None, reason: str) -> None:
    if vis is not None:
        cx.sink.emit(errors.needless_visibility(vis.span, reason))


def _check_definition(
    cx: _Context,
    item: ast.Fn | ast.Const | ast.Static | ast.TypeAlias,
    what: str,
    definition: ast.Node | None,
    container: Container,
) -> None:
    if isinstance(container, ast.ForeignMod):
        if definition is not None:
            cx.report(item.ident.span, f"a {what} in an `extern` block cannot be defined there")
    elif definition is None and not isinstance(container, ast.Trait):
        cx.report(item.span, f"this {what} is declared but not defined")


def _check_safety(cx: _Context, item: ast.Item, safety: ast.Safety, container: Container) -> None:
    if not isinstance(container, ast.ForeignMod):
        if safety is ast.Safety.SAFE:
            cx.report(item.span, "only an item in an `unsafe extern` block can be `safe`")
    elif safety is not ast.Safety.DEFAULT and not container.unsafe:
        cx.report(item.span, f"to mark its items `{safety}`, the block must be `unsafe extern`")


def _check_qualifiers(cx: _Context, fn: ast.Fn, container: Container) -> None:
    sig = fn.sig
    _check_abi(cx, sig.span, sig.abi)
    if sig.abi == "custom" and sig.safety is not ast.Safety.UNSAFE:
        cx.report(sig.span, "a function with the `custom` ABI must be `unsafe`")
    if isinstance(container, ast.ForeignMod):
        if sig.is_const or sig.is_async or sig.abi is not None:
            cx.report(sig.span, "a foreign function cannot be `const`, `async` or `extern`")
    elif sig.is_const:
        if isinstance(container, ast.Trait) or (container and container.trait is not None):
            cx.sink.emit(errors.const_in_trait(sig.span))
        if sig.is_async:
            cx.report(sig.span, "a function cannot be both `const` and `async`")


def is_plain_name(pat: ast.Pat, may_be_mutable: bool = False) -> bool:
    if isinstance(pat, ast.IdentPat):
        return not pat.by_ref and pat.sub is None and (may_be_mutable or not pat.mutable)
    return isinstance(pat, ast.WildPat)


def _check_params(cx: _Context, fn: ast.Fn, container: Container) -> None:
    sig = fn.sig
    if sig.has_self and not isinstance(container, ast.Trait | ast.Impl):
        cx.report(sig.params[0].span, "only an associated function can take `self`")
    if len(sig.params) > PARAMETER_LIMIT:
        cx.report(sig.params[0].span, f"a function can have at most {PARAMETER_LIMIT} parameters")
    if sig.variadic is not None and not isinstance(container, ast.ForeignMod):
        if sig.abi not in _with_unwind("C") or sig.safety is not ast.Safety.UNSAFE:
            cx.report(sig.variadic.span, "only a foreign function can take `...`")
        elif fn.body is None:
            cx.sink.emit(errors.unstable(fn.span, "c_variadic", "a method that takes `...`"))
    for param in filter(None, [*sig.params, sig.variadic]):
        if isinstance(container, ast.ForeignMod):
            if not is_plain_name(param.pat):
                cx.sink.emit(errors.pattern_in_foreign_fn(param.pat.span))
        elif fn.body is None and not is_plain_name(param.pat, may_be_mutable=True):
            cx.sink.emit(errors.pattern_without_body(param.pat.span))


def _check_abi(cx: _Context, span: Span, abi: str | None) -> None:
    if abi in _UNSUPPORTED_ABIS:
        cx.sink.emit(errors.unread(span, _UNSUPPORTED_ABIS[abi], f"the `{abi}` ABI"))
    if abi in _OTHER_TARGETS_ABIS:
        cx.sink.emit(errors.abi_of_other_target(span, abi))
    elif abi is not None and abi not in _ABIS and abi not in _UNSUPPORTED_ABIS:
        cx.sink.emit(errors.unknown_abi(span, abi))


def _check_impl(cx: _Context, impl: ast.Impl) -> None:
    _refuse_visibility(cx, impl.vis, "an impl has none of its own")
    if impl.trait is None and impl.unsafe:
        cx.sink.emit(errors.unsafe_inherent_impl(impl.self_ty.span))
    elif impl.trait is None and (impl.negative or impl.is_default):
        cx.report(impl.self_ty.span, "an inherent impl cannot be negative or `default`")
    elif impl.trait is not None and impl.negative and impl.unsafe:
        cx.sink.emit(errors.unsafe_negative_impl(impl.trait.span))


def _check_foreign_mod(cx: _Context, block: ast.ForeignMod) -> None:
    _refuse_visibility(cx, block.vis, "put it on the block's items")
    _check_abi(cx, block.span, block.abi)
    if not block.unsafe and block.span.edition(cx.edition) >= 2024:
        cx.report(block.span, "since edition 2024, an `extern` block is written `unsafe extern`")


def _check_trait(cx: _Context, trait: ast.Trait) -> None:
    if not trait.is_auto:
        return
    if trait.generics.params:
        cx.sink.emit(errors.generic_auto_trait(trait.generics.span))
    for bound in [*trait.bounds, *trait.generics.predicates][:1]:
        cx.sink.emit(errors.bounded_auto_trait(bound.span))
    for item in trait.items[:1]:
        cx.sink.emit(errors.item_in_auto_trait(item.span))


def _check_mod(cx: _Context, module: ast.Mod) -> None:
    if module.unsafe:
        cx.report(module.span, "a module cannot be `unsafe`")


def _check_union(cx: _Context, union: ast.Union) -> None:
    if not union.fields:
        cx.report(union.span, "a union needs at least one field")


def _check_variant(cx: _Context, variant: ast.Variant) -> None:
    for vis in [variant.vis, *[field.vis for field in variant.fields]]:
        _refuse_visibility(cx, vis, "variants and their fields are as visible as the enum")


def _check_generics(cx: _Context, generics: ast.Generics) -> None:
    past_lifetimes = False
    defaulted: ast.GenericParam | None = None
    for param in generics.params:
        if isinstance(param, ast.LifetimeParam):
            if past_lifetimes:
                cx.report(param.ident.span, "lifetimes must come before types and constants")
            continue
        past_lifetimes = True
        if param.default is not None:
            defaulted = param
        elif defaulted is not None:
            cx.report(defaulted.ident.span, "parameters with defaults must come last")


def _check_angle_args(cx: _Context, args: ast.AngleArgs) -> None:
    for earlier, later in zip(args.args, args.args[1:]):
        if isinstance(earlier, ast.AssocConstraint) and not isinstance(later, ast.AssocConstraint):
            cx.report(later.span, "generic arguments must come before constraints")


def _check_fn_pointer(cx: _Context, ty: ast.FnPtrTy) -> None:
    _check_abi(cx, ty.span, ty.abi)
    _check_binder(cx, ty.binder)
    for param in filter(None, [*ty.params, ty.variadic]):
        if isinstance(param.pat, ast.IdentPat) and param.pat.ident.name == "self":
            cx.report(param.span, "only an associated function can take `self`")
        elif not is_plain_name(param.pat):
            cx.sink.emit(errors.pattern_in_fn_pointer(param.pat.span))


def _check_dyn(cx: _Context, ty: ast.DynTy) -> None:
    lifetimes = [bound for bound in ty.bounds if isinstance(bound, ast.Lifetime)]
    for bound in ty.bounds:
        if isinstance(bound, ast.TraitBound) and bound.polarity == "?":
            cx.report(bound.span, "a trait object cannot have a `?` bound")
    if len(lifetimes) > 1:
        cx.sink.emit(errors.several_object_lifetimes(lifetimes[1].span))


def _check_impl_trait(cx: _Context, ty: ast.ImplTy) -> None:
    if not any(isinstance(bound, ast.TraitBound) for bound in ty.bounds):
        cx.report(ty.span, "`impl` needs at least one trait")
    for repeated in [bound for bound in ty.bounds if isinstance(bound, ast.UseBound)][1:]:
        cx.report(repeated.span, "`impl Trait` can have only one `use<..>`")
    pending = visit.children(ty)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ImplTy):
            cx.sink.emit(errors.nested_impl_trait(node.span))
        elif isinstance(node, ast.ParenArgs):
            pending += node.inputs
        elif not isinstance(node, ast.AssocConstraint | ast.AnonConst):
            pending += visit.children(node)


def _check_literal(cx: _Context, literal: ast.LitExpr) -> None:
    if literal.value.kind is LitKind.ERROR and literal.text:
        fault = literals.fault_of(literal.text)
        if fault is not None and not fault.is_lexical:
            cx.sink.emit(errors.bad_literal(fault, literal.span))


def _check_range(cx: _Context, pat: ast.RangePat) -> None:
    if pat.ellipsis is not None and pat.ellipsis.edition(cx.edition) >= 2021:
        cx.sink.emit(errors.old_range_pattern(pat.span))


def _check_error(cx: _Context, ty: ast.ErrorTy) -> None:
    if ty.fault:
        cx.report(ty.span, ty.fault)


def _check_binder(cx: _Context, binder: list[ast.GenericParam]) -> None:
    for param in binder:
        if isinstance(param, ast.LifetimeParam) and param.bounds:
            cx.report(param.bounds[0].span, "a lifetime in `for<...>` cannot have bounds")


_CHECKS: dict[type[ast.Node], Callable[[_Context, Any], object]] = {
    ast.Impl: _check_impl,
    ast.ForeignMod: _check_foreign_mod,
    ast.Mod: _check_mod,
    ast.Union: _check_union,
    ast.Variant: _check_variant,
    ast.Generics: _check_generics,
    ast.AngleArgs: _check_angle_args,
    ast.FnPtrTy: _check_fn_pointer,
    ast.DynTy: _check_dyn,
    ast.ImplTy: _check_impl_trait,
    ast.LitExpr: _check_literal,
    ast.RangePat: _check_range,
    ast.ErrorTy: _check_error,
    ast.Trait: _check_trait,
    ast.TraitBound: lambda cx, bound: _check_binder(cx, bound.binder),
    ast.BoundPredicate: lambda cx, predicate: _check_binder(cx, predicate.binder),
}
