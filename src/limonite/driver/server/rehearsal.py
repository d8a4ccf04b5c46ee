"""Compiling one small program in a server, before it forks any more workers.

The compiler makes many tables and patterns on first use, and Python adapts its bytecode to the
first values that it sees. Otherwise every worker would do both again.

Invariant: the program is fixed, and its compilation is thrown away. What is left behind is what any
two compilations in one process share, such as interned terms.
"""

import io

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.source import SourceFile
from limonite.codegen.api import lower_own_code
from limonite.codegen.llvm import download
from limonite.driver.job import Job
from limonite.driver.library.warm_up import debug_options
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.pipeline import check_crate
from limonite.driver.process import on_big_stack
from limonite.driver.session import open_session
from limonite.report.reporter import Reporter
from limonite.syntax.lexer import tokenize

_PROGRAM = """
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Point { x: i32, y: i32 }

#[derive(Clone, Debug, PartialEq)]
enum Shape { Dot(Point), Path { points: Vec<Point> } }

fn size(shape: &Shape) -> Option<i32> {
    match shape {
        Shape::Dot(Point { x, .. }) if *x > 0 => Some(*x),
        Shape::Path { points } => Some(points.iter().map(|point| point.y).max()? + 1),
        _ => None,
    }
}

fn main() {
    let mut shapes = vec![Shape::Path { points: Vec::new() }];
    for _ in 0..2 {
        shapes.push(Shape::Dot(Point::default()));
    }
    assert_eq!(size(&shapes[0]), None);
    println!("{shapes:?} {}", shapes.len());
}
"""


def rehearse() -> None:
    """The library has been prepared."""
    for edition in (2021, 2024):  # whose lexers differ
        tokenize(SourceFile("", "", ""), edition, DiagnosticSink())
    on_big_stack(_compile)


def _compile() -> None:
    options = debug_options("rehearsal")
    db = open_session(options, LevelledSink(Reporter(io.StringIO())))
    try:
        check_crate(
            db, Job(options=options, source=SourceFile("main.rs", "", _PROGRAM), outputs={})
        )
        unit = lower_own_code(db)
        if download.is_ready():  # LLVM has tables of its own
            unit.module.object_code()
    finally:
        db.close()
