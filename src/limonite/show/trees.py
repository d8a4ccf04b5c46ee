"""Any tree of the compiler's nodes, field by field.

Invariant: the names of nodes and fields are the compiler's own, and no promise.
"""

from __future__ import annotations

from enum import Enum
from typing import Any

from msgspec import Struct

from limonite.base.operators import Literal
from limonite.base.span import Ident, Span
from limonite.query import Db
from limonite.show.entries import Entry
from limonite.show.spelling import spell
from limonite.syntax.token_text import print_trees
from limonite.syntax.tokens import Group, Token
from limonite.ty.term import Term


def dump(db: Db, node: Struct, label: str = "") -> Entry:
    """Fields that are empty or false are left out."""
    entry = Entry("node", label + type(node).__name__, getattr(node, "span", None))
    for name in node.__struct_fields__:
        value = getattr(node, name)
        if _says_nothing(value):
            continue
        if (text := _scalar(db, value)) is not None:
            entry.text += f" {name}={text}"
        else:
            entry.children += _dump_all(db, value, f"{name}: ")
    return entry


def _says_nothing(value: Any) -> bool:
    if isinstance(value, Struct) and type(value).__name__ in ("Attrs", "Generics"):
        return all([_says_nothing(getattr(value, name)) for name in value.__struct_fields__])
    return isinstance(value, Span) or value is None or value is False or value in ("", (), [], {})


def _dump_all(db: Db, value: Any, label: str) -> list[Entry]:
    if (text := _scalar(db, value)) is not None:
        return [Entry("node", label + text)]
    if isinstance(value, Struct):
        return [dump(db, value, label)]
    parts = value.items() if isinstance(value, dict) else value
    return [entry for each in parts for entry in _dump_all(db, each, label)]


def _scalar(db: Db, value: Any) -> str | None:
    """None for what has nodes inside."""
    if isinstance(value, Ident):
        return value.name
    if isinstance(value, Literal):
        return repr(value.value) + value.suffix
    if isinstance(value, Token | Group):
        return " ".join(print_trees([value]).split())
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, Term):
        return spell(db, value)
    if isinstance(value, Span):
        return f"{value}"
    if isinstance(value, list | tuple | set | frozenset | dict):
        each = value.items() if isinstance(value, dict) else value
        parts = [_scalar(db, part) for part in each]
        texts = [text for text in parts if text is not None]
        if len(texts) < len(parts):
            return None
        return f"[{', '.join(sorted(texts) if isinstance(value, set | frozenset) else texts)}]"
    if isinstance(value, Struct):
        return None
    return repr(value) if isinstance(value, str) and not value.isidentifier() else str(value)
