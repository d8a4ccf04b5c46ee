"""The mathematical functions, as intrinsics and as C functions.

Invariant: they are the host's own, so a result is the one that the compiled program would get.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache

from limonite.interp import floats
from limonite.interp.faults import Unsupported
from limonite.interp.floats import Format
from limonite.interp.intrinsics.reals import in_each_width
from limonite.interp.intrinsics.request import Native, Rule
from limonite.interp.memory import Pointer
from limonite.interp.program.libc.system import INT_SIZE, System, stands_for
from limonite.ty.types import F32, F64, I32

_INTRINSICS = ("sqrt", "sin", "cos", "exp", "exp2", "log", "log2", "log10", "pow")
_UNARY = (
    "sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 "
    "log log2 log10 log1p tgamma lgamma erf erfc floor ceil trunc round fabs"
)
_BINARY = "pow atan2 hypot fdim fmod"


@cache
def _host_function(name: str, form: Format) -> Native:
    if form.size > ctypes.sizeof(ctypes.c_double):
        raise Unsupported(f"`{name}` of an `f128` is not available in the interpreter")
    is_double = form.size == ctypes.sizeof(ctypes.c_double)
    function = ctypes.CDLL("libm.so.6")[name if is_double else name + "f"]
    ty = function.restype = ctypes.c_double if is_double else ctypes.c_float
    return lambda *args: form.encode(function(*[ty(float(form.decode(bits))) for bits in args]))


def _integer_power(form: Format) -> Native:
    """By squaring, as the compiled `powi` does."""
    multiply, divide = (floats.operation(form, name) for name in ("Mul", "Div"))

    def power(base: int, bits: int) -> int:
        exponent, result = I32.from_bits(bits), form.encode(1)
        for digit in reversed(f"{abs(exponent):b}"):
            result = multiply(result, base) if digit == "1" else result
            base = multiply(base, base)
        return divide(form.encode(1), result) if exponent < 0 else result

    return power


def _by_name(name: str) -> Callable[[Format], Native]:
    return lambda form: _host_function(name, form)


def _register(name: str, arity: int) -> None:
    def stand_in(form: Format) -> Callable[..., object]:
        def call(system: System, *args: int) -> object:
            return _host_function(name, form)(*args)

        return call

    stands_for(name, "d" * arity, "d")(stand_in(floats.format_of(F64)))
    stands_for(name + "f", "f" * arity, "f")(stand_in(floats.format_of(F32)))


for _arity, _names in enumerate((_UNARY, _BINARY), 1):
    for _name in _names.split():
        _register(_name, _arity)


@stands_for("abs", "i", "i")
@stands_for("labs", "l", "l")
def _absolute(system: System, number: int) -> int:
    return abs(number)


def _log_gamma(form: Format) -> Callable[..., object]:
    def call(system: System, bits: int, sign: Pointer) -> object:
        is_negative = _host_function("tgamma", form)(bits) & form.sign
        system.write_int(sign, -1 if is_negative else 1, INT_SIZE)
        return _host_function("lgamma", form)(bits)

    return call


stands_for("lgamma_r", "dp", "d")(_log_gamma(floats.format_of(F64)))
stands_for("lgammaf_r", "fp", "f")(_log_gamma(floats.format_of(F32)))

RULES: dict[str, Rule] = in_each_width(
    {"powi": _integer_power, **{name: _by_name(name) for name in _INTRINSICS}}
)
