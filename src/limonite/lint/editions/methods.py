"""Calls that a later edition would send to another method, since its prelude or its impls grew."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir.queries import find_lang_item, lang_item_name
from limonite.lint.context import LintContext, TypedBody, without_references
from limonite.resolve.api import Namespace, enclosing_mod, lookup_lexical, module_of
from limonite.resolve.lookup import all_bindings
from limonite.traits.api import may_hold
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, generics_of, items_by_name
from limonite.typeck.results import Adjust

_PRELUDE_EDITIONS = (2021, 2024)
_DEREFS = (Adjust.DEREF, Adjust.OVERLOADED_DEREF)


def check_into_iter(cx: LintContext) -> None:
    into_iter = find_lang_item(cx.db, "into_iter")
    if into_iter is None:
        return
    for body in cx.bodies:
        for call in body.nodes.of(hir.MethodCall):
            if call.segment.name == into_iter.name:
                _check_into_iter(cx, body, call, into_iter)


def _check_into_iter(
    cx: LintContext, body: TypedBody, call: hir.MethodCall, standard: DefId
) -> None:
    steps = body.types.adjustments.get(call.receiver.id, [])
    method = body.types.resolutions[call.id]
    if method is standard and (not steps or steps[-1].kind is not Adjust.BORROW):
        return
    for ty in [body.type_of(call.receiver), *[step.target for step in steps]]:
        if type(ty) is t.Array:
            lint, edition = "array_into_iter", 2021
        elif _wrapped(cx, ty, "owned_box") is t.Slice:
            lint, edition = "boxed_slice_into_iter", 2024
        elif type(ty) is t.Ref:
            return
        else:
            continue
        message = f"from edition {edition} on, this would call the library's method by value"
        found = warning(lint, call.segment.span, message)
        if method is standard:
            cx.emit(found.fix("keep yielding references", call.segment.span, "iter"))
        elif cx.edition < edition and ty is body.type_of(call.receiver):
            _report_call(cx, body, call, method, found)
        return


def _wrapped(cx: LintContext, ty: t.Ty, lang_item: str) -> type | None:
    """The kind of type that `ty` wraps, if it is that lang item."""
    is_wrapper = type(ty) is t.Adt and adt_def(cx.db, ty.def_id).lang == lang_item
    return type(ty.args[0]) if is_wrapper else None


def check_prelude(cx: LintContext) -> None:
    for edition in _PRELUDE_EDITIONS:
        if cx.edition >= edition:
            continue
        added = _added_to_prelude(cx, edition)
        for body in cx.bodies:
            for node in body.nodes.of_either(hir.MethodCall, hir.PathExpr):
                item = body.types.resolutions.get(node.id)
                if (
                    item is not None
                    and item.name in added
                    and item.crate not in cx.db.stored_crates
                ):
                    _check_collision(cx, body, node, item, added[item.name], edition)


def _added_to_prelude(cx: LintContext, edition: int) -> dict[str, DefId]:
    """The traits that this edition's prelude is the first to have, by the names of their items."""
    standard = cx.resolver.preludes.standard
    if standard is None:
        return {}

    def traits_of(edition: int) -> set[DefId]:
        prelude = module_of(cx.resolver, standard.container.child(DefKind.MOD, f"rust_{edition}"))
        found = all_bindings(cx.resolver, prelude, Namespace.TYPE, (DefKind.TRAIT,))
        return {each.res for each in found.values() if isinstance(each.res, DefId)}

    added = traits_of(edition) - traits_of(edition - 3)
    return {name: trait for trait in added for name in items_by_name(cx.db, trait)}


def _check_collision(
    cx: LintContext,
    body: TypedBody,
    node: hir.MethodCall | hir.PathExpr,
    item: DefId,
    rival: DefId,
    edition: int,
) -> None:
    message = f"from edition {edition} on, `{item.name}` could also be that of `{rival.name}`"
    found = warning(f"rust_{edition}_prelude_collisions", node.span, message)
    is_of_trait = item.container.kind is DefKind.TRAIT
    if isinstance(node, hir.MethodCall):
        if _may_be_called(cx, body, node, rival):
            _report_call(cx, body, node, item, found)
    elif is_of_trait and type(path := node.path) is hir.TypeRelative and edition == 2021:
        self_ty = body.types.node_args[node.id][0]
        if _may_implement(body, self_ty, rival) and item.kind is DefKind.ASSOC_FN:
            base, trait = path.base.span, _trait_path(cx, body, item.container, node.span)
            written = base.snippet() + _holes(cx, path.base)
            head = node.span.start().to(path.segment.span.start())
            cx.emit(found.fix("name the trait", head, f"<{written} as {trait}>::"))


