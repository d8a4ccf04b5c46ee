"""From LLVM's text to machine code.

Invariant: each module has a context and a pass manager of its own; LLVM cannot reuse either.
"""

from __future__ import annotations

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from functools import cache
from typing import Any

import msgspec

from limonite.base.options import Tuning
from limonite.codegen.builder import AssemblyError
from limonite.codegen.llvm.spelling import feature_list
from limonite.codegen.profile import Profile

TRIPLE = "x86_64-unknown-linux-gnu"


class Product(StrEnum):
    IR = "ir"  # after optimisation
    ASSEMBLY = "assembly"
    OBJECT = "object"


def compile_text(
    text: str, profile: Profile, product: Product, has_assembly: bool = False
) -> bytes:
    import llvmlite.binding as llvm

    # Intel's Skylake family decodes a jump afresh each time if it touches a 32-byte boundary, which
    # can slow a hot loop by half. Assembly is left as written, as it may count on its own lengths.
    is_for_speed = profile.opt_level >= 2 and Tuning.SMALL not in profile.tuning
    pads_jumps = is_for_speed and not has_assembly
    llvm.set_option("limonite", f"-x86-branches-within-32B-boundaries={pads_jumps:d}")
    machine = _machine(profile)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.verify()
    if profile.opt_level and Tuning.NO_PASSES not in profile.tuning:
        tuning = llvm.create_pipeline_tuning_options(speed_level=profile.opt_level)
        tuning.slp_vectorization = is_for_speed and Tuning.NO_SLP_VECTORS not in profile.tuning
        if Tuning.NO_LOOP_VECTORS in profile.tuning or Tuning.SMALLEST in profile.tuning:
            tuning.loop_vectorization = False
        if Tuning.SMALL in profile.tuning:
            tuning.loop_unrolling = False
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
    if product is Product.OBJECT:
        return bytes(machine.emit_object(module))
    return str(module if product is Product.IR else machine.emit_assembly(module)).encode()


@cache
def _machine(profile: Profile) -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    return llvm.Target.from_triple(TRIPLE).create_target_machine(
        cpu=profile.cpu,
        features=feature_list(profile.features),
        opt=profile.opt_level,
        reloc="pic",
        codemodel="small",
    )


def compile_apart(
    text: str, profile: Profile, product: Product, has_assembly: bool = False
) -> bytes:
    """In a process of its own, since LLVM ends the process when assembly is wrong."""
    start = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _serve; _serve()"
    request = msgspec.msgpack.encode((text, profile, product, has_assembly))
    done = subprocess.run(
        [sys.executable, "-c", start], input=request, capture_output=True, check=False
    )
    if done.returncode:
        raise AssemblyError(done.stderr.decode(errors="replace"))
    return done.stdout


def compile_parts(texts: list[str], profile: Profile) -> list[bytes]:
    """Side by side. llvmlite serves one thread at a time, so all but the first get a process."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        first = pool.submit(compile_text, texts[0], profile, Product.OBJECT)
        others = [pool.submit(compile_apart, text, profile, Product.OBJECT) for text in texts[1:]]
    try:
        return [each.result() for each in (first, *others)]
    except AssemblyError as failure:  # there is no assembly here: the process died of other causes
        raise RuntimeError(f"LLVM failed: {failure}") from None


def _serve() -> None:
    request = msgspec.msgpack.decode(
        sys.stdin.buffer.read(), type=tuple[str, Profile, Product, bool]
    )
    sys.stdout.buffer.write(compile_text(*request))
