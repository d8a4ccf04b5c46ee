//! Values that are converted, and functions that fail.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

macro_rules! echo {
    ($($name:ident: $kind:ty,)*) => {$(
        pub fn $name(value: $kind) -> $kind { value }
    )*};
}

echo! {
    of_i8: i8, of_i16: i16, of_i32: i32, of_i64: i64, of_i128: i128, of_isize: isize,
    of_u8: u8, of_u16: u16, of_u32: u32, of_u64: u64, of_u128: u128, of_usize: usize,
    of_f32: f32, of_f64: f64, of_bool: bool, of_char: char, of_unit: (),
    of_str: &str, of_string: String, of_cow: Cow<'static, str>, of_shared: Arc<str>,
    of_path: &Path, of_path_buf: PathBuf,
    of_bytes: &[u8], of_byte_vec: Vec<u8>, of_boxed: Box<[i32]>,
    of_tuple: (i32, String, (bool,)), of_array: [i16; 3], of_option: Option<u8>,
    of_floats: Vec<f64>, of_deque: VecDeque<char>, of_reference: &Vec<String>,
    of_set: HashSet<i32>, of_map: HashMap<i32, String>,
    of_nested: BTreeMap<(Vec<i32>, BTreeSet<bool>), Vec<Option<(char, [i16; 3])>>>,
}

/// Adds two numbers: "\n", \0, `"#`, 'quotes' and руда stay as they are.
///
///     indented
pub fn add(left: i64, right: i64) -> i64 {
    left + right
}

pub fn r#match(from: i32, r#in: i32, (a, b): (i32, i32), масса: Option<i32>) -> i32 {
    from + r#in + a + b + масса.unwrap_or(100)
}

pub fn longest<'a>(words: &[&'a str]) -> Option<&'a str> {
    words.iter().copied().max_by_key(|word| word.len())
}

pub fn describe(name: impl AsRef<str>, title: impl Into<String>, ages: impl IntoIterator<Item = i32>) -> String {
    title.into() + name.as_ref() + &"!".repeat(ages.into_iter().count())
}

pub const LIMIT: u32 = 7;
pub static NAMES: [&str; 2] = ["ore", "slag"];

// Buffers

pub fn total(values: &[f64]) -> f64 {
    values.iter().sum()
}

pub fn address(values: &[f64]) -> usize {
    values.as_ptr() as usize
}

pub fn copy_into(target: &mut [f64], source: &[f64]) {
    target.copy_from_slice(source)
}

pub fn fill(bytes: &mut [u8], then: impl Fn()) {
    bytes.fill(7);
    then()
}

pub fn count_true(flags: &[bool]) -> usize {
    flags.iter().filter(|flag| **flag).count()
}

pub fn flip(points: &mut [[i32; 2]]) {
    points.iter_mut().for_each(|point| point.swap(0, 1))
}

pub fn grow(words: &mut Vec<String>, others: &mut Vec<String>) -> Result<(), &'static str> {
    words.append(others);
    if words.len() > 3 { Err("too many") } else { Ok(()) }
}

// Callables

pub fn integrate(f: impl Fn(f64) -> f64, steps: u32) -> f64 {
    (0..steps).map(|step| f(step as f64)).sum()
}

pub fn visit(text: &str, visitor: &mut dyn FnMut(&str, usize) -> bool) -> usize {
    text.split(' ').enumerate().take_while(|(at, word)| visitor(word, *at)).count()
}

pub fn elsewhere<F>(work: F) -> i32
where
    F: FnOnce() -> Result<i32, ()> + Send + 'static,
{
    std::thread::spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap()
}

pub fn swallow(work: impl Fn() + Sync) {
    std::thread::scope(|scope| drop(scope.spawn(&work)))
}

// Iterators

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ')
}

pub fn doubled(bytes: &[u8]) -> Box<dyn Iterator<Item = Result<u8, String>> + '_> {
    Box::new(bytes.iter().map(|byte| byte.checked_mul(2).ok_or_else(|| String::from("too large"))))
}

// Failures

pub fn parse(text: &str) -> Result<i32, Box<dyn std::error::Error>> { // the line of `parse`
    Ok(text.parse()?)
}

pub fn divide(a: i32, b: i32) -> i32 {
    a / b // the line of the division
}

pub fn throw_a_number() -> ! {
    std::panic::panic_any(7)
}

pub fn allocate(bytes: usize) -> usize {
    std::hint::black_box(Vec::<u8>::with_capacity(bytes)).capacity()
}

// Threads

static FLAG: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

pub fn raise_flag() {
    FLAG.store(true, std::sync::atomic::Ordering::SeqCst)
}

/// Gives whether the flag was raised in time.
pub fn wait_for_flag(milliseconds: u32) -> bool {
    (0..milliseconds).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        FLAG.swap(false, std::sync::atomic::Ordering::SeqCst)
    })
}

pub fn say(text: &str) {
    print!("{text}")
}

pub fn lock_the_output() {
    std::mem::forget(std::io::stdout().lock())
}

// Modules

/** Where things are.
 * Two lines. */
pub mod geometry {
    pub fn square(side: f64) -> f64 {
        side * side
    }

    pub mod deep {
        pub use crate::geometry as above;
        pub const DEPTH: u8 = 2;
    }
}

mod private {
    pub fn by_glob() -> u8 { 1 }
    pub fn add() {}
    pub(crate) fn by_nothing() {}
    pub struct Unnamed;
}

pub use geometry::square as area;
pub use private::{add as nothing, by_glob};
pub use geometry::deep::*;

// What is left out

pub fn takes_file(_files: Vec<std::fs::File>) {}
pub fn takes_pointer(_at: *const u8) {}
pub fn keeps(_text: &'static str) {}
pub fn keeps_by_bound<'a: 'static>(_text: &'a str) {}
pub fn keeps_by_trait(_text: impl AsRef<str> + std::any::Any) {}
pub fn keeps_by_result<'a>(_texts: &'a mut Vec<String>) -> Option<&'static &'a u8> { None }
pub fn generic<T: Ord>(_value: T) {}
pub fn shows(_value: impl std::fmt::Debug) {}
pub fn twice_optional() -> Option<Option<u8>> { None }
pub fn lends(values: &mut [f64]) -> &mut f64 { &mut values[0] }
pub fn calls_for_a_borrow(_f: impl Fn() -> &'static str) {}
pub fn unnamed() -> private::Unnamed { private::by_nothing(); private::Unnamed }
pub fn keyed_by_maps() -> BTreeSet<BTreeMap<u8, u8>> { BTreeSet::new() }
pub unsafe fn trusting() {}
pub async fn later() {}
pub static mut COUNTER: u8 = 0;
pub struct Wrapper<T>(pub T);
pub struct Borrower<'a>(pub &'a str);
pub trait Shape {}