def _may_implement(body: TypedBody, ty: object, trait: DefId) -> bool:
    infer = InferCtx(body.db, body.env)
    assert isinstance(ty, t.Ty)
    return may_hold(infer, TraitRef(trait, (ty, *infer.fresh_args(trait)[1:])))


def _may_be_called(cx: LintContext, body: TypedBody, call: hir.MethodCall, rival: DefId) -> bool:
    (method,) = items_by_name(cx.db, rival)[call.segment.name]
    ty = body.type_of(call.receiver)
    if lang_item_name(cx.db, rival) == "future_trait":  # whose method takes a `Pin<&mut Self>`
        pointer = ty.args[0] if _wrapped(cx, ty, "pin") is t.Ref else None
        return type(pointer) is t.Ref and pointer.mutable
    return method.has_self


def _report_call(
    cx: LintContext, body: TypedBody, call: hir.MethodCall, method: DefId, found: Diagnostic
) -> None:
    receiver = call.receiver
    steps = body.types.adjustments.get(receiver.id, [])
    derefs = "*" * sum([step.kind in _DEREFS for step in steps])
    borrows = ["&mut " if step.mutable else "&" for step in steps if step.kind is Adjust.BORROW]
    prefix = "".join(borrows) + derefs
    span = receiver.span.source_call_site()
    start = call.span.start()
    ty = body.type_of(receiver)
    if method.container.kind is DefKind.TRAIT and type(without_references(ty)) is not t.Dynamic:
        trait = _trait_path(cx, body, method.container, call.span).partition("<")[0]
        name = call.segment.span.to(
            call.segment.args.span if call.segment.args else call.segment.span
        )
        after = call.args[0].span.source_call_site() if call.args else call.span.last_character()
        dot = call.span.file.text.rindex(".", 0, call.segment.span.lo)
        rest = Span(span.file, len(span.file.text[:dot].rstrip()), after.lo)
        edits = [(start, f"{trait}::{name.snippet()}({prefix}"), (rest, ", " if call.args else "")]
        cx.emit(found.fix_all("name the trait", edits))
    elif prefix and body.types.adjusted_type(receiver.id) is not ty:
        # An inherent method comes first, if it is found without any step.
        cx.emit(found.fix_all("write the steps out", [(start, f"({prefix}"), (span.end(), ")")]))


def _trait_path(cx: LintContext, body: TypedBody, trait: DefId, span: Span) -> str:
    """With a `_` for each of its arguments."""
    home = module_of(cx.resolver, enclosing_mod(body.owner))
    name = trait.name
    is_named = (
        lookup_lexical(cx.resolver, home, Ident(name, span), Namespace.TYPE, quiet=True) is trait
    )
    if not is_named and trait.container.kind is DefKind.MOD:
        crate, _, rest = str(trait).partition("::")
        name = f"{'crate' if trait.crate == body.owner.crate else crate}::{rest}"
    return name + _arguments(len(generics_of(cx.db, trait).params) - 1)


def _arguments(count: int) -> str:
    return f"<{', '.join(['_'] * count)}>" if count else ""


def _holes(cx: LintContext, base: hir.Ty) -> str:
    """The arguments that `Vec::name` may leave out, but `<Vec<_> as Trait>::name` may not."""
    match base:
        case hir.PathTy(path=hir.Path(res=DefId() as named, segments=[*_, last])) if (
            last.infer_args
        ):
            if named.kind is not DefKind.TYPE_PARAM:
                params = generics_of(cx.db, named).params
                return _arguments(
                    len([x for x in params if x.kind != "lifetime" and not x.has_default])
                )
    return ""
