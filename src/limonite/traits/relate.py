"""Unification and subtyping.

Invariant: both sides are normalised, so relating is structural. A failure may leave variables
bound; `InferCtx.unify` and `InferCtx.sub` roll those back.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from limonite.traits.constraints import Constraint
from limonite.traits.outlives import captured_args
from limonite.ty.fold import anonymize, instantiate, replace
from limonite.ty.generics import Variance
from limonite.ty.queries import variances_of
from limonite.ty.regions import ERASED, InferRegion, PlaceholderRegion, Region
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_ERROR,
    HAS_INFER,
    HAS_PROJECTION,
    HAS_REGION_PLACEHOLDER,
    Binder,
    Term,
)
from limonite.ty.types import (
    UNIT,
    Adt,
    Array,
    ConstVar,
    Dynamic,
    Float,
    FloatVar,
    FnPtr,
    FnSig,
    Int,
    IntVar,
    Opaque,
    Projection,
    RawPtr,
    Ref,
    Slice,
    Tuple,
    TyVar,
)

if TYPE_CHECKING:
    from limonite.traits.infer import InferCtx

_HIGHER_RANKED = HAS_BOUND_VARS | HAS_REGION_PLACEHOLDER


def equate(infer: InferCtx, a: Term, b: Term) -> bool:
    values = infer.values
    while a.flags & HAS_INFER and not a.args and (value := values[a.head]) is not None:
        a = value
    while b.flags & HAS_INFER and not b.args and (value := values[b.head]) is not None:
        b = value
    if a is b:
        return True
    sort = type(a)
    if sort is type(b) and a.head == b.head and sort is not Binder:
        if len(a.args) != len(b.args):
            return False
        pairs = zip(a.args, b.args)
        if sort.own_flags & HAS_ALIAS:
            if infer.search.coherence and sort is Projection:
                return True  # equal values need no equal arguments
            if infer.keeps_regions:
                pairs = zip(captured_args(infer.db, a), captured_args(infer.db, b))
        for left, right in pairs:
            if left is not right and not equate(infer, left, right):
                return False
        return True
    return _equate_different(infer, a, b)


def _equate_different(infer: InferCtx, a: Term, b: Term) -> bool:
    sort_a, sort_b = type(a), type(b)
    if sort_a is TyVar or sort_a is ConstVar:
        # The older of two variables stays unbound, so a goal's own variables outlive new ones.
        return bind(infer, b, a) if sort_b is sort_a and a.head < b.head else bind(infer, a, b)
    if sort_b is TyVar or sort_b is ConstVar:
        return bind(infer, b, a)
    if sort_a is sort_b and (sort_a is IntVar or sort_a is FloatVar):
        return bind(infer, b, a) if a.head < b.head else bind(infer, a, b)
    if (sort_a is IntVar and sort_b is Int) or (sort_a is FloatVar and sort_b is Float):
        return bind(infer, a, b)
    if (sort_b is IntVar and sort_a is Int) or (sort_b is FloatVar and sort_a is Float):
        return bind(infer, b, a)
    if isinstance(a, Region) and isinstance(b, Region):
        _equate_regions(infer, a, b)
        return True
    if isinstance(a, Binder) and isinstance(b, Binder):
        return _equate_binders(infer, a, b)
    if (a.flags & HAS_ERROR and not a.args) or (b.flags & HAS_ERROR and not b.args):
        return True
    if infer.search.coherence and (sort_a is Projection or sort_b is Projection):
        return True  # under a binder it could not be normalised, and may yet be anything
    if type(a) is Opaque and a.def_id in infer.defining:
        return infer.define_opaque(a, b)
    if type(b) is Opaque and b.def_id in infer.defining:
        return infer.define_opaque(b, a)
    return False


def bind(infer: InferCtx, variable: Term, value: Term) -> bool:
    """`variable` is unbound. Fails if the value contains it."""
    if value.flags & HAS_INFER and value.args:
        value = infer.resolve(value)
        if _occurs(variable, value):
            return infer.search.coherence and not _occurs(variable, _without_aliases(value))
    if infer.universe != infer.base_universe or infer.keeps_regions:
        value = _confine(infer, value, infer.universe_of(variable))
    infer.values[variable.head] = value
    infer.trail.append(variable.head)
    return True


def _occurs(variable: Term, term: Term) -> bool:
    for arg in term.args:
        if arg is variable or (arg.flags & HAS_INFER and arg.args and _occurs(variable, arg)):
            return True
    return False


def _without_aliases(term: Term) -> Term:
    return replace(term, HAS_PROJECTION, lambda part: UNIT if type(part) is Projection else None)


def _confine(infer: InferCtx, term: Term, universe: int) -> Term:
    """`term` with nothing that a variable of `universe` cannot name."""
    if not term.flags & (HAS_INFER | HAS_REGION_PLACEHOLDER):
        return term
    if term.args:
        return term.with_args(tuple([_confine(infer, arg, universe) for arg in term.args]))
    if infer.universe_of(term) <= universe:
        return term
    if type(term) is PlaceholderRegion:
        infer.note_leak()
        if not infer.keeps_regions:
            return ERASED
        outside = infer.new_variable(InferRegion)
        infer.universes[outside.index] = universe
        infer.constrain(Constraint(term, outside, is_equality=True))
        return outside
    infer.universes[term.head] = universe
    if type(term) is InferRegion and not universe and not infer.keeps_regions:
        bind(infer, term, ERASED)
        return ERASED
    return term


def _equate_regions(infer: InferCtx, a: Region, b: Region) -> None:
    if type(a) is InferRegion and not (type(b) is InferRegion and a.index < b.index):
        bind(infer, a, b)
    elif type(b) is InferRegion:
        bind(infer, b, a)
    else:
        if type(a) is PlaceholderRegion or type(b) is PlaceholderRegion:
            infer.note_leak()
        if infer.keeps_regions:
            infer.constrain(Constraint(a, b, is_equality=True))


def _equate_binders(infer: InferCtx, a: Binder[Any], b: Binder[Any]) -> bool:
    if not a.count and not b.count:
        return equate(infer, a.value, b.value)
    a, b = anonymize(a), anonymize(b)
    if a.count != b.count:
        infer.note_leak()
    # Anonymous binders that are equal name their regions alike, so both get one set.
    regions = infer.open_universe(max(a.count, b.count))
    equal = equate(infer, instantiate(a, regions), instantiate(b, regions))
    infer.leave_forall()
    return equal


def subtype(infer: InferCtx, sub: Term, sup: Term) -> bool:
    sub, sup = infer.shallow(sub), infer.shallow(sup)
    if sub is sup:
        return True
    if not (sub.flags | sup.flags) & _HIGHER_RANKED:
        return equate(infer, sub, sup)  # with regions erased, only binders tell the two apart
    if isinstance(sub, Region) and isinstance(sup, Region):
        if type(sub) is PlaceholderRegion and type(sup) is not InferRegion:
            infer.note_leak()
        return True
    if isinstance(sub, Binder) and isinstance(sup, Binder):
        general = infer.enter_forall(sup)
        related = subtype(infer, infer.instantiate(sub), general)
        infer.leave_forall()
        return related
    if type(sub) is not type(sup) or sub.head != sup.head or len(sub.args) != len(sup.args):
        return equate(infer, sub, sup)
    for variance, left, right in zip(_variances(infer, sub), sub.args, sup.args):
        if not relate(infer, left, right, variance):
            return False
    return True


def relate(infer: InferCtx, a: Term, b: Term, variance: Variance) -> bool:
    if variance is Variance.COVARIANT:
        return subtype(infer, a, b)
    if variance is Variance.CONTRAVARIANT:
        return subtype(infer, b, a)
    if variance is Variance.BIVARIANT and isinstance(a, Region):
        return True
    return equate(infer, a, b)


def _variances(infer: InferCtx, term: Term) -> tuple[Variance, ...]:
    """Of each argument. A longer region counts as a subtype of a shorter one."""
    co, invariant = Variance.COVARIANT, Variance.INVARIANT
    match term:
        case Adt() | Opaque():
            return variances_of(infer.db, term.def_id)
        case Ref():
            return (co, invariant if term.mutable else co)
        case RawPtr():
            return (invariant if term.mutable else co,)
        case Tuple() | Slice() | Array() | FnPtr():
            return (co,) * len(term.args)
        case FnSig():
            return (*[Variance.CONTRAVARIANT] * len(term.inputs), co)
        case Dynamic():
            return (co, *[invariant] * (len(term.args) - 1))
    return (invariant,) * len(term.args)
