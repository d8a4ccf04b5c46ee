"""`improper_ctypes` and `improper_ctypes_definitions`: types that C has no equivalent of.

Invariant: a type is reported only if it surely has none; one that depends on a parameter passes.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, is_foreign, item_as
from limonite.hir.visit import find_all
from limonite.lint.context import LintContext, known_layout
from limonite.query import Db
from limonite.traits.api import is_sized
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, subst, walk
from limonite.ty.items import AdtDef
from limonite.ty.predicates import ParamEnv
from limonite.ty.term import HAS_OPAQUE, HAS_TY_PARAM, Term

_RUST_ABIS = ("Rust", "rust-call", "rust-cold", "rust-preserve-none", "unadjusted")
_WITHOUT_EQUIVALENT = {
    t.Char: "use `u32` for a character",
    t.Str: "pass a pointer and a length",
    t.Slice: "pass a pointer and a length",
    t.Dynamic: "C has no trait objects",
    t.Tuple: "use a struct with `#[repr(C)]`",
}
_ONLY_MARKERS = "it holds nothing but `PhantomData`"
_NEEDS_REPR = "only a type with a `#[repr]`, such as `#[repr(C)]`, has a defined layout"

Fault = tuple[t.Ty, str]  # the part of a type that is to blame, and advice


def check(cx: LintContext) -> None:
    db = cx.db
    for item in cx.items:
        definition = item.def_id
        if type(item) is hir.FnItem and item.abi not in _RUST_ABIS:
            if item.has_body or is_foreign(definition):
                for node, ty in _signature(db, item):
                    if node is not item.decl.output or not _is_void(db, definition, ty):
                        _check_type(cx, definition, node.span, ty, is_passed=True)
        elif type(item) is hir.StaticItem and is_foreign(definition):
            if item_as(db, definition.container, hir.ForeignModItem).abi not in _RUST_ABIS:
                _check_type(cx, definition, item.ty.span, queries.type_of(db, definition))
        elif any([each.abi not in _RUST_ABIS for each in cx.signature(item).of(hir.FnPtrTy)]):
            for node, ty in _written_types(cx, item):
                _check_callbacks(cx, definition, node, ty)


def _signature(db: Db, item: hir.FnItem) -> list[tuple[hir.Ty, t.Ty]]:
    signature = instantiate_erased(queries.fn_sig(db, item.def_id))
    pairs = zip((*item.decl.inputs, item.decl.output), (*signature.inputs, signature.output))
    return [(node, ty) for node, ty in pairs if node is not None]


def _is_void(db: Db, user: DefId, ty: t.Ty) -> bool:
    """Whether a function that returns it returns nothing."""
    env = queries.param_env(db, user)
    inner: t.Ty | None = queries.normalize_erasing(db, env, erase_regions(ty))
    while type(inner) is t.Adt and queries.adt_def(db, inner.def_id).repr.transparent:
        inner = data_field(db, env, inner)
    return inner is t.UNIT


def _written_types(cx: LintContext, item: hir.Item) -> list[tuple[hir.Ty, t.Ty]]:
    if type(item) is hir.FnItem:
        return _signature(cx.db, item) if item.has_body or is_foreign(item.def_id) else []
    typed: list[hir.FieldDef | hir.StaticItem | hir.ConstItem | hir.TypeItem]
    typed = [*cx.signature(item).of(hir.FieldDef)]
    if isinstance(item, hir.StaticItem | hir.ConstItem | hir.TypeItem):
        typed += [item] if item.def_id.container.kind not in (DefKind.IMPL, DefKind.TRAIT) else []
    return [(each.ty, queries.type_of(cx.db, each.def_id)) for each in typed if each.ty]


def _check_callbacks(cx: LintContext, user: DefId, node: hir.Ty, ty: t.Ty) -> None:
    """Pointers to functions of another ABI, in a type that is otherwise Rust's own business."""
    written = [each for each in find_all(node, hir.FnPtrTy) if each.abi not in _RUST_ABIS]
    for each, pointer in zip(written, _foreign_pointers(ty)):
        _check_type(cx, user, each.span, pointer, is_callback=True)


