import random
import sys

import pytest

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.limits import NESTING_LIMIT
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.syntax import ast, parser, visit
from limonite.syntax.lexer import tokenize
from limonite.syntax.printer import print_expr
from limonite.syntax.token_text import print_trees
from limonite.syntax.tokens import Fragment, Group
from limonite.syntax.validate import validate_crate
from limonite.syntax.visit import lineage


def cursor(text):
    file = SourceFile("test.rs", "", text)
    cx = parser.ParseContext(DiagnosticSink(), 2021)
    return parser.Parser(cx, tokenize(file, 2021, cx.sink), Span(file, 0, len(text)))


def expression(text):
    p = cursor(text)
    expr = parser.parse_expr(p)
    assert p.at_end and not p.cx.sink.diagnostics
    return expr


def check(text, edition=2021):
    """The file's items, and what parsing and validating it reports."""
    sink = DiagnosticSink()
    try:
        file = parser.parse_file(parser.ParseContext(sink, edition), SourceFile("t.rs", "", text))
    except FatalError:
        return [], sink.diagnostics
    validate_crate(lineage(file), edition, sink)
    return file.items, sink.diagnostics


def without_parentheses(node):
    visit.rewrite_children(node, without_parentheses)
    return node.inner if isinstance(node, ast.ParenExpr) else node


def shape(node):
    return type(node), getattr(node, "op", None), [shape(child) for child in visit.children(node)]


FORMS = [
    *[f"@ {op} @" for op in ("+", "-", "*", "%", "<<", "&", "^", "|", "==", ">", "&&", "||")],
    "@ = @", "@ += @", "@..@", "..=@", "-@", "!@", "*@", "&mut @", "&raw const @", "@ as &u8",
    "@?", "@.0", "@.f::<Vec<u8>>(@)", "@[@]", "[@; 2]", "(@, @)", "S { a: @, ..@ }", "|x| @",
]  # fmt: skip


def random_expression(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b::c", "<T as U>::V", "'x'", "m!(1)"])
    first, *rest = rng.choice(FORMS).split("@")
    return first + "".join(f"({random_expression(rng, depth - 1)}){piece}" for piece in rest)


def test_dropping_needless_parentheses_keeps_the_tree():
    rng = random.Random(1)
    for _ in range(400):
        tree = without_parentheses(expression(random_expression(rng, 3)))
        printed = print_expr(tree)
        assert shape(without_parentheses(expression(printed))) == shape(tree), printed


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a = b = c .. d || e && f == g", "a = (b = (c .. (d || (e && (f == g)))))"),
        ("a == b | c ^ d & e << f + g * h", "a == (b | (c ^ (d & (e << (f + (g * h))))))"),
        ("a - b - c", "(a - b) - c"),
        ("-a.b? as T * c", "((-((a.b)?)) as T) * c"),
        ("a.0.1.b", "((a.0).1).b"),
        ("&&a", "&(&a)"),
        ("{ {a} - b }", "{ {a}; (-b) }"),
        ("{ {a}.b - c }", "{ (({a}).b) - c }"),
        ("if a {} else {}", "if (a) {} else {}"),
    ],
)
def test_precedence(text, meaning):
    assert shape(expression(text)) == shape(without_parentheses(expression(meaning)))


PROGRAM = """
# [ a ] pub ( crate ) struct S < 'a , T : ? Sized = u8 , const N : usize = 1 > ( & 'a T )
where T : X ;
enum E { A = 1 , B { b : fn ( u8 ) -> ! } } use a :: { b as _ , c :: * } ; m ! { }
unsafe impl < T > X for [ T ; 2 ] { type Y = dyn Fn ( ) + Send ; const C : u8 = 0 ; }
extern "C" { fn g ( a : * const u8 , ... ) ; } trait X { async fn h ( & mut self ) ; }
fn f ( ) { let ( x @ 1 ..= 2 , S { ref y , .. } ) = z else { return } ;
'l : for i in 0 .. n { match i . 0 { A | B if c => move | k | k , _ => { break 'l } } } }
"""


