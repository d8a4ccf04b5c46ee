"""Seeded edits to a crate of several files: each incremental build equals a fresh one."""

import os
import random
import re
import subprocess

import pytest

pytestmark = pytest.mark.usefixtures("library")

# `«a¦b»` is a choice, of which the first is where the crate starts. One with `‼` is an error.
FILES = {
    "main.rs": """\
«¦#![allow(unused)]¦#![warn(unsafe_code)]»
#[macro_use]
mod helpers;
«¦#[path = "other_limits.rs"] »mod limits;
mod shapes;
use shapes::{«Square¦Square, Round» , Shape};
«use limits::*;¦use limits::{COUNT, NAME, Width};¦use limits::*; const COUNT: usize = 7;»

fn describe<T: Shape>(shape: T) -> String {
    format!("{} {} {}", shape.name(), T::SIDES, «size_of¦align_of»::<T>())
}
fn classify(kind: shapes::Kind) -> «u8¦i64» {
    match kind { shapes::Kind::Flat => «1¦2¦‼"one"», «_¦other» => kind as _ }
}
pub fn main() {
    std::panic::set_hook(Box::new(|info| println!("panic at {}", info.location().unwrap())));
    let square = Square::new(«3¦4»);
    «¦let idle = 1;¦‼drop(square);»
    println!("{} {}", square.name(), square.area());
    println!("{}", describe(square));
    let boxed: Box<dyn shapes::Measured> = Box::new(«Square::new(2)¦shapes::Round(1)»);
    println!("{} {}", boxed.size(), classify(shapes::Kind::«Flat¦Tall»));
    println!("{} {NAME} {} {}", [0u8; COUNT].len(), Width::MAX, limits::TOTAL);
    println!("{} {:?}", scaled!(1 + 2), shapes::inner::steps().collect::<Vec<_>>());
    println!("{} {}", helpers::here(), include_str!("note.txt"));
    println!("{:?} {}", shapes::Kind::default(), helpers::finish(helpers::later()));
    let _ = std::panic::catch_unwind(|| shapes::inner::pick(&[1], «1¦0»));
}
""",
    "helpers.rs": """\
use std::task::{Context, Poll, Waker};
macro_rules! scaled { ($e:expr) => { $e «*¦+¦-» «2¦crate::limits::COUNT as i32» }; }
«¦macro_rules! never_used { () => {} }»
«#[track_caller]¦#[inline(always)]¦»
pub fn here() -> u32 { std::panic::Location::caller().line() }
pub async fn later() -> usize {
    let held = [1u8; «4¦64»];
    «¦async {}.await;»
    held.len() + «1¦crate::limits::COUNT»
}
pub fn finish(future: impl Future<Output = usize>) -> String {
    let size = size_of_val(&future);
    let context = &mut Context::from_waker(Waker::noop());
    let Poll::Ready(value) = std::pin::pin!(future).poll(context) else { panic!() };
    format!("{value}/{size}")
}
""",
    "limits.rs": """\
pub const COUNT: usize = «2¦double(3)¦size_of::<crate::shapes::Square>()»;
pub const NAME: &str = «"first"¦file!()¦module_path!()»;
pub static TOTAL: usize = double(«COUNT¦line!() as usize»);
pub type Width = «u8¦u16¦i32»;
«const¦const¦‼» fn double(n: usize) -> usize { n «* 2¦+ 10» }
""",
    "other_limits.rs": """\
pub const COUNT: usize = «5¦6»;
pub const NAME: &str = "other";
pub static TOTAL: «u8¦f32» = 9 as _;
pub type Width = u64;
""",
    "shapes/mod.rs": """\
pub mod inner;
«¦#[repr(align(16))]¦#[deprecated]»
pub struct Square { side: crate::limits::Width«¦, pub spare: [u64; 0]» }
pub struct Round(pub «u8¦u32»);
#[derive(Clone, Copy, Debug, Default)]
pub enum Kind { «#[default] Flat, Tall¦Flat = 4, #[default] Tall¦Tall, Flat, #[default] Wide» }
pub trait Shape {
    const SIDES: u8 = «0¦1»;
    fn name(&self) -> &'static str { «"shape"¦"thing"» }
}
pub trait Measured { «¦fn first(&self) {} »fn size(&self) -> usize { size_of_val(self) } }
impl Square {
    «pub¦pub(crate)¦‼» fn new(side: u8) -> Self {
        let mut made: Self = unsafe { std::mem::zeroed() };
        made.side = side as _;
        made
    }
    «¦#[must_use] »pub fn area(&self) -> u64 { (self.side «*¦+» self.side) as u64 }
    «¦pub fn name(&self) -> &'static str { "inherent" }»
}
«¦impl Shape for Round {}»
impl Shape for Square { «¦const SIDES: u8 = 4;¦fn name(&self) -> &'static str { "square" }» }
impl Measured for Square {}
impl Measured for Round { «¦fn size(&self) -> usize { self.0 as usize + 100 }» }
""",
    "shapes/inner.rs": """\
«¦impl Drop for super::Square { fn drop(&mut self) { println!("dropped") } }»
pub fn steps() -> impl Iterator<Item = «u8¦i16»> {
    «0..2¦[5, 6].into_iter()¦(1..3).map(|n| n * crate::limits::COUNT as u8).map(From::from)»
}
pub fn pick<T: Copy>(all: &[T], index: usize) -> T {
    «¦let mut index = index;¦‼let index: u8 = index;»
    «all[index]¦*all.get(index).unwrap()»
}
""",
    "note.txt": "«plain¦édité»",
}
CHOICE = re.compile("«(.*?)»")
EDITS = 14


