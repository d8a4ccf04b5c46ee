"""Lowering a function with checks: its start, its blocks and how they end.

It is the unoptimised MIR that the interpreter runs, by the same `mir.duties`. Each access and
borrow asks the run-time first. All else is left to the ordinary lowering, which is given operands
that have been read already, and a builder that carries their shadows.

Invariant: the code depends on no setting of the checks, so one library serves them all.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from limonite.codegen.abi import ADDRESS, IGNORED, SCALARS, STACK, Transfer
from limonite.codegen.attributes import abi_of
from limonite.codegen.builder import POINTER, WORD, WORD_SIZE, DataTraits, Linkage, Value
from limonite.codegen.forms import MEMORY, ZERO, Form
from limonite.codegen.lower import aggregates, lines, passing
from limonite.codegen.lower import places as plain_places
from limonite.codegen.lower import values as plain_values
from limonite.codegen.lower.assembly import lower_block
from limonite.codegen.lower.context import ENDED, FunctionContext, Operand, Place
from limonite.codegen.lower.terminators import TERMINATORS
from limonite.codegen.sanitize import calls, places, statements, values
from limonite.codegen.sanitize.context import Checker
from limonite.codegen.sanitize.runtime import FOREIGN, PLAIN, Mode
from limonite.codegen.sanitize.shadows import bare, shadowed
from limonite.codegen.sanitize.shapes import Rule
from limonite.codegen.sanitize.sites import signature_digest
from limonite.interp.function_facts import RUST_ABIS
from limonite.interp.link_names import link_name
from limonite.interp.translate.survey import survey_flow
from limonite.interp.type_names import name_of_instance
from limonite.mir import nodes as mir
from limonite.mir.duties import protected_arguments
from limonite.mir.types import place_type
from limonite.traits.instances import takes_caller_location
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind

_LIMITING_RULES = frozenset({Rule.RANGE, Rule.NON_ZERO, Rule.CHAR, Rule.ENUM, Rule.NEVER})


def begin_checked(
    fx: FunctionContext, instance: Instance, forms: list[Form]
) -> Callable[[mir.BlockId], None]:
    """Writes the start of a function whose machine arguments have `forms`.

    Gives what lowers a block, and those that follow on from it alone.
    """
    db, abi = fx.db, abi_of(fx.db, instance)
    is_c = abi not in RUST_ABIS
    is_exported = instance.kind is InstanceKind.ITEM and link_name(db, instance.def_id) is not None
    is_entry = is_c or (is_exported and instance.def_id.crate not in db.stored_crates)
    cx = Checker(fx, instance, is_entry)
    if takes_caller_location(db, instance):
        fx.caller_location, forms = fx.b.parameters[-1], forms[:-1]
    result = plain_places.local_form(fx, mir.RETURN_LOCAL)
    cx.b.on_finish = partial(_write_record, cx, instance, signature_digest(db, abi, forms, result))
    for local in sorted([each for each in cx.duties.addressed if places.needs_home(cx, each)]):
        cx.homes[local] = places.new_home(cx, plain_places.local_form(fx, local))
    if is_entry:
        top = cx.plain.primitive("addressofreturnaddress", POINTER)
        cx.runtime("enter_from_c", cx.b.frame, cx.in_record(0), top, len(fx.b.parameters))
    machine_values = _machine_arguments(cx, forms, result, is_c)
    if not is_entry:  # only now, since another thread may take over and pass its own arguments
        _enter(cx)
    result_address = machine_values.pop(0)[0] if fx.convention.result.mode is ADDRESS else None
    received = [
        _receive(cx, form, transfer, own, is_c)
        for form, transfer, own in zip(forms, fx.convention.arguments, machine_values)
    ]
    _bind_arguments(cx, instance, received, is_entry)
    loop_heads = survey_flow(db, fx.body).loop_heads
    return partial(_lower_run, cx, loop_heads, partial(_return, cx, result_address, is_c))


def _enter(cx: Checker) -> None:
    arguments = cx.b.frame, cx.in_record(0), cx.in_record(cx.record.site(cx.fx.body.span))
    if cx.homes or cx.is_users:
        cx.runtime("enter", *arguments, len(cx.homes), int(cx.is_users))
    else:
        cx.runtime("enter_lightly", *arguments)


def _write_record(cx: Checker, instance: Instance, digest: int) -> None:
    name = name_of_instance(cx.db, instance)
    contents = cx.record.finish(digest, len(cx.homes), name, cx.fx.body.span)
    cx.fx.unit.module.define_data(cx.record_name, Linkage.PRIVATE, [contents], 4, DataTraits())


def _machine_arguments(
    cx: Checker, forms: list[Form], result: Form, is_c: bool
) -> list[list[Value]]:
    """With their shadows, for each argument; and first for the result, if it has an address."""
    convention, b = cx.fx.convention, cx.plain
    transfers = list(zip(forms, convention.arguments))
    if convention.result.mode is ADDRESS:
        transfers.insert(0, (result, convention.result))
    groups, position = [], 0
    for form, transfer in transfers:
        group = list(b.parameters[position : position + len(transfer.parameters)])
        is_address = transfer.mode in (ADDRESS, STACK) and form.sized
        if group and not (form.sized and cx.demands(form).is_plain) and not (is_address and is_c):
            for index, value in enumerate(group):
                passed = b.load(
                    POINTER if is_address else WORD, cx.b.passed(position + index), WORD_SIZE, None
                )
                group[index] = (
                    shadowed(value, PLAIN, passed) if is_address else shadowed(value, passed)
                )
        groups.append(group)
        position += len(group)
    return groups


def _receive(cx: Checker, form: Form, transfer: Transfer, own: list[Value], is_c: bool) -> Operand:
    is_in_pieces = transfer.mode not in (SCALARS, IGNORED, ADDRESS, STACK)
    value = passing.receive(
        cx.fx, own, transfer, form, values.temporary(cx, form) if is_in_pieces else None
    )
    if isinstance(value, Place):
        value = plain_values.load(cx.fx, value)
        if is_c and not is_in_pieces and not cx.demands(form).is_plain:
            is_held = form.kind is not MEMORY
            return (
                values.with_shadows(value, FOREIGN, FOREIGN)
                if is_held
                else values.marked(cx, value, FOREIGN)
            )
    return values.settled(value)


def _bind_arguments(
    cx: Checker, instance: Instance, received: list[Operand], is_entry: bool
) -> None:
    """Renews the borrows in the arguments, and gives memory to the locals that need it."""
    fx, body = cx.fx, cx.fx.body
    if body.spread_arg is not None:
        whole = plain_places.local_form(fx, body.spread_arg)
        received[body.spread_arg - 1 :] = [
            aggregates.from_fields(fx, whole, received[body.spread_arg - 1 :])
        ]
    arguments = dict(enumerate(received, 1))

    def refers_to_nothing(local: mir.Local) -> bool:
        form = arguments[local].form
        return type(form.ty) is t.Ref and form.inner.kind is ZERO

    with_borrows = [
        local for local, value in arguments.items() if cx.demands(value.form).has_borrows
    ]
    protected = protected_arguments(instance, cx.duties, with_borrows, refers_to_nothing)
    cx.b.holds_nothing = not protected and not cx.homes
    for local, value in arguments.items():
        fx.span = body.locals[local].span
        # The caller may have believed in other types.
        if (
            cx.is_users
            and (is_entry or value.form.kind is not MEMORY)
            and _may_be_invalid(cx, value.form)
        ):
            value = values.decoded(cx, value)
        if local in protected:
            value = values.renewed(cx, value, protects=True)
        arguments[local] = replace(value, form=plain_places.local_form(fx, local))
    for local, home in cx.homes.items():
        fx.span, form = body.locals[local].span, plain_places.local_form(fx, local)
        is_marked = local in cx.duties.marked
        home.pointer = (
            cx.plain.stack_slot(2 * WORD_SIZE, WORD_SIZE)
            if is_marked
            else places.allocate(cx, home, form)
        )
    for local, value in arguments.items():
        fx.span = body.locals[local].span
        places.assign(cx, mir.Place(local), value)


def _may_be_invalid(cx: Checker, form: Form) -> bool:
    return any([part.rule in _LIMITING_RULES for part in cx.demands(form).parts])


def _lower_run(
    cx: Checker, loop_heads: frozenset[mir.BlockId], leave: Callable[[], None], index: mir.BlockId
) -> None:
    fx = cx.fx
    while index != ENDED:
        block = fx.body.blocks[index]
        if index in loop_heads:
            cx.runtime("tick")
        for statement in block.statements:
            statements.lower_statement(cx, statement)
        end = block.terminator
        fx.span = end.span
        if fx.debug is not None and type(end) is not mir.Goto:
            fx.debug.locate(lines.span_of(end))
        if type(end) is mir.Return:
            leave()
            return
        index = _end(cx, end)


def _end(cx: Checker, end: mir.Terminator) -> mir.BlockId:
    match end:
        case mir.Call():
            return calls.lower_call(cx, end)
        case mir.Drop():
            return calls.lower_drop(cx, end)
        case mir.InlineAsm():
            return _assembly(cx, end)
        case mir.Unreachable():
            cx.refuse("unreachable code is reached")
        case mir.SwitchInt():
            end = replace(end, operand=places.bind(cx, statements.meaningful(cx, end.operand)))
        case mir.Assert():
            condition, *args = [
                places.bind(cx, places.operand(cx, it)) for it in (end.condition, *end.args)
            ]
            end = replace(end, condition=condition, args=tuple(args))
    return TERMINATORS[type(end)](cx.fx, end)


def _return(cx: Checker, address: Value | None, is_c: bool) -> None:
    fx, transfer = cx.fx, cx.fx.convention.result
    results: list[Value] = []
    value = places.operand(cx, mir.Move(mir.RETURN_PLACE))
    if address is not None:
        if is_c:
            values.share(cx, value)
        plain_values.store(fx, value, address, value.form.align)
    elif transfer.mode is not IGNORED:
        passing.send(fx, value, transfer, True, results)
    fx.b.leave(results)


def _assembly(cx: Checker, end: mir.InlineAsm) -> mir.BlockId:
    """It is unchecked code, which may use what it is given and all that has been exposed."""
    fx = cx.fx
    operands, outputs = [], []
    for each in end.operands:
        source, output = each.input, None
        if source is not None and each.kind != "const":
            value = places.operand(cx, source)
            values.share(cx, value)
            if each.kind != "sym":
                source = places.bind(cx, Operand(value.form, bare(value.first)))
        if each.output is not None:
            form = fx.form_of[place_type(fx.body, each.output)]
            slot = Place(form, cx.plain.stack_slot(form.size, form.align), form.align)
            outputs.append((each.output, slot))
            output = places.bind(cx, slot).place
        operands.append(replace(each, input=source, output=output))
    is_call = cx.is_users and not {"nomem", "pure"}.intersection(end.options)
    if is_call:
        cx.runtime("go_outside", int(Mode.UNKNOWN), 0)
    lower_block(fx, replace(end, operands=tuple(operands)))
    if is_call:
        cx.runtime("land", cx.b.frame)
    for place, slot in outputs:
        places.assign(cx, place, values.with_shadows(plain_values.load(fx, slot), FOREIGN))
    return fx.go_to(end.target)
