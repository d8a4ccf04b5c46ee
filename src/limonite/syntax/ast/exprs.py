"""Expressions, statements and blocks as written."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from limonite.base.operators import BinOp, Literal, UnOp
from limonite.base.span import Ident, Span
from limonite.syntax.ast.common import (
    AnonConst,
    Attribute,
    MacroCall,
    Node,
    Path,
    PathSegment,
    QSelf,
)
from limonite.syntax.tokens import Group

if TYPE_CHECKING:
    from limonite.syntax.ast.items import Item, Param
    from limonite.syntax.ast.patterns import Pat
    from limonite.syntax.ast.types import GenericParam, Ty


class Block(Node):
    """Its value is its last statement, if that is an `ExprStmt` without a semicolon."""

    stmts: list[Stmt]
    unsafe: bool = False
    is_asm_label: bool = False


class LazyBlock(Node):
    """The body of a library function; `parser.parse_lazy_block` parses it."""

    group: Group


class LetStmt(Node):
    attrs: list[Attribute]
    pat: Pat
    ty: Ty | None = None
    init: Expr | None = None
    otherwise: Block | None = None
    is_super: bool = False  # `super let`


class ExprStmt(Node):
    attrs: list[Attribute]
    expr: Expr
    semicolon: bool


class ItemStmt(Node):
    """Never a `MacroItem`. Its attributes are the item's."""

    item: Item


class MacroStmt(Node):
    """Expands to statements. Its `semicolon` passes to the last of them."""

    attrs: list[Attribute]
    call: MacroCall
    semicolon: bool


class EmptyStmt(Node):
    """A stray `;`."""


Stmt = LetStmt | ExprStmt | ItemStmt | MacroStmt | EmptyStmt


class LitExpr(Node):
    value: Literal  # if its kind is ERROR, validation reports why
    text: str = ""  # as written; empty if the compiler made it


class PathExpr(Node):
    qself: QSelf | None
    path: Path


class UnaryExpr(Node):
    op: UnOp
    operand: Expr


class BinaryExpr(Node):
    op: BinOp
    op_span: Span
    left: Expr
    right: Expr


class AssignExpr(Node):
    op_span: Span
    left: Expr
    right: Expr


class AssignOpExpr(Node):
    op: BinOp
    op_span: Span
    left: Expr
    right: Expr


class BorrowExpr(Node):
    """`&operand`, `&mut operand`, or with `raw`, `&raw const operand` and `&raw mut operand`."""

    raw: bool
    mutable: bool
    operand: Expr


class CastExpr(Node):
    operand: Expr
    ty: Ty


class CallExpr(Node):
    callee: Expr
    args: list[Expr]


class MethodCallExpr(Node):
    receiver: Expr
    segment: PathSegment
    args: list[Expr]


class FieldExpr(Node):
    base: Expr
    ident: Ident  # a tuple field's name is its number


class IndexExpr(Node):
    base: Expr
    index: Expr
    brackets: Span


class RangeExpr(Node):
    start: Expr | None
    end: Expr | None
    inclusive: bool


class TryExpr(Node):
    """`operand?`."""

    operand: Expr


class AwaitExpr(Node):
    operand: Expr
    keyword_span: Span


class ParenExpr(Node):
    inner: Expr


class TupleExpr(Node):
    elements: list[Expr]


class ArrayExpr(Node):
    elements: list[Expr]


class RepeatExpr(Node):
    element: Expr
    count: AnonConst


class ExprField(Node):
    attrs: list[Attribute]
    ident: Ident
    value: Expr
    shorthand: bool = False


class StructExpr(Node):
    qself: QSelf | None
    path: Path
    fields: list[ExprField]
    base: Expr | None = None  # `..base`
    rest: Span | None = None  # a bare `..`, for destructuring assignment


class BlockExpr(Node):
    block: Block
    label: Ident | None = None


class ConstBlockExpr(Node):
    block: Block


class AsyncBlockExpr(Node):
    is_move: bool
    block: Block


class TryBlockExpr(Node):
    block: Block


class LetExpr(Node):
    """`let pat = scrutinee`; the parser allows it only in a condition's `&&` chain."""

    pat: Pat
    scrutinee: Expr
    is_misplaced: bool = False  # reported already


