"""Taking a snapshot of a crate that has just passed its checks.

Invariant: a function is listed only if nothing outside it can depend on its body, other than
through the uses that it vouches for.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId, DefId, DefKind
from limonite.base.source import SourceFile
from limonite.base.span import ROOT, Span
from limonite.crates.archive import encode_answers, loaded_crates, row_name
from limonite.driver.incremental.inputs import Reads, circumstances, saved_reads
from limonite.driver.incremental.snapshot import (
    Function,
    Outline,
    Snapshot,
    Source,
    place_name,
)
from limonite.driver.incremental.stamps import Stamps
from limonite.expand.builtin.attributes import TEST_MARK
from limonite.expand.files import Inputs
from limonite.expand.procedural.call import calls_made
from limonite.hir import queries as hir_queries
from limonite.lint import passes
from limonite.lint.attributes import contains
from limonite.lint.check import lints_looked_for
from limonite.lint.context import LintContext
from limonite.lint.sink import EXPECTATIONS, LintSink
from limonite.query import Layer
from limonite.query.engine import has_answer
from limonite.query.store import encode
from limonite.resolve.alone import SurroundingsWriter, saved_module
from limonite.resolve.api import Namespace, Resolver
from limonite.resolve.definitions import has_attribute
from limonite.resolve.macros import macro_definition
from limonite.resolve.scopes import Scope
from limonite.syntax import ast
from limonite.typeck.privacy.reach import crate_reach

_HOLDERS = (DefKind.MOD, DefKind.IMPL, DefKind.TRAIT)
# No code outside a body can see one of these that the body defines.
_PRIVATE_TO_BODIES = (
    ast.Const, ast.Enum, ast.FieldDef, ast.Fn, ast.MacroDef, ast.Static, ast.Struct, ast.Trait,
    ast.TypeAlias, ast.Union, ast.Use, ast.Variant,
)  # fmt: skip


def stays_in_body(node: object) -> bool:
    """For what a body defines. The items in `CrateSummary` do not, whatever their kind."""
    return isinstance(node, _PRIVATE_TO_BODIES) and not has_attribute(node.attrs, "macro_export")


def take_snapshot(
    cx: LintContext, sink: LintSink, stamps: Stamps, externs: dict[str, CrateId]
) -> Snapshot | None:
    """None if the crate cannot be patched."""
    db, resolver = cx.db, cx.resolver
    inputs, lints = db.state(Inputs), lints_looked_for(db)
    if inputs.has_read_offsets or not set(lints.split()).isdisjoint(passes.NEVER_IN_PARTS.split()):
        return None
    if _imports_builtin_attribute(resolver):
        return None
    journal = {
        stage: said
        for stage, said in sink.journal.items()
        if said and stage not in (*passes.BY_TEXT, EXPECTATIONS)
    }
    nodes = _separable(cx, stamps, [each for said in journal.values() for each in said])
    functions = _by_file(resolver, nodes)
    outline = Outline(functions)
    numbers = {file: number for number, file in enumerate(inputs.sources)}
    writer, places = SurroundingsWriter(resolver), {}
    for node in nodes:
        place = writer.place_of(resolver.function_scopes[node])
        places[resolver.definitions[node].key] = encode((place, [p.pat for p in node.sig.params]))
    return Snapshot(
        circumstances=circumstances(sink.levels),
        reads=saved_reads(Reads(inputs.sources, inputs.other_files, inputs.variables)),
        sources=[_source(cx, file, functions.get(file, [])) for file in inputs.sources],
        externs=externs,
        dependencies={crate: each.digest for crate, each in db.state(loaded_crates).items()},
        macro_calls={
            crate: [(_key(outline.body_at(site)), conversation) for site, conversation in calls]
            for crate, calls in calls_made(db).items()
        },
        lints=lints,
        uses=_share_out_uses(cx, outline, numbers),
        stamps=stamps.table,
        answers=_answers(resolver),
        modules={each.def_id.key: encode(saved_module(each)) for each in resolver.modules},
        places=places,
        surroundings=encode(writer.surroundings),
        reach=encode(crate_reach(db)) if has_answer(db, crate_reach) else b"",
        levels=_levels(cx, outline),
        journal=encode(
            {
                stage: [(_key(outline.holder(each)), each) for each in said]
                for stage, said in journal.items()
            }
        ),
    )


def _imports_builtin_attribute(resolver: Resolver) -> bool:
    """Such an import is used by attributes that are never looked up."""
    macros = [each.bindings[Namespace.MACRO] for each in resolver.imports if each.bindings]
    return any([each is not None and not isinstance(each.res, DefId) for each in macros])


# Which functions


def _separable(cx: LintContext, stamps: Stamps, said: list[Diagnostic]) -> list[ast.Fn]:
    db, resolver = cx.db, cx.resolver
    inputs = db.state(Inputs)
    nodes = [
        node
        for node, scope in resolver.function_scopes.items()
        if _is_written(node, scope)
        and node.span.file not in inputs.repeated
        and _is_plain(stamps, resolver.definitions[node])
    ]
    outline = Outline(_by_file(resolver, nodes))
    tied = {_key(outline.around(call)) for call in inputs.inclusions}
    tied.update([_key(each) for diagnostic in said for each in _tied_by(diagnostic, outline)])
    tied.update([_key(each) for each in _with_warning_in_signature(cx, said, outline)])
    summary = hir_queries.crate_summary(db, db.local_crate)
    marked = {each for group in summary.marked.values() for each in group}
    marked.update(summary.lang_items.values())
    for node, definition in resolver.definitions.items():
        if (owner := outline.owner_around(definition)) is not None:
            assert isinstance(node, ast.ItemBase | ast.Variant | ast.FieldDef)
            is_in_body = _key(outline.body_at(node.span)) == owner.key
            if definition in marked or not is_in_body or not stays_in_body(node):
                tied.add(owner.key)
    return [node for node in nodes if resolver.definitions[node].key not in tied]


def _is_written(node: ast.Fn, scope: Scope) -> bool:
    """Whether its body's text is all that makes its body. `#[test]` leaves that alone."""
    origin = scope.origin
    if origin is not None and not (origin.depth == 1 and has_attribute(node.attrs, TEST_MARK)):
        return False
    is_as_written = node.body is not None and node.body.span.ctxt is ROOT is node.span.ctxt
    return is_as_written and not any([each.inner or each.name == "naked" for each in node.attrs])


