"""Which object file holds each function and static.

As with rustc, a static, and a function that is neither generic nor inline, is compiled once with
its own crate's settings. Any other instance is compiled with those of the code that uses it.

| item | home |
| --- | --- |
| compiled once, of the library | an optimised pack |
| compiled once, of a dependency that is optimised or has other settings | that crate's object |
| any other that mentions only the library, and that unoptimised code uses | an unoptimised pack |
| most other functions of an unoptimised program | a part, compiled while the next is lowered |
| most statics of such a program, if its code is kept | one of two units of statics |
| the rest | beside the code that uses it |

Optimised code also gets its own copy of a dependency's small function, to call.

Invariant: nothing in a pack refers to the user's crates, other than by a link name.
"""

from __future__ import annotations

from collections import deque

from msgspec.structs import replace

from limonite.base.ids import CrateId, DefId, DefKind, crate_name
from limonite.codegen import cache, errors
from limonite.codegen.attributes import function_traits
from limonite.codegen.builder import Linkage
from limonite.codegen.profile import Profile, library_profile, profile_of
from limonite.codegen.reuse import Reuse
from limonite.codegen.roots import global_assembly, root_item
from limonite.codegen.symbols import Symbols
from limonite.codegen.unit import Item, Role, Symbol, Unit, static_of
from limonite.crates.api import all_crates, crate_info
from limonite.crates.archive import loaded_crates
from limonite.hir.queries import attrs, find_lang_item, is_foreign
from limonite.interp.function_facts import FUNCTION_KINDS, function_facts
from limonite.interp.link_names import link_name
from limonite.mir.nodes import Assign, InlineAsm
from limonite.mir.queries import instance_mir
from limonite.query import Db
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.regions import Region
from limonite.ty.values import Allocation

_PART_STEP, _DESCRIBED_PART_STEP, _LARGEST_PART = 40, 150, 1500  # in functions
_SMALL_FUNCTION = 40  # blocks and assignments


