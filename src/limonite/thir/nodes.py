"""THIR: a body as a typed tree, with everything implicit written out.

Invariant: adjustments, overloaded operators, method calls, captures and the dereferences and
constants of patterns are explicit nodes. A variable, a loop and a `let` keep their HIR ids.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.operators import BinOp, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.ty.regions import ERASED
from limonite.ty.term import Args
from limonite.ty.types import Const, Ref, Ty
from limonite.ty.values import ConstValue
from limonite.typeck.results import Adjust, Capture, CaptureMode, UserArgs

# In place of the id of a `Let` statement: the outermost scope of a constant, which never ends.
FOREVER = -1


class Node(Struct, frozen=True, eq=False, gc=False):
    pass


class Annotation(Node, frozen=True):
    """What the user wrote, regions included."""

    written: Ty | UserArgs
    span: Span


# Patterns. `ty` is the type of the value that is matched.


class Pat(Node, frozen=True):
    ty: Ty
    span: Span


class WildPat(Pat, frozen=True):
    pass


class BindingPat(Pat, frozen=True):
    variable: int
    name: str
    variable_ty: Ty
    by_ref: hir.ByRef
    mutable: bool
    subpattern: Pat | None


class FieldsPat(Pat, frozen=True):
    """A tuple, struct, union or enum variant. A field that is not listed is not looked at."""

    variant: int
    fields: tuple[tuple[int, Pat], ...]


class DerefPat(Pat, frozen=True):
    subpattern: Pat


class ConstPat(Pat, frozen=True):
    """A scalar's bits, or the bytes of a `str` (which is then `ty`)."""

    value: int | bytes


class RangePat(Pat, frozen=True):
    """The bounds are bits; None where there is none."""

    low: int | None
    high: int | None
    inclusive: bool


class SlicePat(Pat, frozen=True):
    """Of an array or a slice."""

    before: tuple[Pat, ...]
    rest: Pat | None
    after: tuple[Pat, ...]


class OrPat(Pat, frozen=True):
    alternatives: tuple[Pat, ...]


class AscribedPat(Pat, frozen=True):
    subpattern: Pat
    annotation: Annotation
    of_constant: bool = False  # the constant's type must fit the value's, not the other way round


class ErrorPat(Pat, frozen=True):
    """Reported already."""


# Expressions


class Expr(Node, frozen=True):
    ty: Ty
    span: Span


class Variable(Expr, frozen=True):
    """Of this body, or of an enclosing one."""

    variable: int


class Deref(Expr, frozen=True):
    pointer: Expr


class Field(Expr, frozen=True):
    base: Expr
    index: int


class Index(Expr, frozen=True):
    """Of an array or slice, by a `usize`."""

    base: Expr
    index: Expr


class Extended(Expr, frozen=True):
    """A place: a temporary that lives as long as the variables of the `Let` statement `scope`."""

    value: Expr
    scope: int


class Literal(Expr, frozen=True):
    """Also a function item."""

    value: ConstValue
    annotation: Annotation | None = None


class NamedConst(Expr, frozen=True):
    """Also an inline or anonymous constant."""

    def_id: DefId
    args: Args
    annotation: Annotation | None = None


class ConstParam(Expr, frozen=True):
    param: Const


class StaticRef(Expr, frozen=True):
    """A pointer to a static; the static itself is the `Deref` of this."""

    def_id: DefId
    thread_local: bool


class Call(Expr, frozen=True):
    function: Expr
    args: tuple[Expr, ...]
    caller_span: Span


class Unary(Expr, frozen=True):
    op: UnOp
    operand: Expr


class Binary(Expr, frozen=True):
    """Built in, and never `&&` or `||`."""

    op: BinOp
    left: Expr
    right: Expr


class Logical(Expr, frozen=True):
    is_and: bool
    left: Expr
    right: Expr


class Cast(Expr, frozen=True):
    """An `as` that is not a coercion."""

    operand: Expr


class Coerce(Expr, frozen=True):
    """One of the adjustments that change a pointer or a function."""

    kind: Adjust
    operand: Expr


