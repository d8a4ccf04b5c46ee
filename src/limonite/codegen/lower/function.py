"""Lowering a function: its arguments, and its blocks in an order that defines before it uses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from limonite.base.diagnostics import unsupported
from limonite.codegen import errors
from limonite.codegen.abi import ADDRESS, C_ABIS, Convention
from limonite.codegen.attributes import abi_of, function_traits, takes_location
from limonite.codegen.builder import Unsupported
from limonite.codegen.forms import MEMORY, Form
from limonite.codegen.lower import aggregates, constants, lines, passing, values
from limonite.codegen.lower.analysis import analyse_locals
from limonite.codegen.lower.context import (
    ENDED,
    Abandoned,
    FunctionContext,
    Operand,
    Place,
    Substitution,
)
from limonite.codegen.lower.invoke import call_termination, require_feature
from limonite.codegen.lower.naked import define_naked
from limonite.codegen.lower.statements import lower_statements
from limonite.codegen.lower.terminators import TERMINATORS
from limonite.codegen.unit import Symbol, Unit
from limonite.interp.function_facts import RUST_ABIS, function_facts
from limonite.mir import nodes as mir
from limonite.mir.optimise.runtime import runtime_mir
from limonite.mir.passes.stack_checks import with_stack_check
from limonite.mir.queries import final_mir, instance_mir
from limonite.query import Db
from limonite.query.engine import forget
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_PARAM, flags_of


def lower_function(unit: Unit, instance: Instance, symbol: Symbol) -> None:
    """If that fails, an error has been emitted."""
    db, profile = unit.db, unit.profile
    body = (
        with_stack_check(db, instance, instance_mir(db, instance))
        if profile.is_checked
        else runtime_mir(db, instance, profile.ub_checks)
    )
    fx = None
    try:
        form_of = Substitution(unit, instance)
        forms, convention = _convention(unit, instance, body, form_of)
        traits = function_traits(unit.db, instance)
        if not unit.profile.unwinds:
            traits = replace(traits, unwinds=False)
        if unit.host is not None:  # whose module has other features
            traits = replace(traits, features=(*unit.profile.features, *traits.features))
        if traits.naked:
            define_naked(unit, symbol, body, form_of, convention.signature, traits)
            return
        b = unit.module.define_function(symbol.name, symbol.linkage, convention.signature, traits)
        fx = FunctionContext(unit, body, analyse_locals(unit.db, body), form_of, convention, b)
        fx.features = traits.features
        if convention.feature is not None:
            require_feature(fx, abi_of(unit.db, instance), convention.feature)
        debug = fx.debug = lines.describer(fx, instance)
        if profile.is_checked:
            from limonite.codegen.sanitize.function import begin_checked

            lower_run = begin_checked(fx, instance, forms)
        else:
            lower_run = partial(_lower_run, fx)
            _bind_arguments(fx, forms, takes_location(unit.db, instance))
        if debug is not None:
            debug.begin()
        _evaluate_required_constants(fx)
        _lower_blocks(fx, lower_run)
        _lower_terminations(fx)
        if debug is not None:
            debug.finish()
            fx.debug = None  # which ends a cycle, so that both are freed
        fx.b.finish()
    except LayoutError as failure:
        unit.db.emit(errors.no_layout(body.span if fx is None else fx.span, failure))
    except Unsupported as what:
        span, call = body.span if fx is None else fx.span, unit.user_call()
        unit.db.emit(errors.beyond_back_end(unit.profile.backend, str(what), span, call))
    except Abandoned:
        unit.db.assert_reported(f"`{instance}` cannot be compiled")
    _release(db, instance, body)


def _release(db: Db, instance: Instance, body: mir.Body) -> None:
    """Frees MIR that serves only this instance, and that is cheap to have again."""
    is_shim = instance.kind is not InstanceKind.ITEM
    is_generic = not all([each is ERASED for each in instance.args])
    if is_shim or (not is_generic and instance.def_id.crate in db.compiled_crates):
        forget(db, analyse_locals, body)
        forget(db, instance_mir, instance)
        if not is_shim:
            forget(db, final_mir, instance.def_id)


def _convention(
    unit: Unit, instance: Instance, body: mir.Body, form_of: Substitution
) -> tuple[list[Form], Convention]:
    """With the forms of the arguments, as the machine passes them."""
    db = unit.db
    abi = abi_of(db, instance)
    if abi != "Rust":
        _check_supported(unit, instance, abi, body)
    forms = [form_of[decl.ty] for decl in body.locals[1 : body.arg_count + 1]]
    if instance.kind is InstanceKind.DROP_GLUE:  # whose argument is as good as a `&mut`
        forms = [unit.forms[t.Ref(ERASED, forms[0].inner.ty, True)]]
    if body.spread_arg is not None:
        forms += [field for _, field in forms.pop().fields()]
    if takes_location(db, instance):
        forms.append(unit.forms.pointer_to(t.UNIT))
    return forms, unit.conventions.get(abi, forms, form_of[body.locals[mir.RETURN_LOCAL].ty])


def _bind_arguments(fx: FunctionContext, forms: list[Form], tracks_caller: bool) -> None:
    body, form_of = fx.body, fx.form_of
    received = _receive_arguments(fx, forms, form_of[body.locals[mir.RETURN_LOCAL].ty])
    if tracks_caller:
        received.pop()
        fx.caller_location = fx.b.parameters[-1]
    if body.spread_arg is not None:
        fields = [_as_operand(fx, each) for each in received[body.spread_arg - 1 :]]
        whole = aggregates.from_fields(fx, form_of[body.locals[body.spread_arg].ty], fields)
        received[body.spread_arg - 1 :] = [whole]
    for local, value in enumerate(received, 1):
        needs_memory = fx.analysis.in_memory[local] or value.form.kind is MEMORY
        if needs_memory and isinstance(value, Operand):
            value = values.as_place(fx, value)
        fx.slots[local] = value


def _check_supported(unit: Unit, instance: Instance, abi: str, body: mir.Body) -> None:
    definition, what = instance.def_id, None
    if abi not in RUST_ABIS and abi not in C_ABIS:
        what = f'the calling convention "{abi}"'
    elif function_facts(unit.db, definition).fixed_count is not None:
        what = "definitions of variadic functions"
    if what is not None:
        unit.db.emit(unsupported(body.span, what))
        raise Abandoned


def _receive_arguments(
    fx: FunctionContext, forms: list[Form], result: Form
) -> list[Operand | Place]:
    parameters, position = fx.b.parameters, 0
    if fx.convention.result.mode is ADDRESS:
        fx.slots[mir.RETURN_LOCAL] = Place(result, parameters[0], result.align)
        position = 1
    received = []
    for form, transfer in zip(forms, fx.convention.arguments):
        end = position + len(transfer.parameters)
        received.append(passing.receive(fx, parameters[position:end], transfer, form))
        position = end
    return received


def _as_operand(fx: FunctionContext, value: Operand | Place) -> Operand:
    return values.load(fx, value) if isinstance(value, Place) else value


def _evaluate_required_constants(fx: FunctionContext) -> None:
    """A generic constant that fails is an error even where its use is folded away."""
    is_library = fx.body.def_id.crate in fx.db.stored_crates
    for constant in fx.body.required_consts:
        value = constant.value
        if not is_library or type(value) is not mir.ConstItem or flags_of(value.args) & HAS_PARAM:
            constants.evaluate(fx, constant)


def _lower_blocks(fx: FunctionContext, lower_run: Callable[[mir.BlockId], None]) -> None:
    lower_run(mir.START_BLOCK)
    started: set[mir.BlockId] = set()
    while len(started) < len(fx.labels):  # more than once only for a jump into a loop
        for block in fx.analysis.order:
            if block in fx.labels and block not in started:
                started.add(block)
                fx.b.start(fx.labels[block])
                lower_run(block)


def _lower_run(fx: FunctionContext, index: mir.BlockId) -> None:
    """A block, and those that follow on from it alone."""
    blocks = fx.body.blocks
    while index != ENDED:
        block = blocks[index]
        lower_statements(fx, block.statements)
        end = block.terminator
        fx.span = end.span
        if fx.debug is not None and type(end) is not mir.Goto:
            fx.debug.locate(lines.span_of(end))
        index = TERMINATORS[type(end)](fx, end)


def _lower_terminations(fx: FunctionContext) -> None:
    fx.span = fx.body.span
    for reason, (label, _) in fx.terminations.items():
        fx.b.start(label)
        call_termination(fx, reason)
