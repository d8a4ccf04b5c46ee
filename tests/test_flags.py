"""Each of rustc's flags that changes the output is honoured or refused."""

import json
import re
from pathlib import Path
from shutil import which

import pytest

pytestmark = pytest.mark.usefixtures("library")

WRONG = 'fn main() { let depth: u8 = ""; }'


@pytest.mark.parametrize(
    "flags",
    [
        "-Ccode-model=large", "-Cinstrument-coverage", "-Clink-dead-code", "-Cllvm-args=-x",
        "-Clink-self-contained=yes", "-Clinker-flavor=ld", "-Cpasses=x", "-Cprofile-generate",
        "-Cprofile-use=x", "-Cremark=all", "-Csave-temps", "-Csymbol-mangling-version=v0",
        "-g -Cdwarf-version=5", "-g -Csplit-debuginfo=packed", "-Crelocation-model=ropi",
        "--sysroot=elsewhere", "--error-format=json --json=timings",
        # rustc refuses these too.
        "-Ctarget-cpu=i386", "-Ccodegen-units=0", "-Clto -Cembed-bitcode=no", "-Clto=maybe",
        "--test -Cpanic=abort", "--json=artifacts", "--print=colour",
        "--error-format=json --json=artifacts --color=never", "--edition=2018 --edition=2021",
        "--remap-path-prefix=x", "--remap-path-scope=x", "-ldylib:+whole-archive=m",
        "-lstatic:+bundle,-bundle=m", "-lm:other", "--cfg=windows", '--cfg=target_os="none"',
        "--print=deployment-target",
    ],
)  # fmt: skip
def test_refused(limonitec, tmp_path, flags):
    result = limonitec("-", *flags.split(), stdin="fn main() {}")
    assert result.returncode == 1 and "error" in result.stderr
    assert not list(tmp_path.iterdir())


def test_those_that_change_nothing_pass_in_silence(limonitec):
    flags = """-Ccodegen-units=4 -Clto=thin -Cprefer-dynamic -Crpath -Ccontrol-flow-guard
        -Csplit-debuginfo=packed -Ccode-model=small -Clinker-features=-lld --cfg=test
        --cfg=windows -Aexplicit_builtin_cfgs_in_flags --emit=metadata"""
    result = limonitec("-", *flags.split(), stdin="fn main() {}")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("flags", "features"),
    [
        ("-Ctarget-cpu=nehalem", "cmpxchg16b popcnt sse3 sse4.1 sse4.2 ssse3"),
        ("-Ctarget-cpu=btver1", "cmpxchg16b lzcnt popcnt sse3 sse4a ssse3"),
        ("-Ctarget-cpu=haswell -Ctarget-feature=-sse4.1",
         "bmi1 bmi2 cmpxchg16b lzcnt movbe pclmulqdq popcnt rdrand sse3 ssse3 xsave xsaveopt"),
    ],
)  # fmt: skip
def test_a_processor_has_its_features(limonitec, flags, features):
    found = re.findall('feature="(.*)"', limonitec("--print=cfg", *flags.split()).stdout)
    assert set(found) == {"fxsr", "sse", "sse2", *features.split()}


def test_this_processor_has_its_features_by_their_rust_names(limonitec):
    found = re.findall('feature="(.*)"', limonitec("--print=cfg", "-Ctarget-cpu=native").stdout)
    kernels = Path("/proc/cpuinfo").read_text().split()
    for rust, linux in [("bmi1", "bmi1"), ("cmpxchg16b", "cx16"), ("rdrand", "rdrand")]:
        assert (rust in found) == (linux in kernels)


def test_print(limonitec, tmp_path):
    result = limonitec("--print=cfg=cfg.txt", "--print=host-tuple", "--print=target-libdir")
    host, libdir = result.stdout.split()
    assert host == "x86_64-unknown-linux-gnu" and Path(libdir).is_dir()
    assert "unix\n" in (tmp_path / "cfg.txt").read_text()
    topics = "target-cpus target-features relocation-models code-models calling-conventions"
    listed = limonitec(*[f"--print={topic}" for topic in topics.split()]).stdout.split()
    assert {"znver3", "crt-static", "pie", "small", "win64"} <= set(listed)
    linked = limonitec("-", "--print=link-args", "-Clink-arg=-s", stdin="fn main() {}")
    assert linked.stdout.startswith('"cc" ') and '"-s"' in linked.stdout
    assert (tmp_path / "rust_out").exists()


