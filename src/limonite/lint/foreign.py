"""Foreign functions that are declared in two ways, and calls through which one may unwind."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, is_foreign
from limonite.lint.context import LintContext
from limonite.lint.ffi import data_field, nullable_form
from limonite.query import Db
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased
from limonite.ty.predicates import EMPTY_ENV
from limonite.ty.term import Term


def check_unwinding(cx: LintContext) -> None:
    for body in cx.bodies:
        for call in body.nodes.of(hir.Call):
            callee = body.types.adjusted_type(call.callee.id)
            if type(callee) is t.FnDef and is_foreign(callee.def_id):
                abi = queries.fn_sig(cx.db, callee.def_id).value.abi
            else:
                abi = callee.signature.value.abi if type(callee) is t.FnPtr else ""
            if abi.endswith("-unwind"):
                message = "foreign code may unwind through this call"
                cx.emit(warning("ffi_unwind_calls", call.span, message))


def check_clashes(cx: LintContext) -> None:
    first_by_symbol: dict[str, hir.FnItem] = {}
    for item in cx.items:
        if type(item) is hir.FnItem and is_foreign(item.def_id):
            symbol = item.attrs.text("link_name") or item.def_id.name
            first = first_by_symbol.setdefault(symbol, item)
            if first is not item:
                signatures = [_signature(cx.db, each.def_id) for each in (first, item)]
                if not _Comparison(cx.db).is_same(*signatures):
                    message = f"`{symbol}` is declared again, with another signature"
                    found = warning("clashing_extern_declarations", item.span, message)
                    cx.emit(found.label(first.span, "first declared here"))


def _signature(db: Db, function: DefId) -> t.FnSig:
    written = erase_regions(instantiate_erased(queries.fn_sig(db, function)))
    return queries.normalize_erasing(db, EMPTY_ENV, written)


class _Comparison:
    """Whether two types are the same to C, whatever Rust calls them."""

    def __init__(self, db: Db) -> None:
        self.db = db
        self._assumed: set[tuple[Term, Term]] = set()

    def is_same(self, a: Term, b: Term) -> bool:
        if a is b or (a, b) in self._assumed:
            return True
        self._assumed.add((a, b))
        a, b = self._unwrapped(a), self._unwrapped(b)
        if type(a) is t.Adt and type(b) is t.Adt:
            return a is b or self._are_same_adts(a, b)
        if type(a) is t.Adt or type(b) is t.Adt:
            adt, other = (a, b) if type(a) is t.Adt else (b, a)
            assert isinstance(adt, t.Adt)
            return nullable_form(self.db, EMPTY_ENV, adt, takes_boxes=False) is other
        if type(a) is not type(b) or type(a) in (t.FnPtr, t.Dynamic):
            return a is b
        return a.head == b.head and self._are_same(a.args, b.args)

    def _are_same(self, first: tuple[Term, ...], second: tuple[Term, ...]) -> bool:
        return len(first) == len(second) and all(
            [self.is_same(a, b) for a, b in zip(first, second)]
        )

    def _unwrapped(self, ty: Term) -> Term:
        while type(ty) is t.Adt and queries.adt_def(self.db, ty.def_id).repr.transparent:
            is_non_null = attrs(self.db, ty.def_id).has("rustc_nonnull_optimization_guaranteed")
            if is_non_null or (inner := data_field(self.db, EMPTY_ENV, ty)) is None:
                break
            ty = inner
        return ty

    def _are_same_adts(self, a: t.Adt, b: t.Adt) -> bool:
        first, second = [queries.adt_def(self.db, each.def_id) for each in (a, b)]
        if not (first.repr.c and second.repr.c):
            return a.def_id is b.def_id and self._are_same(a.args, b.args) or self._look_alike(a, b)
        fields = [
            tuple(
                [
                    ty
                    for v in adt.variants
                    for ty in queries.field_types(self.db, EMPTY_ENV, whole, v.index)
                ]
            )
            for adt, whole in ((first, a), (second, b))
        ]
        return first.repr == second.repr and self._are_same(*fields)

    def _look_alike(self, a: t.Adt, b: t.Adt) -> bool:
        forms = [nullable_form(self.db, EMPTY_ENV, each, takes_boxes=False) for each in (a, b)]
        return forms[0] is not None and forms[0] is forms[1]
