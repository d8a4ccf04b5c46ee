"""Private fields in struct syntax (E0451), and private types in a public associated type (E0446)
or in a value outside their module.

Invariant: together these keep a private type inside its module, so an interface that merely
mentions one is only a lint.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all, walk
from limonite.query import Db, query
from limonite.resolve.names import enclosing_mod, is_at_least, narrower
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import Term
from limonite.typeck.privacy import errors, mentions
from limonite.typeck.privacy.sight import can_see
from limonite.typeck.results import BodyTypes, typeck


def check_privacy(db: Db, items: Sequence[DefId], owners: list[DefId]) -> None:
    """Of the signatures of `items`, and the bodies of `owners`."""
    for definition in items:
        if definition.kind is DefKind.ASSOC_TYPE:
            _check_associated_type(db, hir_queries.item_as(db, definition, hir.TypeItem))
    if _may_hide_something(db):
        for definition in items:
            _check_signature(db, hir_queries.item(db, definition))
    for owner in owners:
        check_body_privacy(db, owner)


def check_body_privacy(db: Db, owner: DefId) -> None:
    if _may_hide_something(db) and not _is_harness(db, owner):
        _check_fields(db, owner, typeck(db, owner))
        _check_body(db, owner, typeck(db, owner))


@query
def _may_hide_something(db: Db) -> bool:
    """With one module and no crate but the library, everything is in sight of everything."""
    items = hir_queries.crate_items(db, db.local_crate)
    return sum([each.kind is DefKind.MOD for each in items]) > 1 or bool(db.compiled_crates)


def _is_harness(db: Db, owner: DefId) -> bool:
    """Whether it is in the `main` written for tests or macros, which may name any function."""
    generated = hir_queries.crate_summary(db, db.local_crate).marked.get("rustc_main", ())
    return any([owner.is_within(main) for main in generated])


def impl_visibility(db: Db, impl: DefId) -> hir.Visibility:
    """That of the most private type or trait in its header."""
    limit: hir.Visibility = None
    for each in mentions.mentioned_by(db, mentions.header_of(db, impl)):
        if each.crate == db.local_crate:
            limit = narrower(limit, hir_queries.visibility(db, each))
    return limit


def _check_associated_type(db: Db, item: hir.TypeItem) -> None:
    holder = item.def_id.container
    required = impl_visibility(db, holder) if holder.kind is DefKind.IMPL else item.visibility
    terms = mentions.own_types(db, item) + mentions.where_clauses(db, item)
    for each in mentions.mentioned_by_all(db, terms):
        if each.crate == db.local_crate:
            if not is_at_least(hir_queries.visibility(db, each), required):
                declared = hir_queries.item(db, each).span
                db.emit(errors.private_in_public(item.span, each, declared))


def _first_hidden(db: Db, term: Term, user: DefId) -> DefId | None:
    for each in mentions.mentioned_by(db, term):
        if not hir_queries.is_visible_from(db, each, user):
            return each
    return None


def _check_signature(db: Db, item: hir.Item) -> None:
    """A path to a private type is an error already; an alias of one is found here."""
    for path in find_all(item, hir.Path):
        if type(path.res) is DefId and path.res.kind is DefKind.TYPE_ALIAS:
            hidden = _first_hidden(db, queries.type_of(db, path.res), item.def_id)
            if hidden is not None:
                db.emit(errors.private_type(path.span, hidden))


def _check_fields(db: Db, owner: DefId, types: BodyTypes) -> None:
    """Those that a struct expression or pattern names, and those that `..base` copies."""
    named = {types.node_types.get(node) for node in types.variants}
    module = enclosing_mod(owner)
    if not any([type(ty) is t.Adt and _hides_a_field(db, ty.def_id, module) for ty in named]):
        return
    for node in find_all(hir_queries.body(db, owner), hir.Numbered):
        if isinstance(node, hir.StructExpr | hir.StructPat):
            ty = types.node_types[node.id]
            fields = queries.adt_def(db, ty.head).variants[types.variants[node.id]].fields
            used = {types.field_indices[field.id]: field.name.span for field in node.fields}
            if isinstance(node, hir.StructExpr) and node.base is not None:
                used = dict.fromkeys(range(len(fields)), node.base.span) | used
            hidden = [it for it in used if not can_see(db, owner, fields[it].def_id, used[it])]
            if hidden:
                names = [fields[index].name for index in hidden]
                db.emit(errors.private_fields(used[hidden[0]], names, ty))


@query
def _hides_a_field(db: Db, adt: DefId, module: DefId) -> bool:
    if adt.kind is DefKind.ENUM:
        return False  # its fields are as visible as it is
    fields = queries.adt_def(db, adt).variants[0].fields
    return not all([hir_queries.is_visible_from(db, field.def_id, module) for field in fields])


def _check_body(db: Db, owner: DefId, types: BodyTypes) -> None:
    terms: set[Term] = set(types.node_types.values())
    terms.update([arg for args in types.node_args.values() for arg in args])
    terms.update([step.target for steps in types.adjustments.values() for step in steps])
    module = enclosing_mod(owner)
    hidden = {term: _hidden_in_value(db, term, module) for term in terms}
    if not any(hidden.values()) or types.has_errors:
        return
    reported: set[Span] = set()

    def enter(node: hir.Node) -> bool:
        if not isinstance(node, hir.Numbered) or isinstance(node, hir.LetStmt | hir.Param):
            return True
        own: list[Term | None] = [types.node_types.get(node.id), *types.node_args.get(node.id, ())]
        own += [step.target for step in types.adjustments.get(node.id, ())]
        for term in own:
            if term is not None and (found := hidden[term]) is not None:
                if node.span not in reported:
                    reported.add(node.span)
                    db.emit(errors.private_type(node.span, found))
                return False
        return True

    def enter_initializer_first(node: hir.Node) -> bool:
        """One error for a `let` or a `match`, and not another for its patterns."""
        first = node.init if type(node) is hir.LetStmt else getattr(node, "scrutinee", None)
        return enter(node) and (first is None or enter(first))

    walk(hir_queries.body(db, owner), enter_initializer_first)


@query
def _hidden_in_value(db: Db, term: Term, module: DefId) -> DefId | None:
    hidden = _first_hidden(db, term, module)
    if hidden is None and type(term) is t.FnDef and term.def_id.crate not in db.stored_crates:
        function = term.def_id
        if function.kind is DefKind.FN and not hir_queries.is_visible_from(db, function, module):
            return function
        return _first_hidden(db, queries.fn_sig(db, function), module)
    return hidden
