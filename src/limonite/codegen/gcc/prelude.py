"""The fixed text of a C file: its options, its basic types and the way it catches a panic."""

from __future__ import annotations

from limonite.codegen.gcc.spelling import INTEGER_TYPEDEFS
from limonite.codegen.portable import assembler

# All are about code that is never run, or that is right for Rust.
_IGNORED_WARNINGS = (
    "overflow", "psabi", "div-by-zero", "shift-count-overflow", "return-local-addr",
    "stringop-overflow", "stringop-overread", "attributes", "attribute-alias",
)  # fmt: skip
# A pragma can set each option that correctness needs but the first.
_OPTIONS = """\
#ifndef __EXCEPTIONS
#error "a panic would run no destructor: build with gcc -fexceptions FILE.c -lm"
#endif
#pragma GCC optimize("fp-contract=off", "no-trapping-math", "stack-clash-protection")"""
_HELPERS = r"""typedef char *ptr;
#define U128(high, low) ((u128)high << 64 | low)
#define BITS(From, value, To) ((union { From from; To to; }){value}).to
#define WITHOUT_BRANCH(flag, then, otherwise) ({ typeof(1 ? then : then) chosen = otherwise; \
  __asm__("test %b1, %b1; cmovnz %2, %0" : "+r"(chosen) : "r"(flag), "r"(then)); chosen; })
_Float128 __powitf2(_Float128, int);
/* GCC calls this in each parent of a nested function, and otherwise takes it to have effects. */
void *__builtin_dwarf_cfa(void) __attribute__((const, nothrow, leaf));"""
PRELUDE = [
    _OPTIONS,
    *[f'#pragma GCC diagnostic ignored "-W{warning}"' for warning in _IGNORED_WARNINGS],
    *INTEGER_TYPEDEFS,
    _HELPERS,
]

# In a loop with two ways in, the block vectoriser can use a value before it is loaded (GCC's bug
# 111387). This is for the whole file, since GCC does not inline between differing options.
FOR_IRREDUCIBLE_LOOPS = '#pragma GCC optimize("no-tree-slp-vectorize")'

TRY = "limonite_try"
_TRY_CODE = """\
.cfi_personality 0x1b, limonite_try_personality
sub $8, %rsp
.cfi_adjust_cfa_offset 8
mov %rdi, %rax
mov %rsi, %rdi
call *%rax
xor %eax, %eax
add $8, %rsp
.cfi_adjust_cfa_offset -8
ret"""


def top_level_assembly(text: str) -> str:
    lines = [assembler.string(f"{line}\n".encode()) for line in text.split("\n")]
    return "__asm__(" + "\n        ".join(lines) + ");"


# C cannot catch, and the unwinder runs no clean-up unless some frame will. The linker `gold` keeps
# the personality only because the name of its section has that word in it.
CATCHING = f"""\
/* Calls function(data). Returns the panic that it ended with, or null. */
__attribute__((visibility("hidden"), nothrow)) ptr {TRY}(ptr function, ptr data);
{top_level_assembly(assembler.function(TRY, _TRY_CODE))}

u64 _Unwind_GetIP(ptr context);
void _Unwind_SetIP(ptr context, u64 address), _Unwind_SetGR(ptr context, int number, ptr value);

__attribute__((weak, visibility("hidden"), section(".text.limonite_try_personality")))
int limonite_try_personality(int version, int actions, u64 class, ptr exception, ptr context) {{
  enum {{ SEARCH_PHASE = 1, HANDLER_FRAME = 4 }};
  enum {{ HANDLER_FOUND = 6, INSTALL_CONTEXT, CONTINUE_UNWIND }};
  if (actions & SEARCH_PHASE) return HANDLER_FOUND;
  if (!(actions & HANDLER_FRAME)) return CONTINUE_UNWIND;
  _Unwind_SetGR(context, 0, exception);
  _Unwind_SetIP(context, _Unwind_GetIP(context) + 2); /* past the `xor` */
  return INSTALL_CONTEXT;
}}"""
