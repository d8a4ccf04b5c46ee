"""A static, and what it points to, has one address in a program."""

import pytest

pytestmark = pytest.mark.usefixtures("library")

STATICS = """
const SEAMS: &[u32] = &[1, 2, 3];
pub static NAME: &str = "limonite";
pub static FROM_CONST: &[u32] = SEAMS;
pub static NESTED: &[&str] = &["iron", "ore"];
pub static mut DEPTHS: &mut [u32] = &mut [5, 6];
pub static COPY: &str = NAME;
const NAME_AGAIN: &str = NAME;
const FROM_CONST_AGAIN: &[u32] = FROM_CONST;
const INNER: &str = NESTED[1];
"""
READERS = """
#[inline(never)] pub fn addresses() -> [usize; 4] {
    let from_const = FROM_CONST_AGAIN.as_ptr().cast();
    [COPY.as_ptr(), NAME_AGAIN.as_ptr(), from_const, INNER.as_ptr()].map(|each| each as usize)
}
"""
CHECK = """
fn main() {
    let (name, from_const, nested) = std::hint::black_box((&NAME, &FROM_CONST, &NESTED));
    let (name, from_const) = (name.as_ptr() as usize, from_const.as_ptr() as usize);
    let expected = [name, name, from_const, nested[1].as_ptr() as usize];
    unsafe { DEPTHS[0] += 1 };
    print!("{} {}", addresses() == expected, unsafe { DEPTHS[0] });
}
"""


def test_across_incremental_builds(build, run):
    for edit in range(3):
        readers = READERS.replace("{\n", f"{{ let _ = {edit // 2};\n")
        check = CHECK.replace("main() {", f"main() {{ let _ = {edit % 2};")
        build("main", STATICS + readers + check, "-Cincremental=work")
        assert run("./main").stdout == "true 6"


@pytest.mark.parametrize("back_end", ["llvm", "cranelift", "gcc"])
def test_across_crates_with_different_settings(build, run, back_end):
    build("dep", STATICS.replace("\nconst", "\npub const"), "--crate-type=lib", "-O")
    flags = ("--extern=dep", "-L.", f"-Zcodegen-backend={back_end}")
    build("main", f"use dep::*; {READERS} {CHECK}", *flags)
    assert run("./main").stdout == "true 6"


def test_across_the_parts_of_a_large_optimised_program(build, run):
    steps = "".join(f"n = black_box(n) ^ {step};" for step in range(1500))
    functions = "".join(
        f"#[inline(never)] fn part{at}(mut n: u32) -> *const u8 {{ {steps} NAME_AGAIN.as_ptr() }}"
        for at in range(4)
    )
    main = """fn main() {
        let found = [part0(0), part1(1), part2(2), part3(3)];
        print!("{}", found == [black_box(&NAME).as_ptr(); 4]);
    }"""
    build("main", f"use std::hint::black_box; {STATICS} {functions} {main}", "-O")
    assert run("./main").stdout == "true"


@pytest.mark.parametrize("flags", ["llvm", "llvm -O", "cranelift", "gcc", "gcc -O"])
def test_what_a_shared_library_exports(build, run, tmp_path, flags):
    library = """
        #[no_mangle] pub static mut COUNT: i32 = 0;
        #[no_mangle] pub static LIMIT: i32 = 9;
        #[no_mangle] pub unsafe extern "C" fn bump() -> i32 { COUNT += 1; COUNT }
        #[no_mangle] pub extern "C" fn limit() -> &'static i32 { &LIMIT }
        #[no_mangle] pub extern "C" fn bumper() -> unsafe extern "C" fn() -> i32 { bump }"""
    build("count", library, "--crate-type=cdylib", *f"-Zcodegen-backend={flags}".split())
    (tmp_path / "main.c").write_text("""#include <stdio.h>
        extern int COUNT; extern const int LIMIT;
        int bump(void); const int *limit(void); void *bumper(void);
        int main(void) {
            COUNT = 40;
            int seen = bump();
            printf("%d %d %d %d", seen, COUNT, limit() == &LIMIT, bumper() == (void *)bump);
        }""")
    assert run("cc", "-no-pie", "-fno-pic", "main.c", "./libcount.so").returncode == 0
    assert run("./a.out").stdout == "41 41 1 1"
