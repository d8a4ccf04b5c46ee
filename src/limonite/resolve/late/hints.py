"""Guesses at what a name that does not resolve was meant to be.

Invariant: these only add to a diagnostic that is already decided, and run only once there is one.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.resolve.api import Namespace
from limonite.resolve.late.meaning import PrimTy, Res
from limonite.resolve.late.scopes import Scopes

_TYPES = (DefKind.STRUCT, DefKind.ENUM, DefKind.TYPE_ALIAS, DefKind.TRAIT, DefKind.MOD)


def for_missing_name(scopes: Scopes, ident: Ident, namespace: Namespace, error: Diagnostic) -> bool:
    """For a lone name. Gives whether the guess is good enough to offer no other."""
    name, span = ident.name, ident.span
    prefix = scopes.member_prefix(name, namespace) if scopes.member_prefix else None
    if prefix is not None:
        error.suggest(f"there is a `{prefix}{name}`", span.start(), prefix)
    elif namespace is Namespace.TYPE:
        if len(name) == 1 and name.isupper():
            error.help(f"if it is a type parameter, declare it: `<{name}>`")
        return False
    elif name in ("this", "my") and _is_in_scope(scopes, namespace, "self"):
        error.suggest("the receiver of a method is `self`", span, "self")
    elif (bound := scopes.variables_seen.get(name)) is None:
        return False
    elif _is_in_scope(scopes, namespace, name):
        error.help(
            f"this `{name}` is on the other side of a macro, whose variables are its own", bound
        )
    else:
        error.help(f"there is a `{name}` in an inner scope, which has ended", bound)
    return True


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
