"""`rust_2024_incompatible_pat`: `ref`, `mut` or `&` within a pattern that borrows implicitly.

Invariant: the fix writes out every implicit borrow, which means the same in each edition.
"""

from __future__ import annotations

from limonite.base.diagnostics import Edit, warning
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.ty import types as t
from limonite.typeck.body.pattern import subpatterns

_HOLDERS = (hir.LetStmt, hir.Let, hir.Arm, hir.Param)


def check(cx: LintContext) -> None:
    for body in cx.bodies if cx.edition < 2024 else ():
        for holder in [each for kind in _HOLDERS for each in body.nodes.of(kind)]:
            offenders: list[Span] = []
            edits: list[Edit] = []
            _visit(body, holder.pat, False, offenders, edits)  # type: ignore[attr-defined]
            if offenders:
                message = (
                    "from edition 2024 on, this is an error where a pattern borrows implicitly"
                )
                found = warning("rust_2024_incompatible_pat", offenders[0], message)
                cx.emit(found.fix_all("write the borrows out", edits))


def _visit(
    body: TypedBody, pat: hir.Pat, borrows: bool, offenders: list[Span], edits: list[Edit]
) -> None:
    """`borrows` is whether a plain binding here would be a reference."""
    peeled = body.types.pattern_adjustments.get(pat.id, ())
    if peeled:
        borrows = True
        prefix = "".join(["&mut " if type(ty) is t.Ref and ty.mutable else "&" for ty in peeled])
        edits.append((pat.span.start(), prefix + "(" * (type(pat) is hir.RangePat)))
        edits += [(pat.span.end(), ")")] if type(pat) is hir.RangePat else []
    if type(pat) is hir.BindingPat and borrows:
        if pat.by_ref or pat.mutable:
            offenders.append(pat.span)
        else:
            edits.append((pat.span.start(), f"{body.types.binding_modes[pat.id].by_ref} "))
    elif type(pat) is hir.RefPat:
        offenders += [pat.span] if borrows else []
        borrows = False
    for inner in subpatterns(pat):
        _visit(body, inner, borrows, offenders, edits)
