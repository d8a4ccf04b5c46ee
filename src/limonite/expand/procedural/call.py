"""Running one procedural macro, and answering what it asks on the way.

Invariant: whatever the macro does, the compiler gets tokens or an `ExpansionError`.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, FatalError, Level, Remark
from limonite.base.hygiene import apply_mark
from limonite.base.ids import CrateId, crate_name
from limonite.base.source import SourceFile, as_unicode
from limonite.base.span import ROOT, Expansion, Span, Transparency
from limonite.expand import errors
from limonite.expand.context import ExpandContext, ExpansionError
from limonite.expand.files import Inputs
from limonite.expand.macros import Macro, macro_programs
from limonite.expand.procedural import wire
from limonite.expand.procedural.process import Conversation, MacroDied, MacroProcess
from limonite.query import Db
from limonite.syntax.lexer import tokenize
from limonite.syntax.spacing import spacing_after, spacing_within
from limonite.syntax.token_text import stringify
from limonite.syntax.tokens import LITERAL, Group, Token, TokenTree

Trees = list[TokenTree]


class _Refusal(Exception):
    """The macro asked for something that there is not."""


def _processes(db: Db) -> dict[CrateId, MacroProcess]:
    return {}


def _loose_contents(db: Db) -> dict[Group, Trees]:
    """For `db.state`: what each group held before `_dissolved` changed it."""
    return {}


def run(
    cx: ExpandContext, macro: Macro, expansion: Expansion, args: Group | None, item: Trees | None
) -> Group:
    """The macro's output, in a group with the span of its call. A derive has no `args`."""
    call = _Call(cx, expansion)
    request = [str(macro.procedure), *map(call.handles.number, call.sites)]
    if args is not None:
        wire.encode(call.handles.contents.get(args, args.trees), call.handles, request)
    if item is not None:
        call.handles.contents = {}  # an item has been through the parser
        wire.encode(item, call.handles, request)
    try:
        process = _process_of(cx.db, macro, expansion.call_site)
        process.begin_call(expansion.call_site)
        subject, *fields = process.exchange(request)
        while subject not in ("done", "panic"):
            subject, *fields = process.exchange(call.answer(subject, fields))
    except MacroDied as death:
        del cx.db.state(_processes)[macro.def_id.crate]
        raise ExpansionError(errors.macro_died(expansion, str(death))) from None
    if subject == "panic":
        raise ExpansionError(errors.macro_panicked(expansion, fields[0]))
    output = Group("{", expansion.call_site, wire.decode(iter(fields), call.handles))
    return _dissolved(output, cx.db.state(_loose_contents))


def _dissolved(group: Group, earlier: dict[Group, Trees]) -> Group:
    """As in rustc, the invisible groups that a procedural macro makes are seen only by another."""
    trees = [_dissolved(each, earlier) if type(each) is Group else each for each in group.trees]
    plain: Trees = []
    for tree in trees:
        plain += tree.trees if type(tree) is Group and tree.text == wire.LOOSE else [tree]
    if plain == group.trees:
        return group
    made = replace(group, trees=plain)
    earlier[made] = trees
    return made


def calls_made(db: Db) -> dict[CrateId, list[tuple[Span, Conversation]]]:
    """All that has passed between the compiler and each crate's macros."""
    return {crate: each.calls for crate, each in db.state(_processes).items()}


def would_repeat(db: Db, crate: CrateId, others: list[Conversation]) -> bool:
    """Whether its macros answer `others` as they once did, and then this compilation's calls again.

    They may read anything, unseen, and may remember their calls. So each of the two sets of calls
    is tried after the other. This ends the crate's program.
    """
    process = db.state(_processes).pop(crate, None)
    process = process or MacroProcess(crate_name(crate), db.state(macro_programs)[crate])
    calls = [*others, *[conversation for _, conversation in process.calls]]
    try:
        return all(
            process.exchange_bytes(sent) == answer for call in calls for sent, answer in call
        )
    except MacroDied:
        return False
    finally:
        process.kill()  # it may be waiting for an answer


def _process_of(db: Db, macro: Macro, span: Span) -> MacroProcess:
    crate, running = macro.def_id.crate, db.state(_processes)
    if crate not in running:
        program = db.state(macro_programs).get(crate)
        if not program:
            raise ExpansionError(errors.macro_not_built(span, crate_name(crate)))
        running[crate] = MacroProcess(crate_name(crate), program)
    return running[crate]


