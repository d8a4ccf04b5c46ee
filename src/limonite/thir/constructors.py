"""Splitting a column of patterns by constructor, for `exhaustiveness`.

Invariant: the cases of a column cover its type and do not overlap, and every pattern in the column
matches each case either wholly or not at all.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import is_visible_from
from limonite.query import Db
from limonite.thir import nodes as thir
from limonite.thir.inhabited import is_uninhabited, variant_is_uninhabited
from limonite.thir.scalars import ordinal, ordinal_limits, ordinal_range
from limonite.ty import types as t
from limonite.ty.items import VariantDef
from limonite.ty.queries import adt_def, field_types, param_env
from limonite.ty.types import Ty

Patterns = tuple[thir.Pat | None, ...]  # None matches anything
Heads = list[tuple[thir.Pat, int]]  # the patterns that name a constructor, and their rows

_SURROGATES = (0xD800, 0xDFFF)


class Column(Struct, frozen=True):
    ty: Ty
    valid: bool  # whether the place is known to hold a valid value


class Case(Struct, eq=False):
    """One constructor of a column's type, or a range of them that the patterns treat alike."""

    template: str  # as a pattern, with `{}` for each field
    fields: list[Column]
    rows: list[tuple[int, Patterns]]  # the rows that name it, and their patterns for its fields
    is_empty: bool = False


class Split(Struct, frozen=True, eq=False):
    """The cases of a column. An enum may have thousands, so the unnamed are made on demand."""

    named: list[Case]
    unnamed: Iterator[Case]
    is_open: bool  # whether there are any unnamed ones


class Splitter:
    def __init__(self, db: Db, owner: DefId) -> None:
        self.db = db
        self.owner = owner
        self.env = param_env(db, owner)

    def split(self, column: Column, named: Heads) -> Split:
        ty = column.ty
        if type(ty) is t.Adt and (named or ty.def_id.kind is DefKind.ENUM):
            return self._split_adt(ty, column.valid, named)
        cases = self._cases(column, named)
        unnamed = [case for case in cases if not case.rows]
        return Split([case for case in cases if case.rows], iter(unnamed), bool(unnamed))

    def _cases(self, column: Column, named: Heads) -> list[Case]:
        ty = column.ty
        if not named:
            return [Case("_", [], [], self._is_empty(ty))]
        if type(ty) is t.Tuple:
            holes = ", ".join(["{}"] * len(ty.args)) + ("," if len(ty.args) == 1 else "")
            fields = [Column(element, column.valid) for element in ty.elements]
            rows = [(row, _field_patterns(head, len(fields))) for head, row in named]
            return [Case(f"({holes})", fields, rows)]
        if type(ty) is t.Ref:
            rows = [(row, (head.subpattern,)) for head, row in named if type(head) is thir.DerefPat]
            return [Case("&mut {}" if ty.mutable else "&{}", [Column(ty.pointee, False)], rows)]
        if type(ty) is t.Array or type(ty) is t.Slice:
            return self._slice_cases(ty, column.valid, named)
        if type(ty) in (t.Int, t.Char, t.Bool):
            return _range_cases(ty, named)
        return _float_cases(ty, named) if type(ty) is t.Float else _unlistable_cases(named)

    def _is_empty(self, ty: Ty) -> bool:
        return is_uninhabited(self.db, self.env, ty, self.owner)

    def _split_adt(self, ty: t.Adt, valid: bool, named: Heads) -> Split:
        adt = adt_def(self.db, ty.def_id)
        cases: dict[int, Case] = {}
        for head, row in named:
            if type(head) is thir.FieldsPat:
                if (case := cases.get(head.variant)) is None:
                    case = cases[head.variant] = self._case(ty, adt.variants[head.variant], valid)
                case.rows.append((row, _field_patterns(head, len(case.fields))))
        may_grow = adt.is_enum and adt.non_exhaustive and ty.def_id.crate != self.owner.crate

        def unnamed() -> Iterator[Case]:
            for variant in adt.variants:
                if variant.index not in cases:
                    case = self._case(ty, variant, valid)
                    case.is_empty = adt.is_enum and variant_is_uninhabited(
                        self.db, self.env, ty, variant.index, self.owner
                    )
                    yield case
            if may_grow:
                yield Case("_", [], [])

        is_open = may_grow or len(cases) < len(adt.variants)
        return Split([cases[index] for index in sorted(cases)], unnamed(), is_open)

    def _case(self, ty: t.Adt, variant: VariantDef, valid: bool) -> Case:
        db, kind = self.db, ty.def_id.kind
        valid = valid and kind is not DefKind.UNION
        fields = []
        for field, field_ty in zip(variant.fields, field_types(db, self.env, ty, variant.index)):
            is_known = valid and (
                kind is DefKind.ENUM or is_visible_from(db, field.def_id, self.owner)
            )
            fields.append(Column(field_ty, is_known))
        return Case(_template(ty, variant), fields, [])

    def _slice_cases(self, ty: t.Array | t.Slice, valid: bool, named: Heads) -> list[Case]:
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
            rows: list[tuple[int, Patterns]] = []
            for head, row in slices:
                gap = count - len(head.before) - len(head.after)
                if gap >= 0 if head.rest is not None else gap == 0 and not is_open:
                    rows.append((row, (*head.before, *(None,) * gap, *head.after)))
            fields = [Column(ty.element, valid)] * count
            is_empty = count > 0 and self._is_empty(ty.element)
            cases.append(Case(f"[{', '.join(holes)}]", fields, rows, is_empty))
        return cases


def _field_patterns(pattern: thir.Pat, count: int) -> Patterns:
    written = dict(pattern.fields) if type(pattern) is thir.FieldsPat else {}
    return tuple([written.get(index) for index in range(count)])


def _template(ty: t.Adt, variant: VariantDef) -> str:
    in_prelude = ty.def_id.crate == "core" and ty.def_id.name in ("Option", "Result")
    is_bare = variant.def_id is ty.def_id or in_prelude
    name = variant.name if is_bare else f"{ty.def_id.name}::{variant.name}"
    if variant.is_tuple:
        return f"{name}({', '.join(['{}'] * len(variant.fields))})"
    if variant.ctor is not None:
        return name
    fields = ", ".join([f"{field.name}: {{}}" for field in variant.fields])
    return f"{name} {{{{ {fields} }}}}"


def _unlistable_cases(named: Heads) -> list[Case]:
    """Strings and pointers have too many values to list."""
    cases: dict[object, Case] = {None: Case("_", [], [])}
    for head, row in named:
        key = head.value if type(head) is thir.ConstPat else head
        cases.setdefault(key, Case("_", [], [])).rows.append((row, ()))
    return list(cases.values())


def _range_cases(ty: Ty, named: Heads) -> list[Case]:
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
    pieces: list[list[tuple[int, Patterns]]] = [[] for _ in starts[1:]]
    for first, last, row in spans:
        for piece in pieces[bisect_left(starts, first) : bisect_left(starts, last + 1)]:
            piece.append((row, ()))
    return [
        Case(_range_text(ty, first, end - 1), [], rows)
        for first, end, rows in zip(starts, starts[1:], pieces)
        if not (ty is t.CHAR and first == _SURROGATES[0])
    ]


def _float_cases(ty: Ty, named: Heads) -> list[Case]:
    """No pattern matches NaN, so there is always a case left."""
    return [Case("_", [], []), *[case for case in _range_cases(ty, named) if case.rows]]


def _range_text(ty: Ty, first: int, last: int) -> str:
    if type(ty) is t.Float:
        return "_"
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
