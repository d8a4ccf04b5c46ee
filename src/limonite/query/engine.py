"""Queries: memoised functions of the database and a key.

Invariant: a result never changes once it is returned. One that met an error, its own or that of a
result it used, is tainted: it is never stored, and it taints whatever reads it.
Arguments are positional, and hashable.

    @query                    memoised for this compilation
    @stored(Layer.MEANING)    keyed by one `DefId` or crate; kept on disk for library crates
    @declared(layer)          only a signature; a later package supplies `@provides(...)`

The wrappers are plain closures, so that deep chains of queries never pass through C frames.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any, TypeVar, cast

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId, DefId
from limonite.base.span import Span
from limonite.query.db import Db, Layer
from limonite.query.errors import describe_cycle
from limonite.query.store import MISSING, Answers

F = TypeVar("F", bound=Callable[..., Any])
QueryFrame = tuple[str, tuple[Any, ...]]


class _Query:
    __slots__ = ("has_one_key", "layer", "name", "provider", "recover")

    def __init__(
        self, function: Callable[..., Any], provider: Callable[..., Any] | None, layer: Layer | None
    ) -> None:
        self.name = function.__name__
        # Its answers are then kept by that key and not by a tuple, which is slower to compare.
        self.has_one_key = function.__code__.co_argcount == 2
        self.provider = provider
        self.layer = layer
        self.recover: Callable[..., Any] | None = None


_QUERIES: dict[Callable[..., Any], _Query] = {}
_NAMES: set[str] = set()


def query(function: F) -> F:
    return _define(function, function, None)


def stored(layer: Layer) -> Callable[[F], F]:
    return lambda function: _define(function, function, layer)


def declared(layer: Layer | None = None) -> Callable[[F], F]:
    """The decorated function is never called; write `raise NotImplementedError` as its body."""
    return lambda function: _define(function, None, layer)


def provides(declaration: F) -> Callable[[F], F]:
    """Makes the decorated function compute `declaration`. Call the declaration, not this."""

    def install(provider: F) -> F:
        _QUERIES[declaration].provider = provider
        return provider

    return install


def on_cycle(target: F) -> Callable[[F], F]:
    """The decorated function answers `target` when it is asked again while it is running.

    It reports the cycle if that is an error. Without one, a cycle is fatal (E0391).
    """

    def install(recover: F) -> F:
        _QUERIES[target].recover = recover
        return recover

    return install


def feed(db: Db, target: Callable[..., Any], key: Any, value: object) -> None:
    """Gives a one-key query its answer, for a stage that computes many answers at once."""
    spec = _QUERIES[target]
    db = _answerer(db, spec, key)
    db.memo[spec.name][key] = value
    if spec.layer is not None and (store := _store_for(db, spec.layer, key)) is not None:
        store.put(spec.name, _text(key), value)


def defer(db: Db, target: Callable[..., Any], key: Any, load: Callable[[], object]) -> None:
    """As `feed`, for an answer of the local crate that is worth loading only if it is asked for."""
    db.deferred[_QUERIES[target].name, (key,)] = load


def recall(db: Db, target: Callable[..., Any], find: Callable[..., object]) -> None:
    """As `defer`, for every key at once. `find` gives `MISSING` where it has no answer."""
    db.recalled.setdefault(_QUERIES[target].name, []).append(find)


def recall_stored(db: Db, find: Callable[[str, DefId | CrateId], object]) -> None:
    """As `recall`, for every query that `stored_answers` lists. `find` also gets its table."""
    for target, spec in _QUERIES.items():
        if spec.layer is not None:
            recall(db, target, partial(find, spec.name))


def _recalled(db: Db, name: str, key: tuple[Any, ...]) -> Any:
    for find in db.recalled[name]:
        if (value := find(*key)) is not MISSING:
            return value
    return MISSING


def peek(db: Db, target: Callable[..., Any], key: Any, default: Any = None) -> Any:
    """A one-key query's answer if it has been fed, computed or stored, without computing it."""
    spec = _QUERIES[target]
    db = _answerer(db, spec, key)
    if db.tainted and (spec.name, (key,)) in db.tainted:
        return target(db, key)
    value = db.memo[spec.name].get(key, MISSING)
    if value is MISSING and spec.layer is not None:
        if (store := _store_for(db, spec.layer, key)) is not None:
            value = store.get(spec.name, _text(key))
        elif spec.name in db.recalled:
            value = _recalled(db, spec.name, (key,))
        if value is not MISSING:
            db.memo[spec.name][key] = value
    return default if value is MISSING else value


def stored_answers(
    db: Db, crate: CrateId, layers: tuple[Layer, ...] = tuple(Layer)
) -> list[tuple[str, str, object]]:
    """The table, key and value of each answer about `crate` that is worth keeping."""
    return [
        (spec.name, _text(key), value)
        for spec in _QUERIES.values()
        if spec.layer in layers
        for key, value in db.memo[spec.name].items()
        if (key if isinstance(key, str) else key.crate) == crate
    ]


