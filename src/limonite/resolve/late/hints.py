"""Guesses at what a name that does not resolve was meant to be.

Invariant: these only add to a diagnostic that is already decided, and run only once there is one.
"""

from __future__ import annotations

import re

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.resolve.api import Namespace
from limonite.resolve.late.meaning import PrimTy, Res
from limonite.resolve.late.scopes import LIFETIMES, Rib, Scopes
from limonite.syntax import ast

_TYPES = (DefKind.STRUCT, DefKind.ENUM, DefKind.TYPE_ALIAS, DefKind.TRAIT, DefKind.MOD)
# Other languages' names, and what Rust has instead.
_FOREIGN_TYPES = {
    "Boolean": "bool", "Integer": "i32", "boolean": "bool", "byte": "u8", "double": "f64",
    "float": "f32", "int": "i32", "long": "i64", "short": "i16", "size_t": "usize", "uint": "u32",
    "void": "()",
}  # fmt: skip
_FOREIGN_VALUES = {"False": "false", "NULL": "None", "True": "true", "nil": "None", "null": "None"}
_ASSIGNMENT = re.compile(r"\s*=[^=>]")


def for_missing_name(scopes: Scopes, ident: Ident, namespace: Namespace, error: Diagnostic) -> bool:
    """For a lone name. Gives whether the guess is good enough to offer no other."""
    name, span = ident.name, ident.span
    prefix = scopes.member_prefix(name, namespace) if scopes.member_prefix else None
    if prefix is not None:
        error.suggest(f"there is a `{prefix}{name}`", span.start(), prefix)
    elif meant := (_FOREIGN_TYPES if namespace is Namespace.TYPE else _FOREIGN_VALUES).get(name):
        error.suggest(f"Rust has `{meant}` for this", span, meant)
    elif namespace is Namespace.TYPE:
        if len(name) == 1 and name.isupper() and (declaration := _declaration(scopes, name)):
            error.suggest_all("if it is a type parameter, declare it", [declaration])
        return False
    elif name in ("this", "my") and _is_in_scope(scopes, namespace, "self"):
        error.suggest("the receiver of a method is `self`", span, "self")
    elif (bound := scopes.variables_seen.get(name)) is None:
        if _starts_assignment(span):
            error.suggest("a new variable is declared with `let`", span.start(), "let ")
        return False
    elif _is_in_scope(scopes, namespace, name):
        error.help(
            f"this `{name}` is on the other side of a macro, whose variables are its own", bound
        )
    else:
        error.help(f"there is a `{name}` in an inner scope, which has ended", bound)
    return True


def _starts_assignment(span: Span) -> bool:
    text = span.file.text
    starts_statement = text[max(0, span.lo - 200) : span.lo].rstrip().endswith((";", "{", "}"))
    return starts_statement and _ASSIGNMENT.match(text, span.hi) is not None


def _item_rib(scopes: Scopes) -> Rib | None:
    return next((rib for rib in reversed(scopes.ribs) if rib.item is not None), None)


def _declaration(scopes: Scopes, name: str) -> tuple[Span, str] | None:
    """The edit that makes `name` a generic parameter of the innermost item."""
    rib = _item_rib(scopes)
    generics: ast.Generics | None = getattr(rib and rib.item, "generics", None)
    if generics is None:
        return None
    if not generics.params:
        return generics.span, f"<{name}>"
    if name.startswith("'"):
        return generics.params[0].span.start(), f"{name}, "
    return generics.params[-1].span.end(), f", {name}"


def for_undeclared_lifetime(scopes: Scopes, ident: Ident, error: Diagnostic) -> Diagnostic:
    with_similar_name(scopes, ident, LIFETIMES, error)
    if declaration := _declaration(scopes, ident.name):
        error.suggest_all("declare it among the generic parameters", [declaration])
    return error


def for_missing_lifetime(scopes: Scopes, span: Span, error: Diagnostic) -> Diagnostic:
    """Names this lifetime, and with it those that the function's parameters leave unnamed."""
    rib = _item_rib(scopes)
    if rib is None or span.snippet() not in ("&", "'_"):
        return error
    known = names_in_ribs(scopes, LIFETIMES)
    is_function = isinstance(rib.item, ast.Fn)
    edits = []
    if is_function and not rib.elided and not known:
        name = "'static"
    elif known:
        name = known[-1]
    else:
        name = "'a"
        if (declaration := _declaration(scopes, name)) is None:
            return error
        edits.append(declaration)
    for place in [span, *[each for _, each in rib.elided if is_function]]:
        if place.snippet() in ("&", "'_"):
            edits.append((place, f"&{name} " if place.snippet() == "&" else name))
    return error.suggest_all(f"it could be `{name}`", edits)


def for_missing_self(scopes: Scopes, error: Diagnostic) -> Diagnostic:
    rib = _item_rib(scopes)
    if rib is None or not isinstance(rib.item, ast.Fn):
        return error
    function = rib.item
    if function.sig.has_self:
        return error.note("a macro cannot name its caller's `self`; pass it as an argument")
    error.label(function.ident.span, "this function has none")
    header = function.sig.span
    opener = header.file.text.find("(", function.generics.span.hi, header.hi)
    if scopes.member_prefix is not None and opener >= 0:
        place = Span(header.file, opener + 1, opener + 1, header.ctxt)
        error.suggest("make it a method", place, "&self, " if function.sig.params else "&self")
    return error


def _is_in_scope(scopes: Scopes, namespace: int, name: str) -> bool:
    return name in names_in_ribs(scopes, namespace)


def names_in_ribs(scopes: Scopes, namespace: int) -> list[str]:
    """Whatever their hygiene."""
    return [name for rib in scopes.ribs for space, name, _ in rib.names if space == namespace]


def for_wrong_kind(res: Res, wanted: Namespace, span: Span, error: Diagnostic) -> Diagnostic:
    kind = res.kind if isinstance(res, DefId) else None
    following = span.file.text[span.hi : span.hi + 1]
    if kind is DefKind.MACRO:
        return error.suggest("a macro is called with `!`", span.end(), "!")
    if wanted is Namespace.VALUE:
        if following == "." and (kind in _TYPES or isinstance(res, PrimTy)):
            dot = Span(span.file, span.hi, span.hi + 1, span.ctxt)
            return error.suggest("its items are reached with `::`", dot, "::")
        if kind is DefKind.STRUCT or kind is DefKind.VARIANT:
            return error.help(f"its fields have names, so write `{span.snippet()} {{ .. }}`")
        if kind is DefKind.ENUM:
            return error.help(f"name one of its variants: `{span.snippet()}::..`")
        if kind is DefKind.CTOR:
            return error.help("write it as it is declared: `(..)` follows only a tuple's name")
    elif isinstance(res, DefId) and kind is DefKind.VARIANT:
        return error.help(f"a variant is not a type; its enum is `{res.container.name}`")
    return error


def with_similar_name(
    scopes: Scopes, ident: Ident, namespace: int, error: Diagnostic
) -> Diagnostic:
    """For a lifetime or a label."""
    from difflib import get_close_matches  # slow to import, and needed only for errors

    known = [name for name in names_in_ribs(scopes, namespace) if name != ident.name]
    for name in get_close_matches(ident.name, known, n=1):
        error.suggest(f"there is a similar name, `{name}`", ident.span, name)
    return error
