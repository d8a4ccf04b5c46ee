"""Functions, methods and constants as Python will use them.

Invariant: Python can call only what safe Rust could, and no argument's borrow outlives its call,
unless an iterator that the call returned keeps the argument alive.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query.engine import def_span
from limonite.show.locations import locate
from limonite.show.spelling import spell
from limonite.surface import generics, nodes, types
from limonite.surface.brevity import call_is_brief, drop_is_brief
from limonite.surface.context import CannotCross, Context
from limonite.surface.names import PythonNames, library_item
from limonite.traits.api import is_freeze
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.predicates import EMPTY_ENV, MONO_ENV
from limonite.ty.regions import ERASED, STATIC
from limonite.ty.term import HAS_PROJECTION, HAS_TY_PARAM, Args

MOST_PARAMETERS = 64  # as in the run-time's `call.rs`
ITERATOR = "core::iter::Iterator"

_OPERATORS = "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor"
_IN_PLACE = {f"__i{name}__" for name in _OPERATORS.split()}
_NO_CHOICES = generics.Choices((), {})


def read_value(
    cx: Context, definition: DefId, name: str, path: str, given: Args = ()
) -> nodes.Function | nodes.LeftOut:
    """A function, constant or static, free or associated. `given` is a trait's `Self`."""
    try:
        if definition.kind in (DefKind.FN, DefKind.ASSOC_FN):
            return _function(cx, definition, name, path, given)
        return _constant(cx, definition, name, path, given)
    except CannotCross as reason:
        return nodes.LeftOut(name, f"{reason}")


def normal(cx: Context, ty: t.Ty, args: Args = ()) -> t.Ty:
    """An `impl Trait` stays hidden, as it is from the glue."""
    ty = fold.erase_regions(fold.subst(ty, args) if args else ty)
    if ty.flags & HAS_TY_PARAM:
        raise types.refusal(cx, ty, "is generic")
    return queries.normalize_erasing(cx.db, EMPTY_ENV, ty)


def _constant(cx: Context, definition: DefId, name: str, path: str, given: Args) -> nodes.Function:
    ty = normal(cx, queries.type_of(cx.db, definition), given)
    item = hir_queries.item(cx.db, definition)
    result: nodes.Type
    if not isinstance(item, hir.StaticItem):
        form, result = nodes.Form.CONSTANT, types.crossing(cx, ty, types.OUTWARD)
    elif item.mutable or item.unsafe or not is_freeze(cx.db, MONO_ENV, ty):
        raise CannotCross(f"it is a static `{spell(cx.db, ty)}` that can change")
    else:
        form, result = nodes.Form.STATIC, nodes.Reference(types.crossing(cx, ty, types.SHOWN))
    return nodes.Function(name, path, result, form, doc=cx.doc(definition))


def _function(cx: Context, function: DefId, name: str, path: str, given: Args) -> nodes.Function:
    db = cx.db
    item = hir_queries.item_as(db, function, hir.FnItem)
    if item.unsafe or item.attrs.has("target_feature"):
        raise CannotCross("calling it is `unsafe`")
    if item.is_async:
        raise CannotCross("it is `async`")
    signature = fold.instantiate_erased(queries.fn_sig(db, function))
    if signature.variadic or len(signature.inputs) > MOST_PARAMETERS:
        raise CannotCross(f"it takes more than {MOST_PARAMETERS} arguments")
    choices = generics.choose(cx, function, given, signature.inputs)
    for callable in choices.callables:
        if len([each for each in signature.inputs if callable in fold.walk(each)]) > 1:
            raise types.refusal(cx, callable, "is the type of two callables")

    written = [each.name if each else f"arg{at}" for at, each in enumerate(item.param_names)]
    has_self = function.kind is DefKind.ASSOC_FN and _takes_self(cx, function)
    found = parameters(cx, list(zip(written, signature.inputs, strict=True)), choices)
    receiver = found[0].type if has_self else None
    assert not isinstance(receiver, nodes.Callback)
    for part in fold.walk(fold.subst(signature.output, choices.args)):
        if type(part) is t.Ref and part.region is STATIC and ERASED in fold.walk(part.pointee):
            raise CannotCross(generics.NEEDS_STATIC)  # as `&'static &'a T` implies of `'a`
    output = normal(cx, signature.output, choices.args)
    calls_back = any([isinstance(each.type, nodes.Callback) for each in found])
    if has_self and isinstance(receiver, nodes.Reference) and receiver.is_mutable:
        own_type = normal(cx, signature.inputs[0], choices.args)
    else:
        own_type = None
    result = outcome(cx, output, own_type, found)
    if name in _IN_PLACE and isinstance(receiver, nodes.Reference):
        if isinstance(receiver.target, nodes.Instance):
            result = _giving_receiver(result)
    location = locate(def_span(db, function), function.crate)
    return nodes.Function(
        name,
        path,
        result,
        receiver=receiver,
        parameters=found[has_self:],
        is_brief=not calls_back and call_is_brief(db, function, choices.args),
        doc=cx.doc(function),
        file=location.file if location else "",
        line=location.line if location else 0,
    )


def _giving_receiver(result: nodes.Outcome) -> nodes.Outcome:
    """Python assigns the result of `a += b` to `a`, so None would lose the object."""
    if isinstance(result, nodes.Fallible):
        return replace(result, value=_giving_receiver(result.value))
    return nodes.Receiver(is_implied=True) if result == nodes.UNIT else result


def _takes_self(cx: Context, method: DefId) -> bool:
    items = queries.associated_items(cx.db, method.container)
    return any([each.def_id is method and each.has_self for each in items])


