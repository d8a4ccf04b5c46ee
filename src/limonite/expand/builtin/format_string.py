"""The grammar of format strings, which `format_args!` and `asm!` share.

    {argument:fill align sign # 0 width .precision trait}

Invariant: this knows nothing of the macro's arguments. A `{}` gets its number here; whether that
argument exists is for the caller to say.
"""

import re

from msgspec import Struct

from limonite.base.span import Span
from limonite.expand.builtin import errors
from limonite.expand.context import ExpansionError
from limonite.syntax import ast

_BRACES = re.compile(r"\{\{|\}\}|[{}]")
_NUMBER = re.compile(r"[0-9]+")
_SPACE = re.compile(r"\s*")
# In a string literal's source: an escaped line end, which is no character, or else one character.
_SOURCE_UNIT = re.compile(r"(\\\n[ \t\n\r]*)|\\u\{[^}]*\}|\\x..|\\.|.", re.DOTALL)
_LARGEST_NUMBER = 0xFFFF


class Reference(Struct, frozen=True):
    """An argument, by number or name."""

    target: int | str
    span: Span


class Field(Struct, eq=False):
    """One `{...}`. The arguments in `placeholder` are filled in from the references."""

    placeholder: ast.FormatPlaceholder
    argument: Reference
    width: Reference | None = None
    precision: Reference | None = None


class FormatString:
    """`literal` is the expression that `text` is the value of."""

    def __init__(self, text: str, literal: ast.Expr, first_implicit: int = 0) -> None:
        self.next_implicit = first_implicit  # the argument that the next `{}` takes
        self._text = text
        self._span = literal.span
        self._offsets = _source_offsets(text, literal)
        self._at = 0

    def pieces(self, is_asm: bool = False) -> list[str | Field]:
        """Raises `ExpansionError` at the first mistake."""
        pieces: list[str | Field] = []
        pending = ""
        while found := _BRACES.search(self._text, self._at):
            pending += self._text[self._at : found.start()]
            self._at = found.end()
            if found[0] == "}":
                raise self._error(found.start(), "this `}` closes nothing; `}}` writes one")
            if found[0] != "{":
                pending += found[0][0]
                continue
            if pending:
                pieces.append(pending)
                pending = ""
            pieces.append(self._field(found.start(), is_asm))
        pending += self._text[self._at :]
        return [*pieces, pending] if pending else pieces

    def _field(self, start: int, is_asm: bool) -> Field:
        self._skip_space()
        named = self._reference()
        field = Field(ast.FormatPlaceholder(self._span, 0), named or Reference(0, self._span))
        self._skip_space()
        takes_precision = False
        if self._eat(":"):
            if is_asm:
                field.placeholder.trait = self._word()
            else:
                takes_precision = self._options(field)
        self._skip_space()
        if not self._eat("}"):
            found = f"`{self._peek()}`" if self._peek() else "the end of the string"
            raise self._error(self._at, f"expected `}}`, found {found}; `{{{{` writes a `{{`")
        span = field.placeholder.span = self._span_of(start, self._at)
        if takes_precision:
            field.precision = self._implicit(span)
        if named is None:
            field.argument = self._implicit(span)
        return field

    def _options(self, field: Field) -> bool:
        """What follows the `:`. Returns whether the precision is `.*`."""
        options = field.placeholder
        if self._peek(1) in ("<", "^", ">"):
            options.fill = self._peek()
            self._at += 1
        options.align = self._eat("<^>")
        options.sign = self._eat("+-")
        options.alternate = bool(self._eat("#"))
        options.zero_pad = self._peek(1) != "$" and bool(self._eat("0"))
        options.width, field.width = self._count()
        takes_precision = False
        if self._eat("."):
            takes_precision = bool(self._eat("*"))
            if not takes_precision:
                options.precision, field.precision = self._count()
        if self._peek() in ("x", "X") and self._peek(1) == "?":
            options.debug_hex = self._eat("xX")
        options.trait = self._eat("?") or self._word()
        return takes_precision

    def _count(self) -> tuple[int | None, Reference | None]:
        """A number, or else `argument$`."""
        start = self._at
        reference = self._reference()
        if reference is None:
            return None, None
        if self._eat("$"):
            return None, reference
        if isinstance(reference.target, int):
            return reference.target, None
        self._at = start  # a trait's name
        return None, None

    def _reference(self) -> Reference | None:
        start = self._at
        if digits := _NUMBER.match(self._text, start):
            self._at = digits.end()
            if len(digits[0].lstrip("0")) > 5 or int(digits[0][-5:]) > _LARGEST_NUMBER:
                raise self._error(start, f"a number here can be {_LARGEST_NUMBER} at most")
            return Reference(int(digits[0][-5:]), self._span_of(start, self._at))
        name = self._word()
        if name == "_":
            raise self._error(start, "`_` cannot name an argument")
        return Reference(name, self._span_of(start, self._at)) if name else None

    def _implicit(self, span: Span) -> Reference:
        self.next_implicit += 1
        return Reference(self.next_implicit - 1, span)

    def _word(self) -> str:
        start = self._at
        if self._peek().isidentifier():
            while self._peek() and f"_{self._peek()}".isidentifier():
                self._at += 1
        return self._text[start : self._at]

    def _peek(self, ahead: int = 0) -> str:
        return self._text[self._at + ahead : self._at + ahead + 1]

    def _eat(self, characters: str) -> str:
        character = self._peek()
        if not character or character not in characters:
            return ""
        self._at += 1
        return character

    def _skip_space(self) -> None:
        space = _SPACE.match(self._text, self._at)
        assert space is not None
        self._at = space.end()

    def _span_of(self, start: int, end: int) -> Span:
        span, offsets = self._span, self._offsets
        if offsets is None:
            return span
        return Span(span.file, span.lo + offsets[start], span.lo + offsets[end], span.ctxt)

    def _error(self, at: int, problem: str) -> ExpansionError:
        span = self._span_of(at, min(at + 1, len(self._text)))
        return ExpansionError(errors.bad_format(span, problem))


def _source_offsets(text: str, literal: ast.Expr) -> range | list[int] | None:
    """Where each character of `text`, and its end, is written. None if a macro made the text."""
    written = literal.text if isinstance(literal, ast.LitExpr) else ""
    if len(written) != literal.span.hi - literal.span.lo or not written:
        return None
    start, end = written.index('"') + 1, written.rindex('"')
    if end - start == len(text):
        return range(start, end + 1)
    units = _SOURCE_UNIT.finditer(written, start, end)
    offsets = [unit.start() for unit in units if unit[1] is None]
    return [*offsets, end] if len(offsets) == len(text) else None
