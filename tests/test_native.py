"""What programs are to the tools of the system: C's linker, ctypes, a debugger, the assembler."""

import ctypes
import re
from shutil import which

import pytest

pytestmark = pytest.mark.usefixtures("library")

LIBRARY = """
use std::cell::Cell;
thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });

#[repr(C)]
pub struct Seam { depth: f64, width: i32 }

#[no_mangle]
pub static NAME_LIMIT: u32 = 12;

#[no_mangle]
pub extern "C" fn NAME_digits(seam: Seam) -> u32 {
    CALLS.set(CALLS.get() + 1);
    format!("{}{}", seam.depth as i64, seam.width).len() as u32 * CALLS.get()
}

#[export_name = "NAME_survives"]
extern "C" fn survives() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
"""
C_PROGRAM = """
#include <stdbool.h>
#include <stdio.h>
struct Seam { double depth; int width; };
extern const unsigned coal_LIMIT;
unsigned coal_digits(struct Seam), iron_digits(struct Seam);
bool iron_survives(void);
int main(void) {
    struct Seam seam = {120.5, 34};
    coal_digits(seam);
    printf("%u %u %u %d", coal_LIMIT, coal_digits(seam), iron_digits(seam), iron_survives());
}
"""
PANICKING = """\
struct Cart(Vec<u32>);
impl Cart {
    fn last(&self) -> u32 {
        let count = self.0.len();
        println!("{count}");
        self.0[count]
    }
}
fn main() {
    Cart(vec![1, 2]).last();
}
"""


def test_a_c_program_calls_two_static_libraries(build, run, tmp_path):
    for name in ("coal", "iron"):
        build(name, LIBRARY.replace("NAME", name), "--crate-type=staticlib")
    (tmp_path / "main.c").write_text(C_PROGRAM)
    linked = run("cc", "main.c", "libcoal.a", "libiron.a", "-lpthread", "-lm", "-ldl")
    assert linked.returncode == 0, linked.stderr
    assert run("./a.out").stdout == "12 10 5 1"


def test_ctypes_calls_a_shared_library(build, tmp_path):
    class Seam(ctypes.Structure):
        _fields_ = (("depth", ctypes.c_double), ("width", ctypes.c_int))

    build("coal", LIBRARY.replace("NAME", "coal"), "--crate-type=cdylib,rlib")
    assert (tmp_path / "libcoal.rlib").exists()
    coal = ctypes.CDLL(str(tmp_path / "libcoal.so"))
    coal.coal_survives.restype = ctypes.c_bool
    assert [coal.coal_digits(Seam(120.5, 34)) for _ in range(2)] == [5, 10]
    assert coal.coal_survives()
    assert ctypes.c_uint.in_dll(coal, "coal_LIMIT").value == 12
    assert not hasattr(coal, "rust_eh_personality")


def test_a_library_without_std_needs_nothing_of_it(build, tmp_path):
    source = '#![no_std] #[no_mangle] pub extern "C" fn at(index: usize) -> u8 { [4, 5][index] }'
    flags = ("--crate-type=cdylib", "-Cpanic=abort")
    assert "`#[panic_handler]` function required" in build("bare", source, *flags, succeeds=False)
    handler = "#[panic_handler] fn stop(_: &core::panic::PanicInfo) -> ! { loop {} }"
    build("bare", source + handler, *flags)
    assert ctypes.CDLL(str(tmp_path / "libbare.so")).at(ctypes.c_size_t(1)) & 0xFF == 5


def test_a_panic_offers_a_backtrace_with_lines(build, run):
    build("main", PANICKING, "-g")
    assert "note: run with `RUST_BACKTRACE=1`" in run("./main", env={}).stderr
    trace = run("./main", env={"RUST_BACKTRACE": "1"}).stderr
    frames = re.findall(r"\d: (main::\S+)\s+at (\S+):\d+\n", trace)
    assert frames == [("main::Cart::last", "main.rs:6"), ("main::main", "main.rs:10")], trace


def test_what_the_assembler_refuses_is_an_error_at_its_line(build):
    source = """fn main() { unsafe {
        std::arch::asm!("nop");
        std::arch::asm!("nop", "excavate rax");
    } }"""
    said = build("main", source, "--error-format=short", succeeds=False)
    assert re.search("main.rs:3:.*excavate", said)


@pytest.mark.skipif(not which("objdump"), reason="needs objdump")
def test_optimised_jumps_keep_clear_of_32_byte_boundaries(build, run):
    loops = "".join(f"while black_box(n) % {step} != 0 {{ n += 1; }}" for step in range(2, 40))
    source = f"""use std::hint::black_box;
        #[no_mangle] #[inline(never)] fn sift(mut n: u32) -> u32 {{ {loops} n }}
        fn main() {{ sift(black_box(0)); }}"""
    build("main", source, "-O")
    listing = run("objdump", "--disassemble=sift", "--insn-width=16", "main").stdout
    jumps = re.findall(r"^ *(\w+):\t([\w ]+)\tj", listing, re.MULTILINE)
    assert len(jumps) > 30
    assert all(int(start, 16) % 32 + len(code.split()) < 32 for start, code in jumps)
