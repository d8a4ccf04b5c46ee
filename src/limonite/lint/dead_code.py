"""`dead_code`: items, variants and fields that nothing live uses.

Invariant: life starts at `main`, at what other crates or the linker can reach, and at what allows
this lint. An impl of a trait comes alive once both its trait and its type are.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.span import NO_SPAN
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.lint.context import LintContext, Nodes, TypedBody, in_words, is_written
from limonite.lint.registry import ALLOW, EXPECT
from limonite.lint.sink import is_foreign_code
from limonite.resolve.api import describe
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.term import HAS_ALIAS, HAS_TY_PARAM, Term
from limonite.typeck.privacy.reach import crate_reach

_LINT = "dead_code"
_USED_FROM_OUTSIDE = (
    "no_mangle", "export_name", "used", "lang", "panic_handler", "rustc_main",
    "rustc_std_internal_symbol", "rustc_test_marker", "proc_macro", "proc_macro_derive",
    "proc_macro_attribute",
)  # fmt: skip
_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_REPORTED = (
    *_ADTS, DefKind.FN, DefKind.CONST, DefKind.STATIC, DefKind.TYPE_ALIAS, DefKind.TRAIT,
    DefKind.FOREIGN_TYPE,
)  # fmt: skip


def check(cx: LintContext) -> None:
    live = _Marker(cx).run()
    for body in cx.all_bodies:
        if body.owner in live:
            _check_self_assignments(cx, body)
    for item in cx.items:
        definition = item.def_id
        if cx.part is not None and definition in cx.part.functions:
            continue  # it was judged with the whole crate
        if type(item) is hir.ImplItem:
            if item.trait is None:
                _report_members(cx, live, item)
        elif definition not in live:
            # What is inside something dead has been reported with it.
            holder = definition.parent
            is_free = holder is not None and holder.kind in (DefKind.MOD, DefKind.FOREIGN_MOD)
            if definition.kind in _REPORTED and (is_free or holder in live):
                verb = "constructed" if definition.kind is DefKind.STRUCT else "used"
                _report(cx, [item], verb)
        elif type(item) is hir.TraitItem:
            _report_members(cx, live, item)
        elif type(item) is hir.AdtItem:
            _report_parts(cx, live, item)


class _Marker:
    def __init__(self, cx: LintContext) -> None:
        self.cx = cx
        self.db = cx.db
        self.live: set[DefId] = set()
        self.pending: list[DefId] = []
        self._site = NO_SPAN  # of what is being scanned

    def run(self) -> set[DefId]:
        waiting = self._seed()
        scanned = self.cx.scanned
        while self.pending:
            definition = self.pending.pop()
            if definition not in scanned and self._is_in_sight(definition):
                scanned.add(definition)
                self._scan(definition)
                self._site = NO_SPAN
            if not self.pending:
                for each, needs in waiting.items():
                    if self.live >= needs:
                        self.mark(each)
        return self.live

    def _is_in_sight(self, definition: DefId) -> bool:
        part = self.cx.part
        return part is None or any([definition.is_within(each) for each in part.functions])

    def mark(self, definition: DefId | None) -> None:
        if definition is not None and definition.kind is DefKind.CTOR:
            definition = definition.container
        if definition is None or definition.crate != self.db.local_crate:
            return
        # In the whole crate only the first use is noted: a later one may itself depend on it.
        if definition not in self.live or self.cx.part is not None:
            self.cx.uses.append((self._site, definition))
        if definition not in self.live:
            self.live.add(definition)
            self.pending.append(definition)

    def _seed(self) -> dict[DefId, set[DefId]]:
        """Gives the impls of traits and their items, each with what it is waiting for."""
        db, part = self.db, self.cx.part
        waiting: dict[DefId, set[DefId]] = {}
        if part is not None:
            self.live.update(part.live)
            self.pending += part.scanned
        else:
            for definition in crate_reach(db).reachable:
                self.mark(definition)
            if db.options.crate_type == "bin" or db.options.harness == "test":
                self.mark(hir_queries.crate_summary(db, db.local_crate).entry)
        for item in self.cx.all_items:
            if self._is_root(item):
                self.mark(item.def_id)
            elif self._is_excused(item):
                self.pending.append(item.def_id)  # what it uses is live, though it need not be
            if type(item) is hir.ImplItem and item.trait is not None:
                self._wait(item, item.trait, waiting)
        return waiting

    def _is_root(self, item: hir.Item) -> bool:
        definition = item.def_id
        if definition.name == "main" and self.db.options.harness == "test":
            return definition.parent is crate_root(definition.crate)  # it is so in other builds
        if definition.kind is DefKind.CONST and item.attrs.has("no_mangle"):
            return False  # it has no symbol
        return definition.name == "_" or any([item.attrs.has(x) for x in _USED_FROM_OUTSIDE])

    def _is_excused(self, item: hir.Definition) -> bool:
        return self.cx.levels.level_at(_LINT, item.span) in (ALLOW, EXPECT)

    def _wait(self, impl: hir.ImplItem, path: hir.Path, waiting: dict[DefId, set[DefId]]) -> None:
        db, trait = self.db, path.res
        assert isinstance(trait, DefId)
        written = impl.self_ty.path if type(impl.self_ty) is hir.PathTy else None
        self_type = written.res if type(written) is hir.Path else None
        for each in (impl.def_id, *impl.items):
            needs = waiting[each] = set()
            if type(self_type) is DefId and self_type.crate == db.local_crate:
                if self_type.kind in _ADTS:
                    needs.add(self_type)
            if trait.crate == db.local_crate:
                counterpart = queries.counterpart(db, each, trait)
                declared = trait if counterpart is None else counterpart.def_id
                needs.add(declared)
                if self._is_excused(hir_queries.item(db, declared)):
                    self.pending.append(each)

    def _scan(self, definition: DefId) -> None:
        """Marks what a definition uses."""
        db, kind = self.db, definition.kind
        if kind is DefKind.VARIANT:
            self.mark(definition.container)
        if kind in (DefKind.VARIANT, DefKind.FIELD, DefKind.MOD):
            return
        item = hir_queries.definition(db, definition)
        if item is None or self._is_trivial_derive(definition):
            return
        self._site = item.name_span
        self._scan_types(self.cx.signature(hir_queries.item(db, definition)))
        holder = definition.container
        if holder.kind is DefKind.TRAIT:
            self.mark(holder)
        elif holder.kind is DefKind.IMPL:
            self._mark_type(queries.impl_header(db, holder).self_ty)
        if type(item) is hir.TraitItem:
            for member in item.items:
                if member.kind is DefKind.ASSOC_TYPE:
                    self.mark(member)
        elif type(item) is hir.AdtItem:
            layout = queries.adt_def(db, definition).repr
            is_fixed = layout.c or layout.transparent or layout.simd
            if is_fixed and kind is not DefKind.ENUM:
                for field in item.variants[0].fields:
                    self.mark(field.def_id)
        if (body := self.cx.body(definition)) is not None:
            self._site = body.body.value.span
            self._scan_body(body)

    def _is_trivial_derive(self, definition: DefId) -> bool:
        """A derived `Clone` or `Debug` reads every field, which says nothing of their use."""
        impl = definition if definition.kind is DefKind.IMPL else definition.container
        if impl.kind is not DefKind.IMPL:
            return False
        trait = queries.impl_header(self.db, impl).trait_ref
        if trait is None or not hir_queries.attrs(self.db, impl).has("automatically_derived"):
            return False
        return hir_queries.attrs(self.db, trait.def_id).has("rustc_trivial_field_reads")

    def _mark_type(self, ty: t.Ty) -> None:
        if type(ty) is t.Adt or type(ty) is t.Foreign:
            self.mark(ty.def_id)
        elif type(ty) is t.Dynamic and ty.principal is not None:
            self.mark(ty.principal.value.def_id)

    def _scan_types(self, nodes: Nodes) -> None:
        for path in nodes.of(hir.Path):
            res = path.res
            if type(res) is DefId:
                self.mark(_variant_of(res).container if _is_variant(res) else res)
            elif type(res) is hir.SelfTyAlias:
                self.mark(res.item)
        for constant in nodes.of(hir.AnonConst):
            self.mark(constant.def_id)
        for opaque in nodes.of(hir.OpaqueTy):
            self.mark(opaque.def_id)

    def _scan_body(self, body: TypedBody) -> None:
        nodes = body.nodes
        self._scan_types(nodes)
        rebuilt = _rebuilt_variants(body)
        for value in nodes.of_either(hir.PathExpr, hir.StructExpr):
            if value not in rebuilt:
                self.mark(body.named_by(value))
        for user in nodes.of_either(hir.MethodCall, hir.PathPat):
            if not _is_variant(named := body.named_by(user)):
                self.mark(named)
        for access in nodes.of(hir.Field):
            self.mark(body.accessed_field(access))
        for steps in body.types.offset_paths.values():
            for step in steps:
                self.mark(body.field(*step))
        for made in nodes.of(hir.StructExpr):
            ty = body.type_of(made)
            if type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION:
                if len(queries.adt_def(self.db, ty.def_id).variants[0].fields) > 1:
                    self.mark(body.listed_field(made, made.fields[0]))
        self._scan_patterns(body)

    def _scan_patterns(self, body: TypedBody) -> None:
        for named in body.nodes.of(hir.StructPat):
            for field in named.fields:
                if type(field.pat) is not hir.WildPat:
                    self.mark(body.listed_field(named, field))
        for listed in body.nodes.of(hir.TupleStructPat):
            ty = body.type_of(listed)
            if type(ty) is t.Adt and ty.def_id.crate == self.db.local_crate:
                fields = queries.adt_def(self.db, ty.def_id).variants[
                    body.types.variants[listed.id]
                ]
                skipped = len(fields.fields) - len(listed.elements)
                for index, element in enumerate(listed.elements):
                    is_after_rest = listed.rest is not None and index >= listed.rest
                    if type(element) is not hir.WildPat:
                        self.mark(fields.fields[index + skipped * is_after_rest].def_id)


def _variant_of(definition: DefId) -> DefId:
    return definition.container if definition.kind is DefKind.CTOR else definition


def _is_variant(definition: DefId | None) -> bool:
    return definition is not None and _variant_of(definition).kind is DefKind.VARIANT


def _rebuilt_variants(body: TypedBody) -> set[hir.Node]:
    """The expressions that make a variant in an arm that is taken only if it exists already."""
    found: set[hir.Node] = set()
    made: dict[DefId | None, list[hir.Node]] = {}
    for value in body.nodes.of_either(hir.PathExpr, hir.StructExpr):
        if _is_variant(named := body.named_by(value)) and named and named.crate == body.owner.crate:
            made.setdefault(named, []).append(value)
    for arm in body.nodes.of(hir.Arm) if made else ():
        if same := made.get(body.named_by(arm.pat)):
            found.update(set(find_all(arm.body, type(same[0]))).intersection(same))
    return found


def _check_self_assignments(cx: LintContext, body: TypedBody) -> None:
    for node in body.nodes.of(hir.Assign):
        if is_written(node.span) and _is_same_variable_part(node.target, node.value):
            cx.emit(warning(_LINT, node.span, "this assigns a place to itself"))


def _is_same_variable_part(a: hir.Expr, b: hir.Expr) -> bool:
    if type(a) is hir.Field and type(b) is hir.Field:
        return a.name.name == b.name.name and _is_same_variable_part(a.base, b.base)
    if type(a) is hir.PathExpr and type(b) is hir.PathExpr:
        first, second = a.path, b.path
        if type(first) is hir.Path and type(second) is hir.Path:
            return type(first.res) is hir.Local and first.res == second.res
    return False


# Reporting


def _report_members(cx: LintContext, live: set[DefId], item: hir.ImplItem | hir.TraitItem) -> None:
    dead = [hir_queries.item(cx.db, each) for each in item.items if each not in live]
    _report(cx, dead, "used", item)


def _report_parts(cx: LintContext, live: set[DefId], item: hir.AdtItem) -> None:
    _report(cx, [each for each in item.variants if each.def_id not in live], "constructed", item)
    for variant in item.variants:
        if variant.def_id in live:
            dead = [each for each in variant.fields if each.def_id not in live]
            _report(cx, [each for each in dead if not _is_marker(cx, each)], "read", variant)


def _is_marker(cx: LintContext, field: hir.FieldDef) -> bool:
    """It is there for its type, and holds nothing to read."""
    ty = erase_regions(queries.type_of(cx.db, field.def_id))
    if type(ty) is t.Adt and queries.adt_def(cx.db, ty.def_id).lang == "phantom_data":
        return True
    if not field.def_id.name.isdigit() or type(ty) in (t.Ref, t.RawPtr):
        return False
    if ty.flags & HAS_TY_PARAM:
        return not _has_known_size(cx, field, ty)
    if ty.flags & HAS_ALIAS:
        ty = queries.normalize_erasing(cx.db, queries.revealed_env(cx.db, field.def_id), ty)
    try:
        return queries.layout_of(cx.db, ty).size == 0
    except LayoutError:
        return True


def _has_known_size(cx: LintContext, field: hir.FieldDef, ty: t.Ty) -> bool:
    """Of a generic type: whether it holds a pointer, and nothing whose size is a parameter's."""
    pending: list[Term] = [ty]
    env, has_pointer = queries.param_env(cx.db, field.def_id), False
    for part in pending:
        if type(part) is t.Adt:
            for variant in queries.adt_def(cx.db, part.def_id).variants:
                pending += queries.field_types(cx.db, env, part, variant.index)
        elif type(part) in (t.Tuple, t.Array, t.PatternType):
            pending += part.args
        elif type(part) in (t.Ref, t.RawPtr, t.FnPtr):
            has_pointer = True
        elif part.flags & HAS_TY_PARAM:
            return False
    return has_pointer


def _report(
    cx: LintContext, dead: Sequence[hir.Definition], verb: str, holder: hir.Definition | None = None
) -> None:
    """One diagnostic for all that have the same level."""
    groups: dict[object, list[hir.Definition]] = {}
    for each in dead:
        if not each.def_id.name.startswith("_"):
            setting = cx.levels.setting_at(_LINT, each.span)
            groups.setdefault(setting if setting.level == EXPECT else setting.level, []).append(
                each
            )
    for first, *others in groups.values():
        kinds = {describe(each.def_id) for each in (first, *others)}
        what = kinds.pop() if len(kinds) == 1 else "associated item"
        names = in_words([each.def_id.name for each in (first, *others)])
        subject = f"{what}s {names} are" if others else f"{what} {names} is"
        if is_foreign_code(first.span, cx.db.local_crate):
            continue
        found = warning(_LINT, first.name_span, f"the {subject} never {verb}")
        for other in others:
            found.label(other.name_span, "")
        if holder is not None:
            found.label(holder.name_span, f"in this {describe(holder.def_id)}")
        cx.emit(found)
