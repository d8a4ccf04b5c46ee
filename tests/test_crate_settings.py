"""A crate's `-C` options hold for its code, whatever the final program was given.

Each expected value is that of rustc 1.95.
"""

import os
import re
from shutil import which

import pytest

pytestmark = pytest.mark.usefixtures("library")

ARITHMETIC = """
pub fn plus(a: u8) -> u8 { a + 1 }
pub fn sum(a: &[u8]) -> u8 { a.iter().sum() }
pub fn by_ref(a: &u8) -> u8 { a + 1 }
pub fn through_closure(a: u8) -> u8 { Some(a).map(|a| a.pow(2)).unwrap() }
pub static TABLE: [fn(u8, u8) -> u8; 1] = [std::ops::Mul::mul];
// Whoever instantiates these decides for the library's operator, and may turn off the built-in's.
pub fn generic<T: std::ops::Sub<Output = T>>(a: T, b: T) -> T { a - b }
#[inline] pub fn inline(a: u8) -> u8 { a + 1 }
"""
OVERFLOWS = """
use std::{hint::black_box as b, panic};
fn main() {
    panic::set_hook(Box::new(|_| ()));
    let cases: [fn() -> u8; 8] = [
        || dep::plus(b(255)), || dep::sum(b(&[255, 1])), || dep::by_ref(b(&255)),
        || dep::through_closure(b(16)), || dep::TABLE[0](b(16), 16), || dep::generic(b(0), 1),
        || dep::inline(b(255)), || b(i8::MIN).abs() as u8,
    ];
    for case in cases { print!("{}", if panic::catch_unwind(case).is_ok() { '.' } else { '!' }); }
}
"""
USES_DEP = ("--extern=dep=libdep.rlib", "-L.")


@pytest.mark.parametrize("back_end", ["llvm", "cranelift", "gcc"])
@pytest.mark.parametrize(
    ("theirs", "ours", "expected"), [("on", "off", "!!!!!..."), ("off", "on", ".....!.!")]
)
def test_overflow_checks(build, run, back_end, theirs, ours, expected):
    build("dep", ARITHMETIC, "--crate-type=lib", f"-Coverflow-checks={theirs}")
    build(
        "main", OVERFLOWS, *USES_DEP, f"-Coverflow-checks={ours}", f"-Zcodegen-backend={back_end}"
    )
    assert run("./main").stdout == expected


@pytest.mark.parametrize(
    ("theirs", "ours", "expected"), [("on", "off", "!!!!!..."), ("off", "on", ".....!.!")]
)
def test_overflow_checks_in_the_interpreter(build, limonite, tmp_path, theirs, ours, expected):
    build("dep", ARITHMETIC, "--crate-type=lib", f"-Coverflow-checks={theirs}")
    (tmp_path / "main.rs").write_text(OVERFLOWS)
    ran = limonite("interpret", "main.rs", *USES_DEP, f"-Coverflow-checks={ours}")
    assert ran.stdout == expected, ran.stderr


def test_overflow_checks_in_emitted_c(build, run):
    build("dep", ARITHMETIC, "--crate-type=lib", "-Coverflow-checks=off")
    build("main", OVERFLOWS, *USES_DEP, "--emit=c")
    assert run("gcc", "-w", "-fexceptions", "main.c", "-lm", "-o", "main").returncode == 0
    assert run("./main").stdout == ".....!.!"


@pytest.mark.parametrize(("theirs", "ours", "status"), [("on", "off", -6), ("off", "on", 0)])
def test_debug_assertions_of_the_library(build, run, theirs, ours, status):
    source = "pub fn past(a: &[u8]) -> u8 { unsafe { *a[..1].get_unchecked(1) } }"
    build("dep", source, "--crate-type=lib", f"-Cdebug-assertions={theirs}")
    build("main", "fn main() { dep::past(&[1, 2]); }", *USES_DEP, f"-Cdebug-assertions={ours}")
    assert run("./main").returncode == status


def test_an_optimised_dependency_of_an_incremental_build(build, run):
    """Unoptimised, the loop would take years. Calls and statics cross the settings both ways."""
    counter = """use std::sync::atomic::*;
        pub static CALLS: AtomicU32 = AtomicU32::new(0);
        pub fn count() -> u32 { CALLS.fetch_add(1, Ordering::Relaxed) + 1 }"""
    build("counter", counter, "--crate-type=lib")
    source = """pub fn total(n: u64) -> u64 {
        counter::count();
        let mut sum = 0u64;
        for _ in 0..n { sum = sum.wrapping_add(3); }
        sum
    }"""
    build("dep", source, "--crate-type=lib", "-Copt-level=3", "--extern=counter", "-L.")
    for label in ("first", "second", "third"):
        program = f"""fn total() -> u64 {{ dep::total(std::hint::black_box(1 << 60)) }}
            fn main() {{ print!("{label} {{}} {{}}", total(), counter::count()); }}"""
        build("main", program, *USES_DEP, "--extern=counter", "-Cincremental=work")
        assert run("timeout", "20", "./main").stdout == f"{label} {3 << 60} 2"


