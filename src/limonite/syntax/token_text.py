"""Token trees as text.

Invariant: `stringify` gives what rustc gives, down to its spaces and the breaks in long lines,
since programs can see both. The breaks are chosen as in Oppen's "Prettyprinting" (1980).
"""

from collections.abc import Sequence

from msgspec import Struct

from limonite.syntax.spacing import spacing_after, spacing_within
from limonite.syntax.tokens import (
    CLOSERS,
    DOC,
    IDENT,
    JOINT,
    KEYWORDS,
    PUNCT,
    TOUCHING,
    VARIABLE,
    Group,
    TokenTree,
)

_MARGIN = 78
_NARROWEST_LINE = 60
_INDENT = 4
_NEVER_FITS = 1 << 40


class _Box(Struct):
    """If it does not fit its line, it breaks where it must, or with `breaks_all` everywhere."""

    indent: int = 0
    breaks_all: bool = False
    size: int = 0  # up to the first gap after its end


class _Gap(Struct):
    width: int = 1
    indent: int = 0
    size: int = 0  # up to the next gap that is not within a later box


_Piece = str | _Box | _Gap | None  # None ends a box


def stringify(trees: Sequence[TokenTree]) -> str:
    """For `stringify!`, and the `Display` of a procedural macro's stream."""
    return _lay_out(_pieces(trees, [], keeps_tokens=False), _MARGIN)


def print_trees(trees: Sequence[TokenTree]) -> str:
    """For people and for the lexer: no line is wrapped, and no two tokens run together."""
    return _lay_out(_pieces(trees, [], keeps_tokens=True), _NEVER_FITS - 1)


def _pieces(trees: Sequence[TokenTree], out: list[_Piece], keeps_tokens: bool) -> list[_Piece]:
    for index, tree in enumerate(trees):
        if index and _needs_space(trees[index - 1], tree, keeps_tokens):
            out.append(_Gap())
        if type(tree) is Group:
            _add_group(tree, out, keeps_tokens)
        else:
            out.append(tree.text)
            if tree.kind == DOC:
                out.append(_Gap(_NEVER_FITS))
    return out


def _add_group(group: Group, out: list[_Piece], keeps_tokens: bool) -> None:
    is_braced = group.text == "{"
    is_padded = is_braced and bool(group.trees) and spacing_within(group) not in (JOINT, TOUCHING)
    if is_braced:
        out.append(_Box(_INDENT, breaks_all=True))
    out.append("" if group.is_invisible else group.text)
    if is_padded:
        out.append(_Gap())
    out.append(_Box())
    _pieces(group.trees, out, keeps_tokens)
    out.append(None)
    if is_padded:
        out.append(_Gap(indent=-_INDENT))
    out.append(CLOSERS.get(group.text, ""))
    if is_braced:
        out.append(None)


def _needs_space(left: TokenTree, right: TokenTree, keeps_tokens: bool) -> bool:
    if spacing_after(left) in (JOINT, TOUCHING):
        if not keeps_tokens or left.span.hi == right.span.lo:
            return False
    if left.kind == DOC:
        return left.text[1] == "*"
    if left.text == "." and right.kind != PUNCT:
        return False
    if right.text in (",", ";", ".") and left.kind != PUNCT:
        return False
    if _is_plain_name(left) and right.text == "(":
        return left.text in KEYWORDS and left.text not in ("fn", "Self", "pub")
    if _is_plain_name(left) and right.text == "!":
        return left.text in KEYWORDS
    if left.text == "$" and left.kind == PUNCT:
        return not _is_plain_name(right)
    return (left.text, right.text) != ("#", "[")


def _is_plain_name(tree: TokenTree) -> bool:
    return tree.kind == IDENT and tree.spacing != VARIABLE


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def _measure(pieces: list[_Piece]) -> None:
    """Gives each box and gap its size."""
    total = 0
    unmeasured: list[_Box | _Gap | None] = []

    def measure_back() -> None:
        depth = 0
        while unmeasured and (depth or type(unmeasured[-1]) is not _Box):
            piece = unmeasured.pop()
            if piece is None:
                depth += 1
                continue
            piece.size += total
            if type(piece) is _Box:
                depth -= 1
            elif not depth:
                break

    for piece in pieces:
        if isinstance(piece, str):
            total += _width(piece)
            continue
        if type(piece) is _Gap:
            measure_back()
        unmeasured.append(piece)
        if piece is not None:
            piece.size = -total
            total += piece.width if type(piece) is _Gap else 0
    measure_back()


def _lay_out(pieces: list[_Piece], margin: int) -> str:
    _measure(pieces)
    text: list[str] = []
    room = margin
    spaces = 0  # written only once something follows them
    # Each open box, or None if it fits, with the indent of its lines.
    boxes: list[tuple[_Box | None, int]] = [(_Box(), 0)]
    for piece in pieces:
        box, indent = boxes[-1]
        if isinstance(piece, str):
            text.append(" " * spaces + piece)
            room, spaces = room - _width(piece), 0
        elif piece is None:
            boxes.pop()
        elif isinstance(piece, _Box):
            boxes.append((piece, indent + piece.indent) if piece.size > room else (None, indent))
        elif box is None or (not box.breaks_all and piece.size <= room):
            room, spaces = room - piece.width, spaces + piece.width
        else:
            text.append("\n")
            spaces = indent + piece.indent
            room = max(margin - spaces, _NARROWEST_LINE)
    return "".join(text)
