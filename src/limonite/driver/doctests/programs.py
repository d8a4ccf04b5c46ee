"""Making a program of a documentation test, by rustdoc's rules.

Invariant: the test's code is on the lines that it has in its source file, so that messages and
panics point there.
"""

from __future__ import annotations

import os
import re

from msgspec import Struct

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.driver.doctests.collect import Doctest
from limonite.syntax import ast
from limonite.syntax.lexer import tokenize
from limonite.syntax.parser import (
    ParseContext,
    ParseError,
    Parser,
    parse_inner_attributes,
    parse_statements,
)

_MODULE_ATTRIBUTE = re.compile(r"#!\[\s*(allow|warn|deny|forbid|expect)\b")
# What would mean something else in a module, or would reach the other tests of one program.
_NEEDS_OWN_CRATE = re.compile(
    r"\b(crate|super)\s*::|no_mangle|export_name|link_section|global_allocator|macro_export"
    r"|module_path|type_name|CARGO_CRATE_NAME|\bmod\s+\w+\s*;|\bargs(_os)?\s*\(|current_exe"
)
_RELATIVE_INCLUDE = re.compile(r'(\binclude(?:_str|_bytes)?!\s*\(\s*")(?!/)')


class Program(Struct, frozen=True, eq=False):
    test: Doctest
    edition: str
    attributes: str  # of the crate
    crates: str  # its `extern crate` items
    body: str  # with `main`
    can_be_a_module: bool

    def text(self, with_crates: bool = True) -> str:
        crates = self.crates if with_crates else ""
        return "\n" * (self.test.line - 1) + f"{self.attributes} {crates} {self.body}\n"


class _Parts(Struct):
    rest: str
    attributes: list[str] = []
    crates: list[str] = []
    crate_names: list[str] = []
    has_main: bool = False
    is_parsed: bool = False

    def take(self, span: Span) -> str:
        """Leaves blanks, so the rest stays where it is."""
        text = self.rest[span.lo : span.hi]
        self.rest = self.rest[: span.lo] + re.sub(r"[^\n]", " ", text) + self.rest[span.hi :]
        return text + "\n" * ("//" in text)


def make_program(test: Doctest, crate: str | None, usual_edition: str) -> Program:
    """`crate` is the one that is documented, if tests can use it."""
    switches, edition = test.block.switches, test.block.edition or usual_edition
    folder = os.path.dirname(os.path.abspath(test.file)).replace("\\", "\\\\").replace('"', '\\"')
    code = _RELATIVE_INCLUDE.sub(lambda found: f"{found[1]}{folder}/", test.block.code)
    parts = _split(code, int(edition))
    attributes = [f"#![{each}]" for each in test.settings.attributes or ["allow(unused)"]]
    attributes += parts.attributes
    is_wanted = crate is not None and crate in code and crate not in (*parts.crate_names, "std")
    if is_wanted and test.settings.injects_crate:
        parts.crates.append(f"#[allow(unused_extern_crates)] extern crate r#{crate};")
    if parts.has_main or "test_harness" in switches:
        body = f"\n{parts.rest}"
    elif parts.rest.rstrip().endswith("(())"):  # it uses `?`
        inner = "fn _inner() -> ::core::result::Result<(), impl ::core::fmt::Debug>"
        inner = inner.replace("::core", "::std") if edition == "2015" else inner
        body = f"fn main() {{ {inner} {{\n{parts.rest}\n}} _inner().unwrap() }}"
    else:
        body = f"fn main() {{\n{parts.rest}\n}}"
    can_be_a_module = (
        parts.is_parsed
        and switches.isdisjoint(("compile_fail", "test_harness", "standalone_crate"))
        and all(map(_MODULE_ATTRIBUTE.match, attributes))
        and not _NEEDS_OWN_CRATE.search(code)
    )
    return Program(
        test, edition, " ".join(attributes), " ".join(parts.crates), body, can_be_a_module
    )


def _split(code: str, edition: int) -> _Parts:
    """Code that does not parse is left whole, for the compiler to judge."""
    parts, sink, file = _Parts(code), DiagnosticSink(), SourceFile("test", "", code)
    try:
        parser = Parser(
            ParseContext(sink, edition), tokenize(file, edition, sink), Span(file, 0, 0)
        )
        attributes = parse_inner_attributes(parser)
        statements = parse_statements(parser)
    except (FatalError, ParseError):
        return parts
    if sink.error_count:
        return parts
    parts.is_parsed = True
    parts.attributes = [parts.take(each.span) for each in attributes]
    has_only_items = True
    for statement in statements:
        item = statement.item if isinstance(statement, ast.ItemStmt) else None
        if isinstance(item, ast.ExternCrate):
            parts.crates += [parts.take(each.span) for each in (*item.attrs, item)]
            parts.crate_names.append(item.crate.name)
        elif isinstance(item, ast.Fn):
            parts.has_main |= item.ident.name == "main"
        elif isinstance(statement, ast.MacroStmt):
            parts.has_main |= bool(re.search(r"\bfn\s+main\b", statement.span.snippet()))
        elif item is None and not isinstance(statement, ast.EmptyStmt):
            has_only_items = False
    parts.has_main &= has_only_items
    return parts
