"""The methods of built-in derives that need no check beyond their types.

Invariant: such a method only borrows each field of its arguments, for less than the call, and
passes it to the same trait's method at the field's own type. So it is sound if each field has that
trait whatever its regions are. Whenever that is not plain, the method is checked like any other.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import ExpansionKind
from limonite.borrowck.regions import goals
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.crates.api import crate_info
from limonite.hir import nodes as hir
from limonite.hir.queries import body, item_as
from limonite.hir.visit import find_all
from limonite.query import Db, query
from limonite.traits.clauses import goals_of
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import subst, walk
from limonite.ty.predicates import TraitRef
from limonite.ty.term import HAS_ALIAS, HAS_BOUND_VARS, HAS_ERROR


def is_plainly_derived(db: Db, method: DefId) -> bool:
    """Its body has passed type checking."""
    if method.kind is not DefKind.ASSOC_FN or not _is_built_in_derive(db, method.container):
        return False
    if _may_have_changed_since(db):
        return False
    return _fields_have_trait(db, method) and not _names_constant(db, method)


@query
def _may_have_changed_since(db: Db) -> bool:
    """An attribute macro after a `derive` can replace the type that the impl was written for."""
    return any([crate_info(db, crate).is_proc_macro for crate in db.compiled_crates])


def _names_constant(db: Db, method: DefId) -> bool:
    """A constant in scope that has the name of one of its variables turns that into a pattern."""
    paths = [each.path for each in find_all(body(db, method), hir.PathPat)]
    return any([type(path) is hir.Path and len(path.segments) == 1 for path in paths])


def _fields_have_trait(db: Db, method: DefId) -> bool:
    trait_ref = queries.impl_header(db, method.container).trait_ref
    if trait_ref is None or type(ty := trait_ref.self_ty) is not t.Adt:
        return False
    adt = queries.adt_def(db, ty.def_id)
    if adt.is_union or adt.repr.pack is not None or adt.valid_range != (None, None):
        return False  # these are copied from, or unsafe to make
    cx = Constraints(assumptions_of(db, method))
    # A bound of the type's own could lead inference to compare a field with another type.
    if any(bound.head is not cx.assumptions.tables.sized for bound in goals_of(db, ty.def_id)):
        return False
    declared = [queries.type_of(db, field.def_id) for each in adt.variants for field in each.fields]
    fields = [subst(field, ty.args) for field in dict.fromkeys(declared)]
    if not all(map(_is_never_converted, fields)):
        return False
    goals.prove(cx, *[TraitRef(trait_ref.def_id, (each,) * len(trait_ref.args)) for each in fields])
    return not cx.outlives and not cx.unproved


def _is_built_in_derive(db: Db, impl: DefId) -> bool:
    """Going by its span: anyone can write `#[automatically_derived]`."""
    if impl.kind is not DefKind.IMPL:
        return False
    item = item_as(db, impl, hir.ImplItem)
    expansion = item.span.ctxt.expansion
    if expansion is None or expansion.kind is not ExpansionKind.DERIVE or item.is_const:
        return False
    return expansion.macro is not None and expansion.macro.crate in db.stored_crates


def _is_never_converted(field: t.Ty) -> bool:
    """`a == b` may coerce `b`, which moves a `Box<dyn Trait>` and reborrows a `&mut`."""
    if field.flags & (HAS_ALIAS | HAS_BOUND_VARS | HAS_ERROR):
        return False
    is_unique = type(field) is t.Ref and field.mutable
    return not is_unique and t.Dynamic not in map(type, walk(field))
