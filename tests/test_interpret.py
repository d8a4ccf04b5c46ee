"""`limonite interpret`: each Rust file under tests/interpret, then the command's own behaviour.

A file with a mark must stop with that one report. Any other must exit with 0, and print
NAME.stdout if that exists.

    //~ ERROR text               the report is at this line, and has this text
    //~ NOTE text                so is one of its notes
    //@ flags: -Zmiri-seed=1
    //@ models: stacked tree     run it under each of these aliasing models
    //@ sanitizer: differs       see `test_sanitizer.py`
"""

import json
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("library")

ROOT = Path(__file__).parent / "interpret"
UNSTABLE = {"RUSTC_BOOTSTRAP": "1"}
MODEL_FLAGS = {"stacked": [], "tree": ["-Zmiri-tree-borrows"]}


def directive(path, name):
    found = re.search(rf"^//@ {name}: (.*)", path.read_text(), re.MULTILINE)
    return found[1].split() if found else []


def marks(path, kind):
    lines = enumerate(path.read_text().splitlines(), 1)
    return [(at, line.partition(f"//~ {kind} ")[2]) for at, line in lines if f"//~ {kind}" in line]


def is_at(record, path, line, text):
    span = next((span for span in record["spans"] if span["is_primary"]), None)
    while span and span["file_name"] != path.name:
        span = span["expansion"] and span["expansion"]["span"]
    return bool(span) and span["line_start"] == line and text in record["message"]


@pytest.mark.parametrize(
    ("path", "model"),
    [
        pytest.param(path, model, id=f"{path.relative_to(ROOT)}-{model}")
        for path in sorted(ROOT.rglob("*.rs"))
        for model in directive(path, "models") or ["stacked"]
    ],
)
def test_verdict(path, model, limonite):
    flags = [*directive(path, "flags"), *MODEL_FLAGS[model], "--cap-lints=allow"]
    ran = limonite(
        "interpret",
        path.name,
        "--edition=2021",
        "--error-format=json",
        *flags,
        cwd=path.parent,
        env=UNSTABLE,
    )
    errors = marks(path, "ERROR")
    assert ran.returncode == len(errors), ran.stderr
    if errors:
        report, _summary = [json.loads(line) for line in ran.stderr.splitlines()]
        assert is_at(report, path, *errors[0]), report["rendered"]
        for note in marks(path, "NOTE"):
            assert any(is_at(child, path, *note) for child in report["children"]), note
    elif path.with_suffix(".stdout").exists():
        assert ran.stdout == path.with_suffix(".stdout").read_text()


@pytest.fixture
def interpret(limonite, tmp_path):
    def interpret(source, *words, command=("interpret",), **how):
        (tmp_path / "mine.rs").write_text(source)
        return limonite(*command, "mine.rs", "--edition=2021", "-Awarnings", *words, **how)

    return interpret


def test_a_report_shows_the_users_line_then_the_history_then_the_calls(interpret):
    ran = interpret(
        "fn peek(pointer: *const u8) -> u8 {\n"
        "    unsafe { pointer.read() }\n"
        "}\n"
        "fn main() {\n"
        "    let pointer = Box::new(1_u8).as_ref() as *const u8;\n"
        "    peek(pointer);\n"
        "}\n"
    )
    assert ran.returncode == 1
    assert ran.stderr.startswith("error: Undefined Behavior: a read of 1 byte")
    parts = ["--> mine.rs:2:14", "allocated here", "freed here", "core::ptr::read<u8> at library/"]
    parts += ["mine::peek at mine.rs:2:14", "mine::main at mine.rs:6:5"]
    positions = [ran.stderr.index(part) for part in parts]
    assert positions == sorted(positions)


def test_a_program_gets_its_arguments_input_and_only_the_chosen_variables(interpret):
    ran = interpret(
        """fn main() {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let words: Vec<_> = std::env::args().skip(1).collect();
            println!("{text} {words:?} {:?}", std::env::vars().collect::<Vec<_>>());
            std::process::exit(7);
        }""",
        *["-Zmiri-env-forward=SEAM", "-Zmiri-env-set=ORE=a=b", "--", "-Zmiri-seed=x", "two"],
        stdin="café",
        env={"SEAM": "deep", "SECRET": "hidden"},
    )
    assert ran.stdout == 'café ["-Zmiri-seed=x", "two"] [("SEAM", "deep"), ("ORE", "a=b")]\n'
    assert ran.returncode == 7