def assert_spans_nest(node):
    for child in visit.children(node):
        assert node.span.lo <= child.span.lo <= child.span.hi <= node.span.hi, (node, child)
        if not isinstance(child, ast.Generics | ast.PathSegment):  # these span only their heads
            assert_spans_nest(child)


def test_a_child_lies_within_its_parent():
    items, diagnostics = check(PROGRAM)
    assert len(items) == 8 and not diagnostics
    for item in items:
        assert_spans_nest(item)


def test_a_damaged_program_gives_items_or_a_diagnostic():
    rng = random.Random(2)
    words = PROGRAM.split()
    places = [index for index, word in enumerate(words) if word not in "()[]{}"]
    for _ in range(600):
        damaged = list(words)
        for place in rng.sample(places, 3):
            damaged[place] = rng.choice(["", words[rng.choice(places)]])
        items, diagnostics = check(" ".join(damaged), rng.choice([2015, 2024]))
        assert len(items) == 8 or diagnostics


def test_parsing_resumes_after_a_bad_block_but_not_after_a_bad_item():
    items, diagnostics = check("fn a() { let = 1; b(; ); c() }\nfn d() { + }\nfn e() {}")
    assert [item.ident.name for item in items] == ["a", "d", "e"]
    assert [each.span.snippet() for each in diagnostics] == ["=", "+"]

    _, diagnostics = check("struct 1 {}\nstruct 2 {}")
    assert [each.span.snippet() for each in diagnostics] == ["1"]


def test_later_keywords_are_names_in_earlier_editions():
    text = "fn f(dyn: dyn::T, x: &dyn T) { let async = try!(await); }"
    assert not check(text, 2015)[1]
    assert check(text, 2018)[1]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("trait T { pub fn f(); }", "E0449"),
        ("trait T { const fn f(); }", "E0379"),
        ("unsafe impl S {}", "E0197"),
        ("fn f() -> impl A<impl B> {}", "E0666"),
        ("type T = &A + B;", "E0178"),
        ("fn f();", None),
        ("fn f() { (let a = b); }", None),
        ("fn f() { if let a = b && c {} }", None),
        ("fn f() { a < b < c; }", None),
        ("const C: u8 = 1u7;", None),
    ],
)
def test_a_malformed_item_is_one_error(text, code):
    assert [diagnostic.code for diagnostic in check(text)[1]] == [code]


@pytest.fixture
def deep_stack():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(50_000)
    yield
    sys.setrecursionlimit(limit)


@pytest.mark.parametrize(
    ("before", "after"), [("(", ")"), ("{", "}"), ("-", ""), ("", "+a"), ("", ".b()"), ("|| ", "")]
)
def test_nesting_is_bounded(deep_stack, before, after):
    def nested(levels):
        return check(f"const C: T = {before * levels}a{after * levels};")[1]

    assert not nested(NESTING_LIMIT - 1)
    (diagnostic,) = nested(NESTING_LIMIT + 1)
    assert "nested" in diagnostic.message


def test_a_fragment_can_end_inside_a_token():
    p = cursor("Vec<u8>>::new")
    match, trees, position = parser.parse_fragment(p.cx, Fragment.TY, p.trees, 0, p.span)
    assert print_trees([match]) == "Vec<u8>"
    assert print_trees(trees[position:]) == ">::new"


def test_a_fragment_keeps_its_precedence():
    p = cursor("a + b * c")
    trees = [Group(Fragment.EXPR, p.span, p.trees[:3]), *p.trees[3:]]
    assert print_expr(parser.parse_expr(parser.Parser(p.cx, trees, p.span))) == "(a + b) * c"


def test_a_library_body_is_parsed_on_demand():
    cx = parser.ParseContext(DiagnosticSink(), 2024, library=True)
    (fn,) = parser.parse_file(cx, SourceFile("t.rs", "", "/// a\n/// b\nfn f() { g(); 1 }")).items
    assert fn.attrs == []
    assert len(parser.parse_lazy_block(cx, fn.body).stmts) == 2
