"""The whole glue of one crate.

Invariant: the module that it makes needs only CPython. It carries `prelude.py`, and a plan in the
form of a Python literal, by which the prelude gives each routine and class its place.
"""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import astuple

from limonite.extension.glue import classes
from limonite.extension.glue.context import Glue, Routine, c_string, owned_instances, string
from limonite.extension.glue.functions import add_routine, routine_of
from limonite.surface import nodes

_PRELUDE = Path(__file__).parent.parent / "prelude.py"


def write_glue(surface: nodes.Surface, name: str) -> str:
    """`name` is the module's in Python, with its packages."""
    glue = Glue(surface.classes)
    class_plans = [classes.class_plan(glue, at, name) for at in range(len(surface.classes))]
    modules = [
        (name + module.name, module.doc, [_member(glue, each) for each in module.members])
        for module in surface.modules
    ]
    flushing = ["{ let _released = rt::Released::new(); rt::flush() }", "rt::none()"]
    flush = add_routine(glue, Routine("flush"), None, "", flushing)  # for notebooks
    if glue.returns_iterators:
        class_plans.append(classes.iterator_plan(glue, name))
    plan = {
        "routines": list(map(astuple, glue.routines)),
        "classes": class_plans,
        "modules": modules,
        "flush": flush,
    }
    prelude = f"{_PRELUDE.read_text(encoding='utf-8')}\nPLAN.update({plan!a})\n"
    start = f"""static MODULE: rt::Module = rt::Module {{
    prelude: {c_string(prelude)},
    classes: &[{", ".join([f"&CLASS{at}" for at in range(len(class_plans))])}],
    functions: &[{", ".join([f"&FUNCTION{at}" for at in range(len(glue.routines))])}],
}};
#[export_name = {string(_start_symbol(name.rpartition(".")[2]))}]
unsafe extern "C" fn start() -> Object {{
    rt::define(&MODULE)
}}"""
    uses = "use rt::{Call, Holds, Object, Owned};\nuse user as _;"
    return "\n".join([uses, *glue.items, start, ""])


def _start_symbol(name: str) -> str:
    """By the rule of PEP 489."""
    if name.isascii():
        return f"PyInit_{name}".replace("-", "_")
    return f"PyInitU_{name.encode('punycode').decode()}".replace("-", "_")


def _member(
    glue: Glue, member: nodes.Function | nodes.ClassName | nodes.ModuleName | nodes.LeftOut
) -> classes.Member:
    match member:
        case nodes.LeftOut():
            return member.name, "missing", member.reason
        case nodes.ClassName():
            return member.name, "class", member.number
        case nodes.ModuleName():
            return member.name, "module", member.number
    kind = "function"
    if member.is_value:  # each use of a Rust constant is a value of its own, which may be moved
        has_objects = any(map(owned_instances, nodes.given_by(member.result)))
        kind = "value" if has_objects else "constant"
    return member.name, kind, routine_of(glue, member)
