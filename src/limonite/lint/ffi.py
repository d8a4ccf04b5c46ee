"""`improper_ctypes` and `improper_ctypes_definitions`: types that C has no equivalent of.

Invariant: a type is reported only if it surely has none; one that may be a nullable pointer, or
that depends on a parameter, passes.
"""

from __future__ import annotations

from collections.abc import Iterable

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.hir import nodes as hir
from limonite.hir.queries import is_foreign, item_as
from limonite.lint.context import LintContext, known_size
from limonite.query import Db
from limonite.traits.api import is_sized
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased
from limonite.ty.term import Term

_RUST_ABIS = ("Rust", "rust-call", "rust-cold", "rust-preserve-none", "unadjusted")
_WITHOUT_EQUIVALENT = {
    t.Char: "use `u32` for a character",
    t.Str: "pass a pointer and a length",
    t.Slice: "pass a pointer and a length",
    t.Dynamic: "C has no trait objects",
}
_MAY_BE_NON_NULL = (t.Ref, t.FnPtr, t.Param, t.Projection, t.Opaque, t.PatternType)

Fault = tuple[t.Ty, str]  # the part of a type that is to blame, and advice


def check(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is hir.FnItem and item.abi not in _RUST_ABIS:
            if item.has_body or is_foreign(item.def_id):
                signature = instantiate_erased(queries.fn_sig(cx.db, item.def_id))
                written = (*item.decl.inputs, item.decl.output)
                for node, ty in zip(written, (*signature.inputs, signature.output), strict=True):
                    if node is not None:
                        _check_type(cx, item, node, ty)
        elif type(item) is hir.StaticItem and is_foreign(item.def_id):
            block = item_as(cx.db, item.def_id.parent or item.def_id, hir.ForeignModItem)
            if block.abi not in _RUST_ABIS:
                _check_type(cx, item, item.ty, queries.type_of(cx.db, item.def_id))


def _check_type(cx: LintContext, item: hir.Item, node: hir.Ty, ty: t.Ty) -> None:
    search = _Search(cx.db, item.def_id)
    ty = queries.normalize_erasing(cx.db, search.env, erase_regions(ty))
    is_passed_array = type(ty) is t.Array and type(item) is hir.FnItem
    fault = (ty, "pass a pointer to the array") if is_passed_array else search.fault_in(ty)
    if fault is not None:
        lint = "improper_ctypes_definitions" if search.is_definition else "improper_ctypes"
        found = warning(lint, node.span, f"`{fault[0]}` has no equivalent in C", "not FFI-safe")
        cx.emit(found.help(fault[1]))


class _Search:
    def __init__(self, db: Db, user: DefId) -> None:
        self.db = db
        self.env = queries.param_env(db, user)
        # C may hold a thin pointer to anything that Rust defines, without looking behind it.
        self.is_definition = not is_foreign(user)
        self._entered: set[DefId] = set()
        self._seen: set[t.Ty] = set()

    def fault_in(self, ty: t.Ty) -> Fault | None:
        if ty in self._seen:
            return None
        self._seen.add(ty)
        match ty:
            case t.Ref() | t.RawPtr():
                return None if self._is_handle(ty.pointee) else self.fault_in(ty.pointee)
            case t.Array():
                return self.fault_in(ty.element)
            case t.Tuple() if ty.elements:
                return ty, "use a struct with `#[repr(C)]`"
            case t.FnPtr():
                signature = instantiate_erased(ty.signature)
                if signature.abi in _RUST_ABIS:
                    return ty, 'use an `extern "C" fn`'
                return self._first_fault((*signature.inputs, signature.output))
            case t.Adt() if ty.def_id not in self._entered:  # it may grow with each level
                self._entered.add(ty.def_id)
                fault = self._fault_in_adt(ty)
                self._entered.remove(ty.def_id)
                return fault
        advice = _WITHOUT_EQUIVALENT.get(type(ty))
        return None if advice is None else (ty, advice)

    def _is_handle(self, pointee: Term) -> bool:
        assert isinstance(pointee, t.Ty)
        return self.is_definition and is_sized(self.db, self.env, pointee)

    def _first_fault(self, parts: Iterable[t.Ty]) -> Fault | None:
        return next(filter(None, [self.fault_in(part) for part in parts]), None)

    def _fault_in_adt(self, ty: t.Adt) -> Fault | None:
        adt = queries.adt_def(self.db, ty.def_id)
        if adt.lang == "phantom_data" or not adt.variants:
            return None
        if adt.is_box and self._is_handle(ty.args[0]):
            return None
        variants = [queries.field_types(self.db, self.env, ty, each.index) for each in adt.variants]
        fields = [field for variant in variants for field in variant]
        if adt.repr.transparent:
            with_data = [field for field in fields if known_size(self.db, field) != 0]
            return self._first_fault(with_data) if len(with_data) == 1 else None
        if adt.repr.c or adt.repr.int_type is not None:
            return self._first_fault(fields) if fields or adt.is_enum else (ty, "give it a field")
        if len(variants) == 2 and all([len(variant) <= 1 for variant in variants]):
            if any([self._may_be_non_null(field) for field in fields]):
                return None
        return ty, "only a type with a `#[repr]`, such as `#[repr(C)]`, has a defined layout"

    def _may_be_non_null(self, ty: t.Ty) -> bool:
        if type(ty) is not t.Adt:
            return type(ty) in _MAY_BE_NON_NULL
        adt = queries.adt_def(self.db, ty.def_id)
        return adt.is_box or adt.repr.transparent