def _foreign_pointers(term: Term) -> list[t.FnPtr]:
    if type(term) is t.FnPtr and term.signature.value.abi not in _RUST_ABIS:
        return [term]
    return [pointer for part in term.args for pointer in _foreign_pointers(part)]


def _check_type(
    cx: LintContext,
    user: DefId,
    span: Span,
    ty: t.Ty,
    is_passed: bool = False,
    is_callback: bool = False,
) -> None:
    if ty.escape:
        return
    search = _Search(cx, user, is_definition=is_callback or not is_foreign(user))
    ty = queries.normalize_erasing(cx.db, search.env, erase_regions(ty))
    fault: Fault | None
    if opaque := [part for part in walk(ty, HAS_OPAQUE) if type(part) is t.Opaque]:
        fault = opaque[0], "C cannot know what type this is"
    elif type(ty) is t.Array and is_passed:
        fault = ty, "pass a pointer to the array"
    else:
        fault = search.fault_in(ty)
    if fault is not None:
        lint = "improper_ctypes_definitions" if search.is_definition else "improper_ctypes"
        found = warning(lint, span, f"`{fault[0]}` has no equivalent in C", "not FFI-safe")
        cx.emit(found.help(fault[1]))


class _Search:
    def __init__(self, cx: LintContext, user: DefId, is_definition: bool) -> None:
        self.cx = cx
        self.db = cx.db
        self.user = user
        self.env = queries.param_env(cx.db, user)
        # C may hold a thin pointer to anything that Rust defines, without looking behind it.
        self.is_definition = is_definition
        self._entered: list[DefId] = []
        self._seen: set[t.Ty] = set()

    def fault_in(self, ty: t.Ty) -> Fault | None:
        match ty:
            case t.RawPtr(pointee=t.UNIT):
                return None
            case t.Ref() | t.RawPtr():
                return None if self._is_handle(ty.pointee) else self.fault_in(ty.pointee)
            case t.Array():
                return self.fault_in(ty.element)
            case t.PatternType():
                return self.fault_in(ty.base)
            case t.FnPtr():
                signature = instantiate_erased(ty.signature)
                if signature.abi in _RUST_ABIS:
                    return ty, 'use an `extern "C" fn`'
                output = (
                    () if _is_void(self.db, self.user, signature.output) else (signature.output,)
                )
                return next(
                    filter(None, [self.fault_in(x) for x in signature.inputs + output]), None
                )
            case t.Adt() if ty not in self._seen and self._entered.count(ty.def_id) < 4:
                self._seen.add(ty)
                self._entered.append(ty.def_id)  # its arguments may grow with each level
                fault = self._fault_in_adt(ty, queries.adt_def(self.db, ty.def_id))
                self._entered.pop()
                if fault is not None:
                    self._seen.remove(ty)
                return fault
        advice = _WITHOUT_EQUIVALENT.get(type(ty))
        return None if advice is None else (ty, advice)

    def _is_handle(self, pointee: Term) -> bool:
        assert isinstance(pointee, t.Ty)
        return self.is_definition and is_sized(self.db, self.env, pointee)

    def _fault_in_adt(self, ty: t.Adt, adt: AdtDef) -> Fault | None:
        if not adt.variants or (adt.is_box and self._is_handle(ty.args[0])):
            return None
        if adt.lang == "phantom_data":
            return ty, _ONLY_MARKERS
        if adt.lang == "CStr" or self.cx.diagnostic_name(ty.def_id) == "cstring_type":
            return ty, "pass the `*const c_char` that `as_ptr` gives"
        if not (adt.repr.c or adt.repr.transparent or adt.repr.int_type):
            pointer = nullable_form(self.db, self.env, ty, self.is_definition)
            if type(pointer) is t.RawPtr and not is_sized(self.db, self.env, pointer.pointee):
                return ty, "a pointer to what may be unsized is not one word"
            return (ty, _NEEDS_REPR) if pointer is None else self.fault_in(pointer)
        has_fields = any([variant.fields for variant in adt.variants])
        is_open = any([each.non_exhaustive for each in adt.variants]) or (
            adt.non_exhaustive and has_fields
        )
        if is_open and ty.def_id.crate != self.db.local_crate:
            return ty, "its crate may add fields to it"
        if not has_fields and not adt.is_enum:
            return ty, "give it a field"
        if adt.repr.transparent and (data := data_field(self.db, self.env, ty)) is not None:
            return self.fault_in(data)
        faults = [self._fault_in_variant(ty, adt, each.index) for each in adt.variants]
        return next(filter(None, faults), None)

    def _fault_in_variant(self, ty: t.Adt, adt: AdtDef, index: int) -> Fault | None:
        faults = [self.fault_in(each) for each in queries.field_types(self.db, self.env, ty, index)]
        for fault in filter(None, faults):
            if fault[0] is not t.UNIT and fault[1] is not _ONLY_MARKERS:
                return fault
        if faults and all([fault and fault[1] is _ONLY_MARKERS for fault in faults]):
            return ty, _ONLY_MARKERS
        return (ty, "it has only fields without size") if adt.repr.transparent else None


