"""The one representation of types, regions, constants, predicates and signatures.

Invariant: a term is its class, a `head` of plain data, and `args`, which are terms. There is one
object per such triple, so terms are compared with `is`, and one function can fold or unify them
all. A term caches only structural facts, so compilations share them.
"""

from __future__ import annotations

from typing import Any, ClassVar, Generic, Self, TypeVar

from limonite.base.ids import unshared

# What a term contains, at any depth.
HAS_TY_PARAM = 1 << 0  # a type or const parameter
HAS_REGION_PARAM = 1 << 1
HAS_TY_INFER = 1 << 2  # a type, integer, float or const variable
HAS_REGION_INFER = 1 << 3
HAS_TY_PLACEHOLDER = 1 << 4
HAS_REGION_PLACEHOLDER = 1 << 5
HAS_PROJECTION = 1 << 6
HAS_OPAQUE = 1 << 7
HAS_UNEVALUATED = 1 << 8
HAS_FREE_REGION = 1 << 9  # any region that is neither bound nor erased
HAS_ERASED_REGION = 1 << 10
HAS_BOUND_VARS = 1 << 11  # a binder that declares at least one region
HAS_ERROR = 1 << 12
HAS_HOLE = 1 << 13
HAS_REGION_VAR = 1 << 14

HAS_PARAM = HAS_TY_PARAM | HAS_REGION_PARAM
HAS_REGION = HAS_FREE_REGION | HAS_ERASED_REGION
HAS_INFER = HAS_TY_INFER | HAS_REGION_INFER
HAS_ALIAS = HAS_PROJECTION | HAS_OPAQUE | HAS_UNEVALUATED


class Term:
    """Subclasses name their parts in `_unpack`, and are made through their own `__new__`."""

    __slots__ = ("args", "escape", "family", "flags", "head")

    own_flags: ClassVar[int] = 0
    families: ClassVar[_Families]

    head: Any
    args: Args
    family: _Family[Self]  # `family[args]` is `with_args(args)`, for the hottest folds
    flags: int
    escape: int  # how many binders outside this term its bound regions reach; 0 for none

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.families = _Families(cls)

    def _unpack(self) -> None:
        """Fills in the named parts from `head` and `args`; runs once per term."""

    def with_args(self, args: Args) -> Self:
        return self.family[args]

    def __reduce__(self) -> tuple[object, ...]:
        return intern, (type(self), self.head, self.args)

    def __repr__(self) -> str:
        from limonite.ty.printer import EXACT

        return EXACT.show(self)

    def __str__(self) -> str:
        from limonite.ty.printer import CURRENT, EXACT

        return CURRENT.get(EXACT).show(self)


Args = tuple[Term, ...]
T = TypeVar("T", bound=Term)
T_co = TypeVar("T_co", bound=Term, covariant=True)


class _Family(dict[Args, T]):
    """The terms of one class and head, by their arguments. Looking one up makes it."""

    __slots__ = ("head", "sort")

    def __init__(self, sort: type[T], head: Any) -> None:
        self.sort = sort
        self.head = head

    def __missing__(self, args: Args) -> T:
        args = (*args,)  # see `unshared`
        term = object.__new__(self.sort)
        flags, escape = term.own_flags, 0
        for arg in args:
            flags |= arg.flags
            if arg.escape > escape:
                escape = arg.escape
        term.head, term.args, term.flags, term.escape = self.head, args, flags, escape
        term.family = self
        term._unpack()
        self[args] = term
        return term


class _Families(dict[Any, _Family[Any]]):
    """Those of one class, by head."""

    def __init__(self, sort: type[Term]) -> None:
        self.sort = sort

    def __missing__(self, head: Any) -> _Family[Any]:
        head = _unshared(head)
        family = self[head] = _Family(self.sort, head)
        return family


def intern(cls: type[T], head: Any, args: Args) -> T:
    term: T = cls.families[head][args]
    return term


def _unshared(head: Any) -> Any:
    if type(head) is tuple:
        return (*[_unshared(part) for part in head],)
    return unshared(head) if type(head) is str else head


def flags_of(args: Args) -> int:
    flags = 0
    for arg in args:
        flags |= arg.flags
    return flags


class Binder(Term, Generic[T_co]):
    """`for<...> value`, declaring `count` regions, which `BoundRegion`s index de Bruijn's way."""

    __slots__ = ("count", "value")
    count: int
    value: T_co

    def __new__(cls, value: T_co, count: int = 0) -> Binder[T_co]:
        return intern(cls, count, (value,))

    def _unpack(self) -> None:
        self.count = self.head
        self.value = self.args[0]  # type: ignore[assignment]
        self.escape = max(self.escape - 1, 0)
        if self.count:
            self.flags |= HAS_BOUND_VARS


def parts(term: Term) -> tuple[Any, ...]:
    """`term.args`, for code that knows what sort of term stands at each position."""
    return term.args