def _is_plain(stamps: Stamps, function: DefId) -> bool:
    """Whether it is outside every body, and its callers cannot see into its own."""
    holder = function.parent
    while holder is not None and holder.kind in _HOLDERS:
        holder = holder.parent
    return holder is None and not stamps.is_open(function)


def _tied_by(diagnostic: Diagnostic, outline: Outline) -> list[Function | None]:
    """The functions whose bodies it may depend on, though it does not go when they are redone."""
    spans = [label.span for label in diagnostic.labels]
    spans += [remark.span for remark in diagnostic.remarks if remark.span]
    spans += [span for remark in diagnostic.remarks for span, _ in remark.parts]
    spans += [diagnostic.span] if diagnostic.span else []
    touched = [outline.body_at(each) for span in spans for each in (span, span.end())]
    if diagnostic.span is not None and diagnostic.code != "dead_code":
        touched.append(outline.around(diagnostic.span))
    holder = outline.holder(diagnostic)
    return [each for each in touched if each is not holder]


def _with_warning_in_signature(
    cx: LintContext, said: list[Diagnostic], outline: Outline
) -> list[Function | None]:
    """In a constant there, as in `[u8; { let idle = 1; 2 }]`, which is not redone with the body."""
    constants = [each.span for each in cx.all_items if each.def_id.kind is DefKind.ANON_CONST]
    spans = [each.span for each in said if each.span and each.code in passes.ABOUT_BODIES]
    return [
        outline.around(span)
        for span in spans
        if outline.body_at(span) is None and any([contains(each, span) for each in constants])
    ]


def _by_file(resolver: Resolver, nodes: list[ast.Fn]) -> dict[SourceFile, list[Function]]:
    functions: dict[SourceFile, list[Function]] = {}
    for node in sorted(nodes, key=lambda node: node.span.lo):
        assert node.body is not None
        body, key = node.body.span, resolver.definitions[node].key
        functions.setdefault(body.file, []).append(Function(key, node.span.lo, body.lo, body.hi))
    return functions


def _key(function: Function | None) -> str:
    return "" if function is None else function.key


# What is kept


def _source(cx: LintContext, file: SourceFile, functions: list[Function]) -> Source:
    for function in functions:
        function.is_scanned = function.def_id in cx.scanned
    positions = {each.lo for each in cx.db.state(Inputs).positions if each.file is file}
    return Source(file.text, functions, sorted(positions), file in cx.files)


def _share_out_uses(cx: LintContext, outline: Outline, numbers: dict[SourceFile, int]) -> set[str]:
    """Gives them all. One body vouches for each that occurs nowhere but in bodies."""

    def name(span: Span) -> str | None:
        return place_name(numbers[span.file], span.lo, span) if span.file in numbers else None

    vouchers: dict[str, Function | None] = {}
    for user, used in outline.named_uses([*cx.resolver.crate_uses, *cx.uses], name):
        if user is None or used not in vouchers:
            vouchers[used] = user
    for used, user in vouchers.items():
        if user is not None:
            user.vouches_for.append(used)
    return set(vouchers)


def _answers(resolver: Resolver) -> dict[bytes, bytes]:
    """A program needs few of the later layers' answers, and they are quick to work out again."""
    db = resolver.db
    rows = dict(encode_answers(db, tuple(Layer) if db.options.makes_crate_file else (Layer.NAMES,)))
    for definition, macro in resolver.macros.items():
        if (row := row_name(macro_definition.__name__, definition.key)) not in rows:
            rows[row] = encode(macro)
    return rows


def _levels(cx: LintContext, outline: Outline) -> bytes:
    levels = cx.levels

    def holder(span: Span | None) -> str:
        return "" if span is None else _key(outline.body_at(span))

    extents = [(holder(span), (span, scope)) for span, scope in levels.extents]
    expectations = [(holder(each.span), each) for each in levels.expectations]
    return encode((levels.crate, levels.raised, extents, expectations))
