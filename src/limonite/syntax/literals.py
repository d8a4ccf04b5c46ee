"""What literal tokens and doc comments mean.

Invariant: a token keeps its text as written, and is decoded only when the parser or a macro needs
its value. The lexer has already found where it ends.
"""

import re

from limonite.base.operators import Literal, LitKind
from limonite.base.span import Span
from limonite.syntax.tokens import IDENT, JOINT, LITERAL, PUNCT, TOUCHING, Group, Token, TokenTree

INTEGER_SUFFIXES = frozenset(
    sign + width for sign in "iu" for width in ("8", "16", "32", "64", "128", "size")
)
FLOAT_SUFFIXES = frozenset({"f16", "f32", "f64", "f128"})

_NUMBER = re.compile(
    r"(?:0x(?P<hex>[0-9a-fA-F_]*)|0o(?P<octal>[0-9_]*)|0b(?P<binary>[0-9_]*)"
    r"|(?P<decimal>[0-9_]+)(?P<fraction>\.[0-9_]*)?(?P<exponent>[eE][+-]?[0-9_]*)?)(?P<suffix>.*)"
)
_BASES = {"hex": 16, "octal": 8, "binary": 2, "decimal": 10}
_QUOTED = re.compile(r"""([bc]?)(r?)(#*)(["'])(.*)\4\3(\w*)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:x.{0,2}|u\{[^}\\]*\}?|\n[ \t\n\r]*|.)", re.DOTALL)
_BYTE_ESCAPE = re.compile(r"\\x[0-9a-fA-F]{2}")
_UNICODE_ESCAPE = re.compile(r"\\u\{(?:[0-9a-fA-F]_*){1,6}\}")
_SIMPLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "\\": "\\", "'": "'", '"': '"'}
_ESCAPED = {ord(meaning): "\\" + letter for letter, meaning in _SIMPLE_ESCAPES.items()}

_ERROR = Literal(LitKind.ERROR, 0)
_decoded = {"true": Literal(LitKind.BOOL, True), "false": Literal(LitKind.BOOL, False)}


class LiteralError(Exception):
    """`is_lexical` is false for faults that count only in an expression, such as a bad suffix."""

    def __init__(
        self, message: str, offset: int = 0, is_empty: bool = False, is_lexical: bool = True
    ) -> None:
        self.message = message
        self.offset = offset  # of the fault within the token
        self.is_empty = is_empty  # a number without digits
        self.is_lexical = is_lexical


def decode(text: str) -> Literal:
    """The value of a `LITERAL` token, `true` or `false`. Its kind is `ERROR` if it is malformed."""
    literal = _decoded.get(text)
    if literal is None:
        try:
            literal = _decode(text)
        except LiteralError:
            return _ERROR
        if len(text) < 24:  # short literals repeat, and long ones would only fill the table
            _decoded[text] = literal
    return literal


def fault_of(text: str) -> LiteralError | None:
    """Why a `LITERAL` token has no value, if it has none."""
    if decode(text) is not _ERROR:
        return None
    try:
        _decode(text)
    except LiteralError as fault:
        return fault
    return None


def _decode(text: str) -> Literal:
    if len(text) < 20 and text.isascii() and text.isdigit():
        return Literal(LitKind.INT, int(text))
    number = _NUMBER.fullmatch(text)
    return _decode_quoted(text) if number is None else _decode_number(number)


def _decode_number(number: re.Match[str]) -> Literal:
    base_name = next(name for name in _BASES if number[name] is not None)
    base, digits, suffix = _BASES[base_name], number[base_name].replace("_", ""), number["suffix"]
    if not digits:
        raise LiteralError("this number has no digits", is_empty=True)
    if base < 10 and int(max(digits)) >= base:
        raise LiteralError(f"`{max(digits)}` is not a digit in base {base}")
    fraction, exponent = number["fraction"] or "", number["exponent"] or ""
    if exponent and not exponent.strip("eE+-_"):
        raise LiteralError("this exponent has no digits")
    if base != 10 and (suffix.startswith(".") or suffix in FLOAT_SUFFIXES):
        raise LiteralError(f"a float cannot be written in {base_name}", is_lexical="." in suffix)
    if fraction or exponent or suffix in FLOAT_SUFFIXES:
        if suffix and suffix not in FLOAT_SUFFIXES:
            raise LiteralError(f"`{suffix}` is not a suffix for a float", is_lexical=False)
        return Literal(LitKind.FLOAT, (digits + fraction + exponent).replace("_", ""), suffix)
    if suffix and suffix not in INTEGER_SUFFIXES:
        raise LiteralError(f"`{suffix}` is not a suffix for a number", is_lexical=False)
    digits = digits.lstrip("0") or "0"
    if len(digits) > 128 or (value := int(digits, base)) >> 128:
        raise LiteralError("this integer is too large for any type", is_lexical=False)
    return Literal(LitKind.INT, value, suffix)


def _decode_quoted(text: str) -> Literal:
    quoted = _QUOTED.fullmatch(text)
    assert quoted is not None, f"{text} is not a literal"
    prefix, raw, _, quote, body, suffix = quoted.groups()
    start = quoted.start(5)
    if "\r" in body:
        raise LiteralError("a carriage return must be written `\\r`", start + body.index("\r"))
    if prefix == "b" and not body.isascii():
        offset = next(index for index, char in enumerate(body) if not char.isascii())
        raise LiteralError("a byte literal holds only ASCII; use `\\x` escapes", start + offset)
    data = body.encode() if raw or "\\" not in body else _unescape(body, prefix, start)
    if quote == "'":
        literal = _character(body, data, prefix)
    elif prefix == "c":
        if 0 in data:
            raise LiteralError("a C string cannot hold a NUL character")
        literal = Literal(LitKind.C_STR, data + b"\0")
    else:
        literal = Literal(LitKind.BYTE_STR, data) if prefix else Literal(LitKind.STR, data.decode())
    if suffix:
        raise LiteralError(f"a {literal.kind} literal takes no suffix", is_lexical=suffix == "_")
    return literal


def _character(body: str, data: bytes, prefix: str) -> Literal:
    if body in ("\n", "\t", "'"):
        raise LiteralError(f"this character must be written `{body.translate(_ESCAPED)}`", 1)
    characters = data.decode("latin-1" if prefix else "utf-8")
    if len(characters) != 1:
        raise LiteralError("a character literal holds exactly one character")
    return Literal(LitKind.BYTE if prefix else LitKind.CHAR, ord(characters))


def _unescape(body: str, prefix: str, start: int) -> bytes:
    data = bytearray()
    done = 0
    for escape in _ESCAPE.finditer(body):
        data += body[done : escape.start()].encode()
        data += _escape_value(escape[0], prefix, start + escape.start())
        done = escape.end()
    return bytes(data) + body[done:].encode()


def _escape_value(escape: str, prefix: str, offset: int) -> bytes:
    letter = escape[1]
    if letter in _SIMPLE_ESCAPES:
        return _SIMPLE_ESCAPES[letter].encode()
    if letter == "\n":
        return b""
    if letter == "x":
        if not _BYTE_ESCAPE.fullmatch(escape):
            raise LiteralError("`\\x` takes two hexadecimal digits", offset)
        value = int(escape[2:], 16)
        if value > 0x7F and not prefix:
            raise LiteralError("in text, `\\x` goes up to `\\x7f`", offset)
        return bytes([value])
    if letter != "u":
        raise LiteralError(f"`{escape}` is not an escape", offset)
    if not _UNICODE_ESCAPE.fullmatch(escape):
        raise LiteralError("`\\u` takes one to six hexadecimal digits in braces", offset)
    if prefix == "b":
        raise LiteralError("a byte literal cannot hold a Unicode escape", offset)
    value = int(escape[3:-1].replace("_", ""), 16)
    if value > 0x10FFFF or 0xD800 <= value <= 0xDFFF:
        raise LiteralError(f"`{escape}` is not a Unicode scalar value", offset)
    return chr(value).encode()


def string_token(value: str, span: Span) -> Token:
    """A string literal that decodes to `value`."""
    return Token(LITERAL, f'"{value.translate(_ESCAPED)}"', span)


def is_inner_doc(comment: TokenTree) -> bool:
    return comment.text[2] == "!"


def doc_text(comment: TokenTree) -> str:
    return comment.text[3:] if comment.text[1] == "/" else comment.text[3:-2]


def doc_attribute(comment: TokenTree) -> list[TokenTree]:
    """A `DOC` token as a macro sees it: `#[doc = r"text"]` or `#![doc = r"text"]`."""
    span, text = comment.span, doc_text(comment)
    hashes = "#" * max([len(run) for run in re.findall('"#*', text)], default=0)
    value = Token(LITERAL, f'r{hashes}"{text}"{hashes}', span)
    body = Group("[", span, [Token(IDENT, "doc", span), Token(PUNCT, "=", span), value])
    if is_inner_doc(comment):
        return [Token(PUNCT, "#", span, JOINT), Token(PUNCT, "!", span, TOUCHING), body]
    return [Token(PUNCT, "#", span), body]
