"""What the lowering of MIR asks of a back end.

Invariant: nothing here knows a Rust type. Machine types and operations are spelled as LLVM spells
them, and a truth value is an `i8` that holds 0 or 1.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Protocol, runtime_checkable

from msgspec import Struct

from limonite.codegen.kept_parts import KeptParts
from limonite.interp.function_facts import FunctionTraits

# "i8" to "i128", "half", "float", "double", "fp128", "ptr", or a vector such as "<4 x i32>".
MachineType = str
# An `int` is an integer whose bits are known, so that the lowering can fold it. Text is the back
# end's own name for a value.
Value = int | str
Typed = tuple[MachineType, Value]
Label = str

POINTER: MachineType = "ptr"
WORD: MachineType = "i64"
BYTE: MachineType = "i8"
WORD_SIZE = 8
UNDEFINED: Value = "undef"


class Hints(Struct, frozen=True, eq=False, kw_only=True):
    """What is known of a scalar. A back end may ignore all of it."""

    defined: bool = False  # no bit is uninitialised
    valid: tuple[int, int] | None = None  # of an integer: first and last, perhaps wrapping
    non_null: bool = False
    align: int = 1
    dereferenceable: int = 0
    unaliased: bool = False
    read_only: bool = False
    private: bool = False  # the callee's own copy of an argument, which it does not keep


class Passing(StrEnum):
    PLAIN = "plain"
    ZERO_EXTENDED = "zeroext"
    SIGN_EXTENDED = "signext"
    RESULT_ADDRESS = "sret"
    ON_STACK = "byval"  # given as an address; the call copies `Parameter.size` bytes


class Parameter(Struct, frozen=True, eq=False):
    type: MachineType
    hints: Hints | None = None
    passing: Passing = Passing.PLAIN
    size: int = 0  # with `align`, of the memory behind RESULT_ADDRESS or ON_STACK
    align: int = 1


class Signature(Struct, frozen=True, eq=False):
    parameters: tuple[Parameter, ...]
    results: tuple[Parameter, ...]
    fixed_count: int | None = None  # of a variadic call: how many parameters are declared
    is_windows: bool = False  # by Microsoft's convention, not System V's


class Linkage(StrEnum):
    PRIVATE = "private"  # to its object file; its address means nothing
    LOCAL = "local"  # to its object file
    PROGRAM = "program"  # to the executable
    MERGED = "merged"  # as PROGRAM, and the linker keeps one of several copies
    COPIED = "copied"  # as MERGED, of a constant that each object which uses it defines
    PUBLIC = "public"  # a name that C code may use or define
    WEAK = "weak"  # a declaration whose address is null when nothing defines it


class DataTraits(Struct, frozen=True, kw_only=True):
    mutable: bool = False
    thread_local: bool = False
    section: str | None = None
    retained: bool = False  # kept even if nothing refers to it


# A run of constant memory: bytes, an address, or a number of uninitialised bytes.
Chunk = bytes | str | int


class Landing(StrEnum):
    """What the code that a panic unwinds to will do with it."""

    CLEANUP = "cleanup"  # `resume` it
    TERMINATE = "terminate"
    CATCH = "catch"


class Assembly(Struct, frozen=True, kw_only=True):
    """An `asm!` block. Operands are numbered outputs first."""

    template: tuple[str | tuple[int, str], ...]  # text, or an operand and its GCC modifier
    outputs: tuple[tuple[str, MachineType], ...]  # each with its GCC constraint
    inputs: tuple[tuple[str, Typed], ...]
    clobbers: tuple[str, ...]
    options: tuple[str, ...]


class Unsupported(Exception):
    """The back end cannot compile what the text names."""


class AssemblyError(Exception):
    """The assembler refused the program's own assembly. The text is what it said."""


class Position(Struct, frozen=True):
    """A place in the source, for debuggers."""

    file: str  # absolute, or relative to `folder`
    line: int
    folder: str


@runtime_checkable
class TakesLines(Protocol):
    """A `Builder` that can tell debuggers of lines, and of no more."""

    def begin_at(self, position: Position) -> None:
        """Gives the source of the function. It precedes any instruction."""

    def go_on_at(self, position: Position) -> None:
        """Gives the source of the instructions that follow."""


