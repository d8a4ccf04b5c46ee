"""How arguments and results travel between functions.

Invariant: a convention depends only on the forms of the values, so a caller derives it from its
operands and a callee from its locals, and neither instantiates a signature.
"""

from __future__ import annotations

from enum import IntEnum

from msgspec import Struct

from limonite.codegen import c_abi, hints
from limonite.codegen.builder import POINTER, WORD_SIZE, Hints, Parameter, Passing, Signature
from limonite.codegen.forms import MEMORY, PAIR, ZERO, Form
from limonite.codegen.portable.machine_types import lanes_of
from limonite.interp.function_facts import RUST_ABIS
from limonite.ty.layout.nodes import Shape

_WINDOWS_ABIS = frozenset({"win64", "win64-unwind", "efiapi"})
C_ABIS = _WINDOWS_ABIS | {
    f"{name}{unwind}" for name in ("C", "system", "cdecl", "sysv64") for unwind in ("", "-unwind")
}
# Of LLVM's own intrinsics, which take vectors and structs as they are.
UNADJUSTED = "unadjusted"

_BASELINE_VECTOR_SIZE = 16  # a wider one is in a register only where target features allow


class Mode(IntEnum):
    IGNORED = 0
    SCALARS = 1  # the one or two of its form
    PIECES = 2  # its bytes, cut into machine values
    ADDRESS = 3  # of memory that the callee may overwrite; then, if it is unsized, its metadata
    STACK = 4


IGNORED, SCALARS, PIECES, ADDRESS, STACK = Mode


class Transfer(Struct, frozen=True, eq=False):
    """How one value is passed."""

    mode: Mode
    parameters: tuple[Parameter, ...] = ()
    offsets: tuple[int, ...] = ()  # of each piece


class Convention(Struct, frozen=True, eq=False):
    """The address of a result that is returned in memory is the first machine argument."""

    arguments: tuple[Transfer, ...]
    result: Transfer
    signature: Signature
    feature: str | None = None  # the one that its widest vector needs, beyond the baseline


_NOTHING = Transfer(IGNORED)


class Conventions:
    """Only optimised code has use for hints."""

    def __init__(self, with_hints: bool) -> None:
        self._with_hints = with_hints
        self._known: dict[tuple[object, ...], Convention] = {}
        self._rust_arguments: dict[Form, Transfer] = {}

    def get(
        self, abi: str, arguments: list[Form], result: Form, fixed_count: int | None = None
    ) -> Convention:
        """For "rust-call", `arguments` has the tuple's fields in its place."""
        key = (abi, result, fixed_count, *arguments)
        found = self._known.get(key)
        if found is None:
            if abi in RUST_ABIS:
                passed = [self._rust_argument(form) for form in arguments]
                returned = self._rust_result(result)
            elif abi == UNADJUSTED:
                passed, returned = [_unadjusted(form) for form in arguments], _unadjusted(result)
            elif abi in _WINDOWS_ABIS:
                passed, returned = self._windows(arguments, result)
            else:
                passed, returned = self._system_v(arguments, result)
            signature = _signature(passed, returned, fixed_count, abi in _WINDOWS_ABIS)
            feature = _feature(signature, [*arguments, result]) if abi in C_ABIS else None
            found = self._known[key] = Convention(tuple(passed), returned, signature, feature)
        return found

    def _rust_argument(self, form: Form) -> Transfer:
        found = self._rust_arguments.get(form)
        if found is None:
            if not form.sized:
                metadata = Parameter(form.forms.pointer_to(form.ty).second)
                found = Transfer(ADDRESS, (Parameter(POINTER), metadata))
            else:
                found = self._in_registers(form, is_result=False) or self._by_address(form)
            self._rust_arguments[form] = found
        return found

    def _rust_result(self, form: Form) -> Transfer:
        return self._in_registers(form, is_result=True) or self._result_address(form)

    def _in_registers(self, form: Form, is_result: bool) -> Transfer | None:
        if form.kind is ZERO:
            return _NOTHING
        if form.kind is MEMORY:
            if form.size > WORD_SIZE:
                return None
            return Transfer(PIECES, (Parameter(f"i{form.size * 8}"),), (0,))
        if form.layout.shape is Shape.VECTOR and form.size > _BASELINE_VECTOR_SIZE:
            return None
        first, second = None, None
        if self._with_hints:
            first, second = hints.of_loads(form) if is_result else hints.of_parameters(form)
        if form.kind is PAIR:
            return Transfer(SCALARS, (Parameter(form.first, first), Parameter(form.second, second)))
        return Transfer(SCALARS, (Parameter(form.first, first),))

    def _by_address(self, form: Form) -> Transfer:
        known = None
        if self._with_hints:
            known = Hints(
                defined=True,
                non_null=True,
                align=form.align,
                dereferenceable=form.size,
                unaliased=True,
                private=True,
            )
        return Transfer(ADDRESS, (Parameter(POINTER, known),))

    def _result_address(self, form: Form) -> Transfer:
        known = None
        if self._with_hints:
            known = Hints(defined=True, dereferenceable=form.size, unaliased=True)
        address = Parameter(POINTER, known, Passing.RESULT_ADDRESS, form.size, form.align)
        return Transfer(ADDRESS, (address,))

    def _system_v(self, arguments: list[Form], result: Form) -> tuple[list[Transfer], Transfer]:
        returned = _c_registers(result, c_abi.Registers()) or self._result_address(result)
        free = c_abi.Registers()
        free.integer -= returned.mode is ADDRESS
        return [_c_registers(form, free) or _on_stack(form) for form in arguments], returned

    def _windows(self, arguments: list[Form], result: Form) -> tuple[list[Transfer], Transfer]:
        passed = [_windows_register(form) or self._by_address(form) for form in arguments]
        if result.layout.shape is Shape.VECTOR:
            return passed, _c_primitive(result)
        if c_abi.is_primitive(result) and result.first == "i128":
            return passed, Transfer(PIECES, (Parameter("<2 x i64>"),), (0,))
        return passed, _windows_register(result) or self._result_address(result)


