"""Which object file holds each function and static.

| item | home |
| --- | --- |
| a library static, or a library function neither generic nor inline | the optimised pack |
| any other instance that optimised code uses | beside that code |
| any other instance that mentions only the library | the unoptimised pack |
| most other functions, in an incremental build | the object of those that changed |
| the rest | the program's own object |

Invariant: nothing in a pack refers to the user's crate, other than by a link name.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.ids import DefId, crate_name
from limonite.codegen import cache, errors
from limonite.codegen.attributes import FUNCTION_KINDS, function_traits
from limonite.codegen.builder import Linkage
from limonite.codegen.profile import library_profile, profile_of
from limonite.codegen.reuse import Reuse
from limonite.codegen.symbols import Symbols
from limonite.codegen.unit import Item, Symbol, Unit
from limonite.crates.api import all_crates, crate_info
from limonite.hir.queries import is_foreign
from limonite.interp.link_names import link_name
from limonite.mir.nodes import InlineAsm
from limonite.mir.queries import instance_mir
from limonite.query import Db
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.regions import Region
from limonite.ty.values import Allocation


class Placement:
    """Without `uses_cache`, the optimised pack's items are only named, and there is no other.

    With `as_c` too, they are defined in the program, which is then one file of C.
    """

    def __init__(
        self, db: Db, uses_cache: bool, reuse: Reuse | None = None, as_c: bool = False
    ) -> None:
        options = replace(db.options, backend="gcc") if as_c else db.options
        profile = profile_of(options, all_crates(db))
        self._as_c = as_c
        self.program = Unit(db, crate_name(db.local_crate), profile, self._place, is_cached=False)
        self.functions = Unit(db, cache.new_pack_name(), profile, self._place, is_cached=True)
        self.functions.locate = None if reuse is None else reuse.locate
        self.unoptimised = Unit(db, cache.new_pack_name(), profile, self._place, is_cached=True)
        shipped = library_profile(profile)
        self.optimised = Unit(db, cache.new_pack_name(), shipped, self._place, is_cached=True)
        self.exported: set[Item] = set()  # of the program, for objects that others will link
        self._db = db
        self._reuse = reuse
        self._uses_cache = uses_cache
        self._symbols = db.state(Symbols)
        self._limit = crate_info(db, db.local_crate).recursion_limit
        self._origins: dict[Item | None, tuple[Item | None, int]] = {None: (None, 0)}

    def _place(self, user: Unit, item: Item) -> Symbol:
        if isinstance(item, Instance):
            return self._place_function(user, item)
        if isinstance(item, Allocation):
            assert item.identity is not None
            static, number = item.identity
            name = f"{self._symbols.of_static(static)}.{number}"
        elif is_foreign(item):
            return Symbol(link_name(self._db, item) or item.name, Linkage.PUBLIC)
        else:
            static, name = item, self._symbols.of_static(item)
        if static.crate in self._db.stored_crates:
            return self._in_pack(self.optimised, user, item, name)
        # Memory nested in a static may come from the interpreter as several equal objects.
        for other, symbol in user.symbols.items() if isinstance(item, Allocation) else ():
            if symbol.name == name and other is not item:
                return symbol
        return self._in_program(user, item, name, item if isinstance(item, DefId) else None)

    def _place_function(self, user: Unit, instance: Instance) -> Symbol:
        definition = instance.def_id
        is_function = instance.kind is InstanceKind.ITEM and definition.kind in FUNCTION_KINDS
        if is_function and is_foreign(definition):
            return Symbol(link_name(self._db, definition) or definition.name, Linkage.PUBLIC)
        name = self._symbols.of_instance(instance)
        is_generic = not all(isinstance(argument, Region) for argument in instance.args)
        if not self._symbols.identity(instance)[1] or instance in self.exported:
            named = definition if is_function and not is_generic else None
            return self._in_program(user, instance, name, named)
        if is_function and self._is_compiled_once(user, instance, is_generic):
            return self._in_pack(self.optimised, user, instance, name)
        if user.profile.opt_level or not self._uses_cache:
            return self._define(user, user, instance, Symbol(name, Linkage.LOCAL, user))
        return self._in_pack(self.unoptimised, user, instance, name)

    def _is_compiled_once(self, user: Unit, instance: Instance, is_generic: bool) -> bool:
        inline = function_traits(self._db, instance).inline
        if not is_generic:
            is_named = link_name(self._db, instance.def_id) is not None
            return inline in ("", "never") or is_named
        # A copy beside its caller would come out the same.
        return inline == "never" and user.profile == self.optimised.profile and self._uses_cache

    def _in_program(self, user: Unit, item: Item, name: str, named: DefId | None) -> Symbol:
        program = self.program
        assert user is program or user is self.functions, f"the library's code refers to {item}"
        fixed = None if named is None else link_name(self._db, named)
        if fixed or item in self.exported:
            return self._in_unit(program, user, item, fixed or name, Linkage.PUBLIC)
        if self._reuse is None:
            return self._in_unit(program, user, item, name, Linkage.LOCAL)
        if (kept := self._reuse.find(name)) is not None:
            return kept
        if isinstance(item, Instance) and not self._must_stay(item):
            return self._in_unit(self.functions, user, item, name, Linkage.MERGED)
        return self._in_unit(program, user, item, name, Linkage.PROGRAM)

    def _must_stay(self, instance: Instance) -> bool:
        """Whether an old copy could do harm: the linker may keep its section, or see its labels."""
        if function_traits(self._db, instance).section is not None:
            return True
        is_users = instance.def_id.crate not in self._db.stored_crates
        if not is_users or instance.kind is not InstanceKind.ITEM:
            return False
        blocks = instance_mir(self._db, instance).blocks
        return any([type(block.terminator) is InlineAsm for block in blocks])

    def _in_unit(self, home: Unit, user: Unit, item: Item, name: str, linkage: Linkage) -> Symbol:
        if user is home:
            return self._define(home, user, item, Symbol(name, linkage, home))
        if item not in self._origins:
            self._origins[item] = user.current, self._origins[user.current][1] + 1
        return home.symbol(item)

    def _in_pack(self, pack: Unit, user: Unit, item: Item, name: str) -> Symbol:
        if self._as_c:
            return self._define(user, user, item, Symbol(name, Linkage.LOCAL, user))
        if not self._uses_cache:
            return Symbol(name, Linkage.PROGRAM)
        if user is not pack:
            self._origins.setdefault(item, (user.current, 0))
            return pack.symbol(item)
        cached = cache.find(self._db, pack, name)
        if cached is not None:
            return cached
        if isinstance(item, Instance):
            symbol = Symbol(f"{name}.{pack.name}", Linkage.PROGRAM, pack)
        else:
            symbol = Symbol(name, Linkage.MERGED, pack)
        return self._define(pack, user, item, symbol)

    def _define(self, home: Unit, user: Unit, item: Item, symbol: Symbol) -> Symbol:
        if item not in self._origins:
            depth = self._origins[user.current][1] + 1
            self._origins[item] = user.current, depth
            if depth > self._limit and isinstance(item, Instance):
                self._check_recursion(item)
        home.pending.append((item, symbol))
        return symbol

    def _check_recursion(self, instance: Instance) -> None:
        """Stops a function that instantiates itself with ever larger types."""
        repeats = 0
        origin: Item | None = instance
        while origin is not None:
            repeats += isinstance(origin, Instance) and origin.def_id is instance.def_id
            origin = self._origins[origin][0]
        allowed = self._limit * (4 if instance.kind is InstanceKind.DROP_GLUE else 1)
        if repeats > allowed:
            raise self._db.sink.fatal(errors.endless_instantiation(self._db, instance))
