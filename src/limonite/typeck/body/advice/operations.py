"""Advice on a bound that is not met, and on an operator that does not apply."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.operators import BinOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.traits import api
from limonite.traits.fulfill import Obligation
from limonite.traits.project import trait_ref_of
from limonite.ty import types as t
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef, unbind
from limonite.ty.regions import ERASED
from limonite.typeck.body.advice import chains, edits, library, threads
from limonite.typeck.body.context import BodyContext

_INTEGERS = (t.Int, t.IntVar)


def for_bound(cx: BodyContext, diagnostic: Diagnostic, failure: Obligation, leaf: Clause) -> None:
    """`leaf` is the innermost goal that makes `failure` fail."""
    goal, root = unbind(leaf), unbind(cx.infer.resolve(failure.root.predicate))
    if type(root) is ProjectionPredicate:
        root = trait_ref_of(cx.infer, root.alias)
    if type(goal) is not TraitRef or type(root) is not TraitRef or goal.escape or root.escape:
        return
    span = failure.cause.span
    if span.is_desugaring("?"):
        _for_question_mark(cx, diagnostic, root, goal)
        return
    node = edits.expression_at(cx, span)
    chains.trace_items(cx, diagnostic, failure, root)
    if threads.explain(cx, diagnostic, failure, (root, goal), node):
        return
    if node is not None and _suggest_other_value(cx, diagnostic, node, root):
        return
    if not library.suggest_impl(cx, diagnostic, goal):
        _explain(cx, diagnostic, goal, node)
    _for_mixed_numbers(cx, diagnostic, span, root)


def _for_question_mark(
    cx: BodyContext, diagnostic: Diagnostic, root: TraitRef, leaf: TraitRef
) -> None:
    diagnostic.remarks.clear()  # they are about the traits behind `?`, which few have met
    if len(root.args) == 1:
        diagnostic.message = f"`?` needs a `Result` or an `Option`, but this is `{root.self_ty}`"
        if type(root.self_ty) is t.Opaque and library.unwrapping(cx, root.self_ty) is not None:
            diagnostic.help("await the future first: `.await?`")
        return
    returned, residual = [library.known_name(cx, ty) for ty in root.args if isinstance(ty, t.Ty)]
    if leaf is not root and len(leaf.args) == 2:
        diagnostic.message = f"`?` cannot convert the error `{leaf.args[1]}` to `{leaf.self_ty}`"
        diagnostic.help("convert it with `.map_err(..)`, or implement `From`")
        return
    diagnostic.message = f"this `?` cannot return from a function that returns `{root.self_ty}`"
    diagnostic.span_label = f"this may return {'an' if residual == 'Option' else 'a'} `{residual}`"
    if (returned, residual) == ("Result", "Option"):
        diagnostic.help("say which error `None` stands for, with `.ok_or(..)?`")
    elif (returned, residual) == ("Option", "Result"):
        diagnostic.help("discard the error with `.ok()?`")
    else:
        ty = root.self_ty
        wanted = (
            f"Option<{ty}>" if residual == "Option" else f"Result<{ty}, Box<dyn std::error::Error>>"
        )
        diagnostic.help(f'return `{wanted}`, or handle the failure here, as with `.expect("..")`')


def _suggest_other_value(
    cx: BodyContext, diagnostic: Diagnostic, node: hir.Expr, goal: TraitRef
) -> bool:
    """Where the value is to blame, one that is a short step away from it may meet the bound."""
    ty = goal.self_ty
    if cx.infer.resolve(cx.types[node.id]) is not ty:
        return False

    def meets(other: t.Ty) -> bool:
        changed = TraitRef(goal.def_id, (other, *goal.args[1:]))
        return type(other) is not t.TyVar and api.may_hold(cx.infer, changed)

    if type(ty) is t.Ref and meets(ty.pointee) and api.is_sized(cx.db, cx.env, ty.pointee):
        if type(node) is hir.AddrOf and edits.written_span(node) is not None:
            diagnostic.suggest("remove the borrow", node.span, node.operand.span.snippet())
            return True
        return edits.rewrite(diagnostic, "dereference it", node, "*{}")
    # Every reference has these, which is not what was wanted of them.
    if library.known_name(cx, goal.def_id) not in ("Copy", "Clone"):
        for mutable in (False, True):
            if meets(t.Ref(ERASED, ty, mutable)):
                return edits.rewrite(diagnostic, "borrow it", node, "&mut {}" if mutable else "&{}")
    inner = library.unwrapping(cx, ty)
    return (
        inner is not None
        and meets(inner[0])
        and edits.rewrite(diagnostic, inner[1], node, inner[2])
    )


def _explain(
    cx: BodyContext, diagnostic: Diagnostic, goal: TraitRef, node: hir.Expr | None
) -> None:
    ty = goal.self_ty
    trait = goal.def_id.name if goal.def_id.crate in cx.db.stored_crates else None
    if trait == "Display":
        diagnostic.help("implement `std::fmt::Display` for it, or print it with `{:?}`")
    elif trait == "SliceIndex" and type(ty) is t.Int and ty is not t.USIZE and node is not None:
        edits.rewrite(diagnostic, "an index is a `usize`", node, "{} as usize")
    elif trait in ("Ord", "Eq", "Hash") and type(ty) in (t.Float, t.FloatVar):
        diagnostic.help(
            "NaN leaves floats unordered; `total_cmp` orders them, as in `sort_by(f64::total_cmp)`"
        )
    elif trait == "Iterator" and library.peel(ty) is t.STR:
        diagnostic.help("iterate over its `.chars()`, `.bytes()` or `.lines()`")
    elif trait == "Iterator" and type(ty) in _INTEGERS and node is not None:
        edits.rewrite(diagnostic, "to count up to it, write a range", node, "0..{}")
    elif type(ty) is t.Adt and ty.def_id.crate == cx.owner.crate:
        diagnostic.help(f"`{ty.def_id.name}` needs an `impl` of `{goal.def_id.name}`")


def _for_mixed_numbers(cx: BodyContext, diagnostic: Diagnostic, span: Span, goal: TraitRef) -> None:
    if len(goal.args) != 2 or type(goal.self_ty) not in (t.Float, t.FloatVar):
        return
    for node in find_all(cx.body, hir.Numbered):
        if isinstance(node, hir.Binary | hir.AssignOp) and node.op_span == span:
            right = node.right if isinstance(node, hir.Binary) else node.value
            if type(right) is hir.Lit and right.span.snippet().isdecimal():
                edits.rewrite(diagnostic, "write it as a float", right, "{}.0")
            elif type(goal.args[1]) in _INTEGERS:
                float_ty = goal.self_ty if type(goal.self_ty) is t.Float else t.F64
                edits.rewrite(diagnostic, "convert it", right, f"{{}} as {float_ty}")


def for_operator(
    cx: BodyContext,
    diagnostic: Diagnostic,
    node: hir.Binary | hir.AssignOp,
    trait: DefId,
    right: t.Ty,
) -> Diagnostic:
    operand = node.left if isinstance(node, hir.Binary) else node.target
    left = cx.infer.resolve(cx.types[operand.id])
    inner = library.unwrapping(cx, left)
    if left is library.STRING_SLICE and node.op is BinOp.ADD and isinstance(node, hir.Binary):
        edits.rewrite(diagnostic, "only a `String` can be added to", operand, "{}.to_owned()")
    elif type(left) is t.Ref and library.may_implement(cx, left.pointee, trait, right):
        edits.rewrite(diagnostic, "dereference the left side", operand, "*{}")
    elif inner is not None and library.may_implement(cx, inner[0], trait, right):
        edits.rewrite(diagnostic, inner[1], operand, inner[2])
    else:
        goal = TraitRef(trait, (library.peel(left), library.peel(right)))
        if not library.suggest_impl(cx, diagnostic, goal):
            diagnostic.note(f"it needs `{goal}`")
    return diagnostic
