"""The queries about definitions and types that later stages answer.

Invariant: an item's answers are written in its own parameters, keep their regions and are not
normalised, unless a query says otherwise. None but `opaque_hidden_type` and the constants'
reads a body.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.query import Db, Layer, declared, query
from limonite.ty.fold import erase_regions, liberate, subst
from limonite.ty.generics import Generics, Variance
from limonite.ty.instance import Instance, VtableEntry
from limonite.ty.items import AdtDef, AssocItem, ImplHeader, TraitDef
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import Clause, ParamEnv, TraitRef
from limonite.ty.regions import Region
from limonite.ty.sorts import Sort
from limonite.ty.term import Args, Binder, Term
from limonite.ty.types import Adt, Const, ExistentialTrait, FnSig, Ty, Unevaluated
from limonite.ty.values import Allocation, ConstValue

# Answered by `typeck.collect`.


@declared(Layer.MEANING)
def generics_of(db: Db, definition: DefId) -> Generics:
    """Of any definition. A field, variant or constructor has its type's; a closure or inline
    constant has its body owner's, and then its own parts (for the constant, its type)."""
    raise NotImplementedError


@declared(Layer.MEANING)
def type_of(db: Db, definition: DefId) -> Ty:
    """Of a data type, alias, field, constant, static, const parameter, anonymous constant,
    associated type's value, or an impl's `Self`. A function or tuple constructor gives its
    `FnDef`, a unit constructor its `Adt`, an `impl Trait` its `Opaque`."""
    raise NotImplementedError


@declared(Layer.MEANING)
def param_default(db: Db, parameter: DefId) -> Term:
    raise NotImplementedError


@declared(Layer.MEANING)
def fn_sig(db: Db, function: DefId) -> Binder[FnSig]:
    """Of a function or tuple constructor. The binder declares `Generics.late_bound`."""
    raise NotImplementedError


@declared(Layer.MEANING)
def own_predicates(db: Db, definition: DefId) -> tuple[Clause, ...]:
    """Bounds, where clauses and implicit `Sized`, without the parent's; for a trait also its
    supertraits and `Self: Trait`. The implicit `MetaSized` bounds are left out."""
    raise NotImplementedError


@declared(Layer.MEANING)
def predicate_spans(db: Db, definition: DefId) -> tuple[Span, ...]:
    """Where each of `own_predicates` is written."""
    raise NotImplementedError


@declared(Layer.MEANING)
def super_predicates(db: Db, trait: DefId) -> tuple[Clause, ...]:
    """What `Self: Trait` directly implies: the bounds on `Self`, with their constraints on
    associated types. For a trait alias, its whole definition."""
    raise NotImplementedError


@declared(Layer.MEANING)
def item_bounds(db: Db, alias: DefId) -> tuple[Clause, ...]:
    """The declared bounds of a trait's associated type or of an `impl Trait`, with implicit
    `Sized`, not elaborated. In a trait's method, an `impl Trait` appears as its `Projection`."""
    raise NotImplementedError


@declared(Layer.MEANING)
def adt_def(db: Db, adt: DefId) -> AdtDef:
    raise NotImplementedError


@declared(Layer.MEANING)
def trait_def(db: Db, trait: DefId) -> TraitDef:
    raise NotImplementedError


@declared(Layer.MEANING)
def impl_header(db: Db, impl: DefId) -> ImplHeader:
    raise NotImplementedError


@declared(Layer.MEANING)
def associated_items(db: Db, container: DefId) -> tuple[AssocItem, ...]:
    """Of a trait or impl, in source order."""
    raise NotImplementedError


@declared(Layer.MEANING)
def variances_of(db: Db, definition: DefId) -> tuple[Variance, ...]:
    """Of a data type, a function, or an `impl Trait`: bivariant in what that does not capture."""
    raise NotImplementedError


@declared(Layer.MEANING)
def refined_return_types(db: Db, impl_method: DefId) -> dict[DefId, Ty]:
    """What an impl's method puts for each `impl Trait` that the trait's method returns.

    As with a generic associated type, substitute the impl's arguments followed by the
    projection's arguments that come after the trait's.
    """
    raise NotImplementedError


@declared()
def opaque_captures(db: Db, opaque: DefId) -> tuple[Region, ...]:
    """The `LateRegion`s of the defining function that an `impl Trait`'s own parameters take."""
    raise NotImplementedError


# Answered by `typeck.body`.


@declared(Layer.MEANING)
def opaque_hidden_type(db: Db, opaque: DefId) -> Ty:
    """With regions erased."""
    raise NotImplementedError


# Answered by `borrowck`.


@declared(Layer.MEANING)
def hidden_type_with_regions(db: Db, opaque: DefId) -> Ty:
    """`opaque_hidden_type`, with the regions that checking the defining body found."""
    raise NotImplementedError


# Answered by `traits`. Regions are erased in keys and in answers.


