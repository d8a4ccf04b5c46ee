"""Finding the stand-in for a foreign function, and calling it."""

from __future__ import annotations

from limonite.interp.encoding import Value
from limonite.interp.faults import Unsupported
from limonite.interp.formulas import NOTHING
from limonite.interp.machine import Callee
from limonite.interp.memory import Ptr
from limonite.interp.program.libc import (  # noqa: F401
    files,
    heap,
    maths,
    pages,
    process,
    pthreads,
    streams,
)
from limonite.interp.program.libc.system import STAND_INS, System, c_signature
from limonite.ty import types as t


def known_signature(name: str) -> t.FnSig | None:
    found = STAND_INS.get(name)
    abi = "Rust" if name.startswith(("__rust_", "miri_")) else "C"
    return None if found is None else c_signature(found.inputs, found.output, abi)


def stand_in(system: System, name: str) -> tuple[t.FnSig, Callee]:
    if (signature := known_signature(name)) is None:
        raise Unsupported(f"the foreign function `{name}` cannot be called by the interpreter")
    found = STAND_INS[name]
    signed = [(at, ty) for at, ty in enumerate(signature.inputs) if type(ty) is t.Int and ty.signed]
    output = signature.output

    def call(*args: Value) -> Value:
        values = [0 if type(arg) is Ptr and not arg.address else arg for arg in args]
        for index, ty in signed:
            values[index] = ty.from_bits(values[index])
        try:
            result = found.function(system, *values)
        except OSError as failure:
            system.fail(failure.errno or 0)
            result = 0 if found.output == "p" else -1
        if type(output) is t.Int:
            return output.to_bits(result)
        return result if found.output else NOTHING

    return signature, call
