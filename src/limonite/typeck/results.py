"""What type checking learns about one body, for THIR building and the lints to read.

Invariant: tables are keyed by the `id` of a HIR node. Their types are normalised, hold no
inference variable, and have their free regions erased; only the user's annotations keep theirs.
Closures and inline constants are in their owner's tables.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.query import Db, declared
from limonite.ty.predicates import Clause
from limonite.ty.term import Args, Binder
from limonite.ty.types import FnSig, Opaque, Ty


class Adjust(StrEnum):
    NEVER_TO_ANY = "never to any"
    DEREF = "deref"  # built in: of a reference, a raw pointer or a `Box`
    # `*Deref::deref(&place)`, or with `mutable`, `*DerefMut::deref_mut(&mut place)`.
    OVERLOADED_DEREF = "overloaded deref"
    BORROW = "borrow"
    RAW_BORROW = "raw borrow"
    REIFY_FN_POINTER = "reify"  # the target may also be an unsafe pointer
    UNSAFE_FN_POINTER = "unsafe fn pointer"
    CLOSURE_FN_POINTER = "closure to fn pointer"
    MUT_TO_CONST_POINTER = "mut to const pointer"
    ARRAY_TO_POINTER = "array to pointer"
    UNSIZE = "unsize"


class Adjustment(Struct, frozen=True, eq=False, gc=False):
    """One implicit step applied to an expression; `target` is the type after it."""

    kind: Adjust
    target: Ty
    mutable: bool = False  # of a borrow or an overloaded deref
    two_phase: bool = False  # of a mutable borrow


class CastKind(StrEnum):
    COERCION = "coercion"  # the operand's adjustments have done it all
    NUMERIC = "numeric"  # between integers and floats
    ENUM_TO_INT = "enum to integer"
    PRIMITIVE_TO_INT = "bool or char to integer"
    U8_TO_CHAR = "u8 to char"
    # Also `&[T; N] as *const T`, whose operand is adjusted to a raw pointer first.
    ARRAY_TO_POINTER = "array to pointer"
    POINTER_TO_POINTER = "pointer to pointer"
    POINTER_TO_ADDRESS = "pointer to address"
    ADDRESS_TO_POINTER = "address to pointer"
    # The operand of these two is adjusted to a function pointer if it is a function item.
    FN_POINTER_TO_POINTER = "fn pointer to pointer"
    FN_POINTER_TO_ADDRESS = "fn pointer to address"


class BindingMode(Struct, frozen=True, gc=False):
    by_ref: hir.ByRef
    mutable: bool  # whether the variable itself is `mut`


class Step(StrEnum):
    DEREF = "deref"
    FIELD = "field"
    INDEX = "index"  # an element or a subslice; never in a captured place


class PlaceStep(Struct, frozen=True, gc=False):
    kind: Step
    ty: Ty  # after the step
    field: int = 0
    variant: int = 0


class Place(Struct, frozen=True, gc=False):
    """A variable, or a part of one that is reached from it."""

    local: int
    base_ty: Ty
    steps: tuple[PlaceStep, ...] = ()

    @property
    def ty(self) -> Ty:
        return self.steps[-1].ty if self.steps else self.base_ty

    def ty_before(self, step: int) -> Ty:
        return self.steps[step - 1].ty if step else self.base_ty


class CaptureMode(IntEnum):
    """Each mode allows all that the earlier ones do."""

    SHARED = 0
    UNIQUE = 1  # a unique borrow of something that is not itself mutable
    MUTABLE = 2
    VALUE = 3


class Capture(Struct, frozen=True, eq=False, gc=False):
    place: Place
    mode: CaptureMode
    mutable: bool  # whether the closure's body may assign to it
    name: str  # of the variable
    span: Span  # the use that decided the mode


class UserArgs(Struct, frozen=True, eq=False):
    """A path's arguments as written; for `Type::<..>::item`, also the type."""

    def_id: DefId
    args: Args
    self_ty: Ty | None = None


class BodyTypes(Struct, eq=False):
    owner: DefId
    # Of every expression (before its adjustments), pattern (after its implicit dereferences),
    # `Param`, `LetStmt` and written type. A binding pattern has its variable's type.
    node_types: dict[int, Ty] = {}
    # All generic arguments, the parent's first, of what `resolutions` or a resolved path names.
    node_args: dict[int, Args] = {}
    adjustments: dict[int, list[Adjustment]] = {}
    # The function, constant, constructor or variant meant by a method call, by a type-relative
    # path or `Self(..)` (under the id of the expression or pattern), or by an overloaded operator,
    # index, `*` or call. The operands of those are adjusted to what the method takes, and the
    # arguments of an overloaded call are still to be made a tuple.
    resolutions: dict[int, DefId] = {}
    # The variant (or struct or union) of a struct expression or of a struct, tuple-struct or
    # unit pattern, as an index.
    variants: dict[int, int] = {}
    field_indices: dict[int, int] = {}  # of `Field`, `ExprField` and `PatField`
    # For `S { .., ..base }`: the types of all of the variant's fields.
    update_field_types: dict[int, tuple[Ty, ...]] = {}
    binding_modes: dict[int, BindingMode] = {}
    # The reference types that are implicitly dereferenced before a pattern, outermost first.
    pattern_adjustments: dict[int, tuple[Ty, ...]] = {}
    cast_kinds: dict[int, CastKind] = {}
    # For `offset_of!`: at each step, the containing type, its variant and the field.
    offset_paths: dict[int, tuple[tuple[Ty, int, int], ...]] = {}
    # How the owner (if a function) and each closure or coroutine sees its own signature. A
    # closure's inputs are its parameters, not their tuple.
    signatures: dict[DefId, FnSig] = {}
    # The `Closure`, `CoroutineClosure` or `Coroutine` type, which holds its kind and captures'
    # types; for an inline constant, the type of its value.
    nested_types: dict[DefId, Ty] = {}
    # In the order of the closure's fields. No captured place is within another.
    captures: dict[DefId, tuple[Capture, ...]] = {}
    # The outer places that a closure matches on or binds, which must be initialised.
    fake_reads: dict[DefId, tuple[tuple[Place, Span], ...]] = {}
    hidden_types: dict[DefId, tuple[Opaque, Ty]] = {}  # in the opaque type's own parameters
    transmutes: list[tuple[Ty, Ty, Span]] = []  # their sizes are still to be compared
    # Auto-trait goals on its own coroutines, for `traits.api.check_deferred` once it has MIR.
    deferred_goals: list[tuple[Clause, Span]] = []
    # As written, not normalised, with a `Hole` for each type and a `RegionVar` for each lifetime
    # left to inference. They are kept for the user's crate, where they say something of regions.
    user_types: dict[int, Ty] = {}  # by the id of the written type
    user_args: dict[int, UserArgs] = {}
    user_signatures: dict[DefId, Binder[FnSig]] = {}
    has_errors: bool = False  # if so, the tables may be incomplete

    def adjusted_type(self, node: int) -> Ty:
        steps = self.adjustments.get(node)
        return steps[-1].target if steps else self.node_types[node]


@declared()
def typeck(db: Db, owner: DefId) -> BodyTypes:
    """`owner` has a `Body` of its own: for a closure, ask about `hir.queries.body_owner`."""
    raise NotImplementedError
