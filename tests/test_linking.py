"""Native libraries, search paths and kinds of output, as rustc 1.95 links them."""

import ctypes
from shutil import rmtree, which

import pytest

pytestmark = pytest.mark.usefixtures("library")

ORE = 'unsafe extern "C" { pub safe fn ore() -> i32; }'
PRINTS_ORE = 'fn main() { print!("{}", ore()) }'
USES_BINDINGS = f"use bindings::ore; {PRINTS_ORE}"
BINDINGS = "--extern=bindings=libbindings.rlib"


@pytest.fixture
def c_library(run, tmp_path):
    def c_library(path, source):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / "part.c").write_text(source)
        run("cc", "-c", "-fPIC", "part.c")
        is_shared = path.endswith(".so")
        command = ("cc", "-shared", "-o") if is_shared else ("ar", "rc")
        assert run(*command, path, "part.o").returncode == 0

    return c_library


def returning(value, name="ore"):
    return f"int {name}(void) {{ return {value}; }}"


def test_each_kind_of_folder_is_searched_only_for_its_own(build, run, c_library, tmp_path):
    c_library("first/libore.a", returning(1))
    c_library("second/libore.a", returning(2))
    for kind, expected in [("dependency", "2"), ("crate", "2"), ("native", "1"), ("all", "1")]:
        build("main", ORE + PRINTS_ORE, f"-L{kind}=first", "-Lnative=second", "-lore")
        assert run("./main").stdout == expected, kind

    build("low", "pub fn f() {}", "--crate-type=lib", "--out-dir=low")
    build("high", "pub fn f() { low::f() }", "--crate-type=lib", "--extern=low", "-Lcrate=low")
    for kind in ("dependency", "crate", "native"):
        flags = (f"-L{kind}=low", "--emit=metadata")
        build("main", "extern crate low; fn main() {}", *flags, succeeds=kind == "crate")
        flags += ("--extern=high=libhigh.rlib",)
        build("main", "fn main() { high::f() }", *flags, succeeds=kind == "dependency")


def test_a_crate_holds_its_static_library(build, run, c_library, tmp_path):
    c_library("c/libore.a", returning(9))
    build("bindings", ORE, "--crate-type=lib", "-Lnative=c", "-lstatic=ore")
    rmtree(tmp_path / "c")
    c_library("c/libore.a", returning(0))
    build("main", USES_BINDINGS, BINDINGS, "-Lnative=c")
    assert run("./main").stdout == "9"


def test_an_unbundled_library_is_found_at_the_final_link(build, run, c_library):
    said = build("bindings", ORE, "--crate-type=lib", "-lstatic=ore", succeeds=False)
    assert "could not find" in said
    build("bindings", ORE, "--crate-type=lib", "-lstatic=ore", "--emit=metadata")
    build("bindings", ORE, "--crate-type=lib", "-lstatic:-bundle=ore")
    c_library("c/libore.a", returning(4))
    build("main", USES_BINDINGS, BINDINGS, "-Lnative=c")
    assert run("./main").stdout == "4"


def test_two_crates_bundle_libraries_of_one_name(build, run, c_library):
    for value, name in enumerate(["coal", "iron"], 1):
        c_library(f"{name}/libhelper.a", returning(value, name))
        flags = ("--crate-type=lib", f"-Lnative={name}", "-lstatic=helper")
        build(name, ORE.replace("ore", name), *flags)
    program = 'fn main() { print!("{}{}", coal::coal(), iron::iron()) }'
    build("main", program, "--extern=coal", "--extern=iron", "-L.")
    assert run("./main").stdout == "12"


def test_the_order_of_libraries(build, run, c_library):
    for value, name in enumerate(["one", "two", "three"], 1):
        c_library(f"c/lib{name}.a", returning(value))
    attributes = '#[link(name = "one")] #[link(name = "two")]'
    for flags, expected in [((), "1"), (("-lone",), "2"), (("-lone:three", "-ltwo"), "3")]:
        build("main", attributes + ORE + PRINTS_ORE, "-Lc", *flags)
        assert run("./main").stdout == expected, flags

    build("bindings", ORE, "--crate-type=lib", "-Lc", "-ltwo", "-lstatic=three")
    for flags, expected in [((), "3"), (("-lstatic=one",), "1")]:
        build("main", USES_BINDINGS, BINDINGS, "-Lc", *flags)
        assert run("./main").stdout == expected, flags


def test_an_archive_serves_those_after_it(build, run, c_library):
    c_library("c/libearly.a", returning(6, "depth"))
    c_library("c/liblate.a", "int depth(void); " + returning("depth()"))
    build("main", ORE + PRINTS_ORE, "-Lc", "-lstatic=early", "-lstatic=late")
    assert run("./main").stdout == "6"


