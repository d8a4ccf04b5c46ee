"""Types, and the constants that appear in them.

Invariant: a type with a `def_id` has exactly the arguments that `generics_of(def_id)` lists,
its parents' first. Type aliases are expanded away when syntax is lowered.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.base.ids import DefId
from limonite.ty.regions import Region
from limonite.ty.term import (
    HAS_ERROR,
    HAS_HOLE,
    HAS_OPAQUE,
    HAS_PROJECTION,
    HAS_TY_INFER,
    HAS_TY_PARAM,
    HAS_UNEVALUATED,
    Args,
    Binder,
    Term,
    intern,
    parts,
)

POINTER_BITS = 64

# An integer's, bool's or char's bits (never negative); a tuple of fields for a struct, tuple,
# array or string; for an enum, the variant's index and then its fields. References are skipped.
ValueTree = int | tuple["ValueTree", ...]


class Ty(Term):
    __slots__ = ()


class Const(Term):
    """A value in a type, such as an array's length."""

    __slots__ = ()


class Bool(Ty):
    __slots__ = ()


class Char(Ty):
    __slots__ = ()


class Str(Ty):
    __slots__ = ()


class Never(Ty):
    __slots__ = ()


class ErrorType(Ty):
    """Stands for a type whose mistake has been reported. It unifies with everything."""

    __slots__ = ()
    own_flags = HAS_ERROR


class Int(Ty):
    __slots__ = ("bits", "name", "signed")
    name: str
    bits: int
    signed: bool

    def _unpack(self) -> None:
        self.name = self.head
        self.signed = self.name[0] == "i"
        self.bits = POINTER_BITS if self.name[1:] == "size" else int(self.name[1:])

    @property
    def min(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def max(self) -> int:
        return (1 << self.bits - self.signed) - 1

    def to_bits(self, value: int) -> int:
        return value & (1 << self.bits) - 1

    def from_bits(self, bits: int) -> int:
        return bits - (1 << self.bits) if bits > self.max else bits


class Float(Ty):
    __slots__ = ("bits", "name")
    name: str
    bits: int

    def _unpack(self) -> None:
        self.name = self.head
        self.bits = int(self.name[1:])


class Adt(Ty):
    """A struct, enum or union."""

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> Adt:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head


class Foreign(Ty):
    """An `extern` type."""

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId) -> Foreign:
        return intern(cls, def_id, ())

    def _unpack(self) -> None:
        self.def_id = self.head


class Array(Ty):
    __slots__ = ("element", "length")
    element: Ty
    length: Const

    def __new__(cls, element: Ty, length: Const) -> Array:
        return intern(cls, None, (element, length))

    def _unpack(self) -> None:
        self.element, self.length = parts(self)


class Slice(Ty):
    __slots__ = ("element",)
    element: Ty

    def __new__(cls, element: Ty) -> Slice:
        return intern(cls, None, (element,))

    def _unpack(self) -> None:
        self.element = parts(self)[0]


class Tuple(Ty):
    __slots__ = ("elements",)
    elements: tuple[Ty, ...]

    def __new__(cls, elements: tuple[Ty, ...]) -> Tuple:
        return intern(cls, None, elements)

    def _unpack(self) -> None:
        self.elements = parts(self)


class RawPtr(Ty):
    __slots__ = ("mutable", "pointee")
    pointee: Ty
    mutable: bool

    def __new__(cls, pointee: Ty, mutable: bool) -> RawPtr:
        return intern(cls, mutable, (pointee,))

    def _unpack(self) -> None:
        self.mutable = self.head
        self.pointee = parts(self)[0]


class Ref(Ty):
    __slots__ = ("mutable", "pointee", "region")
    region: Region
    pointee: Ty
    mutable: bool

    def __new__(cls, region: Region, pointee: Ty, mutable: bool) -> Ref:
        return intern(cls, mutable, (region, pointee))

    def _unpack(self) -> None:
        self.mutable = self.head
        self.region, self.pointee = parts(self)


