"""Text for the GNU assembler, and running it or the C compiler.

Invariant: any name or bytes are quoted, so the program's text never becomes syntax.
"""

from __future__ import annotations

import subprocess

from limonite.base.scratch import scratch_folder
from limonite.codegen.builder import AssemblyError, Unsupported

# C and the assembler read these alike. A `?` could begin a trigraph.
_ESCAPES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"
    for byte in range(256)
]
# Those of LLVM's x86 intrinsics that the library uses outside `core::arch`, and their neighbours.
_INSTRUCTIONS = {
    "llvm.x86.sse2.pause": "pause",
    "llvm.x86.sse2.lfence": "lfence",
    "llvm.x86.sse2.mfence": "mfence",
    "llvm.x86.sse.sfence": "sfence",
    "llvm.x86.rdtsc": "rdtsc; shl $32, %rdx; or %rdx, %rax",
    "llvm.x86.xgetbv": "mov %edi, %ecx; xgetbv; shl $32, %rdx; or %rdx, %rax",
}


def string(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def name(symbol: str) -> str:
    """In a name the assembler takes no octal escape."""
    if "\n" in symbol:
        raise Unsupported(f"a line break in the symbol {symbol!r}")
    return '"' + symbol.replace("\\", "\\\\").replace('"', '\\"') + '"'


def section_flags(section: str) -> str:
    """For data in a section that the program names. All of it must agree, mutable or not."""
    return "ax" if section.startswith(".text") else "a" if section.startswith(".rodata") else "aw"


def function(symbol: str, instructions: str, *directives: str) -> str:
    """In a section of its own. Each directive, such as `.globl`, is applied to `symbol`."""
    quoted = name(symbol)
    lines = [
        f'.pushsection {string(f".text.{symbol}".encode())},"ax",@progbits',
        *[f"{directive} {quoted}" for directive in directives],
        f".type {quoted},@function",
        f"{quoted}: .cfi_startproc",
        instructions,
        ".cfi_endproc",
        f".size {quoted}, .-{quoted}",
        ".popsection",
    ]
    return "\n".join(lines)


def forwarder(symbol: str, target: str | None) -> str:
    return function(symbol, "ret" if target is None else f"jmp {name(target)}@PLT", ".globl")


def llvm_intrinsic(symbol: str) -> str | None:
    """A local definition of `symbol`, if that names an intrinsic and no real function."""
    if not symbol.startswith("llvm."):
        return None
    if symbol not in _INSTRUCTIONS:
        raise Unsupported(f"the intrinsic `{symbol}`")
    return function(symbol, f"{_INSTRUCTIONS[symbol]}; ret")


def translate(command: list[str], text: str, has_user_assembly: bool) -> bytes:
    """Runs a tool that reads `text`, and returns the file that it writes."""
    with scratch_folder() as folder:
        output = folder / "output"
        done = subprocess.run(
            [*command, "-o", str(output)], input=text.encode(), capture_output=True, check=False
        )
        if not done.returncode:
            return output.read_bytes()
    said = done.stderr.decode(errors="replace")
    if has_user_assembly:
        raise AssemblyError(said)
    raise RuntimeError(f"`{command[0]}` failed on generated code: {said[:2000]}")
