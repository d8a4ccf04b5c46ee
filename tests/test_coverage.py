"""The suite itself is complete: all that can be reported has a test, and every node has a rule."""

import inspect
import re
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest
from test_ui import SEPARATOR, SOURCES, read_marks

import limonite
from limonite.hir import nodes as hir
from limonite.lint import errors, passes, registry
from limonite.mir import nodes as mir
from limonite.syntax import ast
from limonite.thir import nodes as thir

COMPILER = "\n".join(
    path.read_text("utf-8") for path in Path(limonite.__file__).parent.rglob("*.py")
)
PROGRAMS = [program for source in SOURCES.values() for program in source.split(SEPARATOR)]
# What takes several files or crates to provoke is tested there, and named in a string.
SEVERAL_FILES = Path(__file__).with_name("test_several_files.py").read_text("utf-8")


def marked_in(program):
    return {mark.text for mark in read_marks(program)}


def expected_by_tests():
    return set(re.findall(r'"(\w+)"', SEVERAL_FILES)).union(*map(marked_in, PROGRAMS))


def test_every_error_code_has_a_test():
    codes = set(re.findall(r'"(E0\d{3})"', COMPILER))
    assert len(codes) > 300
    assert sorted(codes - expected_by_tests()) == []


def test_each_coded_diagnostic_is_made_in_an_errors_module():
    root = Path(limonite.__file__).parent
    others = [path for path in root.rglob("*.py") if path.name != "errors.py"]
    in_code = re.compile(r'^[^#\n]*"E0\d{3}"', re.MULTILINE)
    coded = [path for path in others if in_code.search(path.read_text("utf-8"))]
    assert coded == [root / "show" / "probes.py"]  # which only recognises two


def test_every_lint_has_a_test():
    raised = set(re.findall(r'(?:error|warning)\(\s*"(\w+)"', COMPILER)) & registry.DEFAULTS.keys()
    tested = expected_by_tests()
    for lint, code in errors.ERROR_CODES.items():
        if any(f"deny({lint})" in program and code in marked_in(program) for program in PROGRAMS):
            tested.add(lint)
    assert sorted((passes.CHECKED_LINTS | raised) - tested - {registry.WARNINGS}) == []


def test_every_lint_is_raised_or_has_a_reason_not_to_be():
    excused = {*passes.WITHOUT_OCCASION.split(), *passes.ALWAYS_ERRORS.split(), *registry.GATED}
    known = passes.CHECKED_LINTS | excused | {registry.WARNINGS}
    assert known == registry.DEFAULTS.keys()


def members(union, but=()):
    return set(get_args(union)) - set(but)


THIR_EXPRS = set(thir.Expr.__subclasses__())
NOT_IN_FINAL_MIR = (
    mir.FakeRead, mir.AscribeUserType, mir.Yield, mir.CoroutineDrop, mir.FalseEdge, mir.FalseUnwind,
)  # fmt: skip

# The tables or functions that dispatch, and the nodes that they must know between them.
DISPATCHERS = {
    "resolve.definitions:_DEFINERS": members(ast.Item, but=[ast.MacroItem]),
    "hir.lower.exprs:_rules": members(ast.Expr),
    "hir.lower.patterns:_RULES": members(ast.Pat),
    "hir.lower.types:_RULES": members(ast.Ty),
    # These four only define names.
    "hir.lower.items:_RULES": members(
        ast.Item, but=[ast.ExternCrate, ast.Use, ast.MacroDef, ast.MacroItem]
    ),
    "typeck.lower.types:_RULES typeck.lower.types:lower_type": members(hir.Ty),
    "typeck.body.expr:RULES": members(hir.Expr),
    "typeck.body.pattern:_RULES": members(hir.Pat),
    # A body with an error in it gets no THIR.
    "thir.build.exprs:_BUILDERS": members(hir.Expr, but=[hir.ErrorExpr]),
    "thir.build.patterns:_BUILDERS": members(hir.Pat, but=[hir.ErrorPat]),
    "thir.visit:_CHILD_FIELDS": THIR_EXPRS | set(thir.Pat.__subclasses__()),
    # A `let` is built only as a part of its condition.
    "mir.build.exprs:_BUILDERS mir.build.values:RVALUES": THIR_EXPRS - {thir.LetCondition},
    "mir.cfg:_SUCCESSORS": members(mir.Terminator),
    "mir.visit:uses": members(mir.Statement),
    "codegen.lower.statements:RULES": members(mir.Rvalue),
    "codegen.lower.statements:lower_statements": members(
        mir.Statement, but=[*NOT_IN_FINAL_MIR, mir.PlaceMention]
    ),
    "codegen.lower.terminators:TERMINATORS": members(mir.Terminator, but=NOT_IN_FINAL_MIR),
    "codegen.lower.casts:CASTS": set(mir.CastKind),
    "interp.translate.statements:rvalue": members(mir.Rvalue),
    "interp.translate.statements:translate": members(mir.Statement, but=NOT_IN_FINAL_MIR),
    "interp.translate.control:_Blocks": members(mir.Terminator, but=NOT_IN_FINAL_MIR),
    "show.hir_text:_RULES": members(hir.Expr | hir.Pat | hir.Ty),
}


def known_to(place):
    """A table's keys, or the classes that a function or a class names, as in `mir.Goto`."""
    module_name, _, name = place.partition(":")
    module = import_module(f"limonite.{module_name}")
    dispatcher = getattr(module, name)
    if isinstance(dispatcher, dict):
        return set(dispatcher)
    named = re.findall(r"\b(ast|hir|thir|mir)\.([A-Z]\w+)", inspect.getsource(dispatcher))
    return {getattr(getattr(module, nodes), node) for nodes, node in named}


@pytest.mark.parametrize("places", DISPATCHERS)
def test_every_node_has_a_rule(places):
    import_module("limonite.typeck.providers")  # its modules add their rules to one table
    nodes = DISPATCHERS[places]
    assert nodes
    assert nodes.difference(*map(known_to, places.split())) == set()
