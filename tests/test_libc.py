"""Checks support/libc against the C headers, by turning its declarations into static assertions."""

import re
import subprocess
from pathlib import Path

import limonite

LIBC = Path(limonite.__file__).parent / "support" / "libc"
CONSTANTS, TYPES, FUNCTIONS = (
    (LIBC / f"{name}.rs").read_text() for name in ("constants", "types", "functions")
)
HEADERS = """
    dirent dlfcn errno fcntl grp netdb poll pthread pwd resolv sched signal spawn stddef stdint
    stdio stdlib string time unistd linux/futex netinet/in netinet/tcp sys/auxv sys/file
    sys/ioctl sys/mman sys/random sys/sendfile sys/socket sys/stat sys/syscall sys/uio
    sys/un sys/wait
"""

# Unchecked: few machines have headers for these, and each kernel lengthens the struct.
UNCHECKED = ("PIDFD_", "pidfd_info")
# With _GNU_SOURCE, glibc makes these calls to `sysconf`; std wants the traditional numbers.
TRADITIONAL = ("SIGSTKSZ", "PTHREAD_STACK_MIN")
C_FIELDS = {f"st_{which}time_nsec": f"st_{which}tim.tv_nsec" for which in "amc"}

SIZES = {
    **dict.fromkeys(["u8", "c_char", "c_uchar"], 1),
    **dict.fromkeys(["u16", "c_short", "c_ushort"], 2),
    **dict.fromkeys(["i32", "u32", "c_int", "c_uint"], 4),
    **dict.fromkeys(["i64", "u64", "isize", "usize", "c_long", "c_ulong"], 8),
}
ALIASES = dict(re.findall(r"pub type (\w+) = (\w+);", TYPES))
STRUCTS = {
    name: (int(align or 1), re.findall(r"(\w+): (.+),", body))
    for align, name, body in re.findall(
        r"#\[repr\(C(?:, align\((\d+)\))?\)\]\n.*\npub struct (\w+) \{([^}]*)\}", TYPES
    )
}


def layout(rust_type):
    """Size, alignment and field offsets, by the rules of `repr(C)`."""
    rust_type = ALIASES.get(rust_type, rust_type)
    if array := re.fullmatch(r"\[(\w+); (\d+)\]", rust_type):
        size, align, _ = layout(array[1])
        return size * int(array[2]), align, {}
    if rust_type not in STRUCTS:
        size = 8 if rust_type.startswith(("*", "Option<")) else SIZES[rust_type]
        return size, size, {}
    end, offsets = 0, {}
    align, fields = STRUCTS[rust_type]
    for name, field_type in fields:
        field_size, field_align, _ = layout(field_type)
        offsets[name] = end + -end % field_align
        end, align = offsets[name] + field_size, max(align, field_align)
    return end + -end % align, align, offsets


def compile_c(lines, *, gnu=True):
    includes = [f"#include <{header}.h>" for header in HEADERS.split()]
    command = ["cc", "-fsyntax-only", "-xc", "-", *(["-D_GNU_SOURCE"] if gnu else [])]
    source = "\n".join([*includes, *lines])
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def claim(name, condition):
    return "" if name.startswith(UNCHECKED) else f'_Static_assert({condition}, "{name}");'


def constant_claims():
    claims = {}
    for name, written in re.findall(r"pub const (\w+): [^=]+ = ([-\w:]+)", CONSTANTS):
        value = -1 if written == "usize::MAX" else int(written, 0)
        claims[name] = claim(name, f"(long)({name}) == {value}L")
    assert len(claims) == CONSTANTS.count("pub const")
    return claims


def test_constants():
    claims = constant_claims()
    compile_c([claims.pop(name) for name in TRADITIONAL], gnu=False)
    compile_c(claims.values())


def test_aliases():
    assert len(ALIASES) == TYPES.count("pub type")
    claims = [claim(name, f"sizeof({name}) == {SIZES[rust]}") for name, rust in ALIASES.items()]
    claims += [
        claim(name, f"(({name})-1 < 0) == {int(rust.startswith('i'))}")
        for name, rust in ALIASES.items()
        if name != "sighandler_t"  # a pointer in C
    ]
    compile_c(claims)


def test_struct_layouts():
    assert len(STRUCTS) == TYPES.count("pub struct")
    claims = []
    for name, (_, fields) in STRUCTS.items():
        c_type = name if name.endswith("_t") else f"struct {name}"
        size, align, offsets = layout(name)
        claims.append(claim(name, f"sizeof({c_type}) == {size}"))
        claims.append(claim(name, f"_Alignof({c_type}) == {align}"))
        for field, rust_type in fields:
            if not field.startswith("_"):
                label, c_field = f"{name}.{field}", C_FIELDS.get(field, field)
                claims.append(claim(label, f"offsetof({c_type}, {c_field}) == {offsets[field]}"))
                field_size = f"sizeof((({c_type} *)0)->{c_field})"
                claims.append(claim(label, f"{field_size} == {layout(rust_type)[0]}"))
    compile_c(claims)


def test_functions_take_as_many_arguments_and_return_the_same_size():
    signatures = re.findall(r"pub fn (\w+)\(([^)]*)\)(?: -> ([^;]+))?;", FUNCTIONS)
    assert len(signatures) == FUNCTIONS.count("pub fn")
    claims = []
    for name, parameters, result in signatures:
        call = f"{name}({', '.join('0' * parameters.count(':'))})"
        if result in ("", "!"):
            claims.append(claim(name, f"__builtin_types_compatible_p(__typeof__({call}), void)"))
        else:
            claims.append(claim(name, f"sizeof({call}) == {layout(result)[0]}"))
    compile_c([f"void *address_of_{name} = &{name};" for name, _, _ in signatures] + claims)
