"""The one error for delimiters that do not balance, and a guess at how they were meant to.

Invariant: this runs only once the lexer has met a mistake, and then reads on to the end of the
file, since what follows tells whether an opener or a closer is the one that is missing.
"""

from limonite.base.diagnostics import Diagnostic, FatalError, error
from limonite.base.limits import NESTING_LIMIT
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.syntax.tokens import CLOSERS, Group, TokenTree

# A delimiter that is open: its text, its offset, and the trees that it will join.
Open = tuple[str, int, list[TokenTree]]

_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}


class UnbalancedError(FatalError):
    """`paired_by_layout` can still make trees of the file."""


def paired_by_layout(file: SourceFile, tokens: list[TokenTree]) -> list[TokenTree]:
    """Groups flat tokens. A line ends each group that was opened on a line indented as far."""
    trees: list[TokenTree] = []
    enclosing: list[Open] = []
    end = 0

    def close() -> list[TokenTree]:
        opener, opened, outer = enclosing.pop()
        outer.append(Group(opener, Span(file, opened, end), trees))
        return outer

    for token in tokens:
        opener = _OPENERS.get(token.text)
        if "\n" in file.text[end : token.span.lo]:
            indentation = _indentation(file, token.span.lo)
            while enclosing:
                inset = indentation - _indentation(file, enclosing[-1][1])
                if inset > 0 or (inset == 0 and enclosing[-1][0] == opener):
                    break
                trees = close()
        if token.text in CLOSERS and len(enclosing) < NESTING_LIMIT:
            enclosing.append((token.text, token.span.lo, trees))
            trees = []
        elif opener is None:
            trees.append(token)
        elif any(each[0] == opener for each in enclosing):
            while enclosing[-1][0] != opener:
                trees = close()
            end = token.span.hi
            trees = close()
        end = token.span.hi
    while enclosing:
        trees = close()
    return trees


def _indentation(file: SourceFile, offset: int) -> int:
    line = file.line_text(file.position(offset)[0])
    return len(line) - len(line.lstrip())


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
                span = tree.span
                if _indentation(span.file, span.lo) != _indentation(span.file, span.hi - 1):
                    return tree
        return None
