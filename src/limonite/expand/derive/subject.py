"""The type that a derive is applied to, and ways to write code about its fields.

Invariant: code about a field has that field's span, marked as the derive's own, so that a missing
impl is reported at the field. Local names begin with `__`, as a pattern would otherwise mean a
constant of the same name that the user has in scope.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.span import Ident, Span
from limonite.expand.context import ExpandContext
from limonite.expand.quote import Trees, ident_token, joined, quote
from limonite.expand.trees import flatten_invisible
from limonite.syntax import ast
from limonite.syntax.tokens import IDENT, LITERAL, Group, Token, TokenTree

Adt = ast.Struct | ast.Enum | ast.Union


class Field(Struct, frozen=True, eq=False):
    span: Span
    index: int
    name: Token  # its number, in a tuple
    definition: ast.FieldDef

    def binding(self, owner: str) -> Token:
        """The variable that `Case.pattern` binds for this field of `owner`."""
        return Token(IDENT, f"__{owner.strip('_')}_{self.index}", self.span)


class Case(Struct, frozen=True, eq=False):
    """A struct, or one variant of an enum."""

    span: Span
    ident: Ident
    path: Trees
    shape: ast.Shape
    fields: list[Field]

    def build(self, values: list[Trees]) -> Trees:
        """An expression or pattern with `values` in the fields. Braces suit every shape."""
        entries = [
            quote(field.span, "$name: $value", name=field.name, value=value)
            for field, value in zip(self.fields, values)
        ]
        return [*self.path, Group("{", self.span, joined(self.span, ",", entries))]

    def construct(self, values: list[Trees]) -> Trees:
        """As `build`, but a tuple constructor is called, and so its parameters' types checked."""
        if self.shape is not ast.Shape.TUPLE:
            return self.build(values)
        return [*self.path, Group("(", self.span, joined(self.span, ",", values))]

    def pattern(self, owner: str) -> Trees:
        return self.build([[field.binding(owner)] for field in self.fields])


class Subject:
    def __init__(self, cx: ExpandContext, item: Adt, span: Span, is_const: bool) -> None:
        self.cx = cx
        self.item = item
        self.span = span
        self.is_const = is_const
        self.is_enum = isinstance(item, ast.Enum)
        self.is_packed = any(_is_packed(attribute) for attribute in item.attrs)
        name = ident_token(item.ident)
        if isinstance(item, ast.Enum):
            self.cases = [
                self._case(v.ident, self.quote("$a::$b", a=name, b=ident_token(v.ident)), v)
                for v in item.variants
            ]
        else:
            self.cases = [self._case(item.ident, [name], item)]

    def _case(self, ident: Ident, path: Trees, owner: ast.Struct | ast.Union | ast.Variant) -> Case:
        fields = []
        for index, definition in enumerate(owner.fields):
            span = definition.span.with_ctxt(self.span.ctxt)
            if definition.ident is None:
                name = Token(LITERAL, str(index), definition.span)
            else:
                name = ident_token(definition.ident)
            fields.append(Field(span, index, name, definition))
        shape = ast.Shape.NAMED if isinstance(owner, ast.Union) else owner.shape
        return Case(self.span, ident, path, shape, fields)

    @property
    def fields(self) -> list[Field]:
        return [field for case in self.cases for field in case.fields]

    def quote(self, template: str, /, **holes: TokenTree | Trees) -> Trees:
        return quote(self.span, template, **holes)

    def unused_type_name(self, name: str) -> Token:
        taken = [self.item.ident.name, *[param.ident.name for param in self.item.generics.params]]
        while name in taken:
            name += "_"
        return Token(IDENT, name, self.span)

    def place(self, field: Field, owner: str) -> Trees:
        """The field of `*owner`. In an enum, this is only good under the case's `pattern`."""
        if self.is_enum:
            return quote(field.span, "*$name", name=field.binding(owner))
        # A packed field may be unaligned, so it is copied out rather than borrowed.
        template = "({ $owner.$name })" if self.is_packed else "$owner.$name"
        return quote(field.span, template, owner=Token(IDENT, owner, field.span), name=field.name)

    def reference(self, field: Field, owner: str) -> Trees:
        if self.is_enum:
            return [field.binding(owner)]
        return quote(field.span, "&$place", place=self.place(field, owner))

    def match_self(self, arms: list[tuple[Case, Trees]], otherwise: Trees | None = None) -> Trees:
        """An expression with one body for each case of `self`."""
        if not self.is_enum:
            return arms[0][1]
        if not self.cases:
            return self.quote("match *self {}")
        return self._match(self.quote("self"), [(c.pattern("self"), b) for c, b in arms], otherwise)

    def match_both(self, arms: list[tuple[Case, Trees]], otherwise: Trees) -> Trees:
        """As `match_self`, for the cases in which `self` and `__other` are the same variant."""
        if not self.is_enum:
            return arms[0][1]
        pairs = [
            (self.quote("($a, $b)", a=case.pattern("self"), b=case.pattern("__other")), body)
            for case, body in arms
        ]
        fallback = otherwise if len(self.cases) > 1 else None
        return self._match(self.quote("(self, __other)"), pairs, fallback)

    def _match(
        self, value: Trees, arms: list[tuple[Trees, Trees]], otherwise: Trees | None
    ) -> Trees:
        if otherwise is not None:
            arms = [*arms, (self.quote("_"), otherwise)]
        written = [self.quote("$pattern => $body", pattern=p, body=body) for p, body in arms]
        return self.quote(
            "match $value { $arms }", value=value, arms=joined(self.span, ",", written)
        )

    def discriminant(self, owner: str) -> Trees:
        name = Token(IDENT, owner, self.span)
        return self.quote("$crate::intrinsics::discriminant_value($name)", name=name)


def _is_packed(attribute: ast.Attribute) -> bool:
    if attribute.name != "repr" or not attribute.args:
        return False
    group = attribute.args[0]
    return isinstance(group, Group) and any(
        tree.text == "packed" for tree in flatten_invisible(group.trees)
    )
