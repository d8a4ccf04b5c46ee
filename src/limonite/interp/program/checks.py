"""What happens to a value when it is used at a type: it is validated, and its borrows renewed.

A typed copy is MiniRust's decode and then encode, so it also forgets padding, and the provenance
of integers.

Invariant: a value held outside memory has been validated already, so only decoding checks one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefKind
from limonite.interp import encoding, shapes
from limonite.interp.encoding import Conversion, Value, same
from limonite.interp.machine import Checks, Machine
from limonite.interp.memory import Bytes, Ptr, plain_bytes, uninitialised
from limonite.interp.program.aliasing import PointerKind, Protector
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.program.retagging import Retagger
from limonite.interp.routine import Frame
from limonite.interp.validity import Validator
from limonite.mir.types import pointee_type
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout, Shape
from limonite.ty.queries import adt_def, layout_of
from limonite.ty.regions import ERASED

_Rule = Callable[[Layout], Conversion]
_HELD_AS_BYTES = (Shape.MEMORY, Shape.VECTOR)


def then(first: Conversion, second: Conversion) -> Conversion:
    if first is same or second is same:
        return second if first is same else first
    return lambda value: second(first(value))


def _is_opaque(ty: t.Ty) -> bool:
    """Which of its fields hold values is not known."""
    return type(ty) is t.Coroutine or (type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION)


class TypedUses(Checks):
    def __init__(self, machine: Machine, memory: ProgramMemory, validation: bool) -> None:
        self._machine = machine
        self._db = machine.db
        self._memory = memory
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
        ty = pointer.ty
        assert isinstance(ty, t.Ref | t.RawPtr)
        if type(ty) is t.RawPtr:
            kind = PointerKind.RAW_MUT if ty.mutable else PointerKind.RAW_CONST
        else:
            kind = PointerKind.MUTABLE if ty.mutable else PointerKind.SHARED
        retag = self._retagger.make(
            ty, PointerKind.TWO_PHASE if two_phase else kind, Protector.NONE
        )
        return self.decoded(pointer) if retag is same else retag

    def received(self, function: Instance, argument: Layout) -> Conversion:
        if function.kind is not InstanceKind.DROP_GLUE:
            return self._renewal(argument, True)
        # `drop_in_place` needs of its pointer all that a `&mut` promises.
        reference = layout_of(self._db, t.Ref(ERASED, pointee_type(argument.ty), True))
        renew = self._renewal(reference, True)
        return self.decoded(reference) if renew is same else renew

    def release(self, frame: Frame) -> None:
        assert self._memory.aliasing is not None and frame.protected is not None
        for pointer in frame.protected:
            self._memory.aliasing.unprotect(pointer.allocation, pointer.tag)

    def _renewal(self, layout: Layout, protects: bool) -> Conversion:
        """Gives each reference and `Box` in a value a new tag."""
        if self._memory.aliasing is None or not layout.size or not layout.sized:
            return same
        found, ty = self._known.get((layout, protects)), layout.ty
        if found is not None:
            return found
        if type(ty) is t.Ref:
            kind = PointerKind.MUTABLE if ty.mutable else PointerKind.SHARED
            found = self._retagger.make(ty, kind, Protector.STRONG if protects else Protector.NONE)
        elif self._retagger.is_global_box(ty):
            protector = Protector.WEAK if protects else Protector.NONE
            found = self._retagger.make(ty, PointerKind.BOX, protector)
        elif _is_opaque(ty) or type(ty) is t.RawPtr:
            found = same
        else:
            found = self._each_part(layout, lambda part: self._renewal(part, protects), False)
        self._known[layout, protects] = found
        return found

    def _validation(self, layout: Layout, validator: Validator) -> Conversion:
        ty = layout.ty
        if layout.uninhabited:
            return shapes.refusal(f"a value of `{ty}` is made, but that type has none")
        if not layout.size or _is_opaque(ty) or isinstance(ty, t.Int | t.Float):
            return same
        if (
            type(ty) is t.RawPtr
            and api.metadata_of(self._db, ty.pointee) is not api.Metadata.VTABLE
        ):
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
        variant_of = shapes.variant_finder(self._machine, layout)
        return lambda value: variants[variant_of(tag_of(value))](value)

    def _each_field(self, layout: Layout, variant: int, rule: _Rule, decodes: bool) -> Conversion:
        fields = shapes.members(self._db, api.variant_layout(layout, variant))
        extractors = [encoding.extractor(self._memory, layout, *field) for field in fields]
        conversions = [rule(field) for _, field in fields]
        steps = [then(*pair) for pair in zip(extractors, conversions)]
        present = [index for index, (_, field) in enumerate(fields) if field.size]
        is_bytes = layout.shape in _HELD_AS_BYTES
        is_idle = all([each is same for each in conversions])
        if is_idle and not (decodes and (is_bytes or (layout.tag is not None and present))):
            return same
        if len(present) == 1 and extractors[present[0]] is same:
            return conversions[present[0]]
        construct = shapes.constructor(self._machine, layout, variant)
        return lambda value: construct([step(value) for step in steps])

    def _each_element(self, layout: Layout, rule: _Rule, decodes: bool) -> Conversion:
        element, memory = api.element_layout(self._db, layout), self._memory
        convert = rule(element)
        if decodes and isinstance(element.ty, t.Int | t.Float):
            return lambda value: plain_bytes(encoding.without_provenance(memory, value))
        if convert is same and (not decodes or _is_opaque(element.ty)):
            return same
        decode, encode = encoding.decoder(memory, element), encoding.encoder(element)
        offsets = range(0, layout.size, element.size)

        def each(value: Bytes) -> Bytes:
            result = uninitialised(layout.size)
            for offset in offsets:
                encode(result, offset, convert(decode(value, offset)))
            return result

        return each


def _inspecting(check: Callable[[Value], Any]) -> Conversion:
    def inspect(value: Value) -> Value:
        check(value)
        return value

    return inspect


def _in_range(validator: Validator, layout: Layout) -> Conversion:
    scalar, is_pair = layout.first, layout.shape is Shape.PAIR
    assert scalar is not None

    def check(value: Value) -> Value:
        first = value[0] if is_pair else value
        if not scalar.allows(first.address if type(first) is Ptr else first):
            validator.in_range(first, scalar, layout.ty)
        return value

    return check