class Crate:
    def __init__(self, folder, rng):
        self.folder, self.rng = folder, rng
        # Text and choices by turns.
        self.parts = {name: CHOICE.split(text) for name, text in FILES.items()}
        self.choices = {
            (name, index): part.split("¦")
            for name, parts in self.parts.items()
            for index, part in enumerate(parts)
            if index % 2
        }
        for (name, index), options in self.choices.items():
            self.parts[name][index] = options[0]

    def edit(self):
        """Puts any error right, makes some choices anew, and may move some lines."""
        rng, made = self.rng, []
        wrong = [(name, at) for name, at in self.choices if "‼" in self.parts[name][at]]
        for name, index in wrong + rng.sample(sorted(self.choices), rng.choice([0, 1, 1, 2, 4])):
            others = [each for each in self.choices[name, index] if each != self.parts[name][index]]
            self.parts[name][index] = rng.choice(others)
            made.append((name, self.parts[name][index]))
        if rng.random() < 0.5:
            name = rng.choice([each for each in FILES if each.endswith(".rs")])
            index = rng.randrange(0, len(self.parts[name]), 2)
            gap = rng.choice(["\n\n", "\n  ", "\n// é\n"])
            self.parts[name][index] = self.parts[name][index].replace("\n", gap, 1)
            made.append((name, gap))
        return made

    def save(self):
        for name, parts in self.parts.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text("".join(parts).replace("‼", ""), encoding="utf-8")


def seeds():
    """`EDIT_SEEDS=100` searches for longer."""
    return range(int(os.environ.get("EDIT_SEEDS", "4")))


@pytest.mark.parametrize("seed", seeds())
def test_incremental_and_fresh_builds_are_equal(limonitec, tmp_path, seed):
    """With an odd seed the crate is a library, which a program only calls."""
    (tmp_path / "user.rs").write_text("fn main() { main::main() }")

    def outcome(*more):
        (tmp_path / "main").unlink(missing_ok=True)
        flags = ["--edition=2024", *["-g"] * (seed % 4 > 1), *more]
        result = limonitec("main.rs", *["--crate-type=lib"] * (seed % 2), *flags)
        if seed % 2 and not result.returncode:
            linked = limonitec("user.rs", "--extern=main=libmain.rlib", "-omain", *flags)
            assert linked.returncode == 0, linked.stderr
        assert result.returncode in (0, 1), result.stderr
        if result.returncode:
            return result.stderr, None
        return result.stderr, subprocess.check_output([tmp_path / "main"], encoding="utf-8")

    crate, history, outputs = Crate(tmp_path, random.Random(seed)), [], set()
    for _ in range(EDITS):
        crate.save()
        fresh = outcome()
        assert outcome("-Cincremental=state") == fresh, history
        outputs.add(fresh[1])
        history.append(crate.edit())
    assert len(outputs) > 3  # the edits compile, and change what the program does
