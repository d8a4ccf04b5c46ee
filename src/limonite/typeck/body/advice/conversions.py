"""The small edit that would give an expression the type that is expected of it."""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.operators import LitKind
from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.queries import adt_def, type_of
from limonite.typeck.body import callee
from limonite.typeck.body.advice import edits, library
from limonite.typeck.body.autoderef import Autoderef, builtin_pointee
from limonite.typeck.body.context import BodyContext

_NUMBERS = (t.Int, t.Float)


class _Mismatch(Struct, frozen=True):
    cx: BodyContext
    diagnostic: Diagnostic
    node: hir.Expr
    expected: t.Ty
    found: t.Ty

    def rewrite(self, text: str, template: str) -> bool:
        return edits.rewrite(self.diagnostic, text, self.node, template)

    def replace(self, text: str, replacement: str) -> bool:
        if (span := edits.written_span(self.node)) is not None:
            self.diagnostic.suggest(text, span, replacement)
        return span is not None

    def fits(self, ty: t.Ty) -> bool:
        return self.cx.infer.can_unify(ty, self.expected)


def suggest(
    cx: BodyContext, diagnostic: Diagnostic, node: hir.Expr, expected: t.Ty, found: t.Ty
) -> None:
    mismatch = _Mismatch(cx, diagnostic, node, expected, found)
    for rule in _RULES:
        if rule(mismatch):
            return


def _other_side(it: _Mismatch) -> bool:
    """In `x = 1` and `x > 1`, it is more likely the reference `x` that lacks a `*`."""
    if type(it.expected) is not t.Ref or not it.cx.infer.can_unify(it.expected.pointee, it.found):
        return False
    parent = edits.parent_of(it.cx, it.node)
    if type(parent) is hir.Assign and it.expected.mutable:
        return edits.rewrite(it.diagnostic, "assign to what it refers to", parent.target, "*{}")
    if (
        type(parent) is hir.Binary
        and it.cx.infer.resolve(it.cx.types[parent.left.id]) is it.expected
    ):
        return edits.rewrite(it.diagnostic, "dereference the left side", parent.left, "*{}")
    return False


def _literal(it: _Mismatch) -> bool:
    if type(it.node) is not hir.Lit:
        return False
    literal, text = it.node.literal, it.node.span.snippet()
    if literal.kind is LitKind.STR and it.expected is t.CHAR and len(str(literal.value)) == 1:
        return it.replace("a `char` has single quotes", f"'{text[1:-1]}'")
    if literal.kind is LitKind.CHAR and it.expected is library.STRING_SLICE:
        return it.replace("a string has double quotes", f'"{text[1:-1]}"')
    if literal.kind is LitKind.CHAR and it.expected is t.U8:
        return it.rewrite("write it as a byte", "b{}")
    if type(it.expected) is t.Float and text.isdecimal():
        return it.rewrite("write it as a float", "{}.0")
    if literal.suffix and type(it.expected) is type(it.found):
        return it.replace("change its suffix", text.removesuffix(literal.suffix) + str(it.expected))
    return False


def _derefs_to(it: _Mismatch, ty: t.Ty, target: t.Ty) -> bool:
    infer = it.cx.infer
    mark = infer.snapshot()
    chain = Autoderef(it.cx, ty, it.node.span)
    while not (reached := infer.can_unify(chain.ty, target)) and chain.advance():
        pass
    infer.rollback(mark)
    return reached or (type(ty) is t.Array and infer.can_unify(t.Slice(ty.element), target))


def _pointer(it: _Mismatch) -> bool:
    node, expected, found = it.node, it.expected, it.found
    if type(expected) is t.Ref:
        if type(node) is hir.AddrOf and type(found) is t.Ref and expected.mutable > found.mutable:
            return it.replace("borrow it mutably", f"&mut {node.operand.span.snippet()}")
        if type(found) is not t.Ref and _derefs_to(it, found, expected.pointee):
            return it.rewrite("borrow it", "&mut {}" if expected.mutable else "&{}")
    pointee = builtin_pointee(it.cx.db, found, False)
    if pointee is None or not it.fits(pointee):
        return False
    if type(node) is hir.AddrOf:
        return it.replace("remove the borrow", node.operand.span.snippet())
    if type(found) is not t.Ref or it.cx.is_copy(pointee):
        return it.rewrite("dereference it", "*{}")
    is_clone = library.has_trait_item(it.cx, pointee, "clone", node.span)
    return is_clone and it.rewrite("clone it", "{}.clone()")


