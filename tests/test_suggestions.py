"""Everyday mistakes can be mended by applying the first suggestion of each error, unseen."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("library")

# Each function after the first four has one mistake.
MISTAKES = """\
/// The edits must keep clear of this comment and of the attribute.
#[derive(Clone)]
pub struct Point { x: i32, y: i32 }
pub struct Key(u8);
pub struct Label(u8);
pub enum Shape { Circle(f64), Square { side: f64 }, Empty }
fn show(_: &str) {}
fn keep(_: String) {}
fn both(_: u8, _: &str) {}
async fn fetch() -> u8 { 1 }

fn borrow(text: String) { show(text) }
fn own() { keep("text") }
fn compare(n: &i32) -> bool { n > 3 }
fn assign(n: &mut u8) { n = 1; }
fn increase(n: &mut u8) { n += 1; }
fn dereference(n: &u8) -> u8 { n }
fn question() -> Result<i32, std::num::ParseIntError> { let n: i32 = "1".parse::<i32>(); Ok(n) }
fn semicolon() -> i32 { 1 + 1; }
fn early(n: u8) -> u8 { if n > 1 { 1 } 2 }
fn finish() -> Result<(), ()> {
    show("done");
}
async fn wait() -> u8 { fetch() }
async fn wait_for_method() -> u8 { fetch().pow(2) }
fn wrap(n: u8) -> Option<u8> { n + 1 }
fn inner_method(text: Option<String>) -> bool { text.starts_with("a") }
fn inner_field(point: Option<Point>) -> Option<i32> { Some(point.x) }
fn as_deref(text: &Option<String>) -> Option<&str> { text }
fn import(mut file: std::fs::File) { file.write_all(b"a"); }
fn debug(point: Point) { println!("{point:?}"); }
fn equal(a: Key, b: Key) -> bool { a == b }
fn clone(label: Label) -> Label { label.clone() }
fn bound<T>(value: T) { println!("{}", value); }
fn second_bound<T: Copy>(a: T, b: T) -> bool { a < b }
fn widen(a: u32, b: u32) -> u64 { a + b }
fn narrow(n: u64) -> u8 { n }
fn index(bytes: Vec<u8>, at: u32) -> u8 { bytes[at] }
fn float(x: f64) -> f64 { x * 2 }
fn character() -> char { "a" }
fn extra_argument() { both(1, 2, "a") }
fn swapped() { both("a", 1) }
fn missing_field() -> Point { Point { x: 1 } }
fn unmentioned(point: Point) -> i32 { let Point { x } = point; x }
fn misspelt(point: Point) -> i32 { point.x.abs().counts_ones() as i32 }
fn longer(bytes: Vec<u8>) -> usize { bytes.lenght() }
fn misspelt_adapter(bytes: &[u8]) -> Option<&u8> { bytes.iter().lasts() }
fn iterate(bytes: Vec<u8>) -> u8 { bytes.sum() }
fn collect(bytes: &[u8]) -> Vec<u8> { bytes.iter().map(|n| n + 1) }
fn concatenate(a: &str, b: &str) -> String { a + b }
fn match_string(text: String) { match text { "a" => (), _ => () } }
fn condition(n: u8) { if n = 1 {} }
fn element(pair: (u8, u8)) -> u8 { pair[0] }
fn length(bytes: Vec<u8>) -> usize { bytes.len }
fn backwards(n: usize) { for _ in 0..n.rev() {} }
fn arms(shape: Shape) {
    match shape {
        Shape::Empty => ()
    }
}
fn refutable(n: Option<u8>) -> u8 { let Some(m) = n; m }
"""


def first_suggestion(diagnostic):
    """Its edits, each as a start, an end and the new text."""
    for child in diagnostic["children"]:
        spans = [span for span in child["spans"] if span["suggested_replacement"] is not None]
        if spans:
            return [(it["byte_start"], it["byte_end"], it["suggested_replacement"]) for it in spans]
    raise AssertionError(diagnostic["rendered"])


def test_suggestions_mend_everyday_mistakes(tmp_path, limonitec):
    def errors(source):
        (tmp_path / "lib.rs").write_text(source)
        flags = ["--edition=2021", "--crate-type=lib", "--emit=metadata", "--error-format=json"]
        records = [json.loads(line) for line in limonitec("lib.rs", *flags).stderr.splitlines()]
        return [each for each in records if each["level"] == "error" and each["spans"]]

    found = errors(MISTAKES)
    assert len(found) == MISTAKES.count("fn ") - 4

    mended = MISTAKES
    edits = [edit for each in found for edit in first_suggestion(each)]
    for start, end, text in sorted(edits, reverse=True):
        mended = mended[:start] + text + mended[end:]
    assert [each["rendered"] for each in errors(mended)] == []
