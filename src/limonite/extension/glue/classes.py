"""The description of each class, and the routines that reach its fields.

Invariant: the plans that these functions give are plain data, in the form that `prelude.py` reads.
"""

from __future__ import annotations

from limonite.extension.glue import inward, outward
from limonite.extension.glue.context import Glue, Routine, c_string, flag, owned_instances
from limonite.extension.glue.functions import (
    add_routine,
    routine_of,
    signature_words,
    with_signature,
)
from limonite.surface import nodes

Plan = dict[str, object]
Member = tuple[str, str, object]  # a name, a kind, and what the prelude needs for that kind


def class_plan(glue: Glue, number: int, module: str) -> Plan:
    """`module` is the name of the crate's own."""
    made = glue.classes[number]
    plan: Plan = {"name": made.name, "module": module + made.module, "key": made.key}
    # For a class without one, `help` would parse the module's file as Python, to find a comment.
    doc = made.doc or "A Rust type."
    plan |= {"home": made.home, "doc": doc, "positional": made.positional}
    if made.is_choice:
        plan["choices"] = [(each.name, each.discriminant, each.doc) for each in made.variants]
    if made.home is None:
        members = [_member(glue, number, each) for each in made.members]
        if made.variants and not made.is_choice:
            members += _enum_members(glue, number)
        plan["members"] = members
    if made.constructor is not None:
        constructor = plan["constructor"] = _constructor(glue, number, made.constructor)
        if isinstance(constructor, int):
            doc = with_signature(made.name, signature_words(glue.routines[constructor]), doc)
    _add_class(glue, number, made, f"{module}{made.module}.{made.name}", doc)
    return plan


def iterator_plan(glue: Glue, module: str) -> Plan:
    """Of the class of the iterators that functions return. It follows the crate's own."""
    number = len(glue.classes)
    made = nodes.Class(
        "Iterator", "", "rt::Iteration", "", "", is_choice=False, is_copy=False, is_clone=False,
        is_send=True, is_sync=True, is_freeze=False, is_hashable=True, needs_drop=True,
        drop_is_brief=True,
    )  # fmt: skip
    _add_class(glue, number, made, f"{module}.Iterator", "A Rust iterator.")
    body = [f"rt::advance(&CLASS{number}, call, holds)"]
    advance = add_routine(glue, Routine("Iterator.__next__"), number, "", body)
    plan: Plan = {"name": made.name, "key": "", "home": None, "positional": ()}
    return plan | {
        "constructor": "only Rust makes one",
        "members": [("__next__", "function", advance)],
    }


def _add_class(glue: Glue, number: int, made: nodes.Class, name: str, doc: str) -> None:
    drop = f"Some(rt::drop_value::<{made.path}>)" if made.needs_drop else "None"
    glue.items.append(f"""static CLASS{number}: rt::Class = rt::Class {{
    name: {c_string(name)},
    doc: {c_string(doc)},
    size: size_of::<{made.path}>(),
    align: align_of::<{made.path}>(),
    drop: {drop},
    drop_is_brief: {flag(made.drop_is_brief)},
    is_send: {flag(made.is_send)},
    is_sync: {flag(made.is_sync)},
    object: rt::Global::unset(),
}};""")


def _constructor(glue: Glue, number: int, written: nodes.Function | nodes.LeftOut) -> int | str:
    """Its routine, or why there is none."""
    if isinstance(written, nodes.LeftOut):
        return written.reason
    is_own = written.name == glue.classes[number].name and not glue.classes[number].variants
    return routine_of(glue, written, None if is_own else number)


def _member(
    glue: Glue, number: int, member: nodes.Function | nodes.Field | nodes.LeftOut
) -> Member:
    if isinstance(member, nodes.LeftOut):
        return member.name, "missing", member.reason
    if isinstance(member, nodes.Field):
        setter = _setter(glue, number, member) if member.is_settable else None
        return member.name, "field", (_getter(glue, number, member), setter, member.doc)
    is_wrapped = member.receiver is not None and glue.classes[number].is_choice
    kind = "value" if member.is_value else "wrapped" if is_wrapped else "function"
    return member.name, kind, routine_of(glue, member, number)


def _receiver(glue: Glue, number: int, is_mutable: bool) -> str:
    reader = inward.reader(glue, nodes.Reference(nodes.Instance(number), is_mutable))
    return f"let this = {reader}(holds, call.receiver);"


def _getter(glue: Glue, number: int, field: nodes.Field) -> int:
    place = f"this.{field.label}"
    if field.is_packed:
        value = f"let copy = {place}; {outward.given(glue, field.type, 'copy')}"
    elif isinstance(field.type, nodes.Instance):
        value = f"rt::view(call.receiver, (&raw const {place}).cast(), &CLASS{field.type.number})"
    else:
        value = outward.shown(glue, field.type, f"&{place}")
    routine = Routine(f"{glue.classes[number].name}.{field.name}")
    return add_routine(glue, routine, number, "", [_receiver(glue, number, False), value])


def _setter(glue: Glue, number: int, field: nodes.Field) -> int:
    place, value = f"this.{field.label}", inward.finished(glue, field.type, "value")
    if field.is_packed:  # and so `Copy`
        store = f"{place} = {value}"
    elif isinstance(field.type, nodes.Instance):
        store = (
            f"rt::replace_field(call.receiver, &mut {place}, &CLASS{field.type.number}, {value})"
        )
    else:
        store = f"::core::mem::replace(&mut {place}, {value})"
    if not all([glue.classes[each.number].drop_is_brief for each in owned_instances(field.type)]):
        store = f"rt::DroppedApart::new({store})"
    body = [
        f"let value = {inward.reader(glue, field.type)}(holds, call.argument(0));",
        "call.end_arguments();",
        _receiver(glue, number, True),
        f"{store};",
        "rt::none()",
    ]
    routine = Routine(f"{glue.classes[number].name}.{field.name}", ("value",), 1)
    return add_routine(glue, routine, number, "", body)


def _enum_members(glue: Glue, number: int) -> list[Member]:
    enum, receiver = glue.classes[number], _receiver(glue, number, False)
    which = f"rt::from_u64({outward.variant_number(glue, number, 'this')} as u64)"
    routine = add_routine(glue, Routine(f"{enum.name}.variant"), number, "", [receiver, which])
    members: list[Member] = [("__rust_variant__", "function", routine)]
    arms: dict[str, list[str]] = {}
    for at, variant in enumerate(enum.variants):
        reasons = {
            each.name: each.reason for each in variant.fields if isinstance(each, nodes.LeftOut)
        }
        names = tuple([each.name for each in variant.fields])
        constructor = _constructor(glue, number, variant.constructor)
        doc = variant.doc or f"A variant of `{enum.name}`."
        members.append((variant.name, "variant", (at, constructor, names, reasons, doc)))
        for field in variant.fields:
            arms.setdefault(field.name, [])
            if isinstance(field, nodes.Field):
                value = outward.shown(glue, field.type, "field")
                arms[field.name].append(
                    f"{variant.path} {{ {field.label}: field, .. }} => {value},"
                )
    for name, its_arms in arms.items():
        absent = f"_ => rt::absent_field(call.receiver, {c_string(name)})"
        body = [receiver, "match this {", *its_arms, absent, "}"]
        getter = add_routine(glue, Routine(f"{enum.name}.{name}"), number, "", body)
        members.append((name, "field", (getter, None, "")))
    return members
