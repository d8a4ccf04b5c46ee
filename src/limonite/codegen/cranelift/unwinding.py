"""Unwinding through Cranelift's code, which has neither unwinding tables nor landing pads.

The tables are derived from each function's prologue. For landings, a frame begins with two words.
Before a call that has a landing, the code sets the first. The personality finds it set, clears it,
puts the exception in the second, and lets the call return. The code then sees that it is clear.

Invariant: the first word is zero except during a call that has a landing.
"""

from __future__ import annotations

import re

from limonite.codegen.builder import WORD_SIZE, Landing
from limonite.codegen.portable import assembler

RECORD_SIZE = 2 * WORD_SIZE
EXCEPTION_OFFSET = WORD_SIZE
_PASSING_ON, _STOPPING = 1, 2
MARKS = {Landing.CLEANUP: _PASSING_ON, Landing.TERMINATE: _STOPPING, Landing.CATCH: _STOPPING}

# The linker `gold` keeps it only because the name of its section has the word "personality" in it.
PERSONALITY = "limonite_frame_personality"
# The language-specific data of a function is the distance from its stack pointer to the two words.
_PERSONALITY_CODE = f"""\
    push %rbx; push %rsi; push %rcx; push %r8; push %r8
    .cfi_adjust_cfa_offset 40
    .cfi_offset %rbx, -16
    mov %r8, %rdi
    call _Unwind_GetLanguageSpecificData@PLT
    mov (%rax), %ebx
    mov (%rsp), %rdi
    call _Unwind_GetCFA@PLT
    lea (%rax, %rbx), %rdx              # the two words
    pop %r8; pop %r8; pop %rcx; pop %rsi; pop %rbx
    .cfi_adjust_cfa_offset -40
    .cfi_restore %rbx
    mov $8, %eax                        # _URC_CONTINUE_UNWIND
    cmpq $0, (%rdx)
    je 2f
    test $1, %esi                       # _UA_SEARCH_PHASE
    jnz 1f
    movq $0, (%rdx)
    mov %rcx, {EXCEPTION_OFFSET}(%rdx)
    mov $7, %eax                        # _URC_INSTALL_CONTEXT
    ret
1:  cmpq ${_STOPPING}, (%rdx)
    jne 2f
    mov $6, %eax                        # _URC_HANDLER_FOUND
2:  ret"""
PERSONALITY_DEFINITION = assembler.function(PERSONALITY, _PERSONALITY_CODE, ".weak", ".hidden")

_PROLOGUE = re.compile(
    rb"""
    \x55 \x48\x89\xe5                                   # push rbp; mov rbp, rsp
    (?: (?: \x49\x89\xe3 \x49\x81\xeb.... )?            # for a large frame, touch each page:
        (?: \x48\x81\xec\x00\x10\x00\x00 \x89\x24\x24 )+
        (?: \x49\x39\xe3 \x0f\x85.... )?                # ... perhaps in a loop
        \x48\x81\xc4.... )?
    (?: \x48\x83\xec(.) | \x48\x81\xec(....) )          # sub rsp, SIZE
    """,
    re.VERBOSE | re.DOTALL,
)
# mov [rsp + OFFSET], REGISTER; for rbx and r12 to r15
_SAVE = re.compile(
    rb"(\x48\x89\x5c|\x4c\x89[\x64\x6c\x74\x7c])\x24(.)"
    rb"|(\x48\x89\x9c|\x4c\x89[\xa4\xac\xb4\xbc])\x24(....)",
    re.DOTALL,
)


def read_prologue(code: bytes) -> tuple[int, str]:
    """Its length, and the directives that describe the frame from there on."""
    found = _PROLOGUE.match(code)
    assert found is not None, f"unknown prologue: {code[:64].hex()}"
    size, end = int.from_bytes(found[1] or found[2], "little"), found.end()
    directives = ".cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16"
    while save := _SAVE.match(code, end):
        prefix, _, operands = save[1] or save[3]
        register = "rbx" if prefix == 0x48 else f"r{8 + (operands >> 3 & 7)}"
        offset = int.from_bytes(save[2] or save[4], "little") - size - 16
        directives += f"; .cfi_offset %{register}, {offset}"
        end = save.end()
    return end, directives
