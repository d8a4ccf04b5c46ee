"""`trivial_casts` and `trivial_numeric_casts`: an `as` that a coercion could replace."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext
from limonite.ty import types as t
from limonite.typeck.results import CastKind

_NUMBERS = (t.Int, t.Float)


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        for cast in body.nodes.of(hir.Cast):
            if body.types.cast_kinds.get(cast.id) is not CastKind.COERCION:
                continue
            source, target = body.type_of(cast.operand), body.type_of(cast)
            if type(source) is t.RawPtr and type(target) is t.RawPtr:
                continue  # it may change lifetimes, which a coercion cannot
            lint = "trivial_numeric_casts" if type(source) in _NUMBERS else "trivial_casts"
            found = warning(lint, cast.span, f"a `{source}` needs no cast to be a `{target}`")
            cx.emit(found.help("if the type must be stated, give it to a variable"))
