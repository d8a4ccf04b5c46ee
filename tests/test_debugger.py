"""What gdb shows of a program that was built with `-g`.

`values.gdb` and `collections.gdb` in `debugger/` hold what it shows of rustc's builds.
`python tests/test_debugger.py` writes them again, and needs rustc 1.95.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from shutil import which

import pytest

pytestmark = [
    pytest.mark.usefixtures("library"),
    pytest.mark.skipif(not which("gdb"), reason="needs gdb"),
]

PROGRAMS = Path(__file__).parent / "debugger"


def gdb(program, *commands, printers=None):
    """`printers` is the folder of Rust's pretty-printers."""
    words = ["gdb", "-nx", "-batch", "-iex=set debuginfod enabled off", "-iex=set width 0"]
    if printers:
        words += [f"--directory={printers}", f"-iex=add-auto-load-safe-path {printers}"]
    done = subprocess.run(
        [*words, *[f"-ex={each}" for each in commands], program.name],
        cwd=program.parent,
        env={**os.environ, "LC_ALL": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return done.stdout


def transcript(source, program, printers=None):
    """The answers to the commands in the `// gdb:` comments of `source`, by line."""
    script = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if asked := line.partition(" // gdb: ")[2]:
            script += [f"python stop_at('{source.name}:{number}', {asked.split('; ')!r})"]
    commands = (f"source {PROGRAMS / 'stops.py'}", *script, "python answer_all()")
    said = gdb(program, *commands, printers=printers)
    stops = re.findall(r"^\[(\d+)\] (.*?)\n\[end\]", said, re.M | re.S)
    assert stops, said
    return "".join([f"{line}: {text}\n" for line, text in stops])


def rust_printers():
    """The folder of the pretty-printers of a Rust toolchain, if there is one."""
    if which("rustc"):
        sysroot = subprocess.check_output(["rustc", "--print=sysroot"], text=True).strip()
        folder = Path(sysroot, "lib/rustlib/etc")
        if (folder / "gdb_lookup.py").exists():
            return folder
    return None


@pytest.fixture
def debug(limonitec, tmp_path):
    def debug(name, *flags, printers=None):
        source = PROGRAMS / f"{name}.rs"
        (tmp_path / source.name).write_text(source.read_text())
        result = limonitec(source.name, "--edition=2024", "-g", *flags)
        assert result.returncode == 0, result.stderr
        return transcript(source, tmp_path / name, printers)

    return debug


@pytest.mark.parametrize("name", ["values", "beyond_rustc"])
def test_each_kind_of_type_and_of_scope(debug, name):
    assert debug(name) == (PROGRAMS / f"{name}.gdb").read_text()


def test_the_pretty_printers_of_a_rust_toolchain(debug):
    if (printers := rust_printers()) is None:
        pytest.skip("needs a Rust toolchain's pretty-printers")
    assert debug("collections", printers=printers) == (PROGRAMS / "collections.gdb").read_text()


def test_a_map_has_the_fields_that_pretty_printers_read(debug, tmp_path):
    debug("collections")
    table = "gdb.parse_and_eval('map.base.table')"
    commands = [f"p map.base.table.table.{each}" for each in ("items", "bucket_mask", "ctrl")]
    commands.append(f"python print({table}.type.template_argument(0))")
    said = gdb(tmp_path / "collections", "break collections.rs:26", "run", *commands)
    assert "$1 = 1\n$2 = 3\n$3 = core::ptr::non_null::NonNull<u8> {pointer: 0x" in said
    assert said.endswith("\n(&str, u8)\n")
    assert "gdb_load_rust_pretty_printers.py" in gdb(tmp_path / "collections", "info auto-load")


CALLED_BY_THE_LIBRARY = """\
struct Ore(u8);
fn main() {
    let ores = [Ore(4)];
    let found = ores.iter().map(|ore| {
        std::hint::black_box(ore.0) + 1
    });
    let kept: Vec<_> = found.collect();
    std::hint::black_box(kept);
}
"""


def frames(said):
    """Each frame's function without its arguments, and its file and line."""
    return re.findall(r"^#\d+ +(?:0x\w+ in )?(\S+?)(?:<.*>)? \(.*\) at (\S+):(\d+)$", said, re.M)


def test_the_library_has_lines_and_its_inlined_calls_have_frames(build, tmp_path):
    build("main", CALLED_BY_THE_LIBRARY, "-g")
    said = gdb(tmp_path / "main", "break main.rs:5", "run", "backtrace")
    first, *library, last = frames(said)
    assert (first, last) == (
        ("main::main::{closure#0}", "main.rs", "5"),
        ("main::main", "main.rs", "7"),
    )
    assert len(library) == said.count("\n#") - 2
    assert all(re.match(r"/rustc/\w+/library/(core|alloc)/src/", file) for _, file, _ in library)
    assert "alloc::vec::Vec::extend_trusted" in [name for name, _, _ in library]

    commands = ("break alloc::vec::Vec::with_capacity_in", "run", "info frame", "backtrace")
    said = gdb(tmp_path / "main", *commands)
    assert "inlined into frame 1" in said
    assert [(name, file.rpartition("/")[2]) for name, file, _ in frames(said)[:3]] == [
        ("alloc::vec::Vec::with_capacity_in", "mod.rs"),
        ("alloc::vec::Vec::with_capacity", "mod.rs"),
        ("alloc::vec::spec_from_iter_nested::Vec::from_iter", "spec_from_iter_nested.rs"),
    ]


INLINED = """\
#[inline(always)]
fn check(depth: u32) {
    if std::hint::black_box(depth) > 2 {
        panic!("too deep");
    }
}
#[inline(never)]
fn dig(start: u32) {
    let deeper = start + 1;
    check(deeper);
    std::hint::black_box(deeper);
}
fn main() {
    dig(std::hint::black_box(2));
}
"""


def test_a_step_into_a_function_ends_after_its_prologue(build, tmp_path):
    build("main", INLINED.replace("std::hint::black_box(2)", "2"), "-g")
    said = gdb(tmp_path / "main", "start", "step")
    assert "main::dig (start=2) at main.rs:9\n" in said


def test_optimised_code_keeps_frames_and_variables(build, run, tmp_path):
    build("main", INLINED, "-g", "-O")
    said = gdb(tmp_path / "main", "break main.rs:3", "run", "backtrace")
    assert "main::check (depth=3) at main.rs:3\n#1  main::dig (" in said
    trace = run("./main", env={"RUST_BACKTRACE": "1"}).stderr
    assert re.findall(r"\d: (main::\S+)\s+at (\S+):\d+\n", trace) == [
        ("main::check", "main.rs:4"),
        ("main::dig", "main.rs:10"),
        ("main::main", "main.rs:14"),
    ]


def test_all_of_the_library_can_be_described(build, tmp_path):
    source = "fn main() { std::hint::black_box(Vec::<u8>::with_capacity(77)); }"
    build("main", source, "-Zdebug-library")
    start = (f"source {PROGRAMS / 'stops.py'}", "break main::main", "run")
    said = gdb(tmp_path / "main", *start, "step", "set backtrace past-main", "backtrace")
    assert "#0  alloc::vec::Vec::with_capacity<u8> (capacity=77) at " in said
    assert "library/std/src/rt.rs" in [file for name, file, _ in frames(said) if "internal" in name]
    said = gdb(tmp_path / "main", *start, "python step_to_inlined_variables()")
    assert "an inlined call has variables" in said


def test_lesser_levels_describe_no_variables(build, tmp_path):
    for level, has_library in (("1", True), ("line-directives-only", False)):
        build("main", CALLED_BY_THE_LIBRARY, f"-Cdebuginfo={level}")
        said = gdb(tmp_path / "main", "break main.rs:5", "run", "info args", "backtrace")
        assert "No arguments." in said
        assert (len(frames(said)) > 2) == has_library


def test_a_function_with_thousands_of_variables(build, tmp_path):
    steps = "".join(f"let a{number + 1} = a{number} ^ {number};\n" for number in range(2000))
    build("main", f"fn main() {{ let a0 = 0;\n{steps}std::hint::black_box(0);\n}}", "-g")
    said = gdb(tmp_path / "main", "break main.rs:2002", "run", "p a3", "p a1999")
    assert said.endswith("$1 = 3\n$2 = 1999\n")


REBUILT = """\
struct Seam { depth: u32 }
struct Shaft(u8);
fn still() -> u8 { let one = 1; one }
fn measure(seam: &Seam) -> usize {
    let size = size_of_val(seam);
    size + usize::from(still()) }
fn main() {
    let make: fn(u8) -> Shaft = Shaft;
    measure(&unsafe { std::mem::zeroed() });
    make(1);
}
"""


def test_reused_code_shows_the_lines_and_variables_of_today(build, tmp_path):
    def rebuilt(text, *commands):
        said = build("main", text, "-g", "-Cincremental=state", "-Zquery-stats")
        assert ("compiled main::still" in said) == (text is REBUILT)
        return gdb(tmp_path / "main", *commands)

    rebuilt(REBUILT)
    text = REBUILT.replace("fn measure", "\n\nfn measure")
    said = rebuilt(text, "break main.rs:8", "run", "info locals", "backtrace")
    assert "size = 4\n" in said
    assert frames(said) == [("main::measure", "main.rs", "8"), ("main::main", "main.rs", "11")]

    text = text.replace("depth: u32", "width: i32").replace("still()) }", "still())\n}")
    said = rebuilt(text, "break main.rs:9", "run", "p *seam", "backtrace")
    assert "main::Seam {width: 0}" in said
    assert frames(said)[0] == ("main::measure", "main.rs", "9")

    text = text.replace("}\nstruct Shaft(u8);", "} struct Shaft(u8);\n")
    assert frames(rebuilt(text, "break main::Shaft", "run", "backtrace"))[0][2] == "1"


if __name__ == "__main__":
    for name, printers in (("values", None), ("collections", rust_printers())):
        with tempfile.TemporaryDirectory() as folder:
            source, program = PROGRAMS / f"{name}.rs", Path(folder, name)
            subprocess.run(["rustc", "-g", "--edition=2024", source, "-o", program], check=True)
            source.with_suffix(".gdb").write_text(transcript(source, program, printers))
