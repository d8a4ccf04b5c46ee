"""Operators and literals, which keep one form from the AST down to THIR."""

from enum import StrEnum

from msgspec import Struct


class BinOp(StrEnum):
    ADD = "+"
    SUB = "-"
    MUL = "*"
    DIV = "/"
    REM = "%"
    AND = "&&"
    OR = "||"
    BIT_XOR = "^"
    BIT_AND = "&"
    BIT_OR = "|"
    SHL = "<<"
    SHR = ">>"
    EQ = "=="
    NE = "!="
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="


COMPARISONS = frozenset({BinOp.EQ, BinOp.NE, BinOp.LT, BinOp.LE, BinOp.GT, BinOp.GE})


class UnOp(StrEnum):
    DEREF = "*"
    NOT = "!"
    NEG = "-"


class LitKind(StrEnum):
    BOOL = "bool"  # value: bool
    INT = "integer"  # value: int
    FLOAT = "float"  # value: str, decimal and without `_`, so that it is rounded only once
    CHAR = "char"  # value: int, the code point
    BYTE = "byte"  # value: int
    STR = "string"  # value: str
    BYTE_STR = "byte string"  # value: bytes
    C_STR = "C string"  # value: bytes, with the final NUL
    ERROR = "error"


class Literal(Struct, frozen=True):
    """A literal's meaning, with escapes decoded. `1f32` is a FLOAT."""

    kind: LitKind
    value: int | str | bytes
    suffix: str = ""
