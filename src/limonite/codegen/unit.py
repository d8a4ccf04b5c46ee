"""One object file in the making, and what it still has to define.

Invariant: an item is queued by the first use of its address, so lowering a program collects its
instances, and code that is folded away instantiates nothing.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.codegen.abi import Conventions
from limonite.codegen.attributes import function_traits
from limonite.codegen.backends import new_module
from limonite.codegen.builder import Linkage, Module, Signature
from limonite.codegen.errors import user_calls
from limonite.codegen.forms import Forms
from limonite.codegen.profile import Profile
from limonite.hir.queries import attrs
from limonite.interp.function_facts import FunctionTraits
from limonite.query import Db
from limonite.ty.instance import Instance
from limonite.ty.values import Allocation

# A function, a static, or memory nested in a static.
Item = Instance | DefId | Allocation


def static_of(item: DefId | Allocation) -> DefId:
    """The one that it is, or is nested in."""
    if isinstance(item, DefId):
        return item
    assert item.identity is not None
    return item.identity[0]


class Symbol(Struct, eq=False):
    name: str
    linkage: Linkage
    home: Unit | None = None  # None: in the cache, in a C library, or bound by name
    packs: tuple[str, ...] = ()  # if it is in one: those to link for it, with what they use


class Role(Enum):
    ALONE = auto()  # the user's code, in the only object of the output
    LINKED = auto()  # the user's code, in one of several objects
    KEPT = auto()  # the same, and later builds may link it too
    PACK = auto()  # the library's code; see `cache`


class Unit:
    def __init__(
        self,
        db: Db,
        name: str,
        profile: Profile,
        place: Callable[[Unit, Item], Symbol],
        role: Role,
        host: Unit | None = None,
    ) -> None:
        """With a `host`, it writes into that one's module."""
        self.db = db
        self.name = name
        self.profile = profile
        self.forms = db.state(Forms)
        self.role = role
        self.host = host
        separable = role is Role.KEPT or role is Role.PACK
        self.module: Module = host.module if host else new_module(name, profile, separable)
        self.conventions = db.state(_Shared).conventions[profile.opt_level > 0]
        self.definitions: dict[str, tuple[Item, Symbol]] = {}  # by name
        self.pending: deque[tuple[Item, Symbol]] = deque()
        self.symbols: dict[Item, Symbol] = {}  # of all that it uses
        # See `data.address_of`. Each has its address, and the first of the equal allocations.
        self.constants: dict[object, tuple[str, Allocation]] = host.constants if host else {}
        self.fixed_results = db.state(_Shared).fixed_results.setdefault(profile, {})
        # What each item or constant refers to, and the entry of the one in hand.
        self.references: dict[Item, set[Item]] = {}
        self.referenced: set[Item] = set()
        self.current: Item | None = None
        self.locate: Callable[[Unit, Span], str | None] | None = None  # see `Reuse.locate`
        self.copy_to_call: Callable[[Unit, Instance], Symbol | None] | None = None
        self.descriptions: object = None  # for debuggers; see `debug.module`
        self.user_calls = db.state(user_calls)
        self._place = place
        self._addresses: dict[Item, str] = {}
        self._declared: set[Item] = set()
        self._copies: dict[Instance, Symbol | None] = {}

    def define(self, item: Item, name: str, linkage: Linkage) -> Symbol:
        """Once for each name: memory nested in a static may come as several equal objects."""
        if name not in self.definitions:
            symbol = Symbol(name, linkage, self, (self.name,) if self.role is Role.PACK else ())
            self.definitions[name] = item, symbol
            self.pending.append((item, symbol))
        return self.definitions[name][1]

    def take_module(self) -> Module:
        """Once nothing more is to be lowered into it. Its text takes much memory."""
        module = self.module
        del self.module, self.descriptions, self._addresses, self._declared
        return module

    def begin(self, item: Item) -> None:
        self.current = item
        self.referenced = self.references[item] = set()

    def user_call(self) -> Span | None:
        """If a function of the library is in hand, the call in the user's code that led to it."""
        item = self.current
        is_library = isinstance(item, Instance) and item.def_id.crate in self.db.stored_crates
        return self.user_calls.get(item) if is_library else None

    def function(self, instance: Instance, signature: Signature | None = None) -> str:
        """Its address. `signature` is that of the call, if it is for one."""
        if signature is not None and (copy := self._own_copy(instance)) is not None:
            return self.module.address(copy.name)
        self.referenced.add(instance)
        if instance in self._declared:
            return self._addresses[instance]
        symbol = self.symbol(instance)
        if symbol.home is not self:
            traits = function_traits(self.db, instance)
            self.module.declare_function(symbol.name, _as_seen(symbol), signature, traits)
        if signature is not None or symbol.home is self:
            self._declared.add(instance)
        return self._addresses[instance]

    def _own_copy(self, instance: Instance) -> Symbol | None:
        """It serves only calls, so that the function keeps one address."""
        if self.copy_to_call is None:
            return None
        if instance not in self._copies:
            self._copies[instance] = self.copy_to_call(self, instance)
        return self._copies[instance]

    def c_function(self, name: str, signature: Signature) -> str:
        self.module.declare_function(name, Linkage.PUBLIC, signature, FunctionTraits(unwinds=False))
        return self.module.address(name)

    def static(self, item: DefId | Allocation) -> str:
        self.referenced.add(item)
        if item not in self._declared:
            self._declared.add(item)
            symbol = self.symbol(item)
            if symbol.home is not self:
                is_thread_local = type(item) is DefId and attrs(self.db, item).has("thread_local")
                self.module.declare_data(symbol.name, _as_seen(symbol), is_thread_local)
        return self._addresses[item]

    def symbol(self, item: Item) -> Symbol:
        found = self.symbols.get(item)
        if found is None:
            found = self.symbols[item] = self._place(self, item)
            self._addresses[item] = self.module.address(found.name)
        return found


class _Shared:
    """What the units of one compilation need not each work out."""

    def __init__(self, db: Db) -> None:
        self.conventions = {hints: Conventions(hints) for hints in (False, True)}
        self.fixed_results: dict[Profile, dict[Instance, int | None]] = {}


def _as_seen(symbol: Symbol) -> Linkage:
    """From a unit that does not define it."""
    return Linkage.PUBLIC if symbol.linkage is Linkage.PUBLIC else Linkage.PROGRAM