def _is_trivial(db: Db, ty: t.Ty) -> bool:
    if type(ty) is t.Adt and ty.flags & HAS_TY_PARAM:
        adt = queries.adt_def(db, ty.def_id)
        if adt.lang == "phantom_data":
            return True
        fields = [queries.type_of(db, each.def_id) for v in adt.variants for each in v.fields]
        is_plain = len(adt.variants) == 1 and not adt.repr.align
        return is_plain and all([_is_trivial(db, subst(field, ty.args)) for field in fields])
    layout = known_layout(db, ty)
    return layout is not None and layout.is_1zst


def data_field(db: Db, env: ParamEnv, transparent: t.Adt) -> t.Ty | None:
    """The type of the field that a transparent type is passed as. It is chosen as declared."""
    declared = queries.adt_def(db, transparent.def_id).variants[0].fields
    for field, ty in zip(declared, queries.field_types(db, env, transparent, 0)):
        if not _is_trivial(db, queries.type_of(db, field.def_id)):
            return ty
    return None


def nullable_form(db: Db, env: ParamEnv, enum: t.Adt, takes_boxes: bool) -> t.Ty | None:
    """The pointer or integer that an enum like `Option<&T>` is sure to be passed as."""
    adt = queries.adt_def(db, enum.def_id)
    variants = [queries.field_types(db, env, enum, each.index) for each in adt.variants]
    if len(variants) != 2 or max(map(len, variants)) != 1:
        return None
    match [ty for fields in variants for ty in fields if not _is_empty(db, ty)]:
        case [payload]:
            return _with_null(db, env, payload, takes_boxes, is_non_null=False)
    return None


def _is_empty(db: Db, ty: t.Ty) -> bool:
    """Whether it has no size and no fields, and never will."""
    if type(ty) is not t.Adt:
        return ty is t.UNIT
    adt = queries.adt_def(db, ty.def_id)
    has_parts = adt.variants if adt.is_enum else adt.variants[0].fields
    return not has_parts and not adt.non_exhaustive and _is_trivial(db, ty)


def _with_null(
    db: Db, env: ParamEnv, ty: t.Ty, takes_boxes: bool, is_non_null: bool
) -> t.Ty | None:
    match ty:
        case t.Ref():
            return t.RawPtr(ty.pointee, ty.mutable)
        case t.PatternType():
            return ty.base if is_non_null else None
        case t.Adt():
            adt = queries.adt_def(db, ty.def_id)
            if adt.is_box and takes_boxes and isinstance(pointee := ty.args[0], t.Ty):
                return t.RawPtr(pointee, True)
            if not adt.repr.transparent or adt.is_union or adt.lang == "unsafe_cell":
                return None
            is_non_null |= attrs(db, ty.def_id).has("rustc_nonnull_optimization_guaranteed")
            inner = data_field(db, env, ty)
            return inner and _with_null(db, env, inner, takes_boxes, is_non_null)
    return ty if is_non_null or type(ty) is t.FnPtr else None
