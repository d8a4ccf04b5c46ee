"""Raw pointers to what is dropped before they can be used: a temporary, or a local on return.

Invariant: a pointer that is passed to a call may be used in time, and passes.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefKind
from limonite.hir import nodes as hir
from limonite.hir.visit import children
from limonite.lint.context import LintContext, TypedBody, without_blocks
from limonite.ty import types as t
from limonite.ty.queries import adt_def

_OWNERS = ("Vec", "cstring_type", "Cell", "SyncUnsafeCell")
_OWNING_LANG_ITEMS = ("String", "maybe_uninit", "unsafe_cell")
_TEMPORARIES = (
    hir.Call, hir.MethodCall, hir.Binary, hir.If, hir.Match, hir.Block, hir.Loop, hir.StructExpr,
)  # fmt: skip


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if body.owner.kind not in (DefKind.FN, DefKind.ASSOC_FN):
            continue
        for call in body.nodes.of(hir.MethodCall):
            if type(body.type_of(call)) is t.RawPtr and cx.is_marked(
                body.callee(call), "rustc_as_ptr"
            ):
                _check_temporary(cx, body, call)
        signature = body.types.signatures.get(body.owner)
        if signature is not None and type(signature.output) is t.RawPtr:
            _check_returns(cx, body.body.value, signature.output)
        for closure in body.nodes.of(hir.Closure):
            output = closure.decl.output
            if (
                output is not None
                and type(ty := body.types.signatures[closure.def_id].output) is t.RawPtr
            ):
                _check_returns(cx, closure.body, ty)


def _check_temporary(cx: LintContext, body: TypedBody, call: hir.MethodCall) -> None:
    ty, whole = body.type_of(call.receiver), call.receiver
    if (
        isinstance(whole, _TEMPORARIES)
        and _owns_memory(cx, ty)
        and not _is_used_at_once(body, call)
    ):
        message = "this pointer dangles at once"
        found = warning("dangling_pointers_from_temporaries", call.segment.span, message)
        found.label(call.receiver.span, f"this `{ty}` is dropped at the end of the statement")
        cx.emit(found.help("keep it in a variable for as long as the pointer is used"))


def _owns_memory(cx: LintContext, ty: object) -> bool:
    if type(ty) is not t.Adt:
        return type(ty) is t.Array
    adt = adt_def(cx.db, ty.def_id)
    if adt.is_box:
        inner = ty.args[0]
        is_text = (
            inner is t.STR or type(inner) is t.Adt and adt_def(cx.db, inner.def_id).lang == "CStr"
        )
        return is_text or type(inner) is t.Slice or _owns_memory(cx, inner)
    return adt.lang in _OWNING_LANG_ITEMS or cx.diagnostic_name(ty.def_id) in _OWNERS


def _is_used_at_once(body: TypedBody, value: hir.Node) -> bool:
    while (user := body.parents.get(value)) is not None and not isinstance(user, hir.Stmt):
        if isinstance(user, hir.Call | hir.MethodCall) and value in user.args:
            return True
        value = user
    return False


def _check_returns(cx: LintContext, code: hir.Expr, ty: t.Ty) -> None:
    returned, own = [code.tail if type(code) is hir.Block else code], [code]
    nodes: list[hir.Node] = [*own]
    for node in nodes:
        if type(node) is hir.Return:
            returned.append(node.value)
        if type(node) is not hir.Closure:
            nodes += children(node)
    for value in filter(None, returned):
        source = without_blocks(value)
        while type(source) is hir.Cast:
            source = without_blocks(source.operand)
        match without_blocks(source.operand) if type(source) is hir.AddrOf else None:
            case hir.PathExpr(path=hir.Path(res=hir.Local(), segments=[name])):
                message = f"this `{ty}` points to `{name.name}`, which is gone once it is returned"
                cx.emit(warning("dangling_pointers_from_locals", value.span, message))
