"""Which values no pattern covers, and which patterns no value reaches, by Maranget's algorithm.

Invariant: a value that cannot exist needs no pattern, but only where the place is known to hold
valid data: behind a pointer or in a union, even an empty type must be covered. A pattern for such
a value is never called unreachable.
"""

from __future__ import annotations

from itertools import islice

from msgspec import Struct

from limonite.thir import nodes as thir
from limonite.thir import visit
from limonite.thir.constructors import Case, Column, Heads, Patterns, Splitter
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.ty.types import Ty

Witness = tuple[str, ...]  # one pattern for each column, as text

_WITNESS_LIMIT = 100


class Row(Struct, frozen=True, eq=False):
    patterns: Patterns
    guarded: bool = False
    # The arm's pattern and the alternatives taken within it, which a value that gets here reaches.
    # Empty if the row is here only to cover values, and is judged in another case.
    path: tuple[thir.Pat, ...] = ()


def takes_each_variant_once(splitter: Splitter, arms: tuple[thir.Arm, ...]) -> bool:
    """Whether the arms name whole variants, none twice, and a last one takes the rest if there are
    any. Most matches do, and then nothing is uncovered or unreachable."""
    if not arms or any([arm.guard is not None for arm in arms]):
        return False
    has_rest = _matches_all(arms[-1].pat)
    named: set[int] = set()
    ty: Ty | None = None
    for arm in arms[:-1] if has_rest else arms:
        pattern = arm.pat
        while type(pattern) is thir.DerefPat:
            pattern = pattern.subpattern
        if type(pattern) is not thir.FieldsPat or pattern.variant in named:
            return False
        if not all([_matches_all(field) for _, field in pattern.fields]):
            return False
        named.add(pattern.variant)
        ty = pattern.ty
    if type(ty) is not t.Adt or not (adt := adt_def(splitter.db, ty.def_id)).is_enum:
        return False
    return not adt.non_exhaustive and has_rest == (len(named) < len(adt.variants))


def _matches_all(pattern: thir.Pat) -> bool:
    is_variable = type(pattern) is thir.BindingPat and pattern.subpattern is None
    return is_variable or type(pattern) is thir.WildPat


def uncovered(splitter: Splitter, ty: Ty, valid: bool, patterns: list[thir.Pat]) -> list[str]:
    """Examples of what none of `patterns` matches."""
    if ty is t.NEVER or (type(ty) is t.Adt and not adt_def(splitter.db, ty.def_id).variants):
        valid = True  # `match *pointer {}` reads the place
    rows = [Row((pattern,)) for pattern in patterns]
    return [each[0] for each in _witnesses(splitter, rows, [Column(ty, valid)], True)]


def _witnesses(
    splitter: Splitter, rows: list[Row], columns: list[Column], top: bool
) -> list[Witness]:
    if not columns:
        return [] if rows else [()]
    if any([not any(row.patterns) for row in rows]):
        return []
    column, rest = columns[0], columns[1:]
    tails, named, wild = _split_off_heads(rows)
    split = splitter.split(column, named)
    missing = (case for case in split.unnamed if not (case.is_empty and column.valid))
    if (first := next(missing, None)) is not None:
        below = _witnesses(splitter, [tails[index] for index in wild], rest, False)
        if not below:
            return []
        shown = [first, *islice(missing, _WITNESS_LIMIT)]
        texts = [case.template.format(*"_" * len(case.fields)) for case in shown]
        if not named and not (top and type(column.ty) is t.Adt):
            texts = ["_"]
        return [(text, *each) for text in texts for each in below][:_WITNESS_LIMIT]
    found: list[Witness] = []
    for case in split.named:
        if len(found) < _WITNESS_LIMIT:
            count, inner = len(case.fields), _specialise(case, tails, wild, False)
            for each in _witnesses(splitter, inner, case.fields + rest, False):
                found.append((case.template.format(*each[:count]), *each[count:]))
    return found


def unreachable(splitter: Splitter, ty: Ty, arms: list[tuple[thir.Pat, bool]]) -> list[thir.Pat]:
    """The arms' patterns, or alternatives within them, that match nothing new. The flag of an arm
    says that it has a guard."""
    if len(arms) == 1 and thir.OrPat not in map(type, visit.descendants(arms[0][0])):
        return []  # nothing comes before it
    reached: set[thir.Pat] = set()
    rows = [Row((pattern,), guarded, (pattern,)) for pattern, guarded in arms]
    _mark_reached(splitter, rows, [Column(ty, False)], reached)
    found = [pattern for pattern, _ in arms if pattern not in reached]
    pending: list[thir.Node] = [pattern for pattern, _ in arms if pattern in reached]
    for node in pending:
        if type(node) is thir.OrPat:
            found += [each for each in node.alternatives if each not in reached]
            pending += [each for each in node.alternatives if each in reached]
        else:
            pending += visit.children(node)
    return found


def _mark_reached(
    splitter: Splitter, rows: list[Row], columns: list[Column], reached: set[thir.Pat]
) -> None:
    for index, row in enumerate(rows):
        if not row.guarded and not any(row.patterns):
            rows = rows[: index + 1]
            break
    if not columns:
        reached.update([pattern for row in rows for pattern in row.path])
        return
    if not any([row.path for row in rows]):
        return
    tails, named, wild = _split_off_heads(rows)
    split = splitter.split(columns[0], named)
    # A wildcard that any value reaches is also reached by a constructor that nothing names.
    is_open = not named or split.is_open
    if is_open:
        _mark_reached(splitter, [tails[index] for index in wild], columns[1:], reached)
    for case in split.named:
        inner = _specialise(case, tails, wild, not is_open)
        _mark_reached(splitter, inner, case.fields + columns[1:], reached)


def _split_off_heads(rows: list[Row]) -> tuple[list[Row], Heads, list[int]]:
    """Expands the first column's or-patterns. Gives the rows without that column, the heads that
    name a constructor, and the rows whose head matches anything."""
    tails: list[Row] = []
    named: Heads = []
    wild: list[int] = []

    def add(head: thir.Pat | None, row: Row, path: tuple[thir.Pat, ...]) -> None:
        while type(head) is thir.BindingPat or type(head) is thir.AscribedPat:
            head = head.subpattern
        if type(head) is thir.OrPat:
            for alternative in head.alternatives:
                add(alternative, row, (*path, alternative) if path else ())
            return
        if head is None or type(head) is thir.WildPat:
            wild.append(len(tails))
        else:
            named.append((head, len(tails)))
        tails.append(Row(row.patterns[1:], row.guarded, path))

    for row in rows:
        add(row.patterns[0], row, row.path)
    return tails, named, wild


def _specialise(case: Case, tails: list[Row], wild: list[int], judge_wild: bool) -> list[Row]:
    """The rows that can match `case`, in order, with its fields as their first columns."""
    anything = (None,) * len(case.fields)
    named = dict(case.rows)
    rows = []
    for index in sorted([*named, *wild]):
        tail = tails[index]
        path = tail.path if judge_wild or index in named else ()
        fields = [
            None if type(each) is thir.WildPat else each for each in named.get(index, anything)
        ]
        rows.append(Row((*fields, *tail.patterns), tail.guarded, path))
    return rows
