"""The type variable of the functions that normalise.

Invariant: such a function keeps a term's sort but not its class, since an alias may come out as any
type or constant.
"""

from typing import TypeVar

from limonite.ty.instance import Instance
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef
from limonite.ty.term import Binder, Term
from limonite.ty.types import Const, FnDef, FnSig, Ty

Sort = TypeVar(
    "Sort",
    FnDef,
    Ty,
    Const,
    FnSig,
    Binder[FnSig],
    Instance,
    TraitRef,
    ProjectionPredicate,
    Clause,
    Term,
)
