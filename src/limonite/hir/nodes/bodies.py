"""Expressions, patterns and statements.

Invariant: no parentheses, macros, `for`, `while`, `?`, ranges or `.await` remain, and every
`break` and variable names its target by id. Code that lowering made has a span for which
`is_desugaring` holds.
"""

from __future__ import annotations

from enum import StrEnum

from limonite.base.ids import DefId
from limonite.base.operators import BinOp, Literal, UnOp
from limonite.base.span import NO_SPAN, Ident, Span
from limonite.hir.nodes.attributes import Attrs
from limonite.hir.nodes.types import (
    ConstArg,
    FnDecl,
    GenericParam,
    Node,
    Numbered,
    PathSegment,
    QPath,
    Ty,
)

# Patterns


class WildPat(Numbered, frozen=True):
    pass


class ByRef(StrEnum):
    NO = ""
    SHARED = "ref"
    MUT = "ref mut"


class BindingPat(Numbered, frozen=True):
    local: int  # its own id, or in a later alternative of an or-pattern, that of the first
    name: str
    mutable: bool = False  # `mut x`
    by_ref: ByRef = ByRef.NO
    subpattern: Pat | None = None


class PathPat(Numbered, frozen=True):
    """A constant, or a unit struct or variant."""

    path: QPath


class LitPat(Numbered, frozen=True):
    literal: Literal
    negated: bool = False


class RangePat(Numbered, frozen=True):
    start: LitPat | PathPat | None
    end: LitPat | PathPat | None
    inclusive: bool


class PatField(Numbered, frozen=True):
    name: Ident
    pat: Pat
    shorthand: bool = False


class StructPat(Numbered, frozen=True):
    path: QPath
    fields: tuple[PatField, ...]
    has_rest: bool


class TupleStructPat(Numbered, frozen=True):
    path: QPath
    elements: tuple[Pat, ...]
    rest: int | None = None  # how many elements come before the `..`


class TuplePat(Numbered, frozen=True):
    elements: tuple[Pat, ...]
    rest: int | None = None


class SlicePat(Numbered, frozen=True):
    """`rest` is a `WildPat` for `..`, and a `BindingPat` for `name @ ..`."""

    before: tuple[Pat, ...]
    rest: Pat | None
    after: tuple[Pat, ...]


class RefPat(Numbered, frozen=True):
    pat: Pat
    mutable: bool


class OrPat(Numbered, frozen=True):
    alternatives: tuple[Pat, ...]


class ErrorPat(Numbered, frozen=True):
    pass


Pat = (
    WildPat
    | BindingPat
    | PathPat
    | LitPat
    | RangePat
    | StructPat
    | TupleStructPat
    | TuplePat
    | SlicePat
    | RefPat
    | OrPat
    | ErrorPat
)


# Statements. Items in a block are definitions of their own, and leave no statement.


class LetSource(StrEnum):
    WRITTEN = "let"
    ASYNC_PARAM = "async parameter"
    ASSIGNMENT = "destructuring assignment"


class LetStmt(Numbered, frozen=True):
    pat: Pat
    ty: Ty | None
    init: Expr | None
    otherwise: Block | None = None  # `let ... else`
    is_super: bool = False  # `super let`: lives as long as the block's own temporaries would
    source: LetSource = LetSource.WRITTEN


class ExprStmt(Numbered, frozen=True):
    expr: Expr
    has_semicolon: bool  # without one, the expression must have the type `()`


Stmt = LetStmt | ExprStmt


# Expressions