class PatternType(Ty):
    """`base is P`. `bounds` holds the inclusive start and end of each range; none means `!null`."""

    __slots__ = ("base", "bounds")
    base: Ty
    bounds: tuple[Const, ...]

    def __new__(cls, base: Ty, bounds: tuple[Const, ...]) -> PatternType:
        return intern(cls, None, (base, *bounds))

    def _unpack(self) -> None:
        self.base = parts(self)[0]
        self.bounds = parts(self)[1:]


class FnSig(Term):
    """`abi` is as written in `extern "..."`; plain functions have "Rust"."""

    __slots__ = ("abi", "inputs", "output", "unsafe", "variadic")
    inputs: tuple[Ty, ...]
    output: Ty
    unsafe: bool
    abi: str
    variadic: bool

    def __new__(
        cls,
        inputs: tuple[Ty, ...],
        output: Ty,
        unsafe: bool = False,
        abi: str = "Rust",
        variadic: bool = False,
    ) -> FnSig:
        return intern(cls, (unsafe, abi, variadic), (*inputs, output))

    def _unpack(self) -> None:
        self.unsafe, self.abi, self.variadic = self.head
        self.inputs = parts(self)[:-1]
        self.output = parts(self)[-1]


class FnDef(Ty):
    """The zero-sized type of one function or constructor."""

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> FnDef:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head


class FnPtr(Ty):
    """The binder is anonymous (`fold.anonymize`), so that equal types are one object."""

    __slots__ = ("signature",)
    signature: Binder[FnSig]

    def __new__(cls, signature: Binder[FnSig]) -> FnPtr:
        return intern(cls, None, (signature,))

    def _unpack(self) -> None:
        self.signature = parts(self)[0]


class ExistentialTrait(Term):
    """A trait object's principal trait; `args` leaves out `Self`."""

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> ExistentialTrait:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head


class ExistentialProjection(Term):
    """`Item = term` in a trait object; `own_args` leaves out `Self`."""

    __slots__ = ("def_id", "own_args", "term")
    def_id: DefId
    own_args: Args
    term: Term

    def __new__(cls, def_id: DefId, own_args: Args, term: Term) -> ExistentialProjection:
        return intern(cls, def_id, (*own_args, term))

    def _unpack(self) -> None:
        self.def_id = self.head
        self.own_args = self.args[:-1]
        self.term = self.args[-1]


class Dynamic(Ty):
    """`dyn Principal<Item = T> + Auto + 'region`. Each binder is anonymous."""

    __slots__ = ("auto_traits", "principal", "projections", "region")
    principal: Binder[ExistentialTrait] | None
    projections: tuple[Binder[ExistentialProjection], ...]
    auto_traits: tuple[DefId, ...]
    region: Region

    def __new__(
        cls,
        principal: Binder[ExistentialTrait] | None,
        projections: tuple[Binder[ExistentialProjection], ...],
        auto_traits: tuple[DefId, ...],
        region: Region,
    ) -> Dynamic:
        autos = tuple(sorted(set(auto_traits), key=lambda trait: trait.key))
        if principal is None:
            return intern(cls, autos, (region,))
        ordered = sorted(projections, key=lambda bound: bound.value.def_id.key)
        return intern(cls, autos, (region, principal, *ordered))

    def _unpack(self) -> None:
        self.auto_traits = self.head
        self.region = parts(self)[0]
        self.principal = parts(self)[1] if len(self.args) > 1 else None
        self.projections = parts(self)[2:]


class Closure(Ty):
    """`args` is the enclosing body's, then the kind, the signature and the tuple of captures.

    The signature is an `FnPtr` with the ABI "rust-call" and one input, the tuple of arguments.
    """

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> Closure:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head

    @property
    def parent_args(self) -> Args:
        return self.args[:-3]

    @property
    def kind_ty(self) -> Ty:
        found: Ty = parts(self)[-3]
        return found

    @property
    def signature_ty(self) -> Ty:
        found: Ty = parts(self)[-2]
        return found

    @property
    def upvars_ty(self) -> Ty:
        found: Ty = parts(self)[-1]
        return found


