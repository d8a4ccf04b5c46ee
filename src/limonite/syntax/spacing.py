"""What followed a token where it was written, as `stringify!` and procedural macros can tell.

Invariant: a token keeps its spacing wherever a macro passes it, but a macro's own tokens have none.
The lexer records nothing: the source is looked at only when someone asks.
"""

from limonite.base.span import ROOT, Span
from limonite.syntax.tokens import ALONE, AS_WRITTEN, JOINT, TOUCHING, Group, TokenTree

_PUNCTUATION = frozenset("=<>!~+-*/%^&|@.,;:#$?")


def spacing_after(tree: TokenTree) -> int:
    """Never `AS_WRITTEN`."""
    if tree.spacing != AS_WRITTEN:
        return tree.spacing
    span = tree.span
    if type(tree) is Group:
        # rustc parts a macro's own `]` from what follows, as old procedural macros expect.
        is_kept = _is_written(tree) and (span.ctxt is ROOT or tree.text != "[")
    else:
        is_kept = span.ctxt is ROOT and span.hi - span.lo == len(tree.text)
    return _spacing_at(span, span.hi) if is_kept else ALONE


def spacing_within(group: Group) -> int:
    """After the opening delimiter."""
    if group.inner_spacing != AS_WRITTEN:
        return group.inner_spacing
    return _spacing_at(group.span, group.span.lo + 1) if _is_written(group) else ALONE


def _is_written(group: Group) -> bool:
    return not group.is_invisible and group.span.file.text.startswith(group.text, group.span.lo)


def _spacing_at(span: Span, offset: int) -> int:
    following = span.file.text[offset : offset + 4]
    if following.startswith(("//", "/*")):
        is_doc = following[1:3] in ("//", "/!", "**", "*!")
        return TOUCHING if is_doc and following not in ("////", "/***", "/**/") else ALONE
    if not following or following[0].isspace():
        return ALONE
    return JOINT if following[0] in _PUNCTUATION else TOUCHING
