"""MIR: a body as a graph of blocks that assign to places.

Invariant: types are normalised and have their regions erased. Local 0 is the return place, locals
1 to `arg_count` are the arguments, and block 0 is the entry, which nothing jumps to. Statements
are frozen and may be shared; a pass that changes blocks or terminators works on `Body.copy()`.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.ids import DefId
from limonite.base.span import NO_SPAN, Span
from limonite.ty.generics import Variance
from limonite.ty.instance import Instance
from limonite.ty.term import Args
from limonite.ty.types import Const, Ty
from limonite.ty.values import ConstValue
from limonite.typeck.results import UserArgs

Local = int
BlockId = int

RETURN_LOCAL: Local = 0
START_BLOCK: BlockId = 0

# Where a panic goes: a cleanup block's id, or one of these negative numbers.
Unwind = int
UNWIND_CONTINUE: Unwind = -1  # straight to the caller
UNWIND_UNREACHABLE: Unwind = -2  # it cannot happen
UNWIND_TERMINATE: Unwind = -3  # abort: a panic during cleanup (`panic_in_cleanup`)
UNWIND_FORBIDDEN: Unwind = -4  # abort: the function's ABI cannot unwind (`panic_cannot_unwind`)


# Places. They and their projections compare and hash by value.


class Deref(Struct, frozen=True, gc=False):
    """Of a reference, a raw pointer or a `Box`."""


class Field(Struct, frozen=True, gc=False):
    """Of a struct, union, tuple, closure or coroutine; or of an enum, after a `Downcast`."""

    index: int
    ty: Ty


class Index(Struct, frozen=True, gc=False):
    """By a `usize` local. Bounds have been checked."""

    local: Local


class ConstantIndex(Struct, frozen=True, gc=False):
    """Element `offset`, or with `from_end`, element `length - offset`. Arrays never use that."""

    offset: int
    min_length: int
    from_end: bool


class Subslice(Struct, frozen=True, gc=False):
    """Of an array, `[start..end]`; of a slice, which has `from_end`, `[start..length - end]`."""

    start: int
    end: int
    from_end: bool


class Downcast(Struct, frozen=True, gc=False):
    """An enum or coroutine, seen as one variant. The type does not change."""

    variant: int


Projection = Deref | Field | Index | ConstantIndex | Subslice | Downcast
DEREF = Deref()


class Place(Struct, frozen=True, gc=False):
    local: Local
    projection: tuple[Projection, ...] = ()

    def project(self, *steps: Projection) -> Place:
        return Place(self.local, self.projection + steps)

    def deref(self) -> Place:
        return Place(self.local, (*self.projection, DEREF))

    def field(self, index: int, ty: Ty) -> Place:
        return Place(self.local, (*self.projection, Field(index, ty)))

    @property
    def is_indirect(self) -> bool:
        return DEREF in self.projection


RETURN_PLACE = Place(RETURN_LOCAL)


# Operands


class Node(Struct, frozen=True, eq=False, gc=False):
    """An operand, an rvalue or a statement."""


class UserType(Node, frozen=True):
    """A type or generic arguments that the user wrote, with their regions, for the borrow checker.

    `projection` leads from the annotated type to the part meant; its `Field` types mean nothing.
    """

    annotation: Ty | UserArgs
    span: Span
    projection: tuple[Projection, ...] = ()
    by_ref: bool = False  # it describes what the variable of a `ref` binding points to


class Copy(Node, frozen=True):
    place: Place


class Move(Node, frozen=True):
    """As a call's argument, the callee may use the place's memory as its own."""

    place: Place


class ConstItem(Node, frozen=True):
    """A named, associated, anonymous or inline constant: `resolve_instance`, then evaluate."""

    def_id: DefId
    args: Args


class Promoted(Node, frozen=True):
    """A reference to the value of promoted body `index`: `evaluate_const(owner, index)`.

    `owner` has the enclosing body's parameters as its arguments, so substitute them first.
    """

    owner: Instance
    index: int


class Constant(Node, frozen=True):
    """A function is `ZERO_SIZED` with an `FnDef` type. A static is reached through a `Pointer` to
    its `StaticRef`. A `Const` is a const parameter, or a constant from a type."""

    ty: Ty
    value: ConstValue | ConstItem | Promoted | Const
    span: Span | None = None  # only on constants that can fail or that name a definition
    user_type: UserType | None = None


Operand = Copy | Move | Constant


# Rvalues. An operand is one too. The destination of an `Aggregate` or `Repeat`, or of a copy of
# something larger than a scalar pair, never overlaps what is read.


class BorrowKind(StrEnum):
    SHARED = "&"
    MUT = "&mut "
    TWO_PHASE = "&two_phase "  # `&mut` that is only reserved until its first use
    UNIQUE = "&uniq "  # `&mut` taken by a closure, of a place that need not be declared `mut`
    # These two keep a match guard from changing what is matched. Gone from final MIR.
    FAKE_SHALLOW = "&fake shallow "
    FAKE_DEEP = "&fake "


FAKE_BORROWS = frozenset({BorrowKind.FAKE_SHALLOW, BorrowKind.FAKE_DEEP})
MUTABLE_BORROWS = frozenset({BorrowKind.MUT, BorrowKind.TWO_PHASE, BorrowKind.UNIQUE})


class Borrow(Node, frozen=True):
    kind: BorrowKind
    place: Place


class RawBorrow(Node, frozen=True):
    mutable: bool
    place: Place


class ThreadLocalRef(Node, frozen=True):
    """The address of this thread's copy of a `#[thread_local]` static; `ty` is the pointer's."""

    def_id: DefId
    ty: Ty


class Len(Node, frozen=True):
    """Of a slice. It reads only the metadata of the pointer that `place` goes through."""

    place: Place


class CastKind(StrEnum):
    INT_TO_INT = "IntToInt"  # also from `bool` and `char`, and `u8` to `char`; never from an enum
    INT_TO_FLOAT = "IntToFloat"
    FLOAT_TO_INT = "FloatToInt"  # saturates; NaN gives 0
    FLOAT_TO_FLOAT = "FloatToFloat"
    PTR_TO_PTR = "PtrToPtr"  # keeps the metadata, or drops it if the target is thin
    FN_PTR_TO_PTR = "FnPtrToPtr"
    EXPOSE_PROVENANCE = "PointerExposeProvenance"  # a raw or function pointer to an integer
    WITH_EXPOSED_PROVENANCE = "PointerWithExposedProvenance"
    TRANSMUTE = "Transmute"
    UNSIZE = "Unsize"  # of a reference, a raw pointer or a `CoerceUnsized` struct; also upcasts
    REIFY_FN_POINTER = "ReifyFnPointer"
    CLOSURE_FN_POINTER = "ClosureFnPointer"
    # These three leave the bits as they are.
    UNSAFE_FN_POINTER = "UnsafeFnPointer"
    MUT_TO_CONST_POINTER = "MutToConstPointer"
    ARRAY_TO_POINTER = "ArrayToPointer"


class Cast(Node, frozen=True):
    kind: CastKind
    operand: Operand
    ty: Ty


class BinOp(StrEnum):
    """On integers, floats, `bool` and `char`; comparisons also on raw (perhaps wide) and function
    pointers. Integer arithmetic wraps. Division by zero and `MIN / -1` are undefined: an `Assert`
    comes first. A shift's amount may have any integer type, and is taken modulo the width."""

    ADD = "Add"
    SUB = "Sub"
    MUL = "Mul"
    DIV = "Div"
    REM = "Rem"
    BIT_XOR = "BitXor"
    BIT_AND = "BitAnd"
    BIT_OR = "BitOr"
    SHL = "Shl"
    SHR = "Shr"
    EQ = "Eq"
    NE = "Ne"
    LT = "Lt"
    LE = "Le"
    GT = "Gt"
    GE = "Ge"
    # These three give `(wrapped, overflowed)`.
    ADD_WITH_OVERFLOW = "AddWithOverflow"
    SUB_WITH_OVERFLOW = "SubWithOverflow"
    MUL_WITH_OVERFLOW = "MulWithOverflow"
    OFFSET = "Offset"  # a thin pointer plus a number of elements, in bounds; for shims


