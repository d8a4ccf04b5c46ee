"""The Python half of the run-time. Each extension module carries this text, and runs it once.

It puts the module's routines and classes in their places, and words the errors. The Rust half calls
the functions that have no `_`.

Invariant: it needs only Python's own library, since a wheel is used without limonite.
"""

from __future__ import annotations

import sys
from types import ModuleType, TracebackType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

PLAN: dict[str, Any] = {}  # `glue/module.py` adds the line that fills it

_ROUTINES: list[Any] = []
_CLASSES: list[Any] = []
_MODULES: list[ModuleType] = []
_ROOT: dict[str, Any] = {}  # what `install` gives a module
_FRAMES: dict[tuple[str, int, str], FrameType] = {}
_BLAMED = (TypeError, ValueError, OverflowError, RuntimeError, BufferError)


# Starting


def adopt(number: int) -> object:
    """A class that Rust need not make, or an `Enum`'s members."""
    plan, made = PLAN["classes"][number], None
    if plan["home"]:
        made = sys.modules[plan["home"]].__rust_classes__[plan["key"]]
    elif "choices" in plan:
        from enum import Enum

        make: Any = Enum
        made = make(plan["name"], [each[:2] for each in plan["choices"]], module=plan["module"])
        made.__doc__ = plan["doc"]
        for name, _, doc in plan["choices"]:
            made[name].__doc__ = doc
    return tuple(made) if made and "choices" in plan else made


def assemble(classes: list[Any], routines: list[Any]) -> None:
    _ROUTINES[:] = routines
    _CLASSES[:] = [type(each[0]) if isinstance(each, tuple) else each for each in classes]
    for made, plan in zip(_CLASSES, PLAN["classes"]):
        if not plan["home"]:
            _fill_class(made, plan)


def install(module: ModuleType) -> None:
    """Also for a module that an earlier build had filled, as `importlib.reload` gives."""
    if not _MODULES:
        _MODULES[:] = [module, *[ModuleType(name) for name, _, _ in PLAN["modules"][1:]]]
        for inner, plan in zip(_MODULES[1:], PLAN["modules"][1:]):
            vars(inner).update(_namespace(*plan))
        _ROOT.update(_namespace(*PLAN["modules"][0]), __rust_install__=install)
        _ROOT["__rust_flush__"] = _ROUTINES[PLAN["flush"]]
        _ROOT["__rust_classes__"] = dict(zip([each["key"] for each in PLAN["classes"]], _CLASSES))
    for name in vars(module).get("__all__", ()):
        vars(module).pop(name, None)
    vars(module).update(_ROOT)
    if sys.modules.get(module.__name__) is module:
        sys.modules.update({inner.__name__: inner for inner in _MODULES[1:]})