def _number(it: _Mismatch) -> bool:
    expected, found = it.expected, it.found
    if expected is t.BOOL and type(found) in (t.Int, t.IntVar):
        return it.rewrite("compare it", "{} != 0")
    if type(expected) not in _NUMBERS or type(found) not in _NUMBERS:
        return False
    conversions = library.traits_declaring(it.cx, "from", it.node.span)
    if any(
        library.may_implement(it.cx, expected, trait, found)
        for trait in conversions
        if library.known_name(it.cx, trait) == "From"
    ):
        return it.rewrite("convert it", f"{expected}::from({{}})")
    if type(expected) is t.Int and type(found) is t.Int and it.cx.crate.edition >= 2021:
        text = "convert it, and panic if it does not fit"
        return it.rewrite(text, f"{expected}::try_from({{}}).unwrap()")
    return it.rewrite("convert it; `as` loses what does not fit", f"({{}} as {expected})")


def _call(it: _Mismatch) -> bool:
    found = it.found
    if type(found) is t.FnDef:
        signature = subst(callee.erased_signature(it.cx.db, found.def_id), found.args)
        count = len(signature.inputs)
    elif type(found) is t.Closure and isinstance(found.signature_ty, t.FnPtr):
        signature = found.signature_ty.signature.value
        count = len(signature.inputs[0].args)
    else:
        return False
    return it.fits(signature.output) and it.rewrite(
        "call it", f"{{}}({', '.join(['todo!()'] * count)})"
    )


def _unwrap(it: _Mismatch) -> bool:
    inner = library.unwrapping(it.cx, it.found)
    return inner is not None and it.fits(inner[0]) and it.rewrite(inner[1], inner[2])


def _within_option(it: _Mismatch) -> bool:
    cx, holder = it.cx, library.peel(it.found)
    if {library.known_name(cx, holder), library.known_name(cx, it.expected)} != {"Option"}:
        return False
    given, wanted = holder.args[0], it.expected.args[0]
    if type(wanted) is t.Ref and isinstance(given, t.Ty):
        if cx.infer.can_unify(given, wanted.pointee):
            return it.rewrite(
                "borrow what it holds", "{}.as_mut()" if wanted.mutable else "{}.as_ref()"
            )
        if _derefs_to(it, given, wanted.pointee):
            return it.rewrite("borrow what it holds", "{}.as_deref()")
    if type(given) is t.Ref and cx.infer.can_unify(given.pointee, wanted):
        method = "copied" if cx.is_copy(given.pointee) else "cloned"
        return it.rewrite("copy what it refers to", f"{{}}.{method}()")
    return False


def _wrap(it: _Mismatch) -> bool:
    db, expected = it.cx.db, it.expected
    if type(expected) is not t.Adt:
        return False
    adt = adt_def(db, expected.def_id)
    if adt.is_box and (
        it.cx.infer.can_unify(expected.args[0], it.found) or type(expected.args[0]) is t.Dynamic
    ):
        return it.rewrite("put it in a box", "Box::new({})")
    for variant in adt.variants:
        if variant.is_tuple and len(variant.fields) == 1:
            field = variant.fields[0].def_id
            held = subst(erase_regions(type_of(db, field)), expected.args)
            if it.cx.infer.can_unify(held, it.found) and it.cx.can_see(field, it.node.span):
                name = variant.name
                if adt.is_enum and library.known_name(it.cx, expected) not in ("Option", "Result"):
                    name = f"{adt.def_id.name}::{name}"
                return it.rewrite(f"wrap it in `{name}`", f"{name}({{}})")
    return False


def _collection(it: _Mismatch) -> bool:
    cx, span = it.cx, it.node.span
    wanted = library.known_name(cx, it.expected)
    if type(it.expected) is not t.Adt or type(it.found) is t.TyVar:
        return False
    if wanted == "String" and library.has_trait_item(cx, it.found, "to_string", span):
        return it.rewrite("make a `String` of it", "{}.to_string()")
    sequence = library.peel(it.found)
    if wanted == "Vec" and isinstance(sequence, t.Array | t.Slice):
        is_same = cx.infer.can_unify(sequence.element, it.expected.args[0])
        return is_same and it.rewrite("copy it into a `Vec`", "{}.to_vec()")
    if wanted not in ("Option", "Result") and library.has_trait_item(cx, it.found, "collect", span):
        is_collection = library.has_trait_item(cx, it.expected, "from_iter", span)
        return is_collection and it.rewrite("collect its items", "{}.collect()")
    return False


_RULES = (
    _other_side,
    _literal,
    _pointer,
    _number,
    _call,
    _unwrap,
    _within_option,
    _wrap,
    _collection,
)