class BlockSafety(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"
    COMPILER_UNSAFE = "unsafe, made by lowering"
    ASM_LABEL = "safe, whatever is around it"


class Block(Numbered, frozen=True):
    """Also an expression."""

    stmts: tuple[Stmt, ...]
    tail: Expr | None
    safety: BlockSafety = BlockSafety.SAFE
    breakable: bool = False  # labelled, or a `try` block: a `Break` may name it


class Lit(Numbered, frozen=True):
    literal: Literal


class PathExpr(Numbered, frozen=True):
    """Also a variable: a `Path` whose `res` is a `Local`."""

    path: QPath


class Call(Numbered, frozen=True):
    callee: Expr
    args: tuple[Expr, ...]


class MethodCall(Numbered, frozen=True):
    receiver: Expr
    segment: PathSegment
    args: tuple[Expr, ...]
    traits: tuple[DefId, ...]  # those in scope that have an item of this name


class Field(Numbered, frozen=True):
    base: Expr
    name: Ident


class Index(Numbered, frozen=True):
    base: Expr
    index: Expr
    brackets: Span = NO_SPAN  # where `Index::index` sees its caller


class Unary(Numbered, frozen=True):
    op: UnOp
    operand: Expr


class Binary(Numbered, frozen=True):
    op: BinOp
    left: Expr
    right: Expr
    op_span: Span


class Assign(Numbered, frozen=True):
    target: Expr
    value: Expr
    op_span: Span


class AssignOp(Numbered, frozen=True):
    op: BinOp
    target: Expr
    value: Expr
    op_span: Span


class AddrOf(Numbered, frozen=True):
    operand: Expr
    mutable: bool
    raw: bool = False


class Cast(Numbered, frozen=True):
    operand: Expr
    ty: Ty


class Tuple(Numbered, frozen=True):
    elements: tuple[Expr, ...]


class Array(Numbered, frozen=True):
    elements: tuple[Expr, ...]


class Repeat(Numbered, frozen=True):
    element: Expr
    count: ConstArg


class ExprField(Numbered, frozen=True):
    name: Ident
    value: Expr
    shorthand: bool = False


class StructExpr(Numbered, frozen=True):
    path: QPath
    fields: tuple[ExprField, ...]
    base: Expr | None = None


class Let(Numbered, frozen=True):
    """Only in the condition of an `If` or in a guard, perhaps under `&&`."""

    pat: Pat
    init: Expr


class If(Numbered, frozen=True):
    """`then` and `otherwise` are blocks, but for an `else if`."""

    condition: Expr
    then: Expr
    otherwise: Expr | None


class LoopSource(StrEnum):
    LOOP = "loop"
    WHILE = "while"  # `loop { if condition { body } else { break } }`
    FOR = "for"


class Loop(Numbered, frozen=True):
    body: Block
    source: LoopSource = LoopSource.LOOP


class Arm(Numbered, frozen=True):
    pat: Pat
    guard: Expr | None
    body: Expr


class MatchSource(StrEnum):
    MATCH = "match"
    FOR = "for"
    TRY = "?"
    AWAIT = "await"


class Match(Numbered, frozen=True):
    scrutinee: Expr
    arms: tuple[Arm, ...]
    source: MatchSource = MatchSource.MATCH


class DropTemps(Numbered, frozen=True):
    """The value of `expr`, with its temporaries dropped first. It is put around a `for` loop."""

    expr: Expr


class Break(Numbered, frozen=True):
    """One with no valid target is reported by lowering, and becomes an `ErrorExpr`."""

    target: int  # the id of a `Loop`, or of a breakable `Block`
    value: Expr | None


class Continue(Numbered, frozen=True):
    target: int


class Return(Numbered, frozen=True):
    value: Expr | None


class Param(Numbered, frozen=True):
    pat: Pat


class ClosureKind(StrEnum):
    CLOSURE = "closure"
    ASYNC_CLOSURE = "async closure"  # its body is an `ASYNC_CLOSURE_BODY`
    # The rest are coroutines. Their one parameter is the resume argument, a `ResumeTy`.
    ASYNC_BLOCK = "async block"
    ASYNC_FN_BODY = "async fn body"
    ASYNC_CLOSURE_BODY = "async closure body"


class Closure(Numbered, frozen=True):
    """The body of an `async fn` or async closure begins by moving each parameter into itself.

    The return type written on an async closure is the `decl.output` of both it and its body.
    """

    def_id: DefId  # its parent is the enclosing closure, inline constant or owner
    kind: ClosureKind
    by_move: bool
    binder: tuple[GenericParam, ...]  # also the lifetimes elided in parameters' types
    decl: FnDecl
    params: tuple[Param, ...]
    body: Expr
    header_span: Span
    upvars: tuple[int, ...]  # the outer variables that it mentions, in order of first mention

    @property
    def is_coroutine(self) -> bool:
        return self.kind not in (ClosureKind.CLOSURE, ClosureKind.ASYNC_CLOSURE)


class Yield(Numbered, frozen=True):
    """Suspends the enclosing coroutine, and gives the next resume argument. Made by `.await`."""

    value: Expr


class ConstBlock(Numbered, frozen=True):
    """`const { .. }`, typed together with its owner."""

    def_id: DefId
    body: Expr


class OffsetOf(Numbered, frozen=True):
    container: Ty
    fields: tuple[Ident, ...]


class AsmOperand(Node, frozen=True):
    kind: str  # "in", "out", "lateout", "inout", "inlateout", "const", "sym" or "label"
    span: Span
    register: str = ""  # a class such as "reg", or with `explicit`, a register such as "eax"
    explicit: bool = False
    # What is read. For `inout` without `=>` it is also written; for "sym" it is a path.
    expr: Expr | None = None
    output: Expr | None = None  # what is written; None for `_`
    split: bool = False  # `inout(..) a => b`


class InlineAsm(Numbered, frozen=True):
    template: tuple[str | tuple[int, str], ...]  # text, or an operand's index and modifier
    operands: tuple[AsmOperand, ...]
    options: tuple[str, ...]
    clobber_abis: tuple[str, ...]


class ErrorExpr(Numbered, frozen=True):
    """Reported already."""


Expr = (
    Block
    | Lit
    | PathExpr
    | Call
    | MethodCall
    | Field
    | Index
    | Unary
    | Binary
    | Assign
    | AssignOp
    | AddrOf
    | Cast
    | Tuple
    | Array
    | Repeat
    | StructExpr
    | Let
    | If
    | Loop
    | Match
    | DropTemps
    | Break
    | Continue
    | Return
    | Closure
    | Yield
    | ConstBlock
    | OffsetOf
    | InlineAsm
    | ErrorExpr
)


class Body(Node, frozen=True):
    """The code of a function, constant, static or anonymous constant."""

    owner: DefId
    params: tuple[Param, ...]  # their types are in the `FnItem`
    value: Expr
    node_count: int  # every id is below this
    nested: dict[DefId, Closure | ConstBlock]  # at any depth; inner ones come first
    attrs: dict[int, Attrs]  # of the few nodes that have any
    has_errors: bool = False
