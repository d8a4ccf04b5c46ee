"""Lowering `format_args!` to the byte-code template that `core::fmt::Arguments` documents.

```text
{
    super let args = (&a, &b);
    super let args = [Argument::new_display(args.0), Argument::new_debug(args.1)];
    unsafe { Arguments::new(b"template", &args) }
}
```
Invariant: arguments are evaluated once, in the order written, whatever the placeholders' order.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.operators import Literal, LitKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir.lower import build, errors, exprs
from limonite.hir.lower.context import Context
from limonite.syntax import ast

Pieces = list[str | ast.FormatPlaceholder]
# An argument's index and the constructor that wraps it, to their place in the run-time array.
Slots = dict[tuple[int, str], int]

_CONSTRUCTORS = {
    "": "new_display",
    "?": "new_debug",
    "x": "new_lower_hex",
    "X": "new_upper_hex",
    "o": "new_octal",
    "b": "new_binary",
    "e": "new_lower_exp",
    "E": "new_upper_exp",
    "p": "new_pointer",
}
_ALIGNMENTS = {"<": 0, ">": 1, "^": 2, "": 3}
_DEFAULT_FLAGS = ord(" ") | _ALIGNMENTS[""] << 29
_PLACEHOLDER = 0xC0
_HAS_FLAGS, _HAS_WIDTH, _HAS_PRECISION, _HAS_INDEX = 1, 2, 4, 8
_INDIRECT_SHIFT = 3  # from `_HAS_WIDTH` or `_HAS_PRECISION` to the bit that makes it an index
_LONG_TEXT = 0x80
_U16_MAX = 0xFFFF


def lower_format_args(cx: Context, node: ast.FormatArgsExpr) -> hir.Expr:
    span = cx.desugared("format_args", node.span)
    pieces, args = _inline_literals(*_flatten(node))
    if not args:
        text = "".join([piece for piece in pieces if isinstance(piece, str)])
        # Inlining is an optimisation, so it must not make more programs valid as constants.
        constructor = "from_str_nonconst" if node.args else "from_str"
        literal = hir.Lit(cx.new_id(), span, Literal(LitKind.STR, text))
        return build.call_inherent(cx, "format_arguments", constructor, span, literal)
    if len(args) > _U16_MAX:
        cx.emit(errors.too_many_format_arguments(node.span))
        return hir.ErrorExpr(cx.new_id(), node.span)

    slots: Slots = {}
    template = hir.Lit(cx.new_id(), span, Literal(LitKind.BYTE_STR, _encode(pieces, slots)))
    spans = [_written(arg.span, node.span).with_ctxt(span.ctxt) for arg in args]
    borrows = [build.borrow(cx, at, exprs.lower_expr(cx, arg)) for arg, at in zip(args, spans)]
    values, array = build.binding(cx, "args", span), build.binding(cx, "args", span)
    wrapped = []
    for index, constructor in slots:
        at = spans[index]
        value = hir.Field(cx.new_id(), at, build.use(cx, values), Ident(str(index), at))
        wrapped.append(build.call_inherent(cx, "format_argument", constructor, at, value))
    stmts = [
        _super_let(cx, span, values, hir.Tuple(cx.new_id(), span, tuple(borrows))),
        _super_let(cx, span, array, hir.Array(cx.new_id(), span, tuple(wrapped))),
    ]
    borrowed = build.borrow(cx, span, build.use(cx, array))
    made = build.call_inherent(cx, "format_arguments", "new", span, template, borrowed)
    return build.block(cx, span, stmts, build.unsafe_block(cx, span, made))


def _written(argument: Span, call: Span) -> Span:
    """An argument that is itself a macro call has the span of that macro's text by now."""
    while (expansion := argument.ctxt.expansion) is not None:
        if expansion in [each for each, _ in call.ctxt.marks()]:
            break
        argument = expansion.call_site
    return argument


def _super_let(cx: Context, span: Span, variable: hir.Pat, value: hir.Expr) -> hir.Stmt:
    return hir.LetStmt(cx.new_id(), span, variable, None, value, is_super=True)


# Simplifying


def _peel(node: ast.Expr) -> ast.Expr:
    while True:
        if isinstance(node, ast.ParenExpr):
            node = node.inner
        elif isinstance(node, ast.BorrowExpr) and not node.raw:
            node = node.operand
        else:
            return node


def _arguments_of(piece: str | ast.FormatPlaceholder) -> list[int]:
    if isinstance(piece, str):
        return []
    counts = [
        (piece.width, piece.width_is_argument),
        (piece.precision, piece.precision_is_argument),
    ]
    return [piece.argument, *[count or 0 for count, is_argument in counts if is_argument]]


def _renumber(pieces: Pieces, new_index: dict[int, int]) -> Pieces:
    renumbered: Pieces = []
    for piece in pieces:
        if not isinstance(piece, str):
            piece = replace(piece, argument=new_index[piece.argument])
            if piece.width_is_argument:
                piece.width = new_index[piece.width or 0]
            if piece.precision_is_argument:
                piece.precision = new_index[piece.precision or 0]
        renumbered.append(piece)
    return renumbered