LOOP = """#[no_mangle] pub fn work(values: &mut [u32], choice: u8) {
    for value in values.iter_mut() { *value = value.wrapping_mul(3) ^ 5; }
    extern "C" { fn a(); fn b(); fn c(); fn d(); fn e(); }
    unsafe { match choice { 0 => a(), 1 => b(), 2 => c(), 3 => d(), 4 => e(), _ => () } }
}"""


@pytest.mark.parametrize(
    ("flag", "text", "appears"),
    [
        ("-Cno-vectorize-loops", "xmm", False),
        ("-Cno-prepopulate-passes", "xmm", False),
        ("-Copt-level=z", "xmm", False),
        ("-Cjump-tables=no", "JTI", False),
        ("-Cforce-frame-pointers", "%rsp, %rbp", True),
        ("-Ctarget-cpu=haswell", "ymm", True),
    ],
)
def test_the_shape_of_the_code(limonitec, flag, text, appears):
    usual = ("-", "--crate-type=lib", "-O", "--emit=asm=-")
    assert (text in limonitec(*usual, stdin=LOOP).stdout) != appears
    changed = limonitec(*usual, flag, stdin=LOOP)
    assert not changed.stderr and (text in changed.stdout) == appears


def test_attributes_for_size_and_the_red_zone(limonitec):
    flags = ("--crate-type=lib", "-Copt-level=s", "-Cno-redzone", "--emit=llvm-ir=-")
    words = set(limonitec("-", *flags, stdin=LOOP).stdout.split())
    assert {"optsize", "noredzone"} <= words and "minsize" not in words


@pytest.mark.skipif(not which("readelf"), reason="needs readelf")
def test_relro_level(build, run):
    for level, expected in [("full", 2), ("partial", 1), ("off", 0)]:
        build("main", "fn main() {}", f"-Crelro-level={level}")
        headers = run("readelf", "--program-headers", "--dynamic", "main").stdout
        assert ("GNU_RELRO" in headers) + ("BIND_NOW" in headers) == expected


@pytest.mark.parametrize(
    ("scope", "in_program", "in_messages", "in_debuginfo"),
    [("all", "/new", "/new", "/new"), ("macro", "/new", "src", "src"),
     ("diagnostics", "src", "/new", "src"), ("object", "/new", "src", "/new")],
)  # fmt: skip
def test_remapped_paths(limonitec, run, tmp_path, scope, in_program, in_messages, in_debuginfo):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/main.rs").write_text("mod part; fn main() { part::show() }")
    (tmp_path / "src/part.rs").write_text('pub fn show() { let x = 1; panic!("{}", file!()) }')
    prefixes = [f"--remap-path-prefix={each}" for each in ("src=/old", "src/=/new", "sr=/partial")]
    flags = ("src/main.rs", "-g", *prefixes, f"--remap-path-scope={scope}", "-Cincremental=work")
    for _ in range(2):
        assert f"--> {in_messages}/part.rs:1:" in limonitec(*flags).stderr
    said = run("./main", env={"RUST_BACKTRACE": "1"}).stderr
    assert f"panicked at {in_program}/part.rs:1:28:\n{in_program}/part.rs\n" in said
    assert re.search(rf" at (\./)?{in_debuginfo}/main.rs:1", said)


def test_a_dependency_keeps_its_remapped_paths(build, run):
    source = "pub fn fail<T>() { panic!() }"
    build("dep", source, "--crate-type=lib", "--remap-path-prefix==/theirs")
    build("main", "fn main() { dep::fail::<u8>() }", "--extern=dep", "-L.")
    assert "panicked at /theirs/dep.rs:1:" in run("./main").stderr


def test_narrow_and_short_messages(limonitec):
    source = " " * 70 + WRONG + " // " + "and so on " * 9
    said = limonitec("-", "--diagnostic-width=60", stdin=source).stderr
    (line,) = [line for line in said.splitlines() if line.startswith("1 |")]
    assert len(line) <= 60 and '""' in line

    said = limonitec("-", "--error-format=json", "--json=diagnostic-short", stdin=WRONG).stderr
    rendered = json.loads(said.splitlines()[0])["rendered"]
    assert rendered.startswith("<anon>:1:29: error[E0308]") and rendered.count("\n") == 1


def test_dependencies_alone_are_listed_without_checking_types(build, tmp_path):
    (tmp_path / "part.rs").touch()
    build("main", f"mod part; {WRONG}", "--emit=dep-info", "--crate-type=lib")
    assert (tmp_path / "main.d").read_text().startswith("main.d: main.rs part.rs\n")
