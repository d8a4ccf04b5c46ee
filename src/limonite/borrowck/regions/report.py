"""Reporting that one universal region is not known to outlive another.

Invariant: each report shows where both regions come from, and offers a change to the signature
only where the user is free to make it.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.regions import errors
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.graph import Node
from limonite.borrowck.regions.names import RegionNames
from limonite.borrowck.regions.universal import STATIC_INDEX
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty.generics import ParamKind

_Edit = tuple[Span, str]


class Failure(Struct, frozen=True):
    body: DefId
    longer: Node
    shorter: Node
    category: Category
    span: Span
    leaves_body: bool  # a region of the body's own would have to last beyond it
    in_fn_mut: bool


def too_short(db: Db, names: RegionNames, failure: Failure) -> Diagnostic:
    longer, shorter, span = failure.longer, failure.shorter, failure.span
    for named, anonymous in ((shorter, longer), (longer, shorter)):
        name = names.written(named)
        if name is not None and named != STATIC_INDEX and names.written(anonymous) is None:
            if (elided := _elided_in_parameter(db, names.parameter(anonymous))) is not None:
                found = errors.explicit_lifetime_needed(span, name, elided[0])
                return _suggest(found, f"give it the lifetime `{name}`", [_naming(elided[1], name)])
    if failure.leaves_body and failure.in_fn_mut and failure.category is Category.RETURN:
        return errors.capture_escapes(span, def_span(db, failure.body))
    if _escapes(names, failure):
        return _escape(names, failure)
    found = errors.too_short(span, failure.category, names.of(longer), names.of(shorter))
    found.labels += filter(None, [names.introduction(longer), names.introduction(shorter)])
    _advise(db, names, failure, found)
    return found


def _escapes(names: RegionNames, failure: Failure) -> bool:
    is_stored = failure.category is Category.ASSIGNMENT and failure.body.kind is DefKind.CLOSURE
    if not failure.leaves_body or not (is_stored or failure.category is Category.CALL_ARGUMENT):
        return False
    return bool(names.holder(failure.longer) or names.holder(failure.shorter))


def _escape(names: RegionNames, failure: Failure) -> Diagnostic:
    what = "closure" if failure.body.kind is DefKind.CLOSURE else "function"
    source, target = names.holder(failure.longer), names.holder(failure.shorter)
    if target is not None and target.upvar is not None:
        found = errors.escapes(
            failure.span, what, f"it is stored in `{target.name}`, which is outside"
        )
    else:
        need = errors.needs(failure.category, names.of(failure.longer), names.of(failure.shorter))
        found = errors.escapes(failure.span, what, need)
        if (introduction := names.introduction(failure.longer)) is not None:
            found.labels.append(introduction)
    if source is not None and source.name:
        found.label(source.span, f"`{source.name}` is known to be valid only inside the {what}")
    return found


def _elided_in_parameter(db: Db, lifetime: DefId | None) -> tuple[Span, hir.Lifetime] | None:
    """The type of the parameter that elides it, if the user is free to name it there."""
    if lifetime is None or not _has_free_signature(db, lifetime.container):
        return None
    decl = hir_queries.item_as(db, lifetime.container, hir.FnItem).decl
    for written in decl.inputs[decl.self_kind is not hir.SelfKind.NONE :]:
        for each in find_all(written, hir.Lifetime):
            if each.res is lifetime:
                return written.span, each
    return None


def _has_free_signature(db: Db, function: DefId) -> bool:
    if function.kind is not DefKind.FN and function.kind is not DefKind.ASSOC_FN:
        return False
    holder = function.container
    return holder.kind is not DefKind.IMPL or queries.impl_header(db, holder).trait_ref is None


def _advise(db: Db, names: RegionNames, failure: Failure, found: Diagnostic) -> None:
    longer, shorter = names.written(failure.longer), names.written(failure.shorter)
    if failure.shorter == STATIC_INDEX:
        if names.parameter(failure.longer) is not None:
            _advise_bound_on_result(db, failure.body, longer or "'_", found)
    elif longer is not None and shorter is not None:
        found.help(f"add the bound `{longer}: {shorter}`")
    elif longer is None and shorter is None and _has_free_signature(db, failure.body):
        _advise_common_name(
            db,
            failure.body,
            [names.parameter(each) for each in (failure.longer, failure.shorter)],
            found,
        )


def _advise_bound_on_result(db: Db, function: DefId, name: str, found: Diagnostic) -> None:
    """A trait object that names no lifetime is `'static`."""
    if not _has_free_signature(db, function):
        return
    output = hir_queries.item_as(db, function, hir.FnItem).decl.output
    for ty in () if output is None else find_all(output, hir.DynTy):
        if ty.lifetime.elided and "'" not in ty.span.snippet().rpartition("+")[2]:
            found.suggest("say that the trait object borrows", ty.span.end(), f" + {name}")
            return


def _advise_common_name(
    db: Db, function: DefId, lifetimes: list[DefId | None], found: Diagnostic
) -> None:
    item = hir_queries.item_as(db, function, hir.FnItem)
    generics = queries.generics_of(db, function)
    taken = {param.name for param in generics.params if param.kind is ParamKind.LIFETIME}
    taken |= {param.name for param in generics.late_bound}
    name = next((each for each in ("'a", "'b", "'c", "'d") if each not in taken), None)
    written = [each for ty in item.decl.inputs for each in find_all(ty, hir.Lifetime)]
    chosen = [each for each in written if each.res in lifetimes]
    if name is None or {each.res for each in chosen} != set(lifetimes):
        return
    if item.decl.output is not None:
        chosen += [
            each for each in find_all(item.decl.output, hir.Lifetime) if each.res in lifetimes
        ]
    after_name = item.name_span.end()
    if after_name.file.text[after_name.lo] == "<":
        declaration = (Span(after_name.file, after_name.lo, after_name.lo + 1), f"<{name}, ")
    else:
        declaration = (after_name, f"<{name}>")
    edits = [declaration, *[_naming(each, name) for each in chosen]]
    _suggest(found, "give both references one named lifetime", edits)


def _naming(lifetime: hir.Lifetime, name: str) -> _Edit | None:
    """None for one that a path hides."""
    span = lifetime.span
    if span.ctxt.expansion is not None:
        return None
    if span.snippet() == "'_":
        return span, name
    for after in (span.lo + 1, span.lo):
        if span.file.text[after - 1 : after] == "&":
            return Span(span.file, after, after), f"{name} "
    return None


def _suggest(found: Diagnostic, text: str, edits: list[_Edit | None]) -> Diagnostic:
    """Only a help, if some of the edits cannot be made."""
    known = sorted(filter(None, edits), key=lambda edit: edit[0].lo)
    return found.suggest_all(text, known) if len(known) == len(edits) else found.help(text)
