"""What a lifetime means: by name, or by the elision rule of its position.

Invariant: every lifetime gets a meaning here; `LifetimeKind.ERROR` follows a reported error.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Ident, Span
from limonite.resolve.late import errors, hints
from limonite.resolve.late.meaning import LifetimeKind, LifetimeRes
from limonite.resolve.late.scopes import LIFETIMES, Rib, Scopes, lookup


class Spelling(IntEnum):
    """How an elided lifetime appears."""

    AMPERSAND = 0
    UNDERSCORE = 1
    HIDDEN = 2  # `Iter<T>` for `Iter<'a, T>`


class Fixed(Struct, frozen=True):
    """Every elided lifetime means `res`: in bodies, constants' types and most return types."""

    res: LifetimeRes


class Fresh(Struct, frozen=True):
    """Each elided lifetime is a new parameter of `binder`: in parameters and impl headers."""

    binder: Rib
    allows_hidden: bool = True
    is_unstable: bool = False  # inside `impl Trait` in the parameters of a function


class Refused(StrEnum):
    """No lifetime may be elided. Each value says why."""

    IN_BOUND = "bounds must name their lifetimes"
    IN_DEFINITION = "outside a function's signature, a borrow must say how long it lasts"
    IN_ASSOCIATED_TYPE = "use a lifetime of the impl, or one that the associated type declares"
    NO_SOURCE = "no parameter has a lifetime for the result to borrow from"
    SEVERAL_SOURCES = "the parameters have several lifetimes: name the one that the result borrows"


Elision = Fixed | Fresh | Refused

INFERRED = Fixed(LifetimeKind.INFER)
STATIC = Fixed(LifetimeKind.STATIC)
MISSING = Refused.IN_DEFINITION
FORBIDDEN = Refused.IN_BOUND


def resolve_named(scopes: Scopes, name: str, span: Span) -> LifetimeRes:
    if name == "'static":
        return LifetimeKind.STATIC
    ident = Ident(name, span)
    res = lookup(scopes, ident, LIFETIMES)
    if res is None:
        undeclared = errors.undeclared_lifetime(span, name)
        scopes.emit(hints.for_undeclared_lifetime(scopes, ident, undeclared))
    return res if isinstance(res, DefId) else LifetimeKind.ERROR


def refuse(scopes: Scopes, elision: Elision, spelling: Spelling, span: Span) -> LifetimeRes:
    if not isinstance(elision, Refused):
        scopes.emit(errors.hidden_lifetime_not_allowed(span))
    elif elision is Refused.IN_ASSOCIATED_TYPE and spelling is Spelling.AMPERSAND:
        scopes.emit(errors.missing_lifetime(span, elision, code=None))
    elif elision in (FORBIDDEN, Refused.IN_ASSOCIATED_TYPE) and spelling is not Spelling.HIDDEN:
        scopes.emit(errors.elided_lifetime_not_allowed(span, spelling is Spelling.AMPERSAND))
    else:
        missing = errors.missing_lifetime(span, elision)
        scopes.emit(hints.for_missing_lifetime(scopes, span, missing))
    return LifetimeKind.ERROR


def output_elision(of_self: set[LifetimeRes], of_others: list[set[LifetimeRes]]) -> Elision:
    """The rule for a return type, from the lifetimes of `&Self` and of each other parameter."""
    sources = [of_self] if of_self else [each for each in of_others if each]
    if len(sources) == 1 and len(sources[0]) == 1:
        (only,) = sources[0]
        return Fixed(only)
    return Refused.SEVERAL_SOURCES if sources else Refused.NO_SOURCE