COMPARISONS = frozenset({BinOp.EQ, BinOp.NE, BinOp.LT, BinOp.LE, BinOp.GT, BinOp.GE})
WITH_OVERFLOW = frozenset(
    {BinOp.ADD_WITH_OVERFLOW, BinOp.SUB_WITH_OVERFLOW, BinOp.MUL_WITH_OVERFLOW}
)


class BinaryOp(Node, frozen=True):
    op: BinOp
    left: Operand
    right: Operand


class UnOp(StrEnum):
    NOT = "Not"
    NEG = "Neg"  # wraps


class UnaryOp(Node, frozen=True):
    op: UnOp
    operand: Operand


class Discriminant(Node, frozen=True):
    """The value that `discriminants` gives the place's variant; `ty` is its integer type."""

    place: Place
    ty: Ty


class Aggregate(Node, frozen=True):
    """A tuple, array, struct, enum, union, closure or (unresumed) coroutine, of type `ty`.

    A union has one operand, for field `variant`; an enum has the fields of variant `variant`.
    """

    ty: Ty
    variant: int
    operands: tuple[Operand, ...]
    user_type: UserType | None = None


class Repeat(Node, frozen=True):
    operand: Operand
    count: Const


Rvalue = (
    Operand
    | Borrow
    | RawBorrow
    | ThreadLocalRef
    | Len
    | Cast
    | BinaryOp
    | UnaryOp
    | Discriminant
    | Aggregate
    | Repeat
)


