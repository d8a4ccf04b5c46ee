"""Rust in Python: finding, building, caching and reloading modules, also in IPython."""

import os
import subprocess
import sys
import textwrap

import projects
import pytest

import limonite

pytestmark = pytest.mark.usefixtures("library")

# Prints whether a compiler was started, last.
WATCHED = """import atexit, sys, limonite
started = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and started.append(event))
atexit.register(lambda: print("built" if started else "cached"))
"""


@pytest.fixture
def python(tmp_path):
    """Runs a script in a process with no rustc or cargo to find, and gives the words it prints."""

    def python(code, **variables):
        environment = os.environ | {"PATH": "/usr/bin:/bin", **variables}
        command = [sys.executable, "-c", WATCHED + textwrap.dedent(code)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return python


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")


def test_a_module_is_built_again_only_when_what_it_read_changes(tmp_path, python):
    root = '\ufeffmod part;\r\npub const SEEN: (u8, Option<&str>) = (part::N, option_env!("ORE"));'
    write(tmp_path, {"my-руда.rs": root, "part.rs": "pub const N: u8 = 1;", "json.py": "1 / 0"})
    show = "sys.path.remove(''); m = limonite.load('my-руда.rs', release=False); print(*m.SEEN)\n"
    assert python(show) == ["1", "None", "built"]
    light = "print([each for each in ('msgspec', 'limonite.query') if each in sys.modules])"
    assert python(show + light) == ["1", "None", "[]", "cached"]
    write(tmp_path, {"part.rs": "pub const N: u8 = 2;"})
    assert python(show) == ["2", "None", "built"]
    *shown, library, _ = python(show + "print(m.__file__)", ORE="tin")
    assert shown == ["2", "tin"]
    os.truncate(library, 5000)
    assert python(show, ORE="tin") == ["2", "tin", "built"]


def test_an_edit_is_seen_through_a_symbolic_link(tmp_path):
    root = 'pub const TEXT: &str = include_str!("../text");'
    write(tmp_path, {"real/src/ore.rs": root, "real/text": "tin", "text": "another file"})
    (tmp_path / "link").symlink_to("real/src")
    assert limonite.load(tmp_path / "link/ore.rs", release=False).TEXT == "tin"
    write(tmp_path, {"real/text": "lead"})
    assert limonite.load(tmp_path / "link/ore.rs", release=False).TEXT == "lead"


def test_a_compile_error_prints_as_the_commands_do(tmp_path, limonite):
    from limonite import CompileError, load

    write(tmp_path, {"wrong.rs": "pub fn depth() -> u8 {\n    true\n}\n"})
    with pytest.raises(CompileError) as raised:
        load(tmp_path / "wrong.rs")
    [error] = raised.value.diagnostics
    assert (error.code, error.location.line) == ("E0308", 2)
    assert f"{raised.value}" in limonite("check", "--crate-type=lib", tmp_path / "wrong.rs").stderr


def test_a_wrong_request_is_an_error(tmp_path):
    for request, words in [
        (lambda: limonite.load(tmp_path / "absent.rs"), "absent.rs"),
        (lambda: limonite.load(tmp_path), "no Cargo.toml"),
        (lambda: limonite.load_source("", flags="-O"), "a list of words"),
        (lambda: limonite.load_source("", flags=["--nonsense"]), "--nonsense"),
        (lambda: limonite.load_source("pub fn f() { g() }"), "<rust>:1:14"),
    ]:
        with pytest.raises(limonite.Error, match=words):
            request()


def test_a_text_is_a_module_and_a_debug_build_checks_overflow():
    text = "#![no_std]\npub fn next(async: u8) -> u8 { async + 1 }"
    module = limonite.load_source(text, release=False, edition=2015, flags=["-C", "panic=abort"])
    with pytest.raises(limonite.Panic, match=r"overflow \(at <rust>:2\)"):
        module.next(async_=255)


def test_import_finds_rust_as_it_would_python(tmp_path, python):
    source = "pub mod inner { pub fn f() -> u8 { 1 } } pub fn old() {} pub fn any<T>(_: T) {}"
    files = {"pit/__init__.py": "", "pit/seam.rs": source, "both.rs": "wrong", "both.py": ""}
    write(tmp_path, files)
    printed = python("""
        import importlib, pickle
        limonite.enable_imports()
        import both
        from pit.seam.inner import f
        from pit import seam
        print(f(), pickle.loads(pickle.dumps(f)) is f, seam.__file__.endswith("seam.rs"))
        try:
            from pit.seam import any
        except ImportError as error:
            print("generic" in str(error))
        open(seam.__file__, "w").write("pub fn new() -> u8 { 2 }")
        print(importlib.reload(seam).new(), hasattr(seam, "old"))
    """)
    assert printed == ["1", "True", "True", "True", "2", "False", "built"]


def test_help_shows_types_that_have_no_documentation(tmp_path, python):
    source = "pub struct Pick; pub enum Tool { Axe } pub enum Load { Ore(u8) } // it's not Python"
    write(tmp_path, {"kit.rs": source})
    printed = python("""
        import pydoc
        limonite.enable_imports()
        import kit
        for each in (kit, kit.Load.Ore):
            print(pydoc.plain(pydoc.render_doc(each)))
    """)
    assert {"Pick(builtins.object)", "Tool(enum.Enum)", "Ore(builtins.object)"} <= set(printed)


@pytest.mark.parametrize("name", ["limonite_glue", "limonite_python"])
def test_a_crates_own_names_are_what_it_means(tmp_path, name):
    """The C library has a `gamma` too."""
    source = f"""#![crate_name = "{name}"]
        #[unsafe(no_mangle)] pub extern "C" fn gamma(level: f64) -> f64 {{ level * 2.0 }}"""
    write(tmp_path, {"ore.rs": source})
    assert limonite.load(tmp_path / "ore.rs", release=False, flags=["-L", tmp_path]).gamma(4) == 8


def test_a_project_is_a_module(tmp_path, python):
    package = '[package]\nname = "{}"\nversion = "1.2.3"\nedition = "2021"\n'
    uses = '[dependencies]\nbase = { path = "../base" }\n'
    own = 'pub use base::Lump; pub const VERSION: &str = env!("CARGO_PKG_VERSION");'
    lump = "pub struct Lump; impl Lump {{ pub fn grams(&self) -> u8 {{ {} }} }}"
    files = {"deep-pit/Cargo.toml": package.format("deep-pit") + uses, "deep-pit/src/lib.rs": own}
    files |= {"base/Cargo.toml": package.format("base"), "base/src/lib.rs": lump.format(7)}
    write(tmp_path, files)
    show = "limonite.enable_imports(); import deep_pit as m; print(m.Lump().grams(), m.VERSION)"
    assert python(show) == ["7", "1.2.3", "built"]
    assert python(show) == ["7", "1.2.3", "cached"]
    write(tmp_path, {"base/src/lib.rs": lump.format(8)})
    assert python(show) == ["8", "1.2.3", "built"]
    write(tmp_path, {"base/src/lib.rs": lump.format("true")})
    with pytest.raises(limonite.CompileError, match=r"^error\[E0308\]"):
        limonite.load(tmp_path / "deep-pit")


def test_a_download_is_announced(tmp_path, registry, capsys):
    registry.publish("log", "1.0.0", files={"src/lib.rs": "pub fn level() -> u8 { 3 }"})
    project = projects.library(tmp_path, "app", '[dependencies]\nlog = "1"', "pub use log::level;")
    assert limonite.load(project, release=False).level() == 3
    assert "limonite: downloading the index of `log`\n" in capsys.readouterr().err


def test_cells_build_on_each_other(tmp_path, capfd, monkeypatch):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", f"{tmp_path}")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell(colors="nocolor")

    def run(cell):
        succeeded = shell.run_cell(textwrap.dedent(cell).strip()).success
        return succeeded, "".join(capfd.readouterr())

    assert run("%load_ext limonite") == (True, "")
    assert run("""
        %%rust --debug
        use std::sync::atomic::*;
        pub struct Ore { pub grams: u32 }
        pub trait Heavy { fn is_heavy(&self) -> bool { true } }
        impl Heavy for Ore {}
        static COUNT: AtomicU8 = AtomicU8::new(0);
        pub fn count() -> u8 { COUNT.fetch_add(1, Ordering::SeqCst) }
        pub fn any<T>(_: T) {}
        pub fn say() { print!("no line end") }
    """) == (True, "`any` is left out of Python: it is generic over `T`\n")
    assert run("lump = Ore(7); say()") == (True, "no line end")
    assert run("""
        %%rust --debug
        pub fn split(ore: &Ore, parts: u32) -> Ore { Ore { grams: ore.grams / parts } }
        fn main() { println!("{}", split(&Ore { grams: 8 }, 2).is_heavy()) }
    """) == (True, "true\n")
    assert run("print(split(lump, 2).grams, type(split(lump, 1)) is Ore)") == (True, "3 True\n")
    for cell, words in [
        ("split(lump, 0)", "pub fn split(ore: &Ore"),
        ("%%rust\n\npub fn wrong() -> u8 { true }", ">:3:24"),
        ("%%rust --debug\npub fn again() -> u8 { count() }", "reaches `COUNT`"),
        ("%%rust --debug\nfn main() { std::process::exit(3) }", "status 3"),
    ]:
        succeeded, printed = run(cell)
        assert not succeeded and words in printed
