"""A body's THIR.

Invariant: closures, coroutines and inline constants have bodies of their own, built from their
owner's HIR and types.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.thir import nodes as thir
from limonite.thir.build import exprs, patterns, temporaries
from limonite.thir.build.context import Context
from limonite.ty import types as t
from limonite.ty.regions import ERASED
from limonite.typeck.results import typeck


@query
def thir_body(db: Db, definition: DefId) -> thir.Body | None:
    """None if the body has an error from an earlier stage."""
    owner = hir_queries.body_owner(definition)
    body, types = hir_queries.body(db, owner), typeck(db, owner)
    if body.has_errors or types.has_errors:
        return None
    cx = Context(db, definition, types)
    nested = body.nested.get(definition)
    params: list[thir.Param] = []
    written_params, value = body.params, body.value
    if isinstance(nested, hir.Closure):
        params.append(thir.Param(_environment(types.nested_types[definition]), nested.span, None))
        written_params, value = nested.params, nested.body
    elif nested is not None:
        written_params, value = (), nested.body
    if definition.kind in (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE):
        signature = types.signatures[definition]
        return_ty = signature.output
        for param, ty in zip(written_params, signature.inputs):
            params.append(thir.Param(ty, param.span, patterns.build_pattern(cx, param.pat)))
    else:
        return_ty = types.adjusted_type(value.id)
        temporaries.extend_borrows(cx, value, thir.FOREVER)
    built = exprs.build_expr(cx, value)
    captures = types.captures.get(definition, ())
    return thir.Body(
        definition, tuple(params), built, return_ty, captures, cx.borrowed, cx.has_errors
    )


def _environment(ty: t.Ty) -> t.Ty:
    """How the body of a closure or coroutine takes the closure itself."""
    if isinstance(ty, t.Closure | t.CoroutineClosure):
        kind = t.CLOSURE_KINDS[ty.kind_ty]
        if kind is not t.ClosureKind.FN_ONCE:
            return t.Ref(ERASED, ty, kind is t.ClosureKind.FN_MUT)
    return ty
