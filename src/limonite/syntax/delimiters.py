"""The one error for delimiters that do not balance.

Invariant: this runs only once the lexer has met a mistake, and then reads on to the end of the
file, since what follows tells whether an opener or a closer is the one that is missing.
"""

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.syntax.tokens import CLOSERS, Group, TokenTree

# A delimiter that is open: its text, its offset, and the trees that it will join.
Open = tuple[str, int, list[TokenTree]]

_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}


class Imbalance:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self.wrong_pairs: list[tuple[Span, Span]] = []

    def _at(self, offset: int) -> Span:
        return Span(self._file, offset, offset + 1)

    def wrong_closer(self, enclosing: list[Open], closer: str, offset: int) -> None:
        """Gives up the groups inside the one that `closer` fits, if it fits any."""
        self.wrong_pairs.append((self._at(enclosing[-1][1]), self._at(offset)))
        for depth in reversed(range(len(enclosing))):
            if CLOSERS[enclosing[depth][0]] == closer:
                del enclosing[depth + 1 :]
                return

    def extra_closer(self, offset: int, trees: list[TokenTree]) -> Diagnostic:
        """An earlier wrong `)` or `]` then most likely lacks its opener."""
        if any(closer.snippet() == "}" for _, closer in self.wrong_pairs):
            return self.first_wrong_pair()
        at = self._at(offset)
        diagnostic = error(None, at, f"this `{at.snippet()}` closes nothing", "one too many")
        for _, closer in self.wrong_pairs[:1]:
            return diagnostic.label(closer, f"this has no `{_OPENERS[closer.snippet()]}` before it")
        return self._with_indentation_hint(diagnostic, trees)

    def first_wrong_pair(self) -> Diagnostic:
        opener, closer = self.wrong_pairs[0]
        message = f"this `{closer.snippet()}` does not close the `{opener.snippet()}` that is open"
        return error(None, closer, message, "the wrong delimiter").label(opener, "opened here")

    def unclosed(self, innermost: Open, trees: list[TokenTree]) -> Diagnostic:
        opener, offset, _ = innermost
        end = self._at(len(self._file.text) - 1)
        diagnostic = error(None, end, f"the file ends inside an unclosed `{opener}`")
        if "\r" in self._file.text and "\n" not in self._file.text:
            diagnostic.note("a bare carriage return does not end a line, nor a `//` comment")
        return self._with_indentation_hint(diagnostic.label(self._at(offset), "opened here"), trees)

    def _with_indentation_hint(self, diagnostic: Diagnostic, trees: list[TokenTree]) -> Diagnostic:
        suspect = None
        while (inner := self._last_misaligned(trees)) is not None:
            suspect, trees = inner, inner.trees
        if suspect is not None:
            diagnostic.label(self._at(suspect.span.lo), "this may be where the mistake is...")
            closer = suspect.span.last_character()
            diagnostic.label(closer, "...as it pairs with this, which is indented differently")
        return diagnostic

    def _last_misaligned(self, trees: list[TokenTree]) -> Group | None:
        for tree in reversed(trees):
            if type(tree) is Group and tree.text == "{":
                if self._indentation(tree.span.lo) != self._indentation(tree.span.hi - 1):
                    return tree
        return None

    def _indentation(self, offset: int) -> int:
        line = self._file.line_text(self._file.position(offset)[0])
        return len(line) - len(line.lstrip())