def _windows_register(form: Form) -> Transfer | None:
    """Microsoft's convention puts nothing but 1, 2, 4 or 8 bytes in one."""
    if form.kind is ZERO:
        return _NOTHING
    if form.size not in (1, 2, 4, 8):
        return None
    if c_abi.is_primitive(form):
        return _c_primitive(form)
    return Transfer(PIECES, (Parameter(f"i{form.size * 8}"),), (0,))


def _c_primitive(form: Form) -> Transfer:
    passing = Passing.PLAIN
    if form.size < 4 and not form.is_float:
        passing = Passing.SIGN_EXTENDED if form.signed else Passing.ZERO_EXTENDED
    return Transfer(SCALARS, (Parameter(form.first, None, passing),))


def _c_registers(form: Form, free: c_abi.Registers) -> Transfer | None:
    if form.kind is ZERO:
        return _NOTHING
    if c_abi.is_primitive(form):
        free.take_primitive(form)
        return _c_primitive(form)
    pieces = free.take_aggregate(form)
    if pieces is None:
        return None
    return Transfer(PIECES, tuple([Parameter(ty) for ty in pieces.values()]), tuple(pieces))


def _on_stack(form: Form) -> Transfer:
    return Transfer(STACK, (Parameter(POINTER, None, Passing.ON_STACK, form.size, form.align),))


def _unadjusted(form: Form) -> Transfer:
    if form.kind is ZERO:
        return _NOTHING
    if c_abi.is_primitive(form):
        return Transfer(SCALARS, (Parameter(form.first),))
    fields = form.fields()
    parameters = tuple([Parameter(field.first) for _, field in fields])
    return Transfer(PIECES, parameters, tuple([offset for offset, _ in fields]))


def _signature(
    arguments: list[Transfer], result: Transfer, fixed_count: int | None, is_windows: bool
) -> Signature:
    hidden = result.parameters if result.mode is ADDRESS else ()
    parameters = [each for argument in arguments for each in argument.parameters]
    if fixed_count is not None:
        fixed_count = len(hidden) + sum(len(each.parameters) for each in arguments[:fixed_count])
    results = () if hidden else result.parameters
    return Signature((*hidden, *parameters), results, fixed_count, is_windows)


def _feature(signature: Signature, forms: list[Form]) -> str | None:
    """Without it, a back end would cut the vector in parts that the other side does not expect."""
    types = [each.type for each in (*signature.parameters, *signature.results)]
    sizes = [form.size for form in forms if form.layout.shape is Shape.VECTOR]
    sizes += [WORD_SIZE * lanes_of(ty)[0] for ty in types if ty.endswith(" x double>")]
    widest = max(sizes, default=0)
    return None if widest <= _BASELINE_VECTOR_SIZE else "avx" if widest == 32 else "avx512f"