class NeverToAny(Expr, frozen=True):
    operand: Expr


class Use(Expr, frozen=True):
    """The operand as a value, even if it is a place, perhaps with the type that `as` wrote."""

    operand: Expr
    annotation: Annotation | None = None


class Borrow(Expr, frozen=True):
    place: Expr
    mutable: bool
    two_phase: bool = False
    unique: bool = False  # a closure's capture of something that is not itself mutable


class RawBorrow(Expr, frozen=True):
    place: Expr
    mutable: bool


class Sequence(Expr, frozen=True):
    """A tuple or an array."""

    elements: tuple[Expr, ...]


class Repeat(Expr, frozen=True):
    element: Expr


class Construct(Expr, frozen=True):
    """A struct, union or variant. `fields` is in the order written."""

    variant: int
    fields: tuple[tuple[int, Expr], ...]
    annotation: Annotation | None = None
    base: Expr | None = None
    field_types: tuple[Ty, ...] = ()  # with a `base`


class Closure(Expr, frozen=True):
    """Also a coroutine. Each capture is a place, or a `Borrow` of one."""

    def_id: DefId
    captures: tuple[Expr, ...]
    fake_reads: tuple[Expr, ...]


class Assign(Expr, frozen=True):
    target: Expr
    value: Expr


class AssignOp(Expr, frozen=True):
    op: BinOp
    target: Expr
    value: Expr


class LetCondition(Expr, frozen=True):
    scrutinee: Expr
    pat: Pat


class If(Expr, frozen=True):
    condition: Expr
    then: Expr
    otherwise: Expr | None
    # From edition 2024, the temporaries of an `if let` end before the `else`.
    ends_temporaries: bool


class Arm(Node, frozen=True):
    pat: Pat
    guard: Expr | None
    body: Expr
    span: Span


class Match(Expr, frozen=True):
    scrutinee: Expr
    arms: tuple[Arm, ...]
    source: hir.MatchSource


class Loop(Expr, frozen=True):
    label: int
    body: Expr


class Let(Node, frozen=True):
    id: int
    span: Span
    pat: Pat
    init: Expr | None
    otherwise: Expr | None
    is_super: bool
    # For a `super let` in a block that another `let` extends: that statement's id, or `FOREVER`.
    extended_to: int | None


class Block(Expr, frozen=True):
    statements: tuple[Let | Expr, ...]
    tail: Expr | None
    label: int | None  # set if a `Break` may leave it
    safety: hir.BlockSafety


class Scope(Expr, frozen=True):
    """The value, with its temporaries dropped as soon as it is known."""

    value: Expr


class Break(Expr, frozen=True):
    label: int
    value: Expr | None


class Continue(Expr, frozen=True):
    label: int


class Return(Expr, frozen=True):
    value: Expr | None


class Yield(Expr, frozen=True):
    value: Expr


class AsmOperand(Node, frozen=True):
    written: hir.AsmOperand
    input: Expr | None
    output: Expr | None  # None also for `inout` without `=>`, which writes to `input`


class InlineAsm(Expr, frozen=True):
    written: hir.InlineAsm
    operands: tuple[AsmOperand, ...]


class Param(Node, frozen=True):
    ty: Ty
    span: Span
    pat: Pat | None  # None for a closure's own environment


class Body(Node, frozen=True):
    def_id: DefId
    params: tuple[Param, ...]
    value: Expr
    return_ty: Ty
    captures: tuple[Capture, ...]  # the fields of the first parameter, in a closure or coroutine
    borrowed: set[int]  # the variables that a `Borrow` or `RawBorrow` points into
    has_errors: bool


def capture_type(capture: Capture) -> Ty:
    """The type of the closure's field."""
    if capture.mode is CaptureMode.VALUE:
        return capture.place.ty
    return Ref(ERASED, capture.place.ty, capture.mode is not CaptureMode.SHARED)


PLACES = frozenset({Variable, Deref, Field, Index, Extended})
CONSTANTS = frozenset({Literal, NamedConst, ConstParam})
