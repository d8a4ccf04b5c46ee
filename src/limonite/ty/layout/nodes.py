"""A type's size, alignment, fields and variants, in bytes.

Invariant: layouts are computed in this package alone; the interpreter and back ends only read.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.ty.types import Ty


class Primitive(StrEnum):
    INT = "int"
    FLOAT = "float"
    POINTER = "pointer"


class Scalar(Struct, frozen=True):
    """Valid bits run from `start` to `end` inclusive, and may wrap around."""

    primitive: Primitive
    size: int
    signed: bool
    start: int
    end: int
    maybe_uninit: bool = False  # within a union or some variant's padding: any bytes will do

    @property
    def mask(self) -> int:
        return (1 << 8 * self.size) - 1

    @property
    def spare(self) -> int:
        """How many bit patterns are invalid."""
        return (self.start - self.end - 1) & self.mask

    def allows(self, bits: int) -> bool:
        if self.start <= self.end:
            return self.start <= bits <= self.end
        return bits >= self.start or bits <= self.end


class Shape(StrEnum):
    """How a value can travel outside memory."""

    SCALAR = "scalar"  # `first`
    PAIR = "pair"  # `first`, then `second` at `second_offset`
    VECTOR = "vector"  # `count` lanes of `first`
    MEMORY = "memory"  # also every zero-sized or unsized type


class Niche(Struct, frozen=True):
    offset: int
    scalar: Scalar


class NicheEncoding(Struct, frozen=True):
    """Variant `first + n`, up to `last`, has the tag `start + n`, wrapping; else `untagged`."""

    untagged: int
    first: int
    last: int
    start: int


class Tag(Struct, frozen=True):
    offset: int
    scalar: Scalar
    niche: NicheEncoding | None  # None: the tag is the discriminant, cut to the tag's size


class Layout(Struct, eq=False, kw_only=True):
    """The layout of a type, or of one variant of an enum or coroutine.

    A variant has the size, alignment, shape and scalars of the whole. So a field of a `SCALAR` or
    `PAIR` is zero-sized, or all of it, or the half that its offset names.
    """

    ty: Ty
    size: int  # of an unsized type: its sized prefix
    align: int
    shape: Shape
    sized: bool = True
    uninhabited: bool = False
    first: Scalar | None = None
    second: Scalar | None = None
    second_offset: int = 0
    # By field, in source order. A wide pointer has two fields; a coroutine's are its captures.
    offsets: tuple[int, ...] = ()
    field_types: tuple[Ty, ...] = ()
    count: int = 0  # the elements of an array or lanes of a vector
    variant: int = 0  # which variant this is, when there is no `tag`
    tag: Tag | None = None
    variants: tuple[Layout, ...] = ()  # of an enum or coroutine: one for each, even without a tag
    niche: Niche | None = None  # the largest

    @property
    def is_zst(self) -> bool:
        return self.sized and not self.size

    @property
    def is_1zst(self) -> bool:
        """Zero-sized and unaligned: such a field changes no layout."""
        return self.sized and not self.size and self.align == 1


class LayoutProblem(StrEnum):
    GENERIC = "depends on a generic parameter"
    TOO_LARGE = "is too large for the target"
    RECURSIVE = "depends on itself"
    UNSIZED_FIELD = "has an unsized field where none may be"
    REPORTED = "holds an error"


class LayoutError(Exception):
    def __init__(self, ty: Ty, problem: LayoutProblem) -> None:
        super().__init__(f"the layout of `{ty}` {problem}")
        self.ty = ty
        self.problem = problem