@declared()
def param_env(db: Db, definition: DefId) -> ParamEnv:
    """For type checking inside `definition`."""
    raise NotImplementedError


@declared()
def revealed_env(db: Db, definition: DefId) -> ParamEnv:
    """For the stages after type checking, which see through opaque types."""
    raise NotImplementedError


@declared()
def normalize_erasing(db: Db, env: ParamEnv, term: Sort) -> Sort:
    raise NotImplementedError


@declared()
def resolve_instance(db: Db, env: ParamEnv, definition: DefId, args: Args) -> Instance | None:
    """The code or constant that a path names; None while that depends on a parameter."""
    raise NotImplementedError


@declared()
def resolve_fn_pointer(db: Db, env: ParamEnv, function: DefId, args: Args) -> Instance | None:
    """As `resolve_instance`, but never an intrinsic, a virtual call or `#[track_caller]` code."""
    raise NotImplementedError


@declared()
def vtable_entries(db: Db, trait_ref: TraitRef) -> tuple[VtableEntry, ...]:
    """The slots that follow drop, size and align."""
    raise NotImplementedError


@declared()
def upcast_slot(db: Db, source: Ty, target: Ty) -> int | None:
    """The slot (counting drop, size and align) of the trait object `source`'s vtable that points
    to `target`'s; None when it serves as it is."""
    raise NotImplementedError


@declared()
def needs_drop(db: Db, env: ParamEnv, ty: Ty) -> bool:
    raise NotImplementedError


@declared(Layer.MEANING)
def destructor(db: Db, adt: DefId) -> DefId | None:
    """The `drop` method of the type's `Drop` impl."""
    raise NotImplementedError


# Answered by `mir`.


@declared(Layer.MEANING)
def coroutine_witnesses(db: Db, coroutine: DefId) -> tuple[Ty, ...]:
    """The types that it holds across a suspension, for auto traits; opaque types stay hidden."""
    raise NotImplementedError


@declared()
def coroutine_states(db: Db, coroutine: Ty) -> tuple[tuple[Ty, ...], tuple[tuple[int, ...], ...]]:
    """The types of the saved locals, and which of them are the fields of each state.

    States 0, 1 and 2 (unresumed, returned, panicked) have none. The discriminant is a `u32`.
    Two saved locals may share memory only if no state holds both.
    """
    raise NotImplementedError


# Answered by `ty.layout` and `interp`. None means that an error has been reported.


@declared()
def layout_of(db: Db, ty: Ty) -> Layout:
    """Of a normalised type with regions erased. Raises `LayoutError`."""
    raise NotImplementedError


@declared(Layer.MEANING)
def discriminants(db: Db, enum: DefId) -> tuple[int, ...]:
    """Each variant's, as a signed number where the representation is signed."""
    raise NotImplementedError


@declared()
def evaluate_type_const(db: Db, env: ParamEnv, const: Unevaluated) -> Const:
    """A `Value`; `ERROR_CONST`; or `const` itself while it depends on a parameter."""
    raise NotImplementedError


@declared()
def evaluate_const(db: Db, const: Instance, promoted: int | None) -> ConstValue | None:
    """A constant, or promoted body number `promoted` of any instance."""
    raise NotImplementedError


@declared(Layer.MEANING)
def static_allocation(db: Db, static: DefId) -> Allocation | None:
    raise NotImplementedError


@declared()
def vtable_allocation(db: Db, ty: Ty, principal: Binder[ExistentialTrait] | None) -> Allocation:
    raise NotImplementedError


# Derived from the above.


@query
def predicates_of(db: Db, definition: DefId) -> tuple[Clause, ...]:
    """What must hold to use `definition`, and may be assumed inside it; the parent's first."""
    parent = generics_of(db, definition).parent
    own = own_predicates(db, definition)
    return own if parent is None else predicates_of(db, parent) + own


@query
def liberated_signature(db: Db, function: DefId) -> FnSig:
    """As its own body sees it."""
    return liberate(fn_sig(db, function), function)


@query
def items_by_name(db: Db, container: DefId) -> dict[str, tuple[AssocItem, ...]]:
    """A name has two items when a type shares it with a function or constant."""
    found: dict[str, tuple[AssocItem, ...]] = {}
    for item in associated_items(db, container):
        found[item.name] = (*found.get(item.name, ()), item)
    return found


def counterpart(db: Db, item: DefId, container: DefId) -> AssocItem | None:
    """The item of the trait or impl `container` that has `item`'s name and kind."""
    for candidate in items_by_name(db, container).get(item.name, ()):
        if candidate.def_id.kind is item.kind:
            return candidate
    return None


@query
def field_types(db: Db, env: ParamEnv, adt: Adt, variant: int) -> tuple[Ty, ...]:
    """Normalised, with regions erased."""
    fields = adt_def(db, adt.def_id).variants[variant].fields
    written = [erase_regions(subst(type_of(db, field.def_id), adt.args)) for field in fields]
    return tuple([normalize_erasing(db, env, ty) for ty in written])
