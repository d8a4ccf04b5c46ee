"""The `main` that the compiler writes for a test program or a procedural macro crate.

Invariant: what is written here can name any function of the crate, however private, and the crate
cannot name it. Hygiene does both: each name acts as if a `macro` beside its function wrote it.
"""

from __future__ import annotations

from limonite.base.hygiene import ExpansionKeys, apply_mark, register
from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.span import ROOT, Expansion, ExpansionKind, Ident, Span, Transparency
from limonite.expand.api import Macro
from limonite.expand.builtin.attributes import TEST_MARK
from limonite.expand.files import Inputs
from limonite.expand.quote import Trees, ident_token, joined, quote
from limonite.resolve import errors
from limonite.resolve.collector import Collector
from limonite.resolve.definitions import has_attribute
from limonite.syntax import ast
from limonite.syntax.literals import string_token
from limonite.syntax.parser import ParseError, Parser, parse_items, parse_meta
from limonite.syntax.tokens import LITERAL, Token

_TEST_MAIN = "#[rustc_main] fn $main() { $crate::$runner(&[$tests]) }"
_TEST = """
&$crate::TestDescAndFn {
    desc: $crate::TestDesc {
        name: $crate::StaticTestName($name),
        ignore: $ignore,
        ignore_message: $ignore_message,
        source_file: $file,
        start_line: $line, start_col: $start, end_line: $line, end_col: $end,
        should_panic: $crate::ShouldPanic::$should_panic,
        compile_fail: false,
        no_run: false,
        test_type: $crate::TestType::Unknown,
    },
    testfn: $crate::StaticTestFn(|| $crate::assert_test_result($function())),
}
"""
_MACRO_MAIN = """
#[rustc_main]
fn $main() {
    static MACROS: &[$crate::ProcMacro] = &[$macros];
    $crate::serve(MACROS)
}
"""
_MACRO_KINDS = {
    "proc_macro": (ExpansionKind.BANG, "bang($name, $function)"),
    "proc_macro_attribute": (ExpansionKind.ATTRIBUTE, "attr($name, $function)"),
    "proc_macro_derive": (ExpansionKind.DERIVE, "custom_derive($name, &[], $function)"),
}


class _Writer:
    def __init__(self, collector: Collector, file: ast.File, runtime: str) -> None:
        """`runtime` is the library crate that `$crate` will name."""
        self.collector = collector
        self._keys = ExpansionKeys(collector.resolver.root, "harness")
        collector.dependencies[runtime] = None
        self._start = file.span.start()
        self.span = self._marked(self._start, crate_root(runtime), Transparency.SEMI_OPAQUE)

    def _marked(self, span: Span, home: DefId, transparency: Transparency) -> Span:
        shared = self.collector.resolver.db.shared
        features = ("test", "proc_macro_internals")
        kind, key = ExpansionKind.DESUGARING, self._keys.next()
        expansion = Expansion(key, kind, "harness", self._start, span, 2024, None, home, features)
        return span.with_ctxt(
            apply_mark(shared, span.ctxt, register(shared, expansion), transparency)
        )

    def name_of(self, function: ast.Fn) -> Token:
        home = self.collector.resolver.definitions[function].container
        span = self._marked(function.ident.span, home, Transparency.OPAQUE)
        return ident_token(Ident(function.ident.name, span))

    def text(self, value: str) -> Token:
        return string_token(value, self.span)

    def main(self, template: str, **holes: Token | Trees) -> list[ast.Item]:
        root = self.collector.resolver.root
        hidden = self._marked(self._start.with_ctxt(ROOT), root, Transparency.OPAQUE)
        trees = quote(self.span, template, main=ident_token(Ident("main", hidden)), **holes)
        return parse_items(
            Parser(self.collector.cx.parse, trees, self.span), ast.ItemContext.MODULE
        )

    def meta(self, function: ast.Fn, name: str) -> ast.MetaItem | None:
        for attribute in function.attrs:
            if attribute.name == name:
                try:
                    return parse_meta(self.collector.cx.parse, attribute)
                except ParseError as failure:
                    self.collector.cx.emit(failure.diagnostic)
        return None


