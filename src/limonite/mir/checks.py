"""What a user's MIR may not do: move what is unsized, borrow what may be unaligned, or do at
compile time what cannot be done then.

Invariant: the checks read MIR as built, before promotion and before drops are elaborated, so what
they accept does not depend on how clever a later pass is.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import has_feature
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.mir import cfg, errors
from limonite.mir import nodes as mir
from limonite.mir.qualifs import Flow, Qualif, Qualifs, may_write
from limonite.mir.types import operand_type, place_type, projected_type
from limonite.query import Db
from limonite.traits.api import is_sized
from limonite.ty import types as t
from limonite.ty.layout.api import packing, unsized_tail
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.queries import layout_of, param_env, resolve_instance

_PANICS_WITH_TEXT = {"begin_panic": 1, "panic_display": 2}  # references before the `str`
_DESUGARINGS = {"for": "a `for` loop", "?": "the `?` operator", "format_args": "formatting"}


def check_sized(db: Db, body: mir.Body) -> None:
    env = param_env(db, hir_queries.body_owner(body.def_id))
    decls = body.locals[body.arg_count + 1 :]
    types = dict.fromkeys([decl.ty for decl in decls])
    unsized = {ty for ty in types if not is_sized(db, env, ty)}
    for decl in decls if unsized else ():
        if decl.ty in unsized:
            db.emit(errors.unsized_move(decl.span, decl.ty))


def check_alignment(db: Db, body: mir.Body) -> None:
    """Every borrow counts, also one that a pattern, a guard or a closure takes."""
    for block in body.blocks:
        for statement in block.statements:
            value = statement.value if type(statement) is mir.Assign else None
            if type(value) is mir.Borrow and value.kind not in mir.FAKE_BORROWS:
                if value.place.projection and _may_be_unaligned(db, body, value.place):
                    db.emit(errors.unaligned_reference(statement.span))


def _may_be_unaligned(db: Db, body: mir.Body, place: mir.Place) -> bool:
    ty = body.locals[place.local].ty
    packs: list[int] = []
    for step in place.projection:
        if type(step) is mir.Deref:
            packs = []
        elif (pack := packing(db, ty)) is not None:
            packs.append(pack)
        ty = projected_type(ty, step)
    if not packs:
        return False
    if type(ty) is t.Ref or type(ty) is t.RawPtr:
        ty = t.USIZE  # whatever it points to
    try:
        is_static = not isinstance(unsized_tail(db, ty), t.Dynamic | t.Foreign)
        return not is_static or layout_of(db, ty).align > min(packs)
    except LayoutError:
        return True


def const_context(db: Db, definition: DefId) -> str | None:
    """What to call the definition, if its body may run at compile time."""
    if definition.kind in (DefKind.FN, DefKind.ASSOC_FN):
        return "a `const fn`" if hir_queries.item_as(db, definition, hir.FnItem).is_const else None
    if definition.kind in (DefKind.CLOSURE, DefKind.CTOR):
        return None
    return "a static" if definition.kind is DefKind.STATIC else "a constant"


def check_constness(db: Db, body: mir.Body) -> bool:
    """Gives whether the body is fit to be evaluated."""
    context = const_context(db, body.def_id)
    if context is None:
        return True
    mark = db.error_mark()
    checker = _ConstChecker(db, body, context)
    for index in cfg.reverse_postorder(body):
        block = body.blocks[index]
        if block.is_cleanup:
            continue
        for statement in block.statements:
            if type(statement) is mir.Assign:
                checker.check_rvalue(statement.value, statement.span)
        if type(block.terminator) is mir.Call:
            checker.check_call(block.terminator)
        elif type(block.terminator) is mir.InlineAsm:
            db.emit(errors.not_const(block.terminator.span, "inline assembly", context))
    checker.check_drops()
    if not db.failed_since(mark):
        checker.check_escaping_borrows()
    return not db.failed_since(mark)


class _ConstChecker:
    def __init__(self, db: Db, body: mir.Body, context: str) -> None:
        self.db = db
        self.body = body
        self.context = context
        self.qualifs = Qualifs(db, body)

    def check_rvalue(self, value: mir.Rvalue, span: Span) -> None:
        emit = self.db.emit
        if type(value) is mir.ThreadLocalRef:
            emit(errors.thread_local_in_const(span))
        elif type(value) is mir.Cast and value.kind is mir.CastKind.EXPOSE_PROVENANCE:
            emit(errors.pointer_to_integer(span))
        elif type(value) is mir.Aggregate and type(value.ty) is t.Coroutine:
            if not self._is_enabled("const_async_blocks", span):
                emit(errors.unstable_in_const(span, "an `async` block", self.context))
        elif type(value) is mir.BinaryOp:
            if type(operand_type(self.body, value.left)) in (t.RawPtr, t.FnPtr):
                emit(errors.pointer_comparison(span))

    def _is_enabled(self, feature: str, span: Span) -> bool:
        expansion = span.ctxt.expansion
        if expansion is not None and feature in expansion.allow_internal_unstable:
            return True
        return has_feature(self.db, self.body.def_id.crate, feature)

    def check_call(self, call: mir.Call) -> None:
        db, span, callee = self.db, call.span, operand_type(self.body, call.function)
        if type(callee) is not t.FnDef:
            db.emit(errors.pointer_call_in_const(span, self.context))
            return
        function = callee.def_id
        item = hir_queries.definition(db, function)
        if not isinstance(item, hir.FnItem):
            return  # a constructor
        is_trait_call = function.container.kind is DefKind.TRAIT
        if is_trait_call and not span.is_desugaring("for") and self._has_const_impl(callee):
            if not self._is_enabled("const_trait_impl", span):
                db.emit(errors.unstable_in_const(span, self._describe(callee, span), self.context))
        elif not item.is_const and not self._is_in_const_impl(function):
            db.emit(errors.not_const(span, self._describe(callee, span), self.context))
        elif depth := _PANICS_WITH_TEXT.get(hir_queries.lang_item_name(db, function) or ""):
            if not _is_text(operand_type(self.body, call.args[0]), depth):
                db.emit(errors.panic_needs_text(span))
        elif _has_const_conditions(item) and not self._is_enabled("const_trait_impl", span):
            what = f"calling `{function.name}`, which is `const` only for some types,"
            db.emit(errors.unstable_in_const(span, what, self.context))
        else:
            for entry in item.attrs.items("rustc_const_unstable"):
                if entry.name == "feature" and not item.attrs.has("unstable"):
                    if not self._is_enabled(str(entry.value), span):
                        db.emit(errors.not_stable_as_const(span, function.name, str(entry.value)))

    def _has_const_impl(self, callee: t.FnDef) -> bool:
        instance = resolve_instance(self.db, self.qualifs.env, callee.def_id, callee.args)
        return instance is not None and self._is_in_const_impl(instance.def_id)

    def _is_in_const_impl(self, function: DefId) -> bool:
        impl = function.container
        return (
            impl.kind is DefKind.IMPL and hir_queries.item_as(self.db, impl, hir.ImplItem).is_const
        )

    def _describe(self, callee: t.FnDef, span: Span) -> str:
        for name, construct in _DESUGARINGS.items():
            if span.is_desugaring(name):
                return construct
        function = callee.def_id
        if function.container.kind is DefKind.TRAIT:
            return f"calling `{function.container.name}::{function.name}` on `{callee.args[0]}`"
        return f"calling `{function.name}`, which is not a `const fn`,"

    def check_drops(self) -> None:
        body = self.body
        for index, state in enumerate(Flow(self.qualifs, Qualif.NEEDS_DROP).before_terminators()):
            block = body.blocks[index]
            end = block.terminator
            if block.is_cleanup or type(end) is not mir.Drop:
                continue
            place, span = end.place, end.span
            if not place.projection:
                if not state >> place.local & 1:
                    continue
                span = body.locals[place.local].span
            self.db.emit(
                errors.destructor_in_const(span, place_type(body, place), self.context, end.span)
            )

    def check_escaping_borrows(self) -> None:
        """A local whose storage never ends becomes a part of the constant, and must not change."""
        body = self.body
        if body.def_id.kind in (DefKind.FN, DefKind.ASSOC_FN):
            return
        statements = [each for block in body.blocks for each in block.statements]
        transient = {each.local for each in statements if type(each) is mir.StorageLive}
        item = hir_queries.definition(self.db, body.def_id)
        is_mutable_static = isinstance(item, hir.StaticItem) and item.mutable
        for statement in statements:
            if type(statement) is not mir.Assign:
                continue
            value, span = statement.value, statement.span
            if not isinstance(value, (mir.Borrow, mir.RawBorrow)):
                continue
            place = value.place
            if place.is_indirect or place.local in transient:
                continue
            if value.mutable if isinstance(value, mir.RawBorrow) else may_write(value):
                if not is_mutable_static:
                    self.db.emit(errors.escaping_mutable_borrow(span, self.context))
            elif self.qualifs.in_operand(Qualif.INTERIOR_MUTABLE, mir.Copy(place)):
                self.db.emit(errors.escaping_cell_borrow(span, self.context))


def _has_const_conditions(function: hir.FnItem) -> bool:
    predicates = [each for each in function.generics.predicates if type(each) is hir.BoundPredicate]
    bounds = [bound for predicate in predicates for bound in predicate.bounds]
    return any([type(bound) is hir.TraitBound and bound.is_maybe_const for bound in bounds])


def _is_text(ty: t.Ty, references: int) -> bool:
    for _ in range(references):
        if type(ty) is not t.Ref:
            return False
        ty = ty.pointee
    return ty is t.STR