class Builder(Protocol):
    """Writes one function. Each instruction goes to the end of the block started last."""

    parameters: Sequence[Value]

    def finish(self) -> None: ...

    # Control

    def new_label(self) -> Label: ...
    def start(self, label: Label) -> None: ...
    def jump(self, target: Label) -> None: ...
    def branch(self, flag: Value, then: Label, otherwise: Label, likely: bool | None) -> None: ...
    def switch(
        self, ty: MachineType, value: Value, cases: list[tuple[int, Label]], otherwise: Label
    ) -> None: ...
    def unreachable(self) -> None: ...
    def leave(self, results: Sequence[Value]) -> None: ...

    def call(
        self,
        signature: Signature,
        callee: Value,
        arguments: Sequence[Value],
        unwind: tuple[Label, Landing] | None = None,
        may_unwind: bool = True,
    ) -> Sequence[Value]:
        """Without `unwind`, a panic goes on to the caller."""

    def exception(self) -> Value:
        """The address of the panic that is being unwound."""

    def resume(self) -> None: ...
    def assembly(self, block: Assembly) -> Sequence[Value]: ...

    # Memory

    def stack_slot(self, size: int, align: int) -> Value: ...
    def mark_slot(self, slot: Value, live: bool) -> None: ...
    def load(self, ty: MachineType, address: Value, align: int, hints: Hints | None) -> Value: ...
    def store(self, ty: MachineType, value: Value, address: Value, align: int) -> None: ...
    def volatile_load(self, ty: MachineType, address: Value, align: int) -> Value: ...
    def volatile_store(self, ty: MachineType, value: Value, address: Value, align: int) -> None: ...

    def invariant_load(self, ty: MachineType, address: Value, hints: Hints | None) -> Value:
        """Of a word that never changes."""

    def offset(self, address: Value, amount: Value) -> Value:
        """Forwards by `amount` bytes, within one allocation."""

    def element(self, address: Value, stride: int, index: Value, flags: str) -> Value:
        """`flags` is "" (wrapping), "inbounds", or "inbounds nuw" (and never backwards)."""

    def copy(
        self,
        target: Value,
        target_align: int,
        source: Value,
        source_align: int,
        size: Value,
        overlapping: bool = False,
        volatile: bool = False,
    ) -> None: ...
    def fill(
        self, target: Value, align: int, byte: Value, size: Value, volatile: bool = False
    ) -> None: ...
    def thread_local_address(self, variable: Value) -> Value: ...

    def escape(self, address: Value) -> None:
        """Makes the optimiser assume that the memory is read and written here."""

    # Atomics

    def atomic_load(self, ty: MachineType, address: Value, size: int, order: str) -> Value: ...
    def atomic_store(self, value: Typed, address: Value, size: int, order: str) -> None: ...
    def atomic_update(self, op: str, value: Typed, address: Value, order: str) -> Value: ...
    def compare_exchange(
        self, address: Value, old: Typed, new: Value, orders: tuple[str, str], weak: bool
    ) -> tuple[Value, Value]: ...
    def fence(self, order: str, single_thread: bool) -> None: ...

    # Arithmetic, on scalars or lane by lane

    def binary(self, op: str, ty: MachineType, left: Value, right: Value) -> Value: ...
    def negate_float(self, ty: MachineType, value: Value) -> Value: ...
    def convert(self, op: str, source: MachineType, value: Value, target: MachineType) -> Value: ...
    def compare(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value: ...
    def select(
        self,
        flag: Value,
        ty: MachineType,
        then: Value,
        otherwise: Value,
        unpredictable: bool = False,
    ) -> Value: ...
    def assume(self, flag: Value) -> None: ...

    def checked(self, op: str, ty: MachineType, left: Value, right: Value) -> tuple[Value, Value]:
        """The wrapped result of `op`, such as "sadd", and whether it overflowed."""

    def primitive(self, name: str, result: MachineType | None, *arguments: Typed) -> Value:
        """An operation that LLVM has as the intrinsic `llvm.NAME`."""

    # Vectors. A mask is a vector of `i1`.

    def lane(self, ty: MachineType, vector: Value, index: Value) -> Value: ...
    def with_lane(self, ty: MachineType, vector: Value, index: Value, lane: Typed) -> Value: ...
    def shuffle(self, ty: MachineType, left: Value, right: Value, order: Typed) -> Value:
        """`order` is a constant vector of `i32`."""

    def compare_lanes(
        self, predicate: str, ty: MachineType, left: Value, right: Value
    ) -> Value: ...
    def select_lanes(self, mask: Typed, ty: MachineType, then: Value, other: Value) -> Value: ...


@runtime_checkable
class Divisible(Protocol):
    """A module that can use several cores."""

    def object_parts(self, kept: KeptParts | None = None) -> list[Callable[[], bytes]]:
        """In place of `object_code`, a job for each object file.

        There is only one unless it is an executable's own module.
        """


class Module(Protocol):
    """Writes one object file. A symbol that it defines need not be declared."""

    def object_code(self) -> bytes:
        """This and the next two come after every definition, perhaps on another thread.

        They may raise `AssemblyError`.
        """

    def assembly_text(self) -> str: ...

    def listing(self) -> str:
        """The back end's own representation of the code, for people."""

    def address(self, symbol: str) -> str: ...
    def displaced(self, address: str, offset: int) -> str: ...

    def constant(self, ty: MachineType, size: int, bits: int) -> Value:
        """The value of `size` bytes that has these bits."""

    def address_as_integer(self, address: str) -> Value: ...

    def declare_function(
        self, symbol: str, linkage: Linkage, signature: Signature | None, traits: FunctionTraits
    ) -> None:
        """Without a signature if only its address is used. A later call may supply one."""

    def declare_data(self, symbol: str, linkage: Linkage, thread_local: bool) -> None: ...
    def define_function(
        self, symbol: str, linkage: Linkage, signature: Signature, traits: FunctionTraits
    ) -> Builder: ...
    def define_data(
        self, symbol: str, linkage: Linkage, chunks: list[Chunk], align: int, traits: DataTraits
    ) -> None: ...

    def global_assembly(self, text: str, symbols: Sequence[str]) -> None:
        """Adds text for the GNU assembler. It names `symbols`, which are kept even if local."""

    def forward(self, symbol: str, target: str | None) -> None:
        """Defines a function that is `target` by another name; without one, it does nothing."""