class IfExpr(Node):
    condition: Expr
    then: Block
    otherwise: Expr | None  # an `IfExpr` or a `BlockExpr`


class WhileExpr(Node):
    condition: Expr
    body: Block
    label: Ident | None = None


class LoopExpr(Node):
    body: Block
    label: Ident | None = None


class ForExpr(Node):
    pat: Pat
    iterable: Expr
    body: Block
    label: Ident | None = None


class Arm(Node):
    attrs: list[Attribute]
    pat: Pat
    guard: Expr | None
    body: Expr


class MatchExpr(Node):
    scrutinee: Expr
    arms: list[Arm]


class ClosureExpr(Node):
    binder: list[GenericParam] | None  # `for<'a>`, which is unstable
    is_async: bool
    is_move: bool
    params: list[Param]  # an unwritten type is an `InferTy`
    output: Ty | None
    body: Expr
    header_span: Span  # up to the body


class BreakExpr(Node):
    label: Ident | None
    value: Expr | None


class ContinueExpr(Node):
    label: Ident | None


class ReturnExpr(Node):
    value: Expr | None


class UnderscoreExpr(Node):
    """`_`, in destructuring assignment or as an inferred constant."""


class AttributedExpr(Node):
    """An expression with attributes. Those of a whole statement are on its `ExprStmt`."""

    attrs: list[Attribute]
    expr: Expr


class OffsetOfExpr(Node):
    """`builtin # offset_of(container, a.b)`."""

    container: Ty
    fields: list[Ident]


class FormatPlaceholder(msgspec.Struct, eq=False):
    """One `{...}` of a format string. Arguments are indexes into `FormatArgsExpr.args`."""

    span: Span
    argument: int
    trait: str = ""  # as written: "", "?", "x", "X", "o", "b", "e", "E" or "p"
    fill: str | None = None
    align: str = ""  # "<", "^", ">" or ""
    sign: str = ""  # "+", "-" or ""
    alternate: bool = False
    zero_pad: bool = False
    debug_hex: str = ""  # "x" for `x?`, "X" for `X?`
    width: int | None = None
    width_is_argument: bool = False
    precision: int | None = None
    precision_is_argument: bool = False


class FormatArgsExpr(Node):
    """What `format_args!` expands to. Captured names follow the written arguments."""

    pieces: list[str | FormatPlaceholder]
    args: list[Expr]


class AsmOperand(Node):
    kind: str  # "in", "out", "lateout", "inout", "inlateout", "const", "sym" or "label"
    register: str = ""  # a class such as `reg`, or a register's name in its quotes
    input: Expr | None = None  # also the path of `sym` and the block of `label`
    output: Expr | None = None  # None for `_`, and for an `inout` without `=>`
    is_split: bool = False  # `inout(reg) input => output`


class AsmPlaceholder(msgspec.Struct, eq=False):
    operand: int
    modifier: str = ""


class AsmExpr(Node):
    """What `asm!`, `naked_asm!` and `global_asm!` expand to."""

    macro: str  # which of the three
    template: list[str | AsmPlaceholder]
    operands: list[AsmOperand]
    options: list[str]
    clobber_abis: list[str]


class MacroExpr(Node):
    call: MacroCall


class ErrorExpr(Node):
    """Reported already."""


Expr = (
    LitExpr | PathExpr | UnaryExpr | BinaryExpr | AssignExpr | AssignOpExpr | BorrowExpr | CastExpr
    | CallExpr | MethodCallExpr | FieldExpr | IndexExpr | RangeExpr | TryExpr | AwaitExpr
    | ParenExpr | TupleExpr | ArrayExpr | RepeatExpr | StructExpr | BlockExpr | ConstBlockExpr
    | AsyncBlockExpr | TryBlockExpr | LetExpr | IfExpr | WhileExpr | LoopExpr | ForExpr | MatchExpr
    | ClosureExpr | BreakExpr | ContinueExpr | ReturnExpr | UnderscoreExpr | AttributedExpr
    | OffsetOfExpr | FormatArgsExpr | AsmExpr | MacroExpr | ErrorExpr
)  # fmt: skip
