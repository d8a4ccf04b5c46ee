"""What the descriptions in one module share: files, namespaces and the list of types.

Invariant: a type is described once in a module, from its layout. It has no file and no line, so
code that is reused stays right when the type's definition moves.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque

from limonite.base.ids import DefId
from limonite.base.options import DebugLevel
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.codegen.debug import types
from limonite.codegen.debug.names import Names
from limonite.codegen.debug.positions import file_name, working_folder
from limonite.codegen.llvm.metadata import Metadata, string
from limonite.codegen.llvm.module import LlvmModule
from limonite.codegen.symbols import Symbols
from limonite.codegen.unit import Role, Unit
from limonite.interp.function_facts import own_name
from limonite.interp.lines import LineStarts
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.term import Term

# `struct Nest<T>(*const Nest<(T, T)>)` leads to new types without end. A type is left as just a
# name if the way to it goes through so many smaller forms of itself, or so many types of any kind.
_MOST_GROWTH = 3
_LONGEST_WAY = 200
_PRETTY_PRINTERS = "gdb_load_rust_pretty_printers.py"  # of a Rust toolchain; `rust-gdb` finds it


class ModuleInfo:
    def __init__(self, db: Db, metadata: Metadata) -> None:
        self.db = db
        self.metadata = metadata
        self.names = db.state(Names)
        self.symbols = db.state(Symbols)
        self.line_starts = db.state(LineStarts)
        self.inlined: dict[tuple[DefId, SourceFile], str] = {}  # subprograms; see `frames`
        self.described_data: set[str] = set()  # by address
        self._files: dict[SourceFile, str] = {}
        self._namespaces: dict[DefId | None, str] = {None: "null"}
        self._types: dict[t.Ty, str] = {}
        self._way: tuple[t.Ty, ...] = ()  # from a variable's type to the one being described
        self._pending: deque[tuple[t.Ty, ...]] = deque()  # the way to each that has no text yet

    def file(self, file: SourceFile) -> str:
        found = self._files.get(file)
        if found is None:
            found = self._files[file] = self.metadata.file(*file_name(self.db, file))
        return found

    def line(self, span: Span) -> int:
        return bisect_right(self.line_starts[span.file], span.lo)

    def namespace(self, definition: DefId | None) -> str:
        """The scope of what is defined in `definition`."""
        found = self._namespaces.get(definition)
        if found is None:
            assert definition is not None
            found = self.namespace(definition.parent)
            if name := own_name(self.db, definition):
                found = self.metadata.shared(f"!DINamespace(name: {string(name)}, scope: {found})")
            self._namespaces[definition] = found
        return found

    def type(self, ty: t.Ty) -> str:
        """Also describes all that it leads to, breadth first, which needs no deep stack."""
        ty = types.stand_in(ty)
        found = self._types.get(ty)
        if found is None:
            found = self._types[ty] = self.metadata.reserve()
            self._pending.append((*self._way, ty))
            if not self._way:
                self._describe_pending()
        return found

    def _describe_pending(self) -> None:
        while self._pending:
            way = self._way = self._pending.popleft()
            ty, node = way[-1], self._types[way[-1]]
            text = (
                types.only_named(self, ty) if _is_endless(way) else types.describe(self, ty, node)
            )
            self.metadata.fill(node, text)
        self._way = ()


def _is_endless(way: tuple[t.Ty, ...]) -> bool:
    last, growth = way[-1], 0
    if type(last) is t.Adt and last.args:
        for earlier in way[-2::-1]:
            if earlier.head is last.head and _has_grown(earlier, last):
                last, growth = earlier, growth + 1
    return growth > _MOST_GROWTH or len(way) > _LONGEST_WAY


def _has_grown(earlier: Term, later: Term) -> bool:
    """Whether an argument of `earlier` is now nested within one of `later`."""
    pending = [inner for argument in later.args for inner in argument.args]
    seen = set(pending)
    while pending:
        new = set(pending.pop().args) - seen
        seen |= new
        pending += new
    return any([isinstance(each, t.Ty) and each in seen for each in earlier.args])


def module_info(unit: Unit, first_file: SourceFile) -> ModuleInfo:
    """Of a unit of the LLVM back end. The first file that is described names the whole module."""
    owner = unit.host or unit
    if not isinstance(owner.descriptions, ModuleInfo):
        assert isinstance(owner.module, LlvmModule)
        name, folder = file_name(unit.db, first_file)
        if owner.role is not Role.PACK and folder != (own := working_folder(unit.db)):
            name, folder = f"{folder}/{name}", own
        owner.module.metadata = Metadata(name, folder, owner.profile.opt_level > 0)
        if owner.role is not Role.PACK and unit.db.options.debuginfo >= DebugLevel.FULL:
            owner.module.ask_gdb_to_load(_PRETTY_PRINTERS)
        owner.descriptions = ModuleInfo(unit.db, owner.module.metadata)
    return owner.descriptions
