"""Finding the stand-in for a foreign function, and calling it."""

from __future__ import annotations

from limonite.interp.encoding import NOTHING, Value
from limonite.interp.faults import Unsupported
from limonite.interp.machine import Callee, Resume
from limonite.interp.program.libc import files, heap, maths, process, pthreads  # noqa: F401
from limonite.interp.program.libc.system import STAND_INS, System, c_signature
from limonite.interp.program.threads import Wait
from limonite.interp.routine import Frame
from limonite.ty import types as t


def stand_in(system: System, name: str) -> tuple[t.FnSig, Callee]:
    found = STAND_INS.get(name)
    if found is None:
        raise Unsupported(f"the foreign function `{name}` cannot be called by the interpreter")
    signature = c_signature(found.inputs, found.output, "Rust" if "__rust_" in name else "C")
    signed = [(at, ty) for at, ty in enumerate(signature.inputs) if type(ty) is t.Int and ty.signed]
    output = signature.output

    def encode(result: Value) -> Value:
        return (
            output.to_bits(result) if type(output) is t.Int else result if found.output else NOTHING
        )

    def call(caller: Frame, args: list[Value], resume: Resume) -> Frame | None:
        for index, ty in signed:
            args[index] = ty.from_bits(args[index])
        try:
            result = found.function(system, *args)
        except OSError as failure:
            system.fail(failure.errno or 0)
            result = 0 if found.output == "p" else -1
        if type(result) is Wait:
            system.scheduler.suspend(
                caller, result, lambda frame, late: resume(frame, encode(late))
            )
            return None
        resume(caller, encode(result))
        return caller

    return signature, call
