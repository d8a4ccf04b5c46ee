"""Where to show code that a macro wrote.

Invariant: a reader is shown their own source. A span inside another crate's macro moves out to the
call, and a span inside their own macro stays, with the call marked beside it.
"""

from limonite.base.ids import CrateId
from limonite.base.source import NO_FILE
from limonite.base.span import Expansion, ExpansionKind, Span


def visible_span(span: Span | None, local_crate: CrateId | None) -> Span | None:
    while span is not None and (expansion := span.ctxt.expansion) is not None:
        if expansion.kind is ExpansionKind.DESUGARING and expansion.call_site.file is span.file:
            span = span.with_ctxt(expansion.call_site.ctxt)  # the text is still its author's
            continue
        is_foreign = expansion.macro is not None and expansion.macro.crate != local_crate
        # `include!` and derives give their marks to text that is not the macro's own.
        is_macro_text = span.file is expansion.def_site.file
        if span.file is not NO_FILE and not (is_foreign and is_macro_text):
            break
        span = expansion.call_site
    return span if span is not None and has_text(span) else None


def has_text(span: Span) -> bool:
    if span.file is NO_FILE:
        return False
    try:
        return span.lo <= len(span.file.text)
    except (OSError, UnicodeDecodeError):  # a compiled crate's source need not be at hand
        return False


def macro_trail(span: Span) -> list[Expansion]:
    """The macro uses that produced `span`, innermost first."""
    trail = []
    while (expansion := span.ctxt.expansion) is not None:
        if expansion.kind is not ExpansionKind.DESUGARING:
            trail.append(expansion)
        span = expansion.call_site
    return trail


def spelling(expansion: Expansion) -> str:
    match expansion.kind:
        case ExpansionKind.BANG:
            return f"{expansion.name}!"
        case ExpansionKind.ATTRIBUTE:
            return f"#[{expansion.name}]"
        case ExpansionKind.DERIVE:
            return f"#[derive({expansion.name})]"
        case ExpansionKind.DESUGARING:
            return f"desugaring of {expansion.name}"