def instructions(run, function):
    listing = run("objdump", f"--disassemble={function}", "main").stdout
    assert f"<{function}>:" in listing
    return listing


@pytest.mark.skipif(not which("objdump"), reason="needs objdump")
def test_target_features(build, run):
    function = "#[no_mangle] #[inline(never)] pub fn NAME(a: u64) -> u32 { a.count_ones() }"
    flags = ("--crate-type=lib", "-O", "-Ctarget-feature=+popcnt")
    build("dep", function.replace("NAME", "theirs"), *flags)
    main = "fn main() { let a = std::env::args().count() as u64; dbg!(ours(a), dep::theirs(a)); }"
    build("main", function.replace("NAME", "ours") + main, *USES_DEP, "-O")
    assert "popcnt" in instructions(run, "theirs")
    assert "popcnt" not in instructions(run, "ours")


@pytest.mark.parametrize("back_end", ["llvm", "gcc"])
def test_no_builtins_keeps_a_definition_of_memset_from_calling_itself(build, run, back_end):
    source = """#![no_builtins]
        #[no_mangle] pub unsafe extern "C" fn memset(to: *mut u8, byte: i32, n: usize) -> *mut u8 {
            fill(to, byte as u8, n);
            to
        }
        #[inline(never)] unsafe fn fill(to: *mut u8, byte: u8, n: usize) {
            let mut at = 0;
            while at < n { *to.add(at) = byte; at += 1; }
        }"""
    build("dep", source, "--crate-type=lib", "-O")
    program = """extern crate dep;
        use std::hint::black_box;
        fn main() { print!("{}", black_box(vec![7u8; black_box(999)])[998]) }"""
    build("main", program, *USES_DEP, "-O", f"-Zcodegen-backend={back_end}")
    assert run("timeout", "20", "./main").stdout == "7"


def test_debuginfo(build, run):
    build("dep", "\npub fn fail() { panic!() }", "--crate-type=lib", "-g")
    build("main", "fn main() { dep::fail() }", *USES_DEP)
    trace = run("./main", env={"RUST_BACKTRACE": "1"}).stderr
    assert re.search(r"dep::fail\s+at \S*dep.rs:2", trace)
    assert "main.rs" not in trace


def test_panic_strategies(build, run):
    build("dep", "pub fn fail() { panic!() }", "--crate-type=lib", "-Cpanic=abort")
    program = "fn main() { dep::fail() }"
    assert "panic strategy `abort`" in build("main", program, *USES_DEP, succeeds=False)
    build("middle", "pub use dep::fail;", "--crate-type=lib", *USES_DEP)

    build("dep", "pub fn fail() { panic!() }", "--crate-type=lib")
    build("main", program, *USES_DEP, "-Cpanic=abort")
    assert run("./main").returncode == -6

    source = 'extern "C-unwind" { fn getpid(); } pub fn fail() { unsafe { getpid() } }'
    build("dep", source, "--crate-type=lib")
    said = build("main", program, *USES_DEP, "-Cpanic=abort", succeeds=False)
    assert "panic strategy `unwind`" in said


CHAIN = {
    "base": """use std::sync::atomic::*; static CALLS: AtomicU32 = AtomicU32::new(0);
        #[inline(never)] pub fn count() -> u32 { CALLS.fetch_add(1, Ordering::Relaxed) + 1 }
        #[inline(never)] pub fn name() -> String { "base ".repeat(1) }
    """,
    "dep": """#[inline(never)] pub fn twice() -> u32 { base::count(); base::count() }
        #[inline(never)] pub fn named() -> String { base::name() + "!" }""",
}


@pytest.fixture
def chain(build):
    """Two optimised crates, one using the other, that no cache has seen."""
    salt = f"const SALT: u64 = {int.from_bytes(os.urandom(6))};"
    build("base", CHAIN["base"] + salt, "--crate-type=lib", "-O")
    build("dep", CHAIN["dep"], "--crate-type=lib", "-O", "--extern=base", "-L.")