class CoroutineClosure(Ty):
    """An async closure. `args` is the enclosing body's, then the four parts named below.

    The signature is `fn(Resume, (Args...)) -> (Yield, Return)`; `captures_by_ref_ty` is
    `for<'env> fn() -> (Captures...)`, what the coroutine holds when it borrows from the closure.
    """

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> CoroutineClosure:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head

    @property
    def parent_args(self) -> Args:
        return self.args[:-4]

    @property
    def kind_ty(self) -> Ty:
        found: Ty = parts(self)[-4]
        return found

    @property
    def signature_ty(self) -> Ty:
        found: Ty = parts(self)[-3]
        return found

    @property
    def upvars_ty(self) -> Ty:
        found: Ty = parts(self)[-2]
        return found

    @property
    def captures_by_ref_ty(self) -> Ty:
        found: Ty = parts(self)[-1]
        return found


class Coroutine(Ty):
    """An async block or body. `args` is the enclosing body's, then the five parts named below.

    `kind_ty` is `()`, but in an async closure, where it is the kind of the call that made it.
    """

    __slots__ = ("def_id",)
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> Coroutine:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head

    @property
    def parent_args(self) -> Args:
        return self.args[:-5]

    @property
    def kind_ty(self) -> Ty:
        found: Ty = parts(self)[-5]
        return found

    @property
    def resume_ty(self) -> Ty:
        found: Ty = parts(self)[-4]
        return found

    @property
    def yield_ty(self) -> Ty:
        found: Ty = parts(self)[-3]
        return found

    @property
    def return_ty(self) -> Ty:
        found: Ty = parts(self)[-2]
        return found

    @property
    def upvars_ty(self) -> Ty:
        found: Ty = parts(self)[-1]
        return found


class Projection(Ty):
    """`<Self as Trait<A>>::Name<B>`, with `args` Self, A, B.

    `def_id` is the trait's associated type, or an `impl Trait` that a trait's method returns.
    """

    __slots__ = ("def_id",)
    own_flags = HAS_PROJECTION
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> Projection:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head

    @property
    def self_ty(self) -> Ty:
        found: Ty = parts(self)[0]
        return found


class Opaque(Ty):
    """`impl Trait`. `args` is its parent's, then the late-bound regions that it captures."""

    __slots__ = ("def_id",)
    own_flags = HAS_OPAQUE
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> Opaque:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head


class Param(Ty):
    """A type parameter. In a trait, `Self` has index 0."""

    __slots__ = ("index", "name")
    own_flags = HAS_TY_PARAM
    index: int
    name: str

    def __new__(cls, index: int, name: str) -> Param:
        return intern(cls, (index, name), ())

    def _unpack(self) -> None:
        self.index, self.name = self.head


class SizedParam(Param):
    """A parameter outside its environment, of which only this is known: a pointer to it is thin."""

    __slots__ = ()


class Hole(Ty):
    """A `_` in an annotation, with the type inferred for it. Equal holes have equal regions."""

    __slots__ = ("inferred",)
    own_flags = HAS_HOLE
    inferred: Ty

    def __new__(cls, index: int, inferred: Ty) -> Hole:
        return intern(cls, index, (inferred,))

    def _unpack(self) -> None:
        self.inferred = parts(self)[0]


class TyVar(Ty):
    __slots__ = ("index",)
    own_flags = HAS_TY_INFER
    index: int

    def __new__(cls, index: int) -> TyVar:
        return intern(cls, index, ())

    def _unpack(self) -> None:
        self.index = self.head


class IntVar(Ty):
    __slots__ = ("index",)
    own_flags = HAS_TY_INFER
    index: int

    def __new__(cls, index: int) -> IntVar:
        return intern(cls, index, ())

    def _unpack(self) -> None:
        self.index = self.head


