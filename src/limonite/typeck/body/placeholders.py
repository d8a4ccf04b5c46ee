"""A `_` in a function's return type: an error, whose message says what the body returns.

Invariant: callers see only the error type. The error is owed from when the signature is lowered,
and is reported when the body has been checked.
"""

from __future__ import annotations

from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.fold import replace, walk
from limonite.ty.queries import fn_sig
from limonite.ty.regions import STATIC
from limonite.ty.term import HAS_ERASED_REGION, HAS_ERROR, HAS_INFER
from limonite.typeck.body.context import BodyContext
from limonite.typeck.collect.signatures import return_placeholders
from limonite.typeck.lower import errors

_UNNAMEABLE = (t.Closure, t.CoroutineClosure, t.Coroutine, t.FnDef, t.Opaque)


def in_result(cx: BodyContext, item: hir.FnItem) -> list[hir.InferTy]:
    is_in_error = fn_sig(cx.db, item.def_id).flags & HAS_ERROR
    return return_placeholders(cx.db, item) if is_in_error else []


def report(cx: BodyContext, item: hir.FnItem) -> None:
    for number, placeholder in enumerate(in_result(cx, item)):
        diagnostic = errors.placeholder_in_signature(placeholder.span)
        if number == 0 and (text := _written_output(cx)) is not None:
            assert item.decl.output is not None
            diagnostic.suggest("use the type that the body returns", item.decl.output.span, text)
        cx.db.emit(diagnostic)


def _written_output(cx: BodyContext) -> str | None:
    signature = cx.results.signatures[cx.owner]
    output = cx.resolve(signature.output)
    if output.flags & (HAS_INFER | HAS_ERROR):
        return None
    if any(isinstance(part, _UNNAMEABLE) for part in walk(output)):
        return None
    if not any(each.flags & HAS_ERASED_REGION for each in signature.inputs):  # nothing to borrow
        output = replace(output, HAS_ERASED_REGION, lambda part: None if part.args else STATIC)
    return str(output)
