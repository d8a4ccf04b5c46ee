"""What `cargo fix --edition` does: the sure fixes are applied, and the program does as before."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("library")

NOISY = """
struct Noisy(&'static str);
impl Drop for Noisy { fn drop(&mut self) { println!("drop {}", self.0); } }
impl Noisy { fn get(&self) -> Option<u8> { None } }
"""
PROGRAMS = {
    2015: """
        mod shapes { pub trait Area { fn scale(&self, u8) {} } impl Area for u8 {} }
        use shapes::Area;
        fn async(try: u8) -> u8 { let dyn = try; ::twice(dyn) }
        fn twice(n: u8) -> u8 { n * 2 }
        fn main() { 1u8.scale(2); println!("{}", async(2)); }""",
    2018: NOISY
    + """
        trait TryInto { fn try_into(self) -> u8; }
        impl TryInto for u8 { fn try_into(self) -> u8 { self + 1 } }
        macro_rules! kind { ($p:pat | $q:pat) => { 2 }; ($($t:tt)*) => { 0 } }
        fn show(value: &std::fmt::Debug) { println!("{:?}", value); }
        fn main() {
            let pair = (Noisy("first"), Noisy("second"));
            { let take = || { let _half = pair.0; }; take(); println!("taken"); }
            for each in [1, 2].into_iter() { let _: &i32 = each; }
            match 3 { 0...9 => show(&4u8.try_into()), _ => {} }
            println!("{} {}", kind!(a | b), kind!(z"text"));
            if false { panic!(String::from("never")); }
        }""",
    2021: NOISY
    + """
        extern "C" { fn abs(n: i32) -> i32; }
        #[no_mangle] pub fn exported() {}
        macro_rules! kind { ($e:expr) => { 1 }; ($($t:tt)*) => { 0 } }
        #[deny(unused_unsafe)] unsafe fn size(n: i32) -> i32 { abs(n) }
        fn count(text: &str) -> impl Sized { text.len() }
        fn gen() -> u8 { let [&first] = &[&7]; first }
        fn main() {
            if let Some(_) = Noisy("guard").get() {} else { println!("else"); };
            let kept = { let text = String::new(); count(&text) };
            let boxed: Box<[u8]> = Box::new([1]);
            for each in boxed.into_iter() { let _: &u8 = each; }
            std::env::set_var("A", "b");
            println!("{} {} {}", kind!(_), gen(), unsafe { size(-2) });
            drop(kept);
        }""",
}
NEXT = {2015: 2018, 2018: 2021, 2021: 2024}


def sure_edits(stderr):
    children = [child for line in stderr.splitlines() for child in json.loads(line)["children"]]
    return {
        (span["byte_start"], span["byte_end"], span["suggested_replacement"])
        for child in children
        for span in child["spans"]
        if span["suggestion_applicability"] == "MachineApplicable"
    }


@pytest.mark.parametrize("edition", PROGRAMS)
def test_a_program_moves_to_the_next_edition(edition, tmp_path, limonite, limonitec):
    source, later = tmp_path / "main.rs", NEXT[edition]
    text = PROGRAMS[edition]
    source.write_text(text)
    before = limonite("run", source, f"--edition={edition}")
    assert before.returncode == 0 and before.stdout, before.stderr
    assert limonite("check", source, f"--edition={later}").returncode == 1

    flags = [f"--edition={edition}", "--emit=metadata", "--error-format=json", "-Awarnings"]
    warned = limonitec(source, *flags, f"--force-warn=rust-{later}-compatibility")
    for start, end, replacement in sorted(sure_edits(warned.stderr), reverse=True):
        text = text[:start] + replacement + text[end:]
    source.write_text(text)
    for each in (edition, later):
        after = limonite("run", source, f"--edition={each}")
        assert (after.returncode, after.stdout) == (0, before.stdout), text + after.stderr
        assert "E0133" not in after.stderr
