"""What the attributes that steer code generation ask of their function.

Invariant: each rule is given an attribute that is well formed and stands where it may.
"""

from limonite.base.target_features import GATED_FEATURES, KNOWN_FEATURES
from limonite.resolve.attributes import errors
from limonite.resolve.attributes.forms import LINT_LEVELS, text_of
from limonite.resolve.attributes.targets import Subject, Target
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES
from limonite.syntax import ast
from limonite.syntax.errors import unread
from limonite.syntax.validate import is_plain_name

# The built-in attributes that add nothing to a function's code.
_WITH_NAKED = frozenset({
    *LINT_LEVELS, "cold", "deprecated", "doc", "export_name", "ignore", "instruction_set",
    "link_section", "linkage", "must_use", "naked", "no_mangle", "should_panic", "target_feature",
})  # fmt: skip


def check_naked(subject: Subject, meta: ast.MetaItem) -> None:
    for other in subject.attrs:
        if other.name in BUILTIN_ATTRIBUTES and other.name not in _WITH_NAKED:
            subject.db.emit(errors.beside_naked(other.span, other.name))
    function = subject.node
    assert isinstance(function, ast.Fn)
    if function.sig.abi in (None, "Rust"):
        what = "a naked function with Rust's ABI"
        subject.require("naked_functions_rustic_abi", function.sig.span, what)
    if (features := subject.attribute("target_feature")) is not None:
        what = "`#[target_feature]` on a naked function"
        subject.require("naked_functions_target_feature", features.span, what)
    for param in function.sig.params:
        if not is_plain_name(param.pat):
            subject.report(param.pat.span, "a naked function cannot take patterns")
    if isinstance(function.body, ast.Block):
        if function.sig.is_async or not _is_only_assembly(function.body):
            subject.db.emit(errors.naked_body(function.sig.span))


def _is_only_assembly(block: ast.Block) -> bool:
    match [stmt for stmt in block.stmts if not isinstance(stmt, ast.ItemStmt | ast.EmptyStmt)]:
        case [ast.ExprStmt(expr=ast.BlockExpr(block=inner))]:
            return _is_only_assembly(inner)
        case [ast.ExprStmt(expr=ast.AsmExpr(macro=macro))]:
            return macro != "asm"
        case [ast.ExprStmt(expr=ast.ErrorExpr())]:
            return True
    return False


def check_track_caller(subject: Subject, meta: ast.MetaItem) -> None:
    if subject.target is Target.CLOSURE:
        subject.require("closure_track_caller", meta.span, "`#[track_caller]` on a closure")
    elif isinstance(subject.node, ast.Fn):
        parent = subject.parent
        abi = parent.abi if isinstance(parent, ast.ForeignMod) else subject.node.sig.abi
        if abi not in (None, "Rust", "rust-call"):
            subject.db.emit(errors.tracked_foreign_abi(meta.span))


def check_target_feature(subject: Subject, meta: ast.MetaItem) -> None:
    if not isinstance(subject.node, ast.Fn):
        return
    if subject.target is Target.TRAIT_METHOD and subject.node.sig.safety is not ast.Safety.UNSAFE:
        subject.report(meta.span, "a trait's method with `#[target_feature]` must be `unsafe`")
    for entry in meta.items or ():
        for name in (text_of(entry) or "").split(","):
            if name in GATED_FEATURES:
                what = f"the target feature `{name}`"
                subject.db.emit(unread(entry.span, GATED_FEATURES[name], what))
            elif name not in KNOWN_FEATURES:
                subject.report(entry.span, f"this target has no feature named `{name}`")
    inline = subject.attribute("inline")
    if inline is not None and inline.args and "always" in inline.args[0].span.snippet():
        what = "`#[inline(always)]` with `#[target_feature]`"
        subject.require("target_feature_inline_always", inline.span, what)


def check_no_mangle(subject: Subject, meta: ast.MetaItem) -> None:
    node = subject.node
    if isinstance(node, ast.Fn | ast.Static) and not node.ident.name.isascii():
        subject.db.emit(errors.non_ascii_symbol(node.ident.span))
    if subject.attribute("panic_handler") or subject.attribute("lang"):
        subject.report(meta.span, "the compiler chooses the symbol of this item")


def check_panic_handler(subject: Subject, meta: ast.MetaItem) -> None:
    if not isinstance(subject.node, ast.Fn):
        subject.db.emit(errors.handler_is_no_function(meta.span))
    elif subject.attribute("track_caller") or subject.attribute("target_feature"):
        subject.report(meta.span, "a panic handler is called as a plain function, and must be one")


def check_procedural_macro(subject: Subject, meta: ast.MetaItem) -> None:
    if subject.target is not Target.FN:
        return
    if not subject.db.options.harness:
        subject.report(meta.span, f"`#[{meta.name}]` needs the crate type `proc-macro`")
    elif not isinstance(subject.parent, ast.File):
        subject.report(meta.span, f"a function with `#[{meta.name}]` must be at the crate's root")


def check_may_dangle(subject: Subject, meta: ast.MetaItem) -> None:
    """The subject's parent is the item that declares the parameter."""
    impl = subject.parent
    trait = impl.trait if isinstance(impl, ast.Impl) else None
    is_drop = trait is not None and trait.segments[-1].ident.name == "Drop"
    if not is_drop or isinstance(subject.node, ast.ConstParam):
        message = "`#[may_dangle]` is only for a lifetime or type parameter of a `Drop` impl"
        subject.report(meta.span, message)
