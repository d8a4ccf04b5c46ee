"""What happens to a value when it is used at a type: it is validated, and its borrows renewed.

A typed copy is MiniRust's decode and then encode, so it also forgets padding, and the provenance
of integers.

Invariant: a value held outside memory has been validated already, so only decoding checks one.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from limonite.interp import encoding, shapes
from limonite.interp.encoding import Conversion, Member, Value, then
from limonite.interp.formulas import same
from limonite.interp.machine import Checks, Machine
from limonite.interp.memory import Bytes, Ptr, plain_bytes, uninitialised
from limonite.interp.program.aliasing import Protector
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.program.retagging import Retagger
from limonite.interp.program.type_rules import (
    is_opaque,
    may_dangle,
    pointer_kind,
    used_bytes,
)
from limonite.interp.validity import Validator
from limonite.mir.duties import is_global_box
from limonite.mir.types import pointee_type
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout, Shape
from limonite.ty.queries import adt_def, layout_of
from limonite.ty.regions import ERASED

_Rule = Callable[[Layout], Conversion]


def _has_own_rule(db: Db, ty: t.Ty) -> bool:
    """Whether a struct asks more, or less, than that each of its fields is valid."""
    if type(ty) is not t.Adt:
        return type(ty) is t.PatternType
    definition = adt_def(db, ty.def_id)
    return definition.is_box or definition.valid_range != (None, None) or may_dangle(db, ty)


def _leaves(db: Db, layout: Layout, offset: int = 0) -> list[Member]:
    """The fields that have a size, with those of a nested struct in place of that struct."""
    found = []
    for skip, field in shapes.members(db, layout):
        is_struct = field.offsets and not field.variants and not is_opaque(field.ty)
        if is_struct and field.shape is Shape.MEMORY and not _has_own_rule(db, field.ty):
            found += _leaves(db, field, offset + skip)
        elif field.size:
            found.append((offset + skip, field))
    return found


class TypedUses(Checks):
    def __init__(self, machine: Machine, memory: ProgramMemory, validation: bool) -> None:
        self._machine = machine
        self._db = machine.db
        self._memory = memory
        self.validates = validation
        self._validator = Validator(machine) if validation else None
        self._retagger = Retagger(machine, memory, self._validator)
        self._known: dict[tuple[Layout, bool | None], Conversion] = {}

    def decoded(self, layout: Layout) -> Conversion:
        found = self._known.get((layout, None))
        if found is None:
            found = same if self._validator is None else self._validation(layout, self._validator)
            self._known[layout, None] = found
        return found

    def copied(self, layout: Layout) -> Conversion:
        return self._renewal(layout, False)

    def borrowed(self, pointer: Layout, two_phase: bool) -> Conversion:
        return self._retagger.make(pointer.ty, pointer_kind(pointer.ty, two_phase), Protector.NONE)

    def received(self, function: Instance, argument: Layout) -> Conversion:
        if function.kind is InstanceKind.DROP_GLUE:  # which needs all that a `&mut` promises
            argument = layout_of(self._db, t.Ref(ERASED, pointee_type(argument.ty), True))
        return self._renewal(argument, True)

    def released(self) -> Conversion:
        model = self._memory.aliasing
        return same if model is None else model.unprotect

    def _renewal(self, layout: Layout, protects: bool) -> Conversion:
        """Checks each reference and `Box` in a value again, and gives it a new tag."""
        if not layout.size or not layout.sized:
            return same
        found, ty = self._known.get((layout, protects)), layout.ty
        if found is not None:
            return found
        if type(ty) is t.Ref or is_global_box(self._db, ty):
            protector = Protector.STRONG if type(ty) is t.Ref else Protector.WEAK
            found = self._retagger.make(
                ty, pointer_kind(ty), protector if protects else Protector.NONE
            )
        elif is_opaque(ty) or type(ty) is t.RawPtr or may_dangle(self._db, ty):
            found = same
        else:
            found = self._each_part(layout, lambda part: self._renewal(part, protects), False)
        self._known[layout, protects] = found
        return found

    def _validation(self, layout: Layout, validator: Validator) -> Conversion:
        ty = layout.ty
        if layout.uninhabited:
            return super().decoded(layout)
        if not layout.size or isinstance(ty, t.Int | t.Float):
            return same
        if is_opaque(ty) or self._holds_dangling_borrows(layout):
            return _without_padding(self._db, layout)
        if type(ty) is t.RawPtr:
            if api.metadata_of(self._db, ty.pointee) is not api.Metadata.VTABLE:
                return same
        if type(ty) is t.Ref:
            return self._retagger.checker(ty)
        if isinstance(ty, t.Bool | t.Char | t.RawPtr | t.FnPtr):
            return _inspecting(lambda value: validator.primitive(value, layout))
        parts = self._each_part(layout, self.decoded, True)
        definition = adt_def(self._db, ty.def_id) if type(ty) is t.Adt else None
        if definition is not None and definition.is_box:
            pointer = shapes.field_extractors(self._machine, layout)[0]
            return then(parts, _inspecting(then(pointer, self._retagger.checker(ty))))
        if type(ty) is t.PatternType or (definition and definition.valid_range != (None, None)):
            return then(parts, _in_range(validator, layout))
        return parts

    def _holds_dangling_borrows(self, layout: Layout) -> bool:
        if not may_dangle(self._db, layout.ty):
            return False
        return self.copied(api.field_layout(self._db, layout, 0)) is not same

    def _each_part(self, layout: Layout, rule: _Rule, decodes: bool) -> Conversion:
        """With `decodes`, even parts that `rule` leaves alone are taken out, which checks them."""
        if type(layout.ty) is t.Array:
            return self._each_element(layout, rule, decodes)
        if layout.tag is None:
            return self._each_field(layout, layout.variant, rule, decodes)
        variants = [
            same if variant.uninhabited else self._each_field(layout, index, rule, decodes)
            for index, variant in enumerate(layout.variants)
        ]
        if not decodes and all([each is same for each in variants]):
            return same
        tag_of = encoding.extractor(self._memory, layout, *shapes.tag_member(layout))
        conversion_for = shapes.by_variant(self._machine, layout, variants)
        return lambda value: conversion_for(tag_of(value))(value)

    def _each_field(self, layout: Layout, variant: int, rule: _Rule, decodes: bool) -> Conversion:
        fields = _leaves(self._db, api.variant_layout(layout, variant))
        conversions = [rule(field) for _, field in fields]
        may_have_padding = layout.tag is not None or encoding.is_held_as_bytes(layout)
        if all([each is same for each in conversions]) and not (decodes and may_have_padding):
            return same
        extractors = [encoding.extractor(self._memory, layout, *field) for field in fields]
        if extractors == [same]:
            return conversions[0]
        steps = [then(*pair) for pair in zip(extractors, conversions)]
        tag = shapes.tag_of_variant(self._db, layout, variant)
        construct = encoding.assembler(self._memory, layout, fields, tag)
        if len(steps) == 1:
            return then(steps[0], construct)
        return lambda value: construct(*[step(value) for step in steps])

    def _each_element(self, layout: Layout, rule: _Rule, decodes: bool) -> Conversion:
        element, memory = api.element_layout(self._db, layout), self._memory
        convert = rule(element)
        if decodes and isinstance(element.ty, t.Int | t.Float):
            return lambda value: plain_bytes(encoding.without_provenance(memory, value))
        if convert is same and (not decodes or is_opaque(element.ty)):
            return same
        decode, encode = encoding.decoder(memory, element), encoding.encoder(element)
        offsets = range(0, layout.size, element.size)

        def each(value: Bytes) -> Bytes:
            result = uninitialised(layout.size)
            for offset in offsets:
                encode(result, offset, convert(decode(value, offset)))
            return result

        return each


def _without_padding(db: Db, layout: Layout) -> Conversion:
    if not encoding.is_held_as_bytes(layout):
        return same
    gaps = [
        (gap.start(), uninitialised(len(gap[0])))
        for gap in re.finditer(b"\0+", used_bytes(db, layout))
    ]

    def forget(value: Bytes) -> Bytes:
        copy = value.part(0, layout.size)
        for offset, blank in gaps:
            copy.put(offset, blank)
        return copy

    return forget if gaps else same


def _inspecting(check: Callable[[Value], Any]) -> Conversion:
    def inspect(value: Value) -> Value:
        check(value)
        return value

    return inspect


def _in_range(validator: Validator, layout: Layout) -> Conversion:
    scalar, is_pair = layout.first, layout.shape is Shape.PAIR
    assert scalar is not None
    least, most = scalar.start, scalar.end

    def check(value: Value) -> Value:
        first = value[0] if is_pair else value
        bits = first.address if type(first) is Ptr else first
        if not least <= bits <= most and not scalar.allows(bits):
            validator.in_range(first, scalar, layout.ty)
        return value

    return check