class _Call:
    def __init__(self, cx: ExpandContext, expansion: Expansion) -> None:
        self.cx = cx
        self.edition = expansion.edition
        self.handles = wire.Handles(cx.db.state(_loose_contents))
        # `Span::def_site()`, `call_site()` and `mixed_site()`.
        self.sites = [
            expansion.call_site.with_ctxt(apply_mark(cx.db.shared, ROOT, expansion, transparency))
            for transparency in (
                Transparency.OPAQUE,
                Transparency.TRANSPARENT,
                Transparency.SEMI_OPAQUE,
            )
        ]

    def answer(self, subject: str, fields: list[str]) -> list[str]:
        try:
            if subject not in _SPAN_QUESTIONS:
                return ["ok", *_QUESTIONS[subject](self, fields)]
            found = _SPAN_QUESTIONS[subject](*map(self.handles.span, fields))
        except _Refusal as refusal:
            return ["no", str(refusal)]
        if found is None:
            return ["no", ""]
        if isinstance(found, Span):
            return ["ok", self.handles.number(found)]
        return ["ok", *map(str, found)]

    def lex(self, text: str) -> Trees:
        """The tokens of `text`, all at the macro's call."""
        sink = DiagnosticSink()
        try:
            trees = tokenize(SourceFile("<macro>", "", text), self.edition, sink)
        except FatalError:
            trees = []
        if sink.error_count:
            raise _Refusal(sink.diagnostics[0].message)
        return _placed_at(trees, self.sites[1])


def _placed_at(trees: Trees, span: Span) -> Trees:
    placed: Trees = []
    for tree in trees:
        if type(tree) is Group:
            inner = _placed_at(tree.trees, span)
            tree = replace(tree, trees=inner, inner_spacing=spacing_within(tree))
        placed.append(replace(tree, span=span, spacing=spacing_after(tree)))
    return placed


def _tokenize(call: _Call, fields: list[str]) -> list[str]:
    return wire.encode(call.lex(fields[0]), call.handles, [])


def _literal(call: _Call, fields: list[str]) -> list[str]:
    text = fields[0]
    trees = call.lex(text[1:] if text[:1] == "-" and text[1:2].isdigit() else text)
    if len(trees) != 1 or trees[0].kind != LITERAL or trees[0].text != text.removeprefix("-"):
        raise _Refusal("not a literal")
    return wire.encode([Token(LITERAL, text, trees[0].span)], call.handles, [])


def _identifier(call: _Call, fields: list[str]) -> list[str]:
    name = unicodedata.normalize("NFC", fields[0])
    if not name.isidentifier():
        raise _Refusal("not an identifier")
    return [name]


def _print(call: _Call, fields: list[str]) -> list[str]:
    return [stringify(wire.decode(iter(fields), call.handles))]


def _diagnostic(call: _Call, fields: list[str]) -> list[str]:
    (level, span, message), *children = zip(fields[::3], fields[1::3], fields[2::3])
    at = call.handles.span
    remarks = [Remark(Level(level), text, at(span)) for level, span, text in children]
    call.cx.emit(Diagnostic(Level(level), None, at(span), message, remarks=remarks))
    return []


def _line(call: _Call, fields: list[str]) -> list[str]:
    return [str(call.cx.db.state(Inputs).read_position(call.handles.span(fields[0]))[0])]


def _column(call: _Call, fields: list[str]) -> list[str]:
    return [str(call.cx.db.state(Inputs).read_position(call.handles.span(fields[0]))[1])]


def _bytes(call: _Call, fields: list[str]) -> list[str]:
    span = call.handles.span(fields[0])
    call.cx.db.state(Inputs).has_read_offsets = True
    return [str(len(span.file.text[:end].encode())) for end in (span.lo, span.hi)]


def _track_variable(call: _Call, fields: list[str]) -> list[str]:
    call.cx.db.state(Inputs).read_variable(fields[0])
    return []


def _track_path(call: _Call, fields: list[str]) -> list[str]:
    call.cx.db.state(Inputs).other_files.setdefault(fields[0], b"")  # for `--emit=dep-info` only
    return []


_QUESTIONS: dict[str, Callable[[_Call, list[str]], list[str]]] = {
    "bytes": _bytes,
    "column": _column,
    "diagnostic": _diagnostic,
    "identifier": _identifier,
    "line": _line,
    "literal": _literal,
    "print": _print,
    "tokenize": _tokenize,
    "track_path": _track_path,
    "track_variable": _track_variable,
}

_SPAN_QUESTIONS: dict[str, Callable[..., Span | Sequence[object] | None]] = {
    "end": Span.end,
    "file": lambda span: (span.file.name,),
    "join": lambda span, other: span.to(other) if span.file is other.file else None,
    "local_file": lambda span: (as_unicode(span.file.written),) if span.file.path else None,
    "parent": lambda span: span.ctxt.expansion and span.ctxt.expansion.call_site,
    "resolved_at": lambda span, other: span.with_ctxt(other.ctxt),
    "source": Span.source_call_site,
    "source_text": lambda span: (span.snippet(),),
    "start": Span.start,
}