def test_main(collector: Collector, file: ast.File) -> list[ast.Item]:
    """Tests inside a function cannot be named, and are left out as rustc leaves them."""
    writer = _Writer(collector, file, "test")
    tests = {}
    for function, definition in collector.resolver.definitions.items():
        if isinstance(function, ast.Fn) and has_attribute(function.attrs, TEST_MARK):
            if (names := _module_names(definition)) is not None:
                name = "::".join(names)
                tests[name] = _describe_test(writer, function, name)
    is_abort = collector.resolver.db.options.panic == "abort"
    runner = quote(writer.span, "test_main_static_abort" if is_abort else "test_main_static")
    listed = joined(writer.span, ",", [tests[name] for name in sorted(tests)])
    return writer.main(_TEST_MAIN, runner=runner, tests=listed)


def _module_names(function: DefId) -> list[str] | None:
    names = [function.name]
    module = function.container
    while module.parent is not None:
        if module.kind is not DefKind.MOD:
            return None
        names.append(module.name)
        module = module.parent
    return names[::-1]


def _describe_test(writer: _Writer, function: ast.Fn, name: str) -> Trees:
    span = writer.span
    place = function.ident.span
    line, column = writer.collector.cx.db.state(Inputs).read_position(place)
    ignore, should_panic = writer.meta(function, "ignore"), writer.meta(function, "should_panic")
    reason = None if ignore is None else _message(ignore)
    expected = None if should_panic is None else _message(should_panic)
    if expected is not None:
        panics = quote(span, "YesWithMessage($text)", text=writer.text(expected))
    else:
        panics = quote(span, "No" if should_panic is None else "Yes")
    option = "None" if reason is None else "Some($text)"
    return quote(
        span,
        _TEST,
        name=writer.text(name),
        ignore=quote(span, "false" if ignore is None else "true"),
        ignore_message=quote(
            span, "::core::option::Option::" + option, text=writer.text(reason or "")
        ),
        file=writer.text(place.file.name),
        line=Token(LITERAL, str(line), span),
        start=Token(LITERAL, str(column), span),
        end=Token(LITERAL, str(column + place.hi - place.lo), span),
        should_panic=panics,
        function=writer.name_of(function),
    )


def _message(meta: ast.MetaItem) -> str | None:
    """From `name = "text"` or `name(expected = "text")`."""
    value = meta.items[0].value if meta.items else meta.value
    return None if value is None else str(value.value)


def macro_host_main(collector: Collector, file: ast.File) -> list[ast.Item]:
    """Also defines the crate's macros, in `collector.procedural_macros`."""
    writer = _Writer(collector, file, "macro_host")
    entries = []
    for function in file.items:
        if not isinstance(function, ast.Fn):
            continue
        for attribute, (kind, template) in _MACRO_KINDS.items():
            meta = writer.meta(function, attribute)
            macro = None if meta is None else _define(collector, function, meta, kind)
            if macro is not None:
                holes = {"name": writer.text(macro.name), "function": writer.name_of(function)}
                entries.append(quote(writer.span, "$crate::ProcMacro::" + template, **holes))
    return writer.main(_MACRO_MAIN, macros=joined(writer.span, ",", entries))


def _define(
    collector: Collector, function: ast.Fn, meta: ast.MetaItem, kind: ExpansionKind
) -> Macro | None:
    resolver = collector.resolver
    if resolver.visibilities[resolver.definitions[function]] is not None:
        collector.cx.emit(errors.private_procedural_macro(function.sig.span, meta.name))
    name = function.ident.name
    helpers: tuple[str, ...] = ()
    if kind is ExpansionKind.DERIVE:
        if not meta.items or [each.name for each in meta.items[1:]] not in ([], ["attributes"]):
            collector.cx.emit(errors.malformed_derive_declaration(meta.span))
            return None
        name = meta.items[0].name
        helpers = tuple([helper.name for each in meta.items[1:] for helper in each.items or ()])
    macro = Macro(
        resolver.new_definition(resolver.root, DefKind.MACRO, name),
        resolver.root,
        function.sig.span,
        resolver.edition,
        Transparency.TRANSPARENT,
        kind,
        helper_attributes=helpers,
        procedure=len(collector.procedural_macros),
    )
    collector.procedural_macros.append(macro)
    return macro
