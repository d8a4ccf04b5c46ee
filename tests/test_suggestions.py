"""A common mistake comes with an edit, and making that edit gives a program without errors."""

import json
from contextlib import suppress

import pytest

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.source import SourceFile
from limonite.syntax import parser


def syntax_errors(text):
    sink = DiagnosticSink()
    with suppress(FatalError):
        parser.parse_file(parser.ParseContext(sink, 2021), SourceFile("t.rs", "", text))
    return sink.diagnostics


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("let a = 1\nlet b = 2;", "let a = 1;\nlet b = 2;"),
        ("f(a and b);", "f(a && b);"),
        ("f([1, (a === b)]);", "f([1, (a == b)]);"),
        ("var a = 1;", "let a = 1;"),
        ("if a {} elif b {}", "if a {} else if b {}"),
        ("a.collect<Vec<_>>();", "a.collect::<Vec<_>>();"),
        ("let a = Map<K, V>::new();", "let a = Map::<K, V>::new();"),
        ("let a = { 1, 2 };", "let a = [1, 2];"),
        ("let a = S { b = 1 };", "let a = S { b : 1 };"),
        ("f(1; 2);", "f(1, 2);"),
        ("a->b();", "a.b();"),
        ("let a = .5;", "let a = 0.5;"),
        ("let type = 1;", "let r#type = 1;"),
        ("if a f();", "if a { f(); }"),
        ("if a == S { b: 1 } {}", "if a == (S { b: 1 }) {}"),
        ("let A | B = c;", "let (A | B) = c;"),
        ("match a { 1 => b\n_ => c }", "match a { 1 => b,\n_ => c }"),
        ("for a b {}", "for a in b {}"),
        ("f('ab');", 'f("ab");'),
        ("f(\u201ca\u201d);", 'f("a");'),
        ("f(1 \u2212 2);", "f(1 - 2);"),
        ("f()\uff1b", "f();"),
        ("struct S { a: u8; b: u8 }", "struct S { a: u8, b: u8 }"),
        ("fn g(u8 a) {}", "fn g(a: u8) {}"),
        ("fn g {}", "fn g() {}"),
        ("fn g(): u8 {}", "fn g()-> u8 {}"),
    ],
)
def test_a_syntax_error_is_reported_once_with_its_repair(written, meant):
    text = f"fn f() {{ {written} }}"
    (diagnostic,) = syntax_errors(text)
    (edit,) = [remark for remark in diagnostic.remarks if remark.replacement is not None]
    repaired = text[: edit.span.lo] + edit.replacement + text[edit.span.hi :]
    assert repaired == f"fn f() {{ {meant} }}"
    assert not syntax_errors(repaired)


def test_an_unclosed_brace_is_found_by_its_indentation():
    (diagnostic,) = syntax_errors("fn f() {\n    if a {\n        b();\n}\n")
    assert [label.span.file.position(label.span.lo)[0] for label in diagnostic.labels] == [1, 2, 4]


def test_the_items_after_a_damaged_one_are_still_read():
    diagnostics = syntax_errors("struct A { 1 }\nimpl A { + }\nfn f() { * }")
    assert [each.span.file.position(each.span.lo)[0] for each in diagnostics] == [1, 2, 3]


MISTAKES = """\ufeff// größe\r
struct Label { text: &str }\r
fn longest(a: &str, b: &str) -> &str { if a < b { a } else { b } }\r
fn first(values: &'a [u8]) -> &'a u8 { &values[0] }\r
fn same(value: T) {}\r
fn table() -> HashMap<int, bool> { todo!() }\r
fn show() { count = True; println!(1); }\r
mod inner { fn hidden() {} }\r
fn call() { inner::hidden() }\r
struct Mine(u8);\r
impl Mine { fn depth() -> u8 { self.0 } }\r
"""


def test_the_edits_in_json_apply_to_the_file_as_saved(library, limonitec, tmp_path):
    source = tmp_path / "mistakes.rs"
    source.write_bytes(MISTAKES.encode())

    def check():
        words = ["--crate-type=lib", "--edition=2021", "--error-format=json", "-Awarnings"]
        result = limonitec(source, f"--emit=metadata={tmp_path / 'out'}", *words)
        return [json.loads(line) for line in result.stderr.splitlines()]

    edits = set()
    for record in check():
        offers = [
            [span for span in child["spans"] if span["suggested_replacement"] is not None]
            for child in record["children"]
        ]
        for span in next(filter(None, offers), []):
            edits.add((span["byte_start"], span["byte_end"], span["suggested_replacement"]))
    text = source.read_bytes()
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement.encode() + text[end:]
    source.write_bytes(text)
    assert [record["rendered"] for record in check()] == []
