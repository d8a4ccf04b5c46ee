"""Diagnostics as text and JSON."""

import io
import json
from textwrap import dedent

from limonite.base.diagnostics import error, warning
from limonite.base.hygiene import apply_mark
from limonite.base.ids import DefKind, crate_root
from limonite.base.sharing import SharedObjects
from limonite.base.source import SourceFile, read_source
from limonite.base.span import NO_SPAN, ROOT, Expansion, ExpansionKind, Span, Transparency
from limonite.driver.lint_levels import LevelledSink
from limonite.report.reporter import Reporter


def source(text, name="main.rs"):
    return SourceFile(name, "", dedent(text))


def span_of(file, text):
    start = file.text.index(text)
    return Span(file, start, start + len(text))


def from_macro(span, crate, call_site):
    macro = crate_root(crate).child(DefKind.MACRO, "make")
    expansion = Expansion(1, ExpansionKind.BANG, "make", call_site, span, 2021, macro)
    return span.with_ctxt(apply_mark(SharedObjects(), ROOT, expansion, Transparency.SEMI_OPAQUE))


def shown(diagnostic, format="human", stream=None):
    reporter = Reporter(stream or io.StringIO())
    reporter.format, reporter.local_crate = format, "main"
    reporter.write(diagnostic)
    return reporter.stream.getvalue()


def test_labels_notes_and_suggestions():
    file = source('let depth: u8 = "deep";')
    diagnostic = error("E0308", span_of(file, '"deep"'), "mismatched types", "not a `u8`")
    diagnostic.label(span_of(file, "u8"), "expected here").label(span_of(file, "depth"), "this")
    diagnostic.note("one\ntwo").suggest("use a number", span_of(file, '"deep"'), "0")
    assert shown(diagnostic) == dedent("""\
        error[E0308]: mismatched types
         --> main.rs:1:17
          |
        1 | let depth: u8 = "deep";
          |     -----  --   ^^^^^^ not a `u8`
          |     |      |
          |     |      expected here
          |     this
          |
          = note: one
                  two
        help: use a number
          |
        1 - let depth: u8 = "deep";
        1 + let depth: u8 = 0;

        """)
    assert (
        shown(diagnostic, "short") == "main.rs:1:17: error[E0308]: mismatched types: not a `u8`\n"
    )


def test_a_span_over_many_lines():
    file = source("let a = f(\n" + "    1,\n" * 9 + ");")
    assert shown(error(None, Span(file, 8, len(file.text) - 1), "long", "here")) == dedent("""\
        error: long
          --> main.rs:1:9
           |
         1 |   let a = f(
           |  _________^
         2 | |     1,
         3 | |     1,
        ...  |
        11 | | );
           | |_^ here

        """)


def test_tabs_wide_and_control_characters():
    file = SourceFile("main.rs", "", '\t"鉄\x1b" + 鉱')
    assert shown(error(None, span_of(file, "鉱"), "x")).splitlines()[3:5] == [
        '1 |     "鉄␛" + 鉱',
        "  |             ^^",
    ]


def test_a_very_long_line_is_cropped_around_the_mark():
    file = source("a + " * 5000 + "culprit" + " + b" * 5000)
    text, underline = shown(error(None, span_of(file, "culprit"), "x")).splitlines()[3:5]
    assert len(text) < 200
    assert text.index("culprit") == underline.index("^^^^^^^")


def test_the_end_of_a_file_and_no_place_at_all():
    assert "1 | fn\n  |   ^\n" in shown(error(None, Span(source("fn"), 2, 2), "x"))
    assert shown(error(None, NO_SPAN, "x")) == "error: x\n\n"


def test_a_local_macro_is_shown_with_its_call():
    file = source("macro_rules! make { () => { oops } }\nmake!();")
    text = shown(
        error(None, from_macro(span_of(file, "oops"), "main", span_of(file, "make!()")), "x")
    )
    assert "main.rs:1:29" in text
    assert "------- in this use of `make!`" in text
    assert "comes from the macro `make!`" in text


def test_another_crates_macro_is_shown_at_its_call_and_kept_in_json():
    call = span_of(source("\nmake!();"), "make!()")
    diagnostic = error(
        "E0425", from_macro(span_of(source("oops", "core.rs"), "oops"), "core", call), "x"
    )
    assert "main.rs:2:1" in shown(diagnostic)
    assert "core.rs" not in shown(diagnostic)
    record = json.loads(shown(diagnostic, "json"))
    (span,) = record["spans"]
    assert (record["code"]["code"], record["rendered"]) == ("E0425", shown(diagnostic))
    assert (span["file_name"], span["is_primary"]) == ("core.rs", True)
    assert span["expansion"]["macro_decl_name"] == "make!"
    assert span["expansion"]["span"]["line_start"] == 2


def test_json_byte_offsets_are_those_of_the_saved_file(tmp_path):
    path = tmp_path / "main.rs"
    path.write_bytes("\ufeff// é\r\nlet é = culprit;\r\n".encode())
    file = SourceFile("main.rs", str(path), read_source(path))
    (span,) = json.loads(shown(error(None, span_of(file, "culprit"), "x"), "json"))["spans"]
    assert path.read_bytes()[span["byte_start"] : span["byte_end"]] == b"culprit"
    assert (span["line_start"], span["column_start"], span["column_end"]) == (2, 9, 16)


def test_colour_is_for_terminals_without_no_color(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in shown(error(None, None, "x"), stream=Terminal())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in shown(error(None, None, "x"), stream=Terminal())


def test_lint_levels():
    def outcome(levels, cap=None, make=warning):
        sink = LevelledSink(Reporter(io.StringIO()))
        sink.set_levels(levels, cap)
        sink.emit(make("dead_code", None, "x"))
        return [diagnostic.level for diagnostic in sink.diagnostics], sink.error_count

    assert outcome([]) == (["warning"], 0)
    assert outcome([("warnings", "deny")]) == (["error"], 1)
    assert outcome([("warnings", "deny"), ("dead_code", "allow")]) == ([], 0)
    assert outcome([("dead_code", "forbid"), ("dead_code", "allow")]) == (["error"], 1)
    assert outcome([], cap="warn", make=error) == (["warning"], 0)


def test_an_insertion_is_marked_under_the_new_text():
    file = SourceFile("main.rs", "", "\tlet 深 = 1;")
    place = span_of(file, "=").start()
    assert shown(error(None, place, "x").suggest("add a type", place, ": u8 ")).endswith(
        "help: add a type\n  |\n1 |     let 深 : u8 = 1;\n  |            ++++\n\n"
    )


def test_the_certain_edits_fix_their_warnings(limonitec, library, tmp_path):
    path = tmp_path / "main.rs"
    path.write_bytes(
        "\ufeff// é\r\nuse std::{fmt, mem::swap};\r\nuse std::io;\r\n"
        "fn main() { let mut a = 1; let b = 2; if(a > 0) { swap(&mut 1, &mut 2) } }\r\n".encode()
    )
    words = ["main.rs", "--emit=metadata", "--error-format=json"]
    records = [json.loads(line) for line in limonitec(*words).stderr.splitlines()]
    spans = [span for each in records for child in each["children"] for span in child["spans"]]
    edits = [span for span in spans if span["suggestion_applicability"] == "MachineApplicable"]
    assert len(edits) == 5
    text = bytearray(path.read_bytes())
    for edit in sorted(edits, key=lambda edit: -edit["byte_start"]):
        text[edit["byte_start"] : edit["byte_end"]] = edit["suggested_replacement"].encode()
    path.write_bytes(text)
    result = limonitec(*words)
    assert (result.returncode, result.stderr) == (0, "")
