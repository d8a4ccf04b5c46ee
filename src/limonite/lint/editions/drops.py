"""Which types do something that matters when they are dropped.

Invariant: freeing memory does not matter; the library marks the types that do only that.
"""

from __future__ import annotations

from limonite.hir.queries import attrs
from limonite.lint.context import TypedBody
from limonite.ty import types as t
from limonite.ty.queries import adt_def, destructor, field_types, needs_drop
from limonite.ty.term import Term

_MOST_PARTS = 1000  # a type may hold ever larger types behind a pointer


def has_significant_drop(body: TypedBody, ty: t.Ty) -> bool:
    db, env = body.db, body.env
    parts: list[Term] = [ty]
    seen: set[Term] = set()
    for part in parts:
        if part in seen or not isinstance(part, t.Ty) or not needs_drop(db, env, part):
            continue
        seen.add(part)
        if len(seen) > _MOST_PARTS:
            return True
        if isinstance(part, t.Closure | t.CoroutineClosure):
            parts.append(part.upvars_ty)
        elif isinstance(part, t.Tuple | t.Array | t.Slice):
            parts += part.args
        elif type(part) is not t.Adt:
            return True
        elif attrs(db, part.def_id).has("rustc_insignificant_dtor"):
            parts += part.args
        elif destructor(db, part.def_id) is not None:
            return True
        else:
            for variant in adt_def(db, part.def_id).variants:
                parts += field_types(db, env, part, variant.index)
    return False
