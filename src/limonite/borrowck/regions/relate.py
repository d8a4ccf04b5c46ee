"""Subtyping between types that differ only in their regions.

Invariant: type checking has made the two sides agree, but where one is an opaque type that the body
defines. Any other difference is left unproved, and so is an error.
"""

from __future__ import annotations

from typing import Any

from limonite.borrowck.regions import goals, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.traits.outlives import is_opaque
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.generics import Variance
from limonite.ty.predicates import Subtype
from limonite.ty.queries import opaque_hidden_type, variances_of
from limonite.ty.regions import Region
from limonite.ty.term import HAS_BOUND_VARS, HAS_ERROR, HAS_OPAQUE, HAS_REGION, Binder, Term

_CO, _CONTRA, _INVARIANT = Variance.COVARIANT, Variance.CONTRAVARIANT, Variance.INVARIANT
_RELEVANT = HAS_REGION | HAS_BOUND_VARS | HAS_OPAQUE
_COVARIANT_SORTS = frozenset({t.Tuple, t.Slice, t.Array, t.FnPtr, t.PatternType, t.Dynamic})


def subtype(cx: Constraints, sub: Term, sup: Term) -> None:
    if sub is not sup:
        _relate(cx, sub, sup, False)


def equate(cx: Constraints, a: Term, b: Term) -> None:
    if a is not b:
        _relate(cx, a, b, True)


def relate(cx: Constraints, a: Term, b: Term, variance: Variance) -> None:
    if variance is _CONTRA:
        subtype(cx, b, a)
    elif variance is not Variance.BIVARIANT and a is not b:
        _relate(cx, a, b, variance is _INVARIANT)


def _relate(cx: Constraints, a: Term, b: Term, invariant: bool) -> None:
    if a is b or not (a.flags | b.flags) & _RELEVANT:
        return
    if isinstance(a, Region):
        assert isinstance(b, Region)
        cx.require_region(a, b)
        if invariant:
            cx.require_region(b, a)
    elif isinstance(a, Binder) and isinstance(b, Binder):
        _relate_binders(cx, a, b, invariant)
    elif type(a) is not type(b) or a.head != b.head or len(a.args) != len(b.args):
        _define_opaque(cx, a, b, invariant)
    elif type(a) is t.Ref:
        _relate(cx, a.args[0], b.args[0], invariant)
        _relate(cx, a.args[1], b.args[1], invariant or a.mutable)
    else:
        for variance, left, right in zip(_variances(cx, a, invariant), a.args, b.args):
            relate(cx, left, right, variance)


def _variances(cx: Constraints, term: Term, invariant: bool) -> tuple[Variance, ...]:
    count = len(term.args)
    if (type(term) in (t.Adt, t.FnDef) and not invariant) or is_opaque(term):
        return variances_of(cx.db, term.head)
    if invariant:
        return (_INVARIANT,) * count
    if type(term) in _COVARIANT_SORTS or (type(term) is t.RawPtr and not term.mutable):
        return (_CO,) * count
    if type(term) is t.FnSig:
        return (*[_CONTRA] * (count - 1), _CO)
    return (_INVARIANT,) * count


def _relate_binders(cx: Constraints, a: Binder[Any], b: Binder[Any], invariant: bool) -> None:
    if not (a.count or b.count) or terms.erased(a) is terms.erased(b):
        _relate(cx, a.value, b.value, invariant)  # the bound regions stand in the same places
        return
    for general, specific in ((b, a), (a, b))[: 1 + invariant]:
        outer = cx.universe
        for_all = instantiate(general, cx.enter_forall(general.count))
        for_some = instantiate(specific, [cx.new_region() for _ in range(specific.count)])
        _relate(cx, goals.normalize(cx, for_some), goals.normalize(cx, for_all), invariant)
        cx.universe = outer


def _define_opaque(cx: Constraints, a: Term, b: Term, invariant: bool) -> None:
    for opaque, other in ((b, a), (a, b)):
        if type(opaque) is t.Opaque and opaque.def_id in cx.defining and not other.escape:
            hidden = next((ty for used, ty, _ in cx.opaque_uses if used is opaque), None)
            if hidden is None:
                universe, cx.universe = cx.universe, 0  # it is one type for all regions
                hidden = cx.fresh(terms.erased(other))
                cx.universe = universe
                cx.opaque_uses.append((opaque, hidden, cx.reason))
            _relate(cx, *((other, hidden) if other is a else (hidden, other)), invariant)
            return
    if not (a.flags | b.flags) & HAS_ERROR:
        cx.unproved.append((Subtype(a, b), cx.reason))


def reveal(cx: Constraints, ty: t.Ty) -> t.Ty:
    """The hidden type, for an opaque type that the body takes apart, and so defines."""
    if type(ty) is not t.Opaque or ty.def_id not in cx.defining:
        return ty
    hidden = goals.normalize(cx, cx.fresh(subst(opaque_hidden_type(cx.db, ty.def_id), ty.args)))
    equate(cx, ty, hidden)
    return hidden
