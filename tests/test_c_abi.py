"""Calls between Rust and C, and exceptions between Rust and C++."""

import os
from pathlib import Path
from shutil import which

import pytest
from generated_signatures import generate

pytestmark = pytest.mark.usefixtures("library")

HAS_AVX = " avx " in Path("/proc/cpuinfo").read_text()
NARROW = ["__m128", "__m128d"]
ALL_ABIS = ["C", "win64", "C", "efiapi", "C"]
SIGNATURES = 20


@pytest.mark.parametrize("seed", os.environ.get("GENERATED_SEEDS", "1 2").split())
@pytest.mark.parametrize("flags", ["llvm", "llvm -O", "cranelift", "gcc"])
def test_generated_signatures_agree_with_gcc(build, run, tmp_path, seed, flags):
    is_full = flags != "cranelift"
    uses_avx = is_full and HAS_AVX
    abis, vectors = ALL_ABIS if is_full else ["C"], NARROW + ["__m256"] * uses_avx
    rust, c = generate(f"{seed} {flags}", SIGNATURES, abis, vectors)
    (tmp_path / "other.c").write_text(c)
    assert run("gcc", "-c", *["-mavx"] * uses_avx, "other.c").returncode == 0
    words = [*f"-Zcodegen-backend={flags}".split(), *["-Ctarget-feature=+avx"] * uses_avx]
    build("main", rust, "-Clink-arg=other.o", *words)
    assert run("./main").stdout == "done\n"


@pytest.mark.parametrize("back_end", ["llvm", "gcc"])
def test_a_variadic_call_by_the_convention_of_windows(build, run, tmp_path, back_end):
    (tmp_path / "other.c").write_text("""
        double __attribute__((ms_abi)) total(int count, ...) {
            __builtin_ms_va_list rest;
            __builtin_ms_va_start(rest, count);
            double sum = 0;
            while (count--) sum += __builtin_va_arg(rest, double);
            return sum;
        }""")
    run("gcc", "-c", "other.c")
    source = """extern "win64" { fn total(count: i32, ...) -> f64; }
        fn main() { print!("{}", unsafe { total(5, 0.5, 1.0, 2.0, 4.0, 8.0) }) }"""
    build("main", source, "-Clink-arg=other.o", f"-Zcodegen-backend={back_end}")
    assert run("./main").stdout == "15.5"


@pytest.mark.parametrize(
    ("source", "feature"),
    [
        ('#[no_mangle] extern "C" fn f(_: __m256) {}', "avx"),
        ('#[no_mangle] extern "win64" fn f(_: __m256) {}', "avx"),
        ('extern "C" { fn f() -> Wrapped; } #[no_mangle] unsafe fn g() { f(); }', "avx"),
        ('#[no_mangle] WITH_AVX2 extern "C" fn f(_: __m512) {}', "avx512f"),
        ('#[no_mangle] WITH_AVX2 extern "C" fn f(_: __m256) {}', None),
        ("#[no_mangle] fn f(_: __m256) {}", None),
    ],
)  # fmt: skip
def test_a_wide_vector_needs_its_feature(build, source, feature):
    prelude = "use std::arch::x86_64::*; #[repr(C)] struct Wrapped(__m256);\n"
    source = source.replace("WITH_AVX2", '#[target_feature(enable = "avx2")]')
    said = build("main", prelude + source + "fn main() {}", succeeds=feature is None)
    assert feature is None or (f"`{feature}`" in said and "main.rs:2:" in said)


THROWER = """
extern "C" void thrower() { throw 1; }
extern "C" int catcher(void (*work)()) { try { work(); } catch (int) { return 1; } return 0; }
"""
THROWN_THROUGH = """
extern "C-unwind" { fn thrower(); fn catcher(work: extern "C-unwind" fn()) -> i32; }
struct Noisy(&'static str);
impl Drop for Noisy { fn drop(&mut self) { println!("{}", self.0) } }
fn inner() {
    let pointer: unsafe extern "C-unwind" fn() = std::hint::black_box(thrower);
    match std::env::args().count() {
        1 => { let _noisy = Noisy("inner"); unsafe { thrower() } }
        2 => unsafe { thrower() },
        _ => unsafe { pointer() },
    }
}
extern "C-unwind" fn outer() { let _noisy = Noisy("outer"); inner() }
fn main() { println!("caught {}", unsafe { catcher(outer) }) }
"""


@pytest.mark.skipif(not which("g++"), reason="needs g++")
@pytest.mark.parametrize("flags", ["llvm", "llvm -O", "cranelift", "gcc"])
def test_a_foreign_exception(build, run, tmp_path, flags):
    (tmp_path / "other.cpp").write_text(THROWER)
    run("g++", "-c", "other.cpp")
    words = ["-Clink-args=other.o -lstdc++", *f"-Zcodegen-backend={flags}".split()]
    build("main", THROWN_THROUGH, *words)
    assert run("./main").stdout == "inner\nouter\ncaught 1\n"

    build("main", THROWN_THROUGH, *words, "-Cpanic=abort")
    for count, dropped in enumerate(["inner\n", "", ""]):
        result = run("./main", *["x"] * count)
        assert (result.returncode, result.stdout) == (-6, dropped)
        assert "panic in a function that cannot unwind" in result.stderr
