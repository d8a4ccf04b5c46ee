"""Saying that a type lacks a trait, in the trait's own words where it has some.

Invariant: of the texts that `on_unimplemented` gives under conditions, the first that applies wins.
A condition that is not understood does not apply.
"""

from __future__ import annotations

import re

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.impls import all_trait_impls, trait_impls
from limonite.hir.queries import attrs
from limonite.query import Db
from limonite.traits import errors
from limonite.traits.impls import self_key
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import generics_of, impl_header
from limonite.ty.term import Term

_IMPLS_SHOWN = 4
_Facts = dict[str, list[str]]  # for each name that a condition may test, the values that pass


def describe(db: Db, goal: TraitRef, span: Span) -> Diagnostic:
    arguments = dict(zip([param.name for param in generics_of(db, goal.def_id).params], goal.args))
    values = {name: str(arg) for name, arg in arguments.items()}
    values |= dict.fromkeys(("This", "Trait"), goal.def_id.name)
    values["ItemContext"] = "a function"
    facts = {name: _spellings(db, arg) for name, arg in arguments.items()}
    facts["from_desugaring"] = ["QuestionMark"] if span.is_desugaring("?") else []
    texts: dict[str, list[str]] = {"message": [], "label": [], "note": []}
    for entry in _entries(db, goal.def_id, facts):
        if entry.name in texts and isinstance(entry.value, str):
            filled = re.sub(r"\{(\w+)\}", lambda hole: values.get(hole[1], hole[0]), entry.value)
            texts[entry.name].append(filled.replace("{{", "{").replace("}}", "}"))
    message, label = [next(iter(texts[name]), None) for name in ("message", "label")]
    diagnostic = errors.not_implemented(span, goal, message, label)
    for note in texts["note"]:
        diagnostic.note(note)
    _list_impls(db, goal, diagnostic)
    return diagnostic


def _entries(db: Db, trait: DefId, facts: _Facts) -> list[hir.Attr]:
    found: list[hir.Attr] = []
    for name in ("diagnostic::on_unimplemented", "rustc_on_unimplemented"):
        for entry in attrs(db, trait).items(name):
            if entry.name != "on":
                found.append(entry)
            elif entry.items and _applies(entry.items[0], facts):
                found += entry.items[1:]
    return found


def _applies(condition: hir.Attr, facts: _Facts) -> bool:
    if condition.name in ("all", "any"):
        outcomes = [_applies(each, facts) for each in condition.items]
        return all(outcomes) if condition.name == "all" else any(outcomes)
    return condition.value in facts.get(condition.name, ())


def _spellings(db: Db, ty: Term) -> list[str]:
    """The ways in which a condition may name the type."""
    found = [str(ty)]
    if type(ty) is t.Adt:
        names = [param.name for param in generics_of(db, ty.def_id).params]
        found.append(f"{ty.def_id}<{', '.join(names)}>" if names else str(ty.def_id))
    elif type(ty) is t.Slice or type(ty) is t.Array:
        found.append("[]")
    elif type(ty) is t.Int or type(ty) is t.IntVar:
        found.append("{integral}")
    return found


def _list_impls(db: Db, goal: TraitRef, diagnostic: Diagnostic) -> None:
    """The type's impls with other arguments; or else the few that a trait of the user's has."""
    key = self_key(goal.self_ty)
    impls = trait_impls(db, goal.def_id, key) if key is not None else ()
    if not impls and goal.def_id.crate not in db.stored_crates:
        impls = all_trait_impls(db, goal.def_id)
    shown = [
        f"`{header.trait_ref}`"
        for impl in impls
        if not (header := impl_header(db, impl)).negative
        and not attrs(db, impl).has("diagnostic::do_not_recommend")
    ]
    if shown:
        more = f" and {len(shown) - _IMPLS_SHOWN} more" if len(shown) > _IMPLS_SHOWN else ""
        diagnostic.help(f"there are impls for {', '.join(shown[:_IMPLS_SHOWN])}{more}")