# Statements


class Assign(Node, frozen=True):
    """Never drops the old value."""

    place: Place
    value: Rvalue
    span: Span


class SetDiscriminant(Node, frozen=True):
    """Made only by passes."""

    place: Place
    variant: int
    span: Span


class StorageLive(Node, frozen=True):
    """Gives the local fresh memory. One that no marker names has memory for the whole call."""

    local: Local
    span: Span


class StorageDead(Node, frozen=True):
    """The local may be dead already."""

    local: Local
    span: Span


class FakeReadCause(StrEnum):
    LET = "ForLet"
    MATCHED_PLACE = "ForMatchedPlace"
    MATCH_GUARD = "ForMatchGuard"
    GUARD_BINDING = "ForGuardBinding"
    INDEX = "ForIndex"


class FakeRead(Node, frozen=True):
    """Only for the borrow checker, like `AscribeUserType`. Gone from final MIR."""

    place: Place
    cause: FakeReadCause
    span: Span


class PlaceMention(Node, frozen=True):
    """Computes a place and does not read it, as `let _ = *p` does. A back end may skip it."""

    place: Place
    span: Span


class AscribeUserType(Node, frozen=True):
    place: Place
    user_type: UserType
    variance: Variance
    span: Span


Statement = (
    Assign | SetDiscriminant | StorageLive | StorageDead | FakeRead | PlaceMention | AscribeUserType
)


# Terminators. Control leaves a block only through one; `mir.cfg.successors` lists where to.


class Edge(Struct, eq=False, gc=False):
    """Any terminator."""


class Goto(Edge):
    target: BlockId
    span: Span


class SwitchInt(Edge):
    """On an integer, `bool` or `char`. `values` are bits, never negative; one target for each."""

    operand: Operand
    values: tuple[int, ...]
    targets: tuple[BlockId, ...]
    otherwise: BlockId
    span: Span


class Return(Edge):
    span: Span


class Unreachable(Edge):
    span: Span


class UnwindResume(Edge):
    span: Span


class Drop(Edge):
    """As built: drop `place` if it is initialised. In final MIR: call its drop glue."""

    place: Place
    target: BlockId
    unwind: Unwind
    span: Span
    replace: bool = False  # both successors begin by assigning the place its new value


class Call(Edge):
    """`function` is an `FnDef` or `FnPtr`. With the ABI "rust-call", the last argument is a tuple,
    whose fields are passed one by one. `destination` overlaps no argument."""

    function: Operand
    args: tuple[Operand, ...]
    destination: Place
    target: BlockId | None  # None if it never returns
    unwind: Unwind
    span: Span
    caller_span: Span  # what `#[track_caller]` reports: for a method call, from the method's name


class AssertKind(StrEnum):
    """Each value is the lang item to call when the check fails, with `Assert.args`."""

    BOUNDS = "panic_bounds_check"  # takes the index, then the length; the rest take nothing
    ADD_OVERFLOW = "panic_const_add_overflow"
    SUB_OVERFLOW = "panic_const_sub_overflow"
    MUL_OVERFLOW = "panic_const_mul_overflow"
    DIV_OVERFLOW = "panic_const_div_overflow"
    REM_OVERFLOW = "panic_const_rem_overflow"
    NEG_OVERFLOW = "panic_const_neg_overflow"
    SHL_OVERFLOW = "panic_const_shl_overflow"
    SHR_OVERFLOW = "panic_const_shr_overflow"
    DIVISION_BY_ZERO = "panic_const_div_by_zero"
    REMAINDER_BY_ZERO = "panic_const_rem_by_zero"
    RESUMED_AFTER_RETURN = "panic_const_async_fn_resumed"
    RESUMED_AFTER_PANIC = "panic_const_async_fn_resumed_panic"


# As with rustc, these stay only if the crate that compiles the function wants them too.
OVERFLOW_CHECKS = frozenset({
    AssertKind.ADD_OVERFLOW, AssertKind.SUB_OVERFLOW, AssertKind.MUL_OVERFLOW,
    AssertKind.NEG_OVERFLOW, AssertKind.SHL_OVERFLOW, AssertKind.SHR_OVERFLOW,
})  # fmt: skip