def forget(db: Db, target: Callable[..., Any], *key: object) -> None:
    """Frees an answer that is unlikely to be asked for again. If it is, it is made anew."""
    db.memo[_QUERIES[target].name].pop(key, None)


def has_answer(db: Db, target: Callable[..., Any], *key: object) -> bool:
    spec = _QUERIES[target]
    return (key[0] if spec.has_one_key else key) in db.memo[spec.name]


def answered_keys(db: Db) -> dict[str, list[tuple[Any, ...]]]:
    """By the name of each query."""
    return {
        spec.name: [(key,) if spec.has_one_key else key for key in db.memo[spec.name]]
        for spec in _QUERIES.values()
    }


def is_running(db: Db, target: Callable[..., Any], *key: object) -> bool:
    return (_QUERIES[target].name, key) in db.stack


def query_stack_of(exception: BaseException) -> list[QueryFrame]:
    """The queries that an exception passed through, innermost first."""
    frames: list[QueryFrame] = exception.__dict__.setdefault("query_stack", [])
    return frames


def describe(frame: QueryFrame) -> str:
    name, key = frame
    return f"{name}({', '.join(map(repr, key))})"


def _define(function: F, provider: Callable[..., Any] | None, layer: Layer | None) -> F:
    name = function.__name__
    assert name not in _NAMES, f"two queries are named {name}"
    _NAMES.add(name)
    spec = _Query(function, provider, layer)

    def ask_one(db: Db, key: Any) -> Any:
        value = db.memo[name].get(key, MISSING)
        return _execute(db, spec, (key,), key) if value is MISSING else value

    def ask_several(db: Db, *key: Any) -> Any:
        value = db.memo[name].get(key, MISSING)
        return _execute(db, spec, key, key) if value is MISSING else value

    ask = cast(F, ask_one if spec.has_one_key else ask_several)
    update_wrapper(ask, function)
    _QUERIES[ask] = spec
    return ask


def _execute(db: Db, spec: _Query, key: tuple[Any, ...], memo_key: Any) -> Any:
    name = spec.name
    if spec.layer is not None and (library := _answerer(db, spec, memo_key)) is not db:
        value = library.memo[name].get(memo_key, MISSING)
        if value is MISSING:
            value = _execute(library, spec, key, memo_key)
        db.memo[name][memo_key] = value
        return value
    frame = (name, key)
    if db.tainted and frame in db.tainted:
        db.meet_error_again()
        return db.tainted[frame]
    store = None if spec.layer is None else _store_for(db, spec.layer, key[0])
    if store is not None:
        value = store.get(name, _text(key[0]))
        if value is not MISSING:
            db.memo[name][memo_key] = value
            return value
    if db.deferred and frame in db.deferred:
        value = db.memo[name][memo_key] = db.deferred.pop(frame)()
        return value
    if name in db.recalled and (value := _recalled(db, name, key)) is not MISSING:
        db.memo[name][memo_key] = value
        return value
    if frame in db.stack:
        if spec.recover is None:
            raise db.sink.fatal(cycle_error(db, frame))
        return spec.recover(db, *key)
    assert spec.provider is not None, f"no provider is installed for the query {name}"
    mark = db.error_mark()
    db.stack[frame] = None
    try:
        value = spec.provider(db, *key)
    except Exception as exception:
        query_stack_of(exception).append(frame)
        raise
    finally:
        del db.stack[frame]
    if db.failed_since(mark):
        db.tainted[frame] = value
        return value
    db.memo[name][memo_key] = value
    if store is not None:
        store.put(name, _text(key[0]), value)
    return value


def report_cycle(db: Db, target: Callable[..., Any], *key: object) -> None:
    """For an `on_cycle` function whose cycle is an error."""
    db.emit(cycle_error(db, (_QUERIES[target].name, key)))


def cycle_error(db: Db, repeated: QueryFrame) -> Diagnostic:
    frames = list(db.stack)
    cycle = frames[frames.index(repeated) :]
    definitions = [part for _, key in cycle for part in key if isinstance(part, DefId)]
    span = def_span(db, definitions[0]) if definitions else None
    return describe_cycle(cycle, span)


def _answerer(db: Db, spec: _Query, key: DefId | str) -> Db:
    if spec.layer is not None and (key if isinstance(key, str) else key.crate) in db.stored_crates:
        return db.library
    return db


def _store_for(db: Db, layer: Layer, key: DefId | str) -> Answers | None:
    crate = key if isinstance(key, str) else key.crate
    return db.stores.get(layer) if crate in db.stored_crates else db.compiled_crates.get(crate)


def _text(key: DefId | str) -> str:
    return key if isinstance(key, str) else key.key


@declared()
def def_span(db: Db, definition: DefId) -> Span:
    """Where to point at a definition: an item's header, without its body."""
    raise NotImplementedError