@pytest.mark.parametrize(("modifier", "expected"), [("+", "early\n"), ("-", "")])
def test_a_whole_archive(build, run, c_library, modifier, expected):
    source = 'int puts(); __attribute__((constructor)) void early(void) { puts("early"); }'
    c_library("c/libstart.a", source)
    build("bindings", "", "--crate-type=lib", "-Lc", f"-lstatic:{modifier}whole-archive=start")
    build("main", "extern crate bindings; fn main() {}", BINDINGS)
    assert run("./main").stdout == expected


def test_a_static_library_holds_what_is_bundled_and_names_the_rest(build, run, c_library, tmp_path):
    c_library("c/libore.a", returning(7) + returning(8, "unused_by_rust"))
    build("bindings", ORE, "--crate-type=lib", "-Lc", "-lstatic=ore", "-lresolv")
    source = '#[no_mangle] extern "C" fn twice() -> i32 { 2 * bindings::ore() }'
    said = build("sums", source, "--crate-type=staticlib", BINDINGS, "--print=native-static-libs")
    needed = said.partition("native-static-libs: ")[2].splitlines()[0]
    assert needed == "-lresolv -lgcc_s -lutil -lrt -lpthread -lm -ldl -lc"
    program = "int twice(), unused_by_rust(); int main() { return twice() + unused_by_rust(); }"
    (tmp_path / "main.c").write_text(program)
    assert run("cc", "main.c", "libsums.a", *needed.split()).returncode == 0
    assert run("./a.out").returncode == 22


@pytest.mark.skipif(not which("readelf"), reason="needs readelf")
@pytest.mark.parametrize(("model", "kind"), [("pic", "DYN"), ("static", "EXEC")])
def test_a_static_c_runtime(build, run, c_library, model, kind):
    c_library("c/libore.a", returning(1))
    c_library("c/libore.so", returning(2))
    main = """fn main() {
        let caught = std::thread::spawn(|| panic!()).join().is_err();
        print!("{} {caught} {}", cfg!(target_feature = "crt-static"), ore());
    }"""
    flags = ("-Ctarget-feature=+crt-static", f"-Crelocation-model={model}", "-Lc", "-lore")
    build("main", ORE + main, *flags)
    assert run("./main").stdout == "true true 1"
    headers = run("readelf", "--program-headers", "--dynamic", "main").stdout
    assert f"type is {kind}" in headers and "INTERP" not in headers and "NEEDED" not in headers


def test_a_static_c_runtime_rules_out_shared_libraries(limonitec, tmp_path):
    (tmp_path / "ore.rs").touch()
    flags = ("--crate-type=cdylib,rlib", "-Ctarget-feature=+crt-static")
    assert "dropping unsupported crate type `cdylib`" in limonitec("ore.rs", *flags).stderr
    assert [path.name for path in tmp_path.glob("lib*")] == ["libore.rlib"]


def test_a_dylib_serves_rust_and_c(build, run, tmp_path):
    source = """pub fn twice<T: Copy>(value: T) -> [T; 2] { [value; 2] }
        #[no_mangle] pub extern "C" fn ore() -> i32 { 5 }"""
    build("low", source, "--crate-type=dylib", "-Cprefer-dynamic", "--emit=link,metadata")
    build("high", "pub use low::*;", "--crate-type=lib", "--extern=low=liblow.rmeta")
    (tmp_path / "liblow.rmeta").unlink()
    build("main", 'fn main() { print!("{:?}", high::twice(high::ore())) }', "--extern=high", "-L.")
    assert run("./main").stdout == "[5, 5]"
    assert ctypes.CDLL(str(tmp_path / "liblow.so")).ore() == 5


@pytest.mark.parametrize(
    ("mention", "expected"),
    [("", ""), ("use hook as _;", "early\n"), ("const _: u8 = hook::DEPTH;", "early\n")],
)
def test_a_crate_is_linked_only_if_it_is_named(build, run, mention, expected):
    source = """pub const DEPTH: u8 = 1;
        extern "C" fn early() { println!("early") }
        #[used] #[link_section = ".init_array"] static HOOK: extern "C" fn() = early;"""
    build("hook", source, "--crate-type=lib")
    build("middle", f"{mention} pub fn f() {{}}", "--crate-type=lib", "--extern=hook", "-L.")
    build("main", "fn main() { middle::f() }", "--extern=middle", "--extern=hook", "-L.")
    assert run("./main").stdout == expected


def test_a_cdylib_does_not_copy_the_state_of_a_dylib(build):
    build("low", "pub static mut COUNT: i32 = 0;", "--crate-type=dylib,rlib")
    source = "#[no_mangle] unsafe fn count() -> i32 { low::COUNT }"
    flags = ("--crate-type=cdylib", "--extern=low=liblow.so")
    assert "cannot share the static" in build("plugin", source, *flags, succeeds=False)
    build("plugin", source, "--extern=low=liblow.rlib", *flags)
