"""Which values no pattern of a `match` covers, by Maranget's algorithm.

Invariant: a value that cannot exist needs no pattern, but only where the place is known to hold
valid data: behind a pointer or in a union, even an empty type must be covered.
"""

from __future__ import annotations

from bisect import bisect_left

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.hir.queries import is_visible_from
from limonite.query import Db
from limonite.thir import nodes as thir
from limonite.thir.inhabited import is_uninhabited, variant_is_uninhabited
from limonite.thir.scalars import ordinal, ordinal_limits, ordinal_range
from limonite.ty import types as t
from limonite.ty.items import VariantDef
from limonite.ty.queries import adt_def, field_types, param_env
from limonite.ty.types import Ty

Row = tuple[thir.Pat | None, ...]  # None matches anything
Witness = tuple[str, ...]  # one pattern for each column, as text

_WITNESS_LIMIT = 100
_SURROGATES = (0xD800, 0xDFFF)


class Column(Struct, frozen=True):
    ty: Ty
    valid: bool


class Case(Struct, eq=False):
    """One constructor of a column's type, or a range of them that the patterns treat alike."""

    template: str  # as a pattern, with `{}` for each field
    fields: list[Column]
    rows: list[Row]  # those that name it, with its fields in place of the first column
    is_empty: bool = False


class Matcher:
    def __init__(self, db: Db, owner: DefId) -> None:
        self.db = db
        self.owner = owner
        self.env = param_env(db, owner)

    def uncovered(self, ty: Ty, valid: bool, patterns: list[thir.Pat]) -> list[str]:
        """Examples of what none of `patterns` matches."""
        if ty is t.NEVER or (type(ty) is t.Adt and not adt_def(self.db, ty.def_id).variants):
            valid = True  # `match *pointer {}` reads the place
        rows: list[Row] = [(pattern,) for pattern in patterns]
        return [each[0] for each in self._witnesses(rows, [Column(ty, valid)], True)]

    def _witnesses(self, rows: list[Row], columns: list[Column], top: bool) -> list[Witness]:
        if not columns:
            return [] if rows else [()]
        if any([not any(row) for row in rows]):
            return []
        column, rest = columns[0], columns[1:]
        named: list[tuple[thir.Pat, Row]] = []
        others: list[Row] = []
        for row in rows:
            for head in _alternatives(row[0]):
                if head is None:
                    others.append(row[1:])
                else:
                    named.append((head, row[1:]))
        cases = self._cases(column, named)
        missing = [case for case in cases if not case.rows and not (case.is_empty and column.valid)]
        if missing:
            texts = [case.template.format(*"_" * len(case.fields)) for case in missing]
            if not named and not (top and type(column.ty) is t.Adt):
                texts = ["_"]
            below = self._witnesses(others, rest, False)
            return [(text, *each) for text in texts for each in below][:_WITNESS_LIMIT]
        found: list[Witness] = []
        for case in cases:
            if case.rows and len(found) < _WITNESS_LIMIT:
                count = len(case.fields)
                inner = case.rows + [(None,) * count + row for row in others]
                for each in self._witnesses(inner, case.fields + rest, False):
                    found.append((case.template.format(*each[:count]), *each[count:]))
        return found

    def _cases(self, column: Column, named: list[tuple[thir.Pat, Row]]) -> list[Case]:
        ty = column.ty
        if not named and not (type(ty) is t.Adt and adt_def(self.db, ty.def_id).is_enum):
            return [Case("_", [], [], self._is_empty(ty))]
        if type(ty) is t.Adt:
            return self._adt_cases(ty, column.valid, named)
        if type(ty) is t.Tuple:
            holes = ", ".join(["{}"] * len(ty.args)) + ("," if len(ty.args) == 1 else "")
            fields = [Column(element, column.valid) for element in ty.elements]
            rows = [_field_patterns(head, len(fields)) + row for head, row in named]
            return [Case(f"({holes})", fields, rows)]
        if type(ty) is t.Ref:
            rows = [(head.subpattern, *row) for head, row in named if type(head) is thir.DerefPat]
            return [Case("&mut {}" if ty.mutable else "&{}", [Column(ty.pointee, False)], rows)]
        if type(ty) is t.Array or type(ty) is t.Slice:
            return self._slice_cases(ty, column.valid, named)
        if type(ty) in (t.Int, t.Char, t.Bool):
            return _range_cases(ty, named)
        return [Case("_", [], [])]  # floats and strings have too many values to list

    def _is_empty(self, ty: Ty) -> bool:
        return is_uninhabited(self.db, self.env, ty, self.owner)

    def _adt_cases(self, ty: t.Adt, valid: bool, named: list[tuple[thir.Pat, Row]]) -> list[Case]:
        db, adt = self.db, adt_def(self.db, ty.def_id)
        cases = []
        for variant in adt.variants:
            fields = []
            for field, field_ty in zip(
                variant.fields, field_types(db, self.env, ty, variant.index)
            ):
                is_open = adt.is_enum or is_visible_from(db, field.def_id, self.owner)
                fields.append(Column(field_ty, valid and is_open and not adt.is_union))
            is_empty = adt.is_enum and variant_is_uninhabited(
                db, self.env, ty, variant.index, self.owner
            )
            cases.append(Case(_template(ty, variant), fields, [], is_empty))
        for head, row in named:
            if type(head) is thir.FieldsPat:
                case = cases[head.variant]
                case.rows.append(_field_patterns(head, len(case.fields)) + row)
        if adt.is_enum and adt.non_exhaustive and ty.def_id.crate != self.owner.crate:
            cases.append(Case("_", [], []))
        return cases

    def _slice_cases(
        self, ty: t.Array | t.Slice, valid: bool, named: list[tuple[thir.Pat, Row]]
    ) -> list[Case]:
        """One case for each length that some pattern tells apart, and one for all longer ones."""
        slices = [(head, row) for head, row in named if type(head) is thir.SlicePat]
        open_ended = [head for head, _ in slices if head.rest is not None]
        after = max([len(head.after) for head in open_ended], default=0)
        before = max([len(head.before) for head in open_ended], default=0)
        fixed = [len(head.before) + len(head.after) for head, _ in slices if head.rest is None]
        before = max(before, max(fixed, default=-1) + 1 - after)
        shapes = [(length, False) for length in range(before + after)] + [(before + after, True)]
        if type(ty) is t.Array:
            length = t.known_length(ty.length)
            is_short = length is not None and length <= before + after
            shapes = [(length or 0, False)] if is_short else shapes[-1:]
        cases = []
        for count, is_open in shapes:
            holes = ["{}"] * count
            if is_open:
                holes.insert(before, "..")
            rows: list[Row] = []
            for head, row in slices:
                gap = count - len(head.before) - len(head.after)
                if gap >= 0 if head.rest is not None else gap == 0 and not is_open:
                    rows.append((*head.before, *(None,) * gap, *head.after, *row))
            fields = [Column(ty.element, valid)] * count
            is_empty = count > 0 and self._is_empty(ty.element)
            cases.append(Case(f"[{', '.join(holes)}]", fields, rows, is_empty))
        return cases


