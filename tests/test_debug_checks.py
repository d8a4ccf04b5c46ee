"""What a build with debug assertions aborts on, and what it lets pass, as rustc 1.95 does."""

import pytest

pytestmark = pytest.mark.usefixtures("library")

PRELUDE = """
use std::{hint::black_box, mem::transmute, num::NonZeroU8, ptr};
#[repr(C)] struct Pair { byte: u8, word: u32, next: *const u32 }
#[repr(C, packed)] struct Packed(u8, u32);
#[derive(Debug)] #[repr(i8)] enum Sparse { Low = -2, High = 5 }
#[derive(Debug)] enum Niche { Flag(bool), Other }
#[derive(Debug)] #[repr(u16)] enum Wide { A(u16), B }
static mut SPACE: [u64; 8] = [0; 8];
fn odd<T>() -> *mut T { black_box(unsafe { (&raw mut SPACE).cast::<u8>().add(1).cast() }) }
fn null<T>() -> *mut T { black_box(ptr::null_mut()) }
fn read<T: Copy>(pointer: *const T) -> T { unsafe { *pointer } }
"""
MISALIGNED = "misaligned pointer dereference: address must be a multiple of"
NULL = "null pointer dereference occurred"
INVALID = "trying to construct an enum from an invalid value"
CASES = {
    "*odd::<u32>()": f"{MISALIGNED} 0x4",
    "*odd::<u16>() = 1": f"{MISALIGNED} 0x2",
    "*odd::<u64>() += 1": f"{MISALIGNED} 0x8",
    "&*odd::<u32>()": f"{MISALIGNED} 0x4",
    "(*odd::<Pair>()).byte": f"{MISALIGNED} 0x8",
    "&mut (*odd::<Pair>()).word": f"{MISALIGNED} 0x4",
    "&raw const *(*odd::<Pair>()).next": f"{MISALIGNED} 0x8",
    "(*odd::<[u32; 2]>())[1]": f"{MISALIGNED} 0x4",
    "read(odd::<u32>())": f"{MISALIGNED} 0x4",
    "&(*odd::<Pair>()).byte": None,
    "(*odd::<Packed>()).1": None,
    "&raw const (*odd::<Pair>()).word": None,
    "{ let _ = *odd::<u32>(); }": None,
    "odd::<u32>().read_unaligned()": None,
    "*null::<u8>()": NULL,
    "*null::<u32>() = 1": NULL,
    "&*null::<()>()": NULL,
    "&(*null::<Pair>()).word": NULL,
    "*null::<()>()": None,
    "&raw const *null::<u32>()": None,
    "transmute::<u8, Sparse>(black_box(0))": f"{INVALID} 0x0",
    "transmute::<u8, Sparse>(black_box(0xff))": f"{INVALID} 0xff",
    "transmute::<u8, Niche>(black_box(3))": f"{INVALID} 0x3",
    "transmute::<[u16; 2], Wide>(black_box([2, 0]))": f"{INVALID} 0x2",
    "transmute::<u8, Sparse>(black_box(0xfe))": None,
    "transmute::<u8, Niche>(black_box(2))": None,
    "transmute::<[u16; 2], Wide>(black_box([1, 9]))": None,
    "transmute::<u8, Option<NonZeroU8>>(black_box(0))": None,
    "transmute::<*mut u8, Option<&u8>>(null())": None,
}


@pytest.mark.parametrize("flags", ["llvm", "llvm -O -Cdebug-assertions", "cranelift", "gcc"])
def test_each_case(build, run, flags):
    arms = "".join(f"{at} => {{ black_box({case}); }}\n" for at, case in enumerate(CASES))
    chosen = "std::env::args().nth(1).unwrap().parse().unwrap()"
    main = f"fn main() {{ unsafe {{ match {chosen} {{\n{arms} _ => () }} }} }}"
    build("main", PRELUDE + main, *f"-Zcodegen-backend={flags}".split())
    for at, (case, message) in enumerate(CASES.items()):
        result = run("./main", str(at), env={})
        assert result.returncode == (0 if message is None else -6), case
        if message is not None:
            line = PRELUDE.count("\n") + (0 if case.startswith("read") else 2 + at)
            assert message in result.stderr and f"main.rs:{line}:" in result.stderr, case


@pytest.mark.parametrize(("theirs", "ours", "status"), [("on", "off", -6), ("off", "on", 0)])
def test_the_crate_that_wrote_a_function_decides(build, run, theirs, ours, status):
    source = "pub unsafe fn read<T: Copy>(pointer: *const T) -> T { *pointer }"
    build("dep", source, "--crate-type=lib", f"-Cdebug-assertions={theirs}")
    program = "fn main() { unsafe { dep::read([0u32; 2].as_ptr().byte_add(1)) }; }"
    build("main", program, "--extern=dep", "-L.", f"-Cdebug-assertions={ours}")
    assert run("./main").returncode == status
