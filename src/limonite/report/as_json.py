"""A diagnostic in the JSON schema of rustc's `--error-format=json`.

Invariant: lines and columns count characters from 1; byte offsets are those of the file as saved,
with its byte-order mark and carriage returns, so that a tool can apply an edit to it.
"""

import json
from codecs import BOM_UTF8
from functools import cache
from itertools import accumulate
from pathlib import Path

from msgspec.structs import replace

from limonite.base.diagnostics import Diagnostic, Remark
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.report.origin import has_text, spelling
from limonite.report.style import View

_Record = dict[str, object]

# Whether a span is primary, its label, and the remark that may suggest a text in its place.
_Role = tuple[bool, str | None, Remark | None]
_CONTEXT: _Role = (False, None, None)


def render_json(diagnostic: Diagnostic, rendered: str, view: View) -> str:
    spans = [_span(diagnostic.span, (True, diagnostic.span_label or None, None), view)]
    spans += [
        _span(label.span, (False, label.text or None, None), view) for label in diagnostic.labels
    ]
    code = diagnostic.code
    record = {
        "$message_type": "diagnostic",
        "message": diagnostic.message,
        "code": None if code is None else {"code": code, "explanation": None},
        "level": diagnostic.level,
        "spans": [span for span in spans if span is not None],
        "children": [_child(remark, view) for remark in diagnostic.remarks],
        "rendered": rendered,
    }
    return json.dumps(record, separators=(",", ":")) + "\n"


def _child(remark: Remark, view: View) -> _Record:
    parts = [replace(remark, span=span, replacement=text) for span, text in remark.parts]
    spans = [_span(part.span, (True, None, part), view) for part in parts or [remark]]
    return {
        "message": remark.text,
        "code": None,
        "level": remark.level,
        "spans": [span for span in spans if span is not None],
        "children": [],
        "rendered": None,
    }


def _span(span: Span | None, role: _Role, view: View) -> _Record | None:
    while span is not None and not has_text(span):
        span = None if span.ctxt.expansion is None else span.ctxt.expansion.call_site
    if span is None:
        return None
    record = outermost = _position(span, role, view)
    while (expansion := span.ctxt.expansion) is not None:
        span, definition = expansion.call_site, expansion.def_site
        if has_text(span):
            call = _position(span, _CONTEXT, view)
            outermost["expansion"] = {
                "span": call,
                "macro_decl_name": spelling(expansion),
                "def_site_span": _position(definition, _CONTEXT, view)
                if has_text(definition)
                else None,
            }
            outermost = call
    return record


def _position(span: Span, role: _Role, view: View) -> _Record:
    is_primary, label, remark = role
    replacement = applicability = None
    if remark is not None and remark.replacement is not None and remark.span == span:
        replacement = remark.replacement
        # An edit inside a macro would change its other expansions too.
        is_certain = remark.is_certain and span.ctxt.expansion is None
        applicability = "MachineApplicable" if is_certain else "MaybeIncorrect"
    file = span.file
    first_line, first_column = file.position(span.lo)
    last_line, last_column = file.position(span.hi)
    lines = []
    for line in range(first_line, last_line + 1):
        text = file.line_text(line)
        start = first_column if line == first_line else 1
        end = last_column if line == last_line else len(text) + 1
        lines.append({"text": text, "highlight_start": start, "highlight_end": end})
    return {
        "file_name": view.name_of(file),
        "byte_start": _byte_offset(file, first_line, first_column),
        "byte_end": _byte_offset(file, last_line, last_column),
        "line_start": first_line,
        "line_end": last_line,
        "column_start": first_column,
        "column_end": last_column,
        "is_primary": is_primary,
        "text": lines,
        "label": label,
        "suggested_replacement": replacement,
        "suggestion_applicability": applicability,
        "expansion": None,
    }


def _byte_offset(file: SourceFile, line: int, column: int) -> int:
    return _saved_line_starts(file)[line - 1] + len(file.line_text(line)[: column - 1].encode())


@cache
def _saved_line_starts(file: SourceFile) -> list[int]:
    path = Path(file.path)
    saved = path.read_bytes() if path.is_file() else b""
    if saved.count(b"\n") + 1 != len(file.line_starts) or not saved:  # a pipe, or edited since
        saved = file.text.encode()
    first = len(BOM_UTF8) if saved.startswith(BOM_UTF8) else 0
    return [first, *accumulate([len(line) + 1 for line in saved.split(b"\n")])]
