"""Lifetimes and outlives bounds that say nothing new.

Invariant: what outlives what is read from an item's bounds and from the types in its signature.
"""

from __future__ import annotations

from limonite.base.diagnostics import Edit, warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, between, is_written
from limonite.query import Db
from limonite.syntax import ast
from limonite.traits import outlives
from limonite.traits.api import elaborate
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import RegionOutlives
from limonite.ty.regions import STATIC, LateRegion, Region
from limonite.ty.term import Term

_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_Bounded = ast.LifetimeParam | ast.TypeParam | ast.LifetimePredicate | ast.BoundPredicate


class Outliving:
    """Which lifetimes are known to outlive which, inside one item."""

    def __init__(self, db: Db, item: DefId) -> None:
        generics = queries.generics_of(db, item)
        early = [(each.def_id, each.as_term()) for each in generics.params]
        late = [(each, LateRegion(item, var)) for var, each in enumerate(generics.late_bound)]
        self.regions = {param: term for param, term in early + late if isinstance(term, Region)}
        clauses = elaborate(db, list(queries.predicates_of(db, item)))
        self._pairs: list[tuple[Term, Term]] = [
            (each.longer, each.shorter) for each in clauses if type(each) is RegionOutlives
        ]
        for term in _assumed_well_formed(db, item):
            for longer, shorter in outlives.requirements(db, term):
                parts: list[Term] = []
                outlives.implied_components(db, longer, parts)
                self._pairs += [(part, shorter) for part in parts]

    def holds(self, longer: Term, shorter: Term) -> bool:
        outlived = [longer]
        for region in outlived:
            outlived += [b for a, b in self._pairs if a is region and b not in outlived]
        return shorter in outlived or STATIC in outlived


def _assumed_well_formed(db: Db, item: DefId) -> list[Term]:
    found: list[Term] = []
    if item.kind in _ADTS:
        found.append(queries.type_of(db, item))
    elif item.kind in (DefKind.FN, DefKind.ASSOC_FN):
        found.append(queries.liberated_signature(db, item))
    impl = item if item.kind is DefKind.IMPL else item.container
    if impl.kind is DefKind.IMPL:
        header = queries.impl_header(db, impl)
        found.append(header.trait_ref or header.self_ty)
    return found


def check_redundant(cx: LintContext) -> None:
    for item in cx.all_items:
        definition = item.def_id
        if not isinstance(item, hir.GenericDefinition) or cx.is_in_trait_impl(definition):
            continue
        own = {each.def_id: each.span for each in item.generics.params if not each.synthetic}
        if definition.kind is DefKind.TYPE_ALIAS or not own:
            continue
        known = Outliving(cx.db, definition)
        earlier: dict[str, Region] = {"'static": STATIC}
        for param, region in known.regions.items():
            for name, other in earlier.items() if param in own else ():
                if known.holds(region, other) and known.holds(other, region):
                    message = f"the lifetime `{param.name}` is always the same as `{name}`"
                    cx.emit(warning("redundant_lifetimes", own[param], message))
                    break
            else:
                if param.name != "'_":
                    earlier[param.name] = region


def check_inferable(cx: LintContext) -> None:
    nodes = cx.syntax
    for item in [*nodes.of_either(ast.Struct, ast.Enum), *nodes.of(ast.Union)]:
        adt = cx.resolver.definitions[item]
        inferred = outlives.inferred_outlives(cx.db, adt)
        if not inferred or _holds_itself(cx.db, adt):  # then its own bounds would imply themselves
            continue
        pairs = {(getattr(a, "name", ""), getattr(b, "name", "")) for a, b in inferred}
        params = [each for each in item.generics.params if not isinstance(each, ast.ConstParam)]
        holders: list[_Bounded] = [*params, *item.generics.predicates]
        needless = [
            bound
            for holder in holders
            for bound in holder.bounds
            if type(bound) is ast.Lifetime and (_subject(holder)[0], bound.name) in pairs
            if bound.span.ctxt is holder.span.ctxt
        ]
        if needless:
            message = "the fields imply this bound"
            edits = _removals(item.generics, params, needless) if is_written(item.span) else []
            is_whole_clause = edits and "where" in edits[0][0].snippet().split()
            span = item.generics.span.end().to(edits[0][0]) if is_whole_clause else needless[0].span
            found = warning("explicit_outlives_requirements", span, message)
            for other in needless[1:]:
                found.label(other.span, "and this one")
            if edits:
                found.fix_all("leave it out", edits)
            cx.emit(found)


def _holds_itself(db: Db, adt: DefId) -> bool:
    held: list[DefId] = []
    pending = [adt]
    for each in pending:
        fields = [
            field for variant in queries.adt_def(db, each).variants for field in variant.fields
        ]
        parts = [part for field in fields for part in walk(queries.type_of(db, field.def_id))]
        held += [part.def_id for part in parts if type(part) is t.Adt]
        pending += [
            other for other in set(held) if other.crate == adt.crate and other not in pending
        ]
    return adt in held


def _subject(holder: _Bounded) -> tuple[str | None, Span]:
    """The name of the parameter that is bounded, if it is one, and where that stands."""
    if isinstance(holder, ast.LifetimePredicate):
        return holder.lifetime.name, holder.lifetime.span
    if not isinstance(holder, ast.BoundPredicate):
        return holder.ident.name, holder.ident.span
    ty = holder.ty
    is_name = type(ty) is ast.PathTy and ty.qself is None and len(ty.path.segments) == 1
    return ty.span.snippet() if is_name else None, ty.span


def _removals(
    generics: ast.Generics,
    params: list[ast.LifetimeParam | ast.TypeParam],
    needless: list[ast.Lifetime],
) -> list[Edit]:
    def kept(holder: _Bounded) -> str:
        """The text after its subject."""
        rest = [bound.span.snippet() for bound in holder.bounds if bound not in needless]
        return f": {' + '.join(rest)}" if rest else ""

    def is_changed(holder: _Bounded) -> bool:
        return any([bound in needless for bound in holder.bounds])

    edits = [
        (each.ident.span.end().to(each.bounds[-1].span), kept(each))
        for each in params
        if is_changed(each)
    ]
    predicates = generics.predicates
    if any(map(is_changed, predicates)):
        whole = predicates[0].span.to(predicates[-1].span)
        left = [
            each.span.to(_subject(each)[1]).snippet() + kept(each)
            for each in predicates
            if kept(each)
        ]
        edits.append((whole, ", ".join(left)) if left else (_with_keyword(generics, whole), ""))
    return edits


def _with_keyword(generics: ast.Generics, predicates: Span) -> Span:
    """From before the `where` through any last `,`."""
    before = between(generics.span, predicates).snippet()
    start = generics.span.hi + len(before.rpartition("where")[0].rstrip())
    has_comma = predicates.file.text.startswith(",", predicates.hi)
    return Span(predicates.file, start, predicates.hi + has_comma)