def _namespace(module: str, doc: str, members: list[tuple[str, str, Any]]) -> dict[str, Any]:
    names: dict[str, Any] = {}
    made_anew, reasons = {}, {}
    for name, kind, detail in members:
        if kind == "function":
            names[name] = _ROUTINES[detail]
            names[name].__module__ = names[name].__module__ or module
        elif kind == "constant":
            names[name] = _ROUTINES[detail]()
        elif kind == "value":
            made_anew[name] = _ROUTINES[detail]
        elif kind == "missing":
            reasons[name] = detail
        else:
            names[name] = (_CLASSES if kind == "class" else _MODULES)[detail]

    def look_up(name: str) -> object:
        if name in made_anew:
            return made_anew[name]()
        if name in reasons:
            raise _left_out(f"{module}.{name}", reasons[name])
        if name in ("RustError", "Panic"):
            return _exception(name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    public = [*names, *made_anew]
    names |= {"__all__": public, "__dir__": lambda: public, "__getattr__": look_up}
    return names | {"__doc__": doc or None}


def _left_out(name: str, reason: str) -> Exception:
    """`from .. import` would put its own words in place of an `AttributeError`'s."""
    from opcode import opmap

    user = sys._getframe(1).f_back
    is_import = user and user.f_code.co_code[user.f_lasti] == opmap["IMPORT_FROM"]
    return (ImportError if is_import else AttributeError)(f"`{name}` is left out: {reason}")


def _fill_class(made: Any, plan: dict[str, Any]) -> None:
    for name, kind, detail in plan["members"]:
        setattr(made, name, _class_member(made, name, kind, detail))
    if "choices" in plan:
        return
    own = vars(made)
    made.__rust_new__ = _constructor(plan["name"], plan["constructor"])
    setattr(made, "__match_args__", plan["positional"])  # noqa: B010
    if "__eq__" in own and "__hash__" not in own:
        made.__hash__ = None
    if callable(own.get("__next__")) and "__iter__" not in own:
        made.__iter__ = lambda self: self
    if "__copy__" in own:
        made.__deepcopy__ = lambda self, memo: self.__copy__()


def _class_member(made: Any, name: str, kind: str, detail: Any) -> object:
    if kind == "function":
        return _ROUTINES[detail]
    if kind == "wrapped":
        return _as_method(_ROUTINES[detail])
    if kind == "value":
        return _Computed(_ROUTINES[detail])
    if kind == "field":
        getter, setter, doc = detail
        field = property(_ROUTINES[getter], None if setter is None else _ROUTINES[setter], doc=doc)
        getattr(field, "__set_name__")(made, name)  # noqa: B009
        return field
    if kind == "missing":
        return _Computed(
            _refusal(AttributeError, f"`{made.__name__}.{name}` is left out: {detail}")
        )
    number, constructor, fields, reasons, doc = detail
    label = f"{made.__name__}.{name}"
    members = {"__module__": made.__module__, "__qualname__": label, "__match_args__": fields}
    members |= {"__doc__": doc, "__rust_new__": _constructor(label, constructor)}
    return _Variant(name, (), members | {"_enum": made, "_number": number, "_reasons": reasons})


def _as_method(routine: Any) -> Any:
    def method(*arguments: object, **keywords: object) -> object:
        return routine(*arguments, **keywords)

    method.__name__, method.__doc__ = routine.__name__, routine.__doc__
    vars(method)["__wrapped__"] = routine
    return method


def _constructor(name: str, routine: int | str) -> Any:
    if isinstance(routine, int):
        return _ROUTINES[routine]
    return _refusal(TypeError, f"Python cannot make a `{name}`: {routine}")


def _refusal(kind: type[Exception], message: str) -> Callable[..., object]:
    def refuse(*arguments: object, **keywords: object) -> object:
        raise kind(message)

    return refuse


class _Computed:
    """An attribute of a class that is worked out at each use."""

    def __init__(self, compute: Callable[[], object]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: object = None) -> object:
        return self._compute()


class _Variant(type):
    """A value's class is its enum, since a method can change its variant."""

    def __call__(cls: Any, /, *arguments: object, **keywords: object) -> Any:
        return cls.__rust_new__(*arguments, **keywords)

    def __instancecheck__(cls: Any, value: Any) -> bool:
        return type(value) is cls._enum and value.__rust_variant__() == cls._number


# Conversions that are seldom needed


def as_bool(value: object) -> bool:
    if type(value).__module__ != "numpy" or type(value).__name__ not in ("bool", "bool_"):
        raise TypeError(f"expected bool, not {type(value).__name__}")
    return bool(value)


def as_path(text: str) -> object:
    from pathlib import Path

    return Path(text)


def entries(mapping: Any) -> object:
    if not hasattr(mapping, "keys"):
        raise TypeError(f"expected a dict or another mapping, not {type(mapping).__name__}")
    return list(mapping.items())


# Errors


def _exception(name: str) -> type[Exception]:
    """limonite's own where that is installed, so that one `except` serves every module."""
    if name not in PLAN:
        try:
            PLAN[name] = getattr(__import__("limonite"), name)
        except (ImportError, AttributeError):
            PLAN[name] = type(name, (Exception,), {"__module__": PLAN["modules"][0][0]})
    found: type[Exception] = PLAN[name]
    return found


def rust_error(routine: int, message: str, value: object) -> Exception:
    label, _, _, file, line = PLAN["routines"][routine]
    error = _exception("RustError")(message)
    vars(error).update(message=message, value=value)
    return _placed(error, file, line, label)


def panic(routine: int, message: str, file: str = "", line: int = 0) -> Exception:
    label, _, _, own_file, own_line = PLAN["routines"][routine] if routine >= 0 else _IN_DROP
    file, line = (file, line) if file else (own_file, own_line)
    error = _exception("Panic")(f"{message} (at {file}:{line})" if file else message)
    vars(error).update(message=message)
    return _placed(error, file, line, label)


_IN_DROP = ("drop", (), 0, "", 0)


def _placed(error: Exception, file: str, line: int, label: str) -> Exception:
    """Ends its traceback at a line of Rust."""
    vars(error).update(file=file, line=line)
    if not file:
        return error
    if (file, line, label) not in _FRAMES:
        stand_in: Any = lambda: (yield)  # noqa: E731
        code = stand_in.__code__.replace(co_filename=file, co_firstlineno=line, co_name=label)
        _FRAMES[file, line, label] = type(stand_in)(code, {})().gi_frame
    return error.with_traceback(TracebackType(None, _FRAMES[file, line, label], 0, line))


def blame(error: Exception, routine: int, parameter: int) -> None:
    """Says which argument it is about, unless the user's own code raised it."""
    label, names, *_ = PLAN["routines"][routine]
    trace = error.__traceback__
    while trace is not None and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    if trace is None and type(error) in _BLAMED and len(error.args) == 1:
        error.args = (f"argument `{names[parameter]}` of `{label}`: {error}",)
        error.__traceback__ = None


def misfit(routine: int, count: int, keywords: tuple[str, ...] | None) -> TypeError:
    label, names, required, *_ = PLAN["routines"][routine]
    if count > len(names):
        return TypeError(f"{label}() takes {len(names)} arguments but {count} were given")
    for keyword in keywords or ():
        if keyword not in names:
            return TypeError(f"{label}() got an unexpected keyword argument {keyword!r}")
        if keyword in names[:count]:
            return TypeError(f"{label}() got multiple values for argument {keyword!r}")
    missing = [repr(name) for name in names[count:required] if name not in (keywords or ())]
    return TypeError(f"{label}() missing required arguments: {', '.join(missing)}")


def abridged(number: Any) -> str:
    is_huge = isinstance(number, int) and number.bit_length() > 256
    return f"an integer of {number.bit_length()} bits" if is_huge else f"{number}"


def wrong_class(wanted: type, value: object) -> TypeError:
    found = type(value)
    if found.__name__ == wanted.__name__ and hasattr(found, "__rust_new__"):
        return TypeError(f"this `{found.__name__}` is of another module, or of another build")
    hint = f"; call `{value.__qualname__}()` for a value" if isinstance(value, _Variant) else ""
    return TypeError(
        f"expected {wanted.__name__}, not {'a class' if hint else found.__name__}{hint}"
    )


def absent_field(value: object, name: str) -> AttributeError:
    variants = [each for each in vars(type(value)).values() if isinstance(each, _Variant)]
    variant: Any = next(each for each in variants if isinstance(value, each))
    if name in variant._reasons:
        label = f"{variant.__qualname__}.{name}"
        return AttributeError(f"`{label}` is left out: {variant._reasons[name]}")
    return AttributeError(f"`{variant.__qualname__}` has no field `{name}`")


def unfit_buffer(buffer: Any, fault: str, element: str, width: int) -> Exception:
    if fault == "element":
        found = getattr(buffer, "dtype", None)
        found = f"format {memoryview(buffer).format!r}" if found is None else found
        return TypeError(f"expected a buffer of `{element}`, not of {found}")
    if fault == "read-only":
        return TypeError("it is to be changed, but the buffer is read-only")
    return ValueError(
        {
            "width": f"expected rows of {width} items",
            "order": "the buffer is not contiguous, row by row; copy it with `ascontiguousarray`",
            "alignment": f"the buffer is not aligned for `{element}`",
            "bool": "the buffer holds a byte that is neither 0 nor 1",
        }[fault]
    )
