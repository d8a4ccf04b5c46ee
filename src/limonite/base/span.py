"""Spans, and the hygiene data that they carry.

Invariant: there is one object per expansion and per syntax context in a compilation, so they are
compared with `is`. Their keys derive from definition paths, never from a process-wide counter.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.sharing import share
from limonite.base.source import NO_FILE, SourceFile


class Transparency(IntEnum):
    """Which names a macro's own tokens resolve at its definition rather than at its call."""

    TRANSPARENT = 0  # none
    SEMI_OPAQUE = 1  # locals, labels and `$crate`, as in `macro_rules!`
    OPAQUE = 2  # all, as in `macro`


class ExpansionKind(StrEnum):
    BANG = "bang"
    ATTRIBUTE = "attribute"
    DERIVE = "derive"
    DESUGARING = "desugaring"


class Expansion(Struct, frozen=True, eq=False):
    """One use of a macro, or one desugaring."""

    key: int  # `hash((stable_hash(owner.key), index))`: the same in every process
    kind: ExpansionKind
    name: str  # the macro's name, or the construct that was desugared
    call_site: Span
    def_site: Span
    edition: int
    macro: DefId | None = None
    module: DefId | None = None  # where the macro is defined; its crate is what `$crate` names
    allow_internal_unstable: tuple[str, ...] = ()
    allow_internal_unsafe: bool = False
    local_inner_macros: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        fields = [getattr(self, name) for name in self.__struct_fields__]
        return share, (("expansion", self.key), Expansion, *fields)


class SyntaxContext:
    """A chain of marks, each an expansion and a transparency. Extend one with `apply_mark`."""

    __slots__ = ("expansion", "key", "opaque", "parent", "semi_opaque", "transparency")

    def __init__(
        self,
        key: int,
        parent: SyntaxContext | None,
        expansion: Expansion | None,
        transparency: Transparency,
        opaque: SyntaxContext | None,
        semi_opaque: SyntaxContext | None,
    ) -> None:
        self.key = key
        self.parent: SyntaxContext = parent or self
        self.expansion = expansion  # None only for `ROOT`
        self.transparency = transparency
        # The chain with only its opaque marks: what item names are compared by.
        self.opaque: SyntaxContext = opaque or self
        # The chain without its transparent marks: what locals and labels are compared by.
        self.semi_opaque: SyntaxContext = semi_opaque or self

    def marks(self) -> list[tuple[Expansion, Transparency]]:
        """Oldest first."""
        marks = []
        context = self
        while context.expansion is not None:
            marks.append((context.expansion, context.transparency))
            context = context.parent
        return marks[::-1]

    def __reduce__(self) -> str | tuple[object, ...]:
        if self is ROOT:
            return "ROOT"
        opaque = None if self.opaque is self else self.opaque
        semi_opaque = None if self.semi_opaque is self else self.semi_opaque
        fields = (self.key, self.parent, self.expansion, self.transparency, opaque, semi_opaque)
        return share, (self.key, SyntaxContext, *fields)

    def __repr__(self) -> str:
        return "#" + ".".join([expansion.name for expansion, _ in self.marks()])


ROOT = SyntaxContext(0, None, None, Transparency.OPAQUE, None, None)


class Span(Struct, frozen=True, gc=False):
    """Characters `lo` to `hi` of a file."""

    file: SourceFile
    lo: int
    hi: int
    ctxt: SyntaxContext = ROOT

    def with_ctxt(self, ctxt: SyntaxContext) -> Span:
        return Span(self.file, self.lo, self.hi, ctxt)

    def to(self, end: Span) -> Span:
        """From here through `end`. Where a macro mixed two places, the macro's own part."""
        if self.ctxt is end.ctxt and self.file is end.file:
            if self.lo <= end.lo:
                return Span(self.file, self.lo, end.hi, self.ctxt)
            return self
        return end if self.ctxt is ROOT and end.ctxt is not ROOT else self

    def start(self) -> Span:
        return Span(self.file, self.lo, self.lo, self.ctxt)

    def end(self) -> Span:
        return Span(self.file, self.hi, self.hi, self.ctxt)

    def last_character(self) -> Span:
        return Span(self.file, max(self.lo, self.hi - 1), self.hi, self.ctxt)

    def edition(self, crate_edition: int) -> int:
        """The edition of the code's author; `crate_edition` is that of the crate being read."""
        expansion = self.ctxt.expansion
        return crate_edition if expansion is None else expansion.edition

    def is_desugaring(self, name: str) -> bool:
        expansion = self.ctxt.expansion
        if expansion is None:
            return False
        return expansion.kind is ExpansionKind.DESUGARING and expansion.name == name

    def source_call_site(self) -> Span:
        """The outermost macro call that led here, as `line!()` and panic locations report it."""
        span = self
        while (expansion := span.ctxt.expansion) is not None:
            if expansion.name == "include" and span.file is not expansion.call_site.file:
                break
            span = expansion.call_site
        return span

    def outermost(self) -> Span:
        """As `source_call_site`, but it goes on through `include!`."""
        span = self
        while span.ctxt.expansion is not None:
            span = span.ctxt.expansion.call_site
        return span

    def snippet(self) -> str:
        return self.file.text[self.lo : self.hi]

    def __repr__(self) -> str:
        line, column = self.file.position(self.lo)
        return f"{self.file.name}:{line}:{column}"


NO_SPAN = Span(NO_FILE, 0, 0)


class Ident(Struct, frozen=True, eq=False, gc=False):
    """A name as written, without `r#`. A lifetime's or label's name keeps its `'`."""

    name: str
    span: Span
