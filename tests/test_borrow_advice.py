"""A borrow error shows its three points, and the edits that it offers put the program right."""

import json

import pytest

# One mistake to a line, which the first suggestion of its error repairs.
MISTAKES = """\
fn eat(_: String) {}
struct Cart { load: Vec<u8>, name: String }
fn cloned(name: String) { eat(name); eat(name); }
fn shorthand(name: String) -> Cart { let cart = Cart { load: vec![], name }; eat(name); cart }
fn looped(rows: Vec<u8>) -> usize { for _ in rows {} rows.len() }
fn unwrapped(name: &Option<String>) -> usize { name.unwrap().len() }
fn matched(name: Option<String>) { if let Some(inner) = name { inner.len(); } drop(name); }
fn matched_behind(cart: &(Option<String>,)) { if let Some(inner) = cart.0 { inner.len(); } }
fn indexed(names: Vec<String>) -> usize { let first = names[0]; first.len() }
fn assigned() -> u8 { let depth = 1; depth = 2; depth }
fn captured() { let depth = 1; (|| depth = 2)(); }
fn parameter<'a>(rows: &'a Vec<u8>) { rows.push(1); }
impl Cart { fn receiver(&self) { self.load.push(1); } }
fn borrowed() { let mut depth = 1; let lent = &depth; *lent = 2; }
fn iterated(mut rows: Vec<u8>) { for row in &rows { *row = 1; } }
fn closure() -> impl Fn() -> u8 { let depth = 1; || depth }
fn future() -> impl std::future::Future { let depth = 1; async { depth + 1 } }
fn named<'a>(_: &'a u8, other: &u8) -> &'a u8 { other }
fn common(name: &str, names: &mut Vec<&str>) { names.push(name); }
fn object(name: &str) -> Box<dyn std::fmt::Debug> { Box::new(name) }
fn opaque<T>(rows: &[T]) -> impl Sized { rows.iter() }
fn main() {}
"""


@pytest.fixture
def errors_in(limonite, library, tmp_path):
    def check(source):
        (tmp_path / "mine.rs").write_text(source)
        flags = ["--edition=2021", "--error-format=json", "--cap-lints=allow"]
        checked = limonite("check", "mine.rs", *flags, cwd=tmp_path)
        records = [json.loads(line) for line in checked.stderr.splitlines()]
        return [record for record in records if record["spans"]]

    return check


def first_suggestion(error):
    for child in error["children"]:
        if edits := [span for span in child["spans"] if span["suggested_replacement"]]:
            return edits
    pytest.fail(f"no edit is offered for:\n{error['rendered']}")


def test_the_first_suggestion_repairs_each_mistake(errors_in):
    errors = errors_in(MISTAKES)
    assert len(errors) == MISTAKES.count("\n") - 3
    edits = [edit for error in errors for edit in first_suggestion(error)]
    source = MISTAKES
    for edit in sorted(edits, key=lambda edit: -edit["byte_start"]):
        before, after = source[: edit["byte_start"]], source[edit["byte_end"] :]
        source = before + edit["suggested_replacement"] + after
    assert [error["rendered"] for error in errors_in(source)] == []


def test_a_conflict_shows_the_borrow_the_access_and_what_needs_the_borrow(errors_in):
    (error,) = errors_in(
        "fn first(rows: &mut Vec<u8>) -> &u8 {\n"
        "    let first = &rows[0];\n"
        "    rows.clear();\n"
        "    first\n"
        "}\n"
        "fn main() {}\n"
    )
    assert {span["line_start"]: span["label"] for span in error["spans"]} == {
        1: "call this lifetime `'1`",
        2: "first borrowed as shared here",
        3: "borrowed as mutable here",
        4: "returning this value needs the borrow to last for `'1`",
    }
