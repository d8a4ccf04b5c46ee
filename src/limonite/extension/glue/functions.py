"""The routine that Python calls for a Rust function.

Invariant: the GIL is held at all times but during the call itself. The receiver is borrowed after
the arguments are read, since reading them can run Python code that uses it.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.extension.glue import inward, outward
from limonite.extension.glue.context import (
    Glue,
    Routine,
    c_string,
    flag,
    pointer_path,
    spell,
    string,
)
from limonite.surface import nodes

_ENTRY = "this: Object, arguments: *const Object, count: usize, names: Object"
_HOLDERS = {"": "{}", "&": "&*holds.keep({})", "&mut": "holds.keep({})"}


def add_routine(glue: Glue, routine: Routine, owner: int | None, doc: str, body: list[str]) -> int:
    """`body` has `call` and `holds`, and ends in an `Owned`. `owner` is the class of a method."""
    number, name = len(glue.routines), routine.label.rpartition(".")[2]
    glue.routines.append(routine)
    signature = ["$self"] * (owner is not None) + signature_words(routine)
    statements = "\n    ".join(body)
    glue.items.append(f"""static FUNCTION{number}: rt::Function = rt::Function {{
    number: {number},
    name: {c_string(name)},
    doc: {c_string(with_signature(name, signature, doc))},
    parameters: &[{", ".join(map(string, routine.parameters))}],
    required: {routine.required},
    class: {"None" if owner is None else f"Some(&CLASS{owner})"},
    entry: entry{number},
    body: body{number},
}};
unsafe extern "C" fn entry{number}({_ENTRY}) -> Object {{
    rt::run(this, arguments, count, names, &FUNCTION{number})
}}
unsafe fn body{number}(call: &Call, holds: &Holds) -> Owned {{
    {statements}
}}""")
    return number


def signature_words(routine: Routine) -> list[str]:
    return [name + "=None" * (at >= routine.required) for at, name in enumerate(routine.parameters)]


def with_signature(name: str, words: list[str], doc: str) -> str:
    """As CPython wants the documentation of what is not written in Python."""
    return f"{name}({', '.join(words)})\n--\n\n{doc}"


def routine_of(glue: Glue, function: nodes.Function, owner: int | None = None) -> int:
    """`owner` is the class that it is a member of."""
    if function not in glue.numbers:
        glue.numbers[function] = _add_function(glue, function, owner)
    return glue.numbers[function]


def _add_function(glue: Glue, function: nodes.Function, owner: int | None) -> int:
    label = function.name if owner is None else f"{glue.classes[owner].name}.{function.name}"
    required = function.required
    if function.receiver is not None and owner is not None and glue.classes[owner].is_choice:
        parameters = (nodes.Parameter("self", function.receiver), *function.parameters)
        function, required = replace(function, receiver=None, parameters=parameters), required + 1
    names = tuple([each.name for each in function.parameters])
    routine = Routine(label, names, required, function.file, function.line)
    body = _body(glue, function, len(glue.routines))
    return add_routine(glue, routine, owner if function.receiver else None, function.doc, body)


def _body(glue: Glue, function: nodes.Function, number: int) -> list[str]:
    lines, finishing, after, arguments = [], [], [], []
    if function.form is nodes.Form.COMPARISON:
        pair = "call.receiver, call.argument(0)"
        pair = pair if function.receiver else "call.argument(0), call.argument(1)"
        lines.append(f"if let Some(answer) = rt::unless_alike({pair}) {{ return answer }}")
    for at, parameter in enumerate(function.parameters):
        name, type, source = f"argument{at}", parameter.type, f"call.argument({at})"
        if isinstance(type, nodes.Callback):
            lines.append(f"let callable = rt::Shared::callable({source});")
            lines.append(f"let {name} = {_closure(glue, type)};")
        elif nodes.is_written_back(type):
            assert isinstance(type, nodes.Reference)
            lines.append(f"let list{at} = {source};")
            lines.append(f"let {name}: *mut _ = {inward.reader(glue, type)}(holds, list{at});")
            items = outward.shown(glue, type.target, f"&*{name}")
            after.append(f"rt::write_back(list{at}, {items});")
            name = f"holds.lend({name})"
        else:
            lines.append(f"let {name} = {inward.reader(glue, type)}(holds, {source});")
            finishing += _finishing(glue, type, name)
        arguments.append(name)
    if function.parameters:
        lines.append("call.end_arguments();")
    if function.receiver is not None:
        lines.append(f"let this = {inward.reader(glue, function.receiver)}(holds, call.receiver);")
        finishing += _finishing(glue, function.receiver, "this")
        arguments.insert(0, "this")
    call = f"let result = {_apart(_expression(function, arguments), function.is_brief)};"
    if function.form is nodes.Form.NEXT:
        ending = _next_item(glue, function.result, number)
    else:
        ending = _outcome(glue, function.result, "result", number)
    return [*lines, *finishing, call, *after, ending]


def _finishing(glue: Glue, type: nodes.Type, name: str) -> list[str]:
    value = inward.finished(glue, type, name)
    return [] if value == name else [f"let {name} = {value};"]


def _expression(function: nodes.Function, arguments: list[str]) -> str:
    match function.form:
        case nodes.Form.CONSTANT:
            return function.path
        case nodes.Form.STATIC:
            return f"&{function.path}"
        case nodes.Form.LITERAL:
            fields = [f"{label}: {value}" for label, value in zip(function.labels, arguments)]
            return f"{function.path} {{ {', '.join(fields)} }}"
    return f"{function.path}({', '.join(arguments)})"


def _apart(expression: str, is_brief: bool) -> str:
    """Lets other threads run meanwhile."""
    return expression if is_brief else f"{{ let _released = rt::Released::new(); {expression} }}"


def _closure(glue: Glue, callback: nodes.Callback) -> str:
    """It owns `callable`, and any thread may call it."""
    taken = [f"item{at}: {spell(glue, each)}" for at, each in enumerate(callback.parameters)]
    given = [outward.given(glue, it, f"item{at}") for at, it in enumerate(callback.parameters)]
    lines = [
        "let _attached = rt::Attached::new();",
        f"let answer = callable.call(&[{', '.join([f'{each}.get()' for each in given])}]);",
    ]
    if callback.result == nodes.UNIT:
        lines.append("let value = ();")
    else:
        lines.append("let holds = Holds::new();")
        lines.append(f"let value = {inward.reader(glue, callback.result)}(&holds, answer.get());")
        lines += _finishing(glue, callback.result, "value")
    lines.append("Ok(value)" if callback.is_fallible else "value")
    closure = f"move |{', '.join(taken)}| {{ {' '.join(lines)} }}"
    if callback.holder in _HOLDERS:
        return _HOLDERS[callback.holder].format(closure)
    return f"{pointer_path(callback.holder)}::new({closure})"


def _outcome(glue: Glue, outcome: nodes.Outcome, value: str, number: int) -> str:
    """`number` is that of the routine, whose place an `Err` is reported at."""
    match outcome:
        case nodes.Never():
            return value
        case nodes.Receiver(is_implied=True):
            return "Owned::share(call.receiver)"
        case nodes.Receiver():
            return f"rt::receiver_again(call.receiver, (&raw const *{value}).cast())"
        case nodes.Fallible():
            wording = outcome.wording
            message = f"&rt::{wording}(&error)" if wording else string(outcome.error_name)
            error = outward.given(glue, outcome.error or nodes.UNIT, "error")
            success = _outcome(glue, outcome.value, "value", number)
            failure = f"call.fail({number}, {message}, {error})"
            return f"match {value} {{ Ok(value) => {success}, Err(error) => {failure} }}"
        case nodes.Iteration():
            glue.returns_iterators = True
            items = "&mut items"
            if not outcome.drop_is_brief:
                value, items = f"rt::DroppedApart::new({value})", "items.get()"
            advance = _apart(f"Iterator::next({items})", outcome.is_brief)
            item = _next_item(glue, outcome.item, number)
            step = f"Box::new(move |call: &Call| {{ let result = {advance}; {item} }})"
            arguments = f"&CLASS{len(glue.classes)}, holds, {flag(outcome.is_send)}, {step}"
            return f"{{ let mut items = {value}; rt::iterate({arguments}) }}"
        case _:
            return outward.given(glue, outcome, value)


def _next_item(glue: Glue, item: nodes.Outcome, number: int) -> str:
    converted = _outcome(glue, item, "item", number)
    return f"match result {{ Some(item) => {converted}, None => Owned::NOTHING }}"
