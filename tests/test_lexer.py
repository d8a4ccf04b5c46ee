import random

import pytest

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.operators import Literal, LitKind
from limonite.base.source import SourceFile
from limonite.base.span import NO_SPAN
from limonite.syntax import literals
from limonite.syntax.lexer import tokenize
from limonite.syntax.token_text import print_trees
from limonite.syntax.tokens import DOC, IDENT, LIFETIME, LITERAL, PUNCT

SAMPLES = {
    IDENT: ["a", "_", "r#fn", "br", "größe", "变量", "x1"],
    LIFETIME: ["'a", "'static", "'r#fn", "'é"],
    LITERAL: ["0", "0xFFu8", "1.5e-3f32", "2.", "'\\''", "'é'", "b'\\n'", '"a\\"/*"', 'c"é"',
              'r##"a"#b"##', 'br"\\"'],
    PUNCT: ["::", "..=", ">>=", "->", "&&", "/", "#", "$", "<-"],
    DOC: ["/** a /* b */ */", "/*! a */"],
}  # fmt: skip
GAPS = [" ", "\n\t", " // a\n", " //// a\n", " /* a /* b */ */", " /**/", " /***/", "\u2028"]


def lex(text, edition=2021):
    sink = DiagnosticSink()
    try:
        trees = tokenize(SourceFile("test.rs", "", text), edition, sink)
    except FatalError:
        trees = None
    return trees, sink.diagnostics


def texts(text, edition=2021):
    trees, diagnostics = lex(text, edition)
    assert not diagnostics
    return [tree.text for tree in trees]


def test_any_sequence_of_tokens_reads_back_with_its_spans():
    rng = random.Random(1)
    tokens = [(kind, text) for kind, written in SAMPLES.items() for text in written]
    for _ in range(300):
        chosen = rng.choices(tokens, k=12)
        trees, diagnostics = lex("".join(rng.choice(GAPS) + text for _, text in chosen))
        assert not diagnostics
        assert [(tree.kind, tree.text) for tree in trees] == chosen
        assert [tree.span.snippet() for tree in trees] == [text for _, text in chosen]


def test_any_text_gives_trees_or_a_diagnostic():
    rng = random.Random(2)
    for _ in range(5000):
        text = "".join(rng.choices("abcrxeu_019'\"\\#/*!.(){} \n\r\0é€", k=rng.randrange(12)))
        trees, diagnostics = lex(text, rng.choice([2015, 2021, 2024]))
        assert trees is not None or diagnostics, text


def test_any_string_survives_quoting():
    rng = random.Random(3)
    for _ in range(300):
        value = "".join(rng.choices("a'\"\\\n\r\t\0 {}#é🦀", k=rng.randrange(10)))
        (text,) = texts(literals.string_token(value, NO_SPAN).text)
        assert literals.decode(text) == Literal(LitKind.STR, value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0b1_01u8", Literal(LitKind.INT, 5, "u8")),
        ("0x1f32", Literal(LitKind.INT, 0x1F32)),
        ("1f32", Literal(LitKind.FLOAT, "1", "f32")),
        ("1_0.5e+1_0", Literal(LitKind.FLOAT, "10.5e+10")),
        ("'\\u{1F980}'", Literal(LitKind.CHAR, 0x1F980)),
        ("b'\\xff'", Literal(LitKind.BYTE, 255)),
        ('"a\\\n   b"', Literal(LitKind.STR, "ab")),
        ('c"é\\xff"', Literal(LitKind.C_STR, b"\xc3\xa9\xff\0")),
        ('r#"\\n""#', Literal(LitKind.STR, '\\n"')),
    ],
)
def test_literal_values(text, expected):
    assert literals.decode(text) == expected


@pytest.mark.parametrize(
    "text", ["0x", "0b2", "1e", "''", "'ab'", '"\\q"', '"\\x80"', 'b"é"', 'c"\\0"', "'\\u{d800}'"]
)
def test_a_malformed_literal_is_one_error(text):
    assert len(lex(text)[1]) == 1


def test_a_dot_joins_a_number_only_where_it_can_be_a_fraction():
    assert texts("1..2 1.max 1.0.1") == ["1", "..", "2", "1", ".", "max", "1.0", ".", "1"]


def test_prefixes_depend_on_the_edition():
    assert texts('c"a" k#b', 2018) == ["c", '"a"', "k", "#", "b"]
    assert lex("k#b", 2021)[1]
    assert texts('#"a"', 2021) == ["#", '"a"']
    assert lex('#"a"', 2024)[1]


def test_names_are_normalised():
    assert texts("e\u0301") == ["\u00e9"]


def test_a_shebang_is_skipped_but_an_inner_attribute_is_not():
    assert texts("#!/bin/run it's\nfn") == ["fn"]
    assert texts("#! /* a */ [b]") == ["#", "!", "["]


def test_a_mismatched_delimiter_is_reported_once_with_both_ends():
    trees, (diagnostic,) = lex("{ ( } ] }")
    assert trees is None
    assert (diagnostic.span.lo, diagnostic.labels[0].span.lo) == (4, 2)


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("a+b  - c", "a+b - c"),
        ("f (x , y) . z ;", "f(x, y).z;"),
        ("if (a) {b} else { c}", "if (a) {b} else { c }"),
        ("Vec<u8  >", "Vec<u8 >"),
        ("# [a] Vec < u8>", "#[a] Vec < u8>"),
    ],
)
def test_tokens_print_as_stringify_does(text, printed):
    assert print_trees(lex(text)[0]) == printed


@pytest.mark.parametrize(
    "damaged",
    [
        "fn b() {\n    if true {\n        f();\n}",
        "fn b() {\n    f(1;\n}",
        "fn b() {\n    f();",
        "fn b() {\n    f());\n}\n}",
        "impl S {\n    fn b() {\n        [1, 2\n    }\n}",
    ],
)
def test_the_items_around_an_unbalanced_one_can_be_looked_at(damaged, tmp_path, limonite, library):
    source = f"struct S;\nfn a() -> u8 {{ 1 }}\n{damaged}\nfn main() {{ let kept = a(); }}\n"
    (tmp_path / "broken.rs").write_text(source)
    checked, shown = limonite("check", "broken.rs"), limonite("show", "types", "broken.rs")
    assert (shown.returncode, shown.stderr) == (1, checked.stderr)
    assert "kept : u8" in shown.stdout