def _alternatives(pattern: thir.Pat | None) -> list[thir.Pat | None]:
    while type(pattern) is thir.BindingPat or type(pattern) is thir.AscribedPat:
        pattern = pattern.subpattern
    if type(pattern) is thir.OrPat:
        return [each for alternative in pattern.alternatives for each in _alternatives(alternative)]
    return [None if type(pattern) is thir.WildPat else pattern]


def _field_patterns(pattern: thir.Pat, count: int) -> Row:
    written = dict(pattern.fields) if type(pattern) is thir.FieldsPat else {}
    return tuple([written.get(index) for index in range(count)])


def _template(ty: t.Adt, variant: VariantDef) -> str:
    name = variant.name if variant.def_id is ty.def_id else f"{ty.def_id.name}::{variant.name}"
    if variant.is_tuple:
        return f"{name}({', '.join(['{}'] * len(variant.fields))})"
    if variant.ctor is not None:
        return name
    fields = ", ".join([f"{field.name}: {{}}" for field in variant.fields])
    return f"{name} {{{{ {fields} }}}}"


def _range_cases(ty: Ty, named: list[tuple[thir.Pat, Row]]) -> list[Case]:
    """Cuts the type's values wherever a pattern begins or ends."""
    least, most = (0, 1) if ty is t.BOOL else ordinal_limits(ty)
    # The size of a pointer is not fixed, so only an open range reaches the ends of these two.
    most += ty is t.USIZE or ty is t.ISIZE
    least -= ty is t.ISIZE
    spans = []
    for head, row in named:
        if type(head) is thir.RangePat:
            first, last = ordinal_range(head.low, head.high, head.inclusive, ty)
            first, last = least if head.low is None else first, most if head.high is None else last
            spans.append((first, last, row))
        elif type(head) is thir.ConstPat and isinstance(head.value, int):
            spans.append((ordinal(head.value, ty), ordinal(head.value, ty), row))
    cuts = {least, most + 1, *[first for first, _, _ in spans], *[last + 1 for _, last, _ in spans]}
    if ty is t.CHAR:
        cuts |= {_SURROGATES[0], _SURROGATES[1] + 1}
    starts = sorted(cuts)
    pieces: list[list[Row]] = [[] for _ in starts[1:]]
    for first, last, row in spans:
        for piece in pieces[bisect_left(starts, first) : bisect_left(starts, last + 1)]:
            piece.append(row)
    return [
        Case(_range_text(ty, first, end - 1), [], rows)
        for first, end, rows in zip(starts, starts[1:], pieces)
        if not (ty is t.CHAR and first == _SURROGATES[0])
    ]


def _range_text(ty: Ty, first: int, last: int) -> str:
    if type(ty) is t.Int and last > ty.max:
        return f"{_scalar_text(ty, min(first, ty.max))}.."
    if type(ty) is t.Int and first < ty.min:
        return f"..={_scalar_text(ty, max(last, ty.min))}"
    if first == last:
        return _scalar_text(ty, first)
    return f"{_scalar_text(ty, first)}..={_scalar_text(ty, last)}"


def _scalar_text(ty: Ty, value: int) -> str:
    if type(ty) is t.Int:
        if value == ty.max or (ty.signed and value == ty.min):
            return f"{ty}::{'MAX' if value > 0 else 'MIN'}"
        return f"{value}_{ty}"
    if ty is t.BOOL:
        return "true" if value else "false"
    return repr(chr(value)) if chr(value).isalnum() else f"'\\u{{{{{value:x}}}}}'"
