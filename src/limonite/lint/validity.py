"""Values that their types do not allow: zeroed references, and text that is not UTF-8.

Invariant: a type that depends on a parameter is taken to allow anything.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.thir.inhabited import is_uninhabited
from limonite.ty import types as t
from limonite.ty.queries import adt_def, field_types
from limonite.ty.term import HAS_TY_PARAM

# Whether each makes zeroes, rather than uninitialised memory.
_MAKERS = {"mem_zeroed": True, "mem_uninitialized": False}
_WRAPPED_MAKERS = {"maybe_uninit_zeroed": True, "maybe_uninit_uninit": False}
_DECODERS = {
    f"{owner}_from_utf8{check}{access}": f"invalid_from_utf8{check}"
    for owner in ("str", "str_inherent")
    for check in ("", "_unchecked")
    for access in ("", "_mut")
}


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        for call, name, args in cx.library_calls(body):
            if name in _MAKERS:
                _check_value(cx, body, call, _MAKERS[name])
            elif name == "assume_init" and type(call) is hir.MethodCall:
                if (maker := cx.diagnostic_name(body.callee(args[0]))) in _WRAPPED_MAKERS:
                    _check_value(cx, body, call, _WRAPPED_MAKERS[maker])
            elif name == "transmute" and _integer(args[0]) == 0:
                _check_value(cx, body, call, True)
            elif name in _DECODERS:
                _check_text(cx, body, call, args[0], _DECODERS[name])


def _integer(value: hir.Expr) -> int | None:
    if type(value) is hir.Lit and type(value.literal.value) is int:
        return value.literal.value
    return None


def _check_value(cx: LintContext, body: TypedBody, call: hir.Expr, is_zeroed: bool) -> None:
    ty = body.type_of(call)
    if (part := _invalid_part(body, ty, is_zeroed)) is not None:
        state = "all zeroes" if is_zeroed else "uninitialised"
        message = f"a `{ty}` cannot be {state}"
        found = warning("invalid_value", call.span, message, "this is undefined behaviour")
        if part is not ty:
            found.note(f"it holds a `{part}`")
        cx.emit(found.help("keep it in a `MaybeUninit` until it has a valid value"))


def _invalid_part(body: TypedBody, ty: t.Ty, is_zeroed: bool) -> t.Ty | None:
    match ty:
        case t.Ref() | t.FnPtr() | t.Never() | t.RawPtr(pointee=t.Dynamic()):
            return ty
        case t.Bool() | t.Char() | t.Int() | t.Float() | t.RawPtr():
            return None if is_zeroed else ty
        case t.PatternType():
            starts = [t.known_length(start) for start in ty.bounds[::2]]
            is_signed = type(ty.base) is t.Int and ty.base.signed
            return ty if not is_zeroed or (all(starts) and not is_signed) else None
        case t.Array() if t.known_length(ty.length):
            return _invalid_part(body, ty.element, is_zeroed)
        case t.Tuple():
            return _first_invalid(body, ty.elements, is_zeroed)
        case t.Adt():
            return _invalid_in_adt(body, ty, is_zeroed)
    return None


def _first_invalid(body: TypedBody, parts: tuple[t.Ty, ...], is_zeroed: bool) -> t.Ty | None:
    return next(filter(None, [_invalid_part(body, part, is_zeroed) for part in parts]), None)


def _invalid_in_adt(body: TypedBody, ty: t.Adt, is_zeroed: bool) -> t.Ty | None:
    db, adt = body.db, adt_def(body.db, ty.def_id)
    if adt.is_union:
        return None
    start, end = adt.valid_range
    if adt.is_box or not adt.variants or (start and (end is None or start <= end)):
        return ty
    variants = [field_types(db, body.env, ty, variant.index) for variant in adt.variants]
    if len(variants) == 1:
        return _first_invalid(body, variants[0], is_zeroed)
    # With two variants that surely have values, there is a tag to initialise.
    possible = [all([_is_inhabited(body, field) for field in fields]) for fields in variants]
    return ty if not is_zeroed and sum(possible) > 1 else None


def _is_inhabited(body: TypedBody, ty: t.Ty) -> bool:
    return not ty.flags & HAS_TY_PARAM and not is_uninhabited(body.db, body.env, ty, body.owner)


def _check_text(
    cx: LintContext, body: TypedBody, call: hir.Expr, source: hir.Expr, lint: str
) -> None:
    source = body.initialiser(source)
    while type(source) is hir.AddrOf:
        source = body.initialiser(source.operand)
    try:
        _literal_bytes(source).decode()
    except UnicodeDecodeError as fault:
        outcome = "always fails" if lint == "invalid_from_utf8" else "is undefined behaviour"
        found = warning(lint, call.span, f"these bytes are not UTF-8, so this call {outcome}")
        cx.emit(found.label(source.span, f"valid only up to byte {fault.start}"))


def _literal_bytes(value: hir.Expr) -> bytes:
    """Empty unless all of them are written out."""
    if type(value) is hir.Lit and isinstance(value.literal.value, bytes):
        return value.literal.value
    numbers = [_integer(each) for each in value.elements] if type(value) is hir.Array else []
    known = [number & 0xFF for number in numbers if number is not None]
    return bytes(known) if len(known) == len(numbers) else b""