def lowered(said):
    """How many functions were, by `-Z query-stats`."""
    return int(re.search(r"(\d+)\tinstance_mir", said)[1])


@pytest.mark.parametrize("flags", [["-O"], [], ["-Cincremental=work"], ["-O", "-g"]], ids=" ".join)
def test_an_optimised_dependency_is_compiled_once_for_what_is_used_of_it(build, run, chain, flags):
    def made(printed):
        program = f'fn main() {{ print!("{{:?}}", {printed}) }}'
        said = build("main", program, *USES_DEP, "--extern=base", "-Zquery-stats", *flags)
        return run("./main").stdout, lowered(said)

    first, at_first = made("(dep::twice(), base::count(), 1)")
    again, later = made("(dep::twice(), base::count(), 2)")
    assert (first, again) == ("(2, 3, 1)", "(2, 3, 2)") and later < at_first
    assert made("(dep::named(), dep::twice(), base::count())")[0] == '("base !", 2, 3)'
    assert made("dep::twice()")[0] == "2"


@pytest.mark.skipif(not which("objdump"), reason="needs objdump")
def test_small_functions_are_inlined_across_crates_and_all_are_with_lto(build, run):
    large = "".join([f"n = n.rotate_left({n}) ^ (n >> 3).wrapping_add({n});" for n in range(12)])
    source = (
        f"pub fn small(n: u32) -> u32 {{ n + 1 }} pub fn large(mut n: u32) -> u32 {{ {large} n }}"
    )
    build("dep", source, "--crate-type=lib", "-O")
    program = "fn main() { std::hint::black_box(dep::large(dep::small(std::process::id()))); }"
    for flags, expected in ([], ["large"]), (["-Clto"], []):
        build("main", program, *USES_DEP, "-O", *flags)
        assert re.findall(r"_ZN3dep5(\w{5})", run("objdump", "-t", "main").stdout) == expected


def test_a_small_function_of_a_dependency_has_one_address(build, run):
    source = """pub fn greet() { println!() }
        #[inline(never)] pub fn address() -> usize { greet as fn() as usize }"""
    build("dep", source, "--crate-type=lib", "-O")
    same = "std::hint::black_box(dep::greet as fn() as usize) == dep::address()"
    build("main", f'fn main() {{ dep::greet(); print!("{{}}", {same}) }}', *USES_DEP, "-O")
    assert run("./main").stdout == "\ntrue"


@pytest.mark.parametrize("flags", [[], ["-O"], ["-Cincremental=work"]], ids=" ".join)
def test_a_label_that_is_not_global_serves_its_own_module(build, run, flags):
    source = """std::arch::global_asm!("LABEL:", "mov eax, 7", "ret");
        extern "C" { fn LABEL() -> u32; } pub fn get() -> u32 { unsafe { LABEL() } }"""
    build("dep", source.replace("LABEL", "theirs"), "--crate-type=lib", *flags)
    program = source.replace("LABEL", "ours") + 'fn main() { print!("{}", get() + dep::get()) }'
    build("main", program, *USES_DEP, *flags)
    assert run("./main").stdout == "14"


def test_a_dependency_whose_assembly_reads_a_file_is_not_kept(build, run, tmp_path):
    source = r"""std::arch::global_asm!(".irp name, byte", ".globl BYTE", "BYTE:",
            r#".incbin "\name\().bin""#, ".endr");
        extern "C" { pub static BYTE: u8; }"""
    for byte in "ab":
        (tmp_path / "byte.bin").write_text(byte)
        build("dep", source, "--crate-type=lib", "-O")
        build("main", 'fn main() { print!("{}", unsafe { dep::BYTE } as char) }', *USES_DEP)
        assert run("./main").stdout == byte


def test_a_dependency_is_kept_apart_for_programs_that_check_the_stack(
    build, run, limonitec, tmp_path
):
    (tmp_path / "rt.rs").write_text("""#![feature(lang_items)]
        #[lang = "check_stack"] #[inline(never)] pub fn check() { print!("checked ") }""")
    assert not limonitec("rt.rs", "--crate-type=lib", "-O", env={"RUSTC_BOOTSTRAP": 1}).returncode
    source = "#[inline(never)] pub fn down(n: u8) { if n > 0 { down(n - 1) } }"
    build("dep", source, "--crate-type=lib", "-O")
    checked = "checked checked "
    for crates, output in ("dep", ""), ("rt dep", checked), ("dep rt", checked), ("dep", ""):
        program = "".join([f"extern crate {each};" for each in crates.split()])
        build("main", program + "fn main() { dep::down(1) }", "-L.")
        assert run("./main").stdout == output
