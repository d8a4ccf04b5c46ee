"""Finding the operations that need `unsafe`.

Invariant: closures and inline constants are checked where they are written, so an `unsafe` block
around one covers its body.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import crate_edition
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.thir import errors, visit
from limonite.thir import nodes as thir
from limonite.thir.queries import thir_body
from limonite.ty import types as t
from limonite.ty.queries import adt_def, fn_sig
from limonite.typeck.target_features import missing_features

_Operation = tuple[str, str]  # what a node does, and why that is unsafe

_HARMLESS = frozenset({thir.Variable, thir.Literal, thir.WildPat, thir.ConstPat, thir.RangePat})
_UNION_READ = "reading a field of a union", "the field may not hold a valid value"


def check_unsafety(db: Db, owner: DefId) -> None:
    """Its errors are no reason not to build MIR, or not to evaluate a constant."""
    bodies = [thir_body(db, each) for each in (owner, *hir_queries.body(db, owner).nested)]
    if any([body is None or body.has_errors for body in bodies]):
        return
    item = hir_queries.item(db, owner)
    _Checker(db, owner, isinstance(item, hir.FnItem) and item.unsafe).body(owner, None)


class _UnsafeBlock(Struct, eq=False):
    span: Span
    is_used: bool = False
    nested: list[_UnsafeBlock] = []  # those directly within it that are used


def _is_union(ty: t.Ty) -> bool:
    return type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION


def _is_wild(pattern: thir.Pat) -> bool:
    if type(pattern) is thir.OrPat:
        return all([_is_wild(each) for each in pattern.alternatives])
    return type(pattern) is thir.WildPat


class _Checker:
    """In each method, `within` is the innermost `unsafe` block around the code."""

    def __init__(self, db: Db, owner: DefId, in_unsafe_fn: bool) -> None:
        self.db = db
        self.in_unsafe_fn = in_unsafe_fn
        self.owner = owner
        self.has_offered_block = False

    def body(self, definition: DefId, within: _UnsafeBlock | None) -> None:
        body = thir_body(self.db, definition)
        if body is not None:
            for node in (*body.params, body.value):
                self.visit(node, within)

    def visit(self, node: thir.Node, within: _UnsafeBlock | None) -> None:
        if type(node) is thir.Block and node.safety is not hir.BlockSafety.SAFE:
            self._special_block(node, within)
        elif type(node) is thir.Closure:
            self.body(node.def_id, within)
        elif type(node) is thir.NamedConst and node.def_id.kind is DefKind.INLINE_CONST:
            self.body(node.def_id, within)
        elif type(node) is thir.Assign:
            self.visit(_outside_fields(node.target), within)
            self.visit(node.value, within)
        elif type(node) is thir.RawBorrow:
            self.visit(_evaluated_for_address(node.place), within)
        else:
            if (rule := _RULES.get(type(node))) and (operation := rule(self.db, self.owner, node)):
                assert isinstance(node, thir.Expr | thir.FieldsPat)
                self._check_operation(node, operation, within)
            for child in visit.children(node):
                if type(child) not in _HARMLESS:
                    self.visit(child, within)

    def _special_block(self, node: thir.Block, within: _UnsafeBlock | None) -> None:
        if node.safety is hir.BlockSafety.ASM_LABEL:
            outside = _Checker(self.db, self.owner, in_unsafe_fn=False)
            for child in visit.children(node):
                outside.visit(child, None)
            return
        block = _UnsafeBlock(node.span)
        for child in visit.children(node):
            self.visit(child, block)
        if node.safety is hir.BlockSafety.COMPILER_UNSAFE:
            return
        for needless in block.nested if block.is_used else [block]:
            self.db.emit(errors.unused_unsafe(needless.span))
        if within is not None:
            within.nested += [block] if block.is_used else block.nested

    def _check_operation(
        self, node: thir.Expr | thir.FieldsPat, operation: _Operation, within: _UnsafeBlock | None
    ) -> None:
        if within is not None:
            within.is_used = True
        elif self._is_safe_in_old_editions(node):
            self.db.emit(errors.safe_in_old_editions(node.span, operation[0]))
        elif self.in_unsafe_fn:
            body = hir_queries.body(self.db, self.owner).value.span
            to_wrap, self.has_offered_block = None if self.has_offered_block else body, True
            self.db.emit(errors.unsafe_in_unsafe_fn(_blamed(node), *operation, to_wrap))
        else:
            self.db.emit(errors.needs_unsafe(_blamed(node), *operation))

    def _is_safe_in_old_editions(self, node: thir.Expr | thir.FieldsPat) -> bool:
        if type(node) is not thir.Call or type(node.function.ty) is not t.FnDef:
            return False
        attrs = hir_queries.attrs(self.db, node.function.ty.def_id)
        edition = node.span.edition(crate_edition(self.db, self.owner.crate))
        return edition < 2024 and attrs.has("rustc_deprecated_safe_2024")


def _call(db: Db, owner: DefId, call: thir.Call) -> _Operation | None:
    callee = call.function.ty
    reason = "its documentation says what the caller must guarantee"
    if type(callee) is t.FnPtr and callee.signature.value.unsafe:
        return "calling an unsafe function", reason
    if type(callee) is not t.FnDef:
        return None
    name = callee.def_id.name
    item = hir_queries.definition(db, callee.def_id)
    if isinstance(item, hir.FnItem) and not item.unsafe:
        missing = ", ".join(missing_features(db, callee.def_id, owner))
        return (f"calling `{name}`", f"the processor may lack {missing}") if missing else None
    if not fn_sig(db, callee.def_id).value.unsafe:
        return None
    return f"calling the unsafe function `{name}`", reason


def _dereference(db: Db, owner: DefId, node: thir.Deref) -> _Operation | None:
    if type(node.pointer) is thir.StaticRef:
        item = hir_queries.item_as(db, node.pointer.def_id, hir.StaticItem)
        if item.mutable:
            return "using a mutable static", "other threads may be changing it"
        if item.unsafe:
            return "using an extern static", "Rust's rules do not govern its value"
    elif type(node.pointer.ty) is t.RawPtr:
        return "dereferencing a raw pointer", "it may be null, dangling or unaligned"
    return None


def _field(db: Db, owner: DefId, node: thir.Field) -> _Operation | None:
    return _UNION_READ if _is_union(node.base.ty) else None


def _fields_pattern(db: Db, owner: DefId, node: thir.FieldsPat) -> _Operation | None:
    reads = _is_union(node.ty) and not all([_is_wild(field) for _, field in node.fields])
    return _UNION_READ if reads else None


def _assembly(db: Db, owner: DefId, node: thir.InlineAsm) -> _Operation | None:
    is_naked = "naked" in node.written.options
    return None if is_naked else ("inline assembly", "nothing about it is checked")


def _construction(db: Db, owner: DefId, node: thir.Construct) -> _Operation | None:
    if type(node.ty) is t.Adt and adt_def(db, node.ty.def_id).valid_range != (None, None):
        return f"making a `{node.ty.def_id.name}`", "its value must be within its valid range"
    return None


_RULES: dict[type, Callable[[Db, DefId, Any], _Operation | None]] = {
    thir.Call: _call,
    thir.Deref: _dereference,
    thir.Field: _field,
    thir.FieldsPat: _fields_pattern,
    thir.InlineAsm: _assembly,
    thir.Construct: _construction,
}


def _outside_fields(place: thir.Expr) -> thir.Expr:
    """Writing to a union's field, or to a part of one, does not read it."""
    while type(place) is thir.Field:
        place = place.base
    return place


def _evaluated_for_address(place: thir.Expr) -> thir.Expr:
    """`&raw const *pointer` is only a cast, and a union's fields are at its own address."""
    if type(place) is thir.Deref:
        return place.pointer
    while type(place) is thir.Field and _is_union(place.base.ty):
        place = place.base
    return place


def _blamed(node: thir.Expr | thir.FieldsPat) -> Span:
    return node.fields[0][1].span if isinstance(node, thir.FieldsPat) else node.span
