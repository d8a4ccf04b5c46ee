"""The three back ends and the interpreter must agree, and each must refuse what it cannot do."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from generated_programs import generate

pytestmark = pytest.mark.usefixtures("library")

OWN = Path(__file__).parent / "back_ends"
PROGRAMS = Path(__file__).parent / "ui" / "programs"
BACK_ENDS = ["llvm", "cranelift", "gcc"]
CASES = 25
# Only GCC's code changes much with it, and the checks keep the output that of a debug build.
OPTIMISED = ("gcc", "-O", "-Coverflow-checks=on")


def run(*command, status=0):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert result.returncode == status, result.stderr
    return result


@pytest.fixture
def compile_with(limonitec):
    def compile_with(source, back_end, *flags):
        if back_end == "cranelift" and sys.version_info >= (3, 14):
            pytest.skip("cranelift-py has no wheel for this Python")
        words = [source, "--edition=2024", "-Awarnings", f"-Zcodegen-backend={back_end}", *flags]
        return limonitec(*words, "-o", "program", env={"RUSTC_BOOTSTRAP": 1})

    return compile_with


@pytest.fixture
def output_of(compile_with, tmp_path):
    def output_of(source, back_end, *flags):
        built = compile_with(source, back_end, *flags)
        assert built.returncode == 0, built.stderr
        return run(tmp_path / "program").stdout

    return output_of


@pytest.fixture
def agreed_output(output_of):
    """What a program prints, however it is compiled."""

    def agreed_output(source, *flags, back_ends=BACK_ENDS):
        first, *others = [(name,) for name in back_ends] + [OPTIMISED]
        expected = output_of(source, *first, *flags)
        assert expected
        for build in others:
            assert output_of(source, *build, *flags) == expected, build
        return expected

    return agreed_output


@pytest.fixture
def interpreted(limonite):
    def interpreted(source):
        result = limonite("interpret", "-Awarnings", source)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return interpreted


@pytest.mark.parametrize("name", ["unwinding", "threads", "memory"])
def test_all_agree_on_a_program(agreed_output, interpreted, name):
    assert agreed_output(OWN / f"{name}.rs") == interpreted(OWN / f"{name}.rs")


@pytest.mark.parametrize("seed", os.environ.get("GENERATED_SEEDS", "1 2 3").split())
def test_all_agree_on_a_generated_program(agreed_output, interpreted, tmp_path, seed):
    source = tmp_path / "generated.rs"
    source.write_text(generate(int(seed), CASES))
    output = agreed_output(source)
    assert output == interpreted(source)
    assert len(output.splitlines()) == CASES and "drop" in output


@pytest.mark.parametrize("back_end", ["cranelift", "gcc"])
@pytest.mark.parametrize("name", ["expression_vm", "pitfall_i128_signs", "thread_pool"])
def test_a_program_prints_what_it_does_with_rustc(output_of, back_end, name):
    expected = (PROGRAMS / f"{name}.stdout").read_text()
    assert output_of(PROGRAMS / f"{name}.rs", back_end, "-Cincremental=work") == expected


def test_gcc_optimises_a_coroutine_that_resumes_inside_a_loop(output_of):
    expected = (PROGRAMS / "async_executor.stdout").read_text()
    assert output_of(PROGRAMS / "async_executor.rs", *OPTIMISED) == expected


def test_back_ends_agree_on_vectors(agreed_output):
    assert agreed_output(OWN / "vectors.rs").startswith("[4, -14, -2147483647, 0]\n")


def test_back_ends_agree_with_c_on_calls(agreed_output, tmp_path):
    run("cc", "-c", OWN / "c_calls.c", "-o", tmp_path / "c_calls.o")
    output = agreed_output(OWN / "c_calls.rs", "-Clink-arg=c_calls.o")
    assert "\n-1 3 4 5 6 7 8 9.5 10 11 65535 12.5\n12\ntrue 42\n1 2.50 3 4 5 6 7 end\n" in output


def test_gcc_compiles_inline_assembly(agreed_output):
    assert agreed_output(OWN / "assembly.rs", back_ends=["llvm", "gcc"]) == "112 0 3 3 42 true\n"


@pytest.mark.parametrize("back_end", ["cranelift", "gcc"])
def test_what_must_not_unwind_aborts(compile_with, tmp_path, back_end):
    (tmp_path / "main.rs").write_text("""
        struct Bomb;
        impl Drop for Bomb { fn drop(&mut self) { panic!("again") } }
        extern "C" fn boundary() { panic!("once") }
        fn deep(n: u64) -> u64 { std::hint::black_box([n; 2000])[0] + deep(n + 1) }
        fn main() {
            match std::env::args().count() {
                1 => { let _bomb = Bomb; panic!("once") }
                2 => { let _ = std::panic::catch_unwind(|| boundary()); }
                _ => { deep(0); }
            }
        }
    """)
    assert compile_with("main.rs", back_end).returncode == 0
    messages = ["panic in a destructor during cleanup", "cannot unwind", "overflowed its stack"]
    for count, message in enumerate(messages):
        assert message in run(tmp_path / "program", *["x"] * count, status=-6).stderr


def test_emitted_c_builds_with_gcc_alone(limonitec, output_of, tmp_path):
    source = OWN / "unwinding.rs"
    assert limonitec(source, "--edition=2024", "--emit=c").returncode == 0
    text, program = tmp_path / "unwinding.c", tmp_path / "from_c"
    assert "-fexceptions" in run("gcc", "-E", text, status=1).stderr
    assert run("gcc", "-fexceptions", text, "-lm", "-o", program).stderr == ""
    assert run(program).stdout == output_of(source, "llvm")


@pytest.mark.parametrize(
    ("back_end", "statement", "message"),
    [
        ("cranelift", 'std::arch::asm!("nop")', "does not support inline assembly"),
        ("cranelift", "std::arch::x86_64::__cpuid(0)", "does not support inline assembly"),
        ("cranelift", "std::hint::black_box(1f16)", "does not support the type `f16`"),
        ("gcc", "std::arch::x86_64::_mm_crc32_u8(1, 2)", "does not support the intrinsic"),
        ("gcc", 'std::arch::asm!("no_such_thing")', "invalid inline assembly"),
    ],
)
def test_what_a_back_end_cannot_do_is_an_error_at_its_line(
    compile_with, tmp_path, back_end, statement, message
):
    source = f"#![feature(f16)]\nfn main() {{\n    unsafe {{ {statement}; }}\n}}\n"
    (tmp_path / "main.rs").write_text(source)
    result = compile_with("main.rs", back_end)
    assert result.returncode == 1 and not (tmp_path / "program").exists()
    assert message in result.stderr and "--> main.rs:3:" in result.stderr


def test_a_missing_requirement_is_named(limonitec, tmp_path):
    (tmp_path / "main.rs").write_text("fn main() {}")
    result = limonitec("main.rs", "-Zcodegen-backend=gcc", env={"PATH": tmp_path})
    assert result.returncode == 1 and "needs the program `gcc`" in result.stderr

    without_extra = "import sys; sys.modules['cranelift'] = None"
    start = f"{without_extra}; from limonite.driver.commands.limonitec import main; main()"
    words = [tmp_path / "main.rs", "-Zcodegen-backend=cranelift"]
    result = run(sys.executable, "-c", start, *words, status=1)
    assert "pip install 'limonite[cranelift]'" in result.stderr


def test_only_llvm_emits_its_ir(compile_with, tmp_path):
    (tmp_path / "main.rs").write_text("fn main() {}")
    result = compile_with("main.rs", "gcc", "--emit=llvm-ir")
    assert result.returncode == 1 and "needs the LLVM back end" in result.stderr
