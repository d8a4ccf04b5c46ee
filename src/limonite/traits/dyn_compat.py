"""Which traits can be made into objects, and which of their methods an object can call.

Invariant: an item that requires `Self: Sized` is no part of the object, and breaks no rule.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import find_lang_item
from limonite.query import Db, Layer, on_cycle, stored
from limonite.traits import solver
from limonite.traits.clauses import is_outlives
from limonite.traits.elaborate import elaborate, supertrait_ids, supertraits
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, subst, walk
from limonite.ty.generics import ParamKind
from limonite.ty.items import AssocItem
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef, unbind
from limonite.ty.term import HAS_PROJECTION, HAS_TY_PARAM, Binder, Term

Violation = tuple[DefId, str]  # the trait or item at fault, and why


def is_dyn_compatible(db: Db, trait: DefId) -> bool:
    return not violations(db, trait)


def violations(db: Db, trait: DefId) -> list[Violation]:
    return [found for each in supertrait_ids(db, trait) for found in own_violations(db, each)]


@stored(Layer.MEANING)
def own_violations(db: Db, trait: DefId) -> tuple[Violation, ...]:
    if trait is find_lang_item(db, "sized"):
        return ((trait, "it requires `Self: Sized`"),)
    found: list[Violation] = []
    if _bounds_pass_self(db, trait):
        found.append((trait, "it uses `Self` as an argument of a bound"))
    if trait.kind is DefKind.TRAIT:
        for item in queries.associated_items(db, trait):
            if not requires_sized_self(db, item.def_id) and (reason := _item_violation(db, item)):
                found.append((item.def_id, reason))
    return tuple(found)


@on_cycle(own_violations)
def _assume_compatible(db: Db, trait: DefId) -> tuple[Violation, ...]:
    return ()


def requires_sized_self(db: Db, item: DefId) -> bool:
    sized = find_lang_item(db, "sized")
    for clause in queries.own_predicates(db, item):
        bound = unbind(clause)
        if type(bound) is TraitRef and bound.self_ty is t.SELF:
            if sized in supertrait_ids(db, bound.def_id):
                return True
    return False


def is_vtable_method(db: Db, method: DefId) -> bool:
    """Its trait is dyn compatible, so only `Self: Sized` can leave it out."""
    return not requires_sized_self(db, method)


def _bounds_pass_self(db: Db, trait: DefId) -> bool:
    """`trait A: PartialEq<Self>` would need the object's own type to be known."""
    for argument in _arguments_of(queries.own_predicates(db, trait)):
        if t.SELF in walk(argument, HAS_TY_PARAM):
            return True
    for item in queries.associated_items(db, trait) if trait.kind is DefKind.TRAIT else ():
        if item.def_id.kind is DefKind.ASSOC_TYPE and not requires_sized_self(db, item.def_id):
            arguments = _arguments_of(queries.item_bounds(db, item.def_id))
            if any(_mentions_self(db, trait, argument) for argument in arguments):
                return True
    return False


def _arguments_of(bounds: tuple[Clause, ...]) -> list[Term]:
    """Of their traits, but for `Self`."""
    found: list[Term] = []
    for bound in map(unbind, bounds):
        if type(bound) is TraitRef:
            found += bound.args[1:]
        elif type(bound) is ProjectionPredicate:
            found += bound.alias_args[1:]
    return found


def _item_violation(db: Db, item: AssocItem) -> str | None:
    if item.def_id.kind is DefKind.ASSOC_CONST:
        return f"it has the associated constant `{item.name}`"
    own_params = queries.generics_of(db, item.def_id).own_params
    if item.def_id.kind is DefKind.ASSOC_TYPE:
        return f"it has the generic associated type `{item.name}`" if own_params else None
    if not item.has_self:
        return f"the function `{item.name}` has no `self` parameter"
    if any(param.kind is not ParamKind.LIFETIME for param in own_params):
        return f"the method `{item.name}` has generic type parameters"
    reason = _method_violation(db, item.def_id)
    return reason and f"the method `{item.name}` {reason}"


def _method_violation(db: Db, method: DefId) -> str | None:
    trait = method.container
    signature = instantiate_erased(queries.fn_sig(db, method))
    if any(part.head.parent is method for part in _projections(signature.output)):
        return "is `async` or returns `impl Trait`"
    if any(_mentions_self(db, trait, ty) for ty in signature.args[1:]):
        return "names `Self` in its parameters or result"
    if not _is_dispatchable(db, method, signature.inputs[0]):
        return "has a `self` parameter that cannot be dispatched on"
    for clause in queries.own_predicates(db, method):
        bound = unbind(clause)
        is_auto = type(bound) is TraitRef and queries.trait_def(db, bound.def_id).is_auto
        if is_outlives(clause) or (is_auto and bound.args[0] is t.SELF):
            continue
        subject = (
            bound.args if type(bound) is not ProjectionPredicate else (bound.alias, bound.term)
        )
        if any(_mentions_self(db, trait, part) for part in subject):
            return "names `Self` in a where clause"
    return None


def _projections(ty: Term) -> list[Term]:
    return [part for part in walk(ty, HAS_PROJECTION) if type(part) is t.Projection]


def _mentions_self(db: Db, trait: DefId, term: Term) -> bool:
    """`Self::Item` of the trait or a supertrait does not count: the object's type gives it."""
    if term is t.SELF:
        return True
    if not term.flags & HAS_TY_PARAM:
        return False
    if type(term) is t.Projection and term.self_ty is t.SELF:
        identity = TraitRef(trait, queries.generics_of(db, trait).identity)
        for clause in supertraits(db, identity):
            known = erase_regions(
                instantiate_erased(clause) if isinstance(clause, Binder) else clause
            )
            if known.head is term.def_id.container:
                if term.escape or known.args == erase_regions(term).args[: len(known.args)]:
                    return False
    return True in [_mentions_self(db, trait, arg) for arg in term.args]


def _is_dispatchable(db: Db, method: DefId, receiver: t.Ty) -> bool:
    """Whether a pointer to an object can become this receiver for the object's real type."""
    if receiver is t.SELF or (type(receiver) is t.Ref and receiver.pointee is t.SELF):
        return True
    unsize, dispatch = find_lang_item(db, "unsize"), find_lang_item(db, "dispatch_from_dyn")
    if unsize is None or dispatch is None:
        return False
    identity = erase_regions(t.FnDef(method, queries.generics_of(db, method).identity)).args
    unsized = t.Param(len(identity), "dyn Self")
    trait_args = identity[1 : len(queries.generics_of(db, method.container).params)]
    assumed = [
        TraitRef(unsize, (t.SELF, unsized)),
        TraitRef(method.container, (unsized, *trait_args)),
    ]
    env = queries.param_env(db, method)
    clauses = [erase_regions(clause) for clause in elaborate(db, [*env.clauses, *assumed])]
    infer = InferCtx(db, env.with_args(tuple(dict.fromkeys(clauses))))
    goal = TraitRef(dispatch, (receiver, subst(receiver, (unsized, *identity[1:]))))
    return solver.solve_all(infer, [erase_regions(goal)]) == []