def parameters(
    cx: Context, written: list[tuple[str, t.Ty]], choices: generics.Choices = _NO_CHOICES
) -> tuple[nodes.Parameter, ...]:
    """Their types are as they are declared, with their regions."""
    names = PythonNames()
    return tuple(
        [nodes.Parameter(names.claim(n), _parameter(cx, ty, choices)) for n, ty in written]
    )


def _parameter(cx: Context, ty: t.Ty, choices: generics.Choices) -> nodes.Type | nodes.Callback:
    holder, held = "", ty
    if type(ty) is t.Ref and ty.region is not STATIC:
        holder, held = "&mut" if ty.mutable else "&", ty.pointee
    elif type(ty) is t.Adt and types.library_path(cx, ty) in types.OWNING_POINTERS:
        holder, held = ty.def_id.name, types.type_arguments(ty)[0]
    if (callable := choices.callables.get(held)) is not None:
        if not (callable.must_copy and holder):
            return _callback(cx, callable.signature, "&" if callable.must_copy else holder, choices)
    elif type(held) is t.Dynamic and (signature := _signature_of_object(held)) is not None:
        return _callback(cx, signature, holder, choices)
    if not choices.callables.keys().isdisjoint(fold.walk(ty)):
        raise types.refusal(cx, ty, "holds a callable in a way that is not supported")
    declared = fold.subst(ty, choices.args) if choices.args else ty
    for part in fold.walk(declared):
        if type(part) is t.Ref and part.region is STATIC:
            raise types.refusal(cx, part, "could outlive the Python object that it borrows")
    ty = normal(cx, declared)
    if declared.flags & HAS_PROJECTION and _references(ty) > _references(declared):
        return types.crossing(cx, ty, types.KEPT)  # one that an impl chose may be `'static`
    return types.as_list_to_change(cx, ty) or types.crossing(cx, ty, types.INWARD)


def _references(ty: t.Ty) -> int:
    return len([each for each in fold.walk(fold.erase_regions(ty)) if type(each) is t.Ref])


def _signature_of_object(ty: t.Dynamic) -> t.FnSig | None:
    """Of a `dyn Fn`."""
    if ty.principal is None or f"{ty.principal.value.def_id}" not in generics.CALL_TRAITS:
        return None
    inputs = fold.instantiate_erased(ty.principal).args[0]
    output = fold.instantiate_erased(ty.projections[0]).term
    assert type(inputs) is t.Tuple and isinstance(output, t.Ty)
    return t.FnSig(inputs.elements, output)


def _callback(
    cx: Context, signature: t.FnSig, holder: str, choices: generics.Choices
) -> nodes.Callback:
    inputs = [normal(cx, each, choices.args) for each in signature.inputs]
    output = normal(cx, signature.output, choices.args)
    if is_fallible := types.library_path(cx, output) == types.RESULT:
        output = types.type_arguments(output)[0]
    given = tuple([types.crossing(cx, each, types.OUTWARD) for each in inputs])
    return nodes.Callback(given, types.crossing(cx, output, types.KEPT), is_fallible, holder)


def outcome(
    cx: Context,
    ty: t.Ty,
    receiver: t.Ty | None = None,
    taken: tuple[nodes.Parameter, ...] | None = None,
) -> nodes.Outcome:
    """`receiver` is the type of a `&mut self`. `taken` is None for the item of an iterator."""
    if ty is t.NEVER:
        return nodes.Never()
    if ty is receiver:
        return nodes.Receiver()
    if types.library_path(cx, ty) == types.RESULT:
        value, error = types.type_arguments(ty)
        return _fallible(cx, outcome(cx, value, receiver, taken), error)
    try:
        return types.crossing(cx, ty, types.OUTWARD)
    except CannotCross:
        if taken is None or not cx.implements(ty, ITERATOR):
            raise
    return _iteration(cx, ty, taken)


def _fallible(cx: Context, value: nodes.Outcome, error: t.Ty) -> nodes.Fallible:
    wordings = [each for each in ("Display", "Debug") if cx.implements(error, f"core::fmt::{each}")]
    try:
        crossed = types.crossing(cx, error, types.OUTWARD)
    except CannotCross:
        crossed = None
    return nodes.Fallible(value, crossed, "".join(wordings[:1]).lower(), spell(cx.db, error))


def iterator_item(cx: Context, ty: t.Ty) -> nodes.Outcome:
    return outcome(cx, normal(cx, t.Projection(trait_item(cx, ITERATOR, "Item"), (ty,))))


def trait_item(cx: Context, trait: str, name: str) -> DefId:
    return queries.items_by_name(cx.db, library_item(cx.resolver, trait))[name][0].def_id


def _iteration(cx: Context, ty: t.Ty, taken: tuple[nodes.Parameter, ...]) -> nodes.Iteration:
    """It keeps the arguments, so it can change threads only if they all can."""
    plain = [each.type for each in taken if not isinstance(each.type, nodes.Callback)]
    if any([nodes.is_written_back(each) for each in plain]):
        raise types.refusal(cx, ty, "could change a list after the call")
    parts = [part for each in plain for part in nodes.within(each)]
    classes = [cx.classes[each.number] for each in parts if isinstance(each, nodes.Instance)]
    has_rc = any([isinstance(each, nodes.Pointer) and each.kind == "Rc" for each in parts])
    is_send = not has_rc and all([each.is_send and each.is_sync for each in classes])
    revealed = queries.normalize_erasing(cx.db, MONO_ENV, ty)
    calls_back = len(plain) < len(taken)
    return nodes.Iteration(
        iterator_item(cx, ty),
        is_send and cx.implements(revealed, "core::marker::Send", MONO_ENV),
        not calls_back and call_is_brief(cx.db, trait_item(cx, ITERATOR, "next"), (ty,)),
        not queries.needs_drop(cx.db, MONO_ENV, revealed) or drop_is_brief(cx.db, revealed),
    )
