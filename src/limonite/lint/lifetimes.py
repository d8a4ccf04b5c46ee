"""`mismatched_lifetime_syntaxes`: a function's result hides that it borrows from a parameter."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.lint.context import LintContext, is_written


class _Spelling(Enum):
    HIDDEN = auto()  # `Iter<T>`
    ELIDED = auto()  # `&T` or `Iter<'_, T>`
    NAMED = auto()


def check(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is not hir.FnItem or item.decl.output is None or not is_written(item.span):
            continue
        outputs = _mentions([item.decl.output])
        inputs = _mentions(item.decl.inputs) if outputs else {}
        for lifetime, returned in outputs.items():
            taken = inputs.get(lifetime, [])
            if taken and len({spelling for spelling, _ in taken + returned}) > 1:
                message = "one lifetime is written in different ways in this signature"
                found = warning("mismatched_lifetime_syntaxes", taken[0][1], message, "here")
                found.label(returned[0][1], "and the same lifetime here")
                cx.emit(found.help("name it in both places, or write `&` or `'_` in both"))


def _mentions(types: Iterable[hir.Ty]) -> dict[DefId, list[tuple[_Spelling, Span]]]:
    found: dict[DefId, list[tuple[_Spelling, Span]]] = {}
    for ty in types:
        of_references = {each.lifetime for each in find_all(ty, hir.RefTy)}
        for lifetime in find_all(ty, hir.Lifetime):
            if type(lifetime.res) is DefId and is_written(lifetime.span):
                spelling = _Spelling.NAMED
                if lifetime.elided:
                    is_shown = lifetime in of_references or lifetime.span.snippet() == "'_"
                    spelling = _Spelling.ELIDED if is_shown else _Spelling.HIDDEN
                found.setdefault(lifetime.res, []).append((spelling, lifetime.span))
    return found
