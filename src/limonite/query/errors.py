"""Wording a cycle of queries for the programmer whose code caused it.

Invariant: no query's name is shown. A step that is not listed here is a detail of the one before
it, and is left out.
"""

from __future__ import annotations

from typing import Any

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span

# By the name of a query: what it does to its subject.
ACTIVITIES = {
    "type_of": "computing the type of",
    "fn_sig": "computing the signature of",
    "generics_of": "finding the generic parameters of",
    "param_default": "computing the default of",
    "own_predicates": "computing the bounds of",
    "predicates_of": "computing the bounds of",
    "item_bounds": "computing the bounds of",
    "param_env": "computing the bounds of",
    "super_predicates": "finding the supertraits of",
    "impl_header": "finding the trait and type of",
    "opaque_hidden_type": "finding the type behind",
    "hidden_type_with_regions": "finding the lifetimes in the type behind",
    "_borrow_findings": "borrow-checking",
    "typeck": "type-checking",
    "check_body": "checking the patterns of",
    "mir_built": "compiling",
    "borrow_check": "borrow-checking",
    "coroutine_witnesses": "finding what is held across an `.await` in",
    "layout_of": "computing the layout of",
    "discriminants": "computing the discriminants of",
    "evaluate_const": "evaluating",
    "evaluate_type_const": "evaluating",
    "static_allocation": "evaluating",
}

_UNNAMED = {
    DefKind.ANON_CONST: "a constant",
    DefKind.INLINE_CONST: "a `const` block",
    DefKind.CLOSURE: "a closure or `async` block",
    DefKind.OPAQUE_TYPE: "an `impl Trait`",
    DefKind.IMPL: "an impl",
}


def describe_cycle(cycle: list[tuple[str, tuple[Any, ...]]], span: Span | None) -> Diagnostic:
    """Each query of `cycle`, a name and a key, needs the next; the last needs the first."""
    listed = [_step(name, key) for name, key in cycle if name in ACTIVITIES]
    first, *rest = dict.fromkeys(listed or [f"checking {_subject(cycle[0][1])}"])
    diagnostic = error("E0391", span, f"cycle detected when {first}")
    for step in rest:
        diagnostic.note(f"which needs {step}")
    return diagnostic.note(f"which needs {first} again")


def _step(name: str, key: tuple[Any, ...]) -> str:
    subject = f"`{key[0]}`" if name == "layout_of" else _subject(key)
    return f"{ACTIVITIES[name]} {subject}"


def _subject(key: tuple[Any, ...]) -> str:
    """The first definition in `key`, alone or as what a term stands for."""
    parts = [getattr(part, "def_id", part) for part in key]
    definition = next((part for part in parts if isinstance(part, DefId)), None)
    if definition is None:
        return "this crate"
    path = _path(definition)
    if (unnamed := _UNNAMED.get(definition.kind)) is None:
        return f"`{path}`"
    return f"{unnamed} in `{path}`" if path else unnamed


def _path(definition: DefId) -> str:
    """Its named segments, without the crate."""
    names = []
    while definition.parent is not None:
        if definition.name and definition.kind not in _UNNAMED:
            names.append(definition.name)
        definition = definition.parent
    return "::".join(reversed(names))