class Assert(Edge):
    """Panics unless `condition` equals `expected`."""

    condition: Operand
    expected: bool
    kind: AssertKind
    args: tuple[Operand, ...]
    target: BlockId
    unwind: Unwind
    span: Span


class Yield(Edge):
    """Gone from final MIR, like the three that follow."""

    value: Operand
    resume_place: Place
    target: BlockId
    drop: BlockId | None  # where to go if the coroutine is dropped while suspended here
    span: Span


class CoroutineDrop(Edge):
    """Ends the blocks that a `Yield.drop` leads to."""

    span: Span


class FalseEdge(Edge):
    """Goes to `target`; the borrow checker pretends that it may go to `imaginary`."""

    target: BlockId
    imaginary: BlockId
    span: Span


class FalseUnwind(Edge):
    """Goes to `target`; the borrow checker pretends that it may unwind."""

    target: BlockId
    unwind: Unwind
    span: Span


class AsmOperand(Node, frozen=True):
    """`kind`, `register` and `explicit` are as in `hir.AsmOperand`."""

    kind: str
    register: str
    explicit: bool
    input: Operand | None  # for "const" and "sym", a `Constant`
    output: Place | None


class InlineAsm(Edge):
    template: tuple[str | tuple[int, str], ...]  # text, or an operand's index and modifier
    operands: tuple[AsmOperand, ...]
    options: tuple[str, ...]
    clobber_abis: tuple[str, ...]
    target: BlockId | None  # None with `noreturn`
    span: Span


Terminator = (
    Goto
    | SwitchInt
    | Return
    | Unreachable
    | UnwindResume
    | Drop
    | Call
    | Assert
    | Yield
    | CoroutineDrop
    | FalseEdge
    | FalseUnwind
    | InlineAsm
)


# Bodies


class Block(Struct, eq=False, gc=False):
    statements: list[Statement]
    terminator: Terminator
    is_cleanup: bool = False  # runs only during unwinding


class LocalKind(StrEnum):
    TEMPORARY = "temporary"  # also the return place, and an argument that is a pattern
    VARIABLE = "variable"
    GUARD_REF = "guard reference"  # how a match guard sees a variable: through a `&`
    STATIC_REF = "static reference"  # holds the address of a static
    FAKE_BORROW = "fake borrow"


class LocalDecl(Struct, frozen=True, eq=False, gc=False):
    ty: Ty
    span: Span
    kind: LocalKind = LocalKind.TEMPORARY
    name: str = ""
    mutable: bool = True
    user_types: tuple[UserType, ...] = ()
    # The text in which a variable can be named; None for the whole function. A statement is in
    # scope if its span is, so passes keep scopes just by keeping spans.
    scope: Span | None = None


class InlinedSpan(Span, frozen=True, gc=False):
    """The span of a statement, terminator or variable that inlining took from another function."""

    function: str = ""  # that one's `DefId.key`, which is quicker to load than the `DefId`
    call: Span = NO_SPAN  # an `InlinedSpan` too, if the caller was inlined in its turn


class Upvar(Struct, frozen=True, eq=False, gc=False):
    """What a field of the closure or coroutine in local 1 stands for."""

    name: str  # the captured place, as the user would write it
    by_ref: bool
    mutable: bool
    span: Span


class Body(Struct, eq=False):
    """A closure's first argument is itself (by `&`, `&mut` or value, as its kind says), and the
    rest are its parameters, one by one. Until it is lowered, a coroutine's arguments are itself, by
    value, and the resume argument; its return place has the type of its final value."""

    def_id: DefId
    locals: list[LocalDecl]
    blocks: list[Block]
    arg_count: int
    span: Span
    spread_arg: Local | None = None  # "rust-call": this tuple's fields are passed one by one
    yield_ty: Ty | None = None  # set while the body is a coroutine that has not been lowered
    upvars: tuple[Upvar, ...] = ()
    promoted: tuple[Body, ...] = ()  # each returns a reference to its own local, which lives on
    # The `ConstItem`s that the source mentions. Each must evaluate, even if its use is removed.
    required_consts: tuple[Constant, ...] = ()
    has_errors: bool = False  # an error was reported; the body is one `Unreachable` block

    def copy(self) -> Body:
        """A body whose locals, blocks, statement lists and terminators may be changed freely."""
        body = replace(self)
        body.locals = self.locals.copy()
        body.blocks = [
            Block(block.statements.copy(), replace(block.terminator), block.is_cleanup)
            for block in self.blocks
        ]
        return body

    def add_local(self, ty: Ty, span: Span) -> Local:
        self.locals.append(LocalDecl(ty, span))
        return len(self.locals) - 1

    def add_block(self, block: Block) -> BlockId:
        self.blocks.append(block)
        return len(self.blocks) - 1