class FloatVar(Ty):
    __slots__ = ("index",)
    own_flags = HAS_TY_INFER
    index: int

    def __new__(cls, index: int) -> FloatVar:
        return intern(cls, index, ())

    def _unpack(self) -> None:
        self.index = self.head


class ConstParam(Const):
    __slots__ = ("index", "name")
    own_flags = HAS_TY_PARAM
    index: int
    name: str

    def __new__(cls, index: int, name: str) -> ConstParam:
        return intern(cls, (index, name), ())

    def _unpack(self) -> None:
        self.index, self.name = self.head


class ConstVar(Const):
    __slots__ = ("index",)
    own_flags = HAS_TY_INFER
    index: int

    def __new__(cls, index: int) -> ConstVar:
        return intern(cls, index, ())

    def _unpack(self) -> None:
        self.index = self.head


class Value(Const):
    __slots__ = ("ty", "value")
    ty: Ty
    value: ValueTree

    def __new__(cls, ty: Ty, value: ValueTree) -> Value:
        return intern(cls, value, (ty,))

    def _unpack(self) -> None:
        self.value = self.head
        self.ty = parts(self)[0]


class Unevaluated(Const):
    """An anonymous or named constant that normalisation turns into a `Value`."""

    __slots__ = ("def_id",)
    own_flags = HAS_UNEVALUATED
    def_id: DefId

    def __new__(cls, def_id: DefId, args: Args) -> Unevaluated:
        return intern(cls, def_id, args)

    def _unpack(self) -> None:
        self.def_id = self.head


class ErrorConst(Const):
    __slots__ = ()
    own_flags = HAS_ERROR


BOOL = intern(Bool, None, ())
CHAR = intern(Char, None, ())
STR = intern(Str, None, ())
NEVER = intern(Never, None, ())
ERROR_TYPE = intern(ErrorType, None, ())
ERROR_CONST = intern(ErrorConst, None, ())
UNIT = Tuple(())
SELF = Param(0, "Self")

I8 = intern(Int, "i8", ())
I16 = intern(Int, "i16", ())
I32 = intern(Int, "i32", ())
I64 = intern(Int, "i64", ())
I128 = intern(Int, "i128", ())
ISIZE = intern(Int, "isize", ())
U8 = intern(Int, "u8", ())
U16 = intern(Int, "u16", ())
U32 = intern(Int, "u32", ())
U64 = intern(Int, "u64", ())
U128 = intern(Int, "u128", ())
USIZE = intern(Int, "usize", ())
F16 = intern(Float, "f16", ())
F32 = intern(Float, "f32", ())
F64 = intern(Float, "f64", ())
F128 = intern(Float, "f128", ())

INTS = {ty.name: ty for ty in (I8, I16, I32, I64, I128, ISIZE, U8, U16, U32, U64, U128, USIZE)}
FLOATS = {ty.name: ty for ty in (F16, F32, F64, F128)}
PRIMITIVES: dict[str, Ty] = {"bool": BOOL, "char": CHAR, "str": STR, **INTS, **FLOATS}


def usize_value(value: int) -> Value:
    return Value(USIZE, value)


def known_length(length: Const) -> int | None:
    return length.value if type(length) is Value and isinstance(length.value, int) else None


class ClosureKind(IntEnum):
    """A closure implements the trait of its own kind and of every later one."""

    FN = 0
    FN_MUT = 1
    FN_ONCE = 2


# A kind is inferred like a type, so it is encoded as one.
CLOSURE_KIND_TYPES: dict[ClosureKind, Ty] = {
    ClosureKind.FN: I8,
    ClosureKind.FN_MUT: I16,
    ClosureKind.FN_ONCE: I32,
}
CLOSURE_KINDS = {ty: kind for kind, ty in CLOSURE_KIND_TYPES.items()}