def _flatten(node: ast.FormatArgsExpr) -> tuple[Pieces, list[ast.Expr]]:
    """Splices in each argument that is itself a `format_args!` and is shown once."""
    uses = [index for piece in node.pieces for index in _arguments_of(piece)]
    shown = {
        piece.argument
        for piece in node.pieces
        if not isinstance(piece, str)
        and piece.trait in ("", "?")
        and len(_arguments_of(piece)) == 1
    }
    args: list[ast.Expr] = []
    new_index: dict[int, int] = {}
    spliced: dict[int, Pieces] = {}
    for index, arg in enumerate(node.args):
        inner = _peel(arg)
        new_index[index] = len(args)
        if isinstance(inner, ast.FormatArgsExpr) and index in shown and uses.count(index) == 1:
            inner_pieces, inner_args = _flatten(inner)
            shifted = {each: len(args) + each for each in range(len(inner_args))}
            spliced[index] = _renumber(inner_pieces, shifted)
            args += inner_args
        else:
            args.append(arg)
    if not spliced:
        return node.pieces, args
    pieces: Pieces = []
    for piece in node.pieces:
        if not isinstance(piece, str) and piece.argument in spliced:
            pieces += spliced[piece.argument]
        else:
            pieces += _renumber([piece], new_index)
    return pieces, args


def _inline_literals(written: Pieces, args: list[ast.Expr]) -> tuple[Pieces, list[ast.Expr]]:
    """Turns a plain `{}` of a string or integer literal into text, and joins adjacent text."""
    pieces: Pieces = []
    inlined = set()
    for piece in written:
        if not isinstance(piece, str) and not piece.trait and _flags(piece) == _DEFAULT_FLAGS:
            text = _literal_text(_peel(args[piece.argument]))
            if text is not None:
                inlined.add(piece.argument)
                piece = text
        if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    unused = inlined.difference(*[_arguments_of(piece) for piece in pieces])
    if not unused:
        return pieces, args
    kept = [index for index in range(len(args)) if index not in unused]
    new_index = {old: new for new, old in enumerate(kept)}
    return _renumber(pieces, new_index), [args[index] for index in kept]


def _literal_text(node: ast.Expr) -> str | None:
    if not isinstance(node, ast.LitExpr):
        return None
    literal = node.value
    if literal.kind is LitKind.STR:
        return str(literal.value)
    if literal.kind is LitKind.INT and isinstance(literal.value, int):
        # One that overflows its type stays, for the lint to find.
        suffix = (literal.suffix or "i32").replace("size", "64")
        if literal.value.bit_length() <= int(suffix[1:]) - (suffix[0] == "i"):
            return str(literal.value)
    return None


# Encoding


def _flags(placeholder: ast.FormatPlaceholder) -> int:
    """The `flags` field of `core::fmt::FormattingOptions`."""
    switches = (
        placeholder.sign == "+",
        placeholder.sign == "-",
        placeholder.alternate,
        placeholder.zero_pad,
        placeholder.debug_hex == "x",
        placeholder.debug_hex == "X",
        placeholder.width is not None,
        placeholder.precision is not None,
    )
    flags = ord(placeholder.fill or " ") | _ALIGNMENTS[placeholder.align] << 29
    return flags | sum([is_on << bit for bit, is_on in enumerate(switches, 21)])


def _encode(pieces: Pieces, slots: Slots) -> bytes:
    template = bytearray()
    next_slot = 0
    for piece in pieces:
        if isinstance(piece, str):
            template += _encode_text(piece.encode())
        else:
            slot = slots.setdefault((piece.argument, _CONSTRUCTORS[piece.trait]), len(slots))
            template += _encode_placeholder(piece, None if slot == next_slot else slot, slots)
            next_slot = slot + 1
    return bytes(template) + b"\0"


def _encode_text(text: bytes) -> bytes:
    encoded = b""
    while text:
        part = text[:_U16_MAX].decode(errors="ignore").encode()  # cut at a character's boundary
        if len(part) < _LONG_TEXT:
            encoded += bytes([len(part)]) + part
        else:
            encoded += bytes([_LONG_TEXT]) + len(part).to_bytes(2, "little") + part
        text = text[len(part) :]
    return encoded


def _encode_placeholder(piece: ast.FormatPlaceholder, slot: int | None, slots: Slots) -> bytes:
    """`slot` is None when it is the one after the previous placeholder's."""
    head, fields = _PLACEHOLDER, b""
    if (flags := _flags(piece)) != _DEFAULT_FLAGS:
        head |= _HAS_FLAGS
        fields += flags.to_bytes(4, "little")
    for present, count, is_argument in (
        (_HAS_WIDTH, piece.width or 0, piece.width_is_argument),
        (_HAS_PRECISION, piece.precision or 0, piece.precision_is_argument),
    ):
        if is_argument:
            head |= present << _INDIRECT_SHIFT
            count = slots.setdefault((count, "from_usize"), len(slots))
        if count or is_argument:
            head |= present
            fields += count.to_bytes(2, "little")
    if slot is not None:
        head |= _HAS_INDEX
        fields += slot.to_bytes(2, "little")
    return bytes([head]) + fields