def test_files_are_the_hosts_without_isolation(interpret, tmp_path):
    ran = interpret(
        """use std::fs;
        fn main() -> std::io::Result<()> {
            fs::create_dir("pit")?;
            fs::write("pit/ore", "iron")?;
            fs::copy("pit/ore", "copy")?;
            assert_eq!(fs::read_dir("pit")?.count(), 1);
            fs::remove_dir_all("pit")?;
            fs::read("pit/ore").map(drop)
        }""",
        "-Zmiri-disable-isolation",
    )
    assert (ran.returncode, "NotFound" in ran.stderr) == (1, True), ran.stderr
    assert (tmp_path / "copy").read_text() == "iron"
    assert not (tmp_path / "pit").exists()


def test_the_seed_alone_decides_addresses(interpret):
    source = 'fn main() { println!("{:p}", Box::new(1)); }'
    first, again, other = [interpret(source, f"-Zmiri-seed={seed}").stdout for seed in (1, 1, 2)]
    assert first == again != other


def test_endless_recursion_is_reported(interpret):
    ran = interpret("fn dig(depth: u64) -> u64 { dig(depth + 1) + 1 }\nfn main() { dig(0); }")
    assert ran.returncode == 1
    assert ran.stderr.startswith("error: abnormal termination: the stack has overflowed")


def test_many_seeds_stop_at_the_first_that_fails(interpret):
    source = """fn main() {
        println!("run");
        let bytes = Box::new([0_u8; 2]);
        assert!(bytes.as_ptr().addr() % 4 != 0);
    }"""
    ran = interpret(source, "-Zmiri-many-seeds")
    seed = int(re.search(r"`-Zmiri-seed=(\d+)` repeats", ran.stderr)[1])
    assert (ran.returncode, ran.stdout) == (101, "run\n" * (seed + 1))
    assert interpret(source, f"-Zmiri-seed={seed}").returncode == 101
    ran = interpret('fn main() { println!("run"); }', "-Zmiri-many-seeds=2..5")
    assert (ran.returncode, ran.stdout) == (0, "run\n" * 3)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ("simd_shl(Pair([1, 1]), Pair([31, 32]))", "shifts `i32` by 32"),
        ("simd_reduce_any(Pair([0, 1]))", "only some of its bits"),
        ("simd_cast::<_, Pair<u32>>(Pair([1.0_f32, -1.0]))", "cannot hold it"),
    ],
)
def test_simd_intrinsics_have_preconditions(interpret, call, complaint):
    source = f"""#![feature(core_intrinsics, repr_simd)]
        use std::intrinsics::simd::*;
        #[repr(simd)] #[derive(Clone, Copy)] struct Pair<T>([T; 2]);
        fn main() {{ unsafe {{ {call}; }} }}"""
    ran = interpret(source, env=UNSTABLE)
    assert ran.stderr.startswith("error: Undefined Behavior")
    assert complaint in ran.stderr


@pytest.mark.parametrize(
    "flag",
    ["-Zmiri-sideways", "-Zmiri-seed=x", "-Zmiri-preemption-rate=2", "-Zmiri-many-seeds=5..5"],
)
def test_a_bad_flag_is_refused(interpret, flag):
    ran = interpret("fn main() {}", flag)
    assert ran.returncode == 1
    assert flag.partition("=")[0] in ran.stderr


def test_tests_run_until_one_has_undefined_behaviour(interpret):
    ran = interpret(
        """#[test] #[should_panic(expected = "cave-in")] fn collapses() { panic!("cave-in") }
        #[test] #[cfg_attr(miri, ignore)] fn is_slow() { loop {} }
        #[test] fn reads_null() { let _ = unsafe { std::ptr::null::<u8>().read() }; }""",
        command=("test", "--interpret"),
    )
    assert "test collapses - should panic ... ok\ntest is_slow ... ignored\n" in ran.stdout
    assert (ran.returncode, "mine::reads_null at mine.rs:3:" in ran.stderr) == (1, True)
