"""Rebuilding after edits: what is done again, and that the result is a fresh build's."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

pytestmark = pytest.mark.usefixtures("library")

PROGRAM = """\
mod shapes {
    pub struct Square { pub side: u32 }
    impl Square {
        pub fn area(&self) -> u32 { self.side * self.side }
        pub fn corners(&self) -> impl Iterator<Item = u32> { 0..4 }
    }
}
trait Named { fn name(&self) -> &'static str { "thing" } }
impl Named for shapes::Square {}
const SCALE: u32 = 10;
static START: u32 = 1;
#[inline(always)]
fn offset() -> u32 { 100 }
fn scaled(value: u32) -> u32 { value * SCALE + offset() }
fn twice<T: Copy>(value: T) -> (T, T) { (value, value) }
fn line() -> u32 { std::panic::Location::caller().line() }
fn measure() -> (u32, usize) {
    let square = shapes::Square { side: 3 };
    (square.area(), size_of_val(&square))
}
fn count() -> usize { shapes::Square { side: 1 }.corners().count() }
fn name() -> &'static str { shapes::Square { side: 2 }.name() }
fn main() {
    print!("{} {:?} {} ", scaled(START), twice(1u8), line());
    println!("{:?} {} {}", measure(), count(), name());
}
"""
OUTPUT = "110 (1, 1) 16 (9, 4) 4 thing\n"


class Build(NamedTuple):
    output: str  # of the program
    said: str  # by the compiler, other than its statistics
    checked: set[str]  # bodies
    compiled: set[str]


class Project:
    def __init__(self, limonitec, folder):
        self.limonitec, self.folder, self.text = limonitec, folder, ""

    def compile(self, *flags):
        (self.folder / "main.rs").write_text(self.text)
        return self.limonitec("main.rs", "--edition=2024", "--error-format=short", *flags)

    def build(self, text, *flags):
        self.text = text
        result = self.compile("-Cincremental=state", "-Zquery-stats", *flags)
        assert result.returncode == 0, result.stderr
        lines = result.stderr.splitlines()

        def listed(prefix):
            return {line.removeprefix(prefix) for line in lines if line.startswith(prefix)}

        statistics = ("checked ", "reused ", "compiled ", "answers:")
        said = "".join(f"{line}\n" for line in lines if not line.startswith(statistics))
        output = subprocess.check_output([self.folder / "main"], text=True)
        return Build(output, said, listed("checked body main::"), listed("compiled "))

    def edit(self, old, new, *flags):
        assert old in self.text
        return self.build(self.text.replace(old, new), *flags)


def archives(folder):
    return sorted(folder.glob("state/*.objects/*.a"))


@pytest.fixture
def project(limonitec, tmp_path):
    return Project(limonitec, tmp_path)


def test_only_what_can_see_an_edit_is_done_again(project):
    assert project.build(PROGRAM).output == OUTPUT

    build = project.edit("{ 100 }", "{ 200 }")
    assert build.output.startswith("210 ")
    assert build.checked == {"offset"}
    assert build.compiled == {"main::offset"}

    build = project.edit("mod shapes", "// A remark.\nfn _new() {}\nmod shapes")
    assert build.output.split()[3] == "18"
    # What a patch build did, the next whole one does once more.
    assert (build.checked, build.compiled) == ({"_new", "offset"}, {"main::offset"})

    build = project.edit("SCALE: u32 = 10", "SCALE: u32 = 20")
    assert build.output.startswith("220 ")
    assert build.checked == {"SCALE", "scaled"}

    build = project.edit("0..4", "[1, 2].into_iter()")
    assert build.output.endswith(" 2 thing\n")
    assert build.checked == {"shapes::{impl#0}::corners", "count"}

    build = project.edit("(value, value)", "(value, { value })", "-Aunused")
    assert build.checked == {"twice"}


def test_an_edit_reaches_code_that_does_not_name_it(project):
    project.build(PROGRAM)
    overriding = 'Square { fn name(&self) -> &\'static str { "square" } }'
    assert project.edit("Square {}", overriding).output.endswith(" square\n")
    inherent = 'pub fn name(&self) -> &\'static str { "own" } pub fn area'
    build = project.edit("pub fn area", inherent)
    assert build.output.endswith(" own\n")
    assert "scaled" not in build.checked
    assert "(9, 8)" in project.edit("pub struct", "#[repr(align(8))] pub struct").output


def test_destructors_and_impls_reach_generic_code(project):
    project.build("""
        struct Item;
        struct Outer(#[allow(dead_code)] Item);
        trait Weight { const GRAMS: u32; }
        impl Weight for u8 { const GRAMS: u32 = 1; }
        fn weigh<T: Weight>() -> u32 { T::GRAMS }
        fn main() { drop(vec![Outer(Item)]); print!("{}", weigh::<u8>()); }
    """)
    assert project.edit("= 1;", "= 2;").output == "2"
    destructor = 'struct Item; impl Drop for Item { fn drop(&mut self) { print!("gone ") } }'
    assert project.edit("struct Item;", destructor).output == "gone 2"


def test_a_constant_location_follows_its_line(project):
    text = 'fn main() { print!("{}", const { std::panic::Location::caller().line() }) }'
    assert project.build(text).output == "1"
    assert project.build(f"\n{text}").output == "2"


def test_warnings_are_those_of_a_fresh_build(project):
    first = project.build("""
        use std::fmt::Write;
        fn idle() { let unused = 1; }
        fn write() -> String { let mut text = String::new(); text.write_char('a').unwrap(); text }
        fn main() { idle(); match 1 { _ => {} 0 => {} } print!("{}", write()); }
    """)
    assert "2 warnings emitted" in first.said
    second = project.edit("use std", "\n\nfn dead() {}\nuse std")
    assert second.said == project.compile().stderr
    assert "3 warnings emitted" in second.said
    # Allowing a lint and then warning of it again must not leave a body counted as clean.
    assert project.edit("fn dead() {}", "", "-Aunused").said == ""
    assert project.build(project.text).said == project.compile().stderr


def test_an_error_in_a_caller_is_found(project):
    project.build('fn get() -> u8 { 1 } fn main() { let n: u8 = get(); print!("{n}"); }')
    project.text = project.text.replace("-> u8", "-> u16")
    assert "E0308" in project.compile("-Cincremental=state").stderr
    assert project.edit("-> u16 { 1 }", "-> u8 { 2 }").checked == {"get"}


def test_old_objects_are_merged_and_never_come_back(project, tmp_path):
    functions = "".join(f"fn f{n}() -> u32 {{ {n}_0 }}\n" for n in range(14))
    calls = " + ".join(f"f{n}()" for n in range(14))
    project.build(f'{functions}fn main() {{ print!("{{}}", {calls}); }}')
    for n in range(14):
        assert project.edit(f" {n}_0", f" {n}_1").output == str(911 + n)
    assert len(archives(tmp_path)) < 12
    assert project.edit(" 0_1", " 0_0").output == "923"  # the first archive has that copy too


def test_an_archive_is_left_alone_unless_it_is_damaged_or_lost(project, tmp_path):
    project.build('fn word() -> &\'static str { "kept" } fn main() { print!("{}1", word()) }')
    (first,) = archives(tmp_path)
    written = first.stat()
    assert project.edit("}1", "}2").compiled == {"main::main"}
    assert first.stat().st_ctime_ns == written.st_ctime_ns

    shutil.copytree((tmp_path / "state").rename(tmp_path / "moved"), tmp_path / "state")
    assert project.edit("}2", "}3").compiled == {"main::main"}

    first.write_bytes(first.read_bytes().replace(b"kept", b"lost"))
    os.utime(first, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert project.edit("}3", "}4")[::3] == ("kept4", {"main::main", "main::word"})

    archives(tmp_path)[-1].unlink()
    assert project.edit("}4", "}5")[::3] == ("kept5", {"main::main", "main::word"})


def test_an_archive_that_another_build_may_be_linking_is_not_removed(project, tmp_path):
    project.build('fn main() { print!("1") }')
    (first,) = archives(tmp_path)
    folder = os.open(first.parent, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_SH)
    assert project.edit('"1"', '"2"').output == "2"
    assert first.exists()
    os.close(folder)
    assert project.edit('"2"', '"1"').output == "1"
    assert len(archives(tmp_path)) == 1


def test_a_location_is_right_whichever_archives_have_it(project):
    text = """fn line<T>() -> u32 { std::panic::Location::caller().line() }
        fn main() { print!("{} {}", line::<u8>(), line::<u8>()) }"""
    assert project.build(text).output == "1 1"
    both = text.replace("line::<u8>())", "line::<i8>())")
    build = project.build(f"\n{both}")
    assert (build.output, len(build.compiled)) == ("2 2", 2)
    assert project.build(both)[::3] == ("1 1", set())
    assert project.build(f"\n\n{both}")[::3] == ("3 3", set())


STATICS = """
    const fn square(n: u32) -> u32 { n * n }
    fn greet() -> &'static str { "hello" }
    static TABLE: &[u32] = &[square(2), 5];
    static GREET: fn() -> &'static str = greet;
    static mut COUNT: &mut u8 = &mut [7u8][0];
    thread_local!(static OWN: u8 = const { 3 });
    #[used] #[unsafe(link_section = ".init_array")] static FIRST: extern "C" fn() = first;
    extern "C" fn first() { print!("first ") }
    fn main() { print!("{TABLE:?} {} {} {}", GREET(), unsafe { *COUNT }, OWN.with(|n| *n)) }
"""


def test_statics_are_kept_and_follow_what_they_are_made_of(project):
    assert project.build(STATICS).output == "first [4, 5] hello 7 3"
    build = project.edit('"hello"', '"bye"')
    assert build.output == "first [4, 5] bye 7 3"
    assert build.compiled == {"main::greet", "main::FIRST"}
    assert project.edit("n * n", "n * n * n").output == "first [8, 5] bye 7 3"
    assert project.edit("7u8", "9u8").output == "first [8, 5] bye 9 3"
    assert project.edit("{ 3 }", "{ 4 }").output == "first [8, 5] bye 9 4"
    assert project.edit('"first "', '"once "').output == "once [8, 5] bye 9 4"
    assert project.edit("#[used] #[unsafe(link_section", "//").output == "[8, 5] bye 9 4"


def test_a_debugger_finds_only_the_newest_copy_of_a_static(project, tmp_path):
    text = """static OTHER: u8 = 1; static CHANGED: u8 = 2;
        fn main() { print!("{OTHER} {CHANGED}") }"""
    project.build(text, "-g")
    assert project.edit("u8 = 2", "i64 = -2", "-g").output == "1 -2"
    described = subprocess.check_output(["readelf", "-wi", tmp_path / "main"], text=True)
    assert len(re.findall(r"DW_AT_name .*: CHANGED$", described, re.MULTILINE)) == 1


def test_an_unchanged_program_is_not_compiled_and_damage_is_survived(project, tmp_path):
    text = 'fn main() { print!("same"); }'
    project.build(text)
    again = project.compile("-Cincremental=state", "-Zquery-stats")
    assert again.stderr == "reused the whole crate\n"
    for file in [each for each in (tmp_path / "state").rglob("*") if each.is_file()]:
        file.write_bytes(file.read_bytes()[:-1])
    assert project.build(text)[::2] == ("same", {"main"})


def test_a_library_that_was_rebuilt_serves_its_users(project, limonitec, tmp_path):
    library = "pub async fn later() -> u8 { async { 1 }.await } pub fn now() -> u8 { 10 }"
    program = """
        use std::task::{Context, Waker};
        fn main() {
            let future = std::pin::pin!(numbers::later());
            print!("{:?} {}", future.poll(&mut Context::from_waker(Waker::noop())), numbers::now());
        }
    """
    for number in ("10", "20"):
        (tmp_path / "numbers.rs").write_text(library.replace("10", number))
        built = limonitec("numbers.rs", "--edition=2024", "--crate-type=lib", "-Cincremental=state")
        assert built.returncode == 0, built.stderr
        build = project.build(program, "--extern=numbers=libnumbers.rlib")
        assert build.output == f"Ready(1) {number}"


def test_an_edit_to_a_library_spares_the_code_of_the_others(project, limonitec, tmp_path):
    def library(name, text, *flags):
        (tmp_path / f"{name}.rs").write_text(text)
        built = limonitec(f"{name}.rs", "--edition=2024", "--crate-type=lib", *flags)
        assert built.returncode == 0, built.stderr

    base = """pub trait Weight { const GRAMS: u32; }
        pub const UNIT: u32 = 1; pub static SHARED: u32 = 5;
        pub fn weigh<T: Weight>() -> u32 { T::GRAMS } pub fn plain() -> u32 { SHARED }"""
    upper = """pub struct Stone; impl base::Weight for Stone { const GRAMS: u32 = 10; }
        pub fn both() -> [u32; 2] { [base::weigh::<Stone>(), base::plain()] }
        pub fn unit() -> u32 { base::UNIT }"""
    program = 'fn main() { print!("{:?} {}", upper::both(), upper::unit()) }'

    def build():
        library("base", base)
        library("upper", upper, "--extern=base=libbase.rlib")
        return project.build(program, "--extern=upper=libupper.rlib", "-L.")

    assert build().output == "[10, 5] 1"
    upper = upper.replace("= 10", "= 20")
    again = build()
    assert again.output == "[20, 5] 1"
    assert {each for each in again.compiled if each.startswith("base::")} == {"base::weigh<Stone>"}
    base = base.replace("= 1;", "= 2;").replace("= 5;", "= 6;")
    assert build().output == "[20, 6] 2"


def test_a_dependency_is_described_in_the_folder_of_this_build(limonitec, tmp_path):
    (tmp_path / "dep.rs").write_text("pub fn work() {}")
    (tmp_path / "main.rs").write_text("fn main() { dep::work() }")
    assert limonitec("dep.rs", "--crate-type=lib", "-g").returncode == 0
    words = [tmp_path / "main.rs", "--edition=2021", f"--extern=dep={tmp_path}/libdep.rlib"]
    for name in ("first-folder", "second-folder"):
        (folder := tmp_path / name).mkdir()
        assert limonitec(*words, f"-Cincremental={tmp_path}/state", cwd=folder).returncode == 0
    assert b"first-folder" not in (folder / "main").read_bytes()


def test_line_tables_follow_a_function_that_moves(project):
    project.build("fn still() {}\nfn moved() {}\nfn main() { still(); moved(); }", "-g")
    build = project.edit("\nfn moved", "\n\nfn moved", "-g")
    assert (build.checked, build.compiled) == (set(), {"main::moved", "main::main"})


def test_a_second_file_for_a_module_is_noticed(project, tmp_path):
    (tmp_path / "part.rs").touch()
    project.build("mod part; fn main() {}")
    (tmp_path / "part").mkdir()
    (tmp_path / "part" / "mod.rs").touch()
    assert "E0761" in project.compile("-Cincremental=state").stderr


# The compiler, which joins any number of packs, and with a word more has lost its cache of them.
JOINING = """
import sys
from limonite.codegen import cache, reuse
reuse._WORTH_JOINING = 1
if sys.argv[-1] == "forgetful":
    sys.argv.pop()
    find = cache.find
    cache.find = lambda db, profile, item: find(db, profile, item) if profile.opt_level else None
    # The cache has in fact lost nothing, and these packs would change other tests' programs.
    cache.Packs._write = cache.Packs._list_items = lambda *_: None
from limonite.driver.commands.limonitec import main
main()
"""


def test_joined_library_code_outlives_the_cache_that_it_came_from(run, tmp_path):
    for number, more in enumerate([[], [], ["forgetful"]]):
        source = f'fn main() {{ print!("{{:?}}", Vec::from([{number}i16]).repeat(1)) }}'
        (tmp_path / "main.rs").write_text(source)
        built = run(sys.executable, "-c", JOINING, "main.rs", "-Cincremental=state", *more)
        assert (built.stderr, run("./main").stdout) == ("", f"[{number}]")
    assert len(archives(tmp_path)) == 2  # `main`, and the library's code


@pytest.mark.parametrize("flags", [(), ("-g",)])
def test_an_edit_to_a_library_redoes_only_what_can_see_it(project, limonitec, tmp_path, flags):
    text = """\
pub fn first() -> u32 { 1 }
pub fn pick<T: Copy>(all: &[T]) -> T { all[7] }
pub const fn width() -> usize { 2 }
pub struct Pair(pub u8);
pub fn size() -> usize { size_of::<Pair>() }
pub fn sum() -> u8 { 255 + size() as u8 }
"""
    program = """
        fn picked() { let _ = std::panic::catch_unwind(|| numbers::pick(&[1u8])); }
        fn main() {
            std::panic::set_hook(Box::new(|info| print!("{} ", info.location().unwrap().line())));
            picked();
            let _ = std::panic::catch_unwind(numbers::sum);
            print!("{} {} {}", numbers::first(), [0; numbers::width()].len(), numbers::size());
        }
    """

    def edit(old, new, *more):
        nonlocal text
        (tmp_path / "numbers.rs").write_text(text := text.replace(old, new))
        built = limonitec("numbers.rs", "--crate-type=lib", "-Cincremental=state", *flags, *more)
        assert built.returncode == 0, built.stderr
        return project.build(program, "--extern=numbers=libnumbers.rlib", *flags)

    assert edit("", "").output == "2 6 1 2 1"
    assert edit("{ 1 }", "{ 3 }") == ("2 6 3 2 1", "", set(), {"numbers::first"})
    moved = edit("{ 3 }", "{\n3 }")
    assert (moved.output, moved.checked) == ("3 7 3 2 1", set())
    assert ("numbers::sum" in moved.compiled) == bool(flags)
    assert edit("pub fn first", "\npub fn first").output == "4 8 3 2 1"
    assert edit("{ 2 }", "{ 4 }").output == "4 8 3 4 1"
    wider = edit("pub u8", "pub u16")
    assert wider.output == "4 8 3 4 2" and "numbers::first" not in wider.compiled
    assert edit("", "", "-Coverflow-checks=off").output == "4 3 4 2"


def test_a_panic_follows_the_macro_call_that_makes_it(project):
    text = """macro_rules! step { (0) => { [0][std::env::args().len()]; }; (1) => {} }
        fn main() {
            std::panic::set_hook(Box::new(|info| print!("{}", info.location().unwrap().line())));
            let _ = std::panic::catch_unwind(|| {
                step!(0);
                step!(1);
            });
        }"""
    assert project.build(text).output == "5"
    assert project.build(text.replace("(1) =>", "(0) =>").replace("{ (0)", "{ (1)")).output == "6"


def test_line_tables_follow_a_library_that_alone_has_them(project, limonitec, tmp_path):
    def compiled(folder, text):
        (folder := tmp_path / folder).mkdir(exist_ok=True)
        (folder / "numbers.rs").write_text(text)
        flags = ["--crate-type=lib", "-g", "-Cincremental=state", f"--out-dir={tmp_path}"]
        assert limonitec("numbers.rs", *flags, cwd=folder).returncode == 0
        program = "fn main() { numbers::still(); numbers::moved() }"
        return project.build(program, "--extern=numbers=libnumbers.rlib").compiled

    compiled("here", "pub fn still() {}\npub fn moved() {}")
    text = "pub fn still() {}\n\npub fn moved() {}"
    assert compiled("here", text) == {"numbers::moved"}
    assert compiled("there", text) == {"numbers::still", "numbers::moved"}