class Placement:
    """Without `uses_cache`, all is in one module, and the optimised packs' items are only named.

    With `as_c` too, those are defined in the module, which is then one file of C.
    """

    def __init__(
        self, db: Db, uses_cache: bool, reuse: Reuse | None = None, as_c: bool = False
    ) -> None:
        self._db = db
        self._reuse = reuse
        self._uses_cache = uses_cache
        self._as_c = as_c
        self._symbols = db.state(Symbols)
        self._limit = crate_info(db, db.local_crate).recursion_limit
        self._origins: dict[Item | None, tuple[Item | None, int]] = {None: (None, 0)}
        self._packed: dict[tuple[Profile, str], Symbol] = {}
        self._packs: dict[str, Unit] = {}

        profile = profile_of(db, db.local_crate, "gcc" if as_c else db.options.backend)
        self._shipped = library_profile(profile)
        role = Role.LINKED if uses_cache else Role.ALONE
        self.program = Unit(db, crate_name(db.local_crate), profile, self._place, role)
        self.parts: list[Unit] = []  # only the last is added to
        self.statics: dict[bool, Unit] = {}  # by whether they are the local crate's
        self._has_parts = uses_cache and profile.backend == "llvm" and not profile.opt_level
        self._in_parts: dict[str, Symbol] = {}
        # Each after all those that use it. Any other crate's code is with the program's.
        self.dependencies = self._units_of_dependencies(role)
        for unit in (self.program, *self.dependencies.values()):
            if unit.profile.opt_level and self.dependencies:
                unit.copy_to_call = self._copy_to_call
        self._sealed: set[Unit] = set()
        self._global_assembly = {_module_of(each) for each in global_assembly(db)}
        self.exported: set[Item] = set()  # of the program, for objects that others will link
        # The packs that are yet to be lowered. Optimised code adds to no unoptimised one.
        self._unoptimised: deque[Unit] = deque()
        self._optimised: deque[Unit] = deque()

    def _units_of_dependencies(self, role: Role) -> dict[CrateId, Unit]:
        db, own = self._db, self.program.profile
        is_apart = self._uses_cache and own.opt_level and not db.options.lto
        host, units = None if self._uses_cache else self.program, {}
        crates = list(reversed(all_crates(db)))
        if (check := find_lang_item(db, "check_stack")) is not None:
            crates.sort(key=check.crate.__eq__)  # last, since crates call it without naming it
        for crate in crates:
            if crate not in db.stored_crates and crate != db.local_crate:
                if (profile := profile_of(db, crate, own.backend)) != own or is_apart:
                    name = cache.digest_name(profile.key, crate)
                    units[crate] = Unit(db, name, profile, self._place, role, host)
        return units

    def own_units(self) -> list[Unit]:
        """Those that are not for the cache, in the order of linking."""
        return [self.program, *self.parts, *self.statics.values()]

    def hosts_dependencies(self) -> bool:
        """Whether lowering a dependency may add to the program's own objects."""
        own = [each for each in all_crates(self._db) if each not in self._db.stored_crates]
        return len(own) > len(self.dependencies) + 1

    def seal(self, dependency: Unit) -> None:
        """All the crates that use it have been lowered, so what it adds now is for itself."""
        self._sealed.add(dependency)

    def next_pack(self) -> Unit | None:
        """Once the user's units are lowered. Nothing but its own code adds to it afterwards."""
        waiting = self._unoptimised or self._optimised
        return waiting.popleft() if waiting else None

    def next_single_pack(self) -> Unit | None:
        """One that can be lowered at any time, since it is for one item alone."""
        waiting = self._unoptimised
        return (
            waiting.popleft() if waiting and cache.is_single(self._db, waiting[0].profile) else None
        )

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
            return self._in_pack(self._shipped, user, item, name)
        fixed = link_name(self._db, item) if isinstance(item, DefId) else None
        return self._with_its_crate(static.crate, user, item, name, fixed)

    def _place_function(self, user: Unit, instance: Instance) -> Symbol:
        db, definition = self._db, instance.def_id
        is_function = instance.kind is InstanceKind.ITEM and definition.kind in FUNCTION_KINDS
        facts = function_facts(db, definition) if is_function else None
        if facts is not None and is_foreign(definition):
            return Symbol(facts.link_name or definition.name, Linkage.PUBLIC)
        name = self._symbols.of_instance(instance)
        is_generic = not all([isinstance(argument, Region) for argument in instance.args])
        fixed = None if facts is None or is_generic else facts.link_name
        if instance in self.exported:
            return self._define(self.program, user, instance, fixed or name, Linkage.PUBLIC)
        inline = "hint" if facts is None else facts.traits.inline
        is_compiled_once = fixed is not None or (not is_generic and inline in ("", "never"))
        if not self._symbols.identity(instance)[1]:
            if not is_compiled_once:
                return self._beside(user, instance, name)
            return self._with_its_crate(definition.crate, user, instance, name, fixed)
        # A copy beside its caller would come out the same.
        is_shareable = inline == "never" and user.profile == self._shipped and self._uses_cache
        if is_compiled_once or is_shareable:
            return self._in_pack(self._shipped, user, instance, name)
        if user.profile.opt_level or not self._uses_cache:
            return self._beside(user, instance, name)
        return self._in_pack(replace(user.profile, shared=False), user, instance, name)

    def _copy_to_call(self, user: Unit, instance: Instance) -> Symbol | None:
        """If an optimiser would inline it, were it not in another crate's object."""
        db, definition = self._db, instance.def_id
        home = self.dependencies.get(definition.crate, user)
        if home is user or home.profile != user.profile or instance in self.exported:
            return None
        if root_item(db, definition) is not instance or is_foreign(definition):
            return None
        if link_name(db, definition) or function_traits(db, instance).inline:
            return None
        blocks = [each for each in instance_mir(db, instance).blocks if not each.is_cleanup]
        assignments = sum([type(x) is Assign for block in blocks for x in block.statements])
        if len(blocks) + assignments > _SMALL_FUNCTION or self._must_stay(instance):
            return None
        return self._beside(user, instance, f"{self._symbols.of_instance(instance)}.copy")

    def _with_its_crate(
        self, crate: CrateId, user: Unit, item: Item, name: str, fixed: str | None
    ) -> Symbol:
        assert user.role is not Role.PACK, f"the library's code refers to {item}"
        home = self.dependencies.get(crate, self.program)
        assert home is user or home not in self._sealed, f"a dependency refers back to {item}"
        if fixed or item in self.exported:
            return self._define(home, user, item, fixed or name, Linkage.PUBLIC)
        if home is self.program and self._has_parts:
            return self._in_part(user, item, name)
        if home is self.program:
            is_private = crate == self._db.local_crate or not self.dependencies
        else:
            is_private = home in self._sealed
        linkage = Linkage.LOCAL if is_private else Linkage.PROGRAM
        return self._define(home, user, item, name, linkage)

    def _beside(self, user: Unit, item: Item, name: str) -> Symbol:
        if user in self._sealed:
            name = f"{name}.{user.name}"  # other objects may have copies
        elif self._has_parts and user.role is not Role.PACK:
            return self._in_part(user, item, name)
        return self._define(user, user, item, name, Linkage.LOCAL)

    def _in_part(self, user: Unit, item: Item, name: str) -> Symbol:
        """Unless an earlier build has compiled it, or it must be in the program's own object."""
        reuse = self._reuse
        found = self._in_parts.get(name) or (None if reuse is None else reuse.find(name))
        if found is None:
            if isinstance(item, Instance) and not self._must_stay(item):
                linkage = Linkage.PROGRAM if reuse is None else Linkage.MERGED
                found = self._define(self._open_part(), user, item, name, linkage)
            elif not isinstance(item, Instance) and (home := self._keeper(item)) is not None:
                found = self._define(home, user, item, name, Linkage.MERGED)
            else:
                found = self._define(self.program, user, item, name, Linkage.PROGRAM)
        self._in_parts[name] = found
        return found

    def _open_part(self) -> Unit:
        """They start small, so that LLVM starts soon and has little left to do at the end.

        They grow since each has a cost, the more so if it describes its types to debuggers again.
        """
        count = len(self.parts)
        step = _DESCRIBED_PART_STEP if self._db.options.debuginfo else _PART_STEP
        if not count or len(self.parts[-1].definitions) >= min(_LARGEST_PART, step * count):
            role = Role.LINKED if self._reuse is None else Role.KEPT
            part = Unit(self._db, f"part{count}", self.program.profile, self._place, role)
            part.locate = None if self._reuse is None else self._reuse.locate
            self.parts.append(part)
        return self.parts[-1]

    def _keeper(self, item: DefId | Allocation) -> Unit | None:
        """The unit in which a static is kept for later builds, if the linker can drop it again."""
        db, static = self._db, static_of(item)
        if self._reuse is None or any(map(attrs(db, static).has, ("used", "link_section"))):
            return None
        is_local = static.crate == db.local_crate
        if not is_local and db.state(loaded_crates)[static.crate].path.suffix == ".so":
            return None  # what a `dylib` defines must be seen in each build
        if is_local not in self.statics:
            name = f"statics{is_local:d}"
            self.statics[is_local] = Unit(db, name, self.program.profile, self._place, Role.KEPT)
        return self.statics[is_local]

    def _must_stay(self, instance: Instance) -> bool:
        """Whether a copy elsewhere could do harm: by its section, or by assembly's labels."""
        if function_traits(self._db, instance).section is not None:
            return True
        is_users = instance.def_id.crate not in self._db.stored_crates
        if not is_users or instance.kind is not InstanceKind.ITEM:
            return False
        if self._global_assembly and self._may_use_labels(instance.def_id):
            return True
        blocks = instance_mir(self._db, instance).blocks
        return any([type(block.terminator) is InlineAsm for block in blocks])

    def _may_use_labels(self, function: DefId) -> bool:
        """Those of a `global_asm!`, which rustc has in one object with its crate if that is small,
        or in an incremental build with its module."""
        if self._reuse is not None:
            return _module_of(function) in self._global_assembly
        return any([module.crate == function.crate for module in self._global_assembly])

    def _in_pack(self, profile: Profile, user: Unit, item: Item, name: str) -> Symbol:
        if self._as_c:
            return self._define(self.program, user, item, name, Linkage.LOCAL)
        if not self._uses_cache:
            return Symbol(name, Linkage.PROGRAM)
        found = self._packed.get((profile, name)) or cache.find(self._db, profile, name)
        if found is None:
            pack = self._pack_for(profile, name)
            if isinstance(item, Instance):
                found = self._define(pack, user, item, f"{name}.{pack.name}", Linkage.PROGRAM)
            else:
                found = self._define(pack, user, item, name, Linkage.MERGED)
        self._packed[profile, name] = found
        return found

    def _pack_for(self, profile: Profile, item: str) -> Unit:
        name = cache.pack_name(self._db, profile, item)
        if name not in self._packs:
            pack = self._packs[name] = Unit(self._db, name, profile, self._place, Role.PACK)
            is_last = profile.opt_level or profile == self._shipped
            (self._optimised if is_last else self._unoptimised).append(pack)
        return self._packs[name]

    def _define(self, home: Unit, user: Unit, item: Item, name: str, linkage: Linkage) -> Symbol:
        if item not in self._origins:
            depth = self._origins[user.current][1] + 1
            self._origins[item] = user.current, depth
            if depth > self._limit and isinstance(item, Instance):
                self._check_recursion(item)
        return home.define(item, name, linkage)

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


def _module_of(definition: DefId) -> DefId:
    while definition.kind is not DefKind.MOD:
        definition = definition.container
    return definition
